"""The model answers against scikit-learn, mpmath and the geometry of least squares."""

import mpmath
import numpy as np
import pytest
from assignments.matrices import conditioned
from hypothesis import given
from hypothesis import strategies as st
from numpy.linalg import norm
from numpy.testing import assert_allclose
from reference.normal_equations.solution import (
    error_gradient,
    normal_system,
    project,
    solve_normal_equations,
    solve_qr,
)
from sklearn.linear_model import LinearRegression
from support import repeatable

EPS = np.finfo(float).eps
pytestmark = pytest.mark.quick
both_solvers = pytest.mark.parametrize("solve", [solve_normal_equations, solve_qr])


@st.composite
def problems(draw):
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    m = draw(st.integers(1, 6))
    n = m + draw(st.integers(0, 12))
    units = st.sampled_from([1.0, 1e-10, 1e10])
    Phi = conditioned(rng, n, m, draw(st.floats(1, 100)))
    return draw(units) * Phi, draw(units) * rng.normal(size=n)


def exact_weights(Phi, t):
    with mpmath.workdps(80):
        P = mpmath.matrix(Phi.tolist())
        return np.array([float(w) for w in mpmath.lu_solve(P.T * P, P.T * mpmath.matrix(t))])


def relative_error(found, exact):
    return norm(found - exact) / norm(exact)


def test_the_three_point_example():
    Phi, t = np.array([[1.0, 0], [1, 1], [1, 2]]), np.array([1.0, 3, 2])
    A, b = normal_system(Phi, t)
    assert A.tolist() == [[3, 3], [3, 5]]
    assert b.tolist() == [6, 7]
    assert error_gradient(np.array([2.0, 1]), Phi, t).tolist() == [3, 4]
    assert_allclose(solve_normal_equations(Phi, t), [1.5, 0.5], rtol=1e-13)
    assert_allclose(solve_qr(Phi, t), [1.5, 0.5], rtol=1e-13)
    assert_allclose(project(Phi, t), [[1.5, 2, 2.5], [-0.5, 1, -0.5]], rtol=1e-13)


def test_the_gradient_matches_mpmath_differentiation():
    rng = np.random.default_rng(0)
    Phi, t, w = rng.normal(size=(7, 3)), rng.normal(size=7), rng.normal(size=3)

    def error(*weights):
        residual = mpmath.matrix(t) - mpmath.matrix(Phi.tolist()) * mpmath.matrix(weights)
        return mpmath.norm(residual) ** 2 / 2

    with mpmath.workdps(40):
        slopes = [mpmath.diff(error, w.tolist(), order) for order in np.eye(3, dtype=int).tolist()]
    assert relative_error(error_gradient(w, Phi, t), np.array(slopes, dtype=float)) < 1e-14


@both_solvers
@repeatable
@given(problem=problems())
def test_weights_match_scikit_learn(solve, problem):
    expected = LinearRegression(fit_intercept=False).fit(*problem).coef_
    assert relative_error(solve(*problem), expected) < 1e-10


@pytest.mark.parametrize("cond", [1.0, 1e2, 1e4])
def test_noisy_fits_match_mpmath(cond):
    rng = np.random.default_rng(1)
    Phi, t = conditioned(rng, 15, 4, cond), rng.normal(size=15)
    w = exact_weights(Phi, t)
    assert relative_error(solve_normal_equations(Phi, t), w) < 50 * EPS * cond**2
    assert relative_error(solve_qr(Phi, t), w) < 50 * EPS * cond**2
    assert relative_error(project(Phi, t)[0], Phi @ w) < 50 * EPS * cond


@pytest.mark.parametrize("cond", [1e6, 1e8, 1e10])
def test_qr_does_not_square_the_condition_number(cond):
    rng = np.random.default_rng(2)
    Phi = conditioned(rng, 15, 5, cond)
    t = Phi @ rng.normal(size=5)
    assert relative_error(solve_qr(Phi, t), exact_weights(Phi, t)) < 10 * EPS * cond


def test_qr_solves_the_example_that_breaks_the_normal_equations():
    Phi, t = np.array([[1, 1], [1e-9, 0], [0, 1e-9]]), np.array([1, 3e-10, 7e-10])
    with pytest.raises(np.linalg.LinAlgError):
        solve_normal_equations(Phi, t)
    assert_allclose(solve_qr(Phi, t), [0.3, 0.7], rtol=1e-6)


@both_solvers
@repeatable
@given(problem=problems())
def test_the_gradient_vanishes_at_the_solution(solve, problem):
    Phi, t = problem
    assert norm(error_gradient(solve(Phi, t), Phi, t)) < 1e-12 * norm(Phi) * norm(t)


@repeatable
@given(problems())
def test_the_projection_is_orthogonal(problem):
    Phi, t = problem
    y, e = project(Phi, t)
    assert norm(y + e - t) < 1e-14 * norm(t)
    assert norm(Phi.T @ e) < 1e-14 * norm(Phi) * norm(t)
    assert_allclose(y @ y + e @ e, t @ t, rtol=1e-13)
    assert norm(project(Phi, y)[0] - y) < 1e-14 * norm(t)
    fitted = LinearRegression(fit_intercept=False).fit(Phi, t).predict(Phi)
    assert norm(y - fitted) < 1e-12 * norm(t)
