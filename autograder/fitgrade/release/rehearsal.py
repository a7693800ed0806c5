"""Grade the author's own answers through the finished zip, confined as a class will be."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from fitgrade.authoring.course import AuthoredAssignment, course_folders
from fitgrade.authoring.variants import Variant
from fitgrade.grading.autograder import Autograder, open_zip
from fitgrade.grading.marking import grade_upload
from fitgrade.release.bundle.assemble import notebook_bytes
from fitgrade.release.bundle.solution import fill_in, model_answers
from fitgrade.runtime.execution.supervisor import Plan, ReplayResult
from fitgrade.runtime.judging.attempt import Attempt
from fitgrade.runtime.source.notebooks import read_notebook
from fitgrade.sandbox.policy import available_mode
from fitgrade.sandbox.sandbox import Sandbox
from fitgrade.sandbox.slots import WorkerSlot


@contextmanager
def rehearsal_sandbox() -> Iterator[Sandbox]:
    """A sandbox for the course's own code, which is confined wherever this machine can do that."""
    with Sandbox(1, course_folders(), confined=available_mode()[0] != "none") as sandbox:
        yield sandbox


def rehearse(authored: AuthoredAssignment, content: bytes, sandbox: Sandbox) -> Iterator[str]:
    """An error for each answer that the zip grades otherwise than it should."""
    autograder = open_zip(content, "the new autograder.zip")
    autograder.prepare(sandbox)
    questions, slot = autograder.assignment.questions, sandbox.slots[0]
    stubs = authored.template.notebook(questions)
    solution = fill_in(authored, stubs, model_answers(authored))
    graded = grade_upload(autograder, slot, {"solution.ipynb": notebook_bytes(solution)})
    if failed := [
        n
        for n in questions
        if n not in graded.questions
        or graded.questions[n].failed_hidden
        or not graded.questions[n].visible.passed_all
    ]:
        first = grade_upload(autograder, slot, {"solution.ipynb": notebook_bytes(solution)}, True)
        result = first.questions.get(failed[0])
        example = result and (result.visible.example or result.hidden_example)
        cause = " ".join(
            [*first.notes[:1], *([f"{example.case}: {example.message}"] if example else [])]
        )
        yield (
            f"{authored.source.where(failed[0])}: in the grader, the solution fails "
            f"{failed[0]}. {cause}"
        )
        return
    graded = grade_upload(autograder, slot, {"stubs.ipynb": notebook_bytes(stubs)})
    for name in (name for name, result in graded.questions.items() if result.score):
        yield (
            f"{authored.template.where(questions[name].stub)}: the untouched notebook earns points."
        )
    for batch in _batches(authored, autograder):
        yield from _misjudged(authored, autograder, slot, batch)


def _batches(authored: AuthoredAssignment, autograder: Autograder) -> list[list[Variant]]:
    """The variants in few notebooks, each with answers that do not use one another."""
    questions = autograder.assignment.questions
    batches: list[list[Variant]] = []

    def are_apart(first: Variant, second: Variant) -> bool:
        a, b = questions[first.question], questions[second.question]
        return a is not b and a.name not in b.builds_on and b.name not in a.builds_on

    for variant in authored.variants:
        frozen = (m for m in questions[variant.question].mistakes if m.name == variant.name)
        if any("ran past" in outcome.message for m in frozen for outcome in m.outcomes.values()):
            continue  # it is wrong by its time, which `verify` has just waited out
        fitting = (b for b in batches if all(are_apart(variant, other) for other in b))
        if batch := next(fitting, None):
            batch.append(variant)
        else:
            batches.append([variant])
    return batches


def _misjudged(
    authored: AuthoredAssignment,
    autograder: Autograder,
    slot: WorkerSlot,
    variants: Sequence[Variant],
) -> Iterator[str]:
    assignment = autograder.assignment
    answers = {name: authored.source.lift(name, name) for name in assignment.questions}
    answers |= {v.question: authored.source.lift(v.name, v.question) for v in variants}
    notebook = notebook_bytes(
        fill_in(authored, authored.template.notebook(assignment.questions), answers)
    )
    cells = read_notebook(notebook).graded_cells(assignment.skipped_cells)
    asked = [variant.question for variant in variants]
    wrong = {variant.question for variant in variants if variant.hint is not None}

    def seen_to_fail(visible: ReplayResult) -> set[str]:
        so_far, questions = Attempt.of_replay(assignment, visible), assignment.questions
        return {n for n in wrong if so_far.failures(questions[n], questions[n].visible)}

    replayed = slot.run(autograder.job, cells, {}, Plan(questions=asked, put_off=seen_to_fail))
    attempt = Attempt.of_replay(assignment, replayed)
    for variant in variants:
        question = assignment.questions[variant.question]
        failures = attempt.failures(question, question.cases)
        place = f"{authored.source.where(variant.name)}: in the grader, {variant.name}"
        if variant.hint is None and failures:
            cause = " ".join([*replayed.notes[:1], failures[0].verdict.message])
            yield f"{place} fails {failures[0].case.name!r}. {cause}"
        elif variant.hint is not None and not failures:
            yield f"{place} earns full marks."
