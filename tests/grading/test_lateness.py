"""From a policy file and a time to a penalty."""

from datetime import datetime, timezone

import pytest

from fitgrade.grading.lateness import lateness
from fitgrade.grading.policy import read_policy

pytestmark = pytest.mark.quick
POLICY = "timezone: America/New_York\ndue: 2027-03-12 23:59\npenalty: 10% per day\n"


def late(submitted, more="", slip_days_left=0):
    policy = read_policy(f"{POLICY}assignments:\n  hw:\n    {more}".encode(), "p").of("hw")
    moment = datetime.fromisoformat(submitted).replace(tzinfo=policy.timezone)
    found = lateness(policy, policy.due, moment.astimezone(timezone.utc), slip_days_left)
    return found.days, found.slip_days, found.adjustment(30).points


@pytest.mark.parametrize(
    ("submitted", "more", "expected"),
    [
        ("2027-03-12 23:59:59", "", (0, 0, 0)),
        ("2027-03-13 00:00:00", "", (1, 0, -3)),
        ("2027-03-13 00:14:59", "grace: 15 minutes", (0, 0, 0)),
        ("2027-03-14 23:59:00", "", (2, 0, -6)),
        ("2027-03-15 00:30:00", "", (3, 0, -9)),  # the clocks went forward, so 47.5 hours late
        ("2027-05-01 00:00:00", "", (50, 0, -30)),
        ("2027-03-13 02:30:00", "penalty: 2 points per hour", (1, 0, -6)),
        ("2027-03-20 00:00:00", "penalty: 20%", (8, 0, -6)),
        ("2027-03-15 00:30:00", "zero_after: 2 days", (3, 0, -30)),
        ("2027-03-13 00:00:00", "due: 2027-03-12 11:59 PM America/Chicago", (0, 0, 0)),
    ],
)
def test_what_lateness_costs(submitted, more, expected):
    assert late(submitted, more) == expected


def test_slip_days_are_spent_first():
    assert late("2027-03-15 12:00:00", slip_days_left=2) == (3, 2, -3)
    assert late("2027-03-13 12:00:00", slip_days_left=2) == (1, 1, 0)
