"""Parse a cell into top-level statements, so that a syntax error costs only the one it is in."""

import ast
import linecache
import re
from collections.abc import Callable, Iterator
from contextlib import suppress

from fitgrade.runtime.source.cells import Cell, Statement, Unparsed, cell_magic
from fitgrade.runtime.source.newer_syntax import parse_python
from fitgrade.runtime.text import clean_text

CONFLICT_MARKER = re.compile(r"^<{7} .*\n(?:.*\n)*?={7}", re.MULTILINE)

_WRAPPING_MAGICS = ("time", "capture", "prun")
_STATEMENT_START = re.compile(r"^(?![\s#)\]}]|(?:else|elif|except|finally)\b|\Z)", re.MULTILINE)
_DEFINED = re.compile(r"^(?:(?:async +)?def|class) +(\w+)|\A(\w+) *=(?!=)", re.MULTILINE)
_MOST_PIECES = 30
"""How many unindented lines one statement may span, as a long string or a table does."""
_PYLAB = """
import numpy, matplotlib, numpy as np
from matplotlib import pylab, mlab, pyplot, pyplot as plt
from matplotlib.pylab import *
from numpy import *
"""
"""What `%pylab` imports. The last two lines are left out by `--no-import-all`."""

Transform = Callable[[str], str]


def parse_cell(cell: Cell, transform: Transform) -> list[Statement]:
    """A cell's statements, with `transform` turning notebook syntax into Python."""
    return list(_parse(cell.number, f"<cell {cell.number}>", cell.source, transform))


def _parse(number: int, filename: str, source: str, transform: Transform) -> Iterator[Statement]:
    try:
        nodes = ast.parse(source, filename).body  # most cells are plain, and transforming is slow
    except (SyntaxError, ValueError):
        if CONFLICT_MARKER.search(source):
            # Either side could be the one that the student meant.
            cause = "holds git's conflict markers. Keep one side, and delete the marker lines"
            nodes = [_unparsed(match[0], 1, cause) for match in _DEFINED.finditer(source)]
            nodes = nodes or [_unparsed("", 1, cause)]
        else:
            with suppress(SyntaxError, ValueError):
                source = transform(source)
            nodes = list(_parse_what_is_valid(source))
    linecache.cache[filename] = (len(source), None, source.split("\n"), filename)
    for node in nodes:
        magic = cell_magic(node)
        if magic and magic[0] in _WRAPPING_MAGICS:
            yield from _parse(number, f"{filename}:{node.lineno}", magic[2], transform)
        else:
            yield from (Statement(number, filename, part) for part in _spelt_out(node))


def _parse_what_is_valid(source: str) -> Iterator[ast.stmt]:
    with suppress(SyntaxError, ValueError):
        yield from parse_python(source).body
        return
    pieces, line = _STATEMENT_START.split(source), 0
    while pieces:
        count, first_error = 1, None
        for count in range(1, min(len(pieces), _MOST_PIECES) + 1):
            try:
                yield from ast.increment_lineno(parse_python("".join(pieces[:count])), line).body
                break
            except (SyntaxError, ValueError) as error:
                first_error = first_error or error
        else:
            count = 1
            at = clean_text((getattr(first_error, "text", None) or pieces[0]).strip(), 200)
            reason = clean_text(str(getattr(first_error, "msg", first_error)), 200)
            reason = re.sub(r" \(detected at line \d+\)| on line \d+", "", reason)
            yield _unparsed(pieces[0], line + 1, f"has a syntax error at `{at}`: {reason}")
        line += "".join(pieces[:count]).count("\n")
        del pieces[:count]


def _unparsed(text: str, line: int, cause: str) -> Unparsed:
    node, defined = Unparsed(lineno=line, col_offset=0), _DEFINED.search(text)
    node.name, node.cause = (defined[1] or defined[2]) if defined else "", cause
    return node


def _spelt_out(node: ast.stmt) -> Iterator[ast.stmt]:
    """A statement with one name to each import, so that a missing one takes no other with it."""
    match node:
        case ast.Import(names):
            yield from (ast.copy_location(ast.Import([alias]), node) for alias in names)
        case ast.ImportFrom(module, names, level):
            yield from (ast.copy_location(ast.ImportFrom(module, [a], level), node) for a in names)
        case ast.Expr(
            ast.Call(
                ast.Attribute(attr="run_line_magic"),
                [ast.Constant("pylab"), ast.Constant(str(options))],
            )
        ):
            for line in ast.parse(_PYLAB).body[: 2 if "--no-import-all" in options else 4]:
                yield from _spelt_out(ast.copy_location(line, node))
        case _:
            yield node
