"""What a student is told about a question's visible cases, in every place that tells them."""

from dataclasses import dataclass
from itertools import takewhile
from typing import Any

import numpy as np

from fitgrade.runtime.diagnosis.diagnose import diagnose
from fitgrade.runtime.diagnosis.diagnosis import Diagnosis, Findings
from fitgrade.runtime.diagnosis.table_slips import differing_rows
from fitgrade.runtime.feedback.pictures import picture
from fitgrade.runtime.frozen import Question
from fitgrade.runtime.judging.attempt import Attempt, OtterResult
from fitgrade.runtime.judging.judge import JudgedCase, differences
from fitgrade.runtime.kinds.base import RESULT
from fitgrade.runtime.kinds.concept import Concept
from fitgrade.runtime.problems import UNANSWERED, Problem
from fitgrade.runtime.text import clean_text
from fitgrade.runtime.values.inputs import Packed, unpack
from fitgrade.runtime.values.model import Value, describe

READABLE_ENTRIES = 40


@dataclass(frozen=True)
class FailingCase:
    """A failing case in full."""

    case: str
    message: str
    line: str = ""
    call: str = ""
    part: str = ""
    expected: str = ""
    actual: str = ""
    where: str = ""
    picture: str = ""
    """A PNG in base64: expected, actual, and where they differ."""
    printed: str = ""
    report: str = ""
    """What an Otter test wrote of its failure."""
    rows: tuple[tuple[str, ...], ...] = ()
    """A header, and then the rows of a table that differ. Each starts with whose it is."""


@dataclass(frozen=True)
class Feedback:
    """One question's results on its visible cases, with a hint and an example."""

    question: str
    cases: dict[str, bool]
    score: float
    possible: float
    hidden_points: float
    form_only: bool
    mistake: str = ""
    hint: str = ""
    example: FailingCase | None = None
    remarks: tuple[str, ...] = ()
    """The success messages of an Otter test."""

    @property
    def passed_all(self) -> bool:
        """Whether every visible case passed."""
        return all(self.cases.values())


def visible_feedback(attempt: Attempt, question: Question, marks: list[OtterResult]) -> Feedback:
    """The feedback on one question, given the results of its Otter tests."""
    judged = attempt.judged(question, question.visible)
    findings = advice(attempt, question, with_hidden=False)
    return Feedback(
        question=question.name,
        cases={item.case.name: item.verdict.passed for item in judged},
        score=sum(mark.points for mark in marks if mark.passed and not mark.hidden),
        possible=sum(mark.points for mark in marks if not mark.hidden),
        hidden_points=question.hidden_points,
        form_only=question.kind.checks_form_only,
        mistake=findings.name,
        hint=findings.hint(),
        example=smallest_failure(question, judged),
    )


def advice(attempt: Attempt, question: Question, with_hidden: bool) -> Findings:
    """The mistakes in an answer. Where it uses a broken earlier one, that is all that is said."""
    cases = question.cases if with_hidden else question.visible
    if not attempt.failures(question, cases):
        return Findings()
    if broken := attempt.broken_prerequisite(question, with_hidden):
        hint = f"Fix `{broken}` first: this answer uses it, and it fails its own checks."
        return Findings((Diagnosis("", hint),))
    return diagnose(question, attempt.judged(question, cases), attempt.analysis(question))


def smallest_failure(question: Question, judged: list[JudgedCase]) -> FailingCase | None:
    """The failing case that is easiest to read, where any failed."""
    failed = [item for item in judged if not item.verdict.passed]
    if not failed:
        return None
    # Any case that fits on a line or two is small enough, so the author's order decides there.
    item = min(failed, key=lambda i: max(16, sum(map(np.size, i.case.call.inputs.values()))))
    case, verdict = item.case, item.verdict
    was_never_called = verdict.problem in (Problem.RULE, *UNANSWERED)
    if (
        was_never_called
        or (question.kind.checks_form_only and not case.hidden)
        or isinstance(question.kind, Concept)
    ):
        return FailingCase("", verdict.message)
    call = "\n".join([*(_assignment(k, v) for k, v in case.call.inputs.items()), case.call.script])
    shown: dict[str, Any] = {
        "line": item.seen.line,
        "call": call,
        "printed": item.seen.printed[:500],
    }
    if rows := differing_rows(question, item):
        return FailingCase(case.name, verdict.message, **shown, rows=rows)
    if verdict.part and (drawn := question.kind.as_given(verdict.part, item.seen.parts)):
        label, right = question.kind.as_given(verdict.part, case.expected) or drawn
        shown |= {"part": label, "expected": show(right), "actual": show(drawn[1])}
    elif verdict.part:
        expected, actual = question.targets[case.name][verdict.part], verdict.parts[verdict.part]
        if isinstance(expected, str) and isinstance(actual, str):
            expected, actual = _from_the_first_difference(expected, actual)
        digits = _digits_to_tell_apart(expected, actual) if verdict.problem is Problem.VALUES else 6
        shown |= {"expected": show(expected, digits=digits), "actual": show(actual, digits=digits)}
        shown["part"] = "" if verdict.part == RESULT else verdict.part
        if isinstance(actual, np.ndarray) and getattr(expected, "shape", None) == actual.shape:
            shown |= _locate(actual, np.asarray(expected), case.tolerances[verdict.part])
    return FailingCase(case.name, verdict.message, **shown)


def _digits_to_tell_apart(expected: Value, actual: Value) -> int:
    """The digits at which two values print differently. An abbreviated array gets the fewest."""
    if getattr(expected, "size", 0) > READABLE_ENTRIES:
        return 6
    return next((n for n in (6, 9, 12) if show(expected, digits=n) != show(actual, digits=n)), 16)


def _from_the_first_difference(*texts: str) -> list[str]:
    start = max(0, len(list(takewhile(bool, map(str.__eq__, *texts)))) - 60)
    return ["..." * (start > 0) + text[start:] for text in texts]


def _locate(actual: np.ndarray, expected: np.ndarray, tolerance: float) -> dict[str, str]:
    gaps = differences(actual, expected)
    wrong = gaps > tolerance
    if not wrong.any() or (actual.size == 1 and expected.dtype.kind != "f"):
        return {}
    index = np.unravel_index(gaps.argmax(), gaps.shape)
    where = f"Expected {expected[index]:.12g}, got {actual[index]:.12g}"
    where += f"; the tolerance is {tolerance:.0e}." if tolerance else "."
    if actual.ndim:
        place = ", ".join(map(str, index))
        where = f"{wrong.sum()} of {wrong.size} entries differ, most at [{place}]. {where}"
    is_too_big = actual.size > READABLE_ENTRIES
    return {"where": where, "picture": picture(expected, actual, wrong) if is_too_big else ""}


def _assignment(name: str, value: object) -> str:
    if isinstance(value, Packed) and value.type == "function":
        return f"{value.items[0]}\n{name} = {value.items[1]}"
    if isinstance(value, Packed) and value.type in ("Generator", "RandomState", "Random"):
        return f"{name} = ...  # a seeded {value.type}"
    if not isinstance(value, np.ndarray):
        text = clean_text(repr(unpack(value)), 1000)
        return f"{name} =\n{text}" if "\n" in text else f"{name} = {text}"
    prefix = f"{name} = np.array("
    suffix = f"  # shape {value.shape}" if value.size > READABLE_ENTRIES else ""
    return f"{prefix}{show(value, prefix)}){suffix}"


def _quoted(text: str) -> str:
    """Text in quotes, so that its spaces show, unless it spells out a list, a set or the like."""
    is_a_spelling = text[:1] in ("[", "{") or "', '" in text
    return clean_text(text, 200) if is_a_spelling else repr(text[:200])


def show(value: Value, prefix: str = "", digits: int = 6) -> str:
    """A value as text, shortened where it is long."""
    if not isinstance(value, np.ndarray):
        return _quoted(value) if isinstance(value, str) else describe(value)
    # Every option is given, because a notebook may have changed NumPy's.
    return np.array2string(
        value,
        max_line_width=76 if prefix else 48,
        precision=digits,
        suppress_small=False,
        separator=", ",
        prefix=prefix,
        formatter={},
        threshold=READABLE_ENTRIES,
        edgeitems=2,
        sign="-",
        floatmode="maxprec",
    )
