"""A real IPython shell with nobody in front of it: nothing waits, installs or gets rendered."""

import __future__

import ast
import asyncio
import inspect
import pdb
import sys
import tempfile
from typing import Any

import numpy as np
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.text import SList
from traitlets.config import Config

from fitgrade.runtime.execution.headless_matplotlib import do_nothing, make_matplotlib_headless
from fitgrade.runtime.execution.other_versions import (
    add_other_versions_names,
    read_modules_of_any_version,
)
from fitgrade.runtime.source.cells import Statement

# None of these defines anything that an answer could need.
_IDLE_MAGICS = """
    aimport autoreload bash conda debug gui javascript js load_ext mamba matplotlib pdb pinfo
    pinfo2 pip reload_ext reset script sh timeit uv
""".split()


class Shell(InteractiveShell):
    """An IPython shell in which shell commands and GUI event loops do nothing."""

    pristine: list[tuple[dict[str, Any], dict[str, Any]]]
    """Library namespaces that notebooks overwrite (`plt.xlabel = "x"`), each with a copy."""

    def run_statement(self, statement: Statement, with_annotations: bool = False) -> None:
        """Run one top-level statement, and let its exception out."""
        module = ast.Module([statement.node], [])
        # Annotations may name what this Python or NumPy lacks.
        flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        flags |= 0 if with_annotations else __future__.annotations.compiler_flag
        with self.compile.extra_flags(flags):
            code = self.compile(module, statement.filename, "exec")  # type: ignore[arg-type]
        result = eval(code, self.user_ns)
        if code.co_flags & inspect.CO_COROUTINE:
            asyncio.run(result)

    def getoutput(self, *args: Any, **kwargs: Any) -> SList:
        """Give no lines for `files = !ls`."""
        return SList()

    def ask_exit(self) -> None:
        """Let `exit()` end only its own statement."""
        raise SystemExit

    system = enable_gui = enable_matplotlib = do_nothing


def start_shell() -> Shell:
    """The one shell of this process, with its libraries loaded."""
    config = Config({"HistoryManager": {"enabled": False}})
    with tempfile.TemporaryDirectory() as profile:
        shell = Shell.instance(config=config, ipython_dir=profile)
    for name in _IDLE_MAGICS:
        shell.register_magic_function(lambda *_: None, "line_cell", name)
    shell.builtin_trap.activate()
    sys.breakpointhook = pdb.set_trace = do_nothing
    make_matplotlib_headless()
    add_other_versions_names()
    read_modules_of_any_version()
    # BLAS takes its buffers on first use, and they should not count as the student's memory.
    np.linalg.svd(np.ones((128, 128)) @ np.ones((128, 128)))
    libraries = ("builtins", "math", "matplotlib.pyplot", "numpy", "numpy.linalg")
    shell.pristine = [(names, names.copy()) for names in (vars(sys.modules[m]) for m in libraries)]
    return shell
