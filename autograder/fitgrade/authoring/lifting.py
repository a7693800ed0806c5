"""Lift an answer out of reference/, with the helpers it uses, as a student would have typed it."""

import ast
import copy
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from types import ModuleType

from fitgrade.runtime.errors import FitgradeError
from fitgrade.runtime.source.cells import Definition, defined_name, is_docstring
from fitgrade.runtime.source.names import global_names, imported, reachable
from fitgrade.runtime.source.needed import affected_names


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
        self._steps: dict[str, set[str]] = defaultdict(set)
        """For each name, the later statements that change it. Each has a made-up name."""
        self._computing: set[str] = set()
        self.statements = cache(lambda name, question: ast.parse(self.lift(name, question)).body)
        self._reads = cache(lambda name: _names_read(self.definitions[name].node))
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
            else:
                self._add_statement(file, rename.visit(node), lines)

    def _add_statement(self, file: str, node: ast.stmt, lines: list[str]) -> None:
        """Record a definition, or a step that changes names, as in a lab's script."""
        name, affected = defined_name(node), {*affected_names(node, self._imports)}
        known = self.definitions.get(name or "")
        if name and (not known or known.file != file or isinstance(node, Definition)):
            self._define(name, file, node, lines)
        elif affected:
            self._define(step := f"{file}:{node.lineno}:{node.col_offset}", file, node, lines)
            for changed in affected:
                self._steps[changed].add(step)
                if changed in self._questions:
                    self.definitions.setdefault(changed, self.definitions[step])

    def _used_by(self, name: str) -> set[str]:
        reads = self._reads(name) if name in self.definitions else set()
        return reads | self._steps[name] | self._steps[""]

    def _in_order(self, names: Collection[str]) -> list[str]:
        first_names = {
            id(found): n for n, found in reversed(self.definitions.items()) if n in names
        }
        return [name for name in self.definitions if name in first_names.values()]

    def is_changed_later(self, name: str) -> bool:
        """Whether later statements change a name's value, as for a table that is then cleaned."""
        return any(
            self.definitions[step] is not self.definitions[name] for step in self._steps[name]
        )

    def mark_as_computing(self, name: str) -> None:
        """Note that a function's result, and not the function, is the answer."""
        self._computing.add(name)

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
        """The imports and definitions that an answer uses, apart from other questions' answers."""

        def used_by(defined: str) -> set[str]:
            used = self._used_by(defined)
            return {found for found in used if found == question or found not in self._questions}

        behind = reachable([name], used_by)
        imports = [line for bound, line in self._imports.items() if bound in behind]
        return imports, self._in_order(behind)

    def self_contained(self, name: str) -> str:
        """Source that defines a model answer with all that it uses, other answers included."""
        behind = reachable([name], self._used_by)
        imports = [line for bound, line in self._imports.items() if bound in behind]
        definitions = (self.definitions[defined].node for defined in self._in_order(behind))
        return "\n".join([*imports, *map(ast.unparse, definitions)])

    def lift(self, name: str, question: str) -> str:
        """Source that defines `question` as the definition `name` does."""
        imports, needed = self.needed(name, question)
        is_computed = name in self._computing
        rename = _Rename({question: f"base_{question}", name: "compute_" * is_computed + question})
        blocks = ["\n".join(imports)] if imports else []
        for defined in needed:
            node = rename.visit(copy.deepcopy(self.definitions[defined].node))
            if isinstance(node, Definition):
                node.name = rename.names.get(node.name, node.name)
                node.decorator_list = [d for d in node.decorator_list if not _is_mark(d)]
                node.body = [line for line in node.body if not is_docstring(line)] or [ast.Pass()]
            blocks.append(ast.unparse(node))
        return "\n\n\n".join(blocks + [f"{question} = compute_{question}()"] * is_computed)


def _names_read(node: ast.stmt) -> set[str]:
    if isinstance(node, Definition):
        return global_names(ast.unparse(node))
    # At the top level, a name that a statement sets is still the module's.
    own = {n.id for n in ast.walk(node) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load)}
    return global_names(ast.unparse(node)) | (own & {*affected_names(node)})


def _is_mark(decorator: ast.expr) -> bool:
    called = ast.unparse(getattr(decorator, "func", decorator))
    return called.rpartition(".")[2] in ("alternative", "mistake")
