"""The class report and each student's feedback page."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from statistics import fmean, median

from jinja2 import Environment, PackageLoader, StrictUndefined, Template
from markupsafe import Markup

from ..grading.grade import Grade
from ..grading.results import GRADER_FAULT
from ..runtime import render
from ..runtime.frozen import FrozenAssignment, Question
from .people import Person
from .tally import Tally, WrongAnswer

REPORT_FILE = "report.html"
_BINS = 10
_LEAST_STRONG = 5


def _words(name: str) -> str:
    """`PenalisesTheBias` and `penalises_the_bias` both read "Penalises the bias"."""
    if name[:1].isupper():
        name = re.sub(r"(?<=.)(?=[A-Z][a-z])|(?<=[a-z])(?=[A-Z])", "_", name).lower()
    return name[:1].upper() + name[1:].replace("_", " ")


@cache
def _template(name: str) -> Template:
    pages = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    pages.filters["points"] = render.points
    pages.filters["percent"] = lambda share: f"{share:.0%}"
    pages.filters["words"] = _words
    # These three escape their own input.
    pages.filters["prose"] = lambda text: Markup(render.prose(str(text)))
    pages.filters["check"] = lambda feedback: Markup(render.as_html(feedback))
    pages.filters["example"] = lambda example: Markup(render.example_html(example))
    return pages.get_template(name)


def feedback_page(assignment: FrozenAssignment, person: Person, grade: Grade) -> str:
    total = sum(question.score for question in grade.questions.values())
    return _template("feedback.html").render(
        assignment=assignment, person=person, grade=grade, total=total, fault=GRADER_FAULT
    )


@dataclass(frozen=True)
class CaseDifficulty:
    name: str
    hidden: bool
    failed: float
    strong_failed: float
    is_suspect: bool


@dataclass(frozen=True)
class Difficulty:
    question: Question
    earned: float
    """The class's mean share of the points."""
    attempts: int
    not_started: int
    cases: list[CaseDifficulty]


def _difficulty(question: Question, whole: Tally) -> Difficulty:
    tally, idle = whole.questions[question.name], whole.mistakes.get((question.name, "not_started"))
    earned = (
        fmean(tally.scores.elements()) / question.points
        if tally.scores and question.points
        else 1.0
    )
    cases = []
    for case in question.cases:
        strong_failed = tally.strong_failures[case.name] / max(1, tally.strong_attempts)
        is_suspect = tally.strong_attempts >= _LEAST_STRONG and strong_failed >= 0.5
        failed = tally.failures[case.name] / max(1, tally.attempts)
        cases.append(CaseDifficulty(case.name, case.hidden, failed, strong_failed, is_suspect))
    cases.sort(key=lambda case: -case.failed)
    return Difficulty(question, earned, tally.attempts, len(idle.students) if idle else 0, cases)


def _histogram(totals: list[float], possible: float) -> list[int]:
    counts = [0] * _BINS
    for total in totals:
        counts[min(_BINS - 1, math.floor(_BINS * total / (possible or 1) + 1e-9))] += 1
    return counts


def _commonest(groups: Iterator[WrongAnswer]) -> list[WrongAnswer]:
    return sorted(
        groups,
        key=lambda group: (-len(group.students), group.question, group.name, group.students[0]),
    )


def report_page(tally: Tally) -> Iterator[bytes]:
    """In chunks, as a large class's reflections would not fit in little memory."""
    assignment, totals = tally.assignment, tally.totals
    questions = [_difficulty(question, tally) for question in assignment.questions.values()]
    chunks = _template("report.html").generate(
        assignment=assignment,
        students=len(tally.rows),
        graded=len(totals),
        mean=fmean(totals or [0]),
        median=median(totals or [0]),
        histogram=_histogram(totals, assignment.points),
        questions=sorted(questions, key=lambda difficulty: difficulty.earned),
        mistakes=_commonest(
            group for group in tally.mistakes.values() if group.name != "not_started"
        ),
        unexplained=_commonest(
            group for group in tally.unexplained.values() if len(group.students) > 1
        ),
        for_a_person=sorted(
            tally.for_a_person, key=lambda row: (row.status != "grader_error", row.person.student)
        ),
        set_by_hand=sorted(tally.set_by_hand, key=lambda row: row.person.student),
        reflections=sorted(tally.reflections.items()),
    )
    return (chunk.encode() for chunk in chunks)
