"""Feedback as plain text and as HTML. All text is escaped here, once."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from textwrap import indent

from fitgrade.runtime.feedback.content import FailingCase, Feedback

# Inline styles with translucent greys and inherited text colour suit light and dark themes alike.
_GREEN, _RED = "#009E73", "#D55E00"
_BOX = "border-left:4px solid {};padding:.3em .8em;margin:.3em 0;line-height:1.45;text-align:left"
_PRE = (
    "margin:.2em 0;padding:.4em .6em;background:#8882;color:inherit;font-size:90%;"
    "overflow-x:auto;white-space:pre"
)
_HINT = "margin:.4em 0;padding:.4em .6em;background:#E69F0030"
_CASE = "display:inline-block;margin-right:1em"
_WORDS = {True: "pass", False: "FAIL"}
_ROWS = "width:auto;margin:0;table-layout:auto;white-space:nowrap"
_CELL = "text-align:left;padding:.2em .8em"


@dataclass(frozen=True, repr=False)
class Result:
    """What a check shows: HTML in a notebook, and plain text elsewhere."""

    passed_all: bool
    text: str
    html: str | None = None

    def __repr__(self) -> str:
        return self.text

    def _repr_html_(self) -> str | None:
        return self.html


def rounded(score: float) -> float:
    """A score to two decimals, halves up. A total that people read is a sum of these."""
    return math.floor(round(100 * score, 6) + 0.5) / 100


def points(value: float) -> str:
    """A score for people to read, with two decimals at most."""
    return f"{rounded(value):.10g}"


def headline(feedback: Feedback) -> str:
    """The sentence that follows a question's name."""
    count, hidden = len(feedback.cases), points(feedback.hidden_points)
    if not feedback.passed_all:
        if feedback.form_only:
            return "no answer in the right form yet."
        return f"{sum(feedback.cases.values())} of {count} visible checks passed."
    if not count:
        return f"there are no visible checks. Points still hidden: {hidden}."
    if feedback.form_only:
        return (
            f"the answer has the right form. Whether it is right stays hidden (points: {hidden})."
        )
    return f"all {count} visible checks passed. Points still hidden: {hidden}."


def as_text(feedback: Feedback) -> str:
    """One question's feedback as plain text."""
    lines = [f"{feedback.question}: {headline(feedback)}"]
    if not feedback.form_only and (feedback.passed_all or any(feedback.cases.values())):
        lines += [f"  {_WORDS[ok]}  {case}" for case, ok in feedback.cases.items()]
    lines += feedback.remarks
    if feedback.hint:
        lines += ["", f"Hint: {feedback.hint}"]
    if feedback.example:
        lines += ["", example_text(feedback.example)]
    return "\n".join(lines)


def example_text(example: FailingCase) -> str:
    """A failing case as plain text."""
    lines = [f'Case "{example.case}": {example.message}' if example.case else example.message]
    for label, text in _blocks(example):
        lines += [f"{label}:", indent(text, "    ")]
    widths = [max(map(len, column)) for column in zip(*example.rows, strict=True)]
    lines += ["Rows that differ:"] * bool(widths)
    lines += ["    " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in example.rows]
    return "\n".join([*lines, example.where]).rstrip()


def _blocks(example: FailingCase) -> list[tuple[str, str]]:
    blocks = [
        ("Your line", example.line),
        ("Call", example.call),
        (f"Expected {example.part}".strip(), example.expected),
        ("Yours", example.actual),
        ("Printed", example.printed),
        ("The test says", example.report),
    ]
    return [(label, text) for label, text in blocks if text]


def prose(text: str) -> str:
    """Escaped text, with `backticks` as code."""
    return re.sub(r"`([^`\n]+)`", r"<code>\1</code>", escape(text))


def box(passed: bool, body: str) -> str:
    """Some HTML beside a green or a red bar."""
    style = _BOX.format(_GREEN if passed else _RED)
    return f'<div class="tex2jax_ignore mathjax_ignore" style="{style}">{body}</div>'


def tick(passed: bool) -> str:
    """A green tick or a red cross."""
    return (
        f'<b style="color:{_GREEN if passed else _RED}">{"&#10003;" if passed else "&#10007;"}</b>'
    )


def as_html(feedback: Feedback) -> str:
    """One question's feedback as HTML."""
    body = f"<div><b>{escape(feedback.question)}</b>: {headline(feedback)}</div>"
    if not feedback.form_only:
        cases = (
            f'<span style="{_CASE}">{tick(ok)} {escape(case)}</span>'
            for case, ok in feedback.cases.items()
        )
        body += f'<div style="font-size:90%">{" ".join(cases)}</div>'
    body += "".join(f"<div>{prose(remark)}</div>" for remark in feedback.remarks)
    if feedback.hint:
        body += f'<div style="{_HINT}"><b>Hint:</b> {prose(feedback.hint)}</div>'
    if feedback.example:
        body += example_html(feedback.example)
    return box(feedback.passed_all, body)


def example_html(example: FailingCase) -> str:
    """A failing case as HTML."""
    case = f"Case <i>{escape(example.case)}</i>: " if example.case else ""
    html = f'<div style="margin-top:.4em">{case}{prose(example.message)}</div>'
    html += '<div style="display:flex;flex-wrap:wrap;column-gap:.5em">'
    for label, text in _blocks(example):
        width = "40%" if label.startswith(("Expected", "Yours")) else "90%"
        html += (
            f'<div style="flex:1 1 auto;min-width:{width};max-width:100%">'
            f'<small>{escape(label)}</small><pre style="{_PRE}">{escape(text)}</pre></div>'
        )
    html += f"</div><div>{escape(example.where)}</div>"
    if example.rows:
        rows = (
            "".join(f'<{tag} style="{_CELL}">{escape(cell)}</{tag}>' for cell in row)
            for tag, row in zip(["th", *["td"] * len(example.rows)], example.rows, strict=False)
        )
        table = "".join(f"<tr>{row}</tr>" for row in rows)
        html += (
            '<small>Rows that differ</small><div style="overflow-x:auto">'
            f'<table style="{_ROWS}">{table}</table></div>'
        )
    if example.picture:
        caption = "Expected, yours, and where they differ"
        source = f"data:image/png;base64,{example.picture}"
        html += f'<div><small>{caption}</small><br><img alt="{caption}" src="{source}"></div>'
    return html


def subtotal(feedbacks: Sequence[Feedback]) -> str:
    """The visible points of a whole assignment, and the points still hidden, in a line."""
    score, possible = (
        sum(rounded(getattr(f, part)) for f in feedbacks) for part in ("score", "possible")
    )
    hidden = sum(rounded(f.possible + f.hidden_points) for f in feedbacks) - possible
    return f"Visible points: {points(score)} of {points(possible)}. Still hidden: {points(hidden)}."


def _row(feedback: Feedback) -> tuple[str, str, str]:
    passed = f"{sum(feedback.cases.values())} of {len(feedback.cases)} checks"
    if feedback.form_only:
        passed = "answered" if feedback.passed_all else "no answer"
    return feedback.question, passed, feedback.hint or getattr(feedback.example, "message", "")


def report(passed: bool, lines: Sequence[str], feedbacks: Sequence[Feedback] = ()) -> Result:
    """Some sentences, the first in bold, above a table of the whole assignment."""
    text, rows = list(lines), ""
    html = "".join(f"<div><b>{prose(line)}</b></div>" for line in lines[:1])
    html += "".join(f"<div>{prose(line)}</div>" for line in lines[1:])
    width = max((len(feedback.question) for feedback in feedbacks), default=0)
    for feedback in feedbacks:
        name, checks, advice = _row(feedback)
        text.append(
            f"{_WORDS[feedback.passed_all]}  {name:{width}}  {checks:13}  {advice}".rstrip()
        )
        cells = (
            tick(feedback.passed_all),
            escape(name),
            checks.replace(" ", "&nbsp;"),
            prose(advice),
        )
        rows += "<tr>" + "".join(f'<td style="{_CELL}">{cell}</td>' for cell in cells) + "</tr>"
    if feedbacks:
        text.append(subtotal(feedbacks))
        html += f'<table style="margin:.3em 0;table-layout:auto">{rows}</table><b>{text[-1]}</b>'
    return Result(passed, "\n".join(text), box(passed, html))
