"""Read which names a piece of code binds and uses, without running it."""

import ast
import symtable
import textwrap
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import TypeVar

from fitgrade.runtime.source.cells import Definition

Node = TypeVar("Node")


@dataclass
class NameUses:
    """What one function, class or expression refers to."""

    paths: list[tuple[str, ...]] = field(default_factory=list)
    """Chains such as np.linalg.solve. The root is "" where it is no name."""
    loaded: set[str] = field(default_factory=set)
    called: set[str] = field(default_factory=set)
    text: str = ""
    """The code without its comments and its layout."""
    global_names: set[str] = field(default_factory=set)
    """The names that it, or a scope inside it, looks up at the top level."""
    imports: dict[str, str] = field(default_factory=dict)
    own_attributes: set[str] = field(default_factory=set)


def read_uses(code: ast.AST) -> NameUses:
    """What a piece of code refers to, apart from its annotations."""
    uses = NameUses()
    pending = [code]
    while pending:  # no recursion: a long sum is a deep tree
        node = pending.pop()
        if isinstance(node, ast.Name):
            if isinstance(node.ctx, ast.Load):
                uses.paths.append((node.id,))
        elif isinstance(node, ast.Attribute):
            if isinstance(node.ctx, ast.Store):
                uses.own_attributes.add(node.attr)
            root, attributes = attribute_chain(node)
            uses.paths.append((root.id if isinstance(root, ast.Name) else "", *attributes))
            if not isinstance(root, ast.Name):
                pending.append(root)
        elif isinstance(node, ast.Import | ast.ImportFrom):
            uses.imports.update(imported(node))
        elif not isinstance(node, ast.Constant):
            _note(node, uses)
            pending.extend(child_nodes(node))
    uses.loaded |= {path[0] for path in uses.paths}
    try:
        uses.text = ast.unparse(code)
        uses.global_names = uses.loaded & global_names(uses.text)
    except (RecursionError, SyntaxError, ValueError):  # too deep, or code that could never run
        uses.text, uses.global_names = uses.text or repr(uses.paths), uses.loaded
    return uses


def global_names(code: str) -> set[str]:
    """The names that some scope of this code looks up at the top level, as Python decides it."""
    wrapped = "async def _():\n" + textwrap.indent(code, " ")
    tables = [symtable.symtable(wrapped, "<code>", "exec").get_children()[-1]]
    for table in tables:
        tables += table.get_children()
    return {s.get_name() for table in tables for s in table.get_symbols() if s.is_global()}


def reachable(start: Iterable[Node], successors: Callable[[Node], Iterable[Node]]) -> set[Node]:
    """The starting points, all that they lead to, all that those lead to, and so on."""
    found = set(start)
    pending = list(found)
    while pending:
        new = set(successors(pending.pop())) - found
        found |= new
        pending += new
    return found


def _note(node: ast.AST, uses: NameUses) -> None:
    if isinstance(node, ast.Call):
        if isinstance(node.func, ast.Name):
            uses.called.add(node.func.id)
        match node:
            case ast.Call(ast.Name("getattr"), [owner, ast.Constant(str(attribute)), *_]):
                root, attributes = attribute_chain(owner)
                uses.paths.append((getattr(root, "id", ""), *attributes, attribute))
            case ast.Call(
                ast.Name("__import__" | "import_module") | ast.Attribute(attr="import_module"),
                [ast.Constant(str(module)), *_],
            ):
                uses.imports[f"<{module}>"] = module
    elif isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Name):
        uses.loaded.add(node.target.id)
    elif isinstance(node, ast.ClassDef):
        fields = (line.target for line in node.body if isinstance(line, ast.AnnAssign))
        uses.own_attributes.update(name.id for name in fields if isinstance(name, ast.Name))
        uses.own_attributes.update(line.name for line in node.body if isinstance(line, Definition))
    elif isinstance(node, ast.keyword) and node.arg:
        uses.own_attributes.add(node.arg)


def child_nodes(node: ast.AST) -> Iterator[ast.AST]:
    """A node's children, without its operators and annotations."""
    for name in node._fields:
        if name not in ("ctx", "op", "ops", "annotation", "returns"):
            child = getattr(node, name, None)
            if isinstance(child, list):
                yield from (item for item in child if isinstance(item, ast.AST))
            elif isinstance(child, ast.AST):
                yield child


def attribute_chain(node: ast.expr) -> tuple[ast.expr, list[str]]:
    """`a.b.c` as the expression `a` and the names `b` and `c`."""
    attributes = []
    while isinstance(node, ast.Attribute):
        attributes.append(node.attr)
        node = node.value
    return node, attributes[::-1]


def imported(node: ast.Import | ast.ImportFrom) -> Iterator[tuple[str, str]]:
    """Each name that an import binds, with the dotted path that it stands for."""
    for alias in node.names:
        if isinstance(node, ast.ImportFrom):
            yield alias.asname or alias.name, f"{node.module or ''}.{alias.name}".lstrip(".")
        elif alias.asname:
            yield alias.asname, alias.name
        else:
            yield alias.name.partition(".")[0], alias.name.partition(".")[0]
