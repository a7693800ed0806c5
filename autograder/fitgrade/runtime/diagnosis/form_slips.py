"""Slips that show whatever the values are. Each is taken off, so that the rest can be diagnosed."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from fitgrade.runtime.diagnosis.diagnosis import Diagnosis
from fitgrade.runtime.diagnosis.patterns import TRANSPOSED
from fitgrade.runtime.execution.observe import Observation
from fitgrade.runtime.frozen import Case, Limits, Question
from fitgrade.runtime.judging.judge import JudgedCase, distance, judge
from fitgrade.runtime.kinds.base import RESULT
from fitgrade.runtime.values.model import Parts

Repair = Callable[[Observation, Case], Observation]


def take_off_slips(
    question: Question, judged: Sequence[JudgedCase]
) -> tuple[list[Diagnosis], list[JudgedCase]]:
    """The slips of form in an answer, and its cases as they would be judged without them."""
    found, cases = [], list(judged)
    for diagnosis, repair in _SLIPS:
        repaired = [_rejudged(question, item, repair) for item in cases]
        changed = sum(new is not old for new, old in zip(repaired, cases, strict=True))
        misshapen = [sum(map(_misshapen, items)) for items in (cases, repaired)]
        # Any wrong shape can look like a slip on the one case where a size is 1.
        is_of_shape = repair not in (_leave_arguments, _return_the_axes, _return_the_object)
        if changed and (not is_of_shape or 3 * misshapen[1] < 2 * misshapen[0]):
            found.append(diagnosis)
            cases = repaired
    return found, cases


def _misshapen(item: JudgedCase) -> int:
    """How far an answer is from the right shapes: its wrong numbers of axes and of rows."""
    shapes = (
        (getattr(value, "shape", ()), getattr(item.case.expected.get(name), "shape", ()))
        for name, value in item.seen.parts.items()
    )
    return sum((len(actual) != len(right)) + (actual[:1] != right[:1]) for actual, right in shapes)


def _rejudged(question: Question, item: JudgedCase, repair: Repair) -> JudgedCase:
    seen = item.seen if item.verdict.passed else repair(item.seen, item.case)
    return (
        item
        if seen is item.seen
        else JudgedCase(item.case, seen, judge(question, item.case, seen, Limits()))
    )


def _leave_arguments(seen: Observation, case: Case) -> Observation:
    return replace(seen, changed=()) if seen.changed else seen


def _each_part(mend: Callable[[np.ndarray, np.ndarray], np.ndarray | None]) -> Repair:
    """A repair that mends each array beside the expected one. `mend` gives None for no change."""

    def mended(parts: Parts, case: Case) -> Parts:
        pairs = ((name, value, case.expected.get(name)) for name, value in parts.items())
        arrays = (
            (name, mend(a, b))
            for name, a, b in pairs
            if isinstance(a, np.ndarray) and isinstance(b, np.ndarray)
        )
        return {name: value for name, value in arrays if value is not None}

    def repair(seen: Observation, case: Case) -> Observation:
        if not (changes := mended(seen.parts, case)):
            return seen
        return replace(
            seen, parts=seen.parts | changes, again=seen.again | mended(seen.again, case)
        )

    return repair


def _add_axes(actual: np.ndarray, expected: np.ndarray) -> np.ndarray | None:
    is_short = actual.ndim < expected.ndim and actual.squeeze().shape == expected.squeeze().shape
    return actual.reshape(expected.shape) if is_short else None


def _drop_axes(actual: np.ndarray, expected: np.ndarray) -> np.ndarray | None:
    is_long = actual.ndim > expected.ndim and actual.squeeze().shape == expected.squeeze().shape
    return actual.reshape(expected.shape) if is_long else None


def _transpose(actual: np.ndarray, expected: np.ndarray) -> np.ndarray | None:
    # Its other side may be wrong for another reason, as in a basis with a vector too few.
    is_turned = actual.ndim == expected.ndim == 2 and actual.shape[1] == len(expected)
    return actual.T if is_turned and (actual.size or not expected.size) else None


def _swap_the_pair(seen: Observation, case: Case) -> Observation:
    def swapped(parts: Parts) -> Parts:
        return dict(zip(parts, reversed(parts.values()), strict=True))

    sizes = [
        [getattr(value, "size", -1) for value in parts.values()]
        for parts in (swapped(seen.parts), case.expected)
    ]
    if len(seen.parts) != 2 or sizes[0] != sizes[1]:
        return seen
    return replace(seen, parts=swapped(seen.parts), again=swapped(seen.again))


def _return_the_axes(seen: Observation, case: Case) -> Observation:
    """A plot is read even where something else is returned."""
    if RESULT in seen.parts and "x scale" in seen.parts:
        return replace(
            seen, parts={name: value for name, value in seen.parts.items() if name != RESULT}
        )
    return seen


def _return_the_object(seen: Observation, case: Case) -> Observation:
    """A script's line such as `model.fit(X, t) is model`."""
    lines = [
        name
        for name, value in seen.parts.items()
        if re.search(r"\) is \w+$", name)
        and distance(case.expected.get(name, ""), np.array(True)) == 0
        and distance(value, np.array(True)) > 0
    ]
    wanted = {name: case.expected[name] for name in lines}
    return replace(seen, parts=seen.parts | wanted, again=seen.again | wanted) if lines else seen


_SLIPS: list[tuple[Diagnosis, Repair]] = [
    (
        Diagnosis(
            "changes_arguments",
            "Your code changes an argument. Assigning into an array, or `-=` on it, changes the "
            "caller's array too.",
            0.7,
        ),
        _leave_arguments,
    ),
    (Diagnosis("parts_swapped", "Your two parts are in the wrong order.", 0.7), _swap_the_pair),
    (
        Diagnosis(
            "wrong_number_of_axes",
            "Your result has an extra axis of length 1, as a column (M, 1) has where (M,) is "
            "asked for. Shapes are exact.",
            0.7,
        ),
        _each_part(_drop_axes),
    ),
    (
        Diagnosis(
            "loses_an_axis",
            "Your result loses an axis where that axis has length 1. Shapes are exact, however "
            "small the input.",
            0.85,
        ),
        _each_part(_add_axes),
    ),
    (TRANSPOSED, _each_part(_transpose)),
    (
        Diagnosis(
            "returns_another_object",
            "You draw a plot, but do not return the Axes of a new figure. `plt.subplots()` opens "
            "one.",
            0.7,
        ),
        _return_the_axes,
    ),
    (
        Diagnosis(
            "method_returns_nothing",
            "A method that should hand back the object itself does not.",
            0.7,
        ),
        _return_the_object,
    ),
]
