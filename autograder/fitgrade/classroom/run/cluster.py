"""Run a class's jobs on a Dask cluster. Everything travels with the task: no disk is shared."""

import asyncio
import itertools
import logging
import queue
import uuid
from collections.abc import Generator, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from fitgrade import __version__
from fitgrade.authoring.course import course_folders
from fitgrade.classroom.record.uploads import KeptUpload, UploadFiles
from fitgrade.classroom.run.jobs import Graded, grade_kept
from fitgrade.grading.autograder import Autograder, open_zip
from fitgrade.grading.grade import grader_error
from fitgrade.grading.uploads import Upload
from fitgrade.runtime.errors import FitgradeError
from fitgrade.sandbox.sandbox import Sandbox
from fitgrade.sandbox.slots import WorkerSlot

try:
    from distributed import Client, SchedulerPlugin, WorkerPlugin, as_completed, get_worker
except ImportError:
    raise FitgradeError(
        '--scheduler needs Dask: in the checkout, run `pip install ".[cluster]"`.'
    ) from None

_TASKS_PER_THREAD = 3
_WAIT_FOR_WORKERS = 60


class _SandboxPlugin(WorkerPlugin):
    """A sandbox on each Dask worker, on those that join later too, for the length of one run."""

    def __init__(self, content: bytes, confined: bool) -> None:
        self._content, self._confined, self._version = content, confined, __version__
        self.name = f"fitgrade-{uuid.uuid4().hex}"

    def setup(self, worker: Any) -> None:
        if self._version != __version__:
            raise FitgradeError(f"A Dask worker has fitgrade {__version__}, not {self._version}.")
        secrets = [*course_folders(), Path(worker.local_directory)]
        self._sandbox = Sandbox(worker.state.nthreads, secrets, self._confined)
        self.graders: queue.SimpleQueue[tuple[Autograder, WorkerSlot]] = queue.SimpleQueue()
        try:
            # One copy per thread: Otter's test files keep their last results.
            for slot in self._sandbox.slots:
                autograder = open_zip(self._content, "autograder.zip")
                self.graders.put((autograder, slot))
            autograder.prepare(self._sandbox)
        except BaseException:
            self._sandbox.close()
            raise

    def teardown(self, worker: Any) -> None:
        if hasattr(self, "_sandbox"):
            self._sandbox.close()


class _CleanupPlugin(SchedulerPlugin):
    """Closes a run's plugins when its client leaves, even if that was killed."""

    def __init__(self, client: str, plugin: str) -> None:
        self._client, self.name = client, plugin

    def remove_client(self, scheduler: Any, client: str) -> None:
        if client == self._client:
            scheduler.remove_plugin(self.name)
            if self.name in scheduler.worker_plugins:
                scheduler.loop.add_callback(scheduler.unregister_worker_plugin, None, self.name)


def _grade(plugin: str, job: KeptUpload, files: Upload, show_hidden: bool) -> Graded:
    graders = get_worker().plugins[plugin].graders  # type: ignore[attr-defined]
    autograder, slot = graders.get()
    try:
        return grade_kept(job, lambda _: files, autograder, slot, show_hidden)
    finally:
        graders.put((autograder, slot))


def run_on_cluster(
    jobs: Iterable[KeptUpload],
    files: UploadFiles,
    content: bytes,
    address: str,
    confined: bool,
    show_hidden: bool,
) -> Generator[Graded, None, None]:
    """Grade on a Dask cluster, and yield each result as it comes."""
    # Dask logs a lost connection with a traceback. It is reported in a sentence below.
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
    try:
        client = Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise FitgradeError(f"Cannot reach a Dask scheduler at {address}: {error}") from error
    with client:
        plugin = _SandboxPlugin(content, confined)
        try:
            client.wait_for_workers(1, timeout=_WAIT_FOR_WORKERS)
        except (TimeoutError, asyncio.TimeoutError):
            raise FitgradeError(f"{address} has no workers. Run `dask worker {address}`.") from None
        try:
            client.register_plugin(_CleanupPlugin(client.id, plugin.name))
            client.register_plugin(plugin)
        except Exception as error:
            raise FitgradeError(
                f"The cluster cannot grade: {error}\nIts scheduler and workers need fitgrade "
                f"{__version__}, and the same Python as this machine."
            ) from error
        yield from _stream(client, plugin.name, iter(jobs), files, show_hidden)


def _stream(
    client: Client, plugin: str, jobs: Iterator[KeptUpload], files: UploadFiles, show_hidden: bool
) -> Iterator[Graded]:
    """Keep a few tasks per thread in flight, so that uploads are read only as they are needed."""
    running: dict[object, KeptUpload] = {}
    finished = as_completed(loop=client.loop)

    def top_up() -> None:
        room = _TASKS_PER_THREAD * max(1, sum(client.nthreads().values())) - len(running)
        for job in itertools.islice(jobs, max(0, room)):
            # Wrapped, or Dask would look for its own task syntax inside the arguments.
            task = partial(_grade, plugin, job, files.read(job.digest), show_hidden)
            future = client.submit(task, key=f"grade-{uuid.uuid4().hex}", retries=2)
            running[future.key] = job
            finished.add(future)

    top_up()
    for future in finished:
        job = running.pop(future.key)
        try:
            done = future.result()
        except (Exception, asyncio.CancelledError) as error:
            if future.cancelled():
                raise FitgradeError(
                    "The scheduler is gone. Run the same command to go on."
                ) from None
            done = job, grader_error(error)
        top_up()
        yield done
