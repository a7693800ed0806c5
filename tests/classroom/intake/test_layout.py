"""Which files of a folder or a zip are one student's, and when that is refused as unclear."""

import pytest
from support import lay_out, zipped

from fitgrade.classroom.intake.layout import Layouts
from fitgrade.classroom.record.directory import Directory
from fitgrade.release.bundle.assemble import notebook_bytes
from fitgrade.runtime.errors import FitgradeError

pytestmark = pytest.mark.quick


def students_in(path, ridge, is_class=False):
    source = Layouts(ridge.frozen, Directory(), None, (), is_class).read(path)
    return sorted(s.people[0].id if s.people else s.name for s in source.submissions)


@pytest.mark.parametrize(
    "stems",
    [
        ["hw_2026_01_ada", "hw_2026_01_bo"],
        ["hw_5_1001_ada", "hw_5_1002_bo"],
        ["ada_2026_10_hw", "bo_2026_11_hw"],
        ["ada_12345_2026_hw", "bo_12346_2026_hw"],
        ["ada_10_31_2026", "bo_11_01_2026"],
        ["ada_2025_12_31", "bo_2026_01_01"],
        ["ada_2026_01_31"],
        ["Ada_101_9001_hw", "Bo_102_9002_hw"],
        ["ada_101_9001_hw", "bo", "cy"],
        ["101_9001_hw", "102_9002_hw"],
        ["ada_20270101_120501_hw", "bo_20270102_130502_hw"],
    ],
    ids=lambda stems: stems[0],
)
def test_digits_and_underscores_do_not_make_an_export(stems, ridge, tmp_path):
    folder = lay_out({f"{stem}.ipynb": "" for stem in stems}, tmp_path, "unpacked")
    assert students_in(folder, ridge) == stems


LAYOUTS = {
    "a folder each": (["hw/ada/ridge.ipynb", "hw/bo/ridge.ipynb"], ["ada", "bo"]),
    "nested beside a sheet": (
        ["Ridge/Submissions/ada/r.ipynb", "Ridge/Submissions/bo/r.ipynb", "Ridge/marks.xlsx"],
        ["ada", "bo"],
    ),
    "many numbered copies": (
        [f"all/hw ({n}).ipynb" for n in range(9)],
        [f"hw ({n})" for n in range(9)],
    ),
    "only a download": (
        ["all/ada_101_9001_a.ipynb", "all/bo_102_9002_a.ipynb", "x.csv"],
        ["101", "102"],
    ),
    "sections": (["secA/ada.ipynb", "secA/bo.ipynb", "secB/cy.ipynb", "secB/di.ipynb"], None),
    "a folder of late work": (["ada.ipynb", "late/bo.ipynb", "late/cy.ipynb"], None),
    "two and the template": (["all/ada.ipynb", "all/bo.ipynb", "all/blank.ipynb"], None),
    "work and scratch": (["hw/ridge_ada.ipynb", "hw/scratch.ipynb"], None),
    "words decide nothing": (["hw/hw.ipynb", "hw/hw-final.ipynb"], None),
    "scripts": (["all/ada.py", "all/bo.py"], None),
    "numbered copies": (["ada/hw.ipynb", "ada/hw (1).ipynb"], 1),
    "a helper": (["ada/mine.ipynb", "ada/answers.py", "ada/.ipynb_checkpoints/mine.ipynb"], 1),
    "other notebooks": (["ada/week5/mine.ipynb", "ada/week6/other.ipynb", "ada/blank.ipynb"], 1),
    "a release's folder": (
        ["mine.ipynb", "figures.py", "tests/ridge.py", "fitgrade/__init__.py"],
        1,
    ),
}


@pytest.mark.parametrize("form", ["zipped", "unpacked"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_layout_gives_its_students_or_a_refusal(layout, form, ridge, right, tmp_path):
    def content(name):
        if name.endswith(".py"):
            return "concept_radius = 'a'"
        if "blank" in name:
            return notebook_bytes(ridge.stub)
        return '{"nbformat": 4, "cells": []}' if "other" in name else right

    names, students = LAYOUTS[layout]
    path = lay_out({name: content(name) for name in names}, tmp_path, form)
    if students is None:
        with pytest.raises(FitgradeError, match=r"(?s)holds several answers.*--class.*--student"):
            students_in(path, ridge)
    else:
        found = students_in(path, ridge)
        assert (len(found) if students == 1 else found) == students


def test_a_zip_can_be_stated_to_be_a_class(ridge, right, tmp_path):
    path = lay_out({"hw/ada.ipynb": right, "hw/bo.ipynb": right}, tmp_path, "zipped")
    assert students_in(path, ridge, is_class=True) == ["ada", "bo"]


def test_a_folder_that_holds_only_a_download(ridge, right, tmp_path):
    download = zipped({"ada_101_9001_a.ipynb": right, "team_1_48211_9002_a.ipynb": right})
    assert students_in(lay_out({"submissions.zip": download}, tmp_path, "unpacked"), ridge) == [
        "101",
        "48211",
    ]


def test_many_zips_with_one_number_are_no_canvas_download(ridge, tmp_path):
    files = {f"hw_2_{1000 + n}_s{n}.zip": "" for n in range(30)}
    assert len(students_in(lay_out(files, tmp_path, "unpacked"), ridge)) == 30
