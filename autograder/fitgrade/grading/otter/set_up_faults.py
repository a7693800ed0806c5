"""Notice where a class fails for want of a file, a package or the network, before it is graded."""

import re
from collections import Counter
from collections.abc import Sequence

from fitgrade.grading.grade import Grade
from fitgrade.runtime.errors import FitgradeError

SAMPLE = 12
_LEAST = 2
_WANTING = re.compile(
    r"FileNotFoundError: .*|ModuleNotFoundError: .*|ImportError: .*|PermissionError: .*"
    r"|URLError|ConnectionError|gaierror|OSError: \[Errno .*"
)


def refuse_a_faulty_set_up(grades: Sequence[Grade]) -> None:
    """Raise FitgradeError where most of these uploads lose marks, and share such an error."""
    graded = [grade for grade in grades if grade.status == "graded"]
    counts = Counter(
        error
        for grade in graded
        if any(q.failed_hidden or not q.visible.passed_all for q in grade.questions.values())
        for error in {*_WANTING.findall("\n".join(grade.notes))}
    )
    for error, count in counts.most_common(1):
        if count >= _LEAST and 2 * count > len(graded):
            raise FitgradeError(
                f"{count} of the first {len(graded)} notebooks fail with the same error, so the "
                f"set-up is probably at fault, and nobody has been given a grade.\n  {error}\n"
                "Workers have no network and run no shell commands. Add the file to the zip's "
                "files, or install the package. If the students are at fault, pass --accept-errors."
            )
