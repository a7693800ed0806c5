"""Store a kind by its name and fields, and find its class again."""

import sys
from functools import cache
from types import ModuleType
from typing import Any

from fitgrade.runtime.kinds.arrays import Basis, Sparse, Tuple
from fitgrade.runtime.kinds.base import Kind
from fitgrade.runtime.kinds.concept import Concept
from fitgrade.runtime.kinds.distribution import Distribution
from fitgrade.runtime.kinds.plots import Panels, Plot
from fitgrade.runtime.kinds.tables import Table
from fitgrade.runtime.kinds.variables import Judged, Variable
from fitgrade.runtime.values.inputs import pack, unpack

_BUILT_IN: dict[str, Any] = {
    kind.__name__: kind
    for kind in (
        Basis,
        Concept,
        Distribution,
        Judged,
        Kind,
        Panels,
        Plot,
        Sparse,
        Table,
        Tuple,
        Variable,
    )
}


def kind_to_json(kind: Kind) -> dict[str, Any]:
    """A kind's class name and attributes."""
    state = {n: kind_to_json(v) if isinstance(v, Kind) else pack(v) for n, v in vars(kind).items()}
    return {"class": type(kind).__name__, "state": state}


def kind_from_json(entry: dict[str, Any], author_source: str) -> Kind:
    """Rebuild a kind: the framework's, or one from the assignment's own `kinds.py`."""
    sort: type[Kind] = (_BUILT_IN | _author_kinds(author_source))[entry["class"]]
    if "fields" in entry:  # format 1
        return sort(**entry["fields"])
    kind = object.__new__(sort)
    for name, value in entry["state"].items():
        vars(kind)[name] = (
            kind_from_json(value, author_source) if isinstance(value, dict) else unpack(value)
        )
    return kind


@cache
def _author_kinds(source: str) -> dict[str, Any]:
    # Dataclasses look their module up by name.
    module = sys.modules["fitgrade_author_kinds"] = ModuleType("fitgrade_author_kinds")
    exec(compile(source, "kinds.py", "exec"), vars(module))
    return vars(module)
