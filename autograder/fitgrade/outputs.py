"""An output folder: files appear whole, and only fitgrade's own are ever replaced or removed."""

import hashlib
import json
import os
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from fitgrade.runtime.errors import FitgradeError

STATE_FOLDER = ".fitgrade"


def _digest(chunks: Iterable[bytes]) -> str:
    digest = hashlib.sha256()
    for chunk in chunks:
        digest.update(chunk)
    return digest.hexdigest()[:32]


def _copied(chunks: Iterable[bytes], file: BinaryIO) -> Iterator[bytes]:
    for chunk in chunks:
        file.write(chunk)
        yield chunk


class OutputFolder:
    """A folder with a ledger of the files that fitgrade wrote in it.

    A file's entry goes into the ledger before the file appears, so a kill leaves none unowned.
    """

    def __init__(self, root: Path) -> None:
        self.root, self.state = root, root / STATE_FOLDER
        self.state.mkdir(parents=True, exist_ok=True)
        self._written: dict[str, str] = defaultdict(str)
        """For each file, the digests of all the versions that were written, joined."""
        self._ledger = self.state / "written.jsonl"
        with self._ledger.open("a+", encoding="ascii") as ledger:
            ledger.seek(0)
            for line in ledger:
                with suppress(ValueError):  # a line cut short by a kill
                    name, digest = json.loads(line)
                    self._written[name] += digest

    def _is_foreign(self, name: str) -> bool:
        path = self.root / name
        if not os.path.lexists(path):
            return False
        if path.is_symlink() or not path.is_file():
            return True
        with path.open("rb") as file:
            return _digest(iter(lambda: file.read(1 << 16), b"")) not in self._written.get(name, "")

    def claim(self, names: Iterable[str]) -> None:
        """Raise FitgradeError if one of these files exists and is not as fitgrade wrote it."""
        foreign = [str(self.root / name) for name in names if self._is_foreign(name)]
        if foreign:
            listed = ", ".join(foreign[:5]) + (", ..." if len(foreign) > 5 else "")
            raise FitgradeError(
                f"Refusing to overwrite what fitgrade did not write, or what was edited since: "
                f"{listed}. Move it away, or choose another --out."
            )

    def write(self, name: str, content: bytes | Iterable[bytes]) -> None:
        """Write a file whole or not at all. A large one can come in chunks."""
        self.claim([name])
        # Named after its target, so that the next run takes over what a kill left.
        partial, path = self.state / f"partial-{_digest([os.fsencode(name)])}", self.root / name
        try:
            with partial.open("wb") as file:
                digest = _digest(
                    _copied([content] if isinstance(content, bytes) else content, file)
                )
            if digest not in self._written[name]:
                with self._ledger.open("a", encoding="ascii") as ledger:
                    ledger.write(f"\n{json.dumps([name, digest])}")
                self._written[name] += digest
            path.parent.mkdir(parents=True, exist_ok=True)
            partial.replace(path)
        except BaseException:
            partial.unlink(missing_ok=True)
            raise

    def keep_out_of_git(self, *patterns: str) -> None:
        """Have git ignore hidden cases or students' data, unless the folder has its own rules."""
        if not os.path.lexists(self.root / ".gitignore"):
            lines = ["# Hidden cases and students' data.", f"/{STATE_FOLDER}/", *patterns, ""]
            self.write(".gitignore", "\n".join(lines).encode())

    def erase(self, names: Collection[str]) -> None:
        """Remove these files, edited or not, and their names from the ledger."""
        for name in names:
            (self.root / name).unlink(missing_ok=True)
            self._written.pop(name, None)
        partial = self.state / "partial-ledger"
        partial.write_text("".join(f"\n{json.dumps(entry)}" for entry in self._written.items()))
        partial.replace(self._ledger)

    def remove_stale(self, prefixes: tuple[str, ...], keep: Collection[str]) -> None:
        """Remove our own earlier files under these prefixes that are no longer wanted."""
        stale = [name for name in self._written if name.startswith(prefixes) and name not in keep]
        if ours := [name for name in stale if not self._is_foreign(name)]:
            self.erase(ours)
