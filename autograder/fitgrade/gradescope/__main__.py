"""What `run_autograder` and `setup.sh` call on Gradescope."""

import json
import os
import sys
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from fitgrade import MODEL_ANSWERS_FILE, POLICY_FILE
from fitgrade.gradescope.daily_limit import blocked_until, held_back
from fitgrade.grading.autograder import Autograder, open_folder
from fitgrade.grading.grade import unreadable
from fitgrade.grading.marking import grade_upload
from fitgrade.grading.results import fault_results, results_json
from fitgrade.grading.uploads import UploadItem, read_upload
from fitgrade.runtime.errors import Unreadable
from fitgrade.sandbox.policy import build_jail, python_trees
from fitgrade.sandbox.sandbox import Sandbox
from fitgrade.sandbox.slots import WorkerSlot

STOP_AFTER_SECONDS = 480
"""Gradescope gives 600, and shows nothing at all to a run that takes longer."""


def _jail() -> Path:
    """The root for `chroot` that `setup.sh` builds, for kernels without Landlock."""
    return Path(os.environ.get("FITGRADE_HOME", "/opt/fitgrade"), "cache")


@contextmanager
def _grader(source: Path, secrets: list[Path]) -> Iterator[tuple[Autograder, WorkerSlot]]:
    for folder in secrets:
        if folder.stat().st_uid == os.geteuid():
            folder.chmod(0o700)  # all that protects it where there is neither Landlock nor chroot
    jail = _jail() if os.access(_jail(), os.W_OK) else None
    hidden = [
        source / "tests",
        source / MODEL_ANSWERS_FILE,
        *(folder for folder in secrets if folder != source),
    ]
    with Sandbox(1, hidden, confined=True, jail=jail) as sandbox:
        autograder = open_folder(source)
        autograder.prepare(sandbox)
        yield autograder, sandbox.slots[0]


def run(root: Path) -> dict[str, Any]:
    """Grade the upload in Gradescope's `/autograder` folder, and return its results."""
    stop_at = time.monotonic() + STOP_AFTER_SECONDS
    secrets = [root / name for name in ("source", "submission", "results")]
    with _grader(root / "source", secrets) as (autograder, slot):
        try:
            upload = read_upload([UploadItem("", str(root / "submission"))])
            grade = grade_upload(autograder, slot, upload, stop_at=stop_at)
        except Unreadable as cause:
            grade = unreadable(cause)
    if grade.status == "grader_error":
        print(*grade.notes, file=sys.stderr)  # only instructors see this stream
    assignment, limit = autograder.assignment, autograder.assignment.settings.daily_submissions
    if grade.status != "graded" or not (limit or autograder.policy):
        return results_json(assignment, grade)

    metadata = json.loads((root / "submission_metadata.json").read_bytes())
    adjustments = []
    if autograder.policy:
        from fitgrade.gradescope.due_dates import late_adjustments
        from fitgrade.grading.policy import read_policy

        policy = read_policy(autograder.policy, POLICY_FILE).of(assignment.id)
        adjustments = late_adjustments(metadata, policy, grade.total)
    results = results_json(assignment, grade, adjustments)
    if limit and (until := blocked_until(metadata, limit)):
        return held_back(results, limit, until)
    return results


def self_test(source: Path) -> None:
    """Fail the image's build unless confinement holds and the stubs are graded, at zero."""
    build_jail(_jail(), python_trees())
    with _grader(source, [source]) as (autograder, slot):
        stubs = "\n\n".join([autograder.assignment.imports, *autograder.assignment.stubs.values()])
        grade = grade_upload(autograder, slot, {"stubs.py": stubs.encode()})
    mistakes = {question.mistake for question in grade.questions.values()}
    if mistakes != {"not_started"} or any(question.score for question in grade.questions.values()):
        sys.exit(f"The self-test of grading failed: {grade.status}, {mistakes}, {grade.notes}")
    print("fitgrade: the self-test of grading and confinement passed.")


def write_results(root: Path) -> None:
    """Write results.json, whatever goes wrong in grading."""
    try:
        results = run(root)
    except Exception:
        traceback.print_exc()
        results = fault_results()
    partial = root / "results/results.partial"
    partial.write_text(json.dumps(results, allow_nan=False))
    partial.replace(partial.with_suffix(".json"))


if __name__ == "__main__":
    command, folder = sys.argv[1:]
    {"run": write_results, "self-test": self_test}[command](Path(folder))
