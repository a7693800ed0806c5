"""Tell the student's own code from a library's, and say where it raised."""

import linecache
from pathlib import Path
from traceback import walk_tb
from types import FrameType
from typing import Any

from .plain import clean

Namespace = dict[str, Any]


def error_text(error: BaseException) -> str:
    try:
        message = str(error)
    except Exception:  # the student's own __str__
        message = ""
    return clean(f"{type(error).__name__}: {message}".rstrip(": "), 500)


def student_line(error: BaseException, namespace: Namespace) -> str:
    """The innermost line of the student's own code on an exception's way up."""
    for frame, number in reversed(list(walk_tb(error.__traceback__))):
        if is_students_frame(frame, namespace):
            code = frame.f_code
            text = linecache.getline(code.co_filename, number or 0).strip()
            return clean(text if code.co_name == "<module>" else f"in {code.co_name}: {text}", 300)
    return ""


def is_students_frame(frame: FrameType, namespace: Namespace) -> bool:
    return frame.f_globals is namespace or is_beside_notebook(frame.f_globals)


def is_beside_notebook(module_globals: Namespace) -> bool:
    """Whether a module is one of the student's own files."""
    top_level = str(module_globals.get("__name__", "")).partition(".")[0]
    file = module_globals.get("__file__")
    if not file or top_level == "fitgrade":
        return False
    return any(
        Path(file).is_relative_to(Path(own).absolute()) for own in (top_level, f"{top_level}.py")
    )
