"""Brightspace's download: `<user id>-<folder id> - <name> - <time>` for each attempt."""

import re
from collections import defaultdict
from datetime import datetime, timezone

from dateutil import parser

from fitgrade.classroom.intake.listing import Entry
from fitgrade.classroom.intake.submissions import Export, exported, match_names, renamed
from fitgrade.classroom.record.people import Person
from fitgrade.grading.uploads import UploadItem
from fitgrade.runtime.errors import FitgradeError

_NAME = re.compile(
    r"(?P<id>\d+)-\d+ - (?P<name>.+?) ?- (?P<day>[^-]*\d{4},?) (?P<hour>\d\d?)(?P<minute>\d\d)"
    r"(?P<half>\s?[AP]M)?(?: - (?P<file>.+))?",
    re.IGNORECASE,
)


def read_brightspace(entries: list[Entry]) -> Export | None:
    """The submissions of a Brightspace download, one for each attempt."""
    matched, strays = match_names([e for e in entries if e.name != "index.html"], _NAME)
    if len(matched) <= len(strays):
        return None
    attempts: dict[tuple[str, str, datetime], list[tuple[Entry, UploadItem]]] = defaultdict(list)
    for found, entry in matched:
        attempts[found["id"], found["name"], _time(found)] += [
            (entry, item)
            for item in (entry.items if entry.is_folder else [renamed(entry, found["file"])])
        ]
    submissions = [
        exported(
            "Brightspace",
            [Person(name, name, {"brightspace": id})],
            files[0][0],
            (item for _, item in files),
            submitted=moment.isoformat(),
            sequence=moment.replace(tzinfo=timezone.utc).timestamp(),
        )
        for (id, name, moment), files in sorted(attempts.items())
    ]
    return submissions, strays


def _time(found: re.Match[str]) -> datetime:
    try:
        return parser.parse(
            f"{found['day']} {found['hour']}:{found['minute']}{found['half'] or ''}"
        )
    except ValueError:
        raise FitgradeError(
            f"Cannot read the time in {found.string!r}, which decides which attempt counts. "
            "Download the submissions with Brightspace set to English."
        ) from None
