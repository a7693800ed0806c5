"""Give a worker the names and syntax of the other Pythons and NumPys that students may have."""

import __future__

import itertools
import math
import operator
import typing
from collections.abc import Iterable, Iterator
from importlib.machinery import SourceFileLoader
from types import ModuleType
from typing import Any

import numpy as np

from fitgrade.runtime.source.newer_syntax import parse_python

_NUMPY_1_NAMES = {
    **dict.fromkeys(("Inf", "Infinity", "infty", "PINF"), np.inf),
    **dict.fromkeys(("NaN", "NAN"), np.nan),
    "NINF": -np.inf,
    "alltrue": np.all,
    "asfarray": lambda a, dtype=float: np.asarray(a, dtype),
    "complex_": np.complex128,
    "cumproduct": np.cumprod,
    "float_": np.float64,
    "longfloat": np.longdouble,
    "mat": np.asmatrix,
    "product": np.prod,
    "round_": np.round,
    "sometrue": np.any,
}


def _batched(items: Iterable[Any], n: int) -> Iterator[tuple[Any, ...]]:
    remaining = iter(items)
    return iter(lambda: tuple(itertools.islice(remaining, n)), ())


_NAMES_BY_MODULE: dict[ModuleType, dict[str, Any]] = {
    np: _NUMPY_1_NAMES,
    itertools: {"batched": _batched},
    math: {
        "cbrt": lambda x: float(np.cbrt(x)),
        "exp2": lambda x: 2.0**x,
        "fma": lambda x, y, z: x * y + z,
        "sumprod": lambda p, q: sum(itertools.starmap(operator.mul, zip(p, q, strict=True))),
    },
    operator: {"call": lambda function, /, *args, **kwargs: function(*args, **kwargs)},
    typing: {"Never": Any, "Self": Any, "override": lambda method: method},
}


def add_other_versions_names() -> None:
    """Add what NumPy 2 dropped and what Python gained after 3.10, for the rest of the process."""
    for module, names in _NAMES_BY_MODULE.items():
        for name, value in names.items():
            vars(module).setdefault(name, value)


def read_modules_of_any_version() -> None:
    """Let the student's own modules use newer syntax, as their notebook may."""

    def source_to_code(self: object, data: bytes, path: str, *_: object, **__: object) -> Any:
        try:
            return compile(data, path, "exec", dont_inherit=True)
        except SyntaxError:
            # Its annotations may name the type parameters that the rewriting dropped.
            return compile(
                parse_python(data, path), path, "exec", __future__.annotations.compiler_flag
            )

    SourceFileLoader.source_to_code = source_to_code  # type: ignore[assignment,method-assign]
