"""Gradescope's limit on feedback in 24 hours, worked out from its submission_metadata.json.

The limit rations results, and not grading: an upload past it is graded, and its results are held
back. So the active upload counts, both on Gradescope and in an export of it.
"""

from datetime import datetime, timedelta
from typing import Any

from dateutil.parser import isoparse  # Python 3.10's own parser takes neither Z nor .5

_DAY = timedelta(hours=24)


def blocked_until(metadata: dict[str, Any], limit: int) -> datetime | None:
    """When results are shown again, where this upload is one too many for 24 hours."""
    now = isoparse(metadata["created_at"])  # not the clock, so that a regrade agrees
    earlier = (
        isoparse(entry["submission_time"])
        for entry in metadata.get("previous_submissions") or []
        # Of older uploads Gradescope passes on only the score, and a fault's is 0.
        if float(entry.get("score") or 0) and not entry.get("autograder_error")
    )
    counted: list[datetime] = []
    for moment in sorted(moment for moment in earlier if moment < now):
        if len(counted) < limit or moment - counted[-limit] >= _DAY:  # else it was held back too
            counted.append(moment)
    if len(counted) < limit or now - counted[-limit] >= _DAY:
        return None
    # Rounded up to the minute, so that an upload at the time shown is within the limit.
    until = counted[-limit] + _DAY + timedelta(minutes=1, microseconds=-1)
    return until.replace(second=0, microsecond=0).astimezone(now.tzinfo)


def held_back(results: dict[str, Any], limit: int, until: datetime) -> dict[str, Any]:
    """The same results, with nothing shown before grades are published."""
    notice = (
        f"This upload was graded and it counts, but its results stay hidden until grades are "
        f"published: results are shown for {limit} in 24 hours. They are shown again for an upload "
        f"from {until:%Y-%m-%d %H:%M %z}."
    )
    tests = [
        test | {"visibility": "hidden" if test["visibility"] == "hidden" else "after_published"}
        for test in results["tests"]
    ]
    return results | {"output": notice, "tests": tests, "extra_data": {"status": "over_the_limit"}}
