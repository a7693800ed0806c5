"""How late an upload is under a policy, and what that costs."""

import math
from dataclasses import dataclass
from datetime import datetime, timedelta

from fitgrade.grading.grade import Adjustment
from fitgrade.grading.policy import Policy
from fitgrade.runtime.feedback.render import rounded

LATE_PENALTY = "late penalty"
_DAY = timedelta(days=1)


@dataclass(frozen=True)
class Lateness:
    """How late one person's upload is, and which part of its score that costs."""

    days: int = 0
    """The days begun since the person's due time. Within the grace period there are none."""
    slip_days: int = 0
    share: float = 0.0
    points: float = 0.0

    @property
    def words(self) -> str:
        """A sentence for the student, which does not reveal their score."""
        text = f"This was {_count(self.days, 'day')} late"
        if self.slip_days:
            text += f", and used {_count(self.slip_days, 'slip day')}"
        if self.share:
            return f"{text}. That costs {100 * self.share:g}% of the score."
        return f"{text}. That costs {_count(self.points, 'point')}." if self.points else f"{text}."

    def adjustment(self, score: float) -> Adjustment:
        """What is taken from this score, which is never more than the score."""
        lost = min(score, rounded(self.share * score + self.points))
        return Adjustment(LATE_PENALTY, 0.0 - lost, self.words)


def _count(number: float, thing: str) -> str:
    return f"{number:g} {thing}{'s' * (number != 1)}"


def extended(due: datetime, extension: datetime | timedelta | None) -> datetime:
    """A person's own due time, given their extension."""
    return extension if isinstance(extension, datetime) else due + (extension or timedelta())


def lateness(policy: Policy, due: datetime, submitted: datetime, slip_days_left: int) -> Lateness:
    """The lateness of an upload. A day ends at the due time on the local clock."""

    def past(limit: datetime) -> timedelta:
        # "Due at 23:59" includes all of that minute.
        last = limit + policy.grace + timedelta(seconds=0 if limit.second else 59.999999)
        return timedelta(seconds=submitted.timestamp() - last.timestamp())

    def days_past(limit: datetime) -> int:
        guess = max(0, past(limit) // _DAY - 1)  # a change of the clocks moves it by one at most
        return next(n for n in range(guess, guess + 4) if past(limit + n * _DAY) <= timedelta())

    days = days_past(due)
    slip_days = min(days, max(0, slip_days_left))
    if days == slip_days:
        return Lateness(days, slip_days)
    due += slip_days * _DAY
    if policy.zero_after is not None and past(due + policy.zero_after) > timedelta():
        return Lateness(days, share=1.0)  # slip days would buy nothing, so none are used
    if not (penalty := policy.penalty):
        return Lateness(days, slip_days)
    periods = 1
    if penalty.period:
        periods = (
            days - slip_days if penalty.period == _DAY else math.ceil(past(due) / penalty.period)
        )
    cost = periods * penalty.amount
    return Lateness(days, slip_days, *((min(cost, 1.0), 0.0) if penalty.is_share else (0.0, cost)))
