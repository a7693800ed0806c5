"""Wrong answers. Each docstring is the hint that a student sees."""

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes

from fitgrade.authoring import mistake

from .solution import complexity_curve, mse, r_squared, residual_spread, rmse

Errors = tuple[np.ndarray, np.ndarray]


@mistake("mse", worth=0.55)
def sums_the_squares(t: np.ndarray, y: np.ndarray) -> float:
    """Your error grows with the number of observations. What does the M in MSE stand for?"""
    return float(np.sum((t - y) ** 2))


@mistake("mse", worth=0.55)
def halves_the_mean(t: np.ndarray, y: np.ndarray) -> float:
    """The factor ½ belongs to the error function that we differentiate. The MSE has none."""
    return float(np.mean((t - y) ** 2) / 2)


@mistake("mse", worth=0.55)
def halves_the_sum(t: np.ndarray, y: np.ndarray) -> float:
    """This is the sum-of-squares error function. The MSE is an average per observation."""
    return float(np.sum((t - y) ** 2) / 2)


@mistake("mse", worth=0.4)
def squares_the_mean_residual(t: np.ndarray, y: np.ndarray) -> float:
    """Positive and negative residuals cancel in your answer. Which comes first, square or mean?"""
    return float(np.mean(t - y) ** 2)


@mistake("mse", worth=0.25)
def averages_absolute_errors(t: np.ndarray, y: np.ndarray) -> float:
    """This is the mean absolute error. A miss twice as large should cost four times as much."""
    return float(np.mean(np.abs(t - y)))


@mistake("mse", worth=0.5)
def takes_the_root_too_soon(t: np.ndarray, y: np.ndarray) -> float:
    """This is the RMSE. The MSE is in the squared units of the target."""
    return float(np.sqrt(np.mean((t - y) ** 2)))


@mistake("mse", worth=0.55)
def divides_by_one_fewer(t: np.ndarray, y: np.ndarray) -> float:
    """You divide by N − 1, as a sample variance does. The MSE is a plain average."""
    return float(np.sum((t - y) ** 2) / (len(t) - 1))


@mistake("mse", worth=0.4)
def variance_of_residuals(t: np.ndarray, y: np.ndarray) -> float:
    """A variance ignores an error that all predictions share. The MSE must count it."""
    return float(np.var(t - y))


@mistake("mse", worth=0.25)
def subtracts_the_squares(t: np.ndarray, y: np.ndarray) -> float:
    """The square of a difference is not the difference of the squares."""
    return float(np.mean(t**2 - y**2))


@mistake("mse", worth=0.4)
def squares_only_the_predictions(t: np.ndarray, y: np.ndarray) -> float:
    """Only y is squared. Which binds more tightly, a power or a subtraction?"""
    return float(np.mean(t - y**2))


@mistake("mse", worth=0.4)
def never_adds_up(t: np.ndarray, y: np.ndarray) -> np.ndarray:
    """You return one term per observation. The MSE combines them into one number."""
    return (t - y) ** 2 / len(t)


@mistake("mse", worth=0.4)
def norm_not_squared(t: np.ndarray, y: np.ndarray) -> float:
    """A norm is the square root of the sum of squares, not the sum itself."""
    return float(np.linalg.norm(t - y) / len(t))


@mistake("mse", worth=0.4)
def compares_every_pair(t: np.ndarray, y: np.ndarray) -> float:
    """Every target is being compared with every prediction. Check the shapes that you subtract."""
    return float(np.mean((t.reshape(-1, 1) - y) ** 2))


@mistake("mse", subtle=True, worth=0.7)
def pads_the_mse(t: np.ndarray, y: np.ndarray) -> float:
    """Tiny errors come out too large. Does a small constant put a floor under your answer?"""
    return float(np.mean((t - y) ** 2) + 1e-12)


@mistake("mse", subtle=True, worth=0.7)
def never_reaches_zero(t: np.ndarray, y: np.ndarray) -> float:
    """A perfect fit has an MSE of zero. Does a small constant keep yours above it?"""
    return max(mse(t, y), 1e-30)


@mistake("mse", subtle=True, worth=0.7)
def close_counts_as_exact(t: np.ndarray, y: np.ndarray) -> float:
    """Tiny errors come out as zero, by rounding or a tolerance. In small units they matter."""
    return 0.0 if np.allclose(t, y) else float(np.mean((t - y) ** 2))


@mistake("mse", subtle=True, worth=0.7)
def relatively_close_counts_as_exact(t: np.ndarray, y: np.ndarray) -> float:
    """Misses that are small beside the targets come out as zero. The MSE counts every miss."""
    return 0.0 if np.allclose(t, y, atol=0) else mse(t, y)


@mistake("rmse", worth=0.4)
def forgets_the_root(t: np.ndarray, y: np.ndarray) -> float:
    """This is still the MSE, in squared units. The RMSE has the units of the target."""
    return mse(t, y)


@mistake("rmse", worth=0.4)
def root_before_mean(t: np.ndarray, y: np.ndarray) -> float:
    """This is the mean absolute error: a root taken before averaging only undoes the square."""
    return float(np.mean(np.sqrt((t - y) ** 2)))


@mistake("rmse", worth=0.55)
def divides_outside_the_root(t: np.ndarray, y: np.ndarray) -> float:
    """The division by N belongs under the root."""
    return float(np.sqrt(np.sum((t - y) ** 2)) / len(t))


@mistake("rmse", worth=0.5)
def root_of_the_sum(t: np.ndarray, y: np.ndarray) -> float:
    """This is the length of the residual vector, which grows with N. Where is the mean?"""
    return float(np.linalg.norm(t - y))


@mistake("rmse", worth=0.4)
def deviation_of_residuals(t: np.ndarray, y: np.ndarray) -> float:
    """A standard deviation ignores an error that all predictions share. The RMSE must count it."""
    return float(np.std(t - y))


@mistake("rmse", worth=0.4)
def halves_for_a_root(t: np.ndarray, y: np.ndarray) -> float:
    """You get half the MSE, not its root. Which binds more tightly, a power or a division?"""
    return mse(t, y) ** 1 / 2


@mistake("rmse", worth=0.4)
def squares_the_mse(t: np.ndarray, y: np.ndarray) -> float:
    """You square the MSE, which is already in squared units. Go the other way."""
    return mse(t, y) ** 2


@mistake("rmse", worth=0.55)
def root_of_twice_the_mse(t: np.ndarray, y: np.ndarray) -> float:
    """The 2 in √(2E/N) only cancels the ½ in the error function E. The MSE has no ½ to cancel."""
    return float(np.sqrt(2 * mse(t, y)))


@mistake("rmse", worth=0.55)
def root_of_half_the_mse(t: np.ndarray, y: np.ndarray) -> float:
    """There is a factor ½ under your root. It belongs to the error function, not to the MSE."""
    return float(np.sqrt(mse(t, y) / 2))


@mistake("rmse", worth=0.55)
def root_over_one_fewer(t: np.ndarray, y: np.ndarray) -> float:
    """You divide by N − 1, as a sample variance does. The RMSE uses a plain average."""
    return float(np.sqrt(np.sum((t - y) ** 2) / (len(t) - 1)))


@mistake("rmse", subtle=True, worth=0.7)
def pads_the_root(t: np.ndarray, y: np.ndarray) -> float:
    """Tiny errors come out too large. The root of zero is safe, so it needs no small constant."""
    return float(np.sqrt(mse(t, y) + 1e-12))


@mistake("r_squared", worth=0.4)
def unexplained_share(t: np.ndarray, y: np.ndarray, baseline: float | None = None) -> float:
    """This is the share of the baseline's error that remains. R² is the share that was removed."""
    b = np.mean(t) if baseline is None else baseline
    residual, total = np.sum((t - y) ** 2), np.sum((t - b) ** 2)
    if total == 0:
        return float(np.array_equal(t, y))
    return float(residual / total)


@mistake("r_squared", worth=0.4)
def subtracts_before_dividing(t: np.ndarray, y: np.ndarray, baseline: float | None = None) -> float:
    """Your 1 is divided by the total too. Check your brackets: only the model's error should be."""
    b = np.mean(t) if baseline is None else baseline
    residual, total = np.sum((t - y) ** 2), np.sum((t - b) ** 2)
    if total == 0:
        return float(np.array_equal(t, y))
    return float((1 - residual) / total)


@mistake("r_squared", worth=0.4)
def ratio_upside_down(t: np.ndarray, y: np.ndarray, baseline: float | None = None) -> float:
    """Your ratio is upside down. Whose error is the yardstick, the model's or the baseline's?"""
    b = np.mean(t) if baseline is None else baseline
    residual, total = np.sum((t - y) ** 2), np.sum((t - b) ** 2)
    if total == 0:
        return float(np.array_equal(t, y))
    return float(1 - total / residual)


@mistake("r_squared", worth=0.5)
def swaps_targets_and_predictions(
    t: np.ndarray, y: np.ndarray, baseline: float | None = None
) -> float:
    """Your denominator measures how the predictions vary. It should not depend on the model."""
    return r_squared(y, t, baseline)


@mistake("r_squared", worth=0.5)
def baseline_from_predictions(t: np.ndarray, y: np.ndarray, baseline: float | None = None) -> float:
    """Your default baseline is the mean of the predictions. It should not depend on the model."""
    return r_squared(t, y, float(np.mean(y)) if baseline is None else baseline)


@mistake("r_squared", worth=0.4)
def predictions_in_the_denominator(
    t: np.ndarray, y: np.ndarray, baseline: float | None = None
) -> float:
    """Your denominator compares the predictions with the baseline.
    What does the baseline predict?
    """
    b = np.mean(t) if baseline is None else baseline
    residual, total = np.sum((t - y) ** 2), np.sum((y - b) ** 2)
    if total == 0:
        return float(np.array_equal(t, y))
    return float(1 - residual / total)


@mistake("r_squared", worth=0.8)
def zero_baseline_is_missing(t: np.ndarray, y: np.ndarray, baseline: float | None = None) -> float:
    """A baseline of 0 is being treated as no baseline. Which values does Python count as false?"""
    return r_squared(t, y, baseline or None)


@mistake("r_squared", worth=0.5)
def default_baseline_is_zero(t: np.ndarray, y: np.ndarray, baseline: float | None = None) -> float:
    """With no baseline given you compare with zero. Which constant predicts t best?"""
    return r_squared(t, y, baseline or 0.0)


@mistake("r_squared", worth=0.6)
def clips_at_zero(t: np.ndarray, y: np.ndarray, baseline: float | None = None) -> float:
    """A model can be worse than the baseline, and R² has to say so."""
    return max(0.0, r_squared(t, y, baseline))


@mistake("r_squared", worth=0.5)
def drops_the_sign(t: np.ndarray, y: np.ndarray, baseline: float | None = None) -> float:
    """Your R² is never negative. Despite its name, it is not the square of anything."""
    return abs(r_squared(t, y, baseline))


@mistake("r_squared", worth=0.25)
def squared_correlation(t: np.ndarray, y: np.ndarray, baseline: float | None = None) -> float:
    """The squared correlation forgives shifted or rescaled predictions. R² must not."""
    b = np.mean(t) if baseline is None else baseline
    total = np.sum((t - b) ** 2)
    if total == 0:
        return float(np.array_equal(t, y))
    return float(np.corrcoef(t, y)[0, 1] ** 2)


@mistake("r_squared", worth=0.25)
def correlation_alone(t: np.ndarray, y: np.ndarray, baseline: float | None = None) -> float:
    """This is the squared correlation, which has no baseline and forgives a shift. R² differs."""
    return float(np.corrcoef(t, y)[0, 1] ** 2)


@mistake("r_squared", worth=0.25)
def explained_over_total(t: np.ndarray, y: np.ndarray, baseline: float | None = None) -> float:
    """Explained over total equals R² only in special cases, such as a least-squares fit on its own
    training data. Start from the residuals.
    """
    b = np.mean(t) if baseline is None else baseline
    total = np.sum((t - b) ** 2)
    if total == 0:
        return float(np.array_equal(t, y))
    return float(np.sum((y - b) ** 2) / total)


@mistake("r_squared", worth=0.5)
def explained_variance(t: np.ndarray, y: np.ndarray, baseline: float | None = None) -> float:
    """You centre the residuals, which forgives an error that all predictions share."""
    b = np.mean(t) if baseline is None else baseline
    residual, total = len(t) * np.var(t - y), np.sum((t - b) ** 2)
    if total == 0:
        return float(np.array_equal(t, y))
    return float(1 - residual / total)


@mistake("r_squared", worth=0.4)
def mean_over_sum(t: np.ndarray, y: np.ndarray, baseline: float | None = None) -> float:
    """You divide a mean of squares by a sum of squares. Treat both errors alike."""
    b = np.mean(t) if baseline is None else baseline
    total = np.sum((t - b) ** 2)
    if total == 0:
        return float(np.array_equal(t, y))
    return float(1 - mse(t, y) / total)


@mistake("r_squared", worth=0.4)
def sum_over_mean(t: np.ndarray, y: np.ndarray, baseline: float | None = None) -> float:
    """You divide a sum of squares by a mean of squares. Treat both errors alike."""
    b = np.mean(t) if baseline is None else baseline
    residual, total = np.sum((t - y) ** 2), np.mean((t - b) ** 2)
    if total == 0:
        return float(np.array_equal(t, y))
    return float(1 - residual / total)


@mistake("r_squared", worth=0.4)
def ratio_of_roots(t: np.ndarray, y: np.ndarray, baseline: float | None = None) -> float:
    """You compare root errors. R² compares squared errors: areas, not lengths."""
    b = np.mean(t) if baseline is None else baseline
    total = np.mean((t - b) ** 2)
    if total == 0:
        return float(np.array_equal(t, y))
    return float(1 - rmse(t, y) / np.sqrt(total))


@mistake("r_squared", worth=0.8)
def divides_by_zero(t: np.ndarray, y: np.ndarray, baseline: float | None = None) -> float:
    """When the baseline makes no error, you divide by zero. The question has a rule for that."""
    b = np.mean(t) if baseline is None else baseline
    return float(1 - np.sum((t - y) ** 2) / np.sum((t - b) ** 2))


@mistake("r_squared", worth=0.8)
def raises_on_a_perfect_baseline(
    t: np.ndarray, y: np.ndarray, baseline: float | None = None
) -> float:
    """Your denominator is zero when the baseline makes no error.
    The question has a rule for that.
    """
    b = np.mean(t) if baseline is None else baseline
    return 1 - float(np.sum((t - y) ** 2)) / float(np.sum((t - b) ** 2))


@mistake("r_squared", worth=0.7)
def zero_baseline_and_zero_total(
    t: np.ndarray, y: np.ndarray, baseline: float | None = None
) -> float:
    """Two zeros need care: a baseline of 0 is a baseline, and a total of 0 has its own rule."""
    return divides_by_zero(t, y, baseline or None)


@mistake("r_squared", worth=0.8)
def array_as_a_condition(t: np.ndarray, y: np.ndarray, baseline: float | None = None) -> float:
    """Comparing two arrays gives one answer per entry. A condition needs one for them all."""
    b = np.mean(t) if baseline is None else baseline
    if np.all(t == b):
        return 1.0 if y == t else 0.0
    return r_squared(t, y, baseline)


@mistake("r_squared", worth=0.85)
def constant_targets_score_zero(
    t: np.ndarray, y: np.ndarray, baseline: float | None = None
) -> float:
    """When the baseline makes no error you always give 0. What if the model makes none either?"""
    b = np.mean(t) if baseline is None else baseline
    residual, total = np.sum((t - y) ** 2), np.sum((t - b) ** 2)
    return float(1 - residual / total) if total else 0.0


@mistake("r_squared", worth=0.85)
def constant_targets_score_one(
    t: np.ndarray, y: np.ndarray, baseline: float | None = None
) -> float:
    """Against a perfect baseline you give 1 to a model that misses. Is every prediction exact?"""
    b = np.mean(t) if baseline is None else baseline
    residual, total = np.sum((t - y) ** 2), np.sum((t - b) ** 2)
    return float(1 - residual / total) if total else 1.0


@mistake("r_squared", worth=0.7)
def pads_the_denominator(t: np.ndarray, y: np.ndarray, baseline: float | None = None) -> float:
    """A small constant in the denominator swamps tiny data, and is not the rule for a zero one."""
    b = np.mean(t) if baseline is None else baseline
    residual, total = np.sum((t - y) ** 2), np.sum((t - b) ** 2)
    return float(1 - residual / (total + 1e-12))


@mistake("r_squared", subtle=True, worth=0.8)
def squares_before_centring(t: np.ndarray, y: np.ndarray, baseline: float | None = None) -> float:
    """Far from zero, your total is a difference of huge, nearly equal numbers. Can you subtract
    earlier?
    """
    residual = np.sum((t - y) ** 2)
    if baseline is None:
        total = np.sum(t**2) - len(t) * np.mean(t) ** 2
    else:
        total = np.sum((t - baseline) ** 2)
    if total == 0:
        return float(np.array_equal(t, y))
    return float(1 - residual / total)


@mistake("r_squared", subtle=True, worth=0.85)
def nearly_equal_counts_as_equal(
    t: np.ndarray, y: np.ndarray, baseline: float | None = None
) -> float:
    """Against a perfect baseline, you give 1 to predictions that are only close.
    Equal means equal.
    """
    b = np.mean(t) if baseline is None else baseline
    residual, total = np.sum((t - y) ** 2), np.sum((t - b) ** 2)
    if total == 0:
        return float(np.allclose(t, y))
    return float(1 - residual / total)


@mistake("r_squared", subtle=True, worth=0.85)
def constant_targets_override_baseline(
    t: np.ndarray, y: np.ndarray, baseline: float | None = None
) -> float:
    """Constant targets need the special rule only if the baseline predicts them exactly."""
    if np.all(t == t[0]):
        return float(np.array_equal(t, y))
    return r_squared(t, y, baseline)


@mistake("plot_residuals", worth=0.55)
def plots_against_targets(t: np.ndarray, y: np.ndarray) -> Axes:
    """Your horizontal axis shows the targets, which contain the noise that you are plotting."""
    _, ax = plt.subplots()
    ax.scatter(t, t - y)
    ax.axhline(0)
    ax.set(xlabel="prediction", ylabel="residual")
    return ax


@mistake("plot_residuals", worth=0.55)
def residual_sign_flipped(t: np.ndarray, y: np.ndarray) -> Axes:
    """Your plot is upside down. A prediction that is too low has a positive residual."""
    _, ax = plt.subplots()
    ax.scatter(y, y - t)
    ax.axhline(0)
    ax.set(xlabel="prediction", ylabel="residual")
    return ax


@mistake("plot_residuals", worth=0.5)
def axes_swapped(t: np.ndarray, y: np.ndarray) -> Axes:
    """Your residuals run along the horizontal axis. They belong on the vertical one."""
    _, ax = plt.subplots()
    ax.scatter(t - y, y)
    ax.axhline(0)
    ax.set(xlabel="prediction", ylabel="residual")
    return ax


@mistake("plot_residuals", worth=0.4)
def plots_against_row_number(t: np.ndarray, y: np.ndarray) -> Axes:
    """Your horizontal axis counts observations. It should show what the model predicted."""
    _, ax = plt.subplots()
    ax.scatter(np.arange(len(t)), t - y)
    ax.axhline(0)
    ax.set(xlabel="prediction", ylabel="residual")
    return ax


@mistake("plot_residuals", worth=0.25)
def plots_targets_not_residuals(t: np.ndarray, y: np.ndarray) -> Axes:
    """Your vertical axis shows the targets. It should show what the model missed."""
    _, ax = plt.subplots()
    ax.scatter(y, t)
    ax.axhline(0)
    ax.set(xlabel="prediction", ylabel="residual")
    return ax


@mistake("plot_residuals", worth=0.5)
def plots_absolute_residuals(t: np.ndarray, y: np.ndarray) -> Axes:
    """Keep each residual's sign: it shows whether the model is too high or too low."""
    _, ax = plt.subplots()
    ax.scatter(y, np.abs(t - y))
    ax.axhline(0)
    ax.set(xlabel="prediction", ylabel="residual")
    return ax


@mistake("plot_residuals", worth=0.6)
def joins_the_points(t: np.ndarray, y: np.ndarray) -> Axes:
    """A line joins your points. Their order means nothing, so leave them unconnected."""
    _, ax = plt.subplots()
    ax.plot(y, t - y, "o-")
    ax.axhline(0)
    ax.set(xlabel="prediction", ylabel="residual")
    return ax


@mistake("plot_residuals", worth=0.7)
def no_zero_line(t: np.ndarray, y: np.ndarray) -> Axes:
    """Add the horizontal line on which a perfect prediction would lie."""
    _, ax = plt.subplots()
    ax.scatter(y, t - y)
    ax.set(xlabel="prediction", ylabel="residual")
    return ax


@mistake("plot_residuals", worth=0.6)
def line_at_the_mean_residual(t: np.ndarray, y: np.ndarray) -> Axes:
    """Your line follows the mean residual, which hides a bias. Where would a perfect fit lie?"""
    _, ax = plt.subplots()
    ax.scatter(y, t - y)
    ax.axhline(np.mean(t - y))
    ax.set(xlabel="prediction", ylabel="residual")
    return ax


@mistake("plot_residuals", worth=0.7)
def unlabelled_axes(t: np.ndarray, y: np.ndarray) -> Axes:
    """A reader cannot tell what your axes show. Label both."""
    _, ax = plt.subplots()
    ax.scatter(y, t - y)
    ax.axhline(0)
    return ax


@mistake("residual_spread", worth=0.4)
def does_not_sort(t: np.ndarray, y: np.ndarray, groups: int = 3) -> np.ndarray:
    """Your groups follow the order of the rows. They should run from low predictions to high."""
    residuals = t - y
    return np.array([np.std(e) for e in np.array_split(residuals, groups)])


@mistake("residual_spread", worth=0.5)
def sorts_by_target(t: np.ndarray, y: np.ndarray, groups: int = 3) -> np.ndarray:
    """You order the observations by target.
    Which quantity is on a residual plot's horizontal axis?
    """
    residuals = (t - y)[np.argsort(t)]
    return np.array([np.std(e) for e in np.array_split(residuals, groups)])


@mistake("residual_spread", worth=0.4)
def sorts_the_residuals(t: np.ndarray, y: np.ndarray, groups: int = 3) -> np.ndarray:
    """You order the residuals by their own value. Order them by the prediction that each belongs
    to.
    """
    residuals = np.sort(t - y)
    return np.array([np.std(e) for e in np.array_split(residuals, groups)])


@mistake("residual_spread", worth=0.4)
def sorts_both_separately(t: np.ndarray, y: np.ndarray, groups: int = 3) -> np.ndarray:
    """Sorting t and y separately pairs each target with another observation's prediction."""
    residuals = np.sort(t) - np.sort(y)
    return np.array([np.std(e) for e in np.array_split(residuals, groups)])


@mistake("residual_spread", worth=0.4)
def sorts_only_the_predictions(t: np.ndarray, y: np.ndarray, groups: int = 3) -> np.ndarray:
    """You reorder the predictions and leave the targets behind. Keep each pair together."""
    residuals = t - np.sort(y)
    return np.array([np.std(e) for e in np.array_split(residuals, groups)])


@mistake("residual_spread", worth=0.7)
def sorts_descending(t: np.ndarray, y: np.ndarray, groups: int = 3) -> np.ndarray:
    """Your first group holds the highest predictions. It should hold the lowest."""
    residuals = (t - y)[np.argsort(-y)]
    return np.array([np.std(e) for e in np.array_split(residuals, groups)])


@mistake("residual_spread", worth=0.55)
def sample_deviation(t: np.ndarray, y: np.ndarray, groups: int = 3) -> np.ndarray:
    """You divide by one less than the group's size.
    The question asks for the population version.
    """
    residuals = (t - y)[np.argsort(y)]
    return np.array([np.std(e, ddof=1) for e in np.array_split(residuals, groups)])


@mistake("residual_spread", worth=0.55)
def variance_per_group(t: np.ndarray, y: np.ndarray, groups: int = 3) -> np.ndarray:
    """These are variances, in squared units. A spread has the units of the target."""
    return residual_spread(t, y, groups) ** 2


@mistake("residual_spread", worth=0.5)
def rmse_per_group(t: np.ndarray, y: np.ndarray, groups: int = 3) -> np.ndarray:
    """You measure distance from zero.
    A standard deviation measures it from the group's own mean.
    """
    residuals = (t - y)[np.argsort(y)]
    return np.array([np.sqrt(np.mean(e**2)) for e in np.array_split(residuals, groups)])


@mistake("residual_spread", worth=0.5)
def spread_of_absolute_residuals(t: np.ndarray, y: np.ndarray, groups: int = 3) -> np.ndarray:
    """Residuals of +3 and −3 are far apart, but you treat them as equal. Keep the signs."""
    residuals = np.abs(t - y)[np.argsort(y)]
    return np.array([np.std(e) for e in np.array_split(residuals, groups)])


@mistake("residual_spread", worth=0.25)
def spread_of_targets(t: np.ndarray, y: np.ndarray, groups: int = 3) -> np.ndarray:
    """You measure the spread of the targets. Measure that of what the model missed."""
    return np.array([np.std(part) for part in np.array_split(t[np.argsort(y)], groups)])


@mistake("residual_spread", worth=0.7)
def drops_the_remainder(t: np.ndarray, y: np.ndarray, groups: int = 3) -> np.ndarray:
    """When N is not a multiple of the number of groups, you lose the last observations."""
    residuals = (t - y)[np.argsort(y)]
    size = len(t) // groups
    return residuals[: size * groups].reshape(groups, size).std(axis=1)


@mistake("residual_spread", worth=0.6)
def remainder_in_the_last_group(t: np.ndarray, y: np.ndarray, groups: int = 3) -> np.ndarray:
    """Your last group takes all the spare observations. The first groups should take one each."""
    residuals = (t - y)[np.argsort(y)]
    cuts = len(t) // groups * np.arange(1, groups)
    return np.array([np.std(e) for e in np.split(residuals, cuts)])


@mistake("residual_spread", worth=0.6)
def needs_equal_groups(t: np.ndarray, y: np.ndarray, groups: int = 3) -> np.ndarray:
    """Your split needs groups that are all the same size. They may differ by one."""
    residuals = (t - y)[np.argsort(y)]
    return np.array([np.std(e) for e in np.split(residuals, groups)])


@mistake("residual_spread", subtle=True, worth=0.7)
def pads_the_variance(t: np.ndarray, y: np.ndarray, groups: int = 3) -> np.ndarray:
    """Tiny spreads come out too large. The root of zero is safe, so it needs no small constant."""
    residuals = (t - y)[np.argsort(y)]
    return np.array([np.sqrt(np.var(e) + 1e-12) for e in np.array_split(residuals, groups)])


@mistake("complexity_curve", worth=0.25)
def refits_on_the_test_set(
    x_train: np.ndarray,
    t_train: np.ndarray,
    x_test: np.ndarray,
    t_test: np.ndarray,
    degrees: list[int],
) -> Errors:
    """Your test error comes from a second fit, to the test data. They must stay unseen."""
    train, test = [], []
    for degree in degrees:
        w = np.polyfit(x_train, t_train, degree)
        w_test = np.polyfit(x_test, t_test, degree)
        train.append(mse(t_train, np.polyval(w, x_train)))
        test.append(mse(t_test, np.polyval(w_test, x_test)))
    return np.array(train), np.array(test)


@mistake("complexity_curve", worth=0.25)
def fits_on_all_the_data(
    x_train: np.ndarray,
    t_train: np.ndarray,
    x_test: np.ndarray,
    t_test: np.ndarray,
    degrees: list[int],
) -> Errors:
    """The test data take part in your fit, so they no longer test it."""
    x, t = np.concatenate([x_train, x_test]), np.concatenate([t_train, t_test])
    train, test = [], []
    for degree in degrees:
        w = np.polyfit(x, t, degree)
        train.append(mse(t_train, np.polyval(w, x_train)))
        test.append(mse(t_test, np.polyval(w, x_test)))
    return np.array(train), np.array(test)


@mistake("complexity_curve", worth=0.55)
def degree_as_column_count(
    x_train: np.ndarray,
    t_train: np.ndarray,
    x_test: np.ndarray,
    t_test: np.ndarray,
    degrees: list[int],
) -> Errors:
    """Your polynomials are one degree too low. How many weights does a straight line have?"""
    train, test = [], []
    for degree in degrees:
        w = np.linalg.lstsq(np.vander(x_train, degree), t_train, rcond=None)[0]
        train.append(mse(t_train, np.polyval(w, x_train)))
        test.append(mse(t_test, np.polyval(w, x_test)))
    return np.array(train), np.array(test)


@mistake("complexity_curve", worth=0.55)
def one_degree_too_high(
    x_train: np.ndarray,
    t_train: np.ndarray,
    x_test: np.ndarray,
    t_test: np.ndarray,
    degrees: list[int],
) -> Errors:
    """Your polynomials are one degree too high. Degree 0 is a constant."""
    return complexity_curve(x_train, t_train, x_test, t_test, [d + 1 for d in degrees])


@mistake("complexity_curve", worth=0.5)
def no_intercept(
    x_train: np.ndarray,
    t_train: np.ndarray,
    x_test: np.ndarray,
    t_test: np.ndarray,
    degrees: list[int],
) -> Errors:
    """Your polynomials all pass through the origin. Which power of x is missing?"""
    train, test = [], []
    for degree in degrees:
        powers = np.arange(1, degree + 1)
        w = np.linalg.lstsq(x_train[:, None] ** powers, t_train, rcond=None)[0]
        train.append(mse(t_train, x_train[:, None] ** powers @ w))
        test.append(mse(t_test, x_test[:, None] ** powers @ w))
    return np.array(train), np.array(test)


@mistake("complexity_curve", worth=0.4)
def weights_in_reverse(
    x_train: np.ndarray,
    t_train: np.ndarray,
    x_test: np.ndarray,
    t_test: np.ndarray,
    degrees: list[int],
) -> Errors:
    """You fit with the powers in one order and predict with them in the other."""
    train, test = [], []
    for degree in degrees:
        w = np.polynomial.polynomial.polyfit(x_train, t_train, degree)
        train.append(mse(t_train, np.polyval(w, x_train)))
        test.append(mse(t_test, np.polyval(w, x_test)))
    return np.array(train), np.array(test)


@mistake("complexity_curve", worth=0.7)
def test_error_first(
    x_train: np.ndarray,
    t_train: np.ndarray,
    x_test: np.ndarray,
    t_test: np.ndarray,
    degrees: list[int],
) -> Errors:
    """Your two curves are swapped. The training error comes first."""
    train, test = complexity_curve(x_train, t_train, x_test, t_test, degrees)
    return test, train


@mistake("complexity_curve", worth=0.7)
def one_pair_per_degree(
    x_train: np.ndarray,
    t_train: np.ndarray,
    x_test: np.ndarray,
    t_test: np.ndarray,
    degrees: list[int],
) -> list[tuple[float, float]]:
    """You return one pair per degree. The question asks for one pair of whole curves."""
    return list(zip(*complexity_curve(x_train, t_train, x_test, t_test, degrees), strict=True))


@mistake("complexity_curve", worth=0.4)
def stops_after_one_degree(
    x_train: np.ndarray,
    t_train: np.ndarray,
    x_test: np.ndarray,
    t_test: np.ndarray,
    degrees: list[int],
) -> Errors:
    """Your curves hold only the first degree. Does your loop get to finish?"""
    return complexity_curve(x_train, t_train, x_test, t_test, degrees[:1])


@mistake("complexity_curve", worth=0.55)
def curves_of_rmse(
    x_train: np.ndarray,
    t_train: np.ndarray,
    x_test: np.ndarray,
    t_test: np.ndarray,
    degrees: list[int],
) -> Errors:
    """These are root mean squared errors. The question asks for the MSE."""
    train, test = complexity_curve(x_train, t_train, x_test, t_test, degrees)
    return np.sqrt(train), np.sqrt(test)


@mistake("complexity_curve", worth=0.55)
def curves_of_sums(
    x_train: np.ndarray,
    t_train: np.ndarray,
    x_test: np.ndarray,
    t_test: np.ndarray,
    degrees: list[int],
) -> Errors:
    """These are sums of squares, so sets of different sizes cannot be compared. Average them."""
    train, test = complexity_curve(x_train, t_train, x_test, t_test, degrees)
    return train * len(t_train), test * len(t_test)


@mistake("complexity_curve", worth=0.55)
def test_error_over_training_size(
    x_train: np.ndarray,
    t_train: np.ndarray,
    x_test: np.ndarray,
    t_test: np.ndarray,
    degrees: list[int],
) -> Errors:
    """You average the test error over the number of training points. The two sizes can differ."""
    train, test = complexity_curve(x_train, t_train, x_test, t_test, degrees)
    return train, test * len(t_test) / len(t_train)


@mistake("complexity_curve", worth=0.7)
def sorts_the_degrees(
    x_train: np.ndarray,
    t_train: np.ndarray,
    x_test: np.ndarray,
    t_test: np.ndarray,
    degrees: list[int],
) -> Errors:
    """Your errors come in ascending order of degree. Keep the order that was given."""
    return complexity_curve(x_train, t_train, x_test, t_test, sorted(degrees))


@mistake("complexity_curve", worth=0.5)
def position_as_degree(
    x_train: np.ndarray,
    t_train: np.ndarray,
    x_test: np.ndarray,
    t_test: np.ndarray,
    degrees: list[int],
) -> Errors:
    """You use each degree's position in the list, not its value."""
    return complexity_curve(x_train, t_train, x_test, t_test, list(range(len(degrees))))


@mistake("complexity_curve", worth=0.85)
def drops_repeated_degrees(
    x_train: np.ndarray,
    t_train: np.ndarray,
    x_test: np.ndarray,
    t_test: np.ndarray,
    degrees: list[int],
) -> Errors:
    """A degree that is listed twice needs two entries in each curve."""
    return complexity_curve(x_train, t_train, x_test, t_test, list(dict.fromkeys(degrees)))


@mistake("complexity_curve", worth=0.4)
def standardises_each_set_separately(
    x_train: np.ndarray,
    t_train: np.ndarray,
    x_test: np.ndarray,
    t_test: np.ndarray,
    degrees: list[int],
) -> Errors:
    """You rescale the test inputs by their own statistics, so the same x means something else
    there.
    """
    u_train = (x_train - x_train.mean()) / (x_train.std() or 1)
    u_test = (x_test - x_test.mean()) / (x_test.std() or 1)
    return complexity_curve(u_train, t_train, u_test, t_test, degrees)


@mistake("complexity_curve", subtle=True, worth=0.7)
def pads_the_normal_equations(
    x_train: np.ndarray,
    t_train: np.ndarray,
    x_test: np.ndarray,
    t_test: np.ndarray,
    degrees: list[int],
) -> Errors:
    """Your fit drifts when Φ is badly conditioned. Is a small penalty changing the problem?"""
    train, test = [], []
    for degree in degrees:
        Phi = np.vander(x_train, degree + 1)
        w = np.linalg.solve(Phi.T @ Phi + 1e-8 * np.eye(degree + 1), Phi.T @ t_train)
        train.append(mse(t_train, np.polyval(w, x_train)))
        test.append(mse(t_test, np.polyval(w, x_test)))
    return np.array(train), np.array(test)
