"""The authoring guide's assignment, its options, and the errors that an author can make in it."""

import json
import re
import zipfile

import nbformat
import pytest
from guide import GUIDE, MISTAKES, NOTEBOOK, QUESTIONS, SOLUTION, verified, write_course
from support import ROOT, Kit, fitgrade, grade

from fitgrade.authoring.course import Course
from fitgrade.release.bundle.otter_tests import test_files as otter_files
from fitgrade.release.bundle.otter_tests import visible_only
from fitgrade.runtime.errors import FitgradeError


def test_the_guides_assignment_releases_and_grades(tmp_path):
    done = fitgrade("release", cwd=write_course(tmp_path))
    assert "has 1 of the 4 advised" in done.stdout
    softmax = Kit("softmax", tmp_path)
    nbformat.write(softmax.sampler.notebook({"softmax": "overflows"}), tmp_path / "subtle.ipynb")
    instructor = tmp_path / "dist/instructor/softmax"
    graded = grade(
        instructor / "autograder.zip",
        instructor / "solution.ipynb",
        tmp_path / "subtle.ipynb",
        out=tmp_path / "out",
    )
    assert graded.scores("solution") == {"softmax": 3, "after_a_shift": 1}
    assert graded.scores("subtle") == {"softmax": 1.88, "after_a_shift": 0}
    assert graded.mistakes("subtle")["softmax"] == "overflows"
    assert "overflows" not in graded.visible_text("subtle")
    assert "overflows" not in (tmp_path / "dist/student/softmax/tests/cases.json").read_text()


def test_the_guides_own_kind_needs_no_change_to_the_framework(tmp_path):
    question = """
from .kinds import Clustering
split = assignment.question("split", points=2, kind=Clustering())
split.visible("by hand", z=[-1, 2, -3])
split.hidden("four", z=[1, 1, -1, 1])
split.hidden("five", z=[1, -1, -1, 1, -1])
"""
    edits = [
        ("assignments/softmax/kinds.py", "", GUIDE["assignments/<id>/kinds.py"]),
        (QUESTIONS, "", question),
        (SOLUTION, "", "def split(z):\n    return (z > 0).astype(int)"),
        (NOTEBOOK, "", "```python\ndef split(z):\n    raise NotImplementedError\n```"),
    ]
    softmax = Kit("softmax", write_course(tmp_path, edits))
    assert softmax.verification.errors == []
    (tmp_path / "class").mkdir()
    for name, labels in (("renamed", "np.where(z > 0, 7, 9)"), ("lumped", "0 * z")):
        (tmp_path / f"class/{name}.ipynb").write_bytes(
            softmax.solution(split=f"def split(z): return {labels}")
        )
    graded = grade(softmax.write_zip(tmp_path / "a.zip"), tmp_path / "class", out=tmp_path / "out")
    assert (graded.scores("renamed")["split"], graded.scores("lumped")["split"]) == (2, 0)


def with_libraries(*names):
    return QUESTIONS, "number=7", f"number=7, libraries={['numpy', *names]}"


def test_a_library_is_installed_under_its_packages_name(tmp_path):
    fitgrade("release", cwd=write_course(tmp_path, [with_libraries("sklearn", "fractions")]))
    zipped = zipfile.Path(tmp_path / "dist/instructor/softmax/autograder.zip", "requirements.txt")
    for file in (zipped, tmp_path / "dist/student/softmax/requirements.txt"):
        assert [line for line in file.read_text().split() if "=" not in line] == ["scikit-learn"]


def test_a_library_that_no_package_provides_stops_the_release(tmp_path):
    course = write_course(tmp_path, [with_libraries("scikit-learn")])
    assert "name that it is imported by" in fitgrade("release", cwd=course, expect=1).stderr
    assert not (tmp_path / "dist/student").exists()


def test_init_then_new_gives_an_assignment_that_releases(tmp_path):
    fitgrade("init", tmp_path / "mine")
    assert Course(tmp_path / "mine").seed != Course(ROOT).seed
    assert "exists already" in fitgrade("init", tmp_path / "mine", expect=1).stderr
    assert "no course" in fitgrade("new", "lengths", cwd=tmp_path, expect=1).stderr
    fitgrade("new", "lengths", cwd=tmp_path / "mine")
    fitgrade("release", "lengths", cwd=tmp_path / "mine")
    assert (tmp_path / "mine/dist/student/lengths.zip").exists()
    listed = re.findall(r"^(\w+):", fitgrade("list", cwd=tmp_path / "mine/reference").stdout, re.M)
    assert listed[0] == "design_matrix" and listed[-1] == "lengths"


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        ((QUESTIONS, "points=3)", "points=3"), "questions.py:11: "),
        ((QUESTIONS, "points=3", "points='3'"), "questions.py:11: ValueError: points must be"),
        (
            (QUESTIONS, "z=[0, 0, 1]", "x=[0]"),
            "questions.py:12: TypeError: softmax has no parameter `x`",
        ),
        (
            (QUESTIONS, "z=[0, 0, 1]", "z=object()"),
            "questions.py:12: TypeError: an object cannot be passed as data",
        ),
        ((QUESTIONS, "size=n", "size=m"), "questions.py:8: NameError"),
        (
            (QUESTIONS, "many classes", "by hand"),
            "questions.py:14: ValueError: softmax already has",
        ),
        ((SOLUTION, "def softmax", "def soft"), "questions.py:11: define `softmax` in"),
        ((SOLUTION, "z.max()", "z.most()"), "solution.py:4: the reference fails on the case"),
        (
            (MISTAKES, '@mistake("softmax", w', '@mistake("soft", w'),
            "mistakes.py:9: there is no question",
        ),
        ((NOTEBOOK, "def softmax", "def soft"), "notebook.md:1: add an untagged code cell"),
        ((NOTEBOOK, "points softmax", "points soft"), "notebook.md:13: there is no question"),
    ],
)
def test_an_authoring_error_names_its_place(edit, words, tmp_path):
    with pytest.raises(FitgradeError, match=re.escape(words)):
        verified(tmp_path, [edit])


def test_a_cell_that_fails_in_the_solution_stops_the_release(tmp_path):
    root = write_course(tmp_path, [(NOTEBOOK, "", "```python\n1 / 0\n```")])
    assert re.search(
        r"notebook.md:\d+: this cell fails.*ZeroDivision",
        fitgrade("release", cwd=root, expect=1).stderr,
    )


def test_a_seed_changes_the_hidden_cases_and_nothing_else(tmp_path):
    first, again, other = (verified(tmp_path, seed=seed).frozen for seed in (1, 1, 2))
    assert otter_files(first) == otter_files(again) != otter_files(other)
    assert otter_files(visible_only(first)) == otter_files(visible_only(other))


def test_a_question_is_dropped_in_one_place(tmp_path):
    softmax = Kit("softmax", write_course(tmp_path, [(QUESTIONS, "points=3", "points=0")]))
    (tmp_path / "a.ipynb").write_bytes(softmax.solution())
    graded = grade(
        softmax.write_zip(tmp_path / "a.zip"), tmp_path / "a.ipynb", out=tmp_path / "out"
    )
    assert (graded.rows["a"]["total"], graded.rows["a"]["possible"]) == ("1", "1")
    assert "For practice" in json.dumps(softmax.stub)


def test_two_keys_and_extra_credit(tmp_path):
    edits = [(SOLUTION, '= "c"', '= ("c", "A")'), (QUESTIONS, '"abc"', '"abc", extra_credit=True')]
    fitgrade("release", cwd=write_course(tmp_path, edits))
    softmax = Kit("softmax", tmp_path)
    (tmp_path / "class").mkdir()
    for answer in "abc":
        notebook = softmax.solution(after_a_shift=f"after_a_shift = {answer!r}")
        (tmp_path / f"class/{answer}.ipynb").write_bytes(notebook)
    zip_path = tmp_path / "dist/instructor/softmax/autograder.zip"
    rows = grade(zip_path, tmp_path / "class", out=tmp_path / "out").rows.values()
    assert [(row["total"], row["possible"]) for row in rows] == [("4", "3"), ("3", "3"), ("4", "3")]
    assert "other keys" not in (tmp_path / "dist/student/softmax/tests/cases.json").read_text()
    with pytest.raises(FitgradeError, match="Answer with one of"):
        verified(tmp_path, [(SOLUTION, '= "c"', '= ("c", "z")')])
