"""The grader's side of the sandbox: start the warm parent, and get workers from it."""

import compileall
import json
import os
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from ..runtime.frozen import FitgradeError
from ..runtime.local_worker import WORKER_ENVIRONMENT, write_files
from ..runtime.replay import TICK, GraderError
from .policy import Mode, available_mode, build_jail, library_trees, python_trees, without
from .scratch import is_overfull, remove_tree

MAX_THREADS = 32
_PATIENCE = 120.0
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

WAYS_FORWARD = (
    "Grade on Linux 5.13 or newer (on Windows, in WSL 2), as root in a Linux container, or on "
    "Gradescope. If you trust every submission with all of your files, pass --no-sandbox."
)


class Sandbox(ExitStack):
    """A warm parent with one lane per job. It warms up while the caller does other things."""

    def __init__(
        self, lanes: int, secrets: Sequence[Path], confined: bool, jail: Path | None = None
    ) -> None:
        super().__init__()
        self.mode: Mode = "none"
        if confined:
            self.mode, reason = available_mode()
            if self.mode == "none":
                raise FitgradeError(
                    f"Student code cannot be confined here: {reason}. {WAYS_FORWARD}"
                )
        self.secrets = [secret.resolve() for secret in secrets]
        is_jailed = self.mode == "user"
        self.work = Path(tempfile.mkdtemp(prefix="fitgrade-", dir=jail if is_jailed else None))
        self.callback(remove_tree, self.work)
        pairs = [socket.socketpair() for _ in range(lanes)]
        trees = [*python_trees(), *library_trees()]
        self._start(
            {
                "mode": self.mode,
                "lanes": [theirs.fileno() for _, theirs in pairs],
                "trees": [str(tree) for tree in trees if tree.is_dir()],
                "readable": list(map(str, without(trees, self.secrets))),
                "work": str(self.work),
                "jail": str(jail or self.work),
            },
            [theirs for _, theirs in pairs],
        )
        self.lanes = [Lane(self.enter_context(ours), self.work) for ours, _ in pairs]
        if is_jailed and not jail:
            build_jail(self.work, without(python_trees(), self.secrets))
        for folder in (self.work, self.work / "scratch"):
            folder.mkdir(exist_ok=True)
            folder.chmod(0o711 if is_jailed else 0o700)

    def _start(self, plan: dict[str, object], ends: list[socket.socket]) -> None:
        inherited = {name: os.environ[name] for name in _INHERITED if name in os.environ}
        # The grader's own import path, less the folder that it was started in.
        path = [entry for entry in sys.path[1:] if entry] + [str(Path(__file__).parents[2])]
        start = f"import sys; sys.path[:] = {path!r}\n"
        start += f"from {__package__}.warm_parent import main; main()"
        process = subprocess.Popen(
            [sys.executable, "-c", start],
            cwd="/",
            env=inherited | WORKER_ENVIRONMENT,
            stdin=subprocess.PIPE,
            pass_fds=[end.fileno() for end in ends],
            start_new_session=True,  # Ctrl-C is for the grader, which then closes the lanes
        )
        self.callback(_await, process)
        for end in ends:
            end.close()
        assert process.stdin
        with process.stdin:
            process.stdin.write(json.dumps(plan).encode())

    def publish(self, files: Mapping[str, bytes]) -> None:
        """Lay out the assignment's public files, which every worker may read."""
        public = self.work / "public"
        public.mkdir()
        write_files(public, files)
        compileall.compile_dir(public, quiet=2)
        for path in (public, *public.rglob("*")):
            path.chmod(0o755)


def _await(process: "subprocess.Popen[bytes]") -> None:
    try:
        process.wait(2)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()


class Lane:
    """Gives one worker at a time, each in a new scratch folder."""

    def __init__(self, control: socket.socket, work: Path) -> None:
        control.settimeout(_PATIENCE)
        self._control, self._work = control, work

    @contextmanager
    def worker(self, files: Mapping[str, bytes], memory_mb: int) -> Iterator["ForkedWorker"]:
        scratch = Path(tempfile.mkdtemp(dir=self._work / "scratch"))
        ours, theirs = socket.socketpair()
        try:
            self._furnish(scratch, files)
            with theirs:
                request = json.dumps({"scratch": str(scratch), "memory_mb": memory_mb}).encode()
                worker = ForkedWorker(self._ask(request, [theirs.fileno()]), ours, scratch)
            try:
                yield worker
            finally:
                status = self._ask(b"?" if worker.has_hung_up else b"!")
            # A confined worker cannot signal, not even itself.
            if -status in (signal.SIGKILL, signal.SIGTERM):
                raise GraderError("The worker was killed from outside. Is memory short?")
        finally:
            ours.close()
            remove_tree(scratch)

    def _furnish(self, scratch: Path, files: Mapping[str, bytes]) -> None:
        public = set(os.listdir(self._work / "public")) - {"__pycache__"}
        for name in public:
            os.symlink(f"../../public/{name}", scratch / name)
        write_files(
            scratch, {n: data for n, data in files.items() if n.partition("/")[0] not in public}
        )

    def _ask(self, request: bytes, descriptors: Sequence[int] = ()) -> int:
        try:
            if descriptors:
                socket.send_fds(self._control, [request], descriptors)
            else:
                self._control.sendall(request)
            return int(self._control.recv(32))
        except (OSError, ValueError) as error:
            raise GraderError("The process that starts workers has stopped.") from error


class ForkedWorker:
    def __init__(self, pid: int, channel: socket.socket, scratch: Path) -> None:
        self.has_hung_up = False
        self._pid, self._channel, self._scratch = pid, channel, scratch
        self._cpu, self._sampled_at, self._threads = 0.0, time.monotonic(), 1

    def send(self, data: bytes) -> None:
        self._channel.settimeout(_PATIENCE / 4)
        try:
            self._channel.sendall(data)
        except OSError:
            self.has_hung_up = True
            raise

    def receive(self, timeout: float) -> bytes | None:
        if self._channel.gettimeout() != timeout:
            self._channel.settimeout(timeout)
        try:
            data = self._channel.recv(1 << 16)
        except TimeoutError:
            return None
        except OSError:
            data = b""
        self.has_hung_up = not data
        return data

    def charge(self) -> float:
        """CPU time, or wall time while it sleeps. Waiting for a busy machine's CPU is free."""
        before, self._sampled_at = self._sampled_at, time.monotonic()
        elapsed = min(self._sampled_at - before, 3 * TICK)  # the grader itself may have been paused
        try:
            fields = Path(f"/proc/{self._pid}/stat").read_bytes().rpartition(b")")[2].split()
        except OSError:
            return elapsed  # not Linux
        cpu = (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")
        used, self._cpu, self._threads = cpu - self._cpu, cpu, int(fields[17])
        return used if fields[0] in (b"R", b"D") else max(used, elapsed)

    def is_hogging(self) -> bool:
        return self._threads > MAX_THREADS or is_overfull(self._scratch)
