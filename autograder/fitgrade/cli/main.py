"""The `fitgrade` command. Each command imports what it needs, so that `--help` stays quick."""

import os
import sys
from pathlib import Path

import click

from fitgrade.runtime.text import clean_text

_seed = click.option(
    "--seed", type=int, help="Draw the hidden cases from this seed, not the course's."
)
_folder = click.Path(file_okay=False, path_type=Path)


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="fitgrade")
def commands() -> None:
    """Release, check and grade notebook assignments."""
    if os.name == "nt":
        raise click.ClickException("On Windows, run fitgrade in WSL. Students do not need it.")


@commands.command()
@click.argument("ids", nargs=-1)
@click.option("--out", type=_folder, default="fitgrade-demo", show_default=True)
def demo(ids: tuple[str, ...], out: Path) -> None:
    """Release the course, make a sample class, and grade it."""
    from fitgrade.cli.demo import run_demo

    run_demo(ids, out)


@commands.command("list")
def list_assignments() -> None:
    """Show the assignments, their questions and their points."""
    from fitgrade.authoring.course import Course

    course = Course()
    for id in course.select():
        assignment = course.questions(id)
        total = sum(question.points for question in assignment.questions.values())
        click.echo(f"{id}: {assignment.settings.title} ({total:g} points)")
        for question in assignment.questions.values():
            click.echo(f"  {question.points:4g}  {question.name}")


@commands.command()
@click.argument("ids", nargs=-1)
@_seed
def verify(ids: tuple[str, ...], seed: int | None) -> None:
    """Test the tests of these assignments, or of all."""
    from fitgrade.authoring.course import Course
    from fitgrade.cli.releasing import verify_course

    verify_course(Course(), ids, seed)


@commands.command()
@click.argument("ids", nargs=-1)
@click.option("--out", type=_folder, default="dist", show_default=True)
@_seed
def release(ids: tuple[str, ...], out: Path, seed: int | None) -> None:
    """Verify, then write the students' and the instructor's files."""
    from fitgrade.authoring.course import Course
    from fitgrade.cli.releasing import release_course

    release_course(Course(), ids, out, seed)


@commands.command()
@click.argument("autograder_zip", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.argument(
    "submissions", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path)
)
@click.option("--out", type=_folder, required=True, help="Rerun with the same folder to go on.")
@click.option(
    "--jobs", type=click.IntRange(min=1), help="Submissions at a time. Default: one per core."
)
@click.option(
    "--overrides",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Scores set by hand. Kept as OUT/overrides.csv, which is read by default.",
)
@click.option(
    "--show-hidden", is_flag=True, help="Show failing hidden cases on the feedback pages."
)
@click.option("--scheduler", metavar="ADDRESS", help="Grade on this Dask cluster.")
@click.option(
    "--no-sandbox", is_flag=True, help="Run students' code unconfined, with all your rights."
)
def grade(
    autograder_zip: Path,
    submissions: tuple[Path, ...],
    out: Path,
    jobs: int | None,
    overrides: Path | None,
    show_hidden: bool,
    scheduler: str | None,
    no_sandbox: bool,
) -> None:
    """Grade files, a folder of submissions, or a Gradescope, Canvas or Moodle export."""
    from fitgrade.cli.grading import Options, grade_class

    options = Options(jobs, overrides, show_hidden, scheduler, confined=not no_sandbox)
    grade_class(autograder_zip, submissions, out, options)


@commands.command()
@click.argument("directory", type=_folder)
def init(directory: Path) -> None:
    """Copy the course to DIRECTORY, with hidden cases of its own."""
    from fitgrade.authoring.scaffold import copy_course

    copy_course(directory)
    click.echo(f"Your course is in {directory}. There, run `fitgrade list` or `fitgrade release`.")


@commands.command()
@click.argument("id")
def new(id: str) -> None:
    """Add a small working assignment to the course that you are in."""
    from fitgrade.authoring.scaffold import add_assignment

    for file in add_assignment(id):
        click.echo(f"Wrote {file}")
    click.echo(f"Edit them, then run `fitgrade release {id}`.")


def main() -> None:
    """Run the command line, and show a problem that the user can fix without a traceback."""
    # The matrices are small, and threads would only compete with the parallel jobs.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        commands()
    except Exception as error:
        from fitgrade.runtime.errors import FitgradeError

        if not isinstance(error, FitgradeError | OSError):
            raise
        click.echo(f"Error: {clean_text(str(error), 20_000)}", err=True)
        sys.exit(1)
