"""Grade one upload: run it in a worker, then judge what was observed."""

import hashlib
import math

import numpy as np

from fitgrade.grading.autograder import Autograder
from fitgrade.grading.grade import Grade, QuestionGrade, grader_error, unreadable
from fitgrade.grading.uploads import Upload
from fitgrade.grading.work import StudentWork, find_work
from fitgrade.runtime.errors import Unreadable
from fitgrade.runtime.execution.supervisor import ReplayResult
from fitgrade.runtime.feedback.content import advice, smallest_failure, visible_feedback
from fitgrade.runtime.frozen import Question
from fitgrade.runtime.judging.attempt import Attempt
from fitgrade.runtime.judging.judge import JudgedCase
from fitgrade.runtime.problems import LIMIT_FAULTS, Fault
from fitgrade.runtime.source.cells import fingerprint
from fitgrade.runtime.text import clean_text
from fitgrade.runtime.values import Value
from fitgrade.sandbox.slots import WorkerSlot

MAX_CODE_SHOWN = 6_000
MAX_REFLECTION = 3_000


def grade_upload(
    autograder: Autograder,
    slot: WorkerSlot,
    upload: Upload,
    show_hidden: bool = False,
    stop_at: float = math.inf,
) -> Grade:
    """The grade of one upload. This never raises.

    It empties `upload`, so that a large one does not take memory that the worker needs.
    """
    assignment = autograder.assignment
    try:
        work = find_work(upload, assignment)
        upload.clear()
        replayed = slot.run(autograder.job, work.cells, work.companions, stop_at)
        return _judge(autograder, work, replayed, show_hidden)
    except Unreadable as cause:
        return unreadable(cause)
    except Exception as error:
        return grader_error(error)


def _judge(
    autograder: Autograder, work: StudentWork, replayed: ReplayResult, show_hidden: bool
) -> Grade:
    attempt = Attempt.of_replay(autograder.assignment, replayed)
    questions = {
        name: _question_grade(attempt, question, autograder.tests[name], work, show_hidden)
        for name, question in autograder.assignment.questions.items()
    }
    return Grade(
        status="graded",
        notes=[clean_text(note) for note in (*work.notes, *replayed.notes)],
        file=clean_text(work.file, 200),
        needs_a_person=bool(work.notes) or any(grade.limit_hit for grade in questions.values()),
        questions=questions,
        reflection=clean_text(work.reflection(autograder.assignment), MAX_REFLECTION),
    )


def _question_grade(
    attempt: Attempt, question: Question, test_file: object, work: StudentWork, show_hidden: bool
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
    is_unexplained = failed and not hint and problems.isdisjoint(Fault)
    analysis = attempt.analysis(question)
    code = work.code_of(question.name, analysis.cell)
    return QuestionGrade(
        visible=visible,
        hidden_score=sum(mark.points for mark in marks if mark.passed and mark.hidden),
        failed_hidden={item.case.name: item.verdict.summary for item in failed_hidden},
        mistake=mistake,
        hint=hint,
        limit_hit=not problems.isdisjoint(LIMIT_FAULTS),
        signature=_signature(failed) if is_unexplained else "",
        code=clean_text(code, MAX_CODE_SHOWN),
        digest=analysis.digest if analysis.cell else fingerprint(code),
        hidden_example=smallest_failure(question, failed_hidden) if show_hidden else None,
    )


def _signature(failed: list[JudgedCase]) -> str:
    """The first failures decide: later cases are harder, and rounding shows in them."""
    words = [
        (item.case.name, item.verdict.message, list(map(_coarse, item.verdict.parts.values())))
        for item in failed[:2]
    ]
    return hashlib.sha256(repr(words).encode()).hexdigest()[:16]


def _coarse(part: Value) -> object:
    if not isinstance(part, np.ndarray):
        return part
    values = np.nan_to_num(part.astype(float), nan=0, posinf=0, neginf=0)
    size = np.abs(values).max(initial=0) or 1.0
    return f"{size:.5g}", (np.round(values / size, 5) + 0.0).tobytes()
