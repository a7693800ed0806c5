"""From the disagreement among right answers to a tolerance."""

import numpy as np
import pytest

from fitgrade.authoring.questions import QuestionSpec
from fitgrade.release.freeze.tolerances import tolerance
from fitgrade.runtime.frozen import Call
from fitgrade.runtime.kinds.base import RESULT, Kind

pytestmark = pytest.mark.quick


def measured(expected, spread=0.0, adjust=lambda case: case, x=1.0, **question):
    spec = QuestionSpec("f", 1, Kind(), "", **question)
    call = Call("f(x)", {"x": np.array([x])})
    return tolerance(
        spec, adjust(spec.hidden("one")), call, RESULT, np.array(expected), spread, True
    )


@pytest.mark.parametrize(
    ("spread", "absolute"), [(0, 2e-8), (1e-12, 2e-8), (3e-9, 2e-6), (2e-8, 2e-6), (1e-2, 0.2)]
)
def test_it_is_a_hundred_spreads_rounded_up_to_a_power_of_ten_of_the_scale(spread, absolute):
    found = measured([200.0, 1.0], spread)
    assert (found.absolute, found.objection) == (pytest.approx(absolute), "")


def test_a_case_with_no_fair_tolerance_is_objected_to():
    assert "right answers differ" in measured([1.0], 1e-3).objection
    assert "changes under rounding" in measured([3], 1).objection
    assert "looser than" in measured([1.0], adjust=lambda case: case.within(0.1)).objection


def test_whole_numbers_are_exact():
    assert measured([3, 4]).absolute == 0


def test_the_scale():
    assert measured([3.0, -4.0, np.inf]).scale == 4
    assert measured([3.0, -4.0], norm="euclidean").scale == 5
    assert measured([1e-17], adjust=lambda case: case.scale(2)).scale == 2
    assert measured([0.0], x=1e-10).scale == 1e-10


def test_a_promised_accuracy_is_kept():
    assert measured([10.0], accuracy=1e-4).absolute == pytest.approx(1e-3)
