"""Kinds of answer: how each is reduced to plain data, and what defines it."""

import sys
from collections.abc import Callable
from dataclasses import asdict, dataclass
from functools import cache
from types import ModuleType
from typing import Any, ClassVar

import numpy as np

from .plain import Odd, Parts, Plain, describe, to_plain

RESULT = "result"


class Mismatch(Exception):
    """A verdict against an answer. `problem` is a key of `judge.PROBLEMS`."""

    def __init__(self, message: str, problem: str = "form") -> None:
        super().__init__(message)
        self.problem = problem


def array_like(actual: Plain, expected: Plain, what: str = "Your result") -> np.ndarray:
    """`actual` as an array, once its type, shape and finiteness agree with `expected`."""
    assert isinstance(expected, np.ndarray)
    if not isinstance(actual, np.ndarray):
        wanted = "True or False" if expected.dtype == bool else describe(expected)
        raise Mismatch(f"{what} is {describe(actual)}; expected {wanted}.", "type")
    if actual.dtype == bool and expected.dtype != bool:
        raise Mismatch(f"{what} holds True or False where numbers were expected.", "type")
    if actual.shape != expected.shape:
        raise Mismatch(f"{what} is {describe(actual)}; expected {describe(expected)}.", "shape")
    finite = np.isfinite(actual)
    if not finite.all() and (~finite & np.isfinite(expected)).any():
        found = "NaN" if np.isnan(actual).any() else "infinity"
        raise Mismatch(f"{what} holds {found} where a finite number was expected.", "finite")
    return actual


@dataclass(frozen=True)
class Kind:
    """One number or array, compared entry by entry. The base of every other kind."""

    is_variable: ClassVar[bool] = False
    is_costly: ClassVar[bool] = False
    """Costly answers are not called twice, nor on perturbed inputs."""
    complaints: ClassVar[dict[str, str]] = {}
    """What to say, in place of "differs", when a defining part is wrong."""

    def observe(self, evaluate: Callable[[], object]) -> Parts:
        """Evaluate the student's answer and reduce it to plain data."""
        return {RESULT: to_plain(evaluate())}

    def define(self, parts: Parts, expected: Parts) -> Parts:
        """What defines an observed answer. The reference's is `define(expected, expected)`."""
        return parts


@dataclass(frozen=True)
class Tuple(Kind):
    """Several named numbers or arrays."""

    names: tuple[str, ...]

    def observe(self, evaluate: Callable[[], object]) -> Parts:
        value = evaluate()
        is_sequence = isinstance(value, tuple | list) or getattr(value, "ndim", 0) > 0
        if not isinstance(value, tuple | list | np.ndarray) or not is_sequence:
            return {RESULT: to_plain(value)}
        if len(value) != len(self.names):
            return {RESULT: Odd(f"{describe(value)} of length {len(value)}")}
        return {name: to_plain(item) for name, item in zip(self.names, value, strict=True)}

    def define(self, parts: Parts, expected: Parts) -> Parts:
        if RESULT in parts:
            wanted = f"the tuple ({', '.join(self.names)})"
            raise Mismatch(f"Your result is {describe(parts[RESULT])}; expected {wanted}.", "type")
        return parts


@dataclass(frozen=True)
class Basis(Kind):
    """Any orthonormal basis, in columns, of the reference's space."""

    complaints: ClassVar[dict[str, str]] = {
        "B.T @ B": "The columns of your result B are not orthonormal.",
        "B @ B.T": "The columns of your result B span another space.",
    }

    def define(self, parts: Parts, expected: Parts) -> Parts:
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
        actual, wanted = parts[RESULT], np.asarray(expected[RESULT])
        if not isinstance(actual, np.ndarray) or actual.shape != wanted.shape:
            return {RESULT: actual}
        return {RESULT: actual, "entries that are 0": np.asarray((actual == 0) & (wanted == 0))}


WELL_FORMED: Parts = {"has the right form": np.array(True)}


@dataclass(frozen=True)
class Concept(Kind):
    """A variable that holds one of `options`, or a number where there are none."""

    options: tuple[str, ...] = ()
    is_variable: ClassVar[bool] = True

    def define(self, parts: Parts, expected: Parts) -> Parts:
        if RESULT not in parts:
            return WELL_FORMED
        answer = parts[RESULT]
        if self.options:
            answer = answer.strip(" \n().").lower() if isinstance(answer, str) else ""
            if answer not in self.options:
                choices = ", ".join(f'"{option}"' for option in self.options)
                raise Mismatch(f"Answer with one of {choices}, in quotes.", "type")
        else:
            answer = array_like(answer, np.array(0.0), "Your answer").astype(float)
        return {RESULT: answer} if RESULT in expected else WELL_FORMED


def kind_to_json(kind: Kind) -> dict[str, Any]:
    return {"class": type(kind).__name__, "fields": asdict(kind)}


def kind_from_json(entry: dict[str, Any], author_source: str) -> Kind:
    """Rebuild a kind: the framework's, or one from the assignment's own `kinds.py`."""
    from .plots import Plot

    known = {kind.__name__: kind for kind in (Kind, Tuple, Basis, Sparse, Concept, Plot)}
    kind: Kind = (known | _author_kinds(author_source))[entry["class"]](**entry["fields"])
    return kind


@cache
def _author_kinds(source: str) -> dict[str, Any]:
    # Dataclasses look their module up by name.
    module = sys.modules["fitgrade_author_kinds"] = ModuleType("fitgrade_author_kinds")
    exec(compile(source, "kinds.py", "exec"), vars(module))
    return vars(module)
