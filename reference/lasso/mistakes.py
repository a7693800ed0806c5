"""Wrong answers, each with the hint that a student who matches it will read."""

import numpy as np

from fitgrade.authoring import mistake

from .solution import coordinate_update, lasso, soft_threshold


@mistake("soft_threshold", worth=0.25)
def hard_threshold(z: float | np.ndarray, lam: float) -> float | np.ndarray:
    """Small values vanish, but the others come back whole. Should they not shrink too?"""
    return np.where(np.abs(z) > lam, z, 0.0)


@mistake("soft_threshold", worth=0.25)
def hard_threshold_keeps_ties(z: float | np.ndarray, lam: float) -> float | np.ndarray:
    """Values that reach the threshold come back whole. By how much should they shrink?"""
    return np.where(np.abs(z) < lam, 0.0, z)


@mistake("soft_threshold", worth=0.4)
def loses_the_sign(z: float | np.ndarray, lam: float) -> float | np.ndarray:
    """Nothing that you return is ever negative. Which side of zero did z start on?"""
    return np.maximum(np.abs(z) - lam, 0.0)


@mistake("soft_threshold", worth=0.4)
def positive_side_only(z: float | np.ndarray, lam: float) -> float | np.ndarray:
    """Every negative value becomes zero. What should happen to one far below −λ?"""
    return np.maximum(z - lam, 0.0)


@mistake("soft_threshold", worth=0.4)
def shrinks_past_zero(z: float | np.ndarray, lam: float) -> float | np.ndarray:
    """A value smaller than λ crosses to the other side. Where should it stop?"""
    return np.sign(z) * (np.abs(z) - lam)


@mistake("soft_threshold", worth=0.4)
def moves_negatives_outwards(z: float | np.ndarray, lam: float) -> float | np.ndarray:
    """Values below −λ move away from zero. In which direction should they shrink?"""
    return np.where(np.abs(z) > lam, z - lam, 0.0)


@mistake("soft_threshold", worth=0.4)
def keeps_small_values(z: float | np.ndarray, lam: float) -> float | np.ndarray:
    """Large values shrink, but those between −λ and λ are untouched. Where do they belong?"""
    return np.where(np.abs(z) > lam, z - lam * np.sign(z), z)


@mistake("soft_threshold", worth=0.25)
def clips_to_the_threshold(z: float | np.ndarray, lam: float) -> float | np.ndarray:
    """This is the part that soft-thresholding takes away. Return what is left of z."""
    return np.clip(z, -lam, lam)


@mistake("soft_threshold", worth=0.55)
def numbers_only(z: float | np.ndarray, lam: float) -> float | np.ndarray:
    """This takes only one number. An array needs a separate decision for each entry."""
    return z - lam if z > lam else z + lam if z < -lam else 0.0


@mistake("soft_threshold", worth=0.4)
def reduces_along_an_axis(z: float | np.ndarray, lam: float) -> float | np.ndarray:
    """The array collapses to its largest entries. Compare each entry with zero instead."""
    return np.sign(z) * np.max(np.abs(z) - lam, 0)


@mistake("soft_threshold", worth=0.8)
def divides_for_the_sign(z: float | np.ndarray, lam: float) -> float | np.ndarray:
    """An entry of exactly zero gives NaN. What does your formula divide by there?"""
    return z / np.abs(z) * np.maximum(np.abs(z) - lam, 0.0)


@mistake("soft_threshold", worth=0.7)
def asks_a_number_for_its_shape(z: float | np.ndarray, lam: float) -> float | np.ndarray:
    """This takes only arrays. z may also be a plain Python number."""
    return np.zeros(z.shape) + soft_threshold(z, lam)  # type: ignore[union-attr]


@mistake("soft_threshold", subtle=True, worth=0.8)
def first_entry_sets_the_type(z: float | np.ndarray, lam: float) -> float | np.ndarray:
    """Where the first entry becomes 0, the others lose their fractions. Is that 0 an int?"""
    return np.vectorize(lambda v: v - lam if v > lam else v + lam if v < -lam else 0)(z)


@mistake("soft_threshold", subtle=True, worth=0.85)
def result_takes_the_type_of_z(z: float | np.ndarray, lam: float) -> float | np.ndarray:
    """When z is a Python int, the result loses its fraction. What type is the array you fill?"""
    return np.asarray(soft_threshold(z, lam)).astype(np.asarray(z).dtype)


@mistake("lasso_objective", worth=0.55)
def forgets_the_half(w: np.ndarray, Phi: np.ndarray, t: np.ndarray, lam: float) -> float:
    """The data term is twice too large. Check its factor."""
    return np.sum((t - Phi @ w) ** 2) + lam * np.abs(w).sum()


@mistake("lasso_objective", worth=0.55)
def averages_the_data_term(w: np.ndarray, Phi: np.ndarray, t: np.ndarray, lam: float) -> float:
    """The data term is divided by N, as in scikit-learn. Here it is a sum."""
    return 0.5 * np.mean((t - Phi @ w) ** 2) + lam * np.abs(w).sum()


@mistake("lasso_objective", worth=0.55)
def mean_squared_error_term(w: np.ndarray, Phi: np.ndarray, t: np.ndarray, lam: float) -> float:
    """The data term is a mean squared error. Here it is half of a sum."""
    return np.mean((t - Phi @ w) ** 2) + lam * np.abs(w).sum()


@mistake("lasso_objective", worth=0.4)
def sums_signed_weights(w: np.ndarray, Phi: np.ndarray, t: np.ndarray, lam: float) -> float:
    """Negative weights lower your penalty. Should any weight earn a refund?"""
    return 0.5 * np.sum((t - Phi @ w) ** 2) + lam * w.sum()


@mistake("lasso_objective", worth=0.4)
def absolute_value_of_the_sum(w: np.ndarray, Phi: np.ndarray, t: np.ndarray, lam: float) -> float:
    """Weights of opposite signs cancel in your penalty. Each should pay for its own size."""
    return 0.5 * np.sum((t - Phi @ w) ** 2) + lam * abs(w.sum())


@mistake("lasso_objective", worth=0.4)
def euclidean_penalty(w: np.ndarray, Phi: np.ndarray, t: np.ndarray, lam: float) -> float:
    """The penalty uses the Euclidean length of w. Which norm does the lasso use?"""
    return 0.5 * np.sum((t - Phi @ w) ** 2) + lam * np.linalg.norm(w)


@mistake("lasso_objective", worth=0.25)
def squared_penalty(w: np.ndarray, Phi: np.ndarray, t: np.ndarray, lam: float) -> float:
    """The penalty squares the weights, as ridge does. What does the lasso add up?"""
    return 0.5 * np.sum((t - Phi @ w) ** 2) + lam * (w @ w)


@mistake("lasso_objective", worth=0.25)
def ridge_objective(w: np.ndarray, Phi: np.ndarray, t: np.ndarray, lam: float) -> float:
    """This is the ridge objective. How does the lasso's penalty differ?"""
    return 0.5 * np.sum((t - Phi @ w) ** 2) + 0.5 * lam * (w @ w)


@mistake("lasso_objective", worth=0.4)
def residual_norm_not_squared(w: np.ndarray, Phi: np.ndarray, t: np.ndarray, lam: float) -> float:
    """The data term uses the length of the residual. Look at its exponent."""
    return 0.5 * np.linalg.norm(t - Phi @ w) + lam * np.abs(w).sum()


@mistake("lasso_objective", worth=0.55)
def first_weight_goes_free(w: np.ndarray, Phi: np.ndarray, t: np.ndarray, lam: float) -> float:
    """The first weight escapes the penalty. There is no intercept here: every weight pays."""
    return 0.5 * np.sum((t - Phi @ w) ** 2) + lam * np.abs(w[1:]).sum()


@mistake("lasso_objective", worth=0.4)
def penalty_not_summed(w: np.ndarray, Phi: np.ndarray, t: np.ndarray, lam: float) -> np.ndarray:
    """You return one value per weight. The penalty gathers all of them into one number."""
    return 0.5 * np.sum((t - Phi @ w) ** 2) + lam * np.abs(w)


@mistake("lambda_max", worth=0.5)
def largest_signed_overlap(Phi: np.ndarray, t: np.ndarray) -> float:
    """A column that points against t is as useful as one along it. Does yours count it?"""
    return (Phi.T @ t).max()


@mistake("lambda_max", worth=0.5)
def absolute_value_after_the_max(Phi: np.ndarray, t: np.ndarray) -> float:
    """A strongly negative overlap is missed. Do you compare the overlaps or their sizes?"""
    return abs((Phi.T @ t).max())


@mistake("lambda_max", worth=0.55)
def divides_by_n(Phi: np.ndarray, t: np.ndarray) -> float:
    """This is scikit-learn's alpha, which is N times too small. Our data term is a sum."""
    return np.abs(Phi.T @ t).max() / len(t)


@mistake("lambda_max", worth=0.4)
def adds_the_overlaps(Phi: np.ndarray, t: np.ndarray) -> float:
    """You add up all the columns' overlaps, but each one meets λ on its own."""
    return np.abs(Phi.T @ t).sum()


@mistake("lambda_max", worth=0.4)
def length_of_the_overlaps(Phi: np.ndarray, t: np.ndarray) -> float:
    """This is the Euclidean length of all the overlaps. Which single one decides?"""
    return float(np.linalg.norm(Phi.T @ t))


@mistake("lambda_max", worth=0.4)
def weakest_column(Phi: np.ndarray, t: np.ndarray) -> float:
    """At this λ only the weakest column is held at zero. All of them must be."""
    return np.abs(Phi.T @ t).min()


@mistake("lambda_max", worth=0.4)
def absolute_values_first(Phi: np.ndarray, t: np.ndarray) -> float:
    """Signs are dropped before the inner product, so its terms can no longer cancel."""
    return (np.abs(Phi).T @ np.abs(t)).max()


@mistake("lambda_max", worth=0.55)
def normalises_the_columns(Phi: np.ndarray, t: np.ndarray) -> float:
    """The columns' lengths have been divided out. Does the condition for zero involve them?"""
    return (np.abs(Phi.T @ t) / np.linalg.norm(Phi, axis=0)).max()


@mistake("lambda_max", worth=0.4)
def divides_by_squared_norms(Phi: np.ndarray, t: np.ndarray) -> float:
    """This is the largest one-column fit. Compare λ with the overlap before any division."""
    return (np.abs(Phi.T @ t) / (Phi**2).sum(axis=0)).max()


@mistake("lambda_max", worth=0.55)
def centres_the_targets(Phi: np.ndarray, t: np.ndarray) -> float:
    """Centring belongs to a model with an intercept. This one has none."""
    return np.abs(Phi.T @ (t - t.mean())).max()


@mistake("lambda_max", worth=0.4)
def forgets_the_transpose(Phi: np.ndarray, t: np.ndarray) -> float:
    """You combine t with the rows of Φ. Which vectors have the same length as t?"""
    return np.abs(Phi @ t).max()


@mistake("lambda_max", worth=0.4)
def index_of_the_strongest_column(Phi: np.ndarray, t: np.ndarray) -> float:
    """This says which column is the strongest. The question asks how strong it is."""
    return int(np.abs(Phi.T @ t).argmax())


@mistake("lambda_max", worth=0.6)
def one_value_per_column(Phi: np.ndarray, t: np.ndarray) -> np.ndarray:
    """You return a value for each column. Which single λ holds all of them at zero?"""
    return np.abs(Phi.T @ t)


@mistake("lambda_max", worth=0.6)
def keeps_the_overlaps_sign(Phi: np.ndarray, t: np.ndarray) -> float:
    """You find the right column and keep the sign of its overlap. Can λ be negative?"""
    return max(Phi.T @ t, key=abs)


def overlap_and_squared_norm(
    w: np.ndarray, j: int, Phi: np.ndarray, t: np.ndarray
) -> tuple[float, float]:
    column = Phi[:, j]
    return column @ (t - Phi @ w + w[j] * column), column @ column


@mistake("coordinate_update", worth=0.5)
def assumes_unit_columns(
    w: np.ndarray, j: int, Phi: np.ndarray, t: np.ndarray, lam: float
) -> float:
    """This assumes a column of length 1. How sharply does the parabola curve?"""
    rho, _ = overlap_and_squared_norm(w, j, Phi, t)
    return float(soft_threshold(rho, lam))


@mistake("coordinate_update", worth=0.5)
def divides_by_the_norm(w: np.ndarray, j: int, Phi: np.ndarray, t: np.ndarray, lam: float) -> float:
    """You divide by the column's length. Which power of it is in the parabola?"""
    rho, a = overlap_and_squared_norm(w, j, Phi, t)
    return float(soft_threshold(rho, lam) / np.sqrt(a)) if a else 0.0


@mistake("coordinate_update", worth=0.5)
def thresholds_after_dividing(
    w: np.ndarray, j: int, Phi: np.ndarray, t: np.ndarray, lam: float
) -> float:
    """You divide first and then shrink by the whole of λ. What happens to λ in that division?"""
    rho, a = overlap_and_squared_norm(w, j, Phi, t)
    return float(soft_threshold(rho / a, lam)) if a else 0.0


@mistake("coordinate_update", worth=0.4)
def uses_the_full_residual(
    w: np.ndarray, j: int, Phi: np.ndarray, t: np.ndarray, lam: float
) -> float:
    """Your residual still has column j's own contribution taken out. Only the others count."""
    a = Phi[:, j] @ Phi[:, j]
    return float(soft_threshold(Phi[:, j] @ (t - Phi @ w), lam) / a) if a else 0.0


@mistake("coordinate_update", worth=0.4)
def removes_own_part_twice(
    w: np.ndarray, j: int, Phi: np.ndarray, t: np.ndarray, lam: float
) -> float:
    """Column j's contribution is subtracted twice, where it should not be subtracted at all."""
    a = Phi[:, j] @ Phi[:, j]
    rho = Phi[:, j] @ (t - Phi @ w - w[j] * Phi[:, j])
    return float(soft_threshold(rho, lam) / a) if a else 0.0


@mistake("coordinate_update", worth=0.4)
def adds_back_the_bare_weight(
    w: np.ndarray, j: int, Phi: np.ndarray, t: np.ndarray, lam: float
) -> float:
    """Adding back w[j] alone assumes a column of length 1. What did it contribute to the fit?"""
    a = Phi[:, j] @ Phi[:, j]
    return float(soft_threshold(Phi[:, j] @ (t - Phi @ w) + w[j], lam) / a) if a else 0.0


@mistake("coordinate_update", worth=0.25)
def ignores_the_other_weights(
    w: np.ndarray, j: int, Phi: np.ndarray, t: np.ndarray, lam: float
) -> float:
    """Column j is fitted to all of t. How much have the other columns already explained?"""
    a = Phi[:, j] @ Phi[:, j]
    return float(soft_threshold(Phi[:, j] @ t, lam) / a) if a else 0.0


@mistake("coordinate_update", worth=0.55)
def threshold_times_n(w: np.ndarray, j: int, Phi: np.ndarray, t: np.ndarray, lam: float) -> float:
    """Your threshold is N times λ, as if the data term were a mean. Here it is a sum."""
    return coordinate_update(w, j, Phi, t, lam * len(t))


@mistake("coordinate_update", worth=0.8)
def divides_by_a_zero_column(
    w: np.ndarray, j: int, Phi: np.ndarray, t: np.ndarray, lam: float
) -> float:
    """A column of zeros gives 0/0. With only the penalty left, which weight is best?"""
    rho, a = overlap_and_squared_norm(w, j, Phi, t)
    return float(soft_threshold(rho, lam) / a)


@mistake("coordinate_update", worth=0.8)
def raises_on_a_zero_column(
    w: np.ndarray, j: int, Phi: np.ndarray, t: np.ndarray, lam: float
) -> float:
    """A column of zeros makes you divide by zero. With only the penalty left, what is best?"""
    rho, a = overlap_and_squared_norm(w, j, Phi, t)
    return float(soft_threshold(rho, lam)) / float(a)


@mistake("coordinate_update", worth=0.85)
def zero_column_keeps_its_weight(
    w: np.ndarray, j: int, Phi: np.ndarray, t: np.ndarray, lam: float
) -> float:
    """A zero column keeps its old weight, which fits nothing and still pays the penalty."""
    return coordinate_update(w, j, Phi, t, lam) if Phi[:, j].any() else w[j]


@mistake("coordinate_update", worth=0.6)
def returns_every_weight(
    w: np.ndarray, j: int, Phi: np.ndarray, t: np.ndarray, lam: float
) -> float:
    """This is the whole weight vector. The question asks for the one new number."""
    updated = w.copy()
    updated[j] = coordinate_update(w, j, Phi, t, lam)
    return updated  # type: ignore[return-value]


@mistake("coordinate_update", worth=0.6)
def returns_every_weight_unless_column_is_zero(
    w: np.ndarray, j: int, Phi: np.ndarray, t: np.ndarray, lam: float
) -> float:
    """Except for a zero column, you return the whole weight vector. Return the one new number."""
    return returns_every_weight(w, j, Phi, t, lam) if Phi[:, j].any() else 0.0


@mistake("coordinate_update", worth=0.4)
def takes_a_row_for_the_column(
    w: np.ndarray, j: int, Phi: np.ndarray, t: np.ndarray, lam: float
) -> float:
    """You pick row j of Φ. Which part of Φ does weight j multiply?"""
    row = Phi[j]
    rho = row @ (t - Phi @ w + w[j] * row)
    return float(soft_threshold(rho, lam) / (row @ row)) if row.any() else 0.0


@mistake("coordinate_update", worth=0.6)
def one_zero_entry_empties_a_column(
    w: np.ndarray, j: int, Phi: np.ndarray, t: np.ndarray, lam: float
) -> float:
    """A column with some zeros is treated as a zero column. How many must be zero?"""
    return coordinate_update(w, j, Phi, t, lam) if Phi[:, j].all() else 0.0


@mistake("coordinate_update", subtle=True, worth=0.8)
def zero_sum_empties_a_column(
    w: np.ndarray, j: int, Phi: np.ndarray, t: np.ndarray, lam: float
) -> float:
    """A column whose entries cancel is treated as a zero column. Is it one?"""
    cancels = abs(Phi[:, j].sum()) <= 1e-9 * np.abs(Phi[:, j]).sum()
    return 0.0 if cancels else coordinate_update(w, j, Phi, t, lam)


def one_sweep(w: np.ndarray, Phi: np.ndarray, t: np.ndarray, lam: float) -> np.ndarray:
    w = w.copy()
    for j, column in enumerate(Phi.T):
        a = column.dot(column)
        rho = column.dot(t - Phi.dot(w)) + a * w[j]
        w[j] = (rho - min(max(rho, -lam), lam)) / a if a else 0.0
    return w


@mistake("lasso", worth=0.25)
def stops_after_one_sweep(
    Phi: np.ndarray, t: np.ndarray, lam: float, tol: float = 1e-10, max_iter: int = 10_000
) -> np.ndarray:
    """This is the result of one sweep. If you do loop, check the test that ends it: is it the right
    way round, and are the old weights a real copy?"""
    return one_sweep(np.zeros(Phi.shape[1]), Phi, t, lam)


@mistake("lasso", worth=0.6)
def a_hundred_sweeps(
    Phi: np.ndarray, t: np.ndarray, lam: float, tol: float = 1e-10, max_iter: int = 10_000
) -> np.ndarray:
    """You stop after 100 sweeps, and correlated columns need more. Let tol decide."""
    return lasso(Phi, t, lam, tol=tol, max_iter=100)


@mistake("lasso", worth=0.6)
def loose_tolerance(
    Phi: np.ndarray, t: np.ndarray, lam: float, tol: float = 1e-10, max_iter: int = 10_000
) -> np.ndarray:
    """The descent stops early. Slow problems take small steps far from the end, so use tol."""
    return lasso(Phi, t, lam, tol=1e-4, max_iter=max_iter)


@mistake("lasso", worth=0.4)
def integer_weights(
    Phi: np.ndarray, t: np.ndarray, lam: float, tol: float = 1e-10, max_iter: int = 10_000
) -> np.ndarray:
    """Every update loses its fraction when it is stored. What type is the array?"""
    w = np.zeros(Phi.shape[1], dtype=int)
    for _ in range(max_iter):
        before = w.copy()
        for j in range(len(w)):
            w[j] = coordinate_update(w, j, Phi, t, lam)
        if np.abs(w - before).max() <= tol:
            break
    return w


@mistake("lasso", worth=0.4)
def one_weight_per_row(
    Phi: np.ndarray, t: np.ndarray, lam: float, tol: float = 1e-10, max_iter: int = 10_000
) -> np.ndarray:
    """You make one weight for each observation. How many should there be?"""
    w = np.zeros(len(t))
    for _ in range(max_iter):
        before = w.copy()
        for j in range(len(w)):
            w[j] = coordinate_update(w, j, Phi, t, lam)
        if np.abs(w - before).max() <= tol:
            break
    return w


@mistake("lasso", worth=0.15)
def weights_never_move(
    Phi: np.ndarray, t: np.ndarray, lam: float, tol: float = 1e-10, max_iter: int = 10_000
) -> np.ndarray:
    """Your weights are all zero, whatever the data. Does each update reach the array that you
    return?"""
    return np.zeros(Phi.shape[1])


@mistake("lasso", worth=0.55)
def skips_the_first_column(
    Phi: np.ndarray, t: np.ndarray, lam: float, tol: float = 1e-10, max_iter: int = 10_000
) -> np.ndarray:
    """The first weight stays at zero. There is no intercept here, so sweep over every column."""
    return np.r_[0.0, lasso(Phi[:, 1:], t, lam, tol=tol, max_iter=max_iter)]


@mistake("lasso", worth=0.4)
def stops_in_mid_sweep(
    Phi: np.ndarray, t: np.ndarray, lam: float, tol: float = 1e-10, max_iter: int = 10_000
) -> np.ndarray:
    """You stop at the first weight that does not move. Finish the sweep before you decide."""
    w = np.zeros(Phi.shape[1])
    for _ in range(max_iter):
        for j in range(len(w)):
            new = coordinate_update(w, j, Phi, t, lam)
            if abs(new - w[j]) <= tol:
                return w
            w[j] = new
    return w


@mistake("lasso", subtle=True, worth=0.7)
def tolerance_of_a_millionth(
    Phi: np.ndarray, t: np.ndarray, lam: float, tol: float = 1e-10, max_iter: int = 10_000
) -> np.ndarray:
    """Steps of 1e-6 can leave an error far above 1e-6. Keep going until they are below tol."""
    return lasso(Phi, t, lam, tol=1e-6, max_iter=max_iter)


@mistake("lasso", worth=0.7)
def stops_on_allclose(
    Phi: np.ndarray, t: np.ndarray, lam: float, tol: float = 1e-10, max_iter: int = 10_000
) -> np.ndarray:
    """You stop once the steps are small next to the weights. Is a relative tolerance hiding in your
    test?"""
    w = np.zeros(Phi.shape[1])
    for _ in range(max_iter):
        before, w = w, one_sweep(w, Phi, t, lam)
        if np.allclose(w, before, atol=tol):
            break
    return w


@mistake("lasso", worth=0.6)
def watches_the_last_weight(
    Phi: np.ndarray, t: np.ndarray, lam: float, tol: float = 1e-10, max_iter: int = 10_000
) -> np.ndarray:
    """You stop when the last weight rests, while others still move. Which move should count?"""
    w = np.zeros(Phi.shape[1])
    for _ in range(max_iter):
        before, w = w, one_sweep(w, Phi, t, lam)
        if abs(w[-1] - before[-1]) <= tol:
            break
    return w


@mistake("lasso", worth=0.6)
def watches_signed_moves(
    Phi: np.ndarray, t: np.ndarray, lam: float, tol: float = 1e-10, max_iter: int = 10_000
) -> np.ndarray:
    """A weight that moves downwards does not keep your loop going. Measure sizes of moves."""
    w = np.zeros(Phi.shape[1])
    for _ in range(max_iter):
        before, w = w, one_sweep(w, Phi, t, lam)
        if (w - before).max() <= tol:
            break
    return w


@mistake("lasso", worth=0.4)
def stops_when_any_weight_rests(
    Phi: np.ndarray, t: np.ndarray, lam: float, tol: float = 1e-10, max_iter: int = 10_000
) -> np.ndarray:
    """One resting weight ends your descent. All of them must have settled."""
    w = np.zeros(Phi.shape[1])
    for _ in range(max_iter):
        before, w = w, one_sweep(w, Phi, t, lam)
        if np.abs(w - before).min() <= tol:
            break
    return w


@mistake("lasso", subtle=True, worth=0.5)
def watches_the_objective(
    Phi: np.ndarray, t: np.ndarray, lam: float, tol: float = 1e-10, max_iter: int = 10_000
) -> np.ndarray:
    """You stop when the objective barely changes. It is flat near its minimum and depends on the
    data's units, so watch the weights."""
    w, before = np.zeros(Phi.shape[1]), 0.5 * t @ t
    for _ in range(max_iter):
        w = one_sweep(w, Phi, t, lam)
        now = 0.5 * np.sum((t - Phi @ w) ** 2) + lam * np.abs(w).sum()
        if abs(before - now) < tol:
            break
        before = now
    return w


@mistake("lasso", worth=0.25)
def thresholds_least_squares(
    Phi: np.ndarray, t: np.ndarray, lam: float, tol: float = 1e-10, max_iter: int = 10_000
) -> np.ndarray:
    """Shrinking the least-squares weights once works only for orthonormal columns. Here each weight
    affects the rest."""
    return np.asarray(soft_threshold(np.linalg.lstsq(Phi, t, rcond=None)[0], lam))


@mistake("lasso", worth=0.5)
def threshold_grows_with_the_column(
    Phi: np.ndarray, t: np.ndarray, lam: float, tol: float = 1e-10, max_iter: int = 10_000
) -> np.ndarray:
    """Each weight is shrunk by λ after the division by its column's squared length. Which comes
    first?"""
    w, a = np.zeros(Phi.shape[1]), (Phi**2).sum(axis=0)
    for _ in range(max_iter):
        before = w.copy()
        for j in np.flatnonzero(a):
            w[j] = soft_threshold(w[j] + Phi[:, j] @ (t - Phi @ w) / a[j], lam)
        if np.abs(w - before).max() <= tol:
            break
    return w


@mistake("lasso", worth=0.4)
def descends_as_if_columns_were_unit(
    Phi: np.ndarray, t: np.ndarray, lam: float, tol: float = 1e-10, max_iter: int = 10_000
) -> np.ndarray:
    """Your update assumes columns of length 1. How sharply does each parabola curve?"""
    w, gram, overlaps = np.zeros(Phi.shape[1]), Phi.T @ Phi, Phi.T @ t
    for _ in range(max_iter):
        before = w.copy()
        for j in range(len(w)):
            w[j] = 0.0
            w[j] = soft_threshold(overlaps[j] - gram[j] @ w, lam)
        if not np.abs(w - before).max() > tol:
            break
    return w


@mistake("lasso", subtle=True, worth=0.4)
def updates_all_at_once(
    Phi: np.ndarray, t: np.ndarray, lam: float, tol: float = 1e-10, max_iter: int = 10_000
) -> np.ndarray:
    """The weights overshoot together on correlated columns. Does each update see the last one?"""
    w, a = np.zeros(Phi.shape[1]), (Phi**2).sum(axis=0)
    for _ in range(max_iter):
        rho = Phi.T @ (t - Phi @ w) + a * w
        before, w = w, soft_threshold(rho, lam) / np.where(a > 0, a, 1)
        # One sweep past the first NaN, which has then spread as far as it ever will.
        if np.abs(w - before).max() <= tol or np.isnan(before).any():
            break
    return w


@mistake("lasso", worth=0.7)
def compares_a_squared_move(
    Phi: np.ndarray, t: np.ndarray, lam: float, tol: float = 1e-10, max_iter: int = 10_000
) -> np.ndarray:
    """You stop at steps near the square root of tol. Is it a move or its square that meets tol?"""
    w = np.zeros(Phi.shape[1])
    for _ in range(max_iter):
        before, w = w, one_sweep(w, Phi, t, lam)
        if np.sum((w - before) ** 2) <= tol:
            break
    return w


@mistake("lasso", worth=0.5)
def centres_the_data(
    Phi: np.ndarray, t: np.ndarray, lam: float, tol: float = 1e-10, max_iter: int = 10_000
) -> np.ndarray:
    """These weights belong to centred data, as if there were an intercept. This model has none."""
    return lasso(Phi - Phi.mean(axis=0), t - t.mean(), lam, tol=tol, max_iter=max_iter)


@mistake("lasso", worth=0.85)
def zero_column_keeps_its_start(
    Phi: np.ndarray, t: np.ndarray, lam: float, tol: float = 1e-10, max_iter: int = 10_000
) -> np.ndarray:
    """A zero column keeps the weight it started with, which fits nothing and pays the penalty."""
    return np.where(Phi.any(axis=0), lasso(Phi, t, lam, tol=tol, max_iter=max_iter), 1.0)


@mistake("lasso", worth=0.8)
def nan_from_a_zero_column(
    Phi: np.ndarray, t: np.ndarray, lam: float, tol: float = 1e-10, max_iter: int = 10_000
) -> np.ndarray:
    """A zero column gives 0/0, and the NaN spreads to every weight. What should its weight be?"""
    w = np.zeros(Phi.shape[1])
    for _ in range(max_iter):
        before = w.copy()
        for j, column in enumerate(Phi.T):
            rho = column @ (t - Phi @ w + w[j] * column)
            w[j] = soft_threshold(rho, lam) / (column @ column)
        if not np.abs(w - before).max() > tol:
            break
    return w


@mistake("lasso", subtle=True, worth=0.5)
def never_revisits_a_column(
    Phi: np.ndarray, t: np.ndarray, lam: float, tol: float = 1e-10, max_iter: int = 10_000
) -> np.ndarray:
    """A column that is useless alone can be needed once others are fitted. Visit every column."""
    useful = np.abs(Phi.T @ t) > lam
    return lasso(Phi * useful, t, lam, tol=tol, max_iter=max_iter)


@mistake("lasso", subtle=True, worth=0.7)
def wipes_small_weights(
    Phi: np.ndarray, t: np.ndarray, lam: float, tol: float = 1e-10, max_iter: int = 10_000
) -> np.ndarray:
    """A small weight that belongs in the answer is set to zero. The threshold alone makes the
    zeros."""
    w = lasso(Phi, t, lam, tol=tol, max_iter=max_iter)
    return np.where(np.abs(w) < 1e-4, 0.0, w)


@mistake("lasso_path", worth=0.7)
def rows_in_falling_order(Phi: np.ndarray, t: np.ndarray, lambdas: np.ndarray) -> np.ndarray:
    """The rows run from the largest λ to the smallest. They must follow the order given."""
    return np.array([lasso(Phi, t, lam) for lam in sorted(lambdas, reverse=True)])


@mistake("lasso_path", worth=0.7)
def rows_joined_end_to_end(Phi: np.ndarray, t: np.ndarray, lambdas: np.ndarray) -> np.ndarray:
    """Your solutions come in one long run. Each λ should have a row."""
    return np.concatenate([lasso(Phi, t, lam) for lam in lambdas])


@mistake("lasso_path", worth=0.4)
def fills_only_the_first_row(Phi: np.ndarray, t: np.ndarray, lambdas: np.ndarray) -> np.ndarray:
    """Only the first row is filled in. Does your function return before its loop has finished?"""
    rows = np.zeros((len(lambdas), Phi.shape[1]))
    rows[0] = lasso(Phi, t, lambdas[0])
    return rows


@mistake("lasso_path", subtle=True, worth=0.6)
def sorts_twice(Phi: np.ndarray, t: np.ndarray, lambdas: np.ndarray) -> np.ndarray:
    """Your rows are misplaced. Applying a permutation again does not undo it."""
    order = np.argsort(lambdas)[::-1]
    return np.array([lasso(Phi, t, lam) for lam in lambdas[order]])[order]


@mistake("lasso_path", worth=0.4)
def every_row_is_the_last(Phi: np.ndarray, t: np.ndarray, lambdas: np.ndarray) -> np.ndarray:
    """Every row holds the last solution. Are they all one array, overwritten each time?"""
    w, rows = np.zeros(Phi.shape[1]), []
    for lam in lambdas:
        w[:] = lasso(Phi, t, lam)
        rows.append(w)
    return np.array(rows)


@mistake("lasso_path", worth=0.4)
def every_row_is_for_the_least_lambda(
    Phi: np.ndarray, t: np.ndarray, lambdas: np.ndarray
) -> np.ndarray:
    """Every row solves the smallest λ. Are they all one array, which each warm start overwrites?"""
    return np.tile(lasso(Phi, t, lambdas.min()), (len(lambdas), 1))


@mistake("lasso_path", worth=0.4)
def returns_the_last_solution(Phi: np.ndarray, t: np.ndarray, lambdas: np.ndarray) -> np.ndarray:
    """Only the last solution comes back. Keep one for every λ."""
    for lam in lambdas:
        w = lasso(Phi, t, lam)
    return w


@mistake("lasso_path", worth=0.7)
def stops_at_the_first_zero_row(Phi: np.ndarray, t: np.ndarray, lambdas: np.ndarray) -> np.ndarray:
    """After one all-zero row you stop solving, but a smaller λ may still follow."""
    rows = np.zeros((len(lambdas), Phi.shape[1]))
    for i, lam in enumerate(lambdas):
        rows[i] = lasso(Phi, t, lam)
        if not rows[i].any():
            break
    return rows


@mistake("lasso_path", subtle=True, worth=0.85)
def drops_repeated_values(Phi: np.ndarray, t: np.ndarray, lambdas: np.ndarray) -> np.ndarray:
    """A repeated λ gets only one row. Each entry of lambdas needs its own."""
    return np.array(list({lam: lasso(Phi, t, lam) for lam in lambdas}.values()))


@mistake("lasso_path", subtle=True, worth=0.6)
def path_with_a_hundred_sweeps(Phi: np.ndarray, t: np.ndarray, lambdas: np.ndarray) -> np.ndarray:
    """Each λ gets at most 100 sweeps. Every row must be as accurate as a single solve."""
    return np.array([lasso(Phi, t, lam, max_iter=100) for lam in lambdas])


@mistake("lasso_path", subtle=True, worth=0.6)
def path_with_a_loose_tolerance(Phi: np.ndarray, t: np.ndarray, lambdas: np.ndarray) -> np.ndarray:
    """The rows have not quite converged. Each must be as accurate as a single solve."""
    return np.array([lasso(Phi, t, lam, tol=1e-6) for lam in lambdas])
