"""The Python that workers run in: this one, or that of a course's own environment."""

import json
import shutil
import subprocess
import sys
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from fitgrade import PACKAGE_FOLDER
from fitgrade.runtime.errors import FitgradeError
from fitgrade.sandbox.policy import library_trees, python_trees

_LENT = ("landlock", "pyseccomp")
_REPORT = """
import json, sys
assert sys.version_info >= (3, 10), "it needs Python 3.10 or newer"
import IPython, matplotlib, numpy
sys.path[0] = sys.argv[1]
from fitgrade.sandbox.policy import library_trees, python_trees
print(json.dumps([sys.path, *([str(t) for t in f()] for f in (python_trees, library_trees))]))
"""
_VERSIONS = """
import importlib.metadata as m, json
print(json.dumps({d.metadata["Name"]: d.version for d in m.distributions() if d.metadata["Name"]}))
"""


@dataclass(frozen=True)
class Interpreter:
    """A Python, with its import path and the folders that it must be able to read."""

    executable: str
    path: list[str]
    python_trees: list[Path]
    library_trees: list[Path]
    framework: Path = PACKAGE_FOLDER.parent
    """The folder from which it imports fitgrade."""

    @classmethod
    def own(cls) -> "Interpreter":
        """The grader's Python, without the folder that it was started in."""
        path = [entry for entry in sys.path[1:] if entry] + [str(PACKAGE_FOLDER.parent)]
        return cls(sys.executable, path, python_trees(), library_trees())

    @classmethod
    def other(cls, python: Path, lent: Path) -> "Interpreter":
        """Another environment's Python. What it need not have installed is copied to `lent`."""
        _lend(lent)
        executable = str((python / "bin/python" if python.is_dir() else python).absolute())
        done = subprocess.run(
            [executable, "-c", _REPORT, lent], capture_output=True, text=True, cwd="/"
        )
        if done.returncode:
            cause = done.stderr.strip().rpartition("\n")[2]
            raise FitgradeError(
                f"{python} cannot run notebooks ({cause}). It needs Python 3.10 or newer, and: "
                f"{executable} -m pip install ipython matplotlib numpy"
            )
        path, pythons, libraries = json.loads(done.stdout.splitlines()[-1])
        trees = [lent, *(tree for tree in map(Path, pythons) if not tree.is_relative_to(lent))]
        return cls(executable, path, trees, list(map(Path, libraries)), lent)

    def installed(self) -> dict[str, str]:
        """The version of each package that it has."""
        versions: dict[str, str] = json.loads(
            subprocess.check_output([self.executable, "-c", _VERSIONS], cwd="/")
        )
        return versions


def _lend(folder: Path) -> None:
    shutil.copytree(
        PACKAGE_FOLDER, folder / "fitgrade", ignore=shutil.ignore_patterns("__pycache__")
    )
    for spec in filter(None, map(find_spec, (*_LENT, "otter"))):
        origin = Path(str(spec.origin))
        if spec.name == "otter":  # its test classes, so that points are shared out alike everywhere
            shutil.copytree(origin.with_name("test_files"), folder / "otter/test_files")
            (folder / "otter/__init__.py").touch()
        elif spec.submodule_search_locations:
            shutil.copytree(origin.parent, folder / spec.name)
        else:
            shutil.copy(origin, folder)
    for path in (folder, *folder.rglob("*")):
        path.chmod(0o755)
