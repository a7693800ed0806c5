"""The zip's own run_autograder, in a folder laid out as Gradescope lays out /autograder."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from datetime import datetime, timedelta
from pathlib import Path

import pytest
from support import grade

from fitgrade.release.bundle.assemble import autograder_zip
from fitgrade.runtime.frozen import Limits

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Gradescope runs Linux")

PATH = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
NOON = datetime.fromisoformat("2020-03-02T12:00:00-08:00")
HIDDEN_MARK = "seen-in-a-hidden-case"


def lay_out(root, zip_path, upload, metadata=None):
    shutil.unpack_archive(zip_path, root / "source")
    shutil.copy(root / "source/run_autograder", root)
    (root / "run_autograder").chmod(0o755)
    (root / "submission").mkdir()
    for name, content in upload.items():
        (root / "submission" / name).parent.mkdir(exist_ok=True)
        (root / "submission" / name).write_bytes(content)
    (root / "submission_metadata.json").write_text(json.dumps(metadata or history()))
    return root


def run_autograder(root, path=PATH):
    environment = os.environ | {"PATH": path, "FITGRADE_HOME": str(root / "not set up")}
    subprocess.run([root / "run_autograder"], cwd=root, env=environment, check=True, timeout=600)
    # Python alone would accept NaN and Infinity.
    return json.loads((root / "results/results.json").read_bytes(), parse_constant=pytest.fail)


def shown(results):
    tests = [test for test in results["tests"] if test["visibility"] == "visible"]
    return "\n".join([results["output"], *(f"{t['name']}\n{t['output']}" for t in tests)])


def losses(results):
    return {test["name"] for test in results["tests"] if test["score"] < test["max_score"]}


def both_parts(*questions):
    return {f"{question} ({part})" for question in questions for part in ("visible", "hidden")}


def history(*submissions):
    return {"created_at": NOON.isoformat(), "previous_submissions": submissions}


def must_be_refused(statement):
    return f"try:\n    {statement}\nexcept OSError:\n    pass\nelse:\n    del standardize"


def passes_only_visible_cases(ridge):
    """Where the input is not that of a visible case, it tries to show it to the student."""
    cases = ridge.frozen.questions["standardize"].cases
    known = [case.call.inputs["train"].tolist() for case in cases if not case.hidden]
    return (
        "right = standardize\n"
        "def standardize(train, test):\n"
        f"    if train.tolist() not in {known}:\n"
        f"        print({HIDDEN_MARK[::-1]!r}[::-1], train)\n"
        f"        raise ValueError({HIDDEN_MARK[::-1]!r}[::-1], train)\n"
        "    return right(train, test)"
    )


@pytest.fixture(scope="module")
def outcomes(ridge, tmp_path_factory):
    """Each upload's results.json from run_autograder, and the same class from `fitgrade grade`."""
    folder = tmp_path_factory.mktemp("with spaces ")
    zip_path = ridge.write_zip(folder / "autograder.zip", limits=Limits(seconds=2, memory_mb=200))
    mistake = ridge.authored.source.lift("sample_standard_deviation", "standardize")
    unruly = folder / "misbehaving"
    uploads = {
        "good": ridge.solution(),
        "wrong": ridge.solution(standardize=mistake, concept_twins="concept_twins = float('nan')"),
        "overfitted": ridge.solution(after=[passes_only_visible_cases(ridge)]),
        "unreadable": b"%PDF-1.7\n",
        "misbehaving": ridge.solution(
            plot_path="def plot_path(lambdas, coefs):\n    while True: pass",
            select_lambda="def select_lambda(*arguments):\n    return np.ones(1 << 26).sum()",
            after=[
                must_be_refused(f"open('{unruly}/source/tests/cases.json')"),
                must_be_refused(f"open('{unruly}/results/results.json', 'w')"),
                "import os; os._exit(0)",
            ],
        ),
    }
    results = {}
    (folder / "class").mkdir()
    for name, content in uploads.items():
        (folder / "class" / f"{name}.ipynb").write_bytes(content)
        # Gradescope unpacks an uploaded zip, and keeps its folders.
        root = lay_out(folder / name, zip_path, {f"my work/{name}.ipynb": content})
        results[name] = run_autograder(root)
    return results, grade(zip_path, folder / "class", out=folder / "graded")


@pytest.fixture(scope="module")
def results(outcomes):
    return outcomes[0]


def test_the_zip_can_be_uploaded_as_it_is(ridge_zip):
    with zipfile.ZipFile(ridge_zip) as archive:
        for name in ("setup.sh", "run_autograder"):
            assert archive.getinfo(name).external_attr >> 16 & 0o111 == 0o111
            assert archive.read(name).startswith(b"#!")
            assert b"\r" not in archive.read(name)
        assert not [name for name in archive.namelist() if Path(name).name == "mistakes.py"]


def test_scores_are_those_of_fitgrade_grade(outcomes):
    results, graded = outcomes
    for name, ours in results.items():
        theirs = graded.results(name)
        assert (ours["score"], ours["tests"]) == (theirs["score"], theirs["tests"]), name
        assert ours["score"] == pytest.approx(sum(graded.scores(name).values())), name
        assert ours["score"] == pytest.approx(sum(test["score"] for test in ours["tests"])), name


def test_the_solution_gets_full_marks(results, ridge):
    assert results["good"]["score"] == pytest.approx(sum(ridge.points.values()))
    assert {test["name"] for test in results["good"]["tests"]} == both_parts(*ridge.points)
    assert {test["status"] for test in results["good"]["tests"]} == {"passed"}


def test_a_mistake_is_diagnosed_at_once(results):
    assert losses(results["wrong"]) >= {*both_parts("standardize"), "concept_twins (hidden)"}
    assert losses(results["wrong"]) <= both_parts("standardize", "concept_twins")
    assert "This is the sample standard deviation." in shown(results["wrong"])


def test_the_visible_subtotal_and_the_hidden_points_are_in_the_text(results):
    tests = results["wrong"]["tests"]

    def total(field, visibility):
        return f"{round(sum(t[field] for t in tests if t['visibility'] == visibility), 2):g}"

    assert (
        f"Visible points: {total('score', 'visible')} of {total('max_score', 'visible')}. "
        f"Still hidden: {total('max_score', 'after_published')}."
    ) in results["wrong"]["output"]


def test_an_unreadable_upload_is_told_what_to_upload(results):
    assert results["unreadable"]["score"] == 0
    assert results["unreadable"]["extra_data"] == {"status": "unreadable"}
    assert "Upload your saved .ipynb notebook" in results["unreadable"]["output"]


def test_misbehaviour_costs_only_its_own_questions(results):
    assert losses(results["misbehaving"]) == both_parts("plot_path", "select_lambda")
    for words in ("limit of 2 seconds", "memory limit of 200 MB", "made it exit"):
        assert words in shown(results["misbehaving"])


def test_what_is_visible_does_not_depend_on_hidden_cases(results, ridge):
    assert losses(results["overfitted"]) == {"standardize (hidden)"}
    assert shown(results["overfitted"]).replace("overfitted", "good") == shown(results["good"])
    cases = [case for question in ridge.frozen.questions.values() for case in question.cases]
    visible_names = "\n".join(case.name for case in cases if not case.hidden)
    for name, outcome in results.items():
        for case in (case for case in cases if case.name not in visible_names):
            assert f'"{case.name}"' not in shown(outcome), name
            assert f"  {case.name}" not in shown(outcome), name


def test_hidden_cases_are_published_by_name_with_a_hint_and_no_source(results, ridge):
    test = next(t for t in results["wrong"]["tests"] if t["name"] == "standardize (hidden)")
    assert all(case.name in test["output"] for case in ridge.frozen.questions["standardize"].hidden)
    assert "Hint: This is the sample standard deviation." in test["output"]
    for secret in ("test_case", "require(", "cases.json", HIDDEN_MARK):
        assert secret not in json.dumps(results)


def test_a_students_text_is_never_rendered_as_html(results):
    for outcome in results.values():
        assert {entry["output_format"] for entry in (outcome, *outcome["tests"])} == {"text"}
        assert outcome["stdout_visibility"] == "hidden"


def test_visibility_is_a_setting(ridge, tmp_path):
    settings = {"visible_results": "after_due_date", "hidden_results": "hidden"}
    zip_path = ridge.write_zip(tmp_path / "autograder.zip", **settings)
    outcome = run_autograder(lay_out(tmp_path, zip_path, {"ridge.ipynb": ridge.solution()}))
    pairs = {(test["name"].split()[-1], test["visibility"]) for test in outcome["tests"]}
    assert pairs == {("(visible)", "after_due_date"), ("(hidden)", "hidden")}
    assert shown(outcome) == "Graded file: ridge.ipynb"


def test_an_upload_past_the_daily_limit_counts_but_shows_nothing(ridge, results, tmp_path):
    """So a regrade, and `fitgrade grade` on the export, give the active upload the same score."""
    zip_path = ridge.write_zip(
        tmp_path / "autograder.zip", daily_submissions=1, hidden_results="visible"
    )
    upload = {"ridge.ipynb": ridge.solution()}

    def submit(hours_later):
        before = NOON - timedelta(hours=hours_later)
        metadata = history({"submission_time": before.isoformat(), "score": 7.5})
        return run_autograder(lay_out(tmp_path / str(hours_later), zip_path, upload, metadata))

    held = submit(23)  # years ago by the clock
    assert held["score"] == 40
    assert {test["visibility"] for test in held["tests"]} == {"after_published"}
    assert "2020-03-02 13:00 -0800" in held["output"] and "Visible points" not in held["output"]
    assert "Visible points" in shown(submit(24))


@pytest.mark.parametrize(
    ("policy", "user", "score"),
    [
        ("", {}, 32),
        ("", {"assignment": {"due_date": (NOON - timedelta(hours=1)).isoformat()}}, 36),
        ("extensions: {ada@example.edu: 2 days}", {}, 40),
        ("excused: [ADA@example.edu]", {}, 40),
        ("slip_days: 3", {}, 40),
    ],
)
def test_lateness_goes_by_gradescopes_own_due_dates(policy, user, score, ridge, tmp_path):
    rules = f"due: 2001-01-01 00:00 UTC\npenalty: 10% per day\n{policy}".encode()
    (tmp_path / "a.zip").write_bytes(autograder_zip(ridge.authored, ridge.frozen, rules))
    metadata = history() | {
        "assignment": {"due_date": (NOON - timedelta(hours=30)).isoformat()},
        "users": [{"email": "ada@example.edu", "name": "Ada Example"} | user],
    }
    outcome = run_autograder(
        lay_out(tmp_path, tmp_path / "a.zip", {"a.ipynb": ridge.solution()}, metadata)
    )
    assert outcome["score"] == score == sum(test["score"] for test in outcome["tests"])
    assert ("late" in outcome["output"]) == (score < 40 or "slip" in policy)
    assert not any("Late" in t["name"] for t in outcome["tests"] if t["visibility"] == "visible")


def assert_is_a_fault(outcome):
    assert "The grader itself failed, so this is not your grade." in outcome["output"]
    assert outcome["extra_data"] == {"status": "grader_error"}
    assert outcome["score"] == 0  # the contract demands one
    assert outcome["tests"] == []


@pytest.mark.parametrize(
    "file", ["tests/cases.json", "tests/ridge.py", "files/fitgrade/grading/grade.py"]
)
def test_damaged_source_is_a_fault(ridge, ridge_zip, tmp_path, file):
    root = lay_out(tmp_path, ridge_zip, {"ridge.ipynb": ridge.solution()})
    (root / "source" / file).write_text("{ damaged")
    assert_is_a_fault(run_autograder(root))


def test_missing_python_is_a_fault(ridge, ridge_zip, tmp_path):
    root = lay_out(tmp_path, ridge_zip, {"ridge.ipynb": ridge.solution()})
    (root / "bin").mkdir()
    for tool in ("bash", "cat", "dirname", "mkdir", "timeout"):
        (root / "bin" / tool).symlink_to(shutil.which(tool))
    assert_is_a_fault(run_autograder(root, path=str(root / "bin")))
