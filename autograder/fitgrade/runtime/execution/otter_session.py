"""Run a notebook as stock Otter does: cell by cell, with each test at its check or at the end.

Such a test holds its expected values and needs the live names, so it runs here in the worker.
"""

import ast
import builtins
import linecache
import logging
import random
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from textwrap import dedent
from types import ModuleType
from typing import Any

import numpy as np
from IPython.core.inputtransformer2 import TransformerManager

from fitgrade.runtime.execution.headless_matplotlib import do_nothing, let_figures_be_saved
from fitgrade.runtime.execution.observe import CappedStream, Observation
from fitgrade.runtime.execution.otter_classes import load_any_tests, otter_module
from fitgrade.runtime.execution.replies import TESTING
from fitgrade.runtime.execution.session import PARSING, StepMonitor
from fitgrade.runtime.execution.shell import Shell
from fitgrade.runtime.execution.tracebacks import error_text, student_line
from fitgrade.runtime.frozen import OtterTests
from fitgrade.runtime.source.cells import Cell, Statement, Unparsed
from fitgrade.runtime.source.parsing import Transform, parse_cell
from fitgrade.runtime.text import MAX_TEXT, clean_text

_MOST_ERRORS = 8
_KEEP_OUTPUT = "_fitgrade_keep_output"


class OtterSession:
    """One run of a notebook with the tests of an Otter zip, as Otter 5 and later do it."""

    def __init__(self, shell: Shell, tests: OtterTests, monitor: StepMonitor) -> None:
        self.errors: list[str] = []
        self._shell, self._tests, self._monitor = shell, tests, monitor
        self._is_renamed, self._scores = False, dict[str, float]()
        self._results: dict[str, list[Observation]] = {}
        self._output: object = shell.user_ns.get("_")

    def run(self, cells: Sequence[Cell]) -> None:
        """Run the cells, and then the tests that none of them has checked."""
        self._stand_in_for_otter()
        let_figures_be_saved()
        vars(self._shell.display_formatter)["format"] = lambda *args, **kwargs: ({}, {})
        self._run_cells(cells)
        for file in sorted(self._tests.files, key="{}.py".format):
            at_check, score = self._results.get(file), self._scores.get(file, 0)
            if at_check is None:
                self._check(file, self._shell.user_ns)
            elif self._is_renamed and any(result.error for result in at_check):
                # Otter's checks break in a renamed notebook, and it then tests at the end.
                self._check(file, self._shell.user_ns)
                if self._scores.get(file, 0) < score:
                    self._results[file] = at_check

    def result(self, file: str, case: int) -> Observation:
        """How a case did when its test last ran. It passed if it has no error."""
        results = self._results.get(file, [])
        return results[case] if case < len(results) else Observation(error="The test did not run.")

    def _run_cells(self, cells: Sequence[Cell]) -> None:
        # Otter's own first cells leave these behind, so a student need not import them.
        self._shell.user_ns.update(sys=sys, logging=logging)
        self._print_tables_as_in_a_kernel()
        vars(builtins)[_KEEP_OUTPUT] = self._keep_output
        for cell in cells:
            if cell.number:
                if not cell.source.startswith("%%"):
                    self._seed()
                statements = self._parse(cell, self._shell.transform_cell) or []
                self._execute(_keeping_the_output(cell, statements))
                sys.modules["matplotlib.pyplot"].close("all")  # as the inline backend does
            if cell.checks:
                self._seed()
                self._run_checks_of(cell)

    def _keep_output(self, value: object) -> None:
        """Put a cell's value in `_`, as IPython does until the student takes that name."""
        names = self._shell.user_ns
        if value is None or names.get("_", self._output) is not self._output:
            return
        if "_" in vars(builtins):  # a doctest has set it, and IPython gives way
            names.pop("_", None)
        else:
            names["_"] = self._output = value

    def _print_tables_as_in_a_kernel(self) -> None:
        """Doctests compare printed tables, and pandas drops columns unless it sees a kernel."""
        vars(self._shell)["kernel"] = None
        if pandas := sys.modules.get("pandas"):  # it has looked already, in the warm parent
            pandas.set_option("display.max_columns", 20)

    def _run_checks_of(self, cell: Cell) -> bool:
        """Run the tests that a cell's metadata names, and say whether they all exist."""
        for file in cell.checks:
            if file not in self._tests.files:
                return False
            self._check(file, self._shell.user_ns)
        return True

    def _seed(self) -> None:
        seed, variable = self._tests.seed, self._tests.seed_variable
        if seed is not None and variable:
            self._shell.user_ns[variable] = seed
        elif seed is not None:
            np.random.seed(seed)
            random.seed(seed)

    def _parse(self, cell: Cell, transform: Transform) -> list[Statement] | None:
        """A cell's statements, or None where it cannot run."""
        if not self._monitor.announce(cell.number, PARSING, cell.source.partition("\n")[0]):
            return None
        try:
            statements = parse_cell(cell, transform)
        except (MemoryError, RecursionError):
            self._note(f"Code cell {cell.number} is nested too deeply to be read.")
            return None
        for broken in (found.node for found in statements if isinstance(found.node, Unparsed)):
            self._note(f"Code cell {cell.number} {broken.cause}.")
            return None
        return statements

    def _execute(self, statements: Sequence[Statement]) -> bool:
        """Run a cell's statements up to the first error, and say whether there was none."""
        for index, statement in enumerate(statements):
            line = linecache.getline(statement.filename, statement.node.lineno).strip()
            if not self._monitor.announce(statement.cell, index, line):
                continue
            try:
                self._shell.run_statement(statement, with_annotations=True)
            except MemoryError:
                raise
            except BaseException as error:
                line = clean_text(student_line(error, self._shell.user_ns) or line, 200)
                self._note(
                    f"Code cell {statement.cell} raised an error at `{line}`. {error_text(error)}"
                )
                return False
            finally:
                sys.stdout = sys.stderr = CappedStream()
        self._monitor.demand_headroom()
        return True

    def _note(self, error: str) -> None:
        self.errors += [error] * (len(self.errors) < _MOST_ERRORS)

    def _check(self, file: str, names: dict[str, Any]) -> Any:
        if file not in self._tests.files:
            raise FileNotFoundError(f"Test {file} does not exist")
        self._results[file] = []
        test = load_any_tests(self._tests.files[file], f"tests/{file}.py", self._tests.version)
        if self._monitor.announce(TESTING, list(self._tests.files).index(file), file):
            try:
                test.run(names)
            except (KeyboardInterrupt, SystemExit) as error:  # these get past Otter
                self._note(f"The tests of {file} were stopped by {error_text(error)}.")
            self._scores[file] = test.score
            self._results[file] = [
                Observation(error="" if result.passed else _shortened(result.message))
                for result in test.test_case_results
            ]
        return test

    def _stand_in_for_otter(self) -> None:
        """Give the notebook an `otter` that checks as the real one does, and loads at once."""
        session, namespace = self, self._shell.user_ns

        class Notebook:
            _grading_mode = True
            check_all = export = to_pdf = run_plugin = add_plugin_files = do_nothing

            def __init__(self, nb_path: str | None = None, *args: Any, **kwargs: Any) -> None:
                session._is_renamed = bool(nb_path) and not Path(nb_path or "").exists()

            def check(self, question: str, global_env: dict[str, Any] | None = None) -> Any:
                return session._check(question, namespace if global_env is None else global_env)

        tests = sys.modules["otter.test_files"] = otter_module("exception_test")
        otter = sys.modules["otter"] = ModuleType("otter")
        version = f"{self._tests.version}.0.0"
        vars(otter).update(Notebook=Notebook, test_files=tests, __version__=version, __path__=[])


class _Otter4Session(OtterSession):
    """A run as Otter 4 does it: in plain Python, and with every cell that worked run twice."""

    def _run_cells(self, cells: Sequence[Cell]) -> None:
        self._leave_ipython()
        transform = TransformerManager().transform_cell
        worked: list[tuple[Cell, list[Statement]]] = []
        for cell in cells:
            statements = self._parse(self._as_run(cell), transform) if cell.number else None
            if statements and (error := _compile_error(statements)):
                self._note(
                    f"Code cell {cell.number} is not plain Python, as Otter 4 needs. {error}"
                )
                statements = None
            worked.append((cell, statements if statements and self._execute(statements) else []))
        # The second run is one program, which also holds the checks of the cells' metadata.
        if _compile_error([s for _, statements in worked for s in statements], is_first=False):
            return
        for cell, statements in worked:
            if not self._execute(statements):
                self._note("That was in the second run of the cells, which Otter 4 ends there.")
                return
            if not self._run_checks_of(cell):
                return

    def _leave_ipython(self) -> None:
        """Take away what only a kernel has: `!command` then fails, and `display` prints."""
        names = self._shell.user_ns
        for name in ("get_ipython", "In", "Out", "_", "__", "___"):
            names.pop(name, None)
        vars(builtins).pop("get_ipython", None)
        self._shell.clear_instance()
        vars(sys.modules["matplotlib.pyplot"])["show"] = do_nothing  # figures stay open
        names.update(__name__="submission", sys=sys)
        if self._tests.seed is not None and not self._tests.seed_variable:
            names.update(np=np, random=random)

    def _as_run(self, cell: Cell) -> Cell:
        """A cell without its magics and widgets, and with the line that seeds it."""
        lines = cell.source.split("\n")
        source = "\n".join(x for x in lines if not x.startswith("%") and "interact(" not in x)
        seed, variable = self._tests.seed, self._tests.seed_variable
        if seed is None:
            return replace(cell, source=source)
        if source.lstrip("\n")[:1].isspace():  # IPython would no longer see that it is indented
            source = dedent(source)
        # These are the student's `np` and `random`, whatever they have come to mean.
        line = (
            f"{variable} = {seed}" if variable else f"np.random.seed({seed}); random.seed({seed})"
        )
        return replace(cell, source=f"{line}\n{source}")


def otter_session(shell: Shell, tests: OtterTests, monitor: StepMonitor) -> OtterSession:
    """The session for the version of Otter that these tests are for."""
    return (_Otter4Session if tests.version == 4 else OtterSession)(shell, tests, monitor)


def _keeping_the_output(cell: Cell, statements: list[Statement]) -> list[Statement]:
    """The same statements, with the value that Jupyter would show handed to the session."""
    last = statements[-1].node if statements else None
    if isinstance(last, ast.Expr) and not cell.source.rstrip().endswith(";"):
        keep = ast.copy_location(ast.Name(_KEEP_OUTPUT, ast.Load()), last)
        last.value = ast.copy_location(ast.Call(keep, [last.value], []), last)
    return statements


def _compile_error(statements: Sequence[Statement], is_first: bool = True) -> str:
    """Why these statements are no module, or no later part of one: an `await`, say."""
    nodes = ast.parse("" if is_first else "pass").body + [found.node for found in statements]
    try:
        compile(ast.Module(nodes, []), "<notebook>", "exec", dont_inherit=True)
    except (SyntaxError, RecursionError) as error:
        return error_text(error)
    return ""


def _shortened(message: str) -> str:
    """A doctest's report without the examples that passed, and with its end kept."""
    text = message.partition("\n")[2].partition("*" * 70 + "\n")
    report = (text[2] or text[0]).partition("\nTrying:\n")[0].strip() or "The test failed."
    return report if len(report) < MAX_TEXT else f"{report[:900]}\n...\n{report[-900:]}"
