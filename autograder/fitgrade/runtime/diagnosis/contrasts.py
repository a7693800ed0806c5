"""Diagnose an answer by what its failing cases have in common, and its passing ones lack."""

from collections import defaultdict
from collections.abc import Iterator, Sequence, Set
from weakref import WeakKeyDictionary

import numpy as np

from fitgrade.runtime.diagnosis.diagnosis import Diagnosis
from fitgrade.runtime.frozen import Case
from fitgrade.runtime.judging.judge import JudgedCase

_TINY, _HUGE, _ILL_CONDITIONED = 1e-3, 1e6, 1e3
_LARGEST_FACTORISED = 100_000
_KNOWN_TRAITS: WeakKeyDictionary[Case, list[Diagnosis]] = WeakKeyDictionary()
ABSOLUTE_THRESHOLD = Diagnosis(
    "absolute_threshold",
    "The same data in other units change your answer in a way that they should not. A fixed "
    "small number, as a threshold, a guard or inside `isclose`, is large beside tiny data.",
    0.65,
)


def depends_on_units(judged: Sequence[JudgedCase], failing: Set[str]) -> bool:
    """Whether a case fails, although the same data in ordinary units do not."""
    others = {item.case.name for item in judged} - failing
    return any(item.case.rescales in others for item in judged if item.case.name in failing)


def common_trait(
    judged: Sequence[JudgedCase], failing: Set[str], least_share: float
) -> Diagnosis | None:
    """A trait that all the failing cases have, where this share of the cases with it fail."""
    if len(judged) - len(failing) < 2:
        return None
    having = defaultdict(set)
    for item in judged:
        for trait in _traits_of(item.case):
            having[trait].add(item.case.name)
    shares = {
        trait: len(failing) / len(cases)
        for trait, cases in having.items()
        if failing <= cases and len(judged) - len(cases) >= 3
    }
    best = max(shares, key=shares.__getitem__, default=None)
    return (
        best
        if best and shares[best] >= (0.1 if best.name == "extreme_scale" else least_share)
        else None
    )


def _traits_of(case: Case) -> list[Diagnosis]:
    if case not in _KNOWN_TRAITS:
        with np.errstate(all="ignore"):
            _KNOWN_TRAITS[case] = list(_traits(case))
    return _KNOWN_TRAITS[case]


def _trait(name: str, where: str, worth: float, question: str = "") -> Diagnosis:
    return Diagnosis(name, f"Your code goes wrong where {where}. {question}".strip(), worth)


def _traits(case: Case) -> Iterator[Diagnosis]:
    """The traits of a case's inputs. Of two that fit alike, the earlier is the likelier cause."""
    inputs = case.call.inputs
    arrays = {
        name: value
        for name, value in inputs.items()
        if isinstance(value, np.ndarray) and value.dtype.kind in "fi" and value.size
    }
    for name, value in inputs.items():
        if isinstance(value, int | float) and not isinstance(value, bool) and value == 0:
            yield _trait(
                "zero_argument", f"`{name}` is 0", 0.85, "Is 0 taken for false, or divided by?"
            )
        if f"{name}={name}" in case.call.script and value is not None:
            given = value if isinstance(value, bool) else "given"
            yield _trait("optional_argument", f"`{name}` is {given}", 0.55)
    sizes = [np.abs(value).max(axis=0) for value in arrays.values() if value.ndim]
    if any(((size > 0) & (size < _TINY) | (size > _HUGE)).any() for size in sizes):
        yield _trait(
            "extreme_scale",
            "the data are tiny or huge",
            0.7,
            "Is a fixed number used as a threshold or a guard, or can something underflow, "
            "overflow or cancel?",
        )
    for name, value in inputs.items():
        if isinstance(value, list):
            yield _trait("list_input", f"`{name}` is a plain list", 0.75)
        elif isinstance(value, int | float) and not isinstance(value, bool):
            yield _trait("number_input", f"`{name}` is a single number", 0.7)
            if value == 1 and isinstance(value, int):
                yield _trait("size_one", f"`{name}` is 1", 0.85)
    for name, value in arrays.items():
        if "\n" not in case.call.script:  # a script's inputs differ from case to case
            yield _trait("array_input", f"`{name}` is an array", 0.5)
        yield from _array_traits(name, value)


def _array_traits(name: str, value: np.ndarray) -> Iterator[Diagnosis]:
    if value.dtype.kind == "i":
        yield _trait("integer_input", f"`{name}` holds integers", 0.8)
    if not value.any():
        yield _trait("all_zeros", f"`{name}` is all zeros", 0.85)
    if 1 in value.shape:
        yield _trait(
            "size_one",
            f"`{name}` has only one {'row or column' if value.ndim > 1 else 'entry'}",
            0.85,
        )
    if value.ndim == 1:
        if np.ptp(value) == 0:
            yield _trait("constant_input", f"all the entries of `{name}` are equal", 0.8)
        if len(np.unique(value)) < len(value):
            yield _trait("repeated_values", f"a value occurs twice in `{name}`", 0.85)
    if (value == 0).any():
        yield _trait("zero_entry", f"`{name}` holds a zero", 0.85)
    if value.ndim == 2 and value.size < _LARGEST_FACTORISED and np.isfinite(value).all():
        yield from _matrix_traits(name, value)


def _matrix_traits(name: str, matrix: np.ndarray) -> Iterator[Diagnosis]:
    rows, columns = matrix.shape
    if not matrix.any(axis=0).all():
        yield _trait("zero_column", f"`{name}` has a column of zeros", 0.8)
    if (np.ptp(matrix, axis=0) == 0).any():
        yield _trait("constant_column", f"`{name}` has a constant column", 0.8)
    if rows < columns:
        yield _trait("wide_matrix", f"`{name}` has more columns than rows", 0.7)
    if rows != columns:
        yield _trait("not_square", f"`{name}` is not square", 0.4, "Is a transpose missing?")
    singular = np.linalg.svd(matrix, compute_uv=False)
    rank = np.linalg.matrix_rank(matrix)
    if rank and singular[0] > _ILL_CONDITIONED * singular[rank - 1]:
        yield _trait(
            "ill_conditioned",
            f"`{name}` is ill conditioned",
            0.5,
            "Which step loses the digits, or which threshold is too high?",
        )
    if rank < columns:
        yield _trait("dependent_columns", f"the columns of `{name}` are dependent", 0.5)
