"""Diagnoses that fit any question: the answer is the right one, transformed in a simple way."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from fitgrade.runtime.frozen import Case
from fitgrade.runtime.judging.judge import distance


@dataclass(frozen=True)
class Diagnosis:
    """The name of a mistake, and the hint that a student gets for it."""

    name: str
    hint: str


@dataclass(frozen=True)
class AnswerPart:
    """One part of an answer beside the expected one."""

    actual: np.ndarray
    expected: np.ndarray
    tolerance: float
    case: Case

    def equals(self, transformed: np.ndarray, factor: float = 1.0) -> bool:
        """Whether the answer is this array, within the tolerance times `factor`."""
        return distance(self.actual, np.asarray(transformed)) <= self.tolerance * abs(factor)


Pattern = tuple[Diagnosis, Callable[[AnswerPart], bool]]


def find_pattern(pairs: Sequence[AnswerPart]) -> Diagnosis | None:
    """The first transformation that explains every pair, the passing ones too."""
    with np.errstate(all="ignore"):
        for diagnosis, explains in _patterns(pairs):
            if all(explains(pair) for pair in pairs):
                return diagnosis
    return None


def _patterns(pairs: Sequence[AnswerPart]) -> Iterator[Pattern]:
    hint = "Your values have only single precision. Keep everything in float64."
    yield Diagnosis("float32", hint), _is_float32
    hint = "Your values are right, but rows and columns are swapped. Which index runs down?"
    yield Diagnosis("transposed", hint), lambda p: p.equals(p.expected.T)
    hint = "Your values are right, but an axis of length 1 is extra or missing. Shapes are exact."
    yield Diagnosis("wrong_number_of_axes", hint), _differs_in_axes
    hint = "Your values are right, but in the reverse order."
    for axis in (-1, 0):
        yield Diagnosis("reversed", hint), partial(_is_reversed, axis)
    hint = "Your values are right but for their sign. Which way round is a difference taken?"
    yield Diagnosis("sign_flipped", hint), partial(_is_scaled, lambda p: -1.0)
    for words, axis in (("column", -1), ("row", 0)):
        for end, cut in (("first", slice(1, None)), ("last", slice(-1))):
            hint = f"Your result is right but for an extra {words} or entry: the {end} one."
            yield Diagnosis(f"extra_{words}", hint), partial(_has_extra, axis, cut)
            hint = f"Your result is right, but its {end} {words} or entry is missing."
            yield Diagnosis(f"missing_{words}", hint), partial(_lacks, axis, cut)
    hint = "Your values are rounded. Return them in full, and round only what you print."
    for decimals in range(15):
        yield Diagnosis("rounded", hint), partial(_is_rounded, decimals)
    yield from _factors(pairs)


def _factors(pairs: Sequence[AnswerPart]) -> Iterator[Pattern]:
    telling = [p for p in pairs if p.actual.shape == p.expected.shape and p.expected.any()]
    if not telling or sum(p.expected.size for p in telling) < 2:
        return
    first = telling[0]
    if first.expected.dtype.kind != "f":
        return
    largest = np.abs(first.expected).argmax()
    ratio = float(f"{first.actual.flat[largest] / first.expected.flat[largest]:.12g}")
    if 0 < abs(ratio) < np.inf and abs(ratio - 1) > 1e-3:
        hint = f"Your values are {ratio:.4g} times the expected ones. Check the constant in front."
        yield Diagnosis("constant_factor", hint), partial(_is_scaled, lambda p: ratio)
    for name, value in first.case.call.inputs.items():
        for axis in range(np.ndim(value)):
            things = ("rows", "columns")[axis > 0] if np.ndim(value) > 1 else "entries"
            size = f"the number of {things}"
            for words, power in (("multiplied", 1), ("divided", -1)):
                hint = f"You give the expected values {words} by {size} of `{name}`. Sum or mean?"
                factor = partial(_size_of, name, axis, power)
                yield Diagnosis("factor_of_size", hint), partial(_is_scaled, factor)


def _size_of(name: str, axis: int, power: int, pair: AnswerPart) -> float:
    shape = np.shape(pair.case.call.inputs.get(name, 0))
    return float(shape[axis]) ** power if axis < len(shape) and shape[axis] else 1.0


def _is_scaled(factor_of: Callable[[AnswerPart], float], pair: AnswerPart) -> bool:
    factor = factor_of(pair)
    return pair.expected.dtype != bool and pair.equals(factor * pair.expected, factor)


def _differs_in_axes(pair: AnswerPart) -> bool:
    return distance(pair.actual.squeeze(), pair.expected.squeeze()) <= pair.tolerance


def _is_reversed(axis: int, pair: AnswerPart) -> bool:
    return pair.equals(np.flip(pair.expected, axis) if pair.expected.ndim else pair.expected)


def _trimmed(values: np.ndarray, axis: int, cut: slice) -> np.ndarray:
    return values[cut] if axis == 0 else values[..., cut]


def _has_extra(axis: int, cut: slice, pair: AnswerPart) -> bool:
    if not pair.actual.ndim:
        return False
    return distance(_trimmed(pair.actual, axis, cut), pair.expected) <= pair.tolerance


def _lacks(axis: int, cut: slice, pair: AnswerPart) -> bool:
    return pair.expected.ndim > 0 and pair.equals(_trimmed(pair.expected, axis, cut))


def _is_float32(pair: AnswerPart) -> bool:
    if pair.actual.dtype == np.float32:
        return True
    is_rounded = (np.round(pair.actual.astype(float), 4) == pair.actual).all()
    if is_rounded and not pair.equals(pair.expected):
        return False  # 2.5 fits in a float32 too
    is_near = distance(pair.actual, pair.expected) <= 1e-4 * np.abs(pair.expected).max(initial=0)
    return bool(is_near and (pair.actual.astype(np.float32) == pair.actual).all())


def _is_rounded(decimals: int, pair: AnswerPart) -> bool:
    if pair.expected.dtype.kind != "f":
        return pair.equals(pair.expected)
    return pair.equals(np.round(pair.expected, decimals))
