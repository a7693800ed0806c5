"""`demo`."""

from collections.abc import Sequence
from pathlib import Path

from ..authoring.course import Course
from ..outputs import OutputFolder
from ..release.samples import Sampler
from ..sandbox.policy import available_mode
from .grading import Options, grade_class
from .releasing import release_course
from .terminal import say

CLASS_SIZE = 40


def run_demo(ids: Sequence[str], out: Path) -> None:
    mode, reason = available_mode()
    if mode == "none":
        say(f"The sample class is the course's own code, so it runs unconfined here: {reason}.")
    reports = []
    for authored, verification in release_course(Course(), ids, out / "release", seed=None):
        id = authored.id
        uploads = dict(Sampler(authored, verification.frozen).sample_class(CLASS_SIZE))
        uploads["sample-cut-short.ipynb"] = next(iter(uploads.values()))[:2000]
        folder = OutputFolder(out / "submissions")
        for name, content in uploads.items():
            folder.write(f"{id}/{name}", content)
        zip_path = out / f"release/instructor/{id}/autograder.zip"
        grade_class(
            zip_path, [folder.root / id], out / "grades" / id, Options(confined=mode != "none")
        )
        reports.append(out.absolute() / "grades" / id / "report.html")
    say("\nOpen a class report. Each links to its students' feedback pages:", "bold")
    for report in reports:
        say(f"  {report}")
    say(f"What students receive is in {out.absolute() / 'release/student'}")
