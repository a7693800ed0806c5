"""Read a saved notebook, or a script exported from one, into cells."""

import json
import re
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from importlib.util import decode_source
from typing import Any

from fitgrade.runtime.errors import Unreadable
from fitgrade.runtime.source.cells import Cell, fingerprint
from fitgrade.runtime.source.written import PICTURE_TYPES

MAX_NOTEBOOK_BYTES = 70 << 20
"""Text with one emoji in it takes four times its size in memory, and Gradescope gives 768 MB."""
MAX_JSON_ITEMS = 4_000_000
MAX_CODE_CHARACTERS = 1_000_000
MAX_CELLS = 5_000
MAX_OUTPUT_CHARACTERS = 20_000

_CELL_MARKER = re.compile(r"^# ?(?:In ?\[[\d ]*\]:|%%).*\n", re.MULTILINE)
_FENCED_IN_PROSE = re.compile(r"(?<=\n)```.*?\n```", re.DOTALL)
_MARIMO = re.compile(r"^app = marimo\.App\(", re.MULTILINE)
_DEFINITION_START = re.compile(r"(?<=\n\n)(?=def |class |@\w)")


@dataclass(frozen=True)
class Notebook:
    """The code cells and the Markdown cells of a saved notebook or a script."""

    cells: list[Cell]
    markdown: list[str]
    assignment: str = ""
    """The id in its metadata, where the release's is still there."""
    release: str = ""
    python: str = ""
    """The version of the kernel that last ran it."""
    check_outputs: tuple[str, ...] = ()
    """What the cells that call `grader` last showed, in the order that they were run."""
    saved_cells: list[Any] = field(default_factory=list, compare=False, repr=False)
    """Every cell as the file has it, in order. Of its outputs, only pictures are kept."""

    def misplaced(self, name: str) -> str:
        """Where an answer was typed into a Markdown cell, a sentence that says so."""
        typed = re.compile(rf"^(?:(?:def|class) +{name} *[(:]|{name} *=[^=])", re.MULTILINE)
        # Prose shows code between fences, so those count only where they are the whole cell.
        if not any(
            name in text and typed.search(_FENCED_IN_PROSE.sub("", text)) for text in self.markdown
        ):
            return ""
        return f"`{name}` is in a Markdown cell, which never runs. Change the cell's type to Code."

    def graded_cells(self, skipped: Collection[str]) -> list[Cell]:
        """The cells to run. Only a cell's source decides: tags and metadata never do."""
        cells: list[Cell] = []
        for cell in self.cells:
            if cell.source.strip() and fingerprint(cell.source) not in skipped:
                cells.append(cell)
            if cells and (checks := cell.named_checks):
                cells[-1] = replace(cells[-1], checks=(*cells[-1].checks, *checks)[-100:])
        if sum(len(cell.source) for cell in cells) > MAX_CODE_CHARACTERS:
            raise Unreadable(f"it holds more than {MAX_CODE_CHARACTERS:,} characters of code")
        return cells


def read_notebook(content: bytes) -> Notebook:
    """The cells of an `.ipynb` file. This raises Unreadable, with the cause."""
    if len(content) > MAX_NOTEBOOK_BYTES:
        raise Unreadable(f"it is larger than {MAX_NOTEBOOK_BYTES >> 20} MB. Clear its outputs")
    # Parsed JSON takes many times its size in memory, so count its items first.
    if (
        len(content) > MAX_JSON_ITEMS
        and sum(map(content.count, (b",", b"[", b"{"))) > MAX_JSON_ITEMS
    ):
        raise Unreadable(f"it holds more than {MAX_JSON_ITEMS:,} items. Clear its outputs")
    try:
        notebook = json.loads(content)
    except RecursionError:
        raise Unreadable("its JSON is nested too deeply") from None
    except UnicodeDecodeError:
        raise Unreadable("it is not saved as Unicode text, or is cut short") from None
    except ValueError as error:
        if re.search(rb"(?m)^<{7} ", content):
            raise Unreadable(
                "it holds git's conflict markers (<<<<<<<). Resolve the merge, and save it again"
            ) from None
        raise Unreadable(f"it is damaged or cut short ({error})") from None
    try:
        return _from_json(notebook)
    except (AttributeError, KeyError, TypeError):
        raise Unreadable("it is JSON, but not a notebook") from None


def _from_json(notebook: Any) -> Notebook:
    sheets = notebook.get("worksheets") or [notebook]  # nbformat 3 keeps its cells in worksheets
    cells = [cell for sheet in sheets for cell in sheet["cells"]]
    texts = [
        (cell.get("cell_type"), "".join(cell.get("source") or cell.get("input") or ""))
        for cell in cells
    ]
    metadata = notebook.get("metadata") or {}
    ours = metadata.get("fitgrade") or {}
    checks = [cell for cell, (_, text) in zip(cells, texts, strict=True) if "grader." in text]
    return Notebook(
        _numbered([text for sort, text in texts if sort == "code"]),
        [text for sort, text in texts if sort == "markdown"],
        str(ours.get("assignment") or (metadata.get("otter") or {}).get("assignment_name") or ""),
        str(ours.get("release", "")),
        *_traces_of_running(metadata, checks),
        list(map(_with_only_pictures, cells)),
    )


def _with_only_pictures(cell: dict[str, Any]) -> dict[str, Any]:
    """A cell without the outputs that nothing shows, which may take most of a grader's memory."""
    try:
        bundles = (output.get("data", {}) for output in cell.get("outputs", []))
        kept = [{sort: data[sort] for sort in PICTURE_TYPES if sort in data} for data in bundles]
    except (AttributeError, TypeError):
        kept = []
    return cell | {"outputs": [{"data": data} for data in kept if data]}


def _traces_of_running(metadata: Any, checks: list[Any]) -> tuple[str, tuple[str, ...]]:
    try:
        checks = sorted(checks, key=lambda cell: cell.get("execution_count") or 0)
        outputs = (output for cell in checks for output in cell.get("outputs", []))
        texts = (o.get("text") or o.get("data", {}).get("text/plain", "") for o in outputs)
        python = metadata.get("language_info", {}).get("version", "")
        return str(python), tuple("".join(text)[:MAX_OUTPUT_CHARACTERS] for text in texts)
    except (AttributeError, TypeError):  # they never change a score, so they cannot spoil one
        return "", ()


def read_script(content: bytes) -> Notebook:
    """The cells of a `.py` file. This raises Unreadable, with the cause."""
    if len(content) > 4 * MAX_CODE_CHARACTERS:
        raise Unreadable(f"it holds more than {MAX_CODE_CHARACTERS:,} characters of code")
    try:
        text = decode_source(content)
    except (SyntaxError, ValueError, LookupError):
        raise Unreadable("it is not a Python file in UTF-8") from None
    if _MARIMO.search(text):
        raise Unreadable("it is a marimo notebook. Convert it with `marimo export ipynb`")
    sources = _CELL_MARKER.split(text)
    if len(sources) == 1:
        # Without markers, a syntax error should still cost one definition and not the file.
        sources = _split_at_definitions(text)
    return Notebook(_numbered(sources), [])


def _split_at_definitions(text: str) -> list[str]:
    sources: list[str] = []
    is_in_string = False
    for piece in _DEFINITION_START.split(text, MAX_CELLS - 1):
        sources.append(sources.pop() + piece if is_in_string else piece)
        is_in_string ^= (piece.count('"""') + piece.count("'''")) % 2 == 1
    return sources


def _numbered(sources: list[str]) -> list[Cell]:
    if len(sources) > MAX_CELLS:
        raise Unreadable(f"it has more than {MAX_CELLS:,} code cells")
    return [Cell(n, re.sub(r"\r\n?", "\n", source)) for n, source in enumerate(sources, 1)]
