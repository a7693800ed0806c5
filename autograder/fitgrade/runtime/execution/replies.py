"""What a worker says to its supervisor. It runs the student's code, so none of it is trusted.

A reply is one line of JSON: an object whose only key is the name of the reply's class.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import get_args

from numpy import ndarray

from fitgrade.runtime.execution.observe import Observation
from fitgrade.runtime.loader import Loader
from fitgrade.runtime.problems import Fault
from fitgrade.runtime.serialization import decode, encode
from fitgrade.runtime.source.analysis import SourceAnalysis
from fitgrade.runtime.text import clean_text
from fitgrade.runtime.values.model import MAX_DEPTH, Composite, Unsupported, Value

MAX_STEP_TEXT = 80
TESTING = -1
"""In place of a step's cell: it runs the Otter test file whose number is its index."""


@dataclass(frozen=True)
class ReplyLimit:
    """The most that one reply may hold."""

    size: int = 1 << 20
    containers: int = 600
    """Lists and objects, which take far more memory than their text does."""

    @classmethod
    def for_answers(cls, expected: Iterable[bytes]) -> "ReplyLimit":
        """A limit with room for a few times the largest of these encoded answers."""
        sizes = [(0, 0), *((len(line), _containers(line)) for line in expected)]
        # Rounded up, as workers are told it, and it must say nothing of a hidden answer.
        size, containers = (
            least if 8 * max(found) < least else 8 << max(found).bit_length()
            for least, found in zip(
                (cls.size, cls.containers), zip(*sizes, strict=True), strict=True
            )
        )
        return cls(size, containers)

    def admits(self, line: bytes) -> bool:
        """Whether a reply is small enough."""
        if len(line) > self.size:
            return False
        is_surely_small = line.count(b"[") + line.count(b"{") <= self.containers
        return is_surely_small or _containers(line) <= self.containers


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


def _value(data: object) -> Value:
    """Unlike other text, an answer is kept exactly. It is cleaned where it is shown."""
    if not isinstance(data, ndarray | str | Unsupported | Composite):
        raise TypeError("not a value")
    if isinstance(data, Composite) and _depth(data) > 2 * MAX_DEPTH:
        raise ValueError("too deep")
    return data


def _depth(value: Composite) -> int:
    return 1 + max((_depth(item) for item in value.items if isinstance(item, Composite)), default=0)


_LOADER = Loader({str: _text, Value: _value})
_READERS = {sort.__name__: _LOADER.reader(sort) for sort in get_args(Reply)}


def encode_reply(reply: Reply) -> bytes:
    """A reply as a line, with its line end."""
    sent = vars(reply)
    if isinstance(reply, Observation):  # most of its fields are empty, and it is sent most often
        sent = {name: value for name, value in sent.items() if value}
    return encode({type(reply).__name__: sent}) + b"\n"


def read_reply(line: bytes, limit: ReplyLimit) -> Reply:
    """The reply in a line, once its size and the type of each field are checked."""
    if not limit.admits(line):
        raise BadReply("too large")
    try:
        ((sort, content),) = decode(line).items()
        reply: Reply = _READERS[sort](content)
    except (
        AttributeError,
        LookupError,
        OverflowError,
        RecursionError,
        TypeError,
        ValueError,
    ) as error:
        raise BadReply("malformed") from error
    return reply


def _containers(line: bytes) -> int:
    outside_strings = b"".join(line.replace(b"\\\\", b"").replace(b'\\"', b"").split(b'"')[::2])
    return outside_strings.count(b"[") + outside_strings.count(b"{")
