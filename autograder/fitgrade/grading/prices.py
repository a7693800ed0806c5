"""What a wrong answer is worth. The Otter tests have already said that it is wrong."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from fitgrade.runtime.diagnosis.diagnosis import Findings
from fitgrade.runtime.frozen import Question
from fitgrade.runtime.judging.judge import JudgedCase, distance
from fitgrade.runtime.values.inputs import unpack
from fitgrade.runtime.values.plain import to_plain

_MOST = 0.95
"""The largest share of a question's points that a wrong answer can earn."""


def price(question: Question, judged: Sequence[JudgedCase], findings: Findings) -> float | None:
    """The share of the points that an answer with these mistakes earns. None: its cases decide."""
    hidden = [item for item in judged if item.case.hidden]
    has_one_answer_per_input = not (question.kind.is_variable or question.kind.has_many_answers)
    if has_one_answer_per_input and _ignores_its_inputs(hidden):
        return 0.0
    worths = [found.worth for found in findings.diagnoses if found.worth is not None]
    shown = [item for item in hidden if item.case.name in findings.accounted_for | findings.in_part]
    if not worths or len(worths) < len(findings.diagnoses) or not shown:
        return None
    if has_one_answer_per_input and not _shows_work(shown):
        return None
    share = sum(item.case.weight for item in shown) / sum(item.case.weight for item in hidden)
    is_all = share == 1 and not findings.in_part
    # Failures that no mistake explains count as one more, which costs by the cases that it spoils.
    left = 1.0 if is_all else 0.7 if share == 1 else min(3 * share, 0.5 + share / 2)
    return min(_MOST, math.prod(worths) * left)


def _shows_work(accounted: Sequence[JudgedCase]) -> bool:
    """Whether the hidden cases show a computation. One fixed failure is easily copied."""
    outputs = {repr((item.seen.error, _values(item))) for item in accounted}
    return len(outputs) > 1 or any(item.verdict.passed for item in accounted)


def _values(item: JudgedCase) -> list[object]:
    return [
        (v.shape, v.tobytes()) if isinstance(v, np.ndarray) else repr(v)
        for v in item.seen.parts.values()
    ]


def _ignores_its_inputs(hidden: Sequence[JudgedCase]) -> bool:
    """Whether every hidden case gets one value, arrays full of one number, or its own arguments."""
    if len(hidden) < 2 or not all(item.seen.parts for item in hidden):
        return False

    def is_handed_back(item: JudgedCase) -> bool:
        inputs = [to_plain(unpack(value)) for value in item.case.call.inputs.values()]
        return all(
            any(distance(part, given) == 0 for given in inputs) for part in item.seen.parts.values()
        )

    arrays = (value for item in hidden for value in item.seen.parts.values())
    ends = (
        repr(end)
        for v in arrays
        for end in ((v.min(), v.max()) if isinstance(v, np.ndarray) and v.size else (v,))
    )
    return (
        _are_all_equal(ends)
        or _are_all_equal(map(_values, hidden))
        or all(map(is_handed_back, hidden))
    )


def _are_all_equal(values: Iterator[object]) -> bool:
    first = next(values, None)
    return all(value == first for value in values)
