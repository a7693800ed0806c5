"""Name the mistake behind a set of verdicts, or name none: a wrong diagnosis is worse."""

from collections.abc import Sequence

import numpy as np

from fitgrade.runtime.diagnosis.known_mistakes import (
    first_of_two,
    likeliest_mistakes,
    tally_mistakes,
)
from fitgrade.runtime.diagnosis.patterns import AnswerPart, Diagnosis, find_pattern
from fitgrade.runtime.frozen import Question
from fitgrade.runtime.judging.judge import JudgedCase
from fitgrade.runtime.problems import Fault, Problem
from fitgrade.runtime.source.analysis import SourceAnalysis
from fitgrade.runtime.values import Unsupported


def diagnose(
    question: Question, judged: Sequence[JudgedCase], analysis: SourceAnalysis
) -> Diagnosis | None:
    """The mistake that explains these verdicts, where one clearly does."""
    failed = [item for item in judged if not item.verdict.passed]
    if not failed:
        return None
    problems = {item.verdict.problem for item in failed}
    if analysis.violation or Fault.BANNED in problems:
        hint = "Write this step yourself. Comparing in a scratch cell is fine."
        return Diagnosis("another_library" if analysis.library else "banned_function", hint)
    if problems == {Fault.NOT_STARTED}:
        return Diagnosis("not_started", "Replace the placeholder with your answer.")
    if all(_returned_nothing(item) and item.seen.printed.strip() for item in judged):
        hint = "Printing shows a value to you. Only `return` hands it to the caller."
        return Diagnosis("printed_not_returned", hint)
    tallies = tally_mistakes(question, judged)
    if len(known := likeliest_mistakes(tallies)) == 1:
        return Diagnosis(known[0].name, known[0].hint)
    if all(_returned_nothing(item) for item in judged):
        return Diagnosis("returns_nothing", "Your function ends without returning its result.")
    if Problem.CHANGED in problems:
        hint = "Assigning into an array, or `-=` on it, changes the caller's array too."
        return Diagnosis("changes_arguments", hint)
    if Problem.STATE in problems:
        hint = "Something outlives the call: a global, a default argument or a class attribute."
        return Diagnosis("keeps_state", hint)
    return (
        _pattern(question, judged)
        or first_of_two(tallies)
        or _ignored_argument(question, failed, analysis)
    )


def _returned_nothing(item: JudgedCase) -> bool:
    values = list(item.seen.parts.values())
    return (
        len(values) == 1 and isinstance(values[0], Unsupported) and values[0].description == "None"
    )


def _pattern(question: Question, judged: Sequence[JudgedCase]) -> Diagnosis | None:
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
                pairs.append(AnswerPart(actual, expected, item.case.tolerances[name], item.case))
    return find_pattern(pairs)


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
        return Diagnosis("uses_notebook_variable", hint)
    return Diagnosis("ignores_argument", hint)
