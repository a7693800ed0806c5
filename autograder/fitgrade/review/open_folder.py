"""One grading folder, open for review. It is read again when others change it."""

import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from werkzeug.datastructures import FileStorage
from werkzeug.utils import secure_filename

from fitgrade.classroom.record.decisions import Decision
from fitgrade.classroom.record.overrides import Override
from fitgrade.classroom.record.people import Person
from fitgrade.classroom.record.record import Record
from fitgrade.classroom.record.standings import Standing
from fitgrade.classroom.reports.tally import Row
from fitgrade.classroom.run.folder import ZIP_FILE, open_publisher, require_autograder
from fitgrade.grading.typed_text import name_words
from fitgrade.review.publishing import BackgroundPublishing
from fitgrade.review.similarity.works import SimilarWork
from fitgrade.runtime.errors import FitgradeError

_WRITTEN_AT_ONCE = 10
"""How many people's files are written before the browser gets its reply. The rest follow."""


class OpenFolder:
    """A grading folder as the app sees it. Use it within `reading` or `changing`."""

    def __init__(self, root: Path, earlier: Sequence[Path] = ()) -> None:
        self.root, self.publishing = root, BackgroundPublishing(root)
        self._earlier, self._lock = earlier, threading.RLock()
        self._similar: tuple[object, SimilarWork] | None = None
        self.record = Record(root)
        self._load()

    def _load(self) -> None:
        self.record.forget_directory()
        self.autograder = require_autograder(self.record)
        self.assignment = self.autograder.assignment
        self.publisher = open_publisher(self.record, self.autograder)
        self.standings = self.publisher.standings
        self._words: dict[int, str] = {}
        self.change_token = object()
        """A new object after each change. What is derived from the folder is valid until then."""

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Lock the folder against the server's other requests, and bring it up to date."""
        with self._lock:
            if self.record.was_changed_elsewhere():
                self._load()
            yield

    @contextmanager
    def changing(self) -> Iterator[None]:
        """Make a change whole or not at all, with no other process writing in between."""
        with self._lock:
            try:
                with self.record.transaction(), self.reading():
                    yield
            except Exception as error:
                if not isinstance(error, Refusal):  # memory may now differ from the record
                    self.record.was_changed_elsewhere()
                    self._load()
                raise
        self.publishing.soon()

    @property
    def rows(self) -> list[Row]:
        """Everyone with their summary, in the order of their labels."""
        summaries = self.publisher.summaries
        return [(who, summaries[who.key]) for who in self.publisher.people if who.key in summaries]

    def person(self, key: int) -> Person:
        """The person with this key."""
        if key not in self.publisher.summaries:
            raise Refusal("That student is no longer in this folder.")
        return self.record.directory.people[key]

    def words_of(self, person: Person) -> str:
        """The words by which a search finds a person."""
        if person.key not in self._words:
            known = (person.student, person.name, person.section, *person.ids.values())
            self._words[person.key] = " ".join(name_words(" ".join(known)))
        return self._words[person.key]

    def standing(self, person: Person) -> Standing:
        """A person's result in full."""
        return self.standings.standing(self.standings.inputs_of(person))

    def add(self, entries: Sequence[Override | Decision], by: str) -> list[Override | Decision]:
        """Record these in a reviewer's name, and return them as they were recorded."""
        signed = [replace(entry, by=by, at=time.time()) for entry in entries]
        for entry in signed:
            self.standings.add(entry)
        self.refresh([entry.person for entry in signed if entry.person])
        self.change_token = object()
        return signed

    def refresh(self, keys: Sequence[int]) -> None:
        """Write the files of the first few of these people."""
        for key in list(dict.fromkeys(keys))[:_WRITTEN_AT_ONCE]:
            # An ungraded upload's files are left to the run that is grading it.
            if not self.standings.ungraded_upload(self.person(key)):
                self.publisher.refresh(self.person(key))

    def replace_upload(self, person: Person, file: FileStorage, by: str) -> None:
        """Grade a file as this person's, exactly as `fitgrade grade --student` does."""
        with self._lock:
            options = self.record.setting("options", [])
        with tempfile.TemporaryDirectory(prefix=f"uploaded-by-{secure_filename(by)}-") as folder:
            name = Path((file.filename or "").replace("\\", "/")).name.lstrip(".")[-100:]
            file.save(path := Path(folder, name or "upload.ipynb"))
            command: list[str | Path] = [sys.executable, "-m", "fitgrade", "grade"]
            command += [self.record.state / ZIP_FILE, path]
            command += [f"--student={person.student}", f"--out={self.root}", *options]
            done = subprocess.run(command, capture_output=True, text=True, errors="replace")
        if done.returncode:
            raise Refusal(done.stderr.strip().removeprefix("Error: "))

    def similar_work(self) -> SimilarWork:
        """The similar pairs, which are found again only when the uploads change."""
        with self.reading():
            uploads = [(who.student, summary.upload) for who, summary in self.rows]
        # Outside the lock, as it takes a while.
        if not self._similar or self._similar[0] != uploads:
            self._similar = uploads, SimilarWork(self.root, self.autograder, self._earlier)
        return self._similar[1]


class Refusal(FitgradeError):
    """A request that cannot be carried out. It is raised before anything is changed."""
