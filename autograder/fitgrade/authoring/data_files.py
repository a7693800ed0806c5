"""Let the author's code read the assignment's data as a notebook does, and redraw that data."""

import csv
import io
import os
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path

import numpy as np

from fitgrade.authoring.assignment import Redraw
from fitgrade.runtime.execution.local_worker import write_files

_ROWS_KEPT = 0.8


@contextmanager
def beside(files: Mapping[str, bytes]) -> Iterator[None]:
    """Work in a temporary folder that holds these files."""
    before = Path.cwd()
    with tempfile.TemporaryDirectory(prefix="fitgrade-") as folder:
        write_files(Path(folder), files)
        os.chdir(folder)
        try:
            yield
        finally:
            os.chdir(before)


def redrawn(path: Path, draw: Redraw | None, rng: np.random.Generator) -> bytes:
    """A data file's content with other data, from the author's function or by leaving rows out."""
    if not path.is_file():
        raise ValueError(f"there is no file {path} beside the notebook.")
    drawn = (draw or _without_some_rows)(rng, path)
    if hasattr(drawn, "to_csv"):
        drawn = drawn.to_csv(index=False, sep="\t" if path.suffix == ".tsv" else ",")
    if not isinstance(drawn, str | bytes):
        raise TypeError("redraw's function must return a DataFrame, text or bytes.")
    return drawn.encode(errors="surrogateescape") if isinstance(drawn, str) else drawn


def _without_some_rows(rng: np.random.Generator, path: Path) -> str:
    if path.suffix.lower() not in (".csv", ".tsv"):
        raise ValueError(f"only a CSV file is redrawn by default. Give a function for {path}.")
    # Rows are kept as they are written, whatever their encoding and their quotes.
    text = path.read_bytes().decode(errors="surrogateescape")
    lines = io.StringIO(text, newline="").readlines()
    reader = csv.reader(lines, delimiter="\t" if path.suffix.lower() == ".tsv" else ",")
    ends = [0, *(reader.line_num for _ in reader)]
    header, *rows = ("".join(lines[a:b]) for a, b in pairwise(ends))
    kept = np.sort(rng.permutation(len(rows))[: int(_ROWS_KEPT * len(rows))])
    return "".join([header, *(rows[n] for n in kept)])
