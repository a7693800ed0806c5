"""Runs on one grading folder add up, and never lose or mix up a person."""

import os
import re
import subprocess

import pytest
from support import read_csv

HEADER = "student,question,score,reason\n"


def test_a_late_namesake_is_another_person(desk):
    desk.save(
        {"a/smithjohn_101_9001_hw.ipynb": desk.work(rows=0), "a/lee_102_9002_hw.ipynb": desk.work()}
    )
    desk.save({"grades/spread/overrides.csv": HEADER + "smithjohn,rows,0.5,Close"})
    desk.grade("a")
    desk.save({"b/smithjohn_LATE_777_9003_hw.ipynb": desk.work(rows=0)})
    graded = desk.grade("b")
    assert desk.table("total", "late") == {
        "lee": "5 no",
        "smithjohn (101)": "4.5 no",
        "smithjohn (777)": "4 yes",
    }
    assert "Close" not in graded.page("smithjohn (777)")
    assert not (desk.out / "feedback/smithjohn.html").exists()
    assert "could be" in desk.run("override", desk.out, "smithjohn", "rows", 1, expect=1).stderr


def test_a_file_name_that_says_nothing_needs_a_student(desk):
    desk.save({"ada/hw.ipynb": desk.work(), "bob/hw.ipynb": desk.work(rows=0)})
    desk.grade("ada/hw.ipynb")
    assert "--student" in desk.refusal("bob/hw.ipynb")
    desk.grade("bob/hw.ipynb", "--student", "Bob")
    desk.grade("ada/hw.ipynb", "--student", "Ada")
    assert desk.table("total") == {"Ada": "5", "Bob": "4"}


@pytest.mark.parametrize("name", ["exampleada", "Ada Example", "spread_ada-example", "48211"])
def test_a_repaired_file_keeps_its_ids_and_outlasts_the_export(name, desk):
    desk.save(
        {"a/exampleada_LATE_48211_9001_hw.ipynb": "{", "a/lee_102_9002_hw.ipynb": desk.work()}
    )
    desk.save({f"mail/{name}.ipynb": desk.work(), "older/exampleada_48211_8000_hw.ipynb": "["})
    for path in ("a", f"mail/{name}.ipynb", "a", "older"):
        desk.grade(path)
    assert desk.table("total", "id", "late") == {"exampleada": "5 48211 yes", "lee": "5 102 no"}
    assert read_csv(desk.out / "canvas.csv")[1]["ID"] == "48211"


def test_a_name_that_only_holds_anothers_is_refused(desk):
    desk.save({"a/leeann_101_9001_hw.ipynb": desk.work(), "Mary Ann Lee.ipynb": desk.work(rows=0)})
    desk.grade("a")
    assert "leeann" in desk.refusal("Mary Ann Lee.ipynb")
    assert desk.table("total") == {"leeann": "5"}


def test_an_old_export_does_not_displace_a_newer(desk):
    desk.save({"new/lee_102_9002_hw.ipynb": desk.work(), "old/lee_102_9001_hw.ipynb": "{"})
    desk.grade("new")
    desk.grade("old")
    assert desk.table("total") == {"lee": "5"}


def test_overrides_add_up_and_an_old_file_undoes_nothing(desk):
    desk.save({"a/ada.ipynb": desk.work(), "a/bo.ipynb": desk.work()})
    desk.save(
        {
            "mon.csv": HEADER + "ada,rows,0,\nbo,rows,0,",
            "tue.csv": HEADER + "bo,rows,0.5,\nbo,centre,1,",
        }
    )
    for file in ("mon.csv", "tue.csv", "mon.csv"):
        desk.grade("a", "--overrides", file)
    assert desk.table("total") == {"ada": "4", "bo": "1.5"}


def test_namesakes_in_two_folders_keep_their_own_marks(desk):
    desk.save({"A/wang.ipynb": desk.work(), "B/wang.ipynb": desk.work(rows=0), "C/wang.ipynb": "{"})
    desk.grade("A", "B")
    desk.run("override", desk.out, "wang (A)", "centre", 1)
    for arguments in (("B", "A"), ("B",)):
        desk.grade(*arguments)
        assert desk.table("total") == {"wang (A)": "2", "wang (B)": "4"}
    assert "wang (A) or wang (B)" in desk.refusal("C")


def test_a_second_folder_with_the_same_name_is_asked_about(desk):
    desk.save({"A/wang.ipynb": desk.work(rows=0), "B/wang.ipynb": desk.work()})
    desk.grade("A")
    assert "--same-people" in desk.refusal("B")
    desk.grade("B", "--same-people")
    desk.grade("A")
    assert desk.table("total") == {"wang": "5"}


def test_an_override_belongs_to_its_answer(desk):
    desk.save({"a/ada.ipynb": desk.work(centre="x", rows=0)})
    desk.save({"grades/spread/overrides.csv": HEADER + "ada,centre,2,Half\nada,rows,0.5,Close"})
    desk.grade("a")
    desk.save({"a/ada.ipynb": desk.work(rows="0  # unchanged")})
    graded = desk.grade("a")
    assert desk.table("centre", "rows") == {"ada": "4 0.5"}
    assert "centre to 2 is set aside" in graded.stdout and "Half" not in graded.page("ada")
    (change,) = read_csv(desk.out / "history.csv")
    assert (change["before"], change["after"]) == ("2", "4") and "set aside" in change["why"]
    assert "centre 2 -> 4" in desk.run("history", desk.out, "ada").stdout


def test_everyone_gets_a_bad_questions_points_and_one_gets_extra(desk):
    desk.save(
        {
            "a/ada.ipynb": desk.work(rows=0),
            "a/bo.ipynb": desk.work(),
            "late/cy.ipynb": desk.work(rows=0),
        }
    )
    desk.grade("a")
    desk.run("override", desk.out, "*", "rows", "full", "--reason", "It was unclear")
    desk.run("override", desk.out, "bo", "extra credit", "1.5")
    graded = desk.grade("late")
    assert desk.table("total", "raw total") == {"ada": "5 5", "bo": "6.5 5", "cy": "5 5"}
    assert "It was unclear" in graded.page("cy") and graded.results("bo")["score"] == 6.5


def test_removing_a_person_erases_them(desk):
    desk.save(
        {
            "a/quixote_101_9001_hw.ipynb": desk.work(centre="x + 31337"),
            "a/lee_102_9002_hw.ipynb": desk.work(),
        }
    )
    desk.grade("a")
    desk.run("override", desk.out, "quixote", "rows", 0, "--reason", "windmills")
    desk.run("remove", desk.out, "101")
    assert desk.table("total") == {"lee": "5"}
    for path in desk.out.rglob("*"):
        content = path.read_bytes() if path.is_file() else b""
        assert not re.search(b"quixote|31337|windmills", os.fsencode(path.name) + content), path


def test_removing_an_upload_lets_the_earlier_count(desk):
    desk.save({"a/ada.ipynb": desk.work(), "wrong.ipynb": desk.work(rows=0)})
    desk.grade("a")
    desk.grade("wrong.ipynb", "--student", "ada")
    history = desk.run("history", desk.out, "ada").stdout
    number = re.search(r"Upload (\d+), which counts", history)[1]
    desk.run("remove", desk.out, "ada", "--upload", number)
    assert desk.table("total") == {"ada": "5"}


def test_git_ignores_a_grading_folder(desk):
    desk.save({"a/lee_102_9002_hw.ipynb": desk.work()})
    desk.grade("a")
    subprocess.run(["git", "init", "-q"], cwd=desk.root, check=True)
    listed = subprocess.check_output(
        ["git", "status", "-suall", "grades"], cwd=desk.root, text=True
    )
    assert listed == "?? grades/spread/.gitignore\n"
