"""Imports run one way, and the framework knows nothing of the course."""

import ast
import re
from importlib import metadata

from support import IDS, ROOT

from fitgrade.release.requirements import GRADER_REQUIREMENTS

PACKAGE = ROOT / "autograder/fitgrade"
LAYERS = [
    "runtime",
    "outputs",
    "authoring",
    "release",
    "sandbox",
    "grading",
    "classroom",
    "commands",
]


def test_a_layer_imports_only_from_those_below_it():
    for path in PACKAGE.glob("*/*.py"):
        allowed = LAYERS[: LAYERS.index(path.parent.name)]
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.ImportFrom) and node.level == 2:
                is_version = node.module is None and path.parent.name != "runtime"
                assert is_version or node.module.split(".")[0] in allowed, f"{path}:{node.lineno}"


def test_the_framework_names_no_assignment():
    names = re.compile(rf"\b({'|'.join(IDS)}|regression)\b")
    assert [
        path.name for path in PACKAGE.rglob("*.py") if names.search(path.read_text("utf-8"))
    ] == []


def test_gradescope_installs_the_versions_that_the_package_asks_for():
    def bounds(requirement):
        return sorted(re.split(r"(?=[<>])|,|(?===)", requirement.partition(";")[0].strip()))

    declared = [[part for part in bounds(r) if part] for r in metadata.requires("fitgrade")]
    for requirement in GRADER_REQUIREMENTS:
        assert [part for part in bounds(requirement) if part] in declared
