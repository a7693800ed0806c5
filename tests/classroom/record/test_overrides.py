"""Scores set by hand reach every output."""

import pytest
from support import fitgrade, grade, read_csv

HEADER = "student,question,score,reason\n"


def test_overrides_reach_every_output_and_survive_reruns(ridge, ridge_zip, tmp_path):
    uploads, out, mine = tmp_path / "uploads", tmp_path / "out", tmp_path / "mine.csv"
    uploads.mkdir()
    (uploads / "ada.ipynb").write_bytes(ridge.solution())
    (uploads / "bo.ipynb").write_bytes(ridge.solution(ridge_path=""))
    (uploads / "cy.pdf").write_text("%PDF")
    grade(ridge_zip, uploads, out=out)
    rows = (
        "ada,ridge_path,1,Copied <b>\nbo,ridge_path,3.5,Shown in person\ncy,ridge_path,3,On paper"
    )
    mine.write_text(HEADER + rows)
    graded = grade(ridge_zip, uploads, "--overrides", mine, out=out)
    assert "Unchanged since the last run: 3" in graded.stdout
    assert [row["after"] for row in read_csv(out / "changes.csv")] == ["1", "3.5", "3"]

    mine.unlink()
    new_zip = ridge.write_zip(tmp_path / "new/autograder.zip", hidden_results="visible")
    graded = grade(new_zip, uploads, out=out)
    canvas = {row["Student"]: row["Ridge regression"] for row in read_csv(out / "canvas.csv")}
    report = (out / "report.html").read_text("utf-8")
    for student, score, total, reason in (
        ("ada", 1, 37, "Copied &lt;b&gt;"),
        ("bo", 3.5, 39.5, "Shown in person"),
        ("cy", 3, 3, "On paper"),
    ):
        results = graded.results(student)
        assert graded.scores(student)["ridge_path"] == score
        assert float(graded.rows[student]["total"]) == float(canvas[student]) == total
        assert results["score"] == total == pytest.approx(sum(t["score"] for t in results["tests"]))
        assert all(0 <= test["score"] <= test["max_score"] for test in results["tests"])
        assert f"<b>{total}</b> of 40" in graded.page(student)
        assert reason in graded.page(student) and reason in report
    assert "<b>38.2</b> mean" in report
    means = {row["question"]: row["mean"] for row in read_csv(out / "questions.csv")}
    assert means["ridge_path"] == "2.25"  # of the uploads that could be read

    (out / "overrides.csv").write_text(HEADER + "nobody,ridge,1,")
    assert "line 2" in fitgrade("grade", new_zip, uploads, "--out", out, expect=1).stderr
    (out / "overrides.csv").write_text(HEADER + "ada,ridge_path,auto,")
    assert grade(new_zip, uploads, out=out).rows["ada"]["total"] == "40"
