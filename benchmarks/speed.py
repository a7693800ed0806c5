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

    def beside_otter(
        self, notebooks: list[Path], floors: list[float], sample: int
    ) -> tuple[float, float]:
        """Seconds per notebook for each grader, on one core."""
        ours = timed(self.grading(notebooks[0].parent, 1), one_core=True)
        # A few slow notebooks can decide the mean, so Otter grades all of those.
        slow = [path for path, floor in zip(notebooks, floors, strict=True) if floor > SLOW]
        quick = [path for path in notebooks if path not in slow]
        theirs = sum(map(self.otter_agreeing, slow))
        theirs += len(quick) * fmean(map(self.otter_agreeing, quick[:sample]))
        return ours / len(notebooks), theirs / len(notebooks)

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
    benches: list[Bench], size: int, sample: int, seed: int, nbgrader: str | None
) -> dict[str, list[float]]:
    """Returns each notebook's floor, by assignment."""
    heading(
        "class | fitgrade | `otter run` | ratio | nbgrader | ratio | floor | over floor | 2 jobs"
    )
    ratios, floors = [], {}
    for bench in benches:
        notebooks = classes.write_class(bench.work / "class", bench.sampler, size, seed)
        floors[bench.id] = classes.floors(bench.frozen, bench.student, notebooks)
        ours, otter = bench.beside_otter(notebooks, floors[bench.id], sample)
        one, two = (timed(bench.grading(notebooks[0].parent, jobs)) for jobs in (1, 2))
        peer = ["not run", ""]
        if nbgrader:
            seconds = nbgrader_peer.seconds_per_notebook(
                nbgrader, bench.work / "nb", bench.zip, bench.frozen, notebooks[: 2 * sample]
            )
            peer = beside(seconds, ours)
        ratios.append(otter / ours)
        floor = fmean(floors[bench.id])
        rest = ms(floor), f"{ours / floor:.1f}×", f"{one / two:.2f}×"
        row(bench.id, ms(ours), *beside(otter, ours), *peer, *rest)
    row("geometric mean", "", "", f"**{geometric_mean(ratios):.1f}×**", *[""] * 5)
    return floors


def time_other_classes(
    benches: list[Bench], floors: dict[str, list[float]], sample: int, seed: int
) -> None:
    heading("without its slow notebooks | left out | fitgrade | `otter run` | ratio")
    for bench in (bench for bench in benches if max(floors[bench.id]) > SLOW):
        notebooks = sorted((bench.work / "class").iterdir())
        quick = dict(zip(notebooks, floors[bench.id], strict=True))
        for path in [path for path in quick if quick[path] > SLOW]:
            del quick[path]
            path.unlink()
        ours, otter = bench.beside_otter([*quick], [*quick.values()], sample)
        row(bench.id, len(notebooks) - len(quick), ms(ours), *beside(otter, ours))

    heading("with scratch cells, plots and 2 MB of outputs | fitgrade | `otter run` | ratio")
    for bench in benches:
        folder, size = bench.work / "untidy", len(floors[bench.id])
        notebooks = classes.write_class(folder, bench.sampler, size, seed, untidy=True)
        ours, otter = bench.beside_otter(notebooks, floors[bench.id], max(1, sample // 2))
        shutil.rmtree(folder)
        row(bench.id, ms(ours), *beside(otter, ours))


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


def time_scaling(bench: Bench, size: int, seed: int) -> None:
    heading(f"{bench.id}, 2 jobs | time | peak memory of the largest process")
    notebooks = classes.write_class(bench.work / "small", bench.sampler, size // 10, seed + 2)
    for copy in range(10):  # a repeat is graded anew, like any other file
        (bench.work / "large").mkdir(exist_ok=True)
        for notebook in notebooks:
            os.link(notebook, bench.work / f"large/{copy}{notebook.name}")
    small, large = (
        seconds_and_peak_mb(bench.grading(bench.work / name, 2)) for name in ("small", "large")
    )
    for count, (seconds, peak) in ((size // 10, small), (size, large)):
        row(f"{count:,} submissions", f"{seconds:.1f} s", f"{peak:.0f} MB")
    row("ratio", f"{large[0] / small[0]:.1f}×", f"{large[1] / small[1]:.2f}×")


@click.command(help=__doc__)
@click.argument("ids", nargs=-1)
@click.option("--size", default=200, show_default=True, help="Notebooks in a class.")
@click.option("--sample", default=4, show_default=True, help="Quick ones that Otter grades.")
@click.option(
    "--largest", default=10_000, show_default=True, help="For the scaling rows; 0 skips them."
)
@click.option("--classes-only", is_flag=True, help="Only the first table.")
@click.option("--seed", default=1, show_default=True)
@click.option(
    "--nbgrader", metavar="PYTHON", help="Of another environment, with fitgrade and nbgrader."
)
def main(
    ids: tuple[str, ...],
    size: int,
    sample: int,
    largest: int,
    classes_only: bool,
    seed: int,
    nbgrader: str | None,
) -> None:
    for tree in (sysconfig.get_path("purelib"), Path(fitgrade.__file__).parent):
        compileall.compile_dir(tree, quiet=2)
    with tempfile.TemporaryDirectory() as work:
        benches = [Bench(id, Path(work, id)) for id in Course().select(ids)]
        floors = time_classes(benches, size, sample, seed, nbgrader)
        if classes_only:
            return
        time_other_classes(benches, floors, sample, seed)
        time_single_commands(benches)
        if largest:
            time_scaling(benches[0], largest, seed)


if __name__ == "__main__":
    main()
