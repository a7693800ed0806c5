"""The `demo` command."""

import io
import shlex
from collections.abc import Sequence
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path

from fitgrade.authoring.course import Course
from fitgrade.cli.grading import Options, grade_class
from fitgrade.cli.parallel import for_each
from fitgrade.cli.releasing import release_course
from fitgrade.cli.terminal import say
from fitgrade.grading.autograder import open_zip
from fitgrade.outputs import OutputFolder
from fitgrade.release.samples import Sampler
from fitgrade.sandbox.policy import available_mode

CLASS_SIZE = 20


def run_demo(ids: Sequence[str], out: Path) -> None:
    """Release these assignments, or all, then make a sample class for each and grade it."""
    mode, reason = available_mode()
    if mode == "none":
        say(f"The sample class is the course's own code, so it runs unconfined here: {reason}.")
    course = Course()
    ids = course.select(ids)
    release_course(course, ids, out / "release", seed=None)
    for summary in for_each(partial(_grade_sample_class, course, out, mode != "none"), ids):
        say(summary)
    say("\nOpen a class report. Each links to its students' feedback pages:", "bold")
    for id in ids:
        say(f"  {out.absolute() / 'grades' / id / 'report.html'}")
    say(f"What students receive is in {out.absolute() / 'release/student'}")
    say(
        "To mark the written answers, and see the copy that was planted in each class, run:", "bold"
    )
    say(f"  fitgrade review {shlex.quote(str(out / 'grades'))}")


def _grade_sample_class(course: Course, out: Path, confined: bool, id: str) -> str:
    """Write a class for a released assignment, grade it, and return what `grade` printed."""
    zip_path = out / f"release/instructor/{id}/autograder.zip"
    sampler = Sampler(course.load(id), open_zip(zip_path.read_bytes(), str(zip_path)).assignment)
    uploads = dict(sampler.sample_class(CLASS_SIZE))
    uploads["sample-original.ipynb"], uploads["sample-copy.ipynb"] = sampler.planted_copy()
    uploads["sample-cut-short.ipynb"] = next(iter(uploads.values()))[:2000]
    folder = OutputFolder(out / "submissions")
    for name, content in uploads.items():
        folder.write(f"{id}/{name}", content)
    with redirect_stdout(io.StringIO()) as printed:
        options = Options(confined=confined)
        grade_class(zip_path, out / "grades" / id, options, paths=[folder.root / id])
    return printed.getvalue()
