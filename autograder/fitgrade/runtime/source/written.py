"""Find written answers: what a student has added to the released prose, whatever its cells now."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import islice, pairwise
from typing import Any

from fitgrade.runtime.source.cells import fingerprint

PLACEHOLDER = "*Write your answer here.*"
ANSWER_CELL = "answer-"
"""Starts the id of the cell that is released for an answer."""
PICTURE_TYPES = ("image/png", "image/jpeg")
MAX_PICTURES, MAX_PICTURE_CHARACTERS = 6, 3_000_000
_MOST_LINES_ALIGNED = 5_000
_REWORDED = 0.7
_BASE64 = re.compile(r"[A-Za-z0-9+/=]+")


@dataclass(frozen=True)
class Writing:
    """One written answer as it was handed in."""

    text: str = ""
    pictures: tuple[str, ...] = ()
    """The figures of its code cells, and the images that were pasted in, as data addresses."""


@dataclass(frozen=True)
class _Line:
    """A line of Markdown, or a whole code cell."""

    cell: int
    text: str
    is_code: bool = False


def prose_lines(markdown: str) -> list[str]:
    """The lines of some Markdown that say something."""
    return [line for line in map(str.strip, markdown.splitlines()) if line and line != PLACEHOLDER]


def find_writings(
    cells: Sequence[Any],
    released: Sequence[str],
    places: Mapping[str, tuple[int, int]],
    other_code: re.Pattern[str],
    released_code: Sequence[str],
    closing: str,
) -> dict[str, Writing]:
    """Each question's answer. `places` gives the range of released lines that is its prompt.

    Where prompts are deleted and it is open which question a text answers, each of them gets it.
    The question named `closing` also gets all later prose that no other question has.
    """
    lines = list(_lines(cells, other_code, released_code))
    found: dict[str, list[_Line]] = {name: [] for name in places}
    for line, first, last in _additions(lines, released):
        own = str(cells[line.cell].get("id", "")).removeprefix(ANSWER_CELL)
        around = [name for name, (start, end) in places.items() if start < last and first <= end]
        if not around and not line.is_code and closing in places and first > places[closing][1]:
            around = [closing]
        for name in [own] if own in places and (own in around or len(around) != 1) else around:
            found[name].append(line)
    return {name: _writing(cells, added) for name, added in found.items()}


def _lines(
    cells: Sequence[Any], other_code: re.Pattern[str], released_code: Sequence[str]
) -> Iterator[_Line]:
    for number, cell in enumerate(cells):
        source = "".join(cell.get("source") or cell.get("input") or "")
        if cell.get("cell_type") != "code":
            text = source.replace(PLACEHOLDER, "")
            yield from (_Line(number, line) for line in [*text.splitlines(), ""])
        elif source.strip() and not (
            other_code.search(source) or fingerprint(source) in released_code
        ):
            yield _Line(number, f"```python\n{source}\n```\n", is_code=True)


def _additions(lines: list[_Line], released: Sequence[str]) -> Iterator[tuple[_Line, int, int]]:
    """Each line that was not released, with the first and the last gap in which it may stand."""
    said = [n for n, line in enumerate(lines) if line.text.strip() and not line.is_code]
    texts = [lines[n].text.strip() for n in said[:_MOST_LINES_ALIGNED]]
    blocks = SequenceMatcher(None, released, texts, autojunk=False).get_matching_blocks()
    kept = [(at + k, said[found + k]) for at, found, size in blocks for k in range(size)]
    anchors = [(-1, -1), *kept, (len(released), len(lines))]
    for (before, start), (after, end) in pairwise(anchors):
        first, waiting = before + 1, list[_Line]()
        for line in lines[start + 1 : end]:
            at, rest = _changed_prompt(line.text.strip(), released, range(first, after))
            if at is None or line.is_code:
                waiting.append(line)
                continue
            yield from ((earlier, first, at) for earlier in waiting)
            first, waiting = at + 1, [_Line(line.cell, rest)]
        yield from ((line, first, after) for line in waiting)


def _changed_prompt(text: str, released: Sequence[str], lost: range) -> tuple[int | None, str]:
    """Which released line this is, if it was reworded or typed after, and what was added."""
    for at in lost[:20] if text else ():
        if text.startswith(released[at]):
            return at, text.removeprefix(released[at]).strip()
        matcher = SequenceMatcher(None, released[at].split(), text.split(), autojunk=False)
        # Only a line that adds next to nothing is dropped, as an answer may repeat its question.
        if len(text) < 1.2 * len(released[at]) + 10 and matcher.ratio() > _REWORDED:
            return at, ""
    return None, ""


def _writing(cells: Sequence[Any], lines: list[_Line]) -> Writing:
    text = re.sub(r"\n{3,}", "\n\n", "\n".join(line.text.rstrip(" \t") for line in lines)).strip()
    numbers = dict.fromkeys(line.cell for line in lines if line.text.strip())
    pictures = (picture for number in numbers for picture in pictures_of(cells[number]))
    return Writing(text, tuple(islice(pictures, MAX_PICTURES)))


def pictures_of(cell: Any) -> Iterator[str]:
    """The figures and pasted images of a saved cell, as data addresses. SVG could run scripts."""
    try:
        bundles = [output.get("data", {}) for output in cell.get("outputs", [])]
        for bundle in (*bundles, *cell.get("attachments", {}).values()):
            for sort in PICTURE_TYPES:
                data = "".join("".join(bundle.get(sort, "")).split())
                if len(data) <= MAX_PICTURE_CHARACTERS and _BASE64.fullmatch(data):
                    yield f"data:{sort};base64,{data}"
    except (AttributeError, TypeError):  # outputs that are damaged spoil nothing else
        return
