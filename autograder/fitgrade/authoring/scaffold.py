"""Start a course of one's own, or a new assignment in it."""

import keyword
import re
import secrets
import shutil
from pathlib import Path

from fitgrade.authoring.course import (
    FOLDERS,
    SETTINGS_FILE,
    Course,
    bundled_course,
    enclosing_course,
)
from fitgrade.runtime.errors import FitgradeError

_STARTER = {
    "questions.py": "assignments",
    "solution.py": "reference",
    "alternatives.py": "reference",
    "mistakes.py": "reference",
    "notebook.md": "student_template",
    "points.csv": "student_template",
}


def start_course(target: Path, is_empty: bool) -> None:
    """Start a course with a new seed: an empty one, or a copy of the bundled course."""
    for taken in (target / folder for folder in FOLDERS if (target / folder).exists()):
        raise FitgradeError(f"{taken} exists already. Choose another folder.")
    for folder in FOLDERS:
        if is_empty:
            (target / folder).mkdir(parents=True)
        else:
            source = Course(bundled_course()).root / folder
            shutil.copytree(source, target / folder, ignore=shutil.ignore_patterns("__pycache__"))
    (target / SETTINGS_FILE).write_text(f"seed: {secrets.randbits(63)}\n")
    if not (target / ".gitignore").exists():
        (target / ".gitignore").write_text("__pycache__/\n/dist/\n/grades/\n/submissions*\n")


def add_assignment(id: str) -> list[Path]:
    """Add the starter assignment to the course that we are in, and return its files."""
    root = enclosing_course()
    if root is None:
        raise FitgradeError("This folder is in no course. Run `fitgrade init DIR`, and work there.")
    if not re.fullmatch(r"[a-z][a-z0-9_]*", id) or keyword.iskeyword(id) or id == "common":
        raise FitgradeError(
            f"{id!r} cannot be an id. Use lower-case letters, digits and _, as in k_means."
        )
    for taken in (root / folder / id for folder in FOLDERS if (root / folder / id).exists()):
        raise FitgradeError(f"{taken} exists already. Choose another id.")
    number = len(list(root.glob("assignments/*/questions.py"))) + 1
    files = []
    for name, folder in _STARTER.items():
        text = (Path(__file__).parent / "starter" / f"{name}.txt").read_text("utf-8")
        files.append(root / folder / id / name)
        files[-1].parent.mkdir(parents=True, exist_ok=True)
        title = id.replace("_", " ").capitalize()
        files[-1].write_text(text.replace("$title", title).replace("$number", str(number)), "utf-8")
    return files
