"""The lasso's model answers, against scikit-learn, mpmath and the optimality conditions."""

import itertools
import runpy
from pathlib import Path

import matplotlib
import mpmath
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from reference.lasso.solution import (
    concept_alpha,
    coordinate_update,
    lambda_max,
    lasso,
    lasso_objective,
    lasso_path,
    soft_threshold,
)
from sklearn.linear_model import Lasso, Ridge, lars_path
from support import repeatable

pytestmark = pytest.mark.quick
seeds = st.integers(0, 2**32 - 1)
TEMPLATES = Path(__file__).parents[2] / "student_template"


def problem(seed, n=20, m=5):
    rng = np.random.default_rng(seed)
    Phi = (rng.normal(size=(n, m)) + 0.5 * rng.normal(size=(n, 1))) * rng.uniform(0.5, 3, m)
    return Phi, 3 * rng.normal(size=n)


def scikit_lasso(Phi, t, alpha):
    return Lasso(alpha, fit_intercept=False, tol=1e-14, max_iter=100_000).fit(Phi, t).coef_


def best_over_all_sign_patterns(Phi, t, lam):
    Phi, t = mpmath.matrix(Phi.tolist()), mpmath.matrix(t.tolist())
    candidates = [mpmath.zeros(Phi.cols, 1)]
    for signs in itertools.product((-1, 0, 1), repeat=Phi.cols):
        if any(signs):
            pick = mpmath.matrix([np.eye(Phi.cols)[j].tolist() for j in np.flatnonzero(signs)])
            active = Phi * pick.T
            right = active.T * t - lam * pick * mpmath.matrix(signs)
            candidates.append(pick.T * mpmath.lu_solve(active.T * active, right))
    scored = [(mpmath.norm(t - Phi * w) ** 2 / 2 + lam * mpmath.norm(w, 1), w) for w in candidates]
    value, w = min(scored, key=lambda pair: pair[0])
    return float(value), np.array([float(weight) for weight in w])


@pytest.mark.parametrize(("n", "m"), [(30, 8), (6, 6), (5, 12), (4, 1)])
@pytest.mark.parametrize("share", [0.1, 0.6])
def test_lasso_matches_scikit_learn(n, m, share):
    Phi, t = problem(1, n, m)
    lam = share * lambda_max(Phi, t)
    w, expected = lasso(Phi, t, lam), scikit_lasso(Phi, t, lam / n)
    np.testing.assert_allclose(w, expected, rtol=0, atol=1e-8)
    np.testing.assert_array_equal(w == 0, expected == 0)


def test_path_and_lambda_max_match_least_angle_regression():
    Phi, t = problem(2)
    alphas, _, knots = lars_path(Phi, t, method="lasso")
    assert lambda_max(Phi, t) == pytest.approx(len(t) * alphas[0], rel=1e-12)
    # The path is straight between its knots.
    order = np.roll(np.arange(len(alphas) - 1), 2)
    lambdas = len(t) * (alphas[1:] + alphas[:-1])[order] / 2
    expected = (knots[:, 1:] + knots[:, :-1]).T[order] / 2
    np.testing.assert_allclose(lasso_path(Phi, t, lambdas), expected, rtol=0, atol=1e-8)


@pytest.mark.parametrize("share", [0.02, 0.5])
def test_lasso_and_objective_match_a_50_digit_search(share):
    Phi, t = problem(3, 6, 3)
    lam = share * lambda_max(Phi, t)
    with mpmath.workdps(50):
        value, expected = best_over_all_sign_patterns(Phi, t, lam)
    np.testing.assert_allclose(lasso(Phi, t, lam), expected, rtol=0, atol=1e-8)
    assert lasso_objective(expected, Phi, t, lam) == pytest.approx(value, rel=1e-14)


@repeatable
@given(seeds, st.floats(0.01, 1.5), st.sampled_from([1e-10, 1.0, 1e10]))
def test_solutions_meet_the_optimality_conditions(seed, share, scale):
    Phi, t = problem(seed)
    Phi[:, 2] = 0
    Phi, t = scale * Phi, scale * t
    lam = share * lambda_max(Phi, t)
    w = lasso(Phi, t, lam)
    overlaps = Phi.T @ (t - Phi @ w) / lam
    np.testing.assert_allclose(overlaps[w != 0], np.sign(w[w != 0]), rtol=0, atol=1e-6)
    assert np.all(np.abs(overlaps[w == 0]) <= 1 + 1e-6)
    assert w[2] == 0


@repeatable
@given(seeds)
def test_lambda_max_is_where_the_first_weight_enters(seed):
    Phi, t = problem(seed)
    critical = lambda_max(Phi, t)
    assert not lasso(Phi, t, critical).any()
    assert lasso(Phi, t, critical * (1 - 1e-9)).any()


@repeatable
@given(seeds, st.integers(0, 4), st.floats(0.1, 60))
def test_update_is_a_lasso_on_one_column(seed, j, lam):
    Phi, t = problem(seed)
    w = np.random.default_rng(seed).normal(size=5)
    rest = t - np.delete(Phi, j, axis=1) @ np.delete(w, j)
    expected = scikit_lasso(Phi[:, [j]], rest, lam / len(t))[0]
    assert coordinate_update(w, j, Phi, t, lam) == pytest.approx(expected, abs=1e-12)


@repeatable
@given(st.floats(-5, 5), st.floats(0, 5))
def test_soft_threshold_beats_every_point_of_a_grid(z, lam):
    w = np.append(np.linspace(-5, 5, 1001), soft_threshold(z, lam))
    heights = (w - z) ** 2 / 2 + lam * np.abs(w)
    assert heights[-1] <= heights.min() + 1e-12


def test_the_examples_worked_in_the_notebook():
    Phi, t = np.array([[1.0, 0], [1, 1], [0, 1]]), np.array([4.0, 3, -2])
    w = np.array([2.0, -1])
    assert lasso_objective(w, Phi, t, 1.5) == 9
    assert lambda_max(Phi, t) == 7
    assert coordinate_update(w, 0, Phi, t, 1.0) == 3.5
    path = lasso_path(Phi, t, np.array([8, 3, 5 / 3, 1]))
    np.testing.assert_allclose(path, [[0, 0], [2, 0], [8 / 3, 0], [10 / 3, -2 / 3]], atol=1e-9)


def test_the_key_for_alpha_reproduces_lambda_6():
    Phi, t = problem(4, 40, 8)
    np.testing.assert_allclose(scikit_lasso(Phi, t, concept_alpha), lasso(Phi, t, 6), atol=1e-8)


def test_the_table_shows_true_ridge_weights_and_the_right_zeros(monkeypatch):
    monkeypatch.syspath_prepend(TEMPLATES / "common")
    with matplotlib.rc_context():
        figures = runpy.run_path(str(TEMPLATES / "lasso" / "figures.py"))
    Phi, t, _, _ = figures["simulated"]()
    lam = figures["TABLE_LAMBDA"]
    ridge = Ridge(lam, fit_intercept=False).fit(Phi, t).coef_
    np.testing.assert_allclose(figures["RIDGE_WEIGHTS"], ridge, rtol=0, atol=5e-4)
    np.testing.assert_array_equal(lasso(Phi, t, lam) == 0, figures["TRUE_WEIGHTS"] == 0)
