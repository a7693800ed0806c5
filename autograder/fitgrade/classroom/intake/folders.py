"""Plain folders: one submission per entry. A zip may be such a folder, or one student's."""

import re
from collections.abc import Iterator
from itertools import islice

from fitgrade.classroom.intake.listing import Entry
from fitgrade.classroom.record.people import Person, Submission
from fitgrade.grading.uploads import read_upload
from fitgrade.grading.work import find_work
from fitgrade.runtime.errors import Unreadable
from fitgrade.runtime.frozen import FrozenAssignment

_EXTENSIONS = re.compile(r"(?i)(?<=.)((\.ipynb|\.py)(\.json|\.txt|\.zip)?|\.[a-z][a-z0-9]*)$")
_COPY_MARKS = re.compile(
    r"\(\d+\)|(?<![a-z])(copy\d*( of)?|final|old|new|backup|draft|standalone|v\d+|untitled\d*)\b"
)
_MOST_COPIES = 8
"""No student hands in more versions than this, whatever their names."""


def plain_submission(entry: Entry) -> Submission:
    """A file or folder as the submission of the person whom it is named after."""
    return Submission((Person(_stem(entry)),), entry.items)


def is_a_class(entries: list[Entry], assignment: FrozenAssignment) -> bool:
    """Several people's work, as against copies of one person's: `hw`, `hw (1)`, `hw-final`."""
    works = list(islice(_holding_work(entries, assignment), _MOST_COPIES + 1))
    if len(works) > _MOST_COPIES:
        return True
    names = {_words(_stem(entry)) for entry in works} - {()}
    is_a_release = any(entry.name in ("tests", "fitgrade") for entry in entries)
    has_an_original = _words(assignment.id) in names or any(
        all(other[: len(name)] == name for other in names) for name in names
    )
    return len(names) > 1 and not is_a_release and not has_an_original


def _stem(entry: Entry) -> str:
    return entry.name if entry.is_folder else _EXTENSIONS.sub("", entry.name)


def _words(name: str) -> tuple[str, ...]:
    return tuple(re.findall(r"\w+", _COPY_MARKS.sub("", name.lower().replace("_", " "))))


def _holding_work(entries: list[Entry], assignment: FrozenAssignment) -> Iterator[Entry]:
    # Beside a notebook, a script is its helper.
    notebooks = [
        entry
        for entry in entries
        if any(item.name.lower().endswith((".ipynb", ".zip")) for item in entry.items)
    ]
    for entry in notebooks or entries:
        try:
            find_work(read_upload(entry.items), assignment)
        except Unreadable:
            continue
        yield entry
