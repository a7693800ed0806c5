"""The part of fitgrade that students receive: run a notebook, observe, judge, give feedback.

Releases copy this package unchanged, so it imports nothing from the rest of fitgrade.
"""

from fitgrade.runtime.notebook.grader import Grader
from fitgrade.runtime.notebook.live import require

__all__ = ["Grader", "require"]
