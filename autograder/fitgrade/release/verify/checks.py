"""Test the tests: right answers pass, wrong ones fail and are named, and guesses earn nothing."""

import ast
import copy
import math
import re
from base64 import b64encode
from collections.abc import Iterator
from dataclasses import astuple, dataclass, replace

from fitgrade.authoring.course import AuthoredAssignment
from fitgrade.authoring.data_files import beside
from fitgrade.authoring.prompts import written_questions
from fitgrade.authoring.questions import QuestionSpec
from fitgrade.authoring.variants import Variant
from fitgrade.release.freeze.calls import draw_calls
from fitgrade.release.freeze.groups import is_guessable, same_answer
from fitgrade.release.freeze.outcomes import MutantRunner, freeze_mistakes
from fitgrade.release.freeze.redrawing import Redrawn
from fitgrade.release.freeze.timed_run import run_with_time_limit
from fitgrade.release.freeze.tolerances import UNMEASURED
from fitgrade.release.freeze.trial import QuestionTrial
from fitgrade.release.verify.mutants import MutantReport, try_mutants
from fitgrade.runtime.diagnosis.diagnose import diagnose
from fitgrade.runtime.diagnosis.known_mistakes import likeliest_mistakes, tally_mistakes
from fitgrade.runtime.errors import FitgradeError
from fitgrade.runtime.execution.replies import ReplyLimit
from fitgrade.runtime.frozen import FrozenAssignment, Question
from fitgrade.runtime.judging.judge import judge
from fitgrade.runtime.kinds.base import RESULT
from fitgrade.runtime.kinds.concept import Concept
from fitgrade.runtime.kinds.plots import ALREADY_OPEN, Plot
from fitgrade.runtime.kinds.registry import kind_from_json, kind_to_json
from fitgrade.runtime.serialization import decode, encode
from fitgrade.runtime.source.cells import fingerprint
from fitgrade.runtime.values.model import Parts, Unsupported

LEAST_ALTERNATIVES = 4
LEAST_MISTAKES = 6
WIDE_MARGIN = 10
_DATA_FILE = re.compile(r"""["']([\w./-]+\.(?:csv|tsv|json|npy|npz|txt|dat))["']""")


@dataclass(frozen=True)
class QuestionSummary:
    """One question's line in the table that `verify` prints."""

    question: str
    visible: int
    hidden: int
    loosest_tolerance: float
    alternatives: int
    nearest_right: float
    """The largest error of a right answer, in tolerances."""
    mistakes: int
    nearest_wrong: float
    """The smallest, over the mistakes, of the largest error."""
    mutants: MutantReport


@dataclass(frozen=True)
class Verification:
    """A frozen assignment, with what testing its tests has found."""

    frozen: FrozenAssignment
    rows: list[QuestionSummary]
    errors: list[str]
    warnings: list[str]


def verify(authored: AuthoredAssignment, seed: int) -> Verification:
    """Freeze an assignment with this seed, and test its tests."""
    import matplotlib

    matplotlib.use("agg")
    errors, warnings, rows = list(_missing_files(authored)), list[str](), list[QuestionSummary]()
    questions: dict[str, Question] = {}
    redrawn, results = Redrawn.of(authored, seed), list[Parts]()
    with beside(authored.template.files):
        for spec in authored.assignment.questions.values():
            _require_a_kind_that_is_kept(authored, spec)
            _decide_on_a_new_figure(authored, spec, seed)
            trial = QuestionTrial(authored, spec, seed, questions, redrawn)
            errors += [*trial.objections, *_stub_errors(trial)]
            if not isinstance(spec.kind, Concept):
                runner = MutantRunner(trial)
                trial.question = replace(trial.question, mistakes=freeze_mistakes(trial, runner))
                errors += [*_case_errors(trial), *_right_errors(trial), *_mistake_errors(trial)]
                rows.append(_row(trial, runner))
                warnings += [*_thin_spots(trial), *rows[-1].mutants.escaped]
            questions[spec.name] = trial.question
            results += trial.reference_results
    template = authored.template
    notebook = template.notebook(questions)
    prose, written = written_questions(notebook, template.written, authored.solution)
    frozen = FrozenAssignment(
        id=authored.id,
        settings=authored.assignment.settings,
        questions=questions,
        kinds_source=authored.kinds_source,
        imports=template.imports,
        public_files=tuple(template.files),
        skipped_cells=template.skipped_cells,
        written=written,
        prose=prose if written else (),
        released_cells=tuple(map(fingerprint, template.code)),
        reply_limit=astuple(ReplyLimit.for_answers(map(encode, results))),
        redrawn_files={name: b64encode(data).decode() for name, data in redrawn.files.items()},
        release=notebook.metadata.fitgrade.release,
    )
    return Verification(frozen, rows, errors, warnings)


def _decide_on_a_new_figure(authored: AuthoredAssignment, spec: QuestionSpec, seed: int) -> None:
    """Where the author has not said, a plot needs a figure of its own if a mistake lacks one."""
    if isinstance(spec.kind, Plot) and spec.kind.new_figure is None:
        calls = list(draw_calls(authored, spec, seed).values())[:1]
        seconds = authored.assignment.settings.limits.seconds
        results = (
            run_with_time_limit(spec, mistake.answer, call, seconds).parts.get(RESULT)
            for mistake in authored.mistakes(spec.name)
            for call in calls
        )
        is_demanded = any(isinstance(r, Unsupported) and r == ALREADY_OPEN for r in results)
        spec.kind = copy.copy(spec.kind)
        vars(spec.kind)["new_figure"] = is_demanded


def _require_a_kind_that_is_kept(authored: AuthoredAssignment, spec: QuestionSpec) -> None:
    try:
        kind_from_json(decode(encode(kind_to_json(spec.kind))), authored.kinds_source)
    except (KeyError, TypeError) as error:
        remedy = f"Define it in assignments/{authored.id}/kinds.py, and let it hold only data"
        raise FitgradeError(
            f"{authored.course.relative(spec.where)}: graders cannot rebuild the kind of "
            f"{spec.name} ({error}). {remedy}."
        ) from None


def _worst(trial: QuestionTrial, variant: Variant) -> float:
    return max((item.verdict.excess for item in trial.judged(variant)), default=0)


def _row(trial: QuestionTrial, runner: MutantRunner) -> QuestionSummary:
    right, wrong = trial.right_answers, trial.authored.mistakes(trial.spec.name)
    return QuestionSummary(
        question=trial.spec.name,
        visible=len(trial.question.visible),
        hidden=len(trial.question.hidden),
        loosest_tolerance=max(trial.relative_tolerances, default=0),
        alternatives=len(right) - 1,
        nearest_right=max(_worst(trial, variant) for variant in right),
        mistakes=len(wrong),
        nearest_wrong=min((_worst(trial, variant) for variant in wrong), default=math.inf),
        mutants=try_mutants(trial, runner),
    )


def _case_errors(trial: QuestionTrial) -> Iterator[str]:
    question, place = trial.question, trial.authored.course.relative(trial.spec.where)
    for sort, cases in (("visible", question.visible), ("hidden", question.hidden)):
        if not cases:
            yield f"{place}: {question.name} has no {sort} case. Add one with .{sort}(...)."
    for group in (group for group in question.groups if group.hidden):
        first, *rest = question.members[group.name]
        if is_guessable(question, first) and all(same_answer(question, first, c) for c in rest):
            yield (
                f"{place}: a constant would earn the hidden points of {group.name!r}. "
                f"Give {question.name} a hidden case with another answer."
            )


def _right_errors(trial: QuestionTrial) -> Iterator[str]:
    for variant in trial.right_answers:
        place = trial.authored.source.where(variant.name)
        if violation := trial.analysis(variant).violation:
            yield f"{place}: {variant.name} breaks a rule. {violation}"
        for item in [item for item in trial.judged(variant) if not item.verdict.passed][:1]:
            yield (
                f"{place}: {variant.name} should be right, but fails {item.case.name!r}. "
                f"{item.verdict.message} Correct it, or the case if that is unfair."
            )


def _mistake_errors(trial: QuestionTrial) -> Iterator[str]:
    for variant in trial.authored.mistakes(trial.spec.name):
        about = f"{trial.authored.source.where(variant.name)}: the mistake {variant.name}"
        fix = f"Add a case to {trial.authored.course.relative(trial.spec.where)}"
        judged, worst = trial.judged(variant), _worst(trial, variant)
        visible = [item for item in judged if not item.case.hidden]
        fails_visibly = any(not item.verdict.passed for item in visible)
        if worst <= 1:
            yield f"{about} passes every case. {fix} that catches it."
        elif worst < WIDE_MARGIN:
            yield f"{about} fails by only {worst:.1f} tolerances. {fix} where it matters more."
        elif not (fails_visibly or variant.subtle or trial.spec.kind.checks_form_only):
            yield f"{about} passes every visible case. {fix}, or mark it subtle=True."
        else:
            judged = visible if fails_visibly else judged
            found = diagnose(trial.question, judged, trial.analysis(variant))
            if found.name != variant.name:
                twins = likeliest_mistakes(tally_mistakes(trial.question, judged))
                rivals = [twin.name for twin in twins if twin.name != variant.name]
                taken_for = " or ".join(rivals) or found.name or "rounding error"
                sort = "visible" if fails_visibly else "hidden"
                yield f"{about} looks like {taken_for}. {fix}, a {sort} one, where they differ."


def _signatures(node: ast.stmt) -> dict[str, str]:
    if isinstance(node, ast.ClassDef):
        return {name: text for line in node.body for name, text in _signatures(line).items()}
    if not isinstance(node, ast.FunctionDef):
        return {}
    arguments = ast.parse(f"def f({ast.unparse(node.args)}): pass")
    for part in ast.walk(arguments):
        if isinstance(part, ast.arg):
            part.annotation = None
    return {node.name: ast.unparse(arguments).removeprefix("def f").partition(":\n")[0]}


def _stub_errors(trial: QuestionTrial) -> Iterator[str]:
    template, name = trial.authored.template, trial.spec.name
    place = template.where(trial.question.stub)
    reference = _signatures(trial.authored.source.definitions[name].node)
    for function, signature in _signatures(template.stubs[name][1]).items():
        if reference.get(function, signature) != signature:
            yield (
                f"{place}: the stub has {function}{signature}, but the reference has "
                f"{function}{reference[function]}. Make them the same."
            )
    namespace = dict(vars(trial.authored.solution))
    with trial.authored.course.blaming_the_author(place):
        stubs = map(template.stub_source, trial.authored.assignment.questions)
        exec("\n".join(["from __future__ import annotations", *stubs]), namespace)
    for case in trial.question.cases:
        if judge(trial.question, case, trial.run(namespace[name], case.call), trial.limits).passed:
            yield f"{place}: the stub passes {case.name!r}. Let it raise NotImplementedError."
            return


def _thin_spots(trial: QuestionTrial) -> Iterator[str]:
    authored, name = trial.authored, trial.spec.name
    place, kind = authored.course.relative(trial.spec.where), trial.spec.kind
    if len(trial.right_answers) == 1 and not trial.spec.accuracy and any(trial.relative_tolerances):
        yield (
            f"{place}: {name} has no alternative to measure a tolerance by, so it accepts a "
            f"relative error of {UNMEASURED:g}. Give it an alternative or an accuracy to change "
            "that."
        )
    results = {
        encode(item.case.expected)
        for item in trial.judged(trial.right_answers[0])
        if item.case.hidden
    }
    if (
        len(results) == 1
        and not trial.spec.judge
        and any(c.call.is_redrawn for c in trial.question.cases)
    ):
        yield (
            f"{place}: {name} is the same on the redrawn data, so typing it in earns its points. "
            "Give `redraw` a function that changes it, or write redrawn=False."
        )
    if trial.spec.judge and not authored.mistakes(name):
        yield f"{place}: give {name} a mistake, to show that its judge refuses something."
    for file, count, least in (
        ("alternatives", len(authored.alternatives(name)), LEAST_ALTERNATIVES),
        ("mistakes", len(trial.question.mistakes), LEAST_MISTAKES),
    ):
        if 0 < count < least and not (kind.is_variable or kind.has_many_answers):
            yield (
                f"reference/{authored.id}/{file}.py: {name} has {count} of the {least} "
                f"advised {file}."
            )
    first_with: dict[str, str] = {}
    for variant in trial.right_answers:
        twin = first_with.setdefault(authored.source.lift(variant.name, name), variant.name)
        if twin != variant.name:
            yield f"{authored.source.where(variant.name)}: this is the same code as {twin}."


def _missing_files(authored: AuthoredAssignment) -> Iterator[str]:
    template = authored.template
    sources = {template.where(code): code for code in template.code}
    for name, content in template.files.items():
        if name.endswith(".py"):
            sources[f"student_template/{authored.id}/{name}"] = content.decode()
    for place, code in sources.items():
        for file in _DATA_FILE.findall(code):
            if file not in template.files:
                yield f"{place}: {file} is missing. Put it in student_template/{authored.id}/."
