"""Take nested values apart into arrays and texts, so that each has a tolerance of its own."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from fitgrade.runtime.problems import Mismatch, Problem
from fitgrade.runtime.text import clean_text
from fitgrade.runtime.values.model import (
    ATOMS,
    SEQUENCES,
    TABLES,
    Composite,
    Parts,
    Unsupported,
    Value,
    describe,
    spelling,
    walk,
)
from fitgrade.runtime.values.plain import as_complex, sequence_of, to_plain
from fitgrade.runtime.values.tables import Column, Table, cell_texts, cell_values

_NAMES_SHOWN = 5
Leaves = Iterator[tuple[str, Value]]


def leaves_of(actual: Parts, expected: Parts) -> Parts:
    """An answer's parts, taken apart as the expected ones are. This may raise Mismatch."""
    missing = Unsupported("missing")
    return {
        path: leaf
        for name, wanted in expected.items()
        for path, leaf in _leaves(name, actual.get(name, missing), wanted)
    }


def in_the_form_of(actual: Value, expected: Value | None) -> Value:
    """An answer as an array, where one is expected and it holds only real numbers."""
    if not isinstance(actual, Composite) or not isinstance(expected, np.ndarray):
        return actual
    found: Value = actual
    if actual.type in SEQUENCES:
        found = sequence_of([in_the_form_of(item, expected) for item in actual.items])
    elif actual.type == "complex" and not np.asarray(actual.items[0])[..., 1].any():
        found = np.asarray(actual.items[0])[..., 0]
    elif actual.type == "integer" and expected.dtype.kind == "f":
        with suppress(OverflowError, ValueError):
            found = np.array(float(int(str(actual.items[0]), 0)))
    elif actual.type in TABLES:
        found = sequence_of([*Table.of(actual).columns])
        if isinstance(found, np.ndarray):
            found = found[0] if actual.type == "Series" else found.T
    return found if isinstance(found, np.ndarray) else actual


def _leaves(name: str, actual: Value, expected: Value) -> Leaves:
    if not isinstance(expected, Composite):
        yield name, in_the_form_of(actual, expected)
        return
    found = _of_the_type(name, actual, expected)
    if expected.type in TABLES:
        yield from _table_leaves(name, Table.of(found), Table.of(expected))
    elif expected.type == "complex":
        yield f"{name} (real and imaginary parts)", found.items[0]
    elif expected.type == "sparse":
        yield from _sparse_leaves(name, found, expected)
    elif not any(map(_needs_a_tolerance, walk(expected))):
        yield name, spelling(found)
    elif expected.type == "dict":
        mine, wanted = (
            dict(zip(map(spelling, v.items[::2]), v.items[1::2], strict=True))
            for v in (found, expected)
        )
        _require_the_same(name, "key", list(mine), list(wanted))
        for key, item in wanted.items():
            yield from _leaves(f"{name}[{key}]", mine[key], item)
    elif len(found.items) != len(expected.items):
        counts = f"{len(found.items)} items; expected {len(expected.items)}"
        raise Mismatch(f"{subject(name)} has {counts}.", Problem.SHAPE)
    else:
        for place, (item, right) in enumerate(zip(found.items, expected.items, strict=True)):
            yield from _leaves(f"{name}[{place}]", item, right)


def subject(name: str) -> str:
    """How a message refers to a part of an answer."""
    return "Your result" if name == "result" else f"`{name}`"


def _needs_a_tolerance(value: Value) -> bool:
    if isinstance(value, np.ndarray):
        return value.dtype.kind == "f"
    return isinstance(value, Composite) and value.type in (*TABLES, "sparse")


def _of_the_type(name: str, actual: Value, expected: Composite) -> Composite:
    if getattr(actual, "type", "") == "Series" and expected.type in SEQUENCES:
        assert isinstance(actual, Composite)
        actual = to_plain(list(cell_values(Table.of(actual).columns[0])))
    if isinstance(actual, np.ndarray):
        if expected.type in SEQUENCES and actual.ndim:
            return Composite("list", tuple(map(np.asarray, actual)))
        if expected.type == "complex" and actual.dtype != bool:
            return as_complex(actual)
        if expected.type == "integer" and not actual.ndim:
            return Composite("integer", (spelling(actual),))
    elif isinstance(actual, Composite) and (
        actual.type == expected.type or {actual.type, expected.type} <= {*SEQUENCES}
    ):
        return actual
    wanted = describe(expected if expected.type in ATOMS else Composite(expected.type, ()))
    raise Mismatch(f"{subject(name)} is {describe(actual)}; expected {wanted}.", Problem.TYPE)


def _require_the_same(name: str, what: str, mine: list[str], wanted: list[str]) -> None:
    def listed(these: list[str], others: list[str]) -> str:
        only = sorted({*these} - {*others})
        return clean_text(", ".join(only[:_NAMES_SHOWN]), 200) + ", ..." * (
            len(only) > _NAMES_SHOWN
        )

    lacking, extra = listed(wanted, mine), listed(mine, wanted)
    faults = [f"lacks the {what} {lacking}"] * bool(lacking)
    faults += [f"has the unexpected {what} {extra}"] * bool(extra)
    if faults:
        raise Mismatch(f"{subject(name)} {', and '.join(faults)}.", Problem.SHAPE)


def _table_leaves(name: str, actual: Table, expected: Table) -> Leaves:
    _require_the_same(name, "column", actual.labels, expected.labels)
    if actual.labels != expected.labels:
        order = clean_text(", ".join(expected.labels), 300)
        raise Mismatch(
            f"{subject(name)} should have its columns in the order {order}.", Problem.FORM
        )
    if len(actual.index) != len(expected.index):
        levels = f"{len(actual.index)} levels; expected {len(expected.index)}"
        raise Mismatch(f"The index of `{name}` has {levels}.", Problem.SHAPE)
    yield f"len({name})", np.array(len(actual))
    paths = [f"{name}.index" + f"[level {n}]" * (n > 0) for n in range(len(expected.index))]
    for place, label in enumerate(expected.labels):
        twice = f" (column {place})" * (expected.labels.count(label) > 1)
        paths.append(f"{name}.values" if expected.type == "Series" else f"{name}[{label}]{twice}")
    pairs = zip((*actual.index, *actual.columns), (*expected.index, *expected.columns), strict=True)
    for path, (column, right) in zip(paths, pairs, strict=True):
        yield path, _column_leaf(column, right)
    kinds = zip(paths[len(expected.index) :], actual.categories, expected.categories, strict=True)
    for path, mine, wanted in kinds:
        if wanted:
            # Where no order is asked for, any will do.
            is_enough = wanted == "categorical" and mine
            yield f"{path}.dtype", wanted if is_enough else mine or "not categorical"


def _column_leaf(column: Column, expected: Column) -> Value:
    if not isinstance(expected, np.ndarray):
        return ", ".join(cell_texts(column))
    return column if isinstance(column, np.ndarray) else Unsupported("a column that is not numeric")


def _sparse_leaves(name: str, actual: Composite, expected: Composite) -> Leaves:
    shape, places, values = (np.asarray(item) for item in actual.items)
    wanted = np.asarray(expected.items[1])
    yield f"{name}.shape", shape
    entries = np.zeros(len(wanted) + 1, values.dtype)
    is_wanted = np.isin(places, wanted)
    entries[np.searchsorted(wanted, places[is_wanted])] = values[is_wanted]
    entries[-1] = np.abs(values[~is_wanted]).max(initial=0)
    yield f"{name} (the entries, then the largest that should be 0)", entries
