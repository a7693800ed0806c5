"""Run a notebook as stock Otter does: cell by cell, with each test at its check or at the end.

Such a test holds its expected values and needs the live names, so it runs here in the worker.
"""

import linecache
import random
import sys
from collections.abc import Sequence
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from fitgrade.runtime.execution.headless_matplotlib import do_nothing, let_figures_be_saved
from fitgrade.runtime.execution.observe import CappedStream, Observation
from fitgrade.runtime.execution.otter_classes import load_any_tests, otter_module
from fitgrade.runtime.execution.replies import TESTING
from fitgrade.runtime.execution.session import PARSING, StepMonitor
from fitgrade.runtime.execution.shell import Shell
from fitgrade.runtime.execution.tracebacks import error_text, student_line
from fitgrade.runtime.frozen import OtterTests
from fitgrade.runtime.source.cells import Cell, Unparsed
from fitgrade.runtime.source.parsing import parse_cell
from fitgrade.runtime.text import MAX_TEXT, clean_text

_MOST_ERRORS = 8


class OtterSession:
    """One run of a notebook with the tests of an Otter zip."""

    def __init__(self, shell: Shell, tests: OtterTests, monitor: StepMonitor) -> None:
        self.errors: list[str] = []
        self._shell, self._tests, self._monitor = shell, tests, monitor
        self._is_renamed, self._scores = False, dict[str, float]()
        self._results: dict[str, list[Observation]] = {}

    def run(self, cells: Sequence[Cell]) -> None:
        """Run the cells, and then the tests that none of them has checked."""
        self._stand_in_for_otter()
        let_figures_be_saved()
        vars(self._shell.display_formatter)["format"] = lambda *args, **kwargs: ({}, {})
        for cell in cells:
            if not cell.source.startswith("%%"):
                self._seed()
            self._run_cell(cell)
            sys.modules["matplotlib.pyplot"].close("all")  # as the inline backend does
            for file in cell.checks:
                self._seed()
                if file in self._tests.files:
                    self._check(file, self._shell.user_ns)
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

    def _seed(self) -> None:
        seed, variable = self._tests.seed, self._tests.seed_variable
        if seed is not None and variable:
            self._shell.user_ns[variable] = seed
        elif seed is not None:
            np.random.seed(seed)
            random.seed(seed)

    def _run_cell(self, cell: Cell) -> None:
        if not self._monitor.announce(cell.number, PARSING, cell.source.partition("\n")[0]):
            return
        try:
            statements = parse_cell(cell, self._shell.transform_cell)
        except (MemoryError, RecursionError):
            self._note(f"Code cell {cell.number} is nested too deeply to be read.")
            return
        for broken in (found.node for found in statements if isinstance(found.node, Unparsed)):
            self._note(f"Code cell {cell.number} {broken.cause}.")
            return
        for index, statement in enumerate(statements):
            line = linecache.getline(statement.filename, statement.node.lineno).strip()
            if not self._monitor.announce(cell.number, index, line):
                continue
            try:
                self._shell.run_statement(statement, with_annotations=True)
            except MemoryError:
                raise
            except BaseException as error:
                line = clean_text(student_line(error, self._shell.user_ns) or line, 200)
                self._note(
                    f"Code cell {cell.number} raised an error at `{line}`. {error_text(error)}"
                )
                return
            finally:
                sys.stdout = sys.stderr = CappedStream()
        self._monitor.demand_headroom()

    def _note(self, error: str) -> None:
        self.errors += [error] * (len(self.errors) < _MOST_ERRORS)

    def _check(self, file: str, names: dict[str, Any]) -> Any:
        if file not in self._tests.files:
            raise FileNotFoundError(f"Test {file} does not exist")
        self._results[file] = []
        test = load_any_tests(self._tests.files[file], f"tests/{file}.py")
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
        vars(otter).update(Notebook=Notebook, test_files=tests, __version__="7.0.0", __path__=[])


def _shortened(message: str) -> str:
    """A doctest's report without the examples that passed, and with its end kept."""
    text = message.partition("\n")[2].partition("*" * 70 + "\n")
    report = (text[2] or text[0]).partition("\nTrying:\n")[0].strip() or "The test failed."
    return report if len(report) < MAX_TEXT else f"{report[:900]}\n...\n{report[-900:]}"
