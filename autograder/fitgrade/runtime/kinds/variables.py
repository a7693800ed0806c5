"""Answers whose key students do not get: variables, and those that an author's code judges."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from fitgrade.runtime.kinds.base import Kind
from fitgrade.runtime.kinds.concept import WELL_FORMED
from fitgrade.runtime.problems import Mismatch, Problem
from fitgrade.runtime.values.leaves import in_the_form_of, subject
from fitgrade.runtime.values.model import SEQUENCES, Composite, Parts, Value, describe

FORM_OF = "the form of "
"""Starts the name of a part that holds, in place of a value, only what sort of value it is."""


def forms_of(parts: Parts) -> Parts:
    """What a student may know of the reference's answer."""
    return {f"{FORM_OF}{name}": _form(value) for name, value in parts.items()}


def require_the_form(parts: Parts, forms: Parts) -> Parts:
    """Raise Mismatch unless an answer is of the sort that `forms_of` gave."""
    for label, wanted in forms.items():
        value = parts[name := label.removeprefix(FORM_OF)]
        is_a_sequence = getattr(value, "type", "") == "Series" and wanted == _form(np.zeros(1))
        if not is_a_sequence and wanted not in (
            _form(value),
            _form(in_the_form_of(value, np.zeros(0))),
        ):
            raise Mismatch(
                f"{subject(name)} is {describe(value)}; expected {wanted}.", Problem.TYPE
            )
    return WELL_FORMED


def _form(value: Value) -> str:
    if isinstance(value, np.ndarray):
        return "a list, a tuple or an array" if value.ndim else "a single number"
    if not isinstance(value, Composite):
        return describe(value)
    if value.type == "integer":
        return _form(np.zeros(()))
    return _form(np.zeros(1)) if value.type in SEQUENCES else describe(value)


@dataclass(frozen=True)
class Variable(Kind):
    """A variable that the notebook computes, which `inner` compares."""

    inner: Kind
    is_value_shown: bool
    is_variable: ClassVar[bool] = True

    @property
    def checks_form_only(self) -> bool:
        """Unless the author has let students check the value."""
        return not self.is_value_shown

    @property
    def has_many_answers(self) -> bool:  # type: ignore[override]
        """As for the inner kind."""
        return self.inner.has_many_answers

    def observe(self, evaluate: Callable[[], object]) -> Parts:
        """What the inner kind observes."""
        return self.inner.observe(evaluate)

    def define(self, parts: Parts, expected: Parts) -> Parts:
        """What defines an answer of the inner kind."""
        return self.inner.define(parts, expected)


@dataclass(frozen=True)
class Judged(Kind):
    """An answer with many right values. Its question holds the function that tells them."""

    has_many_answers: ClassVar[bool] = True

    @property
    def checks_form_only(self) -> bool:
        """The author's function stays hidden."""
        return True
