"""The terminal. Users' text is printed as text: never as markup, never as control codes."""

from rich.console import Console

from fitgrade.runtime.text import clean_text


def console() -> Console:
    """A console that interprets nothing in the text that it is given."""
    return Console(markup=False, emoji=False, highlight=False)


def say(text: str, style: str | None = None) -> None:
    """Print a line of text."""
    console().print(clean_text(text, 20_000), style=style, soft_wrap=True)
