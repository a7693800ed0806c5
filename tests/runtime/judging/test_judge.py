"""One observation against one case."""

from dataclasses import replace

import numpy as np
import pytest

from fitgrade.runtime.execution.observe import Observation
from fitgrade.runtime.frozen import Call, Case, Limits, Question
from fitgrade.runtime.judging.judge import judge
from fitgrade.runtime.kinds.base import RESULT, Kind
from fitgrade.runtime.problems import Fault, Problem
from fitgrade.runtime.values.plain import to_plain

pytestmark = pytest.mark.quick
CASE = Case(
    "one", False, Call("f(x)", {"x": np.ones(2)}), {RESULT: np.array([1.0, np.inf])}, {RESULT: 0.01}
)


def verdict(value=None, case=CASE, **fields):
    question = Question("f", 1, 0, Kind(), (), "pass", (), (case,))
    return judge(question, case, Observation({RESULT: to_plain(value)}, **fields), Limits())


@pytest.mark.parametrize(
    ("value", "problem"),
    [
        ([1.009, np.inf], None),
        ((1, float("inf")), None),
        ([1.011, np.inf], Problem.VALUES),
        ([1, -np.inf], Problem.VALUES),
        ([1, 1e308], Problem.VALUES),
        ([np.nan, np.inf], Problem.FINITE),
        ([[1, np.inf]], Problem.SHAPE),
        (np.array([1, np.inf], "float32"), Problem.PRECISION),
        ([True, True], Problem.TYPE),
        ("1, inf", Problem.TYPE),
        (None, Problem.TYPE),
    ],
)
def test_the_problem_with_a_value(value, problem):
    assert verdict(value).problem is problem


def test_the_error_is_measured_in_tolerances():
    assert verdict([1.05, np.inf]).excess == pytest.approx(5)


def test_a_right_value_fails_where_an_argument_changed_or_a_second_call_differs():
    assert verdict([1, np.inf], changed=("x",)).problem is Problem.CHANGED
    twice = replace(CASE, call=replace(CASE.call, twice=True))
    assert verdict([1, np.inf], twice, again={RESULT: np.zeros(2)}).problem is Problem.STATE
    assert verdict([1, np.inf], twice, again=CASE.expected).passed


def test_a_summary_carries_none_of_the_students_words():
    assert verdict(error="ValueError: a hidden input").summary == "Your code raised an exception."
    assert "limit of 10 seconds" in verdict(fault=Fault.TIME).summary
