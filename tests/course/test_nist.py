"""The model answers against NIST's certified results for linear least squares."""

import json
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose
from reference.normal_equations.solution import solve_qr
from reference.r_squared.solution import r_squared

STRD = Path(__file__).resolve().parents[3] / "shared" / "strd"
NAMES = ["Filip", "Longley", "NoInt1", "NoInt2", "Norris", "Pontius"]
NAMES += [f"Wampler{number}" for number in range(1, 6)]

pytestmark = pytest.mark.skipif(not STRD.is_dir(), reason="no shared/strd beside the repository")


def design_matrix(data):
    x = np.array(data["x"])
    if data["model"] == "polynomial":
        return np.vander(x, data["degree"] + 1, increasing=True)
    return np.column_stack([np.ones(len(x)), x]) if data["intercept"] else x


@pytest.mark.parametrize("name", NAMES)
def test_certified_digits(name):
    data = json.loads((STRD / f"{name}.json").read_text(encoding="utf-8"))
    Phi, t = design_matrix(data), np.array(data["y"])
    w = solve_qr(Phi, t)
    # Without an intercept, NIST measures the fit against zero and not against the mean.
    score = r_squared(t, Phi @ w, baseline=None if data["intercept"] else 0)

    # Correct digits are −log10 of the relative error, and every coefficient must have them.
    rtol = 1e-7 if name == "Filip" else 1e-5
    assert_allclose(w, data["certified_coefficients"], rtol=rtol, atol=0)
    assert_allclose(score, data["certified_r_squared"], rtol=rtol, atol=0)
