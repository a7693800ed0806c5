"""A zip from each version of Otter gets the scores of that version's own `otter run`.

FITGRADE_OLD_OTTER_PYTHONS names a Python for each older Otter, separated as in PATH.
"""

import json
import os
import subprocess
import sys
import zipfile
from dataclasses import dataclass

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook, new_raw_cell
from otter_masters import a_case, manual_question_cells, question_cells
from support import fitgrade, grade, zipped

from fitgrade.classroom.record.record import Record
from fitgrade.grading.autograder import open_zip
from fitgrade.runtime.feedback.render import rounded

OLDER = [
    path for path in os.environ.get("FITGRADE_OLD_OTTER_PYTHONS", "").split(os.pathsep) if path
]
UNSET = pytest.param(None, marks=pytest.mark.skip(reason="FITGRADE_OLD_OTTER_PYTHONS is not set"))
KERNEL = {"kernelspec": {"name": "python3", "language": "python", "display_name": "Python 3"}}
# This is the function behind `otter run`. A fork for each upload saves importing Otter again.
RUN = """
import json, os, sys
from otter.run import main
for number, upload in enumerate(sys.argv[2:]):
    if os.fork():
        assert os.wait()[1] == 0
        continue
    files = main(upload, autograder=sys.argv[1], output_dir=".").results
    with open("results.json") as file:
        results = json.load(file)
    results["cases"] = {n: [r.passed for r in f.test_case_results] for n, f in files.items()}
    with open(f"{number}.json", "w") as file:
        json.dump(results, file)
    os._exit(0)
"""
EXPORT = "import otter; otter.Notebook('tides.ipynb').export(export_path='out.zip', pdf=False)"


@dataclass(frozen=True)
class Otter:
    python: str
    major: int

    @classmethod
    def of(cls, python):
        code = "from importlib.metadata import version; print(version('otter-grader'))"
        return cls(python, int(subprocess.check_output([python, "-c", code]).split(b".")[0]))

    def run(self, folder, *arguments):
        command = [self.python, *map(str, arguments)]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=900)
        assert done.returncode == 0, done.stdout + done.stderr

    def command(self, folder, *arguments):
        self.run(folder, "-c", "from otter.cli import cli; cli()", *arguments)

    def results(self, archive, uploads):
        """For each student, the total, and each question's score and the results of its cases."""
        folder, found = uploads.with_name(f"otter-{archive.stem}"), {}
        folder.mkdir()
        files = {path.stem: next(path.glob("*"), path) for path in uploads.iterdir()}
        self.run(folder, "-c", RUN, archive, *files.values())
        for number, student in enumerate(files):
            said = json.loads((folder / f"{number}.json").read_text())
            scores = {test["name"]: test["score"] for test in said["tests"] if "score" in test}
            found[student] = {n: (rounded(s), said["cases"][n]) for n, s in scores.items()}
            found[student]["total"] = rounded(said.get("score", sum(scores.values())))
        return found


@pytest.fixture(scope="module", params=[sys.executable, *(OLDER or [UNSET])])
def otter(request):
    return Otter.of(request.param)


def our_results(archive, graded):
    questions = open_zip(archive.read_bytes(), archive.name).assignment.questions
    record, found = Record(graded.out), {}
    for student, row in graded.rows.items():
        upload = record.uploads()[record.directory.find(student).key][0]
        found[student] = {"total": float(row["total"])}
        for name, ours in record.grade(upload.digest).questions.items():
            cases = [
                case.name not in ours.failed_hidden
                if case.hidden
                else ours.visible.cases[case.name]
                for case in questions[name].cases
            ]
            found[student][name] = (float(row[name]), cases)
    record.close()
    return found


SET_UP = """import numpy as np
import pandas as pd
from data.units import FEET
tides = pd.read_csv("data/tides.csv")
rng_seed = 1"""
# Each question's settings, the name that it tests, its solution, and its cases with their settings.
QUESTIONS = {
    "q1": (
        "points: 3",
        "level",
        "level = int(tides.metres.max())",
        [
            ("level > 0", "success_message: Above the datum."),
            ("level == 6", "hidden: true\nfailure_message: Take the highest."),
        ],
    ),
    "q2": (
        "points: [1, 0.5, 2]",
        "in_feet",
        "def in_feet(metres):\n    return metres * FEET",
        [("in_feet(0) == 0", ""), ("in_feet(1) > 3", ""), ("in_feet(2) == 6.56", "hidden: true")],
    ),
    "q3": (
        "points: 2",
        "draw",
        "draw = np.random.default_rng(rng_seed).random() if rng_seed > 1 else np.random.rand()",
        [("0 < draw < 1", ""), ("round(draw, 3) in (0.375, 0.774)", "hidden: true")],
    ),
    "q4": (
        "points: 2",
        "level",
        "level = int(tides.metres.min())",
        [("level < 6", "points: 0.5"), ("level == 1", "hidden: true")],
    ),
    "q10": (
        "check_cell: false",
        "port",
        "port = 'Brest'",
        [("len(port) == 5", ""), ("port == 'Brest'", ""), ("port != ''", "hidden: true")],
    ),
}
STUDENTS = {
    "right": {},
    "wrong": {
        "q1": "level = 5",
        "q2": "def in_feet(metres):\n    return metres * 3.3",
        "q3": "draw = 0.5",
        "q4": "level = 1  # tagged",
        "q10": "port = 'Dover'",
    },
    "errors": {
        "q1": "level = 6\n1 / 0",
        "q2": "def in_feet(metres):\n    return metres * LATER",
        "q3": "LATER = FEET\ndraw = 0.5",
        "q4": "level = 1\nif level",
        "why": "port = None",
    },
}


def assign(otter, folder, is_doctest, in_files, generate):
    """The zip of a course that `otter assign` builds in this folder."""
    config = {
        "name": "tides",
        "files": ["data/tides.csv", "data/units.py"],
        "requirements": "requirements.txt",
        "tests": {"ok_format": is_doctest, "files": in_files},
        "export_cell": {"pdf": False},
        "generate": generate,
    }
    cells = [new_raw_cell(f"# ASSIGNMENT CONFIG\n{json.dumps(config)}"), new_code_cell(SET_UP)]
    for question, (settings, name, solution, cases) in QUESTIONS.items():
        settings += "\nall_or_nothing: true" * (question == "q3" and otter.major >= 6)
        tests = [a_case(is_doctest, n, name, *case) for n, case in enumerate(cases)]
        cells += question_cells(question, settings, f"Find `{name}`.", solution, tests)
    cells += manual_question_cells("why", "Why are there tides?", "The moon.")
    cells.append(new_code_cell("# why"))
    (folder / "data").mkdir()
    (folder / "data/tides.csv").write_text("hour,metres\n0,1\n6,6\n12,2\n")
    (folder / "data/units.py").write_text("FEET = 3.28\n")
    (folder / "requirements.txt").write_text("pandas>=2\n")
    nbformat.write(new_notebook(cells=cells, metadata=KERNEL), folder / "tides.ipynb")
    otter.command(folder, "assign", "tides.ipynb", "dist", "--no-run-tests")
    return next(folder.glob("dist/autograder/*.zip"))


def hand_in(otter, folder, student, answers, is_exported):
    """Add a notebook to the class. It keeps the name that its first cell gives."""
    released, uploads = folder / "dist/student", folder / "class"
    uploads.mkdir(exist_ok=True)
    blank = (released / "tides.ipynb").read_text()
    notebook = nbformat.reads(blank.replace("_Type your answer here", f"Says {student}"), 4)
    solutions = {name: question[2] for name, question in QUESTIONS.items()}
    for cell in notebook.cells:
        if answer := (solutions | answers).get(cell.source.partition("\n")[0][2:]):
            cell.source, cell.metadata["tags"] = answer, ["otter_ignore"] * ("tagged" in answer)
    if is_exported:
        nbformat.write(notebook, released / "tides.ipynb")
        otter.run(released, "-c", EXPORT)
        (released / "out.zip").rename(uploads / f"{student}.zip")
        (released / "tides.ipynb").write_text(blank)
    else:
        (uploads / student).mkdir()
        nbformat.write(notebook, uploads / student / "tides.ipynb")
    return uploads


def test_doctests_kept_in_the_notebook(otter, tmp_path):
    archive = assign(otter, tmp_path, True, False, {"seed": 42})
    for student, answers in STUDENTS.items():
        uploads = hand_in(otter, tmp_path, student, answers, is_exported=True)
    (uploads / "script.py").write_text(
        f"{SET_UP}\nlevel = 6\nif __name__ == '__main__':\n    port = 'Brest'\n1 / 0\ndraw = 0.5"
    )
    theirs = otter.results(archive, uploads)
    assert theirs["right"]["total"] == 11.5
    graded = grade(archive, uploads, out=tmp_path / "out")
    assert our_results(archive, graded) == theirs
    assert "Above the datum." in graded.page("right")
    assert "Take the highest." in graded.page("wrong")
    graded = grade(archive, "--python", otter.python, out=graded.out)
    assert our_results(archive, graded) == theirs
    graded = grade(archive, "--manual", "why=2", out=graded.out)
    assert "<p>Why are there tides?</p>\n<p>Says right" in graded.page("right")


def test_exception_tests_kept_in_files(otter, tmp_path):
    generate = {"seed": 42, "seed_variable": "rng_seed", "points_possible": 23}
    archive = assign(otter, tmp_path, False, True, generate)
    for student in ("right", "wrong"):
        uploads = hand_in(otter, tmp_path, student, STUDENTS[student], is_exported=False)
    theirs = otter.results(archive, uploads)
    assert theirs["right"]["total"] == 23
    assert our_results(archive, grade(archive, uploads, out=tmp_path / "out")) == theirs


def tagged(source, **metadata):
    return new_code_cell(source, metadata=metadata)


# Each probe's cells, and the doctest that looks at what they did.
PROBES = {
    "last_output": (["3", "4;", "print(5)", "output = _"], "output\n3"),
    "defined_later": (["def early(): return late", "CHECK", "late = 1"], "early()\n1"),
    "run_twice": (["runs = globals().get('runs', 0) + 1", "CHECK"], "runs\n1"),
    "failing_cell": (["kept = 1\n1 / 0", "CHECK", "kept = 2"], "kept\n1"),
    "check_then_error": (["both = 1\nCHECK\n1 / 0", "both = 2"], "both\n1"),
    "main": (["is_main = __name__ == '__main__'"], "is_main\nTrue"),
    "shell": (["!true\nafter_shell = 1"], "after_shell\n1"),
    "line_magic": (["%time timed = 1"], "timed\n1"),
    "cell_magic": (["%%time\nin_magic = 1"], "in_magic\n1"),
    "unknown_magic": (["%no_such_magic\nafter_magic = 1"], "after_magic\n1"),
    "widget": (["def counteract(): pass\nacted = 1  # interact("], "acted\n1"),
    "output_after_doctest": (["7", "stale = _"], "stale\n1"),
    "own_underscore": (["_ = 'mine'", "3", "underscore = _"], "underscore\n'mine'"),
    "no_sys": (["has_sys = bool(sys.path)"], "has_sys\nTrue"),
    "no_numpy": (["zero = int(np.sum([]))"], "zero\n0"),
    "no_random": (["one = random.randint(1, 1)"], "one\n1"),
    "no_logging": (["level = logging.DEBUG"], "level\n10"),
    "stray_return": (["before_return = 1\nreturn"], "before_return\n1"),
    "awaited": (["import asyncio\nawait asyncio.sleep(0)\nawoke = 1"], "awoke\n1"),
    "displayed": (["def show(): display(1)"], "show()"),
    "figure": (
        ["import matplotlib.pyplot as plt\nplt.close('all')\nplt.plot([1])\nplt.show()", "CHECK"],
        "len(plt.get_fignums())\n0",
    ),
    "wide_table": (
        ["import pandas as pd\nwide = pd.DataFrame({'a' * 30 + c: [1] for c in 'abcde'})"],
        "'...' in repr(wide)\nFalse",
    ),
    "skipped": (["ran = 0", tagged("ran = 1", tags=["skip-execution"])], "ran\n0"),
    "ignored": (["seen = 0", tagged("seen = 1", otter={"ignore": True})], "seen\n0"),
    "in_metadata": ([tagged("m = 1", otter={"tests": ["in_metadata"]}), "m = 2"], "m\n1"),
    "after_empty_cell": (
        ["import random\nrandom.random()", ""],
        "random.random()\n0.6394267984578837",
    ),
}
# Each of these ends the second run of Otter 4 early, or keeps it from starting.
ENDINGS = {
    "plain": [],
    "fails_second_time": ["assert 'once' not in globals()\nonce = 1"],
    "future": ["pass", "from __future__ import annotations"],
}
ALL_OR_NOTHING = """from otter.test_files import test_case
OK_FORMAT, name, points, all_or_nothing = False, "halves", 2, True
@test_case()
def passes(): pass
@test_case()
def fails(): assert False
"""


def doctest_file(name, *examples, **settings):
    cases = [{"code": f">>> {example}", "hidden": False} for example in examples]
    return f"OK_FORMAT = True\ntest = {dict(name=name, suites=[{'cases': cases}], **settings)!r}"


def generate(otter, folder, tests, config, *options):
    """The zip that `otter generate` makes of these test files."""
    (folder / "tests").mkdir()
    for name, source in tests.items():
        (folder / f"tests/{name}.py").write_text(source)
    (folder / "otter_config.json").write_text(json.dumps(config))
    otter.command(folder, "generate", *options)
    return folder / "autograder.zip"


def write_notebook(path, cells):
    path.parent.mkdir(exist_ok=True)
    cells = [new_code_cell(cell) if isinstance(cell, str) else cell for cell in cells]
    nbformat.write(new_notebook(cells=cells, metadata=KERNEL), path)


def probes(otter, folder, config):
    """A zip with a test for each probe, and the folder of a class that runs them all."""
    tests = {name: doctest_file(name, example) for name, (_, example) in PROBES.items()}
    tests["whole"] = doctest_file("whole", "1\n1", "1\n2", all_or_nothing=True)
    tests["halves"] = ALL_OR_NOTHING
    (folder / "environment.yml").write_text("dependencies: [numpy>=1.20, pip: [pandas]]")
    cells = [
        cell.replace("CHECK", f"grader.check({name!r})") if isinstance(cell, str) else cell
        for name, (own, _) in PROBES.items()
        for cell in own
    ]
    for student, ending in ENDINGS.items():
        if otter.major == 4 or not ending:
            first = "import otter\ngrader = otter.Notebook()"
            write_notebook(folder / f"class/{student}.ipynb", [first, *ending, *cells])
    return generate(otter, folder, tests, config), folder / "class"


@pytest.mark.parametrize("config", [{"seed": 42}, {"score_threshold": 0.6}], ids=str)
def test_cells_run_as_that_version_runs_them(otter, tmp_path, config):
    archive, uploads = probes(otter, tmp_path, config)
    graded = grade(archive, uploads, out=tmp_path / "out")
    assert our_results(archive, graded) == otter.results(archive, uploads)


def test_a_zip_without_otters_requirements_is_told_by_its_layout(otter, tmp_path):
    (tmp_path / "requirements.txt").write_text("otter-grader\n")
    tests = {"q1": doctest_file("q1", "1\n1")}
    archive = generate(otter, tmp_path, tests, {}, "--overwrite-requirements")
    found = open_zip(archive.read_bytes(), archive.name).assignment.otter.version
    assert found == (7 if otter.major == 6 else otter.major)  # these two have the same rules


@pytest.fixture(scope="module")
def small_zip(tmp_path_factory):
    tests = {"q1": doctest_file("q1", "mean > 0\nTrue", "mean\n1.5")}
    return generate(Otter.of(sys.executable), tmp_path_factory.mktemp("small"), tests, {})


@pytest.mark.parametrize(
    ("version", "words"),
    [("3.3.0", "Otter 3.3.0"), ("8.0.0", "Otter 8.0.0"), ("5.7.1", "q1.py has negative points")],
)
def test_rules_that_are_not_followed_are_refused_by_name(small_zip, tmp_path, version, words):
    with zipfile.ZipFile(small_zip) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    files["environment.yml"] = f"dependencies: [pip: [otter-grader=={version}]]"
    files["tests/q1.py"] = doctest_file("q1", "1", "2", "3", points=[1, -1, None])
    (tmp_path / "a.zip").write_bytes(zipped(files))
    write_notebook(tmp_path / "class/ada.ipynb", ["mean = 1.5"])
    done = fitgrade("grade", "a.zip", "class", "--out", "out", cwd=tmp_path, expect=1)
    assert words in done.stderr


def test_doctests_written_under_numpy_1_stop_the_run(small_zip, tmp_path):
    for student in ("ada", "bo"):
        cells = [f"import numpy as np  # {student}", "mean = np.mean([1, 2])"]
        write_notebook(tmp_path / f"class/{student}.ipynb", cells)
    done = fitgrade("grade", small_zip, "class", "--out", "out", cwd=tmp_path, expect=1)
    assert "numpy<2" in done.stderr
    assert not (tmp_path / "out/grades.csv").exists()
    graded = grade(small_zip, tmp_path / "class", "--accept-errors", out=tmp_path / "out")
    assert graded.rows["ada"]["total"] == "0"
    assert "NumPy 2 writes" in graded.rows["ada"]["notes"]
