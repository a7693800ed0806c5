"""Verdicts, general diagnoses, bans and plots, on a live namespace as in a notebook."""

import linecache
import re
from dataclasses import replace

import matplotlib.pyplot as plt
import numpy as np
import pytest
from support import kit

from fitgrade.runtime.feedback.content import advice, visible_feedback
from fitgrade.runtime.feedback.render import as_html, as_text
from fitgrade.runtime.notebook.live import live_attempt

pytestmark = pytest.mark.quick


def attempt(id, name, *cells):
    """Run cells, and judge one question without the named mistakes that would speak first."""
    frozen = kit(id).frozen
    question = replace(frozen.questions[name], mistakes=())
    namespace = {
        "np": np,
        "plt": plt,
        "_ih": ["import numpy as np", *cells],
        "right": getattr(kit(id).authored.solution, name),
    }
    for number, cell in enumerate(cells):
        linecache.cache[f"<{number}>"] = (0, None, cell.split("\n"), f"<{number}>")
        try:
            exec(compile(cell, f"<{number}>", "exec"), namespace)
        except ImportError:
            continue
    frozen = replace(frozen, questions=frozen.questions | {name: question})
    return live_attempt(frozen, namespace), question


def feedback(*arguments):
    return visible_feedback(*attempt(*arguments), marks=[])


def passes(*arguments):
    live, question = attempt(*arguments)
    return not live.failures(question, question.cases)


@pytest.mark.parametrize(
    ("body", "diagnosis"),
    [
        ("return right(x, centers, s).T", "transposed"),
        ("return right(x, centers, s)[:, ::-1]", "reversed"),
        ("return -right(x, centers, s)", "sign_flipped"),
        ("return 2 * right(x, centers, s)", "constant_factor"),
        ("return right(x, centers, s) / len(x)", "factor_of_size"),
        ("return right(x, centers, s)[..., None]", "wrong_number_of_axes"),
        ("return np.c_[np.ones(len(x)), right(x, centers, s)]", "extra_column"),
        ("return right(x, centers, s)[:, :-1]", "missing_column"),
        ("return right(x, centers, s).round(4)", "rounded"),
        ("return right(x, centers, s).astype(np.float32)", "float32"),
        ("return right(x, centers, s).astype(np.float32).astype(float)", "float32"),
        ("return right(x, centers, 0.77)", "ignores_argument"),
        ("return right(x, centers, width)", "uses_notebook_variable"),
        ("print(right(x, centers, s))", "printed_not_returned"),
        ("right(x, centers, s)", "returns_nothing"),
        ("raise NotImplementedError", "not_started"),
        ("Phi = right(x, centers, s); x += 1; return Phi", "changes_arguments"),
        ("calls.append(1); return right(x, centers, s) * len(calls)", "keeps_state"),
        ("return right(x, centers, s) ** 3 + 0.1", ""),
    ],
)
def test_general_diagnoses(body, diagnosis):
    code = f"width, calls = 0.77, []\ndef gaussian_basis(x, centers, s):\n    {body}"
    result = feedback("design_matrix", "gaussian_basis", code)
    assert not result.passed_all
    assert result.mistake == diagnosis


def test_single_precision_is_named_even_within_the_tolerance():
    code = "def solve_qr(Phi, t):\n    return right(Phi, t).astype('float32')"
    assert feedback("normal_equations", "solve_qr", code).mistake == "float32"


@pytest.mark.parametrize(
    ("value", "message"),
    [
        ("None", "is None; expected a single number"),
        ("True", "True or False"),
        ("[np.nan]", "shape (1,); expected a single number"),
        ("np.nan", "holds NaN"),
        ("np.ma.masked", "holds NaN"),
        ("1j", "complex"),
        ("123.0", "differs"),
    ],
)
def test_type_then_shape_then_finiteness_then_values(value, message):
    assert message in feedback("r_squared", "mse", f"def mse(t, y): return {value}").example.message


@pytest.mark.parametrize("wrap", ["float", "np.array", "np.longdouble", "complex", "Fraction"])
def test_any_faithful_number_is_accepted(wrap):
    code = f"from fractions import Fraction\ndef mse(t, y): return {wrap}(right(t, y))"
    assert passes("r_squared", "mse", code)


def test_a_failure_shows_the_call_both_values_and_the_place():
    result = feedback(
        "ridge", "ridge", "def ridge(Phi, t, lam): return right(Phi, t, lam) + [0, 1]"
    )
    text = as_text(result)
    assert result.example.case == "by hand"
    for piece in ("Phi = np.array(", "ridge(Phi, t, lam)", "Expected:", "Yours:", "most at [1]"):
        assert piece in text


def test_a_wrong_plot_shows_the_students_own_points():
    drawing = NEW + "ax.scatter(y, y - t); ax.axhline(0)"
    example = feedback("r_squared", "plot_residuals", PLOT.format(drawing)).example
    assert re.findall(r"\[ *(\d)\.,", example.actual) == ["3", "2", "7", "9"]


def test_a_big_array_gets_a_picture():
    live, question = attempt("ridge", "ridge_path", "def ridge_path(*a): return np.eye(9)")
    case = replace(question.visible[0], expected={"result": np.ones((9, 9))})
    result = visible_feedback(live, replace(question, cases=(case,)), [])
    assert "72 of 81 entries differ" in result.example.where
    assert "data:image/png;base64,iVBOR" in as_html(result)


def test_an_exception_shows_the_students_line_and_no_frame_of_ours():
    cells = (
        "def invert(A):\n    return np.linalg.inv(0 * A)",
        "def ridge(Phi, t, lam):\n    return invert(Phi.T @ Phi)",
    )
    text = as_text(feedback("ridge", "ridge", *cells))
    assert "in invert: return np.linalg.inv(0 * A)" in text
    assert "LinAlgError" in text
    assert "fitgrade" not in text


QR = "def solve_qr(Phi, t):\n    {}\n    return right(Phi, t)"


@pytest.mark.parametrize(
    "cells",
    [
        [QR.format("if False: np.linalg.lstsq(Phi, t)")],
        ["from numpy.linalg import pinv as p", QR.format("0 and p")],
        ["from numpy.linalg import *", QR.format("0 and pinv(Phi)")],
        ["la = np.linalg", "s = la.lstsq", QR.format("0 and s")],
        [QR.format("la = np.linalg; 0 and la.pinv")],
        [QR.format("from numpy import polyfit as f; 0 and f")],
        ["def a(): b()", "def b(): np.linalg.pinv(1)", QR.format("0 and a()")],
        ["class S:\n    def go(self): np.linalg.pinv(1)", "s = S()", QR.format("0 and s.go()")],
        ["table = {}", "table['x'] = np.linalg.pinv", QR.format("table")],
        ["def solve_qr(Phi, t, f=np.linalg.pinv): return right(Phi, t)"],
        [QR.format("0 and getattr(np.linalg, 'pinv')")],
        [QR.format("eval('np.linalg.pi' + 'nv')(Phi)")],
        [QR.format("0 and np.linalg.pinv"), "if False:\n    def solve_qr(Phi, t): pass"],
        ["import not_installed as lib", QR.format("0 and lib.solve")],
        ["import pandas", QR.format("0 and pandas.Series")],
        [
            "try:\n    from not_installed import f\nexcept ImportError:\n    f = None",
            QR.format("f"),
        ],
        [QR.format("if False: import scipy.linalg; scipy.linalg.qr(Phi)")],
        ["from numpy.linalg import pinv", QR.format("[pinv for pinv in ()]; 0 and pinv(Phi)")],
    ],
)
def test_a_broken_rule_fails_every_case(cells):
    live, question = attempt("normal_equations", "solve_qr", *cells)
    assert len(live.failures(question, question.cases)) == len(question.cases)
    assert advice(live, question, with_hidden=False).name in ("banned_function", "another_library")


@pytest.mark.parametrize(
    "cells",
    [
        [QR.format("'np.linalg.lstsq'  # pinv")],
        [QR.format("lstsq = pinv = 1; lstsq + pinv")],
        ["def lstsq(A): return A", QR.format("lstsq(Phi)")],
        ["from numpy.linalg import pinv", "def pinv(A): return A", QR.format("pinv(Phi)")],
        [
            "class S:\n    def pinv(self): self.lstsq = 1; return self.lstsq",
            QR.format("S().pinv()"),
        ],
        [QR.format("w = 1; w"), "w = np.linalg.lstsq(np.eye(2), np.ones(2), rcond=None)"],
        ["w_check = np.linalg.pinv(np.eye(2))", QR.format("w_check.shape")],
        ["from numpy.linalg import lstsq, qr", QR.format("qr(Phi)")],
        ["import not_installed", "import pandas", QR.format("import math; math.pi")],
        [QR.format("np.linalg.pinv(Phi)"), QR.format("pass")],
        ["import pandas", "def solve_qr(Phi: pandas.DataFrame, t): return right(Phi, t)"],
    ],
)
def test_what_only_resembles_a_broken_rule_passes(cells):
    assert passes("normal_equations", "solve_qr", *cells)


PLOT = (
    "def plot_residuals(t, y):\n    {}\n    ax.set(xlabel='y', ylabel='e'); plt.show(); return ax"
)
NEW = "ax = plt.figure().add_subplot(); "


@pytest.mark.parametrize(
    ("drawing", "is_right"),
    [
        (NEW + "ax.plot(y, t - y, 'o'); ax.hlines(0, y.min(), y.max())", True),
        (NEW + "[ax.scatter(a, b) for a, b in zip(y, t - y)]; ax.axline((0, 0), slope=0)", True),
        (NEW + "ax.errorbar(y, t - y, 1, fmt='.'); ax.plot([0, 1], [0, 0]); ax.axhline(3)", True),
        (
            "from matplotlib.figure import Figure; ax = Figure().subplots(); "
            "ax.scatter(y, t - y); ax.axhline()",
            True,
        ),
        ("ax = plt.figure('mine', clear=True).gca(); ax.scatter(y, t - y); ax.axhline()", False),
        ("ax = plt.gca(); ax.scatter(y, t - y); ax.axhline(0)", False),
        (NEW + "ax.plot(y, t - y, 'o-'); ax.axhline(0)", False),
        (NEW + "ax.scatter(y, t - y); ax.axvline(0)", False),
        (NEW + "ax.scatter(y, t - y); ax.plot(0)", False),
        (NEW + "ax.scatter(y, t - y); ax.axhline(0, visible=False)", False),
        (NEW + "ax.scatter(y[1:], (t - y)[1:]); ax.axhline(0)", False),
    ],
)
def test_a_plot_is_judged_by_what_it_shows(drawing, is_right):
    before = plt.get_fignums()
    assert passes("r_squared", "plot_residuals", PLOT.format(drawing)) == is_right
    assert plt.get_fignums() == before


@pytest.mark.parametrize(
    ("name", "constants"),
    [
        ("is_rank_deficient", ["True", "False"]),
        ("numerical_rank", ["0", "1", "2", "3"]),
        ("redundant_columns", ["[]", "[0]", "[1]", "[2]"]),
        ("gram_condition_number", ["np.inf", "1.0"]),
    ],
)
def test_a_constant_and_the_visible_answers_earn_no_hidden_points(name, constants):
    question = kit("rank_deficiency").frozen.questions[name]
    known = {
        c.call.inputs["Phi"].tobytes(): c.expected["result"].tolist() for c in question.visible
    }
    for constant in constants:
        code = f"inf = np.inf\ndef {name}(Phi, **_): return {known}.get(Phi.tobytes(), {constant})"
        live, question = attempt("rank_deficiency", name, code)
        failed = {item.case.name for item in live.failures(question, question.cases)}
        earned = [group for group in question.groups if failed.isdisjoint(group.cases)]
        assert earned
        assert not any(group.hidden for group in earned)
