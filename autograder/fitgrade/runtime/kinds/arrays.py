"""Kinds of answer that are made of arrays."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from fitgrade.runtime.kinds.base import RESULT, Kind, array_like
from fitgrade.runtime.problems import Mismatch, Problem
from fitgrade.runtime.values.model import Parts, Unsupported, describe
from fitgrade.runtime.values.plain import to_plain


@dataclass(frozen=True)
class Tuple(Kind):
    """Several named numbers or arrays.

    Args:
        names: What feedback calls each item, in order.

    Example:
        assignment.question("project", points=5, kind=Tuple(("y", "e")))
    """

    names: tuple[str, ...]

    def observe(self, evaluate: Callable[[], object]) -> Parts:
        """Each item of the returned tuple, under its name."""
        value = evaluate()
        is_sequence = isinstance(value, tuple | list) or getattr(value, "ndim", 0) > 0
        if not isinstance(value, tuple | list | np.ndarray) or not is_sequence:
            return {RESULT: to_plain(value)}
        if len(value) != len(self.names):
            return {RESULT: Unsupported(f"{describe(value)} of length {len(value)}")}
        return {name: to_plain(item) for name, item in zip(self.names, value, strict=True)}

    def define(self, parts: Parts, expected: Parts) -> Parts:
        """The named parts, once the answer is known to be a tuple of the right length."""
        if RESULT in parts:
            wanted = f"the tuple ({', '.join(self.names)})"
            raise Mismatch(
                f"Your result is {describe(parts[RESULT])}; expected {wanted}.", Problem.TYPE
            )
        return parts


@dataclass(frozen=True)
class Basis(Kind):
    """Any orthonormal basis, in columns, of the reference's space."""

    complaints: ClassVar[dict[str, str]] = {
        "B.T @ B": "The columns of your result B are not orthonormal.",
        "B @ B.T": "The columns of your result B span another space.",
    }

    def define(self, parts: Parts, expected: Parts) -> Parts:
        """Two products that are the same for every orthonormal basis of one space."""
        basis = array_like(parts[RESULT], expected[RESULT])
        basis = basis if basis.dtype.kind == "f" and basis.size else basis.astype(float)
        return {"B.T @ B": basis.T @ basis, "B @ B.T": basis @ basis.T}


@dataclass(frozen=True)
class Sparse(Kind):
    """An array that is exactly zero wherever the reference's is."""

    complaints: ClassVar[dict[str, str]] = {
        "entries that are 0": "Some entries should be exactly zero, and yours are only small."
    }

    def define(self, parts: Parts, expected: Parts) -> Parts:
        """The array, and where it shares the reference's exact zeros."""
        actual, wanted = parts[RESULT], np.asarray(expected[RESULT])
        if not isinstance(actual, np.ndarray) or actual.shape != wanted.shape:
            return {RESULT: actual}
        return {RESULT: actual, "entries that are 0": np.asarray((actual == 0) & (wanted == 0))}
