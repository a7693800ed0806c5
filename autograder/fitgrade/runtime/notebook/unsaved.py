"""Compare the code that a kernel ran with the saved notebook's."""

import ast
import builtins
from collections.abc import Iterator, Mapping, Sequence

from fitgrade.runtime.execution.tracebacks import Namespace
from fitgrade.runtime.frozen import FrozenAssignment
from fitgrade.runtime.kinds.variables import Variable
from fitgrade.runtime.notebook.live import as_jupyter_ran, history, statements_of
from fitgrade.runtime.source.analysis import NotebookSource
from fitgrade.runtime.source.cells import Statement
from fitgrade.runtime.source.definitions import Binding
from fitgrade.runtime.source.modules import StudentModules
from fitgrade.runtime.source.names import read_uses
from fitgrade.runtime.source.needed import affected_names
from fitgrade.runtime.text import clean_text


class Comparison:
    """The answers and all that they use, as a kernel ran them and as a saved notebook has them."""

    def __init__(
        self,
        assignment: FrozenAssignment,
        saved: Sequence[Statement],
        modules: Mapping[str, bytes],
        namespace: Namespace,
        cells_saved: int,
    ) -> None:
        """`cells_saved` is how many cells the kernel had run when the notebook was saved."""
        self._assignment, self._namespace = assignment, namespace
        self._saved = [*statements_of(assignment.imports), *saved]
        self._kept = self.source(modules)
        # In a lab, names are reused, and the last binding is not always the one that counts.
        self._has_variables = any(
            isinstance(q.kind, Variable) for q in assignment.questions.values()
        )
        given = statements_of(assignment.imports)
        self._ran = self.source(modules, [*given, *history(namespace)]).scope
        later = namespace.get("_ih", [])[cells_saved:]
        self._ran_since = self.source(modules, [s for c in later for s in as_jupyter_ran(c)]).scope
        used = {n for q in assignment.questions for n in self._kept.references(q).notebook_names}
        self._names = [*assignment.questions, *sorted(used - {*assignment.questions})]

    def source(
        self, modules: Mapping[str, bytes], statements: Sequence[Statement] | None = None
    ) -> NotebookSource:
        """The saved notebook, or these statements, with these modules beside it."""
        return NotebookSource(
            self._saved if statements is None else statements,
            self._assignment.stubs,
            self._assignment.settings.libraries,
            StudentModules.among(modules),
        )

    def lacking(self) -> Iterator[str]:
        """A sentence for each piece of work that the kernel has, and the saved notebook lacks."""
        kept, ran, answers = self._kept.scope, self._ran, self._assignment.questions
        bound = {name for statement in self._saved for name in affected_names(statement.node)}
        is_open = kept.star_imports or any(
            "run_line_magic('run'" in ast.unparse(s.node) for s in self._saved
        )
        for name in self._names:
            if name in kept.unparsed:
                continue
            last = ran.bindings.get(name, [])[-1:]
            if name not in kept.bindings and (name in answers or name not in bound):
                if last and not (is_open and name not in answers):
                    yield (
                        f"Your `{name}` is not in the saved file. You ran `{_line(name, last[0])}`."
                    )
                elif not is_open and name not in answers and self._is_only_in_kernel(name):
                    yield f"Your answers use `{name}`, which no cell of the saved file defines."
            elif name in self._ran_since.bindings and not self._is_anywhere_in_file(name, last[0]):
                yield (
                    f"`{name}` in code cell {kept.cells.get(name, 0)} of the saved file is older "
                    f"than the `{_line(name, last[0])}` that you ran."
                )

    def warnings(self) -> Iterator[str]:
        """A sentence for each name that the grader takes from other code than the kernel did."""
        kept = self._kept.scope
        for name in self._names:
            ran, graded = (scope.bindings.get(name, [])[-1:] for scope in (self._ran, kept))
            if name in kept.reused:
                line = _line(name, kept.reused[name])
                yield (
                    f"The line `{line}` reuses the name `{name}`. The grader takes your "
                    "definition, but checks here fail until you give that result another name."
                )
            elif ran and graded and not self._has_variables and _code(ran[0]) != _code(graded[0]):
                yield (
                    f"The grader takes `{name}` from code cell {kept.cells[name]}, which is not "
                    "the code that you ran last. Was it edited since, or run out of order?"
                )

    def _is_only_in_kernel(self, name: str) -> bool:
        return name in self._namespace and not hasattr(builtins, name) and name[:2] != "__"

    def _is_anywhere_in_file(self, name: str, binding: Binding) -> bool:
        if not isinstance(binding, str):
            return any(ast.dump(binding) in ast.dump(statement.node) for statement in self._saved)
        return any(read_uses(found.node).imports.get(name) == binding for found in self._saved)


def _code(binding: Binding) -> str:
    return binding if isinstance(binding, str) else ast.unparse(binding)


def _line(name: str, binding: Binding) -> str:
    if isinstance(binding, str):
        module, _, last = binding.rpartition(".")
        return f"from {module} " * bool(module) + f"import {last}" + f" as {name}" * (last != name)
    code = _code(binding).partition("\n")[0]
    return clean_text(f"{name} = {code}" if isinstance(binding, ast.expr) else code, 100)
