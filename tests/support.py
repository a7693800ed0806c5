"""What the tests share: running the command, and building notebooks and zips to grade."""

import csv
import io
import json
import re
import subprocess
import sys
import time
import zipfile
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import nbformat
from hypothesis import settings as hypothesis_settings

from fitgrade.authoring.course import Course
from fitgrade.release.bundle.assemble import autograder_zip, notebook_bytes
from fitgrade.release.bundle.solution import fill_in, model_answers
from fitgrade.release.samples import Sampler
from fitgrade.release.verify.checks import verify
from fitgrade.runtime.feedback.render import rounded

ROOT = Path(__file__).parents[1]
IDS = sorted(path.parent.name for path in ROOT.glob("assignments/*/questions.py"))
FITGRADE = [sys.executable, "-m", "fitgrade"]
# In case a limit fails: no test may take more of the machine than this.
OUTER_CAP = ["prlimit", f"--as={6 << 30}", f"--fsize={1 << 30}"]
# A Hypothesis test with this decorator tries the same few examples on every run.
repeatable = hypothesis_settings(derandomize=True, deadline=None, max_examples=30)


def fitgrade(*arguments, cwd=ROOT, prefix=(), expect=0, **options):
    """Run the real command. `expect` is its exit status."""
    command = [*prefix, *FITGRADE, *map(str, arguments)]
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, timeout=900, **options)
    assert done.returncode == expect, done.stdout + done.stderr
    assert "Traceback" not in done.stderr, done.stderr
    return done


def wait_until(condition, what):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline, what
        time.sleep(0.02)


def zipped(files, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def lay_out(files, folder, form):
    """Write files as `export.zip` where the form is "zipped", or else as a folder `export`."""
    path = folder / ("export.zip" if form == "zipped" else "export")
    if form == "zipped":
        path.write_bytes(zipped(files))
    else:
        zipfile.ZipFile(io.BytesIO(zipped(files))).extractall(path)
    return path


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def files_in_the_docs(page):
    """The files that a page of the docs shows in full, by path."""
    pattern = r"^`(\S+/\S+)`\n\n(`{3,})\w+\n(.*?)^\2$"
    found = re.findall(pattern, (ROOT / "docs" / page).read_text("utf-8"), re.M | re.S)
    return {path: text for path, _, text in found}


def write_files(root, files):
    for path, text in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text, "utf-8")
    return root


class Kit:
    """One verified assignment of the course, and notebooks for it."""

    def __init__(self, id, root=ROOT):
        course = Course(root)
        self.authored = course.load(id)
        self.verification = verify(self.authored, course.seed)
        self.frozen = self.verification.frozen
        self.points = {name: question.points for name, question in self.frozen.questions.items()}
        self.sampler = Sampler(self.authored, self.frozen)
        self.stub = self.authored.template.notebook(self.frozen.questions)

    def notebook(self, before=(), after=(), **answers):
        """The solution, with these sources for some answers and extra cells around it."""
        notebook = fill_in(self.authored, self.stub, model_answers(self.authored) | answers)
        first, last = ([nbformat.v4.new_code_cell(s) for s in cells] for cells in (before, after))
        notebook.cells = [*first, *notebook.cells, *last]
        return notebook

    def solution(self, **options):
        return notebook_bytes(self.notebook(**options))

    def write_zip(self, path, **settings):
        """Write autograder.zip, with some of the assignment's settings changed."""
        frozen = replace(self.frozen, settings=replace(self.frozen.settings, **settings))
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(autograder_zip(self.authored, frozen))
        return path


kit = cache(Kit)


@dataclass
class Graded:
    out: Path
    stdout: str

    @property
    def rows(self):
        return {row["student"]: row for row in read_csv(self.out / "grades.csv")}

    def scores(self, student):
        """A student's score on each question, apart from written answers that await a mark."""
        names = [row["question"] for row in read_csv(self.out / "questions.csv")]
        row = self.rows[student]
        return {name: float(row[name]) for name in names if row[name] or row["status"] != "pending"}

    def mistakes(self, student):
        rows = read_csv(self.out / "mistakes.csv")
        return {row["question"]: row["mistake"] for row in rows if row["student"] == student}

    def results(self, student):
        return json.loads((self.out / "results" / f"{student}.json").read_bytes())

    def visible_text(self, student):
        """All that Gradescope shows a student before grades are published."""
        results = self.results(student)
        shown = [test["output"] for test in results["tests"] if test["visibility"] == "visible"]
        return "\n".join([results["output"], *shown])

    def page(self, student):
        return (self.out / "feedback" / f"{student}.html").read_text("utf-8")


def grade(zip_path, *arguments, out, **options):
    return Graded(out, fitgrade("grade", zip_path, *arguments, "--out", out, **options).stdout)


def otter_scores(zip_path, notebook, out):
    """The score per question from the real `otter run`, to the two decimals that we show."""
    out.mkdir(parents=True, exist_ok=True)
    otter = [sys.executable, "-m", "otter", "run", "-a", zip_path, "-o", out, notebook]
    subprocess.run(otter, check=True, capture_output=True, timeout=300)
    tests = json.loads((out / "results.json").read_bytes())["tests"]
    return {test["name"]: rounded(test["score"]) for test in tests if "score" in test}
