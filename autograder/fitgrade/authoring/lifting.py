"""Lift an answer out of reference/, with the helpers it uses, as a student would have typed it."""

import ast
import copy
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from types import ModuleType

from fitgrade.runtime.errors import FitgradeError
from fitgrade.runtime.source.cells import Definition, defined_name, is_docstring
from fitgrade.runtime.source.names import global_names, imported, reachable


@dataclass(frozen=True)
class TopLevel:
    """A top-level definition in reference/, with its file and its text as written."""

    file: str
    node: ast.stmt
    text: str


class _Rename(ast.NodeTransformer):
    """Renames variables, and drops the prefix from `module.name` for the given modules."""

    def __init__(self, names: dict[str, str], modules: Collection[str] = ()) -> None:
        self.names, self.modules = names, modules

    def visit_Name(self, node: ast.Name) -> ast.AST:
        node.id = self.names.get(node.id, node.id)
        return node

    def visit_arg(self, node: ast.arg) -> ast.AST:
        node.arg = self.names.get(node.arg, node.arg)
        return self.generic_visit(node)

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        if isinstance(node.value, ast.Name) and node.value.id in self.modules:
            return ast.copy_location(ast.Name(node.attr, node.ctx), node)
        return self.generic_visit(node)


class ReferenceSource:
    """The top-level definitions of an assignment's solution, alternatives and mistakes."""

    def __init__(self, root: Path, files: Sequence[str], questions: Collection[str]) -> None:
        self.definitions: dict[str, TopLevel] = {}
        self._imports: dict[str, str] = {}
        self._questions = questions
        self.statements = cache(lambda name, question: ast.parse(self.lift(name, question)).body)
        self._used_by = cache(lambda name: global_names(ast.unparse(self.definitions[name].node)))
        for file in files:
            self._read(file, (root / file).read_text("utf-8-sig"))
        for missing in (name for name in questions if name not in self.definitions):
            raise FitgradeError(f"{files[0]}:1: define `{missing}` in this file, at the top level.")

    def _read(self, file: str, text: str) -> None:
        lines, rename = text.split("\n"), _Rename({}, siblings := set[str]())
        for node in ast.parse(text).body:
            if isinstance(node, ast.ImportFrom) and node.level:
                if node.level > 1:
                    raise FitgradeError(f"{file}:{node.lineno}: import only from this folder.")
                for alias in node.names:
                    if node.module is None:
                        siblings.add(alias.asname or alias.name)
                    elif alias.asname:
                        rename.names[alias.asname] = alias.name
            elif isinstance(node, ast.Import | ast.ImportFrom):
                self._add_imports(node)
            elif name := defined_name(node):
                self._define(name, file, rename.visit(node), lines)

    def _add_imports(self, node: ast.Import | ast.ImportFrom) -> None:
        for alias, (name, path) in zip(node.names, imported(node), strict=True):
            if not path.startswith("fitgrade"):
                single = copy.copy(node)
                single.names = [alias]
                self._imports[name] = ast.unparse(single)

    def _define(self, name: str, file: str, node: ast.stmt, lines: list[str]) -> None:
        if name in self.definitions:
            raise FitgradeError(
                f"{file}:{node.lineno}: `{name}` is also defined at {self.where(name)}. "
                "Import it from there, or rename one of them."
            )
        first = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
        self.definitions[name] = TopLevel(file, node, "\n".join(lines[first - 1 : node.end_lineno]))

    def split_keys(self, name: str, solution: ModuleType) -> list[str]:
        """Let the first of a choice question's keys be its model answer, and return the rest."""
        first, *others = getattr(solution, name) or [None]
        setattr(solution, name, first)
        old, text = self.definitions[name], f"{name} = {first!r}"
        node = ast.increment_lineno(ast.parse(text).body[0], old.node.lineno - 1)
        self.definitions[name] = TopLevel(old.file, node, text)
        return [str(key).lower() for key in others]

    def where(self, name: str) -> str:
        """The file and line of a definition."""
        found = self.definitions[name]
        return f"{found.file}:{found.node.lineno}"

    def needed(self, name: str, question: str) -> tuple[list[str], list[str]]:
        """The imports and definitions behind an answer. Other questions are the notebook's."""

        def used_by(defined: str) -> set[str]:
            used = self._used_by(defined) if defined in self.definitions else set()
            return {found for found in used if found == question or found not in self._questions}

        behind = reachable([name], used_by)
        imports = [line for bound, line in self._imports.items() if bound in behind]
        return imports, [defined for defined in self.definitions if defined in behind]

    def self_contained(self, name: str) -> str:
        """Source that defines a model answer with all that it uses, other answers included."""
        behind = reachable(
            [name], lambda found: self._used_by(found) if found in self.definitions else ()
        )
        imports = [line for bound, line in self._imports.items() if bound in behind]
        definitions = (
            found.node for defined, found in self.definitions.items() if defined in behind
        )
        return "\n".join([*imports, *map(ast.unparse, definitions)])

    def lift(self, name: str, question: str) -> str:
        """Source that defines `question` as the definition `name` does."""
        imports, needed = self.needed(name, question)
        rename = _Rename({question: f"base_{question}", name: question})
        blocks = ["\n".join(imports)] if imports else []
        for defined in needed:
            node = rename.visit(copy.deepcopy(self.definitions[defined].node))
            if isinstance(node, Definition):
                node.name = rename.names.get(node.name, node.name)
                node.decorator_list = [d for d in node.decorator_list if not _is_mark(d)]
                node.body = [line for line in node.body if not is_docstring(line)] or [ast.Pass()]
            blocks.append(ast.unparse(node))
        return "\n\n\n".join(blocks)


def _is_mark(decorator: ast.expr) -> bool:
    called = ast.unparse(getattr(decorator, "func", decorator))
    return called.rpartition(".")[2] in ("alternative", "mistake")
