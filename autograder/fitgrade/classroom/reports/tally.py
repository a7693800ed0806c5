"""Class statistics, from each person's summary."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from fitgrade.classroom.record.people import Person
from fitgrade.classroom.record.summaries import Summary
from fitgrade.runtime.frozen import FrozenAssignment

STRONG = 0.8
"""A student is strong, for one question, with this share of the points on all the others."""
Row = tuple[Person, Summary]


@dataclass
class QuestionTally:
    """The class's scores and failures on one question."""

    scores: Counter[float] = field(default_factory=Counter)
    attempts: int = 0
    failures: Counter[str] = field(default_factory=Counter)
    strong_attempts: int = 0
    strong_failures: Counter[str] = field(default_factory=Counter)


class Tally:
    """The statistics of a class, counting only the work that was run and judged."""

    def __init__(self, assignment: FrozenAssignment, rows: list[Row]) -> None:
        self.assignment, self.rows = assignment, rows
        self.totals: list[float] = []
        self.questions: dict[str, QuestionTally] = defaultdict(QuestionTally)
        self.mistakes: dict[tuple[str, str], list[Row]] = defaultdict(list)
        """Who made each named mistake, by question and name."""
        self.unexplained: dict[tuple[str, str], list[Row]] = defaultdict(list)
        """Whose wrong answers agree and have no name, by question and signature."""
        self._possible = sum(q.points for q in assignment.questions.values() if not q.extra_credit)
        for row in rows:
            if row[1].status == "graded":
                self._add(row)

    def _add(self, row: Row) -> None:
        summary = row[1]
        scores = {name: summary.scores[name] or 0.0 for name in self.assignment.questions}
        written = sum(summary.scores.get(name) or 0.0 for name in self.assignment.written)
        total, misses = sum(scores.values()), {miss.question: miss for miss in summary.misses}
        self.totals.append(total + written + (summary.scores.get("rescaled total") or 0))
        for name in self.assignment.written:
            if (mark := summary.scores.get(name)) is not None:
                self.questions[name].scores[mark] += 1
        for name, score in scores.items():
            tally, miss = self.questions[name], misses.get(name)
            tally.scores[score] += 1
            for mistake in miss.mistakes if miss else ():
                self.mistakes[name, mistake].append(row)
            if miss and miss.signature and not miss.mistakes:
                self.unexplained[name, miss.signature].append(row)
            if miss and "not_started" in miss.mistakes:
                continue
            is_strong = total - score >= STRONG * (
                self._possible - self.assignment.questions[name].points
            )
            tally.attempts += 1
            tally.strong_attempts += is_strong
            if miss:
                tally.failures.update(miss.failed)
                tally.strong_failures.update(miss.failed * is_strong)
