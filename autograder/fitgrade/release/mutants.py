"""Mutate the reference one small change at a time, and see which mutants the cases catch."""

import ast
import copy
import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..runtime.frozen import Call, Case
from ..runtime.judge import judge
from ..runtime.plain import Odd
from .calls import draw_calls, generator, run
from .freeze import Trial

_OPERATORS: dict[type[ast.AST], list[type[ast.AST]]] = {
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div],
    ast.Div: [ast.Mult],
    ast.Pow: [ast.Mult],
    ast.MatMult: [ast.Mult],
    ast.USub: [ast.UAdd],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
    ast.Is: [ast.IsNot],
    ast.IsNot: [ast.Is],
}
_OPPOSITES = {"min": "max", "argmin": "argmax", "minimum": "maximum", "sum": "mean", "any": "all"}
_OPPOSITES |= {second: first for first, second in _OPPOSITES.items()}


@dataclass(frozen=True)
class MutantReport:
    caught: int
    total: int
    escaped: tuple[str, ...]
    """Mutants that pass every case, yet differ from the reference on other inputs."""


def _changes(node: ast.AST) -> Iterator[Mapping[str, object]]:
    """Each way to mutate one node, as new values for its fields."""
    match node:
        case ast.BinOp(op=op) | ast.AugAssign(op=op) | ast.UnaryOp(op=op) | ast.BoolOp(op=op):
            yield from ({"op": swapped()} for swapped in _OPERATORS.get(type(op), []))
        case ast.Compare(ops=[comparison, *rest]):
            yield from (
                {"ops": [swapped(), *rest]} for swapped in _OPERATORS.get(type(comparison), [])
            )
        case ast.Constant(bool(value)):
            yield {"value": not value}
        case ast.Constant(int(value)):
            yield from ({"value": value + step} for step in (1, -1))
        case ast.Constant(float(value)):
            yield {"value": 2 * value or 1.0}
        case ast.Attribute(attr="T"):
            yield {"attr": "real"}  # a real array's real part is the array, not transposed
        case ast.Attribute(attr=name) if name in _OPPOSITES:
            yield {"attr": _OPPOSITES[name]}
        case ast.Name(id=name) if name in ("min", "max"):
            yield {"id": _OPPOSITES[name]}
        case ast.Call(ast.Name("abs") | ast.Attribute(attr="abs")):
            yield {"func": ast.parse("lambda value: value", mode="eval").body}
        case ast.Call(args=[first, second, *others]):
            yield {"args": [second, first, *others]}
        case ast.Tuple([first, second], ast.Load()):
            yield {"elts": [second, first]}


def _mutants(trial: Trial) -> Iterator[tuple[str, object]]:
    source, name = trial.authored.source, trial.spec.name
    needed = source.needed(name, name)[1]
    module = ast.Module([copy.deepcopy(source.definitions[n].node) for n in needed], [])
    annotations = [
        getattr(n, field, None) for n in ast.walk(module) for field in ("annotation", "returns")
    ]
    typing_only = {
        part for annotation in annotations if annotation for part in ast.walk(annotation)
    }
    for node in [node for node in ast.walk(module) if node not in typing_only]:
        for change in _changes(node):
            original, before = {field: getattr(node, field) for field in change}, ast.unparse(node)
            vars(node).update(change)
            place = f"{source.definitions[name].file}:{getattr(node, 'lineno', 1)}"
            description = f"{place}: with `{before}` changed to `{ast.unparse(node)}`"
            code = compile(ast.fix_missing_locations(module), "<mutant>", "exec")
            vars(node).update(original)
            namespace = dict(vars(trial.authored.solution))
            try:
                exec(code, namespace)
            except Exception:
                continue
            yield description, namespace[name]


class _Hunt:
    def __init__(self, trial: Trial) -> None:
        self.trial, self.reference = trial, trial.authored.reference(trial.spec.name).answer
        self.seconds = {}
        for case in trial.question.cases:
            start = time.process_time()
            trial.run(self.reference, case.call)
            # A mutant that takes far longer than the reference is not going to stop.
            self.seconds[case.name] = 0.03 + 10 * (time.process_time() - start)

    def fails(self, answer: object, case: Case) -> bool:
        seen = run(self.trial.spec, answer, case.call, self.seconds[case.name])
        question = replace(self.trial.question, cases=(case,))
        return not judge(question, case, seen, self.trial.limits).passed

    @cached_property
    def probes(self) -> list[Case]:
        """Other inputs: the cases redrawn, and the visible ones with one input changed."""
        trial, cases = self.trial, self.trial.question.cases
        if trial.spec.kind.is_costly:
            return []
        redrawn = draw_calls(trial.authored, trial.spec, trial.seed + 1)
        calls = [(case, redrawn[case.name]) for case in cases if case.hidden]
        calls += [(case, call) for case in trial.question.visible for call in _varied(case)]
        probes = (self._probe(case, call) for case, call in calls)
        return [probe for probe in probes if probe and not self.fails(self.reference, probe)]

    def _probe(self, case: Case, call: Call) -> Case | None:
        seen = run(self.trial.spec, self.reference, call, self.seconds[case.name] / 3)
        expected = {name: seen.parts.get(name, Odd("")) for name in case.expected}
        arrays = [
            v for v in expected.values() if isinstance(v, np.ndarray) and np.isfinite(v).all()
        ]
        if len(arrays) < len(expected):
            return None
        # Only a gross difference counts, since these inputs have no measured tolerance.
        gross = 1e-3 * max(float(np.abs(value.astype(float)).max(initial=0)) for value in arrays)
        tolerances = {part: old and max(100 * old, gross) for part, old in case.tolerances.items()}
        return replace(case, call=call, expected=expected, tolerances=tolerances)


def _varied(case: Case) -> Iterator[Call]:
    rng = generator("vary", case.name)
    for name, value in case.call.inputs.items():
        variations: list[object] = []
        if isinstance(value, float):
            variations = [1.37 * value]
        elif isinstance(value, np.ndarray) and value.dtype == float:
            variations = [1.37 * value, value * rng.uniform(0.7, 1.3, value.shape), -value]
        yield from (Call(case.call.script, case.call.inputs | {name: v}) for v in variations)


def hunt_mutants(trial: Trial) -> MutantReport:
    hunt, caught, total, escaped = _Hunt(trial), 0, 0, []
    for description, answer in _mutants(trial):
        total += 1
        if any(hunt.fails(answer, case) for case in trial.question.cases):
            caught += 1
        elif probe := next((p for p in hunt.probes if hunt.fails(answer, p)), None):
            escaped.append(
                f"{description}, {trial.spec.name} passes every case, yet differs on a variation "
                f"of {probe.name!r}. Add a case that tells them apart."
            )
    return MutantReport(caught, total, tuple(escaped))
