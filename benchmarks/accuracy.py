"""Grade a batch of labelled answers, and count the wrong verdicts and the diagnoses.

    python benchmarks/accuracy.py benchmarks/batch/*.txt [--hints]

A batch file is named after its assignment. Each answer in it starts with a line such as
`#### ridge | wrong common | averages the data term`, where the label is `right`,
`wrong common` or `wrong subtle`. The notebook's other answers are the reference's.
"""

import csv
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import click

from fitgrade.authoring.course import Course
from fitgrade.release.bundle.assemble import autograder_zip, notebook_bytes
from fitgrade.release.bundle.solution import fill_in, model_answers
from fitgrade.release.verify.checks import verify

HEADER = re.compile(r"^#### (\w+) \| (right|wrong common|wrong subtle) \| (.*)\n", re.MULTILINE)


def read_csv(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def grade_batch(batch: Path, seed: int | None, show_hints: bool, work: Path) -> Counter[str]:
    course = Course()
    authored = course.load(batch.stem)
    frozen = verify(authored, course.seed if seed is None else seed).frozen
    template, reference = authored.template.notebook(frozen.questions), model_answers(authored)
    pieces = HEADER.split(batch.read_text("utf-8"))[1:]
    answers = [pieces[start : start + 4] for start in range(0, len(pieces), 4)]
    (work / "class").mkdir()
    for number, (question, _, _, code) in enumerate(answers):
        # After the reference, whose helpers the other answers may need.
        sources = reference | {question: f"{reference[question]}\n\n{code}"}
        (work / f"class/{number}.ipynb").write_bytes(
            notebook_bytes(fill_in(authored, template, sources))
        )
    (work / "autograder.zip").write_bytes(autograder_zip(authored, frozen))
    command = ["grade", "autograder.zip", "class", "--out", "out"]
    subprocess.run(
        [sys.executable, "-m", "fitgrade", *command],
        cwd=work,
        check=True,
        stdout=subprocess.DEVNULL,
    )

    grades = {row["student"]: row for row in read_csv(work / "out/grades.csv")}
    named = {
        (r["student"], r["question"]): r["mistake"] for r in read_csv(work / "out/mistakes.csv")
    }
    counts: Counter[str] = Counter()
    for number, (question, label, about, _) in enumerate(answers):
        is_full = float(grades[str(number)][question]) == frozen.questions[question].points
        mistake = named.get((str(number), question), "")
        counts[label] += 1
        counts[f"{label}: full marks"] += is_full
        counts[f"{label}: diagnosed"] += bool(mistake)
        if is_full != (label == "right"):
            print(f"MISGRADED  {batch.stem} {number} {question} | {label} | {about}")
        elif show_hints and not is_full:
            print(f"{number} {question} | {label} | {about} -> {mistake or 'NO DIAGNOSIS'}")
    return counts


@click.command(help=__doc__)
@click.argument("batches", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--hints", is_flag=True, help="List each wrong answer with its diagnosis.")
@click.option("--seed", type=int)
@click.option(
    "--keep", type=click.Path(path_type=Path), help="Keep the grading output in this folder."
)
def main(batches: tuple[Path, ...], hints: bool, seed: int | None, keep: Path | None) -> None:
    counts: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as temporary:
        for batch in batches:
            work = (keep or Path(temporary)) / batch.stem
            work.mkdir(parents=True)
            counts += grade_batch(batch, seed, hints, work)
    print("\n| answers | count | full marks | diagnosed |\n|---|--:|--:|--:|")
    for label in ("right", "wrong common", "wrong subtle"):
        full, diagnosed = counts[f"{label}: full marks"], counts[f"{label}: diagnosed"]
        print(f"| {label} | {counts[label]} | {full} | {diagnosed} |")


if __name__ == "__main__":
    main()
