"""Reading a policy file."""

from datetime import timedelta

import pytest

from fitgrade.grading.policy import read_policy
from fitgrade.runtime.errors import FitgradeError

pytestmark = pytest.mark.quick
POLICY = "timezone: America/New_York\ndue: 2027-03-12 23:59\npenalty: 10% per day\n"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("due: 2027-03-12 23:59", "line 1: .*needs a zone"),
        ("due: 2027-03-12 23:59 EST", "a date and a time"),
        ("timezone: UTC\ndue: 03/12/2027 23:59", "line 2: .*a date and a time"),
        ("timezone: UTC\ndue: 2027-13-01 23:59", "no such date"),
        ("penalty: 10", "a penalty such as"),
        ("grase: 5 minutes", "Did you mean grace"),
        ("excused: [a]\nexcused: [b]", "line 2: 'excused' is given twice"),
        ("due:2027", "a space after each colon"),
    ],
)
def test_a_doubtful_line_is_refused(text, words):
    with pytest.raises(FitgradeError, match=words):
        read_policy(text.encode(), "p")


def test_what_editors_save():
    text = f"{POLICY}Slip days: 2\nextensions:\n\tZoë: 1 day\n\t0070: 2027-04-01 9:00\n"
    for encoding in ("utf-8-sig", "utf-16", "cp1252"):
        policy = read_policy(text.replace("\n", "\r\n").encode(encoding), "p").default
        assert (policy.slip_days, list(policy.extensions)) == (2, ["Zoë", "0070"])


def test_a_length_of_time_with_four_digits_is_no_date():
    policy = read_policy(f"{POLICY}extensions:\n  ada: 1440 minutes".encode(), "p").default
    assert policy.extensions == {"ada": timedelta(days=1)}
