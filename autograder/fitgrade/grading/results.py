"""A grade as Gradescope's results.json."""

from collections.abc import Sequence
from typing import Any

from fitgrade.grading.grade import Adjustment, Grade, QuestionGrade, WrittenAnswer
from fitgrade.runtime.feedback import render
from fitgrade.runtime.feedback.render import points, rounded
from fitgrade.runtime.frozen import FrozenAssignment, Question, WrittenQuestion

GRADER_FAULT = "The grader itself failed, so this is not your grade. Please tell your instructor."


def fault_results() -> dict[str, Any]:
    """The results where the grader failed. Gradescope demands a score, so it is 0, with a note."""
    return _results("grader_error", 0, GRADER_FAULT, [])


def results_json(
    assignment: FrozenAssignment, grade: Grade, adjustments: Sequence[Adjustment] = ()
) -> dict[str, Any]:
    """A grade's results. Every output has the `text` format, so a student's text stays text."""
    if grade.status == "grader_error":
        return fault_results()
    lines = [f"Graded file: {grade.file}"] if grade.file else []
    lines += grade.notes
    if grade.status == "graded" and assignment.settings.visible_results == "visible":
        lines.append(render.subtotal([question.visible for question in grade.questions.values()]))
    tests = [
        test
        for name, question in grade.questions.items()
        for test in _tests(assignment, assignment.questions[name], question)
    ]
    for name, answer in grade.written.items():
        if name in assignment.scored and answer.score is None:
            worth = points(assignment.written[name].points)
            lines.append(
                f"{name} is marked by a person, and its {worth} points are not in this score."
            )
        elif answer.score is not None:
            tests.append(_written_test(assignment, assignment.written[name], answer))
    for adjustment in adjustments:
        lines.append(adjustment.reason)
        # Its points are hidden, as a share of the total would give the hidden score away.
        tests.append(
            {
                "name": adjustment.name.capitalize(),
                "score": adjustment.points,
                "max_score": 0,
                "output": adjustment.reason,
                "output_format": "text",
                "visibility": assignment.settings.hidden_results,
            }
        )
    score = rounded(grade.total + sum(adjustment.points for adjustment in adjustments))
    return _results(grade.status, score, "\n".join(lines), tests)


def _results(status: str, score: float, output: str, tests: list[dict[str, Any]]) -> dict[str, Any]:
    return {
        "score": score,
        "output": output,
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "stdout_visibility": "hidden",
        "extra_data": {"status": status},
        "tests": tests,
    }


def _tests(
    assignment: FrozenAssignment, question: Question, grade: QuestionGrade
) -> list[dict[str, Any]]:
    visible, settings = grade.visible, assignment.settings
    number = list(assignment.questions).index(question.name) + 1

    def test(
        part: int, sort: str, score: float, possible: float, passed: bool, output: str
    ) -> dict[str, Any]:
        is_visible = sort == "visible"
        return {
            "name": f"{question.name} ({sort})",
            "number": f"{number}.{part}",
            "score": rounded(score),
            "max_score": 0 if question.extra_credit else rounded(possible),
            "status": "passed" if passed else "failed",
            "output": output,
            "output_format": "text",
            "visibility": settings.visible_results if is_visible else settings.hidden_results,
            "tags": [question.name],
        }

    # The hidden part takes the rounding, so that the parts add up to the question's score.
    hidden_score = grade.score - rounded(visible.score) - rounded(grade.credit)
    hidden_possible = rounded(question.points) - rounded(visible.possible)
    shown, hidden = render.as_text(visible), _hidden_text(question, grade)
    tests = [
        test(1, "visible", visible.score, visible.possible, visible.passed_all, shown),
        test(2, "hidden", hidden_score, hidden_possible, not grade.failed_hidden, hidden),
    ]
    if rounded(grade.credit):
        tests.append(test(3, "partial credit", grade.credit, 0, True, grade.credit_note))
    return tests


def _written_test(
    assignment: FrozenAssignment, question: WrittenQuestion, answer: WrittenAnswer
) -> dict[str, Any]:
    return {
        "name": f"{question.name} (written)",
        "score": answer.score,
        "max_score": 0 if question.extra_credit else question.points,
        "output": answer.comment,
        "output_format": "text",
        "visibility": assignment.settings.hidden_results,
        "tags": [question.name],
    }


def _hidden_text(question: Question, grade: QuestionGrade) -> str:
    lines = [
        f"FAIL  {case.name}: {grade.failed_hidden[case.name]}"
        if case.name in grade.failed_hidden
        else f"pass  {case.name}"
        for case in question.hidden
    ]
    if grade.failed_hidden and grade.hint:
        lines += ["", f"Hint: {grade.hint}"]
    if grade.credit_note:
        lines += ["", grade.credit_note]
    if grade.override is not None:
        lines += ["", f"Your instructor set this score to {grade.score:g}. {grade.override}"]
    return "\n".join(lines)
