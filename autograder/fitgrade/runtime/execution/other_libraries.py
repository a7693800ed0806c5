"""Libraries that graded code may not use are never loaded, so a grade cannot depend on them.

Importing one always succeeds and gives a placeholder, whatever the grader has installed.
"""

import builtins
import sys
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Any

from fitgrade.runtime.execution.tracebacks import Namespace
from fitgrade.runtime.source.analysis import PARTS_OF
from fitgrade.runtime.source.modules import is_student_module

_real_import = builtins.__import__


class NotLoaded:
    """Stands for a library that is not loaded, and for all that is taken or made from it."""

    __all__ = ()

    def __getattr__(self, name: str) -> "NotLoaded":
        if name.startswith("__"):
            raise AttributeError(name)
        return self

    def __call__(self, *args: object, **kwargs: object) -> "NotLoaded":
        """Do nothing, as a line that sets a style or makes a progress bar may."""
        return self

    def __mro_entries__(self, bases: object) -> tuple[type, ...]:
        return ()

    def __iter__(self) -> Any:
        raise NotImplementedError("the grader does not load this library")

    __getitem__ = __or__ = __ror__ = __call__


class ImportGate:
    """A replacement for `__import__` that gives the student's code only the allowed libraries."""

    def __init__(self, libraries: Collection[str], namespace: Namespace, folder: Path) -> None:
        self._allowed = {
            *sys.stdlib_module_names,
            *libraries,
            *PARTS_OF,
            "IPython",
            "fitgrade",
            "__main__",
        }
        self._namespace, self._folder = namespace, folder

    def __call__(
        self,
        name: str,
        globals: Mapping[str, Any] | None = None,
        locals: Mapping[str, Any] | None = None,
        fromlist: Sequence[str] | None = (),
        level: int = 0,
    ) -> Any:
        """Import a module, or give a placeholder for it."""
        top = name.partition(".")[0]
        if top in self._allowed or level or not globals:
            return _real_import(name, globals, locals, fromlist or (), level)
        is_students = globals is self._namespace or is_student_module(globals)
        if is_students and not any((self._folder / own).exists() for own in (top, f"{top}.py")):
            return NotLoaded()
        return _real_import(name, globals, locals, fromlist or (), level)
