"""Questions and cases, as an author declares them."""

import math
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Concatenate, Literal, ParamSpec, get_args

import numpy as np

from ..runtime.frozen import Limits, Settings
from ..runtime.kinds import Concept, Kind

Inputs = Mapping[str, object]
Draw = Callable[[np.random.Generator], Inputs]
Visibility = Literal["visible", "after_due_date", "after_published", "hidden"]
Parameters = ParamSpec("Parameters")

_VISIBILITIES = get_args(Visibility)
COLUMNS_BEFORE = ("student", "status", "total", "possible")
COLUMNS_AFTER = ("name", "id", "email", "late", "submitted", "file", "notes")
"""In grades.csv, around the questions' own columns. No question may take one of these names."""


def draws(
    generate: Callable[Concatenate[np.random.Generator, Parameters], Inputs],
) -> Callable[Parameters, Draw]:
    """Let `generate(rng, ...)` be called without `rng`, which each case supplies at release."""
    return lambda *args, **kwargs: lambda rng: generate(rng, *args, **kwargs)


@dataclass(frozen=True)
class AsIs:
    values: Sequence[object]


def as_is(values: Sequence[object]) -> AsIs:
    """Pass a Python list to the answer, where a bare list would become a float64 array."""
    return AsIs(values)


def _authors_line() -> str:
    frame = sys._getframe(2)
    return f"{frame.f_code.co_filename}:{frame.f_lineno}"


@dataclass
class CaseSpec:
    name: str
    hidden: bool
    sources: tuple[str | Inputs | Draw, ...]
    keywords: Inputs
    where: str
    least_scales: dict[str, float] = field(default_factory=dict)
    tolerance: float | None = None

    def scale(self, least: float, part: str = "") -> "CaseSpec":
        """Judge against at least this scale: every part, or the one named."""
        self.least_scales[part] = float(least)
        return self

    def within(self, relative: float) -> "CaseSpec":
        """Use this tolerance, relative to the scale, in place of the measured one."""
        self.tolerance = relative
        return self


@dataclass
class QuestionSpec:
    name: str
    points: float
    kind: Kind
    where: str
    bans: tuple[str, ...] = ()
    accuracy: float = 0.0
    """Relative to the scale. For a concept question, absolute."""
    norm: str = "largest"
    cases: list[CaseSpec] = field(default_factory=list)

    def visible(self, name: str, /, *sources: str | Inputs | Draw, **inputs: object) -> CaseSpec:
        return self._add(CaseSpec(name, False, sources, inputs, _authors_line()))

    def hidden(self, name: str, /, *sources: str | Inputs | Draw, **inputs: object) -> CaseSpec:
        return self._add(CaseSpec(name, True, sources, inputs, _authors_line()))

    def _add(self, case: CaseSpec) -> CaseSpec:
        if any(other.name == case.name for other in self.cases):
            raise ValueError(f"{self.name} already has a case {case.name!r}. Rename one of them.")
        self.cases.append(case)
        return case


class Assignment:
    def __init__(
        self,
        title: str,
        *,
        number: int = 0,
        visible_share: float = 0.25,
        libraries: Sequence[str] = ("numpy", "matplotlib"),
        limits: Limits | None = None,
        visible_results: Visibility = "visible",
        hidden_results: Visibility = "after_published",
        daily_submissions: int | None = None,
    ) -> None:
        if isinstance(libraries, str):
            raise ValueError(f"libraries is a list of names: write libraries=[{libraries!r}].")
        if not 0 <= visible_share <= 1:
            raise ValueError("visible_share must lie between 0 and 1.")
        if not {visible_results, hidden_results} <= {*_VISIBILITIES}:
            raise ValueError(f"A visibility must be one of {', '.join(_VISIBILITIES)}.")
        if daily_submissions is not None and daily_submissions < 1:
            raise ValueError("daily_submissions must be at least 1, or None for no limit.")
        self.position, self.visible_share = number, visible_share
        self.settings = Settings(
            title,
            tuple(libraries),
            limits or Limits(),
            visible_results,
            hidden_results,
            daily_submissions,
        )
        self.questions: dict[str, QuestionSpec] = {}

    def question(
        self,
        name: str,
        points: float,
        *,
        kind: Kind | None = None,
        bans: Sequence[str] = (),
        accuracy: float = 0.0,
        norm: Literal["largest", "euclidean"] = "largest",
    ) -> QuestionSpec:
        """Ask for the function or class of this name."""
        if isinstance(bans, str):
            raise ValueError(f"bans is a list of names: write bans=[{bans!r}].")
        spec = QuestionSpec(
            name, points, kind or Kind(), _authors_line(), tuple(bans), accuracy, norm
        )
        return self._add(spec)

    def choice(self, name: str, points: float, options: Sequence[str]) -> None:
        """Ask for a variable that holds one of `options`, such as "abcd"."""
        kind = Concept(tuple(option.lower() for option in options))
        self._add_concept(QuestionSpec(name, points, kind, _authors_line()))

    def number(self, name: str, points: float, within: float) -> None:
        """Ask for a variable that holds a number, within an absolute distance of the key."""
        self._add_concept(QuestionSpec(name, points, Concept(), _authors_line(), accuracy=within))

    def _add_concept(self, spec: QuestionSpec) -> None:
        for name, hidden in (("the form of the answer", False), ("the answer", True)):
            spec.cases.append(CaseSpec(name, hidden, (spec.name,), {}, spec.where))
        self._add(spec)

    def _add(self, spec: QuestionSpec) -> QuestionSpec:
        if not spec.name.isidentifier() or spec.name in COLUMNS_BEFORE + COLUMNS_AFTER:
            raise ValueError(f"{spec.name!r} cannot name a question. Use the function's name.")
        if spec.name.lower() in map(str.lower, self.questions):
            raise ValueError(f"There is already a question {spec.name!r}. Remove one of them.")
        if not isinstance(spec.points, int | float) or not 0 <= spec.points < math.inf:
            raise ValueError(f"points must be a number from 0 up, not {spec.points!r}.")
        self.questions[spec.name] = spec
        return spec
