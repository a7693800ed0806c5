"""People, the ids by which they are matched, and the labels that keep namesakes apart."""

import os
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from fitgrade.grading.typed_text import composed

SCHEMES = ("canvas", "moodle", "anonymous", "brightspace", "sis", "email", "login")
"""The sorts of id. The first that two descriptions share decides whether they are one person."""
_SHOWN_IDS = ("canvas", "sis", "moodle", "anonymous", "brightspace", "login")


@dataclass(slots=True)
class Person:
    """One student as the record knows them, or as one source describes them."""

    first_label: str
    """What the first source called them. Their label is made from it."""
    name: str = ""
    ids: dict[str, str] = field(default_factory=dict)
    section: str = ""
    on_roster: bool = False
    places: list[str] = field(default_factory=list)
    """The paths of the plain files and folders that were theirs."""
    key: int = 0
    """Their identity in the record, which never changes."""
    student: str = ""
    """Their label: unique in the class, and safe as a file name."""

    @property
    def id(self) -> str:
        """The id that tables show."""
        return next((self.ids[scheme] for scheme in _SHOWN_IDS if scheme in self.ids), "")

    @property
    def email(self) -> str:
        """Their email address, where one is known."""
        return self.ids.get("email", "")

    @property
    def is_only_a_file_name(self) -> bool:
        """Whether they are known only from a file's name, and from no export or roster."""
        return not self.ids and not self.on_roster


def comparable_id(scheme: str, value: str) -> str:
    """An id as it is compared. A spreadsheet drops the leading zeros of a number."""
    if scheme == "anonymous":  # Canvas tells these apart by case
        return value
    return value.lstrip("0") or "0" if value.isdigit() else value.casefold()


def assign_labels(people: Iterable[Person]) -> None:
    """Give everyone a label. Namesakes get their id, their folder or file, or else a number."""
    namesakes = defaultdict(list)
    for person in people:
        person.student = _file_safe(person.first_label)
        namesakes[person.student.casefold()].append(person)
    taken = {label for label, group in namesakes.items() if len(group) == 1}
    for group in (group for group in namesakes.values() if len(group) > 1):
        folders = {os.path.dirname(person.places[0]) for person in group if person.places}
        for person in group:
            wanted = label = _file_safe(_told_apart(person, share_a_folder=len(folders) == 1))
            number = 1
            while label.casefold() in taken:
                number += 1
                label = f"{wanted} ({number})"
            taken.add(label.casefold())
            person.student = label


def _told_apart(person: Person, share_a_folder: bool) -> str:
    if detail := person.id or person.email:
        return f"{person.student} ({detail})"
    if not person.places:
        return person.student
    place = Path(person.places[0])
    return place.name if share_a_folder else f"{person.student} ({place.parent.name})"


def _file_safe(name: str) -> str:
    # Persian names and emoji hold joiners, which are not printable.
    safe = "".join(
        c if (c.isprintable() or c in "\u200c\u200d") and c not in "/\\" else "_"
        for c in composed(name)
    )
    return safe.encode()[:200].decode(errors="ignore") or "unnamed"
