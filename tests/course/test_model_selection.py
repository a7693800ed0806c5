"""The model selection answers against scikit-learn, and the numbers in the notebook's text."""

import importlib
import runpy
from functools import partial
from pathlib import Path

import matplotlib
import numpy as np
import pytest
from numpy.testing import assert_allclose
from reference.lasso.solution import lasso
from reference.ridge.solution import ridge
from sklearn.datasets import load_diabetes
from sklearn.feature_selection import r_regression
from sklearn.linear_model import Ridge
from sklearn.model_selection import KFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, scale
from support import grade

TEMPLATE = Path(__file__).parents[2] / "student_template/model_selection"
X, t = (part[:300] for part in load_diabetes(return_X_y=True, scaled=False))


@pytest.fixture(scope="module")
def solution():
    """The model answers read their data from the working directory, as a notebook does."""
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(TEMPLATE)
        return importlib.import_module("reference.model_selection.solution")


def test_the_tables_describe_scikit_learns_first_300_patients(solution):
    assert_allclose(solution.train, np.column_stack([X, t]))
    assert_allclose(solution.summary, np.column_stack([X.mean(axis=0), X.std(axis=0, ddof=1)]))
    assert_allclose(solution.correlations, sorted(r_regression(X, t), key=abs, reverse=True))


@pytest.mark.parametrize(("n", "k"), [(7, 3), (23, 5), (9, 9)])
def test_folds_cover_the_rows_in_scikit_learns_sizes(solution, n, k):
    folds = solution.k_folds(n, k, np.random.default_rng(0))
    assert sorted(np.concatenate(folds)) == list(range(n))
    assert list(map(len, folds)) == [len(fold) for _, fold in KFold(k).split(range(n))]


@pytest.mark.parametrize("lam", [0.1, 100.0])
def test_cross_validated_ridge_agrees_with_a_pipeline(solution, lam):
    splits = list(KFold(7, shuffle=True, random_state=0).split(X))
    pipeline = make_pipeline(StandardScaler(), Ridge(lam))
    scores = cross_val_score(pipeline, X, t, cv=splits, scoring="neg_mean_squared_error")
    model = partial(solution.ridge_predict, lam=lam)
    assert_allclose(solution.cv_errors(model, X, t, [fold for _, fold in splits]), -scores)


def test_converted_penalties_give_the_earlier_assignments_weights(solution):
    problem = scale(X), t - t.mean(), 300.0
    expected = ridge(*problem), lasso(*problem)
    assert_allclose(solution.sklearn_weights(*problem), expected, atol=1e-6)


def test_bias_and_variance_of_a_shrunken_estimate(solution):
    truth = np.array([2.0, -2.0])
    targets = solution.simulate_targets(truth, 3.0, 100_000, np.random.default_rng(0))
    assert_allclose(solution.bias_variance(targets / 2, truth), [1, 9 / 4], rtol=0.03)


def test_the_numbers_worked_by_hand_in_the_notebook(solution):
    def mean(X_train, t_train, X_new):
        return np.full(len(X_new), t_train.mean())

    targets, folds = np.array([1.0, 2, 3, 5, 4, 9]), list(np.array([[0, 3], [1, 4], [2, 5]]))
    assert_allclose(solution.cv_errors(mean, np.zeros((6, 1)), targets, folds), [6.25, 3.25, 18])
    column, new = np.array([[1.0], [1], [5], [5]]), np.array([[7.0], [2]])
    assert_allclose(solution.ridge_predict(column, np.array([2.0, 4, 6, 8]), new, 4.0), [7, 4.5])
    ones, targets = np.ones((4, 1)), np.array([1.0, 2, 4, 5])
    assert_allclose(solution.sklearn_weights(ones, targets, 2.0), [[2], [2.5]])
    assert_allclose(solution.sklearn_weights(ones, targets, 2.0 * 4)[1], [1])
    assert solution.bias_variance(np.array([[1.0, 2], [3, 8]]), np.array([4.0, 3])) == (4, 5)
    errors = np.array([[5.0, 7], [3, 5], [4, 5], [4, 8]])
    assert solution.one_se_lambda(np.array([0.1, 1, 10, 100]), errors) == 10


def test_what_the_notebook_says_about_the_data(solution):
    r, spreads = solution.correlations, solution.summary["std"]
    assert r.iloc[:2].round(2).to_dict() == {"bmi": 0.58, "s5": 0.58}
    assert list(r.index[r < 0]) == ["s3"]
    assert round(solution.train["s1"].corr(solution.train["s2"]), 2) == 0.9
    assert (round(spreads.min(), 1), round(spreads.max())) == (0.5, 34)


def test_the_given_lasso_agrees_with_the_earlier_assignments(monkeypatch):
    monkeypatch.syspath_prepend(TEMPLATE.with_name("common"))
    with matplotlib.rc_context():
        given_lasso = runpy.run_path(str(TEMPLATE / "figures.py"))["given_lasso"]
    problem = scale(X), t - t.mean(), 300.0
    assert_allclose(given_lasso(*problem), lasso(*problem), atol=1e-6)


def test_its_solution_awaits_the_marks_of_its_written_answers(released, tmp_path):
    instructor = released("model_selection") / "instructor/model_selection"
    graded = grade(instructor / "autograder.zip", instructor / "solution.ipynb", out=tmp_path)
    row = graded.rows["solution"]
    assert (row["status"], row["raw total"], row["possible"]) == ("pending", "", "40")
    assert sum(graded.scores("solution").values()) == 34
