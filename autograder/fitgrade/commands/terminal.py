"""The terminal. Users' text is printed as text: never as markup, never as control codes."""

from rich.console import Console

from ..runtime.plain import clean


def console() -> Console:
    return Console(markup=False, emoji=False, highlight=False)


def say(text: str, style: str | None = None) -> None:
    console().print(clean(text, 20_000), style=style, soft_wrap=True)
