"""Each assignment of the course, released and graded as an instructor would."""

import os
import re
import zipfile

import nbformat
import pytest
from support import IDS, grade, kit, otter_scores

from fitgrade import MODEL_ANSWERS_FILE
from fitgrade.release.bundle.assemble import notebook_bytes
from fitgrade.release.bundle.kernel import Kernel
from fitgrade.release.bundle.leaks import refuse_leaks
from fitgrade.release.bundle.otter_tests import test_files as otter_files
from fitgrade.release.bundle.otter_tests import visible_only
from fitgrade.release.verify.checks import verify

pytestmark = pytest.mark.parametrize("id", IDS)


def test_it_verifies_without_a_warning_under_several_seeds(id):
    own = kit(id)
    assert own.verification.errors + own.verification.warnings == []
    for seed in (1, 2):
        other = verify(own.authored, seed)
        assert other.errors == []
        assert otter_files(visible_only(other.frozen)) == otter_files(visible_only(own.frozen))


def test_every_alternative_and_mistake_is_graded_as_verified(id, tmp_path):
    """Each in a notebook of its own, through the sandbox and the zip's file format."""
    own = kit(id)
    reference = {name: name for name in own.points}
    for variant in own.authored.variants:
        notebook = own.sampler.notebook(reference | {variant.question: variant.name})
        nbformat.write(notebook, tmp_path / f"{variant.name}.ipynb")
    other = os.environ.get("FITGRADE_OTHER_RELEASE")  # made with another NumPy and BLAS
    zip_path = (
        f"{other}/instructor/{id}/autograder.zip" if other else own.write_zip(tmp_path / "a.zip")
    )
    graded = grade(zip_path, tmp_path, out=tmp_path / "out")
    rows = graded.rows
    for variant in own.authored.variants:
        is_full = float(rows[variant.name][variant.question]) == own.points[variant.question]
        assert is_full == (variant.hint is None), variant.name
        named = graded.mistakes(variant.name).get(variant.question)
        assert named == (variant.name if variant.hint else None)
        others = {q: s for q, s in graded.scores(variant.name).items() if q != variant.question}
        assert others.items() <= own.points.items(), variant.name


def test_stock_otter_agrees(id, released, tmp_path):
    own, dist = kit(id), released(id)
    zip_path = dist / f"instructor/{id}/autograder.zip"
    functions = [name for name in own.points if own.authored.mistakes(name)]
    mistaken = {name: own.authored.mistakes(name)[-1].name for name in functions[1::2]}
    nbformat.write(
        own.sampler.notebook({n: n for n in own.points} | mistaken), tmp_path / "partly.ipynb"
    )
    notebooks = [
        zip_path.with_name("solution.ipynb"),
        dist / f"student/{id}/{id}.ipynb",
        tmp_path / "partly.ipynb",
    ]
    graded = grade(zip_path, *notebooks, out=tmp_path / "out")
    by_cases = grade(
        own.write_zip(tmp_path / "a.zip", partial_credit=False), *notebooks, out=tmp_path / "cases"
    )
    for notebook in notebooks:
        otter = otter_scores(zip_path, notebook, tmp_path / "otter")
        assert otter == by_cases.scores(notebook.stem)
        for name, score in graded.scores(notebook.stem).items():
            is_carried = notebook.stem == "partly" and name not in mistaken
            assert (score == own.points[name]) == (otter[name] == own.points[name] or is_carried)
    assert graded.scores("solution") == own.points
    assert not any(graded.scores(id).values())
    assert 0 < sum(graded.scores("partly").values()) < sum(own.points.values())


def test_the_release_keeps_its_secrets(id, released):
    own, dist = kit(id), released(id)
    with zipfile.ZipFile(dist / f"instructor/{id}/autograder.zip") as archive:
        everything = b"\n".join(
            archive.read(name) for name in archive.namelist() if name != MODEL_ANSWERS_FILE
        ).decode()
    for name in own.points:
        assert own.authored.source.definitions[name].text not in everything
    tests = "".join(path.read_text() for path in (dist / f"student/{id}/tests").iterdir())
    assert not re.search(r'hidden=True|"hidden": true|"worth": \d', tests)
    assert re.search(r"hidden=True", everything) and re.search(r'"hidden": true', everything)


def test_it_gives_away_no_answer_of_another_assignment(id):
    own = kit(id)
    files = own.authored.template.files | {"notebook": notebook_bytes(own.stub)}
    for other in map(kit, IDS):
        refuse_leaks(other.authored, other.frozen, files)


def outputs(notebook):
    return [output for cell in notebook.cells for output in cell.get("outputs", [])]


def test_the_solution_notebook_passes_its_checks_and_draws_its_figures(id, released):
    shown = outputs(nbformat.read(released(id) / f"instructor/{id}/solution.ipynb", 4))
    assert sum("image/png" in output.get("data", {}) for output in shown) >= 5
    text = "".join(
        output.get("text", "") + output.get("data", {}).get("text/plain", "") for output in shown
    )
    checked = [q for q in kit(id).frozen.questions.values() if not q.kind.checks_form_only]
    assert text.count("visible checks passed. Points still hidden") == len(checked)
    assert not re.search("FAIL|run this cell again|Warning", text)


def test_the_blank_notebook_runs_from_top_to_bottom(id, released):
    folder = released(id) / "student" / id
    notebook = nbformat.read(folder / f"{id}.ipynb", 4)
    files = {str(p.relative_to(folder)): p.read_bytes() for p in folder.rglob("*") if p.is_file()}
    with Kernel() as kernel:
        kernel.run(notebook, files)
    printed = [output for output in outputs(notebook) if output.output_type == "stream"]
    assert any(re.fullmatch(r"Finish .*, then run this cell again\.\n", o.text) for o in printed)
    assert [output.text for output in printed if output.name == "stderr"] == []
