"""Turn declared cases into calls."""

import ast
import hashlib
import inspect
import textwrap
from typing import Any

import numpy as np

from fitgrade.authoring.course import AuthoredAssignment
from fitgrade.authoring.questions import AsIs, CaseSpec, QuestionSpec, Rescaled
from fitgrade.runtime.frozen import Call
from fitgrade.runtime.serialization import decode, encode


def generator(*words: object) -> np.random.Generator:
    """A random generator that depends on these words alone."""
    return np.random.default_rng(list(hashlib.sha256(repr(words).encode()).digest()))


def draw_calls(authored: AuthoredAssignment, spec: QuestionSpec, seed: int) -> dict[str, Call]:
    """Every case's call, visible ones first. The first of each sort is made twice."""
    calls = {}
    for hidden in (False, True):
        for index, case in enumerate(case for case in spec.cases if case.hidden == hidden):
            with authored.course.blaming_the_author(case.where):
                script, inputs = _draw(spec, case, authored, seed)
                # Through the file format, so that the reference sees what students will.
                inputs = decode(encode({name: _as_input(value) for name, value in inputs.items()}))
            twice = index == 0 and not spec.kind.is_costly and not spec.kind.is_variable
            calls[case.name] = Call(script, inputs, twice)
    return calls


def _draw(
    spec: QuestionSpec, case: CaseSpec, authored: AuthoredAssignment, seed: int
) -> tuple[str, dict[str, object]]:
    script, inputs = "", dict[str, object]()
    rng = generator(seed if case.hidden else "visible", authored.id, spec.name, case.name)
    for source in (*case.sources, case.keywords):
        if isinstance(source, str):
            script = textwrap.dedent(source).strip()
        elif isinstance(source, Rescaled):
            if source.case.hidden and not case.hidden:
                raise ValueError("a visible case would give away the hidden one that it rescales.")
            plain_script, plain = _draw(spec, source.case, authored, seed)
            script = (
                plain_script if any(isinstance(s, str) for s in source.case.sources) else script
            )
            inputs |= plain | {
                name: np.multiply(_as_input(plain[name]), factor)
                for name, factor in source.factors.items()
            }
        else:
            inputs |= source(rng) if callable(source) else source
    if script:
        named = {node.id for node in ast.walk(ast.parse(script)) if isinstance(node, ast.Name)}
        return script, {name: value for name, value in inputs.items() if name in named}
    parameters = inspect.signature(authored.reference(spec.name).answer).parameters
    for unknown in (name for name in case.keywords if name not in parameters):
        raise TypeError(
            f"{spec.name} has no parameter `{unknown}`. It has: {', '.join(parameters)}."
        )
    arguments = []
    for name, parameter in parameters.items():
        is_required = parameter.default is parameter.empty
        if is_required and name not in inputs:
            raise TypeError(f"the case {case.name!r} needs a value for `{name}`.")
        if name in inputs:
            arguments.append(name if is_required else f"{name}={name}")
    return f"{spec.name}({', '.join(arguments)})", {n: inputs[n] for n in parameters if n in inputs}


def _as_input(value: object) -> Any:
    if isinstance(value, AsIs):
        return [item.item() if isinstance(item, np.generic) else item for item in value.values]
    if isinstance(value, np.generic):
        return value.item()
    return np.array(value, dtype=float) if isinstance(value, list | tuple | range) else value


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
    return Call(call.script, call.inputs | moved)
