"""All that a reference gives is compared, or its assignment is refused."""

import nbformat
import pytest
from support import Kit, fitgrade, grade, write_files

IMPORTS = """import datetime
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import scipy.sparse
import seaborn as sns
import statsmodels.formula.api as smf
from sklearn import cluster, model_selection, neighbors
"""
AXES = "ax = plt.subplots()[1]"
FRAME = "pd.DataFrame({'v': x, 'g': np.array(['a', 'b'])[np.arange(len(x)) % 2]})"
# The body of f(x): the reference's, another right one, and a wrong one. Then any options.
QUESTIONS = {
    "nested": ("return x, {'n': x.sum()}", "return [list(x), dict(n=sum(x))]", "return x, None"),
    "record": ("return 10**9, x.mean()", "return [1e9, x.mean()]", "return 10**9, x.mean() + 0.01"),
    "large": ("return 2**60 - len(x)", "return np.int64(2**60 - len(x))", "return 2**60"),
    "huge": ("return 3**999 * len(x)", "return len(x) * 27**333", "return 3**999 * len(x) + 1"),
    "text": (
        "return 'a' * 3000 + str(len(x))",
        "return f'{3000 * \"a\"}{len(x)}'",
        "return 'a' * 3001",
    ),
    "days": (
        "return {datetime.date(2020, 1, len(x)), None}",
        "return {None, pd.Timestamp(2020, 1, len(x))}",
        "return {datetime.date(2020, 2, len(x)), None}",
    ),
    "waves": (
        "return np.fft.fft(x)",
        "return list(np.fft.ifft(x).conj() * len(x))",
        "return np.fft.fft(x).real",
    ),
    "sparse": (
        "return scipy.sparse.diags(x)",
        "return scipy.sparse.csr_array(np.diag(x))",
        "return scipy.sparse.diags(x[::-1])",
    ),
    "binned": (
        f"return {FRAME}.astype({{'g': 'category'}})",
        f"t = {FRAME}; return t.assign(g=pd.Categorical(t.g))",
        f"return {FRAME}",
    ),
    "logs": (
        "return np.log(1 + x * x)",
        "return np.log(1 + x * x + 1e-9)",
        "return np.log(1.01 + x * x)",
    ),
    "largest": (
        "return sorted(x)[-1]",
        "return np.max(x)",
        "return np.maximum(x.max(), -9)",
        "bans=['maximum']",
    ),
    "fitted": (
        "X = x[:, None]; near = neighbors.KNeighborsClassifier(1, algorithm='brute')\n"
        "    y = np.arange(len(x)) % 2\n"
        "    search = model_selection.GridSearchCV(near, {'p': [2]}, cv=2, n_jobs=-1).fit(X, y)\n"
        f"    mean = smf.ols('v ~ 1', {FRAME}).fit().params.iloc[0]\n"
        "    return cluster.KMeans(1, n_init=1).fit(X).inertia_ * search.score(X, y) + mean",
        "return len(x) * x.var() + x.mean()",
        "return x.var()",
    ),
    "histogram": (
        f"{AXES}; ax.hist(x, 4); ax.axvline(x.mean()); return ax",
        f"{AXES}; sns.histplot(x=x, bins=4, ax=ax); ax.vlines(x.mean(), 0, 1); return ax",
        f"{AXES}; ax.hist(x, 4); return ax",
        "kind=Plot()",
    ),
    "steps": (
        f"{AXES}; ax.hist(x, 4, histtype='step'); return ax",
        f"{AXES}; ax.stairs(*np.histogram(x, 4)); return ax",
        f"{AXES}; ax.hist(x, 5); return ax",
        "kind=Plot()",
    ),
    "bars": (
        f"{AXES}; ax.bar(['a', 'b'], x[:2]); return ax",
        "return pd.Series(x[:2], ['a', 'b']).plot.bar()",
        f"{AXES}; ax.bar(['b', 'a'], x[:2]); return ax",
        "kind=Plot()",
    ),
    "boxes": (
        f"{AXES}; ax.boxplot([x[::2], x[1::2]]); return ax",
        f"{AXES}; return sns.boxplot({FRAME}, x='g', y='v', ax=ax)",
        f"{AXES}; ax.boxplot([x, x]); return ax",
        "kind=Plot()",
    ),
    "heat": (
        f"{AXES}; plt.colorbar(ax.imshow(np.outer(x, x[:3]))); return ax",
        f"{AXES}; return sns.heatmap(np.outer(x, x[:3]), ax=ax, annot=True)",
        f"{AXES}; ax.imshow(np.outer(x[:3], x)); return ax",
        "kind=Plot()",
    ),
    "panels": (
        "figure, (a, b) = plt.subplots(2); a.plot(x); b.hist(x); return figure",
        "axes = plt.subplots(1, 2)[1]; pd.Series(x).plot(ax=axes[0]); axes[1].hist(x); return axes",
        "figure, (a, b) = plt.subplots(2); a.plot(x); b.plot(x); return figure",
        "kind=Panels()",
    ),
    "own_kind": ("return x", "return x + 2 * (x > 0)", "return x + 1", "kind=Modulo(2)"),
}
SCRIPTED = {
    "inputs": (
        "d[1] + int(u.dtype == 'uint8') + len(s[0]) + g(x).sum() + t.a.dt.day.sum() + rng.random()",
        """lambda rng: {"rng": rng}, d={1: 2}, u=np.ones(2, "uint8"), s=np.array(["ab"]),
        g=lambda v: np.sin(v) * SCALE,
        t=pd.DataFrame({"a": pd.date_range("2020-01-01", periods=2, tz="UTC"),
        "b": pd.Categorical(["x", None]), "c": pd.array([1, None]), "d": ["x", "y"]}
        ).set_index(["d", "c"])""",
    ),
}
KINDS = """from fitgrade.runtime.kinds import Kind, array_like
class Modulo(Kind):
    def __init__(self, period):
        self.period = period
    def define(self, parts, expected):
        return {"rest": array_like(parts["result"], expected["result"]) % self.period}
"""
HEAD = f"""{IMPORTS}
from fitgrade.authoring import *
from .kinds import Modulo
SCALE = 3
assignment = Assignment("Lab", partial_credit=False,
    libraries=["numpy", "matplotlib", "pandas", "scipy", "sklearn", "statsmodels", "seaborn"])
def numbers(n):
    return lambda rng: {{"x": rng.normal(size=n)}}
"""


def function(name, body, parameters="x"):
    return f"def {name}({parameters}):\n    {body}\n"


def course_with(root, questions):
    """`questions` gives each one's parameters, body, options and further sources of its cases."""
    declared, solution, stubs = HEAD, IMPORTS, f"```python\n{IMPORTS}```\n"
    for name, (parameters, body, options, sources) in questions.items():
        declared += f"q = assignment.question({name!r}, 1, {options})\n"
        for sort, size in (("visible", 6), ("hidden", 9), ("hidden", 12)):
            declared += f"q.{sort}('{size}', numbers({size}), {sources})\n"
        solution += function(name, body, parameters)
        stubs += f"\n```python\n{function(name, 'raise NotImplementedError', parameters)}```\n"
    files = {
        "assignments/course.yaml": "seed: 1",
        "assignments/lab/questions.py": declared,
        "assignments/lab/kinds.py": KINDS,
        "reference/lab/solution.py": solution,
        "student_template/lab/notebook.md": stubs,
    }
    return write_files(root, files)


def test_right_answers_pass_and_wrong_ones_fail_under_confinement(tmp_path):
    questions = {
        n: ("x", body, "".join(options), "") for n, (body, _, _, *options) in QUESTIONS.items()
    }
    result, sources = SCRIPTED["inputs"]
    parameters = "x, d, u, s, g, t, rng"
    questions["inputs"] = (parameters, f"return {result}", "", sources)
    questions["lines"] = (
        "x",
        f"{AXES}; ax.plot(x); return ax",
        "kind=Plot()",
        '"ax = lines(x)\\nax\\nlen(ax.lines)"',
    )
    root = course_with(tmp_path, questions)
    fitgrade("release", cwd=root)
    lab = Kit("lab", root)
    (tmp_path / "class").mkdir()
    for place, student in ((1, "right"), (2, "wrong")):
        answers = {name: function(name, bodies[place]) for name, bodies in QUESTIONS.items()}
        if student == "wrong":
            answers["inputs"] = function("inputs", f"d[2] = 0; return {result}", parameters)
            answers["lines"] = function("lines", f"{AXES}; ax.plot(x); ax.plot(x); return ax")
        nbformat.write(lab.notebook(**answers), tmp_path / f"class/{student}.ipynb")
    graded = grade(
        root / "dist/instructor/lab/autograder.zip", tmp_path / "class", out=tmp_path / "g"
    )
    assert graded.scores("right") == lab.points, graded.visible_text("right")
    assert graded.scores("wrong") == dict.fromkeys(lab.points, 0)


@pytest.mark.parametrize(
    ("body", "options", "words"),
    [
        ("return x, cluster.KMeans()", "", "holds a KMeans, which is no data"),
        (f"{AXES}; ax.pie(x * x); return ax", "kind=Plot()", "its plot has a Wedge"),
        (f"{AXES}; ax.plot(x); return ax", "", "kind=Plot()"),
        ("return x", "kind=type('Local', (Kind,), {})()", "cannot rebuild the kind"),
        (
            "import subprocess; subprocess.run('true'); return 2 * x",
            "",
            "in the grader, the solution",
        ),
    ],
)
def test_what_cannot_be_graded_is_refused(tmp_path, body, options, words):
    root = course_with(tmp_path, {"f": ("x", body, options, "")})
    assert words in fitgrade("release", cwd=root, expect=1).stderr
    assert not list(root.glob("dist/*/lab*"))
