"""The `verify` and `release` commands."""

import math
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from rich import box
from rich.table import Table

from fitgrade.authoring.course import AuthoredAssignment, Course
from fitgrade.cli.terminal import console, say
from fitgrade.grading.policy import read_policy
from fitgrade.outputs import OutputFolder
from fitgrade.release.git_copy import commit_release, refuse_to_publish_secrets
from fitgrade.release.verify.checks import QuestionSummary, Verification, verify
from fitgrade.runtime.errors import FitgradeError

_HEADINGS = ("cases", "tol", "right", "worst", "wrong", "nearest", "mutants")
_LEGEND = (
    "cases: visible+hidden. tol: the loosest tolerance, relative to the scale. worst, nearest: "
    "the errors of right and wrong answers, in tolerances. mutants: caught/made."
)


def verify_course(
    course: Course, ids: Sequence[str], seed: int | None
) -> list[tuple[AuthoredAssignment, Verification]]:
    """Verify these assignments, or all, and print the results. Any error is a refusal."""
    verified = []
    for id in course.select(ids):
        authored = course.load(id)
        verification = verify(authored, course.seed if seed is None else seed)
        _report(verification)
        verified.append((authored, verification))
    say(_LEGEND, "dim")
    refused = [authored.id for authored, verification in verified if verification.errors]
    if refused:
        raise FitgradeError(f"The tests of {', '.join(refused)} are weak or unfair: see above.")
    return verified


def release_course(
    course: Course,
    ids: Sequence[str],
    out: Path,
    seed: int | None,
    policy: Path | None = None,
    git: Path | None = None,
) -> list[tuple[AuthoredAssignment, Verification]]:
    """Verify these assignments, or all, and write their files into `out`."""
    from fitgrade.release.bundle.assemble import release_files
    from fitgrade.release.bundle.kernel import Kernel
    from fitgrade.release.rehearsal import rehearsal_sandbox, rehearse

    rules = policy.read_bytes() if policy else b""
    read_policy(rules, str(policy))  # a mistake in it must show now, and not on Gradescope
    if git:
        refuse_to_publish_secrets(git, course.root / "reference", out)
    with ExitStack() as kernels:
        # Each solution's kernel starts a step ahead of its use.
        spare = kernels.enter_context(Kernel())
        verified = verify_course(course, ids, seed)
        for number, (authored, verification) in enumerate(verified, 1):
            with spare as kernel, rehearsal_sandbox() as sandbox:
                if number < len(verified):
                    spare = kernels.enter_context(Kernel())
                files = release_files(authored, verification.frozen, kernel, rules)
                content = files[f"instructor/{authored.id}/autograder.zip"]
                if errors := list(rehearse(authored, content, sandbox)):
                    raise FitgradeError(
                        "\n".join([*errors, f"Nothing was written for {authored.id}."])
                    )
            _write(authored.id, files, out)
            version = verification.frozen.release
            if git and commit_release(git, authored.id, version, files):
                say(
                    f"Committed version {version} of {authored.id} in {git}. Push it to publish it."
                )
    return verified


def _write(id: str, files: dict[str, bytes], out: Path) -> None:
    folder = OutputFolder(out)
    folder.claim(files)
    folder.keep_out_of_git("/instructor/")
    for name, content in files.items():
        folder.write(name, content)
    folder.remove_stale((f"student/{id}/",), files)
    say(f"Publish {out}/student/{id}.zip and grade with {out}/instructor/{id}/autograder.zip")


def _report(verification: Verification) -> None:
    table = Table(
        verification.frozen.id, box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True
    )
    table.columns[0].no_wrap = True
    for heading in _HEADINGS:
        table.add_column(heading, justify="right", no_wrap=True)
    for row in verification.rows:
        table.add_row(*_cells(row))
    console().print(table)
    for warning in verification.warnings:
        say(f"warning: {warning}", "yellow")
    for error in verification.errors:
        say(f"error: {error}", "red")


def _cells(row: QuestionSummary) -> list[str]:
    return [
        row.question,
        f"{row.visible}+{row.hidden}",
        f"{row.loosest_tolerance:.0e}" if row.loosest_tolerance else "exact",
        str(row.alternatives),
        f"{row.nearest_right:.0e}" if row.nearest_right else "0",
        str(row.mistakes),
        f"{row.nearest_wrong:.0e}" if row.nearest_wrong < math.inf else "far",
        f"{row.mutants.caught}/{row.mutants.total}",
    ]
