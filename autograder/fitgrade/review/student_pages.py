"""The list of students, one student's page, and the queue of what needs a person."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from flask import Blueprint, request, send_file
from werkzeug import Response
from werkzeug.exceptions import NotFound

from fitgrade.classroom.record.decisions import Decision
from fitgrade.classroom.record.overrides import EXTRA_CREDIT, Override
from fitgrade.classroom.record.people import name_words
from fitgrade.classroom.record.standings import settled_as
from fitgrade.classroom.record.summaries import Summary
from fitgrade.classroom.reports.tally import Row
from fitgrade.grading.results import GRADER_FAULT
from fitgrade.grading.uploads import unpacked
from fitgrade.grading.work import find_work
from fitgrade.review.desk import Refusal
from fitgrade.review.requests import desk, go, page_of, render, reviewer, typed, typed_points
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


@pages.get("/")
def students() -> str:
    """Everyone, searched, filtered and sorted."""
    with desk().reading():
        wanted = _FILTERS.get(request.args.get("show", ""), _FILTERS["everyone"])
        rows = [row for row in desk().rows if wanted(row[1])]
        if words := name_words(request.args.get("q", "")):
            rows = [row for row in rows if all(word in desk().words_of(row[0]) for word in words)]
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
    """What needs a person."""
    with desk().reading():
        return render("queue", **page_of([row for row in desk().rows if row[1].flags]))


@pages.get("/student")
def student() -> str:
    """One student's work, results, uploads and history."""
    with desk().reading():
        person = desk().person(request.args.get("key", 0, int))
        standing, record = desk().standing(person), desk().record
        granted = desk().standings.decisions.of("extension", person.key)
        return render(
            "student",
            **vars(standing),
            fault=GRADER_FAULT,
            uploads=desk().standings.uploads[person.key],
            history=record.history(person.key),
            decisions=record.decisions(person.key),
            extension=granted[-1].text if granted else "",
            cells=_cells(standing.summary.upload),
        )


def _cells(digest: str) -> list[tuple[str, str, list[str]]]:
    """The type, the source and the figures of each cell, and then each module. No saved HTML."""
    with suppress(OSError, Unreadable):
        work = find_work(unpacked(desk().record.files.read(digest)), desk().assignment)
        cells = [
            (
                str(c.get("cell_type")),
                clean_text("".join(c.get("source") or ""), 100_000),
                list(pictures_of(c)),
            )
            for c in work.notebook.saved_cells
        ] or [("code", clean_text(cell.source, 100_000), []) for cell in work.cells]
        own = {
            n: data
            for n, data in work.companions.items()
            if n not in desk().assignment.public_files
        }
        modules = (f"# {n}\n{own[n].decode(errors='replace')}" for n in own if n.endswith(".py"))
        return cells + [("code", clean_text(module, 100_000), []) for module in modules]
    return []


@pages.get("/upload")
def upload() -> Response:
    """The files of one upload, as a download."""
    with desk().reading():
        person, number = (
            desk().person(request.args.get("key", 0, int)),
            request.args.get("n", 0, int),
        )
        for kept in desk().standings.uploads[person.key]:
            if kept.number == number and (path := desk().record.files.path(kept.digest)).exists():
                return send_file(
                    path.absolute(), as_attachment=True, download_name=f"upload-{number}.zip"
                )
    raise NotFound


@pages.post("/score")
def score() -> Response:
    """Set a score by hand, or give it back to the grader."""
    with desk().changing():
        person, name = desk().person(request.form.get("key", 0, int)), typed("question")
        scored, summary = desk().assignment.scored, desk().publisher.summaries[person.key]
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
        desk().add(
            [Override(person.key, name, points, typed("reason"), summary.upload)], reviewer()
        )
    return go("student", f"The score of {name} is saved.", key=person.key)


@pages.post("/extension")
def extension() -> Response:
    """Grant an extension, or take one back."""
    with desk().changing():
        person, text = (
            desk().person(request.form.get("key", 0, int)),
            " ".join(typed("until").split()),
        )
        if not desk().publisher.terms.policy.due:
            raise Refusal("This assignment has no due time to extend. Give it one in a policy.")
        try:
            if text:
                desk().publisher.terms.extension(text)
        except (OverflowError, ValueError) as problem:
            raise Refusal(f"{text!r} {problem}.") from None
        desk().add([Decision("extension", person.key, text=text)], reviewer())
    return go(
        "student",
        "The extension is saved." if text else "The extension is taken back.",
        key=person.key,
    )


@pages.post("/replace")
def replace_upload() -> Response:
    """Grade another file as this student's."""
    with desk().reading():
        person = desk().person(request.form.get("key", 0, int))
    if not (file := request.files.get("file")):
        raise Refusal("Choose a file first.")
    desk().replace_upload(person, file, reviewer())
    return go("student", "The new upload is graded, and counts.", key=person.key)


@pages.post("/settle")
def settle() -> Response:
    """Take a student out of the queue, with their scores as they are."""
    with desk().changing():
        person = desk().person(request.form.get("key", 0, int))
        summary = desk().publisher.summaries[person.key]
        if typed("seen") != summary.upload:
            raise Refusal("Another upload has arrived since. Look at it first.")
        subjects = (settled_as(summary.upload, flag) for flag in summary.flags)
        desk().add([Decision("settled", person.key, subject=s) for s in subjects], reviewer())
    return go("queue", f"{person.student} is settled.")
