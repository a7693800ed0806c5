"""The `demo` command."""

import shlex
from collections.abc import Sequence
from pathlib import Path

from fitgrade.authoring.course import Course
from fitgrade.cli.grading import Options, grade_class
from fitgrade.cli.releasing import release_course
from fitgrade.cli.terminal import say
from fitgrade.outputs import OutputFolder
from fitgrade.release.samples import Sampler
from fitgrade.sandbox.policy import available_mode

CLASS_SIZE = 40


def run_demo(ids: Sequence[str], out: Path) -> None:
    """Release these assignments, or all, then make a sample class for each and grade it."""
    mode, reason = available_mode()
    if mode == "none":
        say(f"The sample class is the course's own code, so it runs unconfined here: {reason}.")
    reports = []
    for authored, verification in release_course(Course(), ids, out / "release", seed=None):
        id = authored.id
        sampler = Sampler(authored, verification.frozen)
        uploads = dict(sampler.sample_class(CLASS_SIZE))
        uploads["sample-original.ipynb"], uploads["sample-copy.ipynb"] = sampler.planted_copy()
        uploads["sample-cut-short.ipynb"] = next(iter(uploads.values()))[:2000]
        folder = OutputFolder(out / "submissions")
        for name, content in uploads.items():
            folder.write(f"{id}/{name}", content)
        zip_path = out / f"release/instructor/{id}/autograder.zip"
        options = Options(confined=mode != "none")
        grade_class(zip_path, out / "grades" / id, options, paths=[folder.root / id])
        reports.append(out.absolute() / "grades" / id / "report.html")
    say("\nOpen a class report. Each links to its students' feedback pages:", "bold")
    for report in reports:
        say(f"  {report}")
    say(f"What students receive is in {out.absolute() / 'release/student'}")
    say(
        "To mark the written answers, and see the copy that was planted in each class, run:", "bold"
    )
    say(f"  fitgrade review {shlex.quote(str(out / 'grades'))}")
