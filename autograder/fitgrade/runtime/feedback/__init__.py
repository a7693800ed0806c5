"""What a student is told about an answer, and how that is shown."""
