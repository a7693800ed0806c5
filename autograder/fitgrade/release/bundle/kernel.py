"""A real Jupyter kernel for one notebook. It starts at once, and warms up in the background."""

import copy
import subprocess
import tempfile
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import KernelManager

from fitgrade.runtime.execution.local_worker import write_files

_WARM_UP = "--IPKernelApp.exec_lines=__import__('matplotlib.pyplot'); None"


class CellFailed(Exception):
    """A cell did not run to its end. The arguments are its source and the cause."""


class Kernel(ExitStack):
    """A Jupyter kernel in a temporary folder. Closing it removes both."""

    def __init__(self) -> None:
        super().__init__()
        self._folder = Path(self.enter_context(tempfile.TemporaryDirectory()))
        # With no folders to search, the only kernel is this interpreter's.
        self._manager = KernelManager(
            kernel_spec_manager=KernelSpecManager(kernel_dirs=[]),
            client_class="jupyter_client.asynchronous.AsyncKernelClient",
        )
        arguments = [_WARM_UP, "--HistoryManager.hist_file=:memory:"]
        self._manager.start_kernel(
            cwd=self._folder, extra_arguments=arguments, stderr=subprocess.DEVNULL
        )
        self.callback(self._manager.shutdown_kernel, now=True)

    def run(self, notebook: Any, files: Mapping[str, bytes]) -> None:
        """Fill in a notebook's outputs. The export cell, which would write a zip, is left out."""
        from nbclient import NotebookClient
        from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError

        write_files(self._folder, files)
        running = copy.copy(notebook)
        running.cells = [c for c in notebook.cells if c.source.strip() != "grader.export()"]
        client = NotebookClient(
            running, self._manager, timeout=300, record_timing=False, store_widget_state=False
        )
        started = [""]
        client.on_cell_start = lambda cell, cell_index: started.append(cell.source)
        try:
            client.execute()
        except CellExecutionError as error:
            raise CellFailed(started[-1], f"{error.ename}: {error.evalue}") from error
        except (CellTimeoutError, DeadKernelError) as error:
            raise CellFailed(started[-1], "It never ends, or kills the kernel.") from error
        finally:
            if client.kc:
                client.kc.stop_channels()
