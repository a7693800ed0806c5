"""Autograded notebook exercises."""

__version__ = "0.1.0"

FORMAT_VERSION = 1
"""Of autograder.zip, which states it in MANIFEST_FILE."""
MANIFEST_FILE = "fitgrade.json"
