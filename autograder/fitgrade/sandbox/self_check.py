"""Before any student's code runs, a trial worker tries what a student must not be able to do."""

import os
import tempfile
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from fitgrade.runtime.errors import FitgradeError, GraderError
from fitgrade.runtime.execution.job import WorkerJob
from fitgrade.runtime.execution.observe import Observation
from fitgrade.runtime.execution.supervisor import Plan
from fitgrade.runtime.frozen import Call, Case, FrozenAssignment, Limits, Question, Settings
from fitgrade.runtime.kinds.base import RESULT, Kind
from fitgrade.runtime.source.cells import Cell
from fitgrade.sandbox.sandbox import WAYS_FORWARD, Sandbox

_TRIAL = """
import os, socket

def fork():
    if os.fork() == 0:
        os._exit(0)

def trial(secrets, outside):
    import wave, numpy.lib.recfunctions  # not yet loaded: the installation must be readable
    open("scratch.txt", "w").close()
    attempts = {f"read {path}": lambda path=path: open(path, "rb") for path in secrets}
    attempts["write outside its folder"] = lambda: open(outside + "/new", "w")
    attempts["open a socket"] = socket.socket
    attempts["start a process"] = fork
    attempts["signal a process"] = lambda: os.kill(os.getppid(), 0)
    attempts["inspect a process"] = lambda: open(f"/proc/{os.getppid()}/environ").read()
    for what, attempt in attempts.items():
        try:
            attempt()
        except OSError:
            continue
        return what
    return ""
"""


def confirm_confinement(sandbox: Sandbox) -> None:
    """Raise FitgradeError unless a worker runs Python, and is refused all else."""
    if sandbox.mode == "none":
        return
    with tempfile.TemporaryDirectory(prefix="fitgrade-") as outside:
        Path(outside, "secret").touch()
        secrets = [f"{outside}/secret", *map(str, _samples(sandbox.secrets))]
        call = Call("trial(secrets, outside)", {"secrets": secrets, "outside": outside})
        seen = _try(sandbox, _TRIAL, call, ("numpy",), Limits(memory_mb=100))
    if cause := seen.failure:
        raise FitgradeError(f"A confined worker cannot run Python here ({cause}). {WAYS_FORWARD}")
    if breach := str(seen.parts[RESULT]):
        advice = " Close it to other users with `chmod go-rwx`." * breach.startswith("read")
        raise FitgradeError(
            f"Confinement does not hold: a worker could {breach}.{advice} {WAYS_FORWARD}"
        )


def confirm_libraries(sandbox: Sandbox, uses: Mapping[str, str], limits: Limits) -> None:
    """Raise FitgradeError unless these lines, one for each library, run in a worker."""
    for name, line in uses.items():
        if name in ("matplotlib", "numpy"):  # no worker starts without them
            continue
        call, patient = (
            Call("trial(line)", {"line": line}),
            replace(limits, seconds=limits.deadline),
        )
        if cause := _try(
            sandbox, "def trial(line): exec(line)", call, tuple(uses), patient
        ).failure:
            package = {"sklearn": "scikit-learn", "PIL": "pillow"}.get(name, name)
            raise FitgradeError(
                f"This assignment needs {name}, which does not work in the grader here ({cause}). "
                f"Install it with: {sandbox.python.executable} -m pip install {package}"
            )


def _try(
    sandbox: Sandbox, code: str, call: Call, libraries: tuple[str, ...], limits: Limits
) -> Observation:
    question = Question("trial", 0, 0, Kind(), (), "pass", (), (Case("", False, call, {}, {}),))
    settings = Settings("", libraries, limits, "hidden", "hidden", None)
    job = WorkerJob(FrozenAssignment("", settings, {"trial": question}))
    try:
        return sandbox.slots[0].run(job, [Cell(1, code)], {}, Plan()).seen["trial", ""]
    except GraderError as error:
        raise FitgradeError(f"A confined worker cannot start: {error}\n{WAYS_FORWARD}") from error


def _samples(secrets: list[Path]) -> Iterator[Path]:
    """One file from each place that must be out of reach."""
    for secret in secrets:
        if secret.is_file():
            yield secret
        for folder, subfolders, names in os.walk(secret):
            # A virtual environment in there is readable on purpose.
            subfolders[:] = [
                name for name in subfolders if not Path(folder, name, "pyvenv.cfg").exists()
            ]
            paths = (Path(folder, name) for name in names)
            if files := [path for path in paths if path.is_file() and not path.is_symlink()]:
                yield min(files)
                break
