"""The class report: what to reteach, and who needs a person."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from statistics import fmean, median

from fitgrade.classroom.record.record import Record
from fitgrade.classroom.reports.pages import template
from fitgrade.classroom.reports.tally import STRONG, Tally
from fitgrade.classroom.reports.wrong_answers import wrong_answer_groups
from fitgrade.runtime.frozen import Question
from fitgrade.runtime.kinds.concept import Concept

REPORT_FILE = "report.html"
_BINS = 10
_GROUPS_SHOWN = 50
_LEAST_STRONG = 5
"""Fewer strong students than this are too few to call a case suspect."""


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
    idle = whole.mistakes.get((question.name, "not_started"), [])
    has_scores = tally.scores and question.points
    earned = fmean(tally.scores.elements()) / question.points if has_scores else 1.0
    cases = []
    for case in question.cases:
        strong_failed = tally.strong_failures[case.name] / max(1, tally.strong_attempts)
        is_suspect = tally.strong_attempts >= _LEAST_STRONG and strong_failed >= 0.5
        failed = tally.failures[case.name] / max(1, tally.attempts)
        cases.append(CaseDifficulty(case.name, case.hidden, failed, strong_failed, is_suspect))
    cases.sort(key=lambda case: -case.failed)
    return Difficulty(question, earned, tally.attempts, len(idle), cases)


def _histogram(totals: list[float], possible: float) -> list[int]:
    counts = [0] * _BINS
    for total in totals:
        counts[min(_BINS - 1, math.floor(_BINS * total / (possible or 1) + 1e-9))] += 1
    return counts


def report_page(tally: Tally, record: Record) -> Iterator[bytes]:
    """The report in chunks. Reflections are read as they are written, to keep memory small."""
    assignment, totals = tally.assignment, tally.totals
    questions = [_difficulty(question, tally) for question in assignment.questions.values()]
    named = {key: rows for key, rows in tally.mistakes.items() if key[1] != "not_started"}
    shared = {key: rows for key, rows in tally.unexplained.items() if len(rows) > 1}
    choices = {key for key in shared if isinstance(assignment.questions[key[0]].kind, Concept)}
    named |= {key: shared.pop(key) for key in choices}
    flagged = [row for row in tally.rows if row[1].flags]
    chunks = template("report.html").generate(
        assignment=assignment,
        students=len(tally.rows),
        everyone=tally.rows,
        graded=len(totals),
        strong=STRONG,
        mean=fmean(totals or [0]),
        median=median(totals or [0]),
        histogram=_histogram(totals, assignment.points),
        questions=sorted(questions, key=lambda difficulty: difficulty.earned),
        mistakes=list(wrong_answer_groups(named, record, assignment)),
        unexplained=list(islice(wrong_answer_groups(shared, record, assignment), _GROUPS_SHOWN)),
        unexplained_count=len(shared),
        for_a_person=sorted(flagged, key=lambda row: row[1].status != "grader_error"),
        missing=[who.student for who, summary in tally.rows if summary.status == "missing"],
        set_by_hand=[row for row in tally.rows if {*row[1].by_hand} - {*assignment.written}],
        pending=sum(bool(summary.pending) for _, summary in tally.rows),
        reflections=[row for row in tally.rows if row[1].has_reflection],
        written_in=record.written,
    )
    # Jinja yields a few characters at a time.
    while piece := "".join(islice(chunks, 2000)):
        yield piece.encode()
