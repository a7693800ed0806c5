"""A variable that is changed below its check."""

import nbformat
import pytest
from support import Kit, fitgrade, grade, write_files

FALLBACK = "added = max(added, 12)  # so that you can go on"
COURSE = {
    "assignments/course.yaml": "seed: 1",
    "assignments/sums/questions.py": """from fitgrade.authoring import Assignment
assignment = Assignment("Sums")
assignment.variable("added", points=2)
""",
    "reference/sums/solution.py": "added = sum([3, 4, 5])\n",
    "student_template/sums/notebook.md": f"""# Sums

```python
from fitgrade.runtime import Grader

grader = Grader()
```

Add 3, 4 and 5. {{{{ points added }}}}

```python
added = ...
```

```python
grader.check("added")
```

```python
{FALLBACK}
```

```python
grader.export()
```
""",
}
STUDENTS = {
    "corrected": ("added = 7", ["added = 3 + 4", "added += 5"], "2"),
    "still_wrong": ("added = 7", ["added = 8"], "0"),
    "spoilt_later": ("added = 12", ["added = 8"], "2"),
    "only_the_released_cell_is_right": ("added = 7", [], "0"),
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    root = write_files(tmp_path_factory.mktemp("sums"), COURSE)
    fitgrade("release", cwd=root)
    lab, uploads = Kit("sums", root), root / "class"
    uploads.mkdir()
    for name, (answer, below, _) in STUDENTS.items():
        notebook = lab.notebook(added=answer)
        at = next(i for i, cell in enumerate(notebook.cells) if cell.source == FALLBACK)
        notebook.cells[at:at] = map(nbformat.v4.new_code_cell, below)
        nbformat.write(notebook, uploads / f"{name}.ipynb")
    return grade(root / "dist/instructor/sums/autograder.zip", uploads, out=root / "grades")


@pytest.mark.parametrize("name", STUDENTS)
def test_only_the_students_own_correction_counts(graded, name):
    assert graded.rows[name]["added"] == STUDENTS[name][2]
