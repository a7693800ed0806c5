"""Assignment 1: linear models, four families of basis functions, and the error surface."""

import numpy as np

from fitgrade.authoring import Assignment, as_is, draws

assignment = Assignment("The design matrix", number=1)


def signed(rng: np.random.Generator, *shape: int) -> np.ndarray:
    """Entries of either sign, kept away from zero so that each one matters."""
    return rng.choice([-1.0, 1.0], size=shape) * rng.uniform(0.4, 2.0, size=shape)


def spread(rng: np.random.Generator, n: int) -> np.ndarray:
    """Uneven points over (-1, 1), in neither ascending nor descending order where n > 2."""
    points = (2 * np.arange(n) + rng.uniform(0.2, 1.8, size=n)) / n - 1
    while n > 2 and abs(np.sign(np.diff(points)).sum()) == n - 1:
        points = rng.permutation(points)
    return points


@draws
def model(
    rng: np.random.Generator,
    n: int,
    d: int,
    x_scale: float = 1.0,
    intercept: float = 1.0,
    slopes: float = 1.0,
) -> dict[str, object]:
    w = signed(rng, d + 1) * np.r_[intercept, np.full(d, slopes)]
    return {"X": x_scale * signed(rng, n, d), "w": w}


@draws
def constant_features(rng: np.random.Generator) -> dict[str, object]:
    X = np.column_stack([np.ones(6), signed(rng, 6), np.zeros(6), np.full(6, 2.5)])
    return {"X": X[[0, 1, 2, 1, 3, 4, 5]], "w": signed(rng, 5)}


predict = assignment.question("predict_linear", points=4)
predict.visible("by hand", X=[[1, 2], [3, 0], [-1, 5]], w=[10, 2, -3])
predict.visible("one feature", model(5, 1))
predict.visible("as many rows as features", model(3, 3))
predict.visible("one observation", model(1, 4))
predict.hidden("many observations", model(30, 6))
predict.hidden("new data of the same shape", model(30, 6))
predict.hidden("more features than observations", model(3, 9))
predict.hidden("as many rows as weights", model(5, 4))
predict.hidden("a square X", model(6, 6))
predict.hidden("one observation of one feature", model(1, 1))
predict.hidden("constant features and a repeated row", constant_features())
predict.hidden("huge features", model(7, 3, x_scale=1e10))
predict.hidden("tiny features and a zero intercept", model(7, 3, x_scale=1e-10, intercept=0.0))
predict.hidden("tiny weights", model(7, 3, intercept=1e-10, slopes=1e-10))
predict.hidden("tiny features and huge slopes", model(7, 3, x_scale=1e-10, slopes=1e10))
predict.hidden("a large intercept", model(7, 3, intercept=1e6))


@draws
def points(
    rng: np.random.Generator, n: int, scale: float = 1.0, offset: float = 0.0
) -> dict[str, object]:
    return {"x": offset + scale * spread(rng, n)}


@draws
def repeated_points(rng: np.random.Generator) -> dict[str, object]:
    return {"x": np.r_[1.5 * spread(rng, 4), 0.0, -1.0, 1.0][[0, 4, 1, 0, 5, 2, 3, 6, 4, 1]]}


@draws
def listed_points(rng: np.random.Generator, n: int) -> dict[str, object]:
    return {"x": as_is((2 * spread(rng, n)).tolist())}


@draws
def whole_points(
    rng: np.random.Generator, top: int, dtype: str | None = "int64"
) -> dict[str, object]:
    """Five integers, the largest close to `top`; a Python list where `dtype` is None."""
    x = rng.integers(top // 2, top, size=5) * [1, -1, 1, 0, -1]
    return {"x": x.astype(dtype) if dtype else as_is(x.tolist())}


powers = assignment.question("build_Phi", points=6, bans=("vander", "polyvander"))
powers.visible("by hand", x=[2, 0, -3], M=4)
powers.visible("without the bias column", x=[0.5, -2, 1.5, 3], M=3, bias=False)
powers.visible("a list of integers", x=as_is([3, -5_000_000, 2]), M=4)
powers.visible("integers to a high power", x=np.array([100, -70], dtype="int64"), M=12)
powers.visible("32-bit integers", x=np.array([3000, -20, 1], dtype="int32"), M=4)
powers.hidden("many points and columns", points(20, scale=1.1), M=24)
powers.hidden("new data of the same shape", points(20, scale=1.1), M=24)
powers.hidden("only the bias column", points(4), M=1)
powers.hidden("one point", points(1, scale=0.5, offset=-1.5), M=5)
powers.hidden("one column without the bias", points(5), M=2, bias=False)
powers.hidden("zeros and repeats with bias=True", repeated_points(), M=10, bias=True)
powers.hidden("zeros and repeats with bias=False", repeated_points(), M=5, bias=False)
powers.hidden("an input with the bias", x=[1.25, -0.7, 0.1], M=5)
powers.hidden("the same input without it", x=[1.25, -0.7, 0.1], M=5, bias=False)
powers.hidden("equal points", points(3, scale=0.0, offset=1.0), M=4, bias=False)
powers.hidden("a list without the bias", listed_points(4), M=5, bias=False)
powers.hidden("a list of large integers", whole_points(2000, None), M=9)
powers.hidden("an integer array", whole_points(2000), M=9)
powers.hidden("32-bit integers without the bias", whole_points(300, "int32"), M=12, bias=False)
powers.hidden("huge inputs", points(6, scale=1e10), M=6)
powers.hidden("tiny inputs", points(6, scale=1e-10), M=4, bias=False)


@draws
def centred(
    rng: np.random.Generator,
    n: int,
    k: int,
    width: float = 0.4,
    scale: float = 1.0,
    offset: float = 0.0,
) -> dict[str, object]:
    return {
        "x": offset + scale * spread(rng, n),
        "centers": offset + scale * spread(rng, k),
        "s": scale * width * float(rng.uniform(0.8, 1.2)),
    }


@draws
def on_the_centres(rng: np.random.Generator) -> dict[str, object]:
    values = np.r_[spread(rng, 4), 0.0]
    return {"x": values[[0, 4, 1, 0, 2, 3]], "centers": values[[1, 4, 0, 1]], "s": 0.6}


@draws
def at_distances(rng: np.random.Generator, widths: list[float]) -> dict[str, object]:
    """Points about this many widths to the right of two close centres."""
    s = float(rng.uniform(0.5, 0.9))
    jitter = rng.uniform(-0.1, 0.1, size=len(widths))
    return {"x": s * (np.array(widths) + jitter), "centers": s * 0.2 * spread(rng, 2), "s": s}


gaussian = assignment.question("gaussian_basis", points=5)
gaussian.visible("by hand", x=[1, 4, 7], centers=[1, 4], s=3.0)
sigmoid = assignment.question("sigmoid_basis", points=5)
sigmoid.visible("by hand", x=[1, 3, 5], centers=[1, 3], s=2.0)

for basis in (gaussian, sigmoid):
    basis.visible("as many points as centres", centred(4, 4))
    basis.visible("one point", centred(1, 3))
    basis.hidden("many points", centred(25, 7, width=0.15))
    basis.hidden("new data of the same shape", centred(25, 7, width=0.15))
    basis.hidden("more centres than points, and an int width", centred(3, 8, scale=5.0), s=3)
    basis.hidden("a square result", centred(6, 6))
    basis.hidden("one centre", centred(5, 1))
    basis.hidden("one point and one centre", centred(1, 1, width=0.8))
    basis.hidden("repeats and points on a centre", on_the_centres())
    basis.hidden("huge units", centred(6, 4, scale=1e10))
    basis.hidden("tiny units", centred(6, 4, scale=1e-10))
    basis.hidden("calendar years", centred(6, 4, scale=5.0, offset=2000.0))

gaussian.visible("near and far", x=[-40, 0.3, 2.5, 900], centers=[0.5, -1], s=0.7)
gaussian.hidden("from near to very far", at_distances([0.5, -3.5, 4.5, -5.5, 6.3, 50, -1e10]))
gaussian.hidden("only the tails", at_distances([8.0, -8.2, 8.5, -9.0]))
gaussian.hidden(
    "as many points as centres, in tiny units",
    gaussian.rescaled("as many points as centres", x=1e-10, centers=1e-10, s=1e-10),
)

sigmoid.visible("far from the centres", x=[-2000, 0.3, 2000], centers=[0.5, -1], s=0.7)
sigmoid.hidden("from near to far", at_distances([0.5, -8, 12, -17, 21, -40, 100, -720, 720, 1e4]))
sigmoid.hidden("extremely far", at_distances([1e20, -1e10, 1.0, -1e200, 1e200]))
sigmoid.hidden("only the left tail", at_distances([-9.0, -9.5, -10.0, -10.5, -11.0, -12.0]))
sigmoid.hidden(
    "as many points as centres, in tiny units",
    sigmoid.rescaled("as many points as centres", x=1e-10, centers=1e-10, s=1e-10),
)


fourier = assignment.question("fourier_basis", points=5)
fourier.visible("by hand", x=[0, 0.5, 0.25], J=2)
fourier.visible("one frequency", points(5), J=1)
fourier.visible("beyond one period", points(6, scale=4.0), J=3)
fourier.visible("one point", x=[-0.3], J=4)
fourier.hidden("many points", points(25), J=5)
fourier.hidden("new data of the same shape", points(25), J=5)
fourier.hidden("many frequencies", points(3), J=20)
fourier.hidden("a square result", points(4), J=2)
fourier.hidden("one point and one frequency", points(1, scale=0.2, offset=0.7), J=1)
fourier.hidden("whole numbers and repeats", repeated_points(), J=3)
fourier.hidden("calendar years", points(7, scale=5.0, offset=2000.0), J=3)
fourier.hidden("huge inputs", points(5, scale=1e10), J=1)
# The cosines set the scale at 1, where the usual tolerance would hide the sines altogether.
# This one is 20 times the error of the least accurate alternative, and still catches 12 decimals.
fourier.hidden("tiny inputs", points(8, scale=1e-10, offset=2e-10), J=3).within(1e-13)


@draws
def fit(
    rng: np.random.Generator,
    n: int,
    m: int,
    phi_scale: float = 1.0,
    t_scale: float = 1.0,
    miss: float = 1.0,
) -> dict[str, object]:
    """Weights whose predictions miss each target by about `miss * t_scale`."""
    Phi, w = signed(rng, n, m), signed(rng, m)
    t = Phi @ w + miss * signed(rng, n)
    return {"w": w * t_scale / phi_scale, "Phi": phi_scale * Phi, "t": t_scale * t}


@draws
def offset_fit(rng: np.random.Generator) -> dict[str, object]:
    x = spread(rng, 6)[[0, 1, 2, 3, 1, 4, 5, 0]]
    Phi = np.column_stack([np.ones(8), x, x, np.zeros(8)])
    return {"w": signed(rng, 4) + np.array([1e3, 0, 0, 0]), "Phi": Phi, "t": 1e3 + signed(rng, 8)}


LINE = {"Phi": [[1, 0], [1, 1], [1, 2]], "t": [1, 3, 2]}

error = assignment.question("sum_squares_error", points=4)
error.visible("by hand", LINE, w=[2, 1])
error.visible("a square Phi", fit(4, 4))
error.visible("one column", fit(5, 1))
error.visible("more columns than rows", fit(2, 5))
error.hidden("many observations", fit(35, 6))
error.hidden("new data of the same shape", fit(35, 6))
error.hidden("as many weights as observations", fit(6, 6))
error.hidden("one observation", fit(1, 4))
error.hidden("one observation and one weight", fit(1, 1))
error.hidden("zero weights", fit(6, 3), w=[0, 0, 0])
error.hidden("a perfect fit", Phi=[[1, -2], [3, 1], [0, 4]], w=[2, -1], t=[4, 5, -4]).scale(1.0)
error.hidden("a close fit", fit(9, 3, miss=1e-2))
error.hidden("a large offset and a repeated column", offset_fit())
error.hidden("huge targets", fit(7, 3, t_scale=1e10))
error.hidden("tiny targets", fit(7, 3, t_scale=1e-10))
error.hidden("huge features", fit(7, 3, phi_scale=1e10))
error.hidden("tiny features and targets", fit(7, 3, phi_scale=1e-10, t_scale=1e-10))
error.hidden("a square Phi, in tiny units", error.rescaled("a square Phi", w=1e-10, t=1e-10))


@draws
def landscape(
    rng: np.random.Generator,
    n: int,
    n0: int,
    n1: int,
    phi_scale: float = 1.0,
    t_scale: float = 1.0,
) -> dict[str, object]:
    reach = 2 * t_scale / phi_scale
    return {
        "Phi": phi_scale * signed(rng, n, 2),
        "t": t_scale * signed(rng, n),
        "w0_grid": reach * spread(rng, n0),
        "w1_grid": reach * spread(rng, n1),
    }


@draws
def around_an_exact_fit(rng: np.random.Generator) -> dict[str, object]:
    x, (w0, w1) = spread(rng, 6), signed(rng, 2)
    return {
        "Phi": np.column_stack([np.ones(6), x]),
        "t": w0 + w1 * x,
        "w0_grid": w0 + np.array([-1.0, 0.0, 1.0, 2.0]),
        "w1_grid": w1 + np.array([1.0, 0.0, -1.0]),
    }


@draws
def parallel_columns(rng: np.random.Generator) -> dict[str, object]:
    return {"Phi": np.outer(signed(rng, 5), [1.0, -2.0])}


surface = assignment.question("error_surface", points=5)
surface.visible("by hand", LINE, w0_grid=[0, 1, 2], w1_grid=[0, 1])
surface.visible("no column of ones", landscape(5, 2, 4), w1_grid=[-1, 0.5, 1, 3])
surface.visible("unsorted grids of equal length", landscape(4, 3, 3))
surface.visible("one value of w1", landscape(4, 3, 1))
surface.hidden("larger grids", landscape(12, 9, 7))
surface.hidden("new data of the same shape", landscape(12, 9, 7))
surface.hidden("every size is two", landscape(2, 2, 2))
surface.hidden("one observation", landscape(1, 3, 4))
surface.hidden("one value of w0", landscape(5, 1, 4))
surface.hidden("one value of each weight", landscape(5, 1, 1))
surface.hidden(
    "repeated grid values", landscape(5, 4, 4), w0_grid=[1, -2, 1, 0], w1_grid=[1, -2, 1, 0]
)
surface.hidden("a descending grid through a perfect fit", around_an_exact_fit())
surface.hidden("parallel columns", landscape(5, 3, 4), parallel_columns())
surface.hidden("huge targets", landscape(6, 4, 3, t_scale=1e10))
surface.hidden("tiny targets", landscape(6, 4, 3, t_scale=1e-10))
surface.hidden("tiny features", landscape(6, 4, 3, phi_scale=1e-10))
surface.hidden("huge features", landscape(6, 4, 3, phi_scale=1e10))

assignment.number("concept_columns", points=2, within=0.01)
assignment.choice("concept_linear", points=2, options="abcd")
assignment.number("concept_bowl", points=2, within=0.01)
