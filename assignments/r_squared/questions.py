"""Evaluating a fit: error measures, residuals and held-out data."""

import numpy as np

from fitgrade.authoring import Assignment, Plot, Tuple, as_is, draws

assignment = Assignment("Evaluating a fit", number=4)

BY_HAND = {"t": [2, 4, 6, 8], "y": [3, 2, 7, 9]}


def standard_scores(rng: np.random.Generator, n: int) -> np.ndarray:
    """n values with mean 0 and standard deviation 1, so that a case controls both."""
    z = rng.normal(size=n)
    return (z - z.mean()) / z.std() if n > 1 else z


@draws
def fit(
    rng: np.random.Generator,
    n: int,
    *,
    mean: float = 1.5,
    noise: float = 0.5,
    bias: float = 0.2,
    t_scale: float = 1.0,
    y_scale: float = 1.0,
) -> dict[str, object]:
    """Targets of unit spread, and predictions whose bias separates the MSE from a variance."""
    t = mean + standard_scores(rng, n)
    y = t + bias + noise * rng.normal(size=n)
    return {"t": t_scale * t, "y": y_scale * y}


@draws
def fit_scoring(rng: np.random.Generator, n: int, score: float) -> dict[str, object]:
    """Targets and predictions with a chosen R²."""
    t = standard_scores(rng, n)
    return {"t": t, "y": t + np.sqrt(1 - score) * standard_scores(rng, n)}


@draws
def far_from_zero(rng: np.random.Generator, n: int, sign: int) -> dict[str, object]:
    """Targets of unit spread with a mean just inside ±1e8, which no float holds exactly."""
    z = rng.normal(size=n)
    t = sign * (1e8 - 10) + z / z.std()
    return {"t": t, "y": t + rng.normal(0.2, 0.5, size=n)}


@draws
def one_large_miss(rng: np.random.Generator, n: int) -> dict[str, object]:
    t = rng.normal(size=n)
    y = t + rng.normal(size=n)
    t[rng.integers(n)] += 500
    return {"t": t, "y": y}


@draws
def repeated_values(rng: np.random.Generator, n: int) -> dict[str, object]:
    """Few distinct values, with some predictions exact and at least one not."""
    levels = np.array([0.0, rng.uniform(1, 2), rng.uniform(-4, -3)])
    t = rng.permutation(np.resize(levels, n))
    y = np.where(np.arange(n) % 3 == 0, t, rng.choice(levels, size=n))
    y[-1] = 5.0
    return {"t": t, "y": y}


LARGE_TARGETS = {"t": [4e5, -5e5, 6e5], "y": [400_003, -500_004, 599_995]}
SPECK = 2.0**-36  # About 0.15 in units of 1e-10, and exact when squared.

for name, points, power in [("mse", 4, 2), ("rmse", 3, 1)]:
    error = assignment.question(name, points=points)
    error.visible("by hand", BY_HAND)
    error.visible("a noisy fit", fit(15))
    error.visible("residuals that cancel", t=[-1, 0, 2.5], y=[-3, 3, 1.5])
    error.hidden("one observation", fit(1, bias=3.0))
    error.hidden("many observations", fit(150))
    error.hidden("another fit of the same size", fit(15, noise=2.0))
    error.hidden("negative targets, predicted too low", fit(9, mean=-20.0, bias=-4.0))
    error.hidden("a perfect fit", t=[2, -3, 2, -3], y=[2, -3, 2, -3])
    error.hidden("zeros and repeated values", repeated_values(12))
    error.hidden("one large miss", one_large_miss(25))
    # Multiplying out the square is right, but cancels eleven digits here.
    error.hidden("small misses of large targets", LARGE_TARGETS).within(1e-3)
    error.hidden("tiny units", fit(10, t_scale=1e-10, y_scale=1e-10))
    error.hidden("a perfect fit in tiny units", t=[SPECK, 0], y=[SPECK, 0]).scale(SPECK**power)
    error.hidden("huge units", fit(10, t_scale=1e10, y_scale=1e10))
    error.hidden("huge predictions of tiny targets", fit(7, t_scale=1e-10, y_scale=1e10))

assignment.choice("concept_units", points=1, options="abcd")

# Constant targets have 1, 4 or 8 entries, so that every way of averaging them is exact.
r_squared = assignment.question("r_squared", points=9, uses=["mse", "rmse"])
r_squared.visible("by hand", BY_HAND)
r_squared.visible("a baseline of zero", BY_HAND, baseline=0)
r_squared.visible("a baseline of four", BY_HAND, baseline=4.0)
r_squared.visible("worse than the mean", fit(12, bias=3.0))
r_squared.visible("constant targets, predicted exactly", t=[2, 2, 2, 2], y=[2, 2, 2, 2])
r_squared.visible("constant targets, missed", t=[2, 2, 2, 2], y=[2, 1, 3, 2])
r_squared.hidden("the default baseline, spelled out", fit(12), baseline=None)
r_squared.hidden("a negative baseline", fit(30, mean=-1.0), baseline=-2.5)
r_squared.hidden("a baseline of 0.0", fit(9), baseline=0.0)
r_squared.hidden("worse than a whole-number baseline", fit(7, bias=-4.0), baseline=2)
r_squared.hidden("barely better than the mean", fit_scoring(10, score=np.pi * 1e-4))
r_squared.hidden("nearly perfect", fit(20, noise=1e-3, bias=1e-3))
r_squared.hidden("a perfect fit", t=[2, -3, 2, -3], y=[2, -3, 2, -3])
r_squared.hidden("constant predictions", fit(6), y=[0.5] * 6)
r_squared.hidden("a small spread in tiny units", fit(10, mean=1e7, t_scale=1e-17, y_scale=1e-17))
r_squared.hidden("huge units", fit(10, t_scale=1e10, y_scale=1e10), baseline=3e10)
r_squared.hidden("tiny targets, ordinary predictions", fit(8, t_scale=1e-10))
r_squared.hidden("a mean 1e8 times the spread", far_from_zero(37, sign=1))
r_squared.hidden("a negative mean 1e8 times the spread", far_from_zero(29, sign=-1))
r_squared.hidden("a baseline far from zero", fit(14, mean=-1e8), baseline=-1e8 + 0.7)
r_squared.hidden("one observation, missed", t=[3], y=[4])
r_squared.hidden("one observation, predicted", t=[3], y=[3])
r_squared.hidden("one observation and a baseline", fit(1, mean=6.0, bias=2.0), baseline=-1.0)
r_squared.hidden("constant targets, another baseline", fit(4), t=[2] * 4, baseline=5.0)
r_squared.hidden("targets equal to the baseline, missed", fit(4), t=[0] * 4, baseline=0)
r_squared.hidden("targets equal to the baseline, predicted", t=[0] * 4, y=[0] * 4, baseline=0.0)
r_squared.hidden("negative constant targets, predicted", t=[-4] * 8, y=[-4] * 8)
r_squared.hidden(
    "tiny constant targets, barely missed",
    t=np.full(4, 2.0**-33),
    y=np.array([1, 1, 1 + 1e-13, 1]) * 2.0**-33,
)
r_squared.hidden("constant targets, another constant predicted", t=[2] * 4, y=[3] * 4)
r_squared.hidden("constant targets, misses that cancel", t=[8] * 4, y=[6, 10, 10, 6])
r_squared.hidden(
    "worse than the mean, in tiny units",
    r_squared.rescaled("worse than the mean", t=1e-10, y=1e-10),
)

assignment.number("concept_constant", points=1, within=0.01)

plot = assignment.question("plot_residuals", points=5, kind=Plot(new_figure=True))
plot.visible("by hand", BY_HAND)
plot.visible("a noisy fit", fit(20, bias=1.0))
plot.hidden("one observation", fit(1, mean=6.0, bias=3.0))
plot.hidden("repeated predictions", repeated_values(12))
plot.hidden("tiny units, all predicted too high", fit(7, bias=4.0, t_scale=1e-10, y_scale=1e-10))


@draws
def fan(
    rng: np.random.Generator,
    n: int,
    *,
    start: float = -2.0,
    bias: float = 0.5,
    t_scale: float = 1.0,
    y_scale: float = 1.0,
) -> dict[str, object]:
    """Shuffled, unevenly spaced predictions with no ties, and noise that grows along them."""
    position = np.cumsum(rng.uniform(0.1, 1, size=n) ** 2)
    position *= 4 / position[-1]
    t = start + position + bias + (1 + position) * standard_scores(rng, n)
    order = rng.permutation(n)
    return {"t": t_scale * t[order], "y": y_scale * (start + position)[order]}


spread = assignment.question("residual_spread", points=7)
spread.visible("by hand", t=[0, 3, 5, 1, 2], y=[5, 1, 4, 2, 3], groups=2)
spread.visible("three groups by default", fan(12))
spread.visible("two observations to spare", fan(14), groups=4)
spread.hidden("the default, one observation to spare", fan(31))
spread.hidden("another fit of the same size", fan(12, start=-30.0))
spread.hidden("many uneven groups", fan(38), groups=8)
spread.hidden("one group", fan(9), groups=1)
spread.hidden("some groups of one", fan(8), groups=5)
spread.hidden("all alone, tiny units", fan(5, t_scale=1e-10, y_scale=1e-10), groups=5).scale(1e-10)
spread.hidden("one observation", fan(1), groups=1).scale(1.0)
spread.hidden("a large shared error", fan(17, bias=50.0), groups=3)
spread.hidden("repeated targets", fan(10), t=[1, 0, 1, 1, 0, 0, 1, 0, 1, 1])
spread.hidden("tiny units", fan(16, t_scale=1e-10, y_scale=1e-10), groups=2)
spread.hidden("huge units", fan(16, t_scale=1e10, y_scale=1e10), groups=4)
spread.hidden("tiny predictions of ordinary targets", fan(20, y_scale=1e-10))
spread.hidden("predictions far from zero", fan(30, start=1e7), groups=7)
spread.hidden(
    "two observations to spare, in tiny units",
    spread.rescaled("two observations to spare", t=1e-10, y=1e-10),
)


@draws
def samples(
    rng: np.random.Generator,
    n_train: int,
    n_test: int,
    degrees: list[int],
    *,
    centre: float = 0.0,
    width: float = 1.0,
    reach: float = 1.0,
    copies: int = 1,
    offset: float = 1.0,
    t_scale: float = 1.0,
) -> dict[str, object]:
    """A noisy sine, with cond(Φ) ≤ 1e4. Test inputs range `reach` times as far as training ones."""
    # Points that crowd towards both ends keep high degrees well conditioned.
    for _ in range(1000):
        angles = np.pi * (np.arange(n_train) + rng.uniform(0.2, 0.8, size=n_train)) / n_train
        u_train = rng.permutation(np.repeat(np.cos(angles), copies))
        if np.linalg.cond(np.vander(centre + width * u_train, max(degrees) + 1)) <= 1e4:
            break
    else:
        raise ValueError("These degrees need cond(Φ) above 1e4 on this interval.")
    u_test = rng.uniform(-reach, reach, size=n_test)

    def targets(u: np.ndarray) -> np.ndarray:
        return t_scale * (offset + np.sin(3 * u) + 0.4 * rng.normal(size=len(u)))

    return {
        "x_train": centre + width * u_train,
        "t_train": targets(u_train),
        "x_test": centre + width * u_test,
        "t_test": targets(u_test),
        "degrees": as_is(degrees),
    }


curve = assignment.question("complexity_curve", points=9, kind=Tuple(("train", "test")))
curve.visible(
    "by hand",
    x_train=[0, 1, 2],
    t_train=[1, 3, 2],
    x_test=[3, 4],
    t_test=[3, 4],
    degrees=as_is([0, 1, 2]),
)
curve.visible("a noisy sine", samples(15, 10, [1, 3, 5]))
curve.visible("degrees unsorted and repeated", samples(12, 12, [3, 0, 2, 3]))
curve.hidden("another sample of the same size", samples(15, 10, [1, 3, 5]))
curve.hidden("one degree, more test points than training points", samples(8, 25, [2]))
curve.hidden("descending degrees, one test point", samples(10, 1, [4, 2, 1, 0])).scale(1.0)
curve.hidden("one training point", samples(1, 6, [0])).scale(1.0)
curve.hidden("as many weights as training points", samples(5, 9, [1, 4, 0, 1]))
curve.hidden("repeated inputs", samples(5, 7, [0, 4, 2], copies=3))
curve.hidden("test inputs beyond the training range", samples(14, 12, [2, 1, 3], reach=2.0))
curve.hidden("negative targets far from zero", samples(12, 8, [0, 3, 1], offset=-200.0))
curve.hidden("tiny targets", samples(12, 8, [2, 0, 3], t_scale=1e-10))
curve.hidden("huge targets", samples(12, 8, [1, 4], t_scale=1e10))
# Here cond(Φ) is nearly 1e4, so a right method that forms ΦᵀΦ may err by eps · 1e8, even on a draw
# where the alternatives happen not to. Scaling alone, as in the last case, costs them less.
curve.hidden("high degrees", samples(24, 15, [11, 2, 10])).within(1e-6)
curve.hidden("inputs far from zero", samples(16, 9, [2, 1], centre=7.5)).within(1e-6)
curve.hidden("inputs close together", samples(6, 8, [1, 0], width=1.6e-4))

assignment.choice("concept_extra_column", points=1, options="abcd")
