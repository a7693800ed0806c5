"""The warm parent: a fresh interpreter that imports the libraries once, then forks workers.

It never opens the zip or a submission, and it has none of the grader's memory or environment.
"""

import gc
import json
import os
import signal
import socket
import sys
import tempfile
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from fitgrade.runtime import worker
from fitgrade.runtime.execution.ban_watch import MODULES
from fitgrade.runtime.execution.local_worker import WORKER_ENVIRONMENT
from fitgrade.runtime.execution.replies import Failed, encode_reply
from fitgrade.runtime.execution.shell import Shell, start_shell
from fitgrade.runtime.loader import Loader
from fitgrade.sandbox.confine import Confinement
from fitgrade.sandbox.outline import PublicOutline
from fitgrade.sandbox.practice import practise_on_stubs, practise_with_libraries
from fitgrade.sandbox.scratch import remove_tree

CHANNEL = 3


def main() -> None:
    """Read the plan from standard input, warm up, and serve each slot from a process of its own."""
    plan = json.loads(sys.stdin.readline())
    shell = start_shell()
    practise_with_libraries(shell)
    statements, outline = json.loads(sys.stdin.readline() or "[[], null]")
    for statement in statements:
        with suppress(Exception):  # a worker runs it again, and reports the failure
            exec(statement, {})
    MODULES.build()
    if outline:
        practise_on_stubs(shell, Loader().load(PublicOutline, outline))
    confine = Confinement(plan["mode"], plan["trees"], plan["readable"], plan["jail"]).apply
    # A module found in a folder that workers cannot read would hide the one that they can.
    sys.path[:] = [p for p in sys.path if any(map(Path(p).is_relative_to, plan["trees"]))]
    os.environ.clear()
    gc.freeze()  # or each worker's first collection would copy every page
    gc.enable()  # off since the start, as imports leave little garbage
    first, *others = plan["slots"]
    mine = next((slot for slot in others if os.fork() == 0), first)
    for slot in plan["slots"]:
        if slot != mine:
            os.close(slot)
    with suppress(ConnectionError):
        _serve_slot(socket.socket(fileno=mine), shell, confine)
    if mine == first:  # tidy up, even where the grader was killed and could not
        for _ in others:
            os.wait()
        remove_tree(Path(plan["work"]))
    os._exit(0)


def _serve_slot(slot: socket.socket, shell: Shell, confine: Callable[[Path], None]) -> None:
    """Fork one worker at a time. It is killed when the grader says so, or goes away."""
    while True:
        request, channels, _, _ = socket.recv_fds(slot, 4096, 1)
        if not request:
            return
        pid = os.fork()
        if pid == 0:
            slot.detach()
            _become_worker(shell, confine, channels[0], **json.loads(request))
        os.close(channels[0])
        status = None
        try:
            slot.sendall(b"%d" % pid)
            if slot.recv(1) == b"?":  # its stream ended: see whether it died by another's hand
                status = _await_exit(pid)
        finally:
            with suppress(OSError):
                os.killpg(pid, signal.SIGKILL)
            if status is None:
                os.kill(pid, signal.SIGKILL)
                os.waitpid(pid, 0)
        slot.sendall(b"%d" % (status or 0))


def _await_exit(pid: int) -> int | None:
    for _ in range(200):
        found, status = os.waitpid(pid, os.WNOHANG)
        if found:
            return os.waitstatus_to_exitcode(status)
        time.sleep(0.001)
    return None


def _become_worker(
    shell: Shell, confine: Callable[[Path], None], channel: int, scratch: str, memory_mb: int
) -> NoReturn:
    try:
        os.setpgid(0, 0)
        channel = os.dup2(channel, CHANNEL)
        os.closerange(CHANNEL + 1, 4096)
        worker.silence_standard_streams()
        os.chdir(scratch)
        worker.limit_memory(memory_mb)
        confine(Path("../../public"))
        here = tempfile.tempdir = os.getcwd()  # a chroot has changed it
        os.environ.update(WORKER_ENVIRONMENT, HOME=here, TMPDIR=here)
        sys.dont_write_bytecode = True
        # As in Jupyter, the student's modules come after the standard library's.
        at = next((i for i, p in enumerate(sys.path) if p.endswith("-packages")), len(sys.path))
        sys.path[at:at] = [os.path.abspath("../../public"), here]
    except BaseException:
        os.write(channel, encode_reply(Failed(traceback.format_exc())))
        os._exit(1)
    worker.serve(shell, channel, channel)
