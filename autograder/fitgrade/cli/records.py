"""The commands that read or change a grading folder without grading."""

import getpass
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from fitgrade.classroom.intake.override_sheets import give_override
from fitgrade.classroom.record.record import Record
from fitgrade.classroom.record.uploads import counting_upload
from fitgrade.classroom.record.worksheet import forget_participant
from fitgrade.classroom.reports.publisher import output_names
from fitgrade.classroom.reports.spreadsheets import csv_bytes
from fitgrade.classroom.reports.tables import local_time
from fitgrade.classroom.run.folder import locked_record, open_publisher, require_autograder
from fitgrade.classroom.run.gradebook import read_term, term_result, term_table
from fitgrade.cli.summary import describe_changes, score_text, summarise
from fitgrade.cli.terminal import say
from fitgrade.outputs import OutputFolder
from fitgrade.runtime.errors import FitgradeError


def set_score(root: Path, who: str, question: str, score: str, reason: str) -> None:
    """The `override` command."""
    with locked_record(root) as record:
        autograder = require_autograder(record)
        with record.transaction():
            give_override(record, autograder.assignment, who, question, score, reason, user_name())
            publisher = open_publisher(record, autograder)
        summarise(publisher)


def user_name() -> str:
    """Who is making a change, as this machine knows them."""
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container may run as a user without a name
        return ""


def show_history(root: Path, who: str) -> None:
    """The `history` command."""
    with closing(Record(root)) as record:
        person = record.directory.find(who)
        ids = (f"{scheme} {id}" for scheme, id in person.ids.items())
        say(", ".join([person.student, *ids]), "bold")
        uploads = record.uploads(person.key)[person.key]
        for upload in uploads:
            counts = ", which counts" * (upload is counting_upload(uploads))
            say(
                f"Upload {upload.number}{counts}: {upload.source}, taken in "
                f"{local_time(upload.received)}"
            )
            if upload.has_files:
                say(f"  kept as {record.files.path(upload.digest)}")
        for override in record.overrides(person.key)[person.key]:
            score = "auto" if override.score is None else score_text(override.score)
            say(
                f"Override by {override.by}, {local_time(override.at)}: {override.question} "
                f"{score}. {override.reason}"
            )
        for change in record.history(person.key):
            say(
                f"Change, {local_time(change.at)}: {change.question} "
                f"{score_text(change.before)} -> {score_text(change.after)}. {change.why}"
            )


def remove_person(root: Path, who: str, upload: int | None) -> None:
    """The `remove` command."""
    with locked_record(root) as record:
        autograder, person = require_autograder(record), record.directory.find(who)
        numbers = [kept.number for kept in record.uploads(person.key)[person.key]]
        if upload is not None and upload not in numbers:
            raise FitgradeError(
                f"{person.student} has no upload {upload}. `fitgrade history` lists theirs."
            )
        if upload is None:
            forget_participant(record, person)
        record.remove(person, upload)
        OutputFolder(root).erase(output_names(person.student))
        say(f"Removed {'' if upload is None else f'upload {upload} of '}{person.student}.")
        summarise(open_publisher(record, autograder))


def write_gradebook(roots: Sequence[Path], out: Path, policy: Path | None) -> None:
    """The `gradebook` command."""
    # `grades/*` also matches the gradebook's own folder.
    roots = [
        root
        for root in dict.fromkeys(roots)
        if Record.exists(root) or root.resolve() != out.resolve()
    ]
    columns, rows, drop_lowest = read_term(roots, policy, describe_changes)
    totals = [term_result(row, columns, drop_lowest) for row in rows]
    folder = OutputFolder(out)
    folder.write("gradebook.csv", csv_bytes(term_table(columns, rows, totals)))
    folder.keep_out_of_git("/gradebook.csv")
    say(f"{len(rows)} students, on {', '.join(column.id for column in columns)}.")
    for row, result in zip(rows, totals, strict=True):
        if result.behind:
            say(f"  Falling behind: {row.person.student} ({result.behind})", "yellow")
        elif any(
            summary.shown_status in ("grader_error", "pending") for summary in row.results.values()
        ):
            say(f"  No total yet, as a score is pending: {row.person.student}", "yellow")
    say(f"The gradebook is {out / 'gradebook.csv'}")
