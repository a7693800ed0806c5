"""An assignment's settings and its list of questions, as an author declares them."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, get_args

import numpy as np

from fitgrade.authoring.questions import CaseSpec, QuestionSpec, authors_line
from fitgrade.runtime.frozen import Limits, Settings
from fitgrade.runtime.kinds.base import Kind
from fitgrade.runtime.kinds.concept import Concept
from fitgrade.runtime.kinds.variables import Judged, Variable

Visibility = Literal["visible", "after_due_date", "after_published", "hidden"]
Redraw = Callable[[np.random.Generator, Path], Any]

_VISIBILITIES = get_args(Visibility)
COLUMNS_BEFORE = ("student", "status", "total", "possible")
COLUMNS_AFTER = ("name", "id", "email", "late", "submitted", "file", "notes")
"""In grades.csv, around the questions' own columns. No question may take one of these names."""


@dataclass(frozen=True)
class WrittenSpec:
    """A question that a person marks, as its author declared it."""

    name: str
    points: float
    where: str
    extra_credit: bool = False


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
        self.written_questions: dict[str, WrittenSpec] = {}
        self.redraws: dict[str, tuple[Redraw | None, str]] = {}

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
        judge: Callable[..., object] | None = None,
    ) -> QuestionSpec:
        """Ask for a function or a class, and return the question so that it can be given cases.

        Args:
            name: The name that the student defines, as in reference/<id>/solution.py.
            points: What it is worth. With 0, it stays in the notebook as practice.
            kind: How the answer is compared. By default the whole value is.
            bans: The bare names of functions that the answer and its helpers may not use.
            accuracy: A relative error that the question's text promises to accept.
            norm: Whether errors are relative to the largest entry or to the Euclidean norm.
            uses: Earlier questions that an answer may build on, beside those that the reference
                or an alternative calls. An error in one of them does not cost here again.
            extra_credit: Whether its points come on top of the points possible.
            judge: Where many values are right, a function that checks one. It gets the answer,
                and those inputs of the case that it names. It asserts, or returns True or False.

        Example:
            softmax = assignment.question("softmax", points=3, bans=["logsumexp"])
        """
        if isinstance(bans, str):
            raise ValueError(f"bans is a list of names: write bans=[{bans!r}].")
        spec = QuestionSpec(
            name,
            points,
            _kind_or_judge(kind, judge),
            authors_line(),
            tuple(bans),
            accuracy,
            norm,
            extra_credit,
            tuple(uses),
            judge,
        )
        return self._add(spec)

    def variable(
        self,
        name: str,
        points: float,
        *,
        kind: Kind | None = None,
        check: Literal["form", "value"] = "form",
        accuracy: float = 0.0,
        judge: Callable[..., object] | None = None,
        redrawn: bool = True,
        uses: Sequence[str] = (),
        extra_credit: bool = False,
    ) -> QuestionSpec:
        """Ask for a variable that the notebook computes. It is judged as it stood at its check.

        It needs no cases. For an object such as a model, give it cases whose scripts read data
        from it, as in `model.hidden("new birds", "model.predict(X)", X=...)`.

        Args:
            name: The variable. The key is its value in reference/<id>/solution.py.
            points: What it is worth.
            kind: How it is compared, as for `question`.
            check: Whether the student's check tests only its form, for no points, or its value.
                With "value", the key is among the files that students get.
            accuracy: A relative error that the question's text promises to accept.
            judge: As for `question`.
            redrawn: False lets a typed-in value pass, although the assignment redraws its data.
            uses: As for `question`.
            extra_credit: Whether its points come on top of the points possible.

        Example:
            assignment.variable("mean_mass", points=2)
        """
        if check not in ("form", "value") or (judge and check == "value"):
            raise ValueError('check is "form" or "value", and with a judge it can only be "form".')
        spec = QuestionSpec(
            name,
            points,
            Variable(_kind_or_judge(kind, judge), check == "value"),
            authors_line(),
            accuracy=accuracy,
            extra_credit=extra_credit,
            uses=tuple(uses),
            judge=judge,
            is_redrawn=redrawn,
        )
        return self._add(spec)

    def written(self, name: str, points: float, *, extra_credit: bool = False) -> None:
        """Ask for prose, mathematics or a figure, which a person marks.

        Args:
            name: What `{{ answer NAME }}` in the notebook calls it. A string of this name in
                reference/<id>/solution.py is the model answer that markers see.
            points: What it is worth.
            extra_credit: Whether its points come on top of the points possible.

        Example:
            assignment.written("defend_your_choice", points=3)
        """
        self._refuse_bad(name, points)
        self.written_questions[name] = WrittenSpec(name, points, authors_line(), extra_credit)

    def redraw(self, file: str, draw: Redraw | None = None) -> None:
        """Also run each notebook on other data, so that a typed-in number earns no hidden points.

        Args:
            file: A data file beside the notebook.
            draw: Takes a seeded generator and the released file's path. It returns the new file as
                a DataFrame, text or bytes. By default, a fifth of the rows of a CSV file are left
                out.

        Example:
            assignment.redraw("penguins.csv")
        """
        self.redraws[file] = draw, authors_line()

    @property
    def every_question(self) -> list[QuestionSpec | WrittenSpec]:
        """The questions that are graded by machine, and then the written ones."""
        return [*self.questions.values(), *self.written_questions.values()]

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
            QuestionSpec(name, points, kind, authors_line(), extra_credit=extra_credit)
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
            name, points, Concept(), authors_line(), accuracy=within, extra_credit=extra_credit
        )
        self._add_concept(spec)

    def _add_concept(self, spec: QuestionSpec) -> None:
        for name, hidden in (("the form of the answer", False), ("the answer", True)):
            spec.cases.append(CaseSpec(name, hidden, (spec.name,), {}, spec.where))
        self._add(spec)

    def _add(self, spec: QuestionSpec) -> QuestionSpec:
        self._refuse_bad(spec.name, spec.points)
        for unknown in (earlier for earlier in spec.uses if earlier not in self.questions):
            raise ValueError(f"uses lists earlier questions, and {unknown!r} is not one of them.")
        self.questions[spec.name] = spec
        return spec

    def _refuse_bad(self, name: str, points: float) -> None:
        if not name.isidentifier() or name in COLUMNS_BEFORE + COLUMNS_AFTER:
            raise ValueError(f"{name!r} cannot name a question. Use the function's name.")
        if name.lower() in map(str.lower, (*self.questions, *self.written_questions)):
            raise ValueError(f"There is already a question {name!r}. Remove one of them.")
        if not isinstance(points, int | float) or not 0 <= points < math.inf:
            raise ValueError(f"points must be a number from 0 up, not {points!r}.")


def _kind_or_judge(kind: Kind | None, judge: object) -> Kind:
    if kind is not None and (judge or not isinstance(kind, Kind)):
        raise ValueError("Give either a judge or a kind, with its brackets, as in kind=Plot().")
    return Judged() if judge else kind or Kind()
