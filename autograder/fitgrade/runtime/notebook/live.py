"""Attempts on a live namespace: in the student's kernel, and under stock Otter."""

from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path

from fitgrade.runtime.execution.observe import AnswerSpec, Observation, observe
from fitgrade.runtime.execution.tracebacks import Namespace
from fitgrade.runtime.frozen import CASES_FILE, Case, FrozenAssignment, Question
from fitgrade.runtime.judging.attempt import Attempt
from fitgrade.runtime.source.analysis import NotebookSource, SourceAnalysis
from fitgrade.runtime.source.cells import Cell, Statement, Unparsed
from fitgrade.runtime.source.modules import StudentModules
from fitgrade.runtime.source.parsing import parse_cell


def live_attempt(assignment: FrozenAssignment, namespace: Namespace) -> Attempt:
    """The attempt that a notebook's namespace holds now."""
    libraries = assignment.settings.libraries
    source = NotebookSource(
        [*statements_of(assignment.imports), *history(namespace)],
        assignment.stubs,
        libraries,
        StudentModules.in_folder(Path()),
    )

    def watch(question: Question, case: Case) -> Observation:
        if case.call.is_redrawn:  # stock Otter has run the notebook once, and cannot again
            return Observation(case.expected)
        spec = AnswerSpec(question.name, question.kind, question.bans, libraries)
        return observe(spec, case.call, namespace)

    def analysis(question: Question) -> SourceAnalysis:
        return source.analyse(question.name, question.bans)

    return Attempt(assignment, watch, analysis)


def history(namespace: Namespace) -> list[Statement]:
    """Every statement of the cells that IPython has run."""
    return [found for cell in namespace.get("_ih", []) for found in as_jupyter_ran(cell)]


def as_jupyter_ran(source: str) -> list[Statement]:
    """A cell's statements. Jupyter runs none of a cell that has a syntax error."""
    statements = statements_of(source)
    return [found for found in statements if isinstance(found.node, Unparsed)] or statements


@lru_cache(maxsize=4096)
def statements_of(source: str, number: int = 0) -> list[Statement]:
    """A cell's statements, as a worker reads them."""
    from IPython.core.inputtransformer2 import TransformerManager

    with suppress(MemoryError, RecursionError):
        return parse_cell(
            Cell(number, source), lambda code: TransformerManager().transform_cell(code)
        )
    return []


@cache
def load_assignment(folder: Path) -> FrozenAssignment:
    """The frozen assignment of a release's folder."""
    return FrozenAssignment.from_json((folder / CASES_FILE).read_bytes())


def require(env: Attempt | Namespace, question: str, group: str) -> None:
    """The body of every Otter test. Stock Otter passes the notebook's globals as `env`."""
    if not isinstance(env, Attempt):
        env = live_attempt(load_assignment(Path.cwd()), env)
    env.require(question, group)
