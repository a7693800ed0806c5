"""Other right answers. The least accurate of them set the tolerances."""

import math

import numpy as np

from fitgrade.authoring import alternative

from .solution import sum_squares_error


@alternative("predict_linear")
def augmented_with_ones(X: np.ndarray, w: np.ndarray) -> np.ndarray:
    return np.hstack([np.ones((len(X), 1)), X]) @ w


@alternative("predict_linear")
def row_by_row(X: np.ndarray, w: np.ndarray) -> list[float]:
    return [w[0] + sum(a * b for a, b in zip(row, w[1:], strict=True)) for row in X]


@alternative("predict_linear")
def feature_by_feature(X: np.ndarray, w: np.ndarray) -> np.ndarray:
    y = np.full(len(X), w[0])
    for d in range(X.shape[1]):
        y += w[d + 1] * X[:, d]
    return y


@alternative("predict_linear")
def broadcast_then_summed(X: np.ndarray, w: np.ndarray) -> np.ndarray:
    return np.sum(np.insert(X, 0, 1.0, axis=1) * w, axis=1)


@alternative("build_Phi")
def stacked_powers(x: np.ndarray, M: int, bias: bool = True) -> np.ndarray:
    x = np.array(x, dtype=float)
    return np.column_stack([x**j for j in range(M) if bias or j > 0])


@alternative("build_Phi")
def running_product(x: np.ndarray, M: int, bias: bool = True) -> np.ndarray:
    Phi = np.ones((len(x), M))
    for j in range(1, M):
        Phi[:, j] = Phi[:, j - 1] * x
    return Phi if bias else Phi[:, 1:]


@alternative("build_Phi")
def powers_in_lists(x: np.ndarray, M: int, bias: bool = True) -> list[list[float]]:
    return [[math.pow(value, j) for j in range(0 if bias else 1, M)] for value in x]


@alternative("build_Phi")
def floating_exponents(x: np.ndarray, M: int, bias: bool = True) -> np.ndarray:
    return np.power.outer(x, np.arange(int(not bias), M, dtype=float))


@alternative("build_Phi")
def powers_through_logarithms(x: np.ndarray, M: int, bias: bool = True) -> np.ndarray:
    x = np.array(x, dtype=float)
    Phi = np.ones((len(x), M))
    with np.errstate(divide="ignore"):
        for j in range(1, M):
            Phi[:, j] = np.sign(x) ** j * np.exp(j * np.log(np.abs(x)))
    return Phi if bias else Phi[:, 1:]


@alternative("gaussian_basis")
def bump_by_bump(x: np.ndarray, centers: np.ndarray, s: float) -> np.ndarray:
    return np.column_stack([np.exp(-((x - mu) ** 2) / (2 * s**2)) for mu in centers])


@alternative("gaussian_basis")
def bumps_in_lists(x: np.ndarray, centers: np.ndarray, s: float) -> list[list[float]]:
    return [[math.exp(-(a - mu) * (a - mu) / (2 * s * s)) for mu in centers] for a in x]


@alternative("gaussian_basis")
def expanded_distances(x: np.ndarray, centers: np.ndarray, s: float) -> np.ndarray:
    squared = x[:, None] ** 2 - 2 * np.outer(x, centers) + centers**2
    return np.exp(-squared / (2 * s**2))


@alternative("gaussian_basis")
def scaled_before_subtracting(x: np.ndarray, centers: np.ndarray, s: float) -> np.ndarray:
    unit = s * math.sqrt(2)
    return np.e ** -np.square(np.subtract.outer(x / unit, centers / unit))


@alternative("sigmoid_basis")
def sigmoid_as_written(x: np.ndarray, centers: np.ndarray, s: float) -> np.ndarray:
    with np.errstate(over="ignore"):
        return 1 / (1 + np.exp(-(x[:, None] - centers) / s))


@alternative("sigmoid_basis")
def through_tanh(x: np.ndarray, centers: np.ndarray, s: float) -> np.ndarray:
    return 0.5 * (1 + np.tanh(np.subtract.outer(x, centers) / (2 * s)))


@alternative("sigmoid_basis")
def one_branch_per_sign(x: np.ndarray, centers: np.ndarray, s: float) -> np.ndarray:
    Phi = np.empty((len(x), len(centers)))
    for n, value in enumerate(x):
        for k, mu in enumerate(centers):
            z = (value - mu) / s
            Phi[n, k] = 1 / (1 + math.exp(-z)) if z >= 0 else math.exp(z) / (1 + math.exp(z))
    return Phi


@alternative("sigmoid_basis")
def clipped_where_it_is_flat(x: np.ndarray, centers: np.ndarray, s: float) -> np.ndarray:
    z = np.clip(x[:, None] / s - centers / s, -40, 40)
    return np.exp(z) / (1 + np.exp(z))


@alternative("sigmoid_basis")
def one_minus_the_mirror_image(x: np.ndarray, centers: np.ndarray, s: float) -> np.ndarray:
    z = np.minimum((x[:, None] - centers) / s, 500)
    return 1 - 1 / (1 + np.exp(z))


@alternative("fourier_basis")
def interleaved_by_slices(x: np.ndarray, J: int) -> np.ndarray:
    angles = np.pi * np.outer(x, np.arange(1, J + 1))
    Phi = np.empty((len(x), 2 * J))
    Phi[:, 0::2] = np.sin(angles)
    Phi[:, 1::2] = np.cos(angles)
    return Phi


@alternative("fourier_basis")
def waves_in_lists(x: np.ndarray, J: int) -> list[list[float]]:
    return [[f(math.pi * a * j) for j in range(1, J + 1) for f in (math.sin, math.cos)] for a in x]


@alternative("fourier_basis")
def complex_powers(x: np.ndarray, J: int) -> np.ndarray:
    waves = np.exp(1j * np.pi * x)[:, None] ** np.arange(1, J + 1)
    return np.stack([waves.imag, waves.real], axis=2).reshape(len(x), 2 * J)


@alternative("fourier_basis")
def cosines_as_shifted_sines(x: np.ndarray, J: int) -> np.ndarray:
    k = np.arange(2 * J)
    return np.sin(np.pi * (np.outer(x % 2, k // 2 + 1) + k % 2 / 2))


@alternative("fourier_basis")
def one_period_later(x: np.ndarray, J: int) -> np.ndarray:
    later = x + 2
    return np.column_stack(
        [f(np.pi * j * later) for j in range(1, J + 1) for f in (np.sin, np.cos)]
    )


@alternative("fourier_basis")
def by_recurrence(x: np.ndarray, J: int) -> np.ndarray:
    sine, cosine = np.sin(np.pi * x), np.cos(np.pi * x)
    columns = [np.zeros(len(x)), np.ones(len(x)), sine, cosine]
    for _ in range(2 * J - 2):
        columns.append(2 * cosine * columns[-2] - columns[-4])
    return np.column_stack(columns[2:])


@alternative("sum_squares_error")
def squared_norm(w: np.ndarray, Phi: np.ndarray, t: np.ndarray) -> float:
    return float(np.linalg.norm(Phi @ w - t) ** 2 / 2)


@alternative("sum_squares_error")
def residual_by_residual(w: np.ndarray, Phi: np.ndarray, t: np.ndarray) -> float:
    total = 0.0
    for row, target in zip(Phi, t, strict=True):
        total += (target - sum(a * b for a, b in zip(row, w, strict=True))) ** 2
    return total / 2


@alternative("sum_squares_error")
def expanded_quadratic(w: np.ndarray, Phi: np.ndarray, t: np.ndarray) -> float:
    return 0.5 * t @ t - w @ Phi.T @ t + 0.5 * w @ (Phi.T @ Phi) @ w


@alternative("sum_squares_error")
def rescaled_mean(w: np.ndarray, Phi: np.ndarray, t: np.ndarray) -> float:
    return len(t) / 2 * np.mean(np.square(t - np.sum(Phi * w, axis=1)))


@alternative("error_surface")
def filled_cell_by_cell(
    Phi: np.ndarray, t: np.ndarray, w0_grid: np.ndarray, w1_grid: np.ndarray
) -> np.ndarray:
    E = np.zeros((len(w1_grid), len(w0_grid)))
    for j, w0 in enumerate(w0_grid):
        for i, w1 in enumerate(w1_grid):
            E[i, j] = sum_squares_error(np.array([w0, w1]), Phi, t)
    return E


@alternative("error_surface")
def broadcast_over_both_grids(
    Phi: np.ndarray, t: np.ndarray, w0_grid: np.ndarray, w1_grid: np.ndarray
) -> np.ndarray:
    y = w0_grid[None, :, None] * Phi[:, 0] + w1_grid[:, None, None] * Phi[:, 1]
    return 0.5 * np.sum((t - y) ** 2, axis=2)


@alternative("error_surface")
def all_weights_in_one_matrix(
    Phi: np.ndarray, t: np.ndarray, w0_grid: np.ndarray, w1_grid: np.ndarray
) -> np.ndarray:
    W0, W1 = np.meshgrid(w0_grid, w1_grid)
    residuals = Phi @ np.vstack([W0.ravel(), W1.ravel()]) - t[:, None]
    return (np.linalg.norm(residuals, axis=0) ** 2 / 2).reshape(W0.shape)


@alternative("error_surface")
def equation_of_the_bowl(
    Phi: np.ndarray, t: np.ndarray, w0_grid: np.ndarray, w1_grid: np.ndarray
) -> np.ndarray:
    A, b = Phi.T @ Phi, Phi.T @ t
    W0, W1 = np.meshgrid(w0_grid, w1_grid)
    curved = A[0, 0] * W0**2 + 2 * A[0, 1] * W0 * W1 + A[1, 1] * W1**2
    return 0.5 * (curved + t @ t) - b[0] * W0 - b[1] * W1


@alternative("error_surface")
def one_observation_at_a_time(
    Phi: np.ndarray, t: np.ndarray, w0_grid: np.ndarray, w1_grid: np.ndarray
) -> np.ndarray:
    E = np.zeros((len(w1_grid), len(w0_grid)))
    for (a, b), target in zip(Phi, t, strict=True):
        E += np.add.outer(b * w1_grid, a * w0_grid - target) ** 2 / 2
    return E
