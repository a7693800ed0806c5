"""The CSV files that instructors read."""

from collections.abc import Iterable, Mapping
from datetime import datetime

import numpy as np

from fitgrade.authoring.assignment import COLUMNS_AFTER, COLUMNS_BEFORE
from fitgrade.classroom.record.overrides import EXTRA_CREDIT
from fitgrade.classroom.record.people import Person
from fitgrade.classroom.record.summaries import Change
from fitgrade.classroom.reports.spreadsheets import Table
from fitgrade.classroom.reports.tally import Tally
from fitgrade.grading.lateness import LATE_PENALTY
from fitgrade.runtime.feedback.render import rounded

_ADJUSTMENTS = ("raw total", LATE_PENALTY, EXTRA_CREDIT, "days late", "slip days")
"""The last columns of grades.csv. Each name has a space, so that no question can have it."""


MovedScore = tuple[str, str, float | None, float | None]
"""A student, a question, and the score before and after."""


def grades_table(tally: Tally) -> Table:
    """One row for each person."""
    questions, possible = tally.assignment.scored, float(tally.assignment.points)
    yield (*COLUMNS_BEFORE, *questions, *COLUMNS_AFTER, *_ADJUSTMENTS)
    for who, result in tally.rows:
        scores = [result.scores.get(name) for name in questions]
        raw = None if None in scores else float(sum(filter(None, scores)))
        notes = " ".join([*result.flags, *result.notes])
        yield (
            *(who.student, result.shown_status, result.total, possible, *scores),
            *(who.name, who.id, who.email),
            *(result.late, result.submitted.replace("T", " "), result.file, notes),
            *(raw, result.scores.get(LATE_PENALTY), result.scores.get(EXTRA_CREDIT)),
            *(result.days_late or None, result.slip_days or None),
        )


def questions_table(tally: Tally) -> Table:
    """The statistics of each question."""
    yield ("question", "points", "students", "mean", "median", "deviation", "full_marks", "zeros")
    for name, question in tally.assignment.scored.items():
        counts = tally.questions[name].scores
        scores = np.repeat(list(counts), list(counts.values()))
        measures = (
            float(measure(scores)) if counts else None for measure in (np.mean, np.median, np.std)
        )
        yield (
            name,
            question.points,
            len(scores),
            *measures,
            counts[rounded(question.points)],
            counts[0],
        )


def mistakes_table(tally: Tally) -> Table:
    """Each student's named mistakes."""
    yield ("student", "question", "mistake")
    yield from sorted(
        (who.student, *mistake) for mistake, rows in tally.mistakes.items() for who, _ in rows
    )


def net_changes(changes: Iterable[Change], people: Mapping[int, Person]) -> list[MovedScore]:
    """The scores that differ after all these changes."""
    first: dict[tuple[int, str], float | None] = {}
    last = {}
    for change in changes:
        first.setdefault((change.person, change.question), change.before)
        last[change.person, change.question] = change.after
    moved = [
        (people[key].student, name, first[key, name], after)
        for (key, name), after in last.items()
        if after != first[key, name]
    ]
    return sorted(moved, key=lambda row: row[0].casefold())


def history_table(changes: Iterable[Change], people: Mapping[int, Person]) -> Table:
    """Every change of a score."""
    yield ("when", "student", "question", "before", "after", "why", "by")
    for change in changes:
        student = people[change.person].student
        yield (
            local_time(change.at),
            student,
            change.question,
            change.before,
            change.after,
            change.why,
            change.by,
        )


def local_time(seconds: float) -> str:
    """A time on this machine's clock, with its offset."""
    return datetime.fromtimestamp(seconds).astimezone().isoformat(" ", "seconds")
