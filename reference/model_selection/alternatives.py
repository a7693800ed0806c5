"""Other right answers. They set the tolerances."""

import statistics
from collections.abc import Callable

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from sklearn.linear_model import ElasticNet, Lasso, Ridge, lasso_path, ridge_regression
from sklearn.metrics import mean_squared_error
from sklearn.preprocessing import StandardScaler

from fitgrade.authoring import alternative

from .solution import train


@alternative("train")
def reads_only_those_rows() -> pd.DataFrame:
    return pd.read_csv("diabetes.csv", nrows=300)


@alternative("summary")
def from_describe() -> pd.DataFrame:
    return train.describe().T.drop("progression")[["std", "mean"]]


@alternative("summary")
def from_two_series() -> pd.DataFrame:
    inputs = train.iloc[:, :-1].sort_index(axis=1)
    return pd.DataFrame({"mean": inputs.mean(), "std": inputs.std()})


@alternative("correlations")
def with_corrwith() -> pd.Series:
    r = train.drop(columns="progression").corrwith(train["progression"])
    return r[r.abs().sort_values().index[::-1]]


@alternative("plot_feature")
def drawn_by_pandas(table: pd.DataFrame, column: str) -> Axes:
    ax = table.plot.scatter(x=column, y="progression")
    ax.axhline(table["progression"].mean())
    return ax


@alternative("plot_feature")
def markers_without_a_line(table: pd.DataFrame, column: str) -> Axes:
    plt.figure()
    plt.plot(table[column], table["progression"], "o")
    plt.axhline(np.mean(table["progression"].to_numpy()), linestyle="--")
    plt.xlabel(column)
    plt.ylabel("target")
    return plt.gca()


@alternative("plot_feature")
def mean_across_the_data(table: pd.DataFrame, column: str) -> Axes:
    x, t = table[column], table["progression"]
    _, ax = plt.subplots()
    ax.scatter(x, t)
    ax.hlines(t.mean(), x.min(), x.max())
    ax.set(xlabel=column, ylabel="progression")
    return ax


@alternative("plot_feature")
def sorted_with_a_legend(table: pd.DataFrame, column: str) -> Axes:
    ordered = table.sort_values(column)
    ax = plt.figure().add_subplot()
    ax.axhline(ordered["progression"].sum() / len(ordered), label="mean")
    ax.scatter(column, "progression", data=ordered, label="patients")
    ax.set(xlabel=column, ylabel="progression", title="One input")
    ax.legend()
    return ax


@alternative("k_folds")
def dealt_like_cards(n: int, k: int, rng: np.random.Generator) -> list[np.ndarray]:
    rows = rng.permutation(n)
    return [rows[i::k] for i in range(k)]


@alternative("k_folds")
def shuffled_labels(n: int, k: int, rng: np.random.Generator) -> list[np.ndarray]:
    labels = rng.permutation(np.arange(n) % k)
    return [np.flatnonzero(labels == i) for i in range(k)]


@alternative("k_folds")
def plain_lists(n: int, k: int, rng: np.random.Generator) -> list[list[int]]:
    rows = list(range(n))
    rng.shuffle(rows)
    return [rows[i * n // k : (i + 1) * n // k] for i in range(k)]


@alternative("k_folds")
def sorted_random_keys(n: int, k: int, rng: np.random.Generator) -> tuple[np.ndarray, ...]:
    return tuple(np.sort(fold) for fold in np.array_split(rng.random(n).argsort(), k))


@alternative("cv_errors")
def with_a_mask(
    fit_predict: Callable[..., np.ndarray], X: np.ndarray, t: np.ndarray, folds: list[np.ndarray]
) -> list[float]:
    masks = [np.isin(np.arange(len(t)), fold) for fold in folds]
    return [np.mean((fit_predict(X[~m], t[~m], X[m]) - t[m]) ** 2) for m in masks]


@alternative("cv_errors")
def joins_the_other_folds(
    fit_predict: Callable[..., np.ndarray], X: np.ndarray, t: np.ndarray, folds: list[np.ndarray]
) -> np.ndarray:
    errors = np.zeros(len(folds))
    for i, fold in enumerate(folds):
        rest = np.concatenate(folds[:i] + folds[i + 1 :])
        e = t[fold] - fit_predict(X[rest], t[rest], X[fold])
        errors[i] = e @ e / len(e)
    return errors


@alternative("cv_errors")
def with_a_library_metric(
    fit_predict: Callable[..., np.ndarray], X: np.ndarray, t: np.ndarray, folds: list[np.ndarray]
) -> list[float]:
    return [
        mean_squared_error(t[f], fit_predict(np.delete(X, f, axis=0), np.delete(t, f), X[f]))
        for f in folds
    ]


@alternative("cv_errors")
def predicts_every_row_first(
    fit_predict: Callable[..., np.ndarray], X: np.ndarray, t: np.ndarray, folds: list[np.ndarray]
) -> np.ndarray:
    y = np.empty(len(t))
    for fold in folds:
        rest = [row for row in range(len(t)) if row not in fold]
        y[fold] = fit_predict(X[rest], t[rest], X[fold])
    return np.array([np.square(t - y)[fold].mean() for fold in folds])


@alternative("ridge_predict")
def scaler_and_inverse(
    X_train: np.ndarray, t_train: np.ndarray, X_new: np.ndarray, lam: float
) -> np.ndarray:
    scaler = StandardScaler().fit(X_train)
    Z = scaler.transform(X_train)
    w = np.linalg.inv(Z.T @ Z + lam * np.identity(len(Z.T))) @ Z.T @ (t_train - t_train.mean())
    return t_train.mean() + scaler.transform(X_new) @ w


@alternative("ridge_predict")
def dual_form(
    X_train: np.ndarray, t_train: np.ndarray, X_new: np.ndarray, lam: float
) -> np.ndarray:
    Z, Z_new = ((X - X_train.mean(axis=0)) / X_train.std(axis=0) for X in (X_train, X_new))
    a = np.linalg.solve(Z @ Z.T + lam * np.eye(len(Z)), t_train - t_train.mean())
    return Z_new @ Z.T @ a + t_train.mean()


@alternative("ridge_predict")
def shrinks_singular_values(
    X_train: np.ndarray, t_train: np.ndarray, X_new: np.ndarray, lam: float
) -> np.ndarray:
    centre, spread = X_train.mean(axis=0), X_train.std(axis=0)
    U, s, Vt = np.linalg.svd((X_train - centre) / spread, full_matrices=False)
    w = Vt.T @ (s / (s**2 + lam) * (U.T @ t_train)) / spread
    return X_new @ w + (t_train.mean() - centre @ w)


@alternative("ridge_predict")
def unpenalised_column_of_ones(
    X_train: np.ndarray, t_train: np.ndarray, X_new: np.ndarray, lam: float
) -> np.ndarray:
    A, B = (np.c_[np.ones(len(X)), X / X_train.std(axis=0)] for X in (X_train, X_new))
    penalty = np.diag([0] + [lam] * X_train.shape[1])
    return B @ np.linalg.solve(A.T @ A + penalty, A.T @ t_train)


@alternative("sklearn_weights")
def with_functions(Phi: np.ndarray, t: np.ndarray, lam: float) -> tuple[np.ndarray, np.ndarray]:
    path = lasso_path(Phi, t, alphas=[lam / len(t)], tol=1e-10, max_iter=100_000)[1]
    return ridge_regression(Phi, t, lam), path[:, 0]


@alternative("sklearn_weights")
def with_elastic_net(Phi: np.ndarray, t: np.ndarray, lam: float) -> list[np.ndarray]:
    nets = (ElasticNet(lam / len(t), l1_ratio=r, fit_intercept=False, tol=1e-14) for r in (0, 1))
    return [net.fit(Phi, t).coef_ for net in nets]


@alternative("sklearn_weights")
def rescales_the_data(Phi: np.ndarray, t: np.ndarray, lam: float) -> tuple[np.ndarray, np.ndarray]:
    root = np.sqrt(len(t))
    lasso = Lasso(lam, fit_intercept=False, tol=1e-10).fit(root * Phi, root * t)
    return Ridge(lam, fit_intercept=False).fit(Phi, t).coef_, lasso.coef_


@alternative("sklearn_weights")
def other_solvers(Phi: np.ndarray, t: np.ndarray, lam: float) -> tuple[np.ndarray, np.ndarray]:
    ridge = Ridge(lam, fit_intercept=False, solver="svd")
    lasso = Lasso(lam / Phi.shape[0], fit_intercept=False, tol=1e-10, precompute=True)
    return ridge.fit(Phi, t).coef_, lasso.fit(Phi, t).coef_


@alternative("simulate_targets")
def scales_standard_noise(
    truth: np.ndarray, sigma: float, runs: int, rng: np.random.Generator
) -> np.ndarray:
    return truth + sigma * rng.standard_normal((runs, truth.size))


@alternative("simulate_targets")
def run_by_run(
    truth: np.ndarray, sigma: float, runs: int, rng: np.random.Generator
) -> list[np.ndarray]:
    return [truth + rng.normal(0, sigma, len(truth)) for _ in range(runs)]


@alternative("simulate_targets")
def point_by_point(
    truth: np.ndarray, sigma: float, runs: int, rng: np.random.Generator
) -> np.ndarray:
    return np.column_stack([rng.normal(value, sigma, runs) for value in truth])


@alternative("simulate_targets")
def subtracts_the_noise(
    truth: np.ndarray, sigma: float, runs: int, rng: np.random.Generator
) -> np.ndarray:
    return np.tile(truth, (runs, 1)) - rng.normal(0, sigma, runs * len(truth)).reshape(runs, -1)


@alternative("bias_variance")
def with_var(predictions: np.ndarray, truth: np.ndarray) -> tuple[float, float]:
    return np.square((predictions - truth).mean(axis=0)).mean(), predictions.var(axis=0).mean()


@alternative("bias_variance")
def bias_as_the_remainder(predictions: np.ndarray, truth: np.ndarray) -> tuple[float, float]:
    variance = predictions.var(axis=0).mean()
    return np.mean((predictions - truth) ** 2) - variance, variance


@alternative("bias_variance")
def from_moments(predictions: np.ndarray, truth: np.ndarray) -> list[float]:
    first, second = predictions.mean(axis=0), (predictions**2).mean(axis=0)
    return [np.mean(first**2 - 2 * first * truth + truth**2), np.mean(second - first**2)]


@alternative("bias_variance")
def in_plain_python(predictions: np.ndarray, truth: np.ndarray) -> tuple[float, float]:
    columns = predictions.T.tolist()
    gaps = [(statistics.fmean(y) - f) ** 2 for y, f in zip(columns, truth, strict=True)]
    return statistics.fmean(gaps), statistics.fmean(map(statistics.pvariance, columns))


@alternative("one_se_lambda")
def with_sem(lambdas: np.ndarray, errors: np.ndarray) -> float:
    table = pd.DataFrame(errors.T, columns=lambdas)
    best = table.mean().idxmin()
    return table.columns[table.mean() <= table[best].mean() + table[best].sem()].max()


@alternative("one_se_lambda")
def from_the_strongest_down(lambdas: np.ndarray, errors: np.ndarray) -> float:
    best = min(errors, key=np.mean)
    limit = best.mean() + np.sqrt(best.var(ddof=1) / best.size)
    return next(lambdas[i] for i in np.argsort(-lambdas) if errors[i].mean() <= limit)


@alternative("one_se_lambda")
def from_the_population_spread(lambdas: np.ndarray, errors: np.ndarray) -> float:
    means, se = errors.mean(axis=1), errors.std(axis=1) / np.sqrt(errors.shape[1] - 1)
    return np.where(means - means.min() > se[means.argmin()], -np.inf, lambdas).max()


@alternative("one_se_lambda")
def with_statistics(lambdas: np.ndarray, errors: np.ndarray) -> float:
    rows = errors.tolist()
    best = min(rows, key=sum)
    limit = statistics.fmean(best) + statistics.stdev(best) / len(best) ** 0.5
    return max(lam for i, lam in enumerate(lambdas) if statistics.fmean(rows[i]) <= limit)
