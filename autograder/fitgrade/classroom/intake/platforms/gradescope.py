"""Gradescope's export: a folder for each submission, and one file that says whose each is."""

import zipfile
from collections.abc import Iterable, Iterator
from datetime import datetime
from pathlib import Path

import yaml
from dateutil import parser

from fitgrade.classroom.intake.listing import Entry
from fitgrade.classroom.intake.submissions import Export, exported
from fitgrade.classroom.record.people import Person
from fitgrade.grading.uploads import ZIP_ERRORS, UploadItem, last_modified
from fitgrade.runtime.errors import FitgradeError

_METADATA = "submission_metadata.yml"
# A base loader leaves every value as text, so ids keep their leading zeros.
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


def read_gradescope(entries: list[Entry]) -> Export | None:
    """The submissions of a Gradescope export."""
    folders = {entry.name: entry for entry in entries}
    if not (metadata := folders.pop(_METADATA, None)):
        return None
    submissions, exported_at = [], last_modified(metadata.items)
    for name, (people, moment) in _read_metadata(metadata.items[0]).items():
        if people:
            folder = folders.pop(name, None)
            details = (
                {"submitted": moment.isoformat(), "sequence": moment.timestamp()} if moment else {}
            )
            submissions.append(
                exported(
                    "Gradescope",
                    people,
                    folder or metadata,
                    folder.items if folder else (),
                    modified=exported_at,
                    **details,
                )
            )
    return submissions, list(folders.values())


def _read_metadata(item: UploadItem) -> dict[str, tuple[list[Person], datetime | None]]:
    try:
        file = zipfile.Path(item.path, item.member) if item.member else Path(item.path)
        with file.open("r", encoding="utf-8-sig", errors="replace") as lines:
            return {
                name: (
                    list(map(_submitter, entry.get(":submitters") or [])),
                    parser.parse(entry[":created_at"]) if entry.get(":created_at") else None,
                )
                for block in _metadata_blocks(lines)
                for name, entry in yaml.load(block, _LOADER).items()
            }
    except (AttributeError, TypeError, yaml.YAMLError, *ZIP_ERRORS) as error:
        raise FitgradeError(
            f"{_METADATA} is damaged ({item.path}): {error}\nExport the submissions again."
        ) from error


def _metadata_blocks(lines: Iterable[str]) -> Iterator[str]:
    """One submission at a time, without `...` lines or its old results, which can be very large."""
    block, is_wanted = "", True
    for line in lines:
        if line.startswith(("...", "---", "#")):
            continue
        if not line[0].isspace():
            if block.strip():
                yield block
            block, is_wanted = "", True
        elif line.startswith("  :"):
            is_wanted = line.startswith(("  :submitters:", "  :created_at:"))
        if is_wanted:
            block += line
    if block.strip():
        yield block


def _submitter(who: dict[str, str]) -> Person:
    name, sid, email = (str(who.get(key) or "") for key in (":name", ":sid", ":email"))
    ids = {"sis": "" if sid in ("~", "null") else sid, "email": email}
    return Person(name or email or sid, name, {scheme: id for scheme, id in ids.items() if id})
