"""The r_squared answers and data, against scikit-learn, mpmath and their defining properties."""

import importlib.util
import sys
from pathlib import Path
from unittest.mock import Mock
from urllib.error import URLError

import matplotlib.pyplot as plt
import mpmath
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from reference.r_squared.solution import (
    complexity_curve,
    concept_constant,
    mse,
    plot_residuals,
    r_squared,
    residual_spread,
    rmse,
)
from sklearn import datasets, metrics
from sklearn.linear_model import LinearRegression
from sklearn.preprocessing import PolynomialFeatures
from support import repeatable

TEMPLATE = Path(__file__).parents[2] / "student_template"

pytestmark = pytest.mark.quick
seeds = st.integers(0, 2**32 - 1)


def noisy_fit(seed, n=20):
    rng = np.random.default_rng(seed)
    t = rng.normal(size=n)
    return t, t + rng.normal(0.3, 0.8, size=n)


@pytest.fixture
def figures(monkeypatch):
    plt.switch_backend("agg")
    monkeypatch.setattr(plt, "show", Mock())
    monkeypatch.syspath_prepend(TEMPLATE / "common")
    spec = importlib.util.spec_from_file_location("figures", TEMPLATE / "r_squared/figures.py")
    module = importlib.util.module_from_spec(spec)
    with plt.rc_context():
        spec.loader.exec_module(module)
        yield module
    plt.close("all")


@pytest.fixture
def fetch(monkeypatch):
    download = Mock(side_effect=URLError("offline"))
    monkeypatch.setattr(datasets, "fetch_california_housing", download)
    return download


@repeatable
@given(seeds, st.integers(2, 40), st.sampled_from([1e-10, 1.0, 1e10]))
def test_measures_agree_with_sklearn(seed, n, scale):
    t, y = (scale * values for values in noisy_fit(seed, n))
    expected = metrics.mean_squared_error(t, y)
    np.testing.assert_allclose([mse(t, y), rmse(t, y) ** 2], expected, rtol=1e-13)
    assert r_squared(t, y) == pytest.approx(metrics.r2_score(t, y), rel=1e-13, abs=1e-13)


@pytest.mark.parametrize("y", [[2.0, 2.0, 2.0], [2.0, 2.0, 2 + 1e-13], [1.0, 2.0, 3.0]])
def test_constant_targets_agree_with_sklearn(y):
    t = np.full(3, 2.0)
    assert r_squared(t, np.array(y)) == metrics.r2_score(t, y)


@pytest.mark.parametrize("baseline", [None, 0, 1e8 + 0.5])
def test_r_squared_far_from_zero_agrees_with_mpmath(baseline):
    t, y = (1e8 + values for values in noisy_fit(0))
    with mpmath.workdps(60):
        targets = mpmath.matrix(t.tolist())
        b = mpmath.fsum(targets) / len(t) if baseline is None else baseline
        ratio = mpmath.norm(targets - mpmath.matrix(y.tolist())) / mpmath.norm(targets - b)
        assert r_squared(t, y, baseline) == pytest.approx(float(1 - ratio**2), abs=1e-13)


@repeatable
@given(seeds)
def test_training_r_squared_is_the_squared_correlation(seed):
    t, x = noisy_fit(seed)
    y = LinearRegression().fit(x[:, None], t).predict(x[:, None])
    assert r_squared(t, y) == pytest.approx(np.corrcoef(t, y)[0, 1] ** 2, abs=1e-12)


def test_key_for_a_constant_prediction():
    assert concept_constant == metrics.r2_score([40, 60], [70, 70])


@repeatable
@given(seeds, st.integers(1, 20))
def test_spread_agrees_with_mpmath(seed, groups):
    t, y = noisy_fit(seed)
    pairs = iter(sorted(zip(y.tolist(), t.tolist(), strict=True)))
    expected = []
    with mpmath.workdps(40):
        for group in range(groups):
            members = [next(pairs) for _ in range(group, len(t), groups)]
            e = mpmath.matrix([mpmath.mpf(target) - guess for guess, target in members])
            expected.append(float(mpmath.norm(e - mpmath.fsum(e) / len(e)) / mpmath.sqrt(len(e))))
    np.testing.assert_allclose(residual_spread(t, y, groups), expected, rtol=0, atol=1e-14)


def test_plot_shows_the_worked_example(figures):
    earlier = plt.figure()
    ax = plot_residuals(np.array([2.0, 4, 6, 8]), np.array([3.0, 2, 7, 9]))
    assert ax.figure is not earlier
    assert ax.collections[0].get_offsets().tolist() == [[3, -1], [2, 2], [7, -1], [9, -1]]
    assert list(ax.lines[0].get_ydata()) == [0, 0]
    assert ax.get_xlabel() and ax.get_ylabel()


def test_curve_agrees_with_sklearn_on_the_small_study(figures):
    x_train, t_train, x_test, t_test = figures.small_study()
    assert (len(x_train), len(x_test)) == (25, 121)
    assert np.linalg.cond(np.vander(x_train, 11)) <= 1e4
    degrees, expected = [10, 0, 3, 3, 1], []
    for degree in degrees:
        Phi, Phi_test = (
            PolynomialFeatures(degree).fit_transform(x[:, None]) for x in (x_train, x_test)
        )
        model = LinearRegression(fit_intercept=False).fit(Phi, t_train)
        sets = [(Phi, t_train), (Phi_test, t_test)]
        expected.append([metrics.mean_squared_error(t, model.predict(X)) for X, t in sets])
    actual = complexity_curve(x_train, t_train, x_test, t_test, degrees)
    np.testing.assert_allclose(np.transpose(actual), expected, rtol=1e-9)


@repeatable
@given(seeds)
def test_training_error_falls_from_the_variance(seed):
    t, x = noisy_fit(seed)
    train, _ = complexity_curve(x, t, x[:3], t[:3], list(range(5)))
    assert train[0] == pytest.approx(np.var(t), rel=1e-12)
    assert np.all(np.diff(train) <= 1e-12)


def test_shipped_data_and_predictions_are_sklearns(figures):
    X, t = datasets.load_diabetes(return_X_y=True, scaled=False)
    shipped = np.loadtxt(TEMPLATE / "r_squared/diabetes.csv", delimiter=",", skiprows=1)
    # The data have four decimals. Some scikit-learn versions store them a last bit off.
    np.testing.assert_array_equal(
        shipped, np.char.mod("%.4f", np.column_stack([X, t])).astype(float)
    )
    y = LinearRegression().fit(X[:300], t[:300]).predict(X)
    np.testing.assert_allclose(figures.diabetes(slice(None)), [t, y], rtol=0, atol=1e-6)


@pytest.mark.parametrize(("options", "calls"), [({}, 0), ({"download": True}, 1)])
def test_california_is_fetched_only_on_request(figures, fetch, capsys, options, calls):
    figures.show_california(rmse, r_squared, plot_residuals, **options)
    (line,) = capsys.readouterr().out.splitlines()
    assert line.startswith("Skipped") and "network" in line
    assert fetch.call_count == calls


def test_california_is_drawn_once_fetched(figures, fetch):
    fetch.side_effect = [datasets.make_regression(200, 8, noise=5, random_state=0)]
    figures.show_california(rmse, r_squared, plot_residuals, download=True)
    assert plt.gca().get_title().startswith("California")


def test_optional_cells_say_when_sklearn_is_missing(figures, fetch, monkeypatch, capsys):
    for module in ("sklearn.datasets", "sklearn.metrics"):
        monkeypatch.setitem(sys.modules, module, None)
    figures.compare_with_sklearn(mse, rmse, r_squared)
    figures.show_california(rmse, r_squared, plot_residuals, download=True)
    lines = capsys.readouterr().out.splitlines()
    assert [line.endswith("needs scikit-learn.") for line in lines] == [True, True]
