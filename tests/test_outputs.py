"""Files appear whole, and nobody's own are overwritten."""

import os

import pytest
from support import fitgrade, grade, write_files

from fitgrade.outputs import OutputFolder


@pytest.mark.quick
def test_a_write_that_stops_halfway_leaves_the_old_file(tmp_path):
    def half():
        yield b"new"
        raise KeyboardInterrupt

    OutputFolder(tmp_path).write("page", b"old")
    with pytest.raises(KeyboardInterrupt):
        OutputFolder(tmp_path).write("page", half())
    assert (tmp_path / "page").read_bytes() == b"old"
    assert os.listdir(tmp_path / ".fitgrade") == ["written.jsonl"]


def test_grade_overwrites_no_foreign_or_edited_file(ridge, ridge_zip, tmp_path):
    uploads, out = tmp_path / "uploads", tmp_path / "out"
    write_files(uploads, dict.fromkeys(["ada.ipynb", "bo.ipynb"], ridge.solution().decode()))
    (out / "feedback").mkdir(parents=True)
    foreign = [out / "grades.csv", out / "feedback/ada.html"]
    for file in foreign:
        file.write_text("mine")
        refusal = fitgrade("grade", ridge_zip, uploads, "--out", out, expect=1).stderr
        assert str(file) in refusal and file.read_text() == "mine"
        file.unlink()
    grade(ridge_zip, uploads, out=out)
    (out / "feedback/bo.html").write_text("edited")
    assert grade(ridge_zip, uploads, out=out).page("bo") == "edited"
    assert "bo.html" in fitgrade("override", out, "bo", "ridge", 1, expect=1).stderr
    assert (out / "feedback/bo.html").read_text() == "edited"


def test_release_overwrites_no_foreign_or_edited_file(tmp_path):
    fitgrade("init", "course", cwd=tmp_path)
    course = tmp_path / "course"
    fitgrade("new", "small", cwd=course)
    fitgrade("release", "small", cwd=course)
    notes, notebook = (course / "dist/student/small" / n for n in ("notes.txt", "small.ipynb"))
    notes.write_text("mine")
    fitgrade("release", "small", cwd=course)
    notebook.write_text("edited")
    assert "small.ipynb" in fitgrade("release", "small", cwd=course, expect=1).stderr
    assert (notes.read_text(), notebook.read_text()) == ("mine", "edited")
