"""Freeze a question: the reference's outputs, and measured tolerances."""

import ast
import copy
import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path

from fitgrade.authoring.course import AuthoredAssignment
from fitgrade.authoring.data_files import beside
from fitgrade.authoring.questions import CaseSpec, QuestionSpec, Rescaled
from fitgrade.authoring.variants import Variant
from fitgrade.release.freeze.calls import cases_of, draw_calls, generator, judge_inputs, perturbed
from fitgrade.release.freeze.expectations import CannotCompare, expectation
from fitgrade.release.freeze.functions import pack_with_functions
from fitgrade.release.freeze.groups import groups_of
from fitgrade.release.freeze.redrawing import Redrawn
from fitgrade.release.freeze.timed_run import run_with_time_limit
from fitgrade.release.freeze.tolerances import tolerance
from fitgrade.runtime.errors import FitgradeError
from fitgrade.runtime.execution.observe import Observation
from fitgrade.runtime.frozen import Call, Case, Question
from fitgrade.runtime.judging.judge import JudgedCase, distance, judge
from fitgrade.runtime.kinds.base import RESULT
from fitgrade.runtime.kinds.concept import OTHER_KEYS, WELL_FORMED, Concept
from fitgrade.runtime.kinds.defining import defining_parts
from fitgrade.runtime.kinds.variables import forms_of
from fitgrade.runtime.problems import Mismatch
from fitgrade.runtime.source.analysis import NotebookSource, SourceAnalysis
from fitgrade.runtime.source.cells import Statement
from fitgrade.runtime.source.modules import StudentModules
from fitgrade.runtime.values.leaves import leaves_of
from fitgrade.runtime.values.model import Parts, Unsupported

_PERTURBATIONS = 3


class QuestionTrial:
    """One question, frozen, with the runs of its reference, alternatives and mistakes."""

    def __init__(
        self,
        authored: AuthoredAssignment,
        spec: QuestionSpec,
        seed: int,
        earlier: Mapping[str, Question],
        redrawn: Redrawn,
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
        self._specs = {case.name: case for case in cases_of(authored, spec)}
        self._redrawn = redrawn
        self._values: dict[tuple[str, bool], object] = {}

        calls = draw_calls(authored, spec, seed)
        share = 0 if spec.kind.checks_form_only else authored.assignment.visible_share
        self.question = Question(
            name=spec.name,
            points=spec.points,
            hidden_points=spec.points * (1 - share),
            kind=spec.kind,
            bans=spec.bans,
            stub=authored.template.stub_source(spec.name),
            needs=self._needs(),
            extra_credit=spec.extra_credit,
            option_words=authored.template.option_words(spec.name)
            if isinstance(spec.kind, Concept)
            else {},
            builds_on=self._builds_on(earlier),
            cases=tuple(self._case(self._specs[name], call) for name, call in calls.items()),
        )
        with authored.course.blaming_the_author(spec.where):
            packed_judge = spec.judge and pack_with_functions(spec.judge)
        self.question = replace(self.question, groups=groups_of(self.question), judge=packed_judge)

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
            self._seen[variant.name, case] = self.run_variant(variant, call)
        return self._seen[variant.name, case]

    def run_variant(self, variant: Variant, call: Call) -> Observation:
        """Observe one call of an answer from reference/. A variable's is computed first."""
        if not self.spec.kind.is_variable:
            return self.run(variant.answer, call)
        if (key := (variant.name, call.is_redrawn)) not in self._values:
            answer = (self._redrawn.twin(variant) if call.is_redrawn else variant).answer
            if variant.name != self.spec.name:
                files = self.authored.template.files | (
                    self._redrawn.files if call.is_redrawn else {}
                )
                with beside(files), self.authored.course.blaming_the_author():
                    answer = answer()
            self._values[key] = answer
        return self.run(copy.deepcopy(self._values[key]), call)

    @property
    def reference_results(self) -> list[Parts]:
        """What the reference gave on each case."""
        return [item.seen.parts for item in self.judged(self._reference)]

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
            name for name in earlier if name in used and not isinstance(earlier[name].kind, Concept)
        )

    def _needs(self) -> tuple[str, ...]:
        node = self.authored.source.definitions[self.spec.name].node
        if not isinstance(node, ast.FunctionDef):
            return ()
        unused = self.analysis(self._reference).unused
        return tuple("" if i in unused else arg.arg for i, arg in enumerate(node.args.args))

    def _case(self, case: CaseSpec, call: Call) -> Case:
        expected, lines = self._expected(case, call)
        defined = defining_parts(self.spec.kind, expected, expected, lines)
        target = leaves_of(defined, defined)

        def errors(seen: Observation) -> dict[str, float]:
            try:
                found = (
                    defining_parts(self.spec.kind, seen.parts, expected, lines)
                    if seen.parts
                    else {}
                )
                parts = leaves_of(found, defined)
            except Mismatch:
                parts = {}
            return {
                part: distance(parts.get(part, Unsupported("")), v) for part, v in target.items()
            }

        spreads = self._spreads(case, call, target, errors)
        tolerances = {}
        for part, value in target.items():
            spread, culprit = spreads[part]
            measured = tolerance(
                self.spec, case, call, part, value, spread, len(self.right_answers) > 1
            )
            tolerances[part] = measured.absolute
            self.relative_tolerances.append(measured.absolute / measured.scale)
            if measured.objection:
                place = self.authored.course.relative(case.where)
                about = f"{case.name!r}, {part} (furthest: {culprit})"
                self.objections.append(
                    f"{place}: the case {about} is unfair: {measured.objection}."
                )
        plain = next((s.case.name for s in case.sources if isinstance(s, Rescaled)), "")
        return Case(
            case.name,
            case.hidden,
            call,
            expected,
            tolerances,
            case.share,
            plain,
            lines,
            judge_inputs(self.authored, self.spec, case, self.seed),
        )

    def _expected(self, case: CaseSpec, call: Call) -> tuple[Parts, tuple[str, ...] | None]:
        kind, seen = self.spec.kind, self._observe(self._reference, case.name, call)
        other_keys = self.authored.other_keys.get(self.spec.name, [])
        with self.authored.course.blaming_the_author(case.where):
            try:
                parts, lines = expectation(kind, call, seen, self._reference.answer)
                for key in other_keys:
                    kind.define({RESULT: key}, parts)
            except (CannotCompare, Mismatch) as problem:
                place = self.authored.course.relative(case.where)
                raise FitgradeError(
                    f"{self.authored.source.where(self.spec.name)}: the reference fails on the "
                    f"case {case.name!r} ({place}): {str(problem).rstrip('.')}."
                ) from None
        if other_keys:
            parts[OTHER_KEYS] = "\n".join(other_keys)
        if self.spec.judge or (kind.checks_form_only and not case.hidden):
            return WELL_FORMED if isinstance(kind, Concept) else forms_of(parts), None
        return parts, lines

    def _spreads(
        self,
        case: CaseSpec,
        call: Call,
        target: Parts,
        errors_of: Callable[[Observation], dict[str, float]],
    ) -> dict[str, tuple[float, str]]:
        """For each part, the widest disagreement among right answers, and whose it is."""
        spreads = dict.fromkeys(target, (0.0, self.spec.name))
        rng, kind = generator("perturb", case.name), self.spec.kind
        count = 0 if kind.is_costly or kind.is_variable or kind.has_many_answers else _PERTURBATIONS
        nearby = [perturbed(call, rng) for _ in range(count)]
        for variant in self.right_answers:
            errors = errors_of(self._observe(variant, case.name, call))
            if math.inf in errors.values():
                continue  # a wrong alternative, which `verify` reports as such
            runs = nearby if variant is self._reference else nearby[:1]
            moved = [errors_of(self.run(variant.answer, other)) for other in runs]
            for part in target:
                worst = max(found[part] for found in (errors, *moved))
                spreads[part] = max(spreads[part], (worst, variant.name))
        return spreads
