"""Get workers from the warm parent, talk to them, and measure what they use."""

import json
import os
import signal
import socket
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Protocol

from fitgrade.runtime.errors import GraderError
from fitgrade.runtime.execution.job import WorkerJob
from fitgrade.runtime.execution.local_worker import local_worker, without_clashes, write_files
from fitgrade.runtime.execution.supervisor import TICK, Plan, ReplayResult, replay
from fitgrade.runtime.source.cells import Cell
from fitgrade.sandbox.interpreter import Interpreter
from fitgrade.sandbox.scratch import is_overfull, remove_tree
from fitgrade.sandbox.shortages import blame_the_machine, is_disk_full

MAX_THREADS = 32
_PATIENCE = 120.0


class WorkerSlot(Protocol):
    """A place for one worker at a time, each in a new scratch folder. There is one per job."""

    def run(
        self, job: WorkerJob, cells: Sequence[Cell], files: Mapping[str, bytes], plan: Plan
    ) -> ReplayResult:
        """Observe a notebook's cases, with these files beside it."""


class FreshSlot:
    """A slot without confinement. Each worker starts anew, as on macOS a fork can crash."""

    def __init__(self, public: Mapping[str, bytes], python: Interpreter) -> None:
        self._public, self._python = public, python

    def run(
        self, job: WorkerJob, cells: Sequence[Cell], files: Mapping[str, bytes], plan: Plan
    ) -> ReplayResult:
        """Observe a notebook's cases, with these files beside it."""
        memory_mb = job.assignment.settings.limits.memory_mb
        python = self._python.executable, self._python.framework
        return replay(
            job, cells, partial(local_worker, self._public, files, memory_mb, *python), plan
        )


@dataclass
class PublicFiles:
    """The released files that lie in each worker's folder, by their paths."""

    linked: list[str] = field(default_factory=list)
    copied: dict[str, bytes] = field(default_factory=dict)


class ForkedSlot:
    """A slot whose workers the warm parent forks and confines."""

    def __init__(self, control: socket.socket, work: Path, public: PublicFiles) -> None:
        control.settimeout(_PATIENCE)
        self._control, self._work, self._public = control, work, public

    def run(
        self,
        job: WorkerJob,
        cells: Sequence[Cell],
        files: Mapping[str, bytes],
        plan: Plan,
    ) -> ReplayResult:
        """Observe a notebook's cases, with these files beside it."""
        memory_mb = job.assignment.settings.limits.memory_mb
        replayed = replay(job, cells, partial(self.worker, files, memory_mb), plan)
        blame_the_machine(replayed, self._work, memory_mb)
        return replayed

    @contextmanager
    def worker(self, files: Mapping[str, bytes], memory_mb: int) -> Iterator["ForkedWorker"]:
        """A new worker with these files beside it. Leaving the context kills it."""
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
            if is_disk_full(scratch) and not is_overfull(scratch):
                raise GraderError(f"The temporary disk, which holds {self._work.parent}, is full.")
        finally:
            ours.close()
            remove_tree(scratch)

    def _furnish(self, scratch: Path, files: Mapping[str, bytes]) -> None:
        linked, copied = self._public.linked, self._public.copied
        for name in linked:  # file by file, so that the folders are the worker's own
            if depth := name.count("/"):
                (scratch / name).parent.mkdir(parents=True, exist_ok=True)
            os.symlink(f"{'../' * (2 + depth)}public/{name}", scratch / name)
        write_files(scratch, without_clashes(files, [*linked, *copied]) | copied)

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
    """The supervisor's side of a worker that the warm parent has forked."""

    def __init__(self, pid: int, channel: socket.socket, scratch: Path) -> None:
        self.has_hung_up = False
        self._pid, self._channel, self._scratch = pid, channel, scratch
        self._cpu, self._sampled_at, self._threads = 0.0, time.monotonic(), 1

    def send(self, data: bytes) -> None:
        """Send bytes. This raises OSError where the worker does not take them."""
        self._channel.settimeout(_PATIENCE / 4)
        try:
            self._channel.sendall(data)
        except OSError:
            self.has_hung_up = True
            raise

    def receive(self, timeout: float) -> bytes | None:
        """The next bytes: None where none came in time, and empty at the end of the stream."""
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
            return elapsed  # it has just ended
        cpu = (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")
        used, self._cpu, self._threads = cpu - self._cpu, cpu, int(fields[17])
        return used if fields[0] in (b"R", b"D") else max(used, elapsed)

    def holds_too_much(self) -> bool:
        """Whether the worker has too many threads, or too much in its scratch folder."""
        return self._threads > MAX_THREADS or is_overfull(self._scratch)
