"""Decode what a worker says. It runs the student's code, so none of it is trusted."""

from typing import Any

from numpy import ndarray

from .observe import FAULTS, Observation
from .plain import Odd, Parts, clean, decode

MAX_REPLY_BYTES = 1 << 20
MAX_CONTAINERS = 600
"""Lists and objects in one reply, which bounds its depth as well."""


class BadReply(Exception):
    pass


def read_reply(line: bytes) -> tuple[str, Any]:
    """A reply's sort and its content, checked against what that sort may hold."""
    if len(line) > MAX_REPLY_BYTES or _has_too_many_containers(line):
        raise BadReply("too large")
    try:
        ((sort, content),) = decode(line).items()
        return sort, _READERS[sort](content)
    except (
        AttributeError,
        KeyError,
        OverflowError,
        RecursionError,
        TypeError,
        ValueError,
    ) as error:
        raise BadReply("malformed") from error


def _has_too_many_containers(line: bytes) -> bool:
    if line.count(b"[") + line.count(b"{") <= MAX_CONTAINERS:
        return False
    outside_strings = b"".join(line.replace(b"\\\\", b"").replace(b'\\"', b"").split(b'"')[::2])
    return outside_strings.count(b"[") + outside_strings.count(b"{") > MAX_CONTAINERS


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError("not text")
    return clean(value)


def _fault(value: str) -> str:
    if value not in FAULTS:
        raise ValueError("no such fault")
    return value


def _parts(entry: dict[str, object]) -> Parts:
    return {
        name: value if isinstance(value, ndarray | Odd) else _text(value)
        for name, value in entry.items()
    }


_FIELDS: dict[str, Any] = {
    "parts": _parts,
    "fault": _fault,
    "error": _text,
    "line": _text,
    "changed": lambda names: tuple(map(_text, names[:50])),
    "printed": _text,
    "again": _parts,
}


def _observation(entry: dict[str, Any]) -> Observation:
    """Empty fields may be left out."""
    return Observation(**{name: _FIELDS[name](value) for name, value in entry.items() if value})


def _step(entry: list[Any]) -> tuple[int, int, str]:
    cell, index, text = entry
    if type(cell) is not int or type(index) is not int or abs(cell) + abs(index) > 10**7:
        raise ValueError("no such step")
    return cell, index, _text(text)[:80]


_READERS: dict[str, Any] = {
    "step": _step,
    "seen": _observation,
    "ready": lambda errors: [_text(error) for error in errors[:10]],
    "fault": _fault,
    "failure": _text,
    # Accepted only before any student code has run: see `replay`.
    "facts": dict,
}
