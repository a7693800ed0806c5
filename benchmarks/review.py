"""Time the review app's pages on a large class, over HTTP.

python -m benchmarks.review [SIZE]
"""

import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path
from statistics import median
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, Request, build_opener

from benchmarks import classes
from benchmarks.timing import FITGRADE, heading, ms, row, timed

from fitgrade.authoring.course import Course
from fitgrade.classroom.record.people import Person
from fitgrade.classroom.record.record import Record
from fitgrade.classroom.run.folder import open_publisher, require_autograder
from fitgrade.grading.grade import WrittenAnswer
from fitgrade.release.bundle.assemble import autograder_zip
from fitgrade.release.samples import Sampler
from fitgrade.release.verify.checks import verify

ID, GRADED = "model_selection", 50
PAGES = ("", "?q=student+77&sort=total", "student?key=77", "queue", "marking", "wrong", "hand-back")


def large_folder(work: Path, size: int) -> Path:
    """A small class that is really graded, whose grades are then given to many more people."""
    course = Course()
    authored = course.load(ID)
    frozen = verify(authored, course.seed).frozen
    (work / "autograder.zip").write_bytes(autograder_zip(authored, frozen))
    classes.write_class(work / "class", Sampler(authored, frozen), GRADED, 0)
    timed([*FITGRADE, "grade", work / "autograder.zip", work / "class", "--out", work / "out"])
    with closing(Record(work / "out")) as record, record.transaction():
        uploads = [found[0] for found in record.uploads().values()]
        grades = [record.grade(upload.digest) for upload in uploads]
        for n in range(GRADED, size):
            grade, upload = grades[n % GRADED], replace(uploads[n % GRADED], digest=f"{n:064}")
            assert grade
            written = {q: WrittenAnswer(f"{w.text} ({n})") for q, w in grade.written.items()}
            record.add_upload(record.save(Person(f"student {n}")), upload)
            record.add_grade(
                upload.digest, record.setting("grader"), replace(grade, written=written)
            )
        open_publisher(record, require_autograder(record)).finish()
    return work / "out"


def time_pages(address: str) -> None:
    base, browser = address.partition("?")[0], build_opener(HTTPCookieProcessor())

    def fetch(page: str, form: dict[str, str] | None = None) -> tuple[float, str]:
        request = Request(
            base + page, urlencode(form).encode() if form else None, {"Origin": base[:-1]}
        )
        start, text = time.perf_counter(), browser.open(request).read().decode()
        return time.perf_counter() - start, text

    browser.open(address)
    heading("request | median of 7")
    for page in PAGES:
        row(f"`/{page}`", ms(median(fetch(page)[0] for _ in range(7))))
    saves, text = [], fetch("marking")[1]
    for _ in range(7):
        form = dict(re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', text))
        seconds, text = fetch("mark", form | {"action": "full"})
        saves.append(seconds)
    row("saving a mark, and opening the next answer", ms(median(saves)))
    row("`/similar`, the first time", ms(fetch("similar")[0]))


@contextmanager
def serving(folder: Path) -> Iterator[tuple[str, int]]:
    """The address and the process id of a review app on a grading folder."""
    command = [*FITGRADE, "review", str(folder), "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        assert server.stdout
        try:
            yield server.stdout.readline().split()[-1], server.pid
        finally:
            server.kill()


def similarity_seconds_and_peak_mb(folder: Path) -> tuple[float, float]:
    """What it takes to start the app on a grading folder, and find its similar work."""
    start, browser = time.perf_counter(), build_opener(HTTPCookieProcessor())
    with serving(folder) as (address, pid):
        browser.open(address)
        browser.open(address.partition("?")[0] + "similar").read()
        status = Path(f"/proc/{pid}/status").read_text()
    return time.perf_counter() - start, int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) / 1024


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as work:
        out = large_folder(Path(work), int(sys.argv[1]) if sys.argv[1:] else 10_000)
        with serving(out) as (printed, _):
            time_pages(printed)
