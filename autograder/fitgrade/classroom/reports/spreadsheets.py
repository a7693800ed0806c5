"""Write CSV files that spreadsheets open safely."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from fitgrade.runtime.feedback.render import points

_FORMULA = re.compile(r"(^|[;\t\r\n])(?=[ \"]*[=+@-])")
Table = Iterable[Sequence[object]]


def csv_bytes(rows: Table) -> bytes:
    """A table as CSV, in which no text can run as a formula."""
    text = io.StringIO()
    csv.writer(text).writerows([*map(_cell, row)] for row in rows)
    return text.getvalue().encode("utf-8-sig", "replace")  # without the BOM, Excel garbles accents


def _cell(value: object) -> object:
    if isinstance(value, float):
        return points(value)
    return _defused(value) if isinstance(value, str) else value


def _defused(text: str) -> str:
    """Text that no spreadsheet runs as a formula, not even one that splits cells at semicolons."""
    return _FORMULA.sub(r"\1'", text)
