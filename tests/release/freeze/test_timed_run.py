"""The time limit on the author's code."""

from contextlib import suppress

import pytest

from fitgrade.authoring.questions import QuestionSpec
from fitgrade.release.freeze.timed_run import run_with_time_limit
from fitgrade.runtime.frozen import Call
from fitgrade.runtime.kinds import Kind

pytestmark = pytest.mark.quick


def test_the_time_limit_at_release_outlasts_a_swallowed_interrupt():
    def stubborn():
        with suppress(KeyboardInterrupt):
            sum(1 for _ in range(10**8))
        return sum(1 for _ in range(10**8))

    assert (
        run_with_time_limit(QuestionSpec("f", 1, Kind(), ""), stubborn, Call("f()", {}), 0.01).fault
        == "time"
    )
