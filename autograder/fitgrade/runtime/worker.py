"""The process that runs a student's notebook. It is told inputs, and never an expected value.

Messages are lines of JSON. The supervisor sends a `NotebookOrder`, then batches of calls, and
`execution/replies.py` lists what the worker answers. Standalone notebooks that students already
hold look for this module by name, so it must not move.
"""

import mmap
import os
import random
import sys
import traceback
from base64 import b64decode
from os import _exit, write
from pathlib import Path
from typing import Any, NoReturn

import numpy as np

from fitgrade.runtime.execution.job import NotebookOrder
from fitgrade.runtime.execution.observe import AnswerSpec, CappedStream, Observation, observe
from fitgrade.runtime.execution.otter_session import OtterSession, otter_session
from fitgrade.runtime.execution.replies import (
    MAX_STEP_TEXT,
    Analysed,
    Failed,
    GaveUp,
    Ready,
    Reply,
    Step,
    encode_reply,
)
from fitgrade.runtime.execution.session import Session
from fitgrade.runtime.execution.shell import Shell, start_shell
from fitgrade.runtime.frozen import Call
from fitgrade.runtime.kinds.registry import kind_from_json
from fitgrade.runtime.kinds.variables import Variable
from fitgrade.runtime.loader import Loader
from fitgrade.runtime.problems import Fault
from fitgrade.runtime.serialization import decode
from fitgrade.runtime.values.model import Unsupported

HEADROOM_BYTES = 48 << 20
"""The memory that the cells must leave free. The cases may then use two thirds of it."""
is_serving = False
"""Released set-up cells look here, and do nothing in a worker."""

_read_order = Loader().reader(NotebookOrder)
# Encoded in advance, since a worker that gives up may have no memory left.
_LAST_WORDS = {fault: encode_reply(GaveUp(fault)) for fault in Fault}


class _Worker:
    """The worker's side of the conversation. It is also the `StepMonitor` of its session."""

    def __init__(self, incoming: int, outgoing: int) -> None:
        self._incoming, self._outgoing = open(incoming, "rb"), outgoing  # noqa: SIM115
        self._skip: set[tuple[int, int]] = set()

    def send(self, reply: Reply) -> None:
        """Tell the supervisor something."""
        self._write(encode_reply(reply))

    def _write(self, line: bytes) -> None:
        while line:
            line = line[write(self._outgoing, line) :]

    def announce(self, cell: int, index: int, text: str) -> bool:
        if (cell, index) in self._skip:
            return False
        self.send(Step(cell, index, text[:MAX_STEP_TEXT]))
        return True

    def demand_headroom(self, size: int = HEADROOM_BYTES) -> None:
        """Blame the step that used up memory or descriptors, even if it caught the error."""
        try:
            mmap.mmap(-1, size, access=mmap.ACCESS_COPY).close()  # a shared map is slower
        except (OSError, MemoryError):
            self.give_up(Fault.MEMORY)
        try:
            os.close(os.dup(self._outgoing))
        except OSError:
            self.give_up(Fault.RESOURCES)

    def give_up(self, fault: Fault) -> NoReturn:
        write(self._outgoing, _LAST_WORDS[fault])
        _exit(1)

    def serve(self, shell: Shell) -> None:
        """Run the notebook that the supervisor sends, then observe each call that it sends."""
        order: NotebookOrder = _read_order(decode(self._incoming.readline()))
        assignment, questions = order.assignment, order.assignment.questions
        self._skip = {(step.cell, step.index) for step in order.skip}
        self._limit = assignment.reply_limit
        for name, content in order.files.items():
            Path(name).unlink()
            Path(name).write_bytes(b64decode(content))
        _seed_randomness()
        if assignment.otter:
            self._serve_otter(otter_session(shell, assignment.otter, self), order)
            return
        specs = {
            name: AnswerSpec(
                name, kind_from_json(q.kind, assignment.kinds_source), q.bans, assignment.libraries
            )
            for name, q in questions.items()
        }
        stubs = {name: question.stub for name, question in questions.items()}
        variables = [name for name, spec in specs.items() if isinstance(spec.kind, Variable)]
        session = Session(shell, stubs, assignment.imports, self, order.model_answers, variables)
        source = session.read(order.cells, assignment.libraries)
        self.send(Analysed({name: source.analyse(name, q.bans) for name, q in questions.items()}))
        session.run(source, order.extent)
        self.send(Ready(session.errors(needed=True), session.errors(needed=False)))
        for batch in self._incoming:
            for name, call in decode(batch):
                names = session.variables if name in variables else session.namespace
                self._observe(specs[name], Call(**call), names)

    def _serve_otter(self, session: OtterSession, order: NotebookOrder) -> None:
        self.send(Analysed({}))
        session.run(order.cells)
        self.send(Ready(tuple(session.errors)))
        for batch in self._incoming:
            results = (session.result(**call["inputs"]) for _, call in decode(batch))
            self._write(b"".join(map(encode_reply, results)))

    def _observe(self, spec: AnswerSpec, call: Call, namespace: dict[str, Any]) -> None:
        seen = observe(spec, call, namespace)
        if seen.fault is Fault.MEMORY:
            self.give_up(Fault.MEMORY)
        self.demand_headroom(HEADROOM_BYTES // 3)
        reply = encode_reply(seen)
        if not self._limit.admits(reply):
            reply = encode_reply(
                Observation(dict.fromkeys(seen.parts, Unsupported("far too large")))
            )
        self._write(reply)


def serve(shell: Shell, incoming: int, outgoing: int) -> NoReturn:
    """Be a worker on these two file descriptors, and exit when the supervisor has no more calls."""
    global is_serving
    is_serving = True
    sys.stdout = sys.stderr = CappedStream()
    worker = _Worker(incoming, outgoing)
    try:
        worker.serve(shell)
    except MemoryError:
        worker.give_up(Fault.MEMORY)
    except BaseException:
        worker.send(Failed(traceback.format_exc()[-1500:]))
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
    """Point the three standard file descriptors at the null device."""
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in range(3):
        os.dup2(nowhere, stream)
    os.close(nowhere)


def main(memory_mb: int) -> NoReturn:
    """Serve on the standard streams, as in the student's final check and in unconfined grading."""
    incoming, outgoing = os.dup(0), os.dup(1)
    silence_standard_streams()
    from fitgrade.runtime.execution.imitation import imitate_confinement

    shell = start_shell()
    limit_memory(memory_mb)
    imitate_confinement()
    serve(shell, incoming, outgoing)
