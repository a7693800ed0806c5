"""Random matrices with a chosen spectrum, for the cases of any assignment."""

import numpy as np
from numpy.typing import ArrayLike


def orthonormal(rng: np.random.Generator, n: int, k: int) -> np.ndarray:
    """k random orthonormal columns of length n."""
    q, r = np.linalg.qr(rng.normal(size=(n, k)))
    return q * np.sign(np.diag(r))


def with_spectrum(rng: np.random.Generator, n: int, m: int, singular: ArrayLike) -> np.ndarray:
    """An (n, m) matrix whose non-zero singular values are the ones given."""
    values = np.asarray(singular, dtype=float)
    return (orthonormal(rng, n, len(values)) * values) @ orthonormal(rng, m, len(values)).T


def conditioned(rng: np.random.Generator, n: int, m: int, cond: float) -> np.ndarray:
    """An (n, m) matrix of full rank and norm 1, with this condition number."""
    return with_spectrum(rng, n, m, np.geomspace(1, 1 / cond, min(n, m)))
