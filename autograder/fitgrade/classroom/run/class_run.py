"""A class run's bookkeeping: which jobs there are, and what becomes of each that is done."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from fitgrade.classroom.record.people import Submission
from fitgrade.classroom.record.store import Store, Stored
from fitgrade.classroom.reports.report import REPORT_FILE, report_page
from fitgrade.classroom.reports.tables import GRADEBOOK_FILES, Change, gradebook
from fitgrade.classroom.reports.tally import Tally
from fitgrade.classroom.run.jobs import Job, JobResult, output_names
from fitgrade.classroom.run.overrides import OVERRIDES_FILE, read_overrides
from fitgrade.outputs import OutputFolder
from fitgrade.runtime.errors import FitgradeError
from fitgrade.runtime.frozen import FrozenAssignment


class ClassRun:
    """One run of `fitgrade grade` on a grading folder."""

    def __init__(
        self,
        assignment: FrozenAssignment,
        version: str,
        submissions: Sequence[Submission],
        folder: OutputFolder,
        store: Store,
        overrides: Path | None,
    ) -> None:
        """`version` changes whenever the same upload might get another grade."""
        self.tally, self.newly_graded = Tally(assignment), 0
        self._version, self._folder, self._store = version, folder, store
        self.submissions = submissions
        self.carried, self.outdated = self._earlier_students()
        people = [
            person for submission in (*submissions, *self.carried) for person in submission.people
        ]
        self._students = {person.student for person in people}
        folder.claim([REPORT_FILE, *GRADEBOOK_FILES])
        folder.claim(name for student in self._students for name in output_names(student))

        kept = folder.root / OVERRIDES_FILE
        chosen = overrides or kept
        self._overrides = read_overrides(chosen, assignment, people) if chosen.exists() else {}
        if overrides and not (kept.exists() and kept.read_bytes() == overrides.read_bytes()):
            try:
                folder.write(OVERRIDES_FILE, overrides.read_bytes())
            except FitgradeError:
                raise FitgradeError(
                    f"{kept} holds other overrides than {overrides}. Merge them."
                ) from None

    def _earlier_students(self) -> tuple[list[Submission], list[str]]:
        """Students from other files or folders, graded here before, keep their rows."""
        present = {person.student.casefold() for s in self.submissions for person in s.people}
        # Someone's label changes when a namesake joins the class.
        ids = {(p.name, p.id) for s in self.submissions for p in s.people if p.id}
        sources = {submission.source for submission in self.submissions}
        carried, outdated = [], []
        for student in self._store.students():
            stored = None if student.casefold() in present else self._store.get(student)
            if stored and (
                stored.source in sources or (stored.person.name, stored.person.id) in ids
            ):
                self._store.forget(student)
            elif stored and stored.autograder == self._version:
                carried.append(Submission((stored.person,), (), stored.source))
            elif stored:
                outdated.append(student)
        return carried, outdated

    def jobs(self) -> Iterator[Job]:
        """One job for each submission."""
        for submissions, is_carried in ((self.submissions, False), (self.carried, True)):
            for submission in submissions:
                students = [person.student for person in submission.people]
                stored = self._store.get(students[0])
                known = None
                if stored and stored.autograder == self._version:
                    known = stored.upload, stored.grade
                overrides = {s: self._overrides[s] for s in students if s in self._overrides}
                items = None if is_carried else submission.items
                yield Job(submission.people, submission.source, items, known, overrides)

    def keep(self, done: JobResult) -> None:
        """Store a finished job, and write its files."""
        self.newly_graded += done.is_new
        for person in done.people:
            self._store.put(Stored(person, done.source, self._version, done.upload, done.grade))
        for name, content in done.files.items():
            self._folder.write(name, content)
        for line in done.lines:
            self.tally.add(line)

    def finish(self) -> list[Change]:
        """Write the class's files. Returns whose score moved since the last run that finished."""
        self.tally.rows.sort(key=lambda row: (row.person.student.casefold(), row.person.student))
        changes = [
            (student, question, before.get(question), score)
            for student, scores in self._scores()
            if (before := self._store.reported(student)) is not None
            for question, score in scores.items()
            if before.get(question) != score
        ]
        for name, content in gradebook(self.tally, changes):
            self._folder.write(name, content)
        self._folder.write(REPORT_FILE, report_page(self.tally))
        wanted = {name for student in self._students for name in output_names(student)}
        self._folder.remove_stale(("results/", "feedback/"), wanted)
        self._store.report(self._scores())
        return changes

    def _scores(self) -> Iterator[tuple[str, dict[str, float | None]]]:
        for row in self.tally.rows:
            scores = zip(self.tally.assignment.questions, row.scores, strict=True)
            yield row.person.student, dict(scores)
