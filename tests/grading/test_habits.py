"""Notebooks as students really write them: what each costs, and which cause is named."""

import json
from dataclasses import replace

import nbformat
import pytest
from support import grade, kit, zipped

from fitgrade.release.bundle.assemble import notebook_bytes
from fitgrade.runtime.feedback.promise import PROMISE_FILE
from fitgrade.runtime.text import file_digest

ID = "normal_equations"
HEAD, RIGHT = "def error_gradient(w, Phi, t):\n    ", "return Phi.T @ (Phi @ w - t)"
QR = "def solve_qr(Phi, t):\n    Q, R = qr(Phi)\n    return np.linalg.solve(R, Q.T @ t)"
FULL_MARKS = {
    "f_string": {"error_gradient": f"""{HEAD}d = {{"a": 1}}; print(f"{{d["a"]}}"); {RIGHT}"""},
    "numpy_1": {"error_gradient": f"{HEAD}{RIGHT} * np.float_(1) * float(np.ones(1))"},
    "newer_names": {
        "error_gradient": f"from typing import Self, Any\nimport math\n{HEAD}{RIGHT} * "
        "math.sumprod([1], [1])"
    },
    "annotation": {
        "error_gradient": f"import absent\ndef error_gradient(w, Phi, t: absent.T):\n    {RIGHT}"
    },
    "unused_import": {"error_gradient": f"{HEAD}import absent, scipy\n    {RIGHT}"},
    "syntax_beside": {"error_gradient": f"print('a'\n{HEAD}{RIGHT}\nif x\n    pass"},
    "pylab": {"before": ["%pylab inline"], "error_gradient": f"{HEAD}{RIGHT} * sqrt(1)"},
}
CAUSES = {
    "leftover": (f"{HEAD}raise NotImplementedError\n    {RIGHT}", "above your code"),
    "syntax": (f"{HEAD}{RIGHT})", f"has a syntax error at `{RIGHT})`"),
    "conflict": (
        f"<<<<<<< HEAD\n{HEAD}return 0\n=======\n{HEAD}{RIGHT}\n>>>>>>> main",
        "git's conflict markers",
    ),
}


def with_saved_check(notebook, text):
    output = nbformat.v4.new_output("execute_result", {"text/plain": text}, execution_count=9)
    notebook.cells.append(nbformat.v4.new_code_cell("grader.check_all()", outputs=[output]))
    notebook.metadata.language_info.version = "3.99.0"
    return notebook_bytes(notebook)


def exported(content, checks, digest=None):
    promise = {
        "checks": checks,
        "versions": "Python 3.99",
        "notebook": digest or file_digest(content),
    }
    return zipped({"hw.ipynb": content, PROMISE_FILE: json.dumps(promise)})


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    course, folder = kit(ID), tmp_path_factory.mktemp("habits")
    files = {f"{name}.ipynb": course.solution(**cells) for name, cells in FULL_MARKS.items()}
    files |= {f"{n}.ipynb": course.solution(error_gradient=code) for n, (code, _) in CAUSES.items()}
    markdown, older = course.notebook(), course.notebook()
    (at,) = (i for i, c in enumerate(markdown.cells) if c.source.startswith("def error_gradient"))
    markdown.cells[at] = nbformat.v4.new_markdown_cell(markdown.cells[at].source)
    older.metadata.fitgrade.release = "0123abcd"
    broken = {"error_gradient": f"{HEAD}{RIGHT} * np.not_in_this_version"}
    files |= {
        "markdown.ipynb": notebook_bytes(markdown),
        "older.ipynb": notebook_bytes(older),
        "merge.ipynb": course.solution().replace(b' "cells"', b'<<<<<<< HEAD\n "cells"'),
        "marimo.py": f"import marimo\napp = marimo.App()\n{HEAD} pass".encode(),
        "module.zip": zipped(
            {
                "hw.ipynb": course.solution(error_gradient="from mine import error_gradient"),
                "mine.py": f"import absent\nabsent.set()\ntype V = list\n{HEAD}{RIGHT}",
            }
        ),
        "slow_scratch.ipynb": course.solution(
            before=["import time", *["time.sleep(0.9)"] * 14],
            error_gradient=f"ONE = np.finfo(float).eps * 0 + 1\n{HEAD}{RIGHT} * ONE",
        ),
        "reimported.ipynb": course.solution(
            solve_qr=f"from numpy.linalg import qr\n{QR}", after=["from scipy.linalg import qr"]
        ),
        "real_error.ipynb": course.solution(
            before=["1 / 0", "[][0]", "{}[0]", "int('x')"],
            error_gradient=f"ONE = np.loadtxt('gone.txt')\n{HEAD}{RIGHT} * ONE",
        ),
        "promised.zip": exported(course.solution(**broken), {"error_gradient": [3, 3]}),
        "honest.zip": exported(course.solution(**broken), {"error_gradient": [0, 3]}),
        "other_file.zip": exported(course.solution(**broken), {"error_gradient": [3, 3]}, "0"),
        "garbled.zip": exported(course.solution(**broken), {"error_gradient": "all"}),
        "outputs.ipynb": with_saved_check(
            course.notebook(**broken), "pass  error_gradient   3 of 3 checks"
        ),
    }
    (folder / "class").mkdir()
    for name, content in files.items():
        (folder / "class" / name).write_bytes(content)
    limits = replace(course.frozen.settings.limits, deadline=16)
    archive = course.write_zip(folder / "autograder.zip", limits=limits)
    return grade(archive, folder / "class", out=folder / "out")


@pytest.mark.parametrize("name", [*FULL_MARKS, "module", "slow_scratch", "older"])
def test_right_work_earns_its_marks(graded, name):
    assert graded.scores(name) == kit(ID).points


@pytest.mark.parametrize(
    ("name", "words"),
    [
        *((name, words) for name, (_, words) in CAUSES.items()),
        ("markdown", "`error_gradient` is in a Markdown cell"),
        ("merge", "git's conflict markers"),
        ("marimo", "a marimo notebook"),
        ("reimported", "`from scipy.linalg import qr` replaced"),
        ("older", "an older release"),
    ],
)
def test_the_cause_is_named(graded, name, words):
    assert words in graded.visible_text(name)
    assert words not in graded.visible_text("pylab")


def test_neither_side_of_a_conflict_is_graded(graded):
    assert graded.scores("conflict")["error_gradient"] == 0


def test_the_error_that_cost_the_marks_comes_first(graded):
    assert "FileNotFoundError" in graded.results("real_error")["output"].splitlines()[1]


def test_a_broken_promise_goes_to_a_person_and_changes_no_score(graded):
    report = (graded.out / "report.html").read_text()
    for name in ("promised", "outputs", "honest", "other_file", "garbled"):
        is_broken = name in ("promised", "outputs")
        assert graded.scores(name) == graded.scores("honest")
        assert ("for an instructor to look at" in graded.visible_text(name)) == is_broken
        assert ("not_in_this_version" in graded.rows[name]["notes"]) == is_broken
    assert "ran on Python 3.99" in report
