"""Measure a tolerance from how far right answers disagree."""

import math
from dataclasses import dataclass

import numpy as np

from fitgrade.authoring.questions import CaseSpec, QuestionSpec
from fitgrade.runtime.frozen import Call
from fitgrade.runtime.kinds.concept import Concept
from fitgrade.runtime.values.model import Value

SAFETY = 100
LEAST_SAFETY = 10
TIGHTEST = 1e-10
LOOSEST = 1e-3
UNMEASURED = 1e-6
"""The tolerance where no alternative shows how far right answers can differ."""
_SINGLE_PRECISION = 1e-5


@dataclass(frozen=True)
class Tolerance:
    """The error that one part of an answer may have, and the scale that it is relative to."""

    absolute: float
    scale: float = 1.0
    objection: str = ""
    """Why no fair tolerance exists, where none does."""


def tolerance(
    spec: QuestionSpec,
    case: CaseSpec,
    call: Call,
    part: str,
    expected: Value,
    spread: float,
    has_alternatives: bool,
) -> Tolerance:
    """The tolerance of one part. `spread` is the widest disagreement among right answers."""
    if isinstance(spec.kind, Concept):
        return Tolerance(spec.accuracy * (1 + 1e-9))  # a key ± the distance is itself rounded
    if not isinstance(expected, np.ndarray) or expected.dtype.kind != "f":
        return Tolerance(0.0, objection="its exact answer changes under rounding" * (spread > 0))
    scale = _scale(spec, case, call, part, expected)
    least = max(TIGHTEST, spec.accuracy or (0 if has_alternatives else UNMEASURED))
    least = max(least, _SINGLE_PRECISION if expected.dtype == np.float32 else 0)
    if case.tolerance is not None:
        relative, safety = max(case.tolerance, spec.accuracy), 1
    else:
        measured = min(SAFETY * spread / scale, LOOSEST)
        relative = max(least, 10.0 ** math.ceil(math.log10(max(measured, TIGHTEST)) - 1e-9))
        safety = LEAST_SAFETY
    objection = ""
    if relative > LOOSEST:
        objection = f"a tolerance of {relative:g} of the scale is looser than {LOOSEST:g}"
    elif safety * spread > relative * scale:
        objection = (
            f"right answers differ by {spread / scale:.1e} of the scale. Make the case better "
            "conditioned or, if the answer is nearly zero by design, give it a .scale(...)"
        )
    return Tolerance(relative * scale, scale, objection)


def _scale(
    spec: QuestionSpec, case: CaseSpec, call: Call, part: str, expected: np.ndarray
) -> float:
    finite = np.abs(expected[np.isfinite(expected)])
    own = math.hypot(*finite) if spec.norm == "euclidean" else float(finite.max(initial=0))
    scale = max(own, case.least_scales.get("", 0), case.least_scales.get(part, 0))
    if scale > 1e-290:
        return scale
    # An answer of zero has no scale of its own. The smallest input's is the strictest choice.
    arrays = [value for value in call.inputs.values() if isinstance(value, np.ndarray)]
    return min([1.0, *(float(np.abs(value).max()) for value in arrays if value.any())])
