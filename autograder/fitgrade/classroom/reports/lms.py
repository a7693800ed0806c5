"""Grades and feedback in the forms that Canvas and Moodle take back."""

import re
import tempfile
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path

from fitgrade.classroom.record.people import Person
from fitgrade.classroom.record.summaries import Summary
from fitgrade.classroom.record.uploads import KeptUpload
from fitgrade.classroom.record.worksheet import Worksheet
from fitgrade.classroom.reports.spreadsheets import Table
from fitgrade.classroom.reports.tally import Tally
from fitgrade.grading.typed_text import name_words
from fitgrade.runtime.feedback.render import rounded
from fitgrade.runtime.frozen import FrozenAssignment

CANVAS_FEEDBACK = "canvas_feedback.zip"
MOODLE_FEEDBACK = "moodle_feedback.zip"


def has_a_grade_to_send(summary: Summary, send_missing: bool) -> bool:
    """Whether an LMS gets a person's score. A blank would erase the grade that it holds."""
    if summary.status == "missing" and not summary.by_hand:
        return send_missing
    return summary.total is not None


def canvas_table(tally: Tally, columns: Mapping[str, float], send_missing: bool) -> Table:
    """The file for Import in Canvas's gradebook. `columns` are the roster's assignments."""
    assignment = tally.assignment
    ours = (name_words(assignment.settings.title), name_words(assignment.id))
    found = [header for header in columns if name_words(header)[:-1] in ours]
    header = found[0] if len(found) == 1 else assignment.settings.title
    # Canvas never rescales: 35 of 40 would become 35 of 100.
    out_of = columns.get(header) or assignment.points
    yield ("Student", "ID", "SIS User ID", "SIS Login ID", "Section", header)
    yield ("Points Possible", "", "", "", "", float(out_of))
    for person, summary in tally.rows:
        ids = person.ids
        who = (
            person.name or person.student,
            ids.get("canvas"),
            ids.get("sis"),
            ids.get("login") or person.email,
            person.section,
        )
        if summary.status == "excused":
            yield (*who, "EX")
        elif has_a_grade_to_send(summary, send_missing):
            yield (*who, _scaled(summary, assignment, out_of))


def moodle_table(tally: Tally, worksheet: Worksheet, send_missing: bool) -> Table:
    """The worksheet's rows that have a grade, with the grade written as its maximum is."""
    yield worksheet.header
    for person, summary in tally.rows:
        if (row := worksheet.row_for(person)) and has_a_grade_to_send(summary, send_missing):
            maximum = row[worksheet.grade + 1]
            out_of = float(maximum.replace(",", "."))
            # Moodle refuses a grade above the maximum.
            grade = f"{rounded(min(_scaled(summary, tally.assignment, out_of), out_of)):.2f}"
            cells = ["" if cell == "-" else cell for cell in row]  # Moodle shows a blank as "-"
            cells[worksheet.grade] = grade.replace(".", ",") if "," in maximum else grade
            yield cells


def _scaled(summary: Summary, assignment: FrozenAssignment, out_of: float) -> float:
    return (summary.total or 0.0) * (out_of / assignment.points if assignment.points else 1)


def canvas_reply_name(uploads: Sequence[KeptUpload]) -> str:
    """The file name under which Canvas attaches feedback to a person's latest upload, if any."""
    named = [upload for upload in uploads if upload.reply_as]
    return max(named, key=lambda upload: upload.sequence).reply_as if named else ""


def moodle_reply_name(person: Person) -> str:
    """The path in a zip under which Moodle gives feedback to a person, if it knows them."""
    if "moodle" not in person.ids:
        return ""
    name = re.sub(r"[_/\\]", " ", person.name)
    return f"{name}_{person.ids['moodle']}_assignsubmission_file/feedback.html"


def feedback_zip(pages: Iterable[tuple[str, Path]]) -> Iterator[bytes]:
    """A zip of these pages under these names, in chunks. Equal pages give equal bytes."""
    with tempfile.TemporaryFile() as file:
        with zipfile.ZipFile(file, "w") as archive:
            for name, page in pages:
                # Not compressed, as the whole zip is written again for each changed score.
                archive.writestr(zipfile.ZipInfo(name), page.read_bytes())
        file.seek(0)
        yield from iter(partial(file.read, 1 << 20), b"")
