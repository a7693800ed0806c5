"""Files that the released commit 4595429 made still open, and give the scores that it gave.

Never remake or edit the files in format_1/. A change of format adds a migration, and a new folder.
"""

import shutil
import zipfile
from pathlib import Path

import nbformat
from support import fitgrade, grade, otter_scores, read_csv

STORED = Path(__file__).with_name("format_1")
ZIP = STORED / "autograder.zip"
FULL = {
    "centre": 4,
    "moments": 4,
    "sides": 2,
    "Scaler": 4,
    "plot_values": 4,
    "after_a_shift": 1,
    "rows": 1,
}
UPLOADS = {"spread-submission.zip": {"moments": 0}, "standalone.ipynb": {"sides": 0}}


def assert_the_uploads_get_their_scores(zip_path, out):
    graded = grade(zip_path, *(STORED / name for name in UPLOADS), out=out)
    for name, losses in UPLOADS.items():
        assert graded.scores(Path(name).stem) == FULL | losses
    assert graded.mistakes("spread-submission") == {"moments": "sample_variance"}
    assert "A label is negative." in graded.visible_text("standalone")
    # Its set-up cell must see that it is being graded, or it would unpack the old framework.
    assert "raised an error" not in graded.visible_text("standalone")


def test_the_zip_grades_an_export_and_a_standalone_notebook(tmp_path):
    assert_the_uploads_get_their_scores(ZIP, tmp_path)


def test_the_course_folder_releases(tmp_path):
    fitgrade("release", cwd=shutil.copytree(STORED / "course", tmp_path / "course"))
    zip_path = tmp_path / "course/dist/instructor/spread/autograder.zip"
    assert_the_uploads_get_their_scores(zip_path, tmp_path / "out")
    scores = otter_scores(zip_path, STORED / "standalone.ipynb", tmp_path / "otter")
    assert scores == FULL | UPLOADS["standalone.ipynb"]


def test_the_standalone_set_up_cell_knows_a_worker(tmp_path):
    notebook = nbformat.read(STORED / "standalone.ipynb", 4)
    unpacked = "import glob; assert not glob.glob('fitgrade-*'), 'it unpacked'"
    notebook.cells.append(nbformat.v4.new_code_cell(f"{unpacked}; raise OSError('it did nothing')"))
    nbformat.write(notebook, tmp_path / "a.ipynb")
    text = grade(ZIP, tmp_path / "a.ipynb", out=tmp_path / "out").visible_text("a")
    assert "OSError: it did nothing" in text


def test_the_grading_folder_keeps_its_override_and_its_late_file(tmp_path):
    out = shutil.copytree(STORED / "grades", tmp_path / "grades")
    graded = grade(ZIP, STORED / "canvas", out=out)
    before = {row["student"]: row for row in read_csv(STORED / "grades/grades.csv")}
    assert {
        name: {key: row[key] for key in before[name]} for name, row in graded.rows.items()
    } == before
    assert graded.rows["samplebo"]["moments"] == "3" and graded.rows["Di Sample"]["total"] == "19"
    assert read_csv(out / "changes.csv") == []
    assert "Pass them again to regrade: Di Sample." in graded.stdout
    assert len(zipfile.ZipFile(out / "canvas_feedback.zip").namelist()) == 3
    again = grade(ZIP, STORED / "Di Sample.ipynb", out=out)
    assert again.rows == graded.rows and "Pass them again" not in again.stdout


def test_the_grading_folders_grades_stand_without_their_files(tmp_path):
    out = shutil.copytree(STORED / "grades", tmp_path / "grades")
    totals = {"Di Sample": "19", "exampleada": "20", "samplebo": "19", "samplecy": "0"}
    fitgrade("gradebook", out, "--out", tmp_path / "term")
    assert {
        row["student"]: row["spread"] for row in read_csv(tmp_path / "term/gradebook.csv")
    } == totals
    assert {name: row["total"] for name, row in grade(ZIP, out=out).rows.items()} == totals


def test_an_old_override_does_not_pass_to_a_new_answer(tmp_path):
    out = shutil.copytree(STORED / "grades", tmp_path / "grades")
    shutil.copy(STORED / "canvas/exampleada_101_9001_spread.ipynb", tmp_path / "samplebo.ipynb")
    row = grade(ZIP, tmp_path / "samplebo.ipynb", out=out).rows["samplebo"]
    assert (row["id"], row["moments"]) == ("102", "4") and "set aside" in row["notes"]
