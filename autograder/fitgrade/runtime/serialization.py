"""The JSON form of dataclasses and values, in stored files and in workers' messages."""

from base64 import b64decode, b64encode
from dataclasses import fields, is_dataclass
from json import JSONDecoder, JSONEncoder
from typing import Any

from numpy import frombuffer, ndarray

from fitgrade.runtime.text import clean_text
from fitgrade.runtime.values.inputs import WIRE_DTYPES, Packed
from fitgrade.runtime.values.model import (
    ATOMS,
    MAX_DEPTH,
    MAX_ENTRIES,
    SEQUENCES,
    TABLES,
    Composite,
    Unsupported,
    describe,
)
from fitgrade.runtime.values.tables import Table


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
    if isinstance(value, Composite):
        return {"$value": [value.type, *value.items]}
    if isinstance(value, Packed):
        return {"$input": [value.type, *value.items]}
    if is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in fields(value)}
    raise TypeError(f"{describe(value)} is not plain data")


def _from_json(entry: dict[str, Any]) -> object:
    if "$array" in entry:
        dtype, shape, data = entry["$array"]
        if dtype not in WIRE_DTYPES or len(shape) > 2 * MAX_DEPTH:
            raise ValueError("not a plain array")
        if not all(0 <= length <= MAX_ENTRIES for length in shape):
            raise ValueError("not a plain shape")
        return frombuffer(b64decode(data), dtype).reshape(shape)
    if "$odd" in entry:
        return Unsupported(clean_text(str(entry["$odd"]), 300))
    if "$value" in entry:
        return _checked(Composite(entry["$value"][0], tuple(entry["$value"][1:])))
    if "$input" in entry:
        return Packed(entry["$input"][0], entry["$input"][1:])
    return entry


def _checked(value: Composite) -> Composite:
    """A worker's word is not taken for the layout of a value."""
    items, sort = value.items, value.type
    arrays = [item for item in items if isinstance(item, ndarray)]
    if sort in TABLES:
        is_proper = len(Table.of(value).columns) == 1 or sort == "DataFrame"
    elif sort in ATOMS or sort == "cells":
        is_proper = all(isinstance(item, str) for item in items) and (
            sort == "cells" or len(items) == 1
        )
    elif sort == "complex":
        is_proper = len(items) == len(arrays) == 1 and arrays[0].shape[-1:] == (2,)
    elif sort == "sparse":
        is_proper = (
            len(items) == 3
            and [a.ndim for a in arrays] == [1] * 3
            and len(arrays[1]) == len(arrays[2])
        )
    else:
        is_proper = sort in (*SEQUENCES, "set") or (sort == "dict" and len(items) % 2 == 0)
    if not is_proper or not all(
        isinstance(i, ndarray | str | Unsupported | Composite) for i in items
    ):
        raise ValueError("not a plain value")
    return value


_ENCODER = JSONEncoder(default=_to_json, allow_nan=False, check_circular=False)


_DECODER = JSONDecoder(object_hook=_from_json)
