"""Kinds of answer. An assignment's own `kinds.py` imports what it needs from here."""

from fitgrade.runtime.kinds.arrays import Basis, Sparse, Tuple
from fitgrade.runtime.kinds.base import RESULT, Kind, Mismatch, array_like
from fitgrade.runtime.kinds.concept import Concept
from fitgrade.runtime.kinds.plots import Plot
from fitgrade.runtime.values import describe, to_plain

__all__ = [
    "RESULT",
    "Basis",
    "Concept",
    "Kind",
    "Mismatch",
    "Plot",
    "Sparse",
    "Tuple",
    "array_like",
    "describe",
    "to_plain",
]
