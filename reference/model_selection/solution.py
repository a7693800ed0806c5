"""Model answers for model selection."""

from collections.abc import Callable

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from sklearn.linear_model import Lasso, Ridge

train = pd.read_csv("diabetes.csv").iloc[:300]

summary = train.drop(columns="progression").agg(["mean", "std"]).T

correlations = train.corr()["progression"].drop("progression").sort_values(key=abs, ascending=False)


def plot_feature(table: pd.DataFrame, column: str) -> Axes:
    _, ax = plt.subplots()
    ax.scatter(table[column], table["progression"])
    ax.axhline(table["progression"].mean(), color="black")
    ax.set(xlabel=column, ylabel="progression")
    return ax


def k_folds(n: int, k: int, rng: np.random.Generator) -> list[np.ndarray]:
    return np.array_split(rng.permutation(n), k)


def cv_errors(
    fit_predict: Callable[..., np.ndarray], X: np.ndarray, t: np.ndarray, folds: list[np.ndarray]
) -> np.ndarray:
    errors = []
    for fold in folds:
        others = np.delete(np.arange(len(t)), fold)
        y = fit_predict(X[others], t[others], X[fold])
        errors.append(np.mean((t[fold] - y) ** 2))
    return np.array(errors)


def ridge_predict(
    X_train: np.ndarray, t_train: np.ndarray, X_new: np.ndarray, lam: float
) -> np.ndarray:
    centre, spread = X_train.mean(axis=0), X_train.std(axis=0)
    Z = (X_train - centre) / spread
    # The columns of Z sum to zero, so centring the targets as well would change nothing.
    w = np.linalg.solve(Z.T @ Z + lam * np.eye(Z.shape[1]), Z.T @ t_train)
    return (X_new - centre) / spread @ w + t_train.mean()


def sklearn_weights(Phi: np.ndarray, t: np.ndarray, lam: float) -> tuple[np.ndarray, np.ndarray]:
    ridge = Ridge(alpha=lam, fit_intercept=False)
    lasso = Lasso(alpha=lam / len(t), fit_intercept=False, tol=1e-10, max_iter=100_000)
    return ridge.fit(Phi, t).coef_, lasso.fit(Phi, t).coef_


def simulate_targets(
    truth: np.ndarray, sigma: float, runs: int, rng: np.random.Generator
) -> np.ndarray:
    return rng.normal(truth, sigma, size=(runs, len(truth)))


def bias_variance(predictions: np.ndarray, truth: np.ndarray) -> tuple[float, float]:
    average = predictions.mean(axis=0)
    return float(np.mean((average - truth) ** 2)), float(np.mean((predictions - average) ** 2))


def one_se_lambda(lambdas: np.ndarray, errors: np.ndarray) -> float:
    means = errors.mean(axis=1)
    best = errors[means.argmin()]
    limit = means.min() + best.std(ddof=1) / np.sqrt(len(best))
    return float(lambdas[means <= limit].max())


concept_leak = "b"
concept_more_runs = "d"

defend_your_model = """
I would use the lasso with λ = 1778, which the one-standard-error rule picks. The lowest
cross-validation errors, 3145 for ridge and 3161 for the lasso, differ by far less than their
standard errors of about 200, so the data do not say that either predicts better. The stronger
penalty raises the estimated error by less than one standard error, and in return the clinic needs
six measurements instead of ten. The price is more bias, for less variance. I would not tell the
clinic that the dropped inputs are unrelated to the disease: the blood measurements are correlated,
and another sample could keep other ones.

Marking: one point each for a model and λ supported by the cross-validation figure, for weighing the
difference against its standard error, and for a cost of the choice in terms of bias and variance.
Ridge, or the λ with the lowest error, earns full marks if it is argued as well. An argument from
test error does not earn the first point.
"""

defend_your_estimate = """
I would report the test error of the one model that I had already chosen. The colleague's number is
the smallest of many noisy estimates, so it favours whichever candidate happened to suit these 142
patients, and on average it is too low. Once the test set has made a choice, it is a validation set,
and nothing is left to check that choice. The lowest cross-validation error is optimistic for the
same reason, although each of its fits saw only four fifths of the training rows, which works the
other way. My own number is free of selection but still noisy: it is a mean over 142 patients, so I
would give its standard error too, and would not be surprised to see it below the cross-validation
error.

Marking: one point each for reporting the test error of a model chosen beforehand, for explaining
why a minimum over candidates is optimistic, and for the uncertainty that remains.
"""
