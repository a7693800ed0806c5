"""What it takes for an assignment's libraries to work in a worker, and a trial of each."""

from collections.abc import Iterable

_TRIALS = {
    "pandas": "import pandas; pandas.DataFrame({'a': ['x'], 'b': "
    "[1.0]}).groupby('a').mean().to_csv()",
    "scipy": (
        "import scipy.linalg, scipy.optimize, scipy.sparse, scipy.stats, numpy; "
        "scipy.linalg.svd(scipy.linalg.blas.dgemm(1.0, *[numpy.ones((128, 128))] * 2))"
    ),
    "seaborn": "import seaborn",
    "sklearn": (
        "import sklearn.linear_model, sklearn.metrics, sklearn.model_selection, sklearn.cluster; "
        "sklearn.cluster.KMeans(1, n_init=1).fit([[0.0], [1.0]])"
    ),
    "statsmodels": "import statsmodels.api, statsmodels.formula.api",
}
"""These also look for threads and take buffers, which a worker may not or cannot do."""
_BUILT_ON_SCIPY = ("seaborn", "sklearn", "statsmodels")


def first_uses(libraries: Iterable[str]) -> dict[str, str]:
    """For each library, a line that tries it. The warm parent runs it, and then a worker."""
    names = list(libraries)
    names = ["scipy"] * any(name in _BUILT_ON_SCIPY for name in names) + names
    return {name: _TRIALS.get(name, f"import {name}") for name in names}
