"""Gradescope's limit on uploads in 24 hours, worked out from its submission_metadata.json."""

from datetime import datetime, timedelta
from typing import Any

from dateutil.parser import isoparse  # Python 3.10's own parser takes neither Z nor .5

from fitgrade.grading.results import fault_results
from fitgrade.runtime.frozen import Settings

_DAY = timedelta(hours=24)


def over_the_limit(metadata: dict[str, Any], settings: Settings) -> dict[str, Any] | None:
    """The last graded result again, where this submission is one too many for 24 hours."""
    limit = settings.daily_submissions
    assert limit
    now = isoparse(metadata["created_at"])  # not the clock, so that a regrade agrees
    earlier = sorted(
        (
            (moment, entry)
            for entry in metadata.get("previous_submissions") or []
            if not _was_a_fault(entry) and (moment := isoparse(entry["submission_time"])) < now
        ),
        key=lambda pair: pair[0],
    )
    counted: list[datetime] = []
    for moment, _ in earlier:  # a submission that was itself refused does not count
        if len(counted) < limit or moment - counted[-limit] >= _DAY:
            counted.append(moment)
    if len(counted) < limit or now - counted[-limit] >= _DAY:
        return None
    # Rounded up to the minute, so that an upload at the time shown is graded.
    again = (counted[-limit] + _DAY + timedelta(minutes=1, microseconds=-1)).astimezone(now.tzinfo)
    notice = (
        f"This upload was not graded: the limit is {limit} in 24 hours. Your last graded result "
        f"stands. You can submit again from {again:%Y-%m-%d %H:%M %z}."
    )
    return _carried_over(earlier[-1][1], notice, settings)


def _was_a_fault(entry: dict[str, Any]) -> bool:
    is_unscored = entry.get("autograder_error") or entry.get("score") is None
    return bool(is_unscored) or _status(entry) == "grader_error"


def _status(entry: dict[str, Any]) -> object:
    return ((entry.get("results") or {}).get("extra_data") or {}).get("status")


def _carried_over(entry: dict[str, Any], notice: str, settings: Settings) -> dict[str, Any]:
    """Gradescope passes on every earlier score, but only the latest submission's results."""
    results, score = entry.get("results") or {}, float(entry["score"])
    output = results.get("output") or ""
    if _status(entry) == "over_the_limit":
        output = output.partition("\n\n")[2]  # without its own notice
    # With no test to hide, Gradescope would show the total, and so the hidden points.
    tests = results.get("tests") or [
        {"name": "Last graded result", "score": score, "visibility": settings.hidden_results}
    ]
    return fault_results() | {
        "score": score,
        "output": f"{notice}\n\n{output}".rstrip(),
        "tests": tests,
        "extra_data": {"status": "over_the_limit"},
    }
