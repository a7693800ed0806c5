"""The last cell: rerun the saved notebook as the grader will, compare, and make the zip."""

import ast
import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from fitgrade.runtime.errors import GraderError, Unreadable
from fitgrade.runtime.execution.job import WorkerJob
from fitgrade.runtime.execution.local_worker import local_worker
from fitgrade.runtime.execution.supervisor import replay
from fitgrade.runtime.execution.tracebacks import Namespace
from fitgrade.runtime.feedback import render
from fitgrade.runtime.feedback.content import Feedback
from fitgrade.runtime.frozen import FrozenAssignment
from fitgrade.runtime.judging.attempt import Attempt
from fitgrade.runtime.notebook.live import history, statements_of
from fitgrade.runtime.notebook.saved_file import name_of
from fitgrade.runtime.source.analysis import NotebookSource
from fitgrade.runtime.source.cells import Cell
from fitgrade.runtime.source.definitions import Scope
from fitgrade.runtime.source.modules import StudentModules
from fitgrade.runtime.source.notebooks import read_notebook


def final_check(
    assignment: FrozenAssignment,
    release: Path,
    path: Path,
    namespace: Namespace,
    live: list[Feedback],
    feedback_on: Callable[[Attempt], list[Feedback]],
) -> render.Result:
    """Rerun the saved notebook, compare it with the live results, and zip it if they agree."""
    file, archive = name_of(path), path.with_name(f"{assignment.id}-submission.zip")
    try:
        content = path.read_bytes()
        cells = read_notebook(content).graded_cells(assignment.skipped_cells)
        code = "\n".join(cell.source for cell in cells)
        helpers = StudentModules.in_folder(path.parent).imported_by(code, assignment.public_files)
        public = {name: (release / name).read_bytes() for name in assignment.public_files}
        memory_mb = assignment.settings.limits.memory_mb
        replayed = replay(
            WorkerJob(assignment),
            cells,
            partial(local_worker, release, helpers | public, memory_mb),
        )
    except (OSError, Unreadable, GraderError) as error:
        heading = f"Not ready: the saved `{file}` could not be rerun: {str(error).rstrip('.')}."
        return render.report(False, [heading, _no_zip(archive)])
    saved = feedback_on(Attempt.of_replay(assignment, replayed))
    if differences := list(_differences(assignment, path.parent, namespace, cells, live, saved)):
        heading = f"Not ready: the saved `{file}` differs from what this kernel ran."
        advice = f"Save, restart the kernel, run all cells, and export again. {_no_zip(archive)}"
        lines = [heading, *differences, *replayed.notes, advice, "The saved file would get:"]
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
    lines = [f"Upload `{archive.name}`.", *unfinished, *replayed.notes]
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
    in_file = [found for cell in cells for found in statements_of(cell.source, cell.number)]
    ran, kept = (
        NotebookSource(
            statements, stubs, assignment.settings.libraries, StudentModules.in_folder(folder)
        )
        for statements in (history(namespace), in_file)
    )
    # Helpers and constants count too: they can change hidden results and leave the visible.
    behind = {name for answer in stubs for name in kept.references(answer).notebook_names}
    helpers = [
        name
        for name in sorted(behind - {*stubs})
        if any(isinstance(binding, ast.AST) for binding in ran.scope.bindings.get(name, []))
    ]
    edited = [
        name
        for name in [*stubs, *helpers]
        if "_ih" in namespace and _last_code(ran.scope, name) != _last_code(kept.scope, name)
    ]
    yield from (_explain_code(name, ran.scope, kept.scope) for name in edited)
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


def _last_code(scope: Scope, name: str) -> list[str]:
    return [b if isinstance(b, str) else ast.dump(b) for b in scope.bindings.get(name, [])[-1:]]


def _explain_code(name: str, ran: Scope, kept: Scope) -> str:
    if name not in kept.bindings:
        cause = "Its cell was deleted, or is not saved yet."
        return f"Your `{name}` is not in the saved file. {cause}"
    place = f"code cell {kept.cells[name]} of the saved file"
    if name not in ran.bindings:
        return f"`{name}` is in {place}, but this kernel has not run it."
    return (
        f"`{name}` in {place} is not the code that you ran last. "
        "Is it unsaved, or were cells run out of order?"
    )
