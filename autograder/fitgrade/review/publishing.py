"""Bring a folder's class files up to date after reviewers' changes, in a process of its own."""

import subprocess
import sys
import threading
from pathlib import Path

from fitgrade.classroom.run.folder import locked_record, open_publisher, require_autograder
from fitgrade.runtime.errors import FitgradeError

_QUIET_SECONDS = 2


class BackgroundPublishing:
    """Writes the class files once changes pause, so that saving a mark does not wait for them."""

    def __init__(self, root: Path) -> None:
        self._root, self._lock = root, threading.Lock()
        self._timer: threading.Timer | None = None

    def soon(self) -> None:
        """Publish after a pause, and again later if `fitgrade grade` has the folder then."""
        if self._timer:
            self._timer.cancel()
        self._timer = threading.Timer(_QUIET_SECONDS, self._try)
        self._timer.daemon = True
        self._timer.start()

    def _try(self) -> None:
        if "Another run" in self.now():
            self.soon()

    def now(self) -> str:
        """Publish, and return why that failed, if it did."""
        with self._lock:
            command = [sys.executable, "-m", __name__, str(self._root)]
            done = subprocess.run(command, capture_output=True, text=True, errors="replace")
        return done.stderr.strip() if done.returncode else ""


def _publish(root: Path) -> None:
    try:
        with locked_record(root, is_brief=True) as record:
            open_publisher(record, require_autograder(record)).finish()
    except FitgradeError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    _publish(Path(sys.argv[1]))
