"""Start the warm parent, and lay out what its workers may read."""

import compileall
import json
import os
import socket
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import asdict
from pathlib import Path

from fitgrade.runtime.errors import FitgradeError
from fitgrade.runtime.execution.local_worker import WORKER_ENVIRONMENT, write_files
from fitgrade.sandbox.interpreter import Interpreter
from fitgrade.sandbox.outline import PublicOutline
from fitgrade.sandbox.policy import ConfinementMode, available_mode, build_jail, without
from fitgrade.sandbox.scratch import remove_tree
from fitgrade.sandbox.shortages import require_temporary_space
from fitgrade.sandbox.slots import ForkedSlot, FreshSlot, PublicFiles, WorkerSlot

# Needed to find and load the libraries, and cleared before the first fork.
_INHERITED = (
    "HOME",
    "LD_LIBRARY_PATH",
    "MPLCONFIGDIR",
    "OPENBLAS_CORETYPE",
    "OPENBLAS_L2_SIZE",
    "PYTHONDONTWRITEBYTECODE",
    "PYTHONHOME",
    "PYTHONUSERBASE",
    "TMPDIR",
    "XDG_CACHE_HOME",
)

_COPIED_BYTES = 8 << 20

WAYS_FORWARD = (
    "Grade on Linux 5.13 or newer (on Windows, in WSL 2), as root in a Linux container, or on "
    "Gradescope. If you trust every submission with all of your files, pass --no-sandbox."
)


class Sandbox(ExitStack):
    """A warm parent with one slot per job. It warms up while the caller does other things."""

    def __init__(
        self,
        slots: int,
        secrets: Sequence[Path],
        confined: bool,
        jail: Path | None = None,
        python: Path | None = None,
    ) -> None:
        super().__init__()
        self.mode: ConfinementMode = "none"
        if confined:
            self.mode, reason = available_mode()
            if self.mode == "none":
                raise FitgradeError(
                    f"Student code cannot be confined here: {reason}. {WAYS_FORWARD}"
                )
        require_temporary_space()
        self.secrets = [secret.resolve() for secret in secrets]
        self._layout = PublicFiles()
        self._public: dict[str, bytes] = {}
        self.python = Interpreter.own()
        if python:
            lent = self.enter_context(tempfile.TemporaryDirectory(prefix="fitgrade-"))
            self.python = Interpreter.other(python, Path(lent))
        self.slots: list[WorkerSlot] = [FreshSlot(self._public, self.python) for _ in range(slots)]
        if confined:
            self._start_confined(slots, jail)

    def _start_confined(self, slots: int, jail: Path | None) -> None:
        is_jailed = self.mode == "user"
        self.work = Path(tempfile.mkdtemp(prefix="fitgrade-", dir=jail if is_jailed else None))
        self.callback(remove_tree, self.work)
        pairs = [socket.socketpair() for _ in range(slots)]
        trees = [*self.python.python_trees, *self.python.library_trees]
        self._start(
            {
                "mode": self.mode,
                "slots": [theirs.fileno() for _, theirs in pairs],
                "trees": [str(tree) for tree in trees if tree.is_dir()],
                "readable": list(map(str, without(trees, self.secrets))),
                "work": str(self.work),
                "jail": str(jail or self.work),
            },
            [theirs for _, theirs in pairs],
        )
        self.slots = [
            ForkedSlot(self.enter_context(ours), self.work, self._layout) for ours, _ in pairs
        ]
        if is_jailed and not jail:
            build_jail(self.work, without(self.python.python_trees, self.secrets))
        for folder in (self.work, self.work / "scratch"):
            folder.mkdir(exist_ok=True)
            folder.chmod(0o711 if is_jailed else 0o700)

    def _start(self, plan: dict[str, object], ends: list[socket.socket]) -> None:
        inherited = {name: os.environ[name] for name in _INHERITED if name in os.environ}
        start = f"import gc, sys; gc.disable(); sys.path[:] = {self.python.path!r}\n"
        start += f"from {__package__}.warm_parent import main; main()"
        process = subprocess.Popen(
            [self.python.executable, "-c", start],
            cwd="/",
            env=inherited | WORKER_ENVIRONMENT,
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            bufsize=0,
            pass_fds=[end.fileno() for end in ends],
            start_new_session=True,  # Ctrl-C is for the grader, which then closes the slots
        )
        self.callback(_await, process)
        for end in ends:
            end.close()
        assert process.stdin
        self._orders = self.enter_context(process.stdin)
        self._order(plan)

    def _order(self, message: object) -> None:
        with suppress(BrokenPipeError):  # the first request for a worker reports it
            self._orders.write(json.dumps(message).encode() + b"\n")

    def publish(
        self,
        files: Mapping[str, bytes],
        library_imports: Sequence[str],
        outline: PublicOutline,
        is_writable: bool = False,
    ) -> None:
        """Give the warm parent what is public of an assignment. It forks no worker before this.

        With `is_writable`, each worker gets the smaller files as copies of its own.
        """
        if self.mode == "none":
            self._public.update(files)
            return
        self._order([library_imports, asdict(outline)])
        self._orders.close()
        public = self.work / "public"
        public.mkdir()
        write_files(public, files)
        compileall.compile_dir(public, quiet=2)
        for path in (public, *public.rglob("*")):
            path.chmod(0o755)
        self._layout.linked, room = list(files), _COPIED_BYTES * is_writable
        for name in sorted(files, key=lambda name: len(files[name])) if is_writable else ():
            if (room := room - len(files[name]) - 4096) >= 0:
                self._layout.linked.remove(name)
                self._layout.copied[name] = files[name]


def _await(process: "subprocess.Popen[bytes]") -> None:
    try:
        process.wait(2)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()
