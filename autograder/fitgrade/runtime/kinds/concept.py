"""Concept questions, whose answer is a letter or a number in a variable."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from fitgrade.runtime.kinds.base import RESULT, Kind, array_like
from fitgrade.runtime.problems import Mismatch, Problem
from fitgrade.runtime.values.model import Parts

WELL_FORMED: Parts = {"has the right form": np.array(True)}
OTHER_KEYS = "other keys"
"""The part of a hidden case that lists further right options, one to a line."""


@dataclass(frozen=True)
class Concept(Kind):
    """A variable that holds one of `options`, or a number where there are none."""

    options: tuple[str, ...] = ()
    is_variable: ClassVar[bool] = True

    @property
    def checks_form_only(self) -> bool:
        """The key stays hidden."""
        return True

    def define(self, parts: Parts, expected: Parts) -> Parts:
        """The answer in a standard form, or only that it has one where the key is hidden."""
        if RESULT not in parts:
            return WELL_FORMED
        answer = parts[RESULT]
        if self.options:
            answer = answer.strip(" \n().").lower() if isinstance(answer, str) else ""
            if answer not in self.options:
                choices = ", ".join(f'"{option}"' for option in self.options)
                raise Mismatch(f"Answer with one of {choices}, in quotes.", Problem.TYPE)
            if answer in str(expected.get(OTHER_KEYS, "")).split("\n"):
                return self.define(expected, {RESULT: expected[RESULT]})
        else:
            answer = array_like(answer, np.array(0.0), "Your answer").astype(float)
        return {RESULT: answer} if RESULT in expected else WELL_FORMED
