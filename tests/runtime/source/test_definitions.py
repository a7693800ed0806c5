"""Which of a name's definitions counts."""

import pytest

from fitgrade.runtime.source.cells import Cell
from fitgrade.runtime.source.definitions import Scope
from fitgrade.runtime.source.parsing import parse_cell

pytestmark = pytest.mark.quick


@pytest.mark.parametrize(
    ("cells", "counted"),
    [
        (["def f(): 1", "def f(): 2"], 2),
        (["def f(): 1", "f = f()"], 1),
        (["def f(): 1", "from numpy import f"], 1),
        (["def f(): 1", "f = lambda: 2"], 2),
        (["def f(): 1", "def g(): 2", "f = g"], 3),
        (["def f(): 1", "f = np.vectorize(f)"], 1),
        (["f = 'a'", "f = 'b'"], 2),
    ],
)
def test_the_cell_that_counts(cells, counted):
    parsed = (parse_cell(Cell(number, cell), str) for number, cell in enumerate(cells, 1))
    assert Scope([found for cell in parsed for found in cell], ["f"]).cells["f"] == counted
