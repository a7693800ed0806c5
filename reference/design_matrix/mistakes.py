"""Wrong answers. Each docstring is the hint for students whose outputs match."""

import math

import numpy as np

from fitgrade.authoring import mistake

from .solution import (
    build_Phi,
    error_surface,
    fourier_basis,
    gaussian_basis,
    predict_linear,
    sigmoid_basis,
    sum_squares_error,
)


@mistake("predict_linear", worth=0.4)
def drops_the_intercept(X: np.ndarray, w: np.ndarray) -> np.ndarray:
    """The intercept never reaches your predictions. What should a row of zeros predict?"""
    return X @ w[1:]


@mistake("predict_linear", worth=0.55)
def intercept_last(X: np.ndarray, w: np.ndarray) -> np.ndarray:
    """You treat the last weight as the intercept. Where does this course put it?"""
    return X @ w[:-1] + w[-1]


@mistake("predict_linear", worth=0.25)
def one_weight_left_over(X: np.ndarray, w: np.ndarray) -> np.ndarray:
    """You multiply by one more weight than there are columns. Which feature does the intercept
    go with?
    """
    return X @ w


@mistake("predict_linear", worth=0.25)
def one_weight_left_over_in_dot(X: np.ndarray, w: np.ndarray) -> np.ndarray:
    """You multiply by one more weight than there are columns. Which feature does the intercept
    go with?
    """
    return np.dot(X, w)


@mistake("predict_linear", worth=0.4)
def joins_a_flat_array(X: np.ndarray, w: np.ndarray) -> np.ndarray:
    """You join a flat array to a matrix. A column of ones has two axes."""
    return np.hstack([np.ones(len(X)), X]) @ w


@mistake("predict_linear", worth=0.4)
def slopes_start_too_early(X: np.ndarray, w: np.ndarray) -> np.ndarray:
    """The first weight serves as both intercept and slope, and the last is never used."""
    return w[0] + X @ w[:-1]


@mistake("predict_linear", worth=0.4)
def drops_the_last_weight(X: np.ndarray, w: np.ndarray) -> np.ndarray:
    """The first weight is the intercept, yet you use it as a slope and leave the last one out."""
    return X @ w[:-1]


@mistake("predict_linear", worth=0.55)
def intercept_once_per_feature(X: np.ndarray, w: np.ndarray) -> np.ndarray:
    """The intercept is added once for every feature. How often does it appear in the model?"""
    return np.sum(w[0] + X * w[1:], axis=1)


@mistake("predict_linear", worth=0.55)
def intercept_is_one(X: np.ndarray, w: np.ndarray) -> np.ndarray:
    """You add 1 to each prediction. The constant feature has a weight too."""
    return 1 + X @ w[1:]


@mistake("predict_linear", worth=0.55)
def subtracts_the_intercept(X: np.ndarray, w: np.ndarray) -> np.ndarray:
    """The intercept has the wrong sign. What should a row of zeros predict?"""
    return X @ w[1:] - w[0]


@mistake("predict_linear", worth=0.4)
def first_feature_only(X: np.ndarray, w: np.ndarray) -> np.ndarray:
    """Only the first feature counts in your predictions. X can have any number of columns."""
    return w[0] + w[1] * X[:, 0]


@mistake("predict_linear", worth=0.4)
def features_not_summed(X: np.ndarray, w: np.ndarray) -> np.ndarray:
    """You return one term per feature. A prediction combines a whole row into one number."""
    return w[0] + X * w[1:]


@mistake("predict_linear", worth=0.4)
def sums_over_observations_too(X: np.ndarray, w: np.ndarray) -> np.ndarray:
    """All observations are added into one number. Each row needs a prediction of its own."""
    return w[0] + np.sum(X * w[1:])


@mistake("predict_linear", worth=0.25)
def observations_in_columns(X: np.ndarray, w: np.ndarray) -> np.ndarray:
    """You combine entries down the columns of X, but an observation is a row."""
    return w[0] + w[1:] @ X


@mistake("build_Phi", worth=0.55)
def one_column_too_many(x: np.ndarray, M: int, bias: bool = True) -> np.ndarray:
    """You go up to the power M. M counts columns, starting at power 0, so it is not the degree."""
    return build_Phi(x, M + 1, bias)


@mistake("build_Phi", worth=0.55)
def one_column_too_few(x: np.ndarray, M: int, bias: bool = True) -> np.ndarray:
    """Your highest power is missing. With the bias column there are M columns in all."""
    return build_Phi(x, M, bias)[:, :-1]


@mistake("build_Phi", worth=0.55)
def powers_start_at_one(x: np.ndarray, M: int, bias: bool = True) -> np.ndarray:
    """Every power is one too high. Which power gives a column of ones?"""
    return build_Phi(x, M, bias) * np.asarray(x, dtype=float)[:, None]


@mistake("build_Phi", worth=0.5)
def never_a_bias_column(x: np.ndarray, M: int, bias: bool = True) -> np.ndarray:
    """Your columns are the powers 1 to M. They should end at M − 1, and begin at 0 by default."""
    return build_Phi(x, M + 1, bias=False)


@mistake("build_Phi", worth=0.6)
def descending_powers(x: np.ndarray, M: int, bias: bool = True) -> np.ndarray:
    """Your columns run from the highest power down. The lowest comes first."""
    return build_Phi(x, M, bias)[:, ::-1]


@mistake("build_Phi", worth=0.55)
def keeps_M_columns_without_bias(x: np.ndarray, M: int, bias: bool = True) -> np.ndarray:
    """Without the bias you gain a higher power. The column of ones goes and nothing replaces it."""
    return build_Phi(x, M) if bias else build_Phi(x, M + 1, bias=False)


@mistake("build_Phi", worth=0.55)
def drops_the_wrong_column(x: np.ndarray, M: int, bias: bool = True) -> np.ndarray:
    """Without the bias you drop the highest power. Which column is the bias?"""
    return build_Phi(x, M) if bias else build_Phi(x, M - 1)


@mistake("build_Phi", worth=0.55)
def drops_a_row(x: np.ndarray, M: int, bias: bool = True) -> np.ndarray:
    """Without the bias you lose the first observation. Is the bias a row or a column?"""
    return build_Phi(x, M) if bias else build_Phi(x, M)[1:]


@mistake("build_Phi", worth=0.8)
def integer_powers_overflow(x: np.ndarray, M: int, bias: bool = True) -> np.ndarray:
    """Powers of integers wrap round when they grow too large. What type does x have at the
    moment when the power is taken?
    """
    return np.asarray(x)[:, None] ** np.arange(0 if bias else 1, M)


@mistake("build_Phi", worth=0.8)
def overflows_column_by_column(x: np.ndarray, M: int, bias: bool = True) -> np.ndarray:
    """Powers of integers wrap round when they grow too large. What type does x have at the
    moment when the power is taken?
    """
    x = np.asarray(x)
    return np.column_stack([x**j for j in range(0 if bias else 1, M)]).astype(float)


@mistake("build_Phi", worth=0.85)
def converts_only_lists(x: np.ndarray, M: int, bias: bool = True) -> np.ndarray:
    """The powers of an integer array wrap round. Does an array
    reach floating point too?
    """
    if isinstance(x, list):
        x = np.array(x, dtype=float)
    return x[:, None] ** np.arange(0 if bias else 1, M)


@mistake("build_Phi", worth=0.8)
def overflows_entry_by_entry(x: np.ndarray, M: int, bias: bool = True) -> np.ndarray:
    """Powers of NumPy's integers wrap round when they grow too large. What type does an entry
    of x have at the moment when the power is taken?
    """
    # The power keeps the entry's type, as NumPy 2 does by itself and NumPy 1 does not.
    powers = range(0 if bias else 1, M)
    return np.array([[a ** type(a)(j) for j in powers] for a in x], dtype=float)


@mistake("build_Phi", worth=0.7)
def raises_a_list_to_a_power(x: np.ndarray, M: int, bias: bool = True) -> np.ndarray:
    """Your code treats x as an array from the start, but x may be a plain list. Integers need
    care too: their powers overflow.
    """
    return np.column_stack([x**j for j in range(0 if bias else 1, M)])


@mistake("build_Phi", worth=0.7)
def indexes_a_list_twice(x: np.ndarray, M: int, bias: bool = True) -> np.ndarray:
    """Your code treats x as an array from the start, but x may be a plain list. Integers need
    care too: their powers overflow.
    """
    return x[:, None] ** np.arange(0 if bias else 1, M)


@mistake("build_Phi", worth=0.7)
def reshapes_a_list(x: np.ndarray, M: int, bias: bool = True) -> np.ndarray:
    """Your code treats x as an array from the start, but x may be a plain list. Integers need
    care too: their powers overflow.
    """
    return x.reshape(-1, 1) ** np.arange(0 if bias else 1, M)


@mistake("build_Phi", worth=0.7)
def casts_a_list(x: np.ndarray, M: int, bias: bool = True) -> np.ndarray:
    """Your code treats x as an array from the start, but x may be a plain list."""
    return x.astype(float)[:, None] ** np.arange(0 if bias else 1, M)


@mistake("build_Phi", worth=0.25)
def multiples_for_powers(x: np.ndarray, M: int, bias: bool = True) -> np.ndarray:
    """Your columns are multiples of x. They should be its powers."""
    return np.outer(np.asarray(x, dtype=float), np.arange(0 if bias else 1, M))


@mistake("build_Phi", worth=0.85)
def zero_to_the_zero_is_zero(x: np.ndarray, M: int, bias: bool = True) -> np.ndarray:
    """The bias column is 1 for every observation, even where x is 0."""
    Phi = build_Phi(x, M, bias)
    Phi[np.asarray(x) == 0] = 0
    return Phi


@mistake("build_Phi", worth=0.6)
def sorts_the_observations(x: np.ndarray, M: int, bias: bool = True) -> np.ndarray:
    """Your rows come out sorted. Row n has to stay with target n."""
    return build_Phi(np.sort(x), M, bias)


@mistake("build_Phi", subtle=True, worth=0.85)
def always_has_a_linear_column(x: np.ndarray, M: int, bias: bool = True) -> np.ndarray:
    """M can be 1. How many columns are there then?"""
    return build_Phi(x, max(M, 2), bias)


@mistake("gaussian_basis", worth=0.55)
def exponent_without_the_two(x: np.ndarray, centers: np.ndarray, s: float) -> np.ndarray:
    """Your bumps are too narrow. One width from its centre, a bump has fallen to about 0.61."""
    return np.exp(-((x[:, None] - centers) ** 2) / s**2)


@mistake("gaussian_basis", worth=0.55)
def divides_by_the_bare_width(x: np.ndarray, centers: np.ndarray, s: float) -> np.ndarray:
    """You divide the squared distance by s alone. Look again at the whole denominator."""
    return np.exp(-((x[:, None] - centers) ** 2) / s)


@mistake("gaussian_basis", worth=0.55)
def squares_the_two(x: np.ndarray, centers: np.ndarray, s: float) -> np.ndarray:
    """Your bumps are too wide by a factor of √2. Is the 2 inside the square or outside?"""
    return np.exp(-(((x[:, None] - centers) / (2 * s)) ** 2))


@mistake("gaussian_basis", worth=0.4)
def multiplies_by_the_variance(x: np.ndarray, centers: np.ndarray, s: float) -> np.ndarray:
    """A larger s makes your bumps narrower. Is s really in the denominator?"""
    return np.exp(-((x[:, None] - centers) ** 2) / 2 * s**2)


@mistake("gaussian_basis", worth=0.4)
def bump_grows_with_distance(x: np.ndarray, centers: np.ndarray, s: float) -> np.ndarray:
    """Your values grow away from the centre. Is the exponent still negative after squaring?"""
    return np.exp((-(x[:, None] - centers)) ** 2 / (2 * s**2))


@mistake("gaussian_basis", worth=0.4)
def distance_not_squared(x: np.ndarray, centers: np.ndarray, s: float) -> np.ndarray:
    """A bump is the same on both sides of its centre. Yours depends on the sign of x − μ."""
    return np.exp(-(x[:, None] - centers) / (2 * s**2))


@mistake("gaussian_basis", worth=0.4)
def absolute_distance(x: np.ndarray, centers: np.ndarray, s: float) -> np.ndarray:
    """Your exponent grows with the distance itself. It should grow with its square."""
    return np.exp(-np.abs(x[:, None] - centers) / (2 * s**2))


@mistake("gaussian_basis", worth=0.55)
def normal_density(x: np.ndarray, centers: np.ndarray, s: float) -> np.ndarray:
    """You scale each bump to have area 1. A basis function is no density: its peak is 1."""
    return gaussian_basis(x, centers, s) / (s * np.sqrt(2 * np.pi))


@mistake("gaussian_basis", worth=0.6)
def bumps_with_a_bias_column(x: np.ndarray, centers: np.ndarray, s: float) -> np.ndarray:
    """You add a column of ones. This function gives one column per centre and no more."""
    return np.column_stack([np.ones(len(x)), gaussian_basis(x, centers, s)])


@mistake("gaussian_basis", worth=0.25)
def bumps_pair_points_with_centres(x: np.ndarray, centers: np.ndarray, s: float) -> np.ndarray:
    """You pair the first point with the first centre, and so on. Every point must meet every
    centre.
    """
    return np.exp(-((x - centers) ** 2) / (2 * s**2))


@mistake("gaussian_basis", worth=0.4)
def bumps_centred_from_x(x: np.ndarray, centers: np.ndarray, s: float) -> np.ndarray:
    """You take the centres from the range of x, so they would move between training and
    prediction. Use the ones that you are given.
    """
    return gaussian_basis(x, np.linspace(x.min(), x.max(), len(centers)), s)


@mistake("gaussian_basis", worth=0.7)
def heavily_padded_variance(x: np.ndarray, centers: np.ndarray, s: float) -> np.ndarray:
    """Your bumps are very slightly too wide. A constant added for safety changes the answer,
    and takes over when the data come in tiny units.
    """
    return np.exp(-((x[:, None] - centers) ** 2) / (2 * s**2 + 1e-8))


@mistake("gaussian_basis", subtle=True, worth=0.8)
def bumps_cut_off(x: np.ndarray, centers: np.ndarray, s: float) -> np.ndarray:
    """Your bumps drop to exactly zero a few widths out. A Gaussian only approaches zero."""
    return np.where(np.abs(x[:, None] - centers) > 5 * s, 0.0, gaussian_basis(x, centers, s))


@mistake("sigmoid_basis", worth=0.55)
def step_goes_down(x: np.ndarray, centers: np.ndarray, s: float) -> np.ndarray:
    """Your steps fall from 1 to 0 as x grows. Follow the signs in the exponent."""
    return 1 / (1 + np.exp((x[:, None] - centers) / s))


@mistake("sigmoid_basis", worth=0.55)
def step_at_minus_the_centre(x: np.ndarray, centers: np.ndarray, s: float) -> np.ndarray:
    """Your steps sit at −μ. Each should pass through one half where x equals μ."""
    return 1 / (1 + np.exp((-x[:, None] - centers) / s))


@mistake("sigmoid_basis", worth=0.5)
def multiplies_by_the_width(x: np.ndarray, centers: np.ndarray, s: float) -> np.ndarray:
    """A larger s makes your steps steeper. It is a width, so it should make them gentler."""
    return 1 / (1 + np.exp(-(x[:, None] - centers) * s))


@mistake("sigmoid_basis", worth=0.55)
def gaussian_denominator(x: np.ndarray, centers: np.ndarray, s: float) -> np.ndarray:
    """You have kept the Gaussian's denominator. The sigmoid's is simpler."""
    return sigmoid_basis(x, centers, 2 * s**2)


@mistake("sigmoid_basis", worth=0.4)
def scales_only_the_centre(x: np.ndarray, centers: np.ndarray, s: float) -> np.ndarray:
    """Only the centre is divided by s. The whole distance from it should be."""
    return 1 / (1 + np.exp(-(x[:, None] - centers / s)))


@mistake("sigmoid_basis", worth=0.4)
def width_outside_the_exponential(x: np.ndarray, centers: np.ndarray, s: float) -> np.ndarray:
    """You divide by s after taking the exponential. The width belongs in the exponent."""
    return 1 / (1 + np.exp(-(x[:, None] - centers)) / s)


@mistake("sigmoid_basis", worth=0.5)
def width_is_always_one(x: np.ndarray, centers: np.ndarray, s: float) -> np.ndarray:
    """Your steps have width 1, whatever s is."""
    return sigmoid_basis(x, centers, 1.0)


@mistake("sigmoid_basis", worth=0.4)
def denominator_without_brackets(x: np.ndarray, centers: np.ndarray, s: float) -> np.ndarray:
    """Your values are never below 1. Is the whole sum in the denominator?"""
    return 1 / 1 + np.exp(-(x[:, None] - centers) / s)


@mistake("sigmoid_basis", worth=0.8)
def infinity_over_infinity(x: np.ndarray, centers: np.ndarray, s: float) -> np.ndarray:
    """Far to the right of a centre you divide infinity by infinity, which is NaN. Find a form
    in which an overflow is harmless or cannot happen.
    """
    growth = np.exp((x[:, None] - centers) / s)
    return growth / (1 + growth)


@mistake("sigmoid_basis", worth=0.8)
def scalar_exponential_overflows(x: np.ndarray, centers: np.ndarray, s: float) -> list[list[float]]:
    """Far to the left of a centre your exponential overflows and raises an error. The sigmoid
    has a perfectly good value there.
    """
    return [[1 / (1 + math.exp(-(a - mu) / s)) for mu in centers] for a in x]


@mistake("sigmoid_basis", worth=0.5)
def tanh_for_sigmoid(x: np.ndarray, centers: np.ndarray, s: float) -> np.ndarray:
    """Your steps run from −1 to 1. The logistic sigmoid runs from 0 to 1."""
    return np.tanh((x[:, None] - centers) / s)


@mistake("sigmoid_basis", worth=0.6)
def steps_with_a_bias_column(x: np.ndarray, centers: np.ndarray, s: float) -> np.ndarray:
    """You add a column of ones. This function gives one column per centre and no more."""
    return np.column_stack([np.ones(len(x)), sigmoid_basis(x, centers, s)])


@mistake("sigmoid_basis", worth=0.25)
def steps_pair_points_with_centres(x: np.ndarray, centers: np.ndarray, s: float) -> np.ndarray:
    """You pair the first point with the first centre, and so on. Every point must meet every
    centre.
    """
    return 1 / (1 + np.exp(-(x - centers) / s))


@mistake("sigmoid_basis", worth=0.8)
def hides_the_nan(x: np.ndarray, centers: np.ndarray, s: float) -> np.ndarray:
    """Far to the right of a centre your step drops back to 0. Is a NaN being replaced, where it
    should be prevented?
    """
    return np.nan_to_num(infinity_over_infinity(x, centers, s))


@mistake("sigmoid_basis", subtle=True, worth=0.8)
def clipped_too_early(x: np.ndarray, centers: np.ndarray, s: float) -> np.ndarray:
    """Your steps level off before they reach 0 and 1. Does a guard against overflow act too
    soon?
    """
    return 1 / (1 + np.exp(-np.clip((x[:, None] - centers) / s, -10, 10)))


@mistake("sigmoid_basis", worth=0.7)
def padded_denominator(x: np.ndarray, centers: np.ndarray, s: float) -> np.ndarray:
    """Your values are very slightly too small. The denominator is never below 1, so it needs no
    constant for safety.
    """
    return 1 / (1 + np.exp(-(x[:, None] - centers) / s) + 1e-8)


@mistake("sigmoid_basis", worth=0.7)
def heavily_padded_width(x: np.ndarray, centers: np.ndarray, s: float) -> np.ndarray:
    """Your steps are very slightly too wide. A constant added for safety changes the answer,
    and takes over when the data come in tiny units.
    """
    return sigmoid_basis(x, centers, s + 1e-8)


@mistake("fourier_basis", worth=0.55)
def angles_without_pi(x: np.ndarray, J: int) -> np.ndarray:
    """Your lowest frequency repeats every 2π. In this course it repeats every 2."""
    return fourier_basis(x / np.pi, J)


@mistake("fourier_basis", worth=0.55)
def angles_with_two_pi(x: np.ndarray, J: int) -> np.ndarray:
    """Your waves are twice as fast as they should be. The lowest frequency repeats every 2."""
    return fourier_basis(2 * x, J)


@mistake("fourier_basis", worth=0.6)
def all_sines_then_all_cosines(x: np.ndarray, J: int) -> np.ndarray:
    """Your columns are in another order. Each sine is followed by its own cosine."""
    angles = np.pi * np.outer(x, np.arange(1, J + 1))
    return np.hstack([np.sin(angles), np.cos(angles)])


@mistake("fourier_basis", worth=0.6)
def cosine_first(x: np.ndarray, J: int) -> np.ndarray:
    """Within each frequency you put the cosine first. The sine leads."""
    return np.column_stack([f(j * np.pi * x) for j in range(1, J + 1) for f in (np.cos, np.sin)])


@mistake("fourier_basis", worth=0.55)
def frequencies_start_at_zero(x: np.ndarray, J: int) -> np.ndarray:
    """Your first two columns are constant, and frequency J is missing. Where should j start?"""
    return np.column_stack([f(j * np.pi * x) for j in range(J) for f in (np.sin, np.cos)])


@mistake("fourier_basis", worth=0.55)
def includes_frequency_zero(x: np.ndarray, J: int) -> np.ndarray:
    """You begin with a column of zeros and a column of ones. Where should j start?"""
    return np.column_stack([f(j * np.pi * x) for j in range(J + 1) for f in (np.sin, np.cos)])


@mistake("fourier_basis", worth=0.55)
def stops_before_J(x: np.ndarray, J: int) -> np.ndarray:
    """The last pair of columns is missing. Frequency J is included."""
    return fourier_basis(x, J)[:, :-2]


@mistake("fourier_basis", worth=0.55)
def no_columns_when_J_is_one(x: np.ndarray, J: int) -> np.ndarray:
    """You stop one frequency early, which leaves nothing when J is 1. Frequency J is included."""
    return np.column_stack([f(j * np.pi * x) for j in range(1, J) for f in (np.sin, np.cos)])


@mistake("fourier_basis", worth=0.4)
def one_frequency_repeated(x: np.ndarray, J: int) -> np.ndarray:
    """Every pair of your columns is the same. The frequency should rise from pair to pair."""
    return np.tile(fourier_basis(x, 1), J)


@mistake("fourier_basis", worth=0.4)
def frequencies_double(x: np.ndarray, J: int) -> np.ndarray:
    """Your frequencies go 1, 2, 4, 8. They should go up in steps of one."""
    return np.column_stack([f(2**j * np.pi * x) for j in range(J) for f in (np.sin, np.cos)])


@mistake("fourier_basis", worth=0.6)
def waves_with_a_bias_column(x: np.ndarray, J: int) -> np.ndarray:
    """You add a column of ones. This function gives the 2J waves and no more."""
    return np.column_stack([np.ones(len(x)), fourier_basis(x, J)])


@mistake("fourier_basis", worth=0.5)
def waves_reshaped_for_transposed(x: np.ndarray, J: int) -> np.ndarray:
    """Your values are in the wrong places. Reshaping does not
    transpose: each row should come from one input.
    """
    return fourier_basis(x, J).T.reshape(len(x), 2 * J)


@mistake("fourier_basis", worth=0.4)
def sines_only(x: np.ndarray, J: int) -> np.ndarray:
    """The cosines are missing. Each frequency gives two columns."""
    return np.sin(np.pi * np.outer(x, np.arange(1, J + 1)))


@mistake("fourier_basis", worth=0.5)
def last_pair_left_empty(x: np.ndarray, J: int) -> np.ndarray:
    """Your last two columns are all zeros. Does your loop reach frequency J?"""
    Phi = fourier_basis(x, J)
    Phi[:, -2:] = 0
    return Phi


@mistake("fourier_basis", worth=0.55)
def empty_list_when_J_is_one(x: np.ndarray, J: int) -> np.ndarray:
    """You stop one frequency early, which leaves nothing when J is 1. Frequency J is included."""
    return np.array([f(j * np.pi * x) for j in range(1, J) for f in (np.sin, np.cos)]).T


@mistake("fourier_basis", worth=0.4)
def highest_frequency_repeated(x: np.ndarray, J: int) -> np.ndarray:
    """Every pair of your columns has frequency J. The frequency should rise from pair to pair."""
    return np.tile(fourier_basis(x, J)[:, -2:], J)


@mistake("fourier_basis", worth=0.5)
def odd_frequencies_only(x: np.ndarray, J: int) -> np.ndarray:
    """Your frequencies go 1, 3, 5. The column index rises by two per pair; should they?"""
    return np.column_stack([f(j * np.pi * x) for j in range(1, 2 * J, 2) for f in (np.sin, np.cos)])


@mistake("fourier_basis", worth=0.4)
def pairs_overwrite_each_other(x: np.ndarray, J: int) -> np.ndarray:
    """Each sine overwrites the cosine before it, and the last columns stay empty. In which two
    columns does frequency j belong?
    """
    Phi = np.zeros((len(x), 2 * J))
    for j in range(J):
        Phi[:, j] = np.sin((j + 1) * np.pi * x)
        Phi[:, j + 1] = np.cos((j + 1) * np.pi * x)
    return Phi


@mistake("fourier_basis", subtle=True, worth=0.85)
def small_waves_set_to_zero(x: np.ndarray, J: int) -> np.ndarray:
    """You replace small values by zero, but the sine of a tiny input really is tiny."""
    Phi = fourier_basis(x, J)
    return np.where(np.isclose(Phi, 0), 0.0, Phi)


@mistake("sum_squares_error", worth=0.55)
def error_without_the_half(w: np.ndarray, Phi: np.ndarray, t: np.ndarray) -> float:
    """Your error is twice too large. Look at the factor in front of the sum."""
    return np.sum((t - Phi @ w) ** 2)


@mistake("sum_squares_error", worth=0.55)
def mean_squared_error(w: np.ndarray, Phi: np.ndarray, t: np.ndarray) -> float:
    """You average the squares. This error is half their sum, and grows with N."""
    return np.mean((t - Phi @ w) ** 2)


@mistake("sum_squares_error", worth=0.55)
def half_the_mean(w: np.ndarray, Phi: np.ndarray, t: np.ndarray) -> float:
    """You divide by N. This error is built on the sum of the squares, not their mean."""
    return 0.5 * np.mean((t - Phi @ w) ** 2)


@mistake("sum_squares_error", worth=0.4)
def norm_not_squared(w: np.ndarray, Phi: np.ndarray, t: np.ndarray) -> float:
    """You halve the length of the residual vector. The error uses its squared length."""
    return 0.5 * float(np.linalg.norm(t - Phi @ w))


@mistake("sum_squares_error", worth=0.55)
def squares_the_half(w: np.ndarray, Phi: np.ndarray, t: np.ndarray) -> float:
    """Your error is half of what it should be. Is the ½ squared, or applied twice?"""
    return np.sum((0.5 * (t - Phi @ w)) ** 2)


@mistake("sum_squares_error", worth=0.4)
def length_of_the_residual(w: np.ndarray, Phi: np.ndarray, t: np.ndarray) -> float:
    """You return the length of the residual vector. The error is built on its squared length."""
    return float(np.linalg.norm(t - Phi @ w))


@mistake("sum_squares_error", worth=0.4)
def adds_the_predictions(w: np.ndarray, Phi: np.ndarray, t: np.ndarray) -> float:
    """You add the predictions to the targets. A perfect fit should have no error."""
    return 0.5 * np.sum((t + Phi @ w) ** 2)


@mistake("sum_squares_error", worth=0.4)
def square_of_the_sum(w: np.ndarray, Phi: np.ndarray, t: np.ndarray) -> float:
    """You add the residuals before squaring, so misses above and below cancel."""
    return 0.5 * np.sum(t - Phi @ w) ** 2


@mistake("sum_squares_error", worth=0.25)
def residuals_not_squared(w: np.ndarray, Phi: np.ndarray, t: np.ndarray) -> float:
    """You add up signed residuals, so your error can even be negative. What prevents that?"""
    return 0.5 * np.sum(t - Phi @ w)


@mistake("sum_squares_error", worth=0.4)
def absolute_residuals(w: np.ndarray, Phi: np.ndarray, t: np.ndarray) -> float:
    """You add up the sizes of the residuals. A miss twice as large should cost four times as
    much.
    """
    return 0.5 * np.sum(np.abs(t - Phi @ w))


@mistake("sum_squares_error", worth=0.4)
def squares_only_the_predictions(w: np.ndarray, Phi: np.ndarray, t: np.ndarray) -> float:
    """The square reaches only the predictions. It should cover the whole residual."""
    return 0.5 * np.sum(t - (Phi @ w) ** 2)


@mistake("sum_squares_error", worth=0.4)
def squares_not_summed(w: np.ndarray, Phi: np.ndarray, t: np.ndarray) -> np.ndarray:
    """You return one error per observation. The answer is a single number."""
    return 0.5 * (t - Phi @ w) ** 2


@mistake("sum_squares_error", worth=0.4)
def every_target_against_every_prediction(w: np.ndarray, Phi: np.ndarray, t: np.ndarray) -> float:
    """You compare every target with every prediction. What shape is a column minus a flat array?"""
    return 0.5 * np.sum((t.reshape(-1, 1) - Phi @ w) ** 2)


@mistake("sum_squares_error", worth=0.4)
def weights_on_the_wrong_side(w: np.ndarray, Phi: np.ndarray, t: np.ndarray) -> float:
    """You combine the rows of Φ. The weights go with its columns."""
    return 0.5 * np.sum((t - w @ Phi) ** 2)


@mistake("sum_squares_error", worth=0.4)
def transposes_the_design_matrix(w: np.ndarray, Phi: np.ndarray, t: np.ndarray) -> float:
    """You transpose Φ, but its rows are already the observations. The weights go with its
    columns.
    """
    return 0.5 * np.sum((t - Phi.T @ w) ** 2)


@mistake("sum_squares_error", worth=0.4)
def elementwise_predictions(w: np.ndarray, Phi: np.ndarray, t: np.ndarray) -> float:
    """You multiply Φ and w entry by entry. A prediction also sums along its row."""
    return 0.5 * np.sum((t - Phi * w) ** 2)


@mistake("sum_squares_error", worth=0.4)
def predicts_with_an_extra_intercept(w: np.ndarray, Phi: np.ndarray, t: np.ndarray) -> float:
    """You set one weight aside as an intercept, which leaves too few for the columns. Φ is used
    as it stands.
    """
    return 0.5 * np.sum((t - predict_linear(Phi, w)) ** 2)


@mistake("error_surface", worth=0.7)
def w0_down_the_rows(
    Phi: np.ndarray, t: np.ndarray, w0_grid: np.ndarray, w1_grid: np.ndarray
) -> np.ndarray:
    """Your rows follow w0. As in a picture, w0 should run across and w1 from row to row."""
    return error_surface(Phi, t, w0_grid, w1_grid).T


@mistake("error_surface", worth=0.55)
def weights_swapped(
    Phi: np.ndarray, t: np.ndarray, w0_grid: np.ndarray, w1_grid: np.ndarray
) -> np.ndarray:
    """Each weight multiplies the other one's column of Φ."""
    return error_surface(Phi[:, ::-1], t, w0_grid, w1_grid)


@mistake("error_surface", worth=0.55)
def grids_swapped(
    Phi: np.ndarray, t: np.ndarray, w0_grid: np.ndarray, w1_grid: np.ndarray
) -> np.ndarray:
    """The two grids have changed places: the values meant for w1 serve as w0, and the reverse."""
    return error_surface(Phi, t, w1_grid, w0_grid)


@mistake("error_surface", worth=0.55)
def assumes_a_column_of_ones(
    Phi: np.ndarray, t: np.ndarray, w0_grid: np.ndarray, w1_grid: np.ndarray
) -> np.ndarray:
    """You treat w0 as an intercept. The first column of Φ need not be ones."""
    return error_surface(np.column_stack([np.ones(len(t)), Phi[:, 1]]), t, w0_grid, w1_grid)


@mistake("error_surface", worth=0.55)
def surface_without_the_half(
    Phi: np.ndarray, t: np.ndarray, w0_grid: np.ndarray, w1_grid: np.ndarray
) -> np.ndarray:
    """Every entry is twice too large. Look at the factor in front of the sum of squares."""
    return 2 * error_surface(Phi, t, w0_grid, w1_grid)


@mistake("error_surface", worth=0.55)
def surface_of_mean_squares(
    Phi: np.ndarray, t: np.ndarray, w0_grid: np.ndarray, w1_grid: np.ndarray
) -> np.ndarray:
    """Your entries average the squares. The error is half their sum."""
    return 2 * error_surface(Phi, t, w0_grid, w1_grid) / len(t)


@mistake("error_surface", worth=0.55)
def surface_of_half_means(
    Phi: np.ndarray, t: np.ndarray, w0_grid: np.ndarray, w1_grid: np.ndarray
) -> np.ndarray:
    """Your entries are divided by N. The error is built on the sum of squares, not their mean."""
    return error_surface(Phi, t, w0_grid, w1_grid) / len(t)


@mistake("error_surface", worth=0.7)
def surface_left_flat(
    Phi: np.ndarray, t: np.ndarray, w0_grid: np.ndarray, w1_grid: np.ndarray
) -> np.ndarray:
    """Your values come in one long run. There should be a row for each value of w1."""
    return error_surface(Phi, t, w0_grid, w1_grid).ravel()


@mistake("error_surface", worth=0.5)
def reshaped_in_the_wrong_order(
    Phi: np.ndarray, t: np.ndarray, w0_grid: np.ndarray, w1_grid: np.ndarray
) -> np.ndarray:
    """Your values are in the wrong places. Reshaping does
    not transpose: which weight changes fastest as you compute them?
    """
    errors = [sum_squares_error(np.array([a, b]), Phi, t) for a in w0_grid for b in w1_grid]
    return np.reshape(errors, (len(w1_grid), len(w0_grid)))


@mistake("error_surface", worth=0.4)
def indices_cross_the_grids(
    Phi: np.ndarray, t: np.ndarray, w0_grid: np.ndarray, w1_grid: np.ndarray
) -> np.ndarray:
    """Your row index runs over one grid's length and picks from the other grid. That transposes
    a square result, and breaks any other.
    """
    E = np.zeros((len(w1_grid), len(w0_grid)))
    for i in range(len(w1_grid)):
        for j in range(len(w0_grid)):
            E[i, j] = sum_squares_error(np.array([w0_grid[i], w1_grid[j]]), Phi, t)
    return E


@mistake("error_surface", worth=0.25)
def grids_walked_together(
    Phi: np.ndarray, t: np.ndarray, w0_grid: np.ndarray, w1_grid: np.ndarray
) -> np.ndarray:
    """You pair the first w0 with the first w1, and so on. Every combination is needed."""
    pairs = zip(w0_grid, w1_grid, strict=False)
    return np.array([sum_squares_error(np.array(w), Phi, t) for w in pairs])


@mistake("error_surface", worth=0.7)
def surface_upside_down(
    Phi: np.ndarray, t: np.ndarray, w0_grid: np.ndarray, w1_grid: np.ndarray
) -> np.ndarray:
    """Your rows are in reverse. Row 0 belongs to the first value of w1, wherever a plot puts it."""
    return error_surface(Phi, t, w0_grid, w1_grid)[::-1]


@mistake("error_surface", worth=0.7)
def sorts_the_grids(
    Phi: np.ndarray, t: np.ndarray, w0_grid: np.ndarray, w1_grid: np.ndarray
) -> np.ndarray:
    """You sort the grids. Entry [i, j] refers to them in the order given."""
    return error_surface(Phi, t, np.sort(w0_grid), np.sort(w1_grid))


@mistake("error_surface", worth=0.4)
def rows_are_one_list(
    Phi: np.ndarray, t: np.ndarray, w0_grid: np.ndarray, w1_grid: np.ndarray
) -> np.ndarray:
    """Every row equals the last. Do your rows share one list, or does each pass overwrite them
    all?
    """
    return np.tile(error_surface(Phi, t, w0_grid, w1_grid)[-1], (len(w1_grid), 1))


@mistake("error_surface", worth=0.4)
def fills_only_the_first_row(
    Phi: np.ndarray, t: np.ndarray, w0_grid: np.ndarray, w1_grid: np.ndarray
) -> np.ndarray:
    """Only the first row is filled in. Does your function return before its loops have finished?"""
    E = error_surface(Phi, t, w0_grid, w1_grid)
    E[1:] = 0
    return E
