"""Disguised copies are found in a generated class, and honest students are left alone."""

import ast
import random

import pytest
from support import kit

from fitgrade.review.similarity.lines import code_lines
from fitgrade.review.similarity.pairs import similar_pairs

SIZE, COPIES = 500, 30


def disguised(code, rng):
    """The same code with other local names, with comments, and with two statements exchanged."""
    tree = ast.parse(code)
    own = {n.id for n in ast.walk(tree) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    for node in ast.walk(tree):
        if isinstance(node, ast.Name) and node.id in own:
            node.id = f"my_{node.id}_{len(node.id)}"
        if isinstance(node, ast.FunctionDef) and len(node.body) > 2:
            node.body[:2] = node.body[1::-1]
    return "\n".join(
        line + "  # (mine" * (rng.random() < 0.3) for line in ast.unparse(tree).split("\n")
    )


@pytest.mark.parametrize("id", ["ridge", "design_matrix"])
def test_planted_copies_rank_first(id):
    authored, rng = kit(id).authored, random.Random(id)
    pools = {
        name: [authored.source.lift(v.name, name) for v in authored.variants if v.question == name]
        for name in authored.assignment.questions
    }
    # Some answers are far commoner than others, as in a real class.
    students = [
        {
            q: rng.choices(pool, [1 / n for n in range(1, len(pool) + 1)])[0]
            for q, pool in pools.items()
            if pool
        }
        for _ in range(SIZE - COPIES)
    ]
    students += [
        {q: disguised(code, rng) for q, code in work.items()} for work in students[:COPIES]
    ]
    works = [
        {q: frozenset(x.form for x in code_lines(code)) for q, code in s.items()} for s in students
    ]
    listed = {(pair.first, pair.second) for pair in similar_pairs(works)}
    planted = {(n, SIZE - COPIES + n) for n in range(COPIES)}
    honest = {n for pair in listed for n in pair} - {n for pair in planted for n in pair}
    print(f"{id}: {len(listed & planted)} of {COPIES} copies, and {len(honest)} honest students")
    assert len(listed & planted) >= 0.9 * COPIES
    assert len(honest) < 0.01 * (SIZE - 2 * COPIES)
