"""Decide which definition of a name counts, where a notebook binds it more than once.

The student's last own definition counts. A later line that reuses the name for a result, or for a
library's function, does not replace it. `Scope` applies this rule to source. Only running the code
shows whether `f = make()` gives a function or a result, so `is_own_definition` applies it to
values.
"""

import ast
import sys
from collections.abc import Collection, Iterable
from functools import partial
from types import MethodType

from fitgrade.runtime.source.cells import Definition, Statement, Unparsed
from fitgrade.runtime.source.modules import is_student_module
from fitgrade.runtime.source.names import attribute_chain, child_nodes, imported

Binding = ast.AST | str
"""The code that gives a name its value, or the dotted path that it was imported from."""


class Scope:
    """The top-level names of a notebook or a module, each with what it may stand for at the end."""

    def __init__(self, statements: Iterable[Statement], answers: Collection[str] = ()) -> None:
        self.bindings: dict[str, list[Binding]] = {}
        self.cells: dict[str, int] = {}
        """The number of the cell that last gave each name a binding that counts."""
        self.star_imports: list[str] = []
        self.reused: dict[str, ast.expr] = {}
        """The definitions whose names now hold a result, each with the code of that result."""
        self.unparsed: dict[str, Unparsed] = {}
        """The names whose last definition is not valid Python."""
        self.reimported: set[str] = set()
        """The names that an import took over from a different one."""
        self._answers = answers
        for statement in statements:
            self._cell = statement.cell
            self._read(statement.node, is_certain=True)

    def definition(self, name: str) -> Definition | None:
        """The last `def` or `class` that counts for a name."""
        found = [b for b in self.bindings.get(name, []) if isinstance(b, Definition)]
        return found[-1] if found else None

    def imported_call(self, value: ast.AST) -> tuple[tuple[str, ...], ast.Call] | None:
        """Where a value is an imported function's result: that function's path, and the call."""
        while isinstance(value, ast.Subscript | ast.Attribute):
            value = value.value
        if not isinstance(value, ast.Call):
            return None
        root, attributes = attribute_chain(value.func)
        match self.bindings.get(getattr(root, "id", "")):
            case [str(path)]:
                return (*path.split("."), *attributes), value
        return None

    def _bind(self, name: str, binding: Binding, replaces: bool) -> None:
        self.reused.pop(name, None)
        self.unparsed.pop(name, None)
        if isinstance(binding, str) and self.bindings.get(name, [binding]) != [binding]:
            self.reimported.add(name)
        if replaces or not self.definition(name):
            self.cells[name] = self._cell
        self.bindings[name] = [*([] if replaces else self.bindings.get(name, [])), binding]

    def _read(self, node: ast.AST, is_certain: bool) -> None:
        if isinstance(node, Definition):
            self._bind(node.name, node, is_certain)
        elif isinstance(node, Unparsed):
            self.unparsed[node.name] = node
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
            for child in child_nodes(node):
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
            if name not in self.reused and name in (getattr(item, "id", "") for item in arguments):
                self._bind(name, value, replaces=False)  # a wrapper: f = np.vectorize(f)
            elif (
                isinstance(value, ast.Lambda) or self._is_alias(value) or not self.definition(name)
            ):
                self._bind(name, value, is_certain)
            else:  # the name now holds a result, and the definition is what gets graded
                self.reused[name] = value

    def _is_alias(self, value: ast.expr) -> bool:
        """Whether an expression names one of the student's own functions."""
        bindings = self.bindings.get(getattr(value, "id", ""), [])
        return any(isinstance(b, Definition | ast.Lambda) for b in bindings)


def is_own_definition(value: object, node: ast.stmt) -> bool:
    """Whether the callable that a statement has just bound is a definition of the student's."""
    if isinstance(node, Definition) or isinstance(value, partial):
        return True
    return (
        _is_students(value) and not _is_students(type(value)) and not isinstance(value, MethodType)
    )


def _is_students(value: object) -> bool:
    module = str(getattr(value, "__module__", ""))
    return module == "__main__" or is_student_module(
        getattr(sys.modules.get(module), "__dict__", {})
    )
