"""Load Otter's test files with Otter's own class, and without the rest of Otter."""

import inspect
import sys
from collections.abc import Callable
from functools import cache
from importlib import import_module
from importlib.machinery import ModuleSpec
from importlib.util import find_spec, module_from_spec
from pathlib import Path
from types import ModuleType
from typing import Any

from fitgrade.runtime.frozen import FrozenAssignment

_PUBLIC_NAME, _PRIVATE_NAME = "otter.test_files", "fitgrade_otter_test_files"


def path_of_test(question: str) -> str:
    """Where a question's Otter test file lies in a release or a zip."""
    return f"tests/{question}.py"


def load_tests(assignment: FrozenAssignment, read: Callable[[str], bytes]) -> dict[str, Any]:
    """Otter's `ExceptionTestFile` for each question."""
    paths = {question: path_of_test(question) for question in assignment.questions}
    return {question: _load(read(path).decode(), path) for question, path in paths.items()}


def _load(source: str, path: str) -> Any:
    is_lent = _PUBLIC_NAME not in sys.modules
    otter = sys.modules.setdefault(_PUBLIC_NAME, _exception_tests())  # the source imports it
    try:
        test_file = otter.ExceptionTestFile.from_string(source, path)
    finally:
        if is_lent:
            del sys.modules[_PUBLIC_NAME]
    for test in (case.body.test_func for case in test_file.test_cases):
        test.__signature__ = inspect.signature(test)  # Otter asks for it on every run
    return test_file


@cache
def _exception_tests() -> ModuleType:
    """Otter's module of test classes, without the 0.7 s that `import otter` takes."""
    otter = find_spec("otter")
    if otter and otter.origin:
        package = ModuleSpec(_PRIVATE_NAME, None)
        package.submodule_search_locations = [str(Path(otter.origin).with_name("test_files"))]
        sys.modules[_PRIVATE_NAME] = module_from_spec(package)
    try:
        return import_module(f"{_PRIVATE_NAME}.exception_test")
    except ImportError:  # Otter is missing, or a later 7.x is laid out otherwise
        return import_module(_PUBLIC_NAME)
