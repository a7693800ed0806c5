"""Tell the student's own code from a library's, and say where it raised."""

import linecache
from traceback import walk_tb
from types import FrameType
from typing import Any

from fitgrade.runtime.source.modules import is_student_module
from fitgrade.runtime.text import clean_text

Namespace = dict[str, Any]


def error_text(error: BaseException) -> str:
    """An exception's type and message, in a line of limited length."""
    try:
        message = str(error)
    except Exception:  # the student's own __str__
        message = ""
    return clean_text(f"{type(error).__name__}: {message}".rstrip(": "), 500)


def student_line(error: BaseException, namespace: Namespace) -> str:
    """The innermost line of the student's own code on an exception's way up."""
    for frame, number in reversed(list(walk_tb(error.__traceback__))):
        if is_students_frame(frame, namespace):
            code = frame.f_code
            text = linecache.getline(code.co_filename, number or 0).strip()
            return clean_text(
                text if code.co_name == "<module>" else f"in {code.co_name}: {text}", 300
            )
    return ""


def is_students_frame(frame: FrameType, namespace: Namespace) -> bool:
    """Whether a frame runs code of the notebook or of a module beside it."""
    return frame.f_globals is namespace or is_student_module(frame.f_globals)
