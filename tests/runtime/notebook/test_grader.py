"""`grader.check` and `grader.check_all` in a real kernel."""

import base64
import io
import threading
import time
from dataclasses import replace

import numpy as np
from kernels import DOWNHILL, GRADIENT, ID
from PIL import Image
from support import kit, wait_until

from fitgrade.runtime.execution.observe import Observation
from fitgrade.runtime.feedback import render
from fitgrade.runtime.feedback.content import visible_feedback
from fitgrade.runtime.judging.attempt import Attempt
from fitgrade.runtime.source.analysis import SourceAnalysis


def test_the_kernel_uses_the_release_and_an_ascii_locale(student):
    student.run("import codecs, fitgrade, locale")
    assert student.value("fitgrade.__file__").startswith(str(student.folder))
    assert student.value("codecs.lookup(locale.getpreferredencoding()).name") == "ascii"


def test_a_right_answer_shows_each_pass(student, course):
    student.run(GRADIENT)
    shown = student.ask("check('error_gradient')")
    assert shown.passed_all
    for case in course.frozen.questions["error_gradient"].visible:
        assert f"pass  {case.name}" in shown.text
        assert case.name in shown.html


def test_a_wrong_answer_shows_the_hint_the_input_and_both_values(student):
    student.run(DOWNHILL)
    shown = student.ask("check('error_gradient')")
    assert not shown.passed_all
    case = kit(ID).frozen.questions["error_gradient"].visible[0]
    (expected,) = case.expected.values()
    right, wrong = (np.array2string(v, separator=", ") for v in (expected, -expected))
    assert f"Expected:\n    {right}\nYours:\n    {wrong}" in shown.text
    for words in ("The sign is flipped", "t − Φw", "w = np.array([2., 1.])", right, wrong):
        assert words in shown.text
        assert words in shown.html


def test_an_unknown_question_lists_the_real_ones(student):
    shown = student.ask("check('gradient')")
    assert not shown.passed_all
    assert "error_gradient, normal_system" in shown.text


def test_the_students_text_is_escaped(student):
    student.run("def error_gradient(w, Phi, t):\n    print('<u>'); raise OSError('<u>', w, Phi, t)")
    student.run("def normal_system(Phi, t):\n    return '<u>c', '<u>d'")
    for call in ("check('error_gradient')", "check('normal_system')", "check_all()"):
        shown = student.ask(call)
        assert "<u>" in shown.text
        assert "&lt;u&gt;" in shown.html
        assert "<u>" not in shown.html


def test_check_all_has_a_row_for_each_question(student, course):
    student.run(GRADIENT)
    shown = student.ask("check_all()")
    *rows, total = shown.text.splitlines()
    assert [row.split()[:2] for row in rows] == [
        ["pass" if name == "error_gradient" else "FAIL", name] for name in course.points
    ]
    assert shown.html.count("<tr") == len(course.points)
    question = course.frozen.questions["error_gradient"]
    assert total.startswith(f"Visible points: {question.points - question.hidden_points:g} of")
    assert not shown.passed_all
    student.work_through(course.notebook())
    assert student.ask("check_all()").passed_all


def test_an_array_too_big_to_read_gets_a_picture(course):
    question = course.frozen.questions["error_gradient"]
    (part,) = question.visible[0].expected
    expected = np.arange(6000.0).reshape(600, 10)
    question = replace(question, cases=(replace(question.visible[0], expected={part: expected}),))
    seen = Observation({part: np.where(expected == 23, 0, expected)})
    attempt = Attempt(course.frozen, lambda *_: seen, lambda _: SourceAnalysis())
    feedback = visible_feedback(attempt, replace(question, mistakes=()), [])
    html = render.as_html(feedback)
    assert "1 of 6000 entries differ, most at [2, 3]" in html
    assert 'src="data:image/png;base64,' in html
    picture = Image.open(io.BytesIO(base64.b64decode(feedback.example.picture)))
    assert picture.height < len(expected)
    assert len(picture.crop((picture.width - 50, 0, *picture.size)).getcolors()) == 2


def test_a_check_above_the_last_line_is_shown_once(student):
    student.run("grader.check('project')\nkept = grader.check('solve_qr')\ngrader.check_all()")
    texts = [content["data"]["text/plain"] for content in student.shown if "data" in content]
    assert [text.split()[0] for text in texts] == ["project:", "FAIL"]


def test_an_interrupted_check_shows_the_students_line_and_prints(student):
    student.run(
        "def project(Phi, t):\n    print('step 1'); open('started', 'w').close()\n"
        "    while Phi is not None: len(t)"
    )

    def interrupt():
        wait_until((student.folder / "started").exists, "the check starts")
        time.sleep(0.2)
        student.manager.interrupt_kernel()

    threading.Thread(target=interrupt).start()
    student.run("grader.check('project')", may_fail=True)
    (traceback,) = ("\n".join(c["traceback"]) for c in student.shown if "traceback" in c)
    assert "in project: while Phi is not None" in traceback
    assert "step 1" in traceback
    assert "fitgrade" not in traceback
