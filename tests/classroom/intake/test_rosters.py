"""Class lists, in the forms that platforms and spreadsheets give them."""

import pytest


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
