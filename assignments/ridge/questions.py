"""Ridge regression: the questions and their cases."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from fitgrade.authoring import Assignment, Plot, Tuple, draws

from ..matrices import conditioned, with_spectrum

assignment = Assignment("Ridge regression", number=5)

MAX_CONDITION = 1e8
MIN_LEAD = 1e-3


def well_posed(X: np.ndarray, lambdas: ArrayLike, bias: bool) -> bool:
    """Whether the primal, dual and augmented systems all keep the promised condition number."""
    designs = [X, np.column_stack([np.ones(len(X)), X])] if bias else [X]
    # Each of these condition numbers is at its worst at an end of the range, or next to zero.
    values = np.unique(lambdas)
    systems = []
    for lam in {*values[:2], values[-1]}:
        for A in designs:
            systems.append(A.T @ A + lam * np.eye(A.shape[1]))
            if lam > 0:
                systems.append(A @ A.T + lam * np.eye(len(A)))
        if bias:
            systems.append(designs[1].T @ designs[1] + np.diag([0] + [lam] * X.shape[1]))
    return all(np.linalg.cond(system) <= MAX_CONDITION for system in systems)


# standardize


@draws
def split(
    rng: np.random.Generator, n: int, k: int, d: int, unit: ArrayLike = 1.0, offset: float = 0.0
) -> dict[str, object]:
    """n training and k test rows, in columns that differ in centre and in spread."""
    centre, spread = offset + rng.uniform(-5, 5, d), rng.uniform(1, 3, d)
    train = rng.normal(size=(n, d))
    # Two rows apart from each other keep even a short column far from constant.
    train[0] += 2 * np.sign(train[0] - train[-1])
    test = 0.5 + 1.5 * rng.normal(size=(k, d))
    units = np.asarray(unit)
    return {"train": (centre + spread * train) * units, "test": (centre + spread * test) * units}


@draws
def constant_columns(rng: np.random.Generator) -> dict[str, object]:
    train, test = rng.normal(size=(8, 5)), rng.normal(size=(3, 5))
    # Eight rows of a short binary fraction have an exact mean, however it is summed.
    train[:, [0, 2, 3]] = [-3.0, 0.0, 0.5]
    test[:, 3:] = [0.5, 4.0]
    return {"train": train, "test": test}


@draws
def indicators(rng: np.random.Generator) -> dict[str, object]:
    """Columns of few values, each of which differs from a constant in one or two rows."""
    train = np.zeros((8, 5))
    train[rng.integers(2, 7), 0] = 1.0
    train[-1, 1] = -rng.integers(2, 9)
    train[0, 2] = rng.integers(2, 9)
    train[[2, 5], 3] = [-1.0, 1.0]
    train[[1, 4], 4] = 1.0
    # Nearly constant beside its size, in whole numbers that keep every formula for a spread exact.
    offset = np.array([0, 0, 0, 0, 1e6])
    return {"train": offset + train, "test": offset + rng.integers(-2, 3, (4, 5))}


standardize = assignment.question("standardize", points=5, kind=Tuple(("train", "test")))
standardize.visible(
    "by hand", train=[[1, 10], [1, 30], [5, 10], [5, 30]], test=[[7, 15], [3, 50], [4, 0]]
)
standardize.visible("columns in different units", split(7, 4, 3, unit=[1, 100, 0.01]))
standardize.visible(
    "a constant column", train=[[2, 0], [2, 1], [2, 3], [2, 8]], test=[[5, 1], [1, 6]]
)
standardize.visible("tiny values", split(6, 3, 2, unit=1e-10))
standardize.hidden("many rows", split(30, 12, 5))
standardize.hidden("the same shapes, other values", split(30, 12, 5))
standardize.hidden("square matrices", split(4, 4, 4))
standardize.hidden("more columns than rows", split(3, 5, 7))
standardize.hidden("one column and one test row", split(9, 1, 1))
standardize.hidden("one training row", split(1, 4, 3)).scale(1.0)
standardize.hidden("constant, zero and varying columns", constant_columns())
standardize.hidden("columns that are constant in all but a row or two", indicators())
standardize.hidden("values near 1e-10, close together", split(9, 4, 3, unit=1e-13, offset=1e3))
standardize.hidden("huge values", split(10, 4, 3, unit=1e10))
standardize.hidden("columns from 1e-10 to 1e10", split(12, 5, 4, unit=[1e-10, 1, 1e10, -1e-10]))
standardize.hidden("means far larger than the spread", split(12, 5, 3, offset=1e4))
standardize.hidden(
    "columns in different units, in tiny units",
    standardize.rescaled("columns in different units", train=1e-10, test=1e-10),
)


# ridge and ridge_path


def design(rng: np.random.Generator, n: int, m: int, rank: int | None = None) -> np.ndarray:
    """Singular values from 4 down to 0.5, so that a penalty near 1 matters."""
    return with_spectrum(rng, n, m, np.geomspace(4, 0.5, min(n, m) if rank is None else rank))


@draws
def problem(
    rng: np.random.Generator,
    n: int,
    m: int,
    rank: int | None = None,
    phi_unit: float = 1.0,
    t_unit: float = 1.0,
) -> dict[str, object]:
    Phi = design(rng, n, m, rank)
    t = Phi @ rng.normal(size=m) + rng.normal(size=n) + 1
    return {"Phi": phi_unit * Phi, "t": t_unit * t}


@draws
def polynomial(rng: np.random.Generator, n: int, m: int) -> dict[str, object]:
    x = rng.uniform(-1, 1, n)
    return {"Phi": x[:, None] ** np.arange(m), "t": 3 + np.sin(3 * x) + 0.2 * rng.normal(size=n)}


@draws
def redundant(rng: np.random.Generator, n: int) -> dict[str, object]:
    a, b = design(rng, n, 2).T
    # Placed last, the zero column gives a singular value of exactly zero.
    return {"Phi": np.column_stack([a, b, a, np.zeros(n)]), "t": 3 * a + rng.normal(size=n)}


@draws
def ill_conditioned(rng: np.random.Generator, n: int, m: int) -> dict[str, object]:
    """cond(ΦᵀΦ) is 8.1e7, and the targets have a share in every singular direction."""
    Phi = conditioned(rng, n, m, 9e3)
    U = np.linalg.svd(Phi, full_matrices=False)[0]
    return {"Phi": Phi, "t": U @ rng.choice([-1.0, 1.0], m) + 0.1 * rng.normal(size=n)}


SMALL = {"Phi": [[1, 0], [1, 1], [1, 2]], "t": [1, 3, 2]}

ridge = assignment.question("ridge", points=7)
ridge.visible("by hand", SMALL, lam=1.0)
ridge.visible("no penalty", problem(7, 3), lam=0.0)
ridge.visible("more weights than observations", problem(3, 4), lam=0.4)
ridge.visible("a square matrix", problem(3, 3), lam=5.0)
ridge.hidden("a polynomial with a column of ones", polynomial(20, 6), lam=0.3)
ridge.hidden("the same shapes and penalty, other data", problem(20, 6), lam=0.3)
ridge.hidden("one observation and one weight", problem(1, 1), lam=2.5)
ridge.hidden("one observation, several weights", problem(1, 5), lam=0.7)
ridge.hidden("one column and a whole-number penalty", problem(9, 1), lam=7)
ridge.hidden("a repeated column and a zero column", redundant(10), lam=0.05)
ridge.hidden("wide and rank deficient, a weak penalty", problem(6, 11, rank=4), lam=1e-4)
ridge.hidden("a very strong penalty", problem(12, 4), lam=1e7)
ridge.hidden("ill-conditioned, a weak penalty", ill_conditioned(16, 6), lam=2e-7)
ridge.hidden("ill-conditioned, no penalty", ill_conditioned(14, 5), lam=0)
ridge.hidden("tiny features and a tiny penalty", problem(10, 4, phi_unit=1e-10), lam=2e-20)
ridge.hidden("tiny data, no penalty", problem(8, 3, phi_unit=1e-10, t_unit=1e-10), lam=0.0)
ridge.hidden("huge features and a huge penalty", problem(5, 7, phi_unit=1e10), lam=3e20)
ridge.hidden("tiny targets", problem(11, 3, t_unit=1e-10), lam=1.5)
ridge.hidden("huge targets", problem(6, 6, t_unit=1e10), lam=0.2)
ridge.hidden(
    "a square matrix, in tiny units", ridge.rescaled("a square matrix", Phi=1e-10, lam=1e-20)
)
ridge.hidden("twenty columns", problem(30, 20), lam=0.5)
ridge.hidden("twenty columns in tiny units", ridge.rescaled("twenty columns", Phi=1e-10, lam=1e-20))

path = assignment.question("ridge_path", points=4)
path.visible("by hand", SMALL, lambdas=[0, 1, 3])
path.visible("penalties in no order", problem(8, 3), lambdas=[2, 0.1, 30, 0.5])
path.visible("one penalty", problem(6, 4), lambdas=[0.7])
path.visible("more weights than observations", problem(3, 4), lambdas=[5, 0.25])
path.hidden("a long descending path", polynomial(20, 6), lambdas=np.geomspace(1e3, 1e-3, 9))
path.hidden("the same shapes, other data", problem(20, 6), lambdas=np.geomspace(1e3, 1e-3, 9))
path.hidden("as many penalties as rows and weights", problem(4, 4), lambdas=[0.3, 9, 0.02, 2])
path.hidden("repeated penalties, and zero among them", problem(9, 3), lambdas=[4, 0, 0.5, 4, 0])
path.hidden("one weight", problem(7, 1), lambdas=[10, 40, 0.1])
path.hidden("one of everything", problem(1, 1), lambdas=[6])
path.hidden("a repeated column and a zero column", redundant(10), lambdas=[0.2, 3, 0.01])
path.hidden("wide and rank deficient", problem(5, 9, rank=3), lambdas=[1, 0.001, 20])
path.hidden("ill-conditioned", ill_conditioned(14, 5), lambdas=[1e-7, 0, 2e-8])
path.hidden("tiny features", problem(10, 4, phi_unit=1e-10), lambdas=[3e-20, 0, 5e-21])
path.hidden("huge features", problem(10, 4, phi_unit=1e10), lambdas=[2e19, 6e20, 1e20])
path.hidden("tiny targets", problem(8, 2, t_unit=1e-10), lambdas=[3, 0.1, 0.8])
path.hidden(
    "penalties in no order, in tiny units",
    path.rescaled("penalties in no order", Phi=1e-10, lambdas=1e-20),
)
path.hidden("twenty columns", problem(30, 20), lambdas=[0.5, 2])
path.hidden(
    "twenty columns in tiny units", path.rescaled("twenty columns", Phi=1e-10, lambdas=1e-20)
)


# RidgeRegression and LeastSquaresRegression


def sample(
    rng: np.random.Generator, n: int, d: int, tau: float, bias: bool, unit: float, offset: float
) -> tuple[np.ndarray, np.ndarray]:
    """Uncentred columns of unequal spread, and targets with an intercept."""
    for _ in range(1000):
        Z = rng.normal(size=(n, d)) * rng.uniform(0.5, 2, d)
        X = unit * (Z + offset * rng.uniform(0.5, 1, d) * rng.choice([-1, 1], d))
        if well_posed(X, [tau], bias):
            return X, Z @ rng.normal(size=d) + 0.5 * rng.normal(size=n) + 5
    raise ValueError("no draw of this size and scale keeps the condition number")


@draws
def dataset(
    rng: np.random.Generator,
    n: int,
    d: int,
    tau: float = 0.0,
    bias: bool = True,
    x_unit: float = 1.0,
    t_unit: float = 1.0,
    x_offset: float = 2.0,
    t_offset: float = 0.0,
    new: int = 3,
    second: tuple[int, int] | None = None,
) -> dict[str, object]:
    """X and t, new rows to predict, and where asked a second data set of the given shape."""
    X, t = sample(rng, n, d, tau, bias, x_unit, x_offset)
    X_new = X.mean(axis=0) + x_unit * rng.normal(size=(new, d))
    inputs = {"tau": tau, "X": X, "t": t_unit * (t + t_offset), "X_new": X_new}
    if second:
        X2, t2 = sample(rng, *second, tau, bias, x_unit, x_offset)
        inputs |= {"X2": X2, "t2": -t_unit * t2}
    return inputs


@draws
def awkward_columns(rng: np.random.Generator, n: int) -> dict[str, object]:
    """A column of ones, a pair of equal columns and one more."""
    a, b = 1 + design(rng, n, 2).T
    X = np.column_stack([np.ones(n), a, a, b])
    return {"X": X, "t": 4 + 2 * a - b + rng.normal(size=n), "X_new": rng.normal(size=(2, 4))}


@draws
def nearly_collinear(rng: np.random.Generator, n: int, d: int, tau: float) -> dict[str, object]:
    """With its column of ones, this X has a squared condition number between 1e7 and 1e8."""
    while True:
        X = np.sqrt(n) * conditioned(rng, n, d, 5e3)
        if well_posed(X, [tau], bias=True):
            weakest = np.linalg.svd(X, full_matrices=False)[0][:, -1]
            t = 3 + 2 * weakest + 0.1 * rng.normal(size=n)
            return {"tau": tau, "X": X, "t": t, "X_new": rng.normal(size=(3, d))}


# The scripts touch only fit, predict, w and bias, and change no array in place. {model} is the
# call that builds an estimator with a bias, and {plain} the one that builds it without.
FIT = """
model = {model}
model.fit(X, t) is model
model.w
model.bias
model.predict(X_new)
"""
FIT_PLAIN = FIT.replace("{model}", "{plain}")
SET_BIAS = """
model = {model}
model.fit(X, t)
model.predict(X_new)
model.bias = -2.5
model.predict(X_new)
model.bias = 0.0
model.predict(X_new)
model.w
"""
SET_PLAIN_BIAS = """
model = {plain}
model.fit(X, t)
model.bias = 4.0
model.predict(X_new)
model.fit(X2, t2) is model
model.w
model.bias
model.predict(X2)
"""
REFIT = """
model = {model}
model.fit(X, t)
model.predict(X)
model.fit(X2, t2) is model
model.w
model.bias
model.predict(X2)
"""
REFIT_AFTER_SET_BIAS = """
model = {model}
model.fit(X, t)
model.bias = 7.0
model.fit(X, t)
model.bias
model.predict(X_new)
model.fit(X, t2)
model.w
model.predict(X_new)
"""
TWO_MODELS = """
first = {model}
second = {other}
first.fit(X, t)
second.fit(X2, t2)
second.bias = 1.5
first.w
first.bias
first.predict(X_new)
second.w
second.predict(X_new)
"""
LINE = {"X": [[1], [2], [3]], "t": [3, 5, 7], "X_new": [[0], [5]]}


def for_ridge(script: str) -> str:
    return script.format(
        model="RidgeRegression(tau)",
        plain="RidgeRegression(tau, fit_bias=False)",
        other="RidgeRegression(3 * tau, fit_bias=False)",
    )


def for_least_squares(script: str) -> str:
    return script.format(
        model="LeastSquaresRegression()",
        plain="LeastSquaresRegression(fit_bias=False)",
        other="LeastSquaresRegression(fit_bias=False)",
    )


fit, fit_plain = for_ridge(FIT), for_ridge(FIT_PLAIN)
estimator = assignment.question("RidgeRegression", points=9)
estimator.visible("by hand", fit, LINE, tau=6.0)
estimator.visible("no bias", fit_plain, dataset(6, 2, tau=0.5, bias=False))
estimator.visible("a bias set by hand", for_ridge(SET_BIAS), dataset(7, 3, tau=2.0))
estimator.visible("fitting again", for_ridge(REFIT), dataset(5, 2, tau=1.5, second=(6, 2)))
estimator.hidden("more features than observations", fit, dataset(4, 9, tau=0.3, new=9))
estimator.hidden("square, a whole-number penalty", fit, dataset(5, 5, tau=4, new=5))
estimator.hidden(
    "no penalty, and fit_bias=True spelled out",
    FIT.format(model="RidgeRegression(tau, fit_bias=True)"),
    dataset(12, 4, tau=0),
)
estimator.hidden("one observation", fit, dataset(1, 3, tau=0.8)).scale(1.0)
estimator.hidden("one feature and one new row", fit, dataset(9, 1, tau=3.0, new=1))
estimator.hidden("constant and repeated columns", fit, awkward_columns(10), tau=0.6)
estimator.hidden("a column of ones, no bias", fit_plain, awkward_columns(8), tau=2.5)
# These weights nearly vanish, and a method that finds them with the bias errs on the bias's scale.
estimator.hidden("a very strong penalty", fit, dataset(15, 3, tau=1e5)).scale(5.0)
estimator.hidden("nearly collinear, a weak penalty", fit, nearly_collinear(16, 4, 1e-6))
estimator.hidden("far from the origin", fit, dataset(20, 3, tau=2.0, x_offset=25, t_offset=1e4))
estimator.hidden("many tiny features", fit_plain, dataset(40, 20, bias=False, x_unit=1e-10))
estimator.hidden("tiny targets", fit, dataset(10, 3, tau=1.2, t_unit=1e-10))
estimator.hidden("huge targets", fit, dataset(10, 3, tau=1.2, t_unit=1e10))
estimator.hidden(
    "tiny features, no bias", fit_plain, dataset(8, 3, tau=2e-20, bias=False, x_unit=1e-10)
)
estimator.hidden("tiny features, no penalty", fit_plain, dataset(7, 2, bias=False, x_unit=1e-10))
estimator.hidden(
    "huge and wide, no bias", fit_plain, dataset(3, 6, tau=4e20, bias=False, x_unit=1e10)
)
estimator.hidden(
    "a bias set by hand on a model without one",
    for_ridge(SET_PLAIN_BIAS),
    dataset(8, 3, tau=0.9, bias=False, second=(7, 3)),
)
estimator.hidden(
    "fitting again, in another shape", for_ridge(REFIT), dataset(9, 4, tau=0.7, second=(6, 2))
)
estimator.hidden(
    "fitting again after a bias set by hand",
    for_ridge(REFIT_AFTER_SET_BIAS),
    dataset(8, 2, tau=2.2, second=(8, 2)),
)
estimator.hidden("two models at once", for_ridge(TWO_MODELS), dataset(8, 3, tau=1.1, second=(8, 3)))

fit, fit_plain = for_least_squares(FIT), for_least_squares(FIT_PLAIN)
unpenalised = assignment.question("LeastSquaresRegression", points=3)
unpenalised.visible("by hand", fit, LINE)
unpenalised.visible("no bias", fit_plain, dataset(6, 2, bias=False))
unpenalised.visible(
    "fit_bias=True spelled out, then a bias set by hand",
    SET_BIAS.format(model="LeastSquaresRegression(fit_bias=True)"),
    dataset(8, 3),
)
unpenalised.hidden("several features", fit, dataset(20, 5, new=5))
unpenalised.hidden("a bias set by hand", for_least_squares(SET_BIAS), dataset(7, 2))
unpenalised.hidden("just enough observations", fit, dataset(4, 3, x_offset=0.5))
unpenalised.hidden("one of everything, no bias", fit_plain, dataset(1, 1, bias=False, new=1))
unpenalised.hidden("nearly collinear", fit, nearly_collinear(16, 4, 0.0))
unpenalised.hidden("far from the origin", fit, dataset(20, 2, x_offset=15, t_offset=1e4))
unpenalised.hidden("many tiny features", fit_plain, dataset(40, 20, bias=False, x_unit=1e-10))
unpenalised.hidden("tiny targets", fit, dataset(10, 3, t_unit=1e-10))
unpenalised.hidden("tiny features, no bias", fit_plain, dataset(9, 3, bias=False, x_unit=1e-10))
unpenalised.hidden("huge features, no bias", fit_plain, dataset(9, 3, bias=False, x_unit=1e10))
unpenalised.hidden(
    "a bias set by hand on a model without one",
    for_least_squares(SET_PLAIN_BIAS),
    dataset(8, 3, bias=False, second=(7, 3)),
)
unpenalised.hidden(
    "fitting again, in another shape", for_least_squares(REFIT), dataset(9, 4, second=(7, 2))
)
unpenalised.hidden(
    "fitting again after a bias set by hand",
    for_least_squares(REFIT_AFTER_SET_BIAS),
    dataset(8, 2, second=(8, 2)),
)
unpenalised.hidden(
    "two models at once", for_least_squares(TWO_MODELS), dataset(9, 3, second=(9, 3))
)


# select_lambda


def validation_errors(
    X: np.ndarray, t: np.ndarray, X_val: np.ndarray, t_val: np.ndarray, lambdas: np.ndarray
) -> np.ndarray:
    centre = X.mean(axis=0)
    U, s, Vt = np.linalg.svd(X - centre, full_matrices=False)
    W = (s * (U.T @ (t - t.mean())) / (s**2 + lambdas[:, None])) @ Vt
    return np.mean((W @ (X_val - centre).T + t.mean() - t_val) ** 2, axis=1)


def has_shape(errors: np.ndarray, shape: str) -> bool:
    """Whether errors, by ascending λ, have a clear winner and the shape that a case is about."""
    if len(errors) == 1:
        return True
    best, runner_up = np.argsort(errors)[:2]
    lead = 1 - errors[best] / errors[runner_up]
    if lead < 1.2 * MIN_LEAD:
        return False
    inside = 0 < best < len(errors) - 1
    steps = np.diff(errors)
    shapes = {
        "dip": inside,
        "dip, largest worst": inside and errors.argmax() == len(errors) - 1,
        "smallest wins": best == 0,
        "largest wins": best == len(errors) - 1,
        "close, runner-up above": inside and lead < 3 * MIN_LEAD and runner_up > best,
        "close, runner-up below": inside and lead < 3 * MIN_LEAD and runner_up < best,
        "false dip below": np.any(steps[:best] > 0),
        "false dip above": np.any(steps[best:] < 0),
    }
    return bool(shapes[shape])


@draws
def contest(
    rng: np.random.Generator,
    n: int,
    k: int,
    d: int,
    shape: str = "dip",
    grid: Sequence[float] = tuple(np.geomspace(0.1, 100, 13)),
    order: str = "shuffled",
    x_unit: float = 1.0,
    t_unit: float = 1.0,
    t_offset: float = 4.0,
) -> dict[str, object]:
    """n training and k validation rows. On a fine grid, another criterion picks another λ."""
    for _ in range(20_000):
        Z = rng.normal(size=(n + k, d))
        Z[n:] += 0.5
        X = x_unit * (Z * np.geomspace(0.4, 2.5, d) + rng.uniform(-2, 2, d))
        t = t_unit * (t_offset + Z @ rng.normal(size=d) + 1.5 * rng.normal(size=n + k))
        # Three digits are easy to read in feedback and hard to guess.
        lambdas = np.array([float(f"{lam * x_unit**2 * rng.uniform(1, 1.2):.3g}") for lam in grid])
        errors = validation_errors(X[:n], t[:n], X[n:], t[n:], lambdas)
        if has_shape(errors, shape) and well_posed(X[:n], lambdas, bias=True):
            break
    else:
        raise ValueError(f"no draw has the shape {shape!r}")
    if order == "repeated":
        lambdas = np.concatenate([lambdas, np.delete(lambdas, errors.argmin())[::3]])
    if order == "descending":
        lambdas = lambdas[::-1].copy()
    elif order != "ascending":
        lambdas = rng.permutation(lambdas)
    return {"X_train": X[:n], "t_train": t[:n], "X_val": X[n:], "t_val": t[n:], "lambdas": lambdas}


select = assignment.question("select_lambda", points=5)
select.visible(
    "by hand",
    X_train=[[1], [2], [3]],
    t_train=[3, 5, 7],
    X_val=[[0], [4]],
    t_val=[4, 6],
    lambdas=[0, 2, 6, 18],
)
select.visible("penalties in no order", contest(8, 5, 3, "dip, largest worst"))
select.visible("more features than observations", contest(4, 6, 5))
select.visible("targets far from zero", contest(9, 4, 2, order="ascending", t_offset=30))
select.hidden("many observations", contest(20, 15, 6))
select.hidden("the same shapes, other data", contest(20, 15, 6))
select.hidden("repeated penalties and square matrices", contest(5, 5, 5, order="repeated"))
select.hidden("one feature and one validation row", contest(8, 1, 1))
select.hidden(
    "zero among the penalties",
    contest(12, 6, 3, "smallest wins", grid=(0, 0.5, 2, 8), order="ascending"),
)
select.hidden(
    "strong penalties", contest(6, 8, 4, "largest wins", grid=(1, 10, 100, 1e4), order="ascending")
)
select.hidden("one candidate", contest(6, 3, 2, grid=(0.4,)))
select.hidden(
    "a close call, ascending", contest(9, 7, 4, "close, runner-up above", order="ascending")
)
select.hidden(
    "a close call, descending", contest(9, 7, 4, "close, runner-up below", order="descending")
)
select.hidden("two dips, ascending", contest(7, 5, 4, "false dip below", order="ascending"))
select.hidden("two dips, descending", contest(7, 5, 4, "false dip above", order="descending"))
select.hidden("small features and weak penalties", contest(8, 6, 3, x_unit=2e-3))
select.hidden("tiny targets", contest(10, 7, 4, order="ascending", t_unit=1e-10))
select.hidden("huge targets", contest(10, 7, 4, order="descending", t_unit=1e10))


# plot_path


@draws
def curves(
    rng: np.random.Generator, lambdas: Sequence[float], m: int, unit: float = 1.0
) -> dict[str, object]:
    coefs = unit * rng.normal(size=(len(lambdas), m))
    coefs[0] = -np.abs(coefs[0])
    return {"lambdas": np.array(lambdas, dtype=float), "coefs": coefs}


plot = assignment.question("plot_path", points=4, kind=Plot(new_figure=True))
plot.visible("by hand", lambdas=[0.1, 1, 10], coefs=[[4, -2], [2, -1.5], [0.5, -0.25]])
plot.visible("penalties in no order", curves([3, 0.02, 50, 0.4], 4))
plot.hidden("many weights, tiny values", curves([2e-10, 9e-9, 4e-11, 1e-9, 6e-10], 12, unit=1e-10))
plot.hidden("one weight and two penalties", curves([700, 0.05], 1))

assignment.number("concept_twins", points=1, within=0.01)
assignment.choice("concept_radius", points=1, options="abcd")
assignment.choice("concept_huge_penalty", points=1, options="abcd")
