"""Freeze a question: the reference's outputs, and measured tolerances."""

import ast
import math
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from fitgrade.authoring.course import AuthoredAssignment
from fitgrade.authoring.questions import CaseSpec, QuestionSpec, Rescaled
from fitgrade.authoring.variants import Variant
from fitgrade.release.freeze.calls import draw_calls, generator, perturbed
from fitgrade.release.freeze.groups import groups_of
from fitgrade.release.freeze.timed_run import run_with_time_limit
from fitgrade.release.freeze.tolerances import tolerance
from fitgrade.runtime.errors import FitgradeError
from fitgrade.runtime.execution.observe import Observation
from fitgrade.runtime.frozen import Call, Case, Question
from fitgrade.runtime.judging.judge import JudgedCase, distance, judge
from fitgrade.runtime.kinds.base import RESULT, Mismatch
from fitgrade.runtime.kinds.concept import OTHER_KEYS, WELL_FORMED
from fitgrade.runtime.source.analysis import NotebookSource, SourceAnalysis
from fitgrade.runtime.source.cells import Statement
from fitgrade.runtime.source.modules import StudentModules
from fitgrade.runtime.values import Parts, Unsupported

_PERTURBATIONS = 3


class QuestionTrial:
    """One question, frozen, with the runs of its reference, alternatives and mistakes."""

    def __init__(
        self,
        authored: AuthoredAssignment,
        spec: QuestionSpec,
        seed: int,
        earlier: Mapping[str, Question],
    ) -> None:
        """`earlier` holds the questions before this one."""
        self.authored, self.spec, self.seed = authored, spec, seed
        self.limits = authored.assignment.settings.limits
        self.objections: list[str] = []
        self.relative_tolerances: list[float] = []
        self._seen: dict[tuple[str, str], Observation] = {}
        self._judged: dict[str, list[JudgedCase]] = {}
        self._reference = authored.reference(spec.name)
        self.right_answers = [self._reference, *authored.alternatives(spec.name)]
        self._specs = {case.name: case for case in spec.cases}

        calls = draw_calls(authored, spec, seed)
        share = 0 if spec.kind.is_variable else authored.assignment.visible_share
        self.question = Question(
            name=spec.name,
            points=spec.points,
            hidden_points=spec.points * (1 - share),
            kind=spec.kind,
            bans=spec.bans,
            stub=authored.template.stub_source(spec.name),
            needs=self._needs(),
            extra_credit=spec.extra_credit,
            builds_on=self._builds_on(earlier),
            cases=tuple(self._case(self._specs[name], call) for name, call in calls.items()),
        )
        self.question = replace(self.question, groups=groups_of(self.question))

    def run(self, answer: object, call: Call) -> Observation:
        """Observe one call of any answer to this question."""
        return run_with_time_limit(self.spec, answer, call, self.limits.seconds)

    def judged(self, variant: Variant) -> list[JudgedCase]:
        """An answer from reference/, judged on every case."""
        if variant.name not in self._judged:
            self._judged[variant.name] = [
                self.judge(case, self._observe(variant, case.name, case.call))
                for case in self.question.cases
            ]
        return self._judged[variant.name]

    def analysis(self, variant: Variant) -> SourceAnalysis:
        """What the grader would read in a notebook with this answer amid the reference."""
        source, questions = self.authored.source, self.authored.assignment.questions
        others = [name for name in questions if name != variant.question]
        nodes = [node for name in others for node in source.statements(name, name)]
        nodes += source.statements(variant.name, variant.question)
        libraries = self.authored.assignment.settings.libraries
        folder = self.authored.course.root / Path(self.authored.template.file).parent
        stubs = dict.fromkeys(questions, "pass")
        statements = [Statement(0, "<reference>", node) for node in nodes]
        notebook = NotebookSource(statements, stubs, libraries, StudentModules.in_folder(folder))
        return notebook.analyse(variant.question, self.spec.bans)

    def _observe(self, variant: Variant, case: str, call: Call) -> Observation:
        if (variant.name, case) not in self._seen:
            self._seen[variant.name, case] = self.run(variant.answer, call)
        return self._seen[variant.name, case]

    def judge(self, case: Case, seen: Observation) -> JudgedCase:
        """An observation with its verdict."""
        return JudgedCase(case, seen, judge(self.question, case, seen, self.limits))

    def _builds_on(self, earlier: Mapping[str, Question]) -> tuple[str, ...]:
        """Only from a later answer to an earlier, or two that call each other would both pass."""
        direct = {
            *self.spec.uses,
            *(name for variant in self.right_answers for name in self.analysis(variant).calls),
        }
        used = {
            name for first in direct & earlier.keys() for name in (first, *earlier[first].builds_on)
        }
        return tuple(
            name for name in earlier if name in used and not earlier[name].kind.is_variable
        )

    def _needs(self) -> tuple[str, ...]:
        node = self.authored.source.definitions[self.spec.name].node
        if not isinstance(node, ast.FunctionDef):
            return ()
        unused = self.analysis(self._reference).unused
        return tuple("" if i in unused else arg.arg for i, arg in enumerate(node.args.args))

    def _case(self, case: CaseSpec, call: Call) -> Case:
        expected = self._expected(case, call)
        target = self.spec.kind.define(expected, expected)
        spreads = self._spreads(case, call, expected, target)
        tolerances = {}
        for part, value in target.items():
            spread, culprit = spreads[part]
            measured = tolerance(self.spec, case, call, part, value, spread)
            tolerances[part] = measured.absolute
            self.relative_tolerances.append(measured.absolute / measured.scale)
            if measured.objection:
                place = self.authored.course.relative(case.where)
                about = f"{case.name!r}, {part} (furthest: {culprit})"
                self.objections.append(
                    f"{place}: the case {about} is unfair: {measured.objection}."
                )
        plain = next((s.case.name for s in case.sources if isinstance(s, Rescaled)), "")
        return Case(case.name, case.hidden, call, expected, tolerances, case.share, plain)

    def _expected(self, case: CaseSpec, call: Call) -> Parts:
        seen = self._observe(self._reference, case.name, call)
        parts: Parts = {
            name: value for name, value in seen.parts.items() if not isinstance(value, Unsupported)
        }
        problem = seen.failure or ("" if parts else "it returns no numbers")
        other_keys = self.authored.other_keys.get(self.spec.name, [])
        try:
            if parts:
                self.spec.kind.define(parts, parts)
            for key in other_keys:
                self.spec.kind.define({RESULT: key}, parts)
        except Mismatch as mismatch:
            problem = str(mismatch)
        if problem:
            place = self.authored.course.relative(case.where)
            raise FitgradeError(
                f"{self.authored.source.where(self.spec.name)}: the reference fails on the case "
                f"{case.name!r} ({place}): {problem}"
            )
        if other_keys:
            parts[OTHER_KEYS] = "\n".join(other_keys)
        return WELL_FORMED if self.spec.kind.is_variable and not case.hidden else parts

    def _spreads(
        self, case: CaseSpec, call: Call, expected: Parts, target: Parts
    ) -> dict[str, tuple[float, str]]:
        """For each part, the widest disagreement among right answers, and whose it is."""
        spreads = dict.fromkeys(target, (0.0, self.spec.name))
        rng = generator("perturb", case.name)
        count = 0 if self.spec.kind.is_costly else _PERTURBATIONS
        nearby = [perturbed(call, rng) for _ in range(count)]
        for variant in self.right_answers:
            errors = self._errors(self._observe(variant, case.name, call), expected, target)
            if math.inf in errors.values():
                continue  # a wrong alternative, which `verify` reports as such
            runs = nearby if variant is self._reference else nearby[:1]
            moved = [self._errors(self.run(variant.answer, c), expected, target) for c in runs]
            for part in target:
                worst = max(found[part] for found in (errors, *moved))
                spreads[part] = max(spreads[part], (worst, variant.name))
        return spreads

    def _errors(self, seen: Observation, expected: Parts, target: Parts) -> dict[str, float]:
        try:
            parts = self.spec.kind.define(seen.parts, expected) if seen.parts else {}
        except Mismatch:
            parts = {}
        return {
            part: distance(parts.get(part, Unsupported("")), value)
            for part, value in target.items()
        }
