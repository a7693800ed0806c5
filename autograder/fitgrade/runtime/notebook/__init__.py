"""What runs in the student's own kernel: the checks and the export."""
