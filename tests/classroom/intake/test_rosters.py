"""Class lists, in the forms that platforms and spreadsheets give them."""

from contextlib import closing

import pytest

from fitgrade.classroom.intake.arrivals import take_roster
from fitgrade.classroom.intake.rosters import read_roster
from fitgrade.classroom.record.record import Record


@pytest.mark.parametrize(
    "roster",
    [
        "Full Name,SID,Email,Role\nAda Example,1,ada@example.edu,Student\n"
        "Bo Sample,2,bo@example.edu,Student\nT A,,ta@example.edu,TA",
        "Class list;;\nFirst name;Last name;E-mail\n"
        "Ada;Example;ada@example.edu\nBo;Sample;bo@example.edu",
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


@pytest.mark.quick
@pytest.mark.parametrize(
    ("roster", "students"),
    [
        (",name,role\n0,Ada Example,Student\n1,Bo Sample,Student", ["Ada Example", "Bo Sample"]),
        ("name\nWei Li\nLi Wei", ["Li Wei", "Wei Li"]),
    ],
    ids=["an unnamed column", "one name in both orders"],
)
def test_a_roster_gives_one_row_each_however_often_it_is_passed(roster, students, tmp_path):
    (tmp_path / "roster.csv").write_text(roster)
    with closing(Record(tmp_path, "hw")) as record:
        for _ in range(2):
            take_roster(record, read_roster(tmp_path / "roster.csv"))
            assert [person.student for person in record.directory.labelled()] == students
