"""The `grade` command."""

import gc
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from statistics import median_low
from typing import Any

from fitgrade.authoring.course import course_folders
from fitgrade.cli.parallel import cores
from fitgrade.cli.terminal import console, say
from fitgrade.outputs import STATE_FOLDER
from fitgrade.runtime.errors import FitgradeError
from fitgrade.sandbox.sandbox import Sandbox


@dataclass(frozen=True)
class Options:
    """How `fitgrade grade` runs."""

    jobs: int | None = None
    show_hidden: bool = False
    scheduler: str | None = None
    confined: bool = True
    python: Path | None = None
    accept_errors: bool = False
    choices: dict[str, Any] = field(default_factory=dict)
    """Those fields of an Otter zip's `Choices` that were given."""


def grade_class(zip_path: Path, out: Path, options: Options, **arrivals: Any) -> None:
    """Take new uploads into a grading folder, grade them, and print a summary.

    `arrivals` are the fields of `Arrivals`, which is imported only once the sandbox is warming up.
    """
    paths = arrivals["paths"]
    if any(out.resolve() == path.resolve() for path in paths):
        raise FitgradeError("--out is the folder of submissions. Choose another.")
    if sys.platform == "linux":
        # A worker's every reply would otherwise wake the grader and take the worker's core.
        with suppress(OSError):
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
    with ExitStack() as stack:

        @cache
        def sandbox(python: Path | None) -> Sandbox:
            solution = zip_path.with_name("solution.ipynb")
            secrets = [zip_path, solution, *paths, out, *course_folders()]
            return stack.enter_context(
                Sandbox(options.jobs or cores(), secrets, options.confined, python=python)
            )

        if not options.scheduler and not (out / STATE_FOLDER).exists():
            sandbox(options.python)  # a first run needs it, and it warms up meanwhile
        try:
            _grade(zip_path, out, options, arrivals, sandbox, stack)
        except KeyboardInterrupt:
            say("Interrupted. Run the same command to go on.")
            raise


def _mention_manual_questions(notebooks: list[str], given: int) -> None:
    count = median_low([text.count("<!-- BEGIN QUESTION -->") for text in notebooks] or [given])
    if count != given:
        say(
            f"The notebooks have {count} manual questions, and the totals include {given}. Give "
            "each its points, in the notebook's order, with --manual NAME=POINTS.",
            "yellow",
        )


def _grade(
    zip_path: Path,
    out: Path,
    options: Options,
    arrivals: dict[str, Any],
    sandbox: Callable[[Path | None], Sandbox],
    stack: ExitStack,
) -> None:
    from rich.progress import track

    from fitgrade.classroom.run.class_run import Arrivals, Ungraded, take_in
    from fitgrade.classroom.run.folder import keep_zip, locked_record, open_publisher
    from fitgrade.classroom.run.local import run_locally
    from fitgrade.classroom.run.otter_run import (
        once_the_set_up_is_sound,
        some_notebooks,
        zip_with_choices,
    )
    from fitgrade.cli.summary import describe_sources, summarise
    from fitgrade.grading.autograder import open_zip

    content = zip_with_choices(zip_path, out, options.choices)
    autograder = open_zip(content, str(zip_path))
    assignment, id = autograder.assignment, autograder.assignment.id
    record = stack.enter_context(locked_record(out, id))
    with record.transaction():  # a refusal leaves the record as it was
        sources = take_in(record, assignment, Arrivals(**arrivals), zip_path)
        flags = ["--show-hidden"] * options.show_hidden + ["--no-sandbox"] * (not options.confined)
        record.remember("options", flags)
        if (solution := zip_path.with_name("solution.ipynb")).is_file():
            record.remember("solution", str(solution.resolve()))
        if options.python:
            record.remember("python", str(options.python))
        python = Path(kept) if (kept := record.setting("python")) else None
        keep_zip(record, content, f"{options.show_hidden} {options.confined} {kept or ''}".strip())
        publisher = open_publisher(record, autograder)
        ungraded = Ungraded(publisher)
    describe_sources(id, sources)
    if uploads := list(ungraded.uploads.values()):
        sample = list(some_notebooks(assignment, uploads, record.files)) if assignment.otter else []
        _mention_manual_questions(
            ["\n".join(notebook.markdown) for notebook in sample], len(assignment.written)
        )
        if options.scheduler:
            from fitgrade.classroom.run.cluster import run_on_cluster

            on_cluster = run_on_cluster(
                uploads,
                record.files,
                content,
                options.scheduler,
                options.confined,
                options.show_hidden,
            )
            results: Iterator[Any] = stack.enter_context(closing(on_cluster))
        else:
            code = ["\n".join(cell.source for cell in notebook.cells) for notebook in sample]
            for warning in autograder.prepare(sandbox(python), code):
                say(warning, "yellow")
            gc.freeze()  # all of this lives to the end, so no collection need visit it
            slots = sandbox(python).slots[: len(uploads)]
            results = run_locally(uploads, record.files, autograder, slots, options.show_hidden)
        if assignment.otter and not options.accept_errors:
            results = once_the_set_up_is_sound(results)
        for upload, grade in track(
            results,
            f"Grading {id}",
            len(uploads),
            console=console(),
            transient=True,
            refresh_per_second=4,
        ):
            ungraded.keep(upload, grade)
    summarise(publisher, ungraded.people_count)
