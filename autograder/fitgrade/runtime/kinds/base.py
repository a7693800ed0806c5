"""Kinds of answer: how each is reduced to plain data, and what defines it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from fitgrade.runtime.problems import Mismatch, Problem
from fitgrade.runtime.values.model import Composite, Parts, Value, describe
from fitgrade.runtime.values.plain import to_plain

RESULT = "result"
_LONGEST_RECORD = 12


def array_like(actual: Value, expected: Value, what: str = "Your result") -> np.ndarray:
    """`actual` as an array. This raises Mismatch unless its type, shape and finiteness are right.

    Args:
        actual: A part of the student's answer.
        expected: The same part of the reference's.
        what: How messages refer to the part.

    Example:
        labels = array_like(parts["result"], expected["result"])
    """
    assert isinstance(expected, np.ndarray)
    if not isinstance(actual, np.ndarray):
        wanted = "True or False" if expected.dtype == bool else describe(expected)
        raise Mismatch(f"{what} is {describe(actual)}; expected {wanted}.", Problem.TYPE)
    if actual.dtype == bool and expected.dtype != bool:
        raise Mismatch(f"{what} holds True or False where numbers were expected.", Problem.TYPE)
    if actual.shape != expected.shape:
        raise Mismatch(
            f"{what} is {describe(actual)}; expected {describe(expected)}.", Problem.SHAPE
        )
    finite = np.isfinite(actual)
    if not finite.all() and (~finite & np.isfinite(expected)).any():
        found = "NaN" if np.isnan(actual).any() else "infinity"
        raise Mismatch(f"{what} holds {found} where a finite number was expected.", Problem.FINITE)
    return actual


@dataclass(frozen=True)
class Kind:
    """Any supported value, compared in full. Subclass it for a kind of your own.

    Example:
        class Clustering(Kind):
            def define(self, parts, expected):
                labels = array_like(parts["result"], expected["result"])
                return {"which points share a cluster": labels[:, None] == labels}
    """

    is_variable: ClassVar[bool] = False
    has_many_answers: ClassVar[bool] = False
    """Whether what defines a right answer is only that it passed a test."""
    is_costly: ClassVar[bool] = False
    """Costly answers are not called twice, nor on perturbed inputs."""
    complaints: ClassVar[dict[str, str]] = {}
    """What to say, in place of "differs", when a defining part is wrong."""

    def observe(self, evaluate: Callable[[], object]) -> Parts:
        """Reduce the student's answer to plain data. This runs beside the student's code.

        Args:
            evaluate: Calls the answer on the case, and returns its result.
        """
        value = evaluate()
        if type(self) is Kind and isinstance(value, tuple) and 0 < len(value) <= _LONGEST_RECORD:
            # As one array, a count beside a rate would set the rate's tolerance.
            return {RESULT: Composite("tuple", tuple(map(to_plain, value)))}
        return {RESULT: to_plain(value)}

    @property
    def checks_form_only(self) -> bool:
        """Whether the visible cases test only the form of an answer, for no points."""
        return False

    def define(self, parts: Parts, expected: Parts) -> Parts:
        """Reduce observed data to what must equal the reference's. This runs in the judge.

        Args:
            parts: What `observe` gave for the student's answer.
            expected: What it gave for the reference, whose own result is
                `define(expected, expected)`.
        """
        return parts

    def as_given(self, part: str, parts: Parts) -> tuple[str, Value] | None:
        """A label and an observed value to show in place of a wrong defining part, if any.

        Args:
            part: The name of the defining part.
            parts: What `observe` gave, for the student's answer or for the reference.
        """
        return None
