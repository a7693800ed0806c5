"""The last cell: rerun the saved notebook as the grader will, compare, and make the zip."""

import ast
import os
import re
import sys
import zipfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from . import render
from .attempt import Attempt
from .cells import Cell, defined_name, is_untouched_stub
from .feedback import Feedback
from .frozen import FrozenAssignment
from .live import history, statements_of
from .local_worker import local_worker
from .notebooks import Notebook, Unreadable, read_notebook
from .observe import Namespace
from .replay import Brief, GraderError, replay
from .scopes import Scope

_UNREACHABLE = (
    "The saved notebook cannot be reached from here, so it was not rerun and no zip was made. "
    "Restart and run all cells, look at `grader.check_all()`, then download the notebook "
    "(in Colab: File > Download > Download .ipynb) and upload that file."
)


def final_check(
    assignment: FrozenAssignment,
    release: Path,
    named: str | None,
    namespace: Namespace,
    live: list[Feedback],
    feedback_on: Callable[[Attempt], list[Feedback]],
) -> render.Result:
    try:
        path = Path(named) if named else _own_file(assignment, namespace)
        content = path.read_bytes()
        cells = read_notebook(content).graded_cells(assignment.skipped_cells)
        helpers = dict(_imported_files(path.parent, [cell.source for cell in cells], assignment))
        public = {name: (release / name).read_bytes() for name in assignment.public_files}
        memory_mb = assignment.settings.limits.memory_mb
        record = replay(
            Brief(assignment), cells, partial(local_worker, release, helpers | public, memory_mb)
        )
    except _NotFound as error:
        return render.report(False, [str(error)])
    except (OSError, Unreadable, GraderError) as error:
        return render.report(False, [f"The saved notebook could not be rerun: {error}."])
    saved = feedback_on(record.attempt(assignment))
    differences = list(_differences(assignment, namespace, cells, live, saved))
    if differences:
        advice = "No zip was made. Save, restart the kernel, run all cells, and run this one again."
        heading = f"Not ready: the saved `{path.name}` differs from what this kernel ran."
        return render.report(False, [heading, *differences, *record.notes, advice], saved)
    archive = path.with_name(f"{assignment.id}-submission.zip")
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as zipped:
        for name, data in {path.name: content, **helpers}.items():
            zipped.writestr(name, data)
    passed = all(feedback.passed_all for feedback in saved)
    heading = f"Upload `{archive.name}`. The grader will give `{path.name}` these visible results."
    unfinished = [] if passed else ["Some checks still fail. You can fix them and export again."]
    return render.report(passed, [heading, *unfinished, *record.notes], saved)


class _NotFound(Exception):
    pass


def _own_file(assignment: FrozenAssignment, namespace: Namespace) -> Path:
    """The notebook that this kernel belongs to, which may have been renamed."""
    if "google.colab" in sys.modules:
        raise _NotFound(_UNREACHABLE)
    ours = [path for path in sorted(Path().glob("*")) if _is_notebook_of(assignment, path)]
    told = (
        namespace.get("__vsc_ipynb_file__"),
        namespace.get("__session__"),
        os.getenv("JPY_SESSION_NAME"),
    )
    for path in (Path(Path(str(name)).name) for name in told if name):
        if path in ours:
            return path
    if not ours:
        raise _NotFound(_UNREACHABLE)
    ran = {cell.strip() for cell in namespace.get("_ih", [])}
    shared = {path: sum(c.source.strip() in ran for c in _read(path).cells) for path in ours}
    best = [path for path in ours if shared[path] == max(shared.values())]
    if len(best) > 1:
        names = ", ".join(path.name for path in best)
        raise _NotFound(
            f'Which is yours: {names}? Save, then run `grader.export("{best[0].name}")`.'
        )
    return best[0]


def _read(path: Path) -> Notebook:
    return read_notebook(path.read_bytes())


def _is_notebook_of(assignment: FrozenAssignment, path: Path) -> bool:
    with suppress(OSError, Unreadable):
        if path.suffix.lower() == ".ipynb":
            code = "\n".join(cell.source for cell in _read(path).cells)
            return any(name in code for name in assignment.questions)
    return False


def _imported_files(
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


def _differences(
    assignment: FrozenAssignment,
    namespace: Namespace,
    cells: list[Cell],
    live: list[Feedback],
    saved: list[Feedback],
) -> Iterator[str]:
    stubs = assignment.stubs
    in_file = {node: cell.number for cell in cells for node in statements_of(cell.source)}
    scopes = [
        Scope([node for node in nodes if not is_untouched_stub(node, stubs)], stubs)
        for nodes in (history(namespace), in_file)
    ]
    # A helper's edit counts too: it can change hidden results and leave the visible ones.
    helpers = {n for n in scopes[1].bindings if all(scope.definition(n) for scope in scopes)}
    edited = [
        name
        for name in [*stubs, *sorted(helpers - stubs.keys())]
        if "_ih" in namespace and _last_code(scopes[0], name) != _last_code(scopes[1], name)
    ]
    yield from (_explain_code(name, in_file) for name in edited)
    for now, then in zip(live, saved, strict=True):
        name = now.question
        # Where a later line reused the name, the grader takes the definition: that is no loss.
        is_reused = name in namespace and not now.form_only and not callable(namespace[name])
        if now.cases != then.cases and name not in edited and not is_reused:
            counts = [f"{sum(f.cases.values())} of {len(f.cases)}" for f in (now, then)]
            cause = f" {then.example.message}" if then.example else ""
            yield (
                f"`{name}` passes {counts[0]} checks here, and {counts[1]} from the saved file. "
                f"Was a cell that it needs deleted, not saved, or run out of order?{cause}"
            )


def _last_code(scope: Scope, name: str) -> list[str]:
    return [b if isinstance(b, str) else ast.dump(b) for b in scope.bindings.get(name, [])[-1:]]


def _explain_code(name: str, in_file: dict[ast.stmt, int]) -> str:
    cells = [number for node, number in in_file.items() if defined_name(node) == name]
    if not cells:
        return f"`{name}` is not in the saved file: its cell was deleted, or is not saved yet."
    return (
        f"`{name}`: the grader would use code cell {cells[-1]} of the saved file, which is not "
        "the code that you ran last. Is it unsaved, or were cells run out of order?"
    )
