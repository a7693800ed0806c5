"""Canvas's download: flat files named `<name>[_LATE]_<user id>_<attachment id>_<file name>`."""

import math
import re
import statistics
from collections import defaultdict
from dataclasses import dataclass

from fitgrade.classroom.intake.listing import Entry
from fitgrade.classroom.intake.submissions import Export, Submission, exported, renamed
from fitgrade.classroom.record.directory import Directory
from fitgrade.classroom.record.people import Person

_ANONYMOUS = re.compile(r"(LATE_)?anon_([A-Za-z0-9]+)_(?:(\d+)_(.+)|((?:text|link)\.html))")
_IDS = re.compile(r"(?=_(LATE_)?(\d+)_(?:(\d+)_(.+)|((?:text|link)\.html))$)")
_DATE = re.compile(r"\d\d?_\d\d?_|20\d\d_\d\d?_\d|20[23]\d[01]\d[0-3]\d_\d{4,6}_")


@dataclass(frozen=True)
class _FileName:
    """One way to read a file's name."""

    name: str
    id: str
    attachment: int
    file: str
    is_late: bool
    entry: Entry


def read_canvas(entries: list[Entry], known: Directory) -> Export | None:
    """The submissions of a Canvas download. `known` helps where a name holds digits too."""
    readings = [(entry, _readings(entry)) for entry in entries]
    plain = [
        math.log1p(found[0].attachment)
        for _, found in readings
        if len(found) == 1 and found[0].attachment
    ]
    typical = statistics.median(plain) if plain else None

    def likelihood(reading: _FileName) -> tuple[bool, bool, float]:
        # The files of one assignment were uploaded within weeks, so their ids are close.
        gap = (
            len(reading.id) < 3
            if typical is None
            else abs(math.log1p(reading.attachment) - typical)
        )
        return reading.is_late, _is_known(reading, known), -gap

    files = [max(found, key=likelihood) for _, found in readings if found]
    strays = [entry for entry, found in readings if not found]
    is_known = bool(files) and all(_is_known(file, known) for file in files)
    if not is_known and (len(files) <= len(strays) or not _behave_like_ids(files)):
        return None
    by_user = defaultdict(list)
    for file in sorted(files, key=lambda file: file.attachment):
        by_user[file.name, file.id].append(file)
    return [_submission(by_user[user]) for user in sorted(by_user)], strays


def _readings(entry: Entry) -> list[_FileName]:
    if entry.is_folder:
        return []
    if found := _ANONYMOUS.fullmatch(entry.name):
        named = [("", found)]
    else:
        named = [(entry.name[: found.start()], found) for found in _IDS.finditer(entry.name)]
        named = [(name, found) for name, found in named if name and not re.search("[A-Z]", name)]
    return [
        _FileName(name, m[2], int(m[3] or 0), m[4] or m[5], bool(m[1]), entry) for name, m in named
    ]


def _is_known(file: _FileName, known: Directory) -> bool:
    people = known.with_ids_of(Person("", ids={"canvas": file.id}))
    return any(person in people for person in known.named(file.name))


def _behave_like_ids(files: list[_FileName]) -> bool:
    """Whether the numbers look like Canvas's ids, unlike those in `hw_2026_01_ada.ipynb`."""
    uploaded = [file for file in files if file.attachment]
    users = {file.id for file in uploaded}
    works = sum(file.file.lower().endswith((".ipynb", ".zip")) for file in uploaded)
    is_one_user = works <= 1 and all(len(f.id) >= 3 and f.attachment >= 1000 for f in uploaded)
    return (
        2 * len({file.attachment for file in uploaded}) > len(files)
        and len({(file.name, file.id) for file in uploaded}) == len(users)
        and (len(users) > 1 or is_one_user or any(file.is_late for file in uploaded))
        and not all(_DATE.match(file.entry.name, len(file.name) + 1) for file in uploaded)
    )


def _submission(files: list[_FileName]) -> Submission:
    """One student's submission, from their files oldest first. Of two namesakes the later stays."""
    last = files[-1]
    if last.name:
        person = Person(last.name, last.name, {"canvas": last.id})
    else:
        person = Person(f"anon_{last.id}", ids={"anonymous": last.id})
    # Canvas renames a second `helpers.py` to `helpers-1.py`, which no import would find.
    items = {re.sub(r"-\d+(?=\.py$)", "", file.file): file.entry for file in files}
    reply_as = f"{last.name or 'anon'}_{last.id}_{last.attachment}_feedback.html"
    return exported(
        "Canvas",
        [person],
        last.entry,
        (renamed(entry, name) for name, entry in items.items()),
        late="yes" if any(file.is_late for file in files) else "no",
        sequence=last.attachment,
        reply_as=reply_as if last.attachment else "",
    )
