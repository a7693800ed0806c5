"""Call an answer on a case, and reduce what happened to plain data."""

import ast
import io
import warnings
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass, field
from functools import cache, partial
from types import CodeType
from typing import Any

from numpy import errstate, ndarray

from .ban_watch import BanWatch
from .frozen import Call
from .kinds import RESULT, Kind
from .own_code import Namespace, error_text, student_line
from .plain import MAX_TEXT, Parts, clean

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
    again: Parts = field(default_factory=dict)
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
    again: Parts = {}
    with (
        redirect_stdout(printed),
        redirect_stderr(Printed()),
        warnings.catch_warnings(),
        errstate(all="ignore"),
        BanWatch(subject.bans, subject.libraries, namespace) as banned_calls,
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
