"""Find the file of the notebook that this kernel belongs to."""

import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from fitgrade.runtime.errors import Unreadable
from fitgrade.runtime.execution.tracebacks import Namespace
from fitgrade.runtime.frozen import FrozenAssignment
from fitgrade.runtime.source.notebooks import read_notebook

_UNREACHABLE = (
    "The saved notebook cannot be reached from here, so it was not rerun and no zip was made.",
    "Restart and run all cells, look at `grader.check_all()`, then download the notebook "
    "(in Colab: File > Download > Download .ipynb) and upload that file.",
)


class NotebookNotFound(Exception):
    """No one file is this notebook. The arguments are sentences for the student."""


def find_saved_notebook(
    assignment: FrozenAssignment, folder: Path, named: str | None, namespace: Namespace
) -> Path:
    """The notebook that this kernel belongs to, which may have been renamed."""
    if named:
        if not (folder / named).is_file():
            raise NotebookNotFound(f"There is no file `{named}` beside this notebook.")
        return folder / named
    if "google.colab" in sys.modules:
        raise NotebookNotFound(*_UNREACHABLE)
    ours = dict(_notebooks_of(assignment, folder))
    if not ours:
        raise NotebookNotFound(*_UNREACHABLE)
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
        raise NotebookNotFound(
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
