"""A policy applied to a class, where the downloads leave something open."""

import os
import zipfile

import pytest
from support import grade, read_csv, zipped

POLICY = "timezone: UTC\npenalty: 10% per day\ndue: 2027-02-01 12:00\n"
ADA = "Ada Example_7_assignsubmission_file/hw.ipynb"


def worksheet(time):
    return (
        "Identifier,Full name,Email address,Status,Grade,Maximum Grade,Grade can be changed,"
        "Last modified (submission),Last modified (grade),Feedback comments\n"
        f'Participant 7,Ada Example,ada@example.edu,Submitted,,20.00,Yes,"{time}",-,\n'
    )


def download(desk, folder, day, work):
    desk.save({f"{folder}/{ADA}": work})
    os.utime(desk.root / folder / ADA, (1_800_000_000 + 86_400 * day,) * 2)
    return folder


def other_zip(desk, name, old, new):
    with zipfile.ZipFile(desk.zip) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    assert old in files["tests/cases.json"]
    cases = files["tests/cases.json"].replace(old, new)
    (desk.root / name).write_bytes(zipped(files | {"tests/cases.json": cases}))
    return name


@pytest.mark.parametrize("again", [(), ("--roster", "sheet.csv")])
def test_a_new_moodle_upload_does_not_take_the_time_of_the_old_one(again, desk):
    desk.save({"policy.yaml": POLICY, "sheet.csv": worksheet("Monday, 1 February 2027, 9:00 AM")})
    first = download(desk, "a", 0, desk.work(rows=0))
    desk.grade(first, "--roster", "sheet.csv", "--policy", "policy.yaml")
    assert (
        "A fresh grading worksheet"
        in desk.grade(download(desk, "b", 2, desk.work()), *again).stdout
    )
    desk.save({"sheet.csv": worksheet("Wednesday, 3 February 2027, 9:00 AM")})
    assert "To review" not in desk.grade("--roster", "sheet.csv").stdout
    assert desk.table("total") == {"Ada Example": "4"}


def test_a_return_to_an_earlier_moodle_file_goes_to_a_person(desk):
    first = download(desk, "a", 0, desk.work())
    desk.grade(first)
    desk.grade(download(desk, "b", 1, desk.work(rows=0)))
    assert "To review" not in desk.grade(first).stdout
    for _ in range(2):
        assert "an earlier upload again" in desk.grade(download(desk, "c", 2, desk.work())).stdout
    assert desk.table("total") == {"Ada Example": "4"}
    assert "To review" not in desk.grade(f"c/{ADA}", "--student", "Ada Example").stdout
    assert desk.table("total") == {"Ada Example": "5"}


def test_an_earlier_submission_made_active_on_gradescope_goes_to_a_person(desk):
    for day, (folder, time, rows) in enumerate([("a", "12:00", 0), ("b", "09:00", 3)]):
        listing = f"{folder}/submission_metadata.yml"
        entry = f"submission_{rows}:\n  :submitters:\n  - :name: Ada\n    :email: ada@example.edu\n"
        desk.save({listing: f"{entry}  :created_at: 2027-02-01 {time}:00 Z\n"})
        desk.save({f"{folder}/submission_{rows}/hw.ipynb": desk.work(rows=rows)})
        os.utime(desk.root / listing, (1_800_000_000 + 86_400 * day,) * 2)
        assert ("an earlier upload again" in desk.grade(folder).stdout) == bool(day)
    assert desk.table("total") == {"Ada": "4"}


def test_a_canvas_group_goes_to_a_person(desk):
    roster = 'Student,ID,SIS User ID\n"Example, Ada",4801,1\n"O\'Sample, Zoë",4802,2\n'
    files = {
        "a/team_3_4801_9001_hw.ipynb": desk.work(),
        "a/osamplezoë_4802_9002_hw.ipynb": desk.work(),
    }
    desk.save(files | {"roster.csv": roster})
    printed = desk.grade("a", "--roster", "roster.csv").stdout
    assert printed.count("looks like a group") == printed.count("`team_3`") == 1


def test_a_policy_that_leaves_the_assignment_out_is_refused(desk):
    listed = "timezone: UTC\nassignments:\n  sprad: {due: 2027-02-01 12:00, penalty: 20%}\n"
    desk.save({"policy.yaml": listed, "a/ada.ipynb": desk.work()})
    assert "lists sprad, but not spread" in desk.refusal("a", "--policy", "policy.yaml")
    desk.save({"policy.yaml": listed + "  spread:\n"})
    desk.grade("a", "--policy", "policy.yaml")
    assert desk.table("total") == {"ada": "5"}


def test_slip_days_in_a_folder_elsewhere_are_named_and_then_counted(desk):
    policy = """\
timezone: UTC
penalty: 10% per day
slip_days: 1
assignments:
  first: {due: 2027-02-01 12:00, submitted: {ada: 2027-02-01 13:00}}
  spread: {due: 2027-03-01 12:00, submitted: {ada: 2027-03-01 13:00}}
"""
    desk.save({"policy.yaml": policy, "a/ada.ipynb": desk.work()})
    first = other_zip(desk, "first.zip", b'"id": "spread"', b'"id": "first"')
    grade(first, "a", "--policy", "policy.yaml", out=desk.root / "away/first", cwd=desk.root)
    assert "not counted yet: first." in desk.grade("a", "--policy", "policy.yaml").stdout
    printed = desk.run("gradebook", "away/first", desk.out, "--out", "term").stdout
    assert "ada, late penalty: 0 -> -0.5" in printed
    assert read_csv(desk.root / "term/gradebook.csv")[0]["spread"] == "4.5"
