"""Time fitgrade beside `otter run` on zips from `otter assign`. Linux only.

python -m benchmarks.otter_zips
"""

import json
import os
import tempfile
from pathlib import Path
from statistics import fmean, geometric_mean

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # for every grader alike

import nbformat
import numpy as np
import pandas as pd
from benchmarks.accuracy import read_csv
from benchmarks.timing import FITGRADE, PYTHON, heading, ms, row, timed
from nbformat.v4 import new_code_cell, new_notebook, new_raw_cell

SIZE, BY_OTTER = 200, 5
READ = "import pandas as pd\nsales = pd.read_csv('sales.csv', parse_dates=['day'])"
# Each lab has the rows of its data, its set-up, and questions: a solution with a test of it.
LABS = {
    "plain Python": (
        10,
        "import math",
        [
            (f"def f{n}(x):\n    return math.gcd(x, {n + 6})", f"f{n}(0) == {n + 6}")
            for n in range(8)
        ],
    ),
    "pandas and plots": (
        2_000,
        f"import matplotlib.pyplot as plt\n{READ}",
        [
            ("mean = sales.groupby('shop').units.mean()", "len(mean) == 20"),
            (
                "wide = sales.pivot_table('units', 'shop', sales.day.dt.month)",
                "wide.shape[1] == 12",
            ),
            ("ax = mean.plot.bar()\nplt.show()", "len(ax.patches) == 20"),
            ("best = sales.nlargest(5, 'units')", "len(best) == 5"),
        ],
    ),
    "pandas and statsmodels": (
        50_000,
        f"import seaborn as sns\nimport statsmodels.formula.api as smf\n{READ}",
        [
            ("weekly = sales.set_index('day').resample('W').units.sum()", "len(weekly) > 50"),
            (
                "both = sales.merge(sales.groupby('shop').price.mean(), on='shop')",
                "len(both) == 50000",
            ),
            ("ax = sns.histplot(sales, x='price', bins=20)", "len(ax.patches) == 20"),
            ("fit = smf.ols('units ~ price + C(shop)', sales).fit()", "fit.params['price'] < 0"),
            (
                "logit = smf.logit('I(1 * (units > 9)) ~ price', sales).fit()",
                "logit.params['price'] < 0",
            ),
        ],
    ),
}


def assign(folder: Path, rows: int, set_up: str, questions: list[tuple[str, str]]) -> Path:
    """Make a lab with the real `otter assign`, and return its zip."""
    rng = np.random.default_rng(0)
    price, days = rng.uniform(1, 9, rows), pd.date_range("2020-01-01", periods=366)
    sales = {"day": rng.choice(days, rows), "shop": rng.integers(20, size=rows), "price": price}
    pd.DataFrame(sales | {"units": rng.poisson(15 - price)}).to_csv(
        folder / "sales.csv", index=False
    )
    true = nbformat.v4.new_output("execute_result", {"text/plain": "True"}, execution_count=1)
    cells = [
        new_raw_cell("# ASSIGNMENT CONFIG\nfiles: [sales.csv]\ngenerate: true"),
        new_code_cell(set_up),
    ]
    for number, (solution, test) in enumerate(questions):
        cells += map(new_raw_cell, (f"# BEGIN QUESTION\nname: q{number}", "# BEGIN SOLUTION"))
        cells += [new_code_cell(solution), *map(new_raw_cell, ("# END SOLUTION", "# BEGIN TESTS"))]
        cells += [
            new_code_cell(f"{hidden}bool({test})", outputs=[true]) for hidden in ("", "# HIDDEN\n")
        ]
        cells += map(new_raw_cell, ("# END TESTS", "# END QUESTION"))
    kernel = {"name": "python3", "language": "python", "display_name": "Python 3"}
    nbformat.write(new_notebook(cells=cells, metadata={"kernelspec": kernel}), folder / "lab.ipynb")
    timed(
        [
            *PYTHON,
            "otter",
            "assign",
            folder / "lab.ipynb",
            folder / "dist",
            "--no-run-tests",
            "--no-pdfs",
        ]
    )
    return next(folder.glob("dist/autograder/*.zip"))


def beside_otter(folder: Path, archive: Path, solutions: list[str]) -> tuple[float, float]:
    """Seconds per notebook for each grader on one core. A sixth of the answers are left out."""
    rng = np.random.default_rng(1)
    for student in range(SIZE):
        notebook = nbformat.read(folder / "dist/student/lab.ipynb", 4)
        for cell in notebook.cells:
            if cell.source in solutions:
                cell.source = "..." if rng.random() < 1 / 6 else f"{cell.source}  # {student}"
        (folder / f"class/{student}").mkdir(parents=True)
        nbformat.write(notebook, folder / f"class/{student}/lab.ipynb")
    command = [*FITGRADE, "grade", archive, folder / "class", "--out", folder / "out", "--jobs", 1]
    ours, theirs = timed(command, one_core=True) / SIZE, []
    for line in read_csv(folder / "out/grades.csv")[:BY_OTTER]:
        upload = folder / f"class/{line['student']}/lab.ipynb"
        theirs.append(
            timed([*PYTHON, "otter", "run", "-a", archive, "-o", folder, upload], one_core=True)
        )
        tests = json.loads((folder / "results.json").read_bytes())["tests"][1:]
        if any(float(line[test["name"]]) != test["score"] for test in tests):
            raise SystemExit(f"The graders disagree on {upload}.")
    return ours, fmean(theirs)


if __name__ == "__main__":
    heading("Otter zip | fitgrade | `otter run` | ratio")
    ratios = []
    for name, lab in LABS.items():
        with tempfile.TemporaryDirectory() as work:
            ours, theirs = beside_otter(
                Path(work), assign(Path(work), *lab), [code for code, _ in lab[2]]
            )
        ratios.append(theirs / ours)
        row(name, ms(ours), ms(theirs), f"{ratios[-1]:.0f}×")
    row("geometric mean", "", "", f"**{geometric_mean(ratios):.0f}×**")
