"""A run can stop or fail anywhere and go on, and redoes only what changed."""

import json
import os
import re
import signal
import subprocess
import zipfile
from contextlib import suppress

import psutil
import pytest
from support import FITGRADE, ROOT, fitgrade, grade, read_csv, wait_until

from fitgrade import FORMAT_VERSION, MANIFEST_FILE

WRONG = {"concept_radius": "concept_radius = 'b'"}


def is_running(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def unchanged(graded):
    found = re.search(r"Unchanged since the last run: (\d+)", graded.stdout)
    return int(found[1]) if found else 0


def changes(graded):
    return [tuple(row.values()) for row in read_csv(graded.out / "changes.csv")]


@pytest.fixture
def uploads(ridge, tmp_path):
    folder = tmp_path / "uploads"
    folder.mkdir()
    (folder / "ada.ipynb").write_bytes(ridge.solution())
    (folder / "bo.ipynb").write_bytes(ridge.solution(**WRONG))
    return folder


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize("how", ["kill -9", "Ctrl-C"])
def test_a_stopped_run_goes_on(how, jobs, ridge, ridge_zip, tmp_path):
    uploads, out, temporary = (tmp_path / name for name in ("uploads", "out", "tmp"))
    uploads.mkdir()
    temporary.mkdir()
    for n in range(6):
        pause = ["import time; time.sleep(2)"] if n in (3, 4) else []
        (uploads / f"s{n}.ipynb").write_bytes(ridge.solution(before=pause, **WRONG))
    arguments = [ridge_zip, uploads, "--jobs", str(jobs)]
    with subprocess.Popen(
        [*FITGRADE, "grade", *arguments, "--out", out],
        cwd=ROOT,
        env=os.environ | {"TMPDIR": str(temporary)},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        start_new_session=True,
        # A background shell passes SIGINT on as ignored.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as run:
        wait_until(lambda: len(list(out.glob("feedback/*"))) >= 3, "nothing was graded")
        family = psutil.Process(run.pid).children(recursive=True)
        if how == "Ctrl-C":
            os.killpg(run.pid, signal.SIGINT)  # as a terminal sends it
        else:
            run.kill()
        output = run.communicate(timeout=120)[0]

    assert run.returncode != 0 and "Traceback" not in output, output
    assert ("same command" in output) == (how == "Ctrl-C")
    assert family
    wait_until(lambda: not any(map(is_running, family)), "a process was left behind")
    assert not (out / "grades.csv").exists()
    assert all(json.loads(path.read_bytes())["score"] == 39 for path in out.glob("results/*"))
    assert all(path.read_text().endswith("</html>") for path in out.glob("feedback/*"))

    resumed = grade(ridge_zip, *arguments[1:], out=out)
    assert 3 <= unchanged(resumed) < 6
    assert [row["total"] for row in resumed.rows.values()] == ["39"] * 6
    assert not list(out.glob(".fitgrade/partial*"))
    assert not list(temporary.iterdir())


def test_a_rerun_grades_what_changed_and_says_what_moved(ridge, ridge_zip, uploads, tmp_path):
    out = tmp_path / "out"
    (uploads / "cy.ipynb").write_bytes(ridge.solution())
    assert changes(grade(ridge_zip, uploads, out=out)) == []
    first = {path: path.read_bytes() for path in out.glob("[!.]*/*")}
    first |= {path: path.read_bytes() for path in out.glob("[!.]*.*")}
    (uploads / "ada.ipynb").touch()
    (out / "feedback/ada.html").unlink()
    assert unchanged(grade(ridge_zip, uploads, out=out)) == 3
    assert {path: path.read_bytes() for path in first} == first

    (uploads / "bo.ipynb").write_bytes(ridge.solution())
    (uploads / "cy.ipynb").rename(uploads / "di.ipynb")
    (out / "feedback/notes.html").write_text("mine")
    third = grade(ridge_zip, uploads, out=out)
    assert (unchanged(third), list(third.rows)) == (2, ["ada", "bo", "cy", "di"])
    assert changes(third) == [("bo", "concept_radius", "0", "1")]
    assert "bo, concept_radius: 0 -> 1" in third.stdout
    assert {p.stem for p in out.glob("feedback/*")} == {"ada", "bo", "cy", "di", "notes"}

    (tmp_path / "late.ipynb").write_bytes(ridge.solution(**WRONG))
    fourth = grade(ridge_zip, tmp_path / "late.ipynb", out=out)
    assert list(fourth.rows) == ["ada", "bo", "cy", "di", "late"]

    new_zip = ridge.write_zip(tmp_path / "new/autograder.zip", title="Corrected")
    fifth = grade(new_zip, uploads, out=out)
    assert (unchanged(fifth), changes(fifth)) == (0, [])
    assert "Corrected" in fifth.page("ada")
    assert "Corrected" in fifth.page("late") and fifth.rows["late"]["total"] == "39"


def test_a_namesake_in_a_later_export_adds_one_row(ridge, ridge_zip, tmp_path):
    for export, ids in (("first", [1]), ("second", [1, 2])):
        (tmp_path / export).mkdir()
        for id in ids:
            name = f"Ada Example_{id}_assignsubmission_file_hw.ipynb"
            (tmp_path / export / name).write_bytes(ridge.solution())
        graded = grade(ridge_zip, tmp_path / export, out=tmp_path / "out")
    assert list(graded.rows) == ["Ada Example (1)", "Ada Example (2)"]


def test_a_grader_error_is_no_zero_and_is_tried_again(ridge, ridge_zip, uploads, tmp_path):
    # Unconfined, so that the worker can die as it does when the machine runs out of memory.
    outage, out = tmp_path / "outage", tmp_path / "out"
    dies = f"import os\nif os.path.exists({str(outage)!r}): os.kill(os.getpid(), 9)"
    for student in ("cy", "di"):
        (uploads / f"{student}.ipynb").write_bytes(ridge.solution(before=[dies]))
    outage.touch()
    out.mkdir()
    by_hand = ["cy,ridge,1", *(f"di,{question},1" for question in ridge.points)]
    (out / "overrides.csv").write_text("\n".join(["student,question,score", *by_hand]))
    failed = grade(ridge_zip, uploads, "--no-sandbox", out=out, expect=1)
    row = failed.rows["cy"]
    assert row["status"] == "grader_error"
    assert {row[column] for column in ("total", *ridge.points)} == {""}
    assert "not your grade" in failed.results("cy")["output"]
    assert "not your grade" in failed.page("cy")
    assert [r["Ridge regression"] for r in read_csv(out / "canvas.csv")[1:]] == ["40", "39", "10"]
    outage.unlink()
    again = grade(ridge_zip, uploads, "--no-sandbox", out=out)
    assert (unchanged(again), again.rows["cy"]["total"]) == (2, "34")


def test_a_low_limit_on_file_size_is_named_in_a_line(ridge_zip, uploads, tmp_path):
    limit = ["prlimit", "--fsize=40000"]
    done = fitgrade("grade", ridge_zip, uploads, "--out", tmp_path / "out", prefix=limit, expect=1)
    assert "File too large" in done.stderr and len(done.stderr.splitlines()) == 1


@pytest.mark.skipif(os.geteuid() != 0, reason="needs root")
def test_a_full_temporary_disk_is_the_machines_fault(ridge, ridge_zip, uploads, tmp_path):
    def on_a_disk_of(size):
        mount = f'mount -t tmpfs -o size={size} none "$TMPDIR" && exec "$@"'
        return {
            "prefix": ["unshare", "-m", "sh", "-c", mount, "sh"],
            "env": os.environ | {"TMPDIR": str(tmp_path / "tmp")},
        }

    (tmp_path / "tmp").mkdir()
    if subprocess.run(["unshare", "-m", "true"]).returncode:
        pytest.skip("this machine allows no mounts")
    cells = ["open('data', 'wb').write(bytes(8 << 20))", "%%writefile mine.py\nKEY = 'a'"]
    (uploads / "ada.ipynb").write_bytes(
        ridge.solution(before=cells, concept_radius="from mine import KEY as concept_radius")
    )
    out = tmp_path / "out"
    tiny = fitgrade("grade", ridge_zip, uploads, "--out", out, expect=1, **on_a_disk_of("16k"))
    assert "No space left" in tiny.stderr and "--no-sandbox" not in tiny.stderr
    failed = grade(ridge_zip, uploads, "--jobs", 1, out=out, expect=1, **on_a_disk_of("4m"))
    assert failed.rows["ada"]["status"] == "grader_error" and "full" in failed.rows["ada"]["notes"]
    assert grade(ridge_zip, uploads, out=out).rows["ada"]["total"] == "40"


def test_a_newer_zip_is_refused(ridge_zip, uploads, tmp_path):
    newer = tmp_path / "autograder.zip"
    with zipfile.ZipFile(ridge_zip) as old, zipfile.ZipFile(newer, "w") as new:
        manifest = json.loads(old.read(MANIFEST_FILE))
        new.writestr(MANIFEST_FILE, json.dumps(manifest | {"format": FORMAT_VERSION + 1}))
    done = fitgrade("grade", newer, uploads, "--out", tmp_path / "out", expect=1)
    assert "newer fitgrade" in done.stderr and not (tmp_path / "out").exists()
