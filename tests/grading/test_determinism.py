"""A score depends on the submission alone: not on classmates, order, jobs or luck."""

import sys

import pytest
from support import OUTER_CAP, grade, kit

from fitgrade.runtime.frozen import Limits

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs confinement")

MISBEHAVIOUR = [
    "while True: pass",
    "import os; os._exit(1)",
    "import ctypes; ctypes.string_at(0)",
    "keep = []\nwhile True: keep.append(bytearray(10**7))",
    "for n in range(400): open(str(n), 'wb').write(bytes(10**6))",
    "import os; os.kill(os.getppid(), 9)",
    "np.linalg.solve = np.linalg.qr = np.linalg.svd = None",
    "import sys; open(sys.modules['figures'].__file__, 'w').write('1/0')",
    "import os\nwhile True: os.write(3, "
    'b\'{"Step": {"cell": 1, "index": 1, "text": ""}}\\n\' * 9 + b\'?\')',
    "open('../planted.py', 'w')",
]


def test_misbehaving_classmates_change_no_score(tmp_path):
    """A class of 500, one in ten misbehaving, beside the other 450 in another order."""
    own = kit("normal_equations")
    zip_path = own.write_zip(tmp_path / "autograder.zip", limits=Limits(seconds=1))
    for folder in ("mixed", "calm"):
        (tmp_path / folder).mkdir()
    for number, (_, content) in enumerate(own.sampler.sample_class(450)):
        (tmp_path / f"mixed/{number:03}.ipynb").write_bytes(content)
        (tmp_path / f"calm/{449 - number:03}.ipynb").write_bytes(content)
    for number in range(50):
        notebook = own.solution(after=[MISBEHAVIOUR[number % len(MISBEHAVIOUR)]])
        (tmp_path / f"mixed/{9 * number:03}-bad.ipynb").write_bytes(notebook)
    mixed = grade(zip_path, tmp_path / "mixed", "--jobs", 3, out=tmp_path / "a", prefix=OUTER_CAP)
    calm = grade(zip_path, tmp_path / "calm", "--jobs", 1, out=tmp_path / "b")
    alone = grade(zip_path, tmp_path / "mixed/010.ipynb", out=tmp_path / "c")

    def tests(graded, number):
        return graded.results(f"{number:03}")["tests"]

    assert [n for n in range(450) if tests(mixed, n) != tests(calm, 449 - n)] == []
    assert tests(mixed, 10) == tests(alone, 10)
    assert {row["status"] for row in mixed.rows.values()} == {"graded"}


def test_unseeded_randomness_is_the_same_every_time(ridge, ridge_zip, tmp_path):
    lucky = (
        "def standardize(train, test):\n    import random\n"
        "    raise OSError(random.random(), np.random.default_rng().random() + hash('a'))"
    )
    (tmp_path / "a.ipynb").write_bytes(ridge.solution(standardize=lucky))
    first, second = (grade(ridge_zip, tmp_path / "a.ipynb", out=tmp_path / out) for out in "xy")
    assert "OSError: [Errno 0." in first.visible_text("a")
    assert first.results("a") == second.results("a")
