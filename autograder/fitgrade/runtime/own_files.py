"""Find the student's saved notebook, and the modules of their own that it imports."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from .errors import Unreadable
from .frozen import FrozenAssignment
from .notebooks import read_notebook
from .own_code import Namespace

_UNREACHABLE = (
    "The saved notebook cannot be reached from here, so it was not rerun and no zip was made.",
    "Restart and run all cells, look at `grader.check_all()`, then download the notebook "
    "(in Colab: File > Download > Download .ipynb) and upload that file.",
)


class NotFound(Exception):
    """Its arguments are the sentences that tell the student what to do."""


def own_notebook(
    assignment: FrozenAssignment, folder: Path, named: str | None, namespace: Namespace
) -> Path:
    """The notebook that this kernel belongs to, which may have been renamed."""
    if named:
        if not (folder / named).is_file():
            raise NotFound(f"There is no file `{named}` beside this notebook.")
        return folder / named
    if "google.colab" in sys.modules:
        raise NotFound(*_UNREACHABLE)
    ours = dict(_notebooks_of(assignment, folder))
    if not ours:
        raise NotFound(*_UNREACHABLE)
    told = (
        namespace.get("__vsc_ipynb_file__"),
        namespace.get("__session__"),
        os.getenv("JPY_SESSION_NAME"),
    )
    for path in (folder / Path(str(name)).name for name in told if name):
        if path in ours:
            return path
    # A kernel is not told when its notebook is renamed, so go by the cells that it ran.
    # Later ones weigh more: an untouched copy holds the stubs, which were run first.
    ran = {cell.strip(): turn for turn, cell in enumerate(namespace.get("_ih", []))}
    shared = {
        path: sum(ran.get(source, 0) for source in {*sources}) for path, sources in ours.items()
    }
    best = [path for path in ours if shared[path] == max(shared.values())]
    if len(best) > 1:
        names = [name_of(path) for path in best]
        raise NotFound(
            f"No zip was made. Which notebook is this: {', '.join(names)}?",
            f'Save, then name it, as in `grader.export("{names[0]}")`.',
        )
    return best[0]


def name_of(path: Path) -> str:
    """A file's name as text. Under an ASCII locale, Python holds accents as lone surrogates."""
    return path.name.encode(errors="surrogateescape").decode(errors="replace")


def _notebooks_of(assignment: FrozenAssignment, folder: Path) -> Iterator[tuple[Path, list[str]]]:
    for path in sorted(folder.glob("*")):
        if path.suffix.lower() == ".ipynb":
            with suppress(OSError, Unreadable):
                sources = [cell.source.strip() for cell in read_notebook(path.read_bytes()).cells]
                if any(name in source for name in assignment.questions for source in sources):
                    yield path, sources


def imported_files(
    folder: Path, sources: list[str], assignment: FrozenAssignment
) -> Iterator[tuple[str, bytes]]:
    """The student's own modules and packages that the notebook names, and those that they name."""
    unused = {
        file.relative_to(folder).as_posix(): file
        for pattern in ("*.py", "*/*.py")
        for file in folder.glob(pattern)
    }
    while sources:
        imports = re.findall(r"^\s*(?:from|import|%run)\b.*", sources.pop(), re.MULTILINE)
        words = set(re.findall(r"\w+", " ".join(imports))) - {"fitgrade", "tests"}
        for name in [name for name in unused if re.split(r"[/.]", name)[0] in words]:
            content = unused.pop(name).read_bytes()
            if name not in assignment.public_files:
                sources.append(content.decode(errors="replace"))
                yield name, content
