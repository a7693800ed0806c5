"""Let in only the browser that was given the token, and only requests from the app's own pages."""

import secrets
from collections.abc import Collection
from urllib.parse import urlencode, urlsplit

from flask import Flask, abort, redirect, request
from werkzeug import Response

_LOOPBACK = {"127.0.0.1", "localhost", "::1"}
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src data:; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def guard(app: Flask, token: str, is_on_a_hub: bool, hosts: Collection[str]) -> None:
    """Make every request to an app need the token. `hosts` are names beside the loopback ones."""
    cookie = f"fitgrade-{secrets.token_hex(4)}"  # cookies are shared between ports

    @app.before_request
    def check() -> Response | None:
        # JupyterHub's proxy passes the hub's own name on, and says that it has done so.
        is_proxied = is_on_a_hub and "X-Forwarded-Context" in request.headers
        if urlsplit(f"//{request.host}").hostname not in {*_LOOPBACK, *hosts} and not is_proxied:
            abort(403, "This address is not the app's. Behind a proxy, start it with --host NAME.")
        given = request.args.get("token") or request.cookies.get(cookie, "")
        if not secrets.compare_digest(given.encode(), token.encode()):
            abort(403, "Open the whole address that `fitgrade review` printed, with its token.")
        if request.method not in ("GET", "HEAD"):
            if urlsplit(request.origin or "").netloc != request.host:
                abort(403, "A change must come from the app's own pages.")
        elif "token" in request.args:  # take it out of the address, and so out of the history
            rest = urlencode([pair for pair in request.args.items() if pair[0] != "token"])
            response = redirect(f"./{request.path.lstrip('/')}?{rest}")
            # Without a path, the cookie gets the one under which a proxy serves the app.
            response.set_cookie(cookie, token, httponly=True, samesite="Lax", path=None)
            return response
        return None

    @app.after_request
    def restrict(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response
