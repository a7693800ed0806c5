"""Find what explains most of an answer's failures, where no one mistake explains them all.

A guess is the reference or a frozen mistake, perhaps under a pattern. Numbers that agree on
several cases are no coincidence, so the guess is one true mistake even if other cases differ.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from fitgrade.runtime.diagnosis.diagnosis import Diagnosis
from fitgrade.runtime.diagnosis.known_mistakes import is_telling, leeway, matches
from fitgrade.runtime.diagnosis.patterns import AnswerPart, Pattern, patterns_for
from fitgrade.runtime.frozen import Mistake, Outcome, Question
from fitgrade.runtime.judging.judge import JudgedCase, distance

_SAMPLES = 2
"""From how many failing cases patterns are proposed, in case one has a second mistake in it."""


@dataclass(frozen=True)
class Match:
    """A guess that fits, and the cases that it accounts for."""

    diagnoses: tuple[Diagnosis, ...]
    accounted_for: frozenset[str]
    strength: tuple[float, ...]
    is_imprecision: bool
    in_part: frozenset[str]
    is_weak: bool
    """Whether it rests on whole numbers, NaNs or exceptions, which mistakes often share."""


def best_match(question: Question, judged: Sequence[JudgedCase]) -> Match | None:
    """The guess that accounts for the most cases. Of equals it is the simplest, if only one is."""
    samples = [item for item in judged if not item.verdict.passed and is_telling(item.verdict)][
        :_SAMPLES
    ]
    with np.errstate(all="ignore"):
        found = [
            match
            for mistake in (None, *question.mistakes)
            if _contradictions(mistake, judged) <= 1
            for pattern in _proposals(question, mistake, samples)
            if (match := _try(question, judged, mistake, pattern))
        ]
    best = max(found, key=lambda match: match.strength, default=None)
    rivals = [match for match in found if best and match.strength == best.strength]
    # Equal numbers make guesses two ways to say one thing. Without them, nothing decides.
    return None if best and best.is_weak and len(rivals) > 1 else best


def _contradictions(mistake: Mistake | None, judged: Sequence[JudgedCase]) -> int:
    """On how many cases the answer passes, although the mistake fails there."""
    outcomes = (
        mistake.outcomes.get(item.case.name) for item in judged if mistake and item.verdict.passed
    )
    return sum(bool(outcome and outcome.match == "exactly") for outcome in outcomes)


def _pairs(
    question: Question, item: JudgedCase, mistake: Mistake | None
) -> dict[str, AnswerPart | None]:
    """The parts in which an answer differs from a guess. Those that are no arrays are None."""
    target = question.targets[item.case.name]
    outcome = mistake.outcomes.get(item.case.name) if mistake else None
    pairs: dict[str, AnswerPart | None] = {}
    for name, right in target.items():
        actual, base = item.verdict.parts.get(name), outcome.parts.get(name) if outcome else right
        if actual is None or base is None:
            pairs[name] = None
            continue
        tolerance = max(item.case.tolerances[name], leeway(base, right) if outcome else 0)
        is_single = getattr(actual, "dtype", None) == np.float32
        if distance(actual, base) > tolerance or is_single:
            are_arrays = isinstance(actual, np.ndarray) and isinstance(base, np.ndarray)
            pairs[name] = (
                AnswerPart(np.asarray(actual), np.asarray(base), tolerance, item.case)
                if are_arrays
                else None
            )
    return pairs


def _proposals(
    question: Question, mistake: Mistake | None, samples: Sequence[JudgedCase]
) -> Iterator[Pattern | None]:
    if mistake:
        yield None
    proposed = set()
    for item in samples:
        if sample := next(filter(None, _pairs(question, item, mistake).values()), None):
            for pattern in patterns_for(sample):
                if pattern.diagnosis not in proposed:
                    proposed.add(pattern.diagnosis)
                    yield pattern


def _try(
    question: Question,
    judged: Sequence[JudgedCase],
    mistake: Mistake | None,
    pattern: Pattern | None,
) -> Match | None:
    accounted, in_part, tally = set(), set(), Counter(differs=_contradictions(mistake, judged))
    for item in judged:
        outcome = mistake.outcomes.get(item.case.name) if mistake else None
        if item.verdict.passed or (outcome and outcome.match != "exactly"):
            accounted.add(item.case.name)
            if pattern and item.verdict.passed and _would_show(question, item, pattern):
                tally["differs"] += 1
            continue
        pairs = _pairs(question, item, mistake) if item.verdict.parts else {"": None}
        if not pattern and outcome and matches(question, item.case, item.verdict, outcome):
            pairs = {}
        left = [
            name
            for name, pair in pairs.items()
            if not (pair and pattern and pattern.explains(pair))
        ]
        if not left and (outcome or pairs):
            accounted.add(item.case.name)
            tally["same"] += 1
            tally["same numbers"] += is_telling(item.verdict) and not item.case.rescales
            tally["by the mistake"] += bool(outcome)
            tally["by the pattern"] += bool(pairs)
        elif outcome and not pattern and _has_its_parts(question, item, outcome, left):
            in_part.add(item.case.name)
            tally["same in part"] += 1
        elif outcome or pattern:
            tally["differs"] += 1
    if not _is_convincing(tally, mistake, pattern):
        return None
    diagnoses = (
        *([Diagnosis.of(mistake)] if mistake else []),
        *([pattern.diagnosis] if pattern else []),
    )
    is_imprecision = bool(pattern and pattern.is_imprecision)
    if is_imprecision and mistake and (mistake.worth or 0) >= 0.7:
        return None  # a fudge that is only nearly the same is another fudge, and not two
    # A second mistake must account for more than one further case.
    fit = tally["same"] + tally["same in part"] / 2 - 1.5 * len(diagnoses)
    return Match(
        diagnoses,
        frozenset(accounted),
        (fit, not is_imprecision, bool(mistake), -tally["differs"]),
        is_imprecision,
        frozenset(in_part),
        is_weak=not tally["same numbers"] and len(in_part) < 2,
    )


def _would_show(question: Question, item: JudgedCase, pattern: Pattern) -> bool:
    """Whether a pattern would have made every part of a case's answer wrong."""
    target, tolerances = question.targets[item.case.name], item.case.tolerances
    parts = (
        AnswerPart(v, v, tolerances[name], item.case)
        for name, v in target.items()
        if isinstance(v, np.ndarray)
    )
    return not pattern.is_imprecision and not any(map(pattern.explains, parts))


def _has_its_parts(
    question: Question, item: JudgedCase, outcome: Outcome, differing: list[str]
) -> bool:
    """Whether an answer of several parts is wrong as the mistake is, wherever that is wrong."""
    target, tolerances = question.targets[item.case.name], item.case.tolerances
    wrong = {
        name
        for name, value in outcome.parts.items()
        if distance(value, target[name]) > tolerances[name]
    }
    return bool(wrong) and wrong.isdisjoint(differing) and "" not in differing


def _is_convincing(tally: Counter[str], mistake: Mistake | None, pattern: Pattern | None) -> bool:
    agreeing = tally["same"] + tally["same in part"]
    if pattern:
        uses_both = not mistake or min(tally["by the mistake"], tally["by the pattern"]) >= 2
        # A factor or a transpose that fits only a few cases of a mistake is a coincidence.
        uses_both &= pattern.is_imprecision or 2 * tally["by the pattern"] > tally["same"]
        needed = 2 if pattern.is_imprecision or not tally["differs"] else 3
        return (
            uses_both
            and tally["same numbers"] >= needed
            and (2 - bool(mistake)) * agreeing >= tally["differs"]
        )
    if tally["same numbers"] >= 2:
        return 3 * agreeing >= 2 * tally["differs"]
    # Whole numbers, NaNs and exceptions say less, so the mistake has to fit wherever it fails.
    return agreeing >= 2 - tally["same numbers"] and not tally["differs"]
