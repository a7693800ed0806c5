"""One submission's grade, and how it is reached."""

import hashlib
import json
import math
import traceback
from dataclasses import dataclass, field
from functools import partial
from typing import Literal

import numpy as np

from ..runtime.attempt import Attempt
from ..runtime.diagnose import Judged
from ..runtime.feedback import Example, Feedback, advice, smallest_failure, visible_feedback
from ..runtime.frozen import Question
from ..runtime.notebooks import Unreadable
from ..runtime.observe import FAULTS
from ..runtime.plain import Plain, clean
from ..runtime.replay import GraderError, Record, replay
from ..sandbox.lanes import Lane
from .autograder import Autograder
from .uploads import Upload
from .work import Work, find_work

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
            question["hidden_example"] = question["hidden_example"] and Example(
                **question["hidden_example"]
            )
            entry["questions"][name] = QuestionGrade(**question)
        return cls(**entry)


def unreadable(cause: Unreadable) -> Grade:
    note = clean(f"This upload could not be graded: {str(cause).rstrip('.?')}. {WHAT_TO_UPLOAD}")
    return Grade("unreadable", [note], needs_a_person=True)


def grader_error(error: BaseException) -> Grade:
    is_explained = isinstance(error, GraderError | OSError)
    cause = str(error) if is_explained else "".join(traceback.format_exception(error))[-1500:]
    return Grade("grader_error", [clean(cause)], needs_a_person=True)


def grade_upload(
    autograder: Autograder,
    lane: Lane,
    upload: Upload,
    show_hidden: bool = False,
    stop_at: float = math.inf,
) -> Grade:
    """Never raises. Empties `upload`, so that a large one does not take the worker's memory."""
    assignment = autograder.assignment
    try:
        work = find_work(upload, assignment)
        upload.clear()
        start_worker = partial(lane.worker, work.companions, assignment.settings.limits.memory_mb)
        record = replay(autograder.brief, work.cells, start_worker, stop_at)
        return _judge(autograder, work, record, show_hidden)
    except Unreadable as cause:
        return unreadable(cause)
    except Exception as error:
        return grader_error(error)


def _judge(autograder: Autograder, work: Work, record: Record, show_hidden: bool) -> Grade:
    attempt = record.attempt(autograder.assignment)
    questions = {
        name: _question_grade(attempt, question, autograder.tests[name], work, show_hidden)
        for name, question in autograder.assignment.questions.items()
    }
    return Grade(
        status="graded",
        notes=[clean(note) for note in (*work.notes, *record.notes)],
        file=clean(work.file, 200),
        needs_a_person=bool(work.notes) or any(grade.limit_hit for grade in questions.values()),
        questions=questions,
        reflection=clean(work.reflection(autograder.assignment), 3_000),
    )


def _question_grade(
    attempt: Attempt, question: Question, test_file: object, work: Work, show_hidden: bool
) -> QuestionGrade:
    marks = attempt.marks(question, test_file)
    visible = visible_feedback(attempt, question, marks)
    failed, failed_hidden = (
        attempt.failures(question, cases) for cases in (question.cases, question.hidden)
    )
    mistake, hint = visible.mistake, visible.hint
    if failed_hidden:
        # All the cases together may tell apart what the visible ones take for one mistake.
        fuller = advice(attempt, question, with_hidden=True)
        if not hint or any(known.name == fuller[0] for known in question.mistakes):
            mistake, hint = fuller
    problems = {item.verdict.problem for item in failed}
    is_unexplained = failed and not hint and problems.isdisjoint(FAULTS)
    return QuestionGrade(
        visible=visible,
        hidden_score=sum(mark.points for mark in marks if mark.passed and mark.hidden),
        failed_hidden={item.case.name: item.verdict.summary for item in failed_hidden},
        mistake=mistake,
        hint=hint,
        limit_hit=not problems.isdisjoint(("time", "deadline", "memory", "resources", "crash")),
        signature=_signature(failed) if is_unexplained else "",
        code=clean(work.code_of(question.name), 6_000),
        hidden_example=smallest_failure(question, failed_hidden) if show_hidden else None,
    )


def _signature(failed: list[Judged]) -> str:
    """The first failures decide: later cases are harder, and rounding shows in them."""
    words = [
        (
            item.case.name,
            item.verdict.message,
            [_coarse(part) for part in item.verdict.parts.values()],
        )
        for item in failed[:2]
    ]
    return hashlib.sha256(repr(words).encode()).hexdigest()[:16]


def _coarse(part: Plain) -> object:
    if not isinstance(part, np.ndarray):
        return part
    values = np.nan_to_num(part.astype(float), nan=0, posinf=0, neginf=0)
    size = np.abs(values).max(initial=0) or 1.0
    return f"{size:.5g}", (np.round(values / size, 5) + 0.0).tobytes()
