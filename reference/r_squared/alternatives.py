"""Other right answers. The least accurate of them set the tolerances."""

import math
import statistics
from fractions import Fraction

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes

from fitgrade.authoring import alternative

from .solution import mse

Curves = tuple[np.ndarray | list[float], np.ndarray | list[float]]


@alternative("mse")
def mse_by_loop(t: np.ndarray, y: np.ndarray) -> float:
    total = 0.0
    for target, prediction in zip(t, y, strict=True):
        total += (target - prediction) ** 2 / len(t)
    return total


@alternative("mse")
def mse_by_dot_product(t: np.ndarray, y: np.ndarray) -> float:
    e = y - t
    return float(e @ e / e.size)


@alternative("mse")
def mse_by_norm(t: np.ndarray, y: np.ndarray) -> float:
    return float(np.linalg.norm(t - y) ** 2 / len(t))


@alternative("mse")
def mse_as_bias_and_variance(t: np.ndarray, y: np.ndarray) -> float:
    return float((t.mean() - y.mean()) ** 2 + np.var(t - y))


@alternative("mse")
def mse_multiplied_out(t: np.ndarray, y: np.ndarray) -> float:
    return float((t @ t - 2 * (t @ y) + y @ y) / len(t))


@alternative("rmse")
def rmse_by_norm(t: np.ndarray, y: np.ndarray) -> float:
    return float(np.linalg.norm(t - y) / np.sqrt(len(t)))


@alternative("rmse")
def rmse_by_distance(t: np.ndarray, y: np.ndarray) -> float:
    return math.dist(t, y) / len(t) ** 0.5


@alternative("rmse")
def rmse_by_loop(t: np.ndarray, y: np.ndarray) -> float:
    total = 0.0
    for n in range(len(t)):
        total += (y[n] - t[n]) ** 2
    return math.sqrt(total / len(t))


@alternative("rmse")
def rmse_from_bias_and_spread(t: np.ndarray, y: np.ndarray) -> float:
    return math.hypot(np.mean(t - y), np.std(t - y))


@alternative("rmse")
def rmse_multiplied_out(t: np.ndarray, y: np.ndarray) -> float:
    return math.sqrt(abs(np.mean(t**2) - 2 * np.mean(t * y) + np.mean(y**2)))


@alternative("r_squared")
def r_squared_by_loops(t: np.ndarray, y: np.ndarray, baseline: float | None = None) -> float:
    if baseline is None:
        baseline = sum(target / len(t) for target in t)
    residual = total = 0.0
    for target, prediction in zip(t, y, strict=True):
        residual += (target - prediction) ** 2
        total += (target - baseline) ** 2
    if total == 0:
        return float(residual == 0)
    return (total - residual) / total


@alternative("r_squared")
def r_squared_as_a_ratio_of_mses(
    t: np.ndarray, y: np.ndarray, baseline: float | None = None
) -> float:
    reference = np.var(t) if baseline is None else mse(t, np.full(len(t), baseline))
    if reference > 0:
        return float(1 - mse(t, y) / reference)
    return float(np.all(t == y))


@alternative("r_squared")
def r_squared_by_norms(t: np.ndarray, y: np.ndarray, baseline: float | None = None) -> float:
    length = np.linalg.norm(t - (t.mean() if baseline is None else baseline))
    if not length:
        return 0.0 if (t != y).any() else 1.0
    return float(1 - (np.linalg.norm(t - y) / length) ** 2)


@alternative("r_squared")
def r_squared_in_fractions(t: np.ndarray, y: np.ndarray, baseline: float | None = None) -> float:
    targets = [Fraction(target) for target in t]
    b = sum(targets) / len(targets) if baseline is None else Fraction(baseline)
    total = sum((target - b) ** 2 for target in targets)
    residual = sum((a - Fraction(p)) ** 2 for a, p in zip(targets, y, strict=True))
    return float(1 - residual / total) if total else float(residual == 0)


@alternative("r_squared")
def r_squared_by_running_mean(t: np.ndarray, y: np.ndarray, baseline: float | None = None) -> float:
    mean = total = 0.0
    for count, target in enumerate(t, start=1):
        step = target - mean
        mean += step / count
        total += step * (target - mean)
    if baseline is not None:
        total += len(t) * (mean - baseline) ** 2
    residual = math.fsum((t - y) ** 2)
    return 1 - residual / total if total else float(residual == 0)


@alternative("r_squared")
def r_squared_after_rescaling(t: np.ndarray, y: np.ndarray, baseline: float | None = None) -> float:
    size = np.abs(t).max() or 1.0
    u, v = t / size, y / size
    deviations = u - (u.mean() if baseline is None else baseline / size)
    if not deviations.any():
        return float(np.array_equal(t, y))
    return float(1 - (u - v) @ (u - v) / (deviations @ deviations))


@alternative("plot_residuals")
def plot_with_markers(t: np.ndarray, y: np.ndarray) -> Axes:
    _, ax = plt.subplots(figsize=(5, 3))
    ax.axhline(color="grey", linestyle="--")
    ax.plot(y, t - y, "o")
    ax.set(xlabel="fitted", ylabel="residual", title="Residuals")
    return ax


@alternative("plot_residuals")
def plot_through_pyplot(t: np.ndarray, y: np.ndarray) -> Axes:
    plt.figure()
    plt.scatter(y, t - y, alpha=0.5)
    plt.axhline(y=0)
    plt.xlabel("y")
    plt.ylabel("e")
    ax = plt.gca()
    plt.show()
    return ax


@alternative("plot_residuals")
def plot_with_hlines(t: np.ndarray, y: np.ndarray) -> Axes:
    ax = plt.figure().add_subplot()
    order = np.argsort(y)
    ax.scatter(y[order], (t - y)[order], c=np.abs(t - y)[order])
    ax.hlines(0, y.min(), y.max())
    ax.set(xlabel="prediction", ylabel="target minus prediction")
    return ax


@alternative("plot_residuals")
def plot_with_a_drawn_zero_line(t: np.ndarray, y: np.ndarray) -> Axes:
    _, ax = plt.subplots()
    for target, prediction in zip(t, y, strict=True):
        ax.plot(prediction, target - prediction, marker="x", linestyle="none")
    ax.plot([y.min(), y.max()], [0, 0], "k:")
    ax.set(xlabel="prediction", ylabel="residual")
    return ax


@alternative("plot_residuals")
def plot_with_extras(t: np.ndarray, y: np.ndarray) -> Axes:
    _, ax = plt.subplots()
    e = t - y
    ax.scatter(y[e >= 0], e[e >= 0], label="too low")
    ax.scatter(y[e < 0], e[e < 0], label="too high")
    ax.axhline(0.0)
    ax.axhline(e.mean(), linestyle=":", label="mean")
    ax.axhspan(-e.std(), e.std(), alpha=0.1)
    ax.grid()
    ax.legend()
    ax.set(xlabel="$y$", ylabel="$t - y$")
    return ax


@alternative("residual_spread")
def spread_by_splitting_indices(t: np.ndarray, y: np.ndarray, groups: int = 3) -> list[float]:
    return [float((y[rows] - t[rows]).std()) for rows in np.array_split(y.argsort(), groups)]


@alternative("residual_spread")
def spread_in_plain_python(t: np.ndarray, y: np.ndarray, groups: int = 3) -> list[float]:
    residuals = [float(b - a) for a, b in sorted(zip(y, t, strict=True))]
    size, extra = divmod(len(t), groups)
    spreads, start = [], 0
    for group in range(groups):
        stop = start + size + (group < extra)
        spreads.append(statistics.pstdev(residuals[start:stop]))
        start = stop
    return spreads


@alternative("residual_spread")
def spread_from_moments(t: np.ndarray, y: np.ndarray, groups: int = 3) -> np.ndarray:
    parts = np.array_split((t - y)[np.argsort(y)], groups)
    return np.sqrt(np.abs([np.mean(e**2) - np.mean(e) ** 2 for e in parts]))


@alternative("residual_spread")
def spread_by_counting(t: np.ndarray, y: np.ndarray, groups: int = 3) -> np.ndarray:
    sizes = np.bincount(np.arange(len(t)) % groups)
    labels = np.repeat(np.arange(groups), sizes)[np.argsort(np.argsort(y))]
    means = np.bincount(labels, t - y) / sizes
    return np.sqrt(np.bincount(labels, (t - y - means[labels]) ** 2) / sizes)


@alternative("residual_spread")
def spread_from_pairs_of_residuals(t: np.ndarray, y: np.ndarray, groups: int = 3) -> np.ndarray:
    parts = np.array_split((t - y)[np.argsort(y)], groups)
    return np.sqrt([np.mean(np.subtract.outer(e, e) ** 2) / 2 for e in parts])


@alternative("complexity_curve")
def curve_by_lstsq(
    x_train: np.ndarray,
    t_train: np.ndarray,
    x_test: np.ndarray,
    t_test: np.ndarray,
    degrees: list[int],
) -> Curves:
    train, test = [], []
    for degree in degrees:
        Phi = np.vander(x_train, degree + 1, increasing=True)
        w = np.linalg.lstsq(Phi, t_train, rcond=None)[0]
        train.append(mse(t_train, Phi @ w))
        test.append(mse(t_test, np.vander(x_test, degree + 1, increasing=True) @ w))
    return train, test


@alternative("complexity_curve")
def curve_by_inverse_then_targets(
    x_train: np.ndarray,
    t_train: np.ndarray,
    x_test: np.ndarray,
    t_test: np.ndarray,
    degrees: list[int],
) -> Curves:
    train, test = [], []
    for degree in degrees:
        Phi = np.vander(x_train, degree + 1)
        w = np.linalg.inv(Phi.T @ Phi) @ Phi.T @ t_train
        train.append(mse(t_train, Phi @ w))
        test.append(mse(t_test, np.polyval(w, x_test)))
    return train, test


@alternative("complexity_curve")
def curve_by_inverse_times_moments(
    x_train: np.ndarray,
    t_train: np.ndarray,
    x_test: np.ndarray,
    t_test: np.ndarray,
    degrees: list[int],
) -> Curves:
    train, test = [], []
    for degree in degrees:
        powers = np.arange(degree + 1)
        Phi = x_train[:, None] ** powers
        w = np.linalg.inv(Phi.T @ Phi) @ (Phi.T @ t_train)
        train.append(mse(t_train, Phi @ w))
        test.append(mse(t_test, x_test[:, None] ** powers @ w))
    return train, test


@alternative("complexity_curve")
def curve_by_pseudo_inverse_of_gram(
    x_train: np.ndarray,
    t_train: np.ndarray,
    x_test: np.ndarray,
    t_test: np.ndarray,
    degrees: list[int],
) -> Curves:
    train, test = [], []
    for degree in degrees:
        Phi = np.vander(x_train, degree + 1)
        w = np.linalg.pinv(Phi.T @ Phi) @ (Phi.T @ t_train)
        train.append(mse(t_train, Phi @ w))
        test.append(mse(t_test, np.polyval(w, x_test)))
    return train, test


@alternative("complexity_curve")
def curve_by_solve_and_pythagoras(
    x_train: np.ndarray,
    t_train: np.ndarray,
    x_test: np.ndarray,
    t_test: np.ndarray,
    degrees: list[int],
) -> Curves:
    train, test = [], []
    for degree in degrees:
        Phi = np.vander(x_train, degree + 1)
        w = np.linalg.solve(Phi.T @ Phi, Phi.T @ t_train)
        train.append((t_train @ t_train - t_train @ Phi @ w) / len(t_train))
        test.append(mse(t_test, np.polyval(w, x_test)))
    return train, test


@alternative("complexity_curve")
def curve_from_one_qr(
    x_train: np.ndarray,
    t_train: np.ndarray,
    x_test: np.ndarray,
    t_test: np.ndarray,
    degrees: list[int],
) -> Curves:
    powers = np.arange(max(degrees) + 1)
    Q, R = np.linalg.qr(x_train[:, None] ** powers)
    errors = np.empty((2, len(degrees)))
    for i, degree in enumerate(degrees):
        M = degree + 1
        coordinates = Q[:, :M].T @ t_train
        w = np.linalg.solve(R[:M, :M], coordinates)
        errors[0, i] = mse(t_train, Q[:, :M] @ coordinates)
        errors[1, i] = mse(t_test, x_test[:, None] ** powers[:M] @ w)
    return errors[0], errors[1]


@alternative("complexity_curve")
def curve_in_a_chebyshev_basis(
    x_train: np.ndarray,
    t_train: np.ndarray,
    x_test: np.ndarray,
    t_test: np.ndarray,
    degrees: list[int],
) -> Curves:
    domain = [x_train.min(), x_train.max()] if np.ptp(x_train) else [-1, 1]
    fits = [np.polynomial.Chebyshev.fit(x_train, t_train, d, domain=domain) for d in degrees]
    return [mse(t_train, f(x_train)) for f in fits], [mse(t_test, f(x_test)) for f in fits]
