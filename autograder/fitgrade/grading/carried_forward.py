"""Credit for an error carried forward: observe a question again, on the model of a broken one.

The model code enters only the worker of the questions that build on it. Nothing that this
worker says is shown: only verdicts and the fixed words of diagnoses are taken from it.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from fitgrade.grading.autograder import Autograder
from fitgrade.runtime.execution.supervisor import Plan, ReplayResult
from fitgrade.runtime.frozen import Question
from fitgrade.runtime.judging.attempt import Attempt, Verdicts

Run = Callable[[Plan], ReplayResult]


@dataclass(frozen=True)
class SecondAttempt:
    """A question's results with model answers in place of these broken ones."""

    attempt: Attempt
    replaced: tuple[str, ...]


def observe_with_second_attempts(
    autograder: Autograder, run: Run, stop_at: float, verdicts: Verdicts
) -> tuple[ReplayResult, dict[str, SecondAttempt]]:
    """What a notebook does by itself, and a second attempt at each question that needs one."""
    assignment = autograder.assignment
    if not assignment.settings.partial_credit:
        return run(Plan(stop_at)), {}
    put_off: set[str] = set()

    def wait_for_the_second(visible: ReplayResult) -> set[str]:
        # On a wrong helper a solver may never converge, so its hidden cases wait until needed.
        attempt = Attempt.of_replay(assignment, visible, verdicts=verdicts)
        put_off.update(
            name
            for name, question in assignment.questions.items()
            if (used := _earlier_answers(attempt, question))
            and attempt.failures(question, question.visible)
            and any(attempt.failures(other, other.visible) for other in used)
        )
        return put_off

    own = run(Plan(stop_at, put_off=wait_for_the_second))
    first = Attempt.of_replay(assignment, own, verdicts=verdicts)
    failing = [q for q in assignment.questions.values() if first.failures(q, q.cases)]

    @cache
    def attempt_with(replaced: tuple[str, ...]) -> Attempt:
        questions = [
            q.name for q in failing if {*replaced} <= {*q.builds_on} & {*first.analysis(q).calls}
        ]
        models = {name: autograder.model_answers[name] for name in replaced}
        judged: Verdicts = {}

        def is_in_vain(name: str, so_far: ReplayResult) -> bool:
            attempt = Attempt.of_replay(assignment, so_far, verdicts=judged)
            return bool(still_failing(attempt, assignment.questions[name]) - {*replaced})

        plan = Plan(
            stop_at, questions, models, own.skipped, is_in_vain=is_in_vain, extent=own.extent
        )
        return Attempt.of_replay(assignment, run(plan), verdicts=judged)

    def still_failing(attempt: Attempt, question: Question) -> set[str]:
        return {q.name for q in _earlier_answers(first, question) if attempt.was_seen_to_fail(q)}

    second: dict[str, SecondAttempt] = {}
    broken: set[str] = set()
    for question in failing:
        used = tuple(earlier.name for earlier in _earlier_answers(first, question))
        replaced = tuple(name for name in used if name in broken)
        # A helper can pass its own cases, and yet lose digits that this question's hardest need.
        passes_some = len(first.failures(question, question.cases)) < len(question.cases)
        tried = replaced or (used if passes_some else ())
        while tried and (more := still_failing(attempt_with(tried), question) - {*tried}):
            tried = tuple(name for name in used if name in {*tried, *more})
        is_right = bool(tried) and not attempt_with(tried).failures(question, question.cases)
        if replaced or is_right:
            second[question.name] = SecondAttempt(attempt_with(tried), tried)
        if not is_right:
            broken.add(question.name)
    if needed := put_off & broken:
        own.seen |= run(
            Plan(stop_at, needed, skip=own.skipped, has_visible=True, extent=own.extent)
        ).seen
    return own, second


def _earlier_answers(attempt: Attempt, question: Question) -> list[Question]:
    """The earlier answers that this one uses, and that the course means it to build on."""
    calls = attempt.analysis(question).calls if question.builds_on else ()
    return [attempt.assignment.questions[name] for name in question.builds_on if name in calls]
