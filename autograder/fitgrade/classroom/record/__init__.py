"""What a grading folder remembers from one run to the next."""
