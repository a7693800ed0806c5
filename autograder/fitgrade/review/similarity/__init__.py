"""Find work that is more alike than chance explains. It never changes a score."""
