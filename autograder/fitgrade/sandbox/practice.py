"""What the warm parent does once, so that no worker has to do it for the first time.

The first run of any code fills caches and makes Python specialise it. In a forked worker, each such
write also copies a page. Only the framework and the libraries run here, and no code of the course.
"""

import importlib
import linecache

import numpy as np

from fitgrade.runtime.execution.observe import AnswerSpec, compile_script, observe
from fitgrade.runtime.execution.replies import Analysed, encode_reply
from fitgrade.runtime.execution.session import Session
from fitgrade.runtime.execution.shell import Shell
from fitgrade.runtime.frozen import Call
from fitgrade.runtime.kinds.base import Kind
from fitgrade.runtime.kinds.plots import Plot
from fitgrade.runtime.serialization import decode, encode
from fitgrade.runtime.source.cells import Cell
from fitgrade.sandbox.outline import PublicOutline

_PRELOADED = (
    "copy",
    "decimal",
    "fractions",
    "numpy.ma",
    "numpy.polynomial",
    "numpy.random",
    "numpy.typing",
    "statistics",
)
_ROUNDS = 8
"""Python 3.11 specialises a function on its eighth call."""
_ANSWER = '''
import numpy as np

def practice(A: np.ndarray, t: np.ndarray, tol: float = 1e-10) -> np.ndarray:
    """An answer with the usual syntax."""
    w = np.zeros(A.shape[1], dtype=float)
    for j in range(len(w)):
        if not A[:, j].any() or abs(w[j]) > tol:
            raise ValueError(f"column {j}")
        w[j] += -np.sum([x**2 for x in A.T @ t]) / 2
    return w, np.linalg.solve(A, t)
'''


class _Unwatched:
    """A `StepMonitor` that lets every step be taken."""

    def announce(self, cell: int, index: int, text: str) -> bool:
        return True

    def demand_headroom(self) -> None:
        pass


def practise_with_libraries(shell: Shell) -> None:
    """Load what NumPy, Matplotlib and IPython put off until its first use."""
    for module in _PRELOADED:
        importlib.import_module(module)
    import matplotlib.pyplot as plt

    def draw() -> object:
        axes = plt.subplots()[1]
        axes.semilogx([1, 2], [1, 2], label="line")
        axes.scatter([1], [1])
        axes.axhline(0)
        axes.legend()
        return axes

    Plot().observe(draw)
    shell.transform_cell("%time 1")  # type: ignore[no-untyped-call]


def practise_on_stubs(shell: Shell, outline: PublicOutline) -> None:
    """Read the untouched notebook, and observe an answer of our own."""
    for script in outline.scripts:
        compile_script(script)
    stubs = outline.stubs | {"practice": "def practice(): pass"}
    cells = [Cell(1, code) for code in (*outline.stubs.values(), _ANSWER)]
    namespace = {"practice": np.linalg.solve}
    call = encode(Call("practice(A, t)", {"A": np.eye(2), "t": np.ones(2)}, twice=True))
    for number in range(_ROUNDS):
        session = Session(shell, stubs, outline.imports, _Unwatched(), {}, ())
        source = session.read(cells[-1:] if number else cells, outline.libraries)
        encode_reply(Analysed({"practice": source.analyse("practice", ())}))
        # Without bans: which modules hold a banned name depends on what the student imports.
        encode_reply(observe(AnswerSpec("practice", Kind()), Call(**decode(call)), namespace))
    linecache.cache.pop("<cell 1>")
