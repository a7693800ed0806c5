"""Questions and cases, as an author declares them."""

import math
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Concatenate, ParamSpec

import numpy as np

from fitgrade.runtime.kinds.base import Kind

Inputs = Mapping[str, object]
Draw = Callable[[np.random.Generator], Inputs]
Parameters = ParamSpec("Parameters")


def draws(
    generate: Callable[Concatenate[np.random.Generator, Parameters], Inputs],
) -> Callable[Parameters, Draw]:
    """Mark a function that draws random inputs. Each case gives it a seeded generator.

    Args:
        generate: Takes the generator first, and returns the inputs by name.

    Example:
        @draws
        def scores(rng, n):
            return {"z": rng.normal(size=n)}

        softmax.hidden("many classes", scores(30))
    """
    return lambda *args, **kwargs: lambda rng: generate(rng, *args, **kwargs)


@dataclass(frozen=True)
class AsIs:
    """A list that reaches the answer as a list. `as_is` makes one."""

    values: Sequence[object]


def as_is(values: Sequence[object]) -> AsIs:
    """Pass a Python list to the answer, where a bare list would become a float64 array.

    Args:
        values: The items of the list.

    Example:
        curve.visible("three degrees", degrees=as_is([0, 1, 2]))
    """
    return AsIs(values)


def authors_line() -> str:
    """The file and line from which the author called the function that calls this."""
    frame = sys._getframe(2)
    return f"{frame.f_code.co_filename}:{frame.f_lineno}"


@dataclass
class CaseSpec:
    """One case as its author declared it. `scale` and `within` adjust its tolerance."""

    name: str
    hidden: bool
    sources: "tuple[str | Inputs | Draw | Rescaled, ...]"
    keywords: Inputs
    where: str
    least_scales: dict[str, float] = field(default_factory=dict)
    tolerance: float | None = None
    share: float = 1.0
    is_redrawn: bool = False

    def weight(self, times: float) -> "CaseSpec":
        """Let this case count several times, as it carries the question's idea.

        Args:
            times: How many ordinary cases it is worth.

        Example:
            qr.hidden("condition number 1e10", problem(30, 8, 1e10)).weight(3)
        """
        if not 0 < times < math.inf:
            raise ValueError("A weight must be a number above 0.")
        self.share = float(times)
        return self

    def scale(self, least: float, part: str = "") -> "CaseSpec":
        """Judge errors against at least this scale, where the answer is nearly zero by design.

        Args:
            least: The least scale, in the answer's own units.
            part: The part of the answer that it is for. By default it is for all.

        Example:
            project.hidden("an exact fit", exact_data(9)).scale(1.0, "e")
        """
        self.least_scales[part] = float(least)
        return self

    def within(self, relative: float) -> "CaseSpec":
        """Use a tolerance of your own in place of the measured one.

        Args:
            relative: The largest error, as a part of the answer's scale. At most 1e-3.

        Example:
            softmax.hidden("many classes", scores(30)).within(1e-6)
        """
        self.tolerance = relative
        return self


@dataclass(frozen=True)
class Rescaled:
    """The inputs of a case, each times a factor. `QuestionSpec.rescaled` makes one."""

    case: CaseSpec
    factors: dict[str, float]


@dataclass
class QuestionSpec:
    """One question as its author declared it. `visible` and `hidden` add its cases."""

    name: str
    points: float
    kind: Kind
    where: str
    bans: tuple[str, ...] = ()
    accuracy: float = 0.0
    """The error to accept: relative to the scale, but absolute for a concept question."""
    norm: str = "largest"
    extra_credit: bool = False
    uses: tuple[str, ...] = ()
    judge: Callable[..., object] | None = None
    is_redrawn: bool = True
    """Whether a variable's hidden cases are run on the redrawn data too."""
    cases: list[CaseSpec] = field(default_factory=list)

    def visible(
        self, name: str, /, *sources: str | Inputs | Draw | Rescaled, **inputs: object
    ) -> CaseSpec:
        """Add a case that students can run in their notebook, and return it.

        Args:
            name: What feedback calls the case. It is unique within the question.
            *sources: Dictionaries of inputs, calls of `@draws` functions, or a script as a
                string. Later inputs replace earlier ones.
            **inputs: Inputs under the names of the reference's parameters.

        Example:
            softmax.visible("a low temperature", scores(4), temperature=0.5)
        """
        return self._add(CaseSpec(name, False, sources, inputs, authors_line()))

    def hidden(
        self, name: str, /, *sources: str | Inputs | Draw | Rescaled, **inputs: object
    ) -> CaseSpec:
        """Add a case that only graders run, and return it.

        Args:
            name: What feedback calls the case. Students read it once grades are published.
            *sources: As for `visible`. Draws depend on the course's seed.
            **inputs: As for `visible`.

        Example:
            softmax.hidden("large scores", scores(5, offset=1e4))
        """
        return self._add(CaseSpec(name, True, sources, inputs, authors_line()))

    def rescaled(self, case: str, /, **factors: float) -> Rescaled:
        """An earlier case's inputs in other units, for a new case.

        An answer that passes the one and fails the other is told of an absolute threshold.

        Args:
            case: The name of the earlier case.
            **factors: What each input is multiplied by. Other inputs stay as they are.

        Example:
            rank.hidden("by hand, in tiny units", rank.rescaled("by hand", Phi=1e-10))
        """
        for earlier in (earlier for earlier in self.cases if earlier.name == case):
            return Rescaled(earlier, factors)
        raise ValueError(f"{self.name} has no case {case!r} yet.")

    def _add(self, case: CaseSpec) -> CaseSpec:
        if any(other.name == case.name for other in self.cases):
            raise ValueError(f"{self.name} already has a case {case.name!r}. Rename one of them.")
        self.cases.append(case)
        return case
