"""Mutate the reference, one small change at a time."""

import ast
import copy
import math
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass

from fitgrade.authoring.course import AuthoredAssignment
from fitgrade.release.freeze.timed_run import OutOfTime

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
_SLIP_OF: dict[type[ast.AST], str] = {
    **dict.fromkeys((ast.Add, ast.Sub, ast.USub), "wrong_sign"),
    **dict.fromkeys((ast.Mult, ast.Div), "times_or_over"),
    ast.Pow: "product_for_power",
    ast.MatMult: "entrywise_product",
}
SLIPS = {
    "wrong_sign": ("one plus and minus exchanged", 0.5),
    "times_or_over": ("a multiplication and a division exchanged", 0.45),
    "product_for_power": ("a product in place of a power", 0.45),
    "entrywise_product": ("an entry-by-entry product in place of a matrix product", 0.4),
    "wrong_condition": ("one comparison or condition the wrong way", 0.5),
    "off_by_one": ("an index, an axis, a bound or a power that is off by one", 0.5),
    "wrong_constant": ("one wrong constant", 0.55),
    "wrong_transpose": ("a transpose left out", 0.4),
    "sum_or_mean": ("a sum and a mean exchanged", 0.55),
    "opposite_extreme": ("the largest and the smallest, or any and all, exchanged", 0.45),
    "sign_kept": ("an absolute value left out", 0.5),
    "wrong_order": ("two things in the wrong order", 0.55),
}
"""Each sort of mutation, in words that give away nothing of the reference, with its price."""
_OPPOSITES = {"min": "max", "argmin": "argmax", "minimum": "maximum", "sum": "mean", "any": "all"}
_OPPOSITES |= {second: first for first, second in _OPPOSITES.items()}


def _changes(node: ast.AST) -> Iterator[tuple[str, Mapping[str, object]]]:
    """Each way to mutate one node: a key of SLIPS, and new values for its fields."""
    match node:
        case ast.BinOp(op=op) | ast.AugAssign(op=op) | ast.UnaryOp(op=op) | ast.BoolOp(op=op):
            slip = _SLIP_OF.get(type(op), "wrong_condition")
            yield from ((slip, {"op": swapped()}) for swapped in _OPERATORS.get(type(op), []))
        case ast.Compare(ops=[comparison, *rest]):
            for swapped in _OPERATORS.get(type(comparison), []):
                yield "wrong_condition", {"ops": [swapped(), *rest]}
        case ast.Constant(bool(value)):
            yield "wrong_condition", {"value": not value}
        case ast.Constant(int(value)):
            yield from (("off_by_one", {"value": value + step}) for step in (1, -1))
        case ast.Constant(float(value)):
            yield "wrong_constant", {"value": 2 * value or 1.0}
        case ast.Attribute(attr="T"):
            # A real array's real part is the array, not transposed.
            yield "wrong_transpose", {"attr": "real"}
        case ast.Attribute(attr=name) if name in _OPPOSITES:
            slip = "sum_or_mean" if name in ("sum", "mean") else "opposite_extreme"
            yield slip, {"attr": _OPPOSITES[name]}
        case ast.Name(id=name) if name in ("min", "max"):
            yield "opposite_extreme", {"id": _OPPOSITES[name]}
        case ast.Call(ast.Name("abs") | ast.Attribute(attr="abs")):
            yield "sign_kept", {"func": ast.parse("lambda value: value", mode="eval").body}
        case ast.Call(args=[first, second, *others]):
            yield "wrong_order", {"args": [second, first, *others]}
        case ast.Tuple([first, second], ast.Load()):
            yield "wrong_order", {"elts": [second, first]}


@dataclass(frozen=True)
class Mutant:
    """The reference with one small change."""

    slip: str
    """A key of SLIPS."""
    description: str
    """The change itself, for the author alone."""
    answer: object


class StepBudget:
    """Stops a mutant's loops by count, so that the same mutants end on every machine."""

    def __init__(self) -> None:
        self.steps, self.limit = 0, math.inf

    def __call__(self) -> None:
        """Count one pass of a loop."""
        self.steps += 1
        if self.steps > self.limit:
            raise OutOfTime


def mutants_of(authored: AuthoredAssignment, name: str, budget: StepBudget) -> Iterator[Mutant]:
    """A question's reference, unchanged, and then each mutant. All their loops call `budget`."""
    source = authored.source
    needed = source.needed(name, name)[1]
    module = ast.Module([copy.deepcopy(source.definitions[n].node) for n in needed], [])
    annotations = [
        getattr(n, field, None) for n in ast.walk(module) for field in ("annotation", "returns")
    ]
    typing_only = {
        part for annotation in annotations if annotation for part in ast.walk(annotation)
    }
    nodes = [node for node in ast.walk(module) if node not in typing_only]
    for loop in (node for node in nodes if isinstance(node, ast.For | ast.While)):
        loop.body.insert(0, ast.parse("__step__()").body[0])

    def compiled() -> object:
        namespace = vars(authored.solution) | {"__step__": budget}
        exec(compile(ast.fix_missing_locations(module), "<mutant>", "exec"), namespace)
        return namespace[name]

    yield Mutant("", "", compiled())
    for node in nodes:
        for slip, change in _changes(node):
            original, before = {field: getattr(node, field) for field in change}, ast.unparse(node)
            vars(node).update(change)
            place = f"{source.definitions[name].file}:{getattr(node, 'lineno', 1)}"
            description, answer = f"{place}: with `{before}` changed to `{ast.unparse(node)}`", None
            with suppress(Exception):
                answer = compiled()
            vars(node).update(original)
            if answer:
                yield Mutant(slip, description, answer)
