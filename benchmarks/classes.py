"""The classes that the benchmark grades, and the least time that running one could take."""

import base64
import contextlib
import io
import os
import sys
import time
import warnings
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import nbformat
import numpy as np
from benchmarks.accuracy import labelled_answers

from fitgrade.release.bundle.assemble import notebook_bytes
from fitgrade.release.samples import Sampler
from fitgrade.runtime.frozen import FrozenAssignment
from fitgrade.runtime.source.notebooks import read_notebook
from fitgrade.runtime.values.inputs import unpack

SCRATCH = [
    "x = np.linspace(0, 1, 200)\nA = np.vander(x, 6)\nprint(np.linalg.cond(A))",
    "%%time\ntotal = sum(i * i for i in range(20_000))",
    "fig, ax = plt.subplots()\nax.plot(x, np.sin(5 * x))\nplt.tight_layout()\nplt.show()",
    "plt.scatter(x, x**2)\nplt.title('mine')\nplt.show()",
    "not_defined_yet",
]


def two_bug_answers(id: str) -> list[str]:
    """The answers with two bugs in an assignment's labelled batch, where it has one."""
    batch = Path(__file__).parent / f"answers/tuning/{id}.txt"
    answers = labelled_answers(batch) if batch.exists() else []
    return [code for _, label, _, _, code in answers if label == "wrong two"]


def write_class(
    folder: Path,
    sampler: Sampler,
    size: int,
    seed: int,
    two_bugs: Sequence[str] = (),
    untidy: bool = False,
) -> list[Path]:
    """Distinct notebooks with right, wrong and slow answers.

    One in seven also has one of the answers in `two_bugs`.
    Untidy ones have the same answers, with scratch cells, plots and 2 MB of outputs.
    """
    folder.mkdir(parents=True)
    rng = np.random.default_rng(seed)
    picture = base64.b64encode(rng.bytes(300_000)).decode()
    distinct: set[int] = set()
    while len(distinct) < size:
        notebook = sampler.student(rng)
        if two_bugs and rng.random() < 1 / 7:
            answer = two_bugs[int(rng.integers(len(two_bugs)))]
            notebook.cells.insert(-1, nbformat.v4.new_code_cell(answer))
        if (code := hash(tuple(cell.source for cell in notebook.cells))) in distinct:
            continue
        distinct.add(code)
        if untidy:
            output = nbformat.v4.new_output("display_data", {"image/png": picture})
            notebook.cells[-1:-1] = [
                nbformat.v4.new_code_cell(s, outputs=[output]) for s in SCRATCH
            ]
        (folder / f"{len(distinct):05}.ipynb").write_bytes(notebook_bytes(notebook))
    return sorted(folder.iterdir())


def run_cells(frozen: FrozenAssignment, notebook: Path) -> dict[str, Any]:
    cells = read_notebook(notebook.read_bytes()).graded_cells(frozen.skipped_cells)
    namespace: dict[str, Any] = {"_ih": [cell.source for cell in cells]}
    for cell in cells:
        with contextlib.suppress(Exception):  # it may use an answer that is still a stub
            exec(cell.source.replace("grader = Grader()", ""), namespace)
    return namespace


def run_cases(
    frozen: FrozenAssignment, namespace: dict[str, Any], only_visible: bool = False
) -> None:
    for question in frozen.questions.values():
        for case in question.visible if only_visible else question.cases:
            inputs = {name: unpack(value) for name, value in case.call.inputs.items()}
            with contextlib.suppress(Exception):
                exec(_compiled(case.call.script), namespace | inputs)
    plt.close("all")


_compiled = cache(lambda script: compile(script, "<case>", "exec"))


@contextlib.contextmanager
def in_release(folder: Path) -> Iterator[None]:
    """Import from a student's folder, with the students' prints and warnings thrown away."""
    plt.switch_backend("agg")
    sys.modules.pop("figures", None)
    sys.path.append(str(folder))
    before = os.getcwd()
    os.chdir(folder)
    with contextlib.redirect_stdout(io.StringIO()), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        yield
    os.chdir(before)
    sys.path.pop()


def floors(frozen: FrozenAssignment, folder: Path, notebooks: list[Path]) -> list[float]:
    """Each notebook's seconds for its cells and cases alone, in this warm, unconfined process."""
    seconds = []
    with in_release(folder):
        for notebook in [notebooks[0], *notebooks]:  # the first run only warms up
            start = time.perf_counter()
            run_cases(frozen, run_cells(frozen, notebook))
            seconds.append(time.perf_counter() - start)
    return seconds[1:]
