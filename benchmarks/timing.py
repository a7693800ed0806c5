"""Time whole commands, and print the rows of the table."""

import os
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median

PYTHON = [sys.executable, "-m"]
FITGRADE = [str(Path(sys.executable).with_name("fitgrade"))]


@dataclass(frozen=True)
class Timing:
    seconds: float
    peak_mb: float
    """Of the largest process."""


def timed(command: Sequence[object], cwd: Path | None = None, one_core: bool = False) -> Timing:
    pin = ["taskset", "-c", str(min(os.sched_getaffinity(0)))] if one_core else []
    # As if the command's own environment were active.
    folders = (Path(str(command[0])).parent, Path(sys.executable).parent, os.environ["PATH"])
    path = os.pathsep.join(map(str, folders))
    start = time.perf_counter()
    process = subprocess.Popen(
        [*pin, *map(str, command)],
        cwd=cwd,
        env=os.environ | {"PATH": path},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = status
    if status:
        raise SystemExit(f"Failed: {' '.join(map(str, command))}")
    return Timing(time.perf_counter() - start, usage.ru_maxrss / 1024)


def typical(command: Sequence[object], repeats: int = 3, one_core: bool = False) -> float:
    return median(timed(command, one_core=one_core).seconds for _ in range(repeats))


def heading(columns: str) -> None:
    print(f"\n| {columns} |\n|---{'|--:' * columns.count('|')}|", flush=True)


def row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def ms(seconds: float) -> str:
    return f"{1000 * seconds:,.{0 if seconds >= 0.01 else 1}f} ms"
