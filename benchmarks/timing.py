"""Time whole commands, and print the rows of the table."""

import os
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import median

PYTHON = [sys.executable, "-m"]
FITGRADE = [str(Path(sys.executable).with_name("fitgrade"))]


# A child starts from its parent's peak, so a small process stands between.
_REPORT_PEAK = (
    "import resource, subprocess, sys\n"
    "subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)\n"
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)


def _run(command: Sequence[object], cwd: Path | None, prefix: Sequence[str]) -> bytes:
    # As if the command's own environment were active.
    folders = (Path(str(command[0])).parent, Path(sys.executable).parent, os.environ["PATH"])
    environment = os.environ | {"PATH": os.pathsep.join(map(str, folders))}
    words = list(map(str, command))
    done = subprocess.run([*prefix, *words], cwd=cwd, env=environment, capture_output=True)
    if done.returncode:
        raise SystemExit(f"Failed: {' '.join(words)}\n{done.stderr.decode(errors='replace')}")
    return done.stdout


def timed(command: Sequence[object], cwd: Path | None = None, one_core: bool = False) -> float:
    pin = ["taskset", "-c", str(min(os.sched_getaffinity(0)))] if one_core else []
    start = time.perf_counter()
    _run(command, cwd, pin)
    return time.perf_counter() - start


def seconds_and_peak_mb(command: Sequence[object]) -> tuple[float, float]:
    """The peak is that of the largest process."""
    start = time.perf_counter()
    kilobytes = int(_run(command, None, [sys.executable, "-c", _REPORT_PEAK]))
    return time.perf_counter() - start, kilobytes / 1024


def typical(command: Sequence[object], repeats: int = 3, one_core: bool = False) -> float:
    return median(timed(command, one_core=one_core) for _ in range(repeats))


def heading(columns: str) -> None:
    print(f"\n| {columns} |\n|---{'|--:' * columns.count('|')}|", flush=True)


def row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def ms(seconds: float) -> str:
    return f"{1000 * seconds:,.{0 if seconds >= 0.01 else 1}f} ms"
