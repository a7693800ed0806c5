"""Marks for the right alternatives and the known mistakes of a question."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from types import ModuleType
from typing import Any, TypeVar

Answer = TypeVar("Answer", bound=Callable[..., Any])
_MARK = "__fitgrade_variant__"


@dataclass(frozen=True)
class Variant:
    question: str
    name: str
    answer: Any
    hint: str | None = None
    """None for a right answer."""
    subtle: bool = False


def alternative(question: str) -> Callable[[Answer], Answer]:
    """Mark another right answer."""

    def mark(answer: Answer) -> Answer:
        setattr(answer, _MARK, Variant(question, answer.__name__, answer))
        return answer

    return mark


def mistake(question: str, *, subtle: bool = False) -> Callable[[Answer], Answer]:
    """Mark a wrong answer. Its docstring is the hint. A subtle one may pass the visible cases."""

    def mark(answer: Answer) -> Answer:
        if not answer.__doc__:
            raise ValueError(f"The mistake {answer.__name__} needs a docstring: it is the hint.")
        hint = " ".join(inspect.cleandoc(answer.__doc__).split())
        setattr(answer, _MARK, Variant(question, answer.__name__, answer, hint, subtle))
        return answer

    return mark


def variants_in(module: ModuleType) -> list[Variant]:
    return [
        vars(value)[_MARK]
        for value in vars(module).values()
        if getattr(value, "__module__", None) == module.__name__
        and _MARK in getattr(value, "__dict__", {})
    ]
