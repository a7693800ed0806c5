"""Call an answer on a case, and reduce what happened to plain data."""

import ast
import io
import linecache
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path
from traceback import walk_tb
from types import CodeType, FrameType, ModuleType
from typing import Any

from numpy import errstate, ndarray

from .frozen import Call
from .kinds import RESULT, Kind
from .plain import MAX_TEXT, Parts, clean

Namespace = dict[str, Any]

FAULTS = {
    "missing": "`{name}` is not defined. Run the cell that defines it, and keep its name.",
    "overwritten": "`{name}` is no longer a function or class: a later line reused its name.",
    "not started": "`{name}` is not started yet.",
    "banned": "`{name}` called a function that this question bans.",
    "time": "`{name}` ran past the limit of {limits.seconds:g} seconds for one question.",
    "deadline": "The submission ran past its limit of {limits.deadline:g} seconds in all.",
    "memory": "`{name}` ran past the memory limit of {limits.memory_mb} MB.",
    "resources": "`{name}` ran past the limit on files or threads.",
    "crash": "`{name}` crashed Python or made it exit.",
}


@dataclass(frozen=True)
class Observation:
    parts: Parts = field(default_factory=dict)
    fault: str = ""
    """A key of FAULTS, where the answer could not be run to its end."""
    error: str = ""
    line: str = ""
    """The student's own line that raised `error`."""
    changed: tuple[str, ...] = ()
    printed: str = ""
    again: Parts | None = None
    """What a second call gave, where the case asks for one."""


@dataclass(frozen=True)
class Subject:
    """A question, as far as observing needs it."""

    name: str
    kind: Kind
    bans: tuple[str, ...] = ()
    libraries: tuple[str, ...] = ()


class Printed(io.TextIOBase):
    """A stream that keeps the start of what is written to it, and cannot be closed."""

    encoding = "utf-8"

    def __init__(self) -> None:
        self.text = ""

    def write(self, text: str) -> int:
        self.text = (self.text + text[: MAX_TEXT + 1])[: MAX_TEXT + 1]
        if len(self.text) > MAX_TEXT:
            vars(self)["write"] = len  # from here on, printing costs next to nothing
        return len(text)

    def close(self) -> None:
        pass


def observe(subject: Subject, call: Call, namespace: Namespace) -> Observation:
    if subject.name not in namespace:
        return Observation(fault="missing")
    answer = namespace[subject.name]
    if subject.kind.is_variable and (answer is ... or answer is None):
        return Observation(fault="not started")
    if not subject.kind.is_variable and not callable(answer):
        return Observation(fault="overwritten")

    printed, inputs = Printed(), _fresh(call.inputs)
    parts: Parts = {}
    again = None
    with (
        redirect_stdout(printed),
        redirect_stderr(Printed()),
        warnings.catch_warnings(),
        errstate(all="ignore"),
        _watching_bans(subject, namespace) as banned_calls,
    ):
        warnings.simplefilter("ignore")
        try:
            parts = _run(subject, answer, call.script, inputs)
            changed = tuple(k for k, v in call.inputs.items() if not _unchanged(v, inputs[k]))
            if call.twice:
                again = _run(subject, answer, call.script, _fresh(call.inputs))
        except KeyboardInterrupt:
            raise
        except MemoryError:
            return Observation(fault="memory")
        except NotImplementedError:
            return Observation(fault="not started")
        except BaseException as error:
            if not parts:
                line = student_line(error, namespace)
                return Observation(error=error_text(error), line=line, printed=clean(printed.text))
            again = {}
    if banned_calls:
        return Observation(fault="banned")
    return Observation(parts, changed=changed, printed=clean(printed.text), again=again)


def _fresh(inputs: Namespace) -> Namespace:
    return {
        name: value.copy() if isinstance(value, ndarray | list) else value
        for name, value in inputs.items()
    }


def _unchanged(before: object, after: Any) -> bool:
    if isinstance(before, ndarray):
        return bool(before.shape == after.shape and before.tobytes() == after.tobytes())
    return repr(before) == repr(after)


def _run(subject: Subject, answer: object, script: str, inputs: Namespace) -> Parts:
    scope = {**inputs, subject.name: answer}
    steps = _compile(script)
    parts: Parts = {}
    for label, code in steps:
        if label is None:
            exec(code, scope)
            continue
        observed = subject.kind.observe(partial(eval, code, scope))
        if len(steps) == 1:
            return observed
        parts |= {label if k == RESULT else f"{label}: {k}": v for k, v in observed.items()}
    return parts


@cache
def _compile(script: str) -> list[tuple[str | None, CodeType]]:
    """A script's statements. Expressions get a label, under which their value is kept."""
    steps: list[tuple[str | None, CodeType]] = []
    lines = script.splitlines()
    for node in ast.parse(script).body:
        if isinstance(node, ast.Expr):
            label = lines[node.lineno - 1].partition("#")[0].strip()
            if any(label == earlier for earlier, _ in steps):
                label += f" (line {node.lineno})"
            steps.append((label, compile(ast.Expression(node.value), "<case>", "eval")))
        else:
            steps.append((None, compile(ast.Module([node], []), "<case>", "exec")))
    return steps


def error_text(error: BaseException) -> str:
    try:
        message = str(error)
    except Exception:  # the student's own __str__
        message = ""
    return clean(f"{type(error).__name__}: {message}".rstrip(": "), 500)


def student_line(error: BaseException, namespace: Namespace) -> str:
    """The innermost line of the student's own code on an exception's way up."""
    for frame, number in reversed(list(walk_tb(error.__traceback__))):
        if _is_students(frame, namespace):
            code = frame.f_code
            text = linecache.getline(code.co_filename, number or 0).strip()
            return clean(text if code.co_name == "<module>" else f"in {code.co_name}: {text}", 300)
    return ""


def _is_students(frame: FrameType, namespace: Namespace) -> bool:
    return frame.f_globals is namespace or is_beside_notebook(frame.f_globals)


def is_beside_notebook(module_globals: Namespace) -> bool:
    """Whether a module is one of the student's own files."""
    top_level = str(module_globals.get("__name__", "")).partition(".")[0]
    file = module_globals.get("__file__")
    if not file or top_level == "fitgrade":
        return False
    return any(
        Path(file).is_relative_to(Path(own).absolute()) for own in (top_level, f"{top_level}.py")
    )


@contextmanager
def _watching_bans(subject: Subject, namespace: Namespace) -> Iterator[list[str]]:
    """Note calls of banned functions that reading the code cannot find, as through `eval`."""
    calls: list[str] = []

    def watched(name: str, function: Callable[..., object], /, *args: Any, **kwargs: Any) -> object:
        if _is_students(sys._getframe(1), namespace):
            calls.append(name)
        return function(*args, **kwargs)

    holders = _holders(subject.bans, subject.libraries)
    originals = [getattr(module, name) for module, name in holders]
    for (module, name), function in zip(holders, originals, strict=True):
        setattr(module, name, partial(watched, name, function))
    try:
        yield calls
    finally:
        for (module, name), function in zip(holders, originals, strict=True):
            setattr(module, name, function)


@cache
def _holders(bans: tuple[str, ...], libraries: tuple[str, ...]) -> list[tuple[ModuleType, str]]:
    return [
        (module, ban)
        for ban in bans
        for name, module in list(sys.modules.items())
        if name.startswith(libraries) and callable(getattr(module, "__dict__", {}).get(ban))
    ]
