"""The places in a notebook where students write, and the prompts that lead up to them."""

import re
import textwrap
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from fitgrade.authoring.assignment import WrittenSpec
from fitgrade.runtime.errors import FitgradeError
from fitgrade.runtime.frozen import REFLECTION, WrittenQuestion
from fitgrade.runtime.source.written import ANSWER_CELL, PLACEHOLDER, prose_lines

_ANSWER = re.compile(r"\{\{ *answer +(\w+) *\}\}")
_HEADING = re.compile(r"#+ ")
_REFLECTION = re.compile(r"#+ .*reflection", re.IGNORECASE)


def with_answer_cells(cells: Iterable[Any]) -> Iterator[Any]:
    """A template's cells, with a cell of its own in the place of each `{{ answer NAME }}`."""
    from nbformat.v4 import new_markdown_cell

    for cell in cells:
        pieces = _ANSWER.split(cell.source) if cell.cell_type == "markdown" else []
        if len(pieces) < 2:
            yield cell
            continue
        for place, piece in enumerate(pieces):  # text and names alternate
            if place % 2:
                yield new_markdown_cell(PLACEHOLDER, metadata={"answer": piece})
            elif piece.strip():
                yield new_markdown_cell(piece.strip("\n"))


def written_questions(
    notebook: Any, specs: Mapping[str, WrittenSpec], solution: object
) -> tuple[tuple[str, ...], dict[str, WrittenQuestion]]:
    """A notebook's lines of prose, and its written questions with their places among them."""
    prose: list[str] = []
    places: dict[str, tuple[int, int]] = {}
    start = 0
    for cell in notebook.cells:
        if cell.id.startswith(ANSWER_CELL):
            name = next(name for name in specs if f"{ANSWER_CELL}{name}"[:64] == cell.id)
            places[name] = min(start, len(prose) - 1), len(prose)
        if cell.cell_type != "markdown" or cell.id.startswith(ANSWER_CELL):
            start = len(prose)
            continue
        for line in prose_lines(cell.source):
            start = len(prose) if _HEADING.match(line) else start
            prose.append(line)
    headings = [at for at, line in enumerate(prose) if _REFLECTION.match(line)]
    if headings and REFLECTION not in places:
        first = headings[-1]
        end = next(
            (at for at in range(first + 1, len(prose)) if _HEADING.match(prose[at])), len(prose)
        )
        if not any(first < other <= end for _, other in places.values()):
            places[REFLECTION] = first, end
    if REFLECTION in specs and REFLECTION not in places:
        raise FitgradeError(f"{specs[REFLECTION].where}: the notebook has no heading Reflection.")
    questions = {}
    for name, place in places.items():
        spec, model = specs.get(name, WrittenSpec(name, 0, "")), getattr(solution, name, "")
        model = textwrap.dedent(model).strip() if isinstance(model, str) else ""
        questions[name] = WrittenQuestion(name, spec.points, *place, model, spec.extra_credit)
    return tuple(prose), questions
