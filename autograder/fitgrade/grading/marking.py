"""Grade one upload: run it in a worker, then judge what was observed."""

import hashlib
import math
from functools import partial

import numpy as np

from ..runtime.attempt import Attempt
from ..runtime.errors import Unreadable
from ..runtime.feedback import advice, smallest_failure, visible_feedback
from ..runtime.frozen import Question
from ..runtime.judge import Judged
from ..runtime.observe import FAULTS
from ..runtime.plain import Plain, clean
from ..runtime.replay import Record, replay
from ..sandbox.lanes import Lane
from .autograder import Autograder
from .grade import Grade, QuestionGrade, grader_error, unreadable
from .uploads import Upload
from .work import Work, find_work

MAX_CODE_SHOWN = 6_000
MAX_REFLECTION = 3_000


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
        reflection=clean(work.reflection(autograder.assignment), MAX_REFLECTION),
    )


def _question_grade(
    attempt: Attempt, question: Question, test_file: object, work: Work, show_hidden: bool
) -> QuestionGrade:
    marks = attempt.marks(question, test_file)
    visible = visible_feedback(attempt, question, marks)
    failed = attempt.failures(question, question.cases)
    failed_hidden = [item for item in failed if item.case.hidden]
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
        code=clean(work.code_of(question.name), MAX_CODE_SHOWN),
        hidden_example=smallest_failure(question, failed_hidden) if show_hidden else None,
    )


def _signature(failed: list[Judged]) -> str:
    """The first failures decide: later cases are harder, and rounding shows in them."""
    words = [
        (item.case.name, item.verdict.message, list(map(_coarse, item.verdict.parts.values())))
        for item in failed[:2]
    ]
    return hashlib.sha256(repr(words).encode()).hexdigest()[:16]


def _coarse(part: Plain) -> object:
    if not isinstance(part, np.ndarray):
        return part
    values = np.nan_to_num(part.astype(float), nan=0, posinf=0, neginf=0)
    size = np.abs(values).max(initial=0) or 1.0
    return f"{size:.5g}", (np.round(values / size, 5) + 0.0).tobytes()
