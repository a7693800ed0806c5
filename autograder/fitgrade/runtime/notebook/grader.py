"""The notebook's `grader`."""

import sys
import time
from pathlib import Path

from fitgrade import PACKAGE_FOLDER
from fitgrade.runtime.errors import Unreadable
from fitgrade.runtime.execution.tracebacks import Namespace
from fitgrade.runtime.feedback import render
from fitgrade.runtime.feedback.content import Feedback, visible_feedback
from fitgrade.runtime.feedback.render import Result
from fitgrade.runtime.frozen import CASES_FILE
from fitgrade.runtime.judging.attempt import Attempt
from fitgrade.runtime.judging.otter_files import load_tests
from fitgrade.runtime.kinds.variables import Variable
from fitgrade.runtime.notebook.front_end import current_shell, progress_line, show_if_discarded
from fitgrade.runtime.notebook.live import live_attempt, load_assignment

_WHILE_GRADING = Result(True, "Checks do nothing while a notebook is being graded.")


def is_being_graded() -> bool:
    """Whether this is our worker or stock Otter's kernel. Both test after the last cell."""
    otter_notebook = getattr(sys.modules.get("otter"), "Notebook", None)
    worker = sys.modules.get("fitgrade.runtime.worker")
    return bool(getattr(otter_notebook, "_grading_mode", 0) or getattr(worker, "is_serving", 0))


def _shown(result: Result) -> Result:
    show_if_discarded(result, sys._getframe(2))
    return result


class Grader:
    """Checks the notebook's answers on the visible cases, and prepares the submission."""

    def __init__(self) -> None:
        if is_being_graded():
            return
        self._home = Path.cwd()  # where the notebook is, even after a later `%cd`
        release = PACKAGE_FOLDER.parent
        self._folder = release if (release / CASES_FILE).exists() else self._home
        if not (self._folder / CASES_FILE).exists():
            raise FileNotFoundError(
                f"{CASES_FILE} is missing. Unzip the whole release and keep the notebook in it."
            )
        self._assignment = load_assignment(self._folder)
        self._tests = load_tests(self._assignment, lambda path: (self._folder / path).read_bytes())
        self._last_checks: dict[str, Feedback] = {}
        self._run_times: dict[int, float] = {}
        if shell := current_shell():
            history = shell.user_ns.get("_ih", [])
            shell.events.register(
                "post_run_cell", lambda _: self._run_times.setdefault(len(history) - 1, time.time())
            )

    def check(self, question: str, global_env: Namespace | None = None) -> Result:
        """Run one question's visible cases."""
        if is_being_graded():
            return _WHILE_GRADING
        if question not in self._tests:
            known = ", ".join(self._tests)
            return _shown(
                Result(False, f"There is no question {question!r}. The questions are: {known}.")
            )
        feedback = self._last_checks[question] = self._feedback(self._live(global_env), question)
        return _shown(
            Result(feedback.passed_all, render.as_text(feedback), render.as_html(feedback))
        )

    def check_all(self, global_env: Namespace | None = None) -> Result:
        """Run every question's visible cases, and show a table."""
        if is_being_graded():
            return _WHILE_GRADING
        feedbacks = list(map(self._as_at_its_check, self._all_feedback(self._live(global_env))))
        passed = all(feedback.passed_all for feedback in feedbacks)
        return _shown(render.report(passed, [], feedbacks))

    def export(self, notebook: str | None = None, global_env: Namespace | None = None) -> Result:
        """Save and zip the notebook, and rerun it as the grader will."""
        if is_being_graded():
            return _WHILE_GRADING
        from fitgrade.runtime.notebook.final_check import FinalCheck
        from fitgrade.runtime.notebook.saved_file import NotebookNotFound, find_saved_notebook

        namespace = sys._getframe(1).f_globals if global_env is None else global_env
        try:
            saved = find_saved_notebook(self._assignment, self._home, notebook, namespace)
            check = FinalCheck(self._assignment, self._folder, self._home, saved)
        except NotebookNotFound as error:
            return _shown(render.report(False, error.args))
        except (OSError, Unreadable) as error:
            heading = f"Not ready: the saved notebook cannot be read: {str(error).rstrip('.')}."
            return _shown(render.report(False, [heading, "No zip was made."]))
        with progress_line() as progress:
            return _shown(check.run(namespace, self._run_times, self._all_feedback, progress))

    def _as_at_its_check(self, now: Feedback) -> Feedback:
        """For a variable that fails now, the feedback of its own check, as that is graded."""
        is_variable = isinstance(self._assignment.questions[now.question].kind, Variable)
        return (
            self._last_checks.get(now.question, now) if is_variable and not now.passed_all else now
        )

    def _live(self, global_env: Namespace | None) -> Attempt:
        namespace = sys._getframe(2).f_globals if global_env is None else global_env
        return live_attempt(self._assignment, namespace)

    def _feedback(self, attempt: Attempt, name: str) -> Feedback:
        question = self._assignment.questions[name]
        return visible_feedback(attempt, question, attempt.marks(question, self._tests[name]))

    def _all_feedback(self, attempt: Attempt) -> list[Feedback]:
        return [self._feedback(attempt, name) for name in self._tests]
