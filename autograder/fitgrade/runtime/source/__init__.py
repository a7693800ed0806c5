"""Read a student's code without running it: cells, names, definitions and modules."""
