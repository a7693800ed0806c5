"""The `review` command."""

import logging
import os
import secrets
import webbrowser
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import click
from waitress.server import create_server

from fitgrade.cli.records import user_name
from fitgrade.review.app import create_app, open_folders


def serve_review(
    root: Path, earlier: Sequence[Path], port: int, hosts: Sequence[str], opens_browser: bool
) -> None:
    """Serve the review app on the loopback address, until it is interrupted."""
    state, token = open_folders(root, earlier, user_name()), secrets.token_urlsafe(24)
    prefix = os.environ.get("JUPYTERHUB_SERVICE_PREFIX")
    app = create_app(state, token, bool(prefix), hosts)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # it warns of every short wait
    server = create_server(app, host="127.0.0.1", port=port, threads=8)
    port = server.effective_port  # type: ignore[union-attr]
    address = f"http://127.0.0.1:{port}/?token={token}"
    click.echo(f"Review at {address}")
    if prefix:
        click.echo(
            f"On JupyterHub, add this to the hub's address: {prefix}proxy/{port}/?token={token}"
        )
    click.echo("Every change is saved at once. Ctrl-C stops the app.")
    for folder in state.folders.values():
        folder.publishing.soon()  # the last server may have been killed before it wrote the files
    if opens_browser:
        webbrowser.open(address)
    with suppress(KeyboardInterrupt):
        server.run()
    for folder in state.folders.values():
        folder.publishing.now()
