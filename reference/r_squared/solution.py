"""Model answers: evaluating a fit."""

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes


def mse(t: np.ndarray, y: np.ndarray) -> float:
    return float(np.mean((t - y) ** 2))


def rmse(t: np.ndarray, y: np.ndarray) -> float:
    return float(np.sqrt(mse(t, y)))


def r_squared(t: np.ndarray, y: np.ndarray, baseline: float | None = None) -> float:
    b = np.mean(t) if baseline is None else baseline
    # Subtracting before squaring keeps the spread of targets that lie far from zero.
    total = np.sum((t - b) ** 2)
    if total == 0:
        return 1.0 if np.array_equal(t, y) else 0.0
    return float(1 - np.sum((t - y) ** 2) / total)


def plot_residuals(t: np.ndarray, y: np.ndarray) -> Axes:
    _, ax = plt.subplots()
    ax.scatter(y, t - y)
    ax.axhline(0, color="black")
    ax.set_xlabel("prediction y")
    ax.set_ylabel("residual t − y")
    return ax


def residual_spread(t: np.ndarray, y: np.ndarray, groups: int = 3) -> np.ndarray:
    residuals = (t - y)[np.argsort(y)]
    return np.array([np.std(group) for group in np.array_split(residuals, groups)])


def complexity_curve(
    x_train: np.ndarray,
    t_train: np.ndarray,
    x_test: np.ndarray,
    t_test: np.ndarray,
    degrees: list[int],
) -> tuple[np.ndarray, np.ndarray]:
    train, test = [], []
    for degree in degrees:
        w = np.polyfit(x_train, t_train, degree)
        train.append(mse(t_train, np.polyval(w, x_train)))
        test.append(mse(t_test, np.polyval(w, x_test)))
    return np.array(train), np.array(test)


concept_units = "d"
concept_constant = -4.0
concept_extra_column = "b"
