"""Find the student's own Python files, which lie beside the notebook."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from fitgrade.runtime.source.names import reachable

_IMPORT_LINE = re.compile(r"^[ \t]*(?:from|import|%run)\b.*", re.MULTILINE)
_RELEASED_PACKAGES = {"fitgrade", "tests"}


class StudentModules:
    """The Python files beside a notebook, by their paths from its folder."""

    def __init__(self, paths: Callable[[], Iterable[str]], read: Callable[[str], bytes]) -> None:
        self._paths, self._read = paths, read

    @classmethod
    def in_folder(cls, folder: Path) -> "StudentModules":
        """The modules on a disk. Only the files that are asked for are read."""

        def paths() -> Iterable[str]:
            files = (file for pattern in ("*.py", "*/*.py") for file in folder.glob(pattern))
            return (file.relative_to(folder).as_posix() for file in files)

        return cls(paths, lambda path: (folder / path).read_bytes())

    @classmethod
    def among(cls, files: Mapping[str, bytes]) -> "StudentModules":
        """The modules among files in memory."""
        return cls(lambda: (path for path in files if path.endswith(".py")), files.__getitem__)

    def source_of(self, module: str, written: Mapping[str, str]) -> str | bytes | None:
        """A module's source, by its dotted name. `written` holds what `%%writefile` cells make."""
        stem = module.replace(".", "/")
        for path in (f"{stem}.py", f"{stem}/__init__.py"):
            with suppress(KeyError, OSError):
                return written.get(path) or self._read(path)
        return None

    def imported_by(self, code: str, released: Collection[str] = ()) -> dict[str, bytes]:
        """The files of the modules and packages that some code imports, directly or not.

        Import lines are found as text, so that a syntax error elsewhere hides none of them.
        """
        packages = defaultdict(list)
        for path in self._paths():
            if path not in released:
                packages[re.split(r"[/.]", path)[0]].append(path)

        def named_in(source: str) -> list[str]:
            words = set(re.findall(r"\w+", " ".join(_IMPORT_LINE.findall(source))))
            return [path for word in words - _RELEASED_PACKAGES for path in packages.get(word, [])]

        paths = reachable(
            named_in(code), lambda path: named_in(self._read(path).decode(errors="replace"))
        )
        return {path: self._read(path) for path in sorted(paths)}


def is_student_module(module_globals: Mapping[str, Any]) -> bool:
    """Whether a loaded module is one of the student's own files."""
    top_level = str(module_globals.get("__name__", "")).partition(".")[0]
    file = module_globals.get("__file__")
    if not file or top_level == "fitgrade":
        return False
    return any(
        Path(file).is_relative_to(Path(own).absolute()) for own in (top_level, f"{top_level}.py")
    )
