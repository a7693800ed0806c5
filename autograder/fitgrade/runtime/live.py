"""Attempts on a live namespace: in the student's kernel, and under stock Otter."""

import ast
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path

from .attempt import Attempt
from .cells import Cell, parse_cell
from .frozen import CASES_FILE, Case, FrozenAssignment, Question
from .observe import Observation, Subject, observe
from .own_code import Namespace
from .rules import Facts, Source


def live_attempt(assignment: FrozenAssignment, namespace: Namespace) -> Attempt:
    libraries = assignment.settings.libraries
    source = Source(
        [*statements_of(assignment.imports), *history(namespace)],
        assignment.stubs,
        libraries,
        Path(),
    )

    def watch(question: Question, case: Case) -> Observation:
        subject = Subject(question.name, question.kind, question.bans, libraries)
        return observe(subject, case.call, namespace)

    def facts(question: Question) -> Facts:
        return source.facts(question.name, question.bans)

    return Attempt(assignment, watch, facts)


def history(namespace: Namespace) -> list[ast.stmt]:
    """Every statement of the cells that IPython has run."""
    return [node for cell in namespace.get("_ih", []) for node in statements_of(cell)]


@lru_cache(maxsize=4096)
def statements_of(cell: str) -> list[ast.stmt]:
    from IPython.core.inputtransformer2 import TransformerManager

    with suppress(SyntaxError, ValueError):
        parsed = parse_cell(Cell(0, cell), lambda code: TransformerManager().transform_cell(code))
        return [statement.node for statement in parsed]
    return []


@cache
def load_assignment(folder: Path) -> FrozenAssignment:
    return FrozenAssignment.from_json((folder / CASES_FILE).read_bytes())


def require(env: Attempt | Namespace, question: str, group: str) -> None:
    """The body of every Otter test. Stock Otter passes the notebook's globals as `env`."""
    if not isinstance(env, Attempt):
        env = live_attempt(load_assignment(Path.cwd()), env)
    env.require(question, group)
