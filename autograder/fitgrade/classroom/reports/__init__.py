"""The tables and pages that are derived from a class's grades."""
