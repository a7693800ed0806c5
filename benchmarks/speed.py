"""Time fitgrade beside `otter run` and nbgrader, on the same zips and notebooks. Linux only.

python -m benchmarks.speed [ID...]

Run it where only fitgrade is installed: Jupyter's server slows Otter's import, which flatters us.
"""

import compileall
import json
import os
import shutil
import sys
import sysconfig
import tempfile
import time
import zipfile
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean, geometric_mean

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # for every grader alike

import click
from benchmarks import classes, nbgrader_peer
from benchmarks.accuracy import read_csv
from benchmarks.review import similarity_seconds_and_peak_mb
from benchmarks.timing import (
    FITGRADE,
    PYTHON,
    heading,
    ms,
    row,
    seconds_and_peak_mb,
    timed,
    typical,
)

import fitgrade
from fitgrade.authoring.course import Course
from fitgrade.release.samples import Sampler
from fitgrade.release.verify.checks import verify
from fitgrade.runtime import Grader

SLOW = 0.5
"""Seconds of a notebook's own code."""
PARTS = ("classes", "untidy", "commands", "scaling")


@dataclass
class Bench:
    """One released assignment."""

    id: str
    work: Path

    def __post_init__(self) -> None:
        self.release_seconds = timed([*FITGRADE, "release", self.id, "--out", self.work])
        course = Course()
        authored = course.load(self.id)
        self.frozen = verify(authored, course.seed).frozen
        self.sampler = Sampler(authored, self.frozen)
        self.student = self.work / "student" / self.id
        self.zip = self.work / "instructor" / self.id / "autograder.zip"
        self.solution = self.zip.with_name("solution.ipynb")

    def grading(self, folder: Path, jobs: int) -> list[object]:
        """The command that grades a class, into an emptied folder: nothing may be reused."""
        shutil.rmtree(self.work / "out", ignore_errors=True)
        return [*FITGRADE, "grade", self.zip, folder, "--out", self.work / "out", "--jobs", jobs]

    def otter(self, notebook: Path, one_core: bool) -> float:
        command = [*PYTHON, "otter", "run", "-a", self.zip, "-o", self.work, notebook]
        return timed(command, one_core=one_core)

    def otter_agreeing(self, notebook: Path) -> float:
        """Otter's seconds on one core. What it finds right must have had full marks from us."""
        seconds = self.otter(notebook, one_core=True)
        grades = {line["student"]: line for line in read_csv(self.work / "out/grades.csv")}
        for test in json.loads((self.work / "results.json").read_bytes())["tests"][1:]:
            # Partial credit moves the scores of wrong answers, and never those of right ones.
            ours = float(grades[notebook.stem][test["name"]])
            if test["score"] > test["max_score"] - 1e-4 and ours < test["score"] - 0.01:
                raise SystemExit(f"The graders disagree on {test['name']} in {notebook}.")
        return seconds

    def cold(self, one_core: bool) -> float:
        root = self.work / "autograder"
        with zipfile.ZipFile(self.zip) as archive:
            archive.extractall(root / "source")
        compileall.compile_dir(root / "source/files", quiet=2)  # as setup.sh does
        (root / "submission").mkdir(exist_ok=True)
        shutil.copy(self.solution, root / "submission")
        by_machine = self.frozen.points - sum(q.points for q in self.frozen.written.values())
        seconds = typical(["bash", root / "source/run_autograder"], one_core=one_core)
        if json.loads((root / "results/results.json").read_bytes())["score"] != by_machine:
            raise SystemExit("run_autograder did not give the solution full marks.")
        return seconds

    def check_delay(self) -> float:
        """What `grader.check` adds to the answer's own calls, per question."""
        with classes.in_release(self.student):
            namespace = classes.run_cells(self.frozen, self.solution)
            grader = Grader()
            classes.run_cases(self.frozen, namespace, only_visible=True)
            start = time.perf_counter()
            for name in self.frozen.questions:
                grader.check(name, namespace)
            middle = time.perf_counter()
            classes.run_cases(self.frozen, namespace, only_visible=True)
            return (2 * middle - start - time.perf_counter()) / len(self.frozen.questions)


def time_classes(
    benches: list[Bench], size: int, sample: int, seed: int, nbgrader: str | None, untidy: bool
) -> None:
    title = "class with scratch cells and 2 MB of outputs" if untidy else "class"
    heading(
        f"{title} | fitgrade | `otter run` | ratio | floor | slow notebooks | ratio without them"
        + " | nbgrader | ratio" * bool(nbgrader)
    )
    ratios = []
    for bench in benches:
        folder, two_bugs = bench.work / "class", classes.two_bug_answers(bench.id)
        notebooks = classes.write_class(folder, bench.sampler, size, seed, two_bugs, untidy)
        floors = classes.floors(bench.frozen, bench.student, notebooks)
        slow = [path for path, floor in zip(notebooks, floors, strict=True) if floor > SLOW]
        quick = [path for path in notebooks if path not in slow]
        ours = timed(bench.grading(folder, 1), one_core=True) / size
        # A few slow notebooks can decide the mean, so Otter grades all of those.
        otter_quick = fmean(map(bench.otter_agreeing, quick[:sample]))
        otter = (sum(map(bench.otter_agreeing, slow)) + len(quick) * otter_quick) / size
        ratios.append(otter / ours)
        cells = [ms(ours), *beside(otter, ours), ms(fmean(floors)), len(slow), ""]
        if slow:
            for path in slow:
                path.unlink()
            ours_quick = timed(bench.grading(folder, 1), one_core=True) / len(quick)
            cells[-1] = beside(otter_quick, ours_quick)[1]
        if nbgrader:
            seconds = nbgrader_peer.seconds_per_notebook(
                nbgrader, bench.work / "nb", bench.zip, bench.frozen, quick[: 2 * sample]
            )
            cells += beside(seconds, ours)
        row(bench.id, *cells)
        shutil.rmtree(folder)
    row("geometric mean", "", "", f"**{geometric_mean(ratios):.0f}×**", *[""] * (len(cells) - 3))


def beside(theirs: float, ours: float) -> list[str]:
    return [ms(theirs), f"{theirs / ours:.0f}×"]


def time_single_commands(benches: list[Bench]) -> None:
    heading(
        "one notebook | `otter run` | `run_autograder` | faster | on one core "
        "| `release` | slower | a check adds"
    )
    for bench in benches:
        otter, cold = bench.otter(bench.solution, one_core=False), bench.cold(one_core=False)
        pinned = bench.otter(bench.solution, one_core=True) / bench.cold(one_core=True)
        gains = f"{otter / cold:.1f}×", f"{pinned:.1f}×"
        release = ms(bench.release_seconds), f"{bench.release_seconds / otter:.1f}×"
        row(bench.id, ms(otter), ms(cold), *gains, *release, ms(bench.check_delay()))

    heading("start-up | time | of `import otter`")
    importing = typical([sys.executable, "-c", "import otter"])
    for argument in ("--help", "list"):
        seconds = typical([*FITGRADE, argument])
        row(f"`fitgrade {argument}`", ms(seconds), f"{seconds / importing:.2f}")


def time_demo(bench: Bench) -> None:
    heading("command | time | of one `otter run`")
    seconds = timed([*FITGRADE, "demo", "--out", bench.work / "demo"])
    otter = bench.otter(bench.solution, one_core=False)
    row("`fitgrade demo`", f"{seconds:.0f} s", f"{seconds / otter:.1f}×")


def time_scaling(bench: Bench, size: int, seed: int) -> None:
    heading(f"{bench.id}, 2 jobs | grading | its peak memory | similar work | its peak memory")
    large, small = bench.work / "large", bench.work / "small"
    notebooks = classes.write_class(large, bench.sampler, size, seed + 2)
    small.mkdir()
    for notebook in notebooks[: size // 10]:
        os.link(notebook, small / notebook.name)
    figures = []
    for count, folder in ((size // 10, small), (size, large)):
        grading = seconds_and_peak_mb(bench.grading(folder, 2))
        figures.append((*grading, *similarity_seconds_and_peak_mb(bench.work / "out")))
        row(f"{count:,} submissions", *map(str.format, ["{:.1f} s", "{:.0f} MB"] * 2, figures[-1]))
    row("ratio", *(f"{many / few:.2f}×" for few, many in zip(*figures, strict=True)))


@click.command(help=__doc__)
@click.argument("ids", nargs=-1)
@click.option("--part", "parts", multiple=True, type=click.Choice(PARTS), help="By default, all.")
@click.option("--size", default=200, show_default=True, help="Notebooks in a class.")
@click.option("--sample", default=3, show_default=True, help="Quick ones that Otter grades.")
@click.option("--largest", default=10_000, show_default=True, help="For the scaling rows.")
@click.option("--seed", default=1, show_default=True)
@click.option(
    "--nbgrader", metavar="PYTHON", help="Of another environment, with fitgrade and nbgrader."
)
def main(
    ids: tuple[str, ...],
    parts: tuple[str, ...],
    size: int,
    sample: int,
    largest: int,
    seed: int,
    nbgrader: str | None,
) -> None:
    for tree in (sysconfig.get_path("purelib"), Path(fitgrade.__file__).parent):
        compileall.compile_dir(tree, quiet=2)
    with tempfile.TemporaryDirectory() as work:
        benches = [Bench(id, Path(work, id)) for id in Course().select(ids)]
        for part in parts or PARTS:
            if part == "commands":
                time_single_commands(benches)
                time_demo(benches[0])
            elif part == "scaling":
                time_scaling(benches[0], largest, seed)
            else:
                time_classes(benches, size, sample, seed, nbgrader, untidy=part == "untidy")


if __name__ == "__main__":
    main()
