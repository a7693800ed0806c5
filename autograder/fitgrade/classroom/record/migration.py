"""Bring a version 1 grading folder into the record.

Version 1 had one row for each label, with a digest of the upload but not its files. Its overrides
are in overrides.csv, which the next run of `grade` reads before it takes any new upload.
"""

import json
import os
import sqlite3
import time

from dateutil import parser

from fitgrade.classroom.record.people import Person
from fitgrade.classroom.record.summaries import Summary
from fitgrade.classroom.record.uploads import KeptUpload, Route
from fitgrade.grading.grade import Grade
from fitgrade.runtime.feedback.render import rounded
from fitgrade.runtime.serialization import encode

UNREAD_OVERRIDES = "overrides.csv is from version 1"


def migrate_version_1(db: sqlite3.Connection) -> None:
    """Fill the record's tables from the old ones, within the caller's transaction."""
    reported = dict(db.execute("SELECT student, scores FROM reported"))
    now = time.time()
    for student, described, source, grader, digest, stored in db.execute(
        "SELECT * FROM grades ORDER BY rowid"
    ).fetchall():
        old, source, grade = json.loads(described), json.loads(source), Grade.from_json(stored)
        person, upload = _person_and_upload(old, source, digest or f"unread {student}", now)
        key = db.execute("INSERT INTO people (data) VALUES (?)", (encode(person),)).lastrowid
        db.execute("INSERT INTO uploads (person, data) VALUES (?, ?)", (key, encode(upload)))
        is_fault = grade.status == "grader_error"
        result = ("", " ".join(grade.notes), None) if is_fault else (grader, "", stored)
        db.execute("REPLACE INTO results VALUES (?, ?, ?, ?)", (upload.digest, *result))
        if student in reported:
            scores = {
                q: score and rounded(score) for q, score in json.loads(reported[student]).items()
            }
            total = None if None in scores.values() else rounded(sum(scores.values()))
            summary = Summary(grade.status, scores, total, upload.digest)
            db.execute("INSERT INTO summaries VALUES (?, ?)", (key, encode(summary)))
        if grade.status == "graded":
            points = sum(
                q.visible.possible + q.visible.hidden_points for q in grade.questions.values()
            )
            db.execute("REPLACE INTO settings VALUES ('possible', ?)", (encode(rounded(points)),))
    db.execute("INSERT INTO settings VALUES (?, 'true')", (UNREAD_OVERRIDES,))
    db.execute("DROP TABLE grades")
    db.execute("DROP TABLE reported")


def _person_and_upload(
    old: dict[str, str], source: str, digest: str, now: float
) -> tuple[Person, KeptUpload]:
    platform, ids = "", {"canvas": old["canvas_id"], "sis": old["sis_id"], "email": old["email"]}
    if old["late"]:
        platform = "Canvas"
        ids["anonymous"] = "" if old["canvas_id"] else old["id"]
    elif old["submitted"]:
        platform = "Gradescope"
    elif old["id"]:
        platform, ids["moodle"] = "Moodle", old["id"]
    person = Person(old["name"] or old["student"], old["name"], {k: v for k, v in ids.items() if v})
    route: Route = "export" if platform else "folder"
    if not platform:
        # A file that was passed by itself is its own source, and a folder's files are not.
        is_alone = os.path.basename(source).startswith(f"{old['student']}.")
        route, source = ("hand", source) if is_alone else (route, f"{source}/{old['student']}")
        person.places.append(source)
    moment = parser.parse(old["submitted"]) if old["submitted"] else None
    upload = KeptUpload(
        digest,
        route,
        source,
        received=now,
        platform=platform,
        submitted=moment.isoformat() if moment else "",
        sequence=moment.timestamp() if moment else 0.0,
        late=old["late"],
        has_files=False,
    )
    return person, upload
