"""What a worker says to its supervisor. It runs the student's code, so none of it is trusted.

A reply is one line of JSON: an object whose only key is the name of the reply's class.
"""

from dataclasses import dataclass
from typing import get_args

from fitgrade.runtime.execution.observe import Observation
from fitgrade.runtime.loader import Loader
from fitgrade.runtime.problems import Fault
from fitgrade.runtime.serialization import decode, encode
from fitgrade.runtime.source.analysis import SourceAnalysis
from fitgrade.runtime.text import clean_text

MAX_REPLY_BYTES = 1 << 20
MAX_STEP_TEXT = 80
MAX_CONTAINERS = 600
"""The most lists and objects in one reply, which bounds its depth as well."""


@dataclass(frozen=True)
class Step:
    """The worker is about to parse a cell, or to run one of its statements."""

    cell: int
    index: int
    text: str

    def __post_init__(self) -> None:
        if abs(self.cell) + abs(self.index) > 10**7 or len(self.text) > MAX_STEP_TEXT:
            raise ValueError("no such step")


@dataclass(frozen=True)
class Analysed:
    """What each answer's source says. It is believed only before any student code has run."""

    questions: dict[str, SourceAnalysis]


@dataclass(frozen=True)
class Ready:
    """The cells have run, and these went wrong. An `Observation` of each call follows."""

    errors: tuple[str, ...] = ()
    """Those in statements that the answers need."""
    scratch_errors: tuple[str, ...] = ()


@dataclass(frozen=True)
class GaveUp:
    """The worker ends itself, because the last step or call used up a resource."""

    fault: Fault


@dataclass(frozen=True)
class Failed:
    """The worker's own code raised an exception."""

    traceback: str


Reply = Step | Analysed | Ready | Observation | GaveUp | Failed


class BadReply(Exception):
    """A line that is too large, or is no reply."""


def _text(data: object) -> str:
    if not isinstance(data, str):
        raise TypeError("not text")
    return clean_text(data)


_LOADER = Loader({str: _text})
_READERS = {sort.__name__: _LOADER.reader(sort) for sort in get_args(Reply)}


def encode_reply(reply: Reply) -> bytes:
    """A reply as a line, with its line end."""
    sent = vars(reply)
    if isinstance(reply, Observation):  # most of its fields are empty, and it is sent most often
        sent = {name: value for name, value in sent.items() if value}
    return encode({type(reply).__name__: sent}) + b"\n"


def read_reply(line: bytes) -> Reply:
    """The reply in a line, once its size and the type of each field are checked."""
    if len(line) > MAX_REPLY_BYTES or _has_too_many_containers(line):
        raise BadReply("too large")
    try:
        ((sort, content),) = decode(line).items()
        reply: Reply = _READERS[sort](content)
    except (
        AttributeError,
        KeyError,
        OverflowError,
        RecursionError,
        TypeError,
        ValueError,
    ) as error:
        raise BadReply("malformed") from error
    return reply


def _has_too_many_containers(line: bytes) -> bool:
    if line.count(b"[") + line.count(b"{") <= MAX_CONTAINERS:
        return False
    outside_strings = b"".join(line.replace(b"\\\\", b"").replace(b'\\"', b"").split(b'"')[::2])
    return outside_strings.count(b"[") + outside_strings.count(b"{") > MAX_CONTAINERS
