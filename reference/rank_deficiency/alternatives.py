"""Other right answers."""

import itertools
import math
import sys

import numpy as np

from fitgrade.authoring import alternative

from .solution import null_space, numerical_rank


def default_rtol(Phi: np.ndarray) -> float:
    return float(max(Phi.shape) * sys.float_info.epsilon)


def jacobi_singular_values(Phi: np.ndarray) -> list[float]:
    """Rotate pairs of columns until all are orthogonal. Their lengths are the singular values."""
    vectors = list(Phi.T if Phi.shape[0] >= Phi.shape[1] else Phi)
    for _ in range(30):
        rotated = False
        for i, j in itertools.combinations(range(len(vectors)), 2):
            a, b = vectors[i], vectors[j]
            aa, bb, ab = float(a @ a), float(b @ b), float(a @ b)
            if abs(ab) > 1e-6 * math.sqrt(aa * bb) > 0:
                angle = math.atan(2 * ab / (aa - bb)) / 2 if aa != bb else math.pi / 4
                cos, sin = math.cos(angle), math.sin(angle)
                vectors[i], vectors[j] = cos * a + sin * b, cos * b - sin * a
                rotated = True
        if not rotated:
            break
    return [math.sqrt(vector @ vector) for vector in vectors]


def pivoted_row_basis(Phi: np.ndarray) -> np.ndarray:
    """Orthonormal columns that span the rows of Phi, by Gram-Schmidt on the longest row left."""
    rest, basis = Phi.copy(), np.zeros((Phi.shape[1], 0))
    for _ in range(numerical_rank(Phi)):
        row = rest[np.argmax(np.linalg.norm(rest, axis=1))]
        row = row - basis @ (basis.T @ row)
        row = row / np.linalg.norm(row)
        rest = rest - np.outer(rest @ row, row)
        basis = np.column_stack([basis, row])
    return basis


@alternative("numerical_rank")
def rank_by_loop(Phi: np.ndarray, rtol: float | None = None) -> int:
    _, values, _ = np.linalg.svd(Phi, full_matrices=False)
    count = 0
    for value in values:
        if value > (rtol or default_rtol(Phi)) * values[0]:
            count += 1
    return count


@alternative("numerical_rank")
def rank_of_normalised_transpose(Phi: np.ndarray, rtol: float | None = None) -> int:
    if not Phi.any():
        return 0
    values = np.linalg.svd(Phi.T / np.linalg.norm(Phi, 2), compute_uv=False)
    return int(np.sum(values > (default_rtol(Phi) if rtol is None else rtol)))


@alternative("numerical_rank")
def rank_of_triangular_factor(Phi: np.ndarray, rtol: float | None = None) -> int:
    values = np.linalg.svd(np.linalg.qr(Phi)[1], compute_uv=False)
    return len(values[values > (rtol or default_rtol(Phi)) * values[0]])


@alternative("numerical_rank")
def rank_by_rotations(Phi: np.ndarray, rtol: float | None = None) -> int:
    values = jacobi_singular_values(Phi)
    return sum(value > (rtol or default_rtol(Phi)) * max(values) for value in values)


@alternative("is_rank_deficient")
def deficient_by_matrix_rank(Phi: np.ndarray) -> bool:
    return np.linalg.matrix_rank(Phi) != Phi.shape[1]


@alternative("is_rank_deficient")
def deficient_by_smallest_value(Phi: np.ndarray) -> bool:
    values = np.linalg.svd(Phi, compute_uv=False)
    return len(values) < Phi.shape[1] or values[-1] <= default_rtol(Phi) * values[0]


@alternative("is_rank_deficient")
def deficient_by_condition_number(Phi: np.ndarray) -> bool:
    N, M = Phi.shape
    return N < M or not np.linalg.cond(Phi) < 1 / default_rtol(Phi)


@alternative("is_rank_deficient")
def deficient_by_lstsq(Phi: np.ndarray) -> bool:
    rank = np.linalg.lstsq(Phi, np.zeros(len(Phi)), rcond=None)[2]
    return bool(rank < Phi.shape[1])


@alternative("gram_condition_number")
def condition_by_cond(Phi: np.ndarray) -> float:
    if np.linalg.matrix_rank(Phi) < Phi.shape[1]:
        return float("inf")
    return np.linalg.cond(Phi) ** 2


@alternative("gram_condition_number")
def condition_by_inverse_factor(Phi: np.ndarray) -> float:
    if numerical_rank(Phi) < Phi.shape[1]:
        return math.inf
    R = np.linalg.qr(Phi)[1]
    inverse = np.linalg.inv(R)
    return np.linalg.eigvalsh(R.T @ R)[-1] * np.linalg.eigvalsh(inverse @ inverse.T)[-1]


@alternative("gram_condition_number")
def condition_by_pseudo_inverse(Phi: np.ndarray) -> float:
    if numerical_rank(Phi) < Phi.shape[1]:
        return np.inf
    return float(np.linalg.norm(Phi, 2) * np.linalg.norm(np.linalg.pinv(Phi), 2)) ** 2


@alternative("gram_condition_number")
def condition_by_rotations(Phi: np.ndarray) -> float:
    values = jacobi_singular_values(Phi)
    if len(values) < Phi.shape[1] or min(values) <= default_rtol(Phi) * max(values):
        return math.inf
    return max(values) ** 2 / min(values) ** 2


@alternative("null_space")
def null_from_transpose(Phi: np.ndarray) -> np.ndarray:
    left = np.linalg.svd(Phi.T, full_matrices=Phi.shape[0] < Phi.shape[1])[0]
    return -left[:, np.linalg.matrix_rank(Phi) :][:, ::-1]


@alternative("null_space")
def null_by_padding(Phi: np.ndarray) -> np.ndarray:
    N, M = Phi.shape
    padded = np.vstack([Phi, np.zeros((max(M - N, 0), M))])
    _, values, Vt = np.linalg.svd(padded, full_matrices=False)
    return Vt[values <= default_rtol(Phi) * values[0]].T


@alternative("null_space")
def null_by_completing_the_rows(Phi: np.ndarray) -> np.ndarray:
    rows = pivoted_row_basis(Phi)
    Q = np.linalg.qr(np.hstack([rows, np.eye(Phi.shape[1])]))[0]
    return Q[:, rows.shape[1] :]


@alternative("null_space")
def null_from_projector(Phi: np.ndarray) -> np.ndarray:
    projector = np.eye(Phi.shape[1]) - np.linalg.pinv(Phi, default_rtol(Phi)) @ Phi
    values, vectors = np.linalg.eigh((projector + projector.T) / 2)
    return vectors[:, values > 0.5]


@alternative("redundant_columns")
def redundant_beside_those_kept(Phi: np.ndarray) -> list[int]:
    kept: list[int] = []
    for j in range(Phi.shape[1]):
        if numerical_rank(Phi[:, [*kept, j]]) > len(kept):
            kept.append(j)
    return [j for j in range(Phi.shape[1]) if j not in kept]


@alternative("redundant_columns")
def redundant_with_one_threshold(Phi: np.ndarray) -> tuple[int, ...]:
    threshold = default_rtol(Phi) * np.linalg.norm(Phi, 2)
    found, before = [], 0
    for j in range(Phi.shape[1]):
        now = np.linalg.matrix_rank(Phi[:, : j + 1], tol=threshold)
        if now == before:
            found.append(j)
        before = now
    return tuple(found)


@alternative("redundant_columns")
def redundant_by_growing_nullity(Phi: np.ndarray) -> np.ndarray:
    M = Phi.shape[1]
    nullity = [0] + [k - np.linalg.matrix_rank(Phi[:, :k]) for k in range(1, M + 1)]
    return np.array([j for j in range(M) if nullity[j + 1] > nullity[j]])


@alternative("redundant_columns")
def redundant_by_blanking(Phi: np.ndarray) -> list[int]:
    rest, found = Phi.copy(), []
    for j in reversed(range(Phi.shape[1])):
        before = numerical_rank(rest)
        rest[:, j] = 0
        if numerical_rank(rest) == before:
            found.append(j)
    return sorted(found)


@alternative("min_norm_solution")
def shortest_by_explicit_inverse(Phi: np.ndarray, t: np.ndarray) -> np.ndarray:
    U, values, Vt = np.linalg.svd(Phi, full_matrices=False)
    threshold = default_rtol(Phi) * values[0]
    reciprocals = [1 / value if value > threshold else 0.0 for value in values]
    return (Vt.T @ np.diag(reciprocals) @ U.T) @ t


@alternative("min_norm_solution")
def shortest_by_loops(Phi: np.ndarray, t: np.ndarray) -> list[float]:
    V, values, Ut = np.linalg.svd(Phi.T, full_matrices=False)
    w = [0.0] * Phi.shape[1]
    for i in range(np.linalg.matrix_rank(Phi)):
        amount = sum(u * target for u, target in zip(Ut[i], t, strict=True)) / values[i]
        for j in range(len(w)):
            w[j] += amount * V[j, i]
    return w


@alternative("min_norm_solution")
def shortest_in_row_space(Phi: np.ndarray, t: np.ndarray) -> np.ndarray:
    if not Phi.any():
        return np.zeros(Phi.shape[1])
    rows = pivoted_row_basis(Phi)
    Q, R = np.linalg.qr(Phi @ rows)
    return rows @ np.linalg.inv(R) @ Q.T @ t


@alternative("min_norm_solution")
def shortest_by_extra_equations(Phi: np.ndarray, t: np.ndarray) -> np.ndarray:
    Z = null_space(Phi)
    Q, R = np.linalg.qr(np.vstack([Phi, (np.abs(Phi).max() or 1.0) * Z.T]))
    return np.linalg.solve(R, Q[: len(t)].T @ t)
