"""Reduce an answer to its lines, in a form that survives renaming, comments and reordering."""

import builtins
import keyword
import re
from collections.abc import Iterator
from dataclasses import dataclass

# Not `tokenize`, which gives up on the broken code that students also hand in.
_TOKEN = re.compile(
    r"""(?s:\"\"\".*?\"\"\"|'''.*?''')|"[^"\n]*"|'[^'\n]*'|#.*|\d[\w.]*|\.?[^\W\d]\w*|\n|\S"""
)
_KEPT = {*keyword.kwlist, *vars(builtins), "np", "pd", "plt", "self"}
_SENTENCE = re.compile(r"[^.!?\n]+[.!?]*")
_LEAST_WORDS = 6


@dataclass(frozen=True)
class Line:
    """A statement or a sentence: what is compared of it, and where it stands in its text."""

    form: str
    start: int
    end: int


def code_lines(code: str) -> Iterator[Line]:
    """The statements of some code, with every name of the student's own made the same."""
    words: list[str] = []
    start = end = depth = 0
    for token in _TOKEN.finditer(f"{code}\n"):
        text = token[0]
        if text in ("\n", ";") and depth <= 0:
            if len(words) > 1 and words[0] not in ("def", "import", "from"):
                yield Line(" ".join(words), start, end)
            words, depth = [], 0
        elif text[0] not in "#\n\\":
            start, end = start if words else token.start(), token.end()
            depth += (text in "([{") - (text in ")]}")
            is_own = text.isidentifier() and text not in _KEPT
            words.append("v" if is_own else text.replace("'", '"'))


def sentences(prose: str) -> Iterator[Line]:
    """The sentences that are too long for two people to write by chance."""
    for sentence in _SENTENCE.finditer(prose):
        if len(words := re.findall(r"\w+", sentence[0].casefold())) >= _LEAST_WORDS:
            yield Line(" ".join(words), *sentence.span())
