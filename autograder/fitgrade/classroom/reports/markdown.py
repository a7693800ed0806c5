"""A student's Markdown and mathematics as HTML in which nothing can run or load."""

from functools import cache
from html import escape
from typing import Any

from markupsafe import Markup

_MOST_RENDERED = 20_000
"""Longer text is shown as it was typed, since crafted input can make rendering slow."""
_LONGEST_FORMULA = 2_000
_MATHML = """
    math menclose mfrac mi mn mo mover mpadded mphantom mroot mrow mspace msqrt mstyle msub msubsup
    msup mtable mtd mtext mtr munder munderover
""".split()
_ATTRIBUTES = "accent columnalign display fence linethickness mathvariant stretchy".split()


def markdown_html(text: str) -> Markup:
    """Rendered prose. Raw HTML, links and images stay text."""
    if len(text) > _MOST_RENDERED:
        return Markup('<p class="written">{}</p>').format(text)
    return Markup(_parser().render(text))


@cache
def _parser() -> Any:
    from markdown_it import MarkdownIt
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    parser = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
    parser.disable(["autolink", "image", "link", "reference"])
    return parser.use(
        dollarmath_plugin,
        allow_labels=False,
        allow_digits=False,
        double_inline=True,
        renderer=_formula,
    )


def _formula(latex: str, options: dict[str, bool]) -> str:
    import nh3
    from latex2mathml.converter import convert

    try:
        if len(latex) > _LONGEST_FORMULA:
            raise ValueError
        mathml = convert(latex, display="block" if options["display_mode"] else "inline")
    except Exception:  # it has an error of its own for each way in which a formula can be broken
        return f"<code>{escape(latex)}</code>"
    return nh3.clean(mathml, tags={*_MATHML}, attributes={"*": {*_ATTRIBUTES}})
