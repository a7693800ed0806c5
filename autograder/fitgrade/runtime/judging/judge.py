"""Compare an observation with a frozen case: type, then shape, then finiteness, then values."""

import math
from dataclasses import dataclass, field

import numpy as np

from fitgrade.runtime.execution.observe import Observation
from fitgrade.runtime.frozen import Case, Limits, Question
from fitgrade.runtime.kinds.base import Kind, array_like
from fitgrade.runtime.kinds.defining import defining_parts
from fitgrade.runtime.kinds.variables import FORM_OF
from fitgrade.runtime.problems import FAULT_MESSAGES, PROBLEM_SUMMARIES, Fault, Mismatch, Problem
from fitgrade.runtime.text import clean_text
from fitgrade.runtime.values.inputs import unpack
from fitgrade.runtime.values.leaves import leaves_of, subject
from fitgrade.runtime.values.model import Composite, Parts, Unsupported, Value, describe, spelling
from fitgrade.runtime.values.plain import from_plain

NOT_ACCEPTED = "Your result does not meet the terms of the question."


@dataclass(frozen=True)
class Verdict:
    """Whether one case passed and, if not, why."""

    problem: Problem | Fault | None = None
    """None when the case passed."""
    message: str = ""
    part: str = ""
    """The first defining part that is wrong."""
    parts: Parts = field(default_factory=dict)
    """What defines the student's answer."""
    excess: float = math.inf
    """The error in tolerances: at most 1 when the case passed."""

    @property
    def passed(self) -> bool:
        """Whether the case passed."""
        return self.problem is None

    @property
    def summary(self) -> str:
        """The verdict in words that reveal nothing of the case."""
        if self.problem is None:
            return "Passed."
        return self.message if isinstance(self.problem, Fault) else PROBLEM_SUMMARIES[self.problem]


@dataclass(frozen=True)
class JudgedCase:
    """A case, what the answer did on it, and the verdict."""

    case: Case
    seen: Observation
    verdict: Verdict


def judge(question: Question, case: Case, seen: Observation, limits: Limits) -> Verdict:
    """The verdict on one observation."""
    if seen.fault:
        return Verdict(
            seen.fault, FAULT_MESSAGES[seen.fault].format(name=question.name, limits=limits)
        )
    if seen.error:
        return Verdict(Problem.ERROR, seen.error)
    with np.errstate(all="ignore"):
        verdict = _judge_parts(question, case, seen.parts)
        changed = [f"`{name}`" for name in case.call.inputs if name in seen.changed]
        if changed:
            message = f"Your code changed its argument {' and '.join(changed)}."
            return Verdict(Problem.CHANGED, message, parts=verdict.parts)
        is_repeated = verdict.passed and case.call.twice
        if is_repeated and not _judge_parts(question, case, seen.again).passed:
            return Verdict(Problem.STATE, PROBLEM_SUMMARIES[Problem.STATE], parts=verdict.parts)
    return verdict


def _judge_parts(question: Question, case: Case, observed: Parts) -> Verdict:
    try:
        defined = defining_parts(question.kind, observed, case.expected, case.kind_lines)
        parts = leaves_of(defined, question.definitions[case.name])
        if question.judge and case.hidden and observed is not case.expected:
            _ask_the_judge(question, case, observed)
    except Mismatch as mismatch:
        return Verdict(mismatch.problem, clean_text(str(mismatch)))
    target = question.targets[case.name]
    worst = 0.0
    for name, expected in target.items():
        actual, tolerance = parts[name], case.tolerances[name]
        error = distance(actual, expected)
        if not error <= tolerance or _is_single(actual, expected):
            problem, message = _explain(question.kind, name, actual, expected)
            is_measurable = problem is Problem.VALUES and tolerance > 0 and error < math.inf
            return Verdict(
                problem, message, name, parts, error / tolerance if is_measurable else math.inf
            )
        worst = max(worst, error / tolerance if error else 0.0)
    return Verdict(parts=parts, excess=worst)


def _ask_the_judge(question: Question, case: Case, observed: Parts) -> None:
    names = [label.removeprefix(FORM_OF) for label in case.expected]
    inputs = {name: unpack(value) for name, value in case.judge_inputs.items()}
    is_right = unpack(question.judge)
    try:
        answers = [from_plain(observed[name]) for name in names]
        verdict = is_right(answers[0] if len(answers) == 1 else answers, **inputs)
    except AssertionError as objection:
        raise Mismatch(str(objection) or NOT_ACCEPTED, Problem.VALUES) from None
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
        raise Mismatch("Your result does not have the layout that the question asks for.") from None
    if verdict is not None and not verdict:
        raise Mismatch(NOT_ACCEPTED, Problem.VALUES)


def distance(actual: Value, expected: Value) -> float:
    """The largest absolute difference. Infinite where two values cannot be compared."""
    if isinstance(actual, Composite) and isinstance(expected, Composite):
        return 0.0 if spelling(actual) == spelling(expected) else math.inf
    if not isinstance(actual, np.ndarray) or not isinstance(expected, np.ndarray):
        return 0.0 if type(actual) is type(expected) and actual == expected else math.inf
    if actual.shape != expected.shape or (actual.dtype == bool and expected.dtype != bool):
        return math.inf
    if actual.tobytes() == expected.tobytes() and actual.dtype == expected.dtype:
        return 0.0
    error = float(np.abs(np.subtract(actual, expected, dtype=float)).max(initial=0))
    if not error and expected.dtype.kind == "i":  # floats cannot tell large integers apart
        return float(actual.tolist() != expected.tolist())
    return error if error < math.inf else float(differences(actual, expected).max())


def differences(actual: np.ndarray, expected: np.ndarray) -> np.ndarray:
    """Absolute differences, in which like infinities and NaNs agree and unlike ones do not."""
    with np.errstate(all="ignore"):
        gaps = np.abs(np.subtract(actual, expected, dtype=float))
    agree = (actual == expected) | (np.isnan(actual) & np.isnan(expected))
    return np.where(agree, 0.0, np.where(np.isnan(gaps), np.inf, gaps))


def _is_single(actual: Value, expected: Value) -> bool:
    if not isinstance(actual, np.ndarray) or not isinstance(expected, np.ndarray):
        return False
    return actual.dtype == np.float32 and expected.dtype == np.float64 and actual.size > 0


def _explain(kind: Kind, name: str, actual: Value, expected: Value) -> tuple[Problem, str]:
    what = subject(name)
    if isinstance(expected, Unsupported):
        return Problem.TYPE, f"{what} is {describe(actual)}; expected {describe(expected)}."
    if not isinstance(expected, np.ndarray):
        if isinstance(actual, str):
            return Problem.VALUES, kind.complaints.get(
                name, f"{what} differs from the expected value."
            )
        return Problem.TYPE, f"{what} is {describe(actual)}; expected text."
    try:
        array_like(actual, expected, what)
    except Mismatch as mismatch:
        return mismatch.problem, str(mismatch)
    if _is_single(actual, expected):
        return Problem.PRECISION, f"{what} is in single precision; expected float64."
    return Problem.VALUES, kind.complaints.get(name, f"{what} differs from the expected value.")
