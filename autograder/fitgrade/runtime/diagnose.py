"""Name the mistake behind a set of verdicts, or name none: a wrong diagnosis is worse."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .frozen import Case, Mistake, Outcome, Question
from .judge import Verdict, distance
from .observe import Observation
from .patterns import Diagnosis, Pair, find_pattern
from .plain import Odd, Plain
from .rules import Facts


@dataclass(frozen=True)
class Judged:
    case: Case
    seen: Observation
    verdict: Verdict


def diagnose(question: Question, judged: Sequence[Judged], facts: Facts) -> Diagnosis | None:
    failed = [item for item in judged if not item.verdict.passed]
    if not failed:
        return None
    problems = {item.verdict.problem for item in failed}
    if facts.violation or "banned" in problems:
        hint = "Write this step yourself. Comparing in a scratch cell is fine."
        return Diagnosis("another_library" if facts.library else "banned_function", hint)
    if problems == {"not started"}:
        return Diagnosis("not_started", "Replace the placeholder with your answer.")
    if all(_returned_nothing(item) and item.seen.printed.strip() for item in judged):
        hint = "Printing shows a value to you. Only `return` hands it to the caller."
        return Diagnosis("printed_not_returned", hint)
    if len(known := likeliest_mistakes(question, judged)) == 1:
        return Diagnosis(known[0].name, known[0].hint)
    if all(_returned_nothing(item) for item in judged):
        return Diagnosis("returns_nothing", "Your function ends without returning its result.")
    if "changed" in problems:
        hint = "Assigning into an array, or `-=` on it, changes the caller's array too."
        return Diagnosis("changes_arguments", hint)
    if "state" in problems:
        hint = "Something outlives the call: a global, a default argument or a class attribute."
        return Diagnosis("keeps_state", hint)
    return (
        _pattern(question, judged)
        or _first_of_two(question, judged)
        or _ignored_argument(question, failed, facts)
    )


def _returned_nothing(item: Judged) -> bool:
    values = list(item.seen.parts.values())
    return len(values) == 1 and isinstance(values[0], Odd) and values[0].description == "None"


def likeliest_mistakes(question: Question, judged: Sequence[Judged]) -> list[Mistake]:
    """The mistakes whose frozen outputs match best, where any match at all."""
    evidence = [_evidence(_tally(question, mistake, judged)) for mistake in question.mistakes]
    best = max(filter(None, evidence), default=())
    return [m for m, found in zip(question.mistakes, evidence, strict=True) if found == best]


def _tally(question: Question, mistake: Mistake, judged: Sequence[Judged]) -> Counter[str]:
    """How the student's cases relate to a mistake's."""
    tally: Counter[str] = Counter()
    for item in judged:
        if tally["only the mistake fails"] or tally["fails otherwise"] > 1:
            break  # nothing can make it this mistake now
        outcome, verdict = mistake.outcomes.get(item.case.name), item.verdict
        if outcome is None:
            tally["both pass" if verdict.passed else "fails otherwise"] += 1
        elif outcome.match == "anything":
            continue
        elif verdict.passed:
            tally["only the mistake fails"] += 1
        elif outcome.match == "fails":
            is_noise = verdict.problem in ("values", "finite", "error")
            tally["both fail" if is_noise else "fails otherwise"] += 1
        elif matches(question, item.case, verdict, outcome):
            tally["same"] += 1
            tally["same numbers"] += _is_telling(verdict)
        else:
            tally["fails alike" if _is_alike(verdict, outcome) else "fails otherwise"] += 1
    return tally


def _evidence(tally: Counter[str]) -> tuple[int, int] | None:
    """How many failures match exactly and how many loosely. None where a case contradicts."""
    if tally["only the mistake fails"] or tally["fails otherwise"]:
        return None
    if tally["fails alike"] and not tally["same numbers"]:
        return None
    # Failing where rounding decides says something only beside cases that pass.
    if tally["same"] or (tally["both fail"] and tally["both pass"]):
        return tally["same"], tally["both fail"]
    return None


def _first_of_two(question: Question, judged: Sequence[Judged]) -> Diagnosis | None:
    """A mistake that explains every failure but one, which a second slip may have caused."""
    found = []
    for mistake in question.mistakes:
        tally = _tally(question, mistake, judged)
        unexplained = tally["fails otherwise"] + tally["fails alike"]
        if tally["same numbers"] >= 2 and unexplained == 1 and not tally["only the mistake fails"]:
            found.append(Diagnosis(mistake.name, mistake.hint))
    return found[0] if len(found) == 1 else None


def _is_telling(verdict: Verdict) -> bool:
    """Whether a wrong answer is one that two different mistakes would hardly share."""
    value = verdict.parts.get(verdict.part)
    if not isinstance(value, np.ndarray) or value.dtype.kind != "f":
        return False
    return bool(np.isfinite(value).all() and value.any())


def _is_alike(verdict: Verdict, known: Outcome) -> bool:
    """The same type of exception, or NaNs in other places: details that depend on spelling."""
    if verdict.problem == "error":
        return known.message.partition(":")[0] == verdict.message.partition(":")[0]
    arrays = [part for part in known.parts.values() if isinstance(part, np.ndarray)]
    return verdict.problem == "finite" and not all(np.isfinite(part).all() for part in arrays)


def outcome_of(verdict: Verdict) -> Outcome:
    """What must recur for a failure to count as the same one."""
    is_in_the_values = verdict.parts and verdict.problem not in ("changed", "state")
    return Outcome("exactly", "" if is_in_the_values else verdict.message, verdict.parts)


def matches(question: Question, case: Case, verdict: Verdict, known: Outcome) -> bool:
    if verdict.passed or _gist(outcome_of(verdict).message, verdict) != _gist(
        known.message, verdict
    ):
        return False
    target = question.targets[case.name]
    with np.errstate(all="ignore"):
        for name, wrong in known.parts.items():
            gap = distance(verdict.parts.get(name, ""), wrong)
            if gap > case.tolerances[name] and gap > _leeway(wrong, target[name]):
                return False
    return True


def _gist(message: str, verdict: Verdict) -> object:
    """Of an exception, its opening words and its numbers: NumPy's versions reword the rest."""
    if verdict.problem != "error":
        return message
    return message.split()[:5], re.findall(r"\d+", message)


def _leeway(wrong: Plain, expected: Plain) -> float:
    """Answers share a mistake when they are far closer to each other than to the truth."""
    if not isinstance(wrong, np.ndarray) or wrong.dtype.kind != "f":
        return 0.0
    size = float(np.abs(wrong[np.isfinite(wrong)]).max(initial=0))
    return min(1e-3 * distance(wrong, expected), 1e-6 * size)


def _pattern(question: Question, judged: Sequence[Judged]) -> Diagnosis | None:
    wrong_parts = {item.verdict.part for item in judged if not item.verdict.passed}
    if "" in wrong_parts or question.kind.is_variable:
        return None
    pairs = []
    for item in judged:
        for name, expected in question.targets[item.case.name].items():
            if name in wrong_parts:
                actual = item.verdict.parts[name]
                if not isinstance(actual, np.ndarray) or not isinstance(expected, np.ndarray):
                    return None
                pairs.append(Pair(actual, expected, item.case.tolerances[name], item.case))
    return find_pattern(pairs)


def _ignored_argument(
    question: Question, failed: Sequence[Judged], facts: Facts
) -> Diagnosis | None:
    ignored = [
        question.needs[position] for position in facts.unused if position < len(question.needs)
    ]
    ignored = [name for name in ignored if any(name in item.case.call.inputs for item in failed)]
    if not ignored:
        return None
    hint = f"Your code never uses its argument `{ignored[0]}`."
    if facts.borrowed:
        hint += f" It reads `{facts.borrowed[0]}` from the notebook, which a check does not set."
        return Diagnosis("uses_notebook_variable", hint)
    return Diagnosis("ignores_argument", hint)
