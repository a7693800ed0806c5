"""Autograded notebook exercises."""

from pathlib import Path

__version__ = "0.2.0"

PACKAGE_FOLDER = Path(__file__).parent

FORMAT_VERSION = 2
"""The format of autograder.zip, which states it in MANIFEST_FILE."""
MANIFEST_FILE = "fitgrade.json"
MODEL_ANSWERS_FILE = "model_answers.json"
"""In autograder.zip, outside the folders that stock Otter copies beside a submission."""
POLICY_FILE = "policy.yaml"
"""The late policy's name in autograder.zip, where it has one."""
