"""Scores set by hand, from a CSV as a spreadsheet saves it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from fitgrade.classroom.intake.sheets import folded, read_rows
from fitgrade.classroom.record.people import Person
from fitgrade.classroom.reports.tables import defused
from fitgrade.grading.grade import Grade, QuestionGrade
from fitgrade.runtime.errors import FitgradeError
from fitgrade.runtime.feedback.content import Feedback
from fitgrade.runtime.frozen import FrozenAssignment, Question
from fitgrade.runtime.text import clean_text

OVERRIDES_FILE = "overrides.csv"


@dataclass(frozen=True)
class Override:
    """A score set by hand, with its reason."""

    score: float
    reason: str


Overrides = dict[str, Override]
"""One student's, by question."""


def read_overrides(
    path: Path, assignment: FrozenAssignment, people: Sequence[Person]
) -> dict[str, Overrides]:
    """The overrides in a CSV file, by student."""
    known = _labels(people)
    questions = {folded(name): question for name, question in assignment.questions.items()}
    overrides: dict[str, Overrides] = defaultdict(dict)
    for line, row in read_rows(path, ("student", "question", "score"), ("reason",)):
        try:
            student = _student(row["student"], known)
            if not (question := questions.get(folded(row["question"]))):
                names = ", ".join(assignment.questions)
                raise ValueError(f"no question {row['question']!r}. There are: {names}")
            reason = clean_text(" ".join(row["reason"].split()))
            override = Override(_score(row["score"], question), reason)
            if overrides[student].setdefault(question.name, override).score != override.score:
                raise ValueError("an earlier line gives this student another score. Keep one")
        except ValueError as problem:
            raise FitgradeError(f"{path}, line {line}: {problem}.") from None
    return dict(overrides)


def _labels(people: Sequence[Person]) -> dict[str, list[str]]:
    """Whom each name, id or email could mean."""
    known = defaultdict(list)
    for p in people:
        # A spreadsheet drops the leading zeros of whatever looks like a number.
        numbers = (label.lstrip("0") for label in (p.student, p.id) if label.isdigit())
        for label in {*map(folded, (defused(p.student), p.name, p.id, p.email, *numbers))} - {""}:
            known[label].append(p.student)
    return known | {folded(person.student): [person.student] for person in people}


def _student(label: str, known: dict[str, list[str]]) -> str:
    students = known.get(folded(label), [])
    if len(students) != 1:
        found = f"could be {' or '.join(sorted(students))}" if students else "is not in this class"
        raise ValueError(f"{label!r} {found}. Use the student column of grades.csv")
    return students[0]


def _score(text: str, question: Question) -> float:
    try:
        score = float(text.replace(",", "."))  # no score has thousands, so a comma is a decimal
    except ValueError:
        raise ValueError(f"the score {text!r} is not a number") from None
    if not 0 <= score <= question.points:
        raise ValueError(
            f"the score {text} is not between 0 and the question's {question.points:g}"
        )
    return score


def apply_overrides(grade: Grade, overrides: Overrides, assignment: FrozenAssignment) -> Grade:
    """A grade with some scores set by hand."""
    if grade.status == "grader_error" and overrides:
        if len(overrides) < len(assignment.questions):
            return grade  # part of a grade would pass for the whole
        grade = Grade("unreadable", ["This upload was graded by hand."])
    questions = dict(grade.questions)
    for name, override in overrides.items():
        question = assignment.questions[name]
        before = questions.get(name) or _ungraded(question)
        # What students saw at once stays as it was, as far as the new score allows.
        visible = max(
            min(before.visible.score, override.score), override.score - question.hidden_points
        )
        questions[name] = replace(
            before,
            visible=replace(before.visible, score=visible),
            hidden_score=override.score - visible,
            override=override.reason,
        )
    return replace(
        grade,
        questions={name: questions[name] for name in assignment.questions if name in questions},
    )


def _ungraded(question: Question) -> QuestionGrade:
    possible = question.points - question.hidden_points
    cases = {case.name: False for case in question.visible}
    visible = Feedback(
        question.name, cases, 0, possible, question.hidden_points, question.kind.is_variable
    )
    failed = {case.name: "Not run." for case in question.hidden}
    return QuestionGrade(visible, 0, failed, "", "", False, "", "")
