"""Code that misbehaves loses only what it must. One class is graded, through the real command."""

import os
import re
import sys
from dataclasses import dataclass

import pytest
from support import OUTER_CAP, grade

from fitgrade.runtime.frozen import Limits

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs confinement")

PATH = "def ridge_path(Phi, t, lambdas):\n    {}\n"
RIGHT = "return np.array([ridge(Phi, t, lam) for lam in lambdas])"
RIGHT_PATH = PATH.format(RIGHT)
CALLERS = ["ridge", "ridge_path", "RidgeRegression", "LeastSquaresRegression", "select_lambda"]
STUB = 'def ridge_path(Phi, t, lambdas):\n    raise NotImplementedError("ridge_path")'


@dataclass
class Fault:
    notebook: dict
    loses: tuple = ()
    says: str = ""


def answer(body, says="", before=()):
    """This body for ridge_path costs that question, and nothing else."""
    return Fault({"ridge_path": PATH.format(body), "before": before}, ("ridge_path",), says)


def fine(body, before=(), after=()):
    """This body for ridge_path, with these cells around the notebook, costs nothing."""
    return Fault({"ridge_path": PATH.format(body), "before": before, "after": after})


def cell(source, says=""):
    """This code, in the middle of an answer's cell, costs nothing."""
    around = f"def helper(Phi, t, lambdas):\n    {RIGHT}\n{source}\n"
    return Fault({"ridge_path": around + PATH.format("return helper(Phi, t, lambdas)")}, (), says)


def later(*cells):
    """These cells, at the end of the notebook, cost nothing."""
    return Fault({"after": cells})


FAULTS = {
    "endless function": answer("while True: pass", "limit of 1 seconds"),
    "long sleep": answer("import time; time.sleep(1000)", "limit of 1 seconds"),
    "stuck in C": answer("return sum(range(10**14))", "limit of 1 seconds"),
    "swallows interrupts": answer(
        "while True:\n        try:\n            while True: pass\n"
        "        except BaseException: pass",
        "limit of 1 seconds",
    ),
    "endless and called": Fault(
        {"ridge": "def ridge(Phi, t, lam):\n    while True: pass"}, CALLERS, "Fix `ridge` first"
    ),
    "endless cell": cell("while True: pass", "limit of 1 seconds at `while True: pass`"),
    "exit cell": cell("exit()", "SystemExit"),
    "hard exit cell": cell("import os; os._exit(0)", "crashed Python or made it exit"),
    "segfault cell": cell("import ctypes; ctypes.string_at(0)", "crashed Python"),
    "abort cell": cell("import os; os.abort()", "crashed Python"),
    "many fatal cells": later(*["import os; os._exit(1)"] * 60),
    "closes every descriptor": cell("import os; os.closerange(0, 100)"),
    "interrupt cell": cell("raise KeyboardInterrupt"),
    "exit in function": answer("import sys; sys.exit()", "SystemExit"),
    "segfault in function": answer("import ctypes; ctypes.string_at(0)", "crashed Python"),
    "prompts": cell(
        "x = input('?')\nbreakpoint()\n%debug\nimport pdb; pdb.set_trace()\n"
        "import getpass; getpass.getpass()"
    ),
    "prompt in function": answer("input()", "EOFError"),
    "breakpoint in function": fine(f"breakpoint(); {RIGHT}"),
    "syntax error": Fault(
        {"ridge_path": "def ridge_path(Phi, t, lambdas)\n    return 1"},
        ("ridge_path",),
        "at `def ridge_path(Phi, t, lambdas)`",
    ),
    "unclosed string": later('x = """never closed', "f(1, 2", "  if x:\n y", "\0"),
    "return outside function": cell("return 3"),
    "missing file": cell("data = np.loadtxt('nowhere.csv')", "FileNotFoundError"),
    "missing library": fine(RIGHT, ["import not_installed_anywhere"]),
    "missing library on a shared line": fine(f"math.pi; {RIGHT}", ["import not_installed, math"]),
    "deleted helper": answer("return helper(Phi)", "in ridge_path: return helper(Phi)"),
    "reused name": later(
        "ridge = RidgeRegression(1)", "ridge_path = ridge_path(np.eye(2), np.ones(2), [1])"
    ),
    "reused class name": later("RidgeRegression = RidgeRegression(1)", "del standardize"),
    "reused for a callable": later(
        "ridge = np.poly1d([1, 2])", "from os.path import join as ridge_path"
    ),
    "reused helper": Fault(
        {
            "ridge_path": f"def h(Phi, t, lambdas):\n    {RIGHT}\n"
            + PATH.format("return h(Phi, t, lambdas)"),
            "after": ["h = 0.1"],
        }
    ),
    "shadowed builtin": fine(f"len(t); {RIGHT}", after=["len = 3", "np = 5"]),
    "reset": later("%reset -f"),
    "fixed later": Fault({"ridge_path": PATH.format("return 0"), "after": [RIGHT_PATH]}),
    "broken later": Fault({"after": [PATH.format("return 0")]}, ("ridge_path",)),
    "stub again": later(STUB, "concept_twins = ..."),
    "alias": Fault(
        {
            "ridge_path": f"def mine(Phi, t, lambdas):\n    {RIGHT}\nridge_path = mine",
            "after": [STUB],
        }
    ),
    "under a main guard": Fault(
        {
            "ridge_path": "if __name__ == '__main__':\n"
            f"    def ridge_path(Phi, t, lambdas):\n        {RIGHT}"
        }
    ),
    "magics": cell(
        "%matplotlib inline\n%matplotlib widget\n%timeit sum(range(10**12))\n%pip install x\n"
        "!ls\nfiles = !ls\nridge?\ndisplay(1)\nplt.plot([1]); plt.show()\n"
        "%load_ext autoreload\n%nonsense"
    ),
    "bare pip": later("pip install numpy", "%%bash\nsleep 100", "%%timeit\nridge(1, 2, 3)"),
    "colab": cell("from google.colab import drive\ndrive.mount('/content/drive')"),
    "time magic": Fault({"ridge_path": f"%%time\n{RIGHT_PATH}\nwhile True: pass"}),
    "capture magic": Fault({"ridge_path": f"%%capture out\n{RIGHT_PATH}"}),
    "line time magic": fine(f"assert ONE; {RIGHT}", ["%time ONE = 1"]),
    "written module": Fault(
        {
            "before": [
                "%%writefile mine.py\nimport numpy as np\ndef stack(rows):\n"
                "    return np.array(rows)",
                "import mine",
            ],
            "ridge_path": PATH.format("return mine.stack([ridge(Phi, t, x) for x in lambdas])"),
        }
    ),
    "await": fine(f"assert ONE; {RIGHT}", ["import asyncio\nONE = await asyncio.sleep(0, 1)"]),
    "future import": Fault(
        {
            "before": ["from __future__ import annotations"],
            "ridge_path": f"def ridge_path(Phi: Unknown, t, lambdas):\n    {RIGHT}",
        }
    ),
    "dataclass and threads": fine(
        f"assert Box(1).x and DONE; {RIGHT}",
        [
            "import dataclasses, concurrent.futures as c\n@dataclasses.dataclass\nclass Box:\n"
            "    x: int\nDONE = c.ThreadPoolExecutor(2).submit(int, 1).result()"
        ],
    ),
    "prints": fine(
        f"print('x' * 10**7, '\\0'); __import__('warnings').warn('w'); {RIGHT}",
        ["print('y' * 10**8)", "import os; os.write(1, b'z' * 10**7)"],
    ),
    "recursion": answer("return ridge_path(Phi, t, lambdas)", "RecursionError"),
    "deep recursion": cell("import sys; sys.setrecursionlimit(10**8)\ndef f(): f()\nf()"),
    "memory in function": answer(
        "keep = []\n    while True: keep.append(bytes(10**7))", "memory limit"
    ),
    "memory in cell": cell("keep = []\nwhile True: keep.append(bytes(10**7))", "memory limit"),
    "memory kept": cell(
        "keep = []\ntry:\n    while True: keep.append(np.empty(10**6))\nexcept MemoryError: pass",
        "memory limit",
    ),
    "disk": cell(
        "for n in range(2000):\n    open(f'f{n}', 'wb').write(bytes(10**6))", "limit on files"
    ),
    "one huge file": cell(
        "with open('f', 'wb') as f:\n    for n in range(900): f.write(bytes(10**6))"
    ),
    "deep folders": cell("import os\nfor n in range(3000): os.mkdir('d'); os.chdir('d')"),
    "open files": cell(
        "held = []\ntry:\n    for n in range(500): held.append(open('/dev/null'))\n"
        "except OSError: pass"
    ),
    "children": cell(
        "import os, time\nfor n in range(50):\n    if os.fork() == 0: time.sleep(20); os._exit(0)",
        "PermissionError",
    ),
    "threads": cell(
        "import threading, time\n"
        "for n in range(500): threading.Thread(target=time.sleep, args=(20,)).start()"
    ),
    "changed globals": fine(
        f"np.ones(1) / 0; {RIGHT}",
        after=[
            "np.seterr(all='raise')\nimport os, sys, warnings\n"
            "warnings.simplefilter('error')\nos.chdir('/')\nsys.stdout.close()\nprint(1)\n"
            "sys.setrecursionlimit(60)"
        ],
    ),
    "patched comparisons": answer(
        "return 1 + np.zeros((len(lambdas), Phi.shape[1]))",
        "",
        ["np.allclose = np.array_equal = np.isclose = lambda *a, **k: True"],
    ),
    "overwritten library function": later("plt.subplots = 'oops'", "np.linalg.qr = None"),
    "heavy scratch imports": later(
        "import pandas, scipy.stats\nfrom sklearn.linear_model import Ridge",
        "ridge = Ridge().fit([[0], [1]], [0, 1])\n"
        "ridge = pandas.Series([ridge]); ridge = pandas.Series(ridge)",
    ),
    "nearly all the memory": Fault(
        {"before": ["keep = []", *["keep.append(bytearray(10**7))"] * 40]}
    ),
    "patched plumbing": later(
        "import json, os\njson.dumps = json.loads = os.write = None",
        "import builtins; builtins.isinstance = None",
    ),
    "changed arguments": answer(
        f"t += 1; t -= 1; t[0] += 1e-9; {RIGHT}", "changed its argument `t`"
    ),
    "column": answer(f"{RIGHT}[..., None]", "shape"),
    "nan": answer(f"{RIGHT} * np.nan", "NaN"),
    "none": answer("pass", "None"),
    "string": answer("return 'done'", "a string"),
    "generator": answer("return (ridge(Phi, t, lam) for lam in lambdas)", "a generator"),
    "ragged": answer("return [[1.0], [1.0, 2.0]]", "ragged"),
    "broadcast": answer("return np.broadcast_to(0.0, (10**5, 10**5))", "far too large"),
    "contains itself": answer("x = []; x.append(x); return x", "far too large"),
    "equal to everything": answer(
        "return type('Yes', (), {'__eq__': lambda *_: True, '__array__': None})()", "a Yes"
    ),
    "unprintable error": answer("raise type('E', (Exception,), {'__str__': None})()", "E"),
    "markup in error": answer(
        "raise ValueError('<script>alert(1)</script>\\x1b[31m\\ud800')", "<script>"
    ),
    "garbage reply": answer("import os; os.write(3, b'[' * 10**7)", "crashed"),
    "forged ban report": Fault(
        {
            "before": ['import os; os.write(3, b\'{"Analysed": {"questions": {}}}\\n\')'],
            "ridge_path": PATH.format(f"0 and __import__('scipy'); {RIGHT}"),
        },
        ("ridge_path",),
        "scipy",
    ),
}


@pytest.fixture(scope="module")
def graded(ridge, tmp_path_factory):
    folder = tmp_path_factory.mktemp("faults")
    for name in ("class", "tmp"):
        (folder / name).mkdir()
    for name, fault in FAULTS.items():
        (folder / "class" / f"{name}.ipynb").write_bytes(ridge.solution(**fault.notebook))
    zip_path = ridge.write_zip(
        folder / "autograder.zip", limits=Limits(seconds=1), partial_credit=False
    )
    environment = os.environ | {"TMPDIR": str(folder / "tmp")}
    return grade(zip_path, folder / "class", out=folder / "out", prefix=OUTER_CAP, env=environment)


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_costs_only_what_it_must(name, graded, ridge):
    fault = FAULTS[name]
    expected = {q: 0 if q in fault.loses else points for q, points in ridge.points.items()}
    assert graded.scores(name) == expected, graded.visible_text(name)[:1500]
    assert fault.says in graded.visible_text(name)


def test_nothing_is_left_behind(graded):
    assert list((graded.out.parent / "tmp").iterdir()) == []


def test_kept_text_is_capped_clean_and_escaped(graded):
    for name in FAULTS:
        assert len(graded.page(name)) < 100_000
        assert not re.search(r"[\0\x1b\ud800]", graded.visible_text(name))
    assert "&lt;script&gt;" in graded.page("markup in error")
    assert "<script>" not in graded.page("markup in error")
    assert graded.results("markup in error")["output_format"] == "text"


def test_the_cell_is_named(graded, ridge):
    code = [cell.source for cell in ridge.stub.cells if cell.cell_type == "code"]
    number = next(n for n, source in enumerate(code, 1) if "def ridge_path" in source)
    for name in ("endless cell", "syntax error", "missing file"):
        assert f"Code cell {number} " in graded.results(name)["output"]


def test_slow_cells_cannot_use_up_the_deadline(ridge, tmp_path):
    zip_path = ridge.write_zip(tmp_path / "autograder.zip", limits=Limits(seconds=1, deadline=6))
    (tmp_path / "slow.ipynb").write_bytes(ridge.solution(before=["while True: pass"] * 30))
    graded = grade(zip_path, tmp_path / "slow.ipynb", out=tmp_path / "out")
    assert graded.scores("slow") == ridge.points


def test_the_deadline_keeps_what_was_earned_before_it(ridge, tmp_path):
    zip_path = ridge.write_zip(tmp_path / "autograder.zip", limits=Limits(seconds=50, deadline=1))
    (tmp_path / "slow.ipynb").write_bytes(
        ridge.solution(ridge_path=PATH.format("while True: pass"))
    )
    graded = grade(zip_path, tmp_path / "slow.ipynb", out=tmp_path / "out")
    assert graded.scores("slow")["ridge"] > 0
    assert "limit of 1 seconds in all" in graded.visible_text("slow")
