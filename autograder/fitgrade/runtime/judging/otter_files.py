"""The Otter test files of a release."""

from collections.abc import Callable
from typing import Any

from fitgrade.runtime.execution.otter_classes import load_exception_tests
from fitgrade.runtime.frozen import FrozenAssignment


def path_of_test(question: str) -> str:
    """Where a question's Otter test file lies in a release or a zip."""
    return f"tests/{question}.py"


def load_tests(assignment: FrozenAssignment, read: Callable[[str], bytes]) -> dict[str, Any]:
    """Otter's `ExceptionTestFile` for each question."""
    paths = {question: path_of_test(question) for question in assignment.questions}
    return {
        question: load_exception_tests(read(path).decode(), path)
        for question, path in paths.items()
    }
