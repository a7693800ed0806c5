"""The `fitgrade` command. Each command imports what it needs, so that `--help` stays quick."""

import os
import re
import sys
from pathlib import Path

import click

_seed = click.option(
    "--seed", type=int, help="Draw the hidden cases from this seed, not the course's."
)
_folder = click.Path(file_okay=False, path_type=Path)
_file = click.Path(exists=True, dir_okay=False, path_type=Path)
_policy = click.option("--policy", type=_file, help="Due times, late penalties and weights.")
_existing_folder = click.Path(exists=True, file_okay=False, path_type=Path)
_positive = click.FloatRange(min=0, min_open=True)


def _named_points(_: object, __: object, given: tuple[str, ...]) -> dict[str, float]:
    matches = [
        re.fullmatch(r"\s*(\w[\w.-]*)\s*=\s*(\d+(?:\.\d*)?|\.\d+)\s*", text) for text in given
    ]
    points = {match[1]: float(match[2]) for match in matches if match}
    if len(points) < len(given):
        raise click.BadParameter("write each question once, with its points, as in q3=2.5")
    return points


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
        total = sum(q.points for q in assignment.every_question if not q.extra_credit)
        click.echo(f"{id}: {assignment.settings.title} ({total:g} points)")
        for question in assignment.every_question:
            extra = " (extra credit)" * question.extra_credit
            click.echo(f"  {question.points:4g}  {question.name}{extra}")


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
@_policy
@click.option("--git", type=_folder, help="Also commit the students' folders to a repository here.")
def release(
    ids: tuple[str, ...], out: Path, seed: int | None, policy: Path | None, git: Path | None
) -> None:
    """Verify, then write the students' and the instructor's files."""
    from fitgrade.authoring.course import Course
    from fitgrade.cli.releasing import release_course

    release_course(Course(), ids, out, seed, policy, git)


@commands.command()
@click.argument("autograder_zip", type=_file)
@click.argument("submissions", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option("--out", type=_folder, required=True, help="The grading folder. Runs on it add up.")
@click.option("--student", metavar="WHO", help="The one upload given is this person's.")
@click.option("--class", "is_class", is_flag=True, help="Each entry of a path is one student's.")
@click.option("--same-people", is_flag=True, help="A file name seen before is the same student's.")
@click.option("--roster", type=_file, help="The class list, or Moodle's grading worksheet.")
@_policy
@click.option(
    "--overrides",
    type=_file,
    multiple=True,
    help="Scores set by hand. OUT/overrides.csv is always read.",
)
@click.option(
    "--show-hidden", is_flag=True, help="Show failing hidden cases on the feedback pages."
)
@click.option(
    "--jobs", type=click.IntRange(min=1), help="Submissions at a time. Default: one per core."
)
@click.option("--scheduler", metavar="ADDRESS", help="Grade on this Dask cluster.")
@click.option(
    "--no-sandbox", is_flag=True, help="Run students' code unconfined, with all your rights."
)
@click.option(
    "--python",
    type=click.Path(exists=True, path_type=Path),
    help="Run notebooks in this Python environment.",
)
@click.option(
    "--manual",
    metavar="NAME=POINTS",
    multiple=True,
    callback=_named_points,
    help="Otter: a manual question. Give them in order.",
)
@click.option("--seconds", type=_positive, help="Otter: the limit for a statement or a test.")
@click.option("--deadline", type=_positive, help="Otter: the limit for a notebook, in seconds.")
@click.option("--memory", "memory_mb", type=click.IntRange(min=100), help="Otter: the limit in MB.")
@click.option(
    "--accept-errors", is_flag=True, help="Otter: grade although most notebooks share an error."
)
def grade(
    autograder_zip: Path,
    submissions: tuple[Path, ...],
    out: Path,
    jobs: int | None,
    show_hidden: bool,
    scheduler: str | None,
    no_sandbox: bool,
    python: Path | None,
    accept_errors: bool,
    **arrivals: object,
) -> None:
    """Grade files, folders, or the download of a platform such as Canvas."""
    if arrivals["student"] is not None and len(submissions) != 1:
        raise click.UsageError("--student takes exactly one file or folder.")
    if python and scheduler:
        raise click.UsageError("With --scheduler, start the Dask workers in that environment.")
    from fitgrade.cli.grading import Options, grade_class

    given = {name: arrivals.pop(name) for name in ("manual", "seconds", "deadline", "memory_mb")}
    choices = {name: value for name, value in given.items() if value}
    python = python and python.absolute()  # not resolved: a venv's interpreter is a link
    options = Options(jobs, show_hidden, scheduler, not no_sandbox, python, accept_errors, choices)
    grade_class(autograder_zip, out, options, paths=submissions, **arrivals)


@commands.command()
@click.argument("folder", type=_folder)
@click.argument("who")
@click.argument("question")
@click.argument("score")
@click.option("--reason", default="", help="The student sees it.")
def override(folder: Path, who: str, question: str, score: str, reason: str) -> None:
    """Set one score by hand. WHO may be '*', and SCORE may be full or auto."""
    from fitgrade.cli.records import set_score

    set_score(folder, who, question, score, reason)


@commands.command()
@click.argument("folder", type=_folder)
@click.argument("who")
def history(folder: Path, who: str) -> None:
    """Show a student's uploads and overrides, and each change of a score."""
    from fitgrade.cli.records import show_history

    show_history(folder, who)


@commands.command()
@click.argument("folder", type=_folder)
@click.argument("who")
@click.option("--upload", type=int, help="Only this upload, by its number in `fitgrade history`.")
def remove(folder: Path, who: str, upload: int | None) -> None:
    """Erase a student from a grading folder, with their files."""
    from fitgrade.cli.records import remove_person

    remove_person(folder, who, upload)


@commands.command()
@click.argument("folders", nargs=-1, required=True, type=_existing_folder)
@click.option("--out", type=_folder, required=True, help="Where gradebook.csv goes.")
@_policy
def gradebook(folders: tuple[Path, ...], out: Path, policy: Path | None) -> None:
    """Combine a term's grading folders, and show who is falling behind."""
    from fitgrade.cli.records import write_gradebook

    write_gradebook(folders, out, policy)


@commands.command()
@click.argument("folder", type=_existing_folder)
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="Default: any free port.")
@click.option(
    "--host", "hosts", metavar="NAME", multiple=True, help="The name of a proxy in front."
)
@click.option(
    "--earlier",
    type=_existing_folder,
    multiple=True,
    help="Another term's grading folders, to compare with.",
)
def review(
    folder: Path, no_browser: bool, port: int, hosts: tuple[str, ...], earlier: tuple[Path, ...]
) -> None:
    """Mark written answers and settle flags in the browser."""
    from fitgrade.cli.reviewing import serve_review

    serve_review(folder, earlier, port, hosts, opens_browser=not no_browser)


@commands.command()
@click.argument("directory", type=_folder)
@click.option("--empty", is_flag=True, help="Start with no assignments.")
def init(directory: Path, empty: bool) -> None:
    """Copy the course to DIRECTORY, with hidden cases of its own."""
    from fitgrade.authoring.scaffold import start_course

    start_course(directory, empty)
    next_step = "`fitgrade new ID`" if empty else "`fitgrade list` or `fitgrade release`"
    click.echo(f"Your course is in {directory}. There, run {next_step}.")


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
        from fitgrade.runtime.text import clean_text

        if not isinstance(error, FitgradeError | OSError):
            raise
        click.echo(f"Error: {clean_text(str(error), 20_000)}", err=True)
        sys.exit(1)
