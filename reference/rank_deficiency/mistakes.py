"""Wrong answers. Each docstring is the hint for a student whose outputs match.

A rank or a verdict says little about the code behind it, so most hints name the symptom and ask.
"""

import numpy as np

from fitgrade.authoring import mistake

from .solution import (
    is_rank_deficient,
    min_norm_solution,
    null_space,
    numerical_rank,
    redundant_columns,
)

EPS = 2.0**-52


def singular_values(Phi: np.ndarray) -> np.ndarray:
    return np.linalg.svd(Phi, compute_uv=False)


def count_above(Phi: np.ndarray, threshold: float) -> int:
    return int(np.sum(singular_values(Phi) > threshold))


def unit_columns(Phi: np.ndarray) -> np.ndarray:
    lengths = np.linalg.norm(Phi, axis=0)
    return Phi / np.where(lengths > 0, lengths, 1.0)


def stalls(ranks: list[int]) -> list[int]:
    """Where a sequence of ranks, starting from 0, fails to rise."""
    return [j for j, rank in enumerate(ranks) if rank <= (ranks[j - 1] if j else 0)]


def prefixes(Phi: np.ndarray) -> list[np.ndarray]:
    return [Phi[:, : j + 1] for j in range(Phi.shape[1])]


def small_remainders(Phi: np.ndarray, threshold: float) -> list[int]:
    """The columns of which Gram-Schmidt leaves no more than the threshold."""
    basis: list[np.ndarray] = []
    found = []
    for j, column in enumerate(Phi.T):
        for q in basis * 2:
            column = column - (q @ column) * q
        if np.linalg.norm(column) > threshold:
            basis.append(column / np.linalg.norm(column))
        else:
            found.append(j)
    return found


def truncated_weights(Phi: np.ndarray, t: np.ndarray, rank: int) -> np.ndarray:
    U, s, Vt = np.linalg.svd(Phi, full_matrices=False)
    return Vt[:rank].T @ (U[:, :rank].T @ t / s[:rank])


# numerical_rank


@mistake("numerical_rank", worth=0.4)
def rank_threshold_not_scaled(Phi: np.ndarray, rtol: float | None = None) -> int:
    """Your count changes with the units of Phi. What is rtol a fraction of?"""
    return count_above(Phi, rtol or max(Phi.shape) * EPS)


@mistake("numerical_rank", worth=0.4)
def rank_fixed_absolute_threshold(Phi: np.ndarray, rtol: float | None = None) -> int:
    """A matrix in tiny units loses its rank. The threshold has to shrink and grow with Phi."""
    return count_above(Phi, rtol or 1e-10)


@mistake("numerical_rank", worth=0.5)
def rank_fixed_absolute_default(Phi: np.ndarray, rtol: float | None = None) -> int:
    """Without an rtol, tiny units lose their rank. The default is relative to Phi too."""
    return numerical_rank(Phi, rtol) if rtol else count_above(Phi, 1e-10)


@mistake("numerical_rank", worth=0.4)
def rank_by_isclose(Phi: np.ndarray, rtol: float | None = None) -> int:
    """Anything under about 1e-8 counts as zero for you, in any units. Compare with σ_max."""
    return int(np.sum(~np.isclose(singular_values(Phi), 0)))


@mistake("numerical_rank", worth=0.55)
def rank_default_too_large(Phi: np.ndarray, rtol: float | None = None) -> int:
    """By default you drop small singular values that should count. How large is your rtol?"""
    return numerical_rank(Phi, rtol or 1e-10)


@mistake("numerical_rank", worth=0.25)
def rank_counts_nonzero_values(Phi: np.ndarray, rtol: float | None = None) -> int:
    """Rounding errors are counted as rank. A singular value that should be zero rarely is."""
    return count_above(Phi, 0.0)


@mistake("numerical_rank", worth=0.25)
def rank_of_gram_matrix(Phi: np.ndarray, rtol: float | None = None) -> int:
    """Weak directions vanish. Are singular values squared, or is your default rtol far too high?"""
    return numerical_rank(Phi.T @ Phi, rtol or max(Phi.shape) * EPS)


@mistake("numerical_rank", worth=0.4)
def rank_from_gram_eigenvalues(Phi: np.ndarray, rtol: float | None = None) -> int:
    """Singular values recovered from ΦᵀΦ are noise below about 1e-8 of the largest."""
    s = np.sqrt(np.maximum(np.linalg.eigvalsh(Phi.T @ Phi), 0))
    return int(np.sum(s > (rtol or max(Phi.shape) * EPS) * s.max()))


@mistake("numerical_rank", worth=0.25)
def rank_from_sizes_of_gram_eigenvalues(Phi: np.ndarray, rtol: float | None = None) -> int:
    """Rounding errors are counted as rank. Do your singular values come from ΦᵀΦ, and not Φ?"""
    s = np.sqrt(np.abs(np.linalg.eigvalsh(Phi.T @ Phi)))
    return int(np.sum(s > (rtol or max(Phi.shape) * EPS) * s.max()))


@mistake("numerical_rank", worth=0.8)
def rank_counts_ties(Phi: np.ndarray, rtol: float | None = None) -> int:
    """The zero matrix has rank 0. Does a value that equals the threshold exceed it?"""
    s = singular_values(Phi)
    return int(np.sum(s >= (rtol or max(Phi.shape) * EPS) * s[0]))


@mistake("numerical_rank", worth=0.7)
def rank_of_tiny_matrix_is_zero(Phi: np.ndarray, rtol: float | None = None) -> int:
    """A matrix in tiny units gets rank 0. Does your test for the zero matrix have a tolerance?"""
    return 0 if np.allclose(Phi, 0) else numerical_rank(Phi, rtol)


@mistake("numerical_rank", worth=0.55)
def rank_given_rtol_is_absolute(Phi: np.ndarray, rtol: float | None = None) -> int:
    """A given rtol is a fraction of the largest singular value."""
    return numerical_rank(Phi) if rtol is None else count_above(Phi, rtol)


@mistake("numerical_rank", worth=0.55)
def rank_ignores_rtol(Phi: np.ndarray, rtol: float | None = None) -> int:
    """A given rtol has no effect. It should replace the default."""
    return numerical_rank(Phi)


@mistake("numerical_rank", worth=0.15)
def rank_is_smaller_dimension(Phi: np.ndarray, rtol: float | None = None) -> int:
    """That is how many singular values there are. How many of them exceed the threshold?"""
    return len(singular_values(Phi))


@mistake("numerical_rank", worth=0.4)
def rank_counts_small_values(Phi: np.ndarray, rtol: float | None = None) -> int:
    """You count the singular values on the wrong side of the threshold."""
    return int(min(Phi.shape) - numerical_rank(Phi, rtol))


@mistake("numerical_rank", worth=0.4)
def rank_from_qr_diagonal(Phi: np.ndarray, rtol: float | None = None) -> int:
    """The diagonal of a triangular factor can hide a dependency, or invent one. What cannot?"""
    pivots = np.abs(np.diag(np.linalg.qr(Phi)[1]))
    return int(np.sum(pivots > (rtol or max(Phi.shape) * EPS) * pivots.max()))


@mistake("numerical_rank", subtle=True, worth=0.8)
def rank_default_is_epsilon(Phi: np.ndarray, rtol: float | None = None) -> int:
    """Your default is too low for large matrices. It should grow with the size of Phi."""
    return numerical_rank(Phi, rtol or EPS)


@mistake("numerical_rank", subtle=True, worth=0.8)
def rank_default_uses_shorter_side(Phi: np.ndarray, rtol: float | None = None) -> int:
    """Your default is too low for very tall and very wide matrices. Which side of Phi sets it?"""
    return numerical_rank(Phi, rtol or min(Phi.shape) * EPS)


@mistake("numerical_rank", subtle=True, worth=0.8)
def rank_default_uses_rows(Phi: np.ndarray, rtol: float | None = None) -> int:
    """Your default is too low for a very wide matrix. N is not always the longer side."""
    return numerical_rank(Phi, rtol or len(Phi) * EPS)


@mistake("numerical_rank", subtle=True, worth=0.7)
def rank_default_uses_size(Phi: np.ndarray, rtol: float | None = None) -> int:
    """Your default is too high for a large square matrix. It grows with the longer side only."""
    return numerical_rank(Phi, rtol or Phi.size * EPS)


@mistake("numerical_rank", subtle=True, worth=0.55)
def rank_given_rtol_times_size(Phi: np.ndarray, rtol: float | None = None) -> int:
    """With a given rtol your threshold is too high. The size of Phi belongs to the default only."""
    return numerical_rank(Phi, (rtol or EPS) * max(Phi.shape))


@mistake("numerical_rank", subtle=True, worth=0.7)
def rank_rescales_columns(Phi: np.ndarray, rtol: float | None = None) -> int:
    """A negligible column is counted. Rescaling columns one by one changes the singular values."""
    return numerical_rank(unit_columns(Phi), rtol)


# is_rank_deficient


@mistake("is_rank_deficient", worth=0.6)
def deficient_against_shorter_side(Phi: np.ndarray) -> bool:
    """A wide matrix passes your test. Can M columns be independent in fewer than M dimensions?"""
    return bool(numerical_rank(Phi) < min(Phi.shape))


@mistake("is_rank_deficient", worth=0.4)
def deficient_against_rows(Phi: np.ndarray) -> bool:
    """You seem to test whether the rows are dependent. There is one weight per column."""
    return numerical_rank(Phi) < len(Phi)


@mistake("is_rank_deficient", worth=0.4)
def deficient_against_longer_side(Phi: np.ndarray) -> bool:
    """You call every tall matrix deficient. What is the largest rank that one can have?"""
    return bool(numerical_rank(Phi) < max(Phi.shape))


@mistake("is_rank_deficient", worth=0)
def deficient_always(Phi: np.ndarray) -> bool:
    """You call every matrix deficient. What does your test say when the rank equals M?"""
    return bool(numerical_rank(Phi) <= Phi.shape[1])


@mistake("is_rank_deficient", worth=0.5)
def deficient_inverted(Phi: np.ndarray) -> bool:
    """Every verdict is the wrong way round. True means that the columns are dependent."""
    return not is_rank_deficient(Phi)


@mistake("is_rank_deficient", worth=0.15)
def deficient_only_when_wide(Phi: np.ndarray) -> bool:
    """You flag only wide matrices. A tall one can have dependent columns too."""
    return bool(Phi.shape[0] < Phi.shape[1])


@mistake("is_rank_deficient", worth=0.25)
def deficient_by_small_determinant(Phi: np.ndarray) -> bool:
    """Your verdict follows the units of Phi, as a determinant does. Rank does not."""
    return bool(abs(np.linalg.det(Phi.T @ Phi)) < 1e-10)


@mistake("is_rank_deficient", worth=0.25)
def deficient_by_zero_determinant(Phi: np.ndarray) -> bool:
    """Are you testing for an exact zero? Rounding can hide one, and underflow can invent one."""
    return bool(np.linalg.det(Phi.T @ Phi) == 0)


@mistake("is_rank_deficient", worth=0.4)
def deficient_by_gram_rank(Phi: np.ndarray) -> bool:
    """You flag columns that are only nearly dependent. Is your threshold high, or Phi squared?"""
    return bool(np.linalg.matrix_rank(Phi.T @ Phi) < Phi.shape[1])


@mistake("is_rank_deficient", worth=0.55)
def deficient_threshold_too_high(Phi: np.ndarray) -> bool:
    """You flag columns that are only nearly dependent. Use the default threshold, not your own."""
    return bool(numerical_rank(Phi, 1e-10) < Phi.shape[1])


@mistake("is_rank_deficient", worth=0.5)
def deficient_by_absolute_threshold(Phi: np.ndarray) -> bool:
    """Your verdict changes with the units of Phi. Small compared with what?"""
    return bool(count_above(Phi, 1e-10) < Phi.shape[1])


@mistake("is_rank_deficient", subtle=True, worth=0.8)
def deficient_threshold_too_low(Phi: np.ndarray) -> bool:
    """You miss a dependency in a very tall matrix. The default threshold grows with its size."""
    return bool(numerical_rank(Phi, 1e-15) < Phi.shape[1])


@mistake("is_rank_deficient", subtle=True, worth=0.85)
def deficient_misses_zero_matrix(Phi: np.ndarray) -> bool:
    """The zero matrix passes your test. Does a value that equals the threshold count as rank?"""
    return bool(Phi.any() and is_rank_deficient(Phi))


# gram_condition_number


@mistake("gram_condition_number", worth=0.55)
def condition_not_squared(Phi: np.ndarray) -> float:
    """That is the condition number of Φ. How do the eigenvalues of ΦᵀΦ relate to Φ's spectrum?"""
    return np.inf if is_rank_deficient(Phi) else float(np.linalg.cond(Phi))


@mistake("gram_condition_number", worth=0.25)
def condition_of_formed_gram(Phi: np.ndarray) -> float:
    """Rounding swallows σ_min when Φ is nearly singular. Do you form ΦᵀΦ, or use float32?"""
    return np.inf if is_rank_deficient(Phi) else float(np.linalg.cond(Phi.T @ Phi))


@mistake("gram_condition_number", worth=0.25)
def condition_of_formed_gram_unguarded(Phi: np.ndarray) -> float:
    """Once ΦᵀΦ is formed, nearly singular and singular look alike. Work from Φ, and its rank."""
    return float(np.linalg.cond(Phi.T @ Phi))


@mistake("gram_condition_number", worth=0.55)
def condition_never_checks_rank(Phi: np.ndarray) -> float:
    """You return finite numbers for rank deficient matrices. Their zeros are rarely exact."""
    s = singular_values(Phi)
    return np.inf if s[-1] == 0 else float((s[0] / s[-1]) ** 2)


@mistake("gram_condition_number", worth=0.7)
def condition_finite_when_wide(Phi: np.ndarray) -> float:
    """A wide Φ has only N singular values, but ΦᵀΦ has M eigenvalues. What are the others?"""
    return np.inf if numerical_rank(Phi) < min(Phi.shape) else float(np.linalg.cond(Phi) ** 2)


@mistake("gram_condition_number", worth=0.5)
def condition_skips_zero_values(Phi: np.ndarray) -> float:
    """You leave out the singular values that count as zero. They decide the answer."""
    s = singular_values(Phi)[: numerical_rank(Phi)]
    return float((s[0] / s[-1]) ** 2) if len(s) else np.inf


@mistake("gram_condition_number", worth=0.55)
def condition_upside_down(Phi: np.ndarray) -> float:
    """A condition number is never below 1. Which singular value goes on top?"""
    return np.inf if is_rank_deficient(Phi) else float(np.linalg.cond(Phi) ** -2)


@mistake("gram_condition_number", worth=0.55)
def condition_squares_only_denominator(Phi: np.ndarray) -> float:
    """Only σ_min is squared. Which binds more tightly, a power or a division?"""
    s = singular_values(Phi)
    return np.inf if is_rank_deficient(Phi) else float(s[0] / s[-1] ** 2)


@mistake("gram_condition_number", worth=0.55)
def condition_squared_twice(Phi: np.ndarray) -> float:
    """Your ratio is squared once too often."""
    return np.inf if is_rank_deficient(Phi) else float(np.linalg.cond(Phi) ** 4)


@mistake("gram_condition_number", worth=0.6)
def condition_absolute_threshold(Phi: np.ndarray) -> float:
    """You return inf for a sound matrix in tiny units. Small compared with what?"""
    return np.inf if count_above(Phi, 1e-10) < Phi.shape[1] else float(np.linalg.cond(Phi) ** 2)


@mistake("gram_condition_number", worth=0.6)
def condition_gives_up_early(Phi: np.ndarray) -> float:
    """You return inf for a Φ of full rank. The threshold is for Φ's values, not their squares."""
    return np.inf if is_rank_deficient(Phi.T @ Phi) else float(np.linalg.cond(Phi) ** 2)


@mistake("gram_condition_number", worth=0.7)
def condition_padded_denominator(Phi: np.ndarray) -> float:
    """Is a constant added to the denominator? In tiny units it swamps the singular value."""
    s = singular_values(Phi)
    return np.inf if is_rank_deficient(Phi) else float((s[0] / (s[-1] + 1e-12)) ** 2)


# null_space


@mistake("null_space", worth=0.7)
def null_vectors_in_rows(Phi: np.ndarray) -> np.ndarray:
    """Your basis vectors lie in the rows. Each should be a column of length M."""
    return null_space(Phi).T


@mistake("null_space", worth=0.6)
def null_from_reduced_svd(Phi: np.ndarray) -> np.ndarray:
    """Directions are missing when Phi is wide. M - N of them have no singular value at all."""
    return np.linalg.svd(Phi, full_matrices=False)[2][numerical_rank(Phi) :].T


@mistake("null_space", worth=0.6)
def null_mask_too_short(Phi: np.ndarray) -> np.ndarray:
    """A wide matrix has M right singular vectors, but only N singular values to select them by."""
    _, s, Vt = np.linalg.svd(Phi)
    return Vt[s <= max(Phi.shape) * EPS * s[0]].T


@mistake("null_space", worth=0.4)
def null_takes_columns_of_vt(Phi: np.ndarray) -> np.ndarray:
    """Your vectors point in other directions. Does NumPy's SVD return V or its transpose?"""
    return np.linalg.svd(Phi)[2][:, numerical_rank(Phi) :]


@mistake("null_space", worth=0.4)
def null_of_transpose(Phi: np.ndarray) -> np.ndarray:
    """Your vectors have one entry per observation. Null vectors are weights, one per column."""
    return np.linalg.svd(Phi)[0][:, numerical_rank(Phi) :]


@mistake("null_space", worth=0.4)
def null_is_row_space(Phi: np.ndarray) -> np.ndarray:
    """Those are the directions that Phi can see. You want the ones that it sends to zero."""
    return np.linalg.svd(Phi)[2][: numerical_rank(Phi)].T


@mistake("null_space", worth=0.4)
def null_last_vector_only(Phi: np.ndarray) -> np.ndarray:
    """You always return one direction. There may be several, or none."""
    return np.linalg.svd(Phi)[2][-1:].T


@mistake("null_space", worth=0.25)
def null_single_flat_vector(Phi: np.ndarray) -> np.ndarray:
    """You return one vector. A basis is a matrix, which may have several columns, or none."""
    return np.linalg.svd(Phi)[2][-1]


@mistake("null_space", worth=0.8)
def null_slices_from_minus_zero(Phi: np.ndarray) -> np.ndarray:
    """At full rank you return every direction. What does a slice of the last 0 items select?"""
    nullity = Phi.shape[1] - numerical_rank(Phi)
    return np.linalg.svd(Phi)[2][-nullity:].T


@mistake("null_space", worth=0.8)
def null_flat_when_empty(Phi: np.ndarray) -> np.ndarray:
    """At full rank the basis has no columns, but it still has M rows."""
    return np.array(list(null_space(Phi).T)).T


@mistake("null_space", worth=0.5)
def null_absolute_threshold(Phi: np.ndarray) -> np.ndarray:
    """The size of your null space changes with the units of Phi. Small compared with what?"""
    return np.linalg.svd(Phi)[2][count_above(Phi, 1e-10) :].T


@mistake("null_space", worth=0.5)
def null_by_isclose(Phi: np.ndarray) -> np.ndarray:
    """Anything under about 1e-8 counts as zero for you, in any units. Compare with σ_max."""
    return np.linalg.svd(Phi)[2][np.sum(~np.isclose(singular_values(Phi), 0)) :].T


@mistake("null_space", worth=0.55)
def null_includes_weak_directions(Phi: np.ndarray) -> np.ndarray:
    """You include directions that are only weak. Is your threshold high, or Phi squared?"""
    values, vectors = np.linalg.eigh(Phi.T @ Phi)
    return vectors[:, values <= max(Phi.shape) * EPS * values[-1]]


@mistake("null_space", worth=0.55)
def null_threshold_too_high(Phi: np.ndarray) -> np.ndarray:
    """You include a direction that is only weak. Use the default threshold, not your own."""
    return np.linalg.svd(Phi)[2][numerical_rank(Phi, 1e-10) :].T


@mistake("null_space", subtle=True, worth=0.4)
def null_vectors_from_gram(Phi: np.ndarray) -> np.ndarray:
    """A weak direction leaks in. ΦᵀΦ cannot tell it from a null one."""
    return np.linalg.eigh(Phi.T @ Phi)[1][:, : Phi.shape[1] - numerical_rank(Phi)]


@mistake("null_space", worth=0.5)
def null_not_normalised(Phi: np.ndarray) -> np.ndarray:
    """The basis has to be orthonormal: columns of length 1, at right angles to each other."""
    Z = null_space(Phi)
    return Z / np.abs(Z).max(axis=0)


# redundant_columns


@mistake("redundant_columns", worth=0.55)
def redundant_lists_kept_columns(Phi: np.ndarray) -> list[int]:
    """Those are the columns that do raise the rank. The question asks for the others."""
    return [j for j in range(Phi.shape[1]) if j not in redundant_columns(Phi)]


@mistake("redundant_columns", worth=0.4)
def redundant_among_all_others(Phi: np.ndarray) -> list[int]:
    """You list every member of a dependency. Compare a column only with those before it."""
    M, rank = Phi.shape[1], numerical_rank(Phi)
    return [j for j in range(M) if numerical_rank(Phi * (np.arange(M) != j)) == rank]


@mistake("redundant_columns", worth=0.4)
def redundant_after_first_dependency(Phi: np.ndarray) -> list[int]:
    """After one redundant column you list all the rest. A later one can still raise the rank."""
    return [j for j, prefix in enumerate(prefixes(Phi)) if is_rank_deficient(prefix)]


@mistake("redundant_columns", worth=0.25)
def redundant_assumed_last(Phi: np.ndarray) -> list[int]:
    """You always blame the last columns. Where does the rank stall?"""
    return list(range(numerical_rank(Phi), Phi.shape[1]))


@mistake("redundant_columns", worth=0.8)
def redundant_never_the_first(Phi: np.ndarray) -> list[int]:
    """Column 0 can be redundant too. The rank of no columns is 0: does a zero column raise it?"""
    return [j for j in redundant_columns(Phi) if j > 0]


@mistake("redundant_columns", worth=0.8)
def redundant_first_assumed_to_count(Phi: np.ndarray) -> list[int]:
    """You go wrong when Phi starts with a zero column. The first column need not have rank 1."""
    kept, found = [0], []
    for j in range(1, Phi.shape[1]):
        if numerical_rank(Phi[:, [*kept, j]]) > len(kept):
            kept.append(j)
        else:
            found.append(j)
    return found


@mistake("redundant_columns", worth=0.7)
def redundant_counted_from_one(Phi: np.ndarray) -> np.ndarray:
    """Every index is one too high. The first column is column 0."""
    return redundant_columns(Phi) + 1


@mistake("redundant_columns", worth=0.55)
def redundant_scans_from_right(Phi: np.ndarray) -> list[int]:
    """You keep the last column of a dependency and list the first. Work from left to right."""
    return sorted(Phi.shape[1] - 1 - j for j in redundant_columns(Phi[:, ::-1]))


@mistake("redundant_columns", worth=0.25)
def redundant_only_copies(Phi: np.ndarray) -> list[int]:
    """You find copies, but a column can also be a combination of several earlier ones."""
    return [j for j in range(Phi.shape[1]) if any((Phi[:, j] == Phi[:, i]).all() for i in range(j))]


@mistake("redundant_columns", worth=0.25)
def redundant_only_in_pairs(Phi: np.ndarray) -> list[int]:
    """You compare columns two at a time. Compare each with all the earlier ones together."""
    M = Phi.shape[1]
    return [j for j in range(M) if any(is_rank_deficient(Phi[:, [i, j]]) for i in range(j))]


@mistake("redundant_columns", worth=0.4)
def redundant_rows(Phi: np.ndarray) -> list[int]:
    """You seem to add one row at a time. Which axis holds the columns?"""
    return stalls([numerical_rank(Phi[: j + 1]) for j in range(Phi.shape[1])])


@mistake("redundant_columns", worth=0.4)
def redundant_stops_at_first(Phi: np.ndarray) -> np.ndarray:
    """You stop at the first redundant column. There may be more."""
    return redundant_columns(Phi)[:1]


@mistake("redundant_columns", worth=0.8)
def redundant_stops_at_shorter_side(Phi: np.ndarray) -> np.ndarray:
    """In a wide matrix you never list a column beyond the first N. Do you visit all M?"""
    return redundant_columns(Phi[:, : len(Phi)])


@mistake("redundant_columns", worth=0.5)
def redundant_absolute_threshold(Phi: np.ndarray) -> list[int]:
    """Your list changes with the units of Phi. Small compared with what?"""
    return stalls([count_above(prefix, 1e-10) for prefix in prefixes(Phi)])


@mistake("redundant_columns", worth=0.55)
def redundant_when_only_close(Phi: np.ndarray) -> list[int]:
    """You list a column that is only close to another. Is your threshold high, or Phi squared?"""
    return stalls([numerical_rank(prefix.T @ prefix) for prefix in prefixes(Phi)])


@mistake("redundant_columns", worth=0.5)
def redundant_by_remainder(Phi: np.ndarray) -> list[int]:
    """After two close columns, one can leave a remainder and yet not raise the numerical rank."""
    return small_remainders(Phi, max(Phi.shape) * EPS * singular_values(Phi)[0])


@mistake("redundant_columns", worth=0.5)
def redundant_by_small_remainder(Phi: np.ndarray) -> list[int]:
    """Close columns mislead you. Do you judge by a remainder? Only the numerical rank decides."""
    return small_remainders(Phi, 1e-10 * singular_values(Phi)[0])


@mistake("redundant_columns", worth=0.5)
def redundant_by_small_qr_diagonal(Phi: np.ndarray) -> list[int]:
    """Small entries of a QR factor depend on units, and do not track the rank. What does?"""
    return list(np.flatnonzero(np.abs(np.diag(np.linalg.qr(Phi)[1])) < 1e-10))


@mistake("redundant_columns", worth=0.4)
def redundant_by_qr_diagonal(Phi: np.ndarray) -> list[int]:
    """After a dependent column, the diagonal of a QR factor no longer tracks the rank."""
    pivots = np.abs(np.diag(np.linalg.qr(Phi)[1]))
    threshold = max(Phi.shape) * EPS * singular_values(Phi)[0]
    return [j for j in range(Phi.shape[1]) if j >= len(pivots) or pivots[j] <= threshold]


@mistake("redundant_columns", worth=0.4)
def redundant_by_relative_qr_diagonal(Phi: np.ndarray) -> list[int]:
    """Do you read the diagonal of a QR factor? After close or dependent columns it misleads."""
    pivots = np.abs(np.diag(np.linalg.qr(Phi)[1]))
    return [j for j in range(Phi.shape[1]) if j >= len(pivots) or pivots[j] <= 1e-10 * pivots.max()]


# min_norm_solution


@mistake("min_norm_solution", worth=0.4)
def shortest_divides_by_every_value(Phi: np.ndarray, t: np.ndarray) -> np.ndarray:
    """You divide by singular values that are only rounding error. Which terms should be there?"""
    return truncated_weights(Phi, t, min(Phi.shape))


@mistake("min_norm_solution", worth=0.4)
def shortest_drops_only_exact_zeros(Phi: np.ndarray, t: np.ndarray) -> np.ndarray:
    """Leaving out exact zeros is not enough. Everything under the threshold counts as zero."""
    return truncated_weights(Phi, t, count_above(Phi, 0.0))


@mistake("min_norm_solution", worth=0.15)
def shortest_by_normal_equations(Phi: np.ndarray, t: np.ndarray) -> np.ndarray:
    """ΦᵀΦ has no inverse when Φ is rank deficient, so the normal equations cannot choose a w."""
    return np.linalg.solve(Phi.T @ Phi, Phi.T @ t)


@mistake("min_norm_solution", worth=0.25)
def shortest_by_small_ridge(Phi: np.ndarray, t: np.ndarray) -> np.ndarray:
    """A small constant on the diagonal is not small in every unit, and it damps weak directions."""
    return np.linalg.solve(Phi.T @ Phi + 1e-8 * np.eye(Phi.shape[1]), Phi.T @ t)


@mistake("min_norm_solution", worth=0.25)
def shortest_by_smaller_ridge(Phi: np.ndarray, t: np.ndarray) -> np.ndarray:
    """Do you add a constant to the diagonal? However small, it swamps a matrix in tiny units."""
    return np.linalg.solve(Phi.T @ Phi + 1e-10 * np.eye(Phi.shape[1]), Phi.T @ t)


@mistake("min_norm_solution", worth=0.25)
def shortest_drops_columns(Phi: np.ndarray, t: np.ndarray) -> np.ndarray:
    """Your error is the least possible, but zero weight on redundant columns is not shortest."""
    w = np.zeros(Phi.shape[1])
    kept = np.setdiff1d(np.arange(len(w)), redundant_columns(Phi))
    if len(kept):
        w[kept] = min_norm_solution(Phi[:, kept], t)
    return w


@mistake("min_norm_solution", worth=0.5)
def shortest_absolute_threshold(Phi: np.ndarray, t: np.ndarray) -> np.ndarray:
    """Which singular values you keep depends on the units of Phi. Small compared with what?"""
    return truncated_weights(Phi, t, count_above(Phi, 1e-10))


@mistake("min_norm_solution", worth=0.5)
def shortest_drops_weak_directions(Phi: np.ndarray, t: np.ndarray) -> np.ndarray:
    """You lose directions that are only weak. Is your threshold high, or Phi squared?"""
    return truncated_weights(Phi, t, numerical_rank(Phi.T @ Phi))


@mistake("min_norm_solution", worth=0.4)
def shortest_multiplies_by_values(Phi: np.ndarray, t: np.ndarray) -> np.ndarray:
    """Φ stretches each direction by its singular value. You stretch again instead of undoing it."""
    U, s, Vt = np.linalg.svd(Phi, full_matrices=False)
    return Vt.T @ (s * (U.T @ t))


@mistake("min_norm_solution", worth=0.4)
def shortest_divides_by_squares(Phi: np.ndarray, t: np.ndarray) -> np.ndarray:
    """Each term is divided by its singular value once too often."""
    U, s, Vt = np.linalg.svd(Phi, full_matrices=False)
    rank = numerical_rank(Phi)
    return Vt[:rank].T @ (U[:, :rank].T @ t / s[:rank] ** 2)


@mistake("min_norm_solution", worth=0.4)
def shortest_takes_columns_of_vt(Phi: np.ndarray, t: np.ndarray) -> np.ndarray:
    """Your weights point in another direction. Does NumPy's SVD return V or its transpose?"""
    U, s, Vt = np.linalg.svd(Phi)
    rank = numerical_rank(Phi)
    return Vt[:, :rank] @ (U[:, :rank].T @ t / s[:rank])


@mistake("min_norm_solution", worth=0.4)
def shortest_with_full_factors(Phi: np.ndarray, t: np.ndarray) -> np.ndarray:
    """Your factors do not fit together. Compare the shapes of U, the singular values and V."""
    U, s, Vt = np.linalg.svd(Phi)
    kept = np.arange(len(s)) < numerical_rank(Phi)
    return Vt.T @ np.diag(np.divide(1, s, out=np.zeros_like(s), where=kept)) @ U.T @ t


@mistake("min_norm_solution", worth=0.4)
def shortest_returns_predictions(Phi: np.ndarray, t: np.ndarray) -> np.ndarray:
    """Those are the N fitted values. The question asks for the M weights."""
    return Phi @ min_norm_solution(Phi, t)


@mistake("min_norm_solution", subtle=True, worth=0.8)
def shortest_threshold_too_low(Phi: np.ndarray, t: np.ndarray) -> np.ndarray:
    """You keep rounding error in a long, thin matrix. The default threshold grows with its size."""
    return truncated_weights(Phi, t, numerical_rank(Phi, 1e-15))
