"""What an author imports. docs/authoring.md is the guide."""

from ..runtime.frozen import Limits
from ..runtime.kinds import Basis, Kind, Sparse, Tuple
from ..runtime.plots import Plot
from .questions import Assignment, as_is, draws
from .variants import alternative, mistake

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
