"""Compare a student's failures with the frozen outputs of the mistakes that the author named."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from fitgrade.runtime.frozen import Case, Mistake, Outcome, Question
from fitgrade.runtime.judging.judge import JudgedCase, Verdict, distance
from fitgrade.runtime.problems import Problem
from fitgrade.runtime.values.model import Value

Tallies = list[tuple[Mistake, Counter[str]]]


def tally_mistakes(question: Question, judged: Sequence[JudgedCase]) -> Tallies:
    """For each named mistake, how the student's cases compare with its own."""
    return [(mistake, _tally(question, mistake, judged)) for mistake in question.mistakes]


def likeliest_mistakes(tallies: Tallies) -> list[Mistake]:
    """The mistakes whose frozen outputs match best, where any match at all."""
    evidence = [(mistake, _evidence(tally)) for mistake, tally in tallies]
    best = max((found for _, found in evidence if found), default=())
    return [mistake for mistake, found in evidence if found == best]


def _tally(question: Question, mistake: Mistake, judged: Sequence[JudgedCase]) -> Counter[str]:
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
            is_noise = verdict.problem in (Problem.VALUES, Problem.FINITE, Problem.ERROR)
            tally["both fail" if is_noise else "fails otherwise"] += 1
        elif matches(question, item.case, verdict, outcome):
            tally["same"] += 1
            tally["same numbers"] += is_telling(verdict)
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


def is_telling(verdict: Verdict) -> bool:
    """Whether a wrong answer is one that two different mistakes would hardly share."""
    value = verdict.parts.get(verdict.part)
    if not isinstance(value, np.ndarray) or value.dtype.kind != "f":
        return False
    return bool(np.isfinite(value).all() and value.any())


def _is_alike(verdict: Verdict, known: Outcome) -> bool:
    """The same type of exception, or NaNs in other places: details that depend on spelling."""
    if verdict.problem is Problem.ERROR:
        return known.message.partition(":")[0] == verdict.message.partition(":")[0]
    arrays = [part for part in known.parts.values() if isinstance(part, np.ndarray)]
    return verdict.problem is Problem.FINITE and not all(np.isfinite(part).all() for part in arrays)


def outcome_of(verdict: Verdict) -> Outcome:
    """What must recur for a failure to count as the same one."""
    return Outcome("exactly", _message_that_must_recur(verdict), verdict.parts)


def _message_that_must_recur(verdict: Verdict) -> str:
    is_in_the_values = verdict.parts and verdict.problem not in (Problem.CHANGED, Problem.STATE)
    return "" if is_in_the_values else verdict.message


def matches(question: Question, case: Case, verdict: Verdict, known: Outcome) -> bool:
    """Whether a verdict shows the same failure as a mistake's frozen outcome."""
    message = _message_that_must_recur(verdict)
    if verdict.passed or _gist(message, verdict) != _gist(known.message, verdict):
        return False
    target = question.targets[case.name]
    with np.errstate(all="ignore"):
        for name, wrong in known.parts.items():
            gap = distance(verdict.parts.get(name, ""), wrong)
            if gap > case.tolerances[name] and gap > leeway(wrong, target[name]):
                return False
    return True


def _gist(message: str, verdict: Verdict) -> object:
    """Of an exception, its opening words and its numbers: NumPy's versions reword the rest."""
    if verdict.problem is not Problem.ERROR:
        return message
    return message.split()[:5], re.findall(r"\d+", message)


def leeway(wrong: Value, expected: Value) -> float:
    """Answers share a mistake when they are far closer to each other than to the truth."""
    if not isinstance(wrong, np.ndarray) or wrong.dtype.kind != "f":
        return 0.0
    size = float(np.abs(wrong[np.isfinite(wrong)]).max(initial=0))
    return min(1e-3 * distance(wrong, expected), 1e-6 * size)
