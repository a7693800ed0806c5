"""Model answers for the design matrix assignment."""

import numpy as np


def predict_linear(X: np.ndarray, w: np.ndarray) -> np.ndarray:
    return w[0] + X @ w[1:]


def build_Phi(x: np.ndarray | list[float], M: int, bias: bool = True) -> np.ndarray:
    # Convert before taking powers: integers overflow without a warning.
    column = np.asarray(x, dtype=float)[:, None]
    return column ** np.arange(0 if bias else 1, M)


def gaussian_basis(x: np.ndarray, centers: np.ndarray, s: float) -> np.ndarray:
    z = (x[:, None] - centers) / s
    return np.exp(-0.5 * z**2)


def sigmoid_basis(x: np.ndarray, centers: np.ndarray, s: float) -> np.ndarray:
    z = (x[:, None] - centers) / s
    # logaddexp gives log(1 + exp(-z)) without forming an exponential that could overflow.
    return np.exp(-np.logaddexp(0, -z))


def fourier_basis(x: np.ndarray, J: int) -> np.ndarray:
    columns = []
    for j in range(1, J + 1):
        angle = j * np.pi * x
        columns += [np.sin(angle), np.cos(angle)]
    return np.column_stack(columns)


def sum_squares_error(w: np.ndarray, Phi: np.ndarray, t: np.ndarray) -> float:
    residual = t - Phi @ w
    return 0.5 * float(residual @ residual)


def error_surface(
    Phi: np.ndarray, t: np.ndarray, w0_grid: np.ndarray, w1_grid: np.ndarray
) -> np.ndarray:
    return np.array(
        [[sum_squares_error(np.array([w0, w1]), Phi, t) for w0 in w0_grid] for w1 in w1_grid]
    )


# Six columns for the powers 0 to 5, seven Gaussians, and a sine and a cosine at four frequencies.
concept_columns = 21

# Only there does a weight sit inside a nonlinear function.
concept_linear = "c"

# The rise of 3 is quadratic in the step, so three steps either way give 5 + 9 * 3.
concept_bowl = 32
