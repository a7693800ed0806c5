"""Take all that the reference gave on a case as what is expected, or refuse the case."""

import ast

from fitgrade.runtime.execution.observe import Observation, compile_script
from fitgrade.runtime.frozen import Call
from fitgrade.runtime.kinds.axes import UNREAD
from fitgrade.runtime.kinds.base import RESULT, Kind
from fitgrade.runtime.kinds.defining import defining_parts, of_line
from fitgrade.runtime.problems import Mismatch
from fitgrade.runtime.values.leaves import leaves_of
from fitgrade.runtime.values.model import NONE, Parts, Unsupported, unsupported_in


class CannotCompare(Exception):
    """Something that the reference gives could not be judged. The message says what."""


def expectation(
    kind: Kind, call: Call, seen: Observation, answer: object
) -> tuple[Parts, tuple[str, ...] | None]:
    """The expected parts, and the lines of the script that the kind applies to one by one."""
    if seen.failure:
        raise CannotCompare(seen.failure)
    steps = compile_script(call.script)
    lines = [label for label, _ in steps if label] if len(steps) > 1 else []
    parts = {n: v for n, v in seen.parts.items() if not (n in lines and _is_a_step(n, v, answer))}
    for name, value in parts.items():
        if name.endswith(UNREAD):
            raise CannotCompare(f"its plot has {value}. `Plot` cannot judge that")
        if found := unsupported_in(value):
            what = "its result" if name == RESULT else f"`{name}`"
            raise CannotCompare(f"{what} is or holds {found}, which is no data. {_advice(found)}")
    if not parts:
        raise CannotCompare("no line of the script gives a value")
    try:
        return parts, _kind_lines(kind, parts, lines)
    except Mismatch as mismatch:
        raise CannotCompare(str(mismatch)) from None


def _is_a_step(line: str, value: object, answer: object) -> bool:
    """Whether a line such as `model.fit(X, t)` is there for its effect alone."""
    try:
        is_a_call = isinstance(ast.parse(line.partition(" (line ")[0], mode="eval").body, ast.Call)
    except SyntaxError:  # the first line of several
        is_a_call = line.endswith(("(", ","))
    own = (getattr(answer, "__name__", None), type(answer).__name__)
    is_an_object = isinstance(value, Unsupported) and value.description.partition(" ")[2] in own
    return is_a_call and isinstance(value, Unsupported) and (value == NONE or is_an_object)


def _advice(found: str) -> str:
    if "too large" in found:
        return "Make the case smaller"
    if "already open" in found:
        return "Open a figure with `plt.subplots()`, or write kind=Plot(new_figure=False)"
    if found.endswith(("Axes", "Figure", "Grid")):
        return "Ask for a function with kind=Plot() or kind=Panels()"
    return "Give the case a script whose lines read data from it"


def _kind_lines(kind: Kind, parts: Parts, lines: list[str]) -> tuple[str, ...] | None:
    try:
        defined = defining_parts(kind, parts, parts, None)
        leaves_of(defined, defined)
        return None
    except (AssertionError, LookupError, Mismatch):
        if not lines:
            raise
    own = tuple(line for line in lines if _suits(kind, of_line(line, parts)))
    if not own:
        raise CannotCompare(f"no line of the script gives what {type(kind).__name__} judges")
    return own


def _suits(kind: Kind, parts: Parts) -> bool:
    try:
        return bool(parts) and bool(kind.define(parts, parts))
    except (AssertionError, LookupError, Mismatch):
        return False
