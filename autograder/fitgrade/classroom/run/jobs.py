"""One job of a class run: grade a submission unless it is unchanged, and render its outputs."""

import hashlib
import json
from dataclasses import dataclass

from fitgrade.classroom.record.people import Person
from fitgrade.classroom.reports.pages import feedback_page
from fitgrade.classroom.reports.rows import Line, line_of
from fitgrade.classroom.run.overrides import Overrides, apply_overrides
from fitgrade.grading.autograder import Autograder
from fitgrade.grading.grade import Grade, grader_error, unreadable
from fitgrade.grading.marking import grade_upload
from fitgrade.grading.results import results_json
from fitgrade.grading.uploads import Upload, UploadItem, read_upload
from fitgrade.runtime.errors import Unreadable
from fitgrade.runtime.serialization import encode
from fitgrade.sandbox.slots import WorkerSlot


@dataclass(frozen=True)
class Job:
    """One submission to grade, with what is known of it."""

    people: tuple[Person, ...]
    source: str
    items: tuple[UploadItem, ...] | None
    """None for a student who is only carried over from an earlier run."""
    known: tuple[str, bytes] | None
    """The digest of the upload that was graded before, and its grade."""
    overrides: dict[str, Overrides]


@dataclass(frozen=True)
class JobResult:
    """A submission's grade and its rendered files."""

    people: tuple[Person, ...]
    source: str
    upload: str
    grade: bytes
    is_new: bool
    files: dict[str, bytes]
    lines: list[Line]


Fetched = tuple[str, Upload | Grade | None]
"""An upload's digest, with its files, or why it has none, or None where it is unchanged."""


def output_names(student: str) -> tuple[str, str]:
    """The paths of a student's results and feedback page."""
    return f"results/{student}.json", f"feedback/{student}.html"


def fetch(job: Job) -> Fetched:
    """Read a job's upload, unless it is unchanged."""
    if job.items is None:
        return job.known[0] if job.known else "", None
    try:
        upload = read_upload(job.items)
    except Unreadable as cause:
        return "", unreadable(cause)
    except Exception as error:
        return "", grader_error(error)
    digests = sorted(
        (name, hashlib.sha256(content).hexdigest()) for name, content in upload.items()
    )
    digest = hashlib.sha256(json.dumps(digests).encode()).hexdigest()
    return digest, None if job.known and job.known[0] == digest else upload


def finish(
    job: Job, fetched: Fetched, autograder: Autograder, slot: WorkerSlot, show_hidden: bool
) -> JobResult:
    """Grade a job, unless it is unchanged, and render it."""
    digest, upload = fetched
    if upload is None:
        assert job.known
        grade = Grade.from_json(job.known[1])
    elif isinstance(upload, Grade):
        grade = upload
    else:
        grade = grade_upload(autograder, slot, upload, show_hidden)
    return render(job, digest, grade, autograder, is_new=upload is not None)


def render(job: Job, digest: str, grade: Grade, autograder: Autograder, is_new: bool) -> JobResult:
    """A grade's files for each of its people."""
    assignment, files, lines = autograder.assignment, {}, []
    for person in job.people:
        own = apply_overrides(grade, job.overrides.get(person.student, {}), assignment)
        results, page = output_names(person.student)
        files[results] = json.dumps(results_json(assignment, own), allow_nan=False).encode()
        files[page] = feedback_page(assignment, person, own).encode()
        lines.append(line_of(assignment, person, own))
    # The grader's own failure is no result: the next run tries again.
    digest = "" if grade.status == "grader_error" else digest
    return JobResult(job.people, job.source, digest, encode(grade), is_new, files, lines)
