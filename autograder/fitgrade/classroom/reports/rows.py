"""One student's line of the gradebook."""

from dataclasses import dataclass

from fitgrade.classroom.record.people import Person
from fitgrade.grading.grade import Grade, rounded
from fitgrade.runtime.frozen import FrozenAssignment


@dataclass(frozen=True, slots=True)
class Row:
    """One student's row of grades.csv."""

    person: Person
    status: str
    total: float | None
    scores: tuple[float | None, ...]
    file: str
    notes: str


@dataclass(frozen=True)
class Line:
    """All that the class's outputs need of one student's grade."""

    row: Row
    grade: Grade


def line_of(assignment: FrozenAssignment, person: Person, grade: Grade) -> Line:
    """A student's row, with the grade behind it."""
    absent = None if grade.status == "grader_error" else 0.0
    scores = [
        grade.questions[name].score if name in grade.questions else absent
        for name in assignment.questions
    ]
    total = None if None in scores else rounded(sum(filter(None, scores)))
    notes = grade.notes if grade.needs_a_person else []
    limits = [name for name, question in grade.questions.items() if question.limit_hit]
    notes = [*notes, f"Hit a limit or crashed in {', '.join(limits)}."] if limits else notes
    by_hand = [
        f"{name} set by hand to {rounded(q.score):g}. {q.override}".strip()
        for name, q in grade.questions.items()
        if q.override is not None
    ]
    shown = tuple(score and rounded(score) for score in scores)
    row = Row(person, grade.status, total, shown, grade.file, " ".join([*notes, *by_hand]))
    return Line(row, grade)
