"""A variable that fails at its check, and that the student put right in a new cell below it."""

import re
from collections.abc import Callable, Collection
from dataclasses import replace
from itertools import takewhile

from fitgrade.grading.work import StudentWork
from fitgrade.runtime.execution.supervisor import Plan, ReplayResult
from fitgrade.runtime.frozen import FrozenAssignment
from fitgrade.runtime.judging.attempt import Attempt
from fitgrade.runtime.kinds.variables import Variable
from fitgrade.runtime.source.cells import Cell, fingerprint


def with_corrections(
    attempt: Attempt, work: StudentWork, run: Callable[[list[Cell], Plan], ReplayResult], plan: Plan
) -> list[Cell] | None:
    """The cells with a check after each correction that is right, or None where there is none."""
    assignment = attempt.assignment
    places = {
        name: place
        for name, question in assignment.questions.items()
        if isinstance(question.kind, Variable)
        and attempt.failures(question, question.cases)
        and (place := _correcting_cell(name, work, assignment))
    }
    if not places:
        return None

    def checking(names: Collection[str]) -> list[Cell]:
        return [
            replace(cell, checks=(*cell.checks, *(n for n in names if places[n] == cell.number)))
            for cell in work.cells
        ]

    again = Attempt.of_replay(assignment, run(checking(places), replace(plan, questions=places)))
    questions = [assignment.questions[name] for name in places]
    right = [q.name for q in questions if not again.failures(q, q.cases)]
    return checking(right) if right else None


def _correcting_cell(name: str, work: StudentWork, assignment: FrozenAssignment) -> int:
    """The last cell that changes a variable, of the student's own right below its check, or 0."""
    checked = [cell.number for cell in work.notebook.cells if name in cell.named_checks]
    below = (cell for cell in work.notebook.cells if checked and cell.number > checked[-1])
    # A released cell may hand everyone the right value, so that later questions can be done.
    own = takewhile(
        lambda cell: (
            not cell.named_checks
            and (
                not cell.source.strip() or fingerprint(cell.source) not in assignment.released_cells
            )
        ),
        below,
    )
    change = re.compile(rf"^\s*{name}\b(?:.*=|\.\w+\()", re.MULTILINE)
    return max((cell.number for cell in own if change.search(cell.source)), default=0)
