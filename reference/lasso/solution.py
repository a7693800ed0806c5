"""Model answers: the lasso, by soft-thresholding one weight at a time."""

import numpy as np


def soft_threshold(z: float | np.ndarray, lam: float) -> float | np.ndarray:
    return np.sign(z) * np.maximum(np.abs(z) - lam, 0.0)


def lasso_objective(w: np.ndarray, Phi: np.ndarray, t: np.ndarray, lam: float) -> float:
    residual = t - Phi @ w
    return float(0.5 * (residual @ residual) + lam * np.abs(w).sum())


def lambda_max(Phi: np.ndarray, t: np.ndarray) -> float:
    return float(np.abs(Phi.T @ t).max())


def coordinate_update(w: np.ndarray, j: int, Phi: np.ndarray, t: np.ndarray, lam: float) -> float:
    column = Phi[:, j]
    if not column.any():
        return 0.0
    partial_residual = t - Phi @ w + w[j] * column
    return float(soft_threshold(column @ partial_residual, lam) / (column @ column))


def lasso(
    Phi: np.ndarray, t: np.ndarray, lam: float, tol: float = 1e-10, max_iter: int = 10_000
) -> np.ndarray:
    # coordinate_update with its inner products taken once, so an update costs M and not N * M.
    gram, overlaps = Phi.T @ Phi, Phi.T @ t
    squared_norms = np.diag(gram)
    cross_terms = gram - np.diag(squared_norms)
    nonzero_columns = np.flatnonzero(squared_norms).tolist()
    w = np.zeros_like(overlaps)
    for _ in range(max_iter):
        settled = True
        for j in nonzero_columns:
            new = soft_threshold(overlaps[j] - cross_terms[j].dot(w), lam) / squared_norms[j]
            if abs(new - w[j]) > tol:
                settled = False
            w[j] = new
        if settled:
            break
    return w


def lasso_path(Phi: np.ndarray, t: np.ndarray, lambdas: np.ndarray) -> np.ndarray:
    return np.array([lasso(Phi, t, lam) for lam in lambdas])


concept_units = "b"
concept_twins = "d"
concept_alpha = 0.15
