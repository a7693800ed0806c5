"""The `verify` and `release` commands."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from rich import box
from rich.table import Table

from fitgrade.authoring.course import Course
from fitgrade.cli.parallel import for_each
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


@dataclass
class _Prepared:
    """What became of one assignment, as plain data that can leave the process that made it."""

    id: str
    version: str
    rows: Sequence[QuestionSummary]
    warnings: Sequence[str]
    errors: Sequence[str]
    files: dict[str, bytes] = field(default_factory=dict)
    refusal: str = ""
    """Why the files may not be written, although the tests were verified."""

    @classmethod
    def of(cls, found: Verification) -> "_Prepared":
        return cls(found.frozen.id, found.frozen.release, found.rows, found.warnings, found.errors)


def verify_course(course: Course, ids: Sequence[str], seed: int | None) -> None:
    """Verify these assignments, or all, and print the results. Any error is a refusal."""
    _report_all(for_each(partial(_verify, course, seed), course.select(ids)))


def release_course(
    course: Course,
    ids: Sequence[str],
    out: Path,
    seed: int | None,
    policy: Path | None = None,
    git: Path | None = None,
) -> None:
    """Verify these assignments, or all, and write their files into `out`."""
    rules = policy.read_bytes() if policy else b""
    read_policy(rules, str(policy))  # a mistake in it must show now, and not on Gradescope
    if git:
        refuse_to_publish_secrets(git, course.root / "reference", out)
    for made in _report_all(for_each(partial(_release, course, seed, rules), course.select(ids))):
        if made.refusal:
            raise FitgradeError(made.refusal)
        _write(made.id, made.files, out)
        if git and commit_release(git, made.id, made.version, made.files):
            say(f"Committed version {made.version} of {made.id} in {git}. Push it to publish it.")


def _verify(course: Course, seed: int | None, id: str) -> _Prepared:
    return _Prepared.of(verify(course.load(id), course.seed if seed is None else seed))


def _release(course: Course, seed: int | None, policy: bytes, id: str) -> _Prepared:
    from fitgrade.release.bundle.assemble import release_files
    from fitgrade.release.bundle.kernel import Kernel
    from fitgrade.release.rehearsal import rehearsal_sandbox, rehearse

    with Kernel() as kernel:  # it starts up while the tests are verified
        authored = course.load(id)
        verification = verify(authored, course.seed if seed is None else seed)
        made = _Prepared.of(verification)
        if made.errors:
            return made
        try:
            with rehearsal_sandbox() as sandbox:
                made.files = release_files(authored, verification.frozen, kernel, policy)
                content = made.files[f"instructor/{id}/autograder.zip"]
                if errors := list(rehearse(authored, content, sandbox)):
                    made.refusal = "\n".join([*errors, f"Nothing was written for {id}."])
        except FitgradeError as error:
            made.refusal = str(error)
    return made


def _report_all(results: Iterable[_Prepared]) -> list[_Prepared]:
    """Print each result as it comes, and refuse all of them if one has an error."""
    reported = []
    for made in results:
        _report(made)
        reported.append(made)
    say(_LEGEND, "dim")
    if refused := [made.id for made in reported if made.errors]:
        raise FitgradeError(f"The tests of {', '.join(refused)} are weak or unfair: see above.")
    return reported


def _write(id: str, files: dict[str, bytes], out: Path) -> None:
    folder = OutputFolder(out)
    folder.claim(files)
    folder.keep_out_of_git("/instructor/")
    for name, content in files.items():
        folder.write(name, content)
    folder.remove_stale((f"student/{id}/",), files)
    say(f"Publish {out}/student/{id}.zip and grade with {out}/instructor/{id}/autograder.zip")


def _report(made: _Prepared) -> None:
    table = Table(made.id, box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    table.columns[0].no_wrap = True
    for heading in _HEADINGS:
        table.add_column(heading, justify="right", no_wrap=True)
    for row in made.rows:
        table.add_row(*_cells(row))
    console().print(table)
    for warning in made.warnings:
        say(f"warning: {warning}", "yellow")
    for error in made.errors:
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
