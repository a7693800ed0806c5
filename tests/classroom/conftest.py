"""A tiny assignment whose scores are easy to foresee, and a folder to run a term in."""

import json

import pytest
from support import ROOT, fitgrade, grade, read_csv, write_files


def work(centre="x - sum(x) / len(x)", rows=3, mark=""):
    """A notebook for the stored assignment `spread`. It earns 4 and 1 points unless changed."""
    cells = [f"def centre(x):\n    return {centre}", f"rows = {rows}", f"# {mark}"]
    return json.dumps({"cells": [{"cell_type": "code", "source": cell} for cell in cells]})


class Desk:
    """An instructor's working folder, in which tests save files and run commands."""

    zip = ROOT / "tests/released/format_1/autograder.zip"
    work = staticmethod(work)

    def __init__(self, root):
        self.root, self.out = root, root / "grades/spread"

    def save(self, files):
        write_files(self.root, files)

    def grade(self, *arguments, **options):
        return grade(self.zip, *arguments, out=self.out, cwd=self.root, **options)

    def refusal(self, *arguments):
        return self.run("grade", self.zip, *arguments, "--out", self.out, expect=1).stderr

    def run(self, *arguments, **options):
        return fitgrade(*arguments, cwd=self.root, **options)

    def table(self, *columns):
        """These columns of grades.csv by student, joined by spaces. A blank cell is "-"."""
        rows = read_csv(self.out / "grades.csv")
        return {row["student"]: " ".join(row[name] or "-" for name in columns) for row in rows}


@pytest.fixture
def desk(tmp_path):
    return Desk(tmp_path)
