"""What the commands that change a grading folder print."""

import shlex
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

from fitgrade.classroom.intake.layout import Source
from fitgrade.classroom.record.uploads import counting_upload
from fitgrade.classroom.reports.publisher import Publisher
from fitgrade.classroom.reports.tables import MovedScore
from fitgrade.cli.terminal import say
from fitgrade.runtime.errors import FitgradeError
from fitgrade.runtime.feedback.render import points
from fitgrade.runtime.text import clean_text

_LINES_SHOWN = 30
_NAMES_SHOWN = 10


def describe_sources(assignment: str, sources: Sequence[Source]) -> None:
    """Say what the paths were recognised as, and which files in them were left out."""
    count = sum(len(source.submissions) for source in sources)
    sorts = {source.sort for source in sources}
    say(
        f"Grading {assignment}."
        + f" Submissions: {count} ({', '.join(sorted(sorts))})." * bool(sources)
    )
    _list(
        "Left out, as nobody's work",
        [entry.path for source in sources for entry in source.left_out],
    )


def summarise(publisher: Publisher, newly_graded: int | None = None) -> None:
    """Write a folder's files, and say what they hold and what is left to do."""
    tally, moved = publisher.finish()
    out, rows = publisher.record.root, tally.rows
    statuses = Counter(summary.shown_status for _, summary in rows)
    counts = ", ".join(f"{n} {status.replace('_', ' ')}" for status, n in statuses.most_common())
    unchanged = 0 if newly_graded is None else sum(bool(s.upload) for _, s in rows) - newly_graded
    say(
        f"Students: {counts or 'none'}."
        + f" Unchanged since the last run: {unchanged}." * bool(unchanged)
    )
    describe_changes(out, moved)

    sent = "" if publisher.rules.policy.send_missing else ", and left out of the files for the LMS"
    _list(
        f"Missing{sent}",
        [who.student for who, s in rows if s.status == "missing" and not s.by_hand],
    )
    _list(
        "With written answers to mark, so without a total and left out of the files for the LMS",
        [who.student for who, s in rows if s.shown_status == "pending"],
    )
    _list("Named in the policy, but not in this class", publisher.rules.unknown)
    _list(
        "Due earlier, but not graded beside this folder, so their slip days are not counted yet",
        publisher.rules.uncounted,
    )
    uploads = publisher.standings.uploads
    unkept = [
        who.student
        for who, _ in rows
        if (upload := counting_upload(uploads[who.key])) and not upload.has_files
    ]
    _list("Graded by fitgrade 0.1, which kept no files. Pass them again to regrade", unkept)
    flagged = defaultdict(list)
    for who, summary in rows:
        for flag in summary.flags:
            flagged[flag].append(who.student)
    for flag, students in list(flagged.items())[:_NAMES_SHOWN]:
        say(f"To review, {_some(students)}: {clean_text(flag, 200)}", "yellow")
    if len(flagged) > _NAMES_SHOWN:
        say("More that needs a person is in the report.", "yellow")

    if flagged or statuses["pending"]:
        say(f"To do that in the browser, run: fitgrade review {shlex.quote(str(out))}")
    say(f"Grades are in {out / 'grades.csv'}. Open {out / 'report.html'}")
    if statuses["grader_error"] and newly_graded is not None:
        raise FitgradeError(
            f"The grader itself failed on {statuses['grader_error']}. Their scores are empty, and "
            "report.html gives the cause. Run the same command to try them again."
        )


def describe_changes(folder: Path, moved: list[MovedScore]) -> None:
    """List the scores that moved in a grading folder."""
    for student, question, before, after in moved[:_LINES_SHOWN]:
        say(f"  {student}, {question}: {score_text(before)} -> {score_text(after)}")
    if moved:
        say(f"Scores that moved: {len(moved)}, all in {folder / 'changes.csv'}.")


def score_text(score: float | None) -> str:
    """A score that may be missing, for the terminal."""
    return "none" if score is None else points(score)


def _list(heading: str, names: Sequence[str]) -> None:
    if names:
        say(f"{heading}: {_some(names)}.", "yellow")


def _some(names: Sequence[str]) -> str:
    more = len(names) - _NAMES_SHOWN
    return "; ".join(names[:_NAMES_SHOWN]) + f" and {more} more" * (more > 0)
