"""Rank deficiency: detect dependent columns, and fit in spite of them.

No exact singular value of a graded matrix may lie within a factor of 10 of the threshold.
Dependent columns are therefore exact in float64, and are only ever scaled by powers of two.
"""

import numpy as np

from fitgrade.authoring import Assignment, Basis, draws

from ..matrices import conditioned, orthonormal, with_spectrum

assignment = Assignment("Rank deficiency", number=3)

EPS = float(np.finfo(float).eps)
HUGE, TINY = 2.0**39, 2.0**-39  # The powers of two just inside 1e12 and 1e-12.
WORST = 9.9e9  # Rounding the entries cannot push this condition number past 1e10.
MARGIN = 12  # The promised factor of 10, with room for rounding the entries.

Inputs = dict[str, object]


def on_grid(values: np.ndarray, bits: int) -> np.ndarray:
    """The nearest multiples of 2**-bits, whose spare digits make short sums exact."""
    return np.round(values * 2.0**bits) / 2.0**bits


def with_targets(
    rng: np.random.Generator, Phi: np.ndarray, reachable: bool = False, t_scale: float = 1.0
) -> Inputs:
    """Phi and targets, which leave a residual unless they have to be in the column space."""
    n, m = Phi.shape
    size = np.linalg.norm(Phi, 2) or 1.0
    t = Phi @ rng.normal(size=m) / size
    if not reachable:
        # In proportion to the signal, so that the weights are never zero by cancellation.
        t = t + 0.5 * (np.linalg.norm(t) or 1.0) * orthonormal(rng, n, 1)[:, 0]
    return {"Phi": Phi, "t": t_scale * t}


@draws
def independent(
    rng: np.random.Generator, n: int, m: int, cond: float = 7.3, scale: float = 1.0
) -> Inputs:
    """Rank min(n, m)."""
    return with_targets(rng, scale * conditioned(rng, n, m, cond), reachable=cond > 100)


@draws
def dependent(
    rng: np.random.Generator,
    n: int,
    columns: str,
    cond: float = 3.0,
    scale: float = 1.0,
    t_scale: float = 1.0,
) -> Inputs:
    """One column per letter: n(ew), c(opy), m(ultiple), s(um of all new ones so far), z(ero)."""
    rank = columns.count("n")
    mixing = np.zeros((rank, len(columns)))
    seen = 0
    for j, letter in enumerate(columns):
        if letter == "n":
            mixing[seen, j] = 1.0
            seen += 1
        elif letter in "cm":
            mixing[rng.integers(seen), j] = 1.0 if letter == "c" else -1.5
        elif letter == "s":
            mixing[:seen, j] = rng.choice([-1.0, -0.75, 0.5, 1.25], size=seen)
    while True:
        Phi = on_grid(conditioned(rng, n, rank, cond), 46) @ mixing
        singular = np.linalg.svd(Phi, compute_uv=False)
        if singular[0] < WORST * singular[rank - 1]:
            return with_targets(rng, scale * Phi, reachable=cond > 100, t_scale=t_scale)


@draws
def spectrum(rng: np.random.Generator, n: int, m: int, singular: list[float]) -> Inputs:
    return with_targets(rng, with_spectrum(rng, n, m, singular))


@draws
def twins(rng: np.random.Generator, n: int, level: float, wide: bool = False) -> Inputs:
    """Two nearly equal columns (or rows), whose second singular value is `level` thresholds.

    The entries are all near 1, which keeps the largest entry far below the largest singular value.
    """
    first = rng.uniform(0.9, 1.1, size=n)
    across = np.linalg.qr(np.column_stack([first, rng.normal(size=n)]))[0][:, 1]
    if wide:
        # Rows that part only in the last column leave every prefix clear of its threshold too.
        across = np.eye(n)[-1]
    second = first + 2 * level * n * EPS * np.linalg.norm(first) * across
    Phi = np.column_stack([first, second])
    return with_targets(rng, Phi.T.copy() if wide else Phi)


@draws
def indicators(rng: np.random.Generator, a: int, b: int) -> Inputs:
    """An intercept and every level of two categories, in all combinations twice."""
    rows = rng.permutation(2 * a * b)
    Phi = np.column_stack([np.ones(len(rows)), np.eye(a)[rows % a], np.eye(b)[rows // a % b]])
    return with_targets(rng, Phi)


@draws
def uneven(rng: np.random.Generator, n: int, sizes: list[float]) -> Inputs:
    """Well separated columns, each in units of its own."""
    return with_targets(rng, conditioned(rng, n, len(sizes), 2.0) * sizes)


@draws
def offset(rng: np.random.Generator, n: int, mean: float) -> Inputs:
    """An intercept and two independent features, one of them far from zero."""
    features = np.sqrt(n) * np.linalg.qr(np.column_stack([np.ones(n), rng.normal(size=(n, 2))]))[0]
    Phi = np.column_stack([np.full(n, mean), mean + features[:, 1], mean * features[:, 2]])
    return with_targets(rng, Phi, reachable=True)


@draws
def chain(rng: np.random.Generator, n: int) -> Inputs:
    """Numerically singular, although no pivot of an elimination or of a plain QR is small."""
    step = rng.uniform(2000, 4000, size=n - 1)
    return with_targets(rng, np.eye(n) - np.diag(step, k=1))


@draws
def close_pair(rng: np.random.Generator, n: int, bits: int, scale: float = 1.0) -> Inputs:
    """Columns a, a + d / 2**bits, a again and a new one: all of one size."""
    a, d, new = on_grid(orthonormal(rng, n, 3), 10).T
    return {"Phi": scale * np.column_stack([a, a + d / 2.0**bits, a, new])}


@draws
def two_near_misses(rng: np.random.Generator, n: int) -> Inputs:
    """Columns a, a + d / 2**30, d + e / 2**30 and a new one.

    The third lies 1e-9 from the span of the first two, yet adds a singular value under 1e-18.
    A test of what is left over is therefore wrong in exact arithmetic, and not through rounding.
    """
    a, d, e, new = on_grid(orthonormal(rng, n, 4), 10).T
    return {"Phi": np.column_stack([a, a + d / 2.0**30, d + e / 2.0**30, new])}


# An intercept and an indicator for each of two groups.
TRAP = [[1, 1, 0], [1, 1, 0], [1, 1, 0], [1, 0, 1], [1, 0, 1], [1, 0, 1]]
BELOW = 1 / MARGIN
# Enough columns to tell max(N, M) from N * M across the gap.
BARELY_INVERTIBLE = spectrum(16, 16, [TINY] * 15 + [TINY * MARGIN * 16 * EPS])

rank = assignment.question("numerical_rank", points=8, bans=("matrix_rank",))
rank.visible("by hand: an intercept and two indicators", Phi=TRAP)
rank.visible("wide, with dependent rows in huge units", dependent(8, "ncnsssmssn", scale=HUGE))
rank.visible("independent columns in tiny units", independent(8, 4, scale=TINY))
rank.visible("nearly dependent, yet above the threshold", spectrum(8, 3, [1, 1e-9, 1e-13]))
rank.visible("a given rtol", spectrum(6, 4, [5000, 2000, 3, 1e-4]), rtol=0.01)
rank.visible("all zeros", Phi=np.zeros((3, 2)))
rank.hidden("one entry", Phi=[[-3e-12]])
rank.hidden("one row", independent(1, 5))
rank.hidden("a single column of zeros", Phi=np.zeros((4, 1)))
rank.hidden("dependent columns in huge units", dependent(24, "nnsncnsnm", scale=HUGE))
rank.hidden("ill-conditioned in tiny units", dependent(24, "nznnsnnnn", cond=1e9, scale=TINY))
rank.hidden("square, with rtol=None", dependent(12, "zncnnsnnsnnn"), rtol=None)
rank.hidden("small, just above the threshold", twins(3, MARGIN))
rank.hidden("square and tiny, just above the threshold", BARELY_INVERTIBLE)
rank.hidden("very tall, just below the threshold", twins(500, BELOW))
rank.hidden("very wide, just below the threshold", twins(500, BELOW, wide=True))
rank.hidden("many columns, just below the threshold", spectrum(60, 10, [1] * 9 + [4 * EPS]))
# Only with well over 100 equal singular values is the Frobenius norm across the gap from σ_max.
rank.hidden("large, just above the threshold", Phi=np.diag([1] * 129 + [10.5 * 130 * EPS]))
rank.hidden("one negligible column", uneven(16, [1, 1e-18, 1e-6, 1]))
rank.hidden("a large offset", offset(15, 1e8))
rank.hidden("singular without a small pivot", chain(8))
rank.hidden("values on both sides of rtol", spectrum(30, 5, [1e-3, 1e-4, 1.2e-8, 8e-11]), rtol=1e-6)
rank.hidden("an rtol below the default", twins(500, BELOW), rtol=5e-16)
rank.hidden("an integer rtol above one", independent(5, 3), rtol=20)
rank.hidden(
    "the example by hand, in tiny units",
    rank.rescaled("by hand: an intercept and two indicators", Phi=TINY),
)

deficient = assignment.question("is_rank_deficient", points=4)
deficient.visible("by hand: an intercept and two indicators", Phi=TRAP)
deficient.visible("tall, with independent columns", Phi=[[1, 0], [1, 1], [1, 2]])
deficient.visible("square, with small entries", Phi=[[1e-3, 0], [1e-3, 1e-3]])
deficient.visible("wide, with independent rows", Phi=[[1, 0, 2], [0, 1, 3]])
deficient.visible("ill-conditioned, in tiny units", independent(14, 12, cond=1e9, scale=TINY))
deficient.visible("dependent columns in huge units", dependent(12, "nnsnss", scale=HUGE))
deficient.visible("nearly dependent, yet above the threshold", independent(8, 3, cond=1e13))
deficient.hidden("one entry", Phi=[[-3e-12]])
deficient.hidden("one row", independent(1, 4))
deficient.hidden("one column", independent(7, 1))
deficient.hidden("all zeros", Phi=np.zeros((4, 2)))
deficient.hidden("square and invertible, in huge units", independent(12, 12, scale=HUGE))
deficient.hidden("square, with one dependent column", dependent(12, "nnnnnnnsnnnn"))
deficient.hidden("many columns in tiny units", independent(20, 14, cond=1e3, scale=TINY))
deficient.hidden("one dependent column in huge units", dependent(20, "nnnnsn", scale=HUGE))
deficient.hidden("tall, with a copied column", dependent(20, "nncn"))
deficient.hidden("small, just above the threshold", twins(3, MARGIN))
deficient.hidden("square and tiny, just above the threshold", BARELY_INVERTIBLE)
deficient.hidden("very tall, just below the threshold", twins(500, BELOW))
deficient.hidden("one negligible column", uneven(16, [1, 1e-18, 1]))
deficient.hidden("columns of very different sizes", uneven(16, [1e5, 1e-5, 1]))
deficient.hidden("a large offset", offset(15, 1e8))
deficient.hidden("singular without a small pivot", chain(8))
deficient.hidden(
    "independent columns again, in tiny units",
    deficient.rescaled("tall, with independent columns", Phi=TINY),
)

condition = assignment.question("gram_condition_number", points=5, accuracy=1e-3)
condition.visible("by hand: singular values 3 and 2", Phi=[[3, 0], [0, 2], [0, 0]])
condition.visible("nearly dependent columns", independent(8, 3, cond=4.7e8))
condition.visible("dependent columns", dependent(12, "nnsns"))
condition.visible("wide, with independent rows", Phi=[[1, 0, 2], [0, 1, 3]])
condition.visible("tiny units", independent(6, 3, scale=TINY))
condition.hidden("one entry", Phi=[[-3e-12]])
condition.hidden("one column", independent(7, 1))
condition.hidden("one row", independent(1, 4))
condition.hidden("all zeros", Phi=np.zeros((4, 2)))
condition.hidden("square and almost orthogonal", independent(5, 5, cond=1.0219))
condition.hidden("huge units", independent(20, 6, cond=431.7, scale=HUGE))
condition.hidden("the largest graded condition number", independent(20, 6, cond=WORST))
condition.hidden("ill-conditioned in tiny units", independent(9, 9, cond=6.1e9, scale=TINY))
condition.hidden("dependent columns in huge units", dependent(20, "nnnnsn", scale=HUGE))
condition.hidden("very tall, just below the threshold", twins(500, BELOW))
condition.hidden("columns of very different sizes", uneven(16, [1e3, 1e-3, 1]))
condition.hidden("a large offset", offset(15, 1e8))
condition.hidden(
    "the example by hand, in tiny units",
    condition.rescaled("by hand: singular values 3 and 2", Phi=TINY),
)

null = assignment.question("null_space", points=7, kind=Basis())
null.visible("by hand: an intercept and two indicators", Phi=TRAP)
null.visible("wide, with independent rows", Phi=[[1, 0, 2, 1], [0, 1, 3, -1]])
null.visible("two dependent columns in tiny units", dependent(12, "nnsns", scale=TINY))
null.visible("nearly dependent, yet above the threshold", spectrum(8, 3, [1, 1e-9, 1e-13]))
null.hidden("one entry", Phi=[[-3e-12]])
null.hidden("one row", independent(1, 4))
null.hidden("all zeros", Phi=np.zeros((2, 3)))
null.hidden("independent columns", independent(20, 6))
null.hidden("dependent columns in huge units", dependent(20, "nnsncn", scale=HUGE))
null.hidden("square, with a zero column", dependent(12, "zncnnsnnsnnn"))
null.hidden("wide, with dependent rows", dependent(8, "ncnsnsmssnss"))
null.hidden("two categories and an intercept", indicators(3, 4))
null.hidden("a weak direction beside a null one", dependent(20, "nnnsn", cond=2e8, scale=TINY))
null.hidden("small, just above the threshold", twins(3, MARGIN))
null.hidden("square and tiny, just above the threshold", BARELY_INVERTIBLE)
null.hidden("very tall, just below the threshold", twins(500, BELOW))
null.hidden("very wide, just below the threshold", twins(60, BELOW, wide=True))
null.hidden("one negligible column", uneven(16, [1, 1e-18, 0.1]))
null.hidden(
    "the example by hand, in tiny units",
    null.rescaled("by hand: an intercept and two indicators", Phi=TINY),
)

redundant = assignment.question("redundant_columns", points=6)
redundant.visible("by hand: an intercept and two indicators", Phi=TRAP)
redundant.visible("a zero column, a copy and a sum", dependent(12, "zncnsn"))
redundant.visible("independent columns in tiny units", independent(8, 4, scale=TINY))
redundant.visible("wide, with an early copy", dependent(8, "ncnnnnnnns"))
redundant.visible("a close pair, then a true copy", close_pair(10, 36))
redundant.visible("a close pair, then nearly their difference", two_near_misses(10))
redundant.hidden("one entry", Phi=[[-3e-12]])
redundant.hidden("one row", Phi=[[0, -2, 3, 0, 1]])
redundant.hidden("a single column of zeros", Phi=np.zeros((4, 1)))
redundant.hidden("all zeros", Phi=np.zeros((2, 3)))
redundant.hidden("huge units", dependent(24, "nnsnmnsnc", scale=HUGE))
redundant.hidden("tiny units", dependent(24, "nmznnsnns", scale=TINY))
redundant.hidden("square, starting with zero columns", dependent(12, "zznnsncnnnnn"))
redundant.hidden("wide, with independent rows", dependent(8, "nnnnnnnnsss"))
redundant.hidden("two categories and an intercept", indicators(3, 4))
redundant.hidden("a close pair in tiny units", close_pair(12, 33, scale=TINY))
redundant.hidden("a column with a remainder that adds no rank", two_near_misses(16))
redundant.hidden("small, just above the threshold", twins(3, MARGIN))
redundant.hidden("square and tiny, just above the threshold", BARELY_INVERTIBLE)
redundant.hidden("very tall, just below the threshold", twins(500, BELOW))
redundant.hidden(
    "the example by hand, in tiny units",
    redundant.rescaled("by hand: an intercept and two indicators", Phi=TINY),
)

shortest = assignment.question(
    "min_norm_solution", points=7, bans=("lstsq", "pinv"), accuracy=1e-3, norm="euclidean"
)
shortest.visible("by hand: an intercept and two indicators", Phi=TRAP, t=[1, 2, 3, 6, 7, 8])
shortest.visible("wide, with independent rows", Phi=[[1, 0, 2], [0, 1, 3]], t=[1, -2])
shortest.visible("dependent columns in tiny units", dependent(12, "nnsns", scale=TINY))
shortest.visible("nearly dependent columns", independent(8, 3, cond=3.7e9))
shortest.visible("a column of zeros", Phi=[[1, 0], [2, 0], [2, 0]], t=[1, -2, 5])
shortest.hidden("one entry", Phi=[[-4e-12]], t=[3])
shortest.hidden("one row", independent(1, 4))
shortest.hidden("one column", independent(7, 1))
shortest.hidden("wide and all zeros", Phi=np.zeros((2, 3)), t=[4, -1])
shortest.hidden("zero targets", dependent(12, "nnsn", t_scale=0.0))
shortest.hidden("huge units, tiny targets", dependent(20, "nnsncn", scale=HUGE, t_scale=1e-10))
shortest.hidden("square, huge targets", dependent(12, "zncnnsnnsnnn", t_scale=1e10))
shortest.hidden("wide, with dependent rows", dependent(8, "ncnsnsmssnss"))
shortest.hidden("two categories and an intercept", indicators(3, 4))
shortest.hidden("the largest graded condition number", independent(20, 6, cond=WORST))
shortest.hidden("wide and ill-conditioned", independent(5, 9, cond=5e9))
shortest.hidden("weak and null directions, tiny units", dependent(20, "nnnsnc", 3e9, scale=TINY))
shortest.hidden("very tall, just below the threshold", twins(500, BELOW))
shortest.hidden("very wide, just below the threshold", twins(120, BELOW, wide=True))
shortest.hidden("one negligible column", uneven(16, [1, 1e-18, 0.1]))
shortest.hidden(
    "the example by hand, in tiny units",
    shortest.rescaled("by hand: an intercept and two indicators", Phi=TINY),
)

assignment.number("concept_two_factors", points=1, within=0.25)
assignment.choice("concept_change_of_units", points=1, options="abcd")
assignment.choice("concept_new_input", points=1, options="abcd")
