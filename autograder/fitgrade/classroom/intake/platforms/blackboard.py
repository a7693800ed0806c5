"""Blackboard's download: `<title>_<username>_attempt_<time>_<file name>`, each with a receipt."""

import re
from collections import defaultdict
from datetime import datetime, timezone
from itertools import takewhile

from fitgrade.classroom.intake.listing import Entry
from fitgrade.classroom.intake.submissions import Export, exported, match_names, renamed
from fitgrade.classroom.record.people import Person
from fitgrade.grading.typed_text import decode_text
from fitgrade.grading.uploads import read_upload

_NAME = re.compile(r"(?P<prefix>.+)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:\.txt|_(?P<file>.+))")
_RECEIPT = re.compile(r"^[^:\n]+: *(?P<name>.*?) *\((?P<login>[^()]+)\)\s*$", re.MULTILINE)


def read_blackboard(entries: list[Entry]) -> Export | None:
    """The submissions of a Blackboard Original download, one for each attempt."""
    matched, strays = match_names(entries, _NAME)
    if len(matched) <= len(strays):
        return None
    attempts = defaultdict(list)
    for found, entry in matched:
        attempts[found["prefix"], found["time"]].append((found["file"], entry))
    # Titles and usernames both hold underscores. Without a receipt, the title is what all share.
    columns = zip(*(prefix.split("_")[:-1] for prefix, _ in attempts), strict=False)
    title = "_".join(words[0] for words in takewhile(lambda words: len({*words}) == 1, columns))
    submissions = []
    for (prefix, stamp), files in sorted(attempts.items()):
        name, login = "", prefix.removeprefix(f"{title}_")
        for receipt in (entry for file, entry in files if not file):
            (content,) = read_upload(receipt.items).values()
            if (line := _RECEIPT.search(decode_text(content))) and prefix.endswith(line["login"]):
                name, login = line["name"], line["login"]
        moment = datetime.strptime(stamp, "%Y-%m-%d-%H-%M-%S")
        submissions.append(
            exported(
                "Blackboard",
                [Person(name or login, name, {"login": login})],
                files[-1][1],
                (renamed(entry, file) for file, entry in files if file),
                submitted=moment.isoformat(),
                sequence=moment.replace(tzinfo=timezone.utc).timestamp(),
            )
        )
    return submissions, strays
