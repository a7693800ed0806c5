"""Share out a question's points so that guessing a constant earns none."""

from collections.abc import Sequence

import numpy as np

from fitgrade.runtime.frozen import Case, Group, Question
from fitgrade.runtime.judging.judge import distance
from fitgrade.runtime.values.model import Value, spelling

_LEAST_UNGUESSABLE = 12
"""The length, in characters, from which whole numbers or text are not found by trying."""


def groups_of(question: Question) -> tuple[Group, ...]:
    """A question's cases as Otter tests, each with its points."""
    groups = []
    for cases, hidden in ((question.visible, False), (question.hidden, True)):
        points = question.hidden_points if hidden else question.points - question.hidden_points
        members = _gather(question, cases)
        weights = [max(case.weight for case in group) for group in members]
        for group, weight in zip(members, weights, strict=True):
            names = tuple(case.name for case in group)
            groups.append(Group(" + ".join(names), hidden, points * weight / sum(weights), names))
    return tuple(groups)


def _gather(question: Question, cases: Sequence[Case]) -> list[list[Case]]:
    """Pair each guessable case with one whose answer differs: a guessable one, if possible."""
    if any(case.call.is_redrawn for case in cases):
        return [list(cases)]  # a typed-in answer passes on the released data, and earns nothing
    guessable = [case for case in cases if is_guessable(question, case)]
    groups = [[case] for case in cases if not is_guessable(question, case)]
    leftovers = []
    while guessable:
        case = guessable.pop(0)
        partners = [
            i for i, other in enumerate(guessable) if not same_answer(question, other, case)
        ]
        if partners:
            groups.append([case, guessable.pop(partners[0])])
        else:
            leftovers.append(case)
    for case in leftovers:
        hosts = [g for g in groups if not all(same_answer(question, other, case) for other in g)]
        if hosts:
            min(hosts, key=len).append(case)
        else:
            groups.append([case])
    order = [case.name for case in cases]
    groups = [sorted(group, key=lambda case: order.index(case.name)) for group in groups]
    return sorted(groups, key=lambda group: order.index(group[0].name))


def same_answer(question: Question, given: Case, asked: Case) -> bool:
    """Whether the answer to one case would pass another."""
    mine, theirs = question.targets[given.name], question.targets[asked.name]
    with np.errstate(all="ignore"):
        return all(
            distance(mine.get(part, ""), value) <= asked.tolerances[part]
            for part, value in theirs.items()
        )


def is_guessable(question: Question, case: Case) -> bool:
    """Whether a case's answer is a round number, a boolean, or the answer of another case."""
    if question.kind.has_many_answers or question.kind.is_variable:
        return False
    # Visible groups must not depend on hidden cases, which change with the seed.
    others = question.cases if case.hidden else question.visible
    if any(other is not case and same_answer(question, other, case) for other in others):
        return True
    target = question.targets[case.name]
    return all(_is_simple(value, case.tolerances[part]) for part, value in target.items())


def _is_simple(value: Value, tolerance: float) -> bool:
    if not isinstance(value, np.ndarray):
        return not isinstance(value, str) or len(value) < _LEAST_UNGUESSABLE
    if value.dtype.kind != "f" or not value.size:
        is_short = (
            len(spelling(value).replace("True", "1").replace("False", "0")) < _LEAST_UNGUESSABLE
        )
        return is_short or (value.size > 1 and value.min() == value.max())
    guesses = (0.0, float(f"{value.flat[0]:.2g}"))
    with np.errstate(all="ignore"):
        return any(distance(value, np.full(value.shape, guess)) <= tolerance for guess in guesses)
