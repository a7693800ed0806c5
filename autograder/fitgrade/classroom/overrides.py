"""Scores set by hand, from a CSV as a spreadsheet saves it."""

import csv
import io
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ..grading.grade import Grade, QuestionGrade
from ..runtime.feedback import Feedback
from ..runtime.frozen import FitgradeError, FrozenAssignment, Question
from ..runtime.plain import clean
from .gradebook import defused
from .people import Person

OVERRIDES_FILE = "overrides.csv"
_COLUMNS = ("student", "question", "score", "reason")


@dataclass(frozen=True)
class Override:
    score: float
    reason: str


Overrides = dict[str, Override]
"""One student's, by question."""


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).casefold().split())


def read_overrides(
    path: Path, assignment: FrozenAssignment, people: Sequence[Person]
) -> dict[str, Overrides]:
    known = _labels(people)
    questions = {_plain(name): question for name, question in assignment.questions.items()}
    overrides: dict[str, Overrides] = defaultdict(dict)
    for line, row in _rows(path):
        try:
            student = _student(row["student"], known)
            if not (question := questions.get(_plain(row["question"]))):
                names = ", ".join(assignment.questions)
                raise ValueError(f"no question {row['question']!r}. There are: {names}")
            reason = clean(" ".join(row["reason"].split()))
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
        for label in {*map(_plain, (defused(p.student), p.name, p.id, p.email, *numbers))} - {""}:
            known[label].append(p.student)
    return known | {_plain(person.student): [person.student] for person in people}


def _student(label: str, known: dict[str, list[str]]) -> str:
    students = known.get(_plain(label), [])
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


def _rows(path: Path) -> list[tuple[int, dict[str, str]]]:
    """The rows with their line numbers. The delimiter is the one that gives a header."""
    from bs4 import UnicodeDammit  # slow to import, and most runs have no overrides

    # Excel's plain "CSV" is in Windows-1252.
    text = UnicodeDammit(path.read_bytes(), user_encodings=["utf-8", "cp1252"]).unicode_markup or ""
    text = text.replace("\ufeff", "")  # files that were joined keep their byte-order marks
    for delimiter in ",;\t|":
        lines = _lines(path, text, delimiter)
        for _, cells in lines:
            header = [_plain(cell) for cell in cells]
            if {*_COLUMNS[:3]} <= {*header}:
                return list(_below(header, lines, path, delimiter))
    if text.strip():
        raise FitgradeError(f"{path} needs to be a CSV file with a header: {','.join(_COLUMNS)}.")
    return []


def _lines(path: Path, text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)
    try:
        yield from ((reader.line_num, cells) for cells in reader if any(map(str.strip, cells)))
    except csv.Error as problem:
        raise FitgradeError(f"{path}, line {reader.line_num}: {problem}.") from None


def _below(
    header: list[str], lines: Iterator[tuple[int, list[str]]], path: Path, delimiter: str
) -> Iterator[tuple[int, dict[str, str]]]:
    for line, cells in lines:
        if any(map(str.strip, cells[len(header) :])):
            raise FitgradeError(
                f"{path}, line {line}: more cells than columns. "
                f"Quote a cell that holds {delimiter!r}."
            )
        if [_plain(cell) for cell in cells] != header:
            yield line, dict.fromkeys(_COLUMNS, "") | dict(zip(header, cells, strict=False))


def apply_overrides(grade: Grade, overrides: Overrides, assignment: FrozenAssignment) -> Grade:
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
