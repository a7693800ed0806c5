"""What an answer's source says: bans and libraries, the questions it calls, unused arguments.

Reading source, and not the live objects, gives one answer in the notebook and in grading,
whatever is installed.
"""

import ast
import builtins
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from .cells import Definition, cell_magic, is_untouched_stub
from .scopes import Binding, Scope, Uses, read_uses

_PARTS_OF = {"mpl_toolkits": "matplotlib", "pylab": "matplotlib", "cycler": "matplotlib"}


@dataclass(frozen=True)
class Facts:
    banned: str = ""
    library: str = ""
    calls: tuple[str, ...] = ()
    """The other questions that the answer depends on."""
    unused: tuple[int, ...] = ()
    """The positions of the parameters that it never reads."""
    borrowed: tuple[str, ...] = ()
    """The notebook's variables that it reads."""

    @property
    def violation(self) -> str:
        if self.banned:
            return f"This question bans `{self.banned}`, which your answer or its helper uses."
        if self.library:
            return f"Graded code may not use `{self.library}`, and your answer or its helper does."
        return ""


class Source:
    """A notebook's statements, with the student's modules in `folder`."""

    def __init__(
        self,
        statements: Sequence[ast.stmt],
        stubs: dict[str, str],
        libraries: Sequence[str],
        folder: Path,
    ) -> None:
        answers = [node for node in statements if not is_untouched_stub(node, stubs)]
        self.scope = Scope(answers, stubs)
        self.uses = cache(read_uses)
        self._questions, self._libraries, self._folder = stubs, libraries, folder
        self._modules: dict[str, Scope | None] = {}
        self._written = {
            magic[1].strip(): magic[2]
            for magic in map(cell_magic, statements)
            if magic and magic[0] in ("writefile", "file")
        }

    def facts(self, name: str, bans: Sequence[str]) -> Facts:
        reached = _Reach(self, name)
        outside = [path for path in reached.outside if path[0] not in sys.stdlib_module_names]
        libraries = {_PARTS_OF.get(path[0], path[0]) for path in outside} - {*self._libraries}
        attributes = reached.attributes - reached.own_attributes
        banned = {*bans} & (attributes | {part for path in outside for part in path})
        unused, borrowed = self._arguments(self.scope.definition(name))
        return Facts(
            banned=min(banned, default=""),
            library=min(libraries, default=""),
            calls=tuple(q for q in self._questions if q != name and q in reached.notebook_names),
            unused=unused,
            borrowed=borrowed,
        )

    def called_names(self) -> set[str]:
        """The global names that the answers and their helpers call."""
        return {name for answer in self._questions for name in _Reach(self, answer).called}

    def _arguments(self, node: Definition | None) -> tuple[tuple[int, ...], tuple[str, ...]]:
        if not isinstance(node, ast.FunctionDef):
            return (), ()
        uses = self.uses(node)
        unused = tuple(i for i, arg in enumerate(node.args.args) if arg.arg not in uses.loaded)
        borrowed = tuple(
            name
            for name in sorted(uses.loaded - uses.local - uses.called)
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
        path = name.replace(".", "/")
        for file in (f"{path}.py", f"{path}/__init__.py"):
            try:
                source = self._written.get(file) or (self._folder / file).read_bytes()
                return Scope(ast.parse(source).body)
            except OSError:
                continue
            except (SyntaxError, ValueError):
                return Scope([])
        return None

    def is_allowed_name(self, module: str, name: str) -> bool:
        is_allowed = module.partition(".")[0] in (*self._libraries, *sys.stdlib_module_names)
        return is_allowed and hasattr(sys.modules.get(module), name)


class _Reach:
    """Everything that one answer refers to, through helpers, aliases and the student's modules."""

    def __init__(self, source: Source, name: str) -> None:
        self.outside: set[tuple[str, ...]] = set()
        self.attributes: set[str] = set()
        self.own_attributes: set[str] = set()
        self.notebook_names: set[str] = set()
        self.called: set[str] = set()
        self._source = source
        self._seen: set[object] = set()
        self._pending: list[tuple[Scope, tuple[str, ...]]] = [(source.scope, (name,))]
        while self._pending:
            step = self._pending.pop()
            if step not in self._seen and len(step[1]) < 20:
                self._seen.add(step)
                self._follow(*step)

    def _follow(self, scope: Scope, path: tuple[str, ...]) -> None:
        name, attributes = path[0], path[1:]
        if scope is self._source.scope:
            self.notebook_names.add(name)
        for binding in scope.bindings.get(name) or self._starred(scope, name):
            if isinstance(binding, str):
                self._import((*binding.split("."), *attributes))
                continue
            self.attributes.update(attributes)
            if binding not in self._seen:
                self._seen.add(binding)
                for code in self._units(scope, binding):
                    self._read(scope, self._source.uses(code))

    def _units(self, scope: Scope, binding: ast.AST) -> Iterator[ast.AST]:
        """A class in pieces, so that one method's variables do not hide another's globals."""
        if result := scope.imported_call(binding):
            # Another cell's `w = lstsq(...)` is data: only its library and its arguments count.
            path, call = result
            self._import(path, is_used=self._source.module(path[0]) is not None)
            yield from (*call.args, *call.keywords)
            return
        if not isinstance(binding, ast.ClassDef):
            yield binding
            return
        self.own_attributes.update(n.name for n in binding.body if isinstance(n, Definition))
        self.own_attributes.update(
            n.target.id
            for n in binding.body
            if isinstance(n, ast.AnnAssign) and isinstance(n.target, ast.Name)
        )
        yield from (*binding.bases, *binding.decorator_list, *binding.body)

    def _read(self, scope: Scope, uses: Uses) -> None:
        self.own_attributes |= uses.own_attributes
        self.called |= uses.called - uses.local
        for target in uses.imports.values():
            # Even unused, an import inside a function fails where its library is missing.
            self._import(tuple(target.split(".")), is_used=False)
        for path in uses.paths:
            if path[0] in uses.imports:
                self._import((*uses.imports[path[0]].split("."), *path[1:]))
            elif not path[0] or path[0] in uses.local:
                self.attributes.update(path[1:])
            else:
                self._pending.append((scope, path))

    def _import(self, path: tuple[str, ...], is_used: bool = True) -> None:
        for length in range(min(len(path), 4), 0, -1):
            if module := self._source.module(".".join(path[:length])):
                rest = path[length:]
                paths = [rest] if rest else [(name,) for name in module.bindings]
                self._pending.extend((module, inner) for inner in paths if is_used)
                return
        self.outside.add(path if is_used else path[:1])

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
