"""The part of fitgrade that students receive: run a notebook, observe, judge, give feedback.

Releases copy this package unchanged, so it imports nothing from the rest of fitgrade.
"""

from .grader import Grader
from .live import require

__all__ = ["Grader", "require"]
