"""What every page needs: the request's folder, reviewer and form, and helpers to reply with.

All addresses are one level deep and relative, so the app works under any prefix.
"""

import math
import secrets
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from urllib.parse import urlencode

from flask import abort, current_app, flash, get_flashed_messages, redirect, request, session
from jinja2 import ChoiceLoader, Environment, PackageLoader
from werkzeug import Response

from fitgrade.classroom.intake.sheets import number_in
from fitgrade.classroom.reports.pages import environment
from fitgrade.classroom.reports.tables import local_time
from fitgrade.review.marking import Marking
from fitgrade.review.open_folder import OpenFolder, Refusal
from fitgrade.runtime.text import clean_text

PAGE_SIZE = 100


@dataclass
class AppState:
    """What one server holds: its grading folders by name, its user, and each question's marking."""

    folders: dict[str, OpenFolder]
    user: str
    markings: dict[tuple[str, str], Marking] = field(default_factory=dict)


def app_state() -> AppState:
    """The running server's state."""
    found: AppState = current_app.config["STATE"]
    return found


def folder_name() -> str:
    """The name of the grading folder that this request is about."""
    return request.values.get("in") or next(iter(app_state().folders))


def folder() -> OpenFolder:
    """The grading folder that this request is about."""
    return app_state().folders.get(folder_name()) or abort(404)


def reviewer() -> str:
    """The name that changes from this browser are recorded under."""
    return str(session.get("name") or app_state().user)


def browser_id() -> str:
    """A random id of this browser. Two reviewers may go by the same name."""
    return str(session.setdefault("id", secrets.token_hex(8)))


def typed(name: str) -> str:
    """A field of the form, as text."""
    return clean_text(request.form.get(name, "").replace("\r\n", "\n").strip(), 10_000)


def typed_points(name: str, least: float, most: float) -> float | None:
    """A field of the form as a number within these bounds, or None where it is empty."""
    if not (text := typed(name)):
        return None
    number = number_in(text.removeprefix("+"))
    if number is None or not math.isfinite(number) or not least <= number <= most:
        raise Refusal(f"{text!r} is not a number from {least:g} to {most:g}. Nothing was saved.")
    return number


def link(page: str, **query: object) -> str:
    """The address of a page of this folder. A value that is empty is left out."""
    given = {"in": folder_name()} | {name: value for name, value in query.items() if value}
    return f"./{page}?{urlencode(given)}"


def go(page: str, message: str = "", **query: object) -> Response:
    """Redirect the browser to a page after a change, with a message of success."""
    if message:
        flash(message, "done")
    return redirect(link(page, **query), 303)


def page_of(items: Sequence[object]) -> dict[str, object]:
    """The part of a long list that the request asks for, as templates take it."""
    start = max(0, request.args.get("start", 0, int))
    return {
        "items": items[start : start + PAGE_SIZE],
        "start": start,
        "count": len(items),
        "step": PAGE_SIZE,
    }


def render(name: str, **values: object) -> str:
    """A page of the app."""
    template = _templates().get_template(f"{name}.html")
    return template.render(
        page=name,
        folders=list(app_state().folders),
        folder=folder_name(),
        reviewer=reviewer(),
        messages=get_flashed_messages(with_categories=True),
        query=request.args,
        url=link,
        **{"assignment": folder().assignment} | values,
    )


@cache
def _templates() -> Environment:
    shared = environment()
    assert shared.loader
    templates = shared.overlay(loader=ChoiceLoader([PackageLoader(__package__), shared.loader]))
    templates.filters["time"] = lambda seconds: local_time(seconds)[:16]
    return templates
