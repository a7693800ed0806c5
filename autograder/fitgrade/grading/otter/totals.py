"""Otter's `points_possible` and `score_threshold`, which change a total and no question's score."""

from fitgrade.grading.grade import Adjustment, Grade
from fitgrade.runtime.feedback.render import points, rounded
from fitgrade.runtime.frozen import FrozenAssignment


def rescaling(assignment: FrozenAssignment, grade: Grade) -> list[Adjustment]:
    """The adjustment that takes the tests' points to the total that the zip asks for, if any."""
    otter = assignment.otter
    if not otter or (otter.points_possible is None and otter.score_threshold is None):
        return []
    possible = sum(question.points for question in assignment.questions.values())
    earned = sum(q.visible.score + q.hidden_score for q in grade.questions.values())
    share, out_of = earned / possible if possible else 0, otter.points_possible
    if otter.score_threshold is None:
        total = share * (out_of or 0)
        reason = f"The tests' {points(possible)} points are scaled to {points(out_of or 0)}."
    else:
        total = (out_of or possible) * (bool(grade.questions) and share >= otter.score_threshold)
        reason = f"This is pass or fail, and {otter.score_threshold:.0%} of the tests' points pass."
    shown = sum(question.score for question in grade.questions.values())
    return [Adjustment("rescaled total", rounded(rounded(total) - shown), reason)]
