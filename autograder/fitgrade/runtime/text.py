"""Make a user's text safe to store, print and show, and tell one file from another."""

import hashlib
import re

MAX_TEXT = 2_000
# Not all that is unprintable: Persian and emoji need joiners, and French non-breaking spaces.
_UNSAFE = re.compile(r"[\0-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def clean_text(text: str, limit: int = MAX_TEXT) -> str:
    """Text cut to a length, without control codes, direction overrides or lone surrogates."""
    kept = _UNSAFE.sub("?", text[:limit])
    return kept + "..." if len(text) > limit else kept


def file_digest(content: bytes) -> str:
    """A short digest of a file, whatever line ends git has given it."""
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:24]
