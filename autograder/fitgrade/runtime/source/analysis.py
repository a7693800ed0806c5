"""What an answer's source says: bans and libraries, the questions it calls, unused arguments.

Reading source, and not the live objects, gives one answer in the notebook and in grading,
whatever is installed.
"""

import ast
import builtins
import sys
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial

from fitgrade.runtime.source.cells import (
    Definition,
    Statement,
    cell_magic,
    fingerprint,
    is_untouched_stub,
)
from fitgrade.runtime.source.definitions import Binding, Scope
from fitgrade.runtime.source.modules import StudentModules
from fitgrade.runtime.source.names import NameUses, reachable, read_uses
from fitgrade.runtime.source.newer_syntax import parse_python
from fitgrade.runtime.text import clean_text

_LONGEST_PATH = 20
"""Modules that import each other can make a dotted name grow without end."""
PARTS_OF = {"mpl_toolkits": "matplotlib", "pylab": "matplotlib", "cycler": "matplotlib"}


@dataclass(frozen=True)
class SourceAnalysis:
    """What can be told of one answer from its source alone."""

    banned: str = ""
    library: str = ""
    calls: tuple[str, ...] = ()
    """The other questions that the answer depends on."""
    unused: tuple[int, ...] = ()
    """The positions of the parameters that it never reads."""
    borrowed: tuple[str, ...] = ()
    """The notebook's variables that it reads."""
    cell: int = 0
    """The number of the cell with the definition that counts, or 0 where there is none."""
    digest: str = ""
    """A digest of that definition and of all the code that it uses, whatever the comments."""
    helper_cells: tuple[int, ...] = ()
    """The other cells that define what it uses, apart from other answers and imports."""
    cause: str = ""
    """Why the answer would be found missing, not started or overwritten, if the source shows."""
    reimported: str = ""
    """The dotted path in `library` that took over one of the names that the answer uses."""

    @property
    def violation(self) -> str:
        """The rule that the answer breaks, as a sentence, or nothing."""
        if self.banned:
            return f"This question bans `{self.banned}`, which your answer or its helper uses."
        if self.reimported:
            module, _, name = self.reimported.rpartition(".")
            return (
                f"Graded code may not use `{self.library}`. The last import of a name counts in "
                f"every cell, so `from {module} import {name}` replaced the one that your answer "
                "uses. Remove that import, or give it another name with `as`."
            )
        if self.library:
            return f"Graded code may not use `{self.library}`, and your answer or its helper does."
        return ""


class NotebookSource:
    """A notebook's statements, with the student's modules beside it."""

    def __init__(
        self,
        statements: Sequence[Statement],
        stubs: dict[str, str],
        libraries: Sequence[str],
        modules: StudentModules,
        replaced: Collection[str] = (),
        own_cells: Mapping[str, int] | None = None,
    ) -> None:
        """`replaced` names the answers in whose place the model answer runs.

        `own_cells` gives, for each answer that is a variable, the last cell that counts for it.
        """
        self._statements, self._own_cells = statements, own_cells or {}
        self.replaced = replaced
        answers = [s for s in statements if not is_untouched_stub(s.node, stubs)]
        self.scope = Scope(answers, stubs)
        self.uses = cache(read_uses)
        self.references = cache(partial(References, self))
        self.answers, self._libraries, self._files = stubs, libraries, modules
        self._modules: dict[str, Scope | None] = {}
        self._written = {
            magic[1].strip(): magic[2]
            for magic in (cell_magic(statement.node) for statement in statements)
            if magic and magic[0] in ("writefile", "file")
        }

    def analyse(self, name: str, bans: Sequence[str]) -> SourceAnalysis:
        """What the source says of the answer with this name."""
        if last := self._own_cells.get(name):
            earlier = [statement for statement in self._statements if statement.cell <= last]
            source = NotebookSource(
                earlier, self.answers, self._libraries, self._files, self.replaced
            )
            source.uses = self.uses
            return source.analyse(name, bans)
        reached = self.references(name)
        outside = [path for path in reached.outside if path[0] not in sys.stdlib_module_names]
        libraries = {PARTS_OF.get(path[0], path[0]) for path in outside} - {*self._libraries}
        attributes = reached.attributes - reached.own_attributes
        banned = {*bans} & (attributes | {part for path in outside for part in path})
        used = reached.notebook_names - {*self.replaced}
        helpers = {
            self.scope.cells.get(other, 0)
            for other in reached.own_names - {*self.answers}
            if not all(isinstance(binding, str) for binding in self.scope.bindings.get(other, []))
        }
        unused, borrowed = self._arguments(self.scope.definition(name))
        return SourceAnalysis(
            banned=min(banned, default=""),
            library=(library := min(libraries, default="")),
            reimported=min(
                (p for p in reached.reimported if p.startswith(f"{library}.")), default=""
            ),
            cause=self._cause(name),
            helper_cells=tuple(sorted(helpers - {0, self.scope.cells.get(name, 0)})),
            calls=tuple(q for q in self.answers if q != name and q in used),
            unused=unused,
            borrowed=borrowed,
            cell=self.scope.cells.get(name, 0),
            digest=fingerprint("\n".join(sorted([*reached.code, *map(".".join, reached.outside)]))),
        )

    def _cause(self, name: str) -> str:
        scope = self.scope
        for broken in sorted(self.references(name).notebook_names & {*scope.unparsed}):
            return f"The definition of `{broken}` {scope.unparsed[broken].cause}."
        if name in scope.reused:
            line = clean_text(f"{name} = {self.uses(scope.reused[name]).text}", 120)
            return (
                f"The line `{line}` reused the name `{name}` for a result. "
                "Give that result another name, and run the definition's cell again."
            )
        if (definition := scope.definition(name)) and _has_leftover_raise(definition):
            return (
                f"`{name}` still has the stub's `raise NotImplementedError` above your code, "
                "which therefore never runs. Delete that line."
            )
        return ""

    def called_names(self) -> set[str]:
        """The global names that the answers and their helpers call."""
        return {name for answer in self.answers for name in self.references(answer).called}

    def _arguments(self, node: Definition | None) -> tuple[tuple[int, ...], tuple[str, ...]]:
        if not isinstance(node, ast.FunctionDef):
            return (), ()
        uses = self.uses(node)
        unused = tuple(i for i, arg in enumerate(node.args.args) if arg.arg not in uses.loaded)
        borrowed = tuple(
            name
            for name in sorted(uses.global_names - uses.called)
            if any(isinstance(b, ast.expr) for b in self.scope.bindings.get(name, []))
        )
        return unused, borrowed

    def module(self, name: str) -> Scope | None:
        """The student's own module of this dotted name, where there is one."""
        if name not in self._modules:
            self._modules[name] = self._read_module(name)
        return self._modules[name]

    def _read_module(self, name: str) -> Scope | None:
        top_level = name.partition(".")[0]
        if top_level in sys.stdlib_module_names or top_level in self._libraries:
            return None
        source = self._files.source_of(name, self._written)
        if source is None:
            return None
        try:
            return Scope(Statement(0, name, node) for node in parse_python(source).body)
        except (SyntaxError, ValueError):
            return Scope([])

    def is_allowed_name(self, module: str, name: str) -> bool:
        """Whether an allowed module, which is already loaded, has this name."""
        is_allowed = module.partition(".")[0] in (*self._libraries, *sys.stdlib_module_names)
        return is_allowed and hasattr(sys.modules.get(module), name)


def _has_leftover_raise(node: ast.stmt) -> bool:
    return isinstance(node, Definition) and (
        any(isinstance(line, ast.Raise) for line in node.body[:-1])
        or any(map(_has_leftover_raise, node.body))
    )


_Reference = tuple[Scope, tuple[str, ...]]
"""A dotted name, and the notebook or module in which it is looked up."""


class References:
    """Everything that one answer refers to, through helpers, aliases and the student's modules."""

    def __init__(self, source: NotebookSource, name: str) -> None:
        self.outside: set[tuple[str, ...]] = set()
        self.attributes: set[str] = set()
        self.own_attributes: set[str] = set()
        self.called: set[str] = set()
        self.code: set[str] = set()
        self.reimported: set[str] = set()
        self._source, self._name = source, name
        self._already_read: set[ast.AST] = set()
        start: _Reference = (source.scope, (name,))
        found = reachable([start], self._follow)
        self.notebook_names = {path[0] for scope, path in found if scope is source.scope}

    @property
    def own_names(self) -> set[str]:
        """The notebook's names that the answer reaches without going through another answer."""
        scope, uses = self._source.scope, self._source.uses

        def used_by(name: str) -> set[str]:
            if name != self._name and name in self._source.answers:
                return set()
            code = (b for b in scope.bindings.get(name, []) if b in self._already_read)
            return {used for binding in code for used in uses(binding).global_names}

        return reachable([self._name], used_by)

    def _follow(self, reference: _Reference) -> Iterator[_Reference]:
        scope, (name, *attributes) = reference
        if len(attributes) >= _LONGEST_PATH or name in self._source.replaced:
            return
        for binding in scope.bindings.get(name) or self._starred(scope, name):
            if isinstance(binding, str):
                if name in scope.reimported:
                    self.reimported.add(binding)
                yield from self._import((*binding.split("."), *attributes))
                continue
            self.attributes.update(attributes)
            if binding not in self._already_read:
                self._already_read.add(binding)
                yield from self._read_binding(scope, binding)

    def _read_binding(self, scope: Scope, binding: ast.AST) -> Iterator[_Reference]:
        pieces = [binding]
        if result := scope.imported_call(binding):
            # Another cell's `w = lstsq(...)` is data: only its library and its arguments count.
            path, call = result
            yield from self._import(path, is_used=self._source.module(path[0]) is not None)
            pieces = [*call.args, *(keyword.value for keyword in call.keywords)]
            self.own_attributes.update(keyword.arg or "" for keyword in call.keywords)
        for piece in pieces:
            yield from self._read(scope, self._source.uses(piece))

    def _read(self, scope: Scope, uses: NameUses) -> Iterator[_Reference]:
        self.code.add(uses.text)
        self.own_attributes |= uses.own_attributes
        self.called |= uses.called & uses.global_names
        for name, target in uses.imports.items():
            if not name.isidentifier():  # by `import_module`, whose result cannot be followed
                yield from self._import(tuple(target.split(".")), is_used=False)
        for path in uses.paths:
            if path[0] in uses.imports:
                yield from self._import((*uses.imports[path[0]].split("."), *path[1:]))
            if path[0] in uses.global_names:
                yield scope, path
            elif path[0] not in uses.imports:
                self.attributes.update(path[1:])

    def _import(self, path: tuple[str, ...], is_used: bool = True) -> list[_Reference]:
        for length in range(min(len(path), 4), 0, -1):
            if module := self._source.module(".".join(path[:length])):
                rest = path[length:]
                paths = [rest] if rest else [(name,) for name in module.bindings]
                return [(module, inner) for inner in paths if is_used]
        self.outside.add(path if is_used else path[:1])
        return []

    def _starred(self, scope: Scope, name: str) -> list[Binding]:
        """Where `from ... import *` may have brought an unbound name from."""
        for module in reversed(scope.star_imports):
            own = self._source.module(module)
            if name in own.bindings if own else self._source.is_allowed_name(module, name):
                return [f"{module}.{name}"]
        if hasattr(builtins, name) or name in ("display", "get_ipython"):
            return []
        return [
            f"{module}.{name}" for module in scope.star_imports if not self._source.module(module)
        ]
