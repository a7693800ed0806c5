"""Wrong answers. Each docstring is the hint that a student with the same outputs reads."""

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes

from fitgrade.authoring import mistake

from .solution import RidgeRegression, plot_path, ridge, ridge_path, select_lambda, standardize


def shift_and_scale(
    train: np.ndarray, test: np.ndarray, mean: np.ndarray, spread: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    spread = np.where(spread == 0, 1.0, spread)
    return (train - mean) / spread, (test - mean) / spread


@mistake("standardize", worth=0.25)
def scales_test_by_itself(train: np.ndarray, test: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The test rows are measured against their own statistics. A model only understands inputs on
    the scale that it was trained on."""
    return standardize(train, train)[0], standardize(test, test)[0]


@mistake("standardize", worth=0.4)
def pools_train_and_test(train: np.ndarray, test: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The test rows influence the mean and the spread. Nothing about them may leak into
    training."""
    both = np.vstack([train, test])
    return shift_and_scale(train, test, both.mean(axis=0), both.std(axis=0))


@mistake("standardize", worth=0.55)
def sample_standard_deviation(train: np.ndarray, test: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """This is the sample standard deviation. What does the population one divide by?"""
    return shift_and_scale(train, test, train.mean(axis=0), train.std(axis=0, ddof=1))


@mistake("standardize", worth=0.5)
def divides_by_the_variance(train: np.ndarray, test: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The result should have no units. Which measure of spread has the same units as the column?"""
    return shift_and_scale(train, test, train.mean(axis=0), train.var(axis=0))


@mistake("standardize", worth=0.4)
def one_mean_for_all_columns(train: np.ndarray, test: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The statistics are taken over the whole matrix. Each column needs its own."""
    return shift_and_scale(train, test, train.mean(), train.std())


@mistake("standardize", worth=0.8)
def divides_by_zero_spread(train: np.ndarray, test: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A constant column has no spread to divide by. What should happen to it?"""
    mean, spread = train.mean(axis=0), train.std(axis=0)
    return (train - mean) / spread, (test - mean) / spread


@mistake("standardize", worth=0.7)
def pads_the_spread(train: np.ndarray, test: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A small number added to the spread distorts small data, and blows up the test values of a
    constant column. Treat that column as a case of its own."""
    return shift_and_scale(train, test, train.mean(axis=0), train.std(axis=0) + 1e-8)


@mistake("standardize", worth=0.7)
def pads_the_spread_slightly(train: np.ndarray, test: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """However small, a number added to the spread blows up the test values of a constant column.
    Treat that column as a case of its own."""
    return shift_and_scale(train, test, train.mean(axis=0), train.std(axis=0) + 1e-12)


@mistake("standardize", worth=0.7)
def small_counts_as_constant(train: np.ndarray, test: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A column of tiny values is being taken for a constant one. Small is a matter of units."""
    spread = train.std(axis=0)
    spread[np.isclose(spread, 0)] = 1.0
    return shift_and_scale(train, test, train.mean(axis=0), spread)


@mistake("standardize", worth=0.8)
def zeroes_constant_columns(train: np.ndarray, test: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A column that is constant in training can still vary in the test rows, and those differences
    should survive the shift."""
    new_train, new_test = standardize(train, test)
    new_test[:, train.std(axis=0) == 0] = 0.0
    return new_train, new_test


@mistake("standardize", worth=0.8)
def skips_constant_columns(train: np.ndarray, test: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A constant column is not scaled, but it is still shifted."""
    spread = train.std(axis=0)
    return shift_and_scale(train, test, np.where(spread == 0, 0, train.mean(axis=0)), spread)


@mistake("standardize", worth=0.4)
def never_shifts(train: np.ndarray, test: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The columns are scaled but not centred. What should the mean of a training column be?"""
    return shift_and_scale(train, test, np.zeros(train.shape[1]), train.std(axis=0))


@mistake("standardize", worth=0.4)
def never_scales(train: np.ndarray, test: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The columns are centred but keep their units. What should the spread of a training column
    be?"""
    return train - train.mean(axis=0), test - train.mean(axis=0)


@mistake("standardize", worth=0.4)
def scales_only_the_mean(train: np.ndarray, test: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Only the mean is divided by the spread. Which comes first, subtraction or division?"""
    mean, spread = train.mean(axis=0), train.std(axis=0)
    spread[spread == 0] = 1.0
    return train - mean / spread, test - mean / spread


@mistake("standardize", worth=0.4)
def statistics_after_rescaling(
    train: np.ndarray, test: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The test rows come back as they went in. They need the mean and spread that the training rows
    had before those were changed."""
    train = standardize(train, train)[0]
    return standardize(train, test)


@mistake("standardize", subtle=True, worth=0.7)
def fixed_threshold_for_constant(
    train: np.ndarray, test: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """A fixed threshold decides what is constant, and tiny data can vary by less than that."""
    spread = train.std(axis=0)
    spread[spread < 1e-12] = 1.0
    return shift_and_scale(train, test, train.mean(axis=0), spread)


@mistake("standardize", subtle=True, worth=0.7)
def close_counts_as_constant(train: np.ndarray, test: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A column that varies little beside its size is being taken for a constant one. Only a column
    whose entries are all equal is constant."""
    spread = train.std(axis=0)
    spread[np.isclose(train, train[0], atol=0).all(axis=0)] = 1.0
    return shift_and_scale(train, test, train.mean(axis=0), spread)


@mistake("standardize", subtle=True, worth=0.8)
def compares_columns_with_each_other(
    train: np.ndarray, test: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Whether a column is constant cannot depend on how large the other columns are."""
    spread = train.std(axis=0)
    spread[spread <= 1e-14 * spread.max()] = 1.0
    return shift_and_scale(train, test, train.mean(axis=0), spread)


@mistake("ridge", worth=0.55)
def averages_the_loss(Phi: np.ndarray, t: np.ndarray, lam: float) -> np.ndarray:
    """Your penalty acts N times too strongly. The data term here is a sum over the observations,
    not a mean."""
    N, M = Phi.shape
    return np.linalg.solve(Phi.T @ Phi / N + lam * np.eye(M), Phi.T @ t / N)


@mistake("ridge", worth=0.4)
def adds_lambda_everywhere(Phi: np.ndarray, t: np.ndarray, lam: float) -> np.ndarray:
    """λ is being added to every entry of ΦᵀΦ. Which entries does the penalty touch?"""
    return np.linalg.solve(Phi.T @ Phi + lam, Phi.T @ t)


@mistake("ridge", worth=0.5)
def subtracts_the_penalty(Phi: np.ndarray, t: np.ndarray, lam: float) -> np.ndarray:
    """Your penalty rewards large weights. Check its sign in the gradient."""
    return np.linalg.solve(Phi.T @ Phi - lam * np.eye(Phi.shape[1]), Phi.T @ t)


@mistake("ridge", worth=0.55)
def spares_the_first_weight(Phi: np.ndarray, t: np.ndarray, lam: float) -> np.ndarray:
    """The first weight escapes the penalty. This function treats every column alike, even a column
    of ones."""
    penalty = lam * np.eye(Phi.shape[1])
    penalty[0, 0] = 0.0
    return np.linalg.solve(Phi.T @ Phi + penalty, Phi.T @ t)


@mistake("ridge", worth=0.4)
def identity_of_size_n(Phi: np.ndarray, t: np.ndarray, lam: float) -> np.ndarray:
    """This needs a square Φ. Is there one penalty per observation, or one per
    weight?"""
    return np.linalg.solve(Phi.T @ Phi + lam * np.eye(len(Phi)), Phi.T @ t)


@mistake("ridge", worth=0.4)
def penalty_outside_the_inverse(Phi: np.ndarray, t: np.ndarray, lam: float) -> np.ndarray:
    """The penalty is added after inverting. It is part of the matrix of the linear system."""
    return (np.linalg.pinv(Phi.T @ Phi) + lam * np.eye(Phi.shape[1])) @ Phi.T @ t


@mistake("ridge", worth=0.25)
def shrinks_least_squares_evenly(Phi: np.ndarray, t: np.ndarray, lam: float) -> np.ndarray:
    """Every least-squares weight is shrunk by one factor. That is ridge only where the columns are
    orthonormal."""
    return np.linalg.lstsq(Phi, t, rcond=None)[0] / (1 + lam)


@mistake("ridge", worth=0.5)
def centres_the_data(Phi: np.ndarray, t: np.ndarray, lam: float) -> np.ndarray:
    """These are the weights for centred data. This function has no separate bias: take Φ and t as
    they come."""
    centred = Phi - Phi.mean(axis=0)
    return np.linalg.pinv(centred.T @ centred + lam * np.eye(Phi.shape[1])) @ centred.T @ t


@mistake("ridge", subtle=True, worth=0.7)
def adds_a_safety_margin(Phi: np.ndarray, t: np.ndarray, lam: float) -> np.ndarray:
    """The penalty is padded by a fixed small number, or raised to one. For tiny data that number
    outweighs everything else."""
    return ridge(Phi, t, lam + 1e-12)


@mistake("ridge", subtle=True, worth=0.8)
def drops_a_small_penalty(Phi: np.ndarray, t: np.ndarray, lam: float) -> np.ndarray:
    """A small λ is treated as zero. Small compared with what?"""
    if lam < 1e-12:
        return np.linalg.lstsq(Phi, t, rcond=None)[0]
    return ridge(Phi, t, lam)


@mistake("ridge", subtle=True, worth=0.8)
def divides_by_singular_values(Phi: np.ndarray, t: np.ndarray, lam: float) -> np.ndarray:
    """A column of zeros gives NaN. Do you divide by something that can be zero, such as a singular
    value?"""
    U, s, Vt = np.linalg.svd(Phi, full_matrices=False)
    return (s**2 / (s**2 + lam) * (U.T @ t / s)) @ Vt


@mistake("ridge", subtle=True, worth=0.6)
def truncates_weak_directions(Phi: np.ndarray, t: np.ndarray, lam: float) -> np.ndarray:
    """Directions in which Φ is weak are thrown away. Ridge shrinks them, and keeps them all."""
    system = Phi.T @ Phi + lam * np.eye(Phi.shape[1])
    return np.linalg.pinv(system, 1e-6) @ Phi.T @ t


@mistake("ridge_path", worth=0.7)
def sorts_the_penalties(Phi: np.ndarray, t: np.ndarray, lambdas: np.ndarray) -> np.ndarray:
    """The rows are in ascending order of λ. Each should sit where its λ was given."""
    return ridge_path(Phi, t, np.sort(lambdas))


@mistake("ridge_path", worth=0.7)
def starts_from_the_strongest(Phi: np.ndarray, t: np.ndarray, lambdas: np.ndarray) -> np.ndarray:
    """The rows are in descending order of λ. Each should sit where its λ was given."""
    return ridge_path(Phi, t, np.sort(lambdas)[::-1])


@mistake("ridge_path", worth=0.4)
def accumulates_the_penalties(Phi: np.ndarray, t: np.ndarray, lambdas: np.ndarray) -> np.ndarray:
    """Each row also feels the penalties of the rows before it. Is one matrix being changed again
    and again?"""
    system, rows = Phi.T @ Phi, []
    for lam in lambdas:
        system += lam * np.eye(len(system))
        rows.append(np.linalg.solve(system, Phi.T @ t))
    return np.array(rows)


@mistake("ridge_path", worth=0.4)
def repeats_the_last_row(Phi: np.ndarray, t: np.ndarray, lambdas: np.ndarray) -> np.ndarray:
    """Every row holds the weights of the last λ. Do the rows share one array, or does each step
    overwrite them all?"""
    w, rows = np.empty(Phi.shape[1]), []
    for lam in lambdas:
        w[:] = ridge(Phi, t, lam)
        rows.append(w)
    return np.array(rows)


@mistake("ridge_path", worth=0.4)
def returns_inside_the_loop(Phi: np.ndarray, t: np.ndarray, lambdas: np.ndarray) -> np.ndarray:
    """Only the first λ gets a row. When does your function return?"""
    return np.array([ridge(Phi, t, lambdas[0])])


@mistake("ridge_path", worth=0.4)
def keeps_only_the_last_weights(Phi: np.ndarray, t: np.ndarray, lambdas: np.ndarray) -> np.ndarray:
    """These are the weights for the last λ alone. Where do the earlier ones go?"""
    return ridge(Phi, t, lambdas[-1])


@mistake("ridge_path", worth=0.4)
def penalty_is_the_index(Phi: np.ndarray, t: np.ndarray, lambdas: np.ndarray) -> np.ndarray:
    """Row i is fitted with a penalty of i, its position, rather than the value found there."""
    return np.array(
        [
            np.linalg.pinv(Phi.T @ Phi + i * np.eye(Phi.shape[1])) @ Phi.T @ t
            for i in range(len(lambdas))
        ]
    )


@mistake("ridge_path", worth=0.7)
def joins_the_rows_end_to_end(Phi: np.ndarray, t: np.ndarray, lambdas: np.ndarray) -> np.ndarray:
    """The weights are joined into one long vector. Each λ should have a row of its own."""
    return np.concatenate([ridge(Phi, t, lam) for lam in lambdas])


@mistake("ridge_path", worth=0.5)
def singular_values_not_squared(Phi: np.ndarray, t: np.ndarray, lambdas: np.ndarray) -> np.ndarray:
    """λ is weighed against the singular values of Φ. What are the eigenvalues of ΦᵀΦ?"""
    U, s, Vt = np.linalg.svd(Phi, full_matrices=False)
    return (U.T @ t / (s + lambdas[:, None])) @ Vt


@mistake("ridge_path", worth=0.4)
def shrinks_the_projected_targets(
    Phi: np.ndarray, t: np.ndarray, lambdas: np.ndarray
) -> np.ndarray:
    """What your shrinking factors multiply is not the least-squares coefficient.
    Count the powers of each singular value."""
    U, s, Vt = np.linalg.svd(Phi, full_matrices=False)
    return (s**2 * (U.T @ t) / (s**2 + lambdas[:, None])) @ Vt


@mistake("ridge_path", subtle=True, worth=0.85)
def merges_repeated_penalties(Phi: np.ndarray, t: np.ndarray, lambdas: np.ndarray) -> np.ndarray:
    """A λ that is given twice should get two rows."""
    return np.array(list({lam: ridge(Phi, t, lam) for lam in lambdas}.values()))


@mistake("ridge_path", subtle=True, worth=0.8)
def divides_by_singular_values_along_the_path(
    Phi: np.ndarray, t: np.ndarray, lambdas: np.ndarray
) -> np.ndarray:
    """A column of zeros gives NaN. Do you divide by something that can be zero, such as a singular
    value?"""
    U, s, Vt = np.linalg.svd(Phi, full_matrices=False)
    return (s**2 / (s**2 + lambdas[:, None]) * (U.T @ t / s)) @ Vt


@mistake("RidgeRegression", worth=0.5)
class PenalisesTheBias(RidgeRegression):
    """The bias is being shrunk along with the weights. It should cost nothing."""

    def fit(self, X: np.ndarray, t: np.ndarray) -> "PenalisesTheBias":
        if self.fit_bias:
            theta = ridge(np.column_stack([np.ones(len(X)), X]), t, self.tau)
            self.bias, self.w = theta[0], theta[1:]
        else:
            self.bias, self.w = 0.0, ridge(X, t, self.tau)
        return self


@mistake("RidgeRegression", worth=0.4)
class FitsBeforeCentring(RidgeRegression):
    """The weights are fitted as if there were no bias, so they have already tried to do its job.
    Which data should they be fitted on?"""

    def fit(self, X: np.ndarray, t: np.ndarray) -> "FitsBeforeCentring":
        self.w = ridge(X, t, self.tau)
        self.bias = np.mean(t - X @ self.w) if self.fit_bias else 0.0
        return self


@mistake("RidgeRegression", worth=0.4)
class CentresOnlyTheTargets(RidgeRegression):
    """The targets are centred but the inputs are not. Substitute the best bias into the objective,
    and see what it does to each."""

    def fit(self, X: np.ndarray, t: np.ndarray) -> "CentresOnlyTheTargets":
        self.w = ridge(X, t - t.mean() if self.fit_bias else t, self.tau)
        self.bias = np.mean(t - X @ self.w) if self.fit_bias else 0.0
        return self


@mistake("RidgeRegression", worth=0.4)
class CentresByOneMean(RidgeRegression):
    """All of X is shifted by a single number. Each column has a mean of its own."""

    def fit(self, X: np.ndarray, t: np.ndarray) -> "CentresByOneMean":
        if self.fit_bias:
            self.w = ridge(X - X.mean(), t - t.mean(), self.tau)
            self.bias = np.mean(t - X @ self.w)
        else:
            super().fit(X, t)
        return self


@mistake("RidgeRegression", worth=0.4)
class UsesOneMeanThroughout(CentresByOneMean):
    """All of X is shifted by a single number. Each column has a mean of its own."""

    def fit(self, X: np.ndarray, t: np.ndarray) -> "UsesOneMeanThroughout":
        super().fit(X, t)
        if self.fit_bias:
            self.bias = t.mean() - np.sum(X.mean() * self.w)
        return self


@mistake("RidgeRegression", worth=0.4)
class BiasIsTheMeanTarget(RidgeRegression):
    """The mean target is the bias for centred inputs, but predict receives inputs as they come."""

    def fit(self, X: np.ndarray, t: np.ndarray) -> "BiasIsTheMeanTarget":
        super().fit(X, t)
        if self.fit_bias:
            self.bias = t.mean()
        return self


@mistake("RidgeRegression", worth=0.4)
class BiasIsASquaredError(RidgeRegression):
    """Your bias is a mean squared error, which can never be negative. The residuals need their
    signs."""

    def fit(self, X: np.ndarray, t: np.ndarray) -> "BiasIsASquaredError":
        super().fit(X, t)
        if self.fit_bias:
            self.bias = np.mean((t - X @ self.w) ** 2)
        return self


@mistake("RidgeRegression", worth=0.5)
class BiasAddsTheMeanPrediction(RidgeRegression):
    """The fit misses the point of means. Check the signs in the bias."""

    def fit(self, X: np.ndarray, t: np.ndarray) -> "BiasAddsTheMeanPrediction":
        super().fit(X, t)
        if self.fit_bias:
            self.bias = t.mean() + X.mean(axis=0) @ self.w
        return self


@mistake("RidgeRegression", worth=0.4)
class BiasFromCentredData(RidgeRegression):
    """The bias comes out as zero, as it does for centred data. It needs the means from before
    centring."""

    def fit(self, X: np.ndarray, t: np.ndarray) -> "BiasFromCentredData":
        super().fit(X, t)
        if self.fit_bias:
            self.bias = 0.0
        return self


@mistake("RidgeRegression", worth=0.55)
class AlwaysFitsABias(RidgeRegression):
    """A bias is fitted even with fit_bias=False."""

    def __init__(self, tau: float, fit_bias: bool = True) -> None:
        super().__init__(tau)


@mistake("RidgeRegression", worth=0.6)
class CentresWithoutABias(RidgeRegression):
    """With fit_bias=False the weights still come from centred data. Centring is only valid where a
    bias makes up for it."""

    def fit(self, X: np.ndarray, t: np.ndarray) -> "CentresWithoutABias":
        self.w = ridge(X - X.mean(axis=0), t - t.mean(), self.tau)
        self.bias = np.mean(t - X @ self.w) if self.fit_bias else 0.0
        return self


@mistake("RidgeRegression", worth=0.7)
class FitReturnsNothing(RidgeRegression):
    """fit should hand back the model itself, so that a call to predict can follow on the same
    line."""

    def fit(self, X: np.ndarray, t: np.ndarray) -> None:  # type: ignore[override]
        super().fit(X, t)


@mistake("RidgeRegression", worth=0.4)
class PredictsWithoutTheBias(RidgeRegression):
    """The predictions leave the bias out."""

    def predict(self, X: np.ndarray) -> np.ndarray:
        return X @ self.w


@mistake("RidgeRegression", worth=0.8)
class PredictsFromAPrivateCopy(RidgeRegression):
    """Assigning to bias changes no prediction. Does predict read that attribute, or something else
    stored during the fit?"""

    def fit(self, X: np.ndarray, t: np.ndarray) -> "PredictsFromAPrivateCopy":
        super().fit(X, t)
        self.theta = np.append(self.w, self.bias)
        return self

    def predict(self, X: np.ndarray) -> np.ndarray:
        return np.column_stack([X, np.ones(len(X))]) @ self.theta


@mistake("RidgeRegression", worth=0.6)
class KeepsTheBiasInW(RidgeRegression):
    """w has one entry too many. It holds a weight per feature, and the bias lives apart."""

    def fit(self, X: np.ndarray, t: np.ndarray) -> "KeepsTheBiasInW":
        super().fit(X, t)
        if self.fit_bias:
            self.w = np.append(self.bias, self.w)
        return self

    def predict(self, X: np.ndarray) -> np.ndarray:
        return X @ self.w[-X.shape[1] :] + self.bias


@mistake("RidgeRegression", worth=0.6)
class KeepsTheBiasLastInW(RidgeRegression):
    """w has one entry too many. It holds a weight per feature, and the bias lives apart."""

    def fit(self, X: np.ndarray, t: np.ndarray) -> "KeepsTheBiasLastInW":
        super().fit(X, t)
        if self.fit_bias:
            self.w = np.append(self.w, self.bias)
        return self

    def predict(self, X: np.ndarray) -> np.ndarray:
        return X @ self.w[: X.shape[1]] + self.bias


@mistake("RidgeRegression", worth=0.6)
class HasNoBiasByDefault(RidgeRegression):
    """The model has no bias, although fit_bias was left at its default. What should that default
    be, and does fit act on it?"""

    def __init__(self, tau: float, fit_bias: bool = False) -> None:
        super().__init__(tau, fit_bias)


@mistake("RidgeRegression", worth=0.55)
class AveragesTheDataTerm(RidgeRegression):
    """τ acts N times too strongly. The data term is a sum over the observations, not a mean."""

    def fit(self, X: np.ndarray, t: np.ndarray) -> "AveragesTheDataTerm":
        fitted = RidgeRegression(len(t) * self.tau, self.fit_bias).fit(X, t)
        self.w, self.bias = fitted.w, fitted.bias
        return self


@mistake("RidgeRegression", worth=0.5)
class StandardisesInside(RidgeRegression):
    """The penalty is applied to rescaled columns. This class takes X in the units that it is
    given."""

    def fit(self, X: np.ndarray, t: np.ndarray) -> "StandardisesInside":
        spread = np.where(X.std(axis=0) == 0, 1.0, X.std(axis=0))
        super().fit(X / spread, t)
        self.w = self.w / spread
        return self


@mistake("RidgeRegression", worth=0.7)
class RemembersEarlierData(RidgeRegression):
    """A second fit still depends on the data of the first. It should start afresh."""

    def __init__(self, tau: float, fit_bias: bool = True) -> None:
        super().__init__(tau, fit_bias)
        self.seen: list[np.ndarray] = []

    def fit(self, X: np.ndarray, t: np.ndarray) -> "RemembersEarlierData":
        self.seen.append(np.column_stack([X, t]))
        data = np.vstack(self.seen)
        super().fit(data[:, :-1], data[:, -1])
        return self


@mistake("RidgeRegression", subtle=True, worth=0.85)
class AddsTheBiasOnlyIfFitted(RidgeRegression):
    """With fit_bias=False, a bias assigned by hand is ignored. predict has one formula for every
    model."""

    def predict(self, X: np.ndarray) -> np.ndarray:
        return X @ self.w + self.bias if self.fit_bias else X @ self.w


@mistake("RidgeRegression", subtle=True, worth=0.85)
class KeepsAnAssignedBias(RidgeRegression):
    """With fit_bias=False, a bias assigned by hand survives the next fit. Every fit sets both w and
    bias."""

    def __init__(self, tau: float, fit_bias: bool = True) -> None:
        super().__init__(tau, fit_bias)
        self.bias = 0.0

    def fit(self, X: np.ndarray, t: np.ndarray) -> "KeepsAnAssignedBias":
        if self.fit_bias:
            super().fit(X, t)
        else:
            self.w = ridge(X, t, self.tau)
        return self


@mistake("RidgeRegression", subtle=True, worth=0.7)
class SharesItsWeights(RidgeRegression):
    """Fitting one model changes another. Do the weights belong to the instance, or to something
    that all instances share?"""

    def fit(self, X: np.ndarray, t: np.ndarray) -> "SharesItsWeights":
        fitted = RidgeRegression(self.tau, self.fit_bias).fit(X, t)
        type(self).w, self.bias = fitted.w, fitted.bias
        return self


@mistake("RidgeRegression", subtle=True, worth=0.8)
class ZeroMeansDefault(RidgeRegression):
    """τ = 0 is replaced by another value. Zero is a valid penalty, although Python counts it as
    false."""

    def __init__(self, tau: float, fit_bias: bool = True) -> None:
        super().__init__(tau or 1.0, fit_bias)


@mistake("RidgeRegression", subtle=True, worth=0.7)
class ZeroMeansTiny(RidgeRegression):
    """τ = 0 is replaced by a small penalty, and for tiny data it is not small at all."""

    def __init__(self, tau: float, fit_bias: bool = True) -> None:
        super().__init__(tau or 1e-10, fit_bias)


@mistake("RidgeRegression", subtle=True, worth=0.7)
class FloorsTau(RidgeRegression):
    """A very small τ is being raised to a floor. For tiny data that floor is enormous."""

    def __init__(self, tau: float, fit_bias: bool = True) -> None:
        super().__init__(max(tau, 1e-14), fit_bias)


@mistake("LeastSquaresRegression", worth=0.55)
class DropsFitBias(RidgeRegression):
    """fit_bias is accepted and then lost: this model always has a bias."""

    def __init__(self, fit_bias: bool = True) -> None:
        super().__init__(0.0)


@mistake("LeastSquaresRegression", worth=0.4)
class NeverFitsABias(RidgeRegression):
    """The fit goes through the origin even where a bias is asked for."""

    def __init__(self, fit_bias: bool = True) -> None:
        super().__init__(0.0, fit_bias=False)


@mistake("LeastSquaresRegression", worth=0.4)
class PassesFitBiasAsTau(RidgeRegression):
    """The model is penalised with τ = 1 when fit_bias is true. Which parameter of the parent class
    receives fit_bias?"""

    def __init__(self, fit_bias: bool = True) -> None:
        super().__init__(fit_bias)


@mistake("LeastSquaresRegression", worth=0.4)
class SwapsTheArguments(RidgeRegression):
    """There is never a bias, and asking for one switches on a penalty. Check the order of the
    parent's parameters."""

    def __init__(self, fit_bias: bool = True) -> None:
        super().__init__(fit_bias, False)


@mistake("LeastSquaresRegression", worth=0.4)
class KeepsAPenalty(RidgeRegression):
    """The weights are shrunk, as with τ = 1. Least squares has no penalty."""

    def __init__(self, fit_bias: bool = True) -> None:
        super().__init__(1.0, fit_bias)


@mistake("LeastSquaresRegression", worth=0.6)
class BiasOffByDefault(RidgeRegression):
    """The model has no bias unless it is asked for one. What is the default of fit_bias?"""

    def __init__(self, fit_bias: bool = False) -> None:
        super().__init__(0.0, fit_bias)


@mistake("LeastSquaresRegression", worth=0.4)
class TakesTheMeanResidualAfterwards(RidgeRegression):
    """The weights are fitted through the origin, and a bias is added afterwards. The two must be
    found together."""

    def __init__(self, fit_bias: bool = True) -> None:
        super().__init__(0.0, fit_bias)

    def fit(self, X: np.ndarray, t: np.ndarray) -> "TakesTheMeanResidualAfterwards":
        self.w = np.linalg.lstsq(X, t, rcond=None)[0]
        self.bias = np.mean(t - X @ self.w) if self.fit_bias else 0.0
        return self


@mistake("LeastSquaresRegression", worth=0.8)
class IgnoresAnAssignedBias:
    """Assigning to bias changes no prediction. Does predict read that attribute, or something else
    stored during the fit?"""

    def __init__(self, fit_bias: bool = True) -> None:
        self.inner = RidgeRegression(0.0, fit_bias)

    def fit(self, X: np.ndarray, t: np.ndarray) -> "IgnoresAnAssignedBias":
        self.inner.fit(X, t)
        self.w, self.bias = self.inner.w, self.inner.bias
        return self

    def predict(self, X: np.ndarray) -> np.ndarray:
        return self.inner.predict(X)


@mistake("LeastSquaresRegression", worth=0.4)
class TakesTheMeanTargetAsBias(BiasIsTheMeanTarget):
    """The mean target is the bias for centred inputs, but predict receives inputs as they come."""

    def __init__(self, fit_bias: bool = True) -> None:
        super().__init__(0.0, fit_bias)


@mistake("LeastSquaresRegression", worth=0.4)
class LeavesTheBiasOutOfPredictions(PredictsWithoutTheBias):
    """The predictions leave the bias out."""

    def __init__(self, fit_bias: bool = True) -> None:
        super().__init__(0.0, fit_bias)


@mistake("LeastSquaresRegression", worth=0.6)
class StartsWWithTheBias(KeepsTheBiasInW):
    """w has one entry too many. It holds a weight per feature, and the bias lives apart."""

    def __init__(self, fit_bias: bool = True) -> None:
        super().__init__(0.0, fit_bias)


@mistake("LeastSquaresRegression", worth=0.6)
class EndsWWithTheBias(KeepsTheBiasLastInW):
    """w has one entry too many. It holds a weight per feature, and the bias lives apart."""

    def __init__(self, fit_bias: bool = True) -> None:
        super().__init__(0.0, fit_bias)


@mistake("LeastSquaresRegression", subtle=True, worth=0.85)
class PredictsWithABiasOnlyIfFitted(AddsTheBiasOnlyIfFitted):
    """With fit_bias=False, a bias assigned by hand is ignored. predict has one formula for every
    model."""

    def __init__(self, fit_bias: bool = True) -> None:
        super().__init__(0.0, fit_bias)


@mistake("LeastSquaresRegression", subtle=True, worth=0.85)
class LetsAnAssignedBiasSurvive(KeepsAnAssignedBias):
    """With fit_bias=False, a bias assigned by hand survives the next fit. Every fit sets both w and
    bias."""

    def __init__(self, fit_bias: bool = True) -> None:
        super().__init__(0.0, fit_bias)


@mistake("LeastSquaresRegression", subtle=True, worth=0.7)
class KeepsATinyPenalty(RidgeRegression):
    """A tiny penalty remains, and for tiny data it is not tiny at all. Least squares has none."""

    def __init__(self, fit_bias: bool = True) -> None:
        super().__init__(1e-12, fit_bias)


def residuals(
    X_fit: np.ndarray, t_fit: np.ndarray, X: np.ndarray, t: np.ndarray, lambdas: np.ndarray
) -> np.ndarray:
    return np.array([t - RidgeRegression(lam).fit(X_fit, t_fit).predict(X) for lam in lambdas])


@mistake("select_lambda", worth=0.6)
def returns_the_index(
    X_train: np.ndarray,
    t_train: np.ndarray,
    X_val: np.ndarray,
    t_val: np.ndarray,
    lambdas: np.ndarray,
) -> float:
    """This is the winner's position in the list. The question asks for its value."""
    e = residuals(X_train, t_train, X_val, t_val, lambdas)
    return int(np.mean(e**2, axis=1).argmin())


@mistake("select_lambda", worth=0.4)
def returns_the_error(
    X_train: np.ndarray,
    t_train: np.ndarray,
    X_val: np.ndarray,
    t_val: np.ndarray,
    lambdas: np.ndarray,
) -> float:
    """This is the lowest validation error. The question asks which λ achieves it."""
    e = residuals(X_train, t_train, X_val, t_val, lambdas)
    return np.mean(e**2, axis=1).min()


@mistake("select_lambda", worth=0.4)
def picks_the_worst(
    X_train: np.ndarray,
    t_train: np.ndarray,
    X_val: np.ndarray,
    t_val: np.ndarray,
    lambdas: np.ndarray,
) -> float:
    """This λ has the highest validation error."""
    e = residuals(X_train, t_train, X_val, t_val, lambdas)
    return lambdas[np.mean(e**2, axis=1).argmax()]


@mistake("select_lambda", worth=0.25)
def always_the_weakest_penalty(
    X_train: np.ndarray,
    t_train: np.ndarray,
    X_val: np.ndarray,
    t_val: np.ndarray,
    lambdas: np.ndarray,
) -> float:
    """The smallest λ always wins, as it must when a model is scored on the rows that it was fitted
    to. Which rows do you fit on, and which do you score on?"""
    return select_lambda(X_train, t_train, X_train, t_train, lambdas)


@mistake("select_lambda", worth=0.25)
def fits_on_both_sets(
    X_train: np.ndarray,
    t_train: np.ndarray,
    X_val: np.ndarray,
    t_val: np.ndarray,
    lambdas: np.ndarray,
) -> float:
    """The validation rows take part in the fit, so they no longer test it."""
    X, t = np.vstack([X_train, X_val]), np.concatenate([t_train, t_val])
    return select_lambda(X, t, X_val, t_val, lambdas)


@mistake("select_lambda", worth=0.55)
def selects_without_a_bias(
    X_train: np.ndarray,
    t_train: np.ndarray,
    X_val: np.ndarray,
    t_val: np.ndarray,
    lambdas: np.ndarray,
) -> float:
    """The candidates are fitted without a bias. The question asks for models that have one."""
    Y = ridge_path(X_train, t_train, lambdas) @ X_val.T
    return lambdas[np.mean((t_val - Y) ** 2, axis=1).argmin()]


@mistake("select_lambda", worth=0.55)
def selects_with_a_penalised_bias(
    X_train: np.ndarray,
    t_train: np.ndarray,
    X_val: np.ndarray,
    t_val: np.ndarray,
    lambdas: np.ndarray,
) -> float:
    """The candidates' bias is penalised like a weight. Which of your answers leaves it free?"""
    W = ridge_path(np.column_stack([np.ones(len(X_train)), X_train]), t_train, lambdas)
    Y = W[:, :1] + W[:, 1:] @ X_val.T
    return lambdas[np.mean((t_val - Y) ** 2, axis=1).argmin()]


@mistake("select_lambda", worth=0.5)
def standardises_first(
    X_train: np.ndarray,
    t_train: np.ndarray,
    X_val: np.ndarray,
    t_val: np.ndarray,
    lambdas: np.ndarray,
) -> float:
    """The inputs are rescaled before fitting, which changes what each λ means. Take them as
    given."""
    X_train, X_val = standardize(X_train, X_val)
    return select_lambda(X_train, t_train, X_val, t_val, lambdas)


@mistake("select_lambda", worth=0.4)
def scores_with_the_penalty(
    X_train: np.ndarray,
    t_train: np.ndarray,
    X_val: np.ndarray,
    t_val: np.ndarray,
    lambdas: np.ndarray,
) -> float:
    """The score includes the penalty. That is for fitting: validation asks only how good the
    predictions are."""
    scores = []
    for lam in lambdas:
        model = RidgeRegression(lam).fit(X_train, t_train)
        scores.append(np.sum((t_val - model.predict(X_val)) ** 2) + lam * model.w @ model.w)
    return lambdas[np.argmin(scores)]


@mistake("select_lambda", worth=0.4)
def adds_the_penalty_to_the_mean(
    X_train: np.ndarray,
    t_train: np.ndarray,
    X_val: np.ndarray,
    t_val: np.ndarray,
    lambdas: np.ndarray,
) -> float:
    """The score seems to include the penalty. That is for fitting: validation asks only how good
    the predictions are."""
    scores = []
    for lam in lambdas:
        model = RidgeRegression(lam).fit(X_train, t_train)
        scores.append(np.mean((t_val - model.predict(X_val)) ** 2) + lam * model.w @ model.w)
    return lambdas[np.argmin(scores)]


@mistake("select_lambda", worth=0.55)
def scores_absolute_errors(
    X_train: np.ndarray,
    t_train: np.ndarray,
    X_val: np.ndarray,
    t_val: np.ndarray,
    lambdas: np.ndarray,
) -> float:
    """This λ has the lowest mean absolute error. The question asks about squared errors."""
    e = residuals(X_train, t_train, X_val, t_val, lambdas)
    return lambdas[np.abs(e).mean(axis=1).argmin()]


@mistake("select_lambda", worth=0.4)
def squares_the_mean_residual(
    X_train: np.ndarray,
    t_train: np.ndarray,
    X_val: np.ndarray,
    t_val: np.ndarray,
    lambdas: np.ndarray,
) -> float:
    """The residuals are averaged before their signs are removed, so they cancel."""
    e = residuals(X_train, t_train, X_val, t_val, lambdas)
    return lambdas[(e.mean(axis=1) ** 2).argmin()]


@mistake("select_lambda", worth=0.25)
def keeps_the_last_candidate(
    X_train: np.ndarray,
    t_train: np.ndarray,
    X_val: np.ndarray,
    t_val: np.ndarray,
    lambdas: np.ndarray,
) -> float:
    """The last λ always wins. Is the best error so far being kept up to date?"""
    return lambdas[-1]


@mistake("select_lambda", worth=0.5)
def indexes_the_unsorted_list(
    X_train: np.ndarray,
    t_train: np.ndarray,
    X_val: np.ndarray,
    t_val: np.ndarray,
    lambdas: np.ndarray,
) -> float:
    """The winner's position is found in sorted order, and then looked up in the order given."""
    e = residuals(X_train, t_train, X_val, t_val, np.sort(lambdas))
    return lambdas[np.mean(e**2, axis=1).argmin()]


@mistake("select_lambda", subtle=True, worth=0.6)
def scores_the_residual_variance(
    X_train: np.ndarray,
    t_train: np.ndarray,
    X_val: np.ndarray,
    t_val: np.ndarray,
    lambdas: np.ndarray,
) -> float:
    """The score ignores an error that all validation rows share. A mean squared error counts it."""
    e = residuals(X_train, t_train, X_val, t_val, lambdas)
    return lambdas[e.var(axis=1).argmin()]


@mistake("select_lambda", subtle=True, worth=0.6)
def stops_at_the_first_rise(
    X_train: np.ndarray,
    t_train: np.ndarray,
    X_val: np.ndarray,
    t_val: np.ndarray,
    lambdas: np.ndarray,
) -> float:
    """The search stops when the error first rises. It can fall again, so every candidate needs a
    try."""
    lambdas = np.unique(lambdas)
    e = residuals(X_train, t_train, X_val, t_val, lambdas)
    rises = np.flatnonzero(np.diff(np.mean(e**2, axis=1)) > 0)
    return lambdas[rises[0] if len(rises) else -1]


@mistake("select_lambda", subtle=True, worth=0.85)
def starts_from_a_large_number(
    X_train: np.ndarray,
    t_train: np.ndarray,
    X_val: np.ndarray,
    t_val: np.ndarray,
    lambdas: np.ndarray,
) -> float:
    """For huge targets no candidate ever wins. Is your starting error really larger than any that
    can occur?"""
    e = residuals(X_train, t_train, X_val, t_val, lambdas)
    best, lowest = lambdas[0], 1e18
    for lam, error in zip(lambdas, np.mean(e**2, axis=1), strict=True):
        if error < lowest:
            best, lowest = lam, error
    return best


@mistake("select_lambda", subtle=True, worth=0.7)
def small_errors_count_as_ties(
    X_train: np.ndarray,
    t_train: np.ndarray,
    X_val: np.ndarray,
    t_val: np.ndarray,
    lambdas: np.ndarray,
) -> float:
    """For tiny targets all the errors count as equal. Compare them with no rounding and no fixed
    margin."""
    e = residuals(X_train, t_train, X_val, t_val, lambdas)
    return lambdas[np.mean(e**2, axis=1).round(12).argmin()]


@mistake("select_lambda", subtle=True, worth=0.85)
def skips_a_zero_penalty(
    X_train: np.ndarray,
    t_train: np.ndarray,
    X_val: np.ndarray,
    t_val: np.ndarray,
    lambdas: np.ndarray,
) -> float:
    """λ = 0 never wins, although it is a candidate like any other."""
    return select_lambda(X_train, t_train, X_val, t_val, lambdas[lambdas > 0])


@mistake("plot_path", worth=0.55)
def linear_penalty_axis(lambdas: np.ndarray, coefs: np.ndarray) -> Axes:
    """The penalties span orders of magnitude, and a linear axis crowds most of them into one
    corner."""
    ax = plot_path(lambdas, coefs)
    ax.set_xscale("linear")
    return ax


@mistake("plot_path", worth=0.6)
def plots_the_logarithm(lambdas: np.ndarray, coefs: np.ndarray) -> Axes:
    """The x values are logarithms of λ. Plot λ itself, and let the axis do the spacing."""
    _, ax = plt.subplots()
    ax.plot(np.log10(lambdas), coefs)
    ax.set(xlabel="log λ", ylabel="weight")
    return ax


@mistake("plot_path", worth=0.6)
def logarithmic_weight_axis(lambdas: np.ndarray, coefs: np.ndarray) -> Axes:
    """Weights can be negative or zero, and a logarithmic y axis cannot show those."""
    ax = plot_path(lambdas, coefs)
    ax.set_yscale("log")
    return ax


@mistake("plot_path", worth=0.7)
def leaves_the_axes_unlabelled(lambdas: np.ndarray, coefs: np.ndarray) -> Axes:
    """A reader cannot tell what the axes show. Label both."""
    _, ax = plt.subplots()
    ax.semilogx(lambdas, coefs)
    return ax


@mistake("plot_path", worth=0.8)
def labels_only_the_x_axis(lambdas: np.ndarray, coefs: np.ndarray) -> Axes:
    """A reader cannot tell what the heights of the lines mean. Label the y axis too."""
    ax = plot_path(lambdas, coefs)
    ax.set_ylabel("")
    return ax


@mistake("plot_path", worth=0.4)
def one_line_per_row(lambdas: np.ndarray, coefs: np.ndarray) -> Axes:
    """Each row of coefs is being drawn as a line. A row belongs to one λ, and a line should follow
    one weight."""
    _, ax = plt.subplots()
    for row in coefs:
        ax.semilogx(lambdas, row)
    ax.set(xlabel="λ", ylabel="weight")
    return ax


@mistake("plot_path", worth=0.4)
def plots_against_position(lambdas: np.ndarray, coefs: np.ndarray) -> Axes:
    """The x values are positions in the list, and not the penalties found there."""
    _, ax = plt.subplots()
    ax.semilogx(coefs)
    ax.set(xlabel="λ", ylabel="weight")
    return ax


@mistake("plot_path", worth=0.5)
def sorts_only_the_penalties(lambdas: np.ndarray, coefs: np.ndarray) -> Axes:
    """The penalties are sorted, but the rows of coefs have not moved with them."""
    return plot_path(np.sort(lambdas), coefs)


@mistake("plot_path", worth=0.55)
def plots_magnitudes(lambdas: np.ndarray, coefs: np.ndarray) -> Axes:
    """The weights have lost their signs."""
    return plot_path(lambdas, np.abs(coefs))


@mistake("plot_path", worth=0.6)
def leaves_out_the_first_weight(lambdas: np.ndarray, coefs: np.ndarray) -> Axes:
    """The first weight has no line. Every column of coefs needs one."""
    _, ax = plt.subplots()
    for j in range(1, coefs.shape[1]):
        ax.plot(lambdas, coefs[:, j])
    ax.set(xscale="log", xlabel="λ", ylabel="weight")
    return ax
