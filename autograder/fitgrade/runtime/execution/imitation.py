"""Refuse an unconfined worker what confinement would refuse it, so that its results agree.

This protects nothing: code that wants to get around it can.
"""

import errno
import os
import sys
import tempfile
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import Any, NoReturn

from fitgrade import PACKAGE_FOLDER

_STARTS_A_PROCESS = {
    "os.exec",
    "os.fork",
    "os.posix_spawn",
    "os.spawn",
    "os.system",
    "subprocess.Popen",
}
_SYSTEM = ("/dev", "/proc", "/sys", "/usr")
"""Libraries look here on their first use, which for a confined worker is already past."""
_USES_THE_NETWORK = {"socket.connect", "socket.getaddrinfo", "socket.sendto"}


def imitate_confinement() -> None:
    """From here on, this process starts no other, and stays off the network and others' files."""
    tempfile.tempdir = os.getcwd()
    readable = [
        *sys.path,
        sys.prefix,
        sys.base_prefix,
        str(PACKAGE_FOLDER),
        os.devnull,
        *_SYSTEM,
    ]
    roots = [Path(root).resolve() for root in readable if root]

    def audit(event: str, arguments: tuple[Any, ...]) -> None:
        if event in _STARTS_A_PROCESS:
            _refuse_a_process()
        # Windows builds asyncio's socket pair over the loopback address.
        if event in _USES_THE_NETWORK and "127.0.0.1" not in repr(arguments[1:]):
            raise PermissionError(errno.EPERM, "The grader has no network")
        if event == "open" and not isinstance(arguments[0], int):
            path = Path(os.fsdecode(arguments[0])).resolve()
            if not any(map(path.is_relative_to, roots)):
                raise PermissionError(
                    errno.EACCES, "The grader has only the files beside the notebook", arguments[0]
                )

    BaseProcess.start = _refuse_a_process  # type: ignore[method-assign,assignment]
    sys.addaudithook(audit)


def _refuse_a_process(*_: object) -> NoReturn:
    raise PermissionError(errno.EPERM, "The grader does not let code start other processes")
