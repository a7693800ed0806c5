"""The notebook that comes as a single file, in a kernel and in both graders."""

import nbformat
import pytest
from kernels import ASCII_LOCALE, BANNED, DOWNHILL, ID, standalone, student_in
from support import grade, kit, otter_scores

from fitgrade.release.bundle.solution import model_answers


def test_the_standalone_notebook_works_alone_in_an_empty_folder(released, tmp_path):
    id = "r_squared"  # its figures read data files
    notebook = standalone(released(id), id)
    folder, temporary = tmp_path / "empty folder", tmp_path / "tmp"
    folder.mkdir()
    temporary.mkdir()
    with student_in(folder, TMPDIR=str(temporary), **ASCII_LOCALE) as student:
        student.work_through(notebook)
        assert student.value("__import__('fitgrade').__file__").startswith(str(temporary))
        first_figure = next(c.source for c in notebook.cells if c.source.startswith("figures."))
        assert "image/png" in student.run(first_figure)
        assert student.ask("check_all()").passed_all
        shown = student.ask("export()")
        assert not shown.passed_all
        assert "download the notebook" in shown.text
        assert not list(folder.glob("*.zip"))
        student.save(notebook, "mine.ipynb")
        shown = student.ask("export()")
        assert shown.passed_all, shown.text
    data = {name for name in kit(id).frozen.public_files if not name.endswith(".py")}
    assert {path.name for path in folder.iterdir()} == {"mine.ipynb", f"{id}-submission.zip", *data}
    assert not list(temporary.glob("fitgrade-*"))


# A mock of a machine without NumPy, which records what is installed or unpacked.
SPY = """
import importlib.util
from unittest import mock
find_spec, done = importlib.util.find_spec, []
def record(what, result):
    return lambda *args, **kwargs: done.append((what, args)) or result
spies = [
    mock.patch("importlib.util.find_spec", lambda name: name != "numpy" and find_spec(name)),
    mock.patch("subprocess.run", record("run", mock.Mock(returncode=0))),
    mock.patch("tempfile.mkdtemp", record("mkdtemp", "nowhere")),
    mock.patch("zipfile.ZipFile.extractall", record("extractall", None)),
]
for spy in spies:
    spy.start()
"""


def spied(notebook):
    """The set-up cell between two cells that watch it."""
    (at,) = (i for i, cell in enumerate(notebook.cells) if cell.id == "set-up")
    notebook.cells.insert(at + 1, nbformat.v4.new_code_cell("mock.patch.stopall()"))
    notebook.cells.insert(at, nbformat.v4.new_code_cell(SPY))
    return notebook


def test_the_standalone_set_up_installs_only_what_is_missing(student, released):
    student.work_through(spied(standalone(released(ID), ID)))
    assert student.value("[what for what, _ in done]") == ["run", "mkdtemp", "extractall"]
    (command,) = student.value("done[0][1]")
    assert command[1:] == ["-m", "pip", "install", "--quiet", "numpy>=2,<3"]


WITNESS = """
import pathlib
said = {repr(grader.check("project")), repr(grader.check_all()), repr(grader.export())}
wrote = globals().get("done") or list(pathlib.Path().glob("*-submission.zip"))
is_idle = said == {"Checks do nothing while a notebook is being graded."} and not wrote
"""


def test_both_graders_agree_on_both_forms_and_nothing_is_set_up(released, tmp_path):
    course = kit(ID)
    autograder = course.write_zip(tmp_path / "autograder.zip", partial_credit=False)
    # This question earns its points only if set-up, checks and export did nothing.
    right = model_answers(course.authored)["concept_digits"]
    witness = f"{WITNESS}{right} if globals()['is_idle'] else -1"
    answers = {"error_gradient": DOWNHILL, "solve_qr": BANNED, "concept_digits": witness}
    forms = {
        "folder": course.notebook(**answers),
        "standalone": spied(standalone(released(ID), ID, **answers)),
    }
    (uploads := tmp_path / "uploads").mkdir()
    for name, notebook in forms.items():
        # Stock Otter drops tagged cells, but editors lose tags. Figures only cost time.
        notebook.cells = [c for c in notebook.cells if not c.source.startswith("figures.")]
        for cell in notebook.cells:
            cell.metadata = {}
        nbformat.write(notebook, uploads / f"{name}.ipynb")
    graded = grade(autograder, uploads, out=tmp_path / "out")
    assert graded.scores("folder") == graded.scores("standalone")
    for name in forms:
        ours = graded.scores(name)
        assert {q for q in ours if ours[q] != course.points[q]} == {"error_gradient", "solve_qr"}
        theirs = otter_scores(autograder, uploads / f"{name}.ipynb", tmp_path / name)
        assert theirs == pytest.approx(ours)
