"""Other right answers. The least accurate of them set the tolerances."""

import math

import numpy as np

from fitgrade.authoring import alternative

from .solution import coordinate_update, lasso, lasso_objective, soft_threshold


@alternative("soft_threshold")
def subtracts_the_clipped_part(z: float | np.ndarray, lam: float) -> float | np.ndarray:
    return z - np.clip(z, -lam, lam)


@alternative("soft_threshold")
def three_branches(z: float | np.ndarray, lam: float) -> float | np.ndarray:
    return np.where(z > lam, z - lam, np.where(z < -lam, z + lam, 0.0))


@alternative("soft_threshold")
def entry_by_entry(z: float | np.ndarray, lam: float) -> float | np.ndarray:
    shrunk = [math.copysign(max(abs(value) - lam, 0.0), value) for value in np.ravel(z)]
    return np.reshape(shrunk, np.shape(z))


@alternative("soft_threshold")
def shrinks_by_a_factor(z: float | np.ndarray, lam: float) -> float | np.ndarray:
    size = np.where(z == 0, 1.0, np.abs(z))
    return z * np.maximum(1 - lam / size, 0)


@alternative("soft_threshold")
def absolute_values_only(z: float | np.ndarray, lam: float) -> float | np.ndarray:
    return z + (np.abs(z - lam) - np.abs(z + lam)) / 2


@alternative("lasso_objective")
def with_norms(w: np.ndarray, Phi: np.ndarray, t: np.ndarray, lam: float) -> float:
    return float(np.linalg.norm(Phi @ w - t) ** 2 / 2 + lam * np.linalg.norm(w, 1))


@alternative("lasso_objective")
def expands_the_square(w: np.ndarray, Phi: np.ndarray, t: np.ndarray, lam: float) -> float:
    return 0.5 * t @ t - (Phi.T @ t) @ w + 0.5 * w @ (Phi.T @ Phi) @ w + lam * np.sign(w) @ w


@alternative("lasso_objective")
def sums_row_by_row(w: np.ndarray, Phi: np.ndarray, t: np.ndarray, lam: float) -> float:
    total = 0.0
    for n in range(len(t)):
        total += (t[n] - sum(Phi[n, j] * w[j] for j in range(len(w)))) ** 2 / 2
    for weight in w:
        total += lam * abs(weight)
    return total


@alternative("lasso_objective")
def rescales_the_mean(w: np.ndarray, Phi: np.ndarray, t: np.ndarray, lam: float) -> float:
    return len(t) * (np.mean((t - Phi.dot(w)) ** 2) / 2 + lam / len(t) * math.fsum(abs(w)))


@alternative("lambda_max")
def infinity_norm(Phi: np.ndarray, t: np.ndarray) -> float:
    return float(np.linalg.norm(t @ Phi, np.inf))


@alternative("lambda_max")
def scans_the_columns(Phi: np.ndarray, t: np.ndarray) -> float:
    best = 0.0
    for j in range(Phi.shape[1]):
        best = max(best, abs(sum(Phi[n, j] * t[n] for n in range(len(t)))))
    return best


@alternative("lambda_max")
def both_extremes(Phi: np.ndarray, t: np.ndarray) -> float:
    overlaps = (Phi * t[:, None]).sum(axis=0)
    return max(overlaps.max(), -overlaps.min())


@alternative("lambda_max")
def bisects_until_all_zero(Phi: np.ndarray, t: np.ndarray) -> float:
    overlaps = Phi.T @ t
    low, high = 0.0, float(np.abs(overlaps).sum())
    for _ in range(60):
        middle = (low + high) / 2
        low, high = (middle, high) if np.any(soft_threshold(overlaps, middle)) else (low, middle)
    return high


@alternative("coordinate_update")
def deletes_the_column(w: np.ndarray, j: int, Phi: np.ndarray, t: np.ndarray, lam: float) -> float:
    length = np.linalg.norm(Phi[:, j])
    if length == 0:
        return 0
    rest = t - np.delete(Phi, j, axis=1) @ np.delete(w, j)
    return float(soft_threshold(Phi[:, j] @ rest, lam) / length**2)


@alternative("coordinate_update")
def proximal_step(w: np.ndarray, j: int, Phi: np.ndarray, t: np.ndarray, lam: float) -> float:
    curvature = np.sum(Phi[:, j] ** 2)
    if curvature == 0:
        return 0.0
    slope = Phi[:, j] @ (Phi @ w - t)
    return float(soft_threshold(w[j] - slope / curvature, lam / curvature))


@alternative("coordinate_update")
def from_the_gram_matrix(
    w: np.ndarray, j: int, Phi: np.ndarray, t: np.ndarray, lam: float
) -> float:
    gram = Phi.T @ Phi
    rho = (Phi.T @ t)[j] - gram[j] @ w + gram[j, j] * w[j]
    return (rho - np.clip(rho, -lam, lam)) / gram[j, j] if gram[j, j] > 0 else 0.0


@alternative("coordinate_update")
def case_by_case(w: np.ndarray, j: int, Phi: np.ndarray, t: np.ndarray, lam: float) -> float:
    rho = squared_norm = 0.0
    for n in range(len(t)):
        rho += Phi[n, j] * (t[n] - sum(Phi[n, k] * w[k] for k in range(len(w)) if k != j))
        squared_norm += Phi[n, j] ** 2
    if rho > lam:
        return (rho - lam) / squared_norm
    if rho < -lam:
        return (rho + lam) / squared_norm
    return 0.0


@alternative("coordinate_update")
def best_of_three_candidates(
    w: np.ndarray, j: int, Phi: np.ndarray, t: np.ndarray, lam: float
) -> float:
    column, own = Phi[:, j], np.arange(len(w)) == j
    if not column.any():
        return 0.0
    rho = column @ (t - Phi @ np.where(own, 0, w))
    candidates = [0.0, (rho - lam) / (column @ column), (rho + lam) / (column @ column)]
    return min(candidates, key=lambda value: lasso_objective(np.where(own, value, w), Phi, t, lam))


@alternative("lasso")
def calls_coordinate_update(
    Phi: np.ndarray, t: np.ndarray, lam: float, tol: float = 1e-10, max_iter: int = 10_000
) -> np.ndarray:
    w = np.zeros(Phi.shape[1])
    for _ in range(max_iter):
        before = w.copy()
        for j in range(len(w)):
            w[j] = coordinate_update(w, j, Phi, t, lam)
        if np.linalg.norm(w - before) < tol:
            break
    return w


@alternative("lasso")
def plain_python_loops(
    Phi: np.ndarray, t: np.ndarray, lam: float, tol: float = 1e-10, max_iter: int = 10_000
) -> np.ndarray:
    rows, targets, w = Phi.tolist(), t.tolist(), [0.0] * Phi.shape[1]
    for _ in range(max_iter):
        move = 0.0
        for j in range(len(w)):
            rho = squared_norm = 0.0
            for row, target in zip(rows, targets, strict=True):
                for k in range(len(w)):
                    if k != j:
                        target -= row[k] * w[k]
                rho += row[j] * target
                squared_norm += row[j] ** 2
            new = math.copysign(abs(rho) - lam, rho) / squared_norm if abs(rho) > lam else 0.0
            move, w[j] = max(move, abs(new - w[j])), new
        if move <= tol:
            break
    return np.array(w)


def sweep_backwards_from(
    start: np.ndarray, Phi: np.ndarray, t: np.ndarray, lam: float, tol: float, max_iter: int
) -> np.ndarray:
    squared_norms = (Phi**2).sum(axis=0)
    w = np.where(squared_norms > 0, start, 0.0)
    residual = t - Phi @ w
    order = np.flatnonzero(squared_norms)[::-1].tolist()
    for _ in range(max_iter):
        move = 0.0
        for j in order:
            rho = Phi[:, j].dot(residual) + squared_norms[j] * w[j]
            new = (rho - min(max(rho, -lam), lam)) / squared_norms[j]
            residual -= (new - w[j]) * Phi[:, j]
            move, w[j] = max(move, abs(new - w[j])), new
        if move <= tol:
            break
    return w


@alternative("lasso")
def backwards_from_least_squares(
    Phi: np.ndarray, t: np.ndarray, lam: float, tol: float = 1e-10, max_iter: int = 10_000
) -> np.ndarray:
    return sweep_backwards_from(np.linalg.lstsq(Phi, t, rcond=None)[0], Phi, t, lam, tol, max_iter)


@alternative("lasso")
def accelerated_proximal_gradient(
    Phi: np.ndarray, t: np.ndarray, lam: float, tol: float = 1e-10, max_iter: int = 10_000
) -> np.ndarray:
    gram, overlaps = Phi.T @ Phi, Phi.T @ t
    step = 1 / np.linalg.norm(gram, 2) if gram.any() else 1.0
    w, ahead, run = np.zeros(len(overlaps)), np.zeros(len(overlaps)), 0
    for _ in range(max_iter):
        new = np.asarray(soft_threshold(ahead + step * (overlaps - gram @ ahead), step * lam))
        if np.abs(new - ahead).max() <= tol:
            return new
        run = 0 if (ahead - new) @ (new - w) > 0 else run + 1
        w, ahead = new, new + run / (run + 3) * (new - w)
    return w


@alternative("lasso")
def solves_once_the_signs_are_known(
    Phi: np.ndarray, t: np.ndarray, lam: float, tol: float = 1e-10, max_iter: int = 10_000
) -> np.ndarray:
    w = np.zeros(Phi.shape[1])
    for _ in range(max_iter):
        for j in range(len(w)):
            w[j] = coordinate_update(w, j, Phi, t, lam)
        on, exact = w != 0, np.zeros(len(w))
        active = Phi[:, on]
        if on.any():
            if np.linalg.matrix_rank(active) < on.sum():
                continue
            exact[on] = np.linalg.inv(active.T @ active) @ (active.T @ t - lam * np.sign(w[on]))
        overlaps = Phi[:, ~on].T @ (t - Phi @ exact)
        if np.array_equal(np.sign(exact), np.sign(w)) and np.all(np.abs(overlaps) <= lam):
            return exact
    return w


@alternative("lasso_path")
def warm_starts_downwards(Phi: np.ndarray, t: np.ndarray, lambdas: np.ndarray) -> np.ndarray:
    rows, w = np.zeros((len(lambdas), Phi.shape[1])), np.zeros(Phi.shape[1])
    for i in np.argsort(lambdas)[::-1]:
        rows[i] = w = sweep_backwards_from(w, Phi, t, lambdas[i], 1e-10, 10_000)
    return rows


@alternative("lasso_path")
def solves_each_value_once(Phi: np.ndarray, t: np.ndarray, lambdas: np.ndarray) -> np.ndarray:
    distinct, position = np.unique(lambdas, return_inverse=True)
    return np.vstack([lasso(Phi, t, lam) for lam in distinct])[position]


@alternative("lasso_path")
def all_values_at_once(Phi: np.ndarray, t: np.ndarray, lambdas: np.ndarray) -> np.ndarray:
    W = np.zeros((len(lambdas), Phi.shape[1]))
    for _ in range(10_000):
        before = W.copy()
        for j, column in enumerate(Phi.T):
            if column.any():
                W[:, j] = 0
                rho = (t - W @ Phi.T) @ column
                W[:, j] = np.sign(rho) * np.maximum(np.abs(rho) - lambdas, 0) / (column @ column)
        if np.abs(W - before).max() <= 1e-10:
            break
    return W


@alternative("lasso_path")
def path_in_plain_python(Phi: np.ndarray, t: np.ndarray, lambdas: np.ndarray) -> list[list[float]]:
    rows = []
    for lam in lambdas:
        rows.append(list(plain_python_loops(Phi, t, float(lam))))
    return rows
