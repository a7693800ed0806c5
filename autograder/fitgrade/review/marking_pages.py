"""The pages for marking written answers."""

from collections.abc import Sequence

from flask import Blueprint, abort, request, session
from werkzeug import Response

from fitgrade.review.context import (
    app_state,
    browser_id,
    folder,
    folder_name,
    go,
    render,
    reviewer,
    typed,
    typed_points,
)
from fitgrade.review.marking import Group, Marking
from fitgrade.review.open_folder import Refusal

pages = Blueprint("marking", __name__)


def _questions_to_mark() -> list[str]:
    assignment = folder().assignment
    return [name for name in assignment.written if name in assignment.scored]


def keep_draft(items: Sequence[str]) -> None:
    """Keep what is in the marking form, for the next page to show again."""
    session["draft"] = {
        "items": items,
        "points": typed("own")[:20],
        "comment": typed("comment")[:1500],  # the session is a cookie, of 4 kB at most
    }


def _marking() -> Marking:
    names = _questions_to_mark()
    name = request.values.get("question") or next(iter(names), "")
    if name not in names:
        abort(404)
    return app_state().markings.setdefault((folder_name(), name), Marking(folder(), name))


@pages.get("/marking")
def marking() -> str:
    """One answer beside the prompt, the model answer and the rubric."""
    with folder().reading():
        assignment, names = folder().assignment, _questions_to_mark()
        if not names:
            return render("marking", names=names)
        work = _marking()
        groups, question = work.groups(), assignment.written[work.question]
        group = groups.get(request.args.get("answer", ""))
        group = group or work.next_for(browser_id(), groups, request.args.get("after", ""))
        if group:
            work.reserve(browser_id(), group)
        return render(
            "marking",
            names=names,
            question=question,
            prompt="\n\n".join(assignment.prose[question.start : question.end]),
            rubric=folder().standings.decisions.rubric(work.question),
            group=group,
            first_answer=next(iter(groups), ""),
            total=sum(len(found.people) for found in groups.values()),
            left=sum(len(found.unmarked) for found in groups.values()),
            shows_names=session.get("names"),
            **(_answer_values(work, group) if group else {}),
        )


def _answer_values(work: Marking, group: Group) -> dict[str, object]:
    """What the marking page shows of one answer."""
    people, order = group.unmarked or group.people, list(work.groups())
    place, upload = order.index(group.digest), folder().publisher.summaries[people[0]].upload
    mark = None if group.unmarked else work.latest(people[0])
    saved_form = {
        "items": mark.items if mark else (),
        "points": mark and mark.score,
        "comment": mark.reason if mark else "",
    }
    return {
        "answer": folder().record.written(upload)[work.question],
        "mark": mark and folder().standings.decisions.with_rubric(mark, folder().assignment),
        "form": session.pop("draft", None) or saved_form,
        "version": repr(work.version(group)),
        "people": [folder().person(key) for key in people[:20]],
        "neighbours": (order[place - 1], order[(place + 1) % len(order)]),
    }


@pages.post("/mark")
def mark() -> Response:
    """Save a mark or a rubric item, or undo the last mark."""
    with folder().changing():
        work, action, digest = _marking(), typed("action"), typed("answer")
        most, here = folder().assignment.written[work.question].points, {"question": work.question}
        if action == "undo":
            undone = work.undo(browser_id(), reviewer())
            return go("marking", "Your last mark is undone.", answer=undone, **here)
        known = folder().standings.decisions.rubric(work.question)
        items = [id for id in request.form.getlist("item") if id in known]
        if action == "names":
            session["names"] = not session.get("names")
        elif action.startswith("item"):
            id = action.removeprefix("item")
            text, points = typed(f"text{id}"), typed_points(f"points{id}", -most, most)
            if not text or points is None or (id and id not in known):
                raise Refusal("A rubric item needs its words and its points.")
            saved = work.save_item(reviewer(), id, text, points)
            if not id:
                items.append(saved)  # a new item starts out chosen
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
        keep_draft(items)
    return go("marking", answer=digest, **here)
