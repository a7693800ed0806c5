"""`grader.export()` in a real kernel."""

import os
import time
import zipfile

import nbformat
import pytest
from kernels import BANNED, DOWNHILL, GRADIENT, ID
from support import grade

from fitgrade.runtime.feedback.promise import PROMISE_FILE

ZIP = f"{ID}-submission.zip"
WRONG_SYSTEM = "def normal_system(Phi, t):\n    return Phi.T @ Phi, -Phi.T @ t"


OTHER_LIBRARY = """import pandas
def error_gradient(w, Phi, t):
    return pandas.Series(Phi.T @ (Phi @ w - t)).to_numpy()"""


RESIDUAL = "def residual(w, Phi, t):\n    return Phi @ w - t"
USES_RESIDUAL = "def error_gradient(w, Phi, t):\n    return Phi.T @ residual(w, Phi, t)"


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
