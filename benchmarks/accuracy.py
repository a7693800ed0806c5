"""Grade a batch of labelled answers, and compare the marks and diagnoses with their labels.

    python benchmarks/accuracy.py benchmarks/answers/held_out/*.txt [--hints]

A batch file is named after its assignment. Each answer in it starts with a line such as
`#### ridge | wrong one | 55 | penalty doubled`, where the label is `right`, `wrong one` or
`wrong two`, and the number is a marker's percentage. The notebook's other answers are the
reference's.
"""

import csv
import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

import click

from fitgrade.authoring.course import Course
from fitgrade.release.bundle.assemble import autograder_zip, notebook_bytes
from fitgrade.release.bundle.solution import fill_in, model_answers
from fitgrade.release.verify.checks import verify

HEADER = re.compile(r"^#### (\w+) \| (right|wrong one|wrong two) \| (\d+) \| (.*)\n", re.MULTILINE)


@dataclass(frozen=True)
class Marked:
    """One answer's label, and what the grader made of it."""

    question: str
    label: str
    marker: float
    about: str
    percent: float
    mistakes: list[str]
    hint: str
    others_lost: int


def read_csv(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def labelled_answers(batch: Path) -> list[list[str]]:
    """Each answer of a batch as its question, label, percentage, description and code."""
    pieces = HEADER.split(batch.read_text("utf-8"))[1:]
    return [pieces[start : start + 5] for start in range(0, len(pieces), 5)]


def grade_batch(batch: Path, seed: int | None, work: Path) -> Iterator[Marked]:
    course = Course()
    authored = course.load(batch.stem)
    frozen = verify(authored, course.seed if seed is None else seed).frozen
    template, reference = authored.template.notebook(frozen.questions), model_answers(authored)
    answers = labelled_answers(batch)
    (work / "class").mkdir(parents=True)
    for number, (question, *_, code) in enumerate(answers):
        # After the reference, whose helpers the other answers may need.
        sources = reference | {question: f"{reference[question]}\n\n{code}"}
        (work / f"class/{number}.ipynb").write_bytes(
            notebook_bytes(fill_in(authored, template, sources))
        )
    (work / "autograder.zip").write_bytes(autograder_zip(authored, frozen))
    command = [sys.executable, "-m", "fitgrade", "grade", "autograder.zip", "class", "--out", "out"]
    subprocess.run(command, cwd=work, check=True, stdout=subprocess.DEVNULL)

    grades = {row["student"]: row for row in read_csv(work / "out/grades.csv")}
    named = read_csv(work / "out/mistakes.csv")
    for number, (question, label, marker, about, _) in enumerate(answers):
        shares = {
            name: float(grades[str(number)][name]) / q.points
            for name, q in frozen.questions.items()
        }
        tests = json.loads((work / f"out/results/{number}.json").read_bytes())["tests"]
        hints = re.findall(
            "Hint: (.*)", "\n".join(t["output"] for t in tests if t["tags"] == [question])
        )
        yield Marked(
            question,
            label,
            float(marker),
            about,
            100 * shares.pop(question),
            [
                row["mistake"]
                for row in named
                if (row["student"], row["question"]) == (str(number), question)
            ],
            " // ".join(dict.fromkeys(hints)),
            sum(share < 1 for share in shares.values()),
        )


@click.command(help=__doc__)
@click.argument("batches", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--hints", is_flag=True, help="List each wrong answer with its mark and its hint.")
@click.option("--seed", type=int)
def main(batches: tuple[Path, ...], hints: bool, seed: int | None) -> None:
    with tempfile.TemporaryDirectory() as work:
        answers = [
            one
            for n, batch in enumerate(batches)
            for one in grade_batch(batch, seed, Path(work, str(n)))
        ]
    for one in answers:
        if (one.percent == 100) != (one.label == "right"):
            print(f"MISGRADED  {one.question} | {one.label} | {one.about}")
        elif hints and one.label != "right":
            marks = (
                f"{one.percent:.0f} for {one.marker:.0f}"
                + f", {one.others_lost} more lost" * bool(one.others_lost)
            )
            print(f"{one.question} | {one.about} | {marks} | {' '.join(one.mistakes)} | {one.hint}")
    print(
        "\n| answers | count | full marks | diagnosed | mean gap | within 25 | cost another "
        "question |"
    )
    print("|---|--:|--:|--:|--:|--:|--:|")
    for label in ("right", "wrong one", "wrong two", "wrong"):
        if some := [one for one in answers if one.label.startswith(label)]:
            gaps = [abs(one.percent - one.marker) for one in some]
            cells = (
                len(some),
                sum(one.percent == 100 for one in some),
                f"{fmean(bool(one.mistakes) for one in some):.0%}",
                f"{fmean(gaps):.1f}",
                f"{fmean(gap <= 25 for gap in gaps):.0%}",
                sum(one.others_lost > 0 for one in some),
            )
            print(f"| {label} | {' | '.join(map(str, cells))} |")


if __name__ == "__main__":
    main()
