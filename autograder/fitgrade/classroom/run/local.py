"""Run a class's jobs on this machine, one process per slot."""

import multiprocessing
import signal
from collections.abc import Callable, Iterable, Iterator
from multiprocessing.connection import Connection, wait

from fitgrade.classroom.record.uploads import KeptUpload, UploadFiles
from fitgrade.classroom.run.jobs import Graded, grade_kept
from fitgrade.grading.autograder import Autograder
from fitgrade.runtime.errors import FitgradeError
from fitgrade.sandbox.slots import WorkerSlot


def run_locally(
    jobs: Iterable[KeptUpload],
    files: UploadFiles,
    autograder: Autograder,
    slots: list[WorkerSlot],
    show_hidden: bool,
) -> Iterator[Graded]:
    """Grade in these slots, and yield each result as it comes."""

    def work(slot: WorkerSlot, job: KeptUpload) -> Graded:
        return grade_kept(job, files.read, autograder, slot, show_hidden)

    if len(slots) == 1:
        return (work(slots[0], job) for job in jobs)
    # Forked now, before the progress bar has a thread. They inherit the opened zip.
    context, pipes = multiprocessing.get_context("fork"), list[Connection]()
    for slot in slots:
        ours, theirs = context.Pipe()
        pipes.append(ours)
        context.Process(target=_serve, args=(theirs, list(pipes), work, slot), daemon=True).start()
        theirs.close()
    return _deal(iter(jobs), pipes)


def _serve(
    pipe: Connection,
    parents: list[Connection],
    work: Callable[[WorkerSlot, KeptUpload], Graded],
    slot: WorkerSlot,
) -> None:
    """Ends when its pipe does, so that killing the run leaves nothing behind. A Pool would stay."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    for end in parents:
        end.close()
    try:
        while True:
            pipe.send(work(slot, pipe.recv()))
    except (EOFError, ConnectionError):
        pass


def _deal(jobs: Iterator[KeptUpload], pipes: list[Connection]) -> Iterator[Graded]:
    def hand_out(pipe: Connection) -> None:
        if job := next(jobs, None):
            pipe.send(job)
        else:
            pipes.remove(pipe)
            pipe.close()

    try:
        for pipe in list(pipes):
            hand_out(pipe)
        while pipes:
            for ready in wait(pipes):
                assert isinstance(ready, Connection)
                done = ready.recv()
                hand_out(ready)
                yield done
    except (EOFError, ConnectionError) as error:
        raise FitgradeError(
            "A grading process was killed. Run the same command to go on."
        ) from error
    finally:
        for pipe in pipes:
            pipe.close()
