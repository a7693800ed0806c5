"""Rosters, late policies, the files for an LMS, and the gradebook of a term."""

import zipfile

import pytest
from support import grade, read_csv, zipped

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz (7),Spread (55),Current Score
,,,,,Manual Posting,,
    Points Possible,,,,,10.00,100.00,(read only)
"Example, Ada",101,00123,ada@example.edu,A,9,,90
"Sample, Bo",102,124,bo@example.edu,A,9,,90
"Sample, Cy",103,125,cy@example.edu,B,9,,90
"Sample, Di",104,126,di@example.edu,B,9,,90
"Student, Test",999,,abc,A,,,
"""
WORKSHEET = """\
ID,Name,E-Mail,Status,Gruppe,Bewertung,Bestwertung,Änderbar,Abgabe,Bewertet,Kommentar
Teilnehmer/in7,Ada Example,ada@example.edu,Abgegeben,Team_A,,"10,00",Ja,-,-,
Teilnehmer/in8,Bo Sample,bo@example.edu,Abgegeben,Team_A,,"10,00",Ja,-,-,
Teilnehmer/in9,Cy Sample,cy@example.edu,Abgegeben,Standard-Gruppe,,"10,00",Ja,-,-,
Teilnehmer/in10,Di Sample,di@example.edu,Keine Abgabe,Team B,,"10,00",Ja,-,-,
"""


def gradescope(desk, folder, times):
    entries = [
        f"submission_{n}:\n  :submitters:\n  - :name: {who}\n    :email: {who}@example.edu\n  "
        f":created_at: {time} Z\n"
        for n, (who, time) in enumerate(times.items())
    ]
    desk.save({f"{folder}/submission_metadata.yml": "".join(entries)})
    desk.save({f"{folder}/submission_{n}/hw.ipynb": desk.work() for n in range(len(times))})


def test_canvas_from_roster_to_feedback(desk):
    files = ["exampleada_101_9001_hw", "samplebo_LATE_102_9002_hw", "visitor_555_9003_hw"]
    desk.save({f"a/{name}.ipynb": desk.work() for name in files} | {"roster.csv": CANVAS})
    desk.save({"policy.yaml": "due: 2027-02-01 23:59 UTC\npenalty: 10% per day\nexcused: [126]"})
    graded = desk.grade("a", "--roster", "roster.csv", "--policy", "policy.yaml")
    assert desk.table("status", "total", "raw total", "late penalty") == {
        "Example, Ada": "graded 5 5 -",
        "Sample, Bo": "graded 4.5 5 -0.5",
        "Sample, Cy": "missing 0 0 -",
        "Sample, Di": "excused - 0 -",
        "visitor": "graded 5 5 -",
    }
    assert (
        "visitor: This upload matches nobody" in graded.stdout and "gives no time" in graded.stdout
    )
    sent = {row["ID"]: row["Spread (55)"] for row in read_csv(desk.out / "canvas.csv")}
    assert sent == {"": "100", "101": "25", "102": "22.5", "104": "EX", "555": "25"}
    with zipfile.ZipFile(desk.out / "canvas_feedback.zip") as archive:
        assert b"Sample, Bo" in archive.read("samplebo_102_9002_feedback.html")

    desk.save(
        {
            "policy.yaml": "timezone: UTC\ndue: 2027-02-01 23:59\npenalty: 10% per "
            "day\nsubmitted:\n  bo@example.edu: 2027-02-03 12:00"
        }
    )
    assert "gives no time" not in desk.grade().stdout
    assert desk.table("total")["Sample, Bo"] == "4"


@pytest.mark.parametrize("roster_first", [True, False])
def test_moodle_teams_in_any_language(roster_first, desk):
    # The team's number is also a participant's.
    desk.save({"a/Team A_9_assignsubmission_file/hw.ipynb": desk.work(), "sheet.csv": WORKSHEET})
    if not roster_first:
        desk.grade("a")
    desk.save({"a/Standard-Gruppe_assignsubmission_file/hw.ipynb": desk.work(rows=0)})
    desk.grade("a", "--roster", "sheet.csv")
    assert desk.table("total") == {
        "Ada Example": "5",
        "Bo Sample": "5",
        "Cy Sample": "4",
        "Di Sample": "0",
    }
    sent = {row["ID"][13:]: row["Bewertung"] for row in read_csv(desk.out / "moodle.csv")}
    assert sent == {"7": "2,50", "8": "2,50", "9": "2,00"}
    names = zipfile.ZipFile(desk.out / "moodle_feedback.zip").namelist()
    assert names[1:] == [
        f"{who}_assignsubmission_file/feedback.html" for who in ("Bo Sample_8", "Cy Sample_9")
    ]


@pytest.mark.parametrize(
    "roster",
    [
        "Full Name,SID,Email,Role\nAda Example,1,ada@example.edu,Student\nBo "
        "Sample,2,bo@example.edu,Student\nT A,,ta@example.edu,TA",
        "Class list;;\nFirst name;Last "
        "name;E-mail\nAda;Example;ada@example.edu\nBo;Sample;bo@example.edu",
        "name\nAda Example\nBo Sample",
    ],
)
def test_a_roster_that_comes_later_finds_the_files(roster, desk):
    desk.save(
        {
            "a/hw3_example_ada.ipynb": desk.work(),
            "a/who.ipynb": desk.work(rows=0),
            "roster.csv": roster,
        }
    )
    desk.grade("a")
    assert "who: This upload matches nobody" in desk.grade("--roster", "roster.csv").stdout
    assert "not on the roster" in desk.refusal("a/who.ipynb", "--student", "Bob Sample")
    desk.grade("a/who.ipynb", "--student", "Bo Sample")
    desk.grade("a")
    assert desk.table("total") == {"Ada Example": "5", "Bo Sample": "4"}


def test_an_id_that_a_spreadsheet_rounded_is_refused(desk):
    desk.save({"a/ada.ipynb": desk.work(), "roster.csv": "name,id\nAda,1.23457E+11"})
    assert "line 2" in desk.refusal("a", "--roster", "roster.csv")


def test_a_term_with_slip_days_weights_and_a_dropped_score(desk):
    policy = """\
timezone: UTC
penalty: 10% per day
slip_days: 2
drop_lowest: 1
assignments:
  one: {due: 2027-02-01 12:00, weight: 1}
  two: {due: 2027-03-01 12:00, weight: 1, extensions: {bo: 5 days}}
  three: {due: 2027-04-01 12:00, weight: 2, excused: [bo]}
"""
    times = {
        "one": {
            "ada": "2027-02-02 11:00:00",
            "bo": "2027-02-01 11:00:00",
            "cy": "2027-02-01 11:00:00",
        },
        "two": {"ada": "2027-03-04 11:00:00", "bo": "2027-03-04 11:00:00"},
        "three": {"ada": "2027-04-02 11:00:00"},
    }
    desk.save({"policy.yaml": policy})
    with zipfile.ZipFile(desk.zip) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    for id in ("two", "one", "three"):
        cases = files["tests/cases.json"].replace(b'"id": "spread"', b'"id": "%b"' % id.encode())
        (desk.root / f"{id}.zip").write_bytes(zipped(files | {"tests/cases.json": cases}))
        gradescope(desk, id, times[id])
        grade(
            f"{id}.zip", id, "--policy", "policy.yaml", out=desk.root / "grades" / id, cwd=desk.root
        )
    done = desk.run("gradebook", *(desk.root / "grades").iterdir(), "--out", "term")
    names = ("one", "two", "three", "percent", "dropped", "slip days", "missing")
    assert {
        row["student"]: [row[name] for name in names]
        for row in read_csv(desk.root / "term/gradebook.csv")
    } == {
        "ada": ["5", "4", "4.5", "23.33", "two", "2", ""],
        "bo": ["5", "5", "EX", "25", "one", "0", ""],
        "cy": ["5", "0", "0", "12.5", "three", "0", "two three"],
    }
    assert "Falling behind: cy (missing two, three" in done.stdout
    assert read_csv(desk.root / "grades/two/canvas.csv")[1]["Spread"] == "4"
