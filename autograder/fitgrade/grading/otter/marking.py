"""Run an upload with the tests of an Otter zip, and turn what they said into a grade."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from fitgrade.grading.grade import Grade, QuestionGrade, WrittenAnswer
from fitgrade.grading.otter.set_up_faults import NUMPY_1_NOTE, expects_numpy_1
from fitgrade.grading.work import StudentWork
from fitgrade.runtime.execution.otter_classes import otter_module
from fitgrade.runtime.execution.supervisor import ReplayResult
from fitgrade.runtime.feedback.content import FailingCase, Feedback
from fitgrade.runtime.frozen import FrozenAssignment, Question
from fitgrade.runtime.problems import FAULT_MESSAGES
from fitgrade.runtime.source.cells import Cell, fingerprint
from fitgrade.runtime.source.written import pictures_of
from fitgrade.runtime.text import clean_text

BEGIN_QUESTION = "<!-- BEGIN QUESTION -->"
_BLOCK = re.compile(
    rf"{BEGIN_QUESTION}(.*?)(?:<!-- END QUESTION -->|(?={BEGIN_QUESTION})|\Z)", re.DOTALL
)
_PICTURE = re.compile("\0(.*?)\0")
_EXCEPTION = re.compile(r"^\s*(\w+(?:Error|Exception))\b", re.MULTILINE)
_MAX_CODE_SHOWN = 20_000


def cells_for_otter(work: StudentWork, version: int) -> list[Cell]:
    """The cells that Otter would run, with the tests that their metadata names. A script is one."""
    if not work.notebook.saved_cells:
        return [Cell(1, "\n".join(cell.source for cell in work.notebook.cells))]
    code, cells = iter(work.notebook.cells), []
    for saved in work.notebook.saved_cells:
        cell = next(code) if saved.get("cell_type") == "code" else Cell(0, "")
        tags, own = (_entry(saved.get("metadata"), key) for key in ("tags", "otter"))
        tags, tests = _strings(tags), _strings(_entry(own, "tests"))
        if "skip-execution" in tags and version >= 5:  # nbclient's tag, which spares the checks
            cell = Cell(0, "")
        # An empty code cell stays, as Otter seeds it too.
        if (cell.number or tests) and "otter_ignore" not in tags and not _entry(own, "ignore"):
            cells.append(replace(cell, checks=tests))
    return cells


def _strings(entry: object) -> tuple[str, ...]:
    return tuple(map(str, entry)) if isinstance(entry, list) else ()


def _entry(metadata: object, key: str) -> object:
    return metadata.get(key) if isinstance(metadata, dict) else None


def otter_grade(
    assignment: FrozenAssignment,
    tests: dict[str, Any],
    work: StudentWork,
    replayed: ReplayResult,
    show_hidden: bool,
) -> Grade:
    """The grade, with points shared out by Otter's own classes."""
    show_hidden = show_hidden or assignment.settings.hidden_results != "hidden"
    questions = {
        name: _question_grade(assignment, question, tests[name], work, replayed, show_hidden)
        for name, question in assignment.questions.items()
    }
    notes = [*work.notes, *replayed.notes]
    is_for_numpy_1 = any(expects_numpy_1(seen.error) for seen in replayed.seen.values())
    notes += [NUMPY_1_NOTE] * is_for_numpy_1
    return Grade(
        "graded",
        [clean_text(note) for note in notes],
        clean_text(work.file, 200),
        bool(work.notes or replayed.skipped or is_for_numpy_1),
        questions,
        _manual_answers(assignment, work),
    )


def _question_grade(
    assignment: FrozenAssignment,
    question: Question,
    test: Any,
    work: StudentWork,
    replayed: ReplayResult,
    show_hidden: bool,
) -> QuestionGrade:
    seen = [replayed.seen[question.name, case.name] for case in question.cases]
    reports = [
        FAULT_MESSAGES[s.fault].format(name=question.name, limits=assignment.settings.limits)
        if s.fault
        else s.error
        for s in seen
    ]
    result = otter_module("abstract_test").TestCaseResult
    test.test_case_results = [
        result(c, r, not r) for c, r in zip(test.test_cases, reports, strict=True)
    ]
    rows = list(zip(question.cases, test.test_cases, reports, strict=True))
    passed = sum(own.points for case, own, report in rows if not (report or case.hidden))
    failures = [(case, own.failure_message or "", report) for case, own, report in rows if report]
    examples = {
        case.hidden: FailingCase(case.name, message or "The test failed.", report=report)
        for case, message, report in reversed(failures)
    }
    praise = (
        own.success_message
        for case, own, report in rows
        if not report and (show_hidden or not case.hidden)
    )
    visible = Feedback(
        question.name,
        {case.name: not report for case, _, report in rows if not case.hidden},
        min(passed, test.score),
        question.points - question.hidden_points,
        question.hidden_points,
        form_only=False,
        example=examples.get(False),
        remarks=tuple(dict.fromkeys(filter(None, praise))),
    )
    errors = [_EXCEPTION.findall(report)[-1:] for _, _, report in failures]
    code = _code_for(question, work)
    return QuestionGrade(
        visible,
        test.score - visible.score,
        {case.name: message or "The test failed." for case, message, _ in failures if case.hidden},
        mistake="",
        hint="",
        limit_hit=any(s.fault for s in seen),
        signature=fingerprint(repr(([case.name for case, _, _ in failures], errors)))
        * bool(failures),
        code=clean_text(code, _MAX_CODE_SHOWN),
        hidden_example=examples.get(True) if show_hidden else None,
        digest=fingerprint(code or "\n".join(cell.source for cell in work.cells)),
    )


def _code_for(question: Question, work: StudentWork) -> str:
    """The cells between a question's last check and the check before that."""
    file = question.cases[0].call.inputs["file"] if question.cases else ""
    ends = [at for at, cell in enumerate(work.cells) if cell.checks]
    end = max((at for at in ends if file in work.cells[at].checks), default=-1)
    start = max((at for at in ends if at < end), default=-1) + 1
    sources = (cell.source for cell in work.cells[start : end + 1])
    return "\n\n".join(source for source in sources if not source.startswith("grader.check"))


def _manual_answers(assignment: FrozenAssignment, work: StudentWork) -> dict[str, WrittenAnswer]:
    """Each manual question's cells. Where markers were lost, each gets the whole notebook."""
    if not assignment.written:
        return {}
    whole = "\n\n".join(_pieces(work))
    blocks = _BLOCK.findall(whole)
    if len(blocks) != len(assignment.written):
        blocks = [whole] * len(assignment.written)
    return {
        name: WrittenAnswer(
            clean_text(_PICTURE.sub("", block).strip(), 200_000), tuple(_PICTURE.findall(block)[:6])
        )
        for name, block in zip(assignment.written, blocks, strict=True)
    }


def _pieces(work: StudentWork) -> Iterator[str]:
    for cell in work.notebook.saved_cells:
        source = "".join(cell.get("source") or "").replace("\0", "")
        yield from (
            f"\0{picture}\0" for picture in pictures_of(cell) if cell.get("cell_type") != "code"
        )
        yield f"```python\n{source}\n```" if cell.get("cell_type") == "code" else source
        yield from (
            f"\0{picture}\0" for picture in pictures_of(cell) if cell.get("cell_type") == "code"
        )
