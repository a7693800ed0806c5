"""Assemble the files of a release."""

import base64
import copy
import io
import json
import zipfile
from dataclasses import replace
from importlib.util import decode_source
from pathlib import Path
from string import Template
from typing import Any

import nbformat

from fitgrade import (
    FORMAT_VERSION,
    MANIFEST_FILE,
    MODEL_ANSWERS_FILE,
    PACKAGE_FOLDER,
    POLICY_FILE,
    __version__,
)
from fitgrade.authoring.course import AuthoredAssignment
from fitgrade.authoring.images import with_images_embedded
from fitgrade.authoring.template import IGNORE_TAG
from fitgrade.release.bundle.kernel import Kernel
from fitgrade.release.bundle.leaks import refuse_leaks
from fitgrade.release.bundle.otter_tests import test_files, visible_only
from fitgrade.release.bundle.requirements import (
    GRADER_REQUIREMENTS,
    STUDENT_REQUIREMENTS,
    extra_libraries,
)
from fitgrade.release.bundle.solution import solution_notebook, with_writings
from fitgrade.runtime.frozen import CASES_FILE, FrozenAssignment
from fitgrade.runtime.text import file_digest

Files = dict[str, bytes]

_FILES = Path(__file__).parent / "files"
_EXECUTABLES = ("setup.sh", "run_autograder")


def release_files(
    authored: AuthoredAssignment, frozen: FrozenAssignment, kernel: Kernel, policy: bytes
) -> Files:
    """Everything that `release` writes for one assignment, by path."""
    id, notebook = frozen.id, authored.template.notebook(frozen.questions)
    requirements = STUDENT_REQUIREMENTS | extra_libraries(frozen)
    public = authored.template.files
    for_students = replace(
        visible_only(frozen),
        public_digests={name: file_digest(content) for name, content in public.items()},
        public_modules={n: decode_source(code) for n, code in public.items() if n.endswith(".py")},
    )
    beside = public | test_files(for_students)
    portable = _with_images(notebook, public)
    models = {name: question.model_answer for name, question in frozen.written.items()}
    beside |= _framework("__init__.py", "runtime/**/*.py")
    folder = beside | {
        f"{id}.ipynb": notebook_bytes(notebook),
        "README.md": _fill("student_readme.md", title=frozen.settings.title, id=id).encode(),
        "requirements.txt": _lines([*requirements.values(), "jupyterlab>=4,<5"]),
    }
    # The zip and the standalone notebook are made of these same files.
    refuse_leaks(authored, frozen, folder)
    return {
        **{f"student/{id}/{name}": content for name, content in folder.items()},
        f"student/{id}.zip": _zip({f"{id}/{name}": content for name, content in folder.items()}),
        f"student/{id}-standalone.ipynb": notebook_bytes(
            _standalone(portable, beside, requirements)
        ),
        f"instructor/{id}/autograder.zip": autograder_zip(authored, frozen, policy),
        f"instructor/{id}/solution.ipynb": notebook_bytes(
            solution_notebook(
                authored, with_writings(copy.deepcopy(portable), models), beside, kernel
            )
        ),
    }


def autograder_zip(
    authored: AuthoredAssignment, frozen: FrozenAssignment, policy: bytes = b""
) -> bytes:
    """The bytes of `autograder.zip`."""
    manifest = {
        "format": FORMAT_VERSION,
        "fitgrade": __version__,
        "assignment": frozen.id,
        "policy": bool(policy),
    }
    # Stock Otter copies files/ beside the submission, where the tests import the framework from.
    public = authored.template.files | _framework("**/*")
    return _zip(
        {
            MANIFEST_FILE: json.dumps(manifest).encode(),
            "otter_config.json": json.dumps({"show_hidden": False}).encode(),
            "requirements.txt": _lines([*GRADER_REQUIREMENTS, *extra_libraries(frozen).values()]),
            **{name: (_FILES / name).read_text("utf-8").encode() for name in _EXECUTABLES},
            **({POLICY_FILE: policy} if policy else {}),
            MODEL_ANSWERS_FILE: json.dumps(_model_answers(authored, frozen)).encode(),
            **test_files(frozen),
            **{f"files/{name}": content for name, content in public.items()},
        }
    )


def _model_answers(authored: AuthoredAssignment, frozen: FrozenAssignment) -> dict[str, str]:
    """Code that runs by itself, for each answer whose errors a later one may carry forward."""
    needed = {name for question in frozen.questions.values() for name in question.builds_on}
    wanted = sorted(needed) if frozen.settings.partial_credit else []
    return {name: authored.source.self_contained(name) for name in wanted}


def notebook_bytes(notebook: Any) -> bytes:
    """A notebook as Jupyter would save it."""
    return f"{nbformat.writes(notebook)}\n".encode()


def _with_images(notebook: Any, files: Files) -> Any:
    portable = copy.deepcopy(notebook)
    for cell in portable.cells:
        if cell.cell_type == "markdown":
            cell.source = with_images_embedded(cell.source, files)
    return portable


def _standalone(notebook: Any, beside: Files, requirements: dict[str, str]) -> Any:
    payload = base64.b64encode(_zip(beside)).decode()
    data = [name for name in beside if not name.endswith(".py") and name != CASES_FILE]
    source = _fill(
        "standalone_setup.txt",
        requirements=json.dumps(requirements),
        data=json.dumps(data),
        payload=payload,
    )
    metadata = {"cellView": "form", "jupyter": {"source_hidden": True}, "tags": [IGNORE_TAG]}
    standalone = copy.deepcopy(notebook)
    first_code = next(i for i, cell in enumerate(notebook.cells) if cell.cell_type == "code")
    setup = nbformat.v4.new_code_cell(
        source.strip(), id="set-up", metadata=nbformat.from_dict(metadata)
    )
    standalone.cells.insert(first_code, setup)
    return standalone


def _framework(*patterns: str) -> Files:
    return {
        f"fitgrade/{path.relative_to(PACKAGE_FOLDER).as_posix()}": path.read_bytes()
        for pattern in patterns
        for path in sorted(PACKAGE_FOLDER.glob(pattern))
        if path.is_file() and "__pycache__" not in path.parts
    }


def _fill(name: str, **values: str) -> str:
    return Template((_FILES / name).read_text("utf-8")).substitute(values)


def _lines(lines: list[str]) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode()


def _zip(files: Files) -> bytes:
    """The same files give the same bytes: every entry keeps ZipInfo's fixed date."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (0o100755 if name in _EXECUTABLES else 0o100644) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
