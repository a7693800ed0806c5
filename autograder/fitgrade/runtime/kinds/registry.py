"""Store a kind by its name and fields, and find its class again."""

import sys
from dataclasses import asdict
from functools import cache
from types import ModuleType
from typing import Any

from fitgrade.runtime.kinds.arrays import Basis, Sparse, Tuple
from fitgrade.runtime.kinds.base import Kind
from fitgrade.runtime.kinds.concept import Concept
from fitgrade.runtime.kinds.plots import Plot


def kind_to_json(kind: Kind) -> dict[str, Any]:
    """A kind's class name and fields."""
    return {"class": type(kind).__name__, "fields": asdict(kind)}


def kind_from_json(entry: dict[str, Any], author_source: str) -> Kind:
    """Rebuild a kind: the framework's, or one from the assignment's own `kinds.py`."""
    known = {kind.__name__: kind for kind in (Kind, Tuple, Basis, Sparse, Concept, Plot)}
    kind: Kind = (known | _author_kinds(author_source))[entry["class"]](**entry["fields"])
    return kind


@cache
def _author_kinds(source: str) -> dict[str, Any]:
    # Dataclasses look their module up by name.
    module = sys.modules["fitgrade_author_kinds"] = ModuleType("fitgrade_author_kinds")
    exec(compile(source, "kinds.py", "exec"), vars(module))
    return vars(module)
