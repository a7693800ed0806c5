"""Moodle's download: `<name>_<participant id>_assignsubmission_file`, as folders or as prefixes."""

import re
from collections import defaultdict

from fitgrade.classroom.intake.listing import Entry
from fitgrade.classroom.intake.submissions import Export, exported, match_names, renamed
from fitgrade.classroom.record.people import Person
from fitgrade.classroom.record.worksheet import Worksheet
from fitgrade.grading.uploads import last_modified
from fitgrade.runtime.errors import FitgradeError

_NAME = re.compile(r"(?P<name>.+?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+_?(?P<file>.*)")


def read_moodle(entries: list[Entry], worksheet: Worksheet | None) -> Export | None:
    """The submissions of a Moodle download. Only the worksheet says who is in a team."""
    matched, strays = match_names(entries, _NAME)
    if len(matched) <= len(strays):
        return None
    owners = defaultdict(list)
    for found, entry in matched:
        owners[found["name"], found["id"]].append((found["file"], entry))
    submissions = []
    for (name, id), files in owners.items():
        people = worksheet.members_of(name) if worksheet else []
        if not people and not id:
            raise FitgradeError(
                f"{files[0][1].path} is a team's. Pass Moodle's grading worksheet with --roster, "
                "which says who is in each team."
            )
        items = [
            item
            for file, entry in files
            for item in (entry.items if entry.is_folder else [renamed(entry, file)])
        ]
        people = people or [Person(name.removeprefix(". "), name, {"moodle": id})]
        submissions.append(
            exported("Moodle", people, files[0][1], items, sequence=last_modified(items))
        )
    return submissions, strays
