"""The usual slips in a table, and the rows in which two tables differ."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from fitgrade.runtime.diagnosis.diagnosis import Diagnosis
from fitgrade.runtime.frozen import Question
from fitgrade.runtime.judging.judge import JudgedCase
from fitgrade.runtime.kinds.defining import defining_parts
from fitgrade.runtime.problems import Mismatch
from fitgrade.runtime.values.model import TABLES, Composite, Value
from fitgrade.runtime.values.tables import MISSING, Row, Table

_ROWS_SHOWN, _COLUMNS_SHOWN, _CELL_WIDTH = 4, 8, 30
_SLIPS = {
    "frame_for_series": (
        "You give a DataFrame where a Series is asked for. One pair of brackets selects a Series.",
        0.75,
    ),
    "series_for_frame": ("You give a Series where a DataFrame is asked for.", 0.75),
    "index_as_column": ("What should be the index is a column, or the other way round.", 0.75),
    "extra_columns": ("Your table has a column that is not asked for.", 0.75),
    "transposed": ("Your rows and columns are swapped.", 0.65),
    "column_order": ("Your columns are in another order than the one asked for.", 0.8),
    "unsorted": (
        "Your rows are in another order than the one asked for. How should they be sorted?",
        0.7,
    ),
    "other_index": (
        "Your rows have another index. Should it be kept, reset, or labelled in another way?",
        0.8,
    ),
    "missing_values_kept": ("Your extra rows have missing values. Is a `dropna` forgotten?", 0.55),
    "rows_duplicated": ("Some rows are repeated. A join does that where a key occurs twice.", 0.5),
    "missing_values_dropped": (
        "The rows that you lack have missing values. Does a `dropna` or an inner join lose them?",
        0.55,
    ),
}


def table_slip(question: Question, judged: Sequence[JudgedCase]) -> Diagnosis | None:
    """The one slip that accounts for every failing case, if there is one."""
    shown = [item for item in judged if item.case.hidden or not question.kind.checks_form_only]
    failed = (item for item in shown if not item.verdict.passed)
    names = {_slip(*tables) if (tables := _tables(question, item)) else "" for item in failed}
    name = names.pop() if len(names) == 1 else ""
    return Diagnosis(name, *_SLIPS[name]) if name else None


def differing_rows(question: Question, item: JudgedCase) -> tuple[Row, ...]:
    """A header, and the first rows that only the expected table has, or only the student's."""
    tables = _tables(question, item)
    if not tables or len({(tuple(t.labels), len(t.index)) for t in tables}) > 1:
        return ()
    actual, expected = tables
    for digits in (6, 17):
        mine, wanted = actual.rows(digits), expected.rows(digits)
        only = [
            list((Counter(a) - Counter(b)).elements()) for a, b in ((wanted, mine), (mine, wanted))
        ]
        if not any(only):  # the same rows, so where does their order differ?
            pairs = [pair for pair in zip(wanted, mine, strict=True) if pair[0] != pair[1]]
            only = [[pair[side] for pair in pairs] for side in (0, 1)]
        if any(only):
            break
    else:
        return ()
    labels = [
        *["index"] * len(expected.index),
        *(expected.labels if expected.type != "Series" else ["value"]),
    ]
    shown = [
        (whose, *row)
        for whose, rows in zip(("Expected", "Yours"), only, strict=True)
        for row in islice(rows, _ROWS_SHOWN)
    ]
    # In a wide table, the columns that differ must not be the ones that are cut.
    first = [rows[0] for rows in only if rows]
    by_interest = sorted(range(len(labels)), key=lambda n: n > 0 and first[0][n] == first[-1][n])
    kept = [0, *sorted(n + 1 for n in by_interest[:_COLUMNS_SHOWN])]
    return tuple(
        tuple(row[n].strip("'")[:_CELL_WIDTH] for n in kept) for row in [("", *labels), *shown]
    )


def _tables(question: Question, item: JudgedCase) -> tuple[Table, Table] | None:
    """The answer's table and the expected one, where the case expects just one."""
    case = item.case
    expected = [pair for pair in question.definitions[case.name].items() if _is_a_table(pair[1])]
    if len(expected) != 1 or not item.seen.parts:
        return None
    ((name, wanted),) = expected
    with suppress(Mismatch):
        actual = defining_parts(question.kind, item.seen.parts, case.expected, case.kind_lines).get(
            name
        )
        is_at_fault = name in item.verdict.part or not item.verdict.part
        if is_at_fault and isinstance(actual, Composite) and _is_a_table(actual):
            assert isinstance(wanted, Composite)
            return Table.of(actual), Table.of(wanted)
    return None


def _is_a_table(value: Value) -> bool:
    return isinstance(value, Composite) and value.type in TABLES


def _slip(actual: Table, expected: Table) -> str:
    mine, wanted = actual.rows(), expected.rows()
    cells, right = (replace(table, index=[]).rows() for table in (actual, expected))
    if actual.type == expected.type and {*expected.labels} < {*actual.labels}:
        asked_for = actual.with_columns([actual.labels.index(label) for label in expected.labels])
        if asked_for.rows() == wanted:
            return "extra_columns"
    if len(actual) == len(expected.labels) > 1 and cells != right == list(zip(*cells, strict=True)):
        return "transposed"
    if actual.type != expected.type or len(actual.labels) != len(expected.labels):
        if mine != wanted and cells != wanted and mine != right:
            return ""
        if actual.type == expected.type:
            return "index_as_column"
        return "frame_for_series" if expected.type == "Series" else "series_for_frame"
    if actual.labels != expected.labels:
        if sorted(actual.labels) != sorted(expected.labels):
            return ""
        arranged = actual.with_columns([actual.labels.index(label) for label in expected.labels])
        return "column_order" if arranged.rows() == wanted else ""
    if cells == right:
        return "other_index" if mine != wanted else ""
    # After rows are added, lost or moved, an index that only counts them differs too.
    counts = not expected.index or [row[0] for row in wanted] == list(map(str, range(len(wanted))))
    mine, wanted = (cells, right) if counts else (mine, wanted)
    extra, lacking = Counter(mine) - Counter(wanted), Counter(wanted) - Counter(mine)
    if not extra and not lacking:
        return "unsorted"
    if not lacking and extra.keys() <= {*wanted}:
        return "rows_duplicated"
    if not (extra and lacking) and all(MISSING in row for row in extra + lacking):
        return "missing_values_kept" if extra else "missing_values_dropped"
    return ""
