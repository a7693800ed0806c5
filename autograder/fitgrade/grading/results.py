"""A grade as Gradescope's results.json."""

from collections.abc import Sequence
from typing import Any

from fitgrade.grading.grade import Adjustment, Grade, QuestionGrade, WrittenAnswer
from fitgrade.runtime.feedback import render
from fitgrade.runtime.feedback.render import points, rounded
from fitgrade.runtime.frozen import FrozenAssignment, Question, WrittenQuestion

GRADER_FAULT = "The grader itself failed, so this is not your grade. Please tell your instructor."


def fault_results() -> dict[str, Any]:
    """The results of a fault. Gradescope's contract demands a score, so the text disowns it."""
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
        # A share of the total would give the hidden points away.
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
    shown = (
        visible.score,
        visible.possible,
        visible.passed_all,
        render.as_text(visible),
        settings.visible_results,
    )
    hidden = (
        grade.score - rounded(visible.score) - rounded(grade.credit),
        rounded(question.points) - rounded(visible.possible),
        not grade.failed_hidden,
        _hidden_text(question, grade),
        settings.hidden_results,
    )
    parts = {"visible": shown, "hidden": hidden}
    if rounded(grade.credit):
        parts["partial credit"] = (
            grade.credit,
            0,
            True,
            grade.credit_note,
            settings.hidden_results,
        )
    return [
        {
            "name": f"{question.name} ({sort})",
            "number": f"{number}.{part}",
            "score": rounded(score),
            "max_score": 0 if question.extra_credit else rounded(possible),
            "status": "passed" if passed else "failed",
            "output": output,
            "output_format": "text",
            "visibility": visibility,
            "tags": [question.name],
        }
        for part, (sort, (score, possible, passed, output, visibility)) in enumerate(
            parts.items(), 1
        )
    ]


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
        lines += [
            "",
            f"Your instructor set this score to {grade.score:g}. {grade.override}",
        ]
    return "\n".join(lines)
