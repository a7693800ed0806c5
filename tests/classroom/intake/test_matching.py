"""Whose an upload is, where the ids and names that come with it disagree."""

from contextlib import closing

import pytest

from fitgrade.classroom.intake.file_owners import fitting_people
from fitgrade.classroom.intake.matching import match_people
from fitgrade.classroom.record.directory import Directory
from fitgrade.classroom.record.people import Person
from fitgrade.classroom.record.record import Record

pytestmark = pytest.mark.quick


def student(name, sis, email, on_roster=True):
    return Person(name, name, {"sis": sis, "email": email}, on_roster=on_roster)


@pytest.mark.parametrize("roster_first", [True, False])
@pytest.mark.parametrize(
    ("typed_id", "email"),
    [("124", "ada@example.edu"), ("999", "ada@example.edu"), ("123", "ada@example.org")],
    ids=["a classmate's id", "nobody's id", "another email"],
)
def test_an_id_typed_into_gradescope_yields_to_the_email(typed_id, email, roster_first, tmp_path):
    with closing(Record(tmp_path, "hw")) as record:

        def take_roster():
            ada = student("Ada Example", "123", "ada@example.edu")
            match_people(record, [student("Bo Sample", "124", "bo@example.edu"), ada])

        if roster_first:
            take_roster()
        (uploader,) = match_people(
            record, [student("Ada Example", typed_id, email, on_roster=False)]
        )
        if not roster_first:
            take_roster()
        assert record.directory.find("123").key == uploader.key
        assert (uploader.name, uploader.on_roster) == ("Ada Example", True)
        assert record.directory.find("124").name == "Bo Sample"
        assert len(record.directory.people) == 2


@pytest.mark.parametrize(
    ("file", "logins", "is_certain"),
    [
        ("hw3_amy_chen", ["achen", "chen"], False),
        ("hw3_bo_chen", ["chen"], True),
        ("hw3_chen", ["chen"], True),
    ],
)
def test_a_surname_that_is_a_classmates_login_leaves_a_doubt(file, logins, is_certain):
    directory = Directory(
        Person(name, name, {"login": login}, on_roster=True, key=key)
        for key, name, login in ((1, "Amy Chen", "achen"), (2, "Bo Chen", "chen"))
    )
    found, certain = fitting_people(file, directory, "hw", has_roster=True)
    assert (sorted(person.ids["login"] for person in found), certain) == (logins, is_certain)
