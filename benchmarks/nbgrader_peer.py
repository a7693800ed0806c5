"""The same notebooks and cases as an nbgrader assignment."""

import json
import zipfile
from pathlib import Path
from typing import Any

import nbformat
from benchmarks.timing import timed

from fitgrade.runtime.frozen import FrozenAssignment


def _as_nbgrader(path: Path, frozen: FrozenAssignment) -> Any:
    notebook = nbformat.read(path, 4)
    cells = [cell for cell in notebook.cells if "otter_ignore" not in cell.metadata.get("tags", [])]
    for cell in cells:
        # nbgrader's students would not load Otter's tests.
        cell.source = cell.source.replace(
            "grader = Grader()", "from fitgrade.runtime import require"
        )
    for name, question in frozen.questions.items():
        # One cell per question, as nbgrader's authors write them. A failure ends its cell early.
        source = "\n".join(
            f"require(globals(), {name!r}, {group.name!r})" for group in question.groups
        )
        marks = {
            "grade": True,
            "grade_id": name,
            "points": question.points,
            "locked": True,
            "solution": False,
        }
        metadata = {"nbgrader": marks | {"schema_version": 3, "task": False}}
        cells.append(nbformat.v4.new_code_cell(source, metadata=nbformat.from_dict(metadata)))
    notebook.cells = cells
    return notebook


def seconds_per_notebook(
    python: str, work: Path, zip_path: Path, frozen: FrozenAssignment, notebooks: list[Path]
) -> float:
    folders = [work / "source/hw", *(work / f"submitted/{path.stem}/hw" for path in notebooks)]
    for folder, path in zip(folders, [notebooks[0], *notebooks], strict=True):
        folder.mkdir(parents=True)
        nbformat.write(_as_nbgrader(path, frozen), folder / "hw.ipynb")
    with zipfile.ZipFile(zip_path) as archive:
        archive.extract("tests/cases.json", folders[0])
        for name in frozen.public_files:
            (folders[0] / name).write_bytes(archive.read(f"files/{name}"))
    (work / "nbgrader_config.json").write_text(json.dumps({"CourseDirectory": {"course_id": "c"}}))
    timed([python, "-m", "nbgrader", "generate_assignment", "hw"], cwd=work)
    seconds = timed([python, "-m", "nbgrader", "autograde", "hw"], cwd=work, one_core=True)
    return seconds / len(notebooks)
