"""The pandas lab of the docs, and the students who take it."""

import copy
import zipfile

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell
from support import Kit, files_in_the_docs, fitgrade, grade, read_csv, write_files

from fitgrade.release.bundle.solution import with_writings
from fitgrade.runtime.judging.writings import writings_in
from fitgrade.runtime.source.notebooks import read_notebook

FULL = {"weighed": 2, "mean_mass": 2, "split": 2, "resampled_mean": 1}
TYPED_IN = 'mean_mass = pd.Series({"finch": 71.75 / 3, "robin": 52.75 / 3, "wren": 10.125})'
# Each student's answers, the scores that are not full, and the mistake that is named.
STUDENTS = {
    "right": ({}, {}, ""),
    "another_way": (
        {
            "weighed": "weighed = birds[birds.mass > 0].sort_values('mass', ignore_index=True)",
            "split": "def split(table):\n    a = table.sample(frac=0.5)\n"
            "    return a, table.drop(a.index)",
            "resampled_mean": "def resampled_mean(masses, rng):\n"
            "    return sum(masses[int(rng.random() * len(masses))] for _ in masses) / len(masses)",
        },
        {},
        "",
    ),
    "reuses_names": (
        {"after": ["weighed.drop(columns='site', inplace=True)", "mean_mass = 3"]},
        {},
        "",
    ),
    "no_dropna": (
        {"weighed": "weighed = birds.sort_values('mass')"},
        {"weighed": 1.1},
        "missing_values_kept",
    ),
    "unsorted": ({"weighed": "weighed = birds.dropna()"}, {"weighed": 1.4}, "unsorted"),
    "joined": (
        {"weighed": "weighed = birds.dropna().sort_values('mass').merge(birds[['site']])"},
        {"weighed": 1},
        "rows_duplicated",
    ),
    "carried": ({"weighed": "weighed = birds.head(4)"}, {"weighed": 0}, ""),
    "frame": (
        {"mean_mass": "mean_mass = weighed.groupby('species')[['mass']].mean()"},
        {"mean_mass": 1.5},
        "frame_for_series",
    ),
    "sum": (
        {"mean_mass": "mean_mass = birds.groupby('species').mass.sum()"},
        {"mean_mass": 1},
        "takes_the_sum",
    ),
    "typed": ({"mean_mass": TYPED_IN}, {"mean_mass": 0}, "typed_in"),
    "uneven": (
        {"split": "def split(table):\n    return table[:1], table[1:]"},
        {"split": 0},
        "terms_not_met",
    ),
    "no_replacement": (
        {
            "resampled_mean": "def resampled_mean(masses, rng):\n"
            "    return rng.permutation(masses).mean()"
        },
        {"resampled_mean": 0},
        "",
    ),
}


def rewritten(notebook, change):
    """The notebook, with other cells in the place of the written question's prompt and answer."""
    notebook = copy.deepcopy(notebook)
    at = next(i for i, cell in enumerate(notebook.cells) if cell.id == "answer-which_site")
    notebook.cells[at - 1 : at + 1] = change(notebook.cells[at - 1].source)
    return notebook


WRITINGS = {
    "over_the_prompt": lambda prompt: [new_markdown_cell("One.\n\nTwo.")],
    "in_the_prompt": lambda prompt: [new_markdown_cell(f"{prompt} One.\n\nTwo.")],
    "reworded": lambda prompt: [
        new_markdown_cell(f"{prompt.replace('Does', 'Did')}\n\nOne.\n\nTwo.")
    ],
    "several_cells": lambda prompt: [
        *map(new_markdown_cell, (prompt, "*Write your answer here.*\nOne.")),
        nbformat.v4.new_raw_cell("Two."),
        new_code_cell(""),
    ],
}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    files = files_in_the_docs("labs.md") | {"assignments/course.yaml": "seed: 1"}
    root = write_files(tmp_path_factory.mktemp("lab"), files)
    fitgrade("release", cwd=root)
    return root


@pytest.fixture(scope="module")
def graded(course):
    lab, uploads = Kit("birds", course), course / "class"
    uploads.mkdir()
    notebooks = {name: lab.notebook(**cells) for name, (cells, _, _) in STUDENTS.items()}
    notebooks["right"] = with_writings(notebooks["right"], {"which_site": "One.\n\nTwo."})
    notebooks |= {name: rewritten(lab.notebook(), change) for name, change in WRITINGS.items()}
    steps = ["weighed = birds.dropna()", "weighed = weighed.sort_values('mass')"]
    notebooks["no_checks"] = lab.notebook(weighed=steps[0], after=["weighed = 0"])
    for cell in notebooks["no_checks"].cells:
        cell.source = cell.source.replace('grader.check("weighed")', steps[1])
    for name, notebook in notebooks.items():
        nbformat.write(notebook, uploads / f"{name}.ipynb")
    return grade(course / "dist/instructor/birds/autograder.zip", uploads, out=course / "grades")


@pytest.mark.parametrize("name", STUDENTS)
def test_each_student_gets_their_marks_and_their_mistake(graded, name):
    _, lost, mistake = STUDENTS[name]
    assert {question: float(graded.rows[name][question]) for question in FULL} == FULL | lost
    assert mistake in (*graded.mistakes(name).values(), "")


def test_without_its_check_a_variable_is_judged_once_the_work_on_it_ends(graded):
    assert graded.rows["no_checks"]["weighed"] == "2"


@pytest.mark.parametrize("name", ["right", *WRITINGS])
def test_a_written_answer_is_found_whole(graded, name):
    assert '"auto"><p>One.</p>\n<p>Two.</p>\n</div>' in graded.page(name)


def test_an_unmarked_answer_is_pending_until_it_is_marked(graded):
    row = graded.rows["sum"]
    assert (row["status"], row["total"], row["which_site"]) == ("pending", "", "")
    assert len(read_csv(graded.out / "canvas.csv")) == 1
    fitgrade("override", graded.out, "sum", "which_site", "2.5", "--reason", "Nearly.")
    assert (graded.rows["sum"]["status"], graded.rows["sum"]["total"]) == ("graded", "8.5")
    assert [row["Birds"] for row in read_csv(graded.out / "canvas.csv")] == ["10", "8.5"]
    assert "Nearly." in graded.page("sum")


def test_students_get_no_key_judge_or_redrawn_data(course):
    given = (course / "dist/student/birds/tests/cases.json").read_text()
    with zipfile.ZipFile(course / "dist/instructor/birds/autograder.zip") as archive:
        kept = archive.read("tests/cases.json").decode()
    for secret in ("Use each row once", "more finches", "'robin'", "c3BlY2llcyxzaXRl"):
        assert secret in kept
        assert secret not in given


def test_a_figure_in_a_written_answer_is_kept(course):
    lab, figure = Kit("birds", course), {"image/png": "QUJD", "text/html": "<b>Not kept</b>"}
    drawing = new_code_cell(
        "birds.plot()", outputs=[nbformat.v4.new_output("display_data", figure)]
    )
    saved = rewritten(lab.notebook(), lambda prompt: [new_markdown_cell(prompt), drawing])
    notebook = read_notebook(nbformat.writes(saved).encode())
    writing = writings_in(notebook, lab.frozen)["which_site"]
    assert writing.pictures == ("data:image/png;base64,QUJD",)
    assert "Not kept" not in repr(notebook.saved_cells)
