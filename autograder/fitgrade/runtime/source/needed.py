"""Tell the statements that the answers need from scratch work."""

import ast
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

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


def own_cell(name: str, cells: Sequence[Cell], statements: Sequence[Statement]) -> int:
    """The cell after which a variable is judged: that of its last check, or the first to set it."""
    first = next((s.cell for s in statements if name in affected_names(s.node)), 0)
    return max([first, *(cell.number for cell in cells if name in cell.checks)]) if first else 0
