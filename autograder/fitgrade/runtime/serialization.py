"""The JSON form of dataclasses and values, in stored files and in workers' messages."""

from base64 import b64decode, b64encode
from dataclasses import fields, is_dataclass
from json import JSONDecoder, JSONEncoder
from typing import Any

from numpy import frombuffer, ndarray

from fitgrade.runtime.text import clean_text
from fitgrade.runtime.values import MAX_DEPTH, MAX_ENTRIES, SINGLE_PRECISION, Unsupported, describe


def encode(message: object) -> bytes:
    """Strict JSON for dataclasses and plain data. Arrays keep every bit."""
    return _ENCODER.encode(message).encode("ascii")


def decode(data: bytes) -> Any:
    """The data that `encode` wrote, with dataclasses as dictionaries. A `Loader` rebuilds them."""
    return _DECODER.decode(data.decode("ascii"))


def _to_json(value: object) -> object:
    if isinstance(value, ndarray):
        return {"$array": [value.dtype.str, value.shape, b64encode(value.tobytes()).decode()]}
    if isinstance(value, Unsupported):
        return {"$odd": value.description}
    if is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in fields(value)}
    raise TypeError(f"{describe(value)} is not plain data")


def _from_json(entry: dict[str, Any]) -> object:
    if "$array" in entry:
        dtype, shape, data = entry["$array"]
        if (
            dtype not in ("<f8", "<i8", "|b1", SINGLE_PRECISION, "<i4")
            or len(shape) > 2 * MAX_DEPTH
        ):
            raise ValueError("not a plain array")
        if not all(0 <= length <= MAX_ENTRIES for length in shape):
            raise ValueError("not a plain shape")
        return frombuffer(b64decode(data), dtype).reshape(shape)
    if "$odd" in entry:
        return Unsupported(clean_text(str(entry["$odd"]), 300))
    return entry


_ENCODER = JSONEncoder(default=_to_json, allow_nan=False, check_circular=False)


_DECODER = JSONDecoder(object_hook=_from_json)
