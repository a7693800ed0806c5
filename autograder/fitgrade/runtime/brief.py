"""What workers are told of an assignment: never an expected value."""

import ast
from functools import cached_property

from .frozen import FrozenAssignment
from .kinds import kind_to_json
from .plain import encode
from .scopes import imported


class Brief:
    """Encoded once for a whole class."""

    def __init__(self, assignment: FrozenAssignment) -> None:
        self.assignment = assignment

    @cached_property
    def job(self) -> dict[str, object]:
        assignment = self.assignment
        return {
            "imports": assignment.imports,
            "kinds_source": assignment.kinds_source,
            "libraries": assignment.settings.libraries,
            "questions": {
                name: {
                    "kind": kind_to_json(question.kind),
                    "bans": question.bans,
                    "stub": question.stub,
                }
                for name, question in assignment.questions.items()
            },
        }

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
        """The visible calls, then the hidden ones, by question and case."""
        return [
            {
                (name, case.name): encode([name, case.call])
                for name, question in self.assignment.questions.items()
                for case in question.cases
                if case.hidden == hidden
            }
            for hidden in (False, True)
        ]
