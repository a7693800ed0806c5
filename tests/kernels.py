"""A student at a real kernel."""

import ast
import os
from contextlib import contextmanager
from dataclasses import dataclass

import nbformat
from jupyter_client import KernelManager
from jupyter_client.kernelspec import KernelSpecManager
from support import kit

from fitgrade.release.bundle.solution import model_answers

ID = "normal_equations"
ASCII_LOCALE = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}

GRADIENT = "def error_gradient(w, Phi, t):\n    return Phi.T @ (Phi @ w - t)"
DOWNHILL = "def error_gradient(w, Phi, t):\n    return Phi.T @ (t - Phi @ w)"
BANNED = """from numpy.linalg import lstsq as shortcut
def solve_qr(Phi, t):
    return shortcut(Phi, t, rcond=None)[0]"""


@dataclass
class Shown:
    text: str
    html: str
    passed_all: bool


class Student:
    def __init__(self, manager, client, folder):
        self.manager, self.client, self.folder = manager, client, folder

    def run(self, source, may_fail=False):
        """Run a cell, and return the forms of what it shows."""
        messages = []
        reply = self.client.execute_interactive(source, timeout=300, output_hook=messages.append)
        outcome = reply["content"]
        assert may_fail or outcome["status"] == "ok", "\n".join(outcome["traceback"])
        contents = [message["content"] for message in messages]
        self.shown = contents
        forms = {"printed": "".join(content.get("text", "") for content in contents)}
        return forms | {k: v for content in contents for k, v in content.get("data", {}).items()}

    def value(self, expression):
        return ast.literal_eval(self.run(f"print(ascii({expression}))")["printed"])

    def ask(self, call):
        forms = self.run(f"result = grader.{call}\nresult")
        return Shown(forms["text/plain"], forms.get("text/html"), self.value("result.passed_all"))

    def work_through(self, notebook, may_fail=False):
        """Run the cells in order, without the figures and the checks."""
        for cell in notebook.cells:
            if cell.cell_type == "code" and not cell.source.startswith(("figures.", "grader.")):
                self.run(cell.source, may_fail)

    def save(self, notebook, name=f"{ID}.ipynb"):
        nbformat.write(notebook, self.folder / name)

    def finish(self, notebook):
        self.work_through(notebook)
        self.save(notebook)


@contextmanager
def student_in(folder, python=None, **environment):
    # With no folders to search, the only kernel is this interpreter's.
    manager = KernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    if python:
        manager.kernel_spec.argv[0] = python
    manager.start_kernel(cwd=folder, env=os.environ | environment)
    client = manager.blocking_client()
    try:
        client.start_channels()
        client.wait_for_ready(timeout=300)
        yield Student(manager, client, folder)
    finally:
        client.stop_channels()
        manager.shutdown_kernel()


def standalone(dist, id, **answers):
    """The standalone notebook, with the model answers or these in place of its stubs."""
    authored = kit(id).authored
    notebook = nbformat.read(dist / "student" / f"{id}-standalone.ipynb", 4)
    for name, source in (model_answers(authored) | answers).items():
        for cell in notebook.cells:
            if cell.cell_type == "code":
                cell.source = cell.source.replace(authored.template.stub_source(name), source)
    return notebook


def colab_python():
    """An interpreter with Colab's versions of Python and its libraries, where there is one."""
    return os.environ.get("FITGRADE_COLAB_PYTHON")
