"""Run a notebook statement by statement, so that a fault costs only the statement it is in."""

import ast
import builtins
import linecache
import os
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from types import MethodType, ModuleType
from typing import Protocol

from .cells import Cell, Definition, Statement, defined_name, is_untouched_stub, parse_cell
from .observe import Printed
from .own_code import error_text, is_beside_notebook, student_line
from .plain import clean
from .rules import Source
from .shell import Shell

PARSING = -1
MAX_ERRORS = 3


class Witness(Protocol):
    def announce(self, cell: int, index: int, text: str) -> bool:
        """Told each step before it is taken. Answers whether to take it."""

    def demand_headroom(self) -> None:
        """Ends the process where the step just taken has left too little memory."""


class Session:
    def __init__(self, shell: Shell, stubs: dict[str, str], imports: str, witness: Witness) -> None:
        self.shell, self.namespace = shell, shell.user_ns
        self.errors: dict[object, str] = {}
        self._stubs, self._imports, self._witness = stubs, imports, witness
        self._statements: list[tuple[int, Statement]] = []
        self._definitions: dict[str, object] = {}
        self._placeholders: set[str] = set()
        self._folder = Path.cwd()

    def read(self, cells: Sequence[Cell], libraries: Sequence[str]) -> Source:
        """Parse every cell. No student code has run when this returns."""
        for cell in cells:
            if self._witness.announce(cell.number, PARSING, cell.source.partition("\n")[0]):
                try:
                    self._statements += enumerate(parse_cell(cell, self.shell.transform_cell))
                except Exception as error:
                    line = (getattr(error, "text", None) or "").strip()
                    self._note(cell, cell.number, "could not be read", line, error)
        nodes = [statement.node for _, statement in self._statements]
        return Source(
            [*ast.parse(self._imports).body, *nodes], self._stubs, libraries, self._folder
        )

    def run(self, source: Source, definitions_only: bool) -> None:
        given = self._run_template_imports()
        watched = {*self._stubs, *source.called_names()}
        failed: list[tuple[int, Statement]] = []
        for index, statement in self._statements:
            node, name = statement.node, defined_name(statement.node)
            if name and is_untouched_stub(node, self._stubs):
                if name in self.namespace or source.scope.definition(name):
                    continue
                self._placeholders.add(name)
            if definitions_only and not _is_cheap(node):
                continue
            failed = [entry for entry in failed[-100:] if defined_name(entry[1].node) != name]
            if not self._try(index, statement, watched) and name:
                failed.append((index, statement))
        if failed:
            self._restore(watched, given)
        # Cells out of order: a class above its base, or an alias above its function.
        for index, statement in failed:
            name = defined_name(statement.node)
            is_needed = name in watched and (
                name in self._placeholders or name not in self.namespace
            )
            if isinstance(statement.node, Definition) or is_needed:
                self._try(index, statement, watched)
        self._restore(watched, given)

    def _run_template_imports(self) -> dict[str, object]:
        given: dict[str, object] = {}
        exec(f"{self._imports}\nfrom fitgrade.runtime import Grader\ngrader = Grader()", given)
        del given["__builtins__"]
        self.namespace.update(given)
        return given

    def _try(self, index: int, statement: Statement, watched: set[str]) -> bool:
        line = linecache.getline(statement.filename, statement.node.lineno).strip()
        if not self._witness.announce(statement.cell, index, line):
            return True
        try:
            self.shell.run_statement(statement)
        except MemoryError:
            raise
        except NotImplementedError:
            return False
        except BaseException as error:
            line = student_line(error, self.namespace) or line
            self._note(statement, statement.cell, "raised an error", line, error)
            return False
        finally:
            sys.stdout = sys.stderr = Printed()
            sys.setrecursionlimit(max(sys.getrecursionlimit(), 1000))
            self._remember(statement.node, watched)
            # A definition takes no memory to speak of, and must not be blamed for the last straw.
            if not _is_trivial(statement.node):
                self._witness.demand_headroom()
        self.errors.pop(statement, None)
        return True

    def _note(self, key: object, cell: int, what: str, line: str, error: BaseException) -> None:
        # A cell that cannot be read may hold an answer, so scratch errors never crowd it out.
        if sum(type(other) is type(key) for other in self.errors) < MAX_ERRORS:
            at = f" at `{clean(line, 200)}`" if line else ""
            self.errors[key] = f"Code cell {cell} {what}{at}. {error_text(error)}"

    def _remember(self, node: ast.stmt, watched: set[str]) -> None:
        for name in watched:
            value = self.namespace.get(name)
            if callable(value) and value is not self._definitions.get(name):
                is_first = name not in self._definitions or name in self._placeholders
                if is_first or name not in self._stubs or _is_own_definition(value, node):
                    if name in self._definitions:
                        self._placeholders.discard(name)
                    self._definitions[name] = value

    def _restore(self, watched: set[str], given: dict[str, object]) -> None:
        """Give back the names that later cells reused, deleted, shadowed or patched."""
        for attributes, originals in self.shell.pristine:
            attributes.update(originals)
        os.chdir(self._folder)
        for name in watched:
            is_broken = not callable(self.namespace.get(name))
            if name in self._definitions and (is_broken or name in self._stubs):
                self.namespace[name] = self._definitions[name]
            elif is_broken and name not in self._stubs and hasattr(builtins, name):
                self.namespace.pop(name, None)
        for name, value in given.items():
            current = self.namespace.setdefault(name, value)
            if isinstance(value, ModuleType) and not isinstance(current, ModuleType):
                self.namespace[name] = value


def _is_own_definition(value: object, node: ast.stmt) -> bool:
    """As against a library's function of the same name, or a result that happens to be callable."""
    if isinstance(node, Definition) or isinstance(value, partial):
        return True
    return (
        _is_students(value) and not _is_students(type(value)) and not isinstance(value, MethodType)
    )


def _is_students(value: object) -> bool:
    module = str(getattr(value, "__module__", ""))
    return module == "__main__" or is_beside_notebook(
        getattr(sys.modules.get(module), "__dict__", {})
    )


def _is_trivial(node: ast.stmt) -> bool:
    return isinstance(node, Definition) or isinstance(getattr(node, "value", None), ast.Constant)


def _is_cheap(node: ast.stmt) -> bool:
    if isinstance(node, ast.Assign | ast.AnnAssign):
        return not any(isinstance(part, ast.Call) for part in ast.walk(node))
    return isinstance(node, Definition | ast.Import | ast.ImportFrom)
