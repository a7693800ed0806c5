"""Notice where a class fails for want of a file, a package or the network, before it is graded."""

import re
from collections import Counter
from collections.abc import Sequence

from fitgrade.grading.grade import Grade
from fitgrade.runtime.errors import FitgradeError

SAMPLE = 12
NUMPY_1_NOTE = (
    "A test failed only because NumPy 2 writes values such as `np.True_` and `np.float64(1.5)`, "
    "where the test expects `True` and `1.5`."
)
_LEAST = 2
_DOCTEST_REPORT = re.compile(r"^Expected:\n(.*?)^Got:\n(.*)", re.MULTILINE | re.DOTALL)
_NUMPY_2_SCALAR = re.compile(r"\bnp\.(?:(True|False)_|\w+\(([^()]*)\))")
_FOR_NUMPY_1 = (
    'If the tests were written under NumPy 1, pass --python with an environment that has "numpy<2".'
)
_FOR_THE_REST = (
    "Workers have no network and run no shell commands. Add the file to the zip's files, or "
    "install the package."
)
_WANTING = re.compile(
    r"FileNotFoundError: .*|ModuleNotFoundError: .*|ImportError: .*|PermissionError: .*"
    r"|URLError|ConnectionError|gaierror|OSError: \[Errno .*"
    rf"|{re.escape(NUMPY_1_NOTE)}"
)


def expects_numpy_1(report: str) -> bool:
    """Whether a failed doctest would have passed with numbers written as NumPy 1 wrote them."""
    if "np." not in report or not (found := _DOCTEST_REPORT.search(report)):
        return False
    return found[1].split() == _NUMPY_2_SCALAR.sub(r"\1\2", found[2]).split()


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
                f"{_FOR_NUMPY_1 if error == NUMPY_1_NOTE else _FOR_THE_REST} "
                "If the students are at fault, pass --accept-errors."
            )
