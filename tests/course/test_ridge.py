"""The ridge answers against scikit-learn, high precision and the properties that define them."""

import matplotlib.pyplot as plt
import mpmath
import numpy as np
import pytest
from assignments.matrices import conditioned
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from reference.ridge import solution
from reference.ridge.solution import (
    LeastSquaresRegression,
    RidgeRegression,
    plot_path,
    ridge,
    ridge_path,
    select_lambda,
    standardize,
)
from sklearn.linear_model import LinearRegression, Ridge, RidgeCV
from sklearn.model_selection import PredefinedSplit
from sklearn.preprocessing import StandardScaler
from support import repeatable

pytestmark = pytest.mark.quick
seeds, sizes, penalties = st.integers(0, 2**32 - 1), st.integers(1, 9), st.floats(1e-3, 1e3)


def data(seed, n, d):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, d)) + rng.uniform(-2, 2, d)
    return X, X @ rng.normal(size=d) + 3 + 2 * rng.normal(size=n)


def test_standardize_agrees_with_scikit_learn():
    train, test = np.split(data(0, 12, 4)[0] * [1e-10, 1, 1e10, 1], [8])
    train[:, 3] = 2.0
    scaler = StandardScaler().fit(train)
    for ours, raw in zip(standardize(train, test), (train, test), strict=True):
        assert_allclose(ours, scaler.transform(raw), atol=1e-13)


@pytest.mark.parametrize("shape", [(20, 5), (4, 9), (1, 1)])
def test_path_agrees_with_scikit_learn(shape):
    Phi, t = data(1, *shape)
    lambdas = np.array([3.0, 0.01, 100.0, 3.0])
    expected = [Ridge(alpha=lam, fit_intercept=False).fit(Phi, t).coef_ for lam in lambdas]
    assert_allclose(ridge_path(Phi, t, lambdas), expected, rtol=1e-9)


@pytest.mark.parametrize("lam", [0.0, 1e-8, 1.0])
def test_ridge_keeps_eleven_digits_at_the_conditioning_limit(lam):
    rng = np.random.default_rng(2)
    Phi, t = conditioned(rng, 12, 5, 1e4), rng.normal(size=12)
    with mpmath.workdps(60):
        A = mpmath.matrix(Phi.tolist())
        exact = mpmath.lu_solve(A.T * A + lam * mpmath.eye(5), A.T * mpmath.matrix(t.tolist()))
    expected = np.array([float(value) for value in exact])
    assert np.linalg.norm(ridge(Phi, t, lam) - expected) < 1e-11 * np.linalg.norm(expected)


@repeatable
@given(seeds, sizes, sizes, penalties)
def test_the_gradient_vanishes(seed, n, m, lam):
    Phi, t = data(seed, n, m)
    w = ridge(Phi, t, lam)
    assert_allclose(Phi.T @ (t - Phi @ w), lam * w, atol=1e-10)


@repeatable
@given(seeds, sizes, sizes, penalties, st.sampled_from([1e-10, 1e10]))
def test_a_change_of_units_only_rescales_the_weights(seed, n, m, lam, unit):
    Phi, t = data(seed, n, m)
    assert_allclose(unit * ridge(unit * Phi, t, lam * unit**2), ridge(Phi, t, lam), atol=1e-10)


@repeatable
@given(seeds, sizes, sizes)
def test_ridge_tends_to_the_shortest_least_squares_solution(seed, n, m):
    rng = np.random.default_rng(seed)
    Phi, t = conditioned(rng, n, m, 10), rng.normal(size=n)
    assert_allclose(ridge(Phi, t, 1e-12), np.linalg.pinv(Phi) @ t, atol=1e-7)


@repeatable
@given(seeds, sizes, sizes)
def test_a_stronger_penalty_trades_fit_for_shorter_weights(seed, n, m):
    Phi, t = data(seed, n, m)
    path = ridge_path(Phi, t, np.geomspace(0.01, 100, 6))
    assert np.all(np.diff(np.linalg.norm(path, axis=1)) < 0)
    assert np.all(np.diff(np.linalg.norm(t - path @ Phi.T, axis=1)) > 0)


@pytest.mark.parametrize("fit_bias", [True, False])
@pytest.mark.parametrize(("shape", "tau"), [((20, 5), 2.0), ((4, 9), 0.3), ((20, 5), 0.0)])
def test_estimators_agree_with_scikit_learn(shape, tau, fit_bias):
    X, t = data(3, *shape)
    ours = RidgeRegression(tau, fit_bias) if tau else LeastSquaresRegression(fit_bias)
    theirs = Ridge(alpha=tau) if tau else LinearRegression()
    theirs.set_params(fit_intercept=fit_bias).fit(X, t)
    assert ours.fit(X, t) is ours
    assert_allclose(ours.w, theirs.coef_, rtol=1e-9)
    assert_allclose(ours.bias, theirs.intercept_, rtol=1e-9)
    assert_allclose(ours.predict(X + 1), theirs.predict(X + 1), rtol=1e-9)


@repeatable
@given(seeds, sizes, sizes, penalties)
def test_shifting_the_data_moves_only_the_bias(seed, n, d, tau):
    X, t = data(seed, n, d)
    before, after = RidgeRegression(tau).fit(X, t), RidgeRegression(tau).fit(X - 5, t + 20)
    assert_allclose(after.w, before.w, atol=1e-9)
    assert_allclose(after.predict(X - 5), before.predict(X) + 20, atol=1e-9)


@pytest.mark.parametrize("fit_bias", [True, False])
def test_an_assigned_bias_lasts_until_the_next_fit(fit_bias):
    X, t = data(4, 8, 3)
    model = RidgeRegression(1.0, fit_bias).fit(X, t)
    fitted = model.predict(X)
    model.bias += 2.0
    assert_allclose(model.predict(X), fitted + 2.0)
    assert_allclose(model.fit(X, t).predict(X), fitted)


@pytest.mark.parametrize("seed", range(3))
def test_select_lambda_agrees_with_scikit_learn(seed):
    X, t = data(seed, 20, 5)
    lambdas = np.array([3.0, 0.1, 30.0, 1.0, 10.0, 0.3])
    split = PredefinedSplit([-1] * 8 + [0] * 12)
    search = RidgeCV(alphas=lambdas, cv=split, scoring="neg_mean_squared_error").fit(X, t)
    assert select_lambda(X[:8], t[:8], X[8:], t[8:], lambdas) == search.alpha_


def test_plot_path_keeps_each_weight_with_its_penalty():
    ax = plot_path(np.array([10.0, 0.1, 1.0]), np.array([[1.0, -1.0], [3.0, -3.0], [2.0, -2.0]]))
    plt.close(ax.figure)
    assert (ax.get_xscale(), ax.get_yscale()) == ("log", "linear")
    assert ax.get_xlabel() and ax.get_ylabel()
    assert_array_equal(
        [line.get_xydata() for line in ax.lines],
        [[[0.1, 3], [1, 2], [10, 1]], [[0.1, -3], [1, -2], [10, -1]]],
    )


def test_the_numbers_worked_by_hand_in_the_notebook():
    Phi, t = np.array([[1.0, 0], [1, 1], [1, 2]]), np.array([1.0, 3, 2])
    expected = [[1.5, 0.5], [1, 2 / 3], [9 / 13, 8 / 13]]
    assert_allclose(ridge_path(Phi, t, np.array([0.0, 1, 3])), expected)
    X, t = np.array([[1.0], [2], [3]]), np.array([3.0, 5, 7])
    for tau, w, bias in [(0, 2, 1), (2, 1, 3), (6, 0.5, 4), (18, 0.2, 4.6)]:
        model = RidgeRegression(tau).fit(X, t)
        assert_allclose([*model.w, model.bias], [w, bias])
    assert_allclose(ridge(np.ones((2, 2)), np.array([3.0, 3.0]), 1.0), solution.concept_twins)
