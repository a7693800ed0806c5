"""Derive each person's result from the record: their grade, overrides, lateness and flags."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from fitgrade.classroom.record.decisions import Decision, Decisions, with_names
from fitgrade.classroom.record.overrides import (
    EVERYONE,
    EXTRA_CREDIT,
    Override,
    apply_overrides,
    is_on_another_scale,
    rescaled,
    split_overrides,
)
from fitgrade.classroom.record.people import Person
from fitgrade.classroom.record.record import Record
from fitgrade.classroom.record.rules import ClassRules, Timing
from fitgrade.classroom.record.summaries import Miss, Summary
from fitgrade.classroom.record.uploads import KeptUpload, counting_upload
from fitgrade.grading.grade import Adjustment, Grade
from fitgrade.grading.lateness import Lateness
from fitgrade.grading.otter.totals import rescaling
from fitgrade.runtime.feedback.render import points, rounded
from fitgrade.runtime.frozen import FrozenAssignment

_NOT_GRADED = "This upload has not been graded with the current zip. Run `fitgrade grade` again."
_OTHER_QUESTIONS = (
    "This was graded with other questions, and its files were not kept. Pass them again."
)


@dataclass(frozen=True)
class ResultInputs:
    """All that one person's result depends on, apart from the grade of their upload."""

    person: Person
    uploads: list[KeptUpload]
    upload: KeptUpload | None
    """The upload that counts."""
    graded_by: tuple[str, str]
    """The grader that last graded it, and why grading has failed since, if it has."""
    overrides: list[Override]
    for_everyone: list[Override]
    timing: Timing
    is_excused: bool
    is_unlisted: bool
    grader: str
    named: list[Decision]
    """The wrong answers that reviewers have named."""
    settled: list[str]
    """The flags that reviewers have settled, each as its `flag_subject`."""
    group: str
    """The name on their Canvas upload, where it is not their own."""

    @property
    def digest(self) -> str:
        """A digest that changes whenever the result might."""
        return hashlib.sha256(ascii(self).encode()).hexdigest()[:24]


@dataclass(frozen=True)
class Standing:
    """One person's result in full."""

    person: Person
    grade: Grade
    """Their grade, with the overrides that hold applied."""
    adjustments: list[Adjustment]
    summary: Summary


class Standings:
    """Derives results from a record. It reads everyone's entries at once."""

    def __init__(self, record: Record, assignment: FrozenAssignment, rules: ClassRules) -> None:
        self._record, self._assignment, self._rules = record, assignment, rules
        self.uploads, self._graders = record.uploads(), record.graders()
        self._grader: str = record.setting("grader", "")
        self._has_roster = any(person.on_roster for person in record.directory.people.values())
        self.read_decisions()

    def read_decisions(self) -> None:
        """Read what people have decided, which the review app may add to at any time."""
        self.overrides = self._record.overrides()
        self.decisions = Decisions(self._record.decisions())

    def add(self, entry: Override | Decision) -> None:
        """Put a score or a decision in the record."""
        if isinstance(entry, Override):
            self._record.add_override(entry)
            self.overrides[entry.person].append(entry)
        else:
            self._record.add_decision(entry)
            self.decisions.add(entry)

    def ungraded_upload(self, person: Person) -> KeptUpload | None:
        """The upload that counts, where it is kept and lacks a grade from the current grader."""
        upload = counting_upload(self.uploads[person.key])
        is_graded = upload and self._graders.get(upload.digest) == (self._grader, "")
        return upload if upload and upload.has_files and not is_graded else None

    def add_grade(self, upload: str, grade: Grade) -> None:
        """Store what the current grader gave an upload."""
        self._record.add_grade(upload, self._grader, grade)
        self._graders |= self._record.graders(upload)

    def inputs_of(self, person: Person) -> ResultInputs:
        """What a person's result depends on now."""
        uploads = self.uploads[person.key]
        upload = counting_upload(uploads)
        granted = "".join(found.text for found in self.decisions.of("extension", person.key))
        return ResultInputs(
            person,
            uploads,
            upload,
            self._graders.get(upload.digest if upload else "", ("", "")),
            self._as_of_now(person.key),
            self._as_of_now(EVERYONE),
            self._rules.timing(person, upload, uploads, granted) if upload else Timing(),
            person.key in self._rules.excused,
            self._has_roster and not person.on_roster,
            self._grader,
            self.decisions.of("wrong answer"),
            [found.subject for found in self.decisions.of("settled", person.key)],
            self._group_name(person, upload),
        )

    def _as_of_now(self, key: int) -> list[Override]:
        """Someone's overrides, with the points that their questions and rubric items have now."""
        assignment = self._assignment
        return [
            self.decisions.with_rubric(rescaled(override, assignment), assignment)
            for override in self.overrides[key]
        ]

    def _group_name(self, person: Person, upload: KeptUpload | None) -> str:
        if not upload or upload.platform != "Canvas" or not person.on_roster:
            return ""
        name = "_".join(upload.reply_as.split("_")[:-3])
        return "" if name == "anon" or person in self._record.directory.named(name) else name

    def standing(self, inputs: ResultInputs, fresh: Grade | None = None) -> Standing:
        """A person's result. `fresh` saves reading back a grade that was just stored."""
        digest = inputs.upload.digest if inputs.upload else ""
        graded = with_names(self._grade(inputs, fresh), inputs.named, self._assignment)
        holding, set_aside = split_overrides(inputs.overrides, digest, self._record.grade)
        was_looked_at = not holding.keys().isdisjoint(self._assignment.questions)
        if inputs.upload:
            holding |= _raised_for_everyone(inputs.for_everyone, holding, graded, self._assignment)
        grade = apply_overrides(graded, holding, self._assignment)
        adjustments = self._adjustments(grade, inputs.timing.lateness, holding.get(EXTRA_CREDIT))
        flags = [
            flag
            for flag in (
                *_flags(inputs, grade, set_aside, was_looked_at),
                *_outdated_marks(holding, self._assignment),
            )
            if grade.status == "grader_error" or flag_subject(digest, flag) not in inputs.settled
        ]
        summary = self._summary(inputs, grade, adjustments, flags)
        return Standing(inputs.person, grade, adjustments, summary)

    def _adjustments(
        self, grade: Grade, lateness: Lateness, extra: Override | None
    ) -> list[Adjustment]:
        if grade.status == "grader_error":
            return []
        adjustments = rescaling(self._assignment, grade)
        if lateness.days:
            earned = grade.total + sum(adjustment.points for adjustment in adjustments)
            adjustments.append(lateness.adjustment(earned))
        if extra:
            credit = rounded(extra.score or 0)
            reason = f"Extra credit: {credit:g}. {extra.reason}".strip()
            adjustments.append(Adjustment(EXTRA_CREDIT, credit, reason))
        return adjustments

    def _grade(self, inputs: ResultInputs, fresh: Grade | None) -> Grade:
        if not inputs.upload:
            return Grade("missing", ["Nothing was handed in."])
        grade = (
            None
            if self.ungraded_upload(inputs.person)
            else fresh or self._record.grade(inputs.upload.digest)
        )
        if not grade:
            return Grade("grader_error", [inputs.graded_by[1] or _NOT_GRADED], needs_a_person=True)
        if grade.questions and set(grade.questions) != set(self._assignment.questions):
            return Grade("grader_error", [_OTHER_QUESTIONS], needs_a_person=True)
        return grade

    def _summary(
        self, inputs: ResultInputs, grade: Grade, adjustments: list[Adjustment], flags: list[str]
    ) -> Summary:
        absent = None if grade.status == "grader_error" else 0.0  # a question without a result
        scores = {name: grade.scores.get(name, absent) for name in self._assignment.scored}
        pending = [name for name in grade.written if scores.get(name, 0) is None]
        scores |= {adjustment.name: adjustment.points for adjustment in adjustments}
        total = (
            None
            if absent is None or inputs.is_excused or pending
            else rounded(sum(filter(None, scores.values())))
        )
        by_hand = {name: q for name, q in grade.questions.items() if q.override is not None}
        notes = [
            f"{name} set by hand to {points(q.score)}. {q.override}".strip()
            for name, q in by_hand.items()
        ]
        if pending and not inputs.is_excused:
            so_far = points(sum(filter(None, scores.values())))
            notes.append(f"Not marked yet: {', '.join(pending)}. The rest comes to {so_far}.")
        causes = [
            note for note in grade.notes if grade.status == "unreadable" and note not in flags
        ]
        return Summary(
            status="excused" if inputs.is_excused else grade.status,
            scores=scores,
            total=total,
            upload=inputs.upload.digest if inputs.upload else "",
            file=grade.file,
            source=inputs.upload.source if inputs.upload and flags else "",
            late=inputs.timing.late,
            submitted=inputs.timing.submitted,
            days_late=inputs.timing.lateness.days,
            slip_days=inputs.timing.lateness.slip_days,
            notes=(*causes, *notes, *(adjustment.reason for adjustment in adjustments)),
            flags=tuple(flags),
            by_hand=(*by_hand, *(n for n, w in grade.written.items() if w.score is not None)),
            misses=tuple(_misses(grade)) if grade.status == "graded" else (),
            has_reflection=any(w.text and n not in scores for n, w in grade.written.items()),
            pending=tuple(pending),
            writings={name: w.digest for name, w in grade.written.items() if name in scores},
            inputs=inputs.digest,
        )


def flag_subject(upload: str, flag: str) -> str:
    """What a decision that settles a flag is stored under. Another upload is flagged afresh."""
    return f"{upload[:12]} {flag}"


def _raised_for_everyone(
    given: Sequence[Override],
    own: Mapping[str, Override],
    grade: Grade,
    assignment: FrozenAssignment,
) -> dict[str, Override]:
    """The overrides for everyone that give this person more than they have."""

    def gives_more(name: str, minimum: float) -> bool:
        if name in own:
            return minimum > (own[name].score or 0)
        if name in grade.written and name in assignment.scored:
            # It has no mark yet, and a marker could give it more than any lower minimum.
            return minimum >= assignment.scored[name].points
        return minimum > (grade.scores.get(name) or 0)

    latest = {override.question: override for override in given}
    return {
        name: override for name, override in latest.items() if gives_more(name, override.score or 0)
    }


def _misses(grade: Grade) -> Iterator[Miss]:
    for name, result in grade.questions.items():
        # A failure that is carried forward is counted where it began.
        visible = {} if result.carried_from else result.visible.cases
        failed = [case for case, passed in visible.items() if not passed]
        if failed := [*failed, *result.failed_hidden]:
            mistakes = tuple(result.hints or filter(None, [result.mistake]))
            yield Miss(name, tuple(failed), mistakes, result.signature)


def _outdated_marks(holding: Mapping[str, Override], assignment: FrozenAssignment) -> Iterator[str]:
    for name, mark in holding.items():
        if mark.items and is_on_another_scale(mark, assignment):
            yield (
                f"{name} was marked out of {mark.out_of:g}, and is now worth "
                f"{assignment.scored[name].points:g}. Check the points of its rubric."
            )


def _flags(
    inputs: ResultInputs, grade: Grade, set_aside: Sequence[Override], was_looked_at: bool
) -> Iterator[str]:
    """The reasons why a person should look at this result.

    `was_looked_at` says that someone set a score of this upload, which settles the grader's notes.
    """
    limits = [name for name, q in grade.questions.items() if q.limit_hit and q.override is None]
    if limits or grade.status == "grader_error" or (grade.needs_a_person and not was_looked_at):
        yield from grade.notes
    if limits:
        yield f"Hit a limit or crashed in {', '.join(limits)}."
    for override in set_aside:
        yield (
            f"The override of {override.question} to {override.score:g} is set aside, as "
            "the answer has changed."
        )
    if inputs.timing.doubt:
        yield inputs.timing.doubt
    if inputs.is_unlisted and inputs.upload:
        yield "This upload matches nobody on the roster."
    if inputs.group:
        yield (
            f"Canvas names this upload after `{inputs.group}`, which looks like a group, and does "
            "not list its members. Pass the file with --student for each of the others."
        )
    counting = inputs.upload
    if counting and (last := inputs.uploads[-1]).is_a_return and last.digest != counting.digest:
        yield (
            f"{last.source} holds an earlier upload again, with a newer date. If the student went "
            "back to it, pass it with --student."
        )
    if (
        counting
        and counting.route != "export"
        and (last := inputs.uploads[-1]).digest != counting.digest
    ):
        yield f"The file given by hand counts, although {last.source} came in after it."
