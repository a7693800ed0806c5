"""The CSV files."""

import csv
import io
import re
import statistics
from collections.abc import Iterable, Iterator, Sequence

from fitgrade.authoring.questions import COLUMNS_AFTER, COLUMNS_BEFORE
from fitgrade.classroom.reports.tally import Tally
from fitgrade.grading.grade import rounded

GRADEBOOK_FILES = ("grades.csv", "canvas.csv", "questions.csv", "mistakes.csv", "changes.csv")
_FORMULA = re.compile(r"(^|[;\t\r\n])(?=[ \"]*[=+@-])")
Change = tuple[str, str, float | None, float | None]


def gradebook(tally: Tally, changes: Sequence[Change]) -> Iterator[tuple[str, bytes]]:
    """The name and content of each CSV file."""
    moved: list[Sequence[object]] = [("student", "question", "before", "after"), *changes]
    tables = (_grades(tally), _canvas(tally), _questions(tally), _mistakes(tally), moved)
    return zip(GRADEBOOK_FILES, map(_csv, tables), strict=True)


def _cell(value: object) -> object:
    if isinstance(value, float):
        return f"{rounded(value):.10g}"
    return defused(value) if isinstance(value, str) else value


def defused(text: str) -> str:
    """Text that no spreadsheet runs as a formula, not even one that splits cells at semicolons."""
    return _FORMULA.sub(r"\1'", text)


def _csv(rows: Iterable[Sequence[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows([*map(_cell, row)] for row in rows)
    return text.getvalue().encode("utf-8-sig")  # without the BOM, Excel garbles accents


def _grades(tally: Tally) -> Iterator[Sequence[object]]:
    yield (*COLUMNS_BEFORE, *tally.assignment.questions, *COLUMNS_AFTER)
    for row in tally.rows:
        who, possible = row.person, tally.assignment.points
        after = (who.name, who.id, who.email, who.late, who.submitted, row.file, row.notes)
        yield (who.student, row.status, row.total, possible, *row.scores, *after)


def _canvas(tally: Tally) -> Iterator[Sequence[object]]:
    title = tally.assignment.settings.title
    yield ("Student", "ID", "SIS User ID", "SIS Login ID", "Section", title)
    yield ("Points Possible", "", "", "", "", tally.assignment.points)
    for row in tally.rows:
        person = row.person
        name = person.name or person.student
        yield (name, person.canvas_id, person.sis_id, person.email, "", row.total)


def _questions(tally: Tally) -> Iterator[Sequence[object]]:
    yield ("question", "points", "students", "mean", "median", "deviation", "full_marks", "zeros")
    for name, question in tally.assignment.questions.items():
        counts = tally.questions[name].scores
        scores = list(counts.elements())
        measures = (statistics.fmean, statistics.median, statistics.pstdev)
        summary = (measure(scores) if scores else None for measure in measures)
        full_marks = counts[rounded(question.points)]
        yield (name, question.points, len(scores), *summary, full_marks, counts[0])


def _mistakes(tally: Tally) -> Iterator[Sequence[object]]:
    yield ("student", "question", "mistake")
    yield from sorted((s, g.question, g.name) for g in tally.mistakes.values() for s in g.students)
