"""What `run_autograder` and `setup.sh` call on Gradescope."""

import json
import os
import sys
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from ..grading.autograder import Autograder, open_folder
from ..grading.grade import Grade, grade_upload, unreadable
from ..grading.results import fault_results, results_json
from ..grading.uploads import Item, read_upload
from ..runtime.frozen import Settings
from ..runtime.notebooks import Unreadable
from ..sandbox.lanes import Lane, Sandbox
from ..sandbox.policy import build_jail, python_trees
from ..sandbox.trial import confirm_confinement

STOP_AFTER_SECONDS = 480
"""Gradescope gives 600, and shows nothing at all to a run that takes longer."""
_DAY = timedelta(hours=24)


def _jail() -> Path:
    return Path(os.environ.get("FITGRADE_HOME", "/opt/fitgrade"), "cache")


@contextmanager
def _grader(source: Path, secrets: list[Path]) -> Iterator[tuple[Autograder, Lane]]:
    for folder in secrets:
        if folder.stat().st_uid == os.geteuid():
            folder.chmod(0o700)  # all that protects it where there is neither Landlock nor chroot
    jail = _jail() if os.access(_jail(), os.W_OK) else None
    hidden = [source / "tests", *(folder for folder in secrets if folder != source)]
    with Sandbox(1, hidden, confined=True, jail=jail) as sandbox:
        autograder = open_folder(source)
        sandbox.publish(autograder.public)
        confirm_confinement(sandbox)
        yield autograder, sandbox.lanes[0]


def run(root: Path) -> dict[str, Any]:
    stop_at = time.monotonic() + STOP_AFTER_SECONDS
    secrets = [root / name for name in ("source", "submission", "results")]
    with _grader(root / "source", secrets) as (autograder, lane):
        settings = autograder.assignment.settings
        if settings.daily_submissions:
            metadata = json.loads((root / "submission_metadata.json").read_bytes())
            if refusal := over_the_limit(metadata, settings):
                return refusal
        try:
            upload = read_upload([Item("", str(root / "submission"))])
            grade = grade_upload(autograder, lane, upload, stop_at=stop_at)
        except Unreadable as cause:
            grade = unreadable(cause)
    if grade.status == "grader_error":
        print(*grade.notes, file=sys.stderr)  # only instructors see this stream
    return results_json(autograder.assignment, grade)


def over_the_limit(metadata: dict[str, Any], settings: Settings) -> dict[str, Any] | None:
    """The last graded result again, where this submission is one too many for 24 hours."""
    limit = settings.daily_submissions
    assert limit
    now = _time(metadata["created_at"])  # not the clock, so that a regrade agrees
    earlier = sorted(
        (
            (moment, entry)
            for entry in metadata.get("previous_submissions") or []
            if not _was_a_fault(entry) and (moment := _time(entry["submission_time"])) < now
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


def _time(text: str) -> datetime:
    from dateutil.parser import isoparse  # Python 3.10's own parser takes neither Z nor .5

    return isoparse(text)


def self_test(source: Path) -> None:
    """Fail the image's build unless confinement holds and the stubs are graded, at zero."""
    build_jail(_jail(), python_trees())
    with _grader(source, [source]) as (autograder, lane):
        stubs = "\n\n".join([autograder.assignment.imports, *autograder.assignment.stubs.values()])
        grade: Grade = grade_upload(autograder, lane, {"stubs.py": stubs.encode()})
    mistakes = {question.mistake for question in grade.questions.values()}
    if mistakes != {"not_started"} or any(question.score for question in grade.questions.values()):
        sys.exit(f"The self-test of grading failed: {grade.status}, {mistakes}, {grade.notes}")
    print("fitgrade: the self-test of grading and confinement passed.")


def main(command: str, folder: str) -> None:
    if command == "self-test":
        return self_test(Path(folder))
    try:
        results = run(Path(folder))
    except Exception:
        traceback.print_exc()
        results = fault_results()
    partial = Path(folder, "results/results.partial")
    partial.write_text(json.dumps(results, allow_nan=False))
    partial.replace(partial.with_suffix(".json"))
    return None


if __name__ == "__main__":
    main(*sys.argv[1:])
