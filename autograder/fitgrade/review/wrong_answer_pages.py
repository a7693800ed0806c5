"""The pages for naming and pricing wrong answers that agree."""

from itertools import islice

from flask import Blueprint, request
from werkzeug import Response

from fitgrade.classroom.record.decisions import Decision
from fitgrade.classroom.record.overrides import EVERYONE
from fitgrade.classroom.reports.tally import Row
from fitgrade.classroom.reports.wrong_answers import wrong_answer_groups
from fitgrade.review.context import folder, go, render, reviewer, typed, typed_points
from fitgrade.review.open_folder import Refusal

pages = Blueprint("wrong_answers", __name__)
_GROUPS_SHOWN = 40


def _agreeing() -> dict[tuple[str, str], list[Row]]:
    """Who gave each unexplained wrong answer, by question and signature."""
    groups: dict[tuple[str, str], list[Row]] = {}
    for row in folder().rows:
        for miss in row[1].misses:
            if miss.signature:
                groups.setdefault((miss.question, miss.signature), []).append(row)
    return groups


@pages.get("/wrong")
def wrong_answers() -> str:
    """The wrong answers that agree, and that match no mistake of the author's."""
    with folder().reading():
        groups = {key: rows for key, rows in _agreeing().items() if len(rows) > 1}
        named = {
            (d.question, d.subject): d for d in folder().standings.decisions.of("wrong answer")
        }
        start = max(0, request.args.get("start", 0, int))
        found = islice(
            wrong_answer_groups(groups, folder().record, folder().assignment),
            start,
            start + _GROUPS_SHOWN,
        )
        return render(
            "wrong",
            items=list(found),
            named=named,
            start=start,
            count=len(groups),
            step=_GROUPS_SHOWN,
        )


@pages.post("/name")
def name_wrong_answer() -> Response:
    """Give a wrong answer a name, a comment and a price. Without a name, take them back."""
    with folder().changing():
        question, signature = typed("question"), typed("signature")
        if not (rows := _agreeing().get((question, signature))):
            raise Refusal("Nobody has that answer any more.")
        points = typed_points("points", 0, folder().assignment.questions[question].points)
        if not typed("name") and (typed("comment") or points is not None):
            raise Refusal("Give the mistake a name too. Nothing was saved.")
        decision = Decision(
            "wrong answer", EVERYONE, question, signature, typed("name"), typed("comment"), points
        )
        folder().add([decision], reviewer())
        folder().refresh([person.key for person, _ in rows])
    return go("wrong", f"That is saved for {len(rows)} students.")
