"""The framework knows nothing of the course, and asks for the same packages everywhere."""

import re
import subprocess
import sys
from importlib import metadata

import pytest
from support import IDS, ROOT

from fitgrade.release.bundle.requirements import GRADER_REQUIREMENTS

pytestmark = pytest.mark.quick
PACKAGE = ROOT / "autograder/fitgrade"


def test_the_framework_names_no_assignment():
    names = re.compile(rf"(?<!sklearn\.)\b({'|'.join(IDS)}|regression)\b")
    assert [
        path.name for path in PACKAGE.rglob("*.py") if names.search(path.read_text("utf-8"))
    ] == []


def test_gradescope_installs_the_versions_that_the_package_asks_for():
    def bounds(requirement):
        return sorted(re.split(r"(?=[<>])|,|(?===)", requirement.partition(";")[0].strip()))

    declared = [[part for part in bounds(r) if part] for r in metadata.requires("fitgrade")]
    for requirement in GRADER_REQUIREMENTS:
        assert [part for part in bounds(requirement) if part] in declared


@pytest.mark.parametrize(
    ("module", "library"),
    [
        ("fitgrade.cli.main", "numpy"),  # which must wait until its threads are set
        ("fitgrade.cli.grading", "IPython"),  # which only workers need
        ("fitgrade.gradescope.__main__", "IPython"),
    ],
)
def test_starting_up_does_not_load(module, library):
    code = f"import sys, {module}; print({library!r} in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
