"""Model selection: the questions and their cases."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from fitgrade.authoring import Assignment, Plot, Table, Tuple, as_is, draws

assignment = Assignment(
    "Model selection", number=7, libraries=["numpy", "matplotlib", "pandas", "sklearn"]
)
assignment.redraw("diabetes.csv")


# Exploring the data

assignment.variable("train", points=1, kind=Table(index=False, column_order=False))
assignment.variable("summary", points=2, kind=Table(row_order=False, column_order=False))
assignment.variable("correlations", points=2)


@draws
def patients(rng: np.random.Generator, n: int) -> dict[str, object]:
    bmi, bp = rng.uniform(18, 40, n), rng.uniform(60, 130, n)
    progression = 4 * bmi + rng.exponential(50, n)
    table = pd.DataFrame({"bmi": bmi, "progression": progression, "bp": bp})
    return {"table": table.set_axis(10 + rng.permutation(n))}


THREE_PATIENTS = pd.DataFrame({"bmi": [20.0, 30.0, 25.0], "progression": [60.0, 240.0, 90.0]})

plot = assignment.question("plot_feature", points=2, kind=Plot(new_figure=True))
plot.visible("by hand", table=THREE_PATIENTS, column="bmi")
plot.visible("another column", patients(6), column="bp")
plot.hidden("many patients", patients(40), column="bmi")
plot.hidden("many patients, another column", patients(25), column="bp")


# k_folds

ENOUGH_TO_SEE_A_SHUFFLE = 60


@draws
def generator(rng: np.random.Generator) -> dict[str, object]:
    return {"rng": rng}


def is_a_fair_split(answer: Sequence[Sequence[int]], n: int, k: int) -> None:
    assert len(answer) == k, "The number of folds is not k."
    folds = [np.asarray(fold) for fold in answer]
    assert all(fold.ndim == 1 for fold in folds), "Each fold must be a 1-D array of row numbers."
    sizes = [len(fold) for fold in folds]
    assert min(sizes) > 0, "A fold is empty."
    assert all(fold.dtype.kind in "iu" for fold in folds), "Row numbers must be integers."
    rows = np.concatenate(folds).tolist()
    assert set(rows) <= set(range(n)), "Row numbers run from 0 to n - 1."
    assert len(set(rows)) == len(rows), "A row is used more than once."
    assert len(rows) == n, "Some rows are in no fold."
    assert max(sizes) - min(sizes) <= 1, "The sizes of the folds differ by more than one."
    if n >= ENOUGH_TO_SEE_A_SHUFFLE:
        # With these cases' sizes, a shuffle does this less than once in 1e15 times.
        is_regular = all(len(set(np.diff(np.sort(fold)))) == 1 for fold in folds)
        assert not is_regular, "The folds follow the order of the rows. Deal them at random."


splitter = assignment.question(
    "k_folds",
    points=4,
    judge=is_a_fair_split,
    bans=["KFold", "RepeatedKFold", "StratifiedKFold", "GroupKFold", "check_cv"],
)
splitter.visible("seven rows in three folds", generator(), n=7, k=3)
splitter.visible("folds of equal size", generator(), n=60, k=4)
splitter.hidden("three rows left over", generator(), n=103, k=5)
splitter.hidden("nine rows left over", generator(), n=99, k=10)
splitter.hidden("two folds", generator(), n=81, k=2)
splitter.hidden("none left over", generator(), n=72, k=6)
splitter.hidden("one row in each fold", generator(), n=9, k=9)


# cv_errors


def predict_the_mean(X_train: np.ndarray, t_train: np.ndarray, X_new: np.ndarray) -> np.ndarray:
    return np.full(len(X_new), np.mean(t_train))


def nearest_neighbour(X_train: np.ndarray, t_train: np.ndarray, X_new: np.ndarray) -> np.ndarray:
    return t_train[np.linalg.norm(X_new[:, None] - X_train, axis=2).argmin(axis=1)]


def least_squares(X_train: np.ndarray, t_train: np.ndarray, X_new: np.ndarray) -> np.ndarray:
    return X_new @ np.linalg.lstsq(X_train, t_train, rcond=None)[0]


@draws
def folded(rng: np.random.Generator, n: int, d: int, k: int, unit: float = 1) -> dict[str, object]:
    X = rng.normal(size=(n, d))
    t = unit * (X @ rng.normal(size=d) + rng.normal(size=n) + 1)
    return {"X": X, "t": t, "folds": as_is(np.array_split(rng.permutation(n), k))}


cv = assignment.question(
    "cv_errors",
    points=5,
    bans=["cross_val_score", "cross_val_predict", "cross_validate", "GridSearchCV"],
)
cv.visible(
    "by hand",
    fit_predict=predict_the_mean,
    X=[[0], [1], [2], [3], [4], [5]],
    t=[1, 2, 3, 5, 4, 9],
    folds=as_is([np.array([0, 3]), np.array([1, 4]), np.array([2, 5])]),
)
cv.visible("folds of unequal size", folded(11, 2, 3), fit_predict=least_squares)
cv.visible("a model that memorises", folded(10, 3, 4), fit_predict=nearest_neighbour)
cv.hidden("five folds", folded(43, 4, 5), fit_predict=least_squares)
cv.hidden("two folds and one column", folded(15, 1, 2), fit_predict=least_squares)
cv.hidden("one row in each fold", folded(8, 2, 8), fit_predict=predict_the_mean)
cv.hidden("a square matrix", folded(9, 9, 3), fit_predict=nearest_neighbour)
cv.hidden("tiny targets", folded(22, 3, 4, unit=1e-10), fit_predict=least_squares)

assignment.choice("concept_leak", points=1, options="abcd")


# ridge_predict and sklearn_weights


@draws
def split(rng: np.random.Generator, n: int, d: int, new: int, unit: float = 1) -> dict[str, object]:
    """Uncentred columns of unequal spread, and new rows that lie a little to one side."""
    Z = rng.normal(size=(n, d))
    # Two rows apart from each other keep even a short column far from constant.
    Z[0] += 2 * np.sign(Z[0] - Z[-1])
    centre, spread = rng.uniform(2, 6, d), unit * np.geomspace(3, 0.2, d)
    return {
        "X_train": spread * (centre + Z),
        "t_train": 5 + Z @ rng.normal(size=d) + rng.normal(size=n),
        "X_new": spread * (centre + 0.5 + rng.normal(size=(new, d))),
    }


ridge = assignment.question(
    "ridge_predict",
    points=4,
    bans=["Ridge", "RidgeCV", "ridge_regression", "KernelRidge", "ElasticNet", "enet_path"],
)
ridge.visible(
    "by hand", X_train=[[1], [1], [5], [5]], t_train=[2, 4, 6, 8], X_new=[[7], [2]], lam=4.0
)
ridge.visible("columns in different units", split(8, 3, 4), lam=2.5)
ridge.visible("more columns than rows", split(4, 6, 3), lam=0.5)
ridge.hidden("many rows", split(40, 5, 12), lam=15.0)
ridge.hidden("one new row", split(12, 3, 1), lam=0.3)
ridge.hidden("one column", split(9, 1, 4), lam=3)
ridge.hidden("square matrices", split(5, 5, 5), lam=1.5)
ridge.hidden("tiny inputs", split(10, 3, 4, unit=1e-10), lam=2.0)


@draws
def penalised(rng: np.random.Generator, n: int, m: int, share: float) -> dict[str, object]:
    """Uncentred data, with λ at this share of the value that leaves the lasso no weight."""
    Phi = np.sqrt(n) * np.linalg.qr(rng.normal(size=(n, m)))[0]
    Phi = Phi * np.geomspace(2, 0.7, m) + rng.uniform(0.1, 0.3, m)
    t = Phi @ (rng.uniform(1, 2, m) * rng.choice([-1, 1], m)) + rng.normal(size=n) + 2
    return {"Phi": Phi, "t": t, "lam": share * float(np.abs(Phi.T @ t).max())}


library = assignment.question(
    "sklearn_weights", points=3, kind=Tuple(("ridge", "lasso")), accuracy=1e-4
)
library.visible("by hand", Phi=[[1], [1], [1], [1]], t=[1, 2, 4, 5], lam=2.0)
library.visible("three columns", penalised(8, 3, 0.1))
library.hidden("many rows", penalised(50, 4, 0.05))
library.hidden("a strong penalty", penalised(20, 6, 0.4))
library.hidden("one column", penalised(7, 1, 0.3))


# simulate_targets and bias_variance


def is_gaussian_noise(answer: np.ndarray, truth: np.ndarray, sigma: float, runs: int) -> None:
    """Each margin is at least seven standard errors wide, for 400 runs or more."""
    assert np.shape(answer) == (runs, len(truth)), "The shape must be (runs, N)."
    z = (np.asarray(answer) - truth) / sigma
    assert np.ptp(z, axis=0).min() > 0, "Every run has the same targets."
    shared = np.corrcoef(z.T) - np.eye(len(truth))
    assert np.abs(shared).max() < 8 / np.sqrt(runs), "The points of a run share their noise."
    assert abs(z.std() - 1) < 5 / np.sqrt(z.size), "The spread around the truth is not sigma."
    assert np.abs(z.mean(axis=0)).max() < 7 / np.sqrt(runs), "The noise does not average to zero."
    within_one = np.mean(np.abs(z) < 1)
    assert abs(within_one - 0.6827) < 3.5 / np.sqrt(z.size), "The noise is not Gaussian."


simulate = assignment.question("simulate_targets", points=2, judge=is_gaussian_noise)
simulate.visible("two points", generator(), truth=[0, 10], sigma=3.0, runs=2000)
simulate.hidden("little noise", generator(), truth=np.linspace(-1, 2, 12), sigma=0.2, runs=400)
simulate.hidden("much noise", generator(), truth=[4, -1, 0.5, 9], sigma=5.0, runs=1000)


@draws
def fits(rng: np.random.Generator, runs: int, points: int, unit: float = 1.0) -> dict[str, object]:
    truth = 2 * rng.normal(size=points)
    offsets = rng.uniform(0.5, 2, points) * rng.choice([-1, 1], points)
    scatter = rng.uniform(0.5, 2, points) * rng.normal(size=(runs, points))
    return {"predictions": unit * (truth + offsets + scatter), "truth": unit * truth}


parts = assignment.question("bias_variance", points=4, kind=Tuple(("squared bias", "variance")))
parts.visible("by hand", predictions=[[1, 2], [3, 8]], truth=[4, 3])
parts.visible("more runs than points", fits(5, 3))
parts.visible("more points than runs", fits(3, 4))
parts.hidden("many runs", fits(50, 12))
parts.hidden("as many runs as points", fits(6, 6))
parts.hidden("one point", fits(9, 1))
parts.hidden("tiny values", fits(8, 5, unit=1e-10))

assignment.choice("concept_more_runs", points=1, options="abcd")


# one_se_lambda


@draws
def curve(
    rng: np.random.Generator, k: int, heights: Sequence[float], unit: float = 1.0
) -> dict[str, object]:
    """For ascending λ, mean errors this many standard errors above the best. Rows are shuffled."""
    count, above = len(heights), np.array(heights)
    lambdas = rng.uniform(0.01, 0.1) * 3.0 ** np.arange(count)
    scatter = rng.normal(size=(count, k))
    scatter -= scatter.mean(axis=1, keepdims=True)
    scatter *= np.sqrt(k) / scatter.std(axis=1, ddof=1, keepdims=True)
    # Only the best row has a standard error of 1, so any other row's gives another answer.
    scatter[above > 0] *= 3
    errors = unit * (40 + above[:, None] + scatter)
    order = np.roll(np.r_[0:count:2, 1:count:2], 2)
    return {"lambdas": lambdas[order], "errors": errors[order]}


VALLEY = [2.5, 0.6, 0, 0.4, 0.8, 0.97, 1.03, 1.6, 2.1, 2.8, 9]

rule = assignment.question("one_se_lambda", points=3)
rule.visible("by hand", lambdas=[0.1, 1, 10, 100], errors=[[5, 7], [3, 5], [4, 5], [4, 8]])
rule.visible("five folds, penalties in no order", curve(5, VALLEY, unit=0.5))
rule.visible("a second dip", curve(3, [0.5, 0, 4, 0.9, 1.5, 8]))
rule.hidden("ten folds", curve(10, VALLEY))
rule.hidden("two folds", curve(2, VALLEY, unit=30))
rule.hidden("tiny errors", curve(4, VALLEY, unit=1e-10))
rule.hidden("a rise before the last dip", curve(5, [0, 0.3, 5, 6, 0.95, 1.2, 7]))
rule.hidden("only the best qualifies", curve(6, [4, 0.5, 0, 1.4, 7]))
rule.hidden("folds that agree exactly", lambdas=[0.37, 2.9, 8.3], errors=[[3, 3], [2, 2], [4, 5]])

assignment.written("defend_your_model", points=3)
assignment.written("defend_your_estimate", points=3)
