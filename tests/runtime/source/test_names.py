"""Which names a piece of code looks up at the top level."""

import ast

import pytest

from fitgrade.runtime.source.names import reachable, read_uses

pytestmark = pytest.mark.quick


@pytest.mark.parametrize(
    ("code", "names"),
    [
        ("def f(a, b=c): return a + b + d", {"c", "d"}),
        ("def f(a):\n x = 1\n return lambda: x + a + y", {"y"}),
        ("def f(): return [g for g in h]", {"h"}),
        ("def f(): return [g for g in h], g", {"g", "h"}),
        ("def f():\n global n\n n = n + 1", {"n"}),
        ("def f():\n try: pass\n except E as e: return e", {"E"}),
        ("def f(a: Unused): return a", set()),
        ("class C(B):\n def m(self, g): return g\n def n(self): return g", {"B", "g"}),
        ("def f(): return " + " + ".join(["x"] * 600), {"x"}),
    ],
    ids=lambda value: value[:40] if isinstance(value, str) else "",
)
def test_global_names(code, names):
    assert read_uses(ast.parse(code).body[0]).global_names == names


def test_reachable_ends_on_a_circle():
    assert reachable([1], lambda n: [2 * n % 7]) == {1, 2, 4}
