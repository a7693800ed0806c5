"""The review app, as its real server and a real browser."""

import http.client
import shutil
import subprocess
import threading
from contextlib import closing, contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import nbformat
import pytest
from playwright.sync_api import expect
from support import FITGRADE, Graded, Kit, fitgrade, grade, read_csv, wait_until

from fitgrade.release.bundle.solution import with_writings
from fitgrade.review.app import create_app, open_folders
from fitgrade.review.marking import Marking
from fitgrade.review.open_folder import OpenFolder

HOSTILE = (
    "So $x^2 \\ge 0$. <script>document.title = 'ran'</script>"
    " <img src=x onerror=\"document.title='ran'\"> [link](javascript:alert(1))"
    " $\\href{javascript:alert(1)}{x} \\text{<img src=x onerror=alert(1)>}$"
)
WRITINGS = {
    "ada": "Signs **cancel**.",
    "bo": "Signs  **cancel**.",
    "cy": HOSTILE,
    "di": "",
    "ed": "",
}
CUBES = "def row_lengths(X):\n    return (abs(X) ** 3).sum(axis=1) ** (1 / 3)"
POLICY = "due: 2027-01-01 12:00 UTC\npenalty: 50%\nsubmitted:\n  ada: 2027-01-02 11:00 UTC\n"


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    root = tmp_path_factory.mktemp("course")
    fitgrade("init", root, "--empty")
    fitgrade("new", "lab", cwd=root)
    lab = Kit("lab", root)
    (root / "class").mkdir()
    for name, text in WRITINGS.items():
        answers = {"row_lengths": CUBES} if name in ("di", "ed") else {}
        notebook = with_writings(lab.notebook(**answers), {"why_squares": text})
        saved = {
            "text/html": "<script>document.title = 'ran'</script>",
            "image/svg+xml": "<svg onload='alert(1)'/>",
        }
        notebook.cells[1].outputs = [nbformat.v4.new_output("display_data", saved)]
        nbformat.write(notebook, root / f"class/{name}.ipynb")
    (root / "class/flo.ipynb").write_text("{")
    (root / "policy.yaml").write_text(
        POLICY + "".join(f"  {n}: 2027-01-01 11:00 UTC\n" for n in ("bo", "cy", "di", "ed", "flo"))
    )
    grade(
        lab.write_zip(root / "autograder.zip"),
        root / "class",
        "--policy",
        root / "policy.yaml",
        out=root / "grades",
    )
    return root


@pytest.fixture
def graded(course, tmp_path):
    return Graded(shutil.copytree(course / "grades", tmp_path / "term/lab"), "")


@contextmanager
def serving(folder):
    """The address of a server, which is then killed without warning."""
    server = subprocess.Popen(
        [*FITGRADE, "review", folder, "--no-browser"], stdout=subprocess.PIPE, text=True
    )
    with server:
        try:
            yield server.stdout.readline().split()[-1]
        finally:
            server.kill()


def visit(browser, address, tab):
    page = browser.new_context().new_page()
    page.on("dialog", lambda dialog: pytest.fail("A student's script ran."))
    page.goto(address)
    page.get_by_role("link", name=tab, exact=True).click()
    return page


def press(page, key):
    with page.expect_navigation():
        page.keyboard.press(key)


def test_marking_a_question_by_keyboard(browser, graded):
    with serving(graded.out.parent) as address:
        page = visit(browser, address, "Marking")
        page.wait_for_load_state()
        page.keyboard.type("nNames the cancelling\n1,5")
        press(page, "Enter")
        page.keyboard.press("1")  # a new item starts out chosen
        for _ in range(3):
            answer = page.locator(".answer").inner_text()
            assert not any(name in answer.split() for name in WRITINGS)
            if "Signs" in answer:
                assert "2 students" in answer
                page.keyboard.press("1")
            elif "So" in answer:
                expect(page.locator(".answer math msup")).to_have_count(1)
                expect(page.locator(".answer :is(script, img, [href])")).to_have_count(0)
                press(page, "0")
                press(page, "u")
            press(page, "Enter" if "Signs" in answer else "f" if "So" in answer else "0")
        expect(page.locator("#progress")).to_have_text("5 of 5 marked")
        press(page, "ArrowRight")
        page.get_by_text("Edit").click()
        page.get_by_label("Points of item 1").fill("1")
        press(page, "Enter")
        assert page.title() != "ran"
    assert "+1: Names the cancelling" in graded.page("bo")
    with serving(graded.out) as address:
        page = visit(browser, address, "Hand back")
        expect(page.locator("main")).to_contain_text("a grade for 6 of 6")
        with page.expect_download() as download:
            page.get_by_role("link", name="grades.csv").click()
        marks = {row["student"]: row["why_squares"] for row in read_csv(download.value.path())}
    assert marks == {"ada": "1", "bo": "1", "cy": "2", "di": "0", "ed": "0", "flo": "0"}


def test_two_markers_and_a_grading_run_lose_no_mark(browser, course, graded):
    with serving(graded.out) as address:
        first, second = (visit(browser, address, "Marking") for _ in range(2))
        digests = [page.locator("[name=answer]").input_value() for page in (first, second)]
        assert digests[0] != digests[1]
        second.goto(f"{second.url}&answer={digests[0]}")
        first.get_by_label("Reviewing as").fill("Marker one")
        press(first, "Enter")
        command = [
            *FITGRADE,
            "grade",
            course / "autograder.zip",
            "--show-hidden",
            "--out",
            graded.out,
        ]
        with subprocess.Popen(command) as regrading:
            for _ in range(3):
                press(first, "f")
        assert regrading.returncode == 0
        press(second, "0")
        expect(second.locator(".message")).to_contain_text("Marker one marked this answer")
        wait_until(lambda: all(graded.rows[n]["why_squares"] == "2" for n in WRITINGS), "the files")
    changes = [r for r in read_csv(graded.out / "history.csv") if r["question"] != "late penalty"]
    assert [change["by"] for change in changes] == ["Marker one"] * len(WRITINGS)


def test_a_regrade_request_an_extension_and_the_queue(browser, course, graded):
    with serving(graded.out) as address:
        page = visit(browser, address, "To review")
        expect(page.locator(".panel")).to_contain_text(str(course / "class/flo.ipynb"))
        page.get_by_role("button", name="Settle").click()
        expect(page.locator("main")).to_contain_text("Nothing needs a person")

        def open_student(name):
            page.get_by_role("link", name="Students").click()
            page.get_by_label("Search").fill(name.upper())
            press(page, "Enter")
            page.locator("td a").click()

        open_student("flo")
        page.get_by_label("Another upload").set_input_files(course / "class/cy.ipynb")
        page.get_by_role("button", name="Replace and grade").click()
        expect(page.get_by_role("status")).to_contain_text("graded, and counts", timeout=60_000)
        open_student("ada")
        page.get_by_text("Change this score").first.click()
        for score in ("9", "3"):
            page.get_by_label("Score for row_lengths").fill(score, force=True)
            page.get_by_label("Reason for row_lengths").fill("<b>Agreed</b>")
            press(page, "Enter")
            if score == "9":
                expect(page.get_by_role("status")).to_contain_text("not a number from 0 to 4")
                page.get_by_text("Change this score").first.click()
        expect(page.locator("aside")).to_contain_text("4 → 3. Set by hand. <b>Agreed</b>")
        assert graded.results("ada")["score"] == 4.5
        page.get_by_label("Extension").fill("1 day")
        press(page, "Enter")
        assert page.title() != "ran"
    assert (graded.results("ada")["score"], graded.results("flo")["score"]) == (9, 10)


def test_wrong_answers_that_agree_are_priced_once(browser, graded):
    with serving(graded.out) as address:
        page = visit(browser, address, "Wrong answers")
        for label, text in (("Name", "Cubes"), ("Comment", "Which power?"), ("Points", "1.5")):
            page.get_by_label(label, exact=True).fill(text)
        press(page, "Enter")
        wait_until(lambda: graded.rows["ed"]["row_lengths"] == "1.5", "the files")
    assert graded.mistakes("di")["row_lengths"] == "Cubes"
    assert "Which power?" in graded.page("di")


def test_it_works_under_a_proxys_prefix(browser, graded, monkeypatch):
    monkeypatch.setenv("JUPYTERHUB_SERVICE_PREFIX", "/user/ada/")
    prefix = "/user/ada/proxy/1"
    with serving(graded.out) as address:
        app = urlsplit(address)

        class Proxy(BaseHTTPRequestHandler):
            def forward(self):
                headers = {**self.headers, "X-Forwarded-Context": prefix}
                body = self.rfile.read(int(headers.get("Content-Length", 0)))
                connection = http.client.HTTPConnection(app.netloc)
                connection.request(self.command, self.path.removeprefix(prefix), body, headers)
                reply = connection.getresponse()
                self.send_response(reply.status if self.path.startswith(prefix) else 404)
                for header in reply.getheaders():
                    self.send_header(*header)
                self.end_headers()
                self.wfile.write(reply.read())

            do_GET = do_POST = forward

        with ThreadingHTTPServer(("127.0.0.1", 0), Proxy) as proxy:
            threading.Thread(target=proxy.serve_forever, daemon=True).start()
            # Chromium takes every name under .localhost for the loopback address.
            page = visit(
                browser, f"http://hub.localhost:{proxy.server_port}{prefix}/?{app.query}", "Marking"
            )
            page.wait_for_load_state()
            press(page, "f")
            expect(page.locator("#progress")).not_to_contain_text("0 of")
            assert prefix in page.url
            proxy.shutdown()


def test_only_the_token_the_host_and_the_apps_own_pages_get_in(graded):
    with serving(graded.out) as address:
        own = urlsplit(address)

        def status(method, target, **headers):
            connection = http.client.HTTPConnection(own.netloc)
            connection.request(method, target, headers=headers)
            return connection.getresponse().status

        assert own.hostname == "127.0.0.1"
        assert (
            status("GET", f"/?{own.query}")
            == status("GET", f"/?{own.query}", Host="localhost:9")
            == 302
        )
        assert status("GET", "/") == status("GET", "/download?file=grades.csv&token=%C3%A9") == 403
        assert status("GET", f"/?{own.query}", Host="example.org") == 403
        assert status("POST", f"/reviewer?{own.query}", Origin=f"http://{own.netloc}") == 303
        assert status("POST", f"/reviewer?{own.query}", Origin="http://127.0.0.1:9") == 403
        assert status("POST", f"/reviewer?{own.query}") == 403


def test_undo_unmarks_an_answer_whose_earlier_version_was_marked(course, graded):
    fitgrade("override", graded.out, "ada", "why_squares", 1)
    grade(course / "autograder.zip", course / "class/cy.ipynb", "--student", "ada", out=graded.out)
    folder = OpenFolder(graded.out)
    with closing(folder.record), folder.record.transaction():
        ada, marking = folder.record.directory.find("ada"), Marking(folder, "why_squares")
        group = next(group for group in marking.groups().values() if ada.key in group.unmarked)
        marking.mark("browser", "Marker", group.digest, marking.version(group), [], 2, "")
        assert folder.standing(ada).summary.scores["why_squares"] == 2
        marking.undo("browser", "Marker")
        assert folder.standing(ada).summary.pending == ("why_squares",)
        assert ada.key in marking.groups()[group.digest].unmarked


@pytest.mark.parametrize(
    ("page", "words"),
    [
        ("similar", "No two works are unusually alike"),
        ("student?key=1", "cells and files"),
        ("student?key=6", "could not be graded"),
        ("?show=late&sort=-total", "1 student<"),
    ],
)
def test_the_pages_that_change_nothing(page, words, graded):
    state = open_folders(graded.out, [], "Marker")
    with closing(state.folders["lab"].record):
        client = create_app(state, "token").test_client()
        client.get("/?token=token")
        assert words in client.get(f"/{page}").text
