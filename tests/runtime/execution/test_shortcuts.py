"""What makes grading quick changes nothing that an answer can see, and no verdict."""

import subprocess
import sys
from dataclasses import replace

import pytest
from support import grade, kit

from fitgrade.release.bundle.assemble import autograder_zip
from fitgrade.runtime.execution.job import WorkerJob

needs_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs confinement")

TICKS = """
import matplotlib.pyplot as plt

plt.switch_backend("agg")
plt.rcParams.update({"xtick.top": True, "ytick.minor.visible": True})
for change in (
    "pass",
    "ax.grid(True)",
    "ax.grid(True, which='minor', axis='y', color='red')",
    "ax.grid(); ax.grid()",
    "ax.tick_params(labelbottom=False, right=True); ax.set_xscale('log')",
    "ax.set_xticks([1, 2]); ax.tick_params(bottom=False)",
    "ax.tick_params(left=False); ax.tick_params(reset=True)",
    "ax.grid(True); ax.clear()",
    "ax = ax.twinx()",
    "ax = ax.figure.subplots(2, 2, sharex=True, sharey=True)[0, 1]",
    "ax = ax.figure.add_subplot(polar=True)",
    "ax = ax.figure.add_subplot(projection='3d')",
    "ax.tick_params(colors='no colour')",
    "ax.tick_params(no_such_switch=True)",
):
    ax = plt.figure().add_subplot()
    ax.plot([1, 2, 30], [4, 5, 6])
    try:
        exec(change)
    except ValueError:
        print(change, "raises")
        continue
    for axis in (ax.xaxis, ax.yaxis):
        for tick in axis.get_major_ticks() + axis.get_minor_ticks():
            shown = [part.get_visible() for part in tick.get_children()]
            print(change, shown, tick.gridline.get_color())
    print(ax.get_xlim(), ax.get_ylim(), ax.get_xticks())
"""
HEADLESS = (
    "from fitgrade.runtime.execution.headless_matplotlib import *; make_matplotlib_headless()\n"
)


def python(code, **options):
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_ticks_made_on_demand_are_those_of_a_notebook():
    in_a_notebook = python(TICKS)
    assert in_a_notebook.count("raises") == 2
    assert python(HEADLESS + TICKS) == in_a_notebook


def test_a_new_axes_has_no_ticks_yet():
    code = "import matplotlib.pyplot as plt; print('majorTicks' in vars(plt.axes().xaxis))"
    assert python(HEADLESS + code) == "False\n"


@pytest.mark.parametrize("before", ["", "import otter"])
def test_otters_test_files_load_with_or_without_the_rest_of_otter(before, ridge_zip):
    code = f"""
import sys, pathlib
{before}
from fitgrade.grading.autograder import open_zip
tests = open_zip(pathlib.Path({str(ridge_zip)!r}).read_bytes(), "").tests
print("pandas" in sys.modules)
print(round(sum(case.points for test in tests.values() for case in test.test_cases), 5))
import otter
print(otter.test_files.GradingResults.__name__)
"""
    assert python(code).split() == [str(bool(before)), "40.0", "GradingResults"]


@needs_linux
def test_a_hidden_call_of_a_banned_function_is_seen_in_any_module(tmp_path):
    """The warm parent has indexed numpy.linalg. Only the student imports numpy.matlib."""
    own = kit("design_matrix")
    answer = "def build_Phi(x, M, bias=True):\n    return eval('{}')({})[:, 1 - bias:]"
    arguments = "np.asarray(x, float), M, increasing=True"
    (tmp_path / "class").mkdir()
    for name, function in {
        "indexed": "np.van' + 'der",
        "later": "numpy.matlib.van' + 'der",
        "fair": "lambda x, M, increasing: x[:, None] ** np.arange(M)",
    }.items():
        notebook = own.solution(
            before=["import numpy.matlib"], build_Phi=answer.format(function, arguments)
        )
        (tmp_path / f"class/{name}.ipynb").write_bytes(notebook)
    graded = grade(own.write_zip(tmp_path / "a.zip"), tmp_path / "class", out=tmp_path / "out")
    assert graded.scores("fair") == own.points
    for name in ("indexed", "later"):
        assert graded.scores(name)["build_Phi"] == 0
        assert graded.mistakes(name)["build_Phi"] == "banned_function"


@needs_linux
def test_the_templates_libraries_are_imported_once_before_any_worker(ridge, tmp_path):
    settings = replace(ridge.frozen.settings, libraries=("numpy", "matplotlib", "pandas"))
    imports = f"{ridge.frozen.imports}\nimport pandas as pd"
    frozen = replace(ridge.frozen, settings=settings, imports=imports)
    assert "import figures" not in WorkerJob(frozen).library_imports
    (tmp_path / "a.zip").write_bytes(autograder_zip(ridge.authored, frozen))
    probe = "import sys; order = [*sys.modules].index; assert order('pandas') < order('figures')"
    (tmp_path / "a.ipynb").write_bytes(ridge.solution(after=[probe, "pd.Series([1]).sum()"]))
    graded = grade(tmp_path / "a.zip", tmp_path / "a.ipynb", out=tmp_path / "out")
    assert graded.scores("a") == ridge.points
    assert "raised" not in graded.results("a")["output"]
