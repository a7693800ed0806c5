"""Whatever a student's habits and Python, export and the grader give the same visible results."""

import json
import random
import shutil
import subprocess
import sys
import zipfile

import nbformat
import pytest
from kernels import ID, colab_python, standalone, student_in
from support import grade, kit

from fitgrade.runtime.feedback.promise import PROMISE_FILE

RIGHT = "Phi.T @ (Phi @ w - t)"
GRADIENTS = [
    f"def error_gradient(w, Phi, t):\n    {body}"
    for body in (
        f"""d = {{"n": 1}}; print(f"{{d["n"]}}"); return {RIGHT}""",
        f"return np.asarray({RIGHT}, dtype=np.float_)",
        f"try:\n        import scipy\n    except ImportError:\n        pass\n    return {RIGHT}",
        f"return {RIGHT} * __import__('multiprocessing').Pool(1).map(abs, [1])[0]",
        f"return {RIGHT} * np.loadtxt('one.txt')",
        f"plt.savefig('no/such/folder.png'); return {RIGHT}",
        f"raise NotImplementedError\n    return {RIGHT}",
        f"return {RIGHT} * sqrt(1)",
        "from mine import residual\n    return Phi.T @ residual(w, Phi, t)",
        f"return {RIGHT}\nprint('unclosed'",
    )
]
HABITS = [
    "%pylab inline",
    "project = project(np.eye(2), np.ones(2))",
    "import pandas as pd\npd.DataFrame({'a': [1]}).describe()",
    "from not_installed_anywhere import *",
    "1 / 0",
    "for x in range(3)\n    print(x)",
    "%%time\nx = sum(range(10))",
    "type Vector = np.ndarray",
    "np.seterr(all='raise')",
    "import os; os.chdir('..')",
]
MODULE = (
    "import scipy.sparse\ndef residual(w, Phi, t: scipy.sparse.spmatrix):\n    return Phi @ w - t"
)


def random_notebook(course, rng, gradient):
    answers = {
        variant.question: course.authored.source.lift(variant.name, variant.question)
        for variant in rng.sample(course.authored.variants, 3)
    }
    notebook = course.notebook(**answers | {"error_gradient": gradient})
    set_up = next(i for i, cell in enumerate(notebook.cells) if "Grader()" in cell.source)
    for habit in rng.sample(HABITS, 4):
        at = rng.randint(set_up + 1, len(notebook.cells))
        notebook.cells.insert(at, nbformat.v4.new_code_cell(habit))
    return notebook


STAND_IN = """
import json, sys, types
colab = sys.modules["google.colab"] = types.ModuleType("google.colab")
sys.modules.setdefault("google", types.ModuleType("google"))
downloads = []
colab.files = types.SimpleNamespace(download=downloads.append)
colab._message = types.SimpleNamespace(
    blocking_request=lambda name, timeout_sec: {"get_ipynb": {"ipynb": open_notebook}}[name]
)
"""
NEWER = """def error_gradient[T](w: T, Phi, t) -> T:
    sizes = {"rows": len(t)}
    print(f"{sizes["rows"]} rows")
    return Phi.T @ (Phi @ w - t) * float(np.ones(1))"""


def test_under_colabs_versions_from_the_set_up_cell_to_a_graded_download(released, tmp_path):
    """Its set-up cell installs Otter, which the next test needs."""
    if not (python := colab_python()):
        pytest.skip("FITGRADE_COLAB_PYTHON is not set: see docs/students.md")

    def installed():
        return set(subprocess.check_output([python, "-m", "pip", "freeze"], text=True).split())

    subprocess.run([python, "-m", "pip", "uninstall", "-qy", "otter-grader"], check=True)
    before, notebook = installed(), standalone(released(ID), ID, error_gradient=NEWER)
    assert "ipywidgets==7.7.1" in before
    (folder := tmp_path / "content").mkdir()
    with student_in(folder, python) as student:
        student.run(STAND_IN)
        student.work_through(notebook)
        slider = next(c.source for c in notebook.cells if c.source.startswith("figures.show_proj"))
        assert "application/vnd.jupyter.widget-view+json" in student.run(slider)
        student.run(f"open_notebook = json.loads({nbformat.writes(notebook)!a})")
        shown = student.ask("export()")
        assert shown.passed_all, shown.text
        (download,) = student.value("downloads")
    assert [package.partition("=")[0] for package in before ^ installed()] == ["otter-grader"]
    graded = grade(
        released(ID) / "instructor" / ID / "autograder.zip", download, out=tmp_path / "g"
    )
    assert [graded.scores(name) for name in graded.rows] == [kit(ID).points]


@pytest.mark.parametrize("kernel", ["own", "colab"])
def test_export_and_the_grader_agree(kernel, released, tmp_path):
    python = sys.executable if kernel == "own" else colab_python()
    if not python:
        pytest.skip("FITGRADE_COLAB_PYTHON is not set: see docs/students.md")
    course, rng, promised = kit(ID), random.Random(kernel), {}
    (uploads := tmp_path / "uploads").mkdir()
    for number, gradient in enumerate(GRADIENTS):
        folder = shutil.copytree(released(ID) / "student" / ID, tmp_path / str(number) / ID)
        (folder / "one.txt").write_text("1")
        (folder / "mine.py").write_text(MODULE)
        notebook = random_notebook(course, rng, gradient)
        with student_in(folder, python) as student:
            student.work_through(notebook, may_fail=True)
            nbformat.write(notebook, folder / f"{ID}.ipynb")
            shown = student.ask("export()")
        assert shown.text.startswith("Upload"), shown.text
        upload = shutil.copy(folder / f"{ID}-submission.zip", uploads / f"s{number}.zip")
        with zipfile.ZipFile(upload) as archive:
            promised[f"s{number}"] = shown, json.loads(archive.read(PROMISE_FILE))["checks"]
    graded = grade(released(ID) / "instructor" / ID / "autograder.zip", uploads, out=tmp_path / "g")
    for name, (shown, checks) in promised.items():
        results = graded.results(name)
        assert shown.text.splitlines()[-1] in results["output"], shown.text
        visible = [test for test in results["tests"] if test["visibility"] == "visible"]
        assert {test["tags"][0]: test["status"] == "passed" for test in visible} == {
            question: passed == count for question, (passed, count) in checks.items()
        }
    assert len({shown.text.splitlines()[-1] for shown, _ in promised.values()}) > 2
