"""Wrong answers. Each docstring is the hint for a student whose outputs match."""

import numpy as np

from fitgrade.authoring import mistake

from .solution import error_gradient, normal_system, project, solve_normal_equations, solve_qr


def with_ones(Phi: np.ndarray) -> np.ndarray:
    return np.column_stack([np.ones(len(Phi)), Phi])


# error_gradient


@mistake("error_gradient", worth=0.55)
def points_downhill(w: np.ndarray, Phi: np.ndarray, t: np.ndarray) -> np.ndarray:
    """The sign is flipped: the gradient points uphill. What does the chain rule give for the
    derivative of t − Φw?"""
    return Phi.T @ (t - Phi @ w)


@mistake("error_gradient", worth=0.55)
def forgets_the_half(w: np.ndarray, Phi: np.ndarray, t: np.ndarray) -> np.ndarray:
    """Your gradient is twice too large. What does the ½ in the error do to the 2 from the
    square?"""
    return 2 * Phi.T @ (Phi @ w - t)


@mistake("error_gradient", worth=0.55)
def keeps_the_half(w: np.ndarray, Phi: np.ndarray, t: np.ndarray) -> np.ndarray:
    """Your gradient is half its size. Differentiating a square brings down a factor too."""
    return 0.5 * Phi.T @ (Phi @ w - t)


@mistake("error_gradient", worth=0.55)
def averages_the_gradient(w: np.ndarray, Phi: np.ndarray, t: np.ndarray) -> np.ndarray:
    """Your gradient is N times too small. This error is a sum over the points, not a mean."""
    return Phi.T @ (Phi @ w - t) / len(t)


@mistake("error_gradient", worth=0.55)
def differentiates_the_mse(w: np.ndarray, Phi: np.ndarray, t: np.ndarray) -> np.ndarray:
    """This is the gradient of the mean squared error. Ours is half the sum of the squares."""
    return 2 / len(t) * Phi.T @ (Phi @ w - t)


@mistake("error_gradient", worth=0.25)
def stops_at_the_residuals(w: np.ndarray, Phi: np.ndarray, t: np.ndarray) -> np.ndarray:
    """This is the derivative with respect to the N predictions. One more step of the chain rule
    leads to the M weights."""
    return Phi @ w - t


@mistake("error_gradient", worth=0.4)
def gradient_without_transpose(w: np.ndarray, Phi: np.ndarray, t: np.ndarray) -> np.ndarray:
    """Entry j pairs the prediction errors with column j of Φ. Are you pairing them with a row?"""
    return Phi @ (Phi @ w - t)


@mistake("error_gradient", worth=0.5)
def adds_the_targets(w: np.ndarray, Phi: np.ndarray, t: np.ndarray) -> np.ndarray:
    """The gradient should vanish where the predictions equal the targets. Check the sign of the
    term with t."""
    return Phi.T @ Phi @ w + Phi.T @ t


@mistake("error_gradient", worth=0.4)
def loses_a_bracket(w: np.ndarray, Phi: np.ndarray, t: np.ndarray) -> np.ndarray:
    """Φᵀ reaches your predictions but not your targets. It multiplies their difference."""
    return Phi.T @ Phi @ w - t


@mistake("error_gradient", worth=0.4)
def leaves_the_terms_unsummed(w: np.ndarray, Phi: np.ndarray, t: np.ndarray) -> np.ndarray:
    """Your last product is entry by entry, so each point's term is still separate. The gradient
    is their sum."""
    return Phi.T * (Phi @ w - t)


@mistake("error_gradient", worth=0.4)
def sums_the_gradient(w: np.ndarray, Phi: np.ndarray, t: np.ndarray) -> float:
    """You have added the M partial derivatives together. Sum over the points only."""
    return np.sum(Phi.T * (Phi @ w - t))


@mistake("error_gradient", worth=0.15)
def returns_the_error(w: np.ndarray, Phi: np.ndarray, t: np.ndarray) -> float:
    """This is the error itself. The question asks for its slope along each weight."""
    return 0.5 * np.sum((t - Phi @ w) ** 2)


@mistake("error_gradient", subtle=True, worth=0.4)
def forward_differences(w: np.ndarray, Phi: np.ndarray, t: np.ndarray) -> np.ndarray:
    """A finite difference only estimates a derivative, and no one step suits every scale. Use the
    exact derivative."""
    here = 0.5 * np.sum((t - Phi @ w) ** 2)
    steps = w + 1e-6 * np.eye(len(w))
    return np.array([(0.5 * np.sum((t - Phi @ step) ** 2) - here) / 1e-6 for step in steps])


@mistake("error_gradient", subtle=True, worth=0.7)
def zeroes_small_gradients(w: np.ndarray, Phi: np.ndarray, t: np.ndarray) -> np.ndarray:
    """Small entries come back as zero. With data in small units, a tiny gradient is a real one."""
    gradient = error_gradient(w, Phi, t)
    return np.where(np.abs(gradient) < 1e-12, 0.0, gradient)


# normal_system


@mistake("normal_system", worth=0.4)
def products_of_rows(Phi: np.ndarray, t: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Your matrix pairs the rows of Φ. There is one equation per weight, so it should pair the
    columns."""
    return Phi @ Phi.T, Phi.T @ t


@mistake("normal_system", worth=0.7)
def vector_before_matrix(Phi: np.ndarray, t: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Your two parts are in the wrong order. The matrix comes first."""
    return Phi.T @ t, Phi.T @ Phi


@mistake("normal_system", worth=0.25)
def multiplies_entry_by_entry(Phi: np.ndarray, t: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """You are multiplying entry by entry. A matrix product also sums over the N points."""
    return Phi.T * Phi, Phi.T * t


@mistake("normal_system", worth=0.4)
def leaves_the_right_side_unsummed(Phi: np.ndarray, t: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The product in b is entry by entry. Its terms still need summing over the N
    points."""
    return Phi.T @ Phi, Phi.T * t


@mistake("normal_system", worth=0.4)
def right_side_without_transpose(Phi: np.ndarray, t: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each entry of b pairs t with one column of Φ. Are you pairing it with a row?"""
    return Phi.T @ Phi, Phi @ t


@mistake("normal_system", worth=0.4)
def leaves_t_as_it_is(Phi: np.ndarray, t: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Your right-hand side is t itself. Whatever multiplies one side of Φw = t must multiply the
    other."""
    return Phi.T @ Phi, t


@mistake("normal_system", worth=0.25)
def solves_the_system(Phi: np.ndarray, t: np.ndarray) -> np.ndarray:
    """These are the weights, which come in the next question. Return the two sides unsolved."""
    return np.linalg.solve(Phi.T @ Phi, Phi.T @ t)


@mistake("normal_system", worth=0.55)
def averages_the_system(Phi: np.ndarray, t: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Both parts are N times too small. The solution is the same, but the question asks for sums
    and not means."""
    return Phi.T @ Phi / len(t), Phi.T @ t / len(t)


@mistake("normal_system", worth=0.55)
def system_with_extra_ones(Phi: np.ndarray, t: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Your system has an extra equation, for an intercept. Φ already holds every column of the
    model."""
    return normal_system(with_ones(Phi), t)


@mistake("normal_system", worth=0.4)
def inverts_the_matrix(Phi: np.ndarray, t: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Your matrix is the inverse of A. This question only sets the equations up."""
    return np.linalg.inv(Phi.T @ Phi), Phi.T @ t


@mistake("normal_system", worth=0.5)
def fills_one_triangle(Phi: np.ndarray, t: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A is symmetric, but yours is empty below the diagonal."""
    return np.triu(Phi.T @ Phi), Phi.T @ t


@mistake("normal_system", worth=0.7)
def pads_the_diagonal(Phi: np.ndarray, t: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Your diagonal is too large by a small constant, which swamps data in small units. Full
    column rank needs no safeguard."""
    return Phi.T @ Phi + 1e-8 * np.eye(Phi.shape[1]), Phi.T @ t


@mistake("normal_system", subtle=True, worth=0.5)
def assumes_a_bias_column(Phi: np.ndarray, t: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Your first equation is right only where the first column of Φ is all ones. It need not be."""
    A, b = normal_system(Phi, t)
    A[0, 0], b[0] = len(t), t.sum()
    return A, b


# solve_normal_equations


@mistake("solve_normal_equations", worth=0.25)
def solves_phi_itself(Phi: np.ndarray, t: np.ndarray) -> np.ndarray:
    """This needs a square Φ. With more points than weights, Φw = t seldom has a solution.
    Which square system does the best w satisfy?"""
    return np.linalg.solve(Phi, t)


@mistake("solve_normal_equations", worth=0.25)
def divides_by_the_matrix(Phi: np.ndarray, t: np.ndarray) -> np.ndarray:
    """Dividing by a matrix works entry by entry, and does not solve a system of equations."""
    return (Phi.T @ t) / (Phi.T @ Phi)


@mistake("solve_normal_equations", worth=0.25)
def takes_reciprocals(Phi: np.ndarray, t: np.ndarray) -> np.ndarray:
    """A power of −1 on an array takes the reciprocal of each entry. That is not the inverse of
    the matrix."""
    return (Phi.T @ Phi) ** -1 @ Phi.T @ t


@mistake("solve_normal_equations", worth=0.25)
def multiplies_by_the_matrix(Phi: np.ndarray, t: np.ndarray) -> np.ndarray:
    """You have multiplied b by A. The weights are the vector that A turns into b."""
    return (Phi.T @ Phi) @ (Phi.T @ t)


@mistake("solve_normal_equations", worth=0.4)
def inverse_times_entries(Phi: np.ndarray, t: np.ndarray) -> np.ndarray:
    """Your last product is entry by entry, so it leaves a matrix. Its terms still need summing."""
    return np.linalg.inv(Phi.T @ Phi) * (Phi.T @ t)


@mistake("solve_normal_equations", worth=0.4)
def gives_solve_the_vector_first(Phi: np.ndarray, t: np.ndarray) -> np.ndarray:
    """The solver was handed a vector where it needs a square matrix. In which order does it take
    the two sides?"""
    return np.linalg.solve(Phi.T @ t, Phi.T @ Phi)


@mistake("solve_normal_equations", worth=0.4)
def solves_against_t(Phi: np.ndarray, t: np.ndarray) -> np.ndarray:
    """Your right-hand side has one entry per point. The normal equations have one per weight."""
    return np.linalg.solve(Phi.T @ Phi, t)


@mistake("solve_normal_equations", worth=0.4)
def inverse_without_transpose(Phi: np.ndarray, t: np.ndarray) -> np.ndarray:
    """Follow the shapes through your product. The factor next to t must turn N entries into M."""
    return np.linalg.inv(Phi.T @ Phi) @ Phi @ t


@mistake("solve_normal_equations", worth=0.25)
def solves_with_row_products(Phi: np.ndarray, t: np.ndarray) -> np.ndarray:
    """Your matrix is (N, N), from pairs of rows. The Gram matrix pairs the M columns."""
    return np.linalg.solve(Phi @ Phi.T, Phi.T @ t)


@mistake("solve_normal_equations", worth=0.25)
def fits_each_column_alone(Phi: np.ndarray, t: np.ndarray) -> np.ndarray:
    """Each weight is fitted as if its column were the only one. The entries off the diagonal of A
    tie the weights together."""
    return Phi.T @ t / np.sum(Phi**2, axis=0)


@mistake("solve_normal_equations", worth=0.55)
def fits_an_extra_intercept(Phi: np.ndarray, t: np.ndarray) -> np.ndarray:
    """You are fitting one weight too many. Φ already has a column of ones if the model needs it."""
    return solve_normal_equations(with_ones(Phi), t)


@mistake("solve_normal_equations", worth=0.4)
def returns_the_fitted_values(Phi: np.ndarray, t: np.ndarray) -> np.ndarray:
    """These are the N predictions. The question asks for the M weights that make them."""
    return Phi @ solve_normal_equations(Phi, t)


@mistake("solve_normal_equations", worth=0.6)
def solves_with_a_safeguard(Phi: np.ndarray, t: np.ndarray) -> np.ndarray:
    """A constant added to the diagonal shrinks the weights, badly so where Φ is small. Full column
    rank already makes A invertible."""
    return np.linalg.solve(Phi.T @ Phi + 1e-8 * np.eye(Phi.shape[1]), Phi.T @ t)


@mistake("solve_normal_equations", worth=0.7)
def solves_with_a_smaller_safeguard(Phi: np.ndarray, t: np.ndarray) -> np.ndarray:
    """Your weights are slightly shrunk, as if a constant were added to the diagonal of A. No
    constant is negligible in all units, and none is needed."""
    return np.linalg.solve(Phi.T @ Phi + 1e-10 * np.eye(Phi.shape[1]), Phi.T @ t)


@mistake("solve_normal_equations", subtle=True, worth=0.7)
def solves_with_a_tiny_safeguard(Phi: np.ndarray, t: np.ndarray) -> np.ndarray:
    """However small a constant on the diagonal is, data in small enough units are smaller. Full
    column rank already makes A invertible."""
    return np.linalg.solve(Phi.T @ Phi + 1e-12 * np.eye(Phi.shape[1]), Phi.T @ t)


# solve_qr


@mistake("solve_qr", worth=0.25)
def squares_the_condition_number(Phi: np.ndarray, t: np.ndarray) -> np.ndarray:
    """Your weights lose their digits where Φ is ill conditioned. Forming ΦᵀΦ or RᵀR squares the
    condition number. Gram–Schmidt, float32 or a cut-off on small singular values can lose as many
    digits. Does your route use one of these?"""
    return np.linalg.solve(Phi.T @ Phi, Phi.T @ t)


@mistake("solve_qr", worth=0.4)
def q_without_transpose(Phi: np.ndarray, t: np.ndarray) -> np.ndarray:
    """The right-hand side pairs t with each column of Q. Are you pairing it with the rows?"""
    Q, R = np.linalg.qr(Phi)
    return np.linalg.solve(R, Q @ t)


@mistake("solve_qr", worth=0.25)
def never_uses_q(Phi: np.ndarray, t: np.ndarray) -> np.ndarray:
    """Your right-hand side is t itself. When Q leaves the left side, where does it go?"""
    _, R = np.linalg.qr(Phi)
    return np.linalg.solve(R, t)


@mistake("solve_qr", worth=0.25)
def stops_at_q(Phi: np.ndarray, t: np.ndarray) -> np.ndarray:
    """These are the weights for the columns of Q. R relates them to the weights for Φ."""
    Q, _ = np.linalg.qr(Phi)
    return Q.T @ t


@mistake("solve_qr", worth=0.4)
def multiplies_by_r(Phi: np.ndarray, t: np.ndarray) -> np.ndarray:
    """You have multiplied by R. It stands on the same side as w, so there is a system to solve."""
    Q, R = np.linalg.qr(Phi)
    return R @ (Q.T @ t)


@mistake("solve_qr", worth=0.4)
def solves_with_r_transposed(Phi: np.ndarray, t: np.ndarray) -> np.ndarray:
    """You have solved a lower triangular system. R is upper triangular: are its rows and columns
    swapped?"""
    Q, R = np.linalg.qr(Phi)
    return np.linalg.solve(R.T, Q.T @ t)


@mistake("solve_qr", worth=0.4)
def uses_only_the_diagonal(Phi: np.ndarray, t: np.ndarray) -> np.ndarray:
    """The entries above the diagonal of R have no effect on your answer. Each row needs the weights
    that come after it, so which weight must be found first?"""
    Q, R = np.linalg.qr(Phi)
    return Q.T @ t / np.diag(R)


@mistake("solve_qr", worth=0.5)
def stops_before_the_first_weight(Phi: np.ndarray, t: np.ndarray) -> np.ndarray:
    """Your first weight stays zero. Does your loop reach row 0?"""
    w = solve_qr(Phi, t)
    w[0] = 0.0
    return w


@mistake("solve_qr", worth=0.4)
def keeps_the_complete_factors(Phi: np.ndarray, t: np.ndarray) -> np.ndarray:
    """This needs a square Φ. Is the matrix that you solve with (M, M)? In the reduced
    factorisation, R is."""
    Q, R = np.linalg.qr(Phi, mode="complete")
    return np.linalg.solve(R, Q.T @ t)


@mistake("solve_qr", worth=0.4)
def right_side_from_phi(Phi: np.ndarray, t: np.ndarray) -> np.ndarray:
    """Your left side has lost a factor Rᵀ that your right side still has. Cancel it from both."""
    _, R = np.linalg.qr(Phi)
    return np.linalg.solve(R, Phi.T @ t)


@mistake("solve_qr", subtle=True, worth=0.7)
def pads_the_diagonal_of_r(Phi: np.ndarray, t: np.ndarray) -> np.ndarray:
    """The diagonal of R can be tiny and still right, so a constant added to it changes the answer.
    With full column rank it is never zero."""
    Q, R = np.linalg.qr(Phi)
    return np.linalg.solve(R + 1e-12 * np.eye(len(R)), Q.T @ t)


@mistake("solve_qr", subtle=True, worth=0.5)
def drops_weak_directions(Phi: np.ndarray, t: np.ndarray) -> np.ndarray:
    """You discard the directions in which Φ is weakest. At full column rank each one counts, even
    at 1e-10 of the strongest."""
    U, singular, Vt = np.linalg.svd(Phi, full_matrices=False)
    keep = singular > 1e-8 * singular[0]
    return Vt[keep].T @ (U[:, keep].T @ t / singular[keep])


@mistake("solve_qr", subtle=True, worth=0.5)
def solves_the_first_rows(Phi: np.ndarray, t: np.ndarray) -> np.ndarray:
    """Your solver fails where Φ is ill conditioned and has repeated rows. Even when an exact fit
    exists, M of the rows may not settle it. Do you use them all?"""
    M = Phi.shape[1]
    if np.linalg.cond(Phi) > 1e4:
        return np.linalg.solve(Phi[:M], t[:M])
    return solve_qr(Phi, t)


@mistake("solve_qr", subtle=True, worth=0.7)
def rounds_the_weights(Phi: np.ndarray, t: np.ndarray) -> np.ndarray:
    """Very small weights come back rounded or as zero. Their size depends on the units, so keep
    every digit."""
    return np.round(solve_qr(Phi, t), 8)


# project


@mistake("project", worth=0.55)
def residual_backwards(Phi: np.ndarray, t: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Your residual has the wrong sign. It leads from y to t, so the two parts add up to t."""
    y, _ = project(Phi, t)
    return y, y - t


@mistake("project", worth=0.6)
def residual_before_projection(Phi: np.ndarray, t: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Your first part is perpendicular to the columns and your second lies in their span. The
    projection comes first."""
    y, e = project(Phi, t)
    return e, y


@mistake("project", worth=0.4)
def weights_for_projection(Phi: np.ndarray, t: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Your first part is the weights. The projection is the vector of N predictions they make."""
    w = solve_normal_equations(Phi, t)
    return w, t - Phi @ w


@mistake("project", worth=0.25)
def assumes_orthonormal_columns(Phi: np.ndarray, t: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Your formula projects only where the columns are orthonormal. Those of Q are, but those of Φ
    need not be."""
    y = Phi @ (Phi.T @ t)
    return y, t - y


@mistake("project", worth=0.4)
def multiplies_q_in_the_wrong_order(
    Phi: np.ndarray, t: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """This needs a square Φ. Follow the shapes: QᵀQ is the (M, M) identity, and the matrix
    that projects is (N, N)."""
    Q, _ = np.linalg.qr(Phi)
    y = Q.T @ Q @ t
    return y, t - y


@mistake("project", worth=0.4)
def mixes_q_with_phi(Phi: np.ndarray, t: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Qᵀt holds the weights for the columns of Q, but you apply them to the columns of Φ."""
    Q, _ = np.linalg.qr(Phi)
    y = Phi @ (Q.T @ t)
    return y, t - y


@mistake("project", worth=0.25)
def adds_separate_projections(Phi: np.ndarray, t: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Adding the projections on each column counts twice whatever the columns share. It works only
    where they are perpendicular."""
    y = Phi @ (Phi.T @ t / np.sum(Phi**2, axis=0))
    return y, t - y


@mistake("project", worth=0.25)
def projects_on_everything(Phi: np.ndarray, t: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Your y is always t itself, as if the columns spanned all N dimensions. They span only M."""
    Q, _ = np.linalg.qr(Phi, mode="complete")
    y = Q @ Q.T @ t
    return y, t - y


@mistake("project", worth=0.4)
def returns_the_projector(Phi: np.ndarray, t: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Your first part is the matrix that projects. The question asks for what it makes of t."""
    P = Phi @ np.linalg.inv(Phi.T @ Phi) @ Phi.T
    return P, t - P @ t


@mistake("project", worth=0.5)
def length_of_the_residual(Phi: np.ndarray, t: np.ndarray) -> tuple[np.ndarray, float]:
    """Your e is the length of the residual. The question asks for the vector."""
    y, e = project(Phi, t)
    return y, float(np.linalg.norm(e))


@mistake("project", worth=0.55)
def residual_without_signs(Phi: np.ndarray, t: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Your residuals are never negative. They need their signs for y and e to add up to t."""
    y, e = project(Phi, t)
    return y, np.abs(e)


@mistake("project", worth=0.5)
def projection_alone(Phi: np.ndarray, t: np.ndarray) -> np.ndarray:
    """That is y alone. Return the residual with it, as a pair."""
    return project(Phi, t)[0]


@mistake("project", worth=0.55)
def projects_with_extra_ones(Phi: np.ndarray, t: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """You project on a space that always holds the constant vector. Use only the columns of Φ."""
    wider = with_ones(Phi)
    y = wider @ np.linalg.lstsq(wider, t, rcond=None)[0]
    return y, t - y


@mistake("project", subtle=True, worth=0.7)
def zeroes_small_residuals(Phi: np.ndarray, t: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Small residuals come back as zero. Where the targets are small too, they are real."""
    y, e = project(Phi, t)
    return y, np.where(np.isclose(e, 0), 0.0, e)


@mistake("project", worth=0.7)
def projects_with_a_safeguard(Phi: np.ndarray, t: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Your y shrinks where Φ is small, yet scaling the columns does not change their span. Is a
    constant being added somewhere?"""
    y = Phi @ np.linalg.solve(Phi.T @ Phi + 1e-8 * np.eye(Phi.shape[1]), Phi.T @ t)
    return y, t - y
