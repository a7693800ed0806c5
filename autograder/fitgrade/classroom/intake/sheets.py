"""Read a CSV file as a spreadsheet saves it."""

import csv
import io
import unicodedata
from collections.abc import Iterator, Sequence
from pathlib import Path

from fitgrade.runtime.errors import FitgradeError


def folded(text: str) -> str:
    """Typed text without its differences of case, spacing and accent form."""
    return " ".join(unicodedata.normalize("NFC", text).casefold().split())


def read_rows(
    path: Path, required: Sequence[str], optional: Sequence[str]
) -> list[tuple[int, dict[str, str]]]:
    """The rows with their line numbers. The delimiter is the one that gives a header."""
    from bs4 import UnicodeDammit  # slow to import, and most runs have no overrides

    # Excel's plain "CSV" is in Windows-1252.
    text = UnicodeDammit(path.read_bytes(), user_encodings=["utf-8", "cp1252"]).unicode_markup or ""
    text = text.replace("\ufeff", "")  # files that were joined keep their byte-order marks
    columns = [*required, *optional]
    for delimiter in ",;\t|":
        lines = _lines(path, text, delimiter)
        for _, cells in lines:
            header = [folded(cell) for cell in cells]
            if {*required} <= {*header}:
                blank = dict.fromkeys(columns, "")
                return [(n, blank | row) for n, row in _below(header, lines, path, delimiter)]
    if text.strip():
        raise FitgradeError(f"{path} needs to be a CSV file with a header: {','.join(columns)}.")
    return []


def _lines(path: Path, text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)
    try:
        yield from ((reader.line_num, cells) for cells in reader if any(map(str.strip, cells)))
    except csv.Error as problem:
        raise FitgradeError(f"{path}, line {reader.line_num}: {problem}.") from None


def _below(
    header: list[str], lines: Iterator[tuple[int, list[str]]], path: Path, delimiter: str
) -> Iterator[tuple[int, dict[str, str]]]:
    for line, cells in lines:
        if any(map(str.strip, cells[len(header) :])):
            raise FitgradeError(
                f"{path}, line {line}: more cells than columns. "
                f"Quote a cell that holds {delimiter!r}."
            )
        if [folded(cell) for cell in cells] != header:
            yield line, dict(zip(header, cells, strict=False))
