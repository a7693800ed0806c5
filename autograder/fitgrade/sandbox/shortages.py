"""Tell a machine that cannot give a worker its limits from a student who goes past them."""

import errno
import os
import resource
import tempfile
from pathlib import Path

from fitgrade.runtime.errors import FitgradeError, GraderError
from fitgrade.runtime.execution.supervisor import ReplayResult
from fitgrade.runtime.problems import Fault
from fitgrade.sandbox.scratch import MAX_FILE_BYTES, MAX_SCRATCH_BYTES, MAX_SCRATCH_FILES

_PROBE_BYTES = 2 << 20
_LEAST_FREE_BYTES = 64 << 10
_INTERPRETER_MB = 1024
"""The address space of a warm interpreter with its libraries, generously."""


def require_temporary_space() -> None:
    """Raise FitgradeError where the temporary folder cannot hold what even a small run needs."""
    try:
        with tempfile.TemporaryFile() as file:
            file.write(bytes(_PROBE_BYTES))
    except OSError as error:
        raise FitgradeError(
            f"Cannot write {_PROBE_BYTES >> 20} MB to {tempfile.tempdir or 'a temporary folder'}: "
            f"{error.strerror}. Make room, raise `ulimit -f`, or set TMPDIR to another folder."
        ) from error


def is_disk_full(folder: Path) -> bool:
    """Whether nothing more can be written where a folder is."""
    disk = os.statvfs(folder)
    return disk.f_bavail * disk.f_frsize < _LEAST_FREE_BYTES or bool(
        disk.f_files and not disk.f_favail
    )


def blame_the_machine(replayed: ReplayResult, work: Path, memory_mb: int) -> None:
    """Raise GraderError where a run failed for want of something that it was promised."""
    errors = "\n".join([*replayed.notes, *(seen.error for seen in replayed.seen.values())])

    def saw(*numbers: int) -> bool:
        return any(f"[Errno {number}]" in errors for number in numbers)

    # The words alone prove nothing, since a student can raise any error.
    if saw(errno.ENOSPC) and _has_less_room(work, 4 * MAX_SCRATCH_BYTES):
        raise GraderError(f"The temporary disk, which holds {work.parent}, is full.")
    if saw(errno.EDQUOT) and _is_over_quota():
        raise GraderError(f"The disk quota on {work.parent} is used up.")
    if saw(errno.EFBIG) and _is_below(resource.RLIMIT_FSIZE, MAX_FILE_BYTES):
        raise GraderError("This machine's limit on the size of a file is too low (`ulimit -f`).")
    ran_out = "memory limit" in errors or any(
        s.fault is Fault.MEMORY for s in replayed.seen.values()
    )
    if ran_out and _is_below(resource.RLIMIT_AS, (_INTERPRETER_MB + memory_mb) << 20):
        raise GraderError("This machine's limit on memory is too low (`ulimit -v`).")


def _has_less_room(folder: Path, size: int) -> bool:
    disk = os.statvfs(folder)
    has_few_files = disk.f_files and disk.f_favail < 4 * MAX_SCRATCH_FILES
    return disk.f_bavail * disk.f_frsize < size or bool(has_few_files)


def _is_over_quota() -> bool:
    try:
        with tempfile.TemporaryFile() as file:
            file.write(bytes(MAX_FILE_BYTES))
    except OSError:
        return True
    return False


def _is_below(limit: int, promised: int) -> bool:
    hard = resource.getrlimit(limit)[1]
    return hard != resource.RLIM_INFINITY and hard < promised
