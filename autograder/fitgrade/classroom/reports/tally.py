"""Class statistics, gathered one student at a time in little memory."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from fitgrade.classroom.reports.rows import Line, Row
from fitgrade.classroom.reports.spool import Spool, Spooled
from fitgrade.grading.grade import QuestionGrade
from fitgrade.runtime.frozen import FrozenAssignment

STRONG = 0.8
"""A student is strong, for one question, with this share of the points on all the others."""


@dataclass
class QuestionTally:
    """The class's scores and failures on one question."""

    scores: Counter[float] = field(default_factory=Counter)
    attempts: int = 0
    failures: Counter[str] = field(default_factory=Counter)
    strong_attempts: int = 0
    strong_failures: Counter[str] = field(default_factory=Counter)


@dataclass(slots=True)
class WrongAnswer:
    """The students who share a mistake, with its hint or, where it has no name, one's code."""

    question: str
    name: str
    detail: Spooled
    code: Spooled
    students: list[str]


class Tally:
    """The statistics of a class."""

    def __init__(self, assignment: FrozenAssignment) -> None:
        self.assignment = assignment
        self.rows: list[Row] = []
        self.totals: list[float] = []
        self.questions: dict[str, QuestionTally] = defaultdict(QuestionTally)
        self.mistakes: dict[tuple[str, str], WrongAnswer] = {}
        self.unexplained: dict[tuple[str, str], WrongAnswer] = {}
        self.reflections: dict[str, Spooled] = {}
        self.for_a_person: list[Row] = []
        self.set_by_hand: list[Row] = []
        self._spool = Spool()

    def add(self, line: Line) -> None:
        """Count one student."""
        row, grade, student = line.row, line.grade, line.row.person.student
        self.rows.append(row)
        if grade.needs_a_person:
            self.for_a_person.append(row)
        if any(result.override is not None for result in grade.questions.values()):
            self.set_by_hand.append(row)
        elif grade.status != "graded":
            return  # a zero for a broken file says nothing about the questions
        self.totals.append(row.total or 0.0)
        for name, score in zip(self.assignment.questions, row.scores, strict=True):
            self.questions[name].scores[score or 0.0] += 1
        if grade.reflection:
            self.reflections[student] = self._spool.put(grade.reflection)
        if grade.status == "graded":
            for name, result in grade.questions.items():
                self._add_answer(student, row.total or 0.0, name, result)

    def _add_answer(self, student: str, total: float, name: str, result: QuestionGrade) -> None:
        tally = self.questions[name]
        failed = [case for case, ok in result.visible.cases.items() if not ok]
        failed += result.failed_hidden
        if result.mistake != "not_started":
            tally.attempts += 1
            tally.failures.update(failed)
            others = self.assignment.points - self.assignment.questions[name].points
            if total - result.score >= STRONG * others:
                tally.strong_attempts += 1
                tally.strong_failures.update(failed)
        if result.mistake:
            self._join(self.mistakes, (name, result.mistake), student, result.hint, "")
        elif result.signature:
            example = result.visible.example
            detail = (
                f"{example.case}: {example.message}"
                if example and example.case
                else f"Fails: {'; '.join(failed[:3])}."
            )
            self._join(self.unexplained, (name, result.signature), student, detail, result.code)

    def _join(
        self,
        groups: dict[tuple[str, str], WrongAnswer],
        key: tuple[str, str],
        student: str,
        detail: str,
        code: str,
    ) -> None:
        """The first student by name stands for the group, so the order of grading does not show."""
        students = groups[key].students if key in groups else []
        if students and students[0] < student:
            students.append(student)
        else:
            students.insert(0, student)
            groups[key] = WrongAnswer(
                *key, self._spool.put(detail), self._spool.put(code), students
            )
