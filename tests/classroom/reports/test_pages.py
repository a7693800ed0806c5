"""The class report and the feedback pages, as a browser shows them."""

import tracemalloc
from contextlib import closing
from dataclasses import replace

import nbformat
import pytest
from support import grade

from fitgrade.classroom.record.people import Person
from fitgrade.classroom.record.record import Record
from fitgrade.classroom.record.summaries import Miss, Summary
from fitgrade.classroom.reports.report import report_page
from fitgrade.classroom.reports.tally import Tally
from fitgrade.grading.grade import Grade, QuestionGrade, WrittenAnswer
from fitgrade.release.bundle.assemble import notebook_bytes
from fitgrade.runtime.feedback.content import Feedback, show

MARKUP = "</pre></title><script>window.ran = 1</script><img src=x onerror='window.ran = 1'>"
HOSTILE = "<img src=x onerror='window.ran = 1'> #1?"
UNKNOWN = """
def ridge_path(Phi, t, lambdas):
    return np.array([ridge(Phi, t, lam) + {} for lam in lambdas])
"""
ONLY_VISIBLE = """
def ridge_path(Phi, t, lambdas):
    if Phi.tolist() not in {}:
        print(Phi)
        {}
    return np.array([ridge(Phi, t, lam) for lam in lambdas])
"""


@pytest.fixture(scope="module")
def uploads(ridge, tmp_path_factory):
    visible = [c.call.inputs["Phi"].tolist() for c in ridge.frozen.questions["ridge_path"].visible]
    known = ridge.authored.source.lift("scales_test_by_itself", "standardize")
    hostile = ridge.notebook(ridge=f"def ridge(*_):\n    raise ValueError({MARKUP + 'w' * 300!r})")
    hostile.cells.append(nbformat.v4.new_markdown_cell(f"I learnt {MARKUP} {'m' * 300}"))
    files = {f"agrees-{n}": ridge.solution(ridge_path=UNKNOWN.format(17)) for n in range(5)}
    files |= {f"known-{n}": ridge.solution(standardize=known) for n in range(2)}
    files |= {
        "alone": ridge.solution(ridge_path=UNKNOWN.format(23)),
        "fishes": ridge.solution(ridge_path=ONLY_VISIBLE.format(visible, "raise ValueError(Phi)")),
        "zeros": ridge.solution(ridge_path=ONLY_VISIBLE.format(visible, "t = 0 * t")),
        "broken #1?": b"{",
        HOSTILE: notebook_bytes(hostile),
    }
    folder = tmp_path_factory.mktemp("uploads")
    for name, content in files.items():
        (folder / f"{name}.ipynb").write_bytes(content)
    return folder


@pytest.fixture(scope="module")
def graded(ridge_zip, uploads, tmp_path_factory):
    return grade(ridge_zip, uploads, out=tmp_path_factory.mktemp("out"))


@pytest.fixture
def visit(browser):
    """Opens a page with everything unfolded. Its own policy is off, so escaping alone is tested."""
    context, requests = browser.new_context(bypass_csp=True, offline=True), []
    context.on("request", lambda request: requests.append(request.url))

    def visit(path, width=1000, unfold=True):
        page = context.new_page()
        page.set_viewport_size({"width": width, "height": 700})
        requests.clear()
        page.goto(path.as_uri())
        if unfold:
            page.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")
        assert len(requests) == 1, requests
        return page

    yield visit
    context.close()


def sections(page):
    text, titles = page.inner_text("body"), [h.inner_text() for h in page.locator("h2").all()]
    starts = [text.index(title) for title in titles]
    return [text[a:b] for a, b in zip(starts, [*starts[1:], None], strict=True)]


def test_the_report_says_what_to_reteach(graded, visit):
    page = visit(graded.out / "report.html")
    mistakes, questions, unexplained, person, everyone, reflections = sections(page)
    counts = page.get_attribute(".histogram", "aria-label").partition(": ")[2].split(", ")
    totals = [float(r["total"]) for r in graded.rows.values() if r["status"] == "graded"]
    assert (sum(map(int, counts)), int(counts[-1])) == (11, sum(t >= 36 for t in totals))
    assert "Scales test by itself in standardize\n2 of 11" in mistakes
    assert "known-0, known-1" in mistakes
    assert page.locator(".question code").first.inner_text() == "ridge_path"
    assert page.locator(".question").first.locator("tr").count() > 5
    assert questions.count("otherwise strong students fail") == 1
    assert "agrees-0, agrees-1, agrees-2, agrees-3, agrees-4" in unexplained
    assert "+ 17" in unexplained and "alone" not in unexplained
    assert "broken" in person and "agrees" not in person
    assert f"I learnt {MARKUP}" in reflections
    assert all(student in everyone for student in ("alone", "fishes", "known-1"))
    page.get_by_label("Search the students").fill("BROKEN")
    page.locator("#everyone").get_by_role("link").click()
    assert "Feedback for broken #1?" in page.inner_text("body")


@pytest.mark.parametrize("name", ["report", f"feedback/{HOSTILE}", "feedback/fishes"])
def test_pages_are_inert_and_fit_a_phone(name, graded, visit):
    page = visit(graded.out / f"{name}.html", width=320)
    assert page.evaluate("window.ran") is None
    own_scripts = name == "report"  # its search
    assert page.locator("script, img:not([src^='data:']), link, iframe").count() == own_scripts
    assert page.evaluate("document.documentElement.scrollWidth") <= 320


def test_print_unfolds_code_and_cuts_none_off(graded, visit):
    page = visit(graded.out / "feedback/fishes.html", width=700, unfold=False)
    assert not page.locator("pre").first.is_visible()
    page.emulate_media(media="print")
    fits = "e => e.checkVisibility() && e.scrollWidth <= e.clientWidth"
    assert all(block.evaluate(fits) for block in page.locator("pre").all())


def test_a_feedback_page_is_about_one_student(graded, visit):
    text = visit(graded.out / "feedback/known-0.html").inner_text("body")
    assert f"{round(float(graded.rows['known-0']['total']), 2):g} of 40 points" in text
    assert "The test rows are measured against their own statistics" in text
    assert "def standardize" in text
    for other in ("known-1", "agrees", "fishes", "+ 17", "I learnt"):
        assert other not in graded.page("known-0")


def test_hidden_cases_show_only_on_request(ridge, ridge_zip, uploads, graded, tmp_path):
    question = ridge.frozen.questions["ridge_path"]

    def numbers(cases, arrays):
        words = " ".join(show(a) for case in cases for a in arrays(case)).replace(",", " ").split()
        return {word.strip("[]-") for word in words if len(word.strip("[]-")) >= 8}

    shown = grade(ridge_zip, uploads / "zeros.ipynb", "--show-hidden", out=tmp_path)
    for arrays in (lambda case: case.call.inputs.values(), lambda case: case.expected.values()):
        public = str([case.call.inputs["Phi"].tolist() for case in question.visible])
        secret = numbers(question.hidden, arrays) - numbers(question.visible, arrays)
        secret = {number for number in secret if number[:-1] not in public}
        assert any(number in shown.page("zeros") for number in secret)
        for student in ("zeros", "fishes"):
            assert not any(number in graded.page(student) for number in secret)


def test_a_large_class_takes_little_memory_and_a_short_page(ridge, visit, tmp_path):
    def synthetic(n):
        result = QuestionGrade(
            Feedback("ridge", {"by hand": False}, 0, 1, 1, False), 0, {}, "", "", False, "", ""
        )
        questions = {
            "ridge": replace(result, signature=str(n), code=f"{n} " * 500),
            "ridge_path": replace(result, mistake=f"mistake_{n % 20}", hint="A hint."),
        }
        return Grade(
            "graded",
            [],
            questions=questions,
            written={"reflection": WrittenAnswer(f"λ {n} " * 300)},
        )

    def row(n):
        misses = (
            Miss("ridge", ("by hand",), (), str(n)),
            Miss("ridge_path", (), (f"mistake_{n % 20}",)),
        )
        scores = dict.fromkeys(ridge.points, 0.0)
        summary = Summary("graded", scores, 0.0, str(n), misses=misses, has_reflection=True)
        return Person("", student=f"student-{n}"), summary

    report, students = tmp_path / "report.html", 10_000
    record = Record(tmp_path, "ridge")
    with record.transaction():
        for n in range(students):
            record.add_grade(str(n), "", synthetic(n))
    tracemalloc.start()
    with closing(record), report.open("wb") as file:
        file.writelines(report_page(Tally(ridge.frozen, list(map(row, range(students)))), record))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2_000 * students  # each student's code and reflection alone are twice that
    page = visit(report, unfold=False)
    assert page.evaluate("document.documentElement.scrollHeight") < 10_000
    assert page.locator(".written").count() == students
