"""Compare an observation with a frozen case: type, then shape, then finiteness, then values."""

import math
from dataclasses import dataclass, field

import numpy as np

from .frozen import Case, Limits, Question
from .kinds import RESULT, Kind, Mismatch, array_like
from .observe import FAULTS, Observation
from .plain import Odd, Parts, Plain, describe

# All that is said of a hidden case: these words cannot carry its inputs or the student's text.
PROBLEMS = {
    "rule": "A rule of this question is broken.",
    "error": "Your code raised an exception.",
    "changed": "Your code changed its arguments.",
    "type": "The result has the wrong type.",
    "shape": "The result has the wrong shape.",
    "finite": "The result holds NaN or infinity.",
    "precision": "The result is in single precision.",
    "form": "The result lacks something that the question asks for.",
    "values": "The values differ from the expected ones.",
    "state": "A second call with the same inputs gave another answer.",
}


@dataclass(frozen=True)
class Verdict:
    problem: str = ""
    """A key of PROBLEMS or of FAULTS. Empty when the case passed."""
    message: str = ""
    part: str = ""
    """The first defining part that is wrong."""
    parts: Parts = field(default_factory=dict)
    """What defines the student's answer."""
    excess: float = math.inf
    """The error in tolerances: at most 1 when the case passed."""

    @property
    def passed(self) -> bool:
        return not self.problem

    @property
    def summary(self) -> str:
        """The verdict in words that reveal nothing of the case."""
        return self.message if self.problem in FAULTS else PROBLEMS.get(self.problem, "Passed.")


@dataclass(frozen=True)
class Judged:
    case: Case
    seen: Observation
    verdict: Verdict


class _Observed(dict[str, Plain]):
    """Parts from a worker, which may have left any of them out."""

    def __missing__(self, name: str) -> Plain:
        return Odd("missing")


def judge(question: Question, case: Case, seen: Observation, limits: Limits) -> Verdict:
    if seen.fault:
        return Verdict(seen.fault, FAULTS[seen.fault].format(name=question.name, limits=limits))
    if seen.error:
        return Verdict("error", seen.error)
    with np.errstate(all="ignore"):
        verdict = _judge_parts(question, case, seen.parts)
        changed = [f"`{name}`" for name in case.call.inputs if name in seen.changed]
        if changed:
            message = f"Your code changed its argument {' and '.join(changed)}."
            return Verdict("changed", message, parts=verdict.parts)
        is_repeated = verdict.passed and case.call.twice
        if is_repeated and not _judge_parts(question, case, seen.again).passed:
            return Verdict("state", PROBLEMS["state"], parts=verdict.parts)
    return verdict


def _judge_parts(question: Question, case: Case, observed: Parts) -> Verdict:
    try:
        parts = question.kind.define(_Observed(observed), case.expected)
    except Mismatch as mismatch:
        return Verdict(mismatch.problem, str(mismatch))
    target = question.targets[case.name]
    parts = {name: parts.get(name, Odd("missing")) for name in target}
    worst = 0.0
    for name, expected in target.items():
        actual, tolerance = parts[name], case.tolerances[name]
        error = distance(actual, expected)
        if not error <= tolerance or _is_single(actual, expected):
            problem, message = _explain(question.kind, name, actual, expected)
            is_measurable = problem == "values" and tolerance > 0 and error < math.inf
            return Verdict(
                problem, message, name, parts, error / tolerance if is_measurable else math.inf
            )
        worst = max(worst, error / tolerance if error else 0.0)
    return Verdict(parts=parts, excess=worst)


def distance(actual: Plain, expected: Plain) -> float:
    """The largest absolute difference. Infinite where two values cannot be compared."""
    if not isinstance(actual, np.ndarray) or not isinstance(expected, np.ndarray):
        return 0.0 if type(actual) is type(expected) and actual == expected else math.inf
    if actual.shape != expected.shape or (actual.dtype == bool and expected.dtype != bool):
        return math.inf
    if actual.tobytes() == expected.tobytes() and actual.dtype == expected.dtype:
        return 0.0
    error = float(np.abs(np.subtract(actual, expected, dtype=float)).max(initial=0))
    return error if error < math.inf else float(differences(actual, expected).max())


def differences(actual: np.ndarray, expected: np.ndarray) -> np.ndarray:
    """Absolute differences, in which like infinities and NaNs agree and unlike ones do not."""
    with np.errstate(all="ignore"):
        gaps = np.abs(np.subtract(actual, expected, dtype=float))
    agree = (actual == expected) | (np.isnan(actual) & np.isnan(expected))
    return np.where(agree, 0.0, np.where(np.isnan(gaps), np.inf, gaps))


def _is_single(actual: Plain, expected: Plain) -> bool:
    if not isinstance(actual, np.ndarray) or not isinstance(expected, np.ndarray):
        return False
    return actual.dtype == np.float32 and expected.dtype == np.float64 and actual.size > 0


def _explain(kind: Kind, name: str, actual: Plain, expected: Plain) -> tuple[str, str]:
    what = "Your result" if name == RESULT else f"`{name}`"
    if not isinstance(expected, np.ndarray):
        if isinstance(actual, str):
            return "values", kind.complaints.get(name, f"{what} is not the expected text.")
        return "type", f"{what} is {describe(actual)}; expected text."
    try:
        array_like(actual, expected, what)
    except Mismatch as mismatch:
        return mismatch.problem, str(mismatch)
    if _is_single(actual, expected):
        return "precision", f"{what} is in single precision; expected float64."
    return "values", kind.complaints.get(name, f"{what} differs from the expected value.")
