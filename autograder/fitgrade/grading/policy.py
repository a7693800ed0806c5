"""A policy file: due times, late penalties, extensions and weights. docs/term.md describes it."""

import difflib
import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta, tzinfo
from functools import partial
from typing import Any
from zoneinfo import ZoneInfo

import yaml
from dateutil import parser

from fitgrade.grading.typed_text import composed, decode_text, folded
from fitgrade.runtime.errors import FitgradeError

_UNITS = {"minute": 60, "min": 60, "hour": 3600, "h": 3600, "day": 86400, "week": 604800}
_NUMBER = r"\d+(?:[.,]\d+)?"
_DURATION = re.compile(rf"({_NUMBER}) ?({'|'.join(_UNITS)})s?")
_PENALTY = re.compile(rf"({_NUMBER}) ?(%|points?)(?: ?(?:per|a|/) ?(day|hour))?")
_TIME = re.compile(
    r"\d{4}([-/])\d\d?\1\d\d?[ t]\d\d?:\d\d(:\d\d(\.\d+)?)?( ?[ap]m)?( ?(z|utc|[+-]\d\d:?\d\d))?"
)


@dataclass(frozen=True)
class Penalty:
    """What lateness costs: a share of the score or some points, once or for each period begun."""

    amount: float
    is_share: bool
    period: timedelta | None


@dataclass(frozen=True)
class Policy:
    """The rules for one assignment. The default deducts nothing. People are named as typed."""

    timezone: tzinfo | None = None
    due: datetime | None = None
    grace: timedelta = timedelta()
    penalty: Penalty | None = None
    zero_after: timedelta | None = None
    slip_days: int = 0
    extensions: dict[str, datetime | timedelta] = field(default_factory=dict)
    submitted: dict[str, datetime] = field(default_factory=dict)
    excused: tuple[str, ...] = ()
    send_missing: bool = False
    weight: float | None = None
    drop_lowest: int = 0

    @property
    def deducts(self) -> bool:
        """Whether lateness can cost anything."""
        return self.penalty is not None or self.zero_after is not None


@dataclass(frozen=True)
class PolicyFile:
    """The rules of a term, and of the assignments that it lists."""

    default: Policy = Policy()
    assignments: dict[str, Policy] = field(default_factory=dict)

    def of(self, assignment: str) -> Policy:
        """The rules for the assignment with this id."""
        return self.assignments.get(assignment, self.default)


class _BadLine(Exception):
    """A value that cannot be read, with its place."""

    def __init__(self, node: yaml.Node, problem: str) -> None:
        super().__init__(f"line {node.start_mark.line + 1}: {problem}")


def read_policy(content: bytes, name: str) -> PolicyFile:
    """The policy in a file's bytes. `name` is for messages."""
    try:
        # Nodes keep their lines, and YAML would turn `0070` and `23:59` into other numbers.
        root = yaml.compose(decode_text(content).expandtabs(4).replace("\xa0", " "))
        settings = _mapping(root, _key) if root else {}
        listed = _mapping(settings.pop("assignments")) if "assignments" in settings else {}
        default = _policy(settings, Policy())
        return PolicyFile(
            default, {id: _policy(_mapping(node, _key), default) for id, node in listed.items()}
        )
    except _BadLine as problem:
        raise FitgradeError(f"{name}, {problem}.") from None
    except yaml.YAMLError as error:
        raise FitgradeError(f"{name} is not valid YAML: {error}") from None


def _policy(settings: dict[str, yaml.Node], inherited: Policy) -> Policy:
    zone = _value(settings["timezone"], _zone) if "timezone" in settings else inherited.timezone
    moment = partial(_moment, zone)

    def one(read: Callable[[str], object]) -> Callable[[yaml.Node], object]:
        return lambda node: _value(node, read)

    def by_person(read: Callable[[str], object]) -> Callable[[yaml.Node], object]:
        return lambda node: {who: _value(item, read) for who, item in _mapping(node).items()}

    readers: dict[str, Callable[[yaml.Node], Any]] = {
        "timezone": lambda node: zone,
        "due": one(moment),
        "grace": one(_duration),
        "penalty": one(_penalty),
        "zero_after": one(_duration),
        "slip_days": one(_count),
        "extensions": by_person(partial(read_extension, zone)),
        "submitted": by_person(moment),
        "excused": _people,
        "send_missing": one(_yes),
        "weight": one(_weight),
        "drop_lowest": one(_count),
    }
    for unknown in (key for key in settings if key not in readers):
        close = difflib.get_close_matches(unknown, [*readers, "assignments"], 1)
        advice = f"Did you mean {close[0]}" if close else f"There are: {', '.join(readers)}"
        raise _BadLine(settings[unknown], f"there is no setting {unknown!r}. {advice}")
    return replace(inherited, **{key: readers[key](node) for key, node in settings.items()})


def read_extension(zone: tzinfo | None, text: str) -> datetime | timedelta:
    """A new due time, or a length of time. A ValueError's message is to follow the quoted text."""
    return _moment(zone, text) if re.match(r"\d{4}[-/]", text) else _duration(text)


def _key(text: str) -> str:
    return re.sub(r"[ -]", "_", folded(text))


def _mapping(node: yaml.Node, key_of: Callable[[str], str] = composed) -> dict[str, yaml.Node]:
    if not node.value:
        return {}
    if not isinstance(node, yaml.MappingNode):
        raise _BadLine(node, "write `name: value` lines here, with a space after each colon")
    found: dict[str, yaml.Node] = {}
    for key, value in node.value:
        if found.setdefault(_value(key, key_of), value) is not value:
            raise _BadLine(key, f"{key.value!r} is given twice. Keep one")
    return found


def _value(node: yaml.Node, read: Callable[[str], Any]) -> Any:
    if not isinstance(node, yaml.ScalarNode):
        raise _BadLine(node, "write one value here")
    try:
        return read(composed(node.value).strip("“”‘’"))
    except (ValueError, OverflowError) as problem:
        raise _BadLine(node, f"{node.value!r} {problem}") from None


def _people(node: yaml.Node) -> tuple[str, ...]:
    items = node.value if isinstance(node, yaml.SequenceNode) else [node] * bool(node.value)
    return tuple(_value(item, str) for item in items)


def _match(pattern: re.Pattern[str] | str, text: str, wanted: str) -> re.Match[str]:
    if found := re.fullmatch(pattern, text.lower()):
        return found
    raise ValueError(f"is not {wanted}")


def _number(text: str) -> float:
    return float(text.replace(",", "."))


def _zone(text: str) -> tzinfo:
    try:
        return ZoneInfo(text)
    except (KeyError, ValueError, OSError):
        raise ValueError("is not a time zone such as America/New_York or UTC") from None


def _moment(zone: tzinfo | None, text: str) -> datetime:
    # The zone may follow by name. An abbreviation such as EST or IST has several meanings.
    head, _, tail = text.rpartition(" ")
    if re.fullmatch(r"[A-Za-z]+/[\w/+-]+", tail):
        text, zone = head, _zone(tail)
    _match(_TIME, text, "a date and a time such as 2027-02-01 23:59")
    try:
        moment = parser.parse(text, yearfirst=True)
    except ValueError:
        raise ValueError("is no such date") from None
    if moment.month != int(re.split("[-/]", text)[1]):
        raise ValueError("is no such date. The month comes before the day")
    if not moment.tzinfo and not zone:
        raise ValueError("needs a zone. Add a line such as `timezone: America/New_York`")
    return moment if moment.tzinfo else moment.replace(tzinfo=zone)


def _duration(text: str) -> timedelta:
    found = _match(
        _DURATION, "0 days" if text == "0" else text, "a time such as 15 minutes or 2 days"
    )
    return timedelta(seconds=_number(found[1]) * _UNITS[found[2]])


def _penalty(text: str) -> Penalty | None:
    if text.lower() == "none":
        return None
    amount, unit, period = _match(
        _PENALTY, text, "a penalty such as 10% per day, 2 points per hour or 20%"
    ).groups()
    length = timedelta(seconds=_UNITS[period]) if period else None
    return Penalty(_number(amount) / (100 if unit == "%" else 1), unit == "%", length)


def _count(text: str) -> int:
    return int(_match(r"(\d+)(?:\.0+| days?)?", text, "a whole number")[1])


def _weight(text: str) -> float:
    return _number(_match(rf"({_NUMBER}) ?%?", text, "a number")[1])


def _yes(text: str) -> bool:
    return _match("yes|true|no|false", text, "yes or no")[0] in ("yes", "true")
