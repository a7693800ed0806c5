"""A worker as a plain child process, on any system, for the final check and unconfined grading."""

import os
import queue
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath

from fitgrade import PACKAGE_FOLDER
from fitgrade.runtime.errors import GraderError

WORKER_ENVIRONMENT = {
    "JOBLIB_MULTIPROCESSING": "0",  # `n_jobs=-1` then runs in this process
    "LOKY_MAX_CPU_COUNT": "1",
    "MATPLOTLIBRC": os.devnull,
    "MPLBACKEND": "agg",
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    **dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1"),
}


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    """Write files by their paths from a folder."""
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def without_clashes(files: Mapping[str, bytes], released: Iterable[str]) -> dict[str, bytes]:
    """Those of a student's files that take the place of no released file or folder."""
    if not files:
        return {}
    taken = {*released}
    folders = {str(folder) for name in taken for folder in PurePosixPath(name).parents}
    return {
        name: content
        for name, content in files.items()
        if name not in folders and taken.isdisjoint([name, *map(str, PurePosixPath(name).parents)])
    }


class _LocalWorker:
    """The supervisor's side of a child process that talks over its standard streams."""

    def __init__(self, process: "subprocess.Popen[bytes]") -> None:
        assert process.stdin and process.stdout
        self._stdin, self._stdout = process.stdin, process.stdout
        self._chunks: queue.Queue[bytes] = queue.Queue()
        self._last, self.has_hung_up = time.monotonic(), False
        self.reader = threading.Thread(target=self._read, daemon=True)  # Windows cannot poll pipes
        self.reader.start()

    def _read(self) -> None:
        while chunk := os.read(self._stdout.fileno(), 1 << 16):
            self._chunks.put(chunk)
        self.has_hung_up = True
        self._chunks.put(b"")

    def send(self, data: bytes) -> None:
        self._stdin.write(data)
        self._stdin.flush()

    def receive(self, timeout: float) -> bytes | None:
        with suppress(queue.Empty):
            return self._chunks.get(timeout=timeout)
        return None

    def charge(self) -> float:
        """Wall time, which is never less than what the grader would charge."""
        last, self._last = self._last, time.monotonic()
        return self._last - last

    def holds_too_much(self) -> bool:
        return False


@contextmanager
def local_worker(
    public: Mapping[str, bytes],
    files: Mapping[str, bytes],
    memory_mb: int,
    python: str = sys.executable,
    framework: Path = PACKAGE_FOLDER.parent,
) -> Iterator[_LocalWorker]:
    """A fresh interpreter in a new folder that holds only the released files and the student's."""
    # The framework is imported before the folders join the path, as under confinement.
    start = (
        "import os, sys; sys.path[0] = sys.argv[1]; from fitgrade.runtime.worker import main; "
        f"sys.path[:1] = [sys.argv[2], os.getcwd(), *sys.argv[3:]]; main({memory_mb})"
    )
    # A copy that is lent to another Python has Otter's test classes beside it.
    lent = [] if framework == PACKAGE_FOLDER.parent else [str(framework)]
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as temporary:
        released, scratch = Path(temporary, "public"), Path(temporary, "scratch")
        scratch.mkdir()
        write_files(released, public)
        write_files(scratch, without_clashes(files, public) | {**public})
        process = subprocess.Popen(
            [python, "-c", start, str(framework), str(released), *lent],
            cwd=scratch,
            env=os.environ | WORKER_ENVIRONMENT,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        worker = _LocalWorker(process)
        try:
            yield worker
            with suppress(subprocess.TimeoutExpired):
                if worker.has_hung_up and process.wait(1) in (-9, -15):
                    raise GraderError("The worker was killed from outside. Is memory short?")
        finally:
            process.kill()
            worker.reader.join(5)
            with suppress(OSError):
                process.__exit__(None, None, None)
