"""Scores that were set by hand, and the answers that they belong to."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from fitgrade.grading.grade import Grade, QuestionGrade, WrittenAnswer
from fitgrade.runtime.feedback.content import Feedback
from fitgrade.runtime.feedback.render import rounded
from fitgrade.runtime.frozen import FrozenAssignment, Question
from fitgrade.runtime.source.cells import normalize_source

EVERYONE = 0
"""In place of a person's key: all who hand something in get at least this score."""
EXTRA_CREDIT = "extra credit"
"""In place of a question: points on top of the total."""


@dataclass(frozen=True, slots=True)
class Override:
    """One decision on one score. A later one on the same answer takes its place."""

    person: int
    question: str
    score: float | None
    """None gives the question back to the grader."""
    reason: str
    upload: str = ""
    """The digest of the upload that counted when it was given."""
    by: str = ""
    at: float = 0.0
    items: Sequence[str] = ()
    """The rubric items of a mark. Their points, as they are now, add to its score."""
    out_of: float = 0.0
    """The question's points when it was given, or 0 where they are not known."""


def is_on_another_scale(override: Override, assignment: FrozenAssignment) -> bool:
    """Whether a question's points have changed since this score was given."""
    question = assignment.scored.get(override.question)
    return bool(question and override.out_of and override.out_of != question.points)


def rescaled(override: Override, assignment: FrozenAssignment) -> Override:
    """The same share of the question's points as they are now. A rubric keeps its own numbers."""
    if not override.score or override.items or not is_on_another_scale(override, assignment):
        return override
    points = assignment.scored[override.question].points
    return replace(override, score=override.score * points / override.out_of, out_of=points)


def split_overrides(
    overrides: Sequence[Override], upload: str, grade_of: Callable[[str], Grade | None]
) -> tuple[dict[str, Override], list[Override]]:
    """One person's overrides that hold for an upload, by question, and those that are set aside."""
    holding: dict[str, Override] = {}
    set_aside: dict[str, Override] = {}
    for override in overrides:
        name = override.question
        if override.score is None:
            holding.pop(name, None)
            set_aside.pop(name, None)
        elif (
            name == EXTRA_CREDIT
            or override.upload == upload
            or _is_same_answer(name, grade_of(override.upload), grade_of(upload))
        ):
            holding[name] = override
            set_aside.pop(name, None)
        else:
            set_aside[name] = override
    return holding, [override for name, override in set_aside.items() if name not in holding]


def _is_same_answer(question: str, then: Grade | None, now: Grade | None) -> bool:
    if then and now and question in then.written and question in now.written:
        return then.written[question].digest == now.written[question].digest
    old, new = (grade.questions.get(question) if grade else None for grade in (then, now))
    if not old or not new:
        return False
    if old.digest and new.digest:
        return old.digest == new.digest
    return normalize_source(old.code) == normalize_source(new.code) and old.score == new.score


def apply_overrides(
    grade: Grade, overrides: Mapping[str, Override], assignment: FrozenAssignment
) -> Grade:
    """A grade with these questions' scores set by hand, each kept within its points."""
    scores = {
        name: min(max(overrides[name].score or 0.0, 0.0), question.points)
        for name, question in assignment.scored.items()
        if name in overrides
    }
    if grade.status == "grader_error" and not scores.keys().isdisjoint(assignment.questions):
        if len(scores) < len(assignment.scored):
            return grade  # the other questions would count as 0
        grade = Grade("unreadable", ["This upload was graded by hand."])
    questions = dict(grade.questions)
    for name in (name for name in scores if name in assignment.questions):
        question, score = assignment.questions[name], scores[name]
        before = questions.get(name) or _ungraded(question)
        # What students saw at once stays as it was, as far as the new score allows.
        visible = max(min(before.visible.score, score), score - question.hidden_points)
        questions[name] = replace(
            before,
            visible=replace(before.visible, score=visible),
            hidden_score=score - visible,
            credit=0.0,
            override=overrides[name].reason,
        )
    ordered = {name: questions[name] for name in assignment.questions if name in questions}
    written = grade.written | {
        name: replace(
            grade.written.get(name, WrittenAnswer("")),
            score=rounded(score),
            comment=overrides[name].reason,
        )
        for name, score in scores.items()
        if name in assignment.written
    }
    return replace(grade, questions=ordered, written=written)


def _ungraded(question: Question) -> QuestionGrade:
    possible = question.points - question.hidden_points
    cases = {case.name: False for case in question.visible}
    visible = Feedback(
        question.name, cases, 0, possible, question.hidden_points, question.kind.checks_form_only
    )
    failed = {case.name: "Not run." for case in question.hidden}
    return QuestionGrade(visible, 0, failed, "", "", False, "", "")
