"""One submission's grade, as it is stored."""

import json
import traceback
from dataclasses import dataclass, field
from typing import Literal

from ..runtime.errors import GraderError, Unreadable
from ..runtime.feedback import Example, Feedback
from ..runtime.plain import clean

WHAT_TO_UPLOAD = "Upload your saved .ipynb notebook, or the zip that its last cell makes."


def rounded(score: float) -> float:
    """Scores are summed exactly and rounded once, to the places that Otter keeps."""
    return round(score, 5)


@dataclass(frozen=True)
class QuestionGrade:
    visible: Feedback
    hidden_score: float
    failed_hidden: dict[str, str]
    """Case names, each with words that reveal nothing of the case."""
    mistake: str
    hint: str
    """From all the cases, where they give one. `visible` has the visible cases' own."""
    limit_hit: bool
    signature: str
    """Equal for unexplained wrong answers that agree with each other."""
    code: str
    hidden_example: Example | None = None
    override: str | None = None
    """The instructor's reason, where the score was set by hand."""

    @property
    def score(self) -> float:
        return self.visible.score + self.hidden_score


@dataclass(frozen=True)
class Grade:
    status: Literal["graded", "unreadable", "grader_error"]
    notes: list[str]
    file: str = ""
    needs_a_person: bool = False
    questions: dict[str, QuestionGrade] = field(default_factory=dict)
    reflection: str = ""

    @classmethod
    def from_json(cls, text: str | bytes) -> "Grade":
        entry = json.loads(text)
        for name, question in entry["questions"].items():
            question["visible"] = Feedback.from_json(question["visible"])
            if example := question["hidden_example"]:
                question["hidden_example"] = Example(**example)
            entry["questions"][name] = QuestionGrade(**question)
        return cls(**entry)


def unreadable(cause: Unreadable) -> Grade:
    note = clean(f"This upload could not be graded: {str(cause).rstrip('.?')}. {WHAT_TO_UPLOAD}")
    return Grade("unreadable", [note], needs_a_person=True)


def grader_error(error: BaseException) -> Grade:
    is_explained = isinstance(error, GraderError | OSError)
    cause = str(error) if is_explained else "".join(traceback.format_exception(error))[-1500:]
    return Grade("grader_error", [clean(cause)], needs_a_person=True)
