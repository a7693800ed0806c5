"""Open an `autograder.zip`, or the folder that Gradescope unpacked it into."""

import io
import json
import zipfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from fitgrade import FORMAT_VERSION, MANIFEST_FILE, MODEL_ANSWERS_FILE, POLICY_FILE
from fitgrade.grading.otter.environment import Environment
from fitgrade.grading.otter.zips import is_otter_zip, read_otter_zip
from fitgrade.runtime.errors import FitgradeError
from fitgrade.runtime.execution.job import WorkerJob
from fitgrade.runtime.execution.otter_classes import LOAD_TEST_CLASSES
from fitgrade.runtime.frozen import CASES_FILE, FrozenAssignment
from fitgrade.runtime.judging.otter_files import load_tests
from fitgrade.sandbox.libraries import first_uses
from fitgrade.sandbox.outline import PublicOutline
from fitgrade.sandbox.sandbox import Sandbox
from fitgrade.sandbox.self_check import confirm_confinement, confirm_libraries


@dataclass(frozen=True)
class Autograder:
    """An opened `autograder.zip`: all that is needed to grade an upload."""

    assignment: FrozenAssignment
    job: WorkerJob
    tests: dict[str, Any]
    """Otter's parsed test file for each question."""
    public: dict[str, bytes]
    policy: bytes = b""
    """The policy file that it was released with, if any."""
    model_answers: dict[str, str] = field(default_factory=dict)
    """The code of the answers that later ones build on."""
    environment: Environment | None = None
    """What an Otter zip needs installed."""

    def prepare(self, sandbox: Sandbox, some_code: Sequence[str] = ()) -> list[str]:
        """Give a sandbox the assignment's public part, and refuse one in which it cannot be graded.

        `some_code` is that of a few notebooks, which shows what an Otter class imports.
        This returns warnings.
        """
        uses, imports = first_uses(self.assignment.settings.libraries), self.job.library_imports
        warnings = []
        if self.environment:
            used = self.environment.libraries_to_load(some_code)
            python = sandbox.python
            warnings = self.environment.check(python.installed(), used, python.executable)
            warm = first_uses({module.partition(".")[0] for module in used} & {"pandas", "scipy"})
            imports = [*(f"import {module}" for module in used), *warm.values(), LOAD_TEST_CLASSES]
        outline = PublicOutline.of(self.assignment)
        sandbox.publish(
            self.public, [*uses.values(), *imports], outline, is_writable=bool(self.environment)
        )
        confirm_confinement(sandbox)
        confirm_libraries(sandbox, uses, self.assignment.settings.limits)
        return warnings


def open_zip(content: bytes, name: str) -> Autograder:
    """Open the bytes of an `autograder.zip`. `name` is for messages."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if not is_otter_zip(archive):
                return _open(archive.read, name)
            assignment, tests, public = read_otter_zip(archive)
            job = WorkerJob(assignment)
            return Autograder(assignment, job, tests, public, environment=Environment.of(archive))
    except (KeyError, ValueError, zipfile.BadZipFile) as error:
        raise FitgradeError(
            f"{name} is damaged, or is no autograder.zip. The first argument is the one from "
            "`fitgrade release`, `otter assign` or `otter generate`."
        ) from error


def open_folder(folder: Path) -> Autograder:
    """Open an `autograder.zip` that is already unpacked."""
    return _open(lambda name: (folder / name).read_bytes(), str(folder))


def _open(read: Callable[[str], bytes], name: str) -> Autograder:
    manifest = json.loads(read(MANIFEST_FILE))
    # Format 2 only added fields, whose defaults are what format 1 meant.
    if (version := manifest["format"]) not in range(1, FORMAT_VERSION + 1):
        raise FitgradeError(
            f"{name} has format {version}, from a newer fitgrade. This one reads up to format "
            f"{FORMAT_VERSION}: upgrade it, or release the assignment again with it."
        )
    assignment = FrozenAssignment.from_json(read(CASES_FILE))
    public = {file: read(f"files/{file}") for file in assignment.public_files}
    policy = read(POLICY_FILE) if manifest.get("policy") else b""
    models = json.loads(read(MODEL_ANSWERS_FILE)) if assignment.settings.partial_credit else {}
    tests = load_tests(assignment, read)
    return Autograder(assignment, WorkerJob(assignment), tests, public, policy, models)
