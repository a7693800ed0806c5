"""Supervise workers: when one hangs or dies, start another and replay without the culprit."""

import math
import time
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from typing import Protocol

from fitgrade.runtime.errors import GraderError
from fitgrade.runtime.execution.job import Extent, WorkerJob
from fitgrade.runtime.execution.observe import Observation
from fitgrade.runtime.execution.replies import (
    TESTING,
    Analysed,
    BadReply,
    Failed,
    GaveUp,
    Ready,
    Reply,
    Step,
    read_reply,
)
from fitgrade.runtime.problems import Fault
from fitgrade.runtime.source.analysis import SourceAnalysis
from fitgrade.runtime.source.cells import Cell

TICK = 0.1
MAX_LOST_STATEMENTS = 40
MAX_NOTES = 20
MAX_CRASHES = 3
"""How often a question may crash before its remaining cases fail without being run."""
WALL_BACKSTOP = 20
"""How many deadlines may pass on the clock before the machine is taken to be too busy."""

_WHY_LEFT_OUT = {
    Fault.TIME: "ran past the limit of {limit:g} seconds",
    Fault.MEMORY: "ran past the memory limit of {memory} MB",
    Fault.RESOURCES: "ran past the limit on files or threads",
}


class Worker(Protocol):
    """The supervisor's side of a worker process."""

    def send(self, data: bytes) -> None:
        """Send bytes. This raises OSError where the worker does not take them."""

    def receive(self, timeout: float) -> bytes | None:
        """The next bytes: None where none came in time, and empty at the end of the stream."""

    def charge(self) -> float:
        """The seconds that it computed or slept since the last call."""

    def holds_too_much(self) -> bool:
        """Whether it holds too many files or threads."""


StartWorker = Callable[[], AbstractContextManager[Worker]]


class _Narrowed(Exception):
    """The cells have taken so long that a new worker is to run fewer of them."""


class _Stopped(Exception):
    """The current worker is of no more use, for this reason."""

    def __init__(self, fault: Fault) -> None:
        self.fault = fault


@dataclass
class ReplayResult:
    """What the workers reported of one submission."""

    seen: dict[tuple[str, str], Observation] = field(default_factory=dict)
    analyses: dict[str, SourceAnalysis] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    """What went wrong in the cells. Nothing is added once a hidden input has been sent."""
    skipped: list[Step] = field(default_factory=list)
    extent: Extent = "all"
    seconds: dict[str, float] = field(default_factory=lambda: defaultdict(float))
    """The time charged to each question, and to the cells under an empty name."""


@dataclass(frozen=True)
class Plan:
    """What to observe of a notebook. By default it is every case, on the student's own code."""

    stop_at: float = math.inf
    """A time on the monotonic clock that may not be passed."""
    questions: Collection[str] | None = None
    model_answers: dict[str, str] = field(default_factory=dict)
    skip: Sequence[Step] = ()
    """The statements that an earlier run has already lost."""
    put_off: Callable[[ReplayResult], Collection[str]] = lambda result: ()
    """Given the visible results, the questions whose hidden cases are not wanted."""
    is_in_vain: Callable[[str, ReplayResult], bool] | None = None
    """With this, questions run one by one, and it may leave one out, given those before it.

    Visible calls then follow hidden ones, so nothing that the worker says may be shown.
    """
    has_visible: bool = False
    """Whether the visible cases were observed by an earlier run."""
    extent: Extent = "all"
    is_redrawn: bool = False
    """Whether to observe the cases on redrawn data, and no others."""
    on_progress: Callable[[str], None] = lambda doing: None
    """Told what is running, about ten times a second."""


def replay(
    job: WorkerJob, cells: Sequence[Cell], start_worker: StartWorker, plan: Plan | None = None
) -> ReplayResult:
    """Observe a notebook's cases, with as many workers as that takes."""
    plan = plan or Plan()
    supervisor = _Supervisor(job, cells, plan)
    while any(supervisor.batches()):
        with start_worker() as worker:
            supervisor.drive(worker)
    result = supervisor.result
    if job.batches[2] and not plan.is_redrawn:
        # Only observations are taken from that run: its notes could quote the hidden data.
        again = replace(plan, skip=result.skipped, extent=result.extent, is_redrawn=True)
        result.seen = replay(job, cells, start_worker, again).seen | result.seen
    return result


class _Supervisor:
    """Drives one worker after another until every case has an observation."""

    def __init__(self, job: WorkerJob, cells: Sequence[Cell], plan: Plan) -> None:
        self.result = ReplayResult()
        self._job, self._cells, self._plan = job, cells, plan
        self._put_off: Collection[str] | None = None
        self._limits = job.assignment.settings.limits
        self._backstop = time.monotonic() + WALL_BACKSTOP * self._limits.deadline
        self._skip = self.result.skipped = list(plan.skip)
        self._spent, self.result.extent = self.result.seconds, plan.extent
        self._crashes: Counter[str] = Counter()
        self._notes_are_final = False

    def batches(self) -> Iterator[dict[tuple[str, str], bytes]]:
        """The calls still to make: all visible ones before any worker receives a hidden input."""
        visible, hidden, redrawn = self._job.batches
        if self._plan.is_redrawn:
            yield self._unseen(redrawn, ())
            return
        if self._plan.is_in_vain:
            waiting = self._unseen(visible | hidden, ())
            for name in self._job.assignment.questions:
                calls = {key: call for key, call in waiting.items() if key[0] == name}
                if calls and not self._plan.is_in_vain(name, self.result):
                    yield calls
            return
        if not self._plan.has_visible:
            yield self._unseen(visible, ())
        if self._put_off is None:
            self._put_off = self._plan.put_off(self.result)
        yield self._unseen(hidden, self._put_off)

    def _unseen(
        self, calls: dict[tuple[str, str], bytes], put_off: Collection[str]
    ) -> dict[tuple[str, str], bytes]:
        wanted = {*(self._plan.questions or self._job.assignment.questions)} - {*put_off}
        return {
            key: call
            for key, call in calls.items()
            if key[0] in wanted and key not in self.result.seen
        }

    def drive(self, worker: Worker) -> None:
        self._worker, self._lines, self._partial = worker, deque[bytes](), bytearray()
        self._next_tick = time.monotonic() + TICK
        self._step: Step | None = None
        self._step_seconds = 0.0
        self._case: tuple[str, str] | None = None
        try:
            self._run_cells()
            for batch in self.batches():
                self._observe(batch)
        except _Stopped as stop:
            self._blame(stop.fault)
        except _Narrowed:
            pass

    def _narrow(self) -> bool:
        """Run less of the notebook as its time goes, so that the questions still get theirs."""
        share, before = self._spent[""] / self._limits.deadline, self.result.extent
        if self._job.assignment.otter:
            return False  # what its tests need is not known
        if share > 3 / 4 or len(self._skip) >= MAX_LOST_STATEMENTS:
            self.result.extent = "definitions"
            self._note("The cells took so long that only their definitions were run.")
        elif before == "all" and (share > 1 / 4 or len(self._skip) >= MAX_LOST_STATEMENTS / 2):
            self.result.extent = "needed"
            self._note("The cells took so long that only what the answers need was run.")
        return self.result.extent != before

    def _run_cells(self) -> None:
        self._narrow()
        self._send(
            self._job.order(
                self._cells,
                self._skip,
                self.result.extent,
                self._plan.model_answers,
                self._plan.is_redrawn,
            )
        )
        is_analysed = False
        while True:
            match self._reply():
                case Step() as step:
                    self._step, self._step_seconds = step, 0.0
                    if self._narrow():
                        raise _Narrowed
                case Analysed(analyses) if not is_analysed:
                    is_analysed, self._step = True, None
                    self._keep_analyses(analyses)
                case Failed(cause) if not is_analysed or self._step is None:
                    raise GraderError(f"The worker failed before it ran the notebook: {cause}")
                case Ready(errors, scratch_errors) if is_analysed:
                    # What cost marks comes first.
                    notes = dict.fromkeys((*errors, *self.result.notes, *scratch_errors))
                    if not self._notes_are_final:
                        self.result.notes = list(notes)[:MAX_NOTES]
                    self._notes_are_final = True
                    return
                case _:
                    raise _Stopped(Fault.CRASH)

    def _keep_analyses(self, analyses: dict[str, SourceAnalysis]) -> None:
        self.result.analyses = analyses
        for name, analysis in analyses.items():
            if analysis.violation:
                self._fail(name, Fault.BANNED)

    def _observe(self, calls: dict[tuple[str, str], bytes]) -> None:
        for index, self._case in enumerate(calls):
            if index == 0:
                self._send(b"[%b]" % b",".join(calls.values()))
            seen = self._reply()
            if not isinstance(seen, Observation):
                raise _Stopped(Fault.CRASH)
            self.result.seen[self._case] = seen

    def _send(self, line: bytes) -> None:
        start = time.monotonic()
        try:
            self._worker.send(line + b"\n")
        except TimeoutError:
            self._spent[self._case[0] if self._case else ""] += time.monotonic() - start
            raise _Stopped(Fault.TIME) from None
        except OSError:
            raise _Stopped(Fault.CRASH) from None

    def _reply(self) -> Reply:
        while not self._lines:
            self._watch()
            data = self._worker.receive(TICK)
            if data == b"" or len(self._partial) > self._job.reply_limit.size:
                raise _Stopped(Fault.CRASH)
            if data:
                self._partial += data
            if data and b"\n" in data:
                *lines, self._partial = self._partial.split(b"\n")
                self._lines.extend(map(bytes, lines))
        try:
            reply = read_reply(self._lines.popleft(), self._job.reply_limit)
        except BadReply:
            raise _Stopped(Fault.CRASH) from None
        if isinstance(reply, GaveUp):
            raise _Stopped(reply.fault)
        return reply

    def _watch(self) -> None:
        """Charge the time since the last tick to what is running now, and enforce the limits."""
        now = time.monotonic()
        if now < self._next_tick:
            return
        self._next_tick = now + TICK
        seconds, question = self._worker.charge(), self._case[0] if self._case else ""
        self._spent[question] += seconds
        self._step_seconds += seconds
        self._plan.on_progress(question or (f"code cell {self._step.cell}" if self._step else ""))
        if now > self._backstop:
            raise GraderError("The machine is too busy: the worker got almost no time.")
        if self._is_past_deadline():
            raise _Stopped(Fault.DEADLINE)
        if self._worker.holds_too_much():
            raise _Stopped(Fault.RESOURCES)
        if question and self._spent[question] > self._limits.seconds:
            raise _Stopped(Fault.TIME)
        if not question and self._step and self._step_seconds > self._limits.seconds:
            raise _Stopped(Fault.TIME)

    def _blame(self, fault: Fault) -> None:
        if self._is_past_deadline() or len(self._skip) > 2 * MAX_LOST_STATEMENTS:
            for name in self._job.assignment.questions:
                self._fail(name, fault)
        elif self._case:
            name = self._case[0]
            self.result.seen[self._case] = Observation(fault=fault)
            self._crashes[name] += 1
            if fault is Fault.TIME or self._crashes[name] >= MAX_CRASHES:
                self._fail(name, fault)
        elif self._step and self._step.cell == TESTING and self._job.assignment.otter:
            self._skip.append(self._step)
            for name in list(self._job.assignment.questions)[self._step.index :][:1]:
                self._fail(name, fault)
        elif self._step:
            cell, text = self._step.cell, self._step.text
            self._skip.append(self._step)
            what = _WHY_LEFT_OUT.get(fault, "crashed Python or made it exit")
            what = what.format(limit=self._limits.seconds, memory=self._limits.memory_mb)
            self._note(f"Code cell {cell} {what} at `{text}`. That statement was left out.")
        else:
            raise GraderError(f"The worker stopped outside the student's code ({fault.value}).")

    def _is_past_deadline(self) -> bool:
        return (
            sum(self._spent.values()) > self._limits.deadline
            or time.monotonic() > self._plan.stop_at
        )

    def _fail(self, question: str, fault: Fault) -> None:
        for case in self._job.assignment.questions[question].cases:
            self.result.seen.setdefault((question, case.name), Observation(fault=fault))

    def _note(self, note: str) -> None:
        notes = self.result.notes
        if not self._notes_are_final and len(notes) < MAX_NOTES and note not in notes:
            notes.append(note)
