"""Figures for the notebook on the normal equations. Nothing here is graded."""

from collections.abc import Callable
from typing import Any

import drawing
import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.polynomial.polynomial import polyvander

Gradient = Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]
Solver = Callable[[np.ndarray, np.ndarray], np.ndarray]
Pair = Callable[[np.ndarray, np.ndarray], tuple[np.ndarray, np.ndarray]]


def _three_points(shift: float = 0.0) -> tuple[np.ndarray, np.ndarray]:
    return polyvander(np.arange(3.0) + shift, 1), np.array([1.0, 3.0, 2.0])


def _wave() -> tuple[np.ndarray, np.ndarray]:
    x = np.linspace(-1, 1, 25)
    return x, np.sin(3 * x) + 0.8 * x**2 + np.random.default_rng(2).normal(0, 0.2, len(x))


def _bowl(ax: Axes, shift: float = 0.0) -> None:
    """Contours of the three-point error, with x moved right by `shift`."""
    w0, w1 = np.meshgrid(np.linspace(-3, 4, 160), np.linspace(-1.5, 2.5, 160))
    height = 1.5 * (w0 + (1 + shift) * w1 - 2) ** 2 + (w1 - 0.5) ** 2
    ax.contour(w0, w1, height, levels=[0.25, 1, 2.25, 4, 6.25], colors="0.78", linewidths=0.8)
    ax.set(xlabel="intercept $w_0$", ylabel="slope $w_1$", aspect="equal")


@drawing.figure
def show_gradient(error_gradient: Gradient) -> None:
    """Downhill arrows on the three-point error, and the path that follows them."""
    Phi, t = _three_points()
    grid = np.array([[a, b] for a in np.linspace(-0.5, 3.5, 9) for b in np.linspace(-1, 2, 7)])
    downhill = -np.array([error_gradient(w.copy(), Phi, t) for w in grid])
    path = [np.array([-0.25, -0.75])]
    for _ in range(60):
        path.append(path[-1] - 0.1 * np.asarray(error_gradient(path[-1].copy(), Phi, t)))

    _, ax = plt.subplots(figsize=(7.2, 4.2), layout="constrained")
    _bowl(ax)
    ax.quiver(*grid.T, *downhill.T, color=drawing.BLUE, angles="xy", scale_units="xy", scale=40)
    ax.plot(*np.transpose(path), ".-", color=drawing.ORANGE, label="60 steps downhill")
    ax.plot(1.5, 0.5, "*", color=drawing.BLACK, markersize=11, label="minimum")
    ax.set(xlim=(-0.75, 3.75), ylim=(-1.25, 2.25), title="Minus the gradient, over the error")
    ax.legend(loc="upper left", bbox_to_anchor=(1, 1))


@drawing.figure
def show_equations(normal_system: Pair) -> None:
    """Each normal equation as a line in the plane of weights."""
    shifts = {"x = 0, 1, 2": 0.0, "x = −1, 0, 1": -1.0, "x = 2, 3, 4": 2.0}
    systems = [normal_system(*_three_points(shift)) for shift in shifts.values()]

    figure, axes = plt.subplots(1, 3, figsize=(9.6, 3.3), sharey=True, layout="constrained")
    for ax, (title, shift), (A, b) in zip(axes, shifts.items(), systems, strict=True):
        _bowl(ax, shift)
        for j, (row, style) in enumerate(zip(np.asarray(A), ("-", "--"), strict=True)):
            nearest = b[j] * row / (row @ row)
            along = nearest + np.array([-row[1], row[0]])
            label = rf"$\partial E / \partial w_{j} = 0$"
            ax.axline(tuple(nearest), tuple(along), color=f"C{j}", linestyle=style, label=label)
        best = 1.5 - shift / 2
        ax.plot(best, 0.5, "*", color=drawing.BLACK, markersize=10, label="minimum")
        ax.set(xlim=(best - 2, best + 2), ylim=(-1, 2), title=title)
        ax.label_outer()
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=3)


@drawing.figure
def show_fits(solve: Solver) -> None:
    """A line and a cubic from one solver, with their residuals."""
    data = {
        "A line fitted to 3 points": (np.arange(3.0), _three_points()[1], 1),
        "A cubic fitted to 25 points": (*_wave(), 3),
    }
    fits = [np.polynomial.Polynomial(solve(polyvander(x, d), t)) for x, t, d in data.values()]

    _, axes = plt.subplots(1, 2, figsize=(8.6, 3.4), layout="constrained")
    for ax, (title, (x, t, _)), fit in zip(axes, data.items(), fits, strict=True):
        grid = np.linspace(x[0], x[-1], 100)
        ax.plot(x, t, "o", color=drawing.BLACK, markersize=4, label="targets", zorder=3)
        ax.plot(grid, fit(grid), color=drawing.BLUE, label="your fit")
        ax.vlines(x, fit(x), t, color=drawing.RED, label="residuals")
        weights = ", ".join(f"{weight:.2f}" for weight in fit.coef).replace("-", "−")
        ax.set(xlabel="x", ylabel="t", title=f"{title}\nw = ({weights})")
    axes[1].legend(loc="upper left")


def _lstsq(Phi: np.ndarray, t: np.ndarray) -> np.ndarray:
    return np.linalg.lstsq(Phi, t, rcond=None)[0]


def _pinv(Phi: np.ndarray, t: np.ndarray) -> np.ndarray:
    return np.linalg.pinv(Phi) @ t


@drawing.figure
def compare_solvers(solve: Solver, deltas: list[float]) -> None:
    """A table of weights for two nearly parallel columns. The right answer is (0.3, 0.7)."""

    def attempt(solver: Solver, delta: float) -> str:
        Phi = np.array([[1, 1], [delta, 0], [0, delta]], dtype=float)
        t = np.array([1, 0.3 * delta, 0.7 * delta])
        try:
            return " ".join(f"{w:.7f}" for w in solver(Phi, t))
        except np.linalg.LinAlgError:
            return "LinAlgError"

    rows = [["delta", "yours", "np.linalg.lstsq", "np.linalg.pinv"]]
    rows += [[f"{d:g}", *(attempt(s, d) for s in (solve, _lstsq, _pinv))] for d in deltas]
    for label, *cells in rows:
        print(f"{label:<9}" + "".join(f"{cell:<23}" for cell in cells).rstrip())


def _digits(solver: Solver, cond: float, residual: float) -> float:
    """The median number of correct digits on nine problems whose weights are known."""
    rng, errors = np.random.default_rng(0), []
    for _ in range(9):
        left, _, right = np.linalg.svd(rng.normal(size=(20, 5)))
        Phi = (left[:, :5] * np.geomspace(1, 1 / cond, 5)) @ right
        w = rng.normal(size=5)
        try:
            found = solver(Phi, Phi @ w + residual * left[:, 5])
        except np.linalg.LinAlgError:
            found = np.zeros(5)
        errors.append(np.linalg.norm(found - w) / np.linalg.norm(w))
    return float(-np.log10(np.clip(np.median(np.nan_to_num(errors, nan=1.0)), 1e-16, 1)))


@drawing.figure
def show_digits(solve_normal_equations: Solver, solve_qr: Solver) -> None:
    """Correct digits against the condition number, for four solvers."""
    solvers = [
        ("your solve_normal_equations", solve_normal_equations, "s-", drawing.RED),
        ("your solve_qr", solve_qr, "o-", drawing.BLUE),
        ("np.linalg.lstsq", _lstsq, "x:", drawing.GREEN),
        ("np.linalg.pinv", _pinv, "+:", drawing.ORANGE),
    ]
    panels = {"Targets that can be fitted exactly": 0.0, "Targets with a large residual": 1.0}
    conds = np.logspace(0, 12, 7)

    figure, axes = plt.subplots(1, 2, figsize=(8.6, 3.8), sharey=True, layout="constrained")
    for ax, (title, residual) in zip(axes, panels.items(), strict=True):
        for label, solver, style, colour in solvers:
            digits = [_digits(solver, cond, residual) for cond in conds]
            ax.semilogx(conds, digits, style, color=colour, label=label, markerfacecolor="none")
        ax.set(xlabel="condition number of Φ", title=title, yticks=range(0, 17, 4), xticks=conds)
        ax.minorticks_off()
        ax.grid(color="0.92")
    axes[0].set_ylabel("correct digits in w")
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=4)


@drawing.figure
def show_projection(project: Pair) -> None:
    """The three-point example in the space of targets, with a control that turns the view."""
    Phi, t = _three_points()
    y, e = (np.asarray(part, dtype=float) for part in project(Phi.copy(), t.copy()))
    origin = np.zeros(3)
    arrows = [
        (origin, Phi[:, 0], drawing.GREEN, "column (1, 1, 1)"),
        (origin, Phi[:, 1], drawing.PURPLE, "column (0, 1, 2)"),
        (origin, t, drawing.BLACK, "targets t"),
        (origin, y, drawing.BLUE, "projection y"),
        (y, e, drawing.RED, "residual e"),
    ]
    w0, w1 = np.meshgrid([-0.3, 2.2], [-0.3, 1.1])
    plane = [w0 + x * w1 for x in Phi[:, 1]]
    back, up = (0.25 * side / np.linalg.norm(side) for side in (-y, e))
    corner = np.transpose([y + back, y + back + up, y + up])

    def draw(azimuth: float) -> Figure:
        figure = plt.figure(figsize=(7.2, 4.6))
        ax: Any = figure.add_axes((0, 0.04, 0.72, 0.96), projection="3d", proj_type="ortho")
        ax.plot_surface(*plane, color=drawing.SKY, alpha=0.25, shade=False)
        for start, step, colour, label in arrows:
            head = 0.2 / np.linalg.norm(step)
            ax.quiver(*start, *step, color=colour, label=label, arrow_length_ratio=head, lw=2)
        ax.plot(*corner, color=drawing.GREY, linewidth=1)
        ax.set(xlabel="point 1", ylabel="point 2", zlabel="point 3")
        ax.set(xlim=(-0.5, 3.5), ylim=(-0.5, 3.5), zlim=(-0.5, 3.5), box_aspect=(1, 1, 1))
        ax.set(xticks=range(4), yticks=range(4), zticks=range(4))
        ax.view_init(elev=15, azim=azimuth)
        figure.legend(loc="center right")
        return figure

    drawing.slider(draw, "rotate", range(-180, 180, 5), start=37)


@drawing.figure
def show_pythagoras(project: Pair) -> None:
    """How the squared length of t is shared between y and e as columns are added."""
    x, t = _wave()
    sizes = range(1, 9)
    parts = np.array([project(polyvander(x, M - 1), t.copy()) for M in sizes])
    fitted, left_over = np.linalg.norm(parts, axis=2).T ** 2
    overlap = np.abs(parts[-1, 1] @ polyvander(x, sizes[-1] - 1)).max()

    _, ax = plt.subplots(figsize=(7.2, 3.6), layout="constrained")
    ax.bar(sizes, fitted, color=drawing.BLUE, label=r"$\Vert \mathbf{y} \Vert^2$")
    ax.bar(
        sizes, left_over, bottom=fitted, color=drawing.ORANGE, label=r"$\Vert \mathbf{e} \Vert^2$"
    )
    ax.axhline(t @ t, color=drawing.BLACK, linestyle="--", label=r"$\Vert \mathbf{t} \Vert^2$")
    ax.set(xlabel="number of polynomial columns M", ylabel="squared length")
    ax.set_title(rf"At M = 8, the largest entry of $\Phi^\top \mathbf{{e}}$ has size {overlap:.0e}")
    ax.legend(loc="upper left", bbox_to_anchor=(1, 1))
