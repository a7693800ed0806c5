"""Long texts wait on disk until the report needs them, so memory barely grows with the class."""

import os
import tempfile
import weakref
from dataclasses import dataclass


class Spool:
    """A temporary file of texts."""

    def __init__(self) -> None:
        # It has no name, so not even a kill leaves it behind.
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, self._file.close)

    def put(self, text: str) -> "Spooled":
        """Keep a text."""
        start = self._file.seek(0, os.SEEK_END)
        return Spooled(self, start, self._file.write(text.encode()))

    def read(self, start: int, size: int) -> str:
        """The text at this place."""
        self._file.seek(start)
        return self._file.read(size).decode()


@dataclass(frozen=True, slots=True)
class Spooled:
    """A text in a spool."""

    spool: Spool
    start: int
    size: int

    def __str__(self) -> str:
        return self.spool.read(self.start, self.size)
