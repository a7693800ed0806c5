"""The pages for marking written answers, and for naming wrong answers that agree."""

from itertools import islice

from flask import Blueprint, abort, request, session
from werkzeug import Response

from fitgrade.classroom.record.decisions import Decision
from fitgrade.classroom.reports.report import commonest
from fitgrade.classroom.reports.tally import Row
from fitgrade.review.desk import Refusal
from fitgrade.review.marking import Marking
from fitgrade.review.requests import (
    browser_id,
    desk,
    folder_name,
    go,
    office,
    render,
    reviewer,
    typed,
    typed_points,
)

pages = Blueprint("marking", __name__)

_GROUPS_SHOWN = 40


def _marking() -> Marking:
    names = [name for name in desk().assignment.written if name in desk().assignment.scored]
    name = request.values.get("question") or next(iter(names), "")
    if name not in names:
        abort(404)
    return office().markings.setdefault((folder_name(), name), Marking(desk(), name))


@pages.get("/marking")
def marking() -> str:
    """One answer beside the prompt, the model answer and the rubric."""
    with desk().reading():
        assignment = desk().assignment
        names = [name for name in assignment.written if name in assignment.scored]
        if not names:
            return render("marking", names=names)
        work = _marking()
        groups, question = work.groups(), assignment.written[work.question]
        group = groups.get(request.args.get("answer", ""))
        group = group or work.next_for(browser_id(), groups, request.args.get("after", ""))
        shown: dict[str, object] = {}
        if group:
            work.reserve(browser_id(), group)
            first, order = (group.unmarked or group.people)[0], list(groups)
            place, draft = order.index(group.digest), session.pop("draft", None)
            mark = None if group.unmarked else work.latest(first)
            shown = {
                "answer": desk().record.written(desk().publisher.summaries[first].upload)[
                    work.question
                ],
                "mark": mark and desk().standings.decisions.with_rubric(mark, assignment),
                "form": draft
                or {
                    "items": mark.items if mark else (),
                    "points": mark and mark.score,
                    "comment": mark.reason if mark else "",
                },
                "version": repr(work.version(group)),
                "people": [desk().person(key) for key in (group.unmarked or group.people)[:20]],
                "neighbours": (order[place - 1], order[(place + 1) % len(order)]),
            }
        return render(
            "marking",
            names=names,
            question=question,
            prompt="\n\n".join(assignment.prose[question.start : question.end]),
            rubric=desk().standings.decisions.rubric(work.question),
            group=group,
            first_answer=next(iter(groups), ""),
            total=sum(len(found.people) for found in groups.values()),
            left=sum(len(found.unmarked) for found in groups.values()),
            shows_names=session.get("names"),
            **shown,
        )


@pages.post("/mark")
def mark() -> Response:
    """Save a mark or a rubric item, or undo the last mark."""
    with desk().changing():
        work, action, digest = _marking(), typed("action"), typed("answer")
        most, here = desk().assignment.written[work.question].points, {"question": work.question}
        if action == "undo":
            return go(
                "marking",
                "Your last mark is undone.",
                answer=work.undo(browser_id(), reviewer()),
                **here,
            )
        known = desk().standings.decisions.rubric(work.question)
        items = [id for id in request.form.getlist("item") if id in known]
        if action == "names":
            session["names"] = not session.get("names")
        elif action.startswith("item"):
            id = action.removeprefix("item")
            text, points = typed(f"text{id}"), typed_points(f"points{id}", -most, most)
            if not text or points is None or (id and id not in known):
                raise Refusal("A rubric item needs its words and its points.")
            items += [work.save_item(reviewer(), id, text, points)] * (not id)
        else:
            points = {"zero": 0.0, "full": most}.get(action, typed_points("own", -most, most))
            items = items if action == "save" else []
            if points is None and not items:
                raise Refusal("Choose a rubric item, or give points. Nothing was saved.")
            seen = request.form.get("version", 0.0, float)
            work.mark(
                browser_id(), reviewer(), digest, seen, items, points or 0.0, typed("comment")
            )
            return go("marking", after=digest, **here)
        session["draft"] = {
            "items": items,
            "points": typed("own")[:20],
            "comment": typed("comment")[:1500],
        }
    return go("marking", answer=digest, **here)


def _agreeing() -> dict[tuple[str, str], list[Row]]:
    groups: dict[tuple[str, str], list[Row]] = {}
    for row in desk().rows:
        for miss in row[1].misses:
            if miss.signature:
                groups.setdefault((miss.question, miss.signature), []).append(row)
    return groups


@pages.get("/wrong")
def wrong_answers() -> str:
    """The wrong answers that agree, and that match no mistake of the author's."""
    with desk().reading():
        groups = {key: rows for key, rows in _agreeing().items() if len(rows) > 1}
        named = {(d.question, d.subject): d for d in desk().standings.decisions.of("wrong answer")}
        start = max(0, request.args.get("start", 0, int))
        found = islice(
            commonest(groups, desk().record, desk().assignment), start, start + _GROUPS_SHOWN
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
    with desk().changing():
        question, signature = typed("question"), typed("signature")
        if not (rows := _agreeing().get((question, signature))):
            raise Refusal("Nobody has that answer any more.")
        points = typed_points("points", 0, desk().assignment.questions[question].points)
        if not typed("name") and (typed("comment") or points is not None):
            raise Refusal("Give the mistake a name too. Nothing was saved.")
        decision = Decision(
            "wrong answer", 0, question, signature, typed("name"), typed("comment"), points
        )
        desk().add([decision], reviewer())
        desk().refresh([person.key for person, _ in rows])
    return go("wrong", f"That is saved for {len(rows)} students.")
