"""What earlier runs graded, so that a rerun grades only what changed."""

import json
import sqlite3
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from fitgrade.classroom.record.people import Person
from fitgrade.runtime.errors import FitgradeError
from fitgrade.runtime.serialization import encode

STORE_VERSION = 1


@dataclass(frozen=True)
class Stored:
    """One student's row of the store."""

    person: Person
    source: str
    autograder: str
    """A digest of the zip, and of all else besides the upload that decides a grade."""
    upload: str
    grade: bytes
    """Before overrides."""


class Store:
    """One row per student. Holding it open locks the output folder against a second run."""

    def __init__(self, folder: Path, assignment: str) -> None:
        self._db = sqlite3.connect(folder / "grades.sqlite", timeout=1, isolation_level=None)
        try:
            # A kill loses nothing. A power cut can lose the last grades, which are then redone.
            self._db.executescript(
                """
                PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL;
                PRAGMA synchronous = NORMAL;
                BEGIN EXCLUSIVE;
                CREATE TABLE IF NOT EXISTS about (assignment TEXT, version INTEGER);
                CREATE TABLE IF NOT EXISTS grades
                    (student TEXT PRIMARY KEY, person, source, autograder, upload, grade);
                CREATE TABLE IF NOT EXISTS reported (student TEXT PRIMARY KEY, scores);
                COMMIT;
                """
            )
        except sqlite3.DatabaseError as error:
            self.close()
            raise FitgradeError(
                f"Cannot open {folder}: {error}. Is another run using it?"
            ) from error
        about = self._db.execute("SELECT * FROM about").fetchone()
        if about is None:
            self._db.execute("INSERT INTO about VALUES (?, ?)", (assignment, STORE_VERSION))
        elif about != (assignment, STORE_VERSION):
            self.close()
            whose = about[0] if about[0] != assignment else "a newer fitgrade"
            raise FitgradeError(
                f"{folder.parent} holds the grades of {whose}. Choose another --out."
            )

    def close(self) -> None:
        """Release the folder."""
        self._db.close()

    def get(self, student: str) -> Stored | None:
        """A student's row, where there is one."""
        row = self._db.execute("SELECT * FROM grades WHERE student = ?", (student,)).fetchone()
        return Stored(Person(**json.loads(row[1])), json.loads(row[2]), *row[3:]) if row else None

    def put(self, stored: Stored) -> None:
        """Add or replace a student's row."""
        person = stored.person
        row = (
            person.student,
            encode(person),
            encode(stored.source),
            stored.autograder,
            stored.upload,
            stored.grade,
        )
        self._db.execute("REPLACE INTO grades VALUES (?, ?, ?, ?, ?, ?)", row)

    def forget(self, student: str) -> None:
        """Remove a student's row."""
        self._db.execute("DELETE FROM grades WHERE student = ?", (student,))

    def students(self) -> list[str]:
        """Everyone who has a row."""
        return [student for (student,) in self._db.execute("SELECT student FROM grades")]

    def reported(self, student: str) -> dict[str, float | None] | None:
        """The scores at the end of the last run that finished."""
        row = self._db.execute(
            "SELECT scores FROM reported WHERE student = ?", (student,)
        ).fetchone()
        return json.loads(row[0]) if row else None

    def report(self, scores: Iterator[tuple[str, dict[str, float | None]]]) -> None:
        """Keep the scores that this run reported."""
        self._db.execute("BEGIN")
        self._db.executemany(
            "REPLACE INTO reported VALUES (?, ?)", ((s, json.dumps(v)) for s, v in scores)
        )
        self._db.execute("COMMIT")
