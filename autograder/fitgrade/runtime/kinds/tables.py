"""Tables in which the order or the index is free."""

from dataclasses import dataclass, replace

from fitgrade.runtime.kinds.base import Kind
from fitgrade.runtime.values import tables
from fitgrade.runtime.values.model import TABLES, Composite, Parts, Value


@dataclass(frozen=True)
class Table(Kind):
    """A DataFrame or a Series, or any value with some inside it, of which only a part matters.

    Args:
        row_order: Whether the rows must be in the reference's order.
        column_order: Whether the columns must be.
        index: Whether the index must have the reference's labels.
        categories: Whether a column that is categorical in the reference must be so too.

    Example:
        assignment.variable("heavy_birds", points=2, kind=Table(row_order=False, index=False))
    """

    row_order: bool = True
    column_order: bool = True
    index: bool = True
    categories: bool = True

    def define(self, parts: Parts, expected: Parts) -> Parts:
        """Each table in a standard form, without what is free."""
        return {name: self._standard(value) for name, value in parts.items()}

    def _standard(self, value: Value) -> Value:
        if not isinstance(value, Composite):
            return value
        if value.type not in TABLES:
            return Composite(value.type, tuple(map(self._standard, value.items)))
        table = tables.Table.of(value)
        if not self.index:
            table = replace(table, index=[])
        if not self.categories:
            table = replace(table, categories=[""] * len(table.columns))
        if not self.column_order:
            table = table.with_columns(
                sorted(range(len(table.labels)), key=table.labels.__getitem__)
            )
        return (table if self.row_order else table.with_rows_sorted()).as_value()
