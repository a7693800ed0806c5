"""Supervise workers: when one hangs or dies, start another and replay without the culprit."""

import math
import time
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import Any, Protocol

from .attempt import Attempt
from .brief import Brief
from .cells import Cell
from .errors import GraderError
from .frozen import FrozenAssignment
from .observe import Observation
from .plain import encode
from .replies import MAX_REPLY_BYTES, BadReply, read_reply
from .rules import Facts

TICK = 0.1
HURRIED_SECONDS = 0.5
"""A statement's limit, once the cells have used a quarter of the deadline."""
MAX_LOST_STATEMENTS = 40
MAX_NOTES = 20
MAX_CRASHES = 3
"""Per question. Its remaining cases then fail without being run."""
WALL_BACKSTOP = 20
"""In deadlines. Only a machine that gives the worker no time gets there."""

_LOST = {
    "time": "ran past the limit of {limit:g} seconds",
    "memory": "ran past the memory limit of {memory} MB",
    "resources": "ran past the limit on files or threads",
}


class Worker(Protocol):
    def send(self, data: bytes) -> None:
        """Raises OSError where the worker does not take it."""

    def receive(self, timeout: float) -> bytes | None:
        """Some bytes; none in time (None); or the end of the stream (empty)."""

    def charge(self) -> float:
        """The seconds that it computed or slept since the last call."""

    def is_hogging(self) -> bool:
        """Whether it holds too many files or threads."""


StartWorker = Callable[[], AbstractContextManager[Worker]]


class _Stopped(Exception):
    def __init__(self, fault: str) -> None:
        self.fault = fault


@dataclass
class Record:
    """What the workers reported of one submission."""

    seen: dict[tuple[str, str], Observation] = field(default_factory=dict)
    facts: dict[str, Facts] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    """Cells that went wrong. Complete before any hidden input is sent."""

    def attempt(self, assignment: FrozenAssignment) -> Attempt:
        return Attempt(
            assignment,
            lambda question, case: self.seen[question.name, case.name],
            lambda question: self.facts.get(question.name, Facts()),
        )


def replay(
    brief: Brief, cells: Sequence[Cell], start_worker: StartWorker, stop_at: float = math.inf
) -> Record:
    """Observe every case. `stop_at` is a time on the monotonic clock that may not be passed."""
    supervisor = _Supervisor(brief, cells, stop_at)
    while not supervisor.is_done():
        with start_worker() as worker:
            supervisor.drive(worker)
    return supervisor.record


class _Supervisor:
    def __init__(self, brief: Brief, cells: Sequence[Cell], stop_at: float) -> None:
        self.record = Record()
        self._brief, self._cells, self._stop_at = brief, cells, stop_at
        self._limits = brief.assignment.settings.limits
        self._backstop = time.monotonic() + WALL_BACKSTOP * self._limits.deadline
        self._skip: list[tuple[int, int]] = []
        self._spent: dict[str, float] = defaultdict(float)  # by question, and "" for the cells
        self._crashes: Counter[str] = Counter()
        self._notes_are_final = False

    def is_done(self) -> bool:
        return len(self.record.seen) == sum(map(len, self._brief.batches))

    def drive(self, worker: Worker) -> None:
        self._worker, self._lines, self._partial = worker, deque[bytes](), b""
        self._next_tick = time.monotonic() + TICK
        self._step: tuple[int, int, str] | None = None
        self._step_seconds = 0.0
        self._case: tuple[str, str] | None = None
        try:
            self._run_cells()
            # Every visible case is observed before any worker receives a hidden input.
            for batch in self._brief.batches:
                self._observe(
                    {key: call for key, call in batch.items() if key not in self.record.seen}
                )
        except _Stopped as stop:
            self._blame(stop.fault)

    def _run_cells(self) -> None:
        is_last_resort = (
            len(self._skip) >= MAX_LOST_STATEMENTS or self._spent[""] > self._limits.deadline / 2
        )
        if is_last_resort:
            self._note("So many statements were lost that only definitions were run from here on.")
        job = {"cells": self._cells, "skip": self._skip, "definitions_only": is_last_resort}
        self._send(encode(self._brief.job | job))
        has_facts = False
        while True:
            sort, content = self._reply()
            if sort == "step":
                self._step, self._step_seconds = content, 0.0
                if not is_last_resort and self._spent[""] > self._limits.deadline / 2:
                    raise _Stopped("time")
            elif sort == "facts" and not has_facts:
                has_facts, self._step = True, None
                self._keep_facts(content)
            elif sort == "failure" and (not has_facts or self._step is None):
                raise GraderError(f"The worker failed before it ran the notebook: {content}")
            elif sort == "ready" and has_facts:
                for error in content:
                    self._note(error)
                self._notes_are_final = True
                return
            else:
                raise _Stopped("crash")

    def _keep_facts(self, entries: dict[str, dict[str, Any]]) -> None:
        self.record.facts = {name: Facts(**entry) for name, entry in entries.items()}
        for name, facts in self.record.facts.items():
            if facts.violation:
                self._fail(name, "banned")

    def _observe(self, calls: dict[tuple[str, str], bytes]) -> None:
        for index, self._case in enumerate(calls):
            if index == 0:
                self._send(b"[%b]" % b",".join(calls.values()))
            sort, content = self._reply()
            if sort != "seen":
                raise _Stopped("crash")
            self.record.seen[self._case] = content

    def _send(self, line: bytes) -> None:
        start = time.monotonic()
        try:
            self._worker.send(line + b"\n")
        except TimeoutError:
            self._spent[self._case[0] if self._case else ""] += time.monotonic() - start
            raise _Stopped("time") from None
        except OSError:
            raise _Stopped("crash") from None

    def _reply(self) -> tuple[str, Any]:
        while not self._lines:
            self._watch()
            data = self._worker.receive(TICK)
            if data == b"" or len(self._partial) > MAX_REPLY_BYTES:
                raise _Stopped("crash")
            if data:
                *lines, self._partial = (self._partial + data).split(b"\n")
                self._lines.extend(lines)
        try:
            sort, content = read_reply(self._lines.popleft())
        except BadReply:
            raise _Stopped("crash") from None
        if sort == "fault":
            raise _Stopped(content)
        return sort, content

    def _statement_limit(self) -> float:
        is_hurried = self._spent[""] - self._step_seconds > self._limits.deadline / 4
        return min(HURRIED_SECONDS, self._limits.seconds) if is_hurried else self._limits.seconds

    def _watch(self) -> None:
        """Charge the time since the last tick to what is running now, and enforce the limits."""
        now = time.monotonic()
        if now < self._next_tick:
            return
        self._next_tick = now + TICK
        seconds, question = self._worker.charge(), self._case[0] if self._case else ""
        self._spent[question] += seconds
        self._step_seconds += seconds
        if now > self._backstop:
            raise GraderError("The machine is too busy: the worker got almost no time.")
        if self._is_past_deadline():
            raise _Stopped("deadline")
        if self._worker.is_hogging():
            raise _Stopped("resources")
        if question and self._spent[question] > self._limits.seconds:
            raise _Stopped("time")
        if not question and self._step and self._step_seconds > self._statement_limit():
            raise _Stopped("time")

    def _blame(self, fault: str) -> None:
        if self._is_past_deadline() or len(self._skip) > 2 * MAX_LOST_STATEMENTS:
            for name in self._brief.assignment.questions:
                self._fail(name, fault)
        elif self._case:
            name = self._case[0]
            self.record.seen[self._case] = Observation(fault=fault)
            self._crashes[name] += 1
            if fault == "time" or self._crashes[name] >= MAX_CRASHES:
                self._fail(name, fault)
        elif self._step:
            cell, index, text = self._step
            self._skip.append((cell, index))
            what = _LOST.get(fault, "crashed Python or made it exit")
            what = what.format(limit=self._statement_limit(), memory=self._limits.memory_mb)
            self._note(f"Code cell {cell} {what} at `{text}`. That statement was left out.")
        else:
            raise GraderError(f"The worker stopped outside the student's code ({fault}).")

    def _is_past_deadline(self) -> bool:
        return sum(self._spent.values()) > self._limits.deadline or time.monotonic() > self._stop_at

    def _fail(self, question: str, fault: str) -> None:
        for case in self._brief.assignment.questions[question].cases:
            self.record.seen.setdefault((question, case.name), Observation(fault=fault))

    def _note(self, note: str) -> None:
        notes = self.record.notes
        if not self._notes_are_final and len(notes) < MAX_NOTES and note not in notes:
            notes.append(note)
