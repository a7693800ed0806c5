"""From an LMS's roster and download to the grades and feedback that it takes back."""

import zipfile

import pytest
from support import read_csv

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

    policy = "timezone: UTC\ndue: 2027-02-01 23:59\npenalty: 10% per day\n"
    desk.save({"policy.yaml": f"{policy}submitted:\n  bo@example.edu: 2027-02-03 12:00"})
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
