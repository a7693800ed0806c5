"""Cases whose answers could be guessed share their points."""

import numpy as np
import pytest

from fitgrade.release.freeze.groups import groups_of
from fitgrade.runtime.frozen import Call, Case, Question
from fitgrade.runtime.kinds.base import RESULT, Kind

pytestmark = pytest.mark.quick


def groups(*answers):
    cases = tuple(
        Case(name, True, Call("f()", {}), {RESULT: np.array(answer)}, {RESULT: 1e-9})
        for name, answer in zip("abcdef", answers, strict=False)
    )
    found = groups_of(Question("f", 6, 6, Kind(), (), "pass", (), cases))
    return {"".join(group.cases): group.points for group in found}


def test_answers_that_nobody_could_guess_stand_alone():
    assert groups(1.2345, 2.3456, 3.4567) == {"a": 2, "b": 2, "c": 2}


def test_a_guessable_answer_is_paired_with_one_that_differs():
    assert groups(True, True, False, False) == {"ac": 3, "bd": 3}


def test_a_leftover_joins_a_group_with_another_answer():
    assert groups(1.2345, 0.0, 2.3456) == {"ab": 3, "c": 3}


def test_two_cases_with_one_answer_are_both_guessable():
    assert groups(1.2345, 1.2345, 2.3456) == {"abc": 6}
