"""One student's work on an assignment: verdicts, diagnoses, and scores from the Otter tests."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from .diagnose import Judged, diagnose
from .frozen import Case, FrozenAssignment, Question
from .judge import Verdict, judge
from .observe import Observation
from .patterns import Diagnosis
from .rules import Facts


@dataclass(frozen=True)
class Mark:
    """The result of one Otter test."""

    name: str
    hidden: bool
    points: float
    passed: bool


class Attempt:
    """Judges each case once, whether `observe` calls live code or looks up a worker's record."""

    def __init__(
        self,
        assignment: FrozenAssignment,
        observe: Callable[[Question, Case], Observation],
        facts: Callable[[Question], Facts],
    ) -> None:
        self.assignment = assignment
        self._observe, self._read_facts = observe, facts
        self._judged: dict[tuple[str, str], Judged] = {}
        self._facts: dict[str, Facts] = {}

    def facts(self, question: Question) -> Facts:
        if question.name not in self._facts:
            self._facts[question.name] = self._read_facts(question)
        return self._facts[question.name]

    def judged(self, question: Question, cases: Sequence[Case]) -> list[Judged]:
        for case in cases:
            if (question.name, case.name) not in self._judged:
                self._judged[question.name, case.name] = self._judge(question, case)
        return [self._judged[question.name, case.name] for case in cases]

    def _judge(self, question: Question, case: Case) -> Judged:
        if violation := self.facts(question).violation:
            return Judged(case, Observation(), Verdict("rule", violation))
        seen = self._observe(question, case)
        return Judged(case, seen, judge(question, case, seen, self.assignment.settings.limits))

    def failures(self, question: Question, cases: Sequence[Case]) -> list[Judged]:
        return [item for item in self.judged(question, cases) if not item.verdict.passed]

    def broken_prerequisite(self, question: Question, with_hidden: bool) -> str:
        """The first broken question that this one calls, and that calls no broken one itself."""
        questions = self.assignment.questions
        if self.facts(question).violation:
            return ""
        broken = [
            other
            for other in map(questions.__getitem__, self.facts(question).calls)
            if any(
                item.verdict.problem != "rule"  # a ban covers its own question only
                for item in self.failures(other, other.cases if with_hidden else other.visible)
            )
        ]
        names = {question.name} | {other.name for other in broken}
        return next((q.name for q in broken if names.isdisjoint(self.facts(q).calls)), "")

    def diagnosis(self, question: Question, with_hidden: bool = False) -> Diagnosis | None:
        cases = question.cases if with_hidden else question.visible
        if not self.failures(question, cases) or self.broken_prerequisite(question, with_hidden):
            return None
        return diagnose(question, self.judged(question, cases), self.facts(question))

    def require(self, name: str, group_name: str) -> None:
        """Fail unless every case of a group passes. This is the body of each Otter test."""
        question = self.assignment.questions[name]
        group = next(group for group in question.groups if group.name == group_name)
        cases = [case for case in question.cases if case.name in group.cases]
        for item in self.failures(question, cases):
            raise AssertionError(item.verdict.summary if group.hidden else item.verdict.message)

    def marks(self, question: Question, test_file: Any) -> list[Mark]:
        """Run a question's Otter `ExceptionTestFile` on this attempt."""
        # Otter takes any exception for a failed test, so judge first, where ours can surface.
        failed = {item.case.name for item in self.failures(question, question.cases)}
        test_file.run(self)
        marks = [
            Mark(
                result.test_case.name,
                result.test_case.hidden,
                result.test_case.points,
                result.passed,
            )
            for result in test_file.test_case_results
        ]
        verdicts = {group.name: failed.isdisjoint(group.cases) for group in question.groups}
        if {mark.name: mark.passed for mark in marks} != verdicts:
            raise RuntimeError(
                f"The Otter tests of {question.name} disagree with its frozen cases."
            )
        return marks
