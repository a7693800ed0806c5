"""One reader for each platform's download. Each returns None for another's."""
