"""Class statistics, gathered one student at a time in little memory."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from ..grading.grade import Grade, rounded
from ..runtime.frozen import FrozenAssignment
from .roster import Person

STRONG = 0.8
"""A student is strong, for one question, with this share of the points on all the others."""


@dataclass(frozen=True, slots=True)
class Row:
    """One student's line of the gradebook."""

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
        f"{name} set by hand: {q.override}"
        for name, q in grade.questions.items()
        if q.override is not None
    ]
    row = Row(
        person,
        grade.status,
        total,
        tuple(s and rounded(s) for s in scores),
        grade.file,
        " ".join([*notes, *by_hand]),
    )
    return Line(row, grade)


@dataclass
class QuestionTally:
    scores: Counter[float] = field(default_factory=Counter)
    attempts: int = 0
    failures: Counter[str] = field(default_factory=Counter)
    strong_attempts: int = 0
    strong_failures: Counter[str] = field(default_factory=Counter)


@dataclass
class WrongAnswer:
    """The students who share a mistake, with its hint or, where it has no name, one's code."""

    question: str
    name: str
    detail: str
    code: str
    students: list[str] = field(default_factory=list)


class Tally:
    def __init__(self, assignment: FrozenAssignment) -> None:
        self.assignment = assignment
        self.rows: list[Row] = []
        self.questions: dict[str, QuestionTally] = defaultdict(QuestionTally)
        self.mistakes: dict[tuple[str, str], WrongAnswer] = {}
        self.unexplained: dict[tuple[str, str], WrongAnswer] = {}
        self.reflections: list[tuple[str, str]] = []
        self.for_a_person: list[Row] = []

    def add(self, line: Line) -> None:
        row, grade = line.row, line.grade
        student = row.person.student
        self.rows.append(row)
        if grade.needs_a_person:
            self.for_a_person.append(row)
        if grade.status != "graded":
            return
        if grade.reflection:
            self.reflections.append((student, grade.reflection))
        for name, result in grade.questions.items():
            tally = self.questions[name]
            tally.scores[rounded(result.score)] += 1
            failed = [case for case, ok in result.visible.cases.items() if not ok] + [
                *result.failed_hidden
            ]
            if result.mistake != "not_started":
                tally.attempts += 1
                tally.failures.update(failed)
                others = self.assignment.points - self.assignment.questions[name].points
                if (row.total or 0) - result.score >= STRONG * others:
                    tally.strong_attempts += 1
                    tally.strong_failures.update(failed)
            if result.mistake:
                _join(
                    self.mistakes,
                    (name, result.mistake),
                    WrongAnswer(name, result.mistake, result.hint, ""),
                    student,
                )
            elif result.signature:
                example = result.visible.example
                detail = (
                    f"{example.case}: {example.message}"
                    if example and example.case
                    else f"Fails: {', '.join(failed[:3])}"
                )
                _join(
                    self.unexplained,
                    (name, result.signature),
                    WrongAnswer(name, "", detail, result.code),
                    student,
                )


def _join(
    groups: dict[tuple[str, str], WrongAnswer], key: tuple[str, str], new: WrongAnswer, student: str
) -> None:
    """The first student by name stands for the group, so the order of grading does not show."""
    group = groups.setdefault(key, new)
    if group.students and student < group.students[0]:
        group.detail, group.code = new.detail, new.code
        group.students.insert(0, student)
    else:
        group.students.append(student)
