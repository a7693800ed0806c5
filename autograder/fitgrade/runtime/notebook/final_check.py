"""The last cell: zip the saved notebook, and rerun it as the grader will."""

import io
import math
import sys
import time
import zipfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path

from fitgrade.runtime.errors import GraderError
from fitgrade.runtime.execution.job import WorkerJob
from fitgrade.runtime.execution.local_worker import local_worker
from fitgrade.runtime.execution.supervisor import Plan, ReplayResult, replay
from fitgrade.runtime.execution.tracebacks import Namespace
from fitgrade.runtime.feedback import render
from fitgrade.runtime.feedback.content import Feedback
from fitgrade.runtime.feedback.promise import PROMISE_FILE, Promise
from fitgrade.runtime.frozen import REFLECTION, FrozenAssignment
from fitgrade.runtime.judging.attempt import Attempt
from fitgrade.runtime.judging.writings import writings_in
from fitgrade.runtime.notebook.front_end import colab_download, is_colab
from fitgrade.runtime.notebook.live import statements_of
from fitgrade.runtime.notebook.own_files import MAX_DATA_BYTES, data_files
from fitgrade.runtime.notebook.saved_file import SavedNotebook
from fitgrade.runtime.notebook.unsaved import Comparison
from fitgrade.runtime.serialization import encode
from fitgrade.runtime.source.modules import StudentModules
from fitgrade.runtime.source.needed import needed_statements
from fitgrade.runtime.source.notebooks import read_notebook
from fitgrade.runtime.text import file_digest

NEWEST_PYTHON = (3, 13)
_SLOW_SHARE = 1 / 4
"""Visible cases that take this share of the time limit leave too little for the hidden ones."""


class FinalCheck:
    """One export of a saved notebook. Creating it raises Unreadable or OSError for a bad file."""

    def __init__(
        self, assignment: FrozenAssignment, release: Path, home: Path, saved: SavedNotebook
    ) -> None:
        self._assignment, self._saved = assignment, saved
        self._archive = home / f"{assignment.id}-submission.zip"
        self._notebook = read_notebook(saved.content)
        self._cells = self._notebook.graded_cells(assignment.skipped_cells)
        self._statements = [s for c in self._cells for s in statements_of(c.source, c.number)]
        public = assignment.public_files
        self._on_disk = {n: (release / n).read_bytes() for n in public if (release / n).is_file()}
        self._public = self._on_disk | {n: t.encode() for n, t in assignment.public_modules.items()}
        code = "\n".join(cell.source for cell in self._cells)
        modules = StudentModules.in_folder(home).imported_by(code, public)
        needed = needed_statements(self._statements, assignment.questions)
        data, self._too_large = data_files(home, needed, modules.values(), public)
        self._own = modules | data

    def run(
        self,
        namespace: Namespace,
        run_times: Mapping[int, float],
        feedback_on: Callable[[Attempt], list[Feedback]],
        progress: Callable[[str], None],
    ) -> render.Result:
        """Make the zip, unless it would lack work, and say what the grader will give it.

        `run_times` says when each cell of the kernel's history was run.
        """
        saved_at = self._saved.saved_at or math.inf
        cells_saved = min((n for n, at in run_times.items() if at > saved_at), default=sys.maxsize)
        comparison = Comparison(
            self._assignment, self._statements, self._own | self._public, namespace, cells_saved
        )
        if lacking := [*self._unsaved_work(comparison), *self._work_in_released_files(comparison)]:
            heading = f"Not ready: the zip of `{self._saved.name}` would lack some of your work."
            stale = f": `{self._archive.name}` is from an earlier export" * self._archive.exists()
            return render.report(False, [heading, *lacking, f"No zip was made{stale}."])
        try:
            self._write_zip({})  # first, so that there is one whatever becomes of the rerun
        except OSError as error:  # on Windows, any program that has the old zip open
            heading = f"Not ready: `{self._archive.name}` could not be written ({error.strerror})."
            return render.report(False, [heading, "Close or remove the old one, and export again."])
        feedbacks, problems = self._rerun(feedback_on, progress)
        if is_colab():
            colab_download(self._archive)
        warnings = [*problems, *comparison.warnings(), *self._warnings()]
        passed = bool(feedbacks) and all(feedback.passed_all for feedback in feedbacks)
        lines = [f"Upload `{self._archive.name}`."]
        if feedbacks and not passed:
            lines.append("Some checks still fail. You can fix them and export again.")
        lines += [*warnings, self._contents()]
        lines += ["The grader will give it these visible results:"] * bool(feedbacks)
        return render.report(passed, lines, feedbacks)

    def _unsaved_work(self, comparison: Comparison) -> Iterator[str]:
        if lacking := list(comparison.lacking()):
            yield from filter(None, map(self._notebook.misplaced, self._assignment.questions))
            yield from lacking
            save = "Save the notebook (Ctrl+S, or Cmd+S on a Mac), and export again. "
            yield save * bool(self._saved.saved_at) + (
                "If that code's cell was deleted, put the code back in a cell. If you no longer "
                "want it, restart the kernel and run all cells."
            )

    def _work_in_released_files(self, comparison: Comparison) -> Iterator[str]:
        if edited := [name for name in self._edited() if name in self._assignment.public_modules]:
            here, there = (comparison.source(self._own | f) for f in (self._on_disk, self._public))
            for name in self._assignment.questions:
                if here.analyse(name, ()).digest != there.analyse(name, ()).digest:
                    yield (
                        f"`{name}` uses code that you added to `{'` or `'.join(edited)}`, and the "
                        "grader has only the released copy. Move that code into a cell of this "
                        "notebook, and remove its import."
                    )

    def _edited(self) -> list[str]:
        digests = self._assignment.public_digests
        return [n for n in digests if file_digest(self._on_disk.get(n, b"")) != digests[n]]

    def _rerun(
        self, feedback_on: Callable[[Attempt], list[Feedback]], progress: Callable[[str], None]
    ) -> tuple[list[Feedback], list[str]]:
        assignment, started = self._assignment, time.monotonic()

        def show(doing: str) -> None:
            seconds = time.monotonic() - started
            progress(f"The zip is made. Rerunning it as the grader will ({seconds:.0f} s): {doing}")

        memory_mb = assignment.settings.limits.memory_mb
        start_worker = partial(local_worker, self._public, self._own, memory_mb)
        try:
            replayed = replay(
                WorkerJob(assignment), self._cells, start_worker, Plan(on_progress=show)
            )
            feedbacks = feedback_on(Attempt.of_replay(assignment, replayed, self._notebook))
            digest = file_digest(self._saved.content)
            promise = Promise.of_export(feedbacks, assignment.release, digest)
            self._write_zip({PROMISE_FILE: encode(promise)})
        except (GraderError, KeyboardInterrupt, OSError) as error:
            cause = str(error).rstrip(".") or "you interrupted it"
            return [], [f"It was not checked, because the rerun stopped: {cause}."]
        return feedbacks, [*replayed.notes, *self._slow_answers(replayed, feedbacks)]

    def _slow_answers(self, replayed: ReplayResult, feedbacks: Sequence[Feedback]) -> Iterator[str]:
        limit = self._assignment.settings.limits.seconds
        for feedback in feedbacks:
            seconds = replayed.seconds.get(feedback.question, 0)
            if feedback.passed_all and seconds > _SLOW_SHARE * limit:
                yield (
                    f"`{feedback.question}` took {seconds:.0f} seconds. Its visible and hidden "
                    f"cases together get {limit:g}, so it may run out of time in grading."
                )

    def _warnings(self) -> Iterator[str]:
        for name, writing in writings_in(self._notebook, self._assignment).items():
            if not writing.text:
                what = "The reflection" if name == REFLECTION else f"The written question `{name}`"
                yield f"{what} is unanswered in this file. Write it, save, and export again."
        for name in self._too_large:
            yield f"`{name}` is left out: the zip takes {MAX_DATA_BYTES >> 20} MB of data at most."
        for name in self._edited():
            yield f"`{name}` is changed or missing here. The grader uses the released copy."
        if sys.version_info[:2] > NEWEST_PYTHON:
            newest = ".".join(map(str, NEWEST_PYTHON))
            yield f"The grader may not run code that needs a Python newer than {newest}."

    def _contents(self) -> str:
        holds = ", ".join(f"`{name}`" for name in (self._saved.name, *self._own))
        if not self._saved.saved_at:
            return f"It holds {holds}."
        minutes = round((time.time() - self._saved.saved_at) / 60)
        age = f"{minutes} minutes ago" if minutes > 1 else "about a minute ago or less"
        return (
            f"It holds {holds}. The notebook was last saved {age}: "
            "if you have typed anything since, save and export again."
        )

    def _write_zip(self, more: Mapping[str, bytes]) -> None:
        content = io.BytesIO()
        with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as zipped:
            for name, data in {self._saved.name: self._saved.content, **self._own, **more}.items():
                zipped.writestr(name, data)
        self._archive.write_bytes(content.getvalue())
