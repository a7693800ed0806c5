"""The process that runs a student's notebook. It is told inputs, and never an expected value.

Messages are lines of JSON. The supervisor sends a job, then batches of calls. The worker
sends `facts`, a `step` before each statement, `ready`, and then `seen` for each call.
"""

import mmap
import os
import random
import sys
import traceback
from os import _exit, write
from pathlib import Path
from typing import Any, NoReturn

import numpy as np

from .cells import Cell
from .frozen import Call
from .kinds import kind_from_json
from .observe import Printed, Subject, observe
from .plain import Odd, decode, encode
from .replies import MAX_REPLY_BYTES
from .session import Session
from .shell import Shell, start_shell

HEADROOM_BYTES = 48 << 20
"""What the cells must leave free. The cases may then use two thirds of it."""
is_serving = False
"""Released set-up cells look here, and do nothing in a worker."""


class _Worker:
    def __init__(self, incoming: int, outgoing: int) -> None:
        self._incoming, self._outgoing = open(incoming, "rb"), outgoing  # noqa: SIM115
        self._skip: set[tuple[int, int]] = set()

    def send(self, **message: object) -> None:
        self._write(encode(message))

    def _write(self, line: bytes) -> None:
        data = line + b"\n"
        while data:
            data = data[write(self._outgoing, data) :]

    def announce(self, cell: int, index: int, text: str) -> bool:
        if (cell, index) in self._skip:
            return False
        self.send(step=[cell, index, text[:80]])
        return True

    def demand_headroom(self, size: int = HEADROOM_BYTES) -> None:
        """Blame the step that used up memory or descriptors, even if it caught the error."""
        try:
            mmap.mmap(-1, size, access=mmap.ACCESS_COPY).close()  # a shared map is slower
        except (OSError, MemoryError):
            self.give_up("memory")
        try:
            os.close(os.dup(self._outgoing))
        except OSError:
            self.give_up("resources")

    def give_up(self, fault: str) -> NoReturn:
        write(self._outgoing, b'{"fault": "%b"}\n' % fault.encode())
        _exit(1)

    def serve(self, shell: Shell) -> None:
        job = decode(self._incoming.readline())
        self._skip = {(cell, index) for cell, index in job["skip"]}
        _seed_randomness()
        libraries = tuple(job["libraries"])
        subjects = {
            name: Subject(
                name, kind_from_json(q["kind"], job["kinds_source"]), tuple(q["bans"]), libraries
            )
            for name, q in job["questions"].items()
        }
        stubs = {name: question["stub"] for name, question in job["questions"].items()}
        session = Session(shell, stubs, job["imports"], self)
        source = session.read([Cell(**cell) for cell in job["cells"]], libraries)
        self.send(
            facts={name: source.facts(name, subject.bans) for name, subject in subjects.items()}
        )
        session.run(source, job["definitions_only"])
        self.send(ready=list(session.errors.values()))
        for batch in self._incoming:
            for name, call in decode(batch):
                self._observe(subjects[name], Call(**call), session.namespace)

    def _observe(self, subject: Subject, call: Call, namespace: dict[str, Any]) -> None:
        seen = observe(subject, call, namespace)
        if seen.fault == "memory":
            self.give_up("memory")
        self.demand_headroom(HEADROOM_BYTES // 3)
        reply = encode({"seen": {field: value for field, value in vars(seen).items() if value}})
        if len(reply) >= MAX_REPLY_BYTES:
            reply = encode({"seen": {"parts": dict.fromkeys(seen.parts, Odd("far too large"))}})
        self._write(reply)


def serve(shell: Shell, incoming: int, outgoing: int) -> NoReturn:
    global is_serving
    is_serving = True
    sys.stdout = sys.stderr = Printed()
    worker = _Worker(incoming, outgoing)
    try:
        worker.serve(shell)
    except MemoryError:
        worker.give_up("memory")
    except BaseException:
        worker.send(failure=traceback.format_exc()[-1500:])
    finally:
        _exit(0)


def _seed_randomness() -> None:
    """The same submission gets the same score, even where it draws unseeded numbers."""
    random.seed(0)
    np.random.seed(0)
    vars(np.random.bit_generator)["randbits"] = random.Random(0).getrandbits


def limit_memory(megabytes: int) -> None:
    """Allow this much beyond what the process holds now. Only Linux enforces such a limit."""
    if sys.platform == "linux":
        import resource

        held = int(Path("/proc/self/statm").read_text().split()[0]) * mmap.PAGESIZE
        limit = held + (megabytes << 20)
        hard = resource.getrlimit(resource.RLIMIT_AS)[1]
        limit = limit if hard == resource.RLIM_INFINITY else min(limit, hard)
        resource.setrlimit(resource.RLIMIT_AS, (limit, limit))


def silence_standard_streams() -> None:
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in range(3):
        os.dup2(nowhere, stream)
    os.close(nowhere)


def main(memory_mb: int) -> NoReturn:
    """Serve on the standard streams, as the student's final check does."""
    incoming, outgoing = os.dup(0), os.dup(1)
    silence_standard_streams()
    shell = start_shell()
    limit_memory(memory_mb)
    serve(shell, incoming, outgoing)
