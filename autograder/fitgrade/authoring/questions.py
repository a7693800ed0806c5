"""Questions and cases, as an author declares them."""

import math
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Concatenate, Literal, ParamSpec, get_args

import numpy as np

from fitgrade.runtime.frozen import Limits, Settings
from fitgrade.runtime.kinds.base import Kind
from fitgrade.runtime.kinds.concept import Concept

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


def _authors_line() -> str:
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
        return self._add(CaseSpec(name, False, sources, inputs, _authors_line()))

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
        return self._add(CaseSpec(name, True, sources, inputs, _authors_line()))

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


class Assignment:
    """An assignment's settings and questions. Each `questions.py` makes one, named `assignment`.

    Args:
        title: What students and gradebooks call it.
        number: Its place in the course.
        visible_share: The part of each question's points that its visible cases carry.
        libraries: The import names that graded code may use, beside the standard library.
        limits: The time and memory that a submission gets.
        visible_results: When Gradescope shows the results of visible cases.
        hidden_results: When Gradescope shows the results of hidden cases.
        daily_submissions: How many Gradescope uploads show their results in any 24 hours.
        partial_credit: Whether mistakes earn their price, and errors are carried forward.
            Without it, cases alone decide a score, exactly as under stock Otter.

    Example:
        assignment = Assignment("Softmax", number=7, libraries=["numpy", "scipy"])
    """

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
        partial_credit: bool = True,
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
            partial_credit,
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
        extra_credit: bool = False,
        uses: Sequence[str] = (),
    ) -> QuestionSpec:
        """Ask for a function or a class, and return the question so that it can be given cases.

        Args:
            name: The name that the student defines, as in reference/<id>/solution.py.
            points: What it is worth. With 0, it stays in the notebook as practice.
            kind: How the answer is compared. By default it is one number or array.
            bans: The bare names of functions that the answer and its helpers may not use.
            accuracy: A relative error that the question's text promises to accept.
            norm: Whether errors are relative to the largest entry or to the Euclidean norm.
            uses: Earlier questions that an answer may build on, beside those that the reference
                or an alternative calls. An error in one of them does not cost here again.
            extra_credit: Whether its points come on top of the points possible.

        Example:
            softmax = assignment.question("softmax", points=3, bans=["logsumexp"])
        """
        if isinstance(bans, str):
            raise ValueError(f"bans is a list of names: write bans=[{bans!r}].")
        for unknown in (earlier for earlier in uses if earlier not in self.questions):
            raise ValueError(f"uses lists earlier questions, and {unknown!r} is none.")
        spec = QuestionSpec(
            name,
            points,
            kind or Kind(),
            _authors_line(),
            tuple(bans),
            accuracy,
            norm,
            extra_credit,
            tuple(uses),
        )
        return self._add(spec)

    def choice(
        self, name: str, points: float, options: Sequence[str], *, extra_credit: bool = False
    ) -> None:
        """Ask for a variable that holds one of several options.

        Args:
            name: The variable. The key is its value in reference/<id>/solution.py: one option,
                or a tuple of all the options that earn the points.
            points: What it is worth. All of it is hidden.
            options: The answers to choose from, in either case.
            extra_credit: Whether its points come on top of the points possible.

        Example:
            assignment.choice("after_a_shift", points=1, options="abc")
        """
        kind = Concept(tuple(option.lower() for option in options))
        self._add_concept(
            QuestionSpec(name, points, kind, _authors_line(), extra_credit=extra_credit)
        )

    def number(
        self, name: str, points: float, within: float, *, extra_credit: bool = False
    ) -> None:
        """Ask for a variable that holds a number.

        Args:
            name: The variable. The key is its value in reference/<id>/solution.py.
            points: What it is worth. All of it is hidden.
            within: How far from the key a right answer may be.
            extra_credit: Whether its points come on top of the points possible.

        Example:
            assignment.number("best_temperature", points=1, within=0.05)
        """
        spec = QuestionSpec(
            name, points, Concept(), _authors_line(), accuracy=within, extra_credit=extra_credit
        )
        self._add_concept(spec)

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
