"""A grading folder's record: people, uploads, grades and overrides, which runs add to."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from fitgrade.classroom.record import database
from fitgrade.classroom.record.decisions import Decision
from fitgrade.classroom.record.directory import Directory
from fitgrade.classroom.record.migration import migrate_version_1
from fitgrade.classroom.record.overrides import Override
from fitgrade.classroom.record.people import Person
from fitgrade.classroom.record.summaries import Change, Summary
from fitgrade.classroom.record.uploads import KeptUpload, UploadFiles
from fitgrade.grading.grade import Grade, WrittenAnswer
from fitgrade.outputs import STATE_FOLDER
from fitgrade.runtime.errors import FitgradeError
from fitgrade.runtime.loader import Loader
from fitgrade.runtime.serialization import encode

_LOADER = Loader()
_PERSONAL_TABLES = ("uploads", "overrides", "summaries", "history", "decisions")


class Record:
    """The record in one folder. Every output is derived from it."""

    def __init__(self, root: Path, assignment: str | None = None) -> None:
        """Open the record in `root`. Given an assignment's id, start one where there is none."""
        self.root, self.state = root, root / STATE_FOLDER
        if assignment is None and not self.exists(root):
            raise FitgradeError(f"{root} is not a grading folder. `fitgrade grade` makes one.")
        self.state.mkdir(parents=True, exist_ok=True)
        self.files = UploadFiles(self.state / "uploads")
        self.db = database.connect(self.state)
        try:
            self.assignment_id = self._open(assignment)
            self._seen_revision = self._revision()
        except BaseException:
            self.close()
            raise

    @staticmethod
    def exists(root: Path) -> bool:
        """Whether a folder is a grading folder."""
        return (root / STATE_FOLDER / database.FILE).exists()

    def _open(self, assignment: str | None) -> str:
        with self.transaction():
            self.db.execute("CREATE TABLE IF NOT EXISTS about (assignment TEXT, version INTEGER)")
            about = self.db.execute("SELECT * FROM about").fetchone()
            whose, version = about or (assignment, 0)
            if version > database.VERSION:
                raise FitgradeError(f"{self.root} was written by a newer fitgrade. Upgrade to it.")
            if assignment and whose != assignment:
                raise FitgradeError(
                    f"{self.root} holds the grades of {whose}. Choose another folder."
                )
            if whose is None:
                raise FitgradeError(f"Nothing has been graded in {self.root} yet.")
            if version < database.VERSION:
                for statement in database.TABLES.split(";"):
                    self.db.execute(statement)
                if version == 1:
                    migrate_version_1(self.db)
                self.db.execute("DELETE FROM about")
                self.db.execute("INSERT INTO about VALUES (?, ?)", (whose, database.VERSION))
        return str(whose)

    def close(self) -> None:
        """Close the database."""
        self.db.close()

    def transaction(self) -> AbstractContextManager[None]:
        """A context whose changes are all made, or none."""
        return database.transaction(self.db)

    def _revision(self) -> int:
        return int(self.db.execute("PRAGMA user_version").fetchone()[0])

    def _count_a_change(self) -> None:
        with self.transaction():
            self.db.execute(f"PRAGMA user_version = {self._revision() + 1}")
        self._seen_revision += 1

    def was_changed_elsewhere(self) -> bool:
        """Whether another process has changed an entry since this was last asked."""
        seen, self._seen_revision = self._seen_revision, self._revision()
        return seen != self._seen_revision

    def setting(self, name: str, default: Any = None) -> Any:
        """Something that the folder remembers as a whole, such as its policy."""
        row = self.db.execute("SELECT value FROM settings WHERE name = ?", (name,)).fetchone()
        return json.loads(row[0]) if row else default

    def remember(self, name: str, value: object) -> None:
        """Change a setting."""
        self.db.execute("REPLACE INTO settings VALUES (?, ?)", (name, encode(value)))

    @cached_property
    def directory(self) -> Directory:
        """Everyone in the record."""
        rows = self.db.execute("SELECT key, data FROM people ORDER BY key")
        return Directory(Person(**json.loads(data) | {"key": key}) for key, data in rows)

    def forget_directory(self) -> None:
        """Have the people read again when they are next needed."""
        vars(self).pop("directory", None)

    def save(self, person: Person) -> Person:
        """Add a new person, or keep what has been learnt of a known one."""
        directory = self.directory
        row = (person.key or None, encode(replace(person, student="")))
        person.key = self.db.execute("REPLACE INTO people VALUES (?, ?)", row).lastrowid or 0
        directory.index(person)
        return person

    def hand_over(self, stand_in: Person, people: Sequence[Person]) -> None:
        """Move the entries of a stand-in, such as a team or a file name, to the real people."""
        for person in people:
            for upload in self.uploads(stand_in.key)[stand_in.key]:
                self.add_upload(person, upload)
            for override in self.overrides(stand_in.key)[stand_in.key]:
                self.add_override(replace(override, person=person.key))
            for decision in self.decisions(stand_in.key):
                self.add_decision(replace(decision, person=person.key))
            for change in self.history(stand_in.key):
                self.add_change(replace(change, person=person.key))
        self._delete(stand_in)

    def remove(self, person: Person, upload: int | None = None) -> None:
        """Erase a person, or one of their uploads, with its files and grades."""
        with self.transaction():
            if upload is None:
                self._delete(person)
            else:
                self.db.execute("DELETE FROM uploads WHERE number = ?", (upload,))
            wanted = {kept.digest for uploads in self.uploads().values() for kept in uploads}
            unwanted = [(digest,) for digest in self.graders() if digest not in wanted]
            self.db.executemany("DELETE FROM results WHERE upload = ?", unwanted)
        self.files.erase_all_but(wanted)
        self.db.execute("PRAGMA wal_checkpoint(TRUNCATE)")  # the log still holds what was erased

    def _delete(self, person: Person) -> None:
        for table in _PERSONAL_TABLES:
            self.db.execute(f"DELETE FROM {table} WHERE person = ?", (person.key,))
        self.db.execute("DELETE FROM people WHERE key = ?", (person.key,))
        self.directory.forget(person)
        self._count_a_change()

    def _rows(self, table: str, person: int | None) -> Iterator[tuple[int, int, Any]]:
        where, values = ("", ()) if person is None else ("WHERE person = ?", (person,))
        query = f"SELECT rowid, person, data FROM {table} {where} ORDER BY rowid"
        return (
            (number, key, json.loads(data)) for number, key, data in self.db.execute(query, values)
        )

    def _add(self, table: str, person: int, entry: object) -> None:
        self.db.execute(
            f"INSERT INTO {table} (person, data) VALUES (?, ?)", (person, encode(entry))
        )
        self._count_a_change()

    def uploads(self, person: int | None = None) -> dict[int, list[KeptUpload]]:
        """Everyone's uploads or one person's, by person, in the order in which they arrived."""
        found = defaultdict(list)
        for number, key, data in self._rows("uploads", person):
            found[key].append(KeptUpload(**data | {"number": number}))
        for uploads in found.values():
            uploads.sort(key=lambda upload: upload.received)  # two people may have become one
        return found

    def add_upload(self, person: Person, upload: KeptUpload) -> None:
        """Add an upload whose files are already kept."""
        self._add("uploads", person.key, upload)

    def restore_upload(self, upload: KeptUpload, old_digest: str) -> None:
        """Put an upload with its files in the place of one that a version 1 folder did not keep."""
        self.db.execute(
            "UPDATE uploads SET data = ? WHERE number = ?", (encode(upload), upload.number)
        )
        (key,) = self.db.execute(
            "SELECT person FROM uploads WHERE number = ?", (upload.number,)
        ).fetchone()
        for number, _, data in list(self._rows("overrides", key)):
            if data["upload"] == old_digest:
                data["upload"] = upload.digest
                self.db.execute(
                    "UPDATE overrides SET data = ? WHERE number = ?", (encode(data), number)
                )

    def graders(self, upload: str | None = None) -> dict[str, tuple[str, str]]:
        """For each upload or for one: the grader that last graded it, and any later failure."""
        where, values = ("WHERE upload = ?", (upload,)) if upload else ("", ())
        rows = self.db.execute(f"SELECT upload, grader, fault FROM results {where}", values)
        return {upload: (grader, fault) for upload, grader, fault in rows}

    def grade(self, upload: str) -> Grade | None:
        """An upload's last grade, before overrides."""
        row = self.db.execute("SELECT data FROM results WHERE upload = ?", (upload,)).fetchone()
        return Grade.from_json(row[0]) if row and row[0] else None

    def written(self, upload: str) -> dict[str, WrittenAnswer]:
        """The written answers in an upload, without their marks."""
        grade = self.grade(upload)
        return grade.written if grade else {}

    def add_grade(self, upload: str, grader: str, grade: Grade) -> None:
        """Keep a grade. A fault of the grader is kept apart, and replaces no grade."""
        if grade.status == "grader_error":
            self.db.execute("INSERT OR IGNORE INTO results VALUES (?, '', '', NULL)", (upload,))
            self.db.execute(
                "UPDATE results SET fault = ? WHERE upload = ?", (" ".join(grade.notes), upload)
            )
        else:
            self.db.execute(
                "REPLACE INTO results VALUES (?, ?, '', ?)", (upload, grader, encode(grade))
            )

    def overrides(self, person: int | None = None) -> dict[int, list[Override]]:
        """Everyone's overrides or one person's, by person, oldest first."""
        found = defaultdict(list)
        for _, key, data in self._rows("overrides", person):
            found[key].append(Override(**data))
        for overrides in found.values():
            overrides.sort(key=lambda override: override.at)
        return found

    def add_override(self, override: Override) -> None:
        """Add a decision on a score."""
        self._add("overrides", override.person, override)

    def decisions(self, person: int | None = None) -> list[Decision]:
        """All that reviewers have decided, or what concerns one person, oldest first."""
        return [Decision(**data) for _, _, data in self._rows("decisions", person)]

    def add_decision(self, decision: Decision) -> None:
        """Add a reviewer's decision."""
        self._add("decisions", decision.person, decision)

    def sheet_rows(self, subject: str) -> list[tuple[str, str]]:
        """The digests of the file and the content of each CSV override of one student's score."""
        query = "SELECT source, content FROM sheet_rows WHERE subject = ? ORDER BY rowid"
        return self.db.execute(query, (subject,)).fetchall()

    def add_sheet_row(self, source: str, subject: str, content: str) -> None:
        """Remember that a row of a CSV file of overrides has been applied."""
        self.db.execute("INSERT INTO sheet_rows VALUES (?, ?, ?)", (source, subject, content))

    def summaries(self, person: int | None = None) -> dict[int, Summary]:
        """Everyone's last summary or one person's, by person."""
        return {
            key: _LOADER.load(Summary, data) for _, key, data in self._rows("summaries", person)
        }

    def save_summary(self, person: Person, summary: Summary) -> None:
        """Replace a person's summary."""
        self.db.execute("REPLACE INTO summaries VALUES (?, ?)", (person.key, encode(summary)))
        self._count_a_change()

    def history(self, person: int | None = None) -> list[Change]:
        """Every change of a score or of one person's, oldest first."""
        return [Change(**data) for _, _, data in self._rows("history", person)]

    def add_change(self, change: Change) -> None:
        """Add to the history."""
        self._add("history", change.person, change)
