"""Moodle's grading worksheet. Its headers are translated, so its columns are found by content."""

import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from dateutil import parser

from fitgrade.classroom.record.people import Person, comparable_id
from fitgrade.classroom.record.record import Record
from fitgrade.grading.typed_text import name_words
from fitgrade.runtime.loader import Loader

PARTICIPANT = re.compile(r"[^\d@]{3,}(\d+)")
"""The first cell of a row, such as "Participant 1234567"."""


@dataclass(frozen=True)
class Worksheet:
    """The worksheet as the instructor downloaded it, kept so that it can be filled in."""

    header: list[str]
    rows: list[list[str]]
    grade: int
    """The index of the grade. Then come the maximum, whether it can change, and the upload time."""
    people: list[Person]
    """The participant of each row."""

    @cached_property
    def row_of(self) -> dict[str, list[str]]:
        """The rows, by participant id."""
        ids = (comparable_id("moodle", person.ids["moodle"]) for person in self.people)
        return dict(zip(ids, self.rows, strict=True))

    def row_for(self, person: Person) -> list[str] | None:
        """A person's row, where they have one."""
        return self.row_of.get(comparable_id("moodle", person.ids.get("moodle", "")))

    def members_of(self, team: str) -> list[Person]:
        """The participants in the team of this name, as it is written in a file's name."""
        return [
            replace(person, ids=dict(person.ids)) for person in self._teams.get(_team_key(team), [])
        ]

    @cached_property
    def _teams(self) -> dict[str, list[Person]]:
        teams = defaultdict(list)
        for person, row in zip(self.people, self.rows, strict=True):
            for key in {_team_key(cell) for cell in row[2 : self.grade] if cell}:
                teams[key].append(person)
        return teams

    def submitted(self, person: Person) -> str:
        """When a person last changed their submission, in ISO form, where that is in English."""
        cells = (self.row_for(person) or [])[self.grade + 3 : self.grade + 4]
        # Only a month in words is beyond doubt: a spreadsheet may have swapped day and month.
        if cells and re.search(r"[A-Za-z]{3}.*\d{4}.*\d:\d\d|^\d{4}-\d\d-\d\d.\d\d:\d\d", cells[0]):
            with suppress(ValueError, OverflowError):
                return parser.parse(cells[0]).isoformat()
        return ""


def _team_key(name: str) -> str:
    # Moodle drops some characters from a file's name, and turns others into spaces.
    return "".join(name_words(name))


def stored_worksheet(record: Record) -> Worksheet | None:
    """The worksheet that was last passed as a folder's roster."""
    data = record.setting("worksheet")
    return Loader().load(Worksheet, data) if data else None


def forget_participant(record: Record, person: Person) -> None:
    """Take a person's row out of the stored worksheet."""
    if (worksheet := stored_worksheet(record)) and (row := worksheet.row_for(person)):
        at = worksheet.rows.index(row)
        del worksheet.rows[at], worksheet.people[at]
        record.remember("worksheet", worksheet)
