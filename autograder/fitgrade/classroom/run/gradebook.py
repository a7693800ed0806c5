"""Combine a term's grading folders into one gradebook."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import combinations
from pathlib import Path

from fitgrade.classroom.record.directory import (
    Directory,
    match_across_assignments,
    without_assignment_ids,
)
from fitgrade.classroom.record.people import Person
from fitgrade.classroom.record.record import Record
from fitgrade.classroom.record.rules import policy_file, remember_policy
from fitgrade.classroom.record.summaries import Summary
from fitgrade.classroom.reports.spreadsheets import Table
from fitgrade.classroom.reports.tables import MovedScore
from fitgrade.classroom.run.folder import kept_autograder, locked_record, open_publisher
from fitgrade.runtime.errors import FitgradeError

BEHIND_BELOW = 0.6
"""A student is behind below this share of the points, overall or on each of the last two."""


@dataclass(frozen=True)
class Column:
    """One assignment of a term."""

    id: str
    possible: float
    weight: float


@dataclass(frozen=True)
class TermRow:
    """One person's results, by assignment id."""

    person: Person
    results: dict[str, Summary]


@dataclass(frozen=True)
class TermResult:
    """What a person's results come to."""

    total: float | None = None
    possible: float | None = None
    percent: float | None = None
    dropped: tuple[str, ...] = ()
    behind: str = ""
    """Why they seem to be falling behind, if they do."""


def read_term(
    roots: Sequence[Path],
    policy_path: Path | None,
    on_change: Callable[[Path, list[MovedScore]], None],
) -> tuple[list[Column], list[TermRow], int]:
    """The assignments in the order in which they were due, the people, and how many to drop."""
    dues, policies, autograders, ids = {}, {}, {}, {}
    for root in roots:
        with locked_record(root) as record:
            if policy_path:
                remember_policy(record, policy_path)
            autograder = autograders[root] = kept_autograder(record)
            released = autograder.policy if autograder else b""
            policies[root] = policy_file(record, released).of(record.assignment_id)
            due, ids[root] = policies[root].due, record.assignment_id
            dues[root] = (due.timestamp(), record.assignment_id) if due else (math.inf, "")
    weighted = [policy.weight is not None for policy in policies.values()]
    if any(weighted) and not all(weighted):
        raise FitgradeError(
            f"The policy gives {roots[weighted.index(False)]} no weight. Give every assignment "
            "one, or none."
        )
    columns: dict[str, Column] = {}
    everyone, results = Directory(), defaultdict[int, dict[str, Summary]](dict)
    for root in sorted(roots, key=dues.__getitem__):
        with locked_record(root) as record:
            if autograder := autograders[root]:
                # The slip days that earlier folders used may have changed.
                on_change(root, open_publisher(record, autograder, roots).finish()[1])
            possible, weight = record.setting("possible", 0), policies[root].weight
            column = Column(record.assignment_id, possible, possible if weight is None else weight)
            if columns.setdefault(column.id, column) != column:
                raise FitgradeError(
                    f"{root} and another folder hold {column.id} with different points."
                )
            _join(record, everyone, results)
    for root, policy in policies.items():  # whoever is excused may have no row in that folder
        for who in policy.excused:
            with suppress(FitgradeError):
                results[everyone.find(who).key].setdefault(ids[root], Summary("excused", {}, None))
    rows = [TermRow(person, results[person.key]) for person in everyone.labelled()]
    return list(columns.values()), rows, max(policy.drop_lowest for policy in policies.values())


def _join(record: Record, everyone: Directory, results: dict[int, dict[str, Summary]]) -> None:
    """Add one folder's people to `everyone`, and their summaries to `results`."""
    summaries, id = record.summaries(), record.assignment_id
    people = [person for person in record.directory.labelled() if person.key in summaries]
    # Matched before any is added, so that namesakes in one folder are not taken for each other.
    for person, found in [
        (person, match_across_assignments(person, everyone)) for person in people
    ]:
        if not found:
            found = [replace(without_assignment_ids(person), key=len(everyone.people) + 1)]
        known, summary = found[0], summaries[person.key]
        other = results[known.key].get(id)
        if len(found) > 1 or (other and other.upload and summary.upload):
            raise FitgradeError(
                f"Cannot tell who {person.student} in {record.root} is in the other folders, or "
                f"they have two uploads for {id}. "
                "Grade each folder with a --roster that has ids or emails."
            )
        known.ids = without_assignment_ids(person).ids | known.ids
        known.name = person.name if person.on_roster else known.name or person.name
        everyone.index(known)
        if not other or summary.upload:
            results[known.key][id] = summary


def term_result(row: TermRow, columns: Sequence[Column], drop_lowest: int) -> TermResult:
    """A person's totals. No row in a folder counts as 0. A pending score leaves no total."""
    counted = [
        c for c in columns if c.id not in row.results or row.results[c.id].status != "excused"
    ]
    scores = {c.id: row.results[c.id].total if c.id in row.results else 0.0 for c in counted}
    if None in scores.values() or not counted:
        return TermResult()
    shares = {c.id: (scores[c.id] or 0) / c.possible if c.possible else 0.0 for c in counted}

    def share_without(dropped: Sequence[Column]) -> float:
        kept = [column for column in counted if column not in dropped]
        return sum(c.weight * shares[c.id] for c in kept) / (sum(c.weight for c in kept) or 1)

    # With unequal weights, the lowest score is not always the best one to lose.
    droppable = [column for column in counted if column.weight]
    dropped = max(
        combinations(droppable, max(0, min(drop_lowest, len(droppable) - 1))), key=share_without
    )
    kept, share = [column for column in counted if column not in dropped], share_without(dropped)
    missing = [
        c.id
        for c in counted
        if not (c.id in row.results and (row.results[c.id].upload or scores[c.id]))
    ]
    reasons = {
        f"missing {', '.join(missing)}": len(missing) > 1 or counted[-1].id in missing,
        f"under {BEHIND_BELOW:.0%} on the last two": len(counted) > 2
        and all(shares[c.id] < BEHIND_BELOW for c in counted[-2:]),
        f"under {BEHIND_BELOW:.0%} overall": share < BEHIND_BELOW,
    }
    return TermResult(
        total=float(sum(scores[column.id] or 0 for column in kept)),
        possible=float(sum(column.possible for column in kept)),
        percent=100 * share,
        dropped=tuple(column.id for column in dropped),
        behind="; ".join(reason for reason, holds in reasons.items() if holds),
    )


def term_table(
    columns: Sequence[Column], rows: Sequence[TermRow], totals: Sequence[TermResult]
) -> Table:
    """The rows of gradebook.csv."""
    yield (
        *("student", "name", "id", "email"),
        *(c.id for c in columns),
        *("total", "possible", "percent", "dropped"),
        *("slip days", "missing", "behind"),
    )
    for row, result in zip(rows, totals, strict=True):
        who, found = row.person, [row.results.get(column.id) for column in columns]
        missing = [
            c.id
            for c, s in zip(columns, found, strict=True)
            if not s or (s.status == "missing" and not s.by_hand)
        ]
        yield (
            *(who.student, who.name, who.id, who.email),
            *(0.0 if not s else "EX" if s.status == "excused" else s.total for s in found),
            *(result.total, result.possible, result.percent, " ".join(result.dropped)),
            *(sum(s.slip_days for s in found if s), " ".join(missing), result.behind),
        )
