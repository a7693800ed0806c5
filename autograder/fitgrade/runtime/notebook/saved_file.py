"""Find the file of the notebook that this kernel belongs to."""

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from fitgrade.runtime.errors import Unreadable
from fitgrade.runtime.execution.tracebacks import Namespace
from fitgrade.runtime.frozen import FrozenAssignment
from fitgrade.runtime.notebook.front_end import colab_notebook, is_colab, save_open_notebook
from fitgrade.runtime.source.notebooks import Notebook, read_notebook

_UNREACHABLE = (
    "This notebook cannot be read from here, so it was not rerun and no zip was made.",
    "Restart and run all cells, look at `grader.check_all()`, then download the notebook "
    "(in Colab: File > Download > Download .ipynb) and upload that file.",
)


@dataclass(frozen=True)
class SavedNotebook:
    """The notebook that is to be handed in."""

    name: str
    content: bytes
    saved_at: float | None = None
    """When the file was saved, unless it is known to be what the student sees now."""

    @classmethod
    def at(cls, path: Path, is_current: bool = False) -> "SavedNotebook":
        """The notebook in a file."""
        return cls(name_of(path), path.read_bytes(), None if is_current else path.stat().st_mtime)


class NotebookNotFound(Exception):
    """This notebook's file is missing or ambiguous. The arguments are sentences for the student."""


def find_saved_notebook(
    assignment: FrozenAssignment, folder: Path, named: str | None, namespace: Namespace
) -> SavedNotebook:
    """The notebook that this kernel belongs to, saved first where its front end can do that."""
    if is_colab() and not named:
        if content := colab_notebook():
            return SavedNotebook(f"{assignment.id}.ipynb", content)
        raise NotebookNotFound(*_UNREACHABLE)
    just_saved = save_open_notebook(folder)
    path = folder / named if named else just_saved or _likeliest(assignment, folder, namespace)
    if not path.is_file():
        raise NotebookNotFound(f"There is no file `{named}` beside this notebook.")
    return SavedNotebook.at(path, is_current=path == just_saved)


def _likeliest(assignment: FrozenAssignment, folder: Path, namespace: Namespace) -> Path:
    ours = dict(_notebooks_of(assignment, folder))
    if not ours:
        raise NotebookNotFound(*_UNREACHABLE)
    # A kernel is not told when its notebook is renamed, so go by the cells that it ran.
    # Later ones weigh more: an untouched copy holds the stubs, which were run first.
    ran = {cell.strip(): turn for turn, cell in enumerate(namespace.get("_ih", []))}
    shared = {
        path: sum(ran.get(source, 0) for source in {cell.source.strip() for cell in notebook.cells})
        for path, notebook in ours.items()
    }
    best = [path for path in ours if shared[path] == max(shared.values())]
    told = (namespace.get(key) for key in ("__vsc_ipynb_file__", "__session__"))
    names = {Path(str(name)).name for name in (*told, os.getenv("JPY_SESSION_NAME"))}
    newest = max(best, key=lambda path: path.stat().st_mtime)
    same = [
        path
        for path in best
        if (ours[path].cells, ours[path].markdown) == (ours[newest].cells, ours[newest].markdown)
    ]
    if found := [path for path in same if path.name in names] or (same if same == best else []):
        return found[0]
    choices = [name_of(path) for path in best]
    raise NotebookNotFound(
        f"No zip was made. Which notebook is this: {', '.join(choices)}?",
        f'Save, then name it, as in `grader.export("{name_of(newest)}")`.',
    )


def name_of(path: Path) -> str:
    """A file's name as text. Under an ASCII locale, Python holds accents as lone surrogates."""
    return path.name.encode(errors="surrogateescape").decode(errors="replace")


def _notebooks_of(assignment: FrozenAssignment, folder: Path) -> Iterator[tuple[Path, Notebook]]:
    for path in sorted(folder.glob("*")):
        if path.suffix.lower() == ".ipynb":
            with suppress(OSError, Unreadable):
                notebook = read_notebook(path.read_bytes())
                if any(name in c.source for name in assignment.questions for c in notebook.cells):
                    yield path, notebook
