"""A grade as Gradescope's results.json."""

from typing import Any

from fitgrade.grading.grade import Grade, QuestionGrade, rounded
from fitgrade.runtime.feedback import render
from fitgrade.runtime.frozen import FrozenAssignment, Question

GRADER_FAULT = "The grader itself failed, so this is not your grade. Please tell your instructor."


def fault_results() -> dict[str, Any]:
    """No score at all: a zero here would pass for the student's."""
    return _results("grader_error", GRADER_FAULT, [])


def results_json(assignment: FrozenAssignment, grade: Grade) -> dict[str, Any]:
    """Every output is in Gradescope's `text` format, so a student's text stays text."""
    if grade.status == "grader_error" and not grade.questions:
        return fault_results()
    lines = [f"Graded file: {grade.file}"] if grade.file else []
    lines += grade.notes if grade.status != "grader_error" else [GRADER_FAULT]
    if grade.status == "graded" and assignment.settings.visible_results == "visible":
        lines.append(render.subtotal([question.visible for question in grade.questions.values()]))
    tests = [
        test
        for name, question in grade.questions.items()
        for test in _tests(assignment, assignment.questions[name], question)
    ]
    score = rounded(sum(question.score for question in grade.questions.values()))
    return {"score": score, **_results(grade.status, "\n".join(lines), tests)}


def _results(status: str, output: str, tests: list[dict[str, Any]]) -> dict[str, Any]:
    return {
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
        grade.hidden_score,
        question.hidden_points,
        not grade.failed_hidden,
        _hidden_text(question, grade),
        settings.hidden_results,
    )
    return [
        {
            "name": f"{question.name} ({sort})",
            "number": f"{number}.{part}",
            "score": rounded(score),
            "max_score": rounded(possible),
            "status": "passed" if passed else "failed",
            "output": output,
            "output_format": "text",
            "visibility": visibility,
            "tags": [question.name],
        }
        for part, sort, (score, possible, passed, output, visibility) in (
            (1, "visible", shown),
            (2, "hidden", hidden),
        )
    ]


def _hidden_text(question: Question, grade: QuestionGrade) -> str:
    lines = [
        f"FAIL  {case.name}: {grade.failed_hidden[case.name]}"
        if case.name in grade.failed_hidden
        else f"pass  {case.name}"
        for case in question.hidden
    ]
    if grade.failed_hidden and grade.hint:
        lines += ["", f"Hint: {grade.hint}"]
    if grade.override is not None:
        lines += [
            "",
            f"Your instructor set this score to {rounded(grade.score):g}. {grade.override}",
        ]
    return "\n".join(lines)
