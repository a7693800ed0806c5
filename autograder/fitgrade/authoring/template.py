"""An assignment's notebook template, and the files that go beside it."""

import ast
import copy
import re
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from fitgrade.authoring.assignment import Assignment
from fitgrade.authoring.images import local_images
from fitgrade.authoring.placeholders import limits_in_words, points_of, points_table
from fitgrade.authoring.prompts import with_answer_cells
from fitgrade.runtime.errors import FitgradeError
from fitgrade.runtime.frozen import REFLECTION, Question
from fitgrade.runtime.source.cells import defined_name, fingerprint
from fitgrade.runtime.source.written import ANSWER_CELL
from fitgrade.runtime.text import file_digest

IGNORE_TAG = "otter_ignore"
_GRADER_CALL = re.compile(r"""grader\.(check\(["']\w+["']\)|check_all\(\)|export\(\))""")
_PLACEHOLDER = re.compile(r"\{\{ *(points|include|limits) *([\w./-]*) *\}\}")
_LIMITS = re.compile(r"\{\{ *limits *\}\}")
_METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}


class Template:
    """An assignment's `notebook.md`, and the files that students get with it."""

    def __init__(self, root: Path, id: str, assignment: Assignment) -> None:
        self._limits, self.written = assignment.settings.limits, assignment.written_questions
        self.id, self.file = id, f"student_template/{id}/notebook.md"
        self._folder, self._questions = root / "student_template", assignment.questions
        if not (root / self.file).is_file():
            raise FitgradeError(f"{self.file}: this file is missing.")
        self._text = (root / self.file).read_text("utf-8-sig")

    def where(self, text: str) -> str:
        """The file and line at which some text starts."""
        line = self._text.count("\n", 0, max(0, self._text.find(text))) + 1
        return f"{self.file}:{line}"

    @cached_property
    def cells(self) -> list[Any]:
        """The cells as written, with their placeholders."""
        import jupytext

        cells = list(with_answer_cells(jupytext.reads(self._text, "md").cells))
        found = [cell.metadata["answer"] for cell in cells if "answer" in cell.metadata]
        for name in (*found, *self.written):
            if name not in self.written or found.count(name) > 1:
                raise FitgradeError(
                    f"{self.where(f'answer {name}')}: {{{{ answer {name} }}}} must stand once, "
                    f"and questions.py needs assignment.written({name!r}, points)."
                )
            if name not in found and name != REFLECTION:
                raise FitgradeError(f"{self.file}:1: add {{{{ answer {name} }}}} below its prompt.")
        return cells

    @cached_property
    def code(self) -> list[str]:
        """The source of each code cell."""
        return [cell.source for cell in self.cells if cell.cell_type == "code"]

    @cached_property
    def _graded_statements(self) -> list[tuple[int, ast.stmt]]:
        statements: list[tuple[int, ast.stmt]] = []
        for index, cell in enumerate(self.cells):
            if cell.cell_type == "code" and not _is_skipped(cell):
                with suppress(SyntaxError):  # a cell with magics is no stub
                    statements += [(index, node) for node in ast.parse(cell.source).body]
        return statements

    @cached_property
    def stubs(self) -> dict[str, tuple[int, ast.stmt]]:
        """Each question's stub, with the index of its cell."""
        # A lab may set a variable's name before its `name = ...`, and reuse it afterwards.
        statements = sorted(self._graded_statements, key=lambda found: _is_blank(found[1]))
        found = {defined_name(node): (index, node) for index, node in statements}
        for missing in (name for name in self._questions if name not in found):
            raise FitgradeError(
                f"{self.file}:1: add an untagged code cell with the stub of `{missing}`."
            )
        return {name: found[name] for name in self._questions}

    def option_words(self, name: str) -> dict[str, str]:
        """The words after each "(a)" in the prose above a question's stub."""
        above = self.cells[max(0, self.stubs[name][0] - 1)].source
        found = re.findall(
            r"(?<![\w$])\((\w)\) (.+?)(?=,? (?:or )?\(\w\) | \{\{|$)", above, re.MULTILINE
        )
        return {letter.lower(): words for letter, words in found}

    def stub_source(self, name: str) -> str:
        """A question's stub as it stands in its cell."""
        index, node = self.stubs[name]
        return "\n".join(self.cells[index].source.split("\n")[node.lineno - 1 : node.end_lineno])

    @property
    def imports(self) -> str:
        """The imports of the cells that graders run."""
        nodes = (node for _, node in self._graded_statements)
        return "\n".join(
            ast.unparse(n) for n in nodes if isinstance(n, ast.Import | ast.ImportFrom)
        )

    @property
    def skipped_cells(self) -> tuple[str, ...]:
        """The fingerprints of the cells that graders skip."""
        return tuple(fingerprint(cell.source) for cell in self.cells if _is_skipped(cell))

    @cached_property
    def files(self) -> dict[str, bytes]:
        """The files that go beside the notebook, by path."""
        return released_files(self._folder.parent, self.id)

    def notebook(self, questions: Mapping[str, Question]) -> Any:
        """The student's notebook, with its placeholders filled."""
        import nbformat

        cells = copy.deepcopy(self.cells)
        for index, cell in enumerate(cells):
            answered = cell.metadata.get("answer")
            cell.id = f"{ANSWER_CELL}{answered}"[:64] if answered else f"cell-{index}"
            cell.metadata = {"tags": [IGNORE_TAG]} if _is_skipped(cell) else {}
            if cell.cell_type == "markdown":
                cell.source = _PLACEHOLDER.sub(lambda m: self._fill(m, questions), cell.source)
                self._refuse_dead_images(cell.source)
        ours = {"assignment": self.id, "release": self._version(cells, questions)}
        metadata = _METADATA | {"fitgrade": ours}
        return nbformat.v4.new_notebook(cells=cells, metadata=nbformat.from_dict(metadata))

    def _refuse_dead_images(self, markdown: str) -> None:
        for link, path in local_images(markdown):
            if path not in self.files:
                raise FitgradeError(
                    f"{self.where(link)}: there is no image {path!r} in "
                    f"student_template/{self.id}/."
                )

    def _version(self, cells: list[Any], questions: Mapping[str, Question]) -> str:
        """A digest of what students see. Computed numbers stay out, as they vary by machine."""
        cases = [
            (c.name, c.call.script) for question in questions.values() for c in question.visible
        ]
        files = {name: file_digest(content) for name, content in self.files.items()}
        return file_digest(repr(([cell.source for cell in cells], files, cases)).encode())[:8]

    def _fill(self, placeholder: re.Match[str], questions: Mapping[str, Question]) -> str:
        keyword, name = placeholder.groups()
        if keyword == "include" and (self._folder / name).is_file():
            text = (self._folder / name).read_text("utf-8-sig").strip()
            return _LIMITS.sub(limits_in_words(self._limits), text)
        if keyword == "limits":
            return limits_in_words(self._limits)
        if keyword == "points" and not name:
            return points_table(questions.values(), self.written.values())
        if keyword == "points" and name in self.written:
            return points_of(self.written[name])
        if keyword == "points" and name in questions:
            return points_of(questions[name])
        missing = "question" if keyword == "points" else "file in student_template/ named"
        raise FitgradeError(f"{self.where(placeholder[0])}: there is no {missing} {name!r}.")


def released_files(root: Path, id: str) -> dict[str, bytes]:
    """The files that go beside an assignment's notebook, by path."""
    return {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for folder in (root / "student_template/common", root / "student_template" / id)
        for path in sorted(folder.rglob("*"))
        if path.is_file()
        and path != folder / "notebook.md"
        and not any(
            part.startswith((".", "__pycache__")) for part in path.relative_to(folder).parts
        )
    }


def _is_blank(node: ast.stmt) -> bool:
    return getattr(getattr(node, "value", None), "value", None) is ...


def _is_skipped(cell: Any) -> bool:
    is_tagged = IGNORE_TAG in cell.metadata.get("tags", [])
    return cell.cell_type == "code" and (
        is_tagged or bool(_GRADER_CALL.fullmatch(cell.source.strip()))
    )
