"""What a student was told that their work would get. It never changes a score."""

import platform
import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fitgrade.runtime.feedback.content import Feedback
from fitgrade.runtime.source.notebooks import Notebook

PROMISE_FILE = "fitgrade-export.json"

_SHOWN = re.compile(
    r"^(?:pass  |FAIL  )?(\w+):? +"
    r"(?:all (\d{1,4}) visible"
    r"|(\d{1,4}) of (\d{1,4}) (?:visible )?checks"
    r"|(the answer has the right form|answered)|no answer)",
    re.MULTILINE,
)
"""A question's line in what `render` writes for a check, or for the table of all of them."""


@dataclass(frozen=True)
class Promise:
    """The visible results that a student saw. These fields are the format of `PROMISE_FILE`."""

    checks: dict[str, tuple[int, ...]]
    """How many cases passed, and how many there were, by question."""
    release: str = ""
    versions: str = ""
    notebook: str = ""
    """The digest of the notebook that was rerun."""

    @classmethod
    def of_export(cls, feedbacks: Sequence[Feedback], release: str, notebook: str) -> "Promise":
        """The promise of a final check that has just run here."""
        checks = {f.question: (sum(f.cases.values()), len(f.cases)) for f in feedbacks}
        return cls({**checks}, release, versions_here(), notebook)

    @classmethod
    def of_outputs(cls, notebook: Notebook) -> "Promise":
        """The promise that a notebook's saved outputs make: each question's latest check."""
        checks: dict[str, tuple[int, ...]] = {}
        outputs = "\n".join(notebook.check_outputs)
        for name, every, passed, count, has_form in _SHOWN.findall(outputs):
            checks[name] = (int(every or passed or bool(has_form)), int(every or count or 1))
        return cls(checks, notebook.release, notebook.python and f"Python {notebook.python}")

    def is_kept_by(self, feedback: Feedback) -> bool:
        """Whether a question does at least as well as the student saw it do."""
        match self.checks.get(feedback.question):
            case (passed, count):
                return sum(feedback.cases.values()) * count >= passed * len(feedback.cases)
        return True


def versions_here() -> str:
    """The versions that most often explain a difference between two machines."""
    return f"Python {platform.python_version()} and NumPy {np.__version__}"
