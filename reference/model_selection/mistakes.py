"""Wrong answers. Each docstring is the hint that a student with the same outputs reads."""

from collections.abc import Callable

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from sklearn.linear_model import Lasso, Ridge

from fitgrade.authoring import mistake

from .solution import (
    bias_variance,
    correlations,
    cv_errors,
    k_folds,
    plot_feature,
    ridge_predict,
    train,
)


@mistake("train", worth=0.3)
def keeps_the_test_rows() -> pd.DataFrame:
    """The test patients are still in the table. Set them aside before you look at anything."""
    return pd.read_csv("diabetes.csv")


@mistake("train", worth=0.6)
def one_row_too_many() -> pd.DataFrame:
    """There are 301 rows. A slice by label includes its end, and a slice by position does not."""
    return pd.read_csv("diabetes.csv").loc[:300]


@mistake("summary", worth=0.7)
def population_spread() -> pd.DataFrame:
    """These standard deviations divide by N. The question asks for the sample version, which
    divides by N − 1."""
    inputs = train.drop(columns="progression")
    return pd.DataFrame({"mean": inputs.mean(), "std": inputs.std(ddof=0)})


@mistake("summary", worth=0.7)
def summarises_the_target() -> pd.DataFrame:
    """The target has a row too. The question asks about the ten inputs."""
    return train.agg(["mean", "std"]).T


@mistake("summary", worth=0.4)
def summarises_every_patient() -> pd.DataFrame:
    """These numbers include the test patients. Explore the training rows only."""
    return pd.read_csv("diabetes.csv").drop(columns="progression").agg(["mean", "std"]).T


@mistake("correlations", worth=0.7)
def sorts_by_signed_value() -> pd.Series:
    """A strong negative correlation has ended up last. It is as useful as a positive one, so order
    by size."""
    return correlations.sort_values(ascending=False)


@mistake("correlations", worth=0.6)
def loses_the_signs() -> pd.Series:
    """The signs are gone. Absolute values decide the order, but the entries keep their signs."""
    return correlations.abs()


@mistake("correlations", worth=0.7)
def keeps_the_target() -> pd.Series:
    """The first entry is the target's correlation with itself, which is always 1."""
    return train.corr()["progression"].sort_values(key=abs, ascending=False)


def scatter_with_line(x: pd.Series, t: pd.Series, level: float | None, style: str = "o") -> Axes:
    _, ax = plt.subplots()
    ax.plot(x, t, style)
    if level is not None:
        ax.axhline(level)
    ax.set(xlabel=str(x.name), ylabel=str(t.name))
    return ax


@mistake("plot_feature", worth=0.6)
def no_line_at_the_mean(table: pd.DataFrame, column: str) -> Axes:
    """The horizontal line is missing. It shows what you would predict with no input at all."""
    return scatter_with_line(table[column], table["progression"], None)


@mistake("plot_feature", worth=0.6)
def line_at_the_median(table: pd.DataFrame, column: str) -> Axes:
    """The line is at the median. The constant with the least squared error is the mean."""
    t = table["progression"]
    return scatter_with_line(table[column], t, t.median())


@mistake("plot_feature", worth=0.6)
def line_at_the_mean_input(table: pd.DataFrame, column: str) -> Axes:
    """The line is at the mean of the input, but heights in this plot are targets."""
    return scatter_with_line(table[column], table["progression"], table[column].mean())


@mistake("plot_feature", worth=0.5)
def swaps_the_axes(table: pd.DataFrame, column: str) -> Axes:
    """The target is on the horizontal axis. It belongs on the vertical one."""
    t = table["progression"]
    return scatter_with_line(t, table[column], t.mean())


@mistake("plot_feature", worth=0.5)
def always_plots_bmi(table: pd.DataFrame, column: str) -> Axes:
    """The plot shows bmi whichever column is asked for."""
    return plot_feature(table, "bmi")


@mistake("plot_feature", worth=0.7)
def leaves_the_axes_unlabelled(table: pd.DataFrame, column: str) -> Axes:
    """A reader cannot tell what the axes show. Label both."""
    ax = plot_feature(table, column)
    ax.set(xlabel="", ylabel="")
    return ax


@mistake("k_folds", worth=0.5)
def does_not_shuffle(n: int, k: int, rng: np.random.Generator) -> list[np.ndarray]:
    """The folds follow the order of the rows. If the file is sorted, each fold then holds a
    different kind of patient."""
    return np.array_split(np.arange(n), k)


@mistake("k_folds", worth=0.55)
def drops_the_remainder(n: int, k: int, rng: np.random.Generator) -> list[np.ndarray]:
    """Some rows are in no fold. What happens to those left over when k does not divide n?"""
    return list(rng.permutation(n)[: n - n % k].reshape(k, -1))


@mistake("k_folds", worth=0.7)
def last_fold_takes_the_remainder(n: int, k: int, rng: np.random.Generator) -> list[np.ndarray]:
    """The folds differ in size by more than one row. Share out the rows that are left over."""
    return np.split(rng.permutation(n), n // k * np.arange(1, k))


@mistake("k_folds", worth=0.3)
def draws_with_replacement(n: int, k: int, rng: np.random.Generator) -> list[np.ndarray]:
    """A row is used more than once. Each must be held out exactly once."""
    return np.array_split(rng.integers(n, size=n), k)


@mistake("k_folds", worth=0.6)
def counts_from_one(n: int, k: int, rng: np.random.Generator) -> list[np.ndarray]:
    """A row number lies outside the data. The first row is number 0, and the last is n − 1."""
    return [fold + 1 for fold in k_folds(n, k, rng)]


def held_out_residuals(
    fit_predict: Callable[..., np.ndarray], X: np.ndarray, t: np.ndarray, folds: list[np.ndarray]
) -> list[np.ndarray]:
    return [t[f] - fit_predict(np.delete(X, f, axis=0), np.delete(t, f), X[f]) for f in folds]


@mistake("cv_errors", worth=0.2)
def fits_on_every_row(
    fit_predict: Callable[..., np.ndarray], X: np.ndarray, t: np.ndarray, folds: list[np.ndarray]
) -> np.ndarray:
    """The held-out rows take part in the fit, so they no longer test it."""
    return np.array([np.mean((t[f] - fit_predict(X, t, X[f])) ** 2) for f in folds])


@mistake("cv_errors", worth=0.35)
def fits_on_the_fold(
    fit_predict: Callable[..., np.ndarray], X: np.ndarray, t: np.ndarray, folds: list[np.ndarray]
) -> np.ndarray:
    """The roles are swapped: the model learns from one fold and is scored on all the others."""
    return cv_errors(fit_predict, X, t, [np.delete(np.arange(len(t)), f) for f in folds])


@mistake("cv_errors", worth=0.2)
def scores_the_training_rows(
    fit_predict: Callable[..., np.ndarray], X: np.ndarray, t: np.ndarray, folds: list[np.ndarray]
) -> np.ndarray:
    """These are training errors: each model is scored on the rows that it was fitted to."""
    kept = [np.delete(np.arange(len(t)), f) for f in folds]
    return np.array([np.mean((t[r] - fit_predict(X[r], t[r], X[r])) ** 2) for r in kept])


@mistake("cv_errors", worth=0.55)
def sums_the_squares(
    fit_predict: Callable[..., np.ndarray], X: np.ndarray, t: np.ndarray, folds: list[np.ndarray]
) -> np.ndarray:
    """These are sums of squares, so a larger fold looks worse. The score is a mean."""
    return np.array([e @ e for e in held_out_residuals(fit_predict, X, t, folds)])


@mistake("cv_errors", worth=0.6)
def takes_the_root(
    fit_predict: Callable[..., np.ndarray], X: np.ndarray, t: np.ndarray, folds: list[np.ndarray]
) -> np.ndarray:
    """These are root mean squared errors. The question asks for the error in squared units."""
    return np.sqrt(cv_errors(fit_predict, X, t, folds))


@mistake("cv_errors", worth=0.5)
def absolute_errors(
    fit_predict: Callable[..., np.ndarray], X: np.ndarray, t: np.ndarray, folds: list[np.ndarray]
) -> np.ndarray:
    """These are mean absolute errors. The question asks about squared errors."""
    return np.array([np.abs(e).mean() for e in held_out_residuals(fit_predict, X, t, folds)])


@mistake("cv_errors", worth=0.7)
def averages_the_folds(
    fit_predict: Callable[..., np.ndarray], X: np.ndarray, t: np.ndarray, folds: list[np.ndarray]
) -> np.ndarray:
    """This is the mean over the folds. Keep one error per fold: their spread is needed later."""
    return cv_errors(fit_predict, X, t, folds).mean()


@mistake("cv_errors", worth=0.4)
def makes_its_own_folds(
    fit_predict: Callable[..., np.ndarray], X: np.ndarray, t: np.ndarray, folds: list[np.ndarray]
) -> np.ndarray:
    """The rows are held out in consecutive blocks, and not in the folds that were given."""
    return cv_errors(fit_predict, X, t, np.array_split(np.arange(len(t)), len(folds)))


def penalised_fit(Z: np.ndarray, t: np.ndarray, lam: float) -> np.ndarray:
    return np.linalg.solve(Z.T @ Z + lam * np.eye(Z.shape[1]), Z.T @ t)


def on_the_scale_of(X: np.ndarray, source: np.ndarray, ddof: int = 0) -> np.ndarray:
    return (X - source.mean(axis=0)) / source.std(axis=0, ddof=ddof)


@mistake("ridge_predict", worth=0.3)
def scales_new_rows_by_themselves(
    X_train: np.ndarray, t_train: np.ndarray, X_new: np.ndarray, lam: float
) -> np.ndarray:
    """The new rows are measured against their own statistics. The weights were learned on the scale
    of the training rows."""
    w = penalised_fit(on_the_scale_of(X_train, X_train), t_train, lam)
    return on_the_scale_of(X_new, X_new) @ w + t_train.mean()


@mistake("ridge_predict", worth=0.35)
def leaves_new_rows_raw(
    X_train: np.ndarray, t_train: np.ndarray, X_new: np.ndarray, lam: float
) -> np.ndarray:
    """The weights belong to standardised columns, but the new rows are still in their original
    units."""
    w = penalised_fit(on_the_scale_of(X_train, X_train), t_train, lam)
    return X_new @ w + t_train.mean()


@mistake("ridge_predict", worth=0.35)
def pools_the_rows(
    X_train: np.ndarray, t_train: np.ndarray, X_new: np.ndarray, lam: float
) -> np.ndarray:
    """The new rows influence the means and the spreads. In cross-validation, that leaks the
    held-out fold into the fit."""
    both = np.vstack([X_train, X_new])
    Z = on_the_scale_of(X_train, both)
    w = penalised_fit(Z, t_train - t_train.mean(), lam)
    return on_the_scale_of(X_new, both) @ w + t_train.mean()


@mistake("ridge_predict", worth=0.5)
def forgets_the_bias(
    X_train: np.ndarray, t_train: np.ndarray, X_new: np.ndarray, lam: float
) -> np.ndarray:
    """The bias is missing. What should the model predict for a row that is average in every
    column?"""
    return ridge_predict(X_train, t_train, X_new, lam) - t_train.mean()


@mistake("ridge_predict", worth=0.5)
def penalises_the_bias(
    X_train: np.ndarray, t_train: np.ndarray, X_new: np.ndarray, lam: float
) -> np.ndarray:
    """The bias is shrunk like a weight, which pulls every prediction towards zero."""
    shrinkage = lam / (len(t_train) + lam)
    return ridge_predict(X_train, t_train, X_new, lam) - shrinkage * t_train.mean()


@mistake("ridge_predict", worth=0.45)
def only_centres(
    X_train: np.ndarray, t_train: np.ndarray, X_new: np.ndarray, lam: float
) -> np.ndarray:
    """The columns are centred but not scaled, so the penalty depends on their units."""
    centre = X_train.mean(axis=0)
    return (X_new - centre) @ penalised_fit(X_train - centre, t_train, lam) + t_train.mean()


@mistake("ridge_predict", worth=0.7)
def sample_spread(
    X_train: np.ndarray, t_train: np.ndarray, X_new: np.ndarray, lam: float
) -> np.ndarray:
    """The spreads divide by N − 1, as pandas does. Standardising uses the population version."""
    w = penalised_fit(on_the_scale_of(X_train, X_train, ddof=1), t_train, lam)
    return on_the_scale_of(X_new, X_train, ddof=1) @ w + t_train.mean()


def library_fits(
    Phi: np.ndarray, t: np.ndarray, alphas: tuple[float, float], intercept: bool = False
) -> tuple[np.ndarray, np.ndarray]:
    ridge = Ridge(alphas[0], fit_intercept=intercept)
    lasso = Lasso(alphas[1], fit_intercept=intercept, tol=1e-10, max_iter=100_000)
    return ridge.fit(Phi, t).coef_, lasso.fit(Phi, t).coef_


@mistake("sklearn_weights", worth=0.35)
def same_alpha_for_both(
    Phi: np.ndarray, t: np.ndarray, lam: float
) -> tuple[np.ndarray, np.ndarray]:
    """The lasso's penalty is N times too strong. Its data term in scikit-learn is an average, and
    ours is a sum."""
    return library_fits(Phi, t, (lam, lam))


@mistake("sklearn_weights", worth=0.5)
def converts_both(Phi: np.ndarray, t: np.ndarray, lam: float) -> tuple[np.ndarray, np.ndarray]:
    """Ridge's penalty is N times too weak. Only one of the two library objectives averages its data
    term."""
    return library_fits(Phi, t, (lam / len(t), lam / len(t)))


@mistake("sklearn_weights", worth=0.45)
def converts_the_wrong_way(
    Phi: np.ndarray, t: np.ndarray, lam: float
) -> tuple[np.ndarray, np.ndarray]:
    """The lasso's penalty is far too strong. Has the factor of N gone to the right side of the
    equation?"""
    return library_fits(Phi, t, (lam, lam * len(t)))


@mistake("sklearn_weights", worth=0.55)
def halves_the_lasso_penalty(
    Phi: np.ndarray, t: np.ndarray, lam: float
) -> tuple[np.ndarray, np.ndarray]:
    """The lasso's penalty is half of what it should be. Both lasso objectives already have a half
    in the data term."""
    return library_fits(Phi, t, (lam, lam / (2 * len(t))))


@mistake("sklearn_weights", worth=0.55)
def halves_the_ridge_penalty(
    Phi: np.ndarray, t: np.ndarray, lam: float
) -> tuple[np.ndarray, np.ndarray]:
    """Ridge's penalty is half of what it should be. Both terms of our objective carry a half."""
    return library_fits(Phi, t, (lam / 2, lam / len(t)))


@mistake("sklearn_weights", worth=0.5)
def fits_an_intercept(Phi: np.ndarray, t: np.ndarray, lam: float) -> tuple[np.ndarray, np.ndarray]:
    """scikit-learn has fitted an intercept, as it does by default. These objectives have none."""
    return library_fits(Phi, t, (lam, lam / len(t)), intercept=True)


@mistake("simulate_targets", worth=0.5)
def noise_of_another_size(
    truth: np.ndarray, sigma: float, runs: int, rng: np.random.Generator
) -> np.ndarray:
    """The targets do not spread around the truth by sigma. It is the standard deviation of the
    noise, and not its variance."""
    return rng.normal(truth, sigma**2, size=(runs, len(truth)))


@mistake("simulate_targets", worth=0.35)
def one_draw_for_every_run(
    truth: np.ndarray, sigma: float, runs: int, rng: np.random.Generator
) -> np.ndarray:
    """Every run has the same targets, so no fit would vary. Each run needs new noise."""
    return np.tile(rng.normal(truth, sigma), (runs, 1))


@mistake("simulate_targets", worth=0.4)
def one_draw_for_every_point(
    truth: np.ndarray, sigma: float, runs: int, rng: np.random.Generator
) -> np.ndarray:
    """The points of a run share their noise, which only moves the whole curve. Each needs its own
    draw."""
    return truth + rng.normal(0, sigma, size=(runs, 1))


@mistake("simulate_targets", worth=0.6)
def uniform_noise(
    truth: np.ndarray, sigma: float, runs: int, rng: np.random.Generator
) -> np.ndarray:
    """The noise has the right spread, but its distribution is not Gaussian."""
    return truth + np.sqrt(3) * sigma * rng.uniform(-1, 1, size=(runs, len(truth)))


@mistake("bias_variance", worth=0.35)
def squares_before_averaging_runs(
    predictions: np.ndarray, truth: np.ndarray
) -> tuple[float, float]:
    """The first number is the whole error, variance included. Bias belongs to the average
    prediction."""
    bias, variance = bias_variance(predictions, truth)
    return bias + variance, variance


@mistake("bias_variance", worth=0.45)
def biases_cancel(predictions: np.ndarray, truth: np.ndarray) -> tuple[float, float]:
    """The biases are averaged over the points before they are squared, so too high in one place
    cancels too low in another."""
    variance = bias_variance(predictions, truth)[1]
    return float(np.mean(predictions - truth) ** 2), variance


@mistake("bias_variance", worth=0.4)
def variance_of_all_entries(predictions: np.ndarray, truth: np.ndarray) -> tuple[float, float]:
    """The variance is taken around one overall mean, so it includes the shape of the curve. Each
    point has its own average prediction."""
    bias = bias_variance(predictions, truth)[0]
    return bias, float(predictions.var())


@mistake("bias_variance", worth=0.4)
def variance_along_the_curve(predictions: np.ndarray, truth: np.ndarray) -> tuple[float, float]:
    """This variance measures how one run varies from point to point. It should measure how one
    point varies from run to run."""
    bias = bias_variance(predictions, truth)[0]
    return bias, float(predictions.var(axis=1).mean())


@mistake("bias_variance", worth=0.7)
def sample_variance(predictions: np.ndarray, truth: np.ndarray) -> tuple[float, float]:
    """The variance divides by one less than the number of runs. The two parts then no longer add up
    to the error."""
    bias = bias_variance(predictions, truth)[0]
    return bias, float(predictions.var(axis=0, ddof=1).mean())


@mistake("bias_variance", worth=0.55)
def standard_deviation(predictions: np.ndarray, truth: np.ndarray) -> tuple[float, float]:
    """The second number is a mean standard deviation. Both parts are in squared units."""
    bias = bias_variance(predictions, truth)[0]
    return bias, float(predictions.std(axis=0).mean())


def largest_within(lambdas: np.ndarray, errors: np.ndarray, margins: np.ndarray) -> float:
    means = errors.mean(axis=1)
    return lambdas[means <= means.min() + margins[means.argmin()]].max()


def standard_errors(errors: np.ndarray, ddof: int = 1) -> np.ndarray:
    return errors.std(axis=1, ddof=ddof) / np.sqrt(errors.shape[1])


@mistake("one_se_lambda", worth=0.3)
def picks_the_minimum(lambdas: np.ndarray, errors: np.ndarray) -> float:
    """This λ has the lowest mean error. The rule goes on from there, to the strongest penalty that
    is nearly as good."""
    return lambdas[errors.mean(axis=1).argmin()]


@mistake("one_se_lambda", worth=0.55)
def one_standard_deviation(lambdas: np.ndarray, errors: np.ndarray) -> float:
    """The margin is the spread of single folds. A mean of K folds is less uncertain than that."""
    return largest_within(lambdas, errors, errors.std(axis=1, ddof=1))


@mistake("one_se_lambda", worth=0.7)
def population_standard_error(lambdas: np.ndarray, errors: np.ndarray) -> float:
    """The margin is a little too narrow. The sample standard deviation divides by K − 1."""
    return largest_within(lambdas, errors, standard_errors(errors, ddof=0))


@mistake("one_se_lambda", worth=0.45)
def picks_the_weakest(lambdas: np.ndarray, errors: np.ndarray) -> float:
    """This is the weakest penalty within the margin. Which end gives the simpler model?"""
    means = errors.mean(axis=1)
    limit = means.min() + standard_errors(errors)[means.argmin()]
    return lambdas[means <= limit].min()


@mistake("one_se_lambda", worth=0.65)
def last_in_the_list(lambdas: np.ndarray, errors: np.ndarray) -> float:
    """This is the last candidate within the margin, but the penalties come in any order."""
    means = errors.mean(axis=1)
    limit = means.min() + standard_errors(errors)[means.argmin()]
    return lambdas[means <= limit][-1]


@mistake("one_se_lambda", worth=0.55)
def each_with_its_own_margin(lambdas: np.ndarray, errors: np.ndarray) -> float:
    """Each candidate is allowed its own standard error. The margin comes from the best one
    alone."""
    means = errors.mean(axis=1)
    return lambdas[means <= means.min() + standard_errors(errors)].max()
