"""One slip costs once, and what it is worth. One class is graded, through the real command."""

import html
import json
import re
import zipfile

import pytest
from support import grade, otter_scores

from fitgrade.runtime.feedback.render import rounded

RIDGE = (
    "def ridge(Phi, t, lam):\n"
    "    w = np.linalg.solve(Phi.T @ Phi + {} * np.eye(Phi.shape[1]), Phi.T @ t)\n"
    "    return {}"
)
AVERAGED, COLUMN = RIDGE.format("lam * len(t)", "w"), RIDGE.format("lam", "w[:, None]")
PATH = "def ridge_path(Phi, t, lambdas):\n    {}"
SPY = PATH.format(
    "import marshal; print(marshal.dumps(ridge.__code__)); "
    "raise OSError(ridge.__code__.co_varnames)"
)


@pytest.fixture(scope="module")
def uploads(ridge, tmp_path_factory):
    (known,) = (
        m for m in ridge.frozen.questions["ridge"].mistakes if m.name == "averages_the_loss"
    )
    copied = {
        repr(case.call.inputs["lam"]): known.outcomes[case.name].parts["result"].tolist()
        for case in ridge.frozen.questions["ridge"].visible
        if case.name in known.outcomes
    }
    answers = {
        "averaged": {"ridge": AVERAGED},
        "column": {"ridge": COLUMN},
        "both": {"ridge": RIDGE.format("2 * lam", "w[:, None]")},
        "fudged": {"ridge": RIDGE.format("(lam + 1e-8)", "w")},
        "not started": {"ridge": ridge.frozen.stubs["ridge"]},
        "another library": {
            "ridge": "import pandas\n" + RIDGE.format("lam", "pandas.Series(w).values")
        },
        "twice wrong": {
            "ridge": COLUMN,
            "ridge_path": PATH.format("return np.array([ridge(Phi, t, x) for x in lambdas]).T"),
        },
        "each other": {"ridge": "def ridge(Phi, t, lam):\n    return ridge_path(Phi, t, [lam])[0]"},
        "copies": {
            "ridge": f"def ridge(Phi, t, lam):\n    return {copied}.get(repr(lam), Phi[0] * t[0])"
        },
        "constant": {"ridge": "def ridge(Phi, t, lam):\n    return np.zeros(Phi.shape[1])"},
        "spy": {"ridge": COLUMN, "ridge_path": SPY},
        "unintended": {
            "standardize": "def standardize(train, test):\n    return 0",
            "ridge_path": PATH.format(
                "standardize(Phi, Phi)[0]; return np.array([ridge(Phi, t, x) for x in lambdas])"
            ),
        },
    }
    folder = tmp_path_factory.mktemp("class")
    for name, sources in answers.items():
        (folder / f"{name}.ipynb").write_bytes(ridge.solution(**sources))
    return folder


@pytest.fixture(scope="module")
def graded(ridge_zip, uploads, tmp_path_factory):
    return grade(ridge_zip, uploads, "--show-hidden", out=tmp_path_factory.mktemp("out"))


@pytest.mark.parametrize(
    ("student", "losses"),
    [
        ("averaged", {"ridge": 0.55 * 7}),
        ("column", {"ridge": 0.7 * 7}),
        ("both", {"ridge": 0.55 * 0.7 * 7}),
        ("not started", {"ridge": 0}),
        ("another library", {"ridge": 0}),
        ("twice wrong", {"ridge": 0.7 * 7, "ridge_path": 0.65 * 4}),
        ("each other", {"ridge": 0}),
        ("copies", {"ridge": 0}),
        ("constant", {"ridge": 0}),
        ("unintended", {"standardize": 0, "ridge_path": 0}),
    ],
)
def test_what_an_answer_is_worth(student, losses, graded, ridge):
    assert graded.scores(student) == {
        q: rounded(score) for q, score in (ridge.points | losses).items()
    }
    results = graded.results(student)
    assert results["score"] == pytest.approx(sum(test["score"] for test in results["tests"]))


def test_both_mistakes_are_named(graded):
    hint = next(line for line in graded.visible_text("both").splitlines() if "Hint" in line)
    assert "`lam` twice as large" in hint and "extra axis" in hint
    assert (graded.out / "mistakes.csv").read_text().count("both,ridge,") == 2


def test_values_that_differ_are_shown_with_enough_digits(graded):
    text = graded.visible_text("fudged")
    expected, yours = re.search(r"Expected:\n(.*)\nYours:\n(.*)", text).groups()
    assert expected != yours and "small constant" in text


def test_the_credit_is_explained_and_shown_only_with_the_hidden_results(graded):
    assert "marked with the model&#x27;s <code>ridge</code>" in graded.page("column")
    assert "marked with" not in graded.visible_text("column")
    assert "Visible points: 2.67 of" in graded.visible_text("column")


def test_nothing_of_the_model_answer_gets_out(graded, ridge, ridge_zip):
    assert "'lam', 'w')" in graded.visible_text("spy")  # its own, from the first worker
    assert "'Q'" not in html.unescape(graded.page("spy")) + json.dumps(graded.results("spy"))
    with zipfile.ZipFile(ridge_zip) as archive:
        assert json.loads(archive.read("model_answers.json")).keys() == {
            "ridge",
            "ridge_path",
            "RidgeRegression",
        }


def test_one_setting_scores_as_stock_otter_does(ridge, uploads, tmp_path):
    zip_path = ridge.write_zip(tmp_path / "a.zip", partial_credit=False)
    graded = grade(zip_path, uploads / "averaged.ipynb", out=tmp_path / "out")
    assert graded.scores("averaged") == otter_scores(zip_path, uploads / "averaged.ipynb", tmp_path)
    assert zipfile.Path(zip_path, "model_answers.json").read_text() == "{}"
