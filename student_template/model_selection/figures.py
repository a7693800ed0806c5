"""Figures for the model selection notebook, drawn with your own answers."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import drawing
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from drawing import BLACK, BLUE, GREEN, GREY, ORANGE, RED
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from sklearn.linear_model import Lasso
from sklearn.preprocessing import scale

Answer = Callable[..., Any]

HERE = Path(__file__).parent
TRAINING_ROWS = 300
FOLDS = 5
NOISE = 0.3
RUNS = 200
LAMBDAS = {"ridge": np.geomspace(0.1, 1e3, 17), "lasso": np.geomspace(1, 1e4, 17)}


def _patients(test: bool = False) -> pd.DataFrame:
    table = pd.read_csv(HERE / "diabetes.csv")
    return table[(table.index >= TRAINING_ROWS) == test]


def _arrays(test: bool = False) -> tuple[np.ndarray, np.ndarray]:
    values = _patients(test).to_numpy(float)
    return values[:, :-1], values[:, -1]


def _shared_folds() -> list[np.ndarray]:
    # RandomState gives the same numbers in every NumPy version, and the text describes them.
    labels = np.random.RandomState(0).permutation(TRAINING_ROWS) * FOLDS // TRAINING_ROWS
    return [np.flatnonzero(labels == fold) for fold in range(FOLDS)]


def _panels(count: int, sharey: bool = False) -> tuple[Figure, Any]:
    return plt.subplots(1, count, figsize=(9.6, 3.7), sharey=sharey, layout="constrained")


def _polynomial(X: np.ndarray, t: np.ndarray, X_new: np.ndarray, degree: int) -> np.ndarray:
    return np.polynomial.Polynomial.fit(X[:, 0], t, degree)(X_new[:, 0])


def given_lasso(Phi: np.ndarray, t: np.ndarray, lam: float) -> np.ndarray:
    """The course's lasso, by gradient steps that are each followed by a pull towards zero."""
    step = 1 / np.linalg.norm(Phi, 2) ** 2
    w = np.zeros(Phi.shape[1])
    for _ in range(20_000):
        predictions = Phi @ w
        moved = w + step * np.dot(t - predictions, Phi)
        w = moved - moved.clip(-step * lam, step * lam)
    return w


def _lasso_predict(
    sklearn_weights: Answer, X: np.ndarray, t: np.ndarray, X_new: np.ndarray, lam: float
) -> np.ndarray:
    w = sklearn_weights(scale(X), t - t.mean(), lam)[1]
    return t.mean() + (X_new - X.mean(axis=0)) @ (w / X.std(axis=0))


def _models(ridge_predict: Answer, sklearn_weights: Answer) -> dict[str, Answer]:
    """Each takes the training inputs, their targets, new inputs and λ."""
    return {"ridge": ridge_predict, "lasso": partial(_lasso_predict, sklearn_weights)}


def _at(model: Answer, lam: float) -> Answer:
    return lambda X, t, X_new: model(X, t, X_new, float(lam))


@drawing.figure
def show_feature(plot_feature: Answer, column: str) -> None:
    """Your own plot of one input, on the training patients."""
    plot_feature(_patients(), column).set_title("The 300 training patients")


@drawing.figure
def show_folds(k_folds: Answer, n: int = 23, k: int = 5) -> None:
    """The rows that each round holds out."""
    folds = k_folds(n, k, np.random.default_rng(0))
    held_out = np.array([np.isin(np.arange(n), fold) for fold in folds])
    _, ax = plt.subplots(figsize=(8, 2.6), layout="constrained")
    colours = ListedColormap(["#DDDDDD", BLUE])
    ax.pcolormesh(range(n), range(k), held_out, cmap=colours, edgecolors="white", vmin=0, vmax=1)
    ax.set_yticks(range(k), [f"round {i + 1}: {len(fold)} rows" for i, fold in enumerate(folds)])
    ax.invert_yaxis()
    ax.set(xlabel="row", title="Held out (blue) and used for fitting (grey)")


@drawing.figure
def show_degrees(cv_errors: Answer) -> None:
    """Training and cross-validation error of polynomials in the body mass index."""
    X, t = _arrays()
    X, degrees = X[:, [2]], np.arange(9)
    models = [partial(_polynomial, degree=degree) for degree in degrees]
    errors = np.array([cv_errors(model, X, t, _shared_folds()) for model in models])
    _, ax = plt.subplots(layout="constrained")
    folds = ax.plot(degrees, errors, color=GREY, linewidth=0.6)
    folds[0].set_label("single folds")
    ax.plot(degrees, errors.mean(axis=1), "o-", color=BLUE, label="cross-validation")
    training = [np.var(t - model(X, t, X)) for model in models]
    ax.plot(degrees, training, "s--", color=ORANGE, label="training")
    ax.set(xlabel="degree of the polynomial in bmi", ylabel="mean squared error", ylim=(2500, 8000))
    ax.legend(loc="upper center")


@drawing.figure
def show_agreement(ridge_predict: Answer, sklearn_weights: Answer, lasso: Answer) -> None:
    """The course's weights beside the library's, on the standardised training patients."""
    X, t = _arrays()
    Z, t, lam = scale(X), t - t.mean(), 300.0
    # A row that is 1 in one standardised column and 0 in the rest predicts that column's weight.
    ours = ridge_predict(Z, t, np.eye(Z.shape[1]), lam), lasso(Z, t, lam)
    theirs = sklearn_weights(Z, t, lam)
    names = list(_patients().columns[:-1])
    _, axes = _panels(2, sharey=True)
    for ax, name, mine, library in zip(axes, ("Ridge", "Lasso"), ours, theirs, strict=True):
        ax.bar(names, mine, color=BLUE, alpha=0.5, label="the course's")
        ax.plot(names, library, "o", color=BLACK, label="scikit-learn, converted")
        ax.axhline(0, color=GREY, linewidth=0.8)
        gap = np.abs(np.subtract(mine, library)).max()
        ax.set(title=f"{name}, λ = {lam:g}: largest gap {gap:.0e}", xlabel="input")
    unconverted = Lasso(alpha=lam, fit_intercept=False).fit(Z, t).coef_
    axes[1].plot(names, unconverted, "x", color=RED, label="Lasso(alpha=300)")
    axes[0].set(ylabel="weight", ylim=(-14, 42))
    axes[1].legend(loc="upper center", ncols=2)


def _simulation(simulate_targets: Answer) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """The inputs, their powers, the true curve, and one row of noisy targets per run."""
    x = np.linspace(-1, 1, 25)
    truth = np.sin(np.pi * x)
    targets = np.asarray(simulate_targets(truth.copy(), NOISE, RUNS, np.random.default_rng(0)))
    return x, x[:, None] ** np.arange(1, 11), truth, targets


@drawing.figure
def show_runs(simulate_targets: Answer, ridge_predict: Answer) -> None:
    """Fits to many simulated training sets, under three penalties."""
    x, X, truth, targets = _simulation(simulate_targets)
    grid = np.linspace(-1, 1, 101)
    fine = grid[:, None] ** np.arange(1, 11)
    _, axes = _panels(3, sharey=True)
    for ax, lam in zip(axes, (1e-6, 0.1, 30.0), strict=True):
        fits = np.array([ridge_predict(X, t, fine, lam) for t in targets])
        ax.plot(grid, fits[:20].T, color=BLUE, alpha=0.3, linewidth=0.8)[0].set_label("20 fits")
        ax.plot(grid, fits.mean(axis=0), color=RED, label=f"average of {RUNS}")
        ax.plot(x, truth, "--", color=BLACK, label="truth")
        ax.set(xlabel="x", title=f"λ = {lam:g}", xticks=[-1, 0, 1])
    axes[0].set_ylabel("prediction")
    axes[-1].legend(loc="upper left")


@drawing.figure
def show_trade_off(simulate_targets: Answer, ridge_predict: Answer, bias_variance: Answer) -> None:
    """The parts of the expected error against λ."""
    _, X, truth, targets = _simulation(simulate_targets)
    lambdas = np.geomspace(1e-6, 100, 25)
    fits = (np.array([ridge_predict(X, t, X, float(lam)) for t in targets]) for lam in lambdas)
    bias, variance = np.array([bias_variance(y, truth) for y in fits]).T
    total = bias + variance + NOISE**2
    _, ax = plt.subplots(layout="constrained")
    ax.semilogx(lambdas, total, color=BLACK, label="expected error")
    ax.plot(lambdas[total.argmin()], total.min(), "o", color=BLACK)
    ax.plot(lambdas, bias, "--", color=RED, label="squared bias")
    ax.plot(lambdas, variance, "-.", color=BLUE, label="variance")
    ax.axhline(NOISE**2, linestyle=":", color=GREY, label="noise")
    ax.set(xlabel="λ", ylabel="squared error", ylim=(-0.005, 0.25))
    ax.legend(loc="upper left")


@drawing.figure
def show_selection(
    cv_errors: Answer, ridge_predict: Answer, sklearn_weights: Answer, one_se_lambda: Answer
) -> None:
    """Cross-validation of both models on the training patients, and two choices of λ for each."""
    X, t = _arrays()
    _, axes = _panels(2, sharey=True)
    for ax, (name, model) in zip(
        axes, _models(ridge_predict, sklearn_weights).items(), strict=True
    ):
        lambdas = LAMBDAS[name]
        errors = np.array([cv_errors(_at(model, lam), X, t, _shared_folds()) for lam in lambdas])
        means, bars = errors.mean(axis=1), pd.DataFrame(errors).sem(axis=1).to_numpy()
        best, simplest = means.argmin(), float(one_se_lambda(lambdas.copy(), errors))
        ax.errorbar(lambdas, means, bars, fmt="o-", color=BLUE, markersize=3, elinewidth=0.6)
        ax.axhline(means[best] + bars[best], color=GREY, linewidth=0.8)
        for lam, colour, style, rule in (
            (float(lambdas[best]), GREEN, "--", "lowest"),
            (simplest, RED, "-.", "one standard error"),
        ):
            w = sklearn_weights(scale(X), t - t.mean(), lam)[name == "lasso"]
            label = f"{rule}: λ = {lam:.0f}, {np.count_nonzero(w)} inputs"
            ax.axvline(lam, ymax=0.75, color=colour, linestyle=style, label=label)
        title = f"{name.capitalize()}: lowest error {means[best]:.0f} ± {bars[best]:.0f}"
        ax.set(xscale="log", xlabel="λ", title=title)
        ax.legend(loc="upper left")
    axes[0].set_ylabel("cross-validation MSE ± standard error")


@drawing.figure
def final_test(
    ridge_predict: Answer, sklearn_weights: Answer, model: str | None, lam: float | None
) -> None:
    """Refit one model on all the training patients, and print its error on the test patients."""
    if model not in LAMBDAS or lam is None:
        print('First choose a model, "ridge" or "lasso", and its λ.')
        return
    X_test, t_test = _arrays(test=True)
    y = _models(ridge_predict, sklearn_weights)[model](*_arrays(), X_test, lam)
    squares = pd.Series(t_test - y) ** 2
    print(f"Test MSE on {len(squares)} patients: {squares.mean():.0f} ± {squares.sem():.0f}")
