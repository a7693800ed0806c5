"""A DataFrame or a Series as plain data. Judging one does not need pandas."""

import ast
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from fitgrade.runtime.values.model import Composite, spelling

MISSING = "nan"
"""How a missing cell is spelt, whether it was None, NaN, NA or NaT."""
Column = np.ndarray | Composite
"""Numbers, or the spelling of each cell."""
Row = tuple[str, ...]


@dataclass(frozen=True)
class Table:
    """A table's labels and cells. The names of a Series and of an index are no part of it."""

    type: str
    labels: list[str]
    categories: list[str]
    """For each column that is categorical, words that say so and give any order."""
    index: list[Column]
    """One column for each of its levels."""
    columns: list[Column]

    def as_value(self) -> Composite:
        """The table as it is sent and stored."""
        texts = (Composite("cells", tuple(words)) for words in (self.labels, self.categories))
        lists = (Composite("list", tuple(columns)) for columns in (self.index, self.columns))
        return Composite(self.type, (*texts, *lists))

    @classmethod
    def of(cls, value: Composite) -> "Table":
        """The table in a value. This raises ValueError where a worker has sent no proper one."""
        fields: list[Any] = [list(getattr(item, "items", ())) for item in value.items]
        labels, categories, index, columns = fields
        are_columns = all(
            c.ndim == 1 if isinstance(c, np.ndarray) else getattr(c, "type", "") == "cells"
            for c in (*index, *columns)
        )
        if (
            not are_columns
            or not len(labels) == len(categories) == len(columns)
            or len({len(_entries(column)) for column in (*index, *columns)}) > 1
        ):
            raise ValueError("not a table")
        return cls(value.type, labels, categories, index, columns)

    def __len__(self) -> int:
        return next((len(_entries(column)) for column in (*self.index, *self.columns)), 0)

    def with_columns(self, order: Sequence[int]) -> "Table":
        """The table with only these columns, in this order."""
        labels, categories = ([words[n] for n in order] for words in (self.labels, self.categories))
        return Table(self.type, labels, categories, self.index, [self.columns[n] for n in order])

    def with_rows_sorted(self) -> "Table":
        """The rows in an order that depends only on their cells, and not on rounding errors."""
        columns = [*self.index, *self.columns]
        keys = [_sorting_key(column) for column in columns]
        # Exact columns decide first, as two numbers can round apart.
        keys.sort(key=lambda key: key.dtype.kind == "f" and bool((key != np.round(key)).any()))
        order = np.lexsort(keys[::-1]) if keys else np.arange(0)
        taken: list[Column] = [
            c[order]
            if isinstance(c, np.ndarray)
            else Composite("cells", tuple(c.items[n] for n in order))
            for c in columns
        ]
        return replace(self, index=taken[: len(self.index)], columns=taken[len(self.index) :])

    def rows(self, digits: int = 6) -> list[Row]:
        """Each row's index and cells as text."""
        columns = (cell_texts(column, digits) for column in (*self.index, *self.columns))
        return list(zip(*columns, strict=True))

    def as_pandas(self) -> Any:
        """The DataFrame or the Series."""
        import pandas

        levels = list(map(cell_values, self.index))
        index = (
            pandas.MultiIndex.from_arrays(levels) if len(levels) > 1 else next(iter(levels), None)
        )
        frame = pandas.DataFrame(dict(enumerate(map(cell_values, self.columns))), index=index)
        frame.columns = list(map(_read, self.labels))
        return frame.iloc[:, 0] if self.type == "Series" else frame


def cell_values(column: Column) -> Any:
    """A column's cells as Python values."""
    return column if isinstance(column, np.ndarray) else list(map(_read, cell_texts(column)))


def cell_texts(column: Column, digits: int = 17) -> list[str]:
    """The spelling of each cell, with numbers rounded to these significant digits."""
    if not isinstance(column, np.ndarray):
        return list(map(str, column.items))
    if column.dtype.kind != "f":
        return list(map(str, column.tolist()))
    return [spelling(x if x.is_integer() else float(f"{x:.{digits}g}")) for x in column.tolist()]


def _entries(column: Column) -> Any:
    return column if isinstance(column, np.ndarray) else column.items


def _sorting_key(column: Column) -> np.ndarray:
    if not isinstance(column, np.ndarray):
        places = {cell: place for place, cell in enumerate(sorted(set(cell_texts(column))))}
        return np.array([places[str(cell)] for cell in column.items], int)
    if column.dtype.kind != "f" or (column == np.round(column)).all():
        return column
    scale = np.abs(column[np.isfinite(column)]).max(initial=0) or 1.0
    return np.round(column / scale, 9)


def _read(cell: str) -> object:
    with suppress(SyntaxError, ValueError):
        return ast.literal_eval(cell)
    return None if cell == MISSING else cell
