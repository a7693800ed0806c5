"""One student's work on an assignment: verdicts, and scores from the Otter tests."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from fitgrade.runtime.execution.observe import Observation
from fitgrade.runtime.execution.supervisor import ReplayResult
from fitgrade.runtime.frozen import Case, FrozenAssignment, Question
from fitgrade.runtime.judging.judge import JudgedCase, Verdict, judge
from fitgrade.runtime.problems import UNANSWERED, Fault, Problem
from fitgrade.runtime.source.analysis import SourceAnalysis
from fitgrade.runtime.source.notebooks import Notebook

_NOT_RUN = Observation(fault=Fault.NOT_STARTED)

Verdicts = dict[tuple[str, str], JudgedCase]
"""By question and case. Attempts that share one judge each observation only once."""


@dataclass(frozen=True)
class OtterResult:
    """The result of one Otter test."""

    name: str
    hidden: bool
    points: float
    passed: bool


class Attempt:
    """One student's answers, judged case by case as they are asked for, and each only once.

    `observe` may call live code, or look up what a worker reported.
    """

    def __init__(
        self,
        assignment: FrozenAssignment,
        observe: Callable[[Question, Case], Observation],
        analyse: Callable[[Question], SourceAnalysis],
        verdicts: Verdicts | None = None,
    ) -> None:
        self.assignment, self._verdicts = assignment, {} if verdicts is None else verdicts
        self._observe, self._analyse = observe, analyse
        self._judged: Verdicts = {}
        self._analyses: dict[str, SourceAnalysis] = {}

    @classmethod
    def of_replay(
        cls,
        assignment: FrozenAssignment,
        replayed: ReplayResult,
        notebook: Notebook | None = None,
        verdicts: Verdicts | None = None,
    ) -> "Attempt":
        """The attempt that workers have already observed. The notebook may explain a gap in it."""

        def analyse(question: Question) -> SourceAnalysis:
            analysis = replayed.analyses.get(question.name, SourceAnalysis())
            if notebook and not analysis.cell and (cause := notebook.misplaced(question.name)):
                return replace(analysis, cause=cause)
            return analysis

        return cls(
            assignment,
            lambda question, case: replayed.seen.get((question.name, case.name), _NOT_RUN),
            analyse,
            verdicts,
        )

    def analysis(self, question: Question) -> SourceAnalysis:
        """What the source of the answer to a question says."""
        if question.name not in self._analyses:
            self._analyses[question.name] = self._analyse(question)
        return self._analyses[question.name]

    def judged(self, question: Question, cases: Sequence[Case]) -> list[JudgedCase]:
        """These cases of a question, each with its verdict."""
        for case in cases:
            if (question.name, case.name) not in self._judged:
                self._judged[question.name, case.name] = self._judge(question, case)
        return [self._judged[question.name, case.name] for case in cases]

    def _judge(self, question: Question, case: Case) -> JudgedCase:
        if violation := self.analysis(question).violation:
            return JudgedCase(case, Observation(), Verdict(Problem.RULE, violation))
        seen = self._observe(question, case)
        if seen.fault in UNANSWERED and (cause := self.analysis(question).cause):
            return JudgedCase(case, seen, Verdict(seen.fault, cause))
        key = question.name, case.name
        if key not in self._verdicts or self._verdicts[key].seen is not seen:
            verdict = judge(question, case, seen, self.assignment.settings.limits)
            self._verdicts[key] = JudgedCase(case, seen, verdict)
        return self._verdicts[key]

    def failures(self, question: Question, cases: Sequence[Case]) -> list[JudgedCase]:
        """Those of these cases that fail."""
        return [item for item in self.judged(question, cases) if not item.verdict.passed]

    def was_seen_to_fail(self, question: Question) -> bool:
        """Whether a case fails, among those that have been run so far."""
        return any(item.seen is not _NOT_RUN for item in self.failures(question, question.cases))

    def broken_prerequisite(self, question: Question, with_hidden: bool) -> str:
        """The first broken question that this one calls, and that calls no broken one itself."""
        questions = self.assignment.questions
        if self.analysis(question).violation:
            return ""
        broken = [
            other
            for other in map(questions.__getitem__, self.analysis(question).calls)
            if any(
                # A ban covers its own question only.
                item.verdict.problem is not Problem.RULE and item.seen is not _NOT_RUN
                for item in self.failures(other, other.cases if with_hidden else other.visible)
            )
        ]
        names = {question.name} | {other.name for other in broken}
        return next((q.name for q in broken if names.isdisjoint(self.analysis(q).calls)), "")

    def require(self, name: str, group: str) -> None:
        """Fail unless every case of a group passes. This is the body of each Otter test."""
        question = self.assignment.questions[name]
        if failures := self.failures(question, question.members[group]):
            case, verdict = failures[0].case, failures[0].verdict
            raise AssertionError(verdict.summary if case.hidden else verdict.message)

    def marks(self, question: Question, test_file: Any) -> list[OtterResult]:
        """Run a question's Otter `ExceptionTestFile` on this attempt."""
        # Otter takes any exception for a failed test, so judge first, where ours can surface.
        failed = {item.case.name for item in self.failures(question, question.cases)}
        test_file.run(self)
        results = [(result.test_case, result.passed) for result in test_file.test_case_results]
        marks = [
            OtterResult(test.name, test.hidden, test.points, passed) for test, passed in results
        ]
        verdicts = {group.name: failed.isdisjoint(group.cases) for group in question.groups}
        if {mark.name: mark.passed for mark in marks} != verdicts:
            raise RuntimeError(
                f"The Otter tests of {question.name} disagree with its frozen cases."
            )
        return marks
