"""Other right answers. The least accurate of them set the tolerances."""

import math

import numpy as np

from fitgrade.authoring import alternative

from .solution import normal_system, solve_normal_equations, solve_qr

# error_gradient


@alternative("error_gradient")
def expanded_gradient(w: np.ndarray, Phi: np.ndarray, t: np.ndarray) -> np.ndarray:
    return Phi.T @ Phi @ w - Phi.T @ t


@alternative("error_gradient")
def gradient_in_loops(w: np.ndarray, Phi: np.ndarray, t: np.ndarray) -> list[float]:
    N, M = Phi.shape
    gradient = [0.0] * M
    for n in range(N):
        prediction = sum(Phi[n, j] * w[j] for j in range(M))
        for j in range(M):
            gradient[j] += (prediction - t[n]) * Phi[n, j]
    return gradient


@alternative("error_gradient")
def residual_weighted_rows(w: np.ndarray, Phi: np.ndarray, t: np.ndarray) -> np.ndarray:
    residuals = t - (Phi * w).sum(axis=1)
    return -(residuals[:, None] * Phi).sum(axis=0)


@alternative("error_gradient")
def gradient_by_einsum(w: np.ndarray, Phi: np.ndarray, t: np.ndarray) -> np.ndarray:
    return np.einsum("nj,nk,k->j", Phi, Phi, w) - np.einsum("nj,n->j", Phi, t)


@alternative("error_gradient")
def complex_step(w: np.ndarray, Phi: np.ndarray, t: np.ndarray) -> np.ndarray:
    # The error is quadratic, so an imaginary step of any length gives the exact derivative.
    steps = w + 1j * np.eye(len(w))
    return np.array([0.5 * np.sum((t - Phi @ step) ** 2).imag for step in steps])


# normal_system


@alternative("normal_system")
def sum_of_outer_products(Phi: np.ndarray, t: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    M = Phi.shape[1]
    A, b = np.zeros((M, M)), np.zeros(M)
    for row, target in zip(Phi, t, strict=True):
        A += np.outer(row, row)
        b += target * row
    return A, b


@alternative("normal_system")
def system_in_lists(Phi: np.ndarray, t: np.ndarray) -> list[object]:
    A = [[math.fsum(left * right) for right in Phi.T] for left in Phi.T]
    return [A, [math.fsum(column * t) for column in Phi.T]]


@alternative("normal_system")
def one_bordered_product(Phi: np.ndarray, t: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    both = Phi.T @ np.column_stack([Phi, t])
    return both[:, :-1], both[:, -1]


@alternative("normal_system")
def system_from_factors(Phi: np.ndarray, t: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    Q, R = np.linalg.qr(Phi)
    return R.T @ R, R.T @ (Q.T @ t)


# solve_normal_equations


def back_substitute(R: np.ndarray, c: np.ndarray) -> np.ndarray:
    w = np.zeros(len(c))
    for j in reversed(range(len(c))):
        w[j] = (c[j] - R[j, j + 1 :] @ w[j + 1 :]) / R[j, j]
    return w


@alternative("solve_normal_equations")
def inverse_left_to_right(Phi: np.ndarray, t: np.ndarray) -> np.ndarray:
    return np.linalg.inv(Phi.T @ Phi) @ Phi.T @ t


@alternative("solve_normal_equations")
def inverse_right_to_left(Phi: np.ndarray, t: np.ndarray) -> np.ndarray:
    return np.linalg.inv(Phi.T @ Phi) @ (Phi.T @ t)


@alternative("solve_normal_equations")
def inverse_from_the_right(Phi: np.ndarray, t: np.ndarray) -> np.ndarray:
    return t @ Phi @ np.linalg.inv(Phi.T @ Phi)


@alternative("solve_normal_equations")
def by_cholesky(Phi: np.ndarray, t: np.ndarray) -> np.ndarray:
    A, b = normal_system(Phi, t)
    L = np.linalg.cholesky(A)
    return np.linalg.solve(L.T, np.linalg.solve(L, b))


@alternative("solve_normal_equations")
def by_eigenvectors(Phi: np.ndarray, t: np.ndarray) -> np.ndarray:
    values, vectors = np.linalg.eigh(Phi.T @ Phi)
    return vectors @ (vectors.T @ (Phi.T @ t) / values)


@alternative("solve_normal_equations")
def gauss_jordan(Phi: np.ndarray, t: np.ndarray) -> np.ndarray:
    rows = np.column_stack(normal_system(Phi, t))
    for j in range(len(rows)):
        rows[j] /= rows[j, j]
        for i in range(len(rows)):
            if i != j:
                rows[i] -= rows[i, j] * rows[j]
    return rows[:, -1]


@alternative("solve_normal_equations")
def cramers_rule(Phi: np.ndarray, t: np.ndarray) -> np.ndarray:
    A, b = Phi.T @ Phi, Phi.T @ t
    # The determinant of many tiny columns would underflow.
    A, b = A / A.max(), b / A.max()
    columns = np.arange(len(b))
    swapped = [np.where(columns == j, b[:, None], A) for j in columns]
    return np.array([np.linalg.det(matrix) / np.linalg.det(A) for matrix in swapped])


@alternative("solve_normal_equations")
def without_the_system(Phi: np.ndarray, t: np.ndarray) -> np.ndarray:
    Q, R = np.linalg.qr(Phi)
    return back_substitute(R, t @ Q)


# solve_qr


@alternative("solve_qr")
def inverts_r_first(Phi: np.ndarray, t: np.ndarray) -> np.ndarray:
    Q, R = np.linalg.qr(Phi)
    return np.linalg.inv(R) @ Q.T @ t


@alternative("solve_qr")
def inverts_r_last(Phi: np.ndarray, t: np.ndarray) -> np.ndarray:
    Q, R = np.linalg.qr(Phi)
    return np.linalg.inv(R) @ (Q.T @ t)


@alternative("solve_qr")
def complete_qr_of_unit_columns(Phi: np.ndarray, t: np.ndarray) -> np.ndarray:
    M = Phi.shape[1]
    lengths = np.linalg.norm(Phi, axis=0)
    Q, R = np.linalg.qr(Phi / lengths, mode="complete")
    return back_substitute(R[:M], (Q.T @ t)[:M]) / lengths


@alternative("solve_qr")
def by_svd(Phi: np.ndarray, t: np.ndarray) -> np.ndarray:
    U, singular, Vt = np.linalg.svd(Phi, full_matrices=False)
    return Vt.T @ np.diag(1 / singular) @ U.T @ t


@alternative("solve_qr")
def householder_reflections(Phi: np.ndarray, t: np.ndarray) -> np.ndarray:
    M = Phi.shape[1]
    work = np.column_stack([Phi, t])
    for j in range(M):
        v = work[j:, j].copy()
        v[0] += math.copysign(np.linalg.norm(v), v[0])
        work[j:, j:] -= np.outer(v, 2 * (v @ work[j:, j:]) / (v @ v))
    return back_substitute(work[:M, :M], work[:M, M])


@alternative("solve_qr")
def gram_schmidt_on_targets_too(Phi: np.ndarray, t: np.ndarray) -> np.ndarray:
    M = Phi.shape[1]
    work, R = np.column_stack([Phi, t]), np.zeros((M, M + 1))
    for j in range(M):
        q = work[:, j] / np.linalg.norm(work[:, j])
        R[j, j:] = q @ work[:, j:]
        work[:, j:] -= np.outer(q, R[j, j:])
    return back_substitute(R[:, :M], R[:, M])


# project


@alternative("project")
def from_normal_equations(Phi: np.ndarray, t: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    y = Phi @ solve_normal_equations(Phi, t)
    return y, t - y


@alternative("project")
def from_qr_weights(Phi: np.ndarray, t: np.ndarray) -> list[np.ndarray]:
    y = Phi @ solve_qr(Phi, t)
    return [y, t - y]


@alternative("project")
def hat_matrix(Phi: np.ndarray, t: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    P = Phi @ np.linalg.inv(Phi.T @ Phi) @ Phi.T
    return P @ t, (np.eye(len(t)) - P) @ t


@alternative("project")
def from_inverse_weights(Phi: np.ndarray, t: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    y = Phi @ (np.linalg.inv(Phi.T @ Phi) @ (Phi.T @ t))
    return y, t - y


@alternative("project")
def from_pseudo_inverse_of_gram(Phi: np.ndarray, t: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    y = Phi @ np.linalg.pinv(Phi.T @ Phi) @ Phi.T @ t
    return y, t - y


@alternative("project")
def from_lstsq(Phi: np.ndarray, t: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    y = Phi @ np.linalg.lstsq(Phi, t, rcond=None)[0]
    return y, t - y


@alternative("project")
def one_direction_at_a_time(Phi: np.ndarray, t: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    directions: list[np.ndarray] = []
    y = np.zeros(len(t))
    for column in Phi.T:
        new = column - sum((q @ column) * q for q in directions)
        directions.append(new / np.linalg.norm(new))
        y += (directions[-1] @ t) * directions[-1]
    return y, t - y
