"""Ask the notebook's front end for what a kernel cannot do: save, show progress, download."""

import dis
import json
import os
import secrets
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from types import FrameType
from typing import Any

_SAVE = """// {token}
if (window.Jupyter?.notebook) Jupyter.notebook.save_notebook();
else {{
    const key = navigator.platform.includes("Mac") ? "metaKey" : "ctrlKey";
    const press = {{key: "s", code: "KeyS", keyCode: 83, [key]: true, bubbles: true}};
    setTimeout(() => document.body.dispatchEvent(new KeyboardEvent("keydown", press)), 50);
}}"""
_SECONDS_TO_SAVE = 5
_SECONDS_FOR_COLAB = 60


def current_shell() -> Any:
    """The running IPython shell, if any. Graders import this module, and do not load IPython."""
    return sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None


def has_front_end() -> bool:
    """Whether this is a notebook's kernel, and not a terminal or a script."""
    return hasattr(current_shell(), "kernel")


def _display(content: object, **options: bool) -> Any:
    return sys.modules["IPython"].display.display(content, **options)


def show_if_discarded(result: object, caller: FrameType) -> None:
    """Show a result that its caller drops, as a line above the last of a cell does."""
    following = (i for i in dis.get_instructions(caller.f_code) if i.offset > caller.f_lasti)
    if has_front_end() and getattr(next(following, None), "opname", "") == "POP_TOP":
        _display(result)


@contextmanager
def progress_line() -> Iterator[Callable[[str], None]]:
    """A line of text that can be replaced, and that goes away at the end."""
    last = ""
    handle = _display({"text/plain": last}, raw=True, display_id=True) if has_front_end() else None

    def show(text: str) -> None:
        nonlocal last
        if handle and text != last:
            last = text
            handle.update({"text/plain": text}, raw=True)

    try:
        yield show
    finally:
        show("")


def save_open_notebook(folder: Path) -> Path | None:
    """Have Jupyter save this notebook, and give its file. Other front ends give None.

    The request is itself an output with a random token, so the file that holds the token is this
    notebook as the student sees it, whatever it has been renamed to.
    """
    if not has_front_end():
        return None
    token, asked_at = secrets.token_hex(8), time.time()
    request = {"application/javascript": _SAVE.format(token=token), "text/plain": "Saving..."}
    handle = _display(request, raw=True, display_id=True)
    patience = _SECONDS_TO_SAVE if os.getenv("JPY_SESSION_NAME") else 0.5
    try:
        while time.time() < asked_at + patience:
            time.sleep(0.1)
            for path in folder.glob("[!.]*.ipynb"):
                with suppress(OSError, ValueError):  # it may be half written
                    # A file server's clock may be somewhat behind this machine's.
                    if (
                        path.stat().st_mtime > asked_at - 600
                        and token.encode() in path.read_bytes()
                    ):
                        json.loads(path.read_bytes())
                        return path
        return None
    finally:
        handle.update({"text/plain": ""}, raw=True)


def is_colab() -> bool:
    """Whether the notebook is open in Google Colab."""
    return "google.colab" in sys.modules


def colab_notebook() -> bytes | None:
    """The open notebook with its unsaved edits, where Colab hands it over."""
    with suppress(Exception):  # the call is private, and may give None or raise anything
        from google.colab import _message

        reply = _message.blocking_request("get_ipynb", timeout_sec=_SECONDS_FOR_COLAB)
        return json.dumps(reply["ipynb"]).encode()
    return None


def colab_download(path: Path) -> None:
    """Have the browser download a file. It also stays in Colab's file pane."""
    with suppress(Exception):
        from google.colab import files

        files.download(str(path))
