"""Grade one upload: run it in a worker, then judge what was observed."""

import hashlib
import math
from dataclasses import dataclass
from functools import partial
from pathlib import PurePosixPath

import numpy as np

from fitgrade.grading.autograder import Autograder
from fitgrade.grading.carried_forward import SecondAttempt, observe_with_second_attempts
from fitgrade.grading.corrections import with_corrections
from fitgrade.grading.grade import Grade, QuestionGrade, WrittenAnswer, grader_error, unreadable
from fitgrade.grading.otter.marking import cells_for_otter, otter_grade
from fitgrade.grading.prices import price
from fitgrade.grading.promises import broken_promise, other_release
from fitgrade.grading.uploads import Upload
from fitgrade.grading.work import StudentWork, find_work
from fitgrade.runtime.diagnosis.diagnosis import Findings
from fitgrade.runtime.errors import Unreadable
from fitgrade.runtime.execution.supervisor import Plan, ReplayResult
from fitgrade.runtime.feedback.content import advice, smallest_failure, visible_feedback
from fitgrade.runtime.frozen import Question
from fitgrade.runtime.judging.attempt import Attempt, OtterResult, Verdicts
from fitgrade.runtime.judging.judge import JudgedCase
from fitgrade.runtime.judging.writings import writings_in
from fitgrade.runtime.kinds.plots import Plot
from fitgrade.runtime.problems import LIMIT_FAULTS, Fault
from fitgrade.runtime.source.cells import Cell, fingerprint
from fitgrade.runtime.text import clean_text
from fitgrade.runtime.values.model import Value
from fitgrade.sandbox.slots import WorkerSlot

MAX_CODE_SHOWN = 100_000
MAX_WRITING = 200_000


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
        if assignment.otter:
            files = work.companions | {
                PurePosixPath(work.file).name[-200:]: b""
            }  # its name matters
            cells = cells_for_otter(work, assignment.otter.version)
            replayed = slot.run(autograder.job, cells, files, Plan(stop_at))
            return otter_grade(assignment, autograder.tests, work, replayed, show_hidden)
        return _grade_work(autograder, slot, work, show_hidden, stop_at)
    except Unreadable as cause:
        return unreadable(cause)
    except Exception as error:
        return grader_error(error)


def _grade_work(
    autograder: Autograder, slot: WorkerSlot, work: StudentWork, show_hidden: bool, stop_at: float
) -> Grade:
    def run(cells: list[Cell], plan: Plan) -> ReplayResult:
        return slot.run(autograder.job, cells, work.companions, plan)

    def observe(cells: list[Cell]) -> tuple[ReplayResult, Attempt, dict[str, SecondAttempt]]:
        verdicts: Verdicts = {}
        own, second = observe_with_second_attempts(
            autograder, partial(run, cells), stop_at, verdicts
        )
        return own, Attempt.of_replay(autograder.assignment, own, work.notebook, verdicts), second

    own, attempt, second = observe(work.cells)
    plan = Plan(stop_at, skip=own.skipped, extent=own.extent)
    if corrected := with_corrections(attempt, work, run, plan):
        own, attempt, second = observe(corrected)
    return _judge(autograder, work, attempt, own.notes, second, show_hidden)


def _judge(
    autograder: Autograder,
    work: StudentWork,
    attempt: Attempt,
    cell_notes: list[str],
    second: dict[str, SecondAttempt],
    show_hidden: bool,
) -> Grade:
    questions = {
        name: _question_grade(
            attempt, question, second.get(name), autograder.tests[name], work, show_hidden
        )
        for name, question in autograder.assignment.questions.items()
    }
    gaps = list(broken_promise(work.promise, [grade.visible for grade in questions.values()]))
    notes = (
        *work.notes,
        *cell_notes,
        *gaps,
        *other_release(work.promise, autograder.assignment),
    )
    return Grade(
        status="graded",
        notes=[clean_text(note) for note in notes],
        file=clean_text(work.file, 200),
        needs_a_person=bool(work.notes or gaps)
        or any(grade.limit_hit for grade in questions.values()),
        questions=questions,
        written={
            name: WrittenAnswer(clean_text(writing.text, MAX_WRITING), writing.pictures)
            for name, writing in writings_in(work.notebook, autograder.assignment).items()
        },
    )


@dataclass(frozen=True)
class _Marked:
    """One attempt at one question, with its mistakes and what it earns."""

    results: list[OtterResult]
    failed: list[JudgedCase]
    findings: Findings
    score: float
    is_priced: bool


def _mark(attempt: Attempt, question: Question, test_file: object) -> _Marked:
    results, failed = attempt.marks(question, test_file), attempt.failures(question, question.cases)
    findings = advice(attempt, question, with_hidden=True)
    score, share = sum(result.points for result in results if result.passed), None
    if failed and attempt.assignment.settings.partial_credit:
        share = price(question, attempt.judged(question, question.cases), findings)
    return _Marked(
        results,
        failed,
        findings,
        score if share is None else share * question.points,
        share is not None,
    )


def _question_grade(
    attempt: Attempt,
    question: Question,
    second: SecondAttempt | None,
    test_file: object,
    work: StudentWork,
    show_hidden: bool,
) -> QuestionGrade:
    own = _mark(attempt, question, test_file)
    visible = visible_feedback(attempt, question, own.results)
    counted, carried = own, tuple[str, ...]()
    if second and (again := _mark(second.attempt, question, test_file)).score >= own.score:
        counted, carried = again, second.replaced
    # What export promised stays, whatever the price.
    beyond_visible = max(0.0, counted.score - visible.score)
    hidden_score = min(beyond_visible, question.hidden_points)
    failed_hidden = [item for item in counted.failed if item.case.hidden]
    findings, problems = counted.findings, {item.verdict.problem for item in counted.failed}
    # Where all the cases together name nothing, what the visible ones showed still holds.
    is_fuller = bool(findings.diagnoses or carried)
    hint = findings.hint(with_details=not carried) if is_fuller else visible.hint
    is_unexplained = counted.failed and not (hint or carried) and problems.isdisjoint(Fault)
    analysis = attempt.analysis(question)
    code = work.code_of(question.name, analysis)
    return QuestionGrade(
        visible=visible,
        hidden_score=hidden_score,
        failed_hidden={item.case.name: item.verdict.summary for item in failed_hidden},
        mistake=findings.name if is_fuller else visible.mistake,
        hint=hint,
        limit_hit=not problems.isdisjoint(LIMIT_FAULTS),
        signature=_signature(counted.failed) if is_unexplained else "",
        code=clean_text(code, MAX_CODE_SHOWN),
        digest=analysis.digest if analysis.cell else fingerprint(code),
        hidden_example=smallest_failure(question, failed_hidden)
        if show_hidden and not carried
        else None,
        credit=beyond_visible - hidden_score,
        is_priced=counted.is_priced,
        carried_from=carried,
        figure=work.figure_of(question.name) if isinstance(question.kind, Plot) else "",
        hints={found.name: found.hint for found in findings.diagnoses if found.name},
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
