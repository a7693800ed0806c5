"""Scores set by hand, from a CSV as a spreadsheet saves it."""

import csv
import io
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from ..grading.grade import Grade, QuestionGrade
from ..runtime.feedback import Feedback
from ..runtime.frozen import FitgradeError, FrozenAssignment, Question
from ..runtime.plain import clean
from .roster import Person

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
    path: Path, assignment: FrozenAssignment, people: Iterable[Person]
) -> dict[str, Overrides]:
    known: dict[str, set[str]] = defaultdict(set)
    for person in people:
        for label in filter(
            None, (person.student, f"'{person.student}", person.name, person.id, person.email)
        ):
            known[_plain(label)].add(person.student)
    questions = {_plain(name): question for name, question in assignment.questions.items()}
    overrides: dict[str, Overrides] = defaultdict(dict)
    for line, row in _rows(path):
        students, question = known[_plain(row["student"])], questions.get(_plain(row["question"]))
        try:
            if len(students) != 1:
                found = (
                    f"could be {' or '.join(sorted(students))}"
                    if students
                    else "is not in this class"
                )
                raise ValueError(
                    f"{row['student']!r} {found}. Use the student column of grades.csv"
                )
            if question is None:
                raise ValueError(
                    f"no question {row['question']!r}. There are: {', '.join(assignment.questions)}"
                )
            override = Override(
                _score(row["score"], question), clean(row.get("reason", "").strip())
            )
            if overrides[min(students)].setdefault(question.name, override).score != override.score:
                raise ValueError("an earlier line gives this student another score. Keep one")
        except ValueError as problem:
            raise FitgradeError(f"{path}, line {line}: {problem}.") from None
    return dict(overrides)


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


def _rows(path: Path) -> Iterator[tuple[int, dict[str, str]]]:
    try:
        text = path.read_bytes().decode("utf-8-sig")
    except UnicodeDecodeError:
        raise FitgradeError(f'{path} is not in UTF-8. Save it again as "CSV UTF-8".') from None
    for delimiter in ",;\t|":
        reader, header = (
            csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True),
            None,
        )
        try:
            for row in reader:
                if header and any(map(str.strip, row)) and [*map(_plain, row)] != header:
                    if any(map(str.strip, row[len(header) :])):
                        raise csv.Error(
                            f"more cells than columns. Quote a cell that holds {delimiter!r}"
                        )
                    yield (
                        reader.line_num,
                        dict.fromkeys(_COLUMNS, "") | dict(zip(header, row, strict=False)),
                    )
                elif {*_COLUMNS[:3]} <= {*map(_plain, row)}:
                    header = [*map(_plain, row)]
        except csv.Error as problem:
            raise FitgradeError(f"{path}, line {reader.line_num}: {problem}.") from None
        if header:
            return
    if text.strip():
        raise FitgradeError(
            f'{path} needs a header row: {",".join(_COLUMNS)}. Save it as "CSV UTF-8".'
        )


def apply_overrides(grade: Grade, overrides: Overrides, assignment: FrozenAssignment) -> Grade:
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
