"""Apply a kind to what was observed on a case, which may have come from several lines."""

from collections.abc import Sequence

from fitgrade.runtime.kinds.base import RESULT, Kind
from fitgrade.runtime.kinds.concept import WELL_FORMED
from fitgrade.runtime.kinds.variables import FORM_OF, require_the_form
from fitgrade.runtime.values.leaves import in_the_form_of
from fitgrade.runtime.values.model import Parts, Unsupported, Value


class Observed(dict[str, Value]):
    """Parts from a worker, which may have left any of them out."""

    def __missing__(self, name: str) -> Value:
        return Unsupported("missing")


def labelled(line: str, parts: Parts) -> Parts:
    """One line's parts, under the names that they have in a script of several lines."""
    return {line if name == RESULT else f"{line}: {name}": value for name, value in parts.items()}


def of_line(line: str, parts: Parts) -> Observed:
    """The parts that `labelled` named after a line, under their own names again."""
    own = {n.removeprefix(f"{line}: "): v for n, v in parts.items() if n.startswith(f"{line}: ")}
    return Observed(own | ({RESULT: parts[line]} if line in parts else {}))


def defining_parts(kind: Kind, parts: Parts, expected: Parts, lines: Sequence[str] | None) -> Parts:
    """What defines an answer. This may raise Mismatch.

    With `lines`, the kind applies to each of those lines of a script, and the rest are plain.
    """
    if next(iter(expected), "").startswith(FORM_OF):
        return WELL_FORMED if parts is expected else require_the_form(Observed(parts), expected)
    parts = Observed({n: in_the_form_of(value, expected.get(n)) for n, value in parts.items()})
    if lines is None:
        return kind.define(parts, expected)
    own = {name for line in lines for name in labelled(line, of_line(line, expected))}
    defined = {name: parts[name] for name in expected if name not in own}
    for line in lines:
        defined |= labelled(line, kind.define(of_line(line, parts), of_line(line, expected)))
    return defined
