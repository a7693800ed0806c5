"""What a release asks students and Gradescope to install."""

import sys
from functools import cache
from importlib.metadata import distributions

from fitgrade.runtime.errors import FitgradeError
from fitgrade.runtime.frozen import FrozenAssignment

STUDENT_REQUIREMENTS = {
    "numpy": "numpy>=2,<3",
    "matplotlib": "matplotlib>=3.8,<4",
    "otter": "otter-grader>=7.0,<7.1",
}
GRADER_REQUIREMENTS = [
    *(STUDENT_REQUIREMENTS | {"numpy": "numpy>=2.2,<2.4"}).values(),
    "ipython>=7.34",
    "libcst>=1.8.3",
    "beautifulsoup4>=4.13",
    "packaging>=23",
    "python-dateutil>=2.8",
    "pyyaml>=6",
    "tzdata>=2024.1",
    "landlock==1.0.0.dev5",
    "pyseccomp>=0.1.2,<0.2",
]
_ALWAYS_THERE = {*STUDENT_REQUIREMENTS, *sys.stdlib_module_names}


def extra_libraries(frozen: FrozenAssignment) -> dict[str, str]:
    """What to install, by import name: `sklearn` comes from scikit-learn."""
    extra = [name for name in frozen.settings.libraries if name not in _ALWAYS_THERE]
    for missing in (name for name in extra if name not in _installed()):
        raise FitgradeError(
            f"assignments/{frozen.id}/questions.py: no installed package provides the library "
            f"{missing!r}. Install it, or give the name that it is imported by."
        )
    return {name: _installed()[name] for name in extra}


@cache
def _installed() -> dict[str, str]:
    """Packages by import name. Python 3.10's packages_distributions() misses most wheels."""
    return {
        top_level: package.name
        for package in distributions()
        for top_level in {file.parts[0].partition(".")[0] for file in package.files or []}
    }
