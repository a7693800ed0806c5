"""The model answers, against exact arithmetic, mpmath and scikit-learn."""

from fractions import Fraction

import mpmath
import numpy as np
import pytest
from assignments.matrices import conditioned
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from reference.rank_deficiency.solution import (
    concept_two_factors,
    gram_condition_number,
    is_rank_deficient,
    min_norm_solution,
    null_space,
    numerical_rank,
    redundant_columns,
)
from sklearn.linear_model import LinearRegression
from support import repeatable

EPS = np.finfo(float).eps
TWO_GROUPS = np.repeat([[1.0, 1, 0], [1, 0, 1]], 3, axis=0)
pytestmark = pytest.mark.quick


@st.composite
def products(draw):
    """Tall, square and wide products of small integer matrices, whose dependencies are exact."""
    n, inner, m = draw(st.integers(8, 10)), draw(st.integers(1, 4)), draw(st.integers(1, 12))
    left, right = (
        draw(arrays(float, shape, elements=st.integers(-3, 3), fill=st.nothing()))
        for shape in [(n, inner), (inner, m)]
    )
    return left @ right * 2.0 ** draw(st.sampled_from([-39, 0, 39]))


def exact_pivots(Phi):
    """The pivot columns of an elimination in rational arithmetic."""
    rows, pivots = [[Fraction(entry) for entry in row] for row in Phi], []
    for j in range(Phi.shape[1]):
        pivot = next((row for row in rows if row[j]), None)
        if pivot:
            pivots.append(j)
            rows = [
                [a - b * row[j] / pivot[j] for a, b in zip(row, pivot, strict=True)] for row in rows
            ]
    return pivots


def test_worked_examples_of_the_notebook():
    assert numerical_rank(TWO_GROUPS) == 2
    assert numerical_rank(np.diag([50, 20, 0.03]), rtol=0.01) == 2
    assert abs(null_space(TWO_GROUPS)[:, 0] @ [1, -1, -1]) == pytest.approx(np.sqrt(3))
    assert redundant_columns(np.array([[1.0, 2, 0, 1], [0, 0, 1, 1]])).tolist() == [1, 3]
    t = np.array([1.0, 2, 3, 6, 7, 8])
    assert min_norm_solution(TWO_GROUPS, t) == pytest.approx([3, -1, 4])
    close = np.array([[1, 1], [1e-9, 0], [0, 1e-9]])
    assert gram_condition_number(close) == pytest.approx(1 + 2e18, rel=1e-5)


def test_key_of_the_two_factor_question():
    season, weather = np.divmod(np.arange(20), 5)
    Phi = np.column_stack([np.ones(20), np.eye(4)[season], np.eye(5)[weather]])
    assert len(exact_pivots(Phi)) == concept_two_factors


def test_discrete_answers_have_exact_types():
    assert type(numerical_rank(TWO_GROUPS)) is int
    assert type(is_rank_deficient(TWO_GROUPS)) is bool
    assert redundant_columns(TWO_GROUPS).dtype.kind == "i"
    assert redundant_columns(np.eye(2)).dtype.kind == "i"


def test_zero_matrix():
    Phi = np.zeros((2, 3))
    assert numerical_rank(Phi) == 0
    assert gram_condition_number(Phi) == np.inf
    assert null_space(Phi).shape == (3, 3)
    assert redundant_columns(Phi).tolist() == [0, 1, 2]
    assert min_norm_solution(Phi, np.ones(2)).tolist() == [0, 0, 0]


@pytest.mark.parametrize("shape", [(200, 2), (2, 200)])
@pytest.mark.parametrize(("level", "rank"), [(0.1, 1), (10, 2)])
def test_default_threshold_follows_the_longer_side(shape, level, rank):
    Phi = np.eye(*shape)
    Phi[1, 1] = level * 200 * EPS
    assert numerical_rank(Phi) == np.linalg.matrix_rank(Phi) == rank


@repeatable
@given(products())
def test_discrete_answers_match_exact_elimination(Phi):
    pivots, m = exact_pivots(Phi), Phi.shape[1]
    assert numerical_rank(Phi) == len(pivots)
    assert is_rank_deficient(Phi) == (len(pivots) < m) == (gram_condition_number(Phi) == np.inf)
    assert redundant_columns(Phi).tolist() == [j for j in range(m) if j not in pivots]


@repeatable
@given(products())
def test_rank_plus_nullity_with_an_orthonormal_basis(Phi):
    Z = null_space(Phi)
    assert numerical_rank(Phi) + Z.shape[1] == Z.shape[0] == Phi.shape[1]
    np.testing.assert_allclose(Z.T @ Z, np.eye(Z.shape[1]), atol=1e-13)
    assert np.linalg.norm(Phi @ Z) <= 1e-13 * np.linalg.norm(Phi)


@repeatable
@given(products())
def test_shortest_solution_is_optimal_and_has_no_null_part(Phi):
    t = np.cos(np.arange(len(Phi)))
    w = min_norm_solution(Phi, t)
    assert np.linalg.norm(Phi.T @ (t - Phi @ w)) <= 1e-11 * np.linalg.norm(Phi)
    assert np.linalg.norm(null_space(Phi).T @ w) <= 1e-12 * np.linalg.norm(w)


@pytest.mark.parametrize("shape", [(20, 4), (4, 9)])
def test_shortest_solution_matches_scikit_learn(shape):
    rng = np.random.default_rng(0)
    Phi, t = rng.normal(size=shape), rng.normal(size=shape[0])
    weights = LinearRegression(fit_intercept=False).fit(Phi, t).coef_
    np.testing.assert_allclose(min_norm_solution(Phi, t), weights, rtol=1e-10)


@pytest.mark.parametrize("cond", [10, 1e5, 1e10])
def test_condition_number_matches_mpmath(cond):
    Phi = conditioned(np.random.default_rng(1), 9, 4, cond)
    with mpmath.workdps(60):
        exact = mpmath.matrix(Phi.tolist())
        eigenvalues = mpmath.eigsy(exact.T * exact, eigvals_only=True)
        expected = float(max(eigenvalues) / min(eigenvalues))
    assert gram_condition_number(Phi) == pytest.approx(expected, rel=20 * EPS * cond)


@pytest.mark.parametrize("cond", [10, 1e5, 1e10])
def test_shortest_solution_matches_mpmath(cond):
    rng = np.random.default_rng(2)
    Phi = conditioned(rng, 12, 4, cond)[:, [0, 1, 1, 2, 3]]
    t = Phi @ rng.normal(size=5)
    # The shortest solution is the limit of ridge regression as its penalty vanishes.
    with mpmath.workdps(120):
        exact = mpmath.matrix(Phi.tolist())
        system = exact.T * exact + mpmath.mpf("1e-60") * mpmath.eye(5)
        limit = mpmath.lu_solve(system, exact.T * mpmath.matrix(t.tolist()))
    expected = np.array([float(weight) for weight in limit])
    error = np.linalg.norm(min_norm_solution(Phi, t) - expected)
    assert error <= 20 * EPS * cond * np.linalg.norm(expected)
