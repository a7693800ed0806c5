"""Describe the groups of students who share a wrong answer, for the report and the review app."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from fitgrade.classroom.record.overrides import EVERYONE
from fitgrade.classroom.record.record import Record
from fitgrade.classroom.record.summaries import Summary
from fitgrade.classroom.reports.tally import Row
from fitgrade.grading.grade import QuestionGrade
from fitgrade.runtime.frozen import FrozenAssignment
from fitgrade.runtime.kinds.concept import Concept


@dataclass(frozen=True)
class WrongAnswer:
    """The students who share a mistake, with its description and the code of one of them."""

    question: str
    name: str
    detail: str
    code: str
    students: list[str]
    key: str
    """The mistake's name, or the signature that the answers share."""


def wrong_answer_groups(
    groups: Mapping[tuple[str, str], list[Row]], record: Record, assignment: FrozenAssignment
) -> Iterator[WrongAnswer]:
    """These groups, the largest first. Each is described from the grade of its first student."""
    comments = {(d.question, d.name): d.text for d in record.decisions(EVERYONE) if d.name}
    for (question, key), rows in sorted(groups.items(), key=lambda item: (-len(item[1]), item[0])):
        summary, asked = rows[0][1], assignment.questions[question]
        grade = record.grade(summary.upload)
        assert grade
        result = grade.questions[question]
        if isinstance(asked.kind, Concept) and key == result.signature:
            value = _assigned_value(question, result.code)
            name, detail = f"the answer {value}", asked.option_words.get(value.lower(), "")
        else:
            hint = comments.get((question, key)) or result.hints.get(key) or result.hint
            name, detail = key, hint or _failure(question, result, summary)
        students = [who.student for who, _ in rows]
        yield WrongAnswer(question, name, detail, result.code, students, key)


def _assigned_value(variable: str, code: str) -> str:
    return code.rpartition(f"{variable} =")[2].partition("#")[0].strip(" \n\"'().")[:40]


def _failure(question: str, result: QuestionGrade, summary: Summary) -> str:
    if (example := result.visible.example) and example.case:
        return f"{example.case}: {example.message}"
    failed = next(miss.failed for miss in summary.misses if miss.question == question)
    return f"Fails: {'; '.join(failed[:3])}."
