"""Model answers for ridge regression."""

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes


def standardize(train: np.ndarray, test: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    mean, spread = train.mean(axis=0), train.std(axis=0)
    # Only an exact zero means constant: any threshold would depend on the column's units.
    spread[spread == 0] = 1.0
    return (train - mean) / spread, (test - mean) / spread


def ridge(Phi: np.ndarray, t: np.ndarray, lam: float) -> np.ndarray:
    # The penalty is the squared error of M made-up observations, sqrt(lam) * w[j] = 0.
    # Stacking them under the data avoids Phi.T @ Phi, which squares the condition number.
    M = Phi.shape[1]
    Q, R = np.linalg.qr(np.vstack([Phi, np.sqrt(lam) * np.eye(M)]))
    return np.linalg.solve(R, Q.T @ np.concatenate([t, np.zeros(M)]))


def ridge_path(Phi: np.ndarray, t: np.ndarray, lambdas: np.ndarray) -> np.ndarray:
    return np.array([ridge(Phi, t, lam) for lam in lambdas])


class RidgeRegression:
    def __init__(self, tau: float, fit_bias: bool = True) -> None:
        self.tau = tau
        self.fit_bias = fit_bias

    def fit(self, X: np.ndarray, t: np.ndarray) -> "RidgeRegression":
        if self.fit_bias:
            x_mean, t_mean = X.mean(axis=0), t.mean()
            self.w = ridge(X - x_mean, t - t_mean, self.tau)
            self.bias = float(t_mean - x_mean @ self.w)
        else:
            self.w = ridge(X, t, self.tau)
            self.bias = 0.0
        return self

    def predict(self, X: np.ndarray) -> np.ndarray:
        return X @ self.w + self.bias


class LeastSquaresRegression(RidgeRegression):
    def __init__(self, fit_bias: bool = True) -> None:
        super().__init__(0.0, fit_bias=fit_bias)


def select_lambda(
    X_train: np.ndarray,
    t_train: np.ndarray,
    X_val: np.ndarray,
    t_val: np.ndarray,
    lambdas: np.ndarray,
) -> float:
    errors = []
    for lam in lambdas:
        y = RidgeRegression(lam).fit(X_train, t_train).predict(X_val)
        errors.append(np.mean((t_val - y) ** 2))
    return float(lambdas[np.argmin(errors)])


def plot_path(lambdas: np.ndarray, coefs: np.ndarray) -> Axes:
    # In any other order, each line would double back on itself.
    order = np.argsort(lambdas)
    _, ax = plt.subplots()
    ax.plot(lambdas[order], coefs[order])
    ax.set_xscale("log")
    ax.set_xlabel("penalty λ")
    ax.set_ylabel("weight")
    return ax


concept_twins = 1.2
concept_huge_penalty = "c"
concept_radius = "a"
