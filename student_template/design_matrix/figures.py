"""Figures for the design matrix notebook, drawn with your functions. Nothing here is graded."""

from collections.abc import Callable

import drawing
import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from mpl_toolkits.mplot3d import Axes3D
from numpy.typing import ArrayLike

Answer = Callable[..., ArrayLike]
Design = Callable[[np.ndarray], np.ndarray]

ANGLES = range(-180, 180, 15)
GUESSES = ((2.5, 0.0), (0.0, 2.5))


def _wave() -> tuple[np.ndarray, np.ndarray]:
    """Forty noisy observations of sin(5x)."""
    x = np.linspace(-1, 1, 40)
    return x, np.sin(5 * x) + np.random.default_rng(3).normal(scale=0.2, size=40)


def _trend() -> tuple[np.ndarray, np.ndarray]:
    """Twelve noisy observations of a straight line."""
    x = np.linspace(0, 2, 12)
    return x, 1 + 1.5 * x + np.random.default_rng(4).normal(scale=0.35, size=12)


def _call(answer: Answer, *args: object) -> np.ndarray:
    return np.asarray(answer(*args), dtype=float)


def _solve(Phi: np.ndarray, t: np.ndarray) -> np.ndarray:
    return np.linalg.lstsq(Phi, t, rcond=None)[0]


def _panels(count: int, height: float = 3.2) -> tuple[Figure, list[Axes]]:
    figure, axes = plt.subplots(1, count, figsize=(9, height), sharey=True)
    figure.subplots_adjust(left=0.08, right=0.98, bottom=0.16, top=0.88, wspace=0.1)
    for ax in axes:
        ax.set_xlabel("$x$")
        ax.locator_params(axis="x", nbins=5)
    return figure, list(axes)


def _misses(ax: Axes, x: np.ndarray, t: np.ndarray, y: np.ndarray) -> None:
    ax.vlines(x, t, y, color=drawing.ORANGE, linewidth=1.2, label="residuals")
    ax.plot(x, t, "o", color=drawing.BLACK, markersize=3, label="data")


@drawing.figure
def show_lines(predict_linear: Answer) -> None:
    """What the intercept and the slope each do to a line."""
    X = np.linspace(-2, 2, 5)[:, None]
    _, (left, right) = _panels(2)
    for value, style in [(-1, ":"), (0.5, "-"), (2, "--")]:
        shifted = _call(predict_linear, X, np.array([value, 1.0]))
        turned = _call(predict_linear, X, np.array([1.0, value]))
        left.plot(X[:, 0], shifted, style, label=f"$w_0 = {value}$")
        right.plot(X[:, 0], turned, style, label=f"$w_1 = {value}$")
    left.set(title="Changing the intercept, with $w_1 = 1$", ylabel="$y$")
    right.set(title="Changing the slope, with $w_0 = 1$", ylim=(-3.5, 6.5))
    for ax in (left, right):
        ax.axvline(0, color=drawing.GREY, linewidth=0.6)
        ax.legend(loc="upper left")


@drawing.figure
def show_plane(predict_linear: Answer) -> None:
    """The plane fitted to two features, from any side."""
    rng = np.random.default_rng(1)
    X = rng.uniform(-1, 1, size=(25, 2))
    t = 1 + 2 * X[:, 0] - X[:, 1] + rng.normal(scale=0.5, size=25)
    w = _solve(np.column_stack([_call(predict_linear, X, unit) for unit in np.eye(3)]), t)
    y = _call(predict_linear, X, w)
    X1, X2 = np.meshgrid(np.linspace(-1, 1, 7), np.linspace(-1, 1, 7))
    plane = _call(predict_linear, np.column_stack([X1.ravel(), X2.ravel()]), w).reshape(X1.shape)

    def draw(angle: float) -> Figure:
        figure = plt.figure(figsize=(6, 4.6))
        ax: Axes3D = figure.add_axes((0, 0.05, 1, 0.88), projection="3d")
        ax.plot_wireframe(X1, X2, plane, color=drawing.BLUE, linewidth=0.7)
        for (x1, x2), target, prediction in zip(X, t, y, strict=True):
            ax.plot([x1, x1], [x2, x2], [target, prediction], color=drawing.ORANGE)
        ax.plot(*X.T, t, "o", color=drawing.BLACK, markersize=3)
        ax.set(xlabel="$x_1$", ylabel="$x_2$", zlabel="$t$", xticks=[-1, 0, 1], yticks=[-1, 0, 1])
        ax.set_title(f"$y = {w[0]:.2f} {w[1]:+.2f} x_1 {w[2]:+.2f} x_2$")
        ax.view_init(elev=18, azim=angle)
        return figure

    drawing.slider(draw, "rotation", ANGLES, start=ANGLES.index(-120))


@drawing.figure
def show_polynomials(build_Phi: Answer) -> None:
    """A straight line failing on a wave, and two polynomials that do better."""
    x, t = _wave()
    grid = np.linspace(-1, 1, 200)
    _, axes = _panels(3)
    for ax, M in zip(axes, (2, 4, 8), strict=True):
        Phi = _call(build_Phi, x, M)
        w = _solve(Phi, t)
        ax.plot(grid, _call(build_Phi, grid, M) @ w, label="fit")
        _misses(ax, x, t, Phi @ w)
        ax.set(title=f"$M = {M}$ (degree {M - 1})", xticks=[-1, 0, 1])
    axes[0].set(ylabel="$t$", ylim=(-2.1, 2.3))
    axes[0].legend(loc="upper center", ncols=3, columnspacing=1, handlelength=1)


@drawing.figure
def show_widths(gaussian_basis: Answer) -> None:
    """Nine Gaussians and the fit that they allow, at any width."""
    x, t = _wave()
    grid, centers = np.linspace(-1, 1, 400), np.linspace(-1, 1, 9)

    def draw(s: float) -> Figure:
        bumps = _call(gaussian_basis, grid, centers, s)
        w = _solve(_call(gaussian_basis, x, centers, s), t)
        figure, (left, right) = _panels(2)
        left.plot(grid, bumps, color=drawing.SKY)
        left.plot(grid, bumps[:, 4], color=drawing.BLUE)
        left.set(title=f"Nine Gaussians with $s = {s}$", ylabel="value", ylim=(-1.7, 1.7))
        right.plot(grid, bumps @ w)
        right.plot(x, t, "o", color=drawing.BLACK, markersize=3)
        right.set_title(f"Their fit: the largest weight has size {np.abs(w).max():,.1f}")
        return figure

    drawing.slider(draw, "width s", [0.03, 0.06, 0.1, 0.15, 0.25, 0.5, 1.0], start=1)


@drawing.figure
def show_prediction(gaussian_basis: Answer, centers_for: Answer) -> None:
    """Train on [-1, 1] and predict on [0, 1], asking `centers_for` for centres each time."""
    x, t = _wave()
    grid, new = np.linspace(-1, 1, 200), np.linspace(0, 1, 100)
    centers = _call(centers_for, x)
    w = _solve(_call(gaussian_basis, x, centers, 0.25), t)
    predicted = _call(gaussian_basis, new, _call(centers_for, new), 0.25) @ w
    _, ax = plt.subplots()
    ax.plot(x, t, "o", color=drawing.BLACK, markersize=3, label="training data")
    ax.plot(grid, _call(gaussian_basis, grid, centers, 0.25) @ w, label="fit")
    ax.plot(new, predicted, "--", color=drawing.RED, linewidth=2.5, label="prediction on [0, 1]")
    ax.set(xlabel="$x$", ylabel="$t$")
    ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3)


@drawing.figure
def show_steps(sigmoid_basis: Answer) -> None:
    """Sigmoids of three widths, and a bump made from two sigmoids."""
    grid = np.linspace(-1, 1, 300)
    _, (left, right) = _panels(2)
    for s, style in [(0.02, ":"), (0.1, "-"), (0.4, "--")]:
        left.plot(grid, _call(sigmoid_basis, grid, np.zeros(1), s), style, label=f"$s = {s}$")
    first, second = _call(sigmoid_basis, grid, np.array([-0.2, 0.3]), 0.07).T
    right.plot(grid, first, ":", label=r"$\mu = -0.2$")
    right.plot(grid, second, "--", label=r"$\mu = 0.3$")
    right.plot(grid, first - second, label="difference")
    left.set(title="One centre, three widths", ylabel=r"$\phi(x)$")
    right.set_title("One step minus another")
    for ax in (left, right):
        ax.legend(loc="upper left")


@drawing.figure
def show_waves(fourier_basis: Answer) -> None:
    """The first four Fourier columns, over two periods."""
    grid = np.linspace(-2, 2, 300)
    Phi = _call(fourier_basis, grid, 2)
    _, axes = _panels(2)
    for j, ax in enumerate(axes):
        ax.axvspan(-1, 1, color="0.93")
        ax.plot(grid, Phi[:, 2 * j], label=f"column {2 * j}")
        ax.plot(grid, Phi[:, 2 * j + 1], "--", label=f"column {2 * j + 1}")
        ax.set(title=f"Frequency $j = {j + 1}$", ylim=(-1.1, 1.5), xticks=range(-2, 3))
        ax.legend(loc="upper center", ncols=2)
    axes[0].set_ylabel(r"$\phi(x)$")


@drawing.figure
def show_families(
    build_Phi: Answer, gaussian_basis: Answer, sigmoid_basis: Answer, fourier_basis: Answer
) -> None:
    """Eight functions from each family, and what one solver makes of them and a bias."""
    x, t = _wave()
    centers = np.linspace(-1, 1, 8)
    families: dict[str, Design] = {
        "Polynomial": lambda at: _call(build_Phi, at, 9)[:, 1:],
        "Gaussian": lambda at: _call(gaussian_basis, at, centers, 0.2),
        "Sigmoid": lambda at: _call(sigmoid_basis, at, centers, 0.1),
        "Fourier": lambda at: _call(fourier_basis, at, 4),
    }
    inner, outer = np.linspace(-1, 1, 200), np.linspace(-2, 2, 400)
    figure, axes = plt.subplots(2, 4, figsize=(10, 5), sharey="row")
    figure.subplots_adjust(left=0.07, right=0.98, top=0.93, hspace=0.25, wspace=0.12)
    for (name, family), (top, bottom) in zip(families.items(), axes.T, strict=True):
        Phi, beyond = (np.hstack([_call(build_Phi, at, 1), family(at)]) for at in (x, outer))
        top.plot(inner, family(inner), color=drawing.SKY, linewidth=0.8)
        top.plot(inner, family(inner)[:, 2], color=drawing.BLUE, linewidth=2)
        top.set(title=name, xticks=[-1, 0, 1], yticks=[-1, 0, 1])
        bottom.axvspan(-1, 1, color="0.93")
        bottom.plot(x, t, "o", color=drawing.BLACK, markersize=2)
        bottom.plot(outer, beyond @ _solve(Phi, t))
        bottom.set(xlabel="$x$", ylim=(-2.5, 2.5), xticks=range(-2, 3))
    axes[0, 0].set_ylabel("basis functions")
    axes[1, 0].set_ylabel("fit")


@drawing.figure
def print_linearity(build_Phi: Answer) -> None:
    """Test whether a cubic model respects sums of weights, and sums of inputs."""
    u, v = np.array([1.0, -2.0, 0.0, 1.0]), np.array([0.0, 1.0, 3.0, -1.0])

    def y(x: float, w: np.ndarray) -> float:
        return float((_call(build_Phi, np.array([x]), 4) @ w)[0])

    weights_apart, inputs_apart = y(2, u) + y(2, v), y(2, u) + y(1, u)
    print(f"u = {u}, v = {v}")
    print(f"Adding weights:  y(2, u + v) = {y(2, u + v):<4g} y(2, u) + y(2, v) = {weights_apart:g}")
    print(f"Adding inputs:   y(2 + 1, u) = {y(3, u):<4g} y(2, u) + y(1, u) = {inputs_apart:g}")


@drawing.figure
def show_errors(build_Phi: Answer, sum_squares_error: Answer) -> None:
    """Three lines through the same data, each with its error."""
    x, t = _trend()
    Phi = _call(build_Phi, x, 2)
    _, axes = _panels(3)
    for ax, w in zip(axes, np.vstack([GUESSES, _solve(Phi, t)]), strict=True):
        error = float(_call(sum_squares_error, w, Phi, t))
        ax.plot(x, Phi @ w)
        _misses(ax, x, t, Phi @ w)
        ax.set(title=f"$w = ({w[0]:.2g}, {w[1]:.2g})$,  $E = {error:.2f}$", xticks=[0, 1, 2])
    axes[0].set_ylabel("$t$")


@drawing.figure
def show_bowl(build_Phi: Answer, error_surface: Answer) -> None:
    """The error of every line through the data of `show_errors`, as a surface and a map."""
    x, t = _trend()
    Phi = _call(build_Phi, x, 2)
    w0_grid, w1_grid = np.linspace(-2, 4, 73), np.linspace(-1, 4, 61)
    E = _call(error_surface, Phi, t, w0_grid, w1_grid)
    best = _solve(Phi, t)

    def draw(angle: float) -> Figure:
        figure = plt.figure(figsize=(9.5, 4.2))
        solid: Axes3D = figure.add_axes((0.02, 0.06, 0.46, 0.92), projection="3d")
        solid.plot_surface(*np.meshgrid(w0_grid, w1_grid), E, cmap="cividis", rstride=3, cstride=3)
        solid.set(xlabel="$w_0$", ylabel="$w_1$", zlabel="$E$")
        solid.view_init(elev=22, azim=angle)
        flat = figure.add_axes((0.6, 0.13, 0.38, 0.76))
        levels = [2, 5, 12, 30, 80]
        flat.clabel(flat.contour(w0_grid, w1_grid, E, levels, colors=drawing.BLUE), fontsize=8)
        flat.plot(*best, "*", color=drawing.RED, markersize=11, label="least squares")
        flat.plot(*np.transpose(GUESSES), "s", color=drawing.BLACK, label="the other two lines")
        flat.set(xlabel="intercept $w_0$", ylabel="slope $w_1$")
        flat.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2)
        return figure

    drawing.slider(draw, "rotation", ANGLES, start=ANGLES.index(-60))
