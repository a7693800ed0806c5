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
    """An answer in reference/: the model answer, an alternative or a mistake."""

    question: str
    name: str
    answer: Any
    hint: str | None = None
    """The hint of a mistake. A right answer has none."""
    subtle: bool = False
    worth: float | None = None


def alternative(question: str) -> Callable[[Answer], Answer]:
    """Mark another right answer. Tolerances are set so that every alternative passes.

    Args:
        question: The name of the question that it answers.

    Example:
        @alternative("softmax")
        def in_log_space(z):
            return np.exp(z - np.logaddexp.reduce(z))
    """

    def mark(answer: Answer) -> Answer:
        setattr(answer, _MARK, Variant(question, answer.__name__, answer))
        return answer

    return mark


def mistake(
    question: str, *, subtle: bool = False, worth: float | None = None
) -> Callable[[Answer], Answer]:
    """Mark a wrong answer. Its docstring is the hint for students whose outputs match it.

    Args:
        question: The name of the question that it answers.
        subtle: Whether it may pass every visible case.
        worth: The share of the question's points that it earns, from 0 to 0.95. Without one,
            it earns the points of the cases that it passes.

    Example:
        @mistake("softmax", subtle=True, worth=0.8)
        def overflows(z):
            '''How large can a score be before its exponential overflows?'''
            return np.exp(z) / np.exp(z).sum()
    """

    def mark(answer: Answer) -> Answer:
        if worth is not None and not 0 <= worth <= 0.95:
            raise ValueError("worth is a share of the points, from 0 to 0.95.")
        if not answer.__doc__:
            raise ValueError(f"The mistake {answer.__name__} needs a docstring: it is the hint.")
        hint = " ".join(inspect.cleandoc(answer.__doc__).split())
        setattr(answer, _MARK, Variant(question, answer.__name__, answer, hint, subtle, worth))
        return answer

    return mark


def variants_in(module: ModuleType) -> list[Variant]:
    """The alternatives and mistakes that a module defines, in order."""
    return [
        vars(value)[_MARK]
        for value in vars(module).values()
        if getattr(value, "__module__", None) == module.__name__
        and _MARK in getattr(value, "__dict__", {})
    ]
