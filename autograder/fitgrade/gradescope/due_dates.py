"""The late penalty on Gradescope, from the assignment's own due dates."""

from datetime import datetime
from typing import Any

from dateutil.parser import isoparse

from fitgrade.grading.grade import Adjustment
from fitgrade.grading.lateness import LATE_PENALTY, Lateness, extended, lateness
from fitgrade.grading.policy import Policy
from fitgrade.grading.typed_text import folded, name_keys


def late_adjustments(metadata: dict[str, Any], policy: Policy, score: float) -> list[Adjustment]:
    """What lateness takes from a score. A group has the latest due time of any member."""
    users = metadata.get("users") or [{}]
    if not policy.deducts or any(_is_named(who, user) for who in policy.excused for user in users):
        return []
    due = max(_due(metadata, user, policy) for user in users)
    late = lateness(policy, due, isoparse(metadata["created_at"]), slip_days_left=0)
    if late.days and policy.slip_days:
        # One submission's container knows nothing of the term's other assignments.
        reason = f"{Lateness(late.days).words} Your instructor will count slip days and penalties."
        return [Adjustment(LATE_PENALTY, 0.0, reason)]
    return [late.adjustment(score)] if late.days else []


def _due(metadata: dict[str, Any], user: dict[str, Any], policy: Policy) -> datetime:
    # An extension that was granted on Gradescope comes with the user.
    stated = (user.get("assignment") or {}).get("due_date") or metadata["assignment"]["due_date"]
    due = isoparse(stated)
    due = due.astimezone(policy.timezone or due.tzinfo)
    granted = (value for who, value in policy.extensions.items() if _is_named(who, user))
    return max(due, extended(due, next(granted, None)))


def _is_named(who: str, user: dict[str, Any]) -> bool:
    email, sid, name = (str(user.get(key) or "") for key in ("email", "sid", "name"))
    ids = {folded(id).lstrip("0") for id in (email, email.partition("@")[0], sid) if id}
    return folded(who).lstrip("0") in ids or not name_keys(who).isdisjoint(name_keys(name))
