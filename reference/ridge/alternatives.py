"""Other right answers. The least accurate of them set the tolerances."""

import math
import statistics

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes

from fitgrade.authoring import alternative

from .solution import RidgeRegression, ridge, ridge_path


@alternative("standardize")
def column_by_column(train: np.ndarray, test: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    new_train, new_test = train.copy(), test.copy()
    for j in range(train.shape[1]):
        column = train[:, j].tolist()
        mean = statistics.fmean(column)
        spread = math.sqrt(sum((value - mean) ** 2 for value in column) / len(column)) or 1.0
        new_train[:, j] = (train[:, j] - mean) / spread
        new_test[:, j] = (test[:, j] - mean) / spread
    return new_train, new_test


@alternative("standardize")
def variance_from_moments(train: np.ndarray, test: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    mean = train.mean(axis=0)
    variance = (train**2).mean(axis=0) - mean**2
    spread = np.sqrt(np.where(variance > 0, variance, 1.0))
    return (train - mean) / spread, (test - mean) / spread


@alternative("standardize")
def as_an_affine_map(train: np.ndarray, test: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    varies = np.ptp(train, axis=0) > 0
    gain = np.ones(train.shape[1])
    gain[varies] = train[:, varies].var(axis=0) ** -0.5
    shift = -gain * train.mean(axis=0)
    return train @ np.diag(gain) + shift, test @ np.diag(gain) + shift


@alternative("standardize")
def both_at_once(train: np.ndarray, test: np.ndarray) -> list[np.ndarray]:
    N = len(train)
    both = np.vstack([train, test]) - train.sum(axis=0) / N
    spread = np.linalg.norm(both[:N], axis=0) / np.sqrt(N)
    np.divide(both, spread, out=both, where=spread != 0)
    return np.split(both, [N])


@alternative("ridge")
def penalised_normal_equations(Phi: np.ndarray, t: np.ndarray, lam: float) -> np.ndarray:
    return np.linalg.solve(Phi.T @ Phi + lam * np.eye(Phi.shape[1]), Phi.T @ t)


@alternative("ridge")
def inverse_from_the_left(Phi: np.ndarray, t: np.ndarray, lam: float) -> np.ndarray:
    return np.linalg.inv(Phi.T @ Phi + lam * np.eye(Phi.shape[1])) @ Phi.T @ t


@alternative("ridge")
def pseudo_inverse_of_the_system(Phi: np.ndarray, t: np.ndarray, lam: float) -> np.ndarray:
    return np.linalg.pinv(Phi.T @ Phi + lam * np.eye(Phi.shape[1])) @ (Phi.T @ t)


@alternative("ridge")
def sum_of_outer_products(Phi: np.ndarray, t: np.ndarray, lam: float) -> np.ndarray:
    A, b = lam * np.eye(Phi.shape[1]), np.zeros(Phi.shape[1])
    for row, target in zip(Phi, t, strict=True):
        A += np.outer(row, row)
        b += target * row
    return np.linalg.inv(A) @ b


@alternative("ridge")
def by_cholesky(Phi: np.ndarray, t: np.ndarray, lam: float) -> np.ndarray:
    L = np.linalg.cholesky(Phi.T @ Phi + lam * np.eye(Phi.shape[1]))
    return np.linalg.solve(L.T, np.linalg.solve(L, Phi.T @ t))


@alternative("ridge")
def shrunken_singular_values(Phi: np.ndarray, t: np.ndarray, lam: float) -> np.ndarray:
    U, s, Vt = np.linalg.svd(Phi, full_matrices=False)
    return Vt.T @ (s / (s**2 + lam) * (U.T @ t))


@alternative("ridge")
def stacked_lstsq(Phi: np.ndarray, t: np.ndarray, lam: float) -> np.ndarray:
    M = Phi.shape[1]
    A = np.vstack([math.sqrt(lam) * np.eye(M), Phi])
    return np.linalg.lstsq(A, np.concatenate([np.zeros(M), t]), rcond=None)[0]


@alternative("ridge")
def dual_form(Phi: np.ndarray, t: np.ndarray, lam: float) -> np.ndarray:
    if lam == 0:
        return np.linalg.pinv(Phi) @ t
    return Phi.T @ np.linalg.inv(Phi @ Phi.T + lam * np.eye(len(Phi))) @ t


@alternative("ridge")
def woodbury_identity(Phi: np.ndarray, t: np.ndarray, lam: float) -> np.ndarray:
    if lam == 0:
        return np.linalg.pinv(Phi) @ t
    N, M = Phi.shape
    inverse = (np.eye(M) - Phi.T @ np.linalg.inv(Phi @ Phi.T + lam * np.eye(N)) @ Phi) / lam
    return inverse @ Phi.T @ t


@alternative("ridge_path")
def one_svd(Phi: np.ndarray, t: np.ndarray, lambdas: np.ndarray) -> np.ndarray:
    U, s, Vt = np.linalg.svd(Phi, full_matrices=False)
    return (s * (U.T @ t) / (s**2 + lambdas[:, None])) @ Vt


@alternative("ridge_path")
def one_eigendecomposition(Phi: np.ndarray, t: np.ndarray, lambdas: np.ndarray) -> np.ndarray:
    values, V = np.linalg.eigh(Phi.T @ Phi)
    return (V.T @ (Phi.T @ t) / np.add.outer(lambdas, values)) @ V.T


@alternative("ridge_path")
def stacked_inverses(Phi: np.ndarray, t: np.ndarray, lambdas: np.ndarray) -> np.ndarray:
    systems = Phi.T @ Phi + lambdas[:, None, None] * np.eye(Phi.shape[1])
    return np.linalg.inv(systems) @ (Phi.T @ t)


@alternative("ridge_path")
def list_of_inverses(Phi: np.ndarray, t: np.ndarray, lambdas: np.ndarray) -> list[np.ndarray]:
    return [inverse_from_the_left(Phi, t, lam) for lam in lambdas]


@alternative("ridge_path")
def dual_path(Phi: np.ndarray, t: np.ndarray, lambdas: np.ndarray) -> np.ndarray:
    path = np.empty((len(lambdas), Phi.shape[1]))
    for i, lam in enumerate(lambdas):
        path[i] = dual_form(Phi, t, lam)
    return path


@alternative("RidgeRegression")
class AugmentedInverse:
    def __init__(self, tau: float, fit_bias: bool = True) -> None:
        self.penalty, self.intercept = tau, fit_bias

    def fit(self, X: np.ndarray, t: np.ndarray) -> "AugmentedInverse":
        N, D = X.shape
        A = np.column_stack([X, np.ones(N)]) if self.intercept else X
        penalty = np.zeros(A.shape[1])
        penalty[:D] = self.penalty
        theta = np.linalg.inv(A.T @ A + np.diag(penalty)) @ (A.T @ t)
        self.w = theta[:D]
        self.bias = theta[D] if self.intercept else 0
        return self

    def predict(self, X: np.ndarray) -> np.ndarray:
        return X.dot(self.w) + self.bias


@alternative("RidgeRegression")
class AugmentedLstsq(RidgeRegression):
    def fit(self, X: np.ndarray, t: np.ndarray) -> "AugmentedLstsq":
        N, D = X.shape
        A = np.vstack([X, np.sqrt(self.tau) * np.eye(D)])
        if self.fit_bias:
            A = np.column_stack([np.arange(N + D) < N, A])
        theta = np.linalg.lstsq(A, np.append(t, np.zeros(D)), rcond=None)[0]
        self.w = theta[-D:]
        self.bias = theta[0] if self.fit_bias else 0.0
        return self


@alternative("RidgeRegression")
class AugmentedEigenvectors(RidgeRegression):
    def fit(self, X: np.ndarray, t: np.ndarray) -> "AugmentedEigenvectors":
        free = int(self.fit_bias)
        A = np.column_stack([np.ones((len(X), free)), X])
        values, V = np.linalg.eigh(A.T @ A + np.diag([0] * free + [self.tau] * X.shape[1]))
        theta = V @ (V.T @ (A.T @ t) / values)
        self.w, self.bias = theta[free:], free * theta[0]
        return self


@alternative("RidgeRegression")
class AugmentedPseudoInverse(RidgeRegression):
    def fit(self, X: np.ndarray, t: np.ndarray) -> "AugmentedPseudoInverse":
        free = int(self.fit_bias)
        A = np.column_stack([np.ones((len(X), free)), X])
        theta = np.linalg.pinv(A.T @ A + np.diag([0] * free + [self.tau] * X.shape[1])) @ (A.T @ t)
        self.w, self.bias = theta[free:], free * theta[0]
        return self


@alternative("RidgeRegression")
class CentresOnlyTheInputs(RidgeRegression):
    def fit(self, X: np.ndarray, t: np.ndarray) -> "CentresOnlyTheInputs":
        centred = X - X.mean(axis=0) if self.fit_bias else X
        self.w = inverse_from_the_left(centred, t, self.tau)
        self.bias = np.mean(t - X @ self.w) if self.fit_bias else 0.0
        return self


@alternative("RidgeRegression")
class DualEstimator(RidgeRegression):
    def fit(self, X: np.ndarray, t: np.ndarray) -> "DualEstimator":
        centring = np.eye(len(X)) - self.fit_bias / len(X)
        self.w = dual_form(centring @ X, centring @ t, self.tau)
        self.bias = self.fit_bias * np.mean(t - X @ self.w)
        return self


@alternative("RidgeRegression")
class RunningSums:
    def __init__(self, tau: float, fit_bias: bool = True) -> None:
        self.tau, self.fit_bias = tau, fit_bias

    def fit(self, X: np.ndarray, t: np.ndarray) -> "RunningSums":
        N, D = X.shape
        A, b = self.tau * np.eye(D), np.zeros(D)
        for x, target in zip(X, t, strict=True):
            A += np.outer(x, x)
            b += target * x
        if self.fit_bias:
            A -= np.outer(X.sum(axis=0), X.sum(axis=0)) / N
            b -= X.sum(axis=0) * t.sum() / N
        self.w = np.linalg.solve(A, b).tolist()
        self.bias = (t.sum() - X.sum(axis=0) @ self.w) / N if self.fit_bias else 0.0
        return self

    def predict(self, X: np.ndarray) -> list[float]:
        return [self.bias + sum(x * w for x, w in zip(row, self.w, strict=True)) for row in X]


@alternative("LeastSquaresRegression")
class OnItsOwn:
    def __init__(self, fit_bias: bool = True) -> None:
        self.fit_bias = fit_bias

    def fit(self, X: np.ndarray, t: np.ndarray) -> "OnItsOwn":
        A = np.column_stack([np.ones(len(X)), X]) if self.fit_bias else X
        theta = np.linalg.lstsq(A, t, rcond=None)[0]
        self.w = theta[1:] if self.fit_bias else theta
        self.bias = float(theta[0]) if self.fit_bias else 0.0
        return self

    def predict(self, X: np.ndarray) -> np.ndarray:
        return X @ self.w + self.bias


@alternative("LeastSquaresRegression")
class WrapsARidgeModel:
    def __init__(self, fit_bias: bool = True) -> None:
        self.inner = RidgeRegression(0, fit_bias=fit_bias)

    def fit(self, X: np.ndarray, t: np.ndarray) -> "WrapsARidgeModel":
        self.inner.fit(X, t)
        self.w, self.bias = self.inner.w, self.inner.bias
        return self

    def predict(self, X: np.ndarray) -> np.ndarray:
        return X @ self.w + self.bias


@alternative("LeastSquaresRegression")
class InheritsTheInverse(AugmentedInverse):
    def __init__(self, fit_bias: bool = True) -> None:
        super().__init__(0, fit_bias)


@alternative("LeastSquaresRegression")
class InheritsTheEigenvectors(AugmentedEigenvectors):
    def __init__(self, fit_bias: bool = True) -> None:
        super().__init__(0.0, fit_bias)


@alternative("LeastSquaresRegression")
class InheritsTheCentring(CentresOnlyTheInputs):
    def __init__(self, fit_bias: bool = True) -> None:
        self.tau, self.fit_bias = 0.0, fit_bias


@alternative("LeastSquaresRegression")
class InheritsTheSums(RunningSums):
    def __init__(self, fit_bias: bool = True) -> None:
        RunningSums.__init__(self, tau=0.0, fit_bias=fit_bias)


@alternative("select_lambda")
def best_so_far(
    X_train: np.ndarray,
    t_train: np.ndarray,
    X_val: np.ndarray,
    t_val: np.ndarray,
    lambdas: np.ndarray,
) -> float:
    best, lowest = math.nan, math.inf
    for lam in lambdas:
        y = AugmentedInverse(lam).fit(X_train, t_train).predict(X_val)
        error = sum((a - b) ** 2 for a, b in zip(t_val, y, strict=True))
        if error <= lowest:
            best, lowest = lam, error
    return best


@alternative("select_lambda")
def from_the_path(
    X_train: np.ndarray,
    t_train: np.ndarray,
    X_val: np.ndarray,
    t_val: np.ndarray,
    lambdas: np.ndarray,
) -> float:
    centre, level = X_train.mean(axis=0), t_train.mean()
    Y = ridge_path(X_train - centre, t_train - level, lambdas) @ (X_val - centre).T + level
    return lambdas[((Y - t_val) ** 2).mean(axis=1).argmin()]


@alternative("select_lambda")
def shortest_residual(
    X_train: np.ndarray,
    t_train: np.ndarray,
    X_val: np.ndarray,
    t_val: np.ndarray,
    lambdas: np.ndarray,
) -> float:
    def distance(lam: float) -> float:
        return math.dist(t_val, RidgeRegression(lam).fit(X_train, t_train).predict(X_val))

    return min(lambdas.tolist(), key=distance)


@alternative("select_lambda")
def table_of_scores(
    X_train: np.ndarray,
    t_train: np.ndarray,
    X_val: np.ndarray,
    t_val: np.ndarray,
    lambdas: np.ndarray,
) -> float:
    scores = []
    for lam in np.unique(lambdas):
        w = ridge(X_train - X_train.mean(axis=0), t_train, lam)
        residual = t_val - X_val @ w - np.mean(t_train - X_train @ w)
        scores.append((residual @ residual, lam))
    return sorted(scores)[0][1]


@alternative("plot_path")
def through_pyplot(lambdas: np.ndarray, coefs: np.ndarray) -> Axes:
    plt.figure()
    plt.semilogx(lambdas, coefs)
    plt.xlabel("lambda")
    plt.ylabel("w")
    ax = plt.gca()
    plt.show()
    return ax


@alternative("plot_path")
def with_legend_and_guides(lambdas: np.ndarray, coefs: np.ndarray) -> Axes:
    _, ax = plt.subplots(figsize=(7, 4))
    ax.axhline(0, color="grey")
    for j, weights in enumerate(coefs.T):
        ax.plot(lambdas, weights, "o-", label=f"w{j}")
    ax.axvline(lambdas[0], linestyle=":")
    ax.set(xscale="log", xlabel=r"$\lambda$", ylabel="coefficient", title="Ridge path")
    ax.legend()
    return ax


@alternative("plot_path")
def strongest_penalty_first(lambdas: np.ndarray, coefs: np.ndarray) -> Axes:
    order = np.argsort(-lambdas)
    ax = plt.figure().add_subplot()
    for weights in coefs[order].T[::-1]:
        ax.semilogx(lambdas[order].tolist(), weights.tolist(), "--")
    ax.invert_xaxis()
    ax.set(xlabel="penalty", ylabel="weight")
    return ax


@alternative("plot_path")
def base_two_with_dots(lambdas: np.ndarray, coefs: np.ndarray) -> Axes:
    _, ax = plt.subplots()
    ax.set_xscale("log", base=2)
    ax.plot(lambdas, coefs)
    ax.scatter(np.repeat(lambdas, coefs.shape[1]), coefs.ravel(), s=6)
    ax.set(xlabel="λ", ylabel="w")
    ax.grid()
    return ax
