"""Run a notebook statement by statement, so that a fault costs only the statement it is in."""

import ast
import builtins
import copy
import linecache
import os
import sys
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path
from types import CodeType, ModuleType
from typing import Protocol

from fitgrade.runtime.execution.job import Extent
from fitgrade.runtime.execution.observe import CappedStream
from fitgrade.runtime.execution.other_libraries import ImportGate, NotLoaded
from fitgrade.runtime.execution.shell import Shell
from fitgrade.runtime.execution.tracebacks import error_text, student_line
from fitgrade.runtime.source.analysis import NotebookSource
from fitgrade.runtime.source.cells import (
    Cell,
    Definition,
    Statement,
    Unparsed,
    defined_name,
    is_untouched_stub,
)
from fitgrade.runtime.source.definitions import is_own_definition
from fitgrade.runtime.source.modules import StudentModules
from fitgrade.runtime.source.names import read_uses
from fitgrade.runtime.source.needed import needed_statements, own_cells
from fitgrade.runtime.source.parsing import parse_cell
from fitgrade.runtime.text import clean_text

PARSING = -1
MAX_ERRORS = 3


class StepMonitor(Protocol):
    """Watches a session step by step, so that a fault can be blamed on one statement."""

    def announce(self, cell: int, index: int, text: str) -> bool:
        """Report a step before it is taken, and return whether to take it."""

    def demand_headroom(self) -> None:
        """Ends the process where the step just taken has left too little memory."""


class Session:
    """One run of a notebook's cells in a worker's shell."""

    def __init__(
        self,
        shell: Shell,
        stubs: dict[str, str],
        imports: str,
        monitor: StepMonitor,
        model_answers: Mapping[str, str],
        variables: Collection[str],
    ) -> None:
        self.shell, self.namespace = shell, shell.user_ns
        self._errors: dict[Statement, str] = {}
        self._stubs, self._imports, self._monitor = stubs, imports, monitor
        self._statements: list[tuple[int, Statement]] = []
        self._model_values: dict[str, object] = {}
        self._unread: list[str] = []
        self._definitions: dict[str, object] = {}
        self._placeholders: set[str] = set()
        self._folder = Path.cwd()
        self.own_cells = dict.fromkeys(variables, 0)
        """The cell after which each variable is judged, since later ones may reuse its name."""
        self.variables: dict[str, object] = {}
        self._model_code, self._models = model_answers, dict[str, object]()

    def read(self, cells: Sequence[Cell], libraries: Sequence[str]) -> NotebookSource:
        """Parse every cell. No student code has run when this returns."""
        for cell in cells:
            if self._monitor.announce(cell.number, PARSING, cell.source.partition("\n")[0]):
                try:
                    self._statements += enumerate(parse_cell(cell, self.shell.transform_cell))
                except (MemoryError, RecursionError):  # the parser's words for too deep a nesting
                    self._unread.append(f"Code cell {cell.number} is nested too deeply to be read.")
        given, packages, _ = _read_imports(self._imports)
        self._gate = ImportGate({*libraries, *packages}, self.namespace, self._folder)
        statements = [*given, *(statement for _, statement in self._statements)]
        if self.own_cells:
            answers = [s for s in statements if not is_untouched_stub(s.node, self._stubs)]
            self.own_cells = own_cells(self.own_cells, cells, answers)
        return NotebookSource(
            statements,
            self._stubs,
            libraries,
            StudentModules.in_folder(self._folder),
            self._model_code,
            self.own_cells,
        )

    def run(self, source: NotebookSource, extent: Extent) -> None:
        """Run the statements that `read` found, and leave the graded definitions in place."""
        given = self._run_template_imports()
        for question, code in self._model_code.items():
            scope = {"__name__": "model"}  # of its own, so that the student's names cannot break it
            exec(code, scope)
            (self._model_values if question in self.own_cells else self._models)[question] = scope[
                question
            ]
        self._put_models_in_place()
        builtins.__import__ = self._gate
        watched = {*self._stubs, *source.called_names()} - {*self.own_cells}
        failed: list[tuple[int, Statement]] = []
        waiting = {name: cell for name, cell in self.own_cells.items() if cell}
        for index, statement in self._statements:
            for due in [name for name, cell in waiting.items() if cell < statement.cell]:
                del waiting[due]
                self._keep_variable(due)
            node, name = statement.node, defined_name(statement.node)
            if name and is_untouched_stub(node, self._stubs):
                if name in self.namespace or source.scope.definition(name):
                    continue
                self._placeholders.add(name)
            if isinstance(node, Unparsed):
                self._errors[statement] = f"Code cell {statement.cell} {node.cause}."
                continue
            is_wanted = extent == "all" or (extent == "needed" and statement in self._needed)
            if not is_wanted and not _is_cheap(node):
                continue
            failed = [entry for entry in failed[-100:] if defined_name(entry[1].node) != name]
            if not self._try(index, statement, watched) and name:
                failed.append((index, statement))
        for name in self.own_cells.keys() - self.variables.keys():
            self._keep_variable(name)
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

    @cached_property
    def _needed(self) -> set[Statement]:
        return needed_statements([statement for _, statement in self._statements], self._stubs)

    def errors(self, needed: bool) -> tuple[str, ...]:
        """The first errors in the statements that the answers need, or in the others."""
        errors = [text for at, text in self._errors.items() if (at in self._needed) == needed]
        return tuple(dict.fromkeys([*self._unread * needed, *errors]))[: MAX_ERRORS * (1 + needed)]

    def _keep_variable(self, name: str) -> None:
        if name in self._model_values:
            self.namespace[name] = self._model_values[name]
        if name in self.namespace:
            self.variables[name] = self.namespace[name]
            with suppress(Exception):  # what cannot be copied is no data, and fails as that
                self.variables[name] = copy.deepcopy(self.namespace[name])

    def _run_template_imports(self) -> dict[str, object]:
        given: dict[str, object] = {}
        exec(_read_imports(self._imports)[2], given)
        del given["__builtins__"]
        self.namespace.update(given)
        return given

    def _try(self, index: int, statement: Statement, watched: set[str]) -> bool:
        line = linecache.getline(statement.filename, statement.node.lineno).strip()
        if not self._monitor.announce(statement.cell, index, line):
            return True
        try:
            self.shell.run_statement(statement)
        except MemoryError:
            raise
        except NotImplementedError:
            return False
        except BaseException as error:
            line = clean_text(student_line(error, self.namespace) or line, 200)
            cause = error_text(error)
            if NotLoaded.__name__ in cause:
                cause = "It uses a library that the grader does not load."
            self._errors[statement] = (
                f"Code cell {statement.cell} raised an error at `{line}`. {cause}"
            )
            return False
        finally:
            sys.stdout = sys.stderr = CappedStream()
            sys.setrecursionlimit(max(sys.getrecursionlimit(), 1000))
            self._remember(statement.node, watched)
            self._put_models_in_place()
            # A definition takes no memory to speak of, and must not be blamed for the last straw.
            if not _is_trivial(statement.node):
                self._monitor.demand_headroom()
        self._errors.pop(statement, None)
        return True

    def _put_models_in_place(self) -> None:
        """Done after each statement, as a later class or alias takes the value of that moment."""
        if not self._models:
            return
        self.namespace.update(self._models)
        self._definitions.update(self._models)
        for path in self._folder.glob("*.py"):
            names = getattr(sys.modules.get(path.stem), "__dict__", {})
            names.update({name: model for name, model in self._models.items() if name in names})

    def _remember(self, node: ast.stmt, watched: set[str]) -> None:
        for name in watched:
            value = self.namespace.get(name)
            if callable(value) and value is not self._definitions.get(name):
                is_first = name not in self._definitions or name in self._placeholders
                if is_first or name not in self._stubs or is_own_definition(value, node):
                    if name in self._definitions:
                        self._placeholders.discard(name)
                    self._definitions[name] = value

    def _restore(self, watched: set[str], given: dict[str, object]) -> None:
        """Give back the names that later cells reused, deleted, shadowed or patched."""
        for attributes, originals in self.shell.pristine:
            attributes.update(originals)
        builtins.__import__ = self._gate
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


@cache
def _read_imports(imports: str) -> tuple[list[Statement], set[str], CodeType]:
    """The template's imports as statements, the packages that they name, and code to run them."""
    given = [Statement(0, "<template>", node) for node in ast.parse(imports).body]
    paths = (path for found in given for path in read_uses(found.node).imports.values())
    code = f"{imports}\nfrom fitgrade.runtime import Grader\ngrader = Grader()"
    return given, {path.partition(".")[0] for path in paths}, compile(code, "<string>", "exec")


def _is_trivial(node: ast.stmt) -> bool:
    return isinstance(node, Definition) or isinstance(getattr(node, "value", None), ast.Constant)


def _is_cheap(node: ast.stmt) -> bool:
    if isinstance(node, ast.Assign | ast.AnnAssign):
        return not any(isinstance(part, ast.Call) for part in ast.walk(node))
    return isinstance(node, Definition | ast.Import | ast.ImportFrom)
