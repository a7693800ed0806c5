"""Read a class list as Canvas, Moodle or Gradescope exports it, or as a plain sheet."""

import re
from dataclasses import dataclass
from pathlib import Path

from fitgrade.classroom.intake.sheets import Sheet, column_key, number_in, read_sheet
from fitgrade.classroom.record.people import Person
from fitgrade.classroom.record.worksheet import PARTICIPANT, Worksheet
from fitgrade.grading.typed_text import composed, folded
from fitgrade.runtime.errors import FitgradeError
from fitgrade.runtime.text import clean_text

_COLUMNS = {
    "name": ("full name", "name", "student name", "student"),
    "first": ("first name", "given name", "first", "forename"),
    "last": ("last name", "surname", "family name", "last"),
    "sis": (
        "SIS User ID",
        "SID",
        "student id",
        "ID number",
        "student number",
        "OrgDefinedId",
        "id",
    ),
    "email": ("email", "email address", "mail"),
    "login": ("SIS Login ID", "username", "login"),
    "canvas": ("canvas id",),
    "section": ("section", "section name"),
    "role": ("role",),
}
_NAMING = {
    column_key(name) for key in ("name", "last", "sis", "email", "login") for name in _COLUMNS[key]
}
_STAFF = ("instructor", "ta", "reader", "teacher", "teaching assistant", "grader", "observer")
_ROUNDED_ID = re.compile(r"\d(?:[.,]\d+)?E\+\d+", re.IGNORECASE)


@dataclass(frozen=True)
class Roster:
    """A class list, with what its platform needs to take grades back."""

    people: list[Person]
    worksheet: Worksheet | None = None
    canvas_columns: dict[str, float] | None = None
    """The headers of Canvas's assignments, each with its points."""


def read_roster(path: Path) -> Roster:
    """The class list in a CSV file."""
    wanted = "columns such as name, id and email, or an export of Canvas, Moodle or Gradescope"
    sheet = read_sheet(path, _is_header, wanted)
    roster = _moodle_worksheet(sheet, path) or _listed(sheet, path)
    if not roster.people:
        raise FitgradeError(f"{path} lists no students.")
    return roster


def _is_header(cells: list[str], below: list[str]) -> bool:
    return not _NAMING.isdisjoint(map(column_key, cells)) or (
        not PARTICIPANT.fullmatch(cells[0])
        and len(cells) > 5
        and _is_a_participant(below)
        and len(below) <= len(cells)
    )


def _is_a_participant(row: list[str]) -> bool:
    return len(row) > 4 and bool(PARTICIPANT.fullmatch(row[0]))


def _moodle_worksheet(sheet: Sheet, path: Path) -> Roster | None:
    rows = [cells for _, cells in sheet.rows]
    is_english = None not in (sheet.column("Identifier"), sheet.column("Grade"))
    if not rows or not (is_english or all(map(_is_a_participant, rows))):
        return None
    # The maximum is the last column with one number for everyone.
    constant = [
        at
        for at in range(2, len(sheet.header) - 2)
        if len(found := {number_in(row[at]) for row in rows}) == 1 and None not in found
    ]
    if not constant and not is_english:
        return None
    if not constant:
        raise FitgradeError(
            f"{path} lacks one maximum grade for everyone. Use the worksheet as Moodle wrote it, "
            "for an assignment that is graded in points."
        )
    grade = constant[-1] - 1
    number = sheet.column(*_COLUMNS["sis"])
    people = []
    for line, row in sheet.rows:
        if not (participant := PARTICIPANT.fullmatch(row[0])):
            raise FitgradeError(f"{path}, line {line}: {row[0]!r} is not as Moodle wrote it.")
        email = next((cell for cell in row[1:grade] if "@" in cell), "")
        # With blind marking there is no name, and the status, which many share, comes second.
        is_blind = not email and len({other[1] for other in rows[:50]}) <= min(len(rows), 50) // 2
        name = row[0] if is_blind else row[1]
        ids = {"moodle": participant[1], "email": email, "sis": row[number] if number else ""}
        people.append(_person(name, ids, "", f"{path}, line {line}"))
    return Roster(people, Worksheet(sheet.header, rows, grade, people))


def _listed(sheet: Sheet, path: Path) -> Roster:
    places = {key: sheet.column(*names) for key, names in _COLUMNS.items()}
    is_canvas = (
        sheet.column("Student") is not None
        and sheet.column("ID") is not None
        and (
            sheet.column("SIS User ID", "SIS Login ID") is not None
            or any(folded(cells[0]) == "points possible" for _, cells in sheet.rows[:3])
        )
    )
    if is_canvas:
        places |= {"canvas": sheet.column("ID"), "sis": sheet.column("SIS User ID")}
    people, columns = [], None
    for line, cells in sheet.rows:
        row = {key: "" if at is None else cells[at] for key, at in places.items()}
        name = row["name"] or f"{row['first']} {row['last']}".strip()
        if is_canvas and folded(name) == "points possible":
            columns = {
                title: points
                for title, cell in zip(sheet.header, cells, strict=True)
                if re.search(r"\(\d+\)$", title) and (points := number_in(cell))
            }
        elif is_canvas and (not row["canvas"] or name in ("Student, Test", "Test Student")):
            continue
        elif folded(row["role"]) not in _STAFF and (
            name or row["sis"] or row["email"] or row["login"]
        ):
            ids = {scheme: row[scheme] for scheme in ("canvas", "sis", "email", "login")}
            if "@" in ids["login"] and not ids["email"]:
                ids["email"] = ids["login"]
            people.append(_person(name, ids, row["section"], f"{path}, line {line}"))
    return Roster(people, canvas_columns=columns)


def _person(name: str, ids: dict[str, str], section: str, place: str) -> Person:
    for id in ids.values():
        if _ROUNDED_ID.fullmatch(id):
            raise FitgradeError(
                f"{place}: a spreadsheet has rounded the id {id}. Use the file as it was exported."
            )
    # Brightspace and spreadsheets mark an id as text, or show it as a number.
    ids = {
        scheme: re.sub(r"^[#']|^=\"|\"$|(?<=\d)\.0+$", "", composed(id))
        for scheme, id in ids.items()
        if id
    }
    ids = {
        scheme: re.sub(r"[,. ]", "", id) if re.fullmatch(r"\d{1,3}([,. ]\d{3})+", id) else id
        for scheme, id in ids.items()
    }
    name = clean_text(composed(name))
    return Person(
        name or ids.get("email") or next(iter(ids.values())), name, ids, section, on_roster=True
    )
