"""Load Otter's test files with Otter's own classes, and without the rest of Otter."""

import inspect
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from functools import cache
from importlib import import_module
from importlib.machinery import ModuleSpec
from importlib.util import find_spec, module_from_spec
from pathlib import Path
from types import ModuleType
from typing import Any

_PUBLIC_NAME, _PRIVATE_NAME = "otter.test_files", "fitgrade_otter"
LOAD_TEST_CLASSES = (
    f"import {__name__} as m; m.otter_module('ok_test'), m.otter_module('exception_test')"
)
"""A line for the warm parent."""


def load_exception_tests(source: str, path: str) -> Any:
    """An `ExceptionTestFile`."""
    with _otter_lent() as module:
        test_file = module.ExceptionTestFile.from_string(source, path)
    for test in (case.body.test_func for case in test_file.test_cases):
        test.__signature__ = inspect.signature(test)  # Otter asks for it on every run
    return test_file


def load_any_tests(source: str, path: str, version: int) -> Any:
    """A test file of either of Otter's two formats, which scores as in this major version."""
    names: dict[str, Any] = {}
    with _otter_lent():
        exec(compile(source, path, "exec"), names)
    if "OK_FORMAT" not in names:
        raise ValueError("it does not define OK_FORMAT")
    if names["OK_FORMAT"]:
        test = otter_module("ok_test").OKTestFile.from_spec(names["test"], path)
    else:
        test = load_exception_tests(source, path)
    if version < 6:
        test.all_or_nothing = False  # it was read, but bore on no score
    return test


@contextmanager
def _otter_lent() -> Iterator[Any]:
    """Let a test file import `otter.test_files`."""
    is_lent = _PUBLIC_NAME not in sys.modules
    try:
        yield sys.modules.setdefault(_PUBLIC_NAME, otter_module("exception_test"))
    finally:
        if is_lent:
            del sys.modules[_PUBLIC_NAME]


@cache
def otter_module(name: str) -> Any:
    """One of Otter's modules of test classes, without the 0.7 s that `import otter` takes."""
    if _PRIVATE_NAME not in sys.modules and (otter := find_spec("otter")) and otter.origin:
        package = ModuleSpec(f"{_PRIVATE_NAME}.test_files", None)
        package.submodule_search_locations = [str(Path(otter.origin).with_name("test_files"))]
        utilities = ModuleType(f"{_PRIVATE_NAME}.utils")
        vars(utilities)["hide_outputs"] = nullcontext  # a worker displays nothing anyway
        for module in (ModuleType(_PRIVATE_NAME), module_from_spec(package), utilities):
            sys.modules[module.__name__] = module
    try:
        return import_module(f"{_PRIVATE_NAME}.test_files.{name}")
    except ImportError:  # Otter is missing, or a later 7.x is laid out otherwise
        return import_module(_PUBLIC_NAME)
