"""A student's path through a release, in a real kernel."""

import base64
import io
import os
import threading
import time
import zipfile
from dataclasses import replace

import nbformat
import numpy as np
import pytest
from kernels import ID, standalone, student_in
from PIL import Image
from support import grade, kit, otter_scores, wait_until

from fitgrade.release.bundle.solution import model_answers
from fitgrade.runtime.execution.observe import Observation
from fitgrade.runtime.feedback import render
from fitgrade.runtime.feedback.content import visible_feedback
from fitgrade.runtime.feedback.promise import PROMISE_FILE
from fitgrade.runtime.judging.attempt import Attempt
from fitgrade.runtime.source.analysis import SourceAnalysis

ZIP = f"{ID}-submission.zip"
ASCII_LOCALE = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}

GRADIENT = "def error_gradient(w, Phi, t):\n    return Phi.T @ (Phi @ w - t)"
DOWNHILL = "def error_gradient(w, Phi, t):\n    return Phi.T @ (t - Phi @ w)"
WRONG_SYSTEM = "def normal_system(Phi, t):\n    return Phi.T @ Phi, -Phi.T @ t"
BANNED = """from numpy.linalg import lstsq as shortcut
def solve_qr(Phi, t):
    return shortcut(Phi, t, rcond=None)[0]"""
OTHER_LIBRARY = """import pandas
def error_gradient(w, Phi, t):
    return pandas.Series(Phi.T @ (Phi @ w - t)).to_numpy()"""
RESIDUAL = "def residual(w, Phi, t):\n    return Phi @ w - t"
USES_RESIDUAL = "def error_gradient(w, Phi, t):\n    return Phi.T @ residual(w, Phi, t)"


@pytest.fixture(scope="module")
def course():
    return kit(ID)


@pytest.fixture(scope="module")
def autograder(released):
    return released(ID) / "instructor" / ID / "autograder.zip"


@pytest.fixture(scope="module")
def shared_kernel(released, tmp_path_factory):
    """Every test that uses it has a folder with spaces, and a locale that is not UTF-8."""
    folder = tmp_path_factory.mktemp("home") / "My Course Work"
    with zipfile.ZipFile(released(ID) / "student" / f"{ID}.zip") as archive:
        archive.extractall(folder)
    with student_in(folder / ID, **ASCII_LOCALE) as student:
        yield student


@pytest.fixture
def student(shared_kernel, course):
    """Someone who has just opened the notebook, and run its stubs."""
    folder = shared_kernel.folder
    for path in [*folder.glob("*.ipynb"), *folder.glob("*.zip")]:
        path.unlink()
    shared_kernel.run(f"import os; os.chdir({str(folder)!a}); get_ipython().reset()")
    shared_kernel.finish(course.stub)
    return shared_kernel


def visible_outputs(graded, name):
    tests = graded.results(name)["tests"]
    return {test["tags"][0]: test["output"] for test in tests if test["visibility"] == "visible"}


def assert_refused(student, shown, *words):
    assert not shown.passed_all
    assert "Upload `" not in shown.text
    assert not (student.folder / ZIP).exists()
    for word in words:
        assert word in shown.text


def assert_zipped(student, shown, *words):
    assert shown.text.startswith(f"Upload `{ZIP}`")
    assert zipfile.is_zipfile(student.folder / ZIP)
    for word in words:
        assert word in shown.text


def test_the_kernel_uses_the_release_and_an_ascii_locale(student):
    student.run("import codecs, fitgrade, locale")
    assert student.value("fitgrade.__file__").startswith(str(student.folder))
    assert student.value("codecs.lookup(locale.getpreferredencoding()).name") == "ascii"


def test_a_right_answer_shows_each_pass(student, course):
    student.run(GRADIENT)
    shown = student.ask("check('error_gradient')")
    assert shown.passed_all
    for case in course.frozen.questions["error_gradient"].visible:
        assert f"pass  {case.name}" in shown.text
        assert case.name in shown.html


def test_a_wrong_answer_shows_the_hint_the_input_and_both_values(student):
    student.run(DOWNHILL)
    shown = student.ask("check('error_gradient')")
    assert not shown.passed_all
    case = kit(ID).frozen.questions["error_gradient"].visible[0]
    (expected,) = case.expected.values()
    right, wrong = (np.array2string(v, separator=", ") for v in (expected, -expected))
    assert f"Expected:\n    {right}\nYours:\n    {wrong}" in shown.text
    for words in ("The sign is flipped", "t − Φw", "w = np.array([2., 1.])", right, wrong):
        assert words in shown.text
        assert words in shown.html


def test_an_unknown_question_lists_the_real_ones(student):
    shown = student.ask("check('gradient')")
    assert not shown.passed_all
    assert "error_gradient, normal_system" in shown.text


def test_the_students_text_is_escaped(student):
    student.run("def error_gradient(w, Phi, t):\n    print('<u>'); raise OSError('<u>', w, Phi, t)")
    student.run("def normal_system(Phi, t):\n    return '<u>c', '<u>d'")
    for call in ("check('error_gradient')", "check('normal_system')", "check_all()"):
        shown = student.ask(call)
        assert "<u>" in shown.text
        assert "&lt;u&gt;" in shown.html
        assert "<u>" not in shown.html


def test_check_all_has_a_row_for_each_question(student, course):
    student.run(GRADIENT)
    shown = student.ask("check_all()")
    *rows, total = shown.text.splitlines()
    assert [row.split()[:2] for row in rows] == [
        ["pass" if name == "error_gradient" else "FAIL", name] for name in course.points
    ]
    assert shown.html.count("<tr") == len(course.points)
    question = course.frozen.questions["error_gradient"]
    assert total.startswith(f"Visible points: {question.points - question.hidden_points:g} of")
    assert not shown.passed_all
    student.work_through(course.notebook())
    assert student.ask("check_all()").passed_all


def test_an_array_too_big_to_read_gets_a_picture(course):
    question = course.frozen.questions["error_gradient"]
    (part,) = question.visible[0].expected
    expected = np.arange(6000.0).reshape(600, 10)
    question = replace(question, cases=(replace(question.visible[0], expected={part: expected}),))
    seen = Observation({part: np.where(expected == 23, 0, expected)})
    attempt = Attempt(course.frozen, lambda *_: seen, lambda _: SourceAnalysis())
    feedback = visible_feedback(attempt, replace(question, mistakes=()), [])
    html = render.as_html(feedback)
    assert "1 of 6000 entries differ, most at [2, 3]" in html
    assert 'src="data:image/png;base64,' in html
    picture = Image.open(io.BytesIO(base64.b64decode(feedback.example.picture)))
    assert picture.height < len(expected)
    assert len(picture.crop((picture.width - 50, 0, *picture.size)).getcolors()) == 2


def test_what_export_promises_is_what_the_grader_gives(student, course, autograder, tmp_path):
    """A ban, the library rule and a broken prerequisite: the same words in both places."""
    student.finish(
        course.notebook(solve_qr=BANNED, error_gradient=OTHER_LIBRARY, normal_system=WRONG_SYSTEM)
    )
    checks = {name: student.ask(f"check({name!r})").text for name in course.points}
    assert "bans `lstsq`" in checks["solve_qr"]
    assert "may not use `pandas`" in checks["error_gradient"]
    assert "Fix `normal_system` first" in checks["solve_normal_equations"]

    shown = student.ask("export()")
    assert f"Upload `{ZIP}`" in shown.text
    assert "Some checks still fail" in shown.text
    assert not shown.passed_all
    graded = grade(autograder, student.folder / ZIP, out=tmp_path)
    (name,) = graded.rows
    assert visible_outputs(graded, name) == checks
    assert shown.text.splitlines()[-1] in graded.results(name)["output"]


def test_a_renamed_notebook_is_exported_with_its_modules(student, course, autograder, tmp_path):
    modules = {"helpers.py": "from parts.inner import residual", "parts/inner.py": RESIDUAL}
    (student.folder / "parts").mkdir()
    for name, source in {**modules, "unused.py": ""}.items():
        (student.folder / name).write_text(source)
    student.run("import importlib; importlib.invalidate_caches()")
    notebook = course.notebook(error_gradient=f"from helpers import residual\n{USES_RESIDUAL}")
    student.work_through(notebook)
    student.save(notebook, "Übung 2 (final).ipynb")  # the untouched original is still beside it

    shown = student.ask("export()")
    assert shown.passed_all, shown.text
    with zipfile.ZipFile(student.folder / ZIP) as archive:
        assert {*archive.namelist()} == {"Übung 2 (final).ipynb", *modules, PROMISE_FILE}
    graded = grade(autograder, student.folder / ZIP, out=tmp_path)
    (name,) = graded.rows
    assert graded.scores(name) == course.points
    assert shown.text.splitlines()[-1] in graded.results(name)["output"]


def test_export_names_unsaved_work(student, course):
    student.run(GRADIENT)
    student.run("concept_units = 'a'")
    shown = student.ask("export()")
    assert_refused(student, shown, "Your `error_gradient` is not in", "Your `concept_units` is not")


def test_export_names_an_unsaved_edit_that_no_check_can_see(student, course):
    student.finish(course.notebook())
    assert student.ask("export()").passed_all
    earlier = (student.folder / ZIP).read_bytes()
    student.run("concept_units = 'a'")
    shown = student.ask("export()")
    assert not shown.passed_all
    assert "`concept_units` in code cell" in shown.text
    assert "is from an earlier export" in shown.text
    assert (student.folder / ZIP).read_bytes() == earlier


def test_export_names_the_question_that_lost_a_deleted_cell(student, course):
    student.run("ONE = 1")
    student.finish(course.notebook(error_gradient=f"{GRADIENT} * ONE"))
    assert_refused(student, student.ask("export()"), "You ran `ONE = 1`", "put the code back")


def test_export_names_a_deleted_helper_that_only_hidden_cases_reach(student, course):
    student.run(RESIDUAL)
    rarely = f"{GRADIENT} if len(t) < 9 else Phi.T @ residual(w, Phi, t)"
    student.finish(course.notebook(error_gradient=rarely))
    assert_refused(student, student.ask("export()"), "Your `residual` is not in the saved file")


def test_export_names_an_unsaved_constant_that_an_answer_uses(student, course):
    student.finish(course.notebook(before=["DIGITS = 4"], concept_digits="concept_digits = DIGITS"))
    student.run("DIGITS = 5")
    student.run("concept_digits = DIGITS")
    assert_refused(student, student.ask("export()"), "`DIGITS` in code cell 1 ")


def test_export_names_the_cell_that_was_run_out_of_order(student, course):
    notebook = course.notebook(error_gradient=GRADIENT, after=[DOWNHILL])
    student.finish(notebook)
    student.run(GRADIENT)
    last = sum(cell.cell_type == "code" for cell in notebook.cells)
    words = f"`error_gradient` from code cell {last},", "out of order", "The sign is flipped"
    assert_zipped(student, student.ask("export()"), *words)


def test_an_answer_that_was_saved_and_never_run_is_exported(student, course):
    student.save(course.notebook())
    assert student.ask("export()").passed_all


def test_an_answer_that_was_edited_after_its_run_is_exported_as_saved(student, course):
    student.work_through(course.notebook(error_gradient=DOWNHILL))
    time.sleep(0.05)  # the file system's clock is coarse
    student.save(course.notebook())
    shown = student.ask("export()")
    assert shown.passed_all
    assert "not the code that you ran last" in shown.text


@pytest.mark.parametrize(
    "line", ["project = project(np.eye(2), np.ones(2))", "project = dict(a=1)"]
)
def test_a_reused_name_is_named_beside_the_zip(student, course, line):
    student.finish(course.notebook(after=[line]))
    assert f"`{line}` reused the name" in student.ask("check('project')").text
    shown = student.ask("export()")
    assert shown.passed_all
    assert_zipped(student, shown, f"`{line}` reuses the name")


def test_export_names_a_deleted_import_that_only_hidden_cases_need(student, course):
    student.run("from math import fsum")
    student.finish(course.notebook(error_gradient=f"{GRADIENT} * (len(t) < 9 or fsum([1]))"))
    assert_refused(student, student.ask("export()"), "You ran `from math import fsum`")


def test_export_names_a_helper_that_was_added_to_a_released_file(student, course):
    figures = student.folder / "figures.py"
    released = figures.read_bytes()
    figures.write_bytes(released + f"\n{RESIDUAL}\n".encode())
    try:
        student.save(
            course.notebook(error_gradient=f"from figures import residual\n{USES_RESIDUAL}")
        )
        assert_refused(student, student.ask("export()"), "that you added to `figures.py`")
        student.save(course.notebook())
        assert_zipped(student, student.ask("export()"), "`figures.py` is changed")
    finally:
        figures.write_bytes(released)


def test_export_has_no_more_than_the_grader_will(student, course, tmp_path):
    (tmp_path / "one.txt").write_text("1")
    pool = "__import__('multiprocessing').Pool(1).map(abs, [1])[0]"
    student.save(
        course.notebook(
            error_gradient=f"{GRADIENT} * {pool}",
            before=[f"ONE = float(open({str(tmp_path / 'one.txt')!a}).read())"],
            normal_system="def normal_system(Phi, t):\n    return Phi.T @ Phi, Phi.T @ t * ONE",
        )
    )
    words = "does not let code start other processes", "has only the files beside the notebook"
    assert_zipped(student, student.ask("export()"), *words, "FAIL  error_gradient")


def test_the_students_own_data_is_zipped_and_graded(student, course, autograder, tmp_path):
    (student.folder / "my data").mkdir()
    for name in ("one.txt", "private.txt"):
        (student.folder / "my data" / name).write_text("1")
    read = "import os\nONE = np.loadtxt(os.path.join('my data', 'one.txt'))"
    student.finish(course.notebook(error_gradient=f"{read}\n{GRADIENT} * ONE"))
    assert student.ask("export()").passed_all
    with zipfile.ZipFile(student.folder / ZIP) as archive:
        assert {*archive.namelist()} == {f"{ID}.ipynb", "my data/one.txt", PROMISE_FILE}
    graded = grade(autograder, student.folder / ZIP, out=tmp_path)
    assert [graded.scores(name) for name in graded.rows] == [course.points]


def test_endless_and_slow_answers_are_warnings_beside_a_zip(student, course):
    student.save(
        course.notebook(
            error_gradient=f"{GRADIENT} * (not __import__('time').sleep(1))",
            project="def project(Phi, t):\n    while True: pass",
        )
    )
    student.run("result = grader.export()")
    progress = {content.get("data", {}).get("text/plain", "") for content in student.shown}
    assert any(text.endswith("s): project") for text in progress)
    text = student.value("result.text")
    assert text.startswith("Upload")
    assert "`project` ran past the limit of 10 seconds" in text
    assert "`error_gradient` took" in text


def test_export_says_when_the_file_was_saved_and_that_the_reflection_is_blank(student, course):
    notebook = course.notebook()
    student.save(notebook)
    os.utime(student.folder / f"{ID}.ipynb", (time.time() - 1800,) * 2)
    assert_zipped(student, student.ask("export()"), "saved 30 minutes ago", "reflection is unans")
    for cell in notebook.cells:
        cell.source = cell.source.replace("*Write your answer here.*", "I was surprised.")
    student.save(notebook)
    assert "reflection" not in student.ask("export()").text


def test_a_backup_under_the_old_name_is_not_taken_for_the_open_notebook(student, course):
    student.run(f"__session__ = '{ID}.ipynb'")
    student.save(course.notebook(error_gradient=DOWNHILL))
    student.work_through(course.notebook())
    student.save(course.notebook(), "renamed.ipynb")
    assert_zipped(student, student.ask("export()"), "holds `renamed.ipynb`")


def test_a_check_above_the_last_line_is_shown_once(student):
    student.run("grader.check('project')\nkept = grader.check('solve_qr')\ngrader.check_all()")
    texts = [content["data"]["text/plain"] for content in student.shown if "data" in content]
    assert [text.split()[0] for text in texts] == ["project:", "FAIL"]


def test_an_interrupted_check_shows_the_students_line_and_prints(student):
    student.run(
        "def project(Phi, t):\n    print('step 1'); open('started', 'w').close()\n"
        "    while Phi is not None: len(t)"
    )

    def interrupt():
        wait_until((student.folder / "started").exists, "the check starts")
        time.sleep(0.2)
        student.manager.interrupt_kernel()

    threading.Thread(target=interrupt).start()
    student.run("grader.check('project')", may_fail=True)
    (traceback,) = ("\n".join(c["traceback"]) for c in student.shown if "traceback" in c)
    assert "in project: while Phi is not None" in traceback
    assert "step 1" in traceback
    assert "fitgrade" not in traceback


def test_scratch_work_does_not_stop_an_export(student, course):
    student.finish(course.notebook(after=["def scratch(): return 1", "%matplotlib inline"]))
    student.run("def scratch(): return 2")
    student.run("%cd ..")
    shown = student.ask("export()")
    assert shown.passed_all, shown.text
    assert (student.folder / ZIP).exists()


def test_export_asks_which_of_two_copies_to_take(student, course):
    notebook = course.notebook()
    student.finish(notebook)
    time.sleep(0.05)
    notebook.cells.append(nbformat.v4.new_markdown_cell("Only the prose differs."))
    student.save(notebook, "copy.ipynb")
    assert_refused(student, student.ask("export()"), "Which notebook", 'export("copy.ipynb")')
    assert_refused(student, student.ask("export('typo.ipynb')"), "no file `typo.ipynb`")
    assert "holds `copy.ipynb`" in student.ask("export('copy.ipynb')").text
    student.run("__session__ = 'My Course Work/copy.ipynb'")
    assert "holds `copy.ipynb`" in student.ask("export()").text


def test_export_says_so_where_the_zip_cannot_be_written(student, course):
    student.finish(course.notebook())
    (student.folder / ZIP).mkdir()
    shown = student.ask("export()")
    (student.folder / ZIP).rmdir()
    assert_refused(student, shown, "could not be written")


def test_where_colab_does_not_answer_export_says_what_to_download(student):
    student.run("import sys; sys.modules['google.colab'] = sys")
    shown = student.ask("export()")
    student.run("del sys.modules['google.colab']")
    assert_refused(student, shown, "Download .ipynb")


def test_the_standalone_notebook_works_alone_in_an_empty_folder(released, tmp_path):
    id = "r_squared"  # its figures read data files
    notebook = standalone(released(id), id)
    folder, temporary = tmp_path / "empty folder", tmp_path / "tmp"
    folder.mkdir(), temporary.mkdir()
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
