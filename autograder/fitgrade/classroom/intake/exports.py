"""The exports of Gradescope, Moodle and Canvas. Each reader returns nothing for another's."""

import re
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import yaml

from fitgrade.classroom.intake.folders import plain_submission
from fitgrade.classroom.intake.listing import Entry
from fitgrade.classroom.record.people import Person, Submission
from fitgrade.grading.uploads import ZIP_ERRORS, UploadItem
from fitgrade.runtime.errors import FitgradeError

_METADATA = "submission_metadata.yml"
# A base loader leaves every value as text, so ids keep their leading zeros.
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_MOODLE = re.compile(r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_[a-z]+_?(?P<file>.*)")
_CANVAS_FILE = r"(?:(?P<attachment>\d+)_|(?=(?:text|link)\.html$))(?P<file>.+)"
_CANVAS = re.compile(rf"(?P<name>[^A-Z]+?)_(?P<late>LATE_)?(?P<id>\d+)_{_CANVAS_FILE}")
_CANVAS_ANONYMOUS = re.compile(
    rf"(?P<late>LATE_)?(?P<name>anon)_(?P<id>[A-Za-z0-9]+)_{_CANVAS_FILE}"
)


def read_gradescope(entries: list[Entry]) -> list[Submission]:
    """The submissions of a Gradescope export."""
    folders = {entry.name: entry.items for entry in entries}
    if _METADATA not in folders:
        return []
    submitters = _read_submitters(folders.pop(_METADATA)[0])
    # Someone who is listed twice, alone and in a group say, is graded on the later submission.
    by_time = sorted(submitters, key=lambda name: [p.submitted for p in submitters[name]])
    latest = {_identity(p, name): name for name in by_time for p in submitters[name]}
    submissions = []
    for name in sorted({*folders, *submitters}):
        listed = submitters.get(name) or [Person(name)]
        if people := tuple(p for p in listed if latest.get(_identity(p, name), name) == name):
            submissions.append(Submission(people, folders.get(name, ())))
    return submissions


def _identity(person: Person, submission: str) -> tuple[str, str, str]:
    return person.name, person.id, person.email or ("" if person.id else submission)


def _read_submitters(item: UploadItem) -> dict[str, list[Person]]:
    try:
        file = zipfile.Path(item.path, item.member) if item.member else Path(item.path)
        with file.open("r", encoding="utf-8-sig", errors="replace") as lines:
            return {
                name: [_submitter(who, entry) for who in entry.get(":submitters") or []]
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


def _submitter(who: dict[str, str], entry: dict[str, Any]) -> Person:
    name, sid, email = (str(who.get(key) or "") for key in (":name", ":sid", ":email"))
    sid = "" if sid in ("~", "null") else sid
    submitted = str(entry.get(":created_at", ""))
    return Person(name or email or sid, name, sid, email, submitted=submitted, sis_id=sid)


def read_moodle(entries: list[Entry]) -> list[Submission]:
    """The submissions of a Moodle download."""
    matched, strays = _match(entries, _MOODLE)
    if len(matched) <= len(strays):
        return []
    files: dict[Person, list[UploadItem]] = defaultdict(list)
    for found, entry in matched:
        files[Person(found["name"], found["name"], found["id"])] += (
            entry.items
            if entry.is_folder
            else [replace(entry.items[0], name=found["file"] or entry.name)]
        )
    return [Submission((person,), tuple(items)) for person, items in files.items()] + strays


def read_canvas(entries: list[Entry]) -> list[Submission]:
    """The submissions of a Canvas download."""
    matched, strays = _match(entries, _CANVAS_ANONYMOUS, _CANVAS)
    if len(matched) <= len(strays) or not _is_from_canvas(matched):
        return []
    uploads = defaultdict(list)
    for found, entry in sorted(matched, key=lambda pair: int(pair[0]["attachment"] or 0)):
        uploads[found["name"], found["id"]].append((found, entry))
    return [_canvas_submission(uploads[key]) for key in sorted(uploads)] + strays


Matched = list[tuple[re.Match[str], Entry]]


def _match(entries: list[Entry], *patterns: re.Pattern[str]) -> tuple[Matched, list[Submission]]:
    """Entries with a platform's names, and the others, such as a file that came by email."""
    matched, strays = [], []
    for entry in entries:
        if found := next(filter(None, (p.fullmatch(entry.name) for p in patterns)), None):
            matched.append((found, entry))
        else:
            strays.append(plain_submission(entry))
    return matched, strays


def _is_from_canvas(matched: Matched) -> bool:
    """`hw_2026_01_ada.ipynb` fits the pattern too, but its numbers do not behave like ids."""
    files = [found for found, entry in matched if found["attachment"] and not entry.is_folder]
    ids = {found["id"] for found in files}
    notebooks = sum(found["file"].lower().endswith(".ipynb") for found in files)
    return (
        2 * len({found["attachment"] for found in files}) > len(matched)
        and len({(found["name"], found["id"]) for found in files}) == len(ids)
        and (len(ids) > 1 or notebooks <= 1 or any(found["late"] for found in files))
        and not all(_is_a_date(found) for found in files)
    )


def _is_a_date(found: re.Match[str]) -> bool:
    numbers = f"{found['id']}_{found['attachment']}_{found['file']}"
    return bool(re.match(r"\d\d?_\d\d?_|20\d\d_\d\d?_\d", numbers))


def _canvas_submission(uploads: Matched) -> Submission:
    """From one student's files, oldest first: a later one replaces its namesake."""
    first = uploads[0][0]
    name, id = first["name"], first["id"]
    late = "yes" if any(found["late"] for found, _ in uploads) else "no"
    if first.re is _CANVAS_ANONYMOUS:
        person = Person(f"anon_{id}", id=id, late=late)
    else:
        person = Person(name, name, id, late=late, canvas_id=id)
    items: dict[str, UploadItem] = {}
    for found, entry in uploads:
        # Canvas renames a second `helpers.py` to `helpers-1.py`, which no import would find.
        file = re.sub(r"-\d+(?=\.py$)", "", found["file"])
        items[file] = replace(entry.items[0], name=file)
    return Submission((person,), tuple(items.values()))
