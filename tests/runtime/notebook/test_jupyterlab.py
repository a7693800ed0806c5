"""The student's path in real JupyterLab, installed from a release's requirements.txt alone."""

import json
import os
import secrets
import shutil
import subprocess
import time
from contextlib import contextmanager, suppress
from urllib.parse import quote

import pytest
from kernels import DOWNHILL, ID
from playwright.sync_api import expect
from support import grade, kit

from fitgrade.release.bundle.solution import model_answers

PATIENCE_SECONDS = 90
SETTINGS = {
    "@jupyterlab/apputils-extension:notification": {"fetchNews": "false", "checkForUpdates": False},
    "@jupyterlab/docmanager-extension:plugin": {"autosave": False},
    # Otherwise only the cells in view exist in the page.
    "@jupyterlab/notebook-extension:tracker": {"windowingMode": "none"},
}
OPTIONS = [
    "--no-browser",
    "--allow-root",
    "--ip=127.0.0.1",
    "--expose-app-in-browser",
    "--LabApp.news_url=",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
]


@pytest.fixture(scope="module")
def student_python():
    python = os.environ.get("FITGRADE_STUDENT_PYTHON")
    if not python:
        assert not os.environ.get("CI"), "CI must set FITGRADE_STUDENT_PYTHON"
        pytest.skip("FITGRADE_STUDENT_PYTHON is not set: see docs/students.md")
    return os.path.abspath(python)  # not resolved: a venv's interpreter is a link


@contextmanager
def jupyterlab(python, folder, home):
    """Serve a folder with settings of its own, and give the server's address and token."""
    for plugin, settings in SETTINGS.items():
        path = home / "lab/user-settings" / f"{plugin.replace(':', '/')}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(settings))
    private = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
    environment = {k: v for k, v in os.environ.items() if not k.startswith(("PYTHON", "JUPYTER"))}
    environment |= dict.fromkeys(private, str(home)) | {"JUPYTER_TOKEN": secrets.token_hex()}
    with open(home / "log", "wb") as log:
        command = [python, "-m", "jupyterlab", *OPTIONS, "--port=0"]
        server = subprocess.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log)
    try:
        yield wait_for_address(server, home)
    finally:
        server.terminate()
        server.wait(PATIENCE_SECONDS)


def wait_for_address(server, home):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while server.poll() is None and time.monotonic() < deadline:
        with suppress(StopIteration, ValueError):
            info = json.loads(next(home.glob("jpserver-*.json")).read_bytes())
            return info["url"], info["token"]
        time.sleep(0.1)
    pytest.fail((home / "log").read_text(errors="replace"))


class Lab:
    """One open notebook. Cells are found by the start of their source."""

    def __init__(self, browser, address, name):
        self.page = browser.new_page(viewport={"width": 1100, "height": 900})
        self.page.set_default_timeout(PATIENCE_SECONDS * 1000)
        self.page.goto(f"{address[0]}lab/tree/{quote(name)}?reset&token={address[1]}")
        self.wait_until("panel.context.isReady && panel.sessionContext.session?.kernel")
        self.wait_until("panel.sessionContext.session.kernel.connectionStatus == 'connected'")
        self.page.locator("#jupyterlab-splash").wait_for(state="detached")

    def wait_until(self, condition):
        self.page.wait_for_function(
            "() => { const panel = window.jupyterapp?.shell.currentWidget;"
            f" return Boolean(panel?.sessionContext && {condition}) }}"
        )

    def command(self, name, **arguments):
        """Do what a menu entry does, and wait until it is done."""
        script = "async ([name, args]) => { await jupyterapp.commands.execute(name, args) }"
        self.page.evaluate(script, [name, arguments])

    def select(self, start):
        index = self.page.evaluate(
            """start => {
                const notebook = jupyterapp.shell.currentWidget.content;
                const index = notebook.widgets.findIndex(
                    ({model}) => model.type == 'code' && model.sharedModel.source.includes(start));
                notebook.activeCellIndex = index;
                return index;
            }""",
            start,
        )
        assert index >= 0, start
        cell = self.page.locator(".jp-Notebook .jp-Cell").nth(index)
        cell.scroll_into_view_if_needed()
        return cell

    def run(self, start):
        cell = self.select(start)
        self.command("notebook:run-cell")
        return cell.locator(".jp-OutputArea")

    def answer(self, start, source):
        editor = self.select(start).locator(".cm-content")
        editor.click()
        expect(editor).to_be_focused()
        self.page.keyboard.press("ControlOrMeta+a")
        self.page.keyboard.insert_text(source)
        expect(editor).to_contain_text(source.splitlines()[-1])
        expect(self.run(source)).to_be_empty()

    def write_prose(self, prompt, text):
        self.page.evaluate(
            """([prompt, text]) => {
                const {cells} = jupyterapp.shell.currentWidget.model.sharedModel;
                const cell = cells.find(({source}) => source.includes(prompt));
                cell.setSource(cell.source.replace(prompt, text));
            }""",
            [prompt, text],
        )

    def shut_down(self):
        self.page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")

    def save(self):
        self.command("docmanager:save")
        self.wait_until("!panel.context.model.dirty")


def test_from_a_wrong_answer_to_a_graded_export(student_python, browser, released, tmp_path):
    course, folder = kit(ID), tmp_path / "My Course Work"
    shutil.copytree(released(ID) / "student" / ID, folder)
    is_installed = subprocess.run(
        [student_python, "-I", "-c", "import fitgrade"], capture_output=True
    )
    assert is_installed.returncode, "the student's environment must not hold fitgrade"
    answers = model_answers(course.authored)
    expect.set_options(timeout=PATIENCE_SECONDS * 1000)

    with jupyterlab(student_python, folder, tmp_path / "jupyter") as address:
        lab = Lab(browser, address, f"{ID}.ipynb")
        lab.run("grader = Grader()")

        lab.answer("def error_gradient", DOWNHILL)
        check = lab.run('grader.check("error_gradient")')
        expect(check).to_contain_text("Hint: The sign is flipped")
        lab.answer("def error_gradient", answers["error_gradient"])
        expect(lab.run('grader.check("error_gradient")')).to_contain_text("all 3 visible checks")

        lab.answer("def project", answers["project"])
        figure = lab.run("figures.show_projection")
        picture = figure.locator("img.widget-image")
        expect(picture).to_have_js_property("naturalWidth", 720)
        before, source = picture.screenshot(), picture.get_attribute("src")
        figure.locator(".noUi-target").click(position={"x": 10, "y": 2})
        expect(picture).not_to_have_attribute("src", source)
        expect(picture).to_have_js_property("naturalWidth", 720)
        assert picture.screenshot() != before
        expect(figure.locator("img:visible")).to_have_count(1)

        # Nothing is saved, the notebook is renamed, and a backup takes its old name.
        lab.answer("def solve_qr", "def solve_qr(Phi, t):\n    while Phi is not None: len(t)")
        lab.page.evaluate("jupyterapp.shell.currentWidget.context.rename('mine.ipynb')")
        shutil.copy(folder / "mine.ipynb", folder / f"{ID}.ipynb")
        lab.write_prose("*Write your answer here.*", "Typed, and never saved.")
        export = lab.run("grader.export()")
        expect(export).to_contain_text(f"Upload {ID}-submission.zip")
        expect(export).to_contain_text("solve_qr ran past the limit")
        expect(export).to_contain_text("It holds mine.ipynb.")
        expect(export).not_to_contain_text("last saved")
        subtotal = export.get_by_text("Visible points").inner_text()
        export.screenshot(path=tmp_path / "export.png")

        lab.save()
        lab.shut_down()
        lab.page.close()
        lab = Lab(browser, address, "mine.ipynb")
        reopened = lab.select("figures.show_projection").locator(".jp-OutputArea")
        expect(reopened.locator("img:visible")).to_have_js_property("naturalWidth", 720)
        expect(reopened).not_to_contain_text("Error displaying", use_inner_text=True)
        reopened.screenshot(path=tmp_path / "reopened.png")
        lab.page.close()

    autograder = released(ID) / "instructor" / ID / "autograder.zip"
    graded = grade(autograder, folder / f"{ID}-submission.zip", out=tmp_path / "out")
    (student,) = graded.rows
    earned = {name: score for name, score in graded.scores(student).items() if score}
    assert earned == {name: course.points[name] for name in ("error_gradient", "project")}
    assert "Typed, and never saved." in graded.page(student)
    assert subtotal in graded.results(student)["output"]
