"""Simple transformations that turn one answer into another, such as a transpose or a factor."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from fitgrade.runtime.diagnosis.diagnosis import Diagnosis
from fitgrade.runtime.frozen import Case
from fitgrade.runtime.judging.judge import distance


@dataclass(frozen=True)
class AnswerPart:
    """One part of an answer beside the value that it is compared with."""

    actual: np.ndarray
    expected: np.ndarray
    tolerance: float
    case: Case

    def equals(self, transformed: np.ndarray, factor: float = 1.0) -> bool:
        """Whether the answer is this array, within the tolerance times `factor`."""
        return distance(self.actual, np.asarray(transformed)) <= self.tolerance * abs(factor)

    def is_near(self, transformed: np.ndarray, relative: float) -> bool:
        """Whether the answer is this array, within a share of its largest entry."""
        size = np.abs(1.0 * transformed[np.isfinite(transformed)]).max(initial=0)
        return bool(distance(self.actual, transformed) <= relative * size)


@dataclass(frozen=True)
class Pattern:
    """A transformation, and the diagnosis of an answer that it explains."""

    diagnosis: Diagnosis
    explains: Callable[[AnswerPart], bool]
    is_imprecision: bool = False
    """Whether it is a loss of digits, which may do anything to the hardest cases."""


_FLOAT32 = Diagnosis(
    "float32", "Your values have only single precision. Keep everything in float64.", 0.7
)
TRANSPOSED = Diagnosis(
    "transposed", "Your rows and columns are swapped. Which index runs down?", 0.65
)
_REVERSED = Diagnosis("reversed", "Your values come in the reverse order.", 0.65)
_REARRANGED = Diagnosis("rearranged", "Your values are in other places than those asked for.", 0.6)
_SIGN = Diagnosis(
    "sign_flipped",
    "Your values have the opposite sign. Which way round is a difference taken?",
    0.55,
)
_SQUARED = Diagnosis("squared", "Your values are squared. Is a square root missing?", 0.5)
_ROOT = Diagnosis(
    "square_root",
    "Your values are square roots of those asked for. Is a square missing, or a root too many?",
    0.5,
)
_ROUNDED = Diagnosis(
    "rounded", "Your values are rounded. Return them in full, and round only what you print.", 0.7
)
_FACTOR = Diagnosis(
    "constant_factor",
    "Your values are off by a constant factor. Check the constant in front.",
    0.55,
)
_SLIGHTLY_OFF = Diagnosis(
    "slightly_off",
    "Your values agree in their first digits only. Does a small constant added for safety, a "
    "rounded constant, or a loop that stops early change the rest?",
    0.7,
)


def patterns_for(sample: AnswerPart) -> Iterator[Pattern]:
    """The transformations that explain one wrong part, the most specific first."""
    return (pattern for pattern in _candidates(sample) if pattern.explains(sample))


def _candidates(sample: AnswerPart) -> Iterator[Pattern]:
    actual, expected = sample.actual, sample.expected
    if actual.shape == expected.shape[::-1] and actual.ndim > 1:
        yield Pattern(TRANSPOSED, lambda p: p.equals(p.expected.T))
    if actual.shape != expected.shape:
        yield from _extra_or_missing()
        return
    if expected.dtype == bool or actual.dtype == bool:
        return
    for axis in (-1, 0)[: actual.ndim]:
        yield Pattern(_REVERSED, partial(_is_reversed, axis))
    if expected.dtype.kind != "f":
        return
    if sample.is_near(expected, 1e-2):
        yield Pattern(_FLOAT32, _is_float32, is_imprecision=True)
        if (decimals := _decimals(actual)) is not None:
            yield Pattern(
                _ROUNDED,
                lambda p: p.equals(np.round(1.0 * p.expected, decimals)),
                is_imprecision=True,
            )
        yield Pattern(_SLIGHTLY_OFF, lambda p: p.is_near(p.expected, 1e-3), is_imprecision=True)
    if expected.size > 3:
        yield Pattern(_REARRANGED, _is_rearranged)
    yield from _factors(sample)
    yield Pattern(_SQUARED, lambda p: p.is_near(np.square(1.0 * p.expected), 1e-8))
    yield Pattern(_ROOT, lambda p: p.is_near(np.sqrt(np.abs(p.expected)), 1e-8))


def _extra_or_missing() -> Iterator[Pattern]:
    for words, axis in (("column", -1), ("row", 0)):
        for end, cut in (("first", slice(1, None)), ("last", slice(-1))):
            hint = f"Your result has a {words} or entry too many: the {end} one."
            yield Pattern(Diagnosis(f"extra_{words}", hint, 0.55), partial(_has_extra, axis, cut))
            hint = f"Your result lacks its {end} {words} or entry."
            yield Pattern(Diagnosis(f"missing_{words}", hint, 0.55), partial(_lacks, axis, cut))


def _factors(sample: AnswerPart) -> Iterator[Pattern]:
    if not sample.expected.any():
        return
    largest = np.abs(sample.expected).argmax()
    ratio = float(f"{sample.actual.flat[largest] / sample.expected.flat[largest]:.12g}")
    if (
        not 0 < abs(ratio) < np.inf
        or abs(ratio - 1) < 1e-3
        or not _is_scaled(lambda p: ratio, sample)
    ):
        return
    yield Pattern(_SIGN, partial(_is_scaled, lambda p: -1.0))
    detail = f"You give {ratio:.4g} times what you should."
    yield Pattern(replace(_FACTOR, detail=detail), partial(_is_scaled, lambda p: ratio))
    for name, value in sample.case.call.inputs.items():
        for axis in range(np.ndim(value)):
            for words, power in (("multiplied", 1), ("divided", -1)):
                size = partial(_size_of, name, axis, power)
                rest = float(f"{ratio / size(sample):.12g}")
                hint = f"Your values are {words} by {size_in_words(name, np.ndim(value), axis)}"
                hint += (
                    ". Sum or mean?"
                    if rest == 1
                    else ", and by a constant. Sum or mean, and which factor in front?"
                )
                if abs(rest) in (0.5, 1, 2):
                    factor = partial(lambda rest, size, part: rest * size(part), rest, size)
                    worth = 0.55 if rest == 1 else 0.5 if rest > 0 else 0.35
                    yield Pattern(
                        Diagnosis(
                            "factor_of_size", hint + " Check the sign too." * (rest < 0), worth
                        ),
                        partial(_is_scaled, factor),
                    )


def size_in_words(name: str, axes: int, axis: int) -> str:
    """The length of one axis of an input, as a hint says it."""
    return f"the number of {('rows', 'columns')[axis > 0] if axes > 1 else 'entries'} of `{name}`"


def _size_of(name: str, axis: int, power: int, pair: AnswerPart) -> float:
    shape = np.shape(pair.case.call.inputs.get(name, 0))
    return float(shape[axis]) ** power if axis < len(shape) and shape[axis] else 1.0


def _decimals(values: np.ndarray) -> int | None:
    return next((n for n in range(15) if (np.round(values, n) == values).all()), None)


def _is_scaled(factor_of: Callable[[AnswerPart], float], pair: AnswerPart) -> bool:
    factor = factor_of(pair)
    return pair.expected.dtype != bool and pair.equals(factor * pair.expected, factor)


def _is_reversed(axis: int, pair: AnswerPart) -> bool:
    return pair.equals(np.flip(pair.expected, axis) if pair.expected.ndim else pair.expected)


def _is_rearranged(pair: AnswerPart) -> bool:
    actual, expected = (np.sort(values, axis=None) for values in (pair.actual, pair.expected))
    return pair.actual.shape == pair.expected.shape and distance(actual, expected) <= pair.tolerance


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
        return pair.is_near(pair.expected, 1e-3)
    is_rounded = (np.round(pair.actual.astype(float), 4) == pair.actual).all()
    if is_rounded and not pair.equals(pair.expected):
        return False  # 2.5 fits in a float32 too
    return pair.is_near(pair.expected, 1e-4) and bool(
        (pair.actual.astype(np.float32) == pair.actual).all()
    )
