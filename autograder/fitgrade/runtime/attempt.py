"""One student's work on an assignment: verdicts, and scores from the Otter tests."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from .frozen import Case, FrozenAssignment, Question
from .judge import Judged, Verdict, judge
from .observe import Observation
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

    def require(self, name: str, group: str) -> None:
        """Fail unless every case of a group passes. This is the body of each Otter test."""
        question = self.assignment.questions[name]
        if failures := self.failures(question, question.members[group]):
            case, verdict = failures[0].case, failures[0].verdict
            raise AssertionError(verdict.summary if case.hidden else verdict.message)

    def marks(self, question: Question, test_file: Any) -> list[Mark]:
        """Run a question's Otter `ExceptionTestFile` on this attempt."""
        # Otter takes any exception for a failed test, so judge first, where ours can surface.
        failed = {item.case.name for item in self.failures(question, question.cases)}
        test_file.run(self)
        results = [(result.test_case, result.passed) for result in test_file.test_case_results]
        marks = [Mark(test.name, test.hidden, test.points, passed) for test, passed in results]
        verdicts = {group.name: failed.isdisjoint(group.cases) for group in question.groups}
        if {mark.name: mark.passed for mark in marks} != verdicts:
            raise RuntimeError(
                f"The Otter tests of {question.name} disagree with its frozen cases."
            )
        return marks
