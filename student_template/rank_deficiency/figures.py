"""The figures of the rank deficiency notebook. Nothing here is graded."""

from collections.abc import Callable, Sequence

import drawing
import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Circle, Rectangle

Rank = Callable[[np.ndarray], int]

TOWN_NAMES = ["ones", "north", "centre", "south"]


def _towns() -> tuple[np.ndarray, np.ndarray]:
    """Twelve rents, four from each district, under an intercept and three indicators."""
    district = np.repeat(np.arange(3), 4)
    rents = np.array([5.2, 6.5, 5.6, 6.7, 9.6, 8.3, 9.4, 8.7, 4.4, 5.7, 4.7, 5.2])
    return np.column_stack([np.ones(12), np.eye(3)[district]]), rents


def _draw_matrix(ax: Axes, Phi: np.ndarray, names: Sequence[str]) -> None:
    """The entries as text, on a tint where they are not zero."""
    tints = ListedColormap(["white", "#D5E9F5"])
    ax.imshow(Phi != 0, cmap=tints, vmin=0, vmax=1, aspect="auto")
    for (row, column), value in np.ndenumerate(Phi):
        ax.text(column, row, f"{value:g}", ha="center", va="center", fontsize=8)
    ax.set_xticks(range(len(names)), names)
    ax.set_yticks([])
    ax.set_xlim(-0.75, len(names) - 0.25)
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)


@drawing.figure
def show_valley() -> None:
    """Error contours as the angle between two unit columns closes."""
    _, axes = plt.subplots(1, 3, figsize=(9, 3.3), sharey=True, layout="constrained")
    w0, w1 = np.meshgrid(np.linspace(-2, 4, 81), np.linspace(-2, 4, 81))
    for ax, degrees in zip(axes, (70, 25, 0), strict=True):
        overlap = np.cos(np.radians(degrees))
        height = (w0 - 1) ** 2 + (w1 - 1) ** 2 + 2 * overlap * (w0 - 1) * (w1 - 1)
        ax.contour(w0, w1, height, levels=[0.25, 1, 2.25, 4, 9], colors=drawing.BLUE, linewidths=1)
        if degrees:
            ax.plot(1, 1, "o", color=drawing.RED)
        else:
            ax.plot([-2, 4], [4, -2], color=drawing.RED, linewidth=3)
        title = f"columns {degrees}° apart" if degrees else "identical columns"
        ax.set(title=title, xlabel="$w_0$", aspect="equal")
    axes[0].set_ylabel("$w_1$")


@drawing.figure
def show_solve_lottery() -> None:
    """What `solve` makes of a singular system whose entries wobble in their last digit."""
    rng = np.random.default_rng(3)
    # The sums for x = (1, 2, 3), a second column 3x, and t = 2x.
    matrix, right = np.array([[14.0, 42.0], [42.0, 126.0]]), np.array([28.0, 84.0])
    answers, refusals = [], 0
    for _ in range(200):
        wobbled = matrix + np.spacing(matrix) * rng.integers(-2, 3, size=(2, 2))
        try:
            answers.append(
                np.linalg.solve(wobbled, right + np.spacing(right) * rng.integers(-2, 3, 2))
            )
        except np.linalg.LinAlgError:
            refusals += 1
    w0, w1 = np.transpose(answers)
    _, ax = plt.subplots(layout="constrained")
    ends = np.array([w0.min(), w0.max()])
    ax.plot(ends, (2 - ends) / 3, color=drawing.GREY, linewidth=1, label="$w_0 + 3 w_1 = 2$")
    ax.plot(w0, w1, "o", color=drawing.RED, alpha=0.4, label="an answer from solve")
    title = f"200 attempts: {refusals} raised LinAlgError, {len(answers)} returned weights"
    ax.set(title=title, xlabel="$w_0$", ylabel="$w_1$")
    ax.legend()


@drawing.figure
def show_spectra(numerical_rank: Rank) -> None:
    """Singular values of three 40 by 6 matrices, marked by the student's rank."""
    rng = np.random.default_rng(0)
    free = rng.normal(size=(40, 6))
    tied = free.copy()
    tied[:, 4], tied[:, 5] = free[:, 0] + free[:, 1], 0.3 * free[:, 2] - free[:, 3]
    matrices = {
        "independent columns": free,
        "two are combinations": tied,
        "the same, plus noise of $10^{-9}$": tied + 1e-9 * rng.normal(size=tied.shape),
    }
    _, axes = plt.subplots(1, 3, figsize=(9, 3.5), sharey=True, layout="constrained")
    index = np.arange(1, 7)
    for ax, (title, Phi) in zip(axes, matrices.items(), strict=True):
        rank = int(numerical_rank(Phi))
        heights = np.maximum(np.linalg.svd(Phi)[1] / np.linalg.norm(Phi, 2), 1e-18)
        ax.plot(index[:rank], heights[:rank], "o", color=drawing.BLUE, label="counted")
        ax.plot(index[rank:], heights[rank:], "X", color=drawing.RED, label="not counted")
        ax.axhline(8.9e-15, color=drawing.GREY, linestyle="--", label="default threshold")
        ax.set(title=f"{title}\nyour rank: {rank}", xlabel="$i$", xticks=index)
    axes[0].set(yscale="log", ylim=(3e-19, 30), ylabel=r"$\sigma_i\,/\,\sigma_{\max}$")
    axes[0].legend(loc="center left")


@drawing.figure
def show_dummy_trap(is_rank_deficient: Callable[[np.ndarray], bool]) -> None:
    """Three encodings of one category, with the student's verdict on each."""
    Phi = _towns()[0][::2]
    encodings = {
        "everything": [0, 1, 2, 3],
        "without one indicator": [0, 1, 2],
        "without the intercept": [1, 2, 3],
    }
    _, axes = plt.subplots(1, 3, figsize=(9, 2.8), width_ratios=[4, 3, 3], layout="constrained")
    for ax, (title, columns) in zip(axes, encodings.items(), strict=True):
        deficient = is_rank_deficient(Phi[:, columns])
        _draw_matrix(ax, Phi[:, columns], [TOWN_NAMES[j] for j in columns])
        ax.set_title(
            f"{title}\nrank deficient: {deficient}",
            color=drawing.RED if deficient else drawing.BLACK,
        )


@drawing.figure
def show_conditioning(gram_condition_number: Callable[[np.ndarray], float]) -> None:
    """The student's condition numbers beside the exact ones and those of the stored product."""
    deltas = np.geomspace(1e-1, 2e-10, 23)
    yours = [gram_condition_number(np.array([[1, 1], [d, 0], [0, d]])) for d in deltas]
    stored = np.array([np.linalg.cond([[1 + d * d, 1], [1, 1 + d * d]]) for d in deltas])
    _, ax = plt.subplots(layout="constrained")
    ax.loglog(deltas, 1 + 2 / deltas**2, color=drawing.GREY, linewidth=1, label="exact")
    ax.loglog(deltas, yours, "o", color=drawing.BLUE, markerfacecolor="none", label="yours")
    ax.loglog(deltas, stored, "x", color=drawing.RED, label=r"from the stored $\Phi^\top\Phi$")
    lost = deltas[np.isinf(stored)]
    if len(lost):
        ax.loglog(lost, np.full(len(lost), 1e22), "^", color=drawing.RED, label="the same: inf")
    ax.axvspan(1e-8, 1e-10, color=drawing.ORANGE, alpha=0.15, linewidth=0)
    ax.text(1e-9, 1e3, "$1 + \\delta^2$ is\nstored as 1", ha="center")
    ax.set(xlim=(0.2, 1e-10), xlabel=r"$\delta$ (the columns close in towards the right)")
    ax.set_ylabel(r"cond$(\Phi^\top\Phi)$")
    ax.legend(loc="upper left")


@drawing.figure
def show_same_fit(null_space: Callable[[np.ndarray], np.ndarray]) -> None:
    """Slide along the student's null vector: the weights move and the predictions stay."""
    Phi, rents = _towns()
    direction = np.asarray(null_space(Phi), dtype=float)[:, 0]
    direction = direction * np.copysign(1, direction[0])
    start = np.array([0.0, 6.0, 9.0, 5.0])

    def draw(step: float) -> Figure:
        moved = start + step * direction
        figure, (left, right) = plt.subplots(1, 2, figsize=(8.5, 3.5), layout="constrained")
        left.bar(np.arange(4) - 0.2, start, 0.4, color=drawing.BLUE, label="$w$")
        left.bar(np.arange(4) + 0.2, moved, 0.4, color=drawing.ORANGE, label=f"$w {step:+g}z$")
        left.axhline(0, color=drawing.BLACK, linewidth=0.8)
        left.set_xticks(range(4), TOWN_NAMES)
        left.set(title="weights", ylim=(-9, 22))
        left.legend(loc="upper left", ncols=2)
        flats = np.arange(1, 13)
        right.plot(flats, rents, ".", color=drawing.GREY, label="data")
        right.plot(
            flats, Phi @ start, "o", color=drawing.BLUE, fillstyle="none", ms=10, label="$w$"
        )
        right.plot(flats, Phi @ moved, "x", color=drawing.ORANGE, mew=2, label=f"$w {step:+g}z$")
        right.set(title="predictions", xlabel="flat", ylabel="rent", ylim=(3, 11.5))
        right.legend(loc="upper left", ncols=3)
        return figure

    drawing.slider(draw, "step", list(range(-16, 17, 2)), start=15)


@drawing.figure
def show_redundant(redundant_columns: Callable[[np.ndarray], Sequence[int]]) -> None:
    """One table in two column orders, with the student's redundant columns outlined."""
    celsius = np.array([5.0, 20, 15, 30, 10, 25, 0, 20])
    weekend = np.array([0.0, 0, 1, 1, 0, 0, 0, 1])
    wind = np.array([3.0, 1, 4, 2, 7, 5, 2, 6])
    table = np.column_stack([np.ones(8), celsius, 32 + 9 * celsius / 5, weekend, 1 - weekend, wind])
    names = ["ones", "°C", "°F", "week-\nend", "work-\nday", "wind"]
    orders = {"as recorded": [0, 1, 2, 3, 4, 5], "in reverse": [5, 4, 3, 2, 1, 0]}
    _, axes = plt.subplots(1, 2, figsize=(9, 3.3), layout="constrained")
    for ax, (title, order) in zip(axes, orders.items(), strict=True):
        found = [int(j) for j in redundant_columns(table[:, order])]
        _draw_matrix(ax, table[:, order], [names[j] for j in order])
        for j in found:
            ax.add_patch(
                Rectangle((j - 0.45, -0.5), 0.9, 8, fill=False, ec=drawing.RED, lw=2, clip_on=False)
            )
        ax.set_title(f"{title}: redundant {found}", pad=10)


@drawing.figure
def show_shortest(min_norm_solution: Callable[[np.ndarray, np.ndarray], np.ndarray]) -> None:
    """The line of best weights for columns x and 2x, and the student's choice on it."""
    x = np.arange(1.0, 9.0)
    w = np.asarray(min_norm_solution(np.column_stack([x, 2 * x]), 5 * x), dtype=float)
    _, ax = plt.subplots(figsize=(6.4, 4.4), layout="constrained")
    ax.axhline(0, color=drawing.GREY, linewidth=0.5)
    ax.axvline(0, color=drawing.GREY, linewidth=0.5)
    ax.plot([-3, 7], [4, -1], color=drawing.BLUE, label="zero error: $w_0 + 2 w_1 = 5$")
    radius = float(np.linalg.norm(w))
    ax.add_patch(
        Circle((0, 0), radius, fill=False, ec=drawing.GREY, ls="--", label="as long as yours")
    )
    ax.plot([5, 0], [0, 2.5], "s", color=drawing.ORANGE, label="one column dropped")
    ax.plot([0, w[0]], [0, w[1]], color=drawing.RED, linewidth=1)
    ax.plot(w[0], w[1], "o", color=drawing.RED, label=f"yours: ({w[0]:.3g}, {w[1]:.3g})")
    ax.set(xlim=(-3, 7), ylim=(-2.6, 4.2), aspect="equal", xlabel="$w_0$", ylabel="$w_1$")
    ax.legend(loc="upper right")
