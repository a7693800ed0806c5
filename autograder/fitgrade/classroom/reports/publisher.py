"""Bring a grading folder's files, and the history of its scores, up to date with its record."""

import json
import os
from collections.abc import Iterator

from fitgrade.classroom.record.history import changes_between
from fitgrade.classroom.record.people import Person
from fitgrade.classroom.record.record import Record
from fitgrade.classroom.record.rules import ClassRules
from fitgrade.classroom.record.standings import Standings
from fitgrade.classroom.record.worksheet import stored_worksheet
from fitgrade.classroom.reports.lms import (
    CANVAS_FEEDBACK,
    MOODLE_FEEDBACK,
    canvas_reply_name,
    canvas_table,
    feedback_zip,
    moodle_reply_name,
    moodle_table,
)
from fitgrade.classroom.reports.pages import feedback_page
from fitgrade.classroom.reports.report import REPORT_FILE, report_page
from fitgrade.classroom.reports.spreadsheets import csv_bytes
from fitgrade.classroom.reports.tables import (
    MovedScore,
    grades_table,
    history_table,
    mistakes_table,
    net_changes,
    questions_table,
)
from fitgrade.classroom.reports.tally import Row, Tally
from fitgrade.grading.grade import Grade
from fitgrade.grading.results import results_json
from fitgrade.outputs import OutputFolder
from fitgrade.runtime.frozen import FrozenAssignment

_CLASS_FILES = (
    REPORT_FILE,
    "grades.csv",
    "canvas.csv",
    "questions.csv",
    "mistakes.csv",
    "changes.csv",
    "history.csv",
)


def output_names(student: str) -> tuple[str, str]:
    """The paths of a student's results and feedback page."""
    return f"results/{student}.json", f"feedback/{student}.html"


class Publisher:
    """Writes a person's files only when something that they depend on has changed."""

    def __init__(self, record: Record, assignment: FrozenAssignment, rules: ClassRules) -> None:
        self.record, self.assignment, self.rules = record, assignment, rules
        self.folder = OutputFolder(record.root)
        self.standings = Standings(record, assignment, rules)
        self.people = record.directory.labelled()
        self.summaries = record.summaries()
        self.folder.claim(_CLASS_FILES)
        self.folder.keep_out_of_git(
            "/results/", "/feedback/", "/*.csv", "/*.zip", f"/{REPORT_FILE}"
        )

    def refresh(self, person: Person, fresh: Grade | None = None) -> None:
        """Write a person's files and summary, unless they are up to date."""
        with self.record.transaction():  # the review app may be at work on the same person
            if self.record.was_changed_elsewhere():
                self.standings.read_decisions()
                self.summaries = self.record.summaries()
                self.folder = OutputFolder(self.record.root)
            inputs, old = self.standings.inputs_of(person), self.summaries.get(person.key)
            results, page = output_names(person.student)
            are_there = (os.path.exists(f"{self.record.root}/{name}") for name in (results, page))
            if old and old.inputs == inputs.digest and all(are_there):
                return
            standing = self.standings.standing(inputs, fresh)
            content = results_json(self.assignment, standing.grade, standing.adjustments)
            self.folder.write(results, json.dumps(content, allow_nan=False).encode())
            self.folder.write(page, feedback_page(self.assignment, standing).encode())
            for change in changes_between(old, standing.summary, inputs) if old else ():
                self.record.add_change(change)
            self.record.save_summary(person, standing.summary)
        self.summaries[person.key] = standing.summary

    def finish(self) -> tuple[Tally, list[MovedScore]]:
        """Write all the files. Returns the class, and the scores that moved since the last time."""
        record, policy = self.record, self.rules.policy
        for person in self.people:
            self.refresh(person)
        rows = [(person, self.summaries[person.key]) for person in self.people]
        tally = Tally(self.assignment, rows)
        history, people = record.history(), record.directory.people
        since = record.setting("published", 0)
        moved = net_changes((change for change in history if change.at > since), people)
        tables = {
            "grades.csv": grades_table(tally),
            "canvas.csv": canvas_table(
                tally, record.setting("canvas columns", {}), policy.send_missing
            ),
            "questions.csv": questions_table(tally),
            "mistakes.csv": mistakes_table(tally),
            "changes.csv": [("student", "question", "before", "after"), *moved],
            "history.csv": history_table(history, people),
        }
        if worksheet := stored_worksheet(record):
            tables["moodle.csv"] = moodle_table(tally, worksheet, policy.send_missing)
        for name, table in tables.items():
            self.folder.write(name, csv_bytes(table))
        self.folder.write(REPORT_FILE, report_page(tally, record))
        wanted = {name for person in self.people for name in output_names(person.student)}
        wanted.update(self._write_feedback_zips(rows))
        self.folder.remove_stale(
            ("results/", "feedback/", CANVAS_FEEDBACK, MOODLE_FEEDBACK), wanted
        )
        with record.transaction():
            record.remember("published", max((change.at for change in history), default=0))
            record.remember("possible", self.assignment.points)
            record.remember("due", policy.due and policy.due.timestamp())
        return tally, moved

    def _write_feedback_zips(self, rows: list[Row]) -> Iterator[str]:
        """Write the zip of feedback pages for each LMS that someone came from, and name it."""
        people = [
            who for who, summary in rows if summary.upload and summary.status != "grader_error"
        ]
        pages = [self.record.root / output_names(person.student)[1] for person in people]
        names_in = {
            CANVAS_FEEDBACK: [canvas_reply_name(self.standings.uploads[who.key]) for who in people],
            MOODLE_FEEDBACK: [moodle_reply_name(who) for who in people],
        }
        for file, names in names_in.items():
            if any(names):
                self.folder.write(
                    file, feedback_zip(pair for pair in zip(names, pages, strict=True) if pair[0])
                )
                yield file
