"""The class report: what to reteach, and who needs a person."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import fmean, median

from fitgrade.classroom.reports.pages import template
from fitgrade.classroom.reports.tally import STRONG, Tally, WrongAnswer
from fitgrade.runtime.frozen import Question

REPORT_FILE = "report.html"
_BINS = 10
_LEAST_STRONG = 5


@dataclass(frozen=True)
class CaseDifficulty:
    """The shares of the class, and of its strong students, who fail one case."""

    name: str
    hidden: bool
    failed: float
    strong_failed: float
    is_suspect: bool


@dataclass(frozen=True)
class Difficulty:
    """How the class did on one question."""

    question: Question
    earned: float
    """The class's mean share of the points."""
    attempts: int
    not_started: int
    cases: list[CaseDifficulty]


def _difficulty(question: Question, whole: Tally) -> Difficulty:
    tally = whole.questions[question.name]
    idle = whole.mistakes.get((question.name, "not_started"))
    has_scores = tally.scores and question.points
    earned = fmean(tally.scores.elements()) / question.points if has_scores else 1.0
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
    chunks = template("report.html").generate(
        assignment=assignment,
        students=len(tally.rows),
        graded=len(totals),
        strong=STRONG,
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
