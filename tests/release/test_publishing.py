"""Images, versions and the git repository of a release."""

import subprocess

import nbformat
import pytest
from PIL import Image
from support import fitgrade


@pytest.fixture
def course(tmp_path):
    fitgrade("init", tmp_path / "course", "--empty")
    fitgrade("new", "lab", cwd=tmp_path / "course")
    return tmp_path / "course"


def append(course, text):
    with (course / "student_template/lab/notebook.md").open("a") as file:
        file.write(f"\n{text}\n")


def git(folder, *arguments):
    return subprocess.check_output(["git", "-C", folder, *arguments], text=True).splitlines()


def test_an_image_is_embedded_or_refused(course):
    append(course, "Write `![](any.png)` for a picture: ![A plot](img/my%20fig.png)")
    refusal = fitgrade("release", "lab", cwd=course, expect=1).stderr
    assert "there is no image 'img/my fig.png'" in refusal
    (course / "student_template/lab/img").mkdir()
    Image.new("RGB", (2, 2)).save(course / "student_template/lab/img/my fig.png")
    fitgrade("release", "lab", cwd=course)
    last = nbformat.read(course / "dist/student/lab-standalone.ipynb", 4).cells[-1].source
    assert "`![](any.png)` for a picture: ![A plot](data:image/png;base64,iVBOR" in last


def test_each_changed_release_is_one_commit_of_the_students_files(course, tmp_path):
    public = tmp_path / "public"
    for change in ("", "", "A correction."):
        if change:
            append(course, change)
        fitgrade("release", "lab", "--git", public, cwd=course)
        (public / "answers.txt").write_text("The instructor's own notes.")
    newer, older = git(public, "log", "--format=%s")
    notebook = nbformat.read(public / "lab/lab.ipynb", 4)
    assert older != newer == f"Release lab, version {notebook.metadata.fitgrade.release}"
    student = course / "dist/student"
    files = {p.relative_to(student).as_posix() for p in (student / "lab").rglob("*") if p.is_file()}
    assert set(git(public, "ls-files")) == {".gitignore", *files}


def test_a_repository_with_the_solutions_is_refused(course):
    assert (
        "a folder of its own"
        in fitgrade("release", "lab", "--git", ".", cwd=course, expect=1).stderr
    )
