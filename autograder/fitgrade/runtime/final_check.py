"""The last cell: rerun the saved notebook as the grader will, compare, and make the zip."""

import ast
import zipfile
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

from . import render
from .attempt import Attempt
from .brief import Brief
from .cells import Cell, defined_name
from .errors import GraderError, Unreadable
from .feedback import Feedback
from .frozen import FrozenAssignment
from .live import history, statements_of
from .local_worker import local_worker
from .notebooks import read_notebook
from .own_code import Namespace
from .own_files import imported_files, name_of
from .replay import replay
from .rules import Source
from .scopes import Scope


def final_check(
    assignment: FrozenAssignment,
    release: Path,
    path: Path,
    namespace: Namespace,
    live: list[Feedback],
    feedback_on: Callable[[Attempt], list[Feedback]],
) -> render.Result:
    file, archive = name_of(path), path.with_name(f"{assignment.id}-submission.zip")
    try:
        content = path.read_bytes()
        cells = read_notebook(content).graded_cells(assignment.skipped_cells)
        helpers = dict(imported_files(path.parent, [cell.source for cell in cells], assignment))
        public = {name: (release / name).read_bytes() for name in assignment.public_files}
        memory_mb = assignment.settings.limits.memory_mb
        record = replay(
            Brief(assignment), cells, partial(local_worker, release, helpers | public, memory_mb)
        )
    except (OSError, Unreadable, GraderError) as error:
        heading = f"Not ready: the saved `{file}` could not be rerun: {str(error).rstrip('.')}."
        return render.report(False, [heading, _no_zip(archive)])
    saved = feedback_on(record.attempt(assignment))
    if differences := list(_differences(assignment, path.parent, namespace, cells, live, saved)):
        heading = f"Not ready: the saved `{file}` differs from what this kernel ran."
        advice = f"Save, restart the kernel, run all cells, and export again. {_no_zip(archive)}"
        lines = [heading, *differences, *record.notes, advice, "The saved file would get:"]
        return render.report(False, lines, saved)
    try:
        with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as zipped:
            for name, data in {file: content, **helpers}.items():
                zipped.writestr(name, data)
    except OSError as error:  # on Windows, any program that has the old zip open
        heading = f"Not ready: `{archive.name}` could not be written ({error.strerror})."
        return render.report(False, [heading, "Close or remove the old one, and export again."])
    passed = all(feedback.passed_all for feedback in saved)
    unfinished = [] if passed else ["Some checks still fail. You can fix them and export again."]
    holds = ", ".join(f"`{name}`" for name in (file, *helpers))
    lines = [f"Upload `{archive.name}`.", *unfinished, *record.notes]
    lines.append(f"It holds {holds}. The grader will give it these visible results:")
    return render.report(passed, lines, saved)


def _no_zip(archive: Path) -> str:
    stale = f": `{archive.name}` is from an earlier export" if archive.exists() else ""
    return f"No zip was made{stale}."


def _differences(
    assignment: FrozenAssignment,
    folder: Path,
    namespace: Namespace,
    cells: list[Cell],
    live: list[Feedback],
    saved: list[Feedback],
) -> Iterator[str]:
    stubs = assignment.stubs
    in_file = {node: cell.number for cell in cells for node in statements_of(cell.source)}
    ran, kept = (
        Source(nodes, stubs, assignment.settings.libraries, folder)
        for nodes in (history(namespace), list(in_file))
    )
    # Helpers and constants count too: they can change hidden results and leave the visible.
    helpers = [
        name
        for name in sorted(_names_behind(kept, stubs) - {*stubs})
        if any(isinstance(binding, ast.AST) for binding in ran.scope.bindings.get(name, []))
    ]
    edited = [
        name
        for name in [*stubs, *helpers]
        if "_ih" in namespace and _last_code(ran.scope, name) != _last_code(kept.scope, name)
    ]
    yield from (_explain_code(name, ran.scope, kept.scope, in_file) for name in edited)
    for now, then in zip(live, saved, strict=True):
        name = now.question
        # Where a later line reused the name, the grader takes the definition: that is no loss.
        is_reused = name in namespace and not now.form_only and not callable(namespace[name])
        if now.cases != then.cases and name not in edited and not is_reused:
            counts = [f"{sum(f.cases.values())} of {len(f.cases)}" for f in (now, then)]
            cause = f" The rerun says: {then.example.message}" if then.example else ""
            yield (
                f"`{name}` passes {counts[0]} checks here, and {counts[1]} from the saved file. "
                f"Was a cell that it needs deleted, not saved, or run out of order?{cause}"
            )


def _names_behind(source: Source, answers: Iterable[str]) -> set[str]:
    """The answers, the notebook's names that they use, the names that those use, and so on."""
    found, pending = set(), {*answers}
    while pending:
        found.add(name := pending.pop())
        for binding in source.scope.bindings.get(name, []):
            if isinstance(binding, ast.AST):
                uses = source.uses(binding)
                pending |= uses.loaded - uses.local - found
    return found


def _last_code(scope: Scope, name: str) -> list[str]:
    return [b if isinstance(b, str) else ast.dump(b) for b in scope.bindings.get(name, [])[-1:]]


def _explain_code(name: str, ran: Scope, kept: Scope, in_file: dict[ast.stmt, int]) -> str:
    cells = [number for node, number in in_file.items() if defined_name(node) == name]
    if name not in kept.bindings:
        cause = "Its cell was deleted, or is not saved yet."
        return f"Your `{name}` is not in the saved file. {cause}"
    place = f"code cell {cells[-1]} of the saved file" if cells else "the saved file"
    if name not in ran.bindings:
        return f"`{name}` is in {place}, but this kernel has not run it."
    return (
        f"`{name}` in {place} is not the code that you ran last. "
        "Is it unsaved, or were cells run out of order?"
    )
