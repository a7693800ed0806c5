"""What reviewers decide, beside scores: rubrics, names for wrong answers, extensions, flags."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

from fitgrade.classroom.record.overrides import EVERYONE, Override
from fitgrade.grading.grade import Grade, QuestionGrade
from fitgrade.runtime.feedback.render import points
from fitgrade.runtime.frozen import FrozenAssignment

Sort = Literal["rubric item", "wrong answer", "extension", "settled"]


@dataclass(frozen=True, slots=True)
class Decision:
    """One decision. A later one of the same sort, person, question and subject takes its place."""

    sort: Sort
    person: int = EVERYONE
    question: str = ""
    subject: str = ""
    """A rubric item's id, the signature of a wrong answer, or the words of a settled flag."""
    name: str = ""
    text: str = ""
    points: float | None = None
    by: str = ""
    at: float = 0.0


class Decisions:
    """The decisions that hold now."""

    def __init__(self, decisions: Iterable[Decision]) -> None:
        self._latest: dict[tuple[Sort, int], dict[tuple[str, str], Decision]] = defaultdict(dict)
        for decision in decisions:
            self.add(decision)

    def add(self, decision: Decision) -> None:
        """Take a newer decision in."""
        self._latest[decision.sort, decision.person][decision.question, decision.subject] = decision

    def of(self, sort: Sort, person: int = EVERYONE) -> list[Decision]:
        """The decisions of one sort, for one person or for the class, oldest first."""
        return list(self._latest.get((sort, person), {}).values())

    def rubric(self, question: str) -> dict[str, Decision]:
        """A question's rubric items, by id."""
        return {item.subject: item for item in self.of("rubric item") if item.question == question}

    def with_rubric(self, mark: Override, assignment: FrozenAssignment) -> Override:
        """A mark with its rubric items in its score and in its comment."""
        if not mark.items or mark.question not in assignment.written:
            return mark
        items = [item for id, item in self.rubric(mark.question).items() if id in mark.items]
        score = (mark.score or 0) + sum(item.points or 0 for item in items)
        lines = [f"{'+' * ((i.points or 0) > 0)}{points(i.points or 0)}: {i.text}" for i in items]
        return replace(
            mark,
            score=min(max(score, 0), assignment.written[mark.question].points),
            reason="\n".join([*lines, mark.reason]).strip(),
        )


def with_names(grade: Grade, named: Iterable[Decision], assignment: FrozenAssignment) -> Grade:
    """A grade in which wrong answers have the names, comments and prices that they were given."""
    questions = dict(grade.questions)
    for decision in named:
        result = questions.get(decision.question)
        if result and decision.name and result.signature == decision.subject:
            hidden_points = assignment.questions[decision.question].hidden_points
            questions[decision.question] = _named(result, decision, hidden_points)
    return replace(grade, questions=questions)


def _named(result: QuestionGrade, decision: Decision, hidden_points: float) -> QuestionGrade:
    hints = {decision.name: decision.text}
    result = replace(result, mistake=decision.name, hint=decision.text, hints=hints)
    if decision.points is None:
        return result
    beyond_visible = max(0.0, decision.points - result.visible.score)
    hidden = min(beyond_visible, hidden_points)
    return replace(result, hidden_score=hidden, credit=beyond_visible - hidden, is_priced=True)
