"""The solution notebook: the template with the reference filled in, run in a real kernel."""

import ast
import copy
import textwrap
from collections.abc import Mapping
from typing import Any

from fitgrade.authoring.course import AuthoredAssignment
from fitgrade.release.bundle.kernel import CellFailed, Kernel
from fitgrade.runtime.errors import FitgradeError
from fitgrade.runtime.source.cells import Definition, is_docstring
from fitgrade.runtime.source.written import ANSWER_CELL

_WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


def fill_in(authored: AuthoredAssignment, notebook: Any, answers: Mapping[str, str]) -> Any:
    """A copy of the student's notebook, with these sources in place of their stubs."""
    filled = copy.deepcopy(notebook)
    for name, source in answers.items():
        cell = filled.cells[authored.template.stubs[name][0]]
        cell.source = cell.source.replace(authored.template.stub_source(name), source)
    return filled


def with_writings(notebook: Any, texts: Mapping[str, str]) -> Any:
    """The same notebook, with these texts as its written answers."""
    for cell in notebook.cells:
        cell.source = texts.get(cell.id.removeprefix(ANSWER_CELL)) or cell.source
    return notebook


def model_answers(authored: AuthoredAssignment) -> dict[str, str]:
    """The reference as written, each helper once, with the docstrings of the stubs."""
    source, answers = authored.source, {}
    shown = set(authored.template.imports.splitlines())
    for name in authored.assignment.questions:
        imports, needed = source.needed(name, name)
        blocks = [*imports, *(source.definitions[defined].text for defined in needed)]
        given = "\n".join(["", *authored.template.code, ""])
        blocks = [b for b in blocks if b not in shown and f"\n{b}\n" not in given]
        shown.update(blocks)
        own = source.definitions[name].text
        documented = _with_docstring(own, authored.template.stub_source(name))
        gap = "\n" if authored.assignment.questions[name].kind.is_variable else "\n\n\n"
        answers[name] = gap.join(documented if block == own else block for block in blocks)
    return answers


def _with_docstring(source: str, stub: str) -> str:
    own, asked = ast.parse(source).body[0], ast.parse(stub).body[0]
    if not isinstance(own, Definition) or not isinstance(asked, Definition):
        return source
    if is_docstring(own.body[0]) or not is_docstring(asked.body[0]) or own.body[0].lineno == 1:
        return source
    lines, at = source.split("\n"), own.body[0].lineno - 1
    while lines[at - 1].strip().startswith(("#", "@")):
        at -= 1
    docstring = textwrap.dedent(ast.get_source_segment(stub, asked.body[0], padded=True) or "")
    return "\n".join(
        [*lines[:at], textwrap.indent(docstring, " " * own.body[0].col_offset), *lines[at:]]
    )


def solution_notebook(
    authored: AuthoredAssignment, notebook: Any, beside: Mapping[str, bytes], kernel: Kernel
) -> Any:
    """The notebook with the model answers and its outputs."""
    solution = fill_in(authored, notebook, model_answers(authored))
    try:
        kernel.run(solution, beside)
    except CellFailed as failure:
        source, cause = failure.args
        at = [cell.source for cell in solution.cells].index(source)
        place = authored.template.where(authored.template.cells[at].source)
        raise FitgradeError(f"{place}: this cell fails in the solution. {cause}") from failure
    for cell in solution.cells:
        for output in cell.get("outputs", []):
            output.get("data", {}).pop(_WIDGET_VIEW, None)  # its kernel is gone; its picture stays
    return solution
