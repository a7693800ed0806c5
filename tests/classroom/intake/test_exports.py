"""Each platform's export becomes one row per person, and a gradebook that spreadsheets can open."""

import csv
import re

import pytest
from support import fitgrade, grade, lay_out, read_csv, zipped

METADATA = """\
---
submission_1:
  :submitters:
  - :name: Zoë Exámple
    :sid: '00123'
    :email: zoe@example.edu
  - :name: Bo Sample
    :sid: 0070
    :email: bo@example.edu
  :created_at: 2026-01-31 21:03:57.297916000 Z
  :results:
    output: |
      \x1b[31mRunning
      ...
  :history:
  - :submitters:
    - :name: Former Partner
...
submission_2:
  :submitters:
  - :name: Ada Example
    :sid: '001'
    :email: ada1@example.edu
  :created_at: 2026-02-01 08:00:00.000000000 Z
...
---
submission_3:
  :created_at: 2026-02-01 09:00:00.000000000 Z
  :submitters:
  - :name: Ada Example
    :sid:
    :email: ada2@example.edu
submission_4:
  :submitters:
  - :name: No Files
    :sid: '004'
  :created_at: 2026-02-01 10:00:00.000000000 Z
submission_5:
  :submitters:
  - :name: Bo Sample
    :sid: 0070
    :email: bo@example.edu
  :created_at: 2026-01-30 10:00:00.000000000 Z
...
"""


@pytest.fixture(params=["zipped", "unpacked"])
def grade_export(request, ridge_zip, tmp_path):
    return lambda files: grade(
        ridge_zip, lay_out(files, tmp_path, request.param), out=tmp_path / "out"
    )


def columns(graded, *names):
    assert len(graded.rows) == len(read_csv(graded.out / "grades.csv"))
    return {student: tuple(row[n] for n in names) for student, row in graded.rows.items()}


def canvas_rows(graded):
    return list(csv.reader((graded.out / "canvas.csv").read_text("utf-8-sig").splitlines()))


def test_gradescope(grade_export, right, wrong):
    files = {
        "submission_metadata.yml": METADATA.replace("\n", "\r\n"),
        "submission_1/work/ridge.ipynb": right,
        "submission_2/ridge.ipynb": wrong,
        "submission_3/ridge.zip": zipped({"ridge.ipynb": right}),
        "submission_5/ridge.ipynb": wrong,
    }
    graded = grade_export({f"assignment_9_export/{name}": data for name, data in files.items()})
    assert "Gradescope export" in graded.stdout
    assert columns(graded, "total", "name", "id", "email") == {
        "Zoë Exámple": ("40", "Zoë Exámple", "00123", "zoe@example.edu"),
        "Bo Sample": ("40", "Bo Sample", "0070", "bo@example.edu"),
        "Ada Example (001)": ("39", "Ada Example", "001", "ada1@example.edu"),
        "Ada Example (ada2@example.edu)": ("40", "Ada Example", "", "ada2@example.edu"),
        "No Files": ("0", "No Files", "004", ""),
    }
    assert graded.rows["Bo Sample"]["submitted"].startswith("2026-01-31 21:03:57")
    assert graded.rows["No Files"]["status"] == "unreadable"
    assert ["Zoë Exámple", "", "00123", "zoe@example.edu", "", "40"] in canvas_rows(graded)
    assert "Zoë" not in graded.page("Bo Sample")


def test_canvas(grade_export, ridge, right, wrong):
    imports = ridge.solution(concept_radius="from helpers import concept_radius")
    graded = grade_export(
        {
            "exampleada_101_9001_ridge.ipynb": right,
            "exampleada_LATE_102_9002_ridge.ipynb": wrong,
            "de_la_peñazoë_0103_9003_hw_5_2_final.ipynb": right,
            "samplebo_104_999_ridge.ipynb": wrong,
            "samplebo_LATE_104_9005_ridge-1.ipynb": right,
            "samplecy_105_9006_ridge-2.ipynb": imports,
            "samplecy_105_9007_helpers-1.py": "concept_radius = 'a'",
            "samplecy_105_9008_notes.pdf": "%PDF",
            "sampledi_106_998_ridge.ipynb": wrong,
            "sampledi_106_9010_ridge.ipynb": right,
            "sampleed_107_text.html": "<html>See my email</html>",
            "by email.ipynb": wrong,
        }
    )
    assert "Canvas export" in graded.stdout
    assert columns(graded, "total", "id", "late") == {
        "exampleada (101)": ("40", "101", "no"),
        "exampleada (102)": ("39", "102", "yes"),
        "de_la_peñazoë": ("40", "0103", "no"),
        "samplebo": ("40", "104", "yes"),
        "samplecy": ("40", "105", "no"),
        "sampledi": ("40", "106", "no"),
        "sampleed": ("0", "107", "no"),
        "by email": ("39", "", ""),
    }
    assert canvas_rows(graded)[:6] == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Ridge regression"],
        ["Points Possible", "", "", "", "", "40"],
        ["by email", "", "", "", "", "39"],
        ["de_la_peñazoë", "0103", "", "", "", "40"],
        ["exampleada", "101", "", "", "", "40"],
        ["exampleada", "102", "", "", "", "39"],
    ]


def test_anonymous_canvas(grade_export, right, wrong):
    graded = grade_export(
        {
            "anon_aB3x9_9001_ridge.ipynb": right,
            "LATE_anon_Ab3X9_9002_ridge.ipynb": wrong,
            "anon_01234_9003_ridge.ipynb": right,
            "anon_01234_9004_notes.txt": "Notes",
        }
    )
    assert sorted(columns(graded, "id", "total", "late").values()) == [
        ("01234", "40", "no"),
        ("Ab3X9", "39", "yes"),
        ("aB3x9", "40", "no"),
    ]
    assert len({student.lower() for student in graded.rows}) == 3  # file names, on macOS too
    assert [row[1] for row in canvas_rows(graded)[2:]] == ["", "", ""]  # these are no user ids


def test_moodle(grade_export, ridge, right, wrong):
    imports = ridge.solution(concept_radius="from helpers import concept_radius")
    graded = grade_export(
        {
            ". Mono_103_assignsubmission_file/ridge.ipynb": right,
            "Ada Example_011_assignsubmission_file/ridge.ipynb": right,
            "Ada Example_12_assignsubmission_file_/ridge.ipynb": wrong,
            "Ada Example_12_assignsubmission_onlinetext_/onlinetext.html": "<html>Hi</html>",
            "Zoe\u0308 O'Sample_13_assignsubmission_file_hw_5_1_a.ipynb": imports,
            "Zoe\u0308 O'Sample_13_assignsubmission_file_helpers.py": "concept_radius = 'a'",
        }
    )
    assert "Moodle export" in graded.stdout
    assert columns(graded, "total", "name", "id") == {
        "Mono": ("40", ". Mono", "103"),
        "Ada Example (011)": ("40", "Ada Example", "011"),
        "Ada Example (12)": ("39", "Ada Example", "12"),
        "Zoë O'Sample": ("40", "Zoë O'Sample", "13"),
    }


def test_a_plain_folder_whose_names_look_like_formulas(grade_export, right, wrong):
    names = ["=1+1", "+2", "-3", "@SUM(4)", "a;=5", "Zoë", "007"]
    files = {f"{name}.ipynb": right for name in names} | {"bo/=hw.ipynb": wrong}
    graded = grade_export(files | {"__MACOSX/._Zoë.ipynb": "", ".DS_Store": ""})
    defused = ["'=1+1", "'+2", "'-3", "'@SUM(4)", "a;'=5", "Zoë", "007"]
    assert columns(graded, "total") == dict.fromkeys(defused, ("40",)) | {"bo": ("39",)}
    for table in graded.out.glob("*.csv"):
        assert table.read_bytes().startswith(b"\xef\xbb\xbf")
        assert not re.search(r'(?m)(^|[,;])"?[=+@-]', table.read_text("utf-8-sig")), table


def test_blackboard(grade_export, ridge, right, wrong):
    imports = ridge.solution(concept_radius="from my_helpers import concept_radius")
    first, second, other = (
        f"HW_5 Ridge_{who}_attempt_2027-02-0{day}-21-03-57"
        for who, day in (("a_ex", 1), ("a_ex", 2), ("bsam", 1))
    )
    graded = grade_export(
        {
            f"{first}.txt": "Name: Ada Example (a_ex)\nAssignment: HW_5 Ridge (late)",
            f"{first}_ridge.ipynb": wrong,
            f"{second}.txt": "Name: Ada Example (a_ex)\r\n",
            f"{second}_ridge_2.ipynb": imports,
            f"{second}_my_helpers.py": "concept_radius = 'a'",
            f"{other}_ridge.ipynb": wrong,
        }
    )
    assert columns(graded, "total", "id", "submitted") == {
        "Ada Example": ("40", "a_ex", "2027-02-02 21:03:57"),
        "bsam": ("39", "bsam", "2027-02-01 21:03:57"),
    }


def test_brightspace(grade_export, right, wrong):
    graded = grade_export(
        {
            "104001-170649 - Ada Example - Nov 26, 2025 1033 AM/ridge.ipynb": wrong,
            "104001-170649 - Ada Example - Nov 26, 2025 933 PM/ridge.ipynb": right,
            "104002-170649 - Bo Sample-Lee - Nov 3, 2025 1205 AM/ridge.ipynb": wrong,
            "index.html": "<html>",
        }
    )
    assert columns(graded, "total", "id", "submitted") == {
        "Ada Example": ("40", "104001", "2025-11-26 21:33:00"),
        "Bo Sample-Lee": ("39", "104002", "2025-11-03 00:05:00"),
    }


def test_one_students_zip_gets_one_row(ridge_zip, right, wrong, tmp_path):
    files = {"ridge (1).ipynb": right, "ridge.ipynb": wrong, "data_1_2_a.csv": "1"}
    (tmp_path / "ada.zip").write_bytes(zipped(files))
    graded = grade(ridge_zip, tmp_path / "ada.zip", out=tmp_path / "out")
    assert columns(graded, "total") == {"ada": ("40",)}


def test_damaged_metadata_is_refused(ridge_zip, tmp_path):
    export = lay_out({"submission_metadata.yml": "submission_1: [cut"}, tmp_path, "zipped")
    done = fitgrade("grade", ridge_zip, export, "--out", tmp_path / "out", expect=1)
    assert "submission_metadata.yml is damaged" in done.stderr
