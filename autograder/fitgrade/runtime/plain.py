"""Plain data: all that an answer is reduced to, and its JSON form."""

import numbers
import re
from base64 import b64decode, b64encode
from dataclasses import dataclass, fields, is_dataclass
from decimal import Decimal
from json import JSONDecoder, JSONEncoder
from typing import Any

# Imported by name, so that a notebook that patches `np` does not reach them.
from numpy import array, asarray, frombuffer, generic, nan, ndarray

MAX_ENTRIES = 20_000
MAX_DEPTH = 8
MAX_TEXT = 2_000
_WIRE_TYPES = {"b": "|b1", "i": "<i8", "u": "<i8", "f": "<f8"}
_SINGLE = "<f4"
# Not all that is unprintable: Persian and emoji need joiners, and French non-breaking spaces.
_UNSAFE = re.compile(r"[\0-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


@dataclass(frozen=True)
class Odd:
    """A value that is no number, array or text, in words: "None", "a generator"."""

    description: str


Plain = ndarray | str | Odd
Parts = dict[str, Plain]


class _NotNumeric(Exception):
    pass


def to_plain(value: object) -> Plain:
    """A copy of a value that shares nothing with it and runs none of its code later."""
    if isinstance(value, str):
        return clean(value)
    try:
        return _to_array(value, MAX_ENTRIES, MAX_DEPTH)
    except _NotNumeric as refusal:
        return Odd(str(refusal))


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
    data = data.astype(_SINGLE if kind == "f" and data.itemsize < 8 else _WIRE_TYPES[kind])
    mask = getattr(value, "mask", None)
    if mask is not None and mask.any():
        data = data.astype(float)
        data[mask] = nan
    return data


def describe(value: object) -> str:
    """What a value is, for a message."""
    if isinstance(value, Odd):
        return value.description
    if isinstance(value, ndarray):
        return f"an array of shape {value.shape}" if value.ndim else "a single number"
    if value is None:
        return "None"
    name = "string" if isinstance(value, str) else clean(type(value).__name__, 60)
    return f"{'an' if name[:1].lower() in 'aeiou' else 'a'} {name}"


def clean(text: str, limit: int = MAX_TEXT) -> str:
    """Text cut to a length, without control codes, direction overrides or lone surrogates."""
    kept = _UNSAFE.sub("?", text[:limit])
    return kept + "..." if len(text) > limit else kept


def encode(message: object) -> bytes:
    """Strict JSON for dataclasses and plain data. Arrays keep every bit."""
    return _ENCODER.encode(message).encode("ascii")


def decode(data: bytes) -> Any:
    return _DECODER.decode(data.decode("ascii"))


def _to_json(value: object) -> object:
    if isinstance(value, ndarray):
        return {"$array": [value.dtype.str, value.shape, b64encode(value.tobytes()).decode()]}
    if isinstance(value, Odd):
        return {"$odd": value.description}
    if is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in fields(value)}
    raise TypeError(f"{describe(value)} is not plain data")


def _from_json(entry: dict[str, Any]) -> object:
    if "$array" in entry:
        dtype, shape, data = entry["$array"]
        if dtype not in ("<f8", "<i8", "|b1", _SINGLE, "<i4") or len(shape) > 2 * MAX_DEPTH:
            raise ValueError("not a plain array")
        if not all(0 <= length <= MAX_ENTRIES for length in shape):
            raise ValueError("not a plain shape")
        return frombuffer(b64decode(data), dtype).reshape(shape)
    if "$odd" in entry:
        return Odd(clean(str(entry["$odd"]), 300))
    return entry


_ENCODER = JSONEncoder(default=_to_json, allow_nan=False, check_circular=False)
_DECODER = JSONDecoder(object_hook=_from_json)
