"""Newer syntax means the same once rewritten, and a syntax error costs one statement."""

import ast

import pytest

from fitgrade.runtime.source.cells import Cell, Unparsed
from fitgrade.runtime.source.older_terms import in_older_terms
from fitgrade.runtime.source.parsing import parse_cell

pytestmark = pytest.mark.quick


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ('x = f"{d["a"]}"', "1.5"),
        ('x = f"{{{d["a"]:>{d["w"]}.2f}}} \\"{d["s"]!r}\\""', "{  1.50} \"'é'\""),
        ('x = f"{"\\n".join([d["s"], f"{d["w"]}"])}"', "é\n6"),
        ('x = "a{" f"{d["w"]=}" rf"\\n{d["w"]}".upper()', 'A{D["W"]=6\\N6'),
        ("x = f'{\n    d['w']  # a comment\n}'", "6"),
        ("type V[T] = list[T]\ndef f[T: int](a): return a\nclass C[T]: b = 2\nx = f(C.b)", 2),
        ("x = {(1, 2, 3): 4}[*(1, 2), 3]", 4),
        ("try: 1 / 0\nexcept KeyError, ZeroDivisionError: x = 5", 5),
    ],
)
def test_newer_syntax_keeps_its_meaning(code, expected):
    scope = {"d": {"a": 1.5, "w": 6, "s": "é"}}
    exec(compile(ast.parse(in_older_terms(code), feature_version=(3, 10)), "", "exec"), scope)
    assert scope["x"] == expected


def test_a_syntax_error_costs_its_statement():
    source = (
        'a = """\nb = 1\n"""\nprint(a\n@cache\ndef f():\n    return 1\ndef g(:\n'
        "    pass\nc = [\n1,\n]"
    )
    nodes = [statement.node for statement in parse_cell(Cell(1, source), str)]
    assert [(type(node), node.lineno) for node in nodes] == [
        (ast.Assign, 1),
        (Unparsed, 4),
        (ast.FunctionDef, 6),
        (Unparsed, 8),
        (ast.Assign, 10),
    ]
    assert nodes[3].name == "g"
