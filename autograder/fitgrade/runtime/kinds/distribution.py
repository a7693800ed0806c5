"""Random answers, judged by their distribution."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from fitgrade.runtime.kinds.base import RESULT, Kind, array_like
from fitgrade.runtime.problems import Mismatch, Problem
from fitgrade.runtime.values.leaves import in_the_form_of
from fitgrade.runtime.values.model import Parts
from fitgrade.runtime.values.plain import to_plain

CHANCE_OF_FAILING_A_RIGHT_ANSWER = 1e-9
"""On one case."""
LEAST_CALLS = 500
"""From 458 on, the two-sample Dvoretzky-Kiefer-Wolfowitz bound holds (Wei and Dudley, 2012)."""
_SUMMARIES = (
    "first entry",
    "middle entry",
    "last entry",
    "mean",
    "standard deviation",
    "smallest entry",
    "largest entry",
    "number of distinct entries",
)
_SAMPLE = "summaries of each call"


@dataclass(frozen=True)
class Distribution(Kind):
    """A random number or array. Many calls are compared with as many of the reference.

    A right answer fails a case less than once in a billion times, however it uses its generator.

    Args:
        calls: How often each case calls the answer. 2,000 calls notice where a probability is off
            by about 0.11, and four times as many notice half of that.

    Example:
        assignment.question("bootstrap_mean", points=3, kind=Distribution())
    """

    calls: int = 2000
    is_costly: ClassVar[bool] = True
    has_many_answers: ClassVar[bool] = True

    def __post_init__(self) -> None:
        if not LEAST_CALLS <= self.calls <= 100_000:
            raise ValueError(f"calls must lie between {LEAST_CALLS} and 100,000.")

    def observe(self, evaluate: Callable[[], object]) -> Parts:
        """A few summaries of each call's result, and one result for its shape."""
        rows = []
        for _ in range(self.calls):
            drawn = in_the_form_of(to_plain(evaluate()), np.zeros(0))
            if not isinstance(drawn, np.ndarray) or not drawn.size:
                return {RESULT: drawn}
            flat = drawn.ravel().astype(float)
            ends = flat[[0, len(flat) // 2, -1]]
            rows.append(
                [*ends, flat.mean(), flat.std(), flat.min(), flat.max(), len(np.unique(flat))]
            )
        return {RESULT: np.zeros_like(drawn, float), _SAMPLE: np.array(rows)}

    def define(self, parts: Parts, expected: Parts) -> Parts:
        """Only that each summary is as near the reference's as chance allows."""
        if _SAMPLE not in expected:
            raise Mismatch("A random answer must be a number or an array of numbers.")
        is_number = not array_like(parts[RESULT], expected[RESULT]).ndim
        mine, wanted = array_like(parts[_SAMPLE], expected[_SAMPLE]), np.asarray(expected[_SAMPLE])
        tests = 2 * len(_SUMMARIES)
        allowed = math.sqrt(math.log(tests / CHANCE_OF_FAILING_A_RIGHT_ANSWER) / self.calls)
        noise = 1e-9 * np.abs(wanted[:, :-1]).max()  # or 0.1 + 0.2 and 0.3 would be two outcomes
        gaps = [_gap(a, b, noise) for a, b in zip(mine.T, wanted.T, strict=True)]
        if max(gaps) > allowed:
            what = "result" if is_number else f"result's {_SUMMARIES[int(np.argmax(gaps))]}"
            raise Mismatch(
                f"Over many calls, your {what} has another distribution.", Problem.VALUES
            )
        return {"has the expected distribution": np.array(True)}


def _gap(first: np.ndarray, second: np.ndarray, noise: float) -> float:
    """The Kolmogorov-Smirnov distance of two samples of one size, up to rounding errors."""
    first, second = np.sort(first), np.sort(second)
    ahead = (
        np.searchsorted(a, a, "right") - np.searchsorted(b, a + noise, "right")
        for a, b in ((first, second), (second, first))
    )
    return float(max(counts.max() for counts in ahead)) / len(first)
