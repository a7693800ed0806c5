"""A student at a real kernel, in a release's folder."""

import zipfile

import pytest
from kernels import ASCII_LOCALE, ID, student_in
from support import kit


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
