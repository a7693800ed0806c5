"""The list of students, one student's page, and the queue of what needs a person."""

from collections.abc import Callable
from typing import Any

from flask import Blueprint, request, send_file
from werkzeug import Response
from werkzeug.exceptions import NotFound

from fitgrade.classroom.record.decisions import Decision
from fitgrade.classroom.record.overrides import EXTRA_CREDIT, Override
from fitgrade.classroom.record.people import Person
from fitgrade.classroom.record.standings import flag_subject
from fitgrade.classroom.record.summaries import Summary
from fitgrade.classroom.reports.tally import Row
from fitgrade.grading.results import GRADER_FAULT
from fitgrade.grading.typed_text import name_words
from fitgrade.grading.uploads import unpacked
from fitgrade.grading.work import find_work
from fitgrade.review.context import folder, go, page_of, render, reviewer, typed, typed_points
from fitgrade.review.open_folder import Refusal
from fitgrade.runtime.errors import Unreadable
from fitgrade.runtime.source.written import pictures_of
from fitgrade.runtime.text import clean_text

pages = Blueprint("students", __name__)

_FILTERS: dict[str, Callable[[Summary], object]] = {
    "everyone": lambda summary: True,
    "to review": lambda summary: summary.flags,
    "to mark": lambda summary: summary.pending,
    "late": lambda summary: summary.late == "yes",
    "set by hand": lambda summary: summary.by_hand,
    "missing": lambda summary: summary.status == "missing",
    "unreadable": lambda summary: summary.status == "unreadable",
}
_MOST_EXTRA_CREDIT = 10_000
_LONGEST_CELL = 100_000  # characters


def _person() -> Person:
    """The student whom this request is about."""
    return folder().person(request.values.get("key", 0, int))


@pages.get("/")
def students() -> str:
    """Everyone, searched, filtered and sorted."""
    with folder().reading():
        wanted = _FILTERS.get(request.args.get("show", ""), _FILTERS["everyone"])
        rows = [row for row in folder().rows if wanted(row[1])]
        if words := name_words(request.args.get("q", "")):
            rows = [row for row in rows if all(word in folder().words_of(row[0]) for word in words)]
        column = request.args.get("sort", "").removeprefix("-")

        def order(row: Row) -> Any:
            if column == "status":
                return row[1].shown_status
            scores = row[1].scores
            return (
                sum(filter(None, scores.values())) if column == "total" else scores.get(column) or 0
            )

        if column and column != "student":
            rows.sort(key=order)
        if request.args.get("sort", "").startswith("-"):
            rows.reverse()
        return render("students", filters=_FILTERS, **page_of(rows))


@pages.get("/queue")
def queue() -> str:
    """The students whose results are flagged for review."""
    with folder().reading():
        return render("queue", **page_of([row for row in folder().rows if row[1].flags]))


@pages.get("/student")
def student() -> str:
    """One student's work, results, uploads and history."""
    with folder().reading():
        person = _person()
        standing, record = folder().standing(person), folder().record
        granted = folder().standings.decisions.of("extension", person.key)
        return render(
            "student",
            **vars(standing),
            fault=GRADER_FAULT,
            uploads=folder().standings.uploads[person.key],
            history=record.history(person.key),
            decisions=record.decisions(person.key),
            has_due_time=bool(folder().publisher.rules.policy.due),
            extension=granted[-1].text if granted else "",
            cells=_cells(standing.summary.upload),
        )


def _cells(digest: str) -> list[tuple[str, str, list[str]]]:
    """An upload's cells and then its modules, each as its type, its source and its figures."""
    assignment = folder().assignment
    try:
        work = find_work(unpacked(folder().record.files.read(digest)), assignment)
    except (OSError, Unreadable):
        return []
    cells = [
        (str(cell.get("cell_type")), "".join(cell.get("source") or ""), list(pictures_of(cell)))
        for cell in work.notebook.saved_cells
    ] or [("code", cell.source, []) for cell in work.cells]
    for name, content in work.companions.items():
        if name.endswith(".py") and name not in assignment.public_files:
            cells.append(("code", f"# {name}\n{content.decode(errors='replace')}", []))
    return [(sort, clean_text(source, _LONGEST_CELL), figures) for sort, source, figures in cells]


@pages.get("/upload")
def upload() -> Response:
    """The files of one upload, as a download."""
    with folder().reading():
        person, number = _person(), request.args.get("n", 0, int)
        for kept in folder().standings.uploads[person.key]:
            if kept.number == number and (path := folder().record.files.path(kept.digest)).exists():
                return send_file(
                    path.absolute(), as_attachment=True, download_name=f"upload-{number}.zip"
                )
    raise NotFound


@pages.post("/score")
def score() -> Response:
    """Set a score by hand, or give it back to the grader."""
    with folder().changing():
        person, name = _person(), typed("question")
        scored, summary = folder().assignment.scored, folder().publisher.summaries[person.key]
        if name not in (*scored, EXTRA_CREDIT):
            raise Refusal(f"There is no question {name}.")
        if typed("seen") != summary.upload + str(summary.scores.get(name)):
            raise Refusal(
                "That score or its upload changed while your page was open. Nothing was saved."
            )
        most = scored[name].points if name in scored else _MOST_EXTRA_CREDIT
        points = None if typed("auto") else typed_points("score", 0, most)
        if not typed("auto") and (points is None or not typed("reason")):
            raise Refusal("Give a score and a reason. Nothing was saved.")
        out_of = most if name in scored else 0.0
        given = Override(person.key, name, points, typed("reason"), summary.upload, out_of=out_of)
        folder().add([given], reviewer())
    return go("student", f"The score of {name} is saved.", key=person.key)


@pages.post("/extension")
def extension() -> Response:
    """Grant an extension, or take one back."""
    with folder().changing():
        person, text = _person(), " ".join(typed("until").split())
        if not folder().publisher.rules.policy.due:
            raise Refusal("This assignment has no due time to extend. Give it one in a policy.")
        try:
            if text:
                folder().publisher.rules.extension(text)
        except (OverflowError, ValueError) as problem:
            raise Refusal(f"{text!r} {problem}.") from None
        folder().add([Decision("extension", person.key, text=text)], reviewer())
    return go(
        "student",
        "The extension is saved." if text else "The extension is taken back.",
        key=person.key,
    )


@pages.post("/replace")
def replace_upload() -> Response:
    """Grade another file as this student's."""
    with folder().reading():
        person = _person()
    if not (file := request.files.get("file")):
        raise Refusal("Choose a file first.")
    folder().replace_upload(person, file, reviewer())
    return go("student", "The new upload is graded, and counts.", key=person.key)


@pages.post("/settle")
def settle() -> Response:
    """Take a student out of the queue, with their scores as they are."""
    with folder().changing():
        person = _person()
        summary = folder().publisher.summaries[person.key]
        if typed("seen") != summary.upload:
            raise Refusal("Another upload has arrived since. Look at it first.")
        subjects = (flag_subject(summary.upload, flag) for flag in summary.flags)
        folder().add([Decision("settled", person.key, subject=s) for s in subjects], reviewer())
    return go("queue", f"{person.student} is settled.")
