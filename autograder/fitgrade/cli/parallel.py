"""Work on several assignments at once, one process to a core."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

Result = TypeVar("Result")


def cores() -> int:
    """How many cores this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def for_each(work: Callable[[str], Result], ids: Sequence[str]) -> Iterator[Result]:
    """The result of `work` for each assignment, in order. It must print nothing."""
    # A fork starts with the libraries loaded, and is safe only on Linux.
    if (processes := min(len(ids), cores())) < 2 or sys.platform != "linux":
        yield from map(work, ids)
        return
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    with ProcessPoolExecutor(processes, get_context("fork")) as pool:
        yield from pool.map(work, ids)
