"""Tell the statements that the answers need from scratch work."""

import ast
import math
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import partial
from itertools import takewhile

from fitgrade.runtime.source.cells import Cell, Definition, Statement, defined_name
from fitgrade.runtime.source.names import child_nodes, imported, reachable, read_uses

_EVERY_ANSWER = ""
"""Stands for what any answer may depend on without naming it, such as the import path."""
_SETTING_UP = {"chdir", "run_cell_magic", "run_line_magic", "seed"}


def needed_statements(statements: Sequence[Statement], answers: Collection[str]) -> set[Statement]:
    """The statements that bind or change an answer, a name that one uses, and so on."""
    modules = {
        name
        for statement in statements
        if isinstance(statement.node, ast.Import)
        for name, _ in imported(statement.node)
    }
    affecting = defaultdict(list)
    for statement in statements:
        for name in affected_names(statement.node, modules - {"sys"}):
            affecting[name].append(statement)

    def used_for(name: str) -> set[str]:
        return {used for found in affecting[name] for used in read_uses(found.node).global_names}

    names = reachable([*answers, _EVERY_ANSWER, "*", "sys"], used_for)
    return {statement for name in names for statement in affecting[name]}


def affected_names(statement: ast.stmt, modules: Collection[str] = ()) -> Iterator[str]:
    """The top-level names that a statement binds, or whose values it may change."""
    if name := defined_name(statement):
        yield name
    pending: list[ast.AST] = [statement]
    while pending:
        node = pending.pop()
        if isinstance(node, Definition):
            yield node.name
            continue
        pending += child_nodes(node)
        match node:
            case ast.Import() | ast.ImportFrom():
                yield from (name for name, _ in imported(node))
            case (
                ast.Name(ctx=ast.Store())
                | ast.Attribute(ctx=ast.Store())
                | ast.Subscript(ctx=ast.Store())
            ):
                if root := _root(node):
                    yield root
            case ast.Expr(ast.Call(ast.Attribute(owner, method))):  # as in `table.append(row)`
                if method in _SETTING_UP:
                    yield _EVERY_ANSWER
                elif (root := _root(owner)) and root not in modules:
                    yield root


def _root(node: ast.expr) -> str | None:
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else None


def own_cells(
    names: Collection[str], cells: Sequence[Cell], statements: Sequence[Statement]
) -> dict[str, int]:
    """The cell after which each variable is judged, or 0 where nothing sets it.

    That is the cell of its last check. Without one, it is the last that works on its first value,
    before the next variable is begun.
    """
    affected = [(statement, {*affected_names(statement.node)}) for statement in statements]
    changes = {name: [s for s, found in affected if name in found] for name in names}
    starts = [found[0].cell for found in changes.values() if found]
    judged = dict.fromkeys(names, 0)
    for place, (name, (first, *later)) in enumerate(item for item in changes.items() if item[1]):
        end = min((start for start in starts[place + 1 :] if start > first.cell), default=math.inf)
        going_on = takewhile(
            partial(_goes_on_with, name), (s for s in later if first.cell < s.cell < end)
        )
        checks = [
            cell.number for cell in cells if name in cell.checks and cell.number >= first.cell
        ]
        judged[name] = max(checks or [statement.cell for statement in (first, *going_on)])
    return judged


def _goes_on_with(name: str, statement: Statement) -> bool:
    return name in read_uses(statement.node).loaded
