"""One job of a class run: grade one kept upload."""

from collections.abc import Callable

from fitgrade.classroom.record.uploads import KeptUpload
from fitgrade.grading.autograder import Autograder
from fitgrade.grading.grade import Grade, grader_error, unreadable
from fitgrade.grading.marking import grade_upload
from fitgrade.grading.uploads import Upload, unpacked
from fitgrade.runtime.errors import Unreadable
from fitgrade.sandbox.slots import WorkerSlot

Graded = tuple[KeptUpload, Grade]


def grade_kept(
    upload: KeptUpload,
    read: Callable[[str], Upload],
    autograder: Autograder,
    slot: WorkerSlot,
    show_hidden: bool,
) -> Graded:
    """An upload with its grade. `read` gives its files by its digest. This never raises."""
    try:
        if upload.refusal:
            raise Unreadable(upload.refusal)
        return upload, grade_upload(autograder, slot, unpacked(read(upload.digest)), show_hidden)
    except Unreadable as cause:
        return upload, unreadable(cause)
    except Exception as error:
        return upload, grader_error(error)
