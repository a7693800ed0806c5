"""Pack a case's input as data that keeps its exact types, and unpack a fresh copy for each call."""

import datetime
import math
import random
import sys
from base64 import b64decode, b64encode
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from importlib import import_module
from typing import Any

import numpy as np

from fitgrade.runtime.values.model import MAX_ENTRIES, MAX_ROWS, describe

WIRE_DTYPES = ("<f8", "<i8", "|b1", "<f4", "<i4")
_CONTAINERS: dict[str, Any] = {sort.__name__: sort for sort in (list, tuple, set, frozenset)}
_MAPPINGS: dict[str, Any] = {"dict": dict, "Counter": lambda pairs: Counter(dict(pairs))}
_SPELT: dict[type, tuple[Callable[[Any], str], Callable[[str], Any]]] = {
    int: (hex, lambda text: int(text, 16)),
    bytes: (bytes.hex, bytes.fromhex),
    **{sort: (str, sort) for sort in (float, complex, Decimal, Fraction)},
    **{sort: (sort.isoformat, sort.fromisoformat) for sort in (datetime.date, datetime.datetime)},
}
"""The types that one text stands for, each with the way to write it and to read it."""


@dataclass(frozen=True)
class Packed:
    """An input that JSON has no form for, as the name of its type and packed items."""

    type: str
    items: list[Any]


def _refuse(value: object) -> Packed:
    raise TypeError(f"{describe(value)} cannot be passed as data.")


def pack(value: Any, otherwise: Callable[[Any], Packed] = _refuse) -> Any:
    """A value as data that `encode` can write. `otherwise` packs the types unknown here."""
    sort = type(value)

    def packed(name: str, *items: object) -> Packed:
        return Packed(name, [pack(item, otherwise) for item in items])

    if value is None or sort in (bool, str) or (sort is int and abs(value) < 2**63):
        return value
    if sort is float and math.isfinite(value):
        return value
    if isinstance(value, np.generic) and value.dtype.kind not in "mM":
        return pack(value.item())
    if isinstance(value, np.ndarray | np.generic):
        if value.size > MAX_ENTRIES:
            raise ValueError(f"an input may have {MAX_ENTRIES:,} entries at most.")
        if sort is np.ndarray and value.dtype.str in WIRE_DTYPES:
            return value
        if value.dtype.kind in "OT":
            return packed("objects", value.shape, *value.flat)
        if value.dtype.kind != "V" and not isinstance(value, np.ma.MaskedArray):
            return packed(
                "array", value.dtype.str, value.shape, b64encode(value.tobytes()).decode()
            )
    if sort in _SPELT:
        return packed(sort.__name__, _SPELT[sort][0](value))
    if sort.__name__ in _CONTAINERS:
        # Sorted, so that a release's bytes do not depend on the hash seed.
        return packed(
            sort.__name__, *(sorted(value, key=repr) if sort in (set, frozenset) else value)
        )
    if isinstance(value, dict):
        return packed("Counter" if sort is Counter else "dict", *value.items())
    if sort is datetime.timedelta:
        return packed("timedelta", value.days, value.seconds, value.microseconds)
    if sort is range:
        return packed("range", value.start, value.stop, value.step)
    if sort in (np.random.Generator, np.random.RandomState, random.Random):
        return packed(sort.__name__, _state_of(value))
    if (sparse := sys.modules.get("scipy.sparse")) and sparse.issparse(value):
        entries = value.tocoo()
        return packed("sparse", sort.__name__, value.shape, entries.data, entries.row, entries.col)
    if (pandas := sys.modules.get("pandas")) and (pieces := _pandas_pieces(pandas, value)):
        return packed(*pieces)
    return otherwise(value)


def _state_of(generator: Any) -> object:
    if isinstance(generator, np.random.Generator):
        return generator.bit_generator.state
    return generator.getstate() if isinstance(generator, random.Random) else generator.get_state()


def _pandas_pieces(pandas: Any, value: Any) -> tuple[Any, ...]:
    def column(values: Any) -> Any:
        return values.to_numpy() if isinstance(values.dtype, np.dtype) else values.array

    if value is pandas.NA or value is pandas.NaT:
        return "pandas", "NA" if value is pandas.NA else "NaT"
    if isinstance(value, pandas.DataFrame | pandas.Series) and len(value) > MAX_ROWS:
        raise ValueError(f"a table may have {MAX_ROWS:,} rows at most.")
    if isinstance(value, pandas.DataFrame):
        return "DataFrame", value.index, value.columns, *(column(c) for _, c in value.items())
    if isinstance(value, pandas.Series):
        return "pandas", "Series", column(value), value.index, None, value.name
    if isinstance(value, pandas.RangeIndex):
        return "pandas", "RangeIndex", value.start, value.stop, value.step, None, False, value.name
    if isinstance(value, pandas.MultiIndex):
        return (
            "pandas",
            "MultiIndex",
            list(value.levels),
            list(value.codes),
            None,
            list(value.names),
        )
    if isinstance(value, pandas.Index):
        return "Index", column(value), value.name, getattr(value, "freqstr", None)
    if isinstance(value, pandas.Categorical):
        return "Categorical", np.asarray(value.codes), value.categories, bool(value.ordered)
    if isinstance(value, pandas.api.extensions.ExtensionArray):
        return "column", str(value.dtype), list(value)
    if isinstance(value, pandas.Interval):
        return "pandas", "Interval", value.left, value.right, value.closed
    if isinstance(value, pandas.Timestamp | pandas.Timedelta | pandas.Period):
        return "pandas", type(value).__name__, str(value)
    return ()


def unpack(value: Any) -> Any:
    """A new copy of the value that was packed."""
    if not isinstance(value, Packed):
        return value.copy() if isinstance(value, np.ndarray | list) else value
    name, items = value.type, list(map(unpack, value.items))
    if name in _CONTAINERS or name in _MAPPINGS:
        return (_CONTAINERS | _MAPPINGS)[name](items)
    for sort, (_, read) in _SPELT.items():
        if sort.__name__ == name:
            return read(items[0])
    match name, items:
        case "array", [dtype, shape, data]:
            return np.frombuffer(b64decode(data), dtype).reshape(shape).copy()[()]
        case "objects", [shape, *cells]:
            return np.fromiter(cells, object, len(cells)).reshape(shape)
        case "timedelta" | "range", _:
            return {"timedelta": datetime.timedelta, "range": range}[name](*items)
        case "Generator" | "RandomState" | "Random", [state]:
            return _generator(name, state)
        case "sparse", [sort, shape, data, rows, columns]:
            sparse = import_module("scipy.sparse")
            return getattr(sparse, sort)(sparse.coo_matrix((data, (rows, columns)), shape))
        case "import", [module, attribute]:
            return getattr(import_module(module), attribute) if attribute else import_module(module)
        case "function", [source, defined, scope]:
            exec(f"from __future__ import annotations\n{source}", scope)
            return scope[defined]
    return _unpack_pandas(name, items)


def _generator(name: str, state: Any) -> object:
    if name == "Generator":
        bits = getattr(np.random, state["bit_generator"])(0)
        bits.state = state
        return np.random.Generator(bits)
    generator: Any = random.Random(0) if name == "Random" else np.random.RandomState(0)
    (generator.setstate if name == "Random" else generator.set_state)(state)
    return generator


def _unpack_pandas(name: str, items: list[Any]) -> Any:
    pandas = import_module("pandas")
    match name, items:
        case "pandas", [constant]:
            return getattr(pandas, constant)
        case "pandas", [sort, *arguments]:
            return getattr(pandas, sort)(*arguments)
        case "Index", [values, label, frequency]:
            index = pandas.Index(values, name=label, tupleize_cols=False)
            return (
                pandas.DatetimeIndex(index, freq=frequency)
                if frequency and index.dtype.kind == "M"
                else index
            )
        case "Categorical", [codes, categories, is_ordered]:
            return pandas.Categorical.from_codes(codes, categories, is_ordered)
        case "column", [dtype, cells]:
            # "str" is the default for text from pandas 3 on, and `object` is before it.
            return pandas.Series(cells, dtype=None if dtype == "str" and cells else dtype).array
        case "DataFrame", [index, labels, *columns]:
            frame = pandas.DataFrame(dict(enumerate(columns)), index=index)
            frame.columns = labels
            return frame
    raise ValueError(f"there is no input of the type {name!r}")
