"""The design matrix solutions against scikit-learn, mpmath and their defining properties."""

import mpmath
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from reference.design_matrix.solution import (
    build_Phi,
    concept_bowl,
    concept_columns,
    error_surface,
    fourier_basis,
    gaussian_basis,
    predict_linear,
    sigmoid_basis,
    sum_squares_error,
)
from sklearn.linear_model import LinearRegression
from sklearn.metrics import mean_squared_error
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.preprocessing import PolynomialFeatures
from support import repeatable

pytestmark = pytest.mark.quick
generators = st.integers(0, 2**32 - 1).map(np.random.default_rng)
sizes = st.integers(1, 8)


def precisely(entry, rows, columns):
    with mpmath.workdps(50):
        return [[float(entry(mpmath.mpf(a), mpmath.mpf(b))) for b in columns] for a in rows]


@pytest.mark.parametrize("shape", [(20, 3), (4, 4), (2, 6), (5, 1)])
def test_predictions_and_error_match_scikit_learn(shape):
    rng = np.random.default_rng(0)
    X, new = rng.normal(size=(2, *shape))
    t = rng.normal(size=len(X))
    model = LinearRegression().fit(X, t)
    w = np.r_[model.intercept_, model.coef_]
    assert_allclose(predict_linear(new, w), model.predict(new), atol=1e-12)
    Phi = PolynomialFeatures(1).fit_transform(new)
    expected = len(t) / 2 * mean_squared_error(t, model.predict(new))
    assert_allclose(sum_squares_error(w, Phi, t), expected, rtol=1e-12)


@pytest.mark.parametrize("bias", [True, False])
def test_powers_match_scikit_learn(bias):
    x = np.array([1.5, 0.0, -2.0, 0.3])
    expected = PolynomialFeatures(6, include_bias=bias).fit_transform(x[:, None])
    assert_allclose(build_Phi(x, 7, bias=bias), expected, rtol=1e-14)


@pytest.mark.parametrize("container", [list, np.int8, np.int64])
def test_integer_powers_do_not_overflow(container):
    x = [100, -7, 0]
    expected = [[float(a**j) for j in range(25)] for a in x]
    assert_allclose(build_Phi(container(x), 25), expected, rtol=1e-14)


def test_gaussians_match_scikit_learn():
    x, centers = np.linspace(-1, 1, 7), np.array([0.4, -0.9, 0.0])
    expected = rbf_kernel(x[:, None], centers[:, None], gamma=1 / (2 * 0.3**2))
    assert_allclose(gaussian_basis(x, centers, 0.3), expected, rtol=1e-12)


@pytest.mark.parametrize(("scale", "offset"), [(1, 0), (1e10, 0), (1e-10, 0), (1, 1e8)])
def test_bumps_and_steps_match_mpmath(scale, offset):
    x = offset + scale * np.array([-9.0, -0.2, 0.5, 3.0])
    centers, s = offset + scale * np.array([0.5, -1.0]), 0.7 * scale
    bumps = precisely(lambda a, mu: mpmath.exp(-(((a - mu) / s) ** 2) / 2), x, centers)
    steps = precisely(lambda a, mu: mpmath.sigmoid((a - mu) / s), x, centers)
    assert_allclose(gaussian_basis(x, centers, s), bumps, rtol=1e-13)
    assert_allclose(sigmoid_basis(x, centers, s), steps, rtol=1e-13)


def test_sigmoid_saturates_without_overflow():
    with np.errstate(over="raise", invalid="raise"):
        Phi = sigmoid_basis(np.array([-1e200, -800, 0, 800, 1e200]), np.zeros(1), 1.0)
    assert_allclose(Phi[:, 0], [0, 0, 0.5, 1, 1], rtol=1e-15)


def test_waves_match_mpmath():
    x = np.array([-2.7, 0.0, 0.25, 1.0])
    Phi = fourier_basis(x, 5)
    for columns, wave in [(Phi[:, 0::2], mpmath.sin), (Phi[:, 1::2], mpmath.cos)]:
        expected = precisely(lambda a, j, f=wave: f(mpmath.pi * j * a), x, range(1, 6))
        assert_allclose(columns, expected, atol=1e-13)


@repeatable
@given(sizes)
def test_waves_are_orthogonal_over_one_period(J):
    Phi = fourier_basis(np.linspace(-1, 1, 32, endpoint=False), J)
    assert_allclose(Phi.T @ Phi, 16 * np.eye(2 * J), atol=1e-12)


@repeatable
@given(generators, sizes, sizes, sizes)
def test_surface_is_the_quadratic_laid_out_like_meshgrid(rng, n, n0, n1):
    Phi, t = rng.normal(size=(n, 2)), rng.normal(size=n)
    w0_grid, w1_grid = rng.normal(size=n0), rng.normal(size=n1)
    W = np.stack(np.meshgrid(w0_grid, w1_grid), axis=-1)
    expected = 0.5 * np.einsum("ija,ab,ijb->ij", W, Phi.T @ Phi, W) - W @ Phi.T @ t + t @ t / 2
    assert_allclose(error_surface(Phi, t, w0_grid, w1_grid), expected, atol=1e-11)


@repeatable
@given(generators, sizes)
def test_key_of_the_bowl_question(rng, m):
    Phi, t, step = rng.normal(size=(20, m)), rng.normal(size=20), rng.normal(size=m)
    best = LinearRegression(fit_intercept=False).fit(Phi, t).coef_
    bottom, near, far = (sum_squares_error(best + k * step, Phi, t) for k in (0, 1, -3))
    assert (far - bottom) / (near - bottom) == pytest.approx((concept_bowl - 5) / (8 - 5))


def test_key_of_the_columns_question():
    x = np.linspace(-1, 1, 50)
    blocks = [build_Phi(x, 6), gaussian_basis(x, np.arange(7.0), 1.0), fourier_basis(x, 4)]
    assert np.hstack(blocks).shape[1] == concept_columns
