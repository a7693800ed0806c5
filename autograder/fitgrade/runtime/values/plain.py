"""Reduce a Python value to plain data, and build one from plain data again."""

import numbers
import sys
from collections.abc import KeysView, Mapping, Set, ValuesView
from datetime import date, datetime, timedelta, timezone
from decimal import Decimal
from typing import Any

# Imported by name, so that a notebook that patches `np` does not reach them.
from numpy import array, asarray, datetime64, generic, nan, ndarray, stack, timedelta64

from fitgrade.runtime.values.model import (
    MAX_DEPTH,
    MAX_ENTRIES,
    MAX_ROWS,
    NONE,
    SINGLE_PRECISION,
    TABLES,
    Composite,
    Unsupported,
    Value,
    describe,
    spelling,
)
from fitgrade.runtime.values.tables import MISSING, Table

_WIRE_TYPES = {"b": "|b1", "i": "<i8", "u": "<i8", "f": "<f8"}
_COST_OF_AN_ITEM = 10
"""In entries: an item that is reduced by itself takes far longer than an array's entry."""


class _TooLarge(Exception):
    """A value is past the limits on size or depth."""


def to_plain(value: object) -> Value:
    """A copy of a value that shares nothing with it and runs none of its code later."""
    try:
        return _Reducer().reduce(value, MAX_DEPTH)
    except _TooLarge:
        return Unsupported(f"{describe(value)} that is far too large")


class _Reducer:
    """Reduces one value, within the limit on its size."""

    def __init__(self) -> None:
        self._room = MAX_ENTRIES

    def _spend(self, entries: int) -> None:
        self._room -= entries
        if self._room < 0:
            raise _TooLarge

    def reduce(self, value: Any, depth: int) -> Value:
        if isinstance(value, str):
            self._spend(len(value))
            return "".join(value)  # a plain str, whatever its class
        if isinstance(value, datetime64 | timedelta64 | date | timedelta):
            return _time(value)
        if isinstance(value, ndarray | generic):
            return self._array(value, depth)
        if isinstance(value, int):
            return array(value) if abs(value) < 2**63 else self._large_integer(value)
        if isinstance(value, numbers.Real | Decimal):
            return array(float(value))
        if isinstance(value, complex):
            return self._array(array(value), depth)
        if isinstance(value, bytes):
            return Composite("bytes", (self.reduce(repr(value), depth),))
        if isinstance(value, list | tuple | range | ValuesView | Mapping | Set):
            return self._container(value, depth)
        if (pandas := sys.modules.get("pandas")) and (found := self._pandas(pandas, value, depth)):
            return found[0]
        if (sparse := sys.modules.get("scipy.sparse")) and sparse.issparse(value):
            return self._sparse(value)
        return Unsupported(describe(value))

    def _large_integer(self, value: int) -> Composite:
        self._spend(value.bit_length() // 4)
        # Python refuses to write more than 4,300 decimal digits.
        return Composite("integer", (f"{value:d}" if value.bit_length() < 2000 else hex(value),))

    def _container(self, value: Any, depth: int) -> Value:
        if not depth or len(value) > self._room:
            raise _TooLarge
        is_sequence = not isinstance(value, Mapping | Set) or isinstance(value, KeysView)
        if is_sequence and all(type(item) is float for item in value):
            self._spend(len(value) + 1)
            return array(list(value), float)
        self._spend(_COST_OF_AN_ITEM * len(value))
        items = [self.reduce(item, depth - 1) for item in value]
        if isinstance(value, Mapping):
            values = (self.reduce(item, depth - 1) for item in value.values())
            pairs = sorted(zip(items, values, strict=True), key=lambda pair: spelling(pair[0]))
            return Composite("dict", tuple(item for pair in pairs for item in pair))
        if not is_sequence:
            return Composite("set", tuple(sorted(items, key=_place_in_a_set)))
        return sequence_of(items, "tuple" if isinstance(value, tuple) else "list")

    def _array(self, value: ndarray | generic, depth: int) -> Value:
        self._spend(value.size)
        data = asarray(value)
        kind = data.dtype.kind
        if kind == "c":
            return Composite("complex", (self._array(stack([data.real, data.imag], -1), depth),))
        if kind in "mM":
            return self.reduce(list(data) if data.ndim else data[()], depth)
        if kind not in _WIRE_TYPES or (kind == "u" and data.size and data.max() >= 2**63):
            if not depth:
                raise _TooLarge
            return self.reduce(data.tolist(), depth - 1)
        # Low precision is kept, so that the judge can name it.
        data = data.astype(
            SINGLE_PRECISION if kind == "f" and data.itemsize < 8 else _WIRE_TYPES[kind]
        )
        mask = getattr(value, "mask", None)
        if mask is not None and mask.any():
            data = data.astype(float)
            data[mask] = nan
        return data

    def _sparse(self, matrix: Any) -> Value:
        if matrix.dtype.kind == "c":
            return Unsupported("a sparse matrix of complex numbers")
        self._spend(matrix.nnz)
        entries = matrix.tocoo(copy=True)
        entries.sum_duplicates()
        entries.eliminate_zeros()
        places = entries.row.astype("<i8") * matrix.shape[-1] + entries.col
        order = places.argsort()
        values = self._array(entries.data[order], 1)
        return Composite("sparse", (array(matrix.shape, "<i8"), places[order], values))

    def _pandas(self, pandas: Any, value: Any, depth: int) -> list[Value]:
        """The reduced value in a list, or an empty one where it is not of pandas."""
        if value is pandas.NA:
            return [array(nan)]
        if isinstance(value, pandas.Period | pandas.Interval):
            return [str(value)]
        if isinstance(value, pandas.Index | pandas.api.extensions.ExtensionArray):
            return [self.reduce(value.tolist(), depth)]
        if not isinstance(value, pandas.DataFrame | pandas.Series):
            return []
        if len(value) > MAX_ROWS or not depth:
            raise _TooLarge
        is_series = isinstance(value, pandas.Series)
        named = [("", value)] if is_series else list(value.items())
        levels = (value.index.get_level_values(n) for n in range(value.index.nlevels))
        table = Table(
            "Series" if is_series else "DataFrame",
            [spelling(self.reduce(label, 2)) for label, _ in named],
            [self._categories(column) for _, column in named],
            [self._column(pandas.Series(level), depth) for level in levels],
            [self._column(column, depth) for _, column in named],
        )
        return [table.as_value()]

    def _categories(self, column: Any) -> str:
        if column.dtype.name != "category":
            return ""
        order = spelling(self.reduce(list(column.cat.categories), 2))
        return f"categorical, in the order {order}" if column.cat.ordered else "categorical"

    def _column(self, column: Any, depth: int) -> ndarray | Composite:
        self._spend(len(column))
        if column.dtype.kind in "biuf" and not (column.dtype.kind == "b" and column.hasnans):
            wanted = float if column.hasnans else getattr(column.dtype, "numpy_dtype", column.dtype)
            found = self._array(column.to_numpy(wanted, na_value=nan if column.hasnans else 0), 1)
            if isinstance(found, ndarray):
                self._room += len(column)
                return found
        try:
            codes, distinct = column.factorize()  # so that each distinct cell is reduced once
        except TypeError:  # cells that hold lists
            codes, distinct = range(len(column)), column
        self._spend(len(distinct))
        cells = [self.reduce(cell, depth - 1) for cell in distinct]
        if all(isinstance(c, ndarray) and not c.ndim and c.dtype != bool for c in cells):
            numbers = array([*cells, nan] if column.hasnans else cells)
            return asarray(numbers[codes])
        texts = [*map(spelling, cells), MISSING]
        return Composite("cells", tuple(texts[code] for code in codes))


def sequence_of(items: list[Value], sort: str = "list") -> Value:
    """Reduced items as one array where they make one, and as a list or a tuple where not."""
    shapes = {item.shape if isinstance(item, ndarray) else None for item in items}
    if None not in shapes and len(shapes) < 2:
        return array(items)
    are_numbers = all(isinstance(i, ndarray) or getattr(i, "type", "") == "complex" for i in items)
    if are_numbers and None in shapes:
        pairs = [as_complex(item).items[0] for item in items]
        if len({getattr(pair, "shape", ()) for pair in pairs}) == 1:
            return Composite("complex", (array(pairs),))
    return Composite(sort, tuple(items))


def as_complex(value: Any) -> Composite:
    """A real array or complex numbers, as complex numbers."""
    is_real = isinstance(value, ndarray)
    return Composite("complex", (stack([1.0 * value, 0.0 * value], -1),)) if is_real else value


def _place_in_a_set(item: Value) -> tuple[float, str]:
    return (float(item), "") if isinstance(item, ndarray) and not item.ndim else (0, spelling(item))


def _time(value: Any) -> Value:
    """A day, and its midnight in any library's type, are one value."""
    if value != value:  # not a time
        return array(nan)
    if isinstance(value, timedelta | timedelta64):
        return Composite("duration", (f"{value / timedelta64(1, 's'):.15g} seconds",))
    zone = " UTC" * bool(getattr(value, "tzinfo", None))
    if zone:
        value = value.astimezone(timezone.utc).replace(tzinfo=None)
    text = str(datetime64(value, "us")).removesuffix(".000000").removesuffix("T00:00:00")
    return Composite("date", (text.replace("T", " ") + zone,))


def from_plain(value: Value) -> Any:
    """The Python value that plain data stands for, for an author's own check."""
    if isinstance(value, ndarray):
        return value.copy() if value.ndim else value.item()
    if not isinstance(value, Composite):
        return None if value == NONE else value
    if value.type in TABLES:
        return Table.of(value).as_pandas()
    items = list(map(from_plain, value.items))
    match value.type:
        case "dict":
            return dict(zip(map(_hashable, items[::2]), items[1::2], strict=True))
        case "set":
            return set(map(_hashable, items))
        case "integer":
            return int(items[0], 0)
        case "date":
            return datetime.fromisoformat(items[0].replace(" UTC", ""))
        case "duration":
            return timedelta(seconds=float(items[0].split()[0]))
        case "complex":
            return items[0][..., 0] + 1j * items[0][..., 1]
        case "sparse":
            from scipy.sparse import csr_array

            return csr_array((items[2], divmod(items[1], items[0][-1])), tuple(items[0]))
    return tuple(items) if value.type == "tuple" else items


def _hashable(item: Any) -> Any:
    return tuple(item.tolist()) if isinstance(item, ndarray) else item
