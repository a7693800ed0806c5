"""One submission's grade, as it is stored."""

import json
import traceback
from dataclasses import dataclass, field
from typing import Literal

from fitgrade.runtime.errors import GraderError, Unreadable
from fitgrade.runtime.feedback.content import FailingCase, Feedback
from fitgrade.runtime.feedback.render import rounded
from fitgrade.runtime.frozen import REFLECTION
from fitgrade.runtime.loader import Loader
from fitgrade.runtime.text import clean_text, file_digest

WHAT_TO_UPLOAD = "Upload your saved .ipynb notebook, or the zip that its last cell makes."
_LOADER = Loader()


@dataclass(frozen=True)
class QuestionGrade:
    """One question's score and feedback, for its visible and its hidden cases."""

    visible: Feedback
    hidden_score: float
    failed_hidden: dict[str, str]
    """Case names, each with words that reveal nothing of the case."""
    mistake: str
    hint: str
    """The hint from all the cases, where they give one. `visible` has its own."""
    limit_hit: bool
    signature: str
    """A digest that unexplained wrong answers share where they agree with each other."""
    code: str
    hidden_example: FailingCase | None = None
    override: str | None = None
    """The instructor's reason, where the score was set by hand."""
    digest: str = ""
    """A digest of the answer's code and of all that it uses, which overrides are tied to."""
    credit: float = 0.0
    """Partial credit that stands in for visible points, and is shown with the hidden ones."""
    is_priced: bool = False
    """Whether the score is the price of its mistakes, and not the sum of its cases."""
    carried_from: tuple[str, ...] = ()
    """The broken earlier answers in whose place the model answer ran."""
    hints: dict[str, str] = field(default_factory=dict)
    """The fixed hint of each mistake that was found, by its name."""
    figure: str = ""
    """For a plot, the figure that was saved in the notebook, as a data address."""

    @property
    def credit_note(self) -> str:
        """Where the score is not simply that of the cases, a sentence that says why."""
        notes = []
        if self.carried_from:
            names = " and ".join(f"`{name}`" for name in self.carried_from)
            notes.append(
                f"This was marked with the model's {names} in place of yours, so that it "
                "does not depend on that answer."
            )
        if self.is_priced and self.score:
            notes.append("Its score is set by the kind of mistake, and not by the number of cases.")
        return "" if self.override is not None else " ".join(notes)

    @property
    def score(self) -> float:
        """The points earned, to two decimals."""
        return rounded(self.visible.score + self.hidden_score + self.credit)


@dataclass(frozen=True)
class WrittenAnswer:
    """What a student wrote for a question that a person marks, and its mark once it has one."""

    text: str
    pictures: tuple[str, ...] = ()
    score: float | None = None
    comment: str = ""

    @property
    def digest(self) -> str:
        """A digest of the answer, whatever its spacing, which marks are tied to."""
        return file_digest(ascii((self.text.split(), self.pictures)).encode())


@dataclass(frozen=True)
class Grade:
    """The result of grading one upload."""

    status: Literal["graded", "unreadable", "missing", "grader_error"]
    notes: list[str]
    file: str = ""
    needs_a_person: bool = False
    questions: dict[str, QuestionGrade] = field(default_factory=dict)
    written: dict[str, WrittenAnswer] = field(default_factory=dict)

    @property
    def total(self) -> float:
        """The sum of the questions' scores, before any adjustment."""
        return rounded(sum(filter(None, self.scores.values())))

    @property
    def scores(self) -> dict[str, float | None]:
        """Each question's score. A written answer has none until it is marked."""
        return {n: q.score for n, q in self.questions.items()} | {
            n: w.score for n, w in self.written.items()
        }

    @classmethod
    def from_json(cls, text: str | bytes) -> "Grade":
        """The grade that `encode` stored."""
        entry = json.loads(text)
        if reflection := entry.pop("reflection", ""):  # format 1
            entry["written"] = {REFLECTION: {"text": reflection}}
        return _LOADER.load(cls, entry)


@dataclass(frozen=True)
class Adjustment:
    """Points that are added to a total or taken from it, such as a late penalty."""

    name: str
    points: float
    reason: str


def unreadable(cause: Unreadable) -> Grade:
    """The grade of an upload that holds no work: zero, with the cause."""
    note = clean_text(
        f"This upload could not be graded: {str(cause).rstrip('.?')}. {WHAT_TO_UPLOAD}"
    )
    return Grade("unreadable", [note], needs_a_person=True)


def grader_error(error: BaseException) -> Grade:
    """The grade that stands in where the grader failed. It has no score."""
    is_explained = isinstance(error, GraderError | OSError)
    cause = str(error) if is_explained else "".join(traceback.format_exception(error))[-1500:]
    return Grade("grader_error", [clean_text(cause)], needs_a_person=True)
