"""The lasso: soft-thresholding, coordinate descent and the path."""

from collections.abc import Callable, Sequence

import numpy as np

from fitgrade.authoring import Assignment, Limits, Sparse, draws

from ..matrices import orthonormal

assignment = Assignment("The lasso and soft-thresholding", number=6, limits=Limits(seconds=20))

# The notebook's running example. Its solution is (2, 0) at λ = 3 and (10/3, -2/3) at λ = 1.
BY_HAND = {"Phi": [[1, 0], [1, 1], [0, 1]], "t": [4, 3, -2]}


@draws
def values(rng: np.random.Generator, shape: Sequence[int], lam: float) -> dict[str, object]:
    """Entries above, below and inside the threshold, as many of the three as fit."""
    centres = np.resize([-2.5, 0.5, 1.6, -0.5, 4.0], int(np.prod(shape)))
    z = rng.permutation(centres + rng.uniform(-0.4, 0.4, centres.size))
    return {"z": lam * z.reshape(shape), "lam": lam}


@draws
def number(rng: np.random.Generator, low: float, high: float) -> dict[str, object]:
    return {"z": float(rng.uniform(low, high))}


@draws
def near_threshold(rng: np.random.Generator, lam: float) -> dict[str, object]:
    excess = rng.uniform(0.5, 3, 6) * [1, 1, -1, -1, 1, 1]
    return {"z": (lam + excess) * [1, -1, 1, -1, 1, -1], "lam": lam}


soft = assignment.question("soft_threshold", points=5)
soft.visible("by hand", z=[3, -0.5, -4, 1, 0], lam=1.0)
soft.visible("a single number", z=-2.75, lam=0.5)
soft.visible("a matrix", values((2, 3), 1.7))
soft.visible("a threshold of zero", z=[0.3, 0, -1.25], lam=0.0)
soft.hidden("a positive number", number(2, 5), lam=0.7)
soft.hidden("a number inside the threshold", number(-0.9, -0.1), lam=1.3).scale(1.0)
soft.hidden("a Python int", z=-7, lam=2.4)
soft.hidden("an integer threshold", values((2, 3), 2))
soft.hidden("an array of one entry", values((1,), 0.6))
soft.hidden("three axes, one of length 1", values((3, 1, 4), 0.3))
soft.hidden("a square matrix", values((4, 4), 1.1))
soft.hidden("zeros, repeats and ties with the threshold", z=[0, 0.7, -0.7, 2.3, 2.3, -1], lam=0.7)
soft.hidden("no threshold on tiny values", values((7,), 1e-10), lam=0)
soft.hidden("everything scaled by 1e-10", values((9,), 1e-10))
soft.hidden("just beyond a tiny threshold", z=[1.003e-10, -2.7e-10, -1.0004e-10], lam=1e-10)
soft.hidden("everything scaled by 1e10", values((9,), 1e10))
soft.hidden("just either side of a large threshold", near_threshold(1e6))
soft.hidden("a matrix, in tiny units", soft.rescaled("a matrix", z=1e-10, lam=1e-10))


@draws
def point(
    rng: np.random.Generator,
    n: int,
    m: int,
    phi_scale: float = 1.0,
    t_scale: float = 1.0,
    offset: float = 0.0,
) -> dict[str, object]:
    """Weights of both signs, and a λ that makes the penalty comparable to the data term."""
    w = rng.uniform(0.3, 2, m) * np.resize([-1, 1], m)
    return {
        "w": w * t_scale / phi_scale,
        "Phi": phi_scale * (offset + rng.normal(size=(n, m))),
        "t": t_scale * (offset + rng.normal(size=n)),
        "lam": float(rng.uniform(1.5, 3) * phi_scale * t_scale),
    }


objective = assignment.question("lasso_objective", points=4)
objective.visible("by hand", BY_HAND, w=[2, -1], lam=1.5)
objective.visible("more weights", point(7, 4))
objective.visible("more columns than rows", point(2, 5))
objective.hidden("the same shapes, other numbers", point(7, 4))
objective.hidden("a square matrix and an integer λ", point(5, 5), lam=3)
objective.hidden("one row and one column", point(1, 1))
objective.hidden("one row", point(1, 4))
objective.hidden("one column", point(6, 1))
objective.hidden("no penalty", point(9, 3), lam=0.0)
objective.hidden("all weights zero", point(8, 3), w=[0, 0, 0])
objective.hidden("a column of ones", point(3, 2), Phi=[[1, -0.4], [1, 1.7], [1, 0.6]])
objective.hidden("data far from the origin", point(20, 6, offset=1e3))
objective.hidden("targets scaled by 1e-10", point(8, 3, t_scale=1e-10))
objective.hidden("targets scaled by 1e10", point(8, 3, t_scale=1e10))
objective.hidden("columns scaled by 1e-10", point(8, 3, phi_scale=1e-10))
objective.hidden("columns scaled by 1e10", point(8, 3, phi_scale=1e10))


@draws
def strongest(
    rng: np.random.Generator,
    n: int,
    m: int,
    index: int,
    sign: int,
    phi_scale: float = 1.0,
    t_scale: float = 1.0,
    offset: float = 0.0,
    zero_column: int | None = None,
) -> dict[str, object]:
    """Data whose largest overlap with t is in column `index`, and has this sign."""
    Phi, t = offset + rng.normal(size=(n, m)), offset + rng.normal(size=n)
    best = int(np.abs(Phi.T @ t).argmax())
    Phi[:, [index, best]] = Phi[:, [best, index]]
    Phi[:, index] *= 1.3 * sign * np.sign(Phi[:, index] @ t)
    if zero_column is not None:
        Phi[:, zero_column] = 0
    return {"Phi": phi_scale * Phi, "t": t_scale * t}


largest = assignment.question("lambda_max", points=4)
largest.visible("by hand", BY_HAND)
largest.visible("a negative overlap is the strongest", strongest(8, 4, index=2, sign=-1))
largest.visible("a square matrix", strongest(3, 3, index=1, sign=1))
largest.visible("every overlap is negative", Phi=[[1, 2, 0.5], [3, 1, 2]], t=[-1.5, -0.6])
largest.hidden("the same shapes, other numbers", strongest(8, 4, index=3, sign=1))
largest.hidden("more columns than rows", strongest(4, 11, index=10, sign=-1))
largest.hidden("square, with the first column strongest", strongest(5, 5, index=0, sign=-1))
largest.hidden("one row and one column", strongest(1, 1, index=0, sign=-1))
largest.hidden("one row", strongest(1, 4, index=1, sign=1))
largest.hidden("a zero column", strongest(9, 4, index=2, sign=-1, zero_column=0))
largest.hidden("a column of ones", Phi=[[1, -0.4], [1, 0.7], [1, 0.2]], t=[2.31, 1.9, 3.4])
largest.hidden("all targets zero", strongest(6, 3, index=0, sign=1), t=[0] * 6)
largest.hidden("data far from the origin", strongest(20, 5, index=1, sign=1, offset=1e6))
largest.hidden("columns scaled by 1e-10", strongest(7, 3, index=1, sign=-1, phi_scale=1e-10))
largest.hidden("everything scaled by 1e-10", strongest(7, 3, 0, 1, phi_scale=1e-10, t_scale=1e-10))
largest.hidden("everything scaled by 1e10", strongest(7, 3, 2, -1, phi_scale=1e10, t_scale=1e10))
largest.hidden("a square matrix, in tiny units", largest.rescaled("a square matrix", Phi=1e-10))


@draws
def step(
    rng: np.random.Generator,
    n: int,
    m: int,
    j: int,
    pull: float,
    phi_scale: float = 1.0,
    t_scale: float = 1.0,
    column_scale: float = 1.0,
    column: Sequence[float] | None = None,
    lam: float = 2.5,
    equal_weights: bool = False,
) -> dict[str, object]:
    """A point where column j's overlap with the partial residual is about `pull` times λ."""
    Phi = rng.uniform(0.3, 2, (n, m)) * rng.choice([-1, 1], (n, m))
    if column is not None:
        Phi[:, j] = column
    w, t = rng.uniform(0.5, 2, m) * np.resize([1, -1], m), rng.normal(size=n)
    if equal_weights:
        w[:] = w[j]
    own = Phi[:, j].copy()
    overlap = own @ (t - Phi @ w + w[j] * own)
    t += own * (pull * rng.uniform(0.9, 1.1) * lam - overlap) / (own @ own)
    Phi[:, j] *= column_scale
    if column_scale:
        w[j] /= column_scale
        lam *= column_scale
    return {
        "w": w * t_scale / phi_scale,
        "j": j,
        "Phi": phi_scale * Phi,
        "t": t_scale * t,
        "lam": lam * phi_scale * t_scale,
    }


update = assignment.question("coordinate_update", points=7)
update.visible("by hand", BY_HAND, w=[2, -1], j=0, lam=1.0)
update.visible("a negative result", step(6, 4, j=2, pull=-3))
update.visible("inside the threshold", step(5, 3, j=1, pull=0.6)).scale(1.0)
update.visible("a zero column", step(4, 3, j=1, pull=3, column_scale=0)).scale(1.0)
update.hidden("the same shapes, other numbers", step(6, 4, j=2, pull=4))
update.hidden("the last of many equal weights", step(3, 9, j=8, pull=-2, equal_weights=True))
update.hidden("a square matrix and an integer λ", step(5, 5, j=0, pull=3, lam=2), lam=2)
update.hidden("one row and one column", step(1, 1, j=0, pull=-2))
update.hidden("no penalty", step(7, 3, j=1, pull=-2), lam=0.0)
update.hidden("starting from zero", step(7, 1, j=0, pull=2), w=[0])
update.hidden("a weight that is switched off", step(8, 4, j=3, pull=-0.8)).scale(1.0)
update.hidden("a zero column and no penalty", step(5, 3, 0, 3, column_scale=0), lam=0).scale(1.0)
update.hidden("a column that sums to zero", step(4, 3, j=1, pull=3, column=[1, -2, 0, 1]))
update.hidden("a column with no positive entry", step(4, 3, j=2, pull=-3, column=[0, -1, -2, 0]))
update.hidden(
    "one column scaled by 1e-10",
    step(4, 3, j=1, pull=3, column=[0.3, -0.5, 0.2, 0.4], column_scale=1e-10),
)
update.hidden("all columns scaled by 1e10", step(8, 4, j=2, pull=-3, phi_scale=1e10))
update.hidden("targets scaled by 1e10", step(8, 4, j=0, pull=2, t_scale=1e10))
update.hidden("everything scaled by 1e-10", step(8, 4, 3, -2, phi_scale=1e-10, t_scale=1e-10))
update.hidden(
    "a negative result, in tiny units",
    update.rescaled("a negative result", Phi=1e-10, t=1e-10, lam=1e-20),
)

assignment.choice("concept_units", points=2, options="abc")

Problem = tuple[np.ndarray, np.ndarray, np.ndarray]  # Phi, t and the values of λ

# Every submission repeats these solves, so most problems must settle within a few sweeps.
QUICK = range(1, 16)


def descend(Phi: np.ndarray, t: np.ndarray, lam: float, most: int) -> tuple[np.ndarray, int]:
    """Plain cyclic descent: the weights and the sweeps taken, or `most` if it has not settled."""
    gram, overlaps, w = Phi.T @ Phi, Phi.T @ t, np.zeros(Phi.shape[1])
    columns = np.flatnonzero(np.diag(gram)).tolist()
    for sweeps in range(1, most):
        before = w.copy()
        for j in columns:
            rho = overlaps[j] - gram[j].dot(w) + gram[j, j] * w[j]
            w[j] = (rho - min(max(rho, -lam), lam)) / gram[j, j]
        if np.abs(w - before).max() <= 1e-10:
            return w, sweeps
    return w, most


def is_clear_cut(Phi: np.ndarray, t: np.ndarray, lam: float, w: np.ndarray) -> bool:
    """Whether the optimum is unique, of a promised size, and keeps w's signs within 0.2% of λ."""
    active, signs = Phi[:, w != 0], np.sign(w[w != 0])
    if signs.size and (
        not 0.101 < np.abs(w).max() < 990 or np.linalg.matrix_rank(active) < signs.size
    ):
        return False
    # A pattern of signs is optimal on an interval of λ, so the two ends settle it.
    for nearby in (0.998 * lam, 1.002 * lam):
        weights = np.linalg.solve(active.T @ active, active.T @ t - nearby * signs)
        overlaps = Phi[:, w == 0].T @ (t - active @ weights)
        if np.any(weights * signs <= 0) or np.any(np.abs(overlaps) >= nearby):
            return False
    return True


def within_terms(
    draw: Callable[[], Problem], sweeps: range, scale: float = 1.0, least_active: int = 0
) -> dict[str, object]:
    """Redraw until every λ meets the question's terms, and the slowest takes `sweeps`."""
    for _ in range(2000):
        Phi, t, lambdas = draw()
        Phi, t, lambdas = scale * Phi, scale * t, scale**2 * lambdas
        solved = [descend(Phi, t, lam, sweeps.stop) for lam in lambdas]
        if (
            max(taken for _, taken in solved) in sweeps
            and max(np.count_nonzero(w) for w, _ in solved) >= least_active
            and all(
                is_clear_cut(Phi, t, lam, w) for lam, (w, _) in zip(lambdas, solved, strict=True)
            )
        ):
            return {"Phi": Phi, "t": t, "lam": float(lambdas[0]), "lambdas": lambdas}
    raise ValueError(f"No draw met the lasso's terms in {sweeps.start} to {sweeps[-1]} sweeps.")


def correlated(rng: np.random.Generator, n: int, m: int, cosine: float) -> np.ndarray:
    """Columns of unequal lengths, with this cosine between any two."""
    mixing = np.linalg.cholesky((1 - cosine) * np.eye(m) + cosine).T
    return orthonormal(rng, n, m) @ mixing * rng.uniform(2, 3, m)


@draws
def planted(
    rng: np.random.Generator,
    n: int,
    weights: Sequence[float],
    lam: float = 1.5,
    cosine: float = 0.2,
    sweeps: range = QUICK,
    scale: float = 1.0,
    zero_columns: Sequence[int] = (),
    also: Sequence[float] = (),
) -> dict[str, object]:
    """A problem whose solution at `lam` is near `weights`. A path goes on to the λs in `also`."""

    def draw() -> Problem:
        m = len(weights)
        Phi, w = correlated(rng, n, m, cosine), rng.uniform(0.85, 1.15, m) * weights
        # Any residual with these overlaps satisfies the optimality conditions at w.
        overlaps = lam * np.where(w == 0, rng.uniform(-0.9, 0.9, m), np.sign(w))
        noise = 0.3 * rng.normal(size=n)
        t = Phi @ (w + np.linalg.solve(Phi.T @ Phi, overlaps - Phi.T @ noise)) + noise
        for j in zero_columns:
            Phi = np.insert(Phi, j, 0.0, axis=1)
        return Phi, t, np.array([lam, *also], dtype=float)

    return within_terms(draw, sweeps, scale)


@draws
def below_lambda_max(
    rng: np.random.Generator,
    n: int,
    m: int,
    fractions: Sequence[float],
    size: float = 5.0,
    least_active: int = 0,
    sweeps: range = QUICK,
    scale: float = 1.0,
) -> dict[str, object]:
    """Random targets of this size, with each λ a fraction of the least that gives all zeros."""

    def draw() -> Problem:
        Phi = correlated(rng, n, m, 0.2) if n >= m else rng.normal(size=(n, m))
        t = size * rng.normal(size=n)
        return Phi, t, np.abs(Phi.T @ t).max() * np.array(fractions)

    return within_terms(draw, sweeps, scale, least_active)


@draws
def rotated(
    rng: np.random.Generator,
    n: int,
    Phi: Sequence[Sequence[float]],
    t: Sequence[float],
    lambdas: Sequence[float],
) -> dict[str, object]:
    """A designed problem, turned and stretched so that its solutions keep their signs."""

    def draw() -> Problem:
        turn, stretch = orthonormal(rng, n, len(t)), rng.uniform(1, 3)
        return turn @ np.array(Phi), stretch * turn @ np.array(t), stretch * np.array(lambdas)

    return within_terms(draw, range(1, 80))


@draws
def with_ones(rng: np.random.Generator, n: int, lambdas: Sequence[float]) -> dict[str, object]:
    """A first column of ones, and targets with an offset of several hundred."""

    def draw() -> Problem:
        x = rng.normal(size=(n, 2))
        Phi = np.column_stack([np.ones(n), x - x.mean(axis=0) + 0.1])
        t = Phi @ np.array([rng.uniform(600, 900), -20, 0]) + 0.1 * rng.normal(size=n)
        return Phi, t, np.array(lambdas)

    return within_terms(draw, QUICK)


# Wiping weights under 1e-4, or even under 1e-6, misses these by more than the stated accuracy.
TINY_WEIGHTS = planted(9, [0.12, -4e-5, 6e-7, 0], lam=1e-5)

solver = assignment.question("lasso", points=10, kind=Sparse(), accuracy=1e-6)
solver.visible("by hand", BY_HAND, lam=3.0)
solver.visible("two of four weights active", planted(8, [-2, 1, 0, 0]))
solver.visible("a zero column", planted(5, [-1.5, -0.7], zero_columns=[0]))
solver.visible(
    "strongly correlated columns", planted(6, [0.6, 1.5], cosine=0.96, sweeps=range(220, 320))
)
solver.hidden("the same shapes, other numbers", planted(8, [0, -1, 0.5, 2], lam=2), lam=2)
solver.hidden("one row and one column", planted(1, [-3]))
solver.hidden("a square matrix and negative weights", planted(4, [-3, 0, -1, -2]))
solver.hidden(
    "more columns than rows", below_lambda_max(4, 7, [0.1], least_active=4, sweeps=range(1, 80))
)
solver.hidden("many columns", planted(30, [0, 1, -2, 0, 0, 0.4] * 3, sweeps=range(1, 30)))
solver.hidden("several zero columns", planted(7, [2, -1], zero_columns=[0, 2, 4]))
solver.hidden(
    "all targets zero, with tol and max_iter given",
    planted(5, [1, 1]),
    t=[0] * 5,
    tol=1e-10,
    max_iter=10_000,
)
solver.hidden("λ above lambda_max", below_lambda_max(6, 3, [1.01]))
solver.hidden("λ just below lambda_max", below_lambda_max(6, 3, [0.997], size=500))
solver.hidden("tiny weights that are not zero", TINY_WEIGHTS)
solver.hidden("a column of ones and a large offset", with_ones(12, [6.0]))
solver.hidden(
    "a useful column that is orthogonal to t", rotated(5, [[1, 0.6], [0, 1]], [0, 4], [0.4])
)
solver.hidden(
    "a column that is half of another",
    rotated(6, [[0.5, 1, 0.2], [0, 0, 1]], [5, -3], [0.8]),
)
solver.hidden("moves that cancel in a sweep", rotated(4, [[1, 0.6], [0, 0.8]], [3, -4.5], [1]))
# Small weights expose a loose stopping rule. A measured tolerance would exceed the stated 1e-6.
solver.hidden(
    "slow convergence on correlated columns",
    planted(7, [0.1, 0.11, -0.11], lam=0.02, cosine=0.983, sweeps=range(660, 800)),
).within(1e-6)
solver.hidden("everything scaled by 1e-10", planted(8, [1, 0, -2], scale=1e-10))
solver.hidden("everything scaled by 1e10", planted(8, [0, -1, 2], scale=1e10))
solver.hidden(
    "two of four weights active, in tiny units",
    solver.rescaled("two of four weights active", Phi=1e-10, t=1e-10, lam=1e-20),
)

assignment.choice("concept_twins", points=2, options="abcd")

path = assignment.question("lasso_path", points=5, kind=Sparse(), accuracy=1e-6)
path.visible("by hand", BY_HAND, lambdas=[3, 8, 1])
path.visible("λ in rising order", below_lambda_max(7, 3, [0.1, 0.6], least_active=2))
path.visible("a single λ", planted(6, [1, 0, -2]))
path.hidden("the same shapes, falling λ", below_lambda_max(7, 3, [0.7, 0.1], least_active=2))
path.hidden(
    "shuffled and repeated λ, one above lambda_max",
    below_lambda_max(6, 2, [0.4, 1.5, 0.05, 0.4, 0.8], least_active=2),
)
path.hidden("every size is 1", planted(1, [2]))
path.hidden("one column", below_lambda_max(5, 1, [0.5, 0.2, 0.8]))
path.hidden("square in every way", below_lambda_max(3, 3, [0.5, 0.1, 0.8], least_active=2))
path.hidden(
    "more columns than rows",
    below_lambda_max(3, 5, [0.3, 0.7], least_active=2, sweeps=range(1, 20)),
)
path.hidden("a zero column", planted(6, [-2, -1], zero_columns=[2], also=[4.0]))
path.hidden("tiny weights that are not zero", TINY_WEIGHTS)
path.hidden("a column of ones and a large offset", with_ones(10, [4.0, 900.0]))
path.hidden(
    "a weight that leaves as λ falls",
    rotated(5, [[1, 1.3, 0], [1, 0, 1.3], [1, 0, 0]], [4, 3, -0.5], [0.5, 5.5]),
)
path.hidden(
    "slow convergence on correlated columns",
    planted(6, [-0.1, -0.11, 0.11], lam=0.02, cosine=0.983, sweeps=range(660, 800), also=[30.0]),
).within(1e-6)
path.hidden("everything scaled by 1e-10", planted(6, [1, -2], scale=1e-10, also=[0.5]))
path.hidden("everything scaled by 1e10", planted(6, [-2, 0], scale=1e10, also=[3.0]))

assignment.number("concept_alpha", points=1, within=1e-3)
