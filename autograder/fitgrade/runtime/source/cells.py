"""Cells and their top-level statements, and telling a released one by its source."""

import ast
import hashlib
import re
from dataclasses import dataclass
from functools import cache

Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
_CHECK = re.compile(r"""^grader\.check\(["'](\w+)["']""", re.MULTILINE)


@dataclass(frozen=True)
class Cell:
    """A code cell of a notebook."""

    number: int
    """Its place among the notebook's code cells, from 1."""
    source: str
    checks: tuple[str, ...] = ()
    """The questions that are checked in it, or before the next cell that is graded."""

    @property
    def named_checks(self) -> list[str]:
        """The questions that its own `grader.check` lines name."""
        return _CHECK.findall(self.source)


@dataclass(frozen=True, eq=False)
class Statement:
    """A top-level statement, with the number of its cell and the file name that tracebacks show."""

    cell: int
    filename: str
    node: ast.stmt


class Unparsed(ast.Pass):
    """Stands for a statement that is not valid Python."""

    name: str
    """The name that it seems to define, if any."""
    cause: str


def normalize_source(source: str) -> str:
    """A source without the blank lines, comment lines and line ends that editors change."""
    lines = (line.rstrip() for line in source.splitlines())
    return "\n".join(line for line in lines if line and not line.lstrip().startswith("#"))


def fingerprint(source: str) -> str:
    """A short digest of a cell's code, whatever its comments and line ends."""
    return hashlib.sha256(normalize_source(source).encode(errors="replace")).hexdigest()[:24]


def cell_magic(node: ast.stmt) -> tuple[str, str, str] | None:
    """The name, options and body of a cell magic, in the form that IPython turns it into."""
    match node:
        case ast.Expr(
            ast.Call(
                ast.Attribute(attr="run_cell_magic"),
                [ast.Constant(str(name)), ast.Constant(str(line)), ast.Constant(str(body))],
            )
        ):
            return name, line, body
    return None


def defined_name(node: ast.stmt) -> str | None:
    """The name that a `def`, a `class` or a plain assignment binds."""
    match node:
        case Unparsed():
            return node.name or None
        case ast.Assign([ast.Name(name)]) | ast.AnnAssign(ast.Name(name), value=ast.expr()):
            return name
    return node.name if isinstance(node, Definition) else None


def is_untouched_stub(node: ast.stmt, stubs: dict[str, str]) -> bool:
    """Whether a statement is still one of the released stubs."""
    stub = stubs.get(defined_name(node) or "")
    if stub is None or type(_last_line(node)) is not type(_last_line(_parse_stub(stub))):
        return False
    return _code_of(node) == _code_of(_parse_stub(stub))


@cache
def _parse_stub(stub: str) -> ast.stmt:
    return ast.parse(stub).body[-1]


def _last_line(node: ast.stmt) -> ast.stmt:
    return _last_line(node.body[-1]) if isinstance(node, Definition) else node


def _code_of(node: ast.stmt) -> object:
    """What a statement does, whatever its docstrings and annotations."""
    if not isinstance(node, Definition):
        return ast.dump(node)
    bases = [ast.dump(base) for base in getattr(node, "bases", [])]
    return node.name, bases, [_code_of(line) for line in node.body if not is_docstring(line)]


def is_docstring(node: ast.stmt) -> bool:
    """Whether a statement is a bare constant, which does nothing."""
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
