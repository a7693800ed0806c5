"""Data and figures for the notebook on evaluating a fit. Nothing here is graded."""

from collections.abc import Callable
from pathlib import Path

import drawing
import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

Measure = Callable[..., float]

HERE = Path(__file__).parent
TRAIN, TEST = slice(None, 300), slice(300, None)
BMI, TARGET = 2, 10
SMALL_STUDY = 25


def _patients() -> np.ndarray:
    return np.loadtxt(HERE / "diabetes.csv", delimiter=",", skiprows=1)


def diabetes(rows: slice = TEST) -> tuple[np.ndarray, np.ndarray]:
    """Targets, and the predictions of a linear model that was fitted to the TRAIN rows."""
    predictions = np.loadtxt(HERE / "diabetes_predictions.csv", skiprows=1)
    return _patients()[rows, TARGET], predictions[rows]


def small_study() -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """x and t for a few training patients, then for the test patients within their range of BMI.

    x is the BMI, mapped so that the training patients span [-1, 1].
    """
    patients = _patients()
    train, test = patients[:SMALL_STUDY], patients[TEST]
    span = train[:, BMI].min(), train[:, BMI].max()
    test = test[(span[0] <= test[:, BMI]) & (test[:, BMI] <= span[1])]
    x_train, x_test = (np.interp(rows[:, BMI], span, (-1, 1)) for rows in (train, test))
    return x_train, train[:, TARGET], x_test, test[:, TARGET]


def _against_predictions(ax: Axes, t: np.ndarray, y: np.ndarray) -> None:
    ax.axline((150, 150), slope=1, color=drawing.BLACK, linewidth=1)
    ax.scatter(y, t, s=14, color=drawing.ORANGE, marker="^")
    ax.set_xlabel("prediction y")


@drawing.figure
def show_data() -> None:
    """The target against one input, and against the model's predictions."""
    patients = _patients()
    _, (left, right) = plt.subplots(1, 2, figsize=(9, 3.6), sharey=True, layout="constrained")
    for rows, label, marker in [(TRAIN, "training", "o"), (TEST, "test", "^")]:
        left.scatter(patients[rows, BMI], patients[rows, TARGET], s=14, marker=marker, label=label)
    left.set(xlabel="body mass index", ylabel="progression t", title="One of the ten inputs")
    left.legend(loc="lower right")
    _against_predictions(right, *diabetes())
    right.set_title("The model on the test patients, and the line t = y")


@drawing.figure
def show_errors(mse: Measure, rmse: Measure) -> None:
    """The test residuals beside the RMSE, and who contributes the squared error."""
    t, y = diabetes()
    mean_square, typical = mse(t, y), rmse(t, y)
    worst_first = np.argsort(-np.abs(t - y))
    counts = np.arange(1, len(t) + 1)
    totals = np.array([k * mse(t[worst_first[:k]], y[worst_first[:k]]) for k in counts])

    _, (left, right) = plt.subplots(1, 2, figsize=(9, 3.6), layout="constrained")
    left.axvspan(-typical, typical, color=drawing.ORANGE, alpha=0.25, label="± RMSE")
    left.hist(t - y, bins=18, color=drawing.BLUE, edgecolor="white")
    left.set(xlabel="residual (points)", ylabel="patients")
    left.set_title(f"MSE = {mean_square:.0f} points², RMSE = {typical:.1f} points")
    left.legend()
    right.plot(100 * counts / len(t), 100 * totals / totals[-1], label="this model")
    right.plot([0, 100], [0, 100], "--", color=drawing.GREY, label="if all misses were equal")
    right.set(xlabel="patients, worst miss first (%)", ylabel="share of the squared error (%)")
    right.set_title("A few patients carry much of the error")
    right.grid(alpha=0.3)
    right.legend(loc="lower right")


@drawing.figure
def show_areas(r_squared: Measure) -> None:
    """The worked example's squared errors, as squares."""
    t, y = np.array([2.0, 4, 6, 8]), np.array([3.0, 2, 7, 9])
    score, places = r_squared(t, y), 4.0 * np.arange(4)
    figure, axes = plt.subplots(1, 2, figsize=(9, 3.6), sharey=True, layout="constrained")
    panels = [
        (np.full(4, 5.0), "Baseline: area 20", drawing.ORANGE),
        (y, "Model: area 7", drawing.SKY),
    ]
    for ax, (guesses, title, colour) in zip(axes, panels, strict=True):
        for place, target, guess in zip(places, t, guesses, strict=True):
            side, bottom = abs(target - guess), min(target, guess)
            ax.add_patch(Rectangle((place, bottom), side, side, color=colour, alpha=0.6))
            ax.text(place + side / 2, bottom + side / 2, f"{side**2:g}", ha="center", va="center")
        ax.plot(places, t, "o", color=drawing.BLACK, label="target")
        ax.plot(places, guesses, "x", color=drawing.BLACK, label="prediction")
        ax.set_xticks(places, ["1", "2", "3", "4"])
        ax.set(aspect="equal", xlim=(-1, 16), ylim=(0, 10), xlabel="observation", title=title)
    axes[0].set_ylabel("value")
    axes[0].legend(loc="upper left")
    figure.suptitle(f"Your R² = {score:.2f}")


@drawing.figure
def show_miscalibrated(r_squared: Measure, shift: float) -> None:
    """What adding `shift` to every prediction does to the test R²."""
    t, y = diabetes()
    reach = max(100, 1.2 * abs(shift))
    shifts = np.linspace(-reach, reach, 81)
    scores, score = [r_squared(t, y + amount) for amount in shifts], r_squared(t, y + shift)

    _, (left, right) = plt.subplots(1, 2, figsize=(9, 3.6), layout="constrained")
    _against_predictions(left, t, y + shift)
    left.set(ylabel="progression t", title=f"Predictions shifted by {shift:g}: R² = {score:.2f}")
    right.axhline(0, color=drawing.BLACK, linewidth=1)
    right.plot(shifts, scores, label="R²")
    correlation = np.corrcoef(t, y)[0, 1]
    right.axhline(correlation**2, linestyle="--", color=drawing.GREY, label="squared correlation")
    right.plot(shift, score, "o", color=drawing.RED, label="your shift")
    right.set(xlabel="shift (points)", ylabel="score", title="Below zero, the mean does better")
    right.legend(loc="lower center")


@drawing.figure
def show_offsets(r_squared: Measure) -> None:
    """R² of the worked example as targets and predictions move away from zero together."""
    t, y = np.array([2.0, 4, 6, 8]), np.array([3.0, 2, 7, 9])
    rows = [(offset, r_squared(t + offset, y + offset)) for offset in (0, 1e4, 1e8, 2e8)]
    print(f"{'offset':>11}  {'shortcut total':>14}  {'your R²':>8}")
    for offset, score in rows:
        shortcut = np.sum((t + offset) ** 2) - 4 * (5 + offset) ** 2
        print(f"{offset:11,.0f}  {shortcut:14.1f}  {score:8.4f}")


@drawing.figure
def compare_with_sklearn(mse: Measure, rmse: Measure, r_squared: Measure) -> None:
    """The three measures on the test patients, beside scikit-learn's."""
    try:
        from sklearn.metrics import mean_squared_error, r2_score
    except ImportError:
        print("Skipped: this optional comparison needs scikit-learn.")
        return
    t, y = diabetes()
    rows = [
        ("MSE", mse(t, y), mean_squared_error(t, y)),
        ("RMSE", rmse(t, y), mean_squared_error(t, y) ** 0.5),
        ("R²", r_squared(t, y), r2_score(t, y)),
    ]
    print(f"{'':4}  {'yours':>16}  {'scikit-learn':>16}")
    for name, yours, theirs in rows:
        print(f"{name:4}  {yours:16.10f}  {theirs:16.10f}")


@drawing.figure
def show_patterns() -> None:
    """Three residual plots of simulated data."""
    rng = np.random.default_rng(4)
    y, noise = rng.uniform(0, 10, size=150), rng.normal(size=150)
    patterns = {
        "A band: nothing left to see": noise,
        "A bend: a missing feature": 0.2 * (y - 5) ** 2 - 5 / 3 + 0.5 * noise,
        "A fan: unequal noise": (0.1 + 0.2 * y) * noise,
    }
    _, axes = plt.subplots(1, 3, figsize=(9, 2.9), sharey=True, layout="constrained")
    for ax, (title, residuals) in zip(axes, patterns.items(), strict=True):
        ax.plot(y, residuals, ".")
        ax.grid(axis="y", alpha=0.4)
        ax.set(xlabel="prediction", title=title)
    axes[0].set_ylabel("residual")


@drawing.figure
def show_residuals(plot_residuals: Callable[..., Axes]) -> None:
    """Your residual plot, for the training patients."""
    plot_residuals(*diabetes(TRAIN)).set_title("Diabetes: the 300 training patients")


@drawing.figure
def show_spread(residual_spread: Callable[..., np.ndarray], groups: int = 3) -> None:
    """The spread of the training residuals, beside that of the same residuals in random order."""
    t, y = diabetes(TRAIN)
    real = residual_spread(t, y, groups=groups)
    rng = np.random.default_rng(0)
    shuffled = [residual_spread(y + rng.permutation(t - y), y, groups=groups) for _ in range(40)]

    _, ax = plt.subplots(layout="constrained")
    numbers = np.arange(1, groups + 1)
    lines = ax.plot(numbers, np.transpose(shuffled), color=drawing.GREY, alpha=0.3, linewidth=1)
    lines[0].set_label("residuals shuffled among patients")
    ax.plot(numbers, real, "o-", color=drawing.BLUE, linewidth=2.5, label="real residuals")
    ax.locator_params(axis="x", integer=True)
    ax.set_ylim(bottom=0)
    ax.set(xlabel="group, from low predictions to high", ylabel="spread of residuals (points)")
    ax.set_title("Is the fan more than chance?")
    ax.legend(loc="lower right")


@drawing.figure
def show_polynomials() -> None:
    """Three polynomials fitted to the small study."""
    x_train, t_train, x_test, t_test = small_study()
    figure, axes = plt.subplots(1, 3, figsize=(9, 3.3), sharey=True, layout="constrained")
    for ax, degree in zip(axes, (1, 5, 10), strict=True):
        ax.plot(x_test, t_test, "^", color=drawing.ORANGE, markersize=3, alpha=0.6, label="test")
        ax.plot(x_train, t_train, "o", color=drawing.BLUE, markersize=4, label="training")
        curve = np.polynomial.Polynomial.fit(x_train, t_train, degree)
        ax.plot(*curve.linspace(300), color=drawing.BLACK, label="fit")
        ax.set(xlabel="rescaled BMI x", ylim=(-100, 450), title=f"Degree {degree}")
    axes[0].set_ylabel("progression t")
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=3)


@drawing.figure
def show_complexity(complexity_curve: Callable[..., tuple[np.ndarray, np.ndarray]]) -> None:
    """Training error, test error and the size of the weights, against the degree."""
    x_train, t_train, x_test, t_test = small_study()
    degrees = list(range(11))
    fits = [np.polynomial.Polynomial.fit(x_train, t_train, degree) for degree in degrees]
    train, test = complexity_curve(x_train, t_train, x_test, t_test, list(degrees))

    _, (left, right) = plt.subplots(1, 2, figsize=(9, 3.6), layout="constrained")
    left.semilogy(degrees, train, "o-", label="training")
    left.semilogy(degrees, test, "^-", label="test")
    ticks = [2000, 3000, 5000, 10_000, 20_000, 50_000]
    left.set_yticks(ticks, [f"{tick:,}" for tick in ticks])
    left.minorticks_off()
    left.set(xlabel="degree", ylabel="MSE (points², log scale)", title="The two errors")
    left.legend()
    right.semilogy(degrees, [np.abs(fit.coef).max() for fit in fits], "s-", color=drawing.GREEN)
    right.set(xlabel="degree", ylabel="largest |weight| (log scale)", title="The weights")


@drawing.figure
def show_california(
    rmse: Measure, r_squared: Measure, plot_residuals: Callable[..., Axes], download: bool = False
) -> None:
    """A linear model of California house values. Only `download=True` may use the network."""
    if not download:
        print("Skipped: set download=True for this optional part (needs scikit-learn, a network).")
        return
    try:
        from sklearn.datasets import fetch_california_housing
        from sklearn.linear_model import LinearRegression
    except ImportError:
        print("Skipped: this optional part needs scikit-learn.")
        return
    try:
        X, t = fetch_california_housing(return_X_y=True)
    except OSError:
        print("Skipped: the optional California data could not be downloaded; is there a network?")
        return
    held_out = np.arange(len(t)) % 10 == 0
    y = LinearRegression().fit(X[~held_out], t[~held_out]).predict(X[held_out])
    t = t[held_out]
    title = f"California, held out: RMSE = {rmse(t, y):.2f}, R² = {r_squared(t, y):.2f}"
    plot_residuals(t, y).set_title(title)
