"""See which mutants of the reference the cases catch."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from fitgrade.release.freeze.calls import draw_calls, generator
from fitgrade.release.freeze.outcomes import MutantRunner
from fitgrade.release.freeze.trial import QuestionTrial
from fitgrade.runtime.frozen import Call, Case
from fitgrade.runtime.judging.judge import judge
from fitgrade.runtime.values.model import Unsupported


@dataclass(frozen=True)
class MutantReport:
    """How many mutants of a question's reference its cases catch."""

    caught: int
    total: int
    escaped: tuple[str, ...]
    """Mutants that pass every case, yet differ from the reference on other inputs."""


class _MutantSearch:
    """Runs mutants on a question's cases and on other inputs."""

    def __init__(self, trial: QuestionTrial, runner: MutantRunner) -> None:
        self.trial, self.runner, self.reference = trial, runner, runner.reference

    def fails(self, answer: object, case: Case) -> bool:
        seen = self.runner.observe(answer, case.call)
        question = replace(self.trial.question, cases=(case,))
        return not judge(question, case, seen, self.trial.limits).passed

    @cached_property
    def probes(self) -> list[Case]:
        """Other inputs: the cases redrawn, and the visible ones with one input changed."""
        trial, cases = self.trial, self.trial.question.cases
        if trial.spec.kind.is_costly:
            return []
        redrawn = draw_calls(trial.authored, trial.spec, trial.seed + 1)
        calls = [(case, redrawn[case.name]) for case in cases if case.hidden]
        calls += [(case, call) for case in trial.question.visible for call in _varied(case)]
        probes = (self._probe(case, call) for case, call in calls)
        return [probe for probe in probes if probe and not self.fails(self.reference, probe)]

    def _probe(self, case: Case, call: Call) -> Case | None:
        seen = self.runner.observe(self.reference, call)
        expected = {name: seen.parts.get(name, Unsupported("")) for name in case.expected}
        arrays = [
            v for v in expected.values() if isinstance(v, np.ndarray) and np.isfinite(v).all()
        ]
        if len(arrays) < len(expected):
            return None
        # Only a gross difference counts, since these inputs have no measured tolerance.
        gross = 1e-3 * max(float(np.abs(value.astype(float)).max(initial=0)) for value in arrays)
        tolerances = {part: old and max(100 * old, gross) for part, old in case.tolerances.items()}
        return replace(case, call=call, expected=expected, tolerances=tolerances)


def _varied(case: Case) -> Iterator[Call]:
    rng = generator("vary", case.name)
    for name, value in case.call.inputs.items():
        variations: list[object] = []
        if isinstance(value, float):
            variations = [1.37 * value]
        elif isinstance(value, np.ndarray) and value.dtype == float:
            variations = [1.37 * value, value * rng.uniform(0.7, 1.3, value.shape), -value]
        yield from (Call(case.call.script, case.call.inputs | {name: v}) for v in variations)


def try_mutants(trial: QuestionTrial, runner: MutantRunner) -> MutantReport:
    """Run every mutant of a question's reference against its cases."""
    if runner.is_idle:
        return MutantReport(0, 0, ())
    search, caught, total, escaped = _MutantSearch(trial, runner), 0, 0, []
    # A case that takes the reference itself past the limit on loops would catch every mutant.
    cases = [case for case in trial.question.cases if not search.fails(runner.reference, case)]
    for mutant in runner.mutants:
        description, answer = mutant.description, mutant.answer
        total += 1
        if any(search.fails(answer, case) for case in cases):
            caught += 1
        elif probe := next((p for p in search.probes if search.fails(answer, p)), None):
            escaped.append(
                f"{description}, {trial.spec.name} passes every case, yet differs on a variation "
                f"of {probe.name!r}. Add a case that tells them apart."
            )
    return MutantReport(caught, total, tuple(escaped))
