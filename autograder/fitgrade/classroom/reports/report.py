"""The class report: what to reteach, and who needs a person."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from statistics import fmean, median

from fitgrade.classroom.record.overrides import EVERYONE
from fitgrade.classroom.record.record import Record
from fitgrade.classroom.reports.pages import template
from fitgrade.classroom.reports.tally import STRONG, Row, Tally
from fitgrade.runtime.frozen import FrozenAssignment, Question
from fitgrade.runtime.kinds.concept import Concept

REPORT_FILE = "report.html"
_BINS = 10
_GROUPS_SHOWN = 50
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
class WrongAnswer:
    """The students who share a mistake, with its hint or, where it has no name, one's code."""

    question: str
    name: str
    detail: str
    code: str
    students: list[str]
    key: str
    """The mistake's name, or the signature that the answers share."""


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


def commonest(
    groups: Mapping[tuple[str, str], list[Row]], record: Record, assignment: FrozenAssignment
) -> Iterator[WrongAnswer]:
    """The largest group first. Its first student by name stands for it."""
    given = {(d.question, d.name): d.text for d in record.decisions(EVERYONE) if d.name}
    for (question, name), rows in sorted(groups.items(), key=lambda item: (-len(item[1]), item[0])):
        summary = rows[0][1]
        grade = record.grade(summary.upload)
        assert grade
        result = grade.questions[question]
        example, failed = (
            result.visible.example,
            next(m.failed for m in summary.misses if m.question == question),
        )
        detail = (
            f"{example.case}: {example.message}"
            if example and example.case
            else f"Fails: {'; '.join(failed[:3])}."
        )
        title, detail = (
            name,
            given.get((question, name)) or result.hints.get(name) or result.hint or detail,
        )
        asked = assignment.questions[question]
        if isinstance(asked.kind, Concept) and name == result.signature:
            value = (
                result.code.rpartition(f"{question} =")[2].partition("#")[0].strip(" \n\"'().")[:40]
            )
            title, detail = f"the answer {value}", asked.option_words.get(value.lower(), "")
        yield WrongAnswer(
            question,
            title,
            detail,
            result.code,
            [who.student for who, _ in rows],
            name,
        )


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
        mistakes=list(commonest(named, record, assignment)),
        unexplained=list(islice(commonest(shared, record, assignment), _GROUPS_SHOWN)),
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
