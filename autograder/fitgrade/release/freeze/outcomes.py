"""Freeze what each mistake gives: the author's, and those that are derived from the reference."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from fitgrade.authoring.variants import Variant
from fitgrade.release.freeze.argument_slips import ArgumentSlip, argument_slips
from fitgrade.release.freeze.calls import generator, perturbed
from fitgrade.release.freeze.mutations import SLIPS, Mutant, StepBudget, mutants_of
from fitgrade.release.freeze.trial import QuestionTrial
from fitgrade.runtime.diagnosis.known_mistakes import (
    is_telling,
    likeliest_mistakes,
    matches,
    outcome_of,
    tally_mistakes,
)
from fitgrade.runtime.diagnosis.partial_match import best_match
from fitgrade.runtime.execution.observe import Observation
from fitgrade.runtime.frozen import Call, Case, Mistake, Outcome, Question
from fitgrade.runtime.judging.judge import JudgedCase
from fitgrade.runtime.problems import Fault, Problem

_NEAR_THE_LINE = 5
"""Within this factor of its tolerance, another machine's rounding may turn a verdict."""
_LEAST_STEPS = 3_000
Observe = Callable[[Call], Observation]


class MutantRunner:
    """Runs a question's mutants, with a limit on their loops that the visible cases set."""

    def __init__(self, trial: QuestionTrial) -> None:
        self._trial, self._budget = trial, StepBudget()
        self.mutants: list[Mutant] = []
        kind = trial.spec.kind
        # A variable has no cases to tell mutants apart, and one of many answers may be right.
        self.is_idle = kind.is_variable or kind.has_many_answers
        if self.is_idle:
            return
        unchanged, *self.mutants = mutants_of(trial.authored, trial.spec.name, self._budget)
        self.reference = unchanged.answer
        most = 0
        for case in trial.question.visible:
            self.observe(self.reference, case.call)
            most = max(most, self._budget.steps)
        self._budget.limit = _LEAST_STEPS + 5 * most

    def observe(self, answer: object, call: Call) -> Observation:
        """What a mutant does on a call."""
        self._budget.steps = 0
        return self._trial.run(answer, call)


def freeze_mistakes(trial: QuestionTrial, runner: MutantRunner) -> tuple[Mistake, ...]:
    """The author's mistakes, and then each derived one that the visible cases tell from them."""
    frozen = [
        _freeze(trial, variant, trial.judged(variant), partial(trial.run_variant, variant))
        for variant in trial.authored.mistakes(trial.spec.name)
    ]
    for variant, observe in () if runner.is_idle else _derived(trial, runner):
        # Hidden cases must not decide, or students' files would change with the seed.
        visible = _judge(trial, observe, trial.question.visible)
        so_far = replace(trial.question, mistakes=tuple(frozen))
        if _is_new(so_far, visible):
            judged = visible + _judge(trial, observe, trial.question.hidden)
            frozen.append(_freeze(trial, variant, judged, observe))
    return tuple(frozen)


def _derived(trial: QuestionTrial, runner: MutantRunner) -> Iterator[tuple[Variant, Observe]]:
    name, reference = trial.spec.name, trial.authored.reference(trial.spec.name).answer

    def with_slip(slip: ArgumentSlip, call: Call) -> Observation:
        return runner.observe(runner.reference, slip.applied_to(call))

    for slip in argument_slips(reference, [case.call for case in trial.question.visible]):
        yield Variant(name, slip.name, None, slip.hint, worth=slip.worth), partial(with_slip, slip)
    for mutant in runner.mutants:
        words, worth = SLIPS[mutant.slip]
        hint = f"Your results are those of a right answer with {words}."
        yield (
            Variant(name, mutant.slip, None, hint, worth=worth),
            partial(runner.observe, mutant.answer),
        )


def _judge(trial: QuestionTrial, observe: Observe, cases: Sequence[Case]) -> list[JudgedCase]:
    return [trial.judge(case, observe(case.call)) for case in cases]


def _is_new(question: Question, visible: list[JudgedCase]) -> bool:
    """Whether a derived mistake gives wrong numbers that nothing else accounts for already."""
    failed = [item.verdict for item in visible if not item.verdict.passed]
    if not any(map(is_telling, failed)) or not all(verdict.parts for verdict in failed):
        return False
    if likeliest_mistakes(tally_mistakes(question, visible)):
        return False
    match = best_match(replace(question, mistakes=()), visible)
    return not match or len(match.accounted_for) < len(visible)


def _freeze(
    trial: QuestionTrial, variant: Variant, judged: list[JudgedCase], observe: Observe
) -> Mistake:
    outcomes = {
        item.case.name: _outcome(trial, item, observe, variant.answer is None) for item in judged
    }
    kept = {case: outcome for case, outcome in outcomes.items() if outcome}
    return Mistake(variant.name, variant.hint or "", kept, variant.worth)


def _outcome(
    trial: QuestionTrial, item: JudgedCase, observe: Observe, is_derived: bool
) -> Outcome | None:
    verdict = item.verdict
    if 1 / _NEAR_THE_LINE < verdict.excess < _NEAR_THE_LINE:
        return Outcome("anything")
    if verdict.passed:
        return None
    if is_derived and not verdict.parts:
        return Outcome("anything")  # how it stops depends on the reference's own spelling
    outcome = outcome_of(verdict)
    kind = trial.spec.kind
    if kind.is_costly or kind.has_many_answers or verdict.problem in (Fault.TIME, Problem.STATE):
        return outcome
    nearby = perturbed(item.case.call, generator("perturb", item.case.name))
    case = replace(item.case, call=nearby)
    moved = trial.judge(case, observe(nearby)).verdict
    if matches(trial.question, case, moved, outcome):
        return outcome
    return Outcome("anything" if moved.excess < _NEAR_THE_LINE else "fails")
