"""What an author imports. docs/authoring.md is the guide."""

from fitgrade.authoring.assignment import Assignment
from fitgrade.authoring.questions import as_is, draws
from fitgrade.authoring.variants import alternative, mistake
from fitgrade.runtime.frozen import Limits
from fitgrade.runtime.kinds.arrays import Basis, Sparse, Tuple
from fitgrade.runtime.kinds.base import Kind
from fitgrade.runtime.kinds.distribution import Distribution
from fitgrade.runtime.kinds.plots import Panels, Plot
from fitgrade.runtime.kinds.tables import Table

__all__ = [
    "Assignment",
    "Basis",
    "Distribution",
    "Kind",
    "Limits",
    "Panels",
    "Plot",
    "Sparse",
    "Table",
    "Tuple",
    "alternative",
    "as_is",
    "draws",
    "mistake",
]
