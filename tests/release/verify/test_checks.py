"""What `verify` refuses or warns of, in variations of the guide's assignment."""

import pytest
from guide import ALTERNATIVES, MISTAKES, NOTEBOOK, QUESTIONS, verified, write_course
from support import fitgrade


def variant(mark, body):
    return f'@{mark}("softmax")\ndef extra(z, temperature=1.0):\n    """Hint."""\n    return {body}'


@pytest.mark.parametrize(
    ("edits", "words"),
    [
        (
            [(QUESTIONS, 'softmax.hidden("large', '# ("large')],
            "mistakes.py:15: the mistake overflows passes every case",
        ),
        ([(MISTAKES, ", subtle=True", "")], "passes every visible case"),
        (
            [(MISTAKES, "", variant("mistake", "softmax(z, temperature) * (1 + 5e-10)"))],
            "fails by only",
        ),
        (
            [(MISTAKES, "", variant("mistake", "softmax(z * temperature)"))],
            "looks like multiplies_by_temperature",
        ),
        ([(ALTERNATIVES, "", variant("alternative", "z[1:]"))], "extra should be right, but fails"),
        (
            [(ALTERNATIVES, "", variant("alternative", "in_log_space(z, temperature) * 1.01"))],
            "is unfair: right answers differ",
        ),
        ([(QUESTIONS, "offset=1e4))", "offset=1e4)).within(0.01)")], "looser than 0.001"),
        ([(QUESTIONS, "points=3", "points=3, bans=['logaddexp']")], "in_log_space breaks a rule"),
        ([(QUESTIONS, "softmax.hidden(", "softmax.visible(")], "has no hidden case"),
        (
            [
                (QUESTIONS, "scores(30)", "z=[1, 1]"),
                (QUESTIONS, "scores(5, offset=1e4)", "z=[1e4, 1e4]"),
            ],
            "a constant would earn",
        ),
        (
            [(NOTEBOOK, "temperature=1.0):", "temperature=2.0):")],
            "notebook.md:16: the stub has softmax(z, temperature=2.0)",
        ),
        (
            [
                (
                    NOTEBOOK,
                    'raise NotImplementedError("softmax")',
                    "return np.exp(z) / np.exp(z).sum()",
                )
            ],
            "the stub passes",
        ),
        ([(NOTEBOOK, "grader = Grader()", "np.load('scores.npy')")], "scores.npy is missing"),
    ],
)
def test_verify_refuses(edits, words, tmp_path):
    assert words in "\n".join(verified(tmp_path, edits).errors)


def test_a_refusal_exits_non_zero_and_writes_nothing(tmp_path):
    fitgrade("release", cwd=write_course(tmp_path, [(MISTAKES, ", subtle=True", "")]), expect=1)
    assert not (tmp_path / "dist").exists()


def test_a_mutant_that_slips_through_is_reported(tmp_path):
    edits = [(QUESTIONS, f"temperature={old}", "temperature=1.0") for old in ("0.5", "2.0")]
    assert "passes every case, yet differs" in "\n".join(verified(tmp_path, edits).warnings)
