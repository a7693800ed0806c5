"""Mutate the reference, one small change at a time."""

import ast
import copy
from collections.abc import Iterator, Mapping

from fitgrade.authoring.course import AuthoredAssignment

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


def mutants_of(authored: AuthoredAssignment, name: str) -> Iterator[tuple[str, object]]:
    """Each mutant of a question's reference, after a description of its change."""
    source = authored.source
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
            namespace = dict(vars(authored.solution))
            try:
                exec(code, namespace)
            except Exception:
                continue
            yield description, namespace[name]
