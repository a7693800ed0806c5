"""Model answers: every question is read off the singular value decomposition of Phi."""

import numpy as np


def numerical_rank(Phi: np.ndarray, rtol: float | None = None) -> int:
    if rtol is None:
        rtol = max(Phi.shape) * float(np.finfo(float).eps)
    singular = np.linalg.svd(Phi, compute_uv=False)
    # Strictly greater, so that the zero matrix, whose threshold is zero, has rank 0.
    return int(np.count_nonzero(singular > rtol * singular.max()))


def is_rank_deficient(Phi: np.ndarray) -> bool:
    return bool(numerical_rank(Phi) < Phi.shape[1])


def gram_condition_number(Phi: np.ndarray) -> float:
    if is_rank_deficient(Phi):
        return np.inf
    singular = np.linalg.svd(Phi, compute_uv=False)
    return float((singular.max() / singular.min()) ** 2)


def null_space(Phi: np.ndarray) -> np.ndarray:
    # The reduced decomposition of a wide matrix leaves out M - N of the null directions.
    _, _, Vt = np.linalg.svd(Phi, full_matrices=True)
    return Vt[numerical_rank(Phi) :].T


def redundant_columns(Phi: np.ndarray) -> np.ndarray:
    ranks = [numerical_rank(Phi[:, : j + 1]) for j in range(Phi.shape[1])]
    return np.flatnonzero(np.diff(ranks, prepend=0) <= 0)


def min_norm_solution(Phi: np.ndarray, t: np.ndarray) -> np.ndarray:
    U, singular, Vt = np.linalg.svd(Phi, full_matrices=False)
    rank = numerical_rank(Phi)
    coordinates = (U[:, :rank].T @ t) / singular[:rank]
    return Vt[:rank].T @ coordinates


concept_two_factors = 8
concept_change_of_units = "d"
concept_new_input = "b"
