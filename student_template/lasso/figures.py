"""Figures for the lasso notebook, drawn with your functions. Nothing here is graded."""

from collections.abc import Callable

import drawing
import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

Answer = Callable[..., np.ndarray]

# The notebook's running example, and its unpenalised fit.
PHI, T = np.array([[1.0, 0.0], [1.0, 1.0], [0.0, 1.0]]), np.array([4.0, 3.0, -2.0])
LEAST_SQUARES = (13 / 3, -5 / 3)

TRUE_WEIGHTS = np.array([3, 0, 0, -2, 0, 0, 0, 1.2, 0, 0])
TABLE_LAMBDA = 15.0
# Ridge on the training set at TABLE_LAMBDA.
RIDGE_WEIGHTS = (1.897, 0.302, 0.024, -1.169, -0.014, 0.104, -0.211, 0.854, -0.178, -0.004)


def simulated() -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Features and targets for 30 training points, then for 500 test points."""
    # RandomState's stream is the same in every NumPy version, which RIDGE_WEIGHTS relies on.
    rng = np.random.RandomState(5)
    Phi = rng.normal(size=(530, 10)) + 0.4 * rng.normal(size=(530, 1))
    t = Phi @ TRUE_WEIGHTS + 1.5 * rng.normal(size=530)
    return Phi[:30], t[:30], Phi[30:], t[30:]


def _surface(
    objective: Answer, Phi: np.ndarray, t: np.ndarray, lam: float
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    # Both grids contain 0, so that the contours keep their corners.
    across, up = np.linspace(-5, 7, 61), np.linspace(-5, 5, 51)
    heights = [[float(objective(np.array([a, b]), Phi, t, lam)) for a in across] for b in up]
    return across, up, np.array(heights)


def _weight_plane(ax: Axes, title: str) -> None:
    ax.axhline(0, color=drawing.GREY, linewidth=0.6)
    ax.axvline(0, color=drawing.GREY, linewidth=0.6)
    ax.set(xlabel="$w_0$", ylabel="$w_1$", title=title, aspect="equal")


@drawing.figure
def show_threshold(soft_threshold: Answer, lam: float = 1.0) -> None:
    """The one-weight objective for three values of z, and its minimiser for every z."""
    grid = np.linspace(-3, 3, 241)
    shrunk = soft_threshold(grid.copy(), lam)
    _, (left, right) = plt.subplots(1, 2, figsize=(9.5, 3.7), layout="constrained")
    for z in (-2.0, 0.6, 2.5):
        w = np.append(grid, soft_threshold(z, lam))
        height = 0.5 * (w - z) ** 2 + lam * np.abs(w)
        (curve,) = left.plot(grid, height[:-1], label=f"z = {z:g}")
        left.plot(w[-1], height[-1], "o", color=curve.get_color())
    left.set(xlabel="$w$", ylabel="$f(w)$", ylim=(0, 7), title="Dots: your minimisers")
    left.legend(loc="lower left")
    right.axvspan(-lam, lam, color=drawing.GREY, alpha=0.12, linewidth=0)
    right.plot(grid, grid, ":", color=drawing.GREY, label="no penalty")
    right.plot(grid, grid / (1 + lam), "--", color=drawing.RED, label="ridge")
    right.plot(grid, shrunk, color=drawing.BLUE, linewidth=2, label="lasso")
    right.set(xlabel="$z$", ylabel="best $w$", title=f"Shrinkage at λ = {lam:g}")
    right.legend()


@drawing.figure
def show_terms(lasso_objective: Answer, lam: float = 3.0) -> None:
    """Contours of the data term, the penalty and their sum on the running example."""
    across, up, total = _surface(lasso_objective, PHI, T, lam)
    data = _surface(lasso_objective, PHI, T, 0.0)[2]
    _, axes = plt.subplots(1, 3, figsize=(10.5, 3.3), layout="constrained")
    panels = {"Data term": data, f"Penalty, λ = {lam:g}": total - data, "Their sum": total}
    for ax, (title, heights) in zip(axes, panels.items(), strict=True):
        levels = heights.min() + np.array([1, 3, 6, 10, 15, 22, 30])
        ax.contour(across, up, heights, levels=levels, colors=drawing.BLUE, linewidths=1)
        row, column = np.unravel_index(heights.argmin(), heights.shape)
        ax.plot(across[column], up[row], "o", color=drawing.RED)
        _weight_plane(ax, title)


@drawing.figure
def show_first_step(lambda_max: Answer, lasso_objective: Answer) -> None:
    """The objective along the first weight, for λ below, at and above lambda_max."""
    critical, steps = float(lambda_max(PHI, T)), np.linspace(-0.5, 3, 71)
    _, ax = plt.subplots(layout="constrained")
    for share, style in ((0.5, "-"), (1.0, "--"), (1.5, ":")):
        lam = share * critical
        heights = [lasso_objective(np.array([step, 0.0]), PHI, T, lam) for step in steps]
        label = rf"$\lambda = {share:g}\,\lambda_{{\max}} = {lam:g}$"
        (curve,) = ax.plot(steps, heights, style, label=label)
        ax.plot(steps[np.argmin(heights)], np.min(heights), "o", color=curve.get_color())
    ax.set(xlabel="$w_0$, with $w_1 = 0$", ylabel="objective", title="Is it worth leaving zero?")
    ax.legend(loc="upper center")


@drawing.figure
def show_staircase(coordinate_update: Answer, lasso_objective: Answer, sweeps: int = 6) -> None:
    """Single updates from zero, on two problems that differ in how alike their columns are."""
    lam, best = 0.5, np.array([1.5, 2.5])
    problems = []
    for cosine in (0.4, 0.97):
        Phi = 2 * np.array([[1, cosine], [0, np.sqrt(1 - cosine**2)]])
        t = Phi @ best + np.linalg.solve(Phi.T, [lam, lam])
        trail = [np.zeros(2)]
        for j in [0, 1] * sweeps:
            moved = coordinate_update(trail[-1].copy(), j, Phi, t, lam)
            trail.append(np.where(np.arange(2) == j, moved, trail[-1]))
        problems.append((cosine, np.array(trail), _surface(lasso_objective, Phi, t, lam)))
    _, axes = plt.subplots(1, 2, figsize=(9.5, 4.2), layout="constrained")
    for ax, (cosine, corners, (across, up, heights)) in zip(axes, problems, strict=True):
        levels = heights.min() + np.array([0.5, 2, 4.5, 8, 14, 22])
        ax.contour(across, up, heights, levels=levels, colors=drawing.SKY, linewidths=0.8)
        ax.plot(*best, "*", color=drawing.BLACK, markersize=13, label="minimum")
        ax.plot(*corners.T, ".-", color=drawing.RED, label=f"{sweeps} sweeps from zero")
        _weight_plane(ax, f"Cosine between the columns: {cosine}")
        ax.set(xlim=(-0.5, 4.8), ylim=(-0.5, 3.6))
    axes[0].legend(loc="upper right", frameon=True, framealpha=1)


@drawing.figure
def show_table(lasso: Answer) -> None:
    """Print the true, ridge and lasso weights of the simulated data."""
    Phi, t, _, _ = simulated()
    columns = np.array([TRUE_WEIGHTS, RIDGE_WEIGHTS, lasso(Phi, t, TABLE_LAMBDA)])
    print(f"{'feature':>11}{'true':>9}{'ridge':>9}{'lasso':>9}")
    for j, row in enumerate(columns.T):
        print(f"{j:>11}" + "".join(f"{value:>9.3f}" if value else f"{0:>9}" for value in row))
    print("exact zeros" + "".join(f"{np.sum(column == 0):>9}" for column in columns))


@drawing.figure
def show_conditions(lasso: Answer, lasso_objective: Answer, max_iter: int = 10_000) -> None:
    """Each column's overlap with the residual, against the optimality conditions."""
    Phi, t, _, _ = simulated()
    lam = TABLE_LAMBDA
    w = np.asarray(lasso(Phi, t, lam, max_iter=max_iter))
    # A central difference is exact for a quadratic, such as the data term.
    below, above = (
        np.array([lasso_objective(w + step, Phi, t, 0.0) for step in side * np.eye(len(w))])
        for side in (-1, 1)
    )
    overlaps, active = (below - above) / 2, w != 0
    violations = np.where(active, abs(overlaps - lam * np.sign(w)), abs(overlaps) - lam)
    figure, ax = plt.subplots(layout="constrained")
    ax.axhspan(-1, 1, color=drawing.GREY, alpha=0.15, linewidth=0)
    for chosen, marker, color, label in (
        (w > 0, "^", drawing.BLUE, "$w_j > 0$: belongs at 1"),
        (w < 0, "v", drawing.RED, "$w_j < 0$: belongs at −1"),
        (~active, "o", drawing.BLACK, "$w_j = 0$: belongs in the band"),
    ):
        ax.plot(np.flatnonzero(chosen), overlaps[chosen] / lam, marker, color=color, label=label)
    title = f"max_iter = {max_iter}: the worst violation is {max(violations.max(), 0) / lam:.2g} λ"
    ax.set(xlabel="feature $j$", ylabel=r"$c_j / \lambda$", xticks=range(len(w)), title=title)
    figure.legend(loc="outside lower center", ncols=3)


@drawing.figure
def show_diamond(lasso: Answer, lasso_objective: Answer) -> None:
    """The constraint region on the running example, and the objective's two terms."""
    lambdas = np.arange(1, 33) / 4
    fits = np.array([lasso(PHI, T, float(lam)) for lam in lambdas])
    data = np.array([lasso_objective(w, PHI, T, 0.0) for w in fits])
    totals = np.array([lasso_objective(w, PHI, T, v) for w, v in zip(fits, lambdas, strict=True)])
    surface = _surface(lasso_objective, PHI, T, 0.0)

    def draw(lam: float) -> Figure:
        i = int(np.searchsorted(lambdas, lam))
        w, budget = fits[i], (totals[i] - data[i]) / lam
        figure, (left, right) = plt.subplots(1, 2, figsize=(9.5, 4.2), layout="constrained")
        corners = budget * np.array([[1, 0, -1, 0], [0, 1, 0, -1]])
        left.fill(*corners, color=drawing.ORANGE, alpha=0.45, label=f"budget {budget:.2f}")
        left.contour(*surface, levels=[2, 10, 25, 50], colors=drawing.SKY, linewidths=0.5)
        left.contour(*surface, levels=[data[i]], colors=drawing.BLUE)
        left.plot(*LEAST_SQUARES, "x", color=drawing.BLACK, label="least squares")
        left.plot(*w, "o", color=drawing.RED, label="lasso")
        _weight_plane(left, f"λ = {lam:g}: w = ({w[0] + 0:.2f}, {w[1] + 0:.2f})")
        left.set(xlim=(-5, 7), ylim=(-5, 5))
        left.legend(loc="lower left", frameon=True, framealpha=1)
        right.plot(lambdas, totals, color=drawing.BLACK, label="objective")
        right.plot(lambdas, data, "--", color=drawing.BLUE, label="data term")
        right.plot(lambdas, totals - data, "-.", color=drawing.ORANGE, label="penalty")
        right.axvline(lam, color=drawing.GREY, linewidth=0.8)
        title = f"{totals[i]:.2f} = {data[i]:.2f} (data) + {totals[i] - data[i]:.2f} (penalty)"
        right.set(xlabel="λ", ylabel="value at the solution", title=title)
        right.legend(loc="upper left")
        return figure

    drawing.slider(draw, "λ", lambdas.tolist(), start=11)


@drawing.figure
def show_path(lasso_path: Answer, lambda_max: Answer, lasso_objective: Answer) -> None:
    """Weights, and training and test error, against λ on the simulated data."""
    Phi, t, Phi_test, t_test = simulated()
    critical = float(lambda_max(Phi, t))
    lambdas = critical * np.geomspace(1e-3, 1.5, 36)
    path, x = np.asarray(lasso_path(Phi, t, lambdas.copy())), np.log10(lambdas)
    train, test = (
        [2 * lasso_objective(w, features, targets, 0.0) / len(targets) for w in path]
        for features, targets in ((Phi, t), (Phi_test, t_test))
    )
    _, (left, right) = plt.subplots(1, 2, figsize=(10, 3.9), layout="constrained")
    others = left.plot(x, path[:, TRUE_WEIGHTS == 0], color=drawing.GREY, linewidth=0.8)
    for j in np.flatnonzero(TRUE_WEIGHTS):
        left.plot(x, path[:, j], linewidth=2, label=f"feature {j}")
    others[0].set_label("irrelevant")
    left.set(ylim=(-3.5, 3.5), ylabel="weight", title="The lasso path")
    right.plot(x, train, label="training")
    right.plot(x, test, "--", label="test")
    right.set(ylabel="mean squared error", title="Error along the path")
    for ax in (left, right):
        best = ax.axvline(x[np.argmin(test)], color=drawing.BLACK, linestyle=":")
        ax.set_xlabel(r"$\log_{10} \lambda$")
    best.set_label("best on test")
    left.legend(loc="lower left", ncols=2)
    right.legend(loc="upper left")
