"""Values: the plain data that every answer is reduced to before it is judged."""

import numbers
from dataclasses import dataclass
from decimal import Decimal

# Imported by name, so that a notebook that patches `np` does not reach them.
from numpy import array, asarray, generic, nan, ndarray

from fitgrade.runtime.text import clean_text

MAX_ENTRIES = 20_000
MAX_DEPTH = 8
_WIRE_TYPES = {"b": "|b1", "i": "<i8", "u": "<i8", "f": "<f8"}
SINGLE_PRECISION = "<f4"


@dataclass(frozen=True)
class Unsupported:
    """A value that is no number, array or text, in words: "None", "a generator"."""

    description: str


Value = ndarray | str | Unsupported
Parts = dict[str, Value]


class _NotNumeric(Exception):
    """A value cannot become an array. The message describes it."""

    pass


def to_plain(value: object) -> Value:
    """A copy of a value that shares nothing with it and runs none of its code later."""
    if isinstance(value, str):
        return clean_text(value)
    try:
        return _to_array(value, MAX_ENTRIES, MAX_DEPTH)
    except _NotNumeric as refusal:
        return Unsupported(str(refusal))


def _to_array(value: object, room: int, depth: int) -> ndarray:
    if isinstance(value, ndarray | generic):
        return _from_numpy(value, room, depth)
    if isinstance(value, list | tuple | range):
        if len(value) > room or not depth:
            raise _NotNumeric(f"{describe(value)} that is far too large")
        try:
            items = [_to_array(item, room // len(value), depth - 1) for item in value]
        except _NotNumeric as refusal:
            raise _NotNumeric(f"{describe(value)} holding {refusal}") from None
        if len({item.shape for item in items}) > 1:
            raise _NotNumeric(f"a ragged {type(value).__name__}, whose items differ in shape")
        return array(items)
    if isinstance(value, int) and abs(value) < 2**63:
        return array(value)
    if isinstance(value, numbers.Real | Decimal):
        return array(float(value))
    if isinstance(value, complex):
        return _from_numpy(array(value), room, depth)
    raise _NotNumeric(describe(value))


def _from_numpy(value: ndarray | generic, room: int, depth: int) -> ndarray:
    if value.size > room:
        raise _NotNumeric(f"an array of shape {value.shape}, which is far too large")
    data = asarray(value)
    kind = data.dtype.kind
    if kind == "O" and depth:
        return _to_array(data.tolist(), room, depth - 1)
    if kind == "c" and not data.imag.any():
        data, kind = data.real, "f"
    if kind not in _WIRE_TYPES:
        raise _NotNumeric("complex numbers" if kind == "c" else f"an array of {data.dtype}")
    # Low precision is kept, so that the judge can name it.
    data = data.astype(SINGLE_PRECISION if kind == "f" and data.itemsize < 8 else _WIRE_TYPES[kind])
    mask = getattr(value, "mask", None)
    if mask is not None and mask.any():
        data = data.astype(float)
        data[mask] = nan
    return data


def describe(value: object) -> str:
    """What a value is, for a message."""
    if isinstance(value, Unsupported):
        return value.description
    if isinstance(value, ndarray):
        return f"an array of shape {value.shape}" if value.ndim else "a single number"
    if value is None:
        return "None"
    name = "string" if isinstance(value, str) else clean_text(type(value).__name__, 60)
    return f"{'an' if name[:1].lower() in 'aeiou' else 'a'} {name}"
