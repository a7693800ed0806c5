"""Model answers: solving the normal equations."""

import numpy as np


def error_gradient(w: np.ndarray, Phi: np.ndarray, t: np.ndarray) -> np.ndarray:
    return Phi.T @ (Phi @ w - t)


def normal_system(Phi: np.ndarray, t: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return Phi.T @ Phi, Phi.T @ t


def solve_normal_equations(Phi: np.ndarray, t: np.ndarray) -> np.ndarray:
    A, b = normal_system(Phi, t)
    return np.linalg.solve(A, b)


def solve_qr(Phi: np.ndarray, t: np.ndarray) -> np.ndarray:
    Q, R = np.linalg.qr(Phi)
    # R is triangular, so `solve` has nothing to eliminate and only substitutes backwards.
    return np.linalg.solve(R, Q.T @ t)


def project(Phi: np.ndarray, t: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    Q, _ = np.linalg.qr(Phi)
    # The brackets avoid building the (N, N) projection matrix.
    y = Q @ (Q.T @ t)
    return y, t - y


concept_units = "b"
concept_digits = 5
concept_residual_sum = "d"
