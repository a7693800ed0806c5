"""Name the mistakes behind a set of verdicts, or name none: a wrong diagnosis is worse."""

from collections.abc import Sequence, Set
from dataclasses import replace

from fitgrade.runtime.diagnosis.contrasts import ABSOLUTE_THRESHOLD, common_trait, depends_on_units
from fitgrade.runtime.diagnosis.diagnosis import Diagnosis, Findings
from fitgrade.runtime.diagnosis.form_slips import take_off_slips
from fitgrade.runtime.diagnosis.known_mistakes import likeliest_mistakes, tally_mistakes
from fitgrade.runtime.diagnosis.partial_match import best_match
from fitgrade.runtime.diagnosis.table_slips import table_slip
from fitgrade.runtime.frozen import Question
from fitgrade.runtime.judging.judge import JudgedCase
from fitgrade.runtime.kinds.concept import Concept
from fitgrade.runtime.problems import Fault, Problem
from fitgrade.runtime.source.analysis import SourceAnalysis
from fitgrade.runtime.values.model import NONE, Unsupported

_BANNED = Diagnosis(
    "banned_function", "Write this step yourself. Comparing in a scratch cell is fine.", 0
)
_NOT_STARTED = Diagnosis("not_started", "Replace the placeholder with your answer.")
_PRINTED = Diagnosis(
    "printed_not_returned", "Printing shows a value to you. Only `return` hands it to the caller."
)
_NO_RETURN = Diagnosis("returns_nothing", "Your function ends without returning its result.")
_TYPED_IN = Diagnosis(
    "typed_in",
    "Your answer stays the same when the data change. Compute it from the data, and do not type "
    "it in.",
    0,
)
_STATE = Diagnosis(
    "keeps_state",
    "Something outlives the call: a global, a default argument or a class attribute.",
    0.7,
)


def diagnose(
    question: Question, judged: Sequence[JudgedCase], analysis: SourceAnalysis
) -> Findings:
    """The mistakes that clearly explain these verdicts, or some of them."""
    problems = {item.verdict.problem for item in judged} - {None}
    everything = frozenset(item.case.name for item in judged)
    if not problems:
        return Findings()
    if plain := _plain_cause(judged, problems, analysis):
        return Findings((plain,), everything)
    failed = [item for item in judged if not item.verdict.passed]
    if isinstance(question.kind, Concept):
        return Findings()
    known = _known(question, judged)
    if not known and (special := _particular_cause(question, judged, failed)):
        return Findings((special,), everything)
    if question.kind.checks_form_only and judged[-1].case.hidden:
        judged = [item for item in judged if item.case.hidden]  # a form says nothing of values
    slips, repaired = take_off_slips(question, judged)
    # A mistake that is known only by its message may hide another behind a slip of form.
    may_hide_more = slips and not any(item.verdict.parts for item in judged)
    if known and not (may_hide_more and any(not item.verdict.passed for item in repaired)):
        return Findings((known,), everything)
    if all(map(_returned_nothing, judged)):
        return Findings((_NO_RETURN,))
    judged = repaired
    rest = _explain_values(question, judged, is_repaired=bool(slips))
    failed = [item for item in judged if not (item.verdict.passed or item.seen.fault)]
    ignored = None if rest.diagnoses else _ignored_argument(question, failed, analysis)
    return replace(rest, diagnoses=(*rest.diagnoses, *filter(None, [ignored]), *slips))


def _plain_cause(
    judged: Sequence[JudgedCase], problems: Set[object], analysis: SourceAnalysis
) -> Diagnosis | None:
    if analysis.library and not analysis.banned:
        hint = (
            "Take out each line that uses another library, even for a progress bar or a "
            "check, or write that step yourself."
        )
        return Diagnosis("another_library", hint, 0)
    if analysis.violation or Fault.BANNED in problems:
        return _BANNED
    if problems == {Fault.NOT_STARTED}:
        return _NOT_STARTED
    if all(_returned_nothing(item) and item.seen.printed.strip() for item in judged):
        return _PRINTED
    return None


def _particular_cause(
    question: Question, judged: Sequence[JudgedCase], failed: Sequence[JudgedCase]
) -> Diagnosis | None:
    """What only some kinds of question can tell: redrawn data, an author's judge, or tables."""
    if all(item.case.call.is_redrawn for item in failed):
        on_released_data = {repr(i.seen.parts) for i in judged if not i.case.call.is_redrawn}
        if all(repr(item.seen.parts) in on_released_data for item in failed):
            return _TYPED_IN
    if question.judge and all(item.verdict.problem is Problem.VALUES for item in failed):
        return Diagnosis("terms_not_met", failed[0].verdict.message)
    return table_slip(question, judged)


def _known(question: Question, judged: Sequence[JudgedCase]) -> Diagnosis | None:
    found = likeliest_mistakes(tally_mistakes(question, judged))
    return Diagnosis.of(found[0]) if len({mistake.name for mistake in found}) == 1 else None


def _explain_values(
    question: Question, judged: Sequence[JudgedCase], is_repaired: bool
) -> Findings:
    """The guess that explains the most, and then whatever explains the cases that it leaves."""
    everything = frozenset(item.case.name for item in judged)
    passing = frozenset(item.case.name for item in judged if item.verdict.passed)
    if passing == everything:
        return Findings((), everything)
    if is_repaired and (known := _known(question, judged)):
        return Findings((known,), everything)
    if any(item.verdict.problem is Problem.STATE for item in judged):
        return Findings((_STATE,), passing)
    found = Findings((), passing)
    if match := best_match(question, judged):
        left = everything - match.accounted_for
        if not left or (match.is_imprecision and 2 * len(left) <= len(everything)):
            return Findings(match.diagnoses, everything)
        # Cases that the first mistake changes say nothing for or against a second.
        telling = [item for item in judged if item.verdict.passed or item.case.name in left]
        if second := _known(question, telling):
            return Findings((*match.diagnoses, second), everything)
        if not match.is_weak or 3 * len(left) <= len(everything - passing):
            found = Findings(match.diagnoses, match.accounted_for, match.in_part)
    failing = everything - found.accounted_for
    trait = common_trait(judged, failing, least_share=0.75 if found.diagnoses else 0.5)
    has_a_threshold = depends_on_units(judged, failing)
    if trait:
        trait = ABSOLUTE_THRESHOLD if has_a_threshold and trait.name == "extreme_scale" else trait
        return Findings((*found.diagnoses, trait), everything)
    return replace(found, diagnoses=found.diagnoses + (ABSOLUTE_THRESHOLD,) * has_a_threshold)


def _returned_nothing(item: JudgedCase) -> bool:
    values = list(item.seen.parts.values())
    return len(values) == 1 and isinstance(values[0], Unsupported) and values[0] == NONE


def _ignored_argument(
    question: Question, failed: Sequence[JudgedCase], analysis: SourceAnalysis
) -> Diagnosis | None:
    ignored = [
        question.needs[position] for position in analysis.unused if position < len(question.needs)
    ]
    ignored = [name for name in ignored if any(name in item.case.call.inputs for item in failed)]
    if not ignored:
        return None
    hint = f"Your code never uses its argument `{ignored[0]}`."
    if analysis.borrowed:
        hint += f" It reads `{analysis.borrowed[0]}` from the notebook, which a check does not set."
        return Diagnosis("uses_notebook_variable", hint, 0.5)
    return Diagnosis("ignores_argument", hint, 0.5)
