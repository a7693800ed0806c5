"""Put the review app together."""

import secrets
from collections.abc import Collection, Sequence
from pathlib import Path
from urllib.parse import urlsplit

from flask import Flask, flash, redirect, request, session
from werkzeug import Response

from fitgrade.classroom.record.record import Record
from fitgrade.grading.uploads import MAX_BYTES
from fitgrade.review import class_pages, marking_pages, student_pages, wrong_answer_pages
from fitgrade.review.context import AppState, link, typed
from fitgrade.review.guard import guard
from fitgrade.review.marking import MarkedMeanwhile
from fitgrade.review.open_folder import OpenFolder
from fitgrade.runtime.errors import FitgradeError


def grading_folders(root: Path) -> list[Path]:
    """A grading folder itself, or those in a folder of them."""
    found = [root] if Record.exists(root) else sorted(filter(Record.exists, root.glob("*")))
    if not found:
        raise FitgradeError(
            f"{root} is not a grading folder, and holds none. `fitgrade grade` makes one."
        )
    return found


def open_folders(root: Path, earlier: Sequence[Path], user: str) -> AppState:
    """Open every grading folder under `root`, with earlier terms' to compare with."""
    others = [folder for path in earlier for folder in grading_folders(path)]
    return AppState(
        {path.resolve().name: OpenFolder(path, others) for path in grading_folders(root)}, user
    )


def create_app(
    state: AppState, token: str, is_on_a_hub: bool = False, hosts: Collection[str] = ()
) -> Flask:
    """The app, which answers only requests that carry this token."""
    app = Flask(__name__)
    app.config.update(
        STATE=state,
        MAX_CONTENT_LENGTH=MAX_BYTES + (1 << 20),
        SECRET_KEY=secrets.token_bytes(),
        SESSION_COOKIE_NAME=f"fitgrade-session-{secrets.token_hex(4)}",
        SESSION_COOKIE_SAMESITE="Lax",
    )
    guard(app, token, is_on_a_hub, hosts)
    for module in (student_pages, marking_pages, wrong_answer_pages, class_pages):
        app.register_blueprint(module.pages)
    app.post("/reviewer")(_set_reviewer)
    app.register_error_handler(FitgradeError, _refuse)
    return app


def _set_reviewer() -> Response:
    session["name"] = typed("name")[:60]
    return _back()


def _refuse(error: FitgradeError) -> Response | tuple[str, int, dict[str, str]]:
    """Show why a request failed: on a page of the app, unless no page can be shown."""
    if request.method == "GET" and request.path not in ("/student", "/download"):
        return str(error), 409, {"Content-Type": "text/plain; charset=utf-8"}
    flash(str(error)[:1000], "refused")
    if request.path == "/mark":  # show the same answer, with what was typed for it
        if not isinstance(error, MarkedMeanwhile):
            marking_pages.keep_draft(request.form.getlist("item")[:50])
        return redirect(link("marking", question=typed("question"), answer=typed("answer")), 303)
    return redirect(link(""), 303) if request.path == "/student" else _back()


def _back() -> Response:
    page = urlsplit(request.referrer or "")
    return redirect(f"./{page.path.rpartition('/')[2]}?{page.query}", 303)
