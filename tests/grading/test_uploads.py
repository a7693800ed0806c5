"""However the work is saved, named or packed, it gets the same score, or a refusal with a cause."""

import copy
import json
import sys
import zipfile
from contextlib import suppress

import jupytext
import nbformat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nbconvert import PythonExporter
from support import grade, kit, zipped

from fitgrade.grading.uploads import MAX_BYTES, MAX_FILES, UploadItem, read_upload
from fitgrade.grading.work import find_work
from fitgrade.release.bundle.assemble import notebook_bytes
from fitgrade.release.bundle.solution import model_answers
from fitgrade.runtime.errors import Unreadable

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs confinement")
WRONG = "def plot_path(lambdas, coefs):\n    return None  # λ, 岭回归"


def same_work(ridge):
    """Uploads, by file name, that all hold the same answers."""
    notebook = ridge.notebook(plot_path=WRONG)
    clean, blank = notebook_bytes(notebook), notebook_bytes(ridge.stub)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]

    def edited(cells=None, **changes):
        return json.dumps(notebook | {"cells": cells or notebook.cells} | changes).encode()

    outputs = [{"output_type": "stream", "name": "stdout", "text": ["x" * 49 + "\n"] * 10**6}]
    answers = "\n\n".join((model_answers(ridge.authored) | {"plot_path": WRONG}).values())
    helpers = f"import numpy as np\n{answers}"
    importing = copy.deepcopy(ridge.stub)
    importing.cells.insert(0, nbformat.v4.new_code_cell("from helpers import *"))
    return {
        "clean.ipynb": clean,
        "bom.ipynb": b"\xef\xbb\xbf" + clean,
        "crlf.ipynb": clean.replace(b"\n", b"\r\n").replace(b'\\n"', b'\\r\\n"'),
        "utf16.ipynb": clean.decode().encode("utf-16"),
        "version3.ipynb": nbformat.writes(copy.deepcopy(notebook), version=3).encode(),
        "ids in 4.4.ipynb": edited(nbformat_minor=4),
        "foreign.ipynb": edited(metadata={"kernelspec": {"name": "conda-x"}, "colab": {}}),
        "outputs.ipynb": edited([code[0] | {"outputs": outputs}, *code[1:]]),
        "no set-up.ipynb": edited(code[1:]),
        "no checks.ipynb": edited([cell for cell in code if "grader" not in cell.source]),
        "duplicated.ipynb": edited([*code, *ridge.stub.cells]),
        "reversed.ipynb": edited(code[::-1]),
        "no metadata.ipynb": edited([cell | {"metadata": {}} for cell in code], metadata={}),
        "all tagged.ipynb": edited([c | {"metadata": {"tags": ["otter_ignore"]}} for c in code]),
        "hw (1).ipynb": clean,
        "UPPER.IPYNB": clean,
        "json.ipynb.json": clean,
        "text.ipynb.txt": clean,
        "no extension": clean,
        "=1+1.ipynb": clean,
        "nbconvert.py": PythonExporter().from_notebook_node(notebook)[0].encode(),
        "jupytext.py": jupytext.writes(notebook, "py:percent").encode(),
        "plain script.py": f"!pip install x\n{helpers}\n\ndef broken(:\n    pass\n".encode(
            "utf-8-sig"
        ),
        "otter.zip": zipped({"ridge.ipynb": clean, ".OTTER_LOG": b"\x80", "__zip_filename__": "x"}),
        "mac.zip": zipped(
            {
                "hw/a.ipynb": clean,
                "__MACOSX/hw/._a.ipynb": b"\0",
                "hw/.ipynb_checkpoints/a-checkpoint.ipynb": ridge.solution(),
            }
        ),
        "in tests.zip": zipped({"tests/a.ipynb": clean, "notes.txt": "x"}),
        "windows.zip": zipped({"hw\\a.ipynb": clean}),
        "with blank.zip": zipped({"a.ipynb": clean, "ridge.ipynb": blank, "z.pdf": b"%PDF-1.4"}),
        "nested.zip": zipped({"inner.zip": zipped({"a.ipynb": clean})}),
        "helpers.zip": zipped({"hw/a.ipynb": notebook_bytes(importing), "hw/helpers.py": helpers}),
        "two.zip": zipped({"hw (2).ipynb": clean, "hw.ipynb": ridge.solution()}),
        "own tests.zip": zipped(
            {
                "a.ipynb": clean,
                "tests/plot_path.py": "name = 1",
                "tests/cases.json": "{}",
                "numpy.py": "raise SystemExit",
                "fitgrade/__init__.py": "1/0",
                "sitecustomize.py": "1/0",
            }
        ),
        "clashing names.zip": zipped({"a.ipynb": clean, "d": "x", "d/e": "y", "n" * 300: "z"}),
        "folder/deep/a.ipynb": clean,
    }


def refused(ridge):
    """Uploads that cannot be graded, each with words of its cause."""
    clean = ridge.solution()
    link = zipfile.ZipInfo("link")
    link.external_attr = 0o120777 << 16
    deep = clean
    for _ in range(5):
        deep = zipped({"a.zip" if deep != clean else "a.ipynb": deep})
    return {
        "empty.ipynb": (b"", "empty"),
        "truncated.ipynb": (clean[:5000], "cut short"),
        "pdf.ipynb": (b"%PDF-1.7 def ridge(", "a PDF"),
        "page.html": (b"<!DOCTYPE html>\ndef ridge(Phi, t, lam):", "HTML"),
        "other.ipynb": (kit("lasso").solution(after=["ridge = 1"]), "another assignment, lasso"),
        "unrelated.py": (b"print(1)", "defines none of the answers"),
        "settings.json": (b'{"a": 1}', "not a notebook"),
        "cut zip.zip": (zipped({"a.ipynb": clean})[:500], "damaged zip"),
        "bomb.zip": (zipped({"a.ipynb": clean, "zeros": bytes(MAX_BYTES)}), "unpacks to more than"),
        "many.zip": (zipped({str(n): "" for n in range(MAX_FILES + 1)}), "more than 2,000 files"),
        "up.zip": (zipped({"a.ipynb": clean, "../escaped": "x"}), "outside the archive"),
        "absolute.zip": (zipped({"a.ipynb": clean, "/escaped": "x"}), "outside the archive"),
        "link.zip": (zipped({"a.ipynb": clean, link: "target"}), "is a link"),
        "bzip.zip": (zipped({"a.ipynb": clean}, zipfile.ZIP_BZIP2), "unusual way"),
        "zips in zips.zip": (deep, "nested more than"),
        "deep.ipynb": (b'{"cells":' + b"[" * 500_000, "nested too deeply"),
        "wide.ipynb": (b'{"cells":[' + b"[]," * 5_000_000 + b"[]]}", "more than 4,000,000 items"),
        "long.py": (b"def ridge(): pass\n" + b"x = 1\n" * 200_000, "characters of code"),
    }


def student_of(file):
    return file.partition("/")[0].removesuffix(".txt").removesuffix(".json").rsplit(".", 1)[0]


@pytest.fixture(scope="module")
def uploads(ridge):
    return same_work(ridge), refused(ridge)


@pytest.fixture(scope="module")
def graded(uploads, ridge_zip, tmp_path_factory):
    folder = tmp_path_factory.mktemp("uploads") / "class"
    for name, content in (uploads[0] | {k: v[0] for k, v in uploads[1].items()}).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    (folder / "linked").mkdir()
    (folder / "linked/a.ipynb").symlink_to(folder / "clean.ipynb")
    return grade(ridge_zip, folder, out=folder.parent / "out")


def test_the_same_work_gets_the_same_score(uploads, graded, ridge):
    students = [student_of(file).replace("=", "'=") for file in uploads[0]]
    expected = ridge.points | {"plot_path": 0}
    assert [student for student in students if graded.scores(student) != expected] == []


def test_the_graded_file_is_named(graded):
    assert "with blank.zip/a.ipynb" in graded.results("with blank")["output"]
    assert "hw (2).ipynb was chosen over two.zip/hw.ipynb" in graded.results("two")["output"]


def test_a_refusal_gives_its_cause_and_what_to_upload(uploads, graded):
    causes = {student_of(file): cause for file, (_, cause) in uploads[1].items()}
    for student, cause in (causes | {"linked": "is a link"}).items():
        assert graded.rows[student]["status"] == "unreadable", student
        assert graded.rows[student]["total"] == "0"
        assert cause in graded.results(student)["output"]
        assert "Upload your saved" in graded.page(student)


SMALL = json.dumps({"cells": [{"cell_type": "code", "source": ["def ridge(): pass"]}]}).encode()
JSON = st.recursive(
    st.none() | st.integers() | st.sampled_from(["code", "markdown", "def ridge(): pass"]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(
            st.sampled_from(["cells", "cell_type", "source", "metadata", "worksheets", "fitgrade"]),
            inner,
        )
    ),
)


@st.composite
def damaged(draw):
    content = bytearray(draw(st.sampled_from([SMALL, zipped({"a.ipynb": SMALL, "b.py": "x"})])))
    for _ in range(draw(st.integers(1, 4))):
        content[draw(st.integers(0, len(content) - 1))] = draw(st.integers(0, 255))
    return bytes(content)


@settings(derandomize=True, deadline=None, max_examples=600, database=None)
@given(
    st.sampled_from(["a.ipynb", "a.zip", "a.py"]),
    st.binary() | damaged() | JSON.map(lambda value: json.dumps(value).encode()),
)
def test_any_bytes_give_work_or_a_refusal(ridge, tmp_path_factory, name, content):
    path = tmp_path_factory.getbasetemp() / "any-bytes"
    path.write_bytes(content)
    with suppress(Unreadable):
        work = find_work(read_upload([UploadItem(name, str(path))]), ridge.frozen)
        assert all(isinstance(cell.source, str) for cell in work.cells)
