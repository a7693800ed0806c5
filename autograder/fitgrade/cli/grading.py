"""The `grade` command."""

import gc
import hashlib
import os
import sys
from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from fitgrade import __version__
from fitgrade.authoring.course import course_folders
from fitgrade.cli.terminal import console, say
from fitgrade.runtime.errors import FitgradeError
from fitgrade.sandbox.sandbox import Sandbox

if TYPE_CHECKING:
    from fitgrade.classroom.reports.tables import Change
    from fitgrade.classroom.run.class_run import ClassRun

_CHANGES_SHOWN = 30


@dataclass(frozen=True)
class Options:
    """The options of `fitgrade grade`."""

    jobs: int | None = None
    overrides: Path | None = None
    show_hidden: bool = False
    scheduler: str | None = None
    confined: bool = True


def grade_class(zip_path: Path, paths: Sequence[Path], out: Path, options: Options) -> None:
    """Grade the uploads at these paths into a grading folder, and print a summary."""
    if any(out.resolve() == path.resolve() for path in paths):
        raise FitgradeError("--out is the folder of submissions. Choose another.")
    if sys.platform == "linux":
        # A worker's every reply would otherwise wake the grader and take the worker's core.
        with suppress(OSError):
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
    with ExitStack() as stack:
        sandbox = None
        if not options.scheduler:
            solution = zip_path.with_name("solution.ipynb")
            secrets = [zip_path, solution, *paths, out, *course_folders()]
            # Started first, so that it warms up while the grader does.
            sandbox = stack.enter_context(
                Sandbox(options.jobs or _cores(), secrets, options.confined)
            )
        try:
            _grade(zip_path, paths, out, options, sandbox, stack)
        except KeyboardInterrupt:
            say("Interrupted. Run the same command to go on.")
            raise


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _grade(
    zip_path: Path,
    paths: Sequence[Path],
    out: Path,
    options: Options,
    sandbox: Sandbox | None,
    stack: ExitStack,
) -> None:
    from rich.progress import track

    from fitgrade.classroom.intake.sources import find_submissions
    from fitgrade.classroom.record.store import Store
    from fitgrade.classroom.run.class_run import ClassRun
    from fitgrade.classroom.run.local import run_locally
    from fitgrade.grading.autograder import open_zip
    from fitgrade.outputs import OutputFolder

    content = zip_path.read_bytes()
    autograder = open_zip(content, str(zip_path))
    submissions, sorts = find_submissions(
        paths, autograder.assignment, ignore=[zip_path, out, *filter(None, [options.overrides])]
    )
    if sandbox:
        autograder.prepare(sandbox)
    folder = OutputFolder(out)
    store = stack.enter_context(closing(Store(folder.state, autograder.assignment.id)))
    digest = hashlib.sha256(content).hexdigest()
    version = f"{digest} {__version__} {options.show_hidden} {options.confined}"
    run = ClassRun(autograder.assignment, version, submissions, folder, store, options.overrides)

    gc.freeze()  # all of this lives to the end, so no collection need visit it
    if sandbox:
        results = run_locally(
            run.jobs(), autograder, sandbox.slots[: len(submissions)], options.show_hidden
        )
    else:
        from fitgrade.classroom.run.cluster import run_on_cluster

        address = options.scheduler or ""
        on_cluster = run_on_cluster(
            run.jobs(), autograder, content, address, options.confined, options.show_hidden
        )
        results = stack.enter_context(closing(on_cluster))
    title = f"Grading {autograder.assignment.id}"
    say(f"{title}. Submissions: {len(submissions)} ({', '.join(sorted(sorts))}).")
    for done in track(
        results,
        title,
        len(submissions) + len(run.carried),
        console=console(),
        transient=True,
        refresh_per_second=4,
    ):
        run.keep(done)
    _summarise(run, run.finish(), out)


def _summarise(run: "ClassRun", changes: "list[Change]", out: Path) -> None:
    unchanged = len(run.submissions) - run.newly_graded
    statuses = Counter(row.status for row in run.tally.rows)
    counts = ", ".join(
        f"{count} {status.replace('_', ' ')}" for status, count in statuses.most_common()
    )
    say(
        f"Students: {counts}."
        + (f" Unchanged since the last run: {unchanged}." if unchanged else "")
    )
    if run.carried:
        say(f"Students kept from earlier runs on other files: {len(run.carried)}.")
    if run.outdated:
        names = ", ".join(run.outdated[:10])
        say(
            f"Left out, as graded with another zip or options: {names}. Pass their files too.",
            "yellow",
        )
    for student, question, before, after in changes[:_CHANGES_SHOWN]:
        say(f"  {student}, {question}: {_shown(before)} -> {_shown(after)}")
    if changes:
        say(f"Scores that moved: {len(changes)}, all in {out / 'changes.csv'}.")
    say(f"Grades are in {out / 'grades.csv'}. Open {out / 'report.html'}")
    if statuses["grader_error"]:
        raise FitgradeError(
            f"The grader itself failed on {statuses['grader_error']}. Their scores are empty, and "
            "report.html gives the cause. Run the same command to try them again."
        )


def _shown(score: float | None) -> str:
    return "none" if score is None else f"{score:g}"
