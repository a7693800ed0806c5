"""Read a CSV file as a spreadsheet saves it."""

import csv
import io
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from fitgrade.grading.typed_text import decode_text, folded
from fitgrade.runtime.errors import FitgradeError


@dataclass(frozen=True)
class Sheet:
    """A header, and the rows below it with their line numbers. Each row fills the header."""

    header: list[str]
    rows: list[tuple[int, list[str]]]

    def column(self, *names: str) -> int | None:
        """The index of the first of these columns that exists, ignoring case and punctuation."""
        header = list(map(column_key, self.header))
        return next((header.index(key) for key in map(column_key, names) if key in header), None)


def column_key(name: str) -> str:
    """A column's name without its case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", folded(name))


def read_sheet(path: Path, is_header: Callable[[list[str], list[str]], bool], wanted: str) -> Sheet:
    """The table in a file. `is_header` is given a row and the next, and `wanted` describes it."""
    content = path.read_bytes()
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise FitgradeError(f"{path} is a workbook. Save it as CSV.")
    text = decode_text(content)
    if not text.strip():
        return Sheet([], [])
    found = []
    for delimiter in ",;\t|":
        lines = _lines(path, text, delimiter)
        for at, (_, cells) in enumerate(lines[:20]):
            if is_header(cells, lines[at + 1][1] if at + 1 < len(lines) else []):
                # Up to its last name, as a header may leave a column unnamed.
                width = max(place for place, cell in enumerate(cells) if cell)
                found.append((width, -at, delimiter, cells, lines[at + 1 :]))
    if not found:
        raise FitgradeError(f"{path} needs to be a CSV file with a header: {wanted}.")
    # The widest, and then the first: a student's row can look like a header, with "Student" in it.
    *_, delimiter, header, below = max(found, key=lambda option: option[:2])
    rows = []
    for line, cells in below:
        if any(cells[len(header) :]):
            raise FitgradeError(
                f"{path}, line {line}: more cells than columns. Quote a cell that holds "
                f"{delimiter!r}."
            )
        if list(map(folded, cells)) != list(map(folded, header)):  # two files may have been joined
            rows.append((line, (cells + [""] * len(header))[: len(header)]))
    return Sheet(header, rows)


def _lines(path: Path, text: str, delimiter: str) -> list[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)
    try:
        stripped = ([cell.strip() for cell in cells] for cells in reader)
        return [(reader.line_num, cells) for cells in stripped if any(cells)]
    except csv.Error as problem:
        raise FitgradeError(f"{path}, line {reader.line_num}: {problem}.") from None


def number_in(cell: str) -> float | None:
    """The number in a cell, or None. No score has thousands, so a comma is a decimal mark."""
    return (
        float(cell.replace(",", ".")) if re.fullmatch(r"[+-]?(\d+[.,]?\d*|[.,]\d+)", cell) else None
    )
