"""The late penalty on Gradescope."""

import pytest

from fitgrade.gradescope.due_dates import late_adjustments
from fitgrade.grading.policy import read_policy

pytestmark = pytest.mark.quick
A_DAY_LATE = {
    "created_at": "2027-02-02T11:00:00Z",
    "assignment": {"due_date": "2027-02-01T12:00:00Z"},
    "users": [{"name": "Zoë Example", "email": "zex@example.edu", "sid": "007"}],
}


@pytest.mark.parametrize(
    ("who", "lost"),
    [("Example, Zoë", 0), ("zoe example", 0), ("zex", 0), ("7", 0), ("Bo Example", 2), ("Zoë", 2)],
)
def test_an_extension_names_a_student_as_it_does_elsewhere(who, lost):
    policy = read_policy(f"penalty: 20%\nextensions:\n  {who}: 2 days\n".encode(), "").default
    assert -sum(found.points for found in late_adjustments(A_DAY_LATE, policy, 10)) == lost
