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

from fitgrade.runtime.execution.ban_watch import BanWatch
from fitgrade.runtime.execution.tracebacks import Namespace, error_text, student_line
from fitgrade.runtime.frozen import Call
from fitgrade.runtime.kinds.base import Kind
from fitgrade.runtime.kinds.defining import labelled
from fitgrade.runtime.problems import Fault
from fitgrade.runtime.serialization import encode
from fitgrade.runtime.text import MAX_TEXT, clean_text
from fitgrade.runtime.values.inputs import Packed, unpack
from fitgrade.runtime.values.model import Parts
from fitgrade.runtime.values.plain import to_plain


@dataclass(frozen=True)
class Observation:
    """What happened when an answer was called on one case, as plain data."""

    parts: Parts = field(default_factory=dict)
    fault: Fault | None = None
    error: str = ""
    line: str = ""
    """The student's own line that raised `error`."""
    changed: tuple[str, ...] = ()
    printed: str = ""
    again: Parts = field(default_factory=dict)
    """What a second call gave, where the case asks for one."""

    @property
    def failure(self) -> str:
        """The exception or the fault in a few words, or nothing where the answer returned."""
        return self.fault.value if self.fault else self.error


@dataclass(frozen=True)
class AnswerSpec:
    """A question, as far as observing needs it."""

    name: str
    kind: Kind
    bans: tuple[str, ...] = ()
    libraries: tuple[str, ...] = ()


class CappedStream(io.TextIOBase):
    """A stream that keeps the start of what is written to it, and cannot be closed."""

    encoding = "utf-8"

    def __init__(self) -> None:
        self.text = ""

    def write(self, text: str) -> int:
        """Keep the text, if there is still room."""
        self.text = (self.text + text[: MAX_TEXT + 1])[: MAX_TEXT + 1]
        if len(self.text) > MAX_TEXT:
            vars(self)["write"] = len  # from here on, printing costs next to nothing
        return len(text)

    def close(self) -> None:
        """Stay open, so that later prints do not fail."""
        pass


class Interrupted(KeyboardInterrupt):
    """A student stopped a check. The arguments are the question, their line and their prints."""

    def _render_traceback_(self) -> list[str]:
        """What IPython shows in place of our frames."""
        name, line, printed = self.args
        lines = [f"You interrupted the check of {name}. It was running this line:", f"    {line}"]
        return lines + ["It had printed:", clean_text(printed)] * bool(printed)


def observe(spec: AnswerSpec, call: Call, namespace: Namespace) -> Observation:
    """Call the answer that a namespace holds, on copies of a case's inputs."""
    if spec.name not in namespace:
        return Observation(fault=Fault.MISSING)
    answer = namespace[spec.name]
    if spec.kind.is_variable and (answer is ... or answer is None):
        return Observation(fault=Fault.NOT_STARTED)
    if not spec.kind.is_variable and not callable(answer):
        return Observation(fault=Fault.OVERWRITTEN)

    printed, inputs = CappedStream(), _fresh(call.inputs)
    parts: Parts = {}
    again: Parts = {}
    with (
        redirect_stdout(printed),
        redirect_stderr(CappedStream()),
        warnings.catch_warnings(),
        errstate(all="ignore"),
        BanWatch(spec.bans, spec.libraries, namespace) as banned_calls,
    ):
        warnings.simplefilter("ignore")
        try:
            parts = _run(spec, answer, call.script, inputs)
            changed = tuple(k for k, v in call.inputs.items() if not _unchanged(v, inputs[k]))
            if call.twice:
                again = _run(spec, answer, call.script, _fresh(call.inputs))
        except KeyboardInterrupt as stop:
            if type(stop) is not KeyboardInterrupt:  # a release's own time limit
                raise
            raise Interrupted(spec.name, student_line(stop, namespace), printed.text) from None
        except MemoryError:
            return Observation(fault=Fault.MEMORY)
        except NotImplementedError:
            return Observation(fault=Fault.NOT_STARTED)
        except BaseException as error:
            if not parts:
                line = student_line(error, namespace)
                return Observation(
                    error=error_text(error), line=line, printed=clean_text(printed.text)
                )
    if banned_calls:
        return Observation(fault=Fault.BANNED)
    return Observation(parts, changed=changed, printed=clean_text(printed.text), again=again)


def _fresh(inputs: Namespace) -> Namespace:
    return {name: unpack(value) for name, value in inputs.items()}


def _unchanged(before: object, after: Any) -> bool:
    if isinstance(before, ndarray):
        return bool(before.shape == after.shape and before.tobytes() == after.tobytes())
    if isinstance(before, Packed):
        return encode(to_plain(unpack(before))) == encode(to_plain(after))
    return repr(before) == repr(after)


def _run(spec: AnswerSpec, answer: object, script: str, inputs: Namespace) -> Parts:
    scope = {**inputs, spec.name: answer}
    steps = compile_script(script)
    parts: Parts = {}
    statements: list[CodeType] = []

    def evaluate(expression: CodeType) -> object:
        while statements:  # within the kind's sight, as they may draw the figure
            exec(statements.pop(0), scope)
        return eval(expression, scope)

    for label, code in steps:
        if label is None:
            statements.append(code)
            continue
        observed = spec.kind.observe(partial(evaluate, code))
        if len(steps) == 1:
            return observed
        parts |= labelled(label, observed)
    for code in statements:
        exec(code, scope)
    return parts


@cache
def compile_script(script: str) -> list[tuple[str | None, CodeType]]:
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
