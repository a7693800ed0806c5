"""Turn declared cases into calls."""

import ast
import hashlib
import inspect
import textwrap
from collections.abc import Collection
from dataclasses import replace
from typing import Any

import numpy as np

from fitgrade.authoring.course import AuthoredAssignment
from fitgrade.authoring.questions import AsIs, CaseSpec, QuestionSpec, Rescaled
from fitgrade.release.freeze.functions import pack_with_functions
from fitgrade.runtime.frozen import Call
from fitgrade.runtime.kinds.variables import Variable
from fitgrade.runtime.serialization import decode, encode
from fitgrade.runtime.values.inputs import Packed
from fitgrade.runtime.values.plain import to_plain


def generator(*words: object) -> np.random.Generator:
    """A random generator that depends on these words alone."""
    return np.random.default_rng(list(hashlib.sha256(repr(words).encode()).digest()))


def cases_of(authored: AuthoredAssignment, spec: QuestionSpec) -> list[CaseSpec]:
    """A question's cases, visible ones first. A variable gets its own without being given any."""
    cases = list(spec.cases)
    if isinstance(spec.kind, Variable):
        shown = "the answer" if spec.kind.is_value_shown else "the form of the answer"
        cases = cases or [
            CaseSpec(name, hidden, (spec.name,), {}, spec.where)
            for name, hidden in ((shown, False), ("on the released data", True))
        ]
        if authored.assignment.redraws and spec.is_redrawn:
            hidden = [case for case in cases if case.hidden]
            names = (
                [f"{case.name}, on redrawn data" for case in hidden]
                if spec.cases
                else ["on redrawn data"]
            )
            cases += [
                replace(c, name=n, is_redrawn=True) for c, n in zip(hidden, names, strict=True)
            ]
    return sorted(cases, key=lambda case: case.hidden)


def draw_calls(authored: AuthoredAssignment, spec: QuestionSpec, seed: int) -> dict[str, Call]:
    """Every case's call, visible ones first. The first of each sort is made twice."""
    calls, sorts_seen = {}, set()
    is_repeatable = not (spec.kind.is_costly or spec.kind.is_variable or spec.kind.has_many_answers)
    for case in cases_of(authored, spec):
        with authored.course.blaming_the_author(case.where):
            script, drawn = _draw(spec, case, authored, seed)
            script = script or _plain_call(spec, case, authored, drawn)
            inputs = _as_data(drawn, _names_in(script))
        calls[case.name] = Call(
            script, inputs, is_repeatable and case.hidden not in sorts_seen, case.is_redrawn
        )
        sorts_seen.add(case.hidden)
    return calls


def judge_inputs(
    authored: AuthoredAssignment, spec: QuestionSpec, case: CaseSpec, seed: int
) -> dict[str, Any]:
    """The inputs of a case that the question's judge asks for. Workers get only the answer's."""
    if not spec.judge or not case.hidden:
        return {}
    with authored.course.blaming_the_author(case.where):
        return _as_data(_draw(spec, case, authored, seed)[1], _asked_by_the_judge(spec))


def _asked_by_the_judge(spec: QuestionSpec) -> list[str]:
    return list(inspect.signature(spec.judge).parameters)[1:] if spec.judge else []


def _names_in(script: str) -> set[str]:
    return {node.id for node in ast.walk(ast.parse(script)) if isinstance(node, ast.Name)}


def _as_data(drawn: dict[str, object], wanted: Collection[str]) -> dict[str, Any]:
    """Inputs through the file format, so that the reference sees what students will."""
    inputs: dict[str, Any] = decode(
        encode({n: _as_input(v) for n, v in drawn.items() if n in wanted})
    )
    return inputs


def _draw(
    spec: QuestionSpec, case: CaseSpec, authored: AuthoredAssignment, seed: int
) -> tuple[str, dict[str, object]]:
    """A case's script, where it has one, and all of its inputs."""
    script, inputs = "", dict[str, object]()
    rng = generator(seed if case.hidden else "visible", authored.id, spec.name, case.name)
    for source in (*case.sources, case.keywords):
        if isinstance(source, str):
            script = textwrap.dedent(source).strip()
        elif isinstance(source, Rescaled):
            if source.case.hidden and not case.hidden:
                raise ValueError("a visible case would give away the hidden one that it rescales.")
            plain_script, plain = _draw(spec, source.case, authored, seed)
            script = plain_script or script
            inputs |= plain | {
                name: np.multiply(_as_input(plain[name]), factor)
                for name, factor in source.factors.items()
            }
        else:
            inputs |= source(rng) if callable(source) else source
    if not script and spec.kind.is_variable:
        script = spec.name
    if not script:  # in the order of the parameters, as feedback lists them
        order = list(inspect.signature(authored.reference(spec.name).answer).parameters)
        inputs = {name: inputs[name] for name in order if name in inputs} | inputs
    return script, inputs


def _plain_call(
    spec: QuestionSpec, case: CaseSpec, authored: AuthoredAssignment, inputs: dict[str, object]
) -> str:
    parameters = inspect.signature(authored.reference(spec.name).answer).parameters
    for unknown in (n for n in case.keywords if n not in (*parameters, *_asked_by_the_judge(spec))):
        raise TypeError(
            f"{spec.name} has no parameter `{unknown}`. It has: {', '.join(parameters)}."
        )
    arguments = []
    for name, parameter in parameters.items():
        is_required = parameter.default is parameter.empty
        if is_required and name not in inputs:
            raise TypeError(f"the case {case.name!r} needs a value for `{name}`.")
        if name in inputs:
            is_positional = is_required and parameter.kind is not parameter.KEYWORD_ONLY
            arguments.append(name if is_positional else f"{name}={name}")
    return f"{spec.name}({', '.join(arguments)})"


def _as_input(value: object) -> Any:
    if isinstance(value, AsIs):
        packed = pack_with_functions(value.values)
        is_flat = packed.type == "list" and not any(
            isinstance(i, Packed | np.ndarray) for i in packed.items
        )
        return packed.items if is_flat else packed
    if isinstance(value, list | tuple | range) and not any(map(_holds_indices, value)):
        numbers = to_plain(list(value))
        is_exact = isinstance(numbers, np.ndarray) and not (
            numbers.dtype.kind == "i" and np.abs(numbers).max(initial=0) > 2**53
        )
        if is_exact:
            return np.array(value, dtype=float)
    return pack_with_functions(value)


def _holds_indices(item: object) -> bool:
    return isinstance(item, np.ndarray) and item.dtype.kind != "f"


def perturbed(call: Call, rng: np.random.Generator) -> Call:
    """The call with its arrays moved by a rounding error. Zeros and repeated entries stay."""
    arrays = {
        name: value
        for name, value in call.inputs.items()
        if isinstance(value, np.ndarray) and value.dtype == float
    }
    sizes = np.concatenate([np.zeros(2), *(np.abs(value).ravel() for value in arrays.values())])
    distinct, counts = np.unique(sizes, return_counts=True)
    moved = {}
    for name, value in arrays.items():
        neighbours = np.nextafter(value, rng.choice([-np.inf, np.inf], value.shape))
        moved[name] = np.where(np.isin(np.abs(value), distinct[counts > 1]), value, neighbours)
    return replace(call, inputs=call.inputs | moved, twice=False)
