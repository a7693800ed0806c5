"""Who handed in what: recognise each path on the command line, and list its submissions."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from fitgrade.classroom.intake.exports import read_canvas, read_gradescope, read_moodle
from fitgrade.classroom.intake.folders import is_a_class, plain_submission
from fitgrade.classroom.intake.listing import Entry, entries_inside, entries_of
from fitgrade.classroom.record.people import Submission, with_unique_names
from fitgrade.grading.uploads import UploadItem
from fitgrade.runtime.errors import FitgradeError
from fitgrade.runtime.frozen import FrozenAssignment

_EXPORTS = {"Gradescope": read_gradescope, "Moodle": read_moodle, "Canvas": read_canvas}


def find_submissions(
    paths: Sequence[Path], assignment: FrozenAssignment, ignore: Sequence[Path] = ()
) -> tuple[list[Submission], set[str]]:
    """The submissions, and the sorts of source that were recognised."""
    submissions, sorts = [], set()
    ignored = {str(path.resolve()) for path in ignore}
    # A link to a file keeps its own name, which is the student's.
    for path in dict.fromkeys(p.absolute() if p.is_file() else p.resolve() for p in paths):
        sort, found = _recognise(path, entries_of(path, ignored), assignment)
        sorts.add(sort)
        submissions += [replace(submission, source=str(path)) for submission in found]
    if not submissions:
        raise FitgradeError(f"There are no submissions in {', '.join(map(str, paths))}.")
    return with_unique_names(submissions), sorts


def _recognise(
    path: Path, entries: list[Entry], assignment: FrozenAssignment
) -> tuple[str, list[Submission]]:
    inner = entries
    while True:
        for platform, read in _EXPORTS.items():
            if found := read(inner):
                return f"{platform} export", found
        if len(inner) != 1 or not inner[0].is_folder:
            break
        inner = entries_inside(inner[0])  # zipping and unpacking both add folders on top
    if path.is_dir():
        return "folder", list(map(plain_submission, entries))
    if len(inner) > 1 and is_a_class(inner, assignment):
        return "zipped folder", list(map(plain_submission, inner))
    file = Entry(path.name, False, (UploadItem(path.name, str(path.resolve())),))
    return "file", [plain_submission(file)]
