"""Figures for the ridge notebook. Every ridge fit in them comes from your own answers."""

import math
from collections.abc import Callable
from typing import Any

import drawing
import matplotlib.pyplot as plt
import numpy as np
from cycler import cycler
from drawing import BLACK, BLUE, GREEN, GREY, ORANGE, PURPLE, RED, SKY
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.polynomial import Polynomial, polynomial

Answer = Callable[..., Any]

DEGREE = 10
NOISE = 0.3
SEED = 7
GRID = np.linspace(-1, 1, 201)
LAMBDAS = np.geomspace(1e-6, 1e4, 51)


def _truth(x: np.ndarray) -> np.ndarray:
    return np.sin(np.pi * x)


def _sample(n: int, stream: int) -> tuple[np.ndarray, np.ndarray]:
    # RandomState gives the same numbers in every NumPy version, and the text describes them.
    rng = np.random.RandomState([SEED, stream])
    x = rng.uniform(-1, 1, n)
    return x, _truth(x) + NOISE * rng.normal(size=n)


def _training() -> tuple[np.ndarray, np.ndarray]:
    return _sample(30, 0)


def _validation() -> tuple[np.ndarray, np.ndarray]:
    return _sample(60, 3)


def _test() -> tuple[np.ndarray, np.ndarray]:
    return _sample(500, 2)


def _powers(x: np.ndarray) -> np.ndarray:
    return polynomial.polyvander(x, DEGREE)[:, 1:]


def _features(standardize: Answer, x: np.ndarray) -> np.ndarray:
    """The powers of x, on the scale of the training set."""
    return np.asarray(standardize(_powers(_training()[0]), _powers(x))[1])


def _miss(t: np.ndarray, y: np.ndarray) -> float:
    return math.dist(t, y) ** 2 / len(t)


def _panels(count: int, sharey: bool = False) -> tuple[Figure, Any]:
    return plt.subplots(1, count, figsize=(9.6, 3.7), sharey=sharey, layout="constrained")


def _draw_data(ax: Axes) -> None:
    ax.plot(GRID, _truth(GRID), "--", color=GREY, label="sin(πx)")
    ax.plot(*_training(), "o", color=BLACK, markersize=3.5, label="training data")
    ax.set(xlabel="x", ylabel="t", xticks=[-1, -0.5, 0, 0.5, 1], ylim=(-2.5, 3))


@drawing.figure
def show_overfitting() -> None:
    """The unpenalised polynomial and its weights."""
    fit = Polynomial.fit(*_training(), DEGREE).convert()
    _, (left, right) = _panels(2)
    _draw_data(left)
    left.plot(GRID, fit(GRID), color=RED, label="least squares")
    left.set_title("Degree 10 on 30 points")
    left.legend(loc="upper center")
    right.bar(range(DEGREE + 1), fit.coef, color=RED)
    right.axhline(0, color=BLACK, linewidth=0.8)
    right.set(xlabel="degree", ylabel="weight", xticks=range(DEGREE + 1), title="Its weights")


@drawing.figure
def show_columns(standardize: Answer) -> None:
    """The ten columns of powers, before and after standardising."""
    before = _powers(_training()[0]), _powers(_validation()[0])
    after = standardize(*(matrix.copy() for matrix in before))
    _, axes = _panels(2)
    degrees = np.arange(1, DEGREE + 1)
    for ax, pair, title in zip(axes, (before, after), ("Raw powers", "Standardised"), strict=True):
        styles = (-0.13, "o", "training rows"), (0.13, "s", "held-out rows")
        for matrix, (shift, marker, label) in zip(pair, styles, strict=True):
            centre, spread = np.mean(matrix, axis=0), np.std(matrix, axis=0)
            ax.errorbar(degrees + shift, centre, spread, fmt=marker, markersize=4, label=label)
        ax.axhline(0, color=GREY, linewidth=0.8)
        ax.set(xlabel="degree", ylabel="mean ± standard deviation", xticks=degrees, title=title)
    axes[0].legend(loc="lower right")


@drawing.figure
def show_fits(standardize: Answer, ridge: Answer) -> None:
    """The polynomial under a weak, a moderate and a strong penalty."""
    x, t = _training()
    Phi, fine = _features(standardize, x), _features(standardize, GRID)
    _, axes = _panels(3, sharey=True)
    for ax, lam in zip(axes, (1e-6, 0.1, 100.0), strict=True):
        w = ridge(Phi, t, lam)
        _draw_data(ax)
        ax.plot(GRID, fine @ w + t.mean(), color=BLUE, label="ridge")
        ax.set_title(f"λ = {lam:g},  ‖w‖ = {np.linalg.norm(w):.3g}")
        ax.label_outer()
    axes[-1].legend(loc="upper left")


@drawing.figure
def show_units(standardize: Answer, ridge: Answer, repair: bool = False) -> None:
    """One distance in three units, under one penalty."""
    rng = np.random.RandomState(1)
    metres = np.linspace(-400, 400, 25)
    t = metres / 100 + 0.6 * rng.normal(size=25)
    _, ax = plt.subplots(layout="constrained")
    ax.plot(metres, t, "o", color=BLACK, markersize=3.5)
    units = ("metres", 1.0, "-", 5), ("kilometres", 1e3, "--", 2.5), ("miles", 1609.344, ":", 2)
    for name, size, style, width in units:
        column = metres[:, None] / size
        if repair:
            column = np.asarray(standardize(column, column.copy())[0])
        y = column @ ridge(column, t, 1.0)
        ax.plot(metres, y, style, linewidth=width, label=f"fitted in {name}")
    title = "Standardised first" if repair else "Raw columns"
    ax.set(xlabel="position (metres)", ylabel="t", title=f"{title}, λ = 1")
    ax.legend()


@drawing.figure
def show_constraint(ridge: Answer) -> None:
    """The circle that matches each λ, and the two terms of the objective."""
    Phi = np.array([[1.0, 1.6], [0.7, -0.2]])
    unpenalised = np.array([2.4, 0.4])
    t = Phi @ unpenalised
    lambdas = np.geomspace(0.01, 100, 25)
    path = np.array([ridge(Phi, t, float(lam)) for lam in lambdas])
    radii = np.linalg.norm(path, axis=1)
    gaps = np.array([math.dist(t, Phi @ w) for w in path])
    data_term, penalty = gaps**2 / 2, lambdas * radii**2 / 2
    angles = np.linspace(0, 2 * np.pi, 200)
    circle = np.array([np.cos(angles), np.sin(angles)])
    ellipse = np.linalg.solve(Phi, circle)

    def draw(lam: float) -> Figure:
        i = int(np.abs(lambdas - lam).argmin())
        fig, (left, right) = plt.subplots(1, 2, figsize=(9.6, 4.4), layout="constrained")
        for gap in (0.4, 1.1, 2.2, 3.2):
            left.plot(*(unpenalised[:, None] + gap * ellipse), color=GREY, linewidth=0.5)
        left.fill(*(radii[i] * circle), color=SKY, alpha=0.4, label=f"‖w‖ ≤ {radii[i]:.2f}")
        contour = unpenalised[:, None] + gaps[i] * ellipse
        left.plot(*contour, color=ORANGE, label="equal data term")
        left.plot(*path.T, ":", color=BLACK, label="path")
        left.plot(*unpenalised, "x", color=BLACK, label="least squares")
        left.plot(*path[i], "o", color=RED, label="ridge")
        left.axhline(0, color=GREY, linewidth=0.5)
        left.axvline(0, color=GREY, linewidth=0.5)
        left.set(xlim=(-2.7, 4.3), ylim=(-2.7, 2.7), aspect="equal", title=f"λ = {lam:.3g}")
        left.set(xlabel="$w_0$", ylabel="$w_1$")
        fig.legend(*left.get_legend_handles_labels(), loc="outside lower left", ncols=5)
        for values, colour, style, label in (
            (data_term + penalty, BLACK, "-", "objective"),
            (data_term, ORANGE, "--", "data term"),
            (penalty, BLUE, "-.", "penalty"),
        ):
            right.plot(lambdas, values, style, color=colour, label=f"{label}: {values[i]:.2f}")
            right.plot(lam, values[i], "o", color=colour)
        right.axvline(lam, color=GREY, linewidth=0.5)
        right.set(xscale="log", xlabel="λ", ylabel="value at the minimiser")
        fig.set_layout_engine("constrained", wspace=0.08)
        right.legend(loc="upper left")
        return fig

    drawing.slider(draw, "λ", lambdas.tolist(), start=14)


@drawing.figure
def show_errors(standardize: Answer, ridge_path: Answer) -> None:
    """Training and validation error along the path."""
    x, t = _training()
    path = np.asarray(ridge_path(_features(standardize, x), t, LAMBDAS.copy()))
    _, ax = plt.subplots(layout="constrained")
    for (inputs, targets), style, label in (
        ((x, t), "-", "training"),
        (_validation(), "--", "validation"),
    ):
        predictions = path @ _features(standardize, inputs).T + t.mean()
        ax.loglog(LAMBDAS, [_miss(targets, y) for y in predictions], style, label=label)
    ax.axhline(NOISE**2, color=GREY, linestyle=":", label="variance of the noise")
    ax.set(xlabel="λ", ylabel="mean squared error")
    ax.set_yticks([0.05, 0.1, 0.2, 0.5], ["0.05", "0.1", "0.2", "0.5"])
    ax.minorticks_off()
    ax.legend(loc="upper center")


@drawing.figure
def show_paths(standardize: Answer, ridge_path: Answer, plot_path: Answer) -> None:
    """Your own plot of the weights, over all penalties and over the stronger ones."""
    x, t = _training()
    Phi = _features(standardize, x)
    colours = [BLUE, ORANGE, GREEN, RED, PURPLE]
    styles = cycler(linestyle=["-", "--"]) * cycler(color=colours)
    for lambdas, title in ((LAMBDAS, "The whole path"), (LAMBDAS[25:], "From λ = 0.1 upwards")):
        coefs = np.asarray(ridge_path(Phi, t, lambdas.copy()))
        with plt.rc_context({"axes.prop_cycle": styles}):
            ax = plot_path(lambdas.copy(), coefs)
        # Guide lines may be among the artists, and only the weights belong in the legend.
        lines = [line for line in ax.lines if len(line.get_xdata()) == len(lambdas)]
        if len(lines) == DEGREE:
            labels = [f"$x^{{{j + 1}}}$" for j in range(DEGREE)]
            ax.legend(lines, labels, ncols=2, loc="upper right")
        ax.set_title(title)


@drawing.figure
def show_bias(ridge: Answer, RidgeRegression: Answer, shift: float = 20.0) -> None:
    """A free bias against a penalised one, before and after a shift of the targets."""
    rng = np.random.RandomState(2)
    x = np.sort(rng.uniform(0, 6, 20))
    level = 0.5 * rng.normal(size=20) - 0.7 * x
    X, with_ones = x[:, None], polynomial.polyvander(x, 1)
    _, axes = _panels(2)
    for ax, added in zip(axes, (0.0, shift), strict=True):
        t = level + added
        model = RidgeRegression(3.0).fit(X, t)
        both = ridge(with_ones, t, 3.0)
        ax.plot(x, t, "o", color=BLACK, markersize=3.5)
        ax.plot(x, model.predict(X), color=BLUE, label=f"free bias: slope {model.w[0]:.2f}")
        ax.plot(x, with_ones @ both, "--", color=RED, label=f"penalised bias: slope {both[1]:.2f}")
        ax.set(xlabel="x", ylabel="t", title=f"Targets + {added:g}")
        ax.legend()


@drawing.figure
def show_selection(
    standardize: Answer,
    RidgeRegression: Answer,
    LeastSquaresRegression: Answer,
    select_lambda: Answer,
) -> None:
    """The λ that validation picks, and its fit beside that of least squares."""
    (x, t), (x_val, t_val), (x_test, t_test) = _training(), _validation(), _test()
    X, X_val, X_test, fine = (_features(standardize, z) for z in (x, x_val, x_test, GRID))
    chosen = float(select_lambda(X, t, X_val, t_val, LAMBDAS.copy()))
    curve = [_miss(t_val, RidgeRegression(float(lam)).fit(X, t).predict(X_val)) for lam in LAMBDAS]
    _, (left, right) = _panels(2)
    left.semilogx(LAMBDAS, curve, color=GREEN)
    left.axvline(chosen, color=BLUE, linestyle="--")
    left.set(xlabel="λ", ylabel="validation MSE", title=f"Your choice: λ = {chosen:.3g}")
    _draw_data(right)
    for model, colour, style, name in (
        (LeastSquaresRegression(), RED, "-.", "least squares"),
        (RidgeRegression(chosen), BLUE, "-", "ridge"),
    ):
        model.fit(X, t)
        label = f"{name}: test MSE {_miss(t_test, model.predict(X_test)):.2f}"
        right.plot(GRID, model.predict(fine), style, color=colour, label=label)
    right.legend(loc="upper left", bbox_to_anchor=(0.12, 1.03))
