"""Read a zip from `otter assign` or `otter generate`, or refuse what it asks for by name."""

import ast
import io
import json
import re
import zipfile
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import PurePosixPath
from typing import Any

from fitgrade import MANIFEST_FILE
from fitgrade.authoring.assignment import COLUMNS_AFTER, COLUMNS_BEFORE
from fitgrade.grading.otter.versions import major_version
from fitgrade.runtime.errors import FitgradeError
from fitgrade.runtime.execution.otter_classes import load_any_tests
from fitgrade.runtime.frozen import (
    CASES_FILE,
    Call,
    Case,
    FrozenAssignment,
    Limits,
    OtterTests,
    Question,
    Settings,
    WrittenQuestion,
)
from fitgrade.runtime.kinds.base import Kind

CONFIG_FILE, CHOICES_FILE = "otter_config.json", "fitgrade-choices.json"
_SCORING = ("seed", "seed_variable", "assignment_name", "points_possible", "score_threshold")
_WITHOUT_EFFECT = """
    assignment_id autograder_dir channel_priority_strict course_id filtering
    force_public_test_summary
    log_level logo miniconda_path pagebreaks pdf pdf_via_html print_score print_summary
    serialized_variables show_all_public show_hidden show_stdout submit_blank_pdf_on_export_failure
    token use_submission_pdf warn_missing_pdf zips
""".split()
"""Settings that bear on no score: they concern PDFs, printing, or where Otter is installed."""


@dataclass(frozen=True)
class Choices:
    """What an instructor adds to an Otter zip. The grading folder's copy of the zip holds it."""

    id: str = "otter"
    seconds: float = 120
    deadline: float = 900
    memory_mb: int = 4096
    manual: dict[str, float] = field(default_factory=dict)
    """The points of the manual questions, in the notebook's order."""


def is_otter_zip(archive: zipfile.ZipFile) -> bool:
    """Whether Otter made a zip. Ours have a manifest."""
    names = archive.namelist()
    has_tests = any(re.fullmatch(r"tests/[^/]+\.(py|R)", name) for name in names)
    return has_tests and MANIFEST_FILE not in names and CASES_FILE not in names


def choices_in(archive: zipfile.ZipFile) -> Choices:
    """The choices that a zip holds, or the defaults."""
    return Choices(**_json(archive, CHOICES_FILE))


def with_choices(content: bytes, choices: Choices) -> bytes:
    """A zip with these choices added. The same zip and choices give the same bytes."""
    buffer = io.BytesIO(content)
    with zipfile.ZipFile(buffer, "a") as archive:
        archive.writestr(zipfile.ZipInfo(CHOICES_FILE), json.dumps(asdict(choices)))
    return buffer.getvalue()


def name_in(archive: zipfile.ZipFile) -> str:
    """The assignment's name, where the zip gives one."""
    return str(_json(archive, CONFIG_FILE).get("assignment_name") or "")


def read_otter_zip(
    archive: zipfile.ZipFile,
) -> tuple[FrozenAssignment, dict[str, Any], dict[str, bytes]]:
    """The assignment, Otter's parsed test file for each question, and the support files."""
    config, choices = _json(archive, CONFIG_FILE), choices_in(archive)
    _refuse_what_is_not_honoured(config, archive.namelist())
    version = major_version(archive)
    paths = sorted(
        (n for n in archive.namelist() if re.fullmatch(r"tests/[^/]+\.py", n)), key=_natural
    )
    sources = {PurePosixPath(path).stem: archive.read(path).decode() for path in paths}
    tests: dict[str, Any] = {}
    questions: dict[str, Question] = {}
    for file, source in sources.items():
        test = _parse(file, source, version)
        if test.name in (*questions, *choices.manual, *COLUMNS_BEFORE, *COLUMNS_AFTER):
            raise FitgradeError(
                f"tests/{file}.py: the name {test.name!r} is taken. Rename the test."
            )
        if version < 6 and not test.possible and any(case.points for case in test.test_cases):
            raise FitgradeError(
                f"tests/{file}.py has negative points that cancel out the rest, which Otter "
                f"{version} shares out in a way of its own. Change them, or grade with Otter."
            )
        tests[test.name], questions[test.name] = test, _question(file, test)
    public = {
        name.removeprefix("files/"): archive.read(name)
        for name in archive.namelist()
        if name.startswith("files/") and not name.endswith("/") and ".." not in name.split("/")
    }
    hidden_results = "after_published" if config.get("show_hidden") else "hidden"
    limits = Limits(choices.seconds, choices.deadline, choices.memory_mb)
    assignment = FrozenAssignment(
        choices.id,
        Settings(choices.id, (), limits, "visible", hidden_results, None),
        questions,
        public_files=tuple(public),
        written={name: WrittenQuestion(name, points) for name, points in choices.manual.items()},
        otter=OtterTests(sources, version=version, **{key: config.get(key) for key in _SCORING}),
    )
    return assignment, tests, public


def _json(archive: zipfile.ZipFile, name: str) -> dict[str, Any]:
    found: dict[str, Any] = json.loads(archive.read(name)) if name in archive.namelist() else {}
    return found


def _natural(path: str) -> list[tuple[int, str]]:
    return [(int(p), "") if p.isdigit() else (-1, p) for p in re.split(r"(\d+)", path[:-3])]


def _refuse_what_is_not_honoured(config: Mapping[str, Any], names: list[str]) -> None:
    if config.get("lang", "python") != "python" or any(
        name.endswith(".R") for name in names if name.startswith("tests/")
    ):
        raise FitgradeError("This zip is for R, and fitgrade grades only Python. Use Otter for it.")
    for key, value in config.items():
        if value and key not in (*_SCORING, *_WITHOUT_EFFECT, "lang"):
            plugins = (
                (p if isinstance(p, str) else next(iter(p), "") for p in value)
                if key == "plugins"
                else ()
            )
            what = f"the plugin {', '.join(plugins)}" if key == "plugins" else f"the setting {key}"
            raise FitgradeError(
                f"This zip uses {what}, which fitgrade does not honour. Take it out of "
                f"{CONFIG_FILE} if the grades do not depend on it, or grade with Otter."
            )


def _parse(file: str, source: str, version: int) -> Any:
    """A test file, for its names and points. It runs only in a worker, which has its libraries."""
    try:
        tree = ast.parse(source)
        tree.body = [node for node in tree.body if _bears_on_points(node)]
        source = f"from __future__ import annotations\n{ast.unparse(tree)}"
        return load_any_tests(source, file, version)
    except Exception as error:
        raise FitgradeError(
            f"tests/{file}.py cannot be read: {type(error).__name__}: {error}."
        ) from None


def _bears_on_points(node: ast.stmt) -> bool:
    """Whether a line can do without the course's libraries and data."""
    if isinstance(node, ast.Import | ast.ImportFrom):
        return "otter" in ast.unparse(node)
    if isinstance(node, ast.Assign):
        names = {getattr(target, "id", "") for target in node.targets}
        is_asked_for = names & {"OK_FORMAT", "test", "name", "points", "all_or_nothing"}
        return bool(is_asked_for) or not any(
            isinstance(n, ast.Call | ast.Name) for n in ast.walk(node.value)
        )
    return not isinstance(node, ast.Expr | ast.With)


def _question(file: str, test: Any) -> Question:
    names = [str(case.name) for case in test.test_cases]
    cases = tuple(
        Case(
            name + f" ({n + 1})" * (names.count(name) > 1),
            bool(case.hidden),
            Call("", {"file": file, "case": n}),
            {},
            {},
        )
        for n, (name, case) in enumerate(zip(names, test.test_cases, strict=True))
    )
    hidden_points = sum(case.points for case in test.test_cases if case.hidden)
    return Question(test.name, test.possible, hidden_points, Kind(), (), "", (), cases)
