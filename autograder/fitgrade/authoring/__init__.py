"""What an author imports. docs/authoring.md is the guide."""

from fitgrade.authoring.questions import Assignment, as_is, draws
from fitgrade.authoring.variants import alternative, mistake
from fitgrade.runtime.frozen import Limits
from fitgrade.runtime.kinds.arrays import Basis, Sparse, Tuple
from fitgrade.runtime.kinds.base import Kind
from fitgrade.runtime.kinds.plots import Plot

__all__ = [
    "Assignment",
    "Basis",
    "Kind",
    "Limits",
    "Plot",
    "Sparse",
    "Tuple",
    "alternative",
    "as_is",
    "draws",
    "mistake",
]
