"""Zips from the real `otter assign` get the scores of the real Otter, case by case."""

import json
import shutil
import subprocess
import sys
import zipfile
from zlib import crc32

import nbformat
import pytest
from kernels import colab_python
from nbformat.v4 import new_code_cell, new_notebook, new_raw_cell
from otter_masters import a_case, manual_question_cells, question_cells
from support import fitgrade, grade, zipped

from fitgrade.classroom.record.record import Record
from fitgrade.runtime.feedback.render import rounded

SET_UP = "import numpy as np\nimport pandas as pd\nrain = pd.read_csv('data/rain.csv')"
# Each question's settings, its solution, and its tests: a condition with its own settings.
QUESTIONS = {
    "q1": (
        "points: 3",
        "total = rain.mm.sum()",
        [
            ("total > 0", "success_message: It rained."),
            ("total == 31", "hidden: true\nfailure_message: Add them up."),
        ],
    ),
    "q2": (
        "points: [1, 0.5, 2]",
        "def wettest(n):\n    return list(rain.nlargest(n, 'mm').day)",
        [
            ("wettest(1) == ['Tue']", ""),
            ("wettest(0) == []", ""),
            ("wettest(2)[1] == 'Thu'", "hidden: true"),
        ],
    ),
    "q3": (
        "points: 2\nall_or_nothing: true",
        "draw = np.random.rand()\nrain.to_csv('data/copy.csv')",
        [("0 < draw < 1", ""), ("round(draw, 4) == 0.3745", "hidden: true")],
    ),
    "q10": (
        "check_cell: false",
        "dry = 'Mon'",
        [("len(dry) == 3", ""), ("dry == 'Mon'", ""), ("dry != ''", "hidden: true")],
    ),
}
STUDENTS = {
    "right": {},
    "wrong": {
        "q1": "total = 5",
        "q2": "def wettest(n):\n    return ['Tue'][:n]",
        "q3": "draw = 0.5",
        "q10": "dry = 'Wed'",
    },
    "error_above": {"q1": "1 / 0\ntotal = 31", "q10": "dry = 'Mon'\nif x"},
    "fixed_too_late": {"q1": "total = -1", "q10": "total = 31\ndry = 'Mon'"},
    "ignored": {"q1": "total = 31  # tagged"},
}
REAL_OTTER = """
import json, sys
from otter.api import grade_submission
files = grade_submission(sys.argv[1], sys.argv[2], quiet=True).results
print(json.dumps({n: [f.score, [r.passed for r in f.test_case_results]] for n, f in files.items()}))
"""


def a_test(is_doctest, condition, settings):
    (name,) = (name for name in ("total", "wettest", "draw", "dry") if name in condition)
    return a_case(is_doctest, crc32(condition.encode()), name, condition, settings)


def master(is_doctest):
    config = f"""# ASSIGNMENT CONFIG
name: rain
files: [data/rain.csv]
tests: {{ok_format: {is_doctest}}}
export_cell: {{pdf: false}}
generate: {{seed: 42}}
"""
    cells = [new_raw_cell(config), new_code_cell(SET_UP)]
    for name, (settings, solution, tests) in QUESTIONS.items():
        cases = [a_test(is_doctest, *test) for test in tests]
        cells += question_cells(name, settings, f"Answer {name}.", solution, cases)
    cells += manual_question_cells("why", "Why does it rain?", "Clouds.")
    kernel = {"name": "python3", "language": "python", "display_name": "Python 3"}
    return new_notebook(cells=cells, metadata={"kernelspec": kernel})


class Course:
    def __init__(self, folder, is_doctest):
        (folder / "data").mkdir()
        (folder / "data/rain.csv").write_text("day,mm\nMon,0\nTue,20\nWed,1\nThu,10\n")
        nbformat.write(master(is_doctest), folder / "rain.ipynb")
        command = [sys.executable, "-m", "otter", "assign", "rain.ipynb", "dist", "--no-run-tests"]
        subprocess.run(command, cwd=folder, check=True)
        self.folder, (self.zip,) = folder, folder.glob("dist/autograder/*.zip")

    def write_class(self, folder, students):
        folder.mkdir()
        for student, answers in students.items():
            notebook = nbformat.read(self.folder / "dist/student/rain.ipynb", 4)
            for cell in notebook.cells:
                cell.source = cell.source.replace(
                    "_Type your answer here, replacing this text._", student
                )
                if (name := cell.source.partition("\n")[0][2:]) in QUESTIONS:
                    cell.source = answers.get(name, QUESTIONS[name][1])
                    cell.metadata["tags"] = ["otter_ignore"] * ("tagged" in cell.source)
            nbformat.write(notebook, folder / f"{student}.ipynb")
        return folder

    def changed(self, path, files):
        with zipfile.ZipFile(self.zip) as archive:
            content = {name: archive.read(name) for name in archive.namelist()} | files
        path.write_bytes(zipped({name: data for name, data in content.items() if data}))
        return path

    def configured(self, path, **config):
        return self.changed(path, {"otter_config.json": json.dumps({"seed": 42} | config)})


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    return Course(tmp_path_factory.mktemp("otter"), is_doctest=True)


@pytest.mark.parametrize("is_doctest", [True, False])
def test_each_case_has_otters_result(is_doctest, tmp_path):
    course = Course(tmp_path, is_doctest)
    uploads = course.write_class(tmp_path / "class", STUDENTS)
    (uploads / "script.py").write_text(
        f"{SET_UP}\ntotal = 31\n\n\ndef f(): pass\n1 / 0\n\n\ndry = 'Mon'"
    )
    (uploads / "same_name").mkdir()
    shutil.copy(uploads / "fixed_too_late.ipynb", uploads / "same_name/rain.ipynb")
    archive = course.configured(tmp_path / "rain-autograder.zip")
    graded = grade(archive, uploads, out=tmp_path / "out")
    assert graded.rows["right"]["total"] == "9.5"
    assert (graded.rows["same_name"]["q1"], graded.rows["fixed_too_late"]["q1"]) == ("0", "3")
    record = Record(graded.out)
    for student, row in graded.rows.items():
        command = [sys.executable, "-c", REAL_OTTER, next(uploads.rglob(row["file"])), archive]
        theirs = json.loads(subprocess.check_output(command).splitlines()[-1])
        person = record.directory.find(student)
        ours = record.grade(record.uploads()[person.key][0].digest).questions
        assert {name: float(row[name]) for name in theirs} == {
            n: rounded(s) for n, (s, _) in theirs.items()
        }
        for name, (_, passed) in theirs.items():
            hidden = [f"{name} - {len(passed)}" not in ours[name].failed_hidden]
            assert [*ours[name].visible.cases.values(), *hidden] == passed, (student, name)
    record.close()
    assert "It rained." in graded.page("right")
    assert "Add them up." in graded.page("wrong")
    assert "== 31" not in graded.page("wrong") + json.dumps(graded.results("wrong"))


def test_a_hang_costs_one_question_and_workers_are_confined(course, tmp_path):
    students = {
        "hangs": {"q2": "def wettest(n):\n    while True: pass"},
        "spy": {"q10": f"dry = 'Mon'\nopen({str(course.zip)!r}, 'rb')\ndry = 'Sun'"},
        "database": {
            "q1": "import sqlite3\ndb = sqlite3.connect('x.db')\nrain.to_sql('r', "
            "db)\n((total,),) = db.execute('select sum(mm) from r')"
        },
    }
    graded = grade(
        course.zip,
        course.write_class(tmp_path / "class", students),
        "--seconds",
        1,
        out=tmp_path / "out",
    )
    assert {name: row["total"] for name, row in graded.rows.items()} == {
        "hangs": "6",
        "spy": "9.5",
        "database": "9.5",
    }
    assert "ran past the limit of 1 seconds" in graded.page("hangs")


@pytest.mark.parametrize(
    ("config", "possible"),
    [({"points_possible": 19}, "19"), ({"score_threshold": 0.5}, "9.5")],
)
def test_a_total_is_scaled_as_the_zip_asks(course, tmp_path, config, possible):
    uploads = course.write_class(tmp_path / "class", {n: STUDENTS[n] for n in ("right", "wrong")})
    graded = grade(course.configured(tmp_path / "a.zip", **config), uploads, out=tmp_path / "out")
    subprocess.run(
        [sys.executable, "-m", "otter", "run", "-a", "a.zip", "class/wrong.ipynb"],
        cwd=tmp_path,
        check=True,
    )
    theirs = json.loads((tmp_path / "results.json").read_text())["score"]
    assert graded.rows["right"]["total"] == graded.rows["right"]["possible"] == possible
    assert float(graded.rows["wrong"]["total"]) == rounded(theirs)


def test_manual_questions_become_written_answers(course, tmp_path):
    uploads, out = course.write_class(tmp_path / "class", {"ada": {}}), tmp_path / "out"
    assert "have 1 manual questions" in grade(course.zip, uploads, out=out).stdout
    assert grade(course.zip, "--manual", "why=2", out=out).rows["ada"]["status"] == "pending"
    fitgrade("override", out, "ada", "why", "1.5")
    graded = grade(course.zip, uploads, out=out)
    assert (graded.rows["ada"]["total"], graded.rows["ada"]["possible"]) == ("11", "11.5")
    assert "<p>Why does it rain?</p>\n<p>ada</p>" in graded.page("ada")


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"otter_config.json": '{"lang": "r"}'}, "is for R"),
        ({"otter_config.json": '{"plugins": [{"my.Plugin": {}}]}'}, "the plugin my.Plugin"),
        ({"otter_config.json": '{"grade_from_log": true}'}, "the setting grade_from_log"),
        ({"requirements.txt": "not-a-package>=2"}, 'pip install "not-a-package>=2"'),
        ({"files/data/rain.csv": None}, "the set-up is probably at fault"),
    ],
)
def test_nothing_is_silently_different(course, tmp_path, files, words):
    uploads = course.write_class(tmp_path / "class", STUDENTS)
    archive = course.changed(tmp_path / "a.zip", files)
    assert words in fitgrade("grade", archive, uploads, "--out", tmp_path / "out", expect=1).stderr
    assert not (tmp_path / "out/grades.csv").exists()


@pytest.mark.parametrize("options", [(), ("--no-sandbox",)])
def test_notebooks_run_in_the_courses_own_python(course, tmp_path, options):
    if not (python := colab_python()):
        pytest.skip("FITGRADE_COLAB_PYTHON is not set: see docs/students.md")
    students = {"ada": {"q1": "total = 31 * np.__version__.startswith('2.1.')"}}
    uploads, out = course.write_class(tmp_path / "class", students), tmp_path / "out"
    assert grade(course.zip, uploads, *options, out=out).rows["ada"]["q1"] == "0"
    assert grade(course.zip, "--python", python, *options, out=out).rows["ada"]["q1"] == "3"
    assert "Unchanged since the last run: 1" in grade(course.zip, *options, out=out).stdout
