"""A submission as a source lists it, before it is matched to people."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from fitgrade.classroom.intake.listing import Entry
from fitgrade.classroom.record.people import Person
from fitgrade.classroom.record.uploads import KeptUpload, Route
from fitgrade.grading.uploads import UploadItem

_EXTENSIONS = re.compile(r"(?i)(?<=.)((\.ipynb|\.py)(\.json|\.txt|\.zip)?|\.[a-z][a-z0-9]*)$")


@dataclass(frozen=True, slots=True)
class Submission:
    """One upload's files, with what their source says of them."""

    people: tuple[Person, ...]
    """Who handed it in. It is empty for a plain file or folder, which has only its name."""
    items: tuple[UploadItem, ...]
    upload: KeptUpload
    """Its entry for the record, as yet without a digest."""
    name: str = ""


def stem(file: str) -> str:
    """A file's name without its extensions."""
    return _EXTENSIONS.sub("", file)


def plain_submission(entry: Entry, route: Route = "folder") -> Submission:
    """A file or folder as the submission of whomever it is named after."""
    name = entry.name if entry.is_folder else stem(entry.name)
    return Submission((), entry.items, KeptUpload("", route, entry.path), name)


def exported(
    platform: str,
    people: Iterable[Person],
    place: Entry,
    items: Iterable[UploadItem],
    **details: Any,
) -> Submission:
    """A submission in a platform's export, at `place`. `details` are fields of `KeptUpload`."""
    upload = KeptUpload("", "export", place.path, platform=platform, **details)
    return Submission(tuple(people), tuple(items), upload)


Matched = list[tuple[re.Match[str], Entry]]


def match_names(entries: list[Entry], pattern: re.Pattern[str]) -> tuple[Matched, list[Entry]]:
    """The entries that have a platform's names, and the others, such as a file sent by email."""
    pairs = [(pattern.fullmatch(entry.name), entry) for entry in entries]
    return [(m, entry) for m, entry in pairs if m], [entry for m, entry in pairs if not m]


def renamed(entry: Entry, name: str) -> UploadItem:
    """A file of an export, under the name that its student gave it."""
    return replace(entry.items[0], name=name or entry.name)


Export = tuple[list[Submission], list[Entry]]
"""The submissions of an export, and the entries in it that are not the platform's."""
