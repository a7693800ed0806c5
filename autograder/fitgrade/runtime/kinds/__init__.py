"""Kinds of answer. An assignment's own `kinds.py` imports what it needs from here."""

from fitgrade.runtime.kinds.arrays import Basis, Sparse, Tuple
from fitgrade.runtime.kinds.base import RESULT, Kind, array_like
from fitgrade.runtime.kinds.concept import Concept
from fitgrade.runtime.kinds.distribution import Distribution
from fitgrade.runtime.kinds.plots import Panels, Plot
from fitgrade.runtime.kinds.tables import Table
from fitgrade.runtime.problems import Mismatch
from fitgrade.runtime.values.model import describe
from fitgrade.runtime.values.plain import to_plain

__all__ = [
    "RESULT",
    "Basis",
    "Concept",
    "Distribution",
    "Kind",
    "Mismatch",
    "Panels",
    "Plot",
    "Sparse",
    "Table",
    "Tuple",
    "array_like",
    "describe",
    "to_plain",
]
