"""Open an `autograder.zip`, or the folder that Gradescope unpacked it into."""

import io
import json
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .. import FORMAT_VERSION, MANIFEST_FILE
from ..runtime.brief import Brief
from ..runtime.errors import FitgradeError
from ..runtime.frozen import CASES_FILE, FrozenAssignment
from ..runtime.otter_files import load_tests
from ..sandbox.sandbox import Sandbox
from ..sandbox.trial import confirm_confinement


@dataclass(frozen=True)
class Autograder:
    assignment: FrozenAssignment
    brief: Brief
    tests: dict[str, Any]
    """Otter's parsed test file for each question."""
    public: dict[str, bytes]

    def prepare(self, sandbox: Sandbox) -> None:
        """Give a sandbox the assignment's public part, and refuse one that does not confine."""
        sandbox.publish(self.public, self.brief.library_imports)
        confirm_confinement(sandbox)


def open_zip(content: bytes, name: str) -> Autograder:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            return _open(archive.read, name)
    except (KeyError, ValueError, zipfile.BadZipFile) as error:
        raise FitgradeError(
            f"{name} is damaged, or is no autograder.zip of fitgrade's. The first argument is "
            "instructor/<id>/autograder.zip, from `fitgrade release`."
        ) from error


def open_folder(folder: Path) -> Autograder:
    return _open(lambda name: (folder / name).read_bytes(), str(folder))


def _open(read: Callable[[str], bytes], name: str) -> Autograder:
    version = json.loads(read(MANIFEST_FILE))["format"]
    if version != FORMAT_VERSION:
        raise FitgradeError(
            f"{name} has format {version}, from a newer fitgrade. This one reads format "
            f"{FORMAT_VERSION}: upgrade it, or release the assignment again with it."
        )
    assignment = FrozenAssignment.from_json(read(CASES_FILE))
    public = {file: read(f"files/{file}") for file in assignment.public_files}
    return Autograder(assignment, Brief(assignment), load_tests(assignment, read), public)
