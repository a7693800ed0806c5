"""Open a grading folder for a command: lock it, and load what it was last graded with."""

import fcntl
import hashlib
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from fitgrade import __version__
from fitgrade.classroom.record.record import Record
from fitgrade.classroom.record.rules import ClassRules, policy_file
from fitgrade.classroom.reports.publisher import Publisher
from fitgrade.grading.autograder import Autograder, open_zip
from fitgrade.runtime.errors import FitgradeError

ZIP_FILE = "autograder.zip"


@contextmanager
def locked_record(
    root: Path, assignment: str | None = None, is_brief: bool = False
) -> Iterator[Record]:
    """A folder's record, which no other command changes meanwhile.

    A second command is refused while this one runs, unless this one `is_brief`: then it waits.
    """
    try:
        with (
            closing(Record(root, assignment)) as record,
            (record.state / "turn").open("w") as turn,
            (record.state / "lock").open("w") as lock,
        ):
            # Unlike flock, these locks are not inherited by the processes that grade.
            fcntl.lockf(turn, fcntl.LOCK_EX)
            try:
                fcntl.lockf(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except OSError:
                raise FitgradeError(
                    f"Another run is using {root}. Try again when it is done."
                ) from None
            if not is_brief:
                fcntl.lockf(turn, fcntl.LOCK_UN)
            yield record
    except sqlite3.DatabaseError as error:
        raise FitgradeError(
            f"Cannot use the record in {root}: {error}. Is the disk full, or `ulimit -f` low?"
        ) from error


def keep_zip(record: Record, content: bytes, options: str) -> None:
    """Keep the zip that a folder is graded with. Another zip or other options regrade everyone."""
    kept = record.state / ZIP_FILE
    if not kept.exists() or kept.read_bytes() != content:
        kept.with_suffix(".partial").write_bytes(content)
        kept.with_suffix(".partial").replace(kept)
    record.remember("grader", f"{hashlib.sha256(content).hexdigest()} {__version__} {options}")


def kept_autograder(record: Record) -> Autograder | None:
    """The zip that a folder was last graded with. A version 1 folder has none."""
    kept = record.state / ZIP_FILE
    return open_zip(kept.read_bytes(), str(kept)) if kept.exists() else None


def require_autograder(record: Record) -> Autograder:
    """The zip that a folder was last graded with, or a refusal."""
    if autograder := kept_autograder(record):
        return autograder
    raise FitgradeError(
        f"{record.root} is from fitgrade 0.1. Run `fitgrade grade ZIP --out {record.root}` once."
    )


def open_publisher(record: Record, autograder: Autograder, term: Iterable[Path] = ()) -> Publisher:
    """The publisher of a folder. By default, the term is the folders that lie beside it."""
    policies = policy_file(record, autograder.policy)
    others = term or record.root.resolve().parent.glob("*")
    return Publisher(record, autograder.assignment, ClassRules(record, policies, others))
