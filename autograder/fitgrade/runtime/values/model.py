"""The types of plain data that every answer is reduced to before it is judged."""

from collections.abc import Iterator
from dataclasses import dataclass

from numpy import ndarray

from fitgrade.runtime.text import clean_text

MAX_ENTRIES = 4_000_000
"""The most numbers, cells and characters in one value."""
MAX_ROWS = 100_000
MAX_DEPTH = 8
SINGLE_PRECISION = "<f4"
SEQUENCES, TABLES = ("list", "tuple"), ("DataFrame", "Series")
ATOMS = {
    "integer": "a very large integer",
    "date": "a date",
    "duration": "a duration",
    "bytes": "bytes",
}
"""The types of `Composite` whose one item is a text that spells the value exactly."""


@dataclass(frozen=True)
class Unsupported:
    """A value that holds no data, in words: "None", "a generator"."""

    description: str


NONE = Unsupported("None")


@dataclass(frozen=True, eq=False)
class Composite:
    """A value that is no real array and no text, as its type and its items.

    - list, tuple: the items. set: the items, sorted. dict: key, value, key, value, sorted by key.
    - complex: one array with the real and imaginary parts along its last axis.
    - sparse: the shape, the flat positions of the entries that are not zero, and their values.
    - DataFrame, Series: see `tables.Table`. cells: a column's entries as texts.
    """

    type: str
    items: tuple["Value", ...]

    def __repr__(self) -> str:
        return spelling(self)


Value = ndarray | str | Unsupported | Composite
Parts = dict[str, Value]


def walk(value: Value) -> Iterator[Value]:
    """A value, and every value inside it."""
    yield value
    if isinstance(value, Composite) and value.type != "cells":
        for item in value.items:
            yield from walk(item)


def unsupported_in(value: Value) -> str:
    """The first thing in a value that is no data, in words, or nothing."""
    found = (v.description for v in walk(value) if isinstance(v, Unsupported) and v != NONE)
    return next(found, "")


def spelling(value: object) -> str:
    """A value much as Python writes it. Equal values, such as 2 and 2.0, are spelt alike."""
    if isinstance(value, ndarray):
        return spelling(value.tolist())
    if isinstance(value, list):
        return f"[{', '.join(map(spelling, value))}]"
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() and abs(value) < 2**63 else repr(value)
    if isinstance(value, Unsupported):
        return value.description
    if not isinstance(value, Composite):
        return repr(value)
    if value.type in ATOMS or value.type == "cells":
        return ", ".join(map(str, value.items))
    items = list(map(spelling, value.items))
    if value.type == "dict":
        items = [f"{key}: {item}" for key, item in zip(items[::2], items[1::2], strict=False)]
    if value.type in ("dict", "set"):
        return f"{{{', '.join(items)}}}"
    return f"{value.type * (value.type not in SEQUENCES)}[{', '.join(items)}]"


def describe(value: object) -> str:
    """What a value is, for a message."""
    if isinstance(value, Unsupported):
        return value.description
    if isinstance(value, ndarray):
        return f"an array of shape {value.shape}" if value.ndim else "a single number"
    if isinstance(value, Composite):
        return _describe_composite(value)
    if value is None:
        return "None"
    name = "string" if isinstance(value, str) else clean_text(type(value).__name__, 60)
    return f"{'an' if name[:1].lower() in 'aeiou' else 'a'} {name}"


def _describe_composite(value: Composite) -> str:
    if value.type in SEQUENCES:
        if odd := [item for item in value.items if not isinstance(item, ndarray)]:
            return f"a {value.type} holding {describe(odd[0])}"
        if len({getattr(item, "shape", ()) for item in value.items}) > 1:
            return f"a ragged {value.type}, whose items differ in shape"
    words = ATOMS | {
        "complex": "complex numbers",
        "dict": "a dictionary",
        "sparse": "a sparse matrix",
    }
    return words.get(value.type, f"a {value.type}")
