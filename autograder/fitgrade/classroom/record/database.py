"""The SQLite file of a grading folder."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

FILE = "grades.sqlite"
VERSION = 2
_PATIENCE_SECONDS = 60

# `data` holds a dataclass as JSON. Numbers are never used twice, so they also give the order.
TABLES = """
CREATE TABLE settings (name TEXT PRIMARY KEY, value);
CREATE TABLE people (key INTEGER PRIMARY KEY AUTOINCREMENT, data);
CREATE TABLE uploads (number INTEGER PRIMARY KEY AUTOINCREMENT, person INTEGER, data);
CREATE TABLE results (upload TEXT PRIMARY KEY, grader TEXT, fault TEXT, data);
CREATE TABLE overrides (number INTEGER PRIMARY KEY AUTOINCREMENT, person INTEGER, data);
CREATE TABLE sheet_rows (source, subject, content);
CREATE TABLE summaries (person INTEGER PRIMARY KEY, data);
CREATE TABLE history (number INTEGER PRIMARY KEY AUTOINCREMENT, person INTEGER, data);
CREATE TABLE decisions (number INTEGER PRIMARY KEY AUTOINCREMENT, person INTEGER, data);
CREATE INDEX decisions_by_person ON decisions (person);
CREATE INDEX uploads_by_person ON uploads (person);
CREATE INDEX overrides_by_person ON overrides (person);
CREATE INDEX history_by_person ON history (person);
CREATE INDEX sheet_rows_by_subject ON sheet_rows (subject)
"""


def connect(state: Path) -> sqlite3.Connection:
    """Open the database in a grading folder's `.fitgrade`. Readers never wait for a writer."""
    db = sqlite3.connect(
        state / FILE, timeout=_PATIENCE_SECONDS, isolation_level=None, check_same_thread=False
    )
    # A kill loses nothing. A power cut can lose the last grades, which are then redone.
    db.executescript(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON"
    )
    return db


@contextmanager
def transaction(db: sqlite3.Connection) -> Iterator[None]:
    """Make all of the changes within, or none. An inner one is part of the outer."""
    if db.in_transaction:
        yield
        return
    db.execute("BEGIN IMMEDIATE")
    try:
        yield
        db.execute("COMMIT")
    except BaseException:
        db.rollback()
        raise
