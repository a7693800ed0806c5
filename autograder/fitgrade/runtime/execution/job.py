"""What workers are told of an assignment: never an expected value."""

import ast
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

from fitgrade.runtime.execution.replies import ReplyLimit, Step
from fitgrade.runtime.frozen import FrozenAssignment, OtterTests
from fitgrade.runtime.kinds.registry import kind_to_json
from fitgrade.runtime.serialization import encode
from fitgrade.runtime.source.cells import Cell
from fitgrade.runtime.source.names import imported

Extent = Literal["all", "needed", "definitions"]
"""Which statements to run: all, those that the answers need, or only those that call nothing."""


@dataclass(frozen=True)
class QuestionOutline:
    """A question without its cases."""

    kind: dict[str, Any]
    bans: tuple[str, ...]
    stub: str


@dataclass(frozen=True)
class AssignmentOutline:
    """An assignment without its cases. Only the tests of Otter's own zips are in it."""

    imports: str
    kinds_source: str
    libraries: tuple[str, ...]
    questions: dict[str, QuestionOutline]
    reply_limit: ReplyLimit
    otter: OtterTests | None


@dataclass(frozen=True)
class NotebookOrder:
    """The notebook that a worker is to run, and the steps that stopped earlier workers."""

    assignment: AssignmentOutline
    cells: tuple[Cell, ...]
    skip: tuple[Step, ...]
    extent: Extent
    model_answers: dict[str, str]
    """Code that defines an answer in place of the student's, by question."""
    files: dict[str, str]
    """Data in base64 that replaces the released files with these paths."""


class WorkerJob:
    """The messages that workers get for one assignment. They are encoded once for a class."""

    def __init__(self, assignment: FrozenAssignment) -> None:
        self.assignment = assignment
        self.reply_limit = ReplyLimit(*assignment.reply_limit)

    def order(
        self,
        cells: Sequence[Cell],
        skip: Sequence[Step],
        extent: Extent,
        model_answers: dict[str, str],
        is_redrawn: bool,
    ) -> bytes:
        """The first message to a worker: a `NotebookOrder`."""
        files = self.assignment.redrawn_files if is_redrawn else {}
        return encode(
            NotebookOrder(self._outline, tuple(cells), tuple(skip), extent, model_answers, files)
        )

    @cached_property
    def _outline(self) -> AssignmentOutline:
        assignment = self.assignment
        questions = {
            name: QuestionOutline(kind_to_json(question.kind), question.bans, question.stub)
            for name, question in assignment.questions.items()
        }
        return AssignmentOutline(
            assignment.imports,
            assignment.kinds_source,
            assignment.settings.libraries,
            questions,
            self.reply_limit,
            assignment.otter,
        )

    @property
    def library_imports(self) -> list[str]:
        """Those of the template's imports that name only the assignment's libraries."""
        libraries = self.assignment.settings.libraries
        return [
            ast.unparse(node)
            for node in ast.parse(self.assignment.imports).body
            if isinstance(node, ast.Import | ast.ImportFrom)
            and all(path.partition(".")[0] in libraries for _, path in imported(node))
        ]

    @cached_property
    def batches(self) -> list[dict[tuple[str, str], bytes]]:
        """The visible calls, the hidden ones, and those on redrawn data, by question and case."""
        return [
            {
                (name, case.name): encode([name, case.call])
                for name, question in self.assignment.questions.items()
                for case in question.cases
                if case.hidden + case.call.is_redrawn == batch
            }
            for batch in range(3)
        ]
