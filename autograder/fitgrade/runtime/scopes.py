"""Read which names a piece of code binds and uses, without running it."""

import ast
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field

from .cells import Definition

Binding = ast.AST | str
"""The code that gives a name its value, or the dotted path that it was imported from."""


@dataclass
class Uses:
    """What one function, or one top-level expression, refers to."""

    paths: list[tuple[str, ...]] = field(default_factory=list)
    """Chains such as np.linalg.solve. The root is "" where it is no name."""
    loaded: set[str] = field(default_factory=set)
    called: set[str] = field(default_factory=set)
    local: set[str] = field(default_factory=set)
    imports: dict[str, str] = field(default_factory=dict)
    own_attributes: set[str] = field(default_factory=set)


def read_uses(code: ast.AST) -> Uses:
    uses, declared_global = Uses(), set()
    pending = [code]
    while pending:  # no recursion: a long sum is a deep tree
        node = pending.pop()
        if isinstance(node, ast.Name):
            if isinstance(node.ctx, ast.Load):
                uses.paths.append((node.id,))
            else:
                uses.local.add(node.id)
        elif isinstance(node, ast.Attribute):
            if isinstance(node.ctx, ast.Store):
                uses.own_attributes.add(node.attr)
            root, attributes = _chain(node)
            uses.paths.append((root.id if isinstance(root, ast.Name) else "", *attributes))
            if not isinstance(root, ast.Name):
                pending.append(root)
        elif isinstance(node, ast.Import | ast.ImportFrom):
            uses.imports.update(imported(node))
        elif isinstance(node, ast.Global):
            declared_global.update(node.names)
        elif isinstance(node, ast.arg):
            uses.local.add(node.arg)
        elif not isinstance(node, ast.Constant):
            _note(node, code, uses)
            pending.extend(_children(node))
    uses.local -= declared_global
    uses.loaded |= {path[0] for path in uses.paths}
    return uses


def _note(node: ast.AST, code: ast.AST, uses: Uses) -> None:
    if isinstance(node, ast.Call):
        if isinstance(node.func, ast.Name):
            uses.called.add(node.func.id)
        match node:
            case ast.Call(ast.Name("getattr"), [owner, ast.Constant(str(attribute)), *_]):
                root, attributes = _chain(owner)
                uses.paths.append((getattr(root, "id", ""), *attributes, attribute))
            case ast.Call(
                ast.Name("__import__" | "import_module") | ast.Attribute(attr="import_module"),
                [ast.Constant(str(module)), *_],
            ):
                uses.imports[f"<{module}>"] = module
    elif isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Name):
        uses.loaded.add(node.target.id)
    elif isinstance(node, Definition) and node is not code:
        uses.local.add(node.name)
    elif isinstance(node, ast.keyword) and node.arg:
        uses.own_attributes.add(node.arg)


def _children(node: ast.AST) -> Iterator[ast.AST]:
    for name in node._fields:
        if name not in ("ctx", "op", "ops", "annotation", "returns"):
            child = getattr(node, name, None)
            if isinstance(child, list):
                yield from (item for item in child if isinstance(item, ast.AST))
            elif isinstance(child, ast.AST):
                yield child


def _chain(node: ast.expr) -> tuple[ast.expr, list[str]]:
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


class Scope:
    """The top-level names of a notebook or a module, each with what it may stand for at the end."""

    def __init__(self, statements: Iterable[ast.stmt], answers: Collection[str] = ()) -> None:
        self.bindings: dict[str, list[Binding]] = {}
        self.star_imports: list[str] = []
        self._answers = answers
        self._reused: set[str] = set()
        for statement in statements:
            self._read(statement, is_certain=True)

    def definition(self, name: str) -> Definition | None:
        found = [b for b in self.bindings.get(name, []) if isinstance(b, Definition)]
        return found[-1] if found else None

    def imported_call(self, value: ast.AST) -> tuple[tuple[str, ...], ast.Call] | None:
        """Where a value is an imported function's result: that function's path, and the call."""
        while isinstance(value, ast.Subscript | ast.Attribute):
            value = value.value
        if not isinstance(value, ast.Call):
            return None
        root, attributes = _chain(value.func)
        match self.bindings.get(getattr(root, "id", "")):
            case [str(path)]:
                return (*path.split("."), *attributes), value
        return None

    def _bind(self, name: str, binding: Binding, replaces: bool) -> None:
        self._reused.discard(name)
        self.bindings[name] = [*([] if replaces else self.bindings.get(name, [])), binding]

    def _read(self, node: ast.AST, is_certain: bool) -> None:
        if isinstance(node, Definition):
            self._bind(node.name, node, is_certain)
        elif isinstance(node, ast.Import | ast.ImportFrom):
            for name, path in imported(node):
                if name == "*":
                    self.star_imports.append(path.removesuffix(".*"))
                elif not (name in self._answers and self.definition(name)):
                    self._bind(name, path, is_certain)
        elif isinstance(node, ast.Assign):
            for target in node.targets:
                self._assign(target, node.value, is_certain)
        elif isinstance(node, ast.AnnAssign) and node.value:
            self._assign(node.target, node.value, is_certain)
        else:
            for child in _children(node):
                if not isinstance(child, ast.expr):
                    self._read(child, is_certain=False)

    def _assign(self, target: ast.expr, value: ast.expr, is_certain: bool) -> None:
        if isinstance(target, ast.Tuple | ast.List):
            values = getattr(value, "elts", [])
            for index, item in enumerate(target.elts):
                self._assign(
                    item, values[index] if len(values) == len(target.elts) else value, is_certain
                )
        elif isinstance(target, ast.Subscript | ast.Attribute):
            owner = getattr(target.value, "id", "")
            if not any(isinstance(b, str) for b in self.bindings.get(owner, [""])):
                self._bind(owner, value, replaces=False)
        elif isinstance(target, ast.Name):
            name = target.id
            arguments = value.args if isinstance(value, ast.Call) else []
            if name not in self._reused and name in (getattr(item, "id", "") for item in arguments):
                self._bind(name, value, replaces=False)  # a wrapper: f = np.vectorize(f)
            elif (
                isinstance(value, ast.Lambda) or self._is_alias(value) or not self.definition(name)
            ):
                self._bind(name, value, is_certain)
            else:  # the name now holds a result, and the definition is what gets graded
                self._reused.add(name)

    def _is_alias(self, value: ast.expr) -> bool:
        """Whether an expression names one of the student's own functions."""
        bindings = self.bindings.get(getattr(value, "id", ""), [])
        return any(isinstance(b, Definition | ast.Lambda) for b in bindings)
