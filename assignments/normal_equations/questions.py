"""Questions and cases: solving the normal equations."""

import numpy as np

from fitgrade.authoring import Assignment, Tuple, draws

from ..matrices import conditioned

assignment = Assignment("Solving the normal equations", number=2)

LINE = {"Phi": [[1, 0], [1, 1], [1, 2]], "t": [1, 3, 2]}
SQUARE = {"Phi": [[2, 1], [-1, 3]], "t": [1, -4]}
# Zeros where elimination, a reflection or a rotation would like a pivot.
GROUPS = np.eye(3)[[2, 2, 0, 1, 0, 2, 1]]
SHORTCUTS = ("lstsq", "pinv", "polyfit")
# Just inside the stated limits, so that rounding cannot carry a matrix past them.
NORMAL_LIMIT, QR_LIMIT = 0.99e4, 0.99e10
# At its limit `inv` may err by 1e-5, although it seldom does on the draw that gets measured.
ROOM_FOR_INV = 1e-4


def signed(rng: np.random.Generator, n: int) -> np.ndarray:
    """Entries of either sign, none of them near zero."""
    return rng.choice([-1.0, 1.0], size=n) * rng.uniform(0.5, 2.0, size=n)


@draws
def problem(
    rng: np.random.Generator,
    n: int,
    m: int,
    cond: float = 5.0,
    noise: float = 0.5,
    phi_scale: float = 1.0,
    t_scale: float = 1.0,
) -> dict[str, object]:
    """Targets whose largest entry is `t_scale`, and weights `w` away from the best ones."""
    Phi = conditioned(rng, n, m, cond)
    t = Phi @ signed(rng, m)
    t += noise * np.abs(t).max() * rng.uniform(-1, 1, size=n)
    return {
        "Phi": 3 * phi_scale * Phi,
        "t": t_scale * t / np.abs(t).max(),
        "w": t_scale / phi_scale * signed(rng, m),
    }


@draws
def polynomial(
    rng: np.random.Generator, n: int, m: int, noise: float = 0.2, offset: float = 0.0
) -> dict[str, object]:
    """Shuffled points in [0, 1], spaced evenly enough to fix the condition number."""
    x = rng.permutation(np.arange(n) + rng.uniform(0.3, 0.7, size=n)) / n
    Phi, w = np.vander(x, m, increasing=True), signed(rng, m)
    t = Phi @ w
    t = t / np.abs(t).max() + noise * rng.normal(size=n)
    return {"Phi": Phi, "t": offset + t, "w": w + offset * np.eye(m)[0]}


@draws
def groups(rng: np.random.Generator) -> dict[str, object]:
    return {"Phi": GROUPS, "t": signed(rng, len(GROUPS)), "w": signed(rng, 3)}


@draws
def repeated_rows(rng: np.random.Generator, n: int, m: int, cond: float) -> dict[str, object]:
    """An exact fit with every row twice, so that the first m rows do not settle the weights."""
    Phi = np.repeat(conditioned(rng, n, m, cond), 2, axis=0)
    return {"Phi": Phi, "t": Phi @ signed(rng, m)}


@draws
def at_the_minimum(rng: np.random.Generator) -> dict[str, object]:
    Phi, t = conditioned(rng, 9, 3, 5.0), signed(rng, 9)
    return {"Phi": Phi, "t": t, "w": np.linalg.lstsq(Phi, t, rcond=None)[0]}


@draws
def perpendicular(rng: np.random.Generator) -> dict[str, object]:
    Phi = conditioned(rng, 8, 3, 5.0)
    return {"Phi": Phi, "t": np.linalg.svd(Phi)[0][:, 3:] @ signed(rng, 5)}


gradient = assignment.question("error_gradient", points=6)
gradient.visible("three points, by hand", LINE, w=[2, 1])
gradient.visible("a square Phi", SQUARE, w=[0.5, -2])
gradient.visible("no column of ones", problem(6, 3))
gradient.hidden("one point and one weight", problem(1, 1))
gradient.hidden("a single column", problem(7, 1))
gradient.hidden("as many points as weights", problem(5, 5))
gradient.hidden("many points", problem(40, 8))
gradient.hidden("the same shapes, other data", problem(40, 8))
gradient.hidden("all weights zero", groups(), w=[0, 0, 0])
gradient.hidden("at the minimum", at_the_minimum()).scale(1.0)
gradient.hidden("targets with a large offset", polynomial(12, 3, offset=1e4))
gradient.hidden("tiny Phi, huge weights", problem(8, 3, phi_scale=1e-10))
gradient.hidden("huge Phi, tiny weights", problem(8, 3, phi_scale=1e10))
gradient.hidden("tiny Phi and targets", problem(8, 3, phi_scale=1e-10, t_scale=1e-10))
gradient.hidden("huge targets and weights", problem(8, 3, t_scale=1e10))
gradient.hidden(
    "no column of ones, in tiny units", gradient.rescaled("no column of ones", w=1e-10, t=1e-10)
)

system = assignment.question("normal_system", points=6, kind=Tuple(("A", "b")))
system.visible("three points, by hand", LINE)
system.visible("a square Phi", SQUARE)
system.visible("a quadratic", polynomial(6, 3))
system.visible("small units", polynomial(3, 2), Phi=1e-5 * np.array(LINE["Phi"]))
system.hidden("one point and one weight", problem(1, 1))
system.hidden("a single column", problem(7, 1))
system.hidden("as many points as weights", problem(5, 5))
system.hidden("many points", problem(40, 8))
system.hidden("the same shapes, other data", problem(40, 8))
system.hidden("zeros and repeated rows", groups())
system.hidden("targets with a large offset", polynomial(12, 4, offset=1e6))
system.hidden("tiny Phi", problem(8, 3, phi_scale=1e-10))
system.hidden("tiny targets", problem(8, 3, t_scale=1e-10))
system.hidden("huge Phi and targets", problem(8, 3, phi_scale=1e10, t_scale=1e10))

normal = assignment.question("solve_normal_equations", points=8, bans=SHORTCUTS)
normal.visible("three points, by hand", LINE)
normal.visible("a square Phi", SQUARE)
normal.visible("a cubic", polynomial(10, 4))
normal.visible("small units", problem(6, 2, phi_scale=1e-4))
normal.hidden("one point and one weight", problem(1, 1))
normal.hidden("a single column", problem(7, 1))
normal.hidden("as many points as weights", problem(5, 5))
normal.hidden("many points", problem(40, 8))
normal.hidden("the same shapes, condition number 100", problem(40, 8, cond=100.0))
normal.hidden("zeros and repeated rows", groups())
normal.hidden("all targets zero", problem(6, 3, t_scale=0.0)).scale(1.0)
normal.hidden("targets with a large offset", polynomial(12, 3, offset=1e6))
normal.hidden("condition number 1e4", problem(20, 3, NORMAL_LIMIT)).within(ROOM_FOR_INV)
normal.hidden("tiny Phi, huge targets", problem(8, 3, phi_scale=1e-10, t_scale=1e10))
normal.hidden("huge Phi, tiny targets", problem(8, 3, phi_scale=1e10, t_scale=1e-10))
normal.hidden("tiny Phi and targets", problem(8, 3, phi_scale=1e-10, t_scale=1e-10))
normal.hidden("a cubic, in tiny units", normal.rescaled("a cubic", Phi=1e-10))
normal.hidden("many columns in tiny units", problem(40, 20, phi_scale=1e-10))

qr = assignment.question("solve_qr", points=8, bans=SHORTCUTS, accuracy=1e-3, norm="euclidean")
qr.visible("three points, by hand", LINE)
qr.visible("a square Phi", SQUARE)
qr.visible("a noisy cubic", polynomial(10, 4))
qr.visible("condition number 1e9", problem(10, 4, 1e9, noise=0.0))
qr.hidden("one point and one weight", problem(1, 1))
qr.hidden("a single column", problem(7, 1))
qr.hidden("zeros and repeated rows", groups())
qr.hidden("all targets zero", problem(6, 3, t_scale=0.0)).scale(1.0)
qr.hidden("noisy targets, condition number 1e4", problem(30, 8, NORMAL_LIMIT))
qr.hidden("repeated rows, condition number 5e7", repeated_rows(10, 6, 5e7)).weight(2)
qr.hidden("condition number 1e10", problem(30, 8, QR_LIMIT, noise=0.0)).weight(3)
qr.hidden("square, condition number 1e10", problem(5, 5, QR_LIMIT, noise=0.0)).weight(3)
qr.hidden("a polynomial of degree 12", polynomial(30, 13, noise=0.0)).weight(3)
qr.hidden("tiny Phi, condition number 1e10", problem(12, 4, QR_LIMIT, 0.0, phi_scale=1e-10))
qr.hidden("huge Phi, tiny targets", problem(12, 4, phi_scale=1e10, t_scale=1e-10))
qr.hidden("huge targets, condition number 1e10", problem(12, 4, QR_LIMIT, 0.0, t_scale=1e10))
qr.hidden("a noisy cubic, in tiny units", qr.rescaled("a noisy cubic", Phi=1e-10))
qr.hidden("many columns in tiny units", problem(50, 40, phi_scale=1e-10))

# Either part can vanish by cancellation, so both are judged against the size of the targets.
projection = assignment.question(
    "project", points=6, kind=Tuple(("y", "e")), uses=["solve_normal_equations", "solve_qr"]
)
projection.visible("three points, by hand", LINE).scale(3.0)
projection.visible("a square Phi leaves no residual", SQUARE).scale(4.0)
projection.visible("no column of ones", problem(6, 3)).scale(1.0)
projection.visible("small units", problem(6, 2, phi_scale=1e-4)).scale(1.0)
projection.hidden("one point and one weight", problem(1, 1, t_scale=2.7)).scale(2.7)
projection.hidden("a single column", problem(7, 1)).scale(1.0)
projection.hidden("many points", problem(40, 8)).scale(1.0)
projection.hidden("the same shapes, condition number 100", problem(40, 8, 100.0)).scale(1.0)
projection.hidden("zeros and repeated rows", groups()).scale(1.0)
projection.hidden("targets in the column space", problem(9, 4, noise=0.0)).scale(1.0)
projection.hidden("targets perpendicular to the columns", perpendicular()).scale(1.0)
projection.hidden("targets with a large offset", polynomial(12, 3, offset=1e6)).scale(1e6)
at_the_limit = projection.hidden("condition number 1e4", problem(20, 3, NORMAL_LIMIT))
at_the_limit.scale(1.0).within(ROOM_FOR_INV)
for name, size in {"tiny Phi, huge targets": 1e10, "huge Phi, tiny targets": 1e-10}.items():
    projection.hidden(name, problem(8, 3, phi_scale=1 / size, t_scale=size)).scale(size)
projection.hidden(
    "no column of ones, in tiny units", projection.rescaled("no column of ones", Phi=1e-10)
).scale(1.0)
projection.hidden("many columns in tiny units", problem(40, 20, phi_scale=1e-10)).scale(1.0)

assignment.choice("concept_units", points=2, options="abcd")
assignment.number("concept_digits", points=2, within=0.25)
assignment.choice("concept_residual_sum", points=2, options="abcd")
