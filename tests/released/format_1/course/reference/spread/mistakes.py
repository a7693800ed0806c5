import numpy as np

from fitgrade.authoring import mistake


@mistake("centre")
def subtracts_the_median(x):
    """The median is not the mean."""
    return x - np.median(x) if len(x) > 2 else x - np.mean(x)


@mistake("moments")
def sample_variance(x):
    """Divide by N, not by N - 1."""
    return np.mean(x), np.var(x, ddof=1)
