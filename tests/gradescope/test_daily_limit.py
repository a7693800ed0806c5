"""Which earlier uploads count towards the limit on feedback."""

from datetime import datetime, timedelta

import pytest

from fitgrade.gradescope.daily_limit import blocked_until

pytestmark = pytest.mark.quick


NOON = datetime.fromisoformat("2020-03-02T12:00:00-08:00")


def earlier(hours_ago, **fields):
    moment = NOON - timedelta(hours=hours_ago)
    return {"submission_time": moment.isoformat(), "score": 7.5, "autograder_error": False} | fields


def blocked(*submissions):
    metadata = {"created_at": NOON.isoformat(), "previous_submissions": submissions}
    return blocked_until(metadata, limit=2)


FAULT = {"score": 0.0, "results": {"extra_data": {"status": "grader_error"}}}
HISTORIES = {
    "first": ([], False),
    "second": ([earlier(1)], False),
    "third": ([earlier(2), earlier(1)], True),
    "in any order": ([earlier(1), earlier(30), earlier(2)], True),
    "one has expired": ([earlier(24), earlier(1)], False),
    "refusals do not count": ([earlier(26), earlier(25), earlier(4), earlier(3)], False),
    "the next day counts again": ([earlier(h) for h in (30, 29, 28, 4, 3)], True),
    "a flagged fault": ([earlier(2), earlier(1, autograder_error=True)], False),
    "a fault with no score": ([earlier(2), earlier(1, score=None)], False),
    "a fault stored as zero": ([earlier(2), earlier(1, **FAULT)], False),
    "three faults, of which only the last is marked": (
        [earlier(3, score=0.0), earlier(2, score=0.0), earlier(1, **FAULT)],
        False,
    ),
    "a regrade ignores later uploads": ([earlier(1), earlier(-1), earlier(-2)], False),
    "other ways to write a time": (
        [earlier(2), earlier(0, submission_time="2020-03-01T20:00:00.5Z", score="7.5")],
        True,
    ),
}


@pytest.mark.parametrize("name", HISTORIES)
def test_which_submissions_count(name):
    submissions, is_refused = HISTORIES[name]
    assert (blocked(*submissions) is not None) == is_refused


def test_the_time_to_come_back_is_never_too_early():
    assert blocked(earlier(1.999), earlier(1)).isoformat() == "2020-03-03T10:01:00-08:00"
