"""The student's own files that a notebook needs."""

import pytest

from fitgrade.runtime.execution.local_worker import write_files
from fitgrade.runtime.source.modules import StudentModules

pytestmark = pytest.mark.quick
FILES = {
    "helpers.py": b"def f():\n    from parts.inner import g",
    "parts/inner.py": b"import helpers",
    "figures.py": b"",
    "unused.py": b"",
    "tests/helpers.py": b"",
}


def test_imports_are_followed_on_disk_as_in_an_upload(tmp_path):
    write_files(tmp_path, FILES)
    for modules in (StudentModules.in_folder(tmp_path), StudentModules.among(FILES)):
        found = modules.imported_by("import figures, helpers, tests\nunused(", ["figures.py"])
        assert list(found) == ["helpers.py", "parts/inner.py"]
        assert modules.source_of("parts.inner", {}) == b"import helpers"
        assert modules.source_of("absent", {}) is None
