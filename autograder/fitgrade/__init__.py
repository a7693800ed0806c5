"""Autograded notebook exercises."""

from pathlib import Path

__version__ = "0.1.0"

PACKAGE_FOLDER = Path(__file__).parent

FORMAT_VERSION = 1
"""The format of autograder.zip, which states it in MANIFEST_FILE."""
MANIFEST_FILE = "fitgrade.json"
