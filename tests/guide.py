"""The assignment that docs/authoring.md builds, as a course that tests can edit."""

from support import files_in_the_docs, write_files

from fitgrade.authoring.course import Course
from fitgrade.release.verify.checks import verify

GUIDE = files_in_the_docs("authoring.md")
QUESTIONS, NOTEBOOK = "assignments/softmax/questions.py", "student_template/softmax/notebook.md"
SOLUTION, ALTERNATIVES, MISTAKES = (
    f"reference/softmax/{n}.py" for n in ("solution", "alternatives", "mistakes")
)


def write_course(root, edits=()):
    """The guide's course. An edit is (file, old, new); with no old text, the new is appended."""
    files = {path: text for path, text in GUIDE.items() if "<id>" not in path}
    files["assignments/course.yaml"] = "seed: 1"
    for file, old, new in edits:
        assert not old or old in files[file]
        files[file] = files[file].replace(old, new) if old else f"{files.get(file, '')}\n{new}\n"
    return write_files(root, files)


def verified(root, edits=(), seed=1):
    return verify(Course(write_course(root, edits)).load("softmax"), seed)
