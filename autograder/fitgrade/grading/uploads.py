"""Read an upload into memory, within limits. Nothing is ever unpacked onto the disk as named."""

import hashlib
import io
import json
import os
import re
import stat
import struct
import time
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from fitgrade.runtime.errors import Unreadable

MAX_BYTES = 100 << 20
"""The limit on an upload as it came, and again on all that it unpacks to."""
MAX_FILES = 2_000
MAX_FOLDER_DEPTH = 20
MAX_ZIP_DEPTH = 3
_MAX_ZIP_ENTRIES = 50_000
"""This counts ignored files too, as a zip's index is read before anything can be left out."""

Upload = dict[str, bytes]
_CLUTTER = {"__MACOSX", "__pycache__", ".git", ".venv", "venv", "node_modules", "site-packages"}
_CLUTTER |= {".DS_Store", "Thumbs.db", "desktop.ini", ".OTTER_LOG", ".gitkeep"}
ZIP_ERRORS = (
    zipfile.BadZipFile,
    zlib.error,
    struct.error,
    EOFError,
    OverflowError,
    RuntimeError,
    ValueError,
)


@dataclass(frozen=True)
class UploadItem:
    """A file or folder on disk, or a member of a class's zip, under its name in the upload."""

    name: str
    path: str
    member: str | None = None


def is_clutter(name: str) -> bool:
    """Whether a path belongs to an editor, an operating system or an environment."""
    return any(part in _CLUTTER or part.startswith("._") for part in name.split("/"))


def read_upload(items: Iterable[UploadItem], unpack: bool = True) -> Upload:
    """An upload's files by name, with its zips unpacked unless it is wanted as it came.

    It raises Unreadable for the student's faults, and OSError for the machine's.
    """
    reader = _Reader(unpack)
    for item in items:
        if item.member is None:
            reader.add_path(item.name, Path(item.path))
        else:
            archive = _class_zip(item.path)
            reader.add_member(item.name, archive, archive.getinfo(item.member), depth=0)
    return reader.files


def last_modified(items: Iterable[UploadItem]) -> float:
    """When the newest of an upload's files was changed, in seconds since 1970."""
    times = [0.0]
    for item in items:
        if item.member is not None:
            written = _class_zip(item.path).getinfo(item.member)
            times.append(time.mktime((*written.date_time, 0, 0, -1)))
        else:
            inside = [
                f"{folder}/{name}" for folder, _, names in os.walk(item.path) for name in names
            ]
            times += [os.lstat(path).st_mtime for path in inside or [item.path]]
    return max(times)


def unpacked(upload: Upload) -> Upload:
    """An upload that was read as it came, with its zips unpacked."""
    reader = _Reader(unpack=True)
    for name, content in upload.items():
        reader.add_file(name, content, depth=0)
    return reader.files


def digest_of(upload: Upload) -> str:
    """A digest of an upload's names and contents."""
    digests = sorted((name, hashlib.sha256(data).hexdigest()) for name, data in upload.items())
    return hashlib.sha256(json.dumps(digests).encode()).hexdigest()


def _class_zip(path: str) -> zipfile.ZipFile:
    """A class's zip, opened once per process: forked processes would share a file position."""
    return _open_zip(path, os.getpid(), os.stat(path).st_mtime_ns)


@lru_cache(maxsize=4)
def _open_zip(path: str, process: int, modified: int) -> zipfile.ZipFile:
    return zipfile.ZipFile(path)


class _Reader:
    """Collects an upload's files, unpacks its zips, and counts both against the limits."""

    def __init__(self, unpack: bool) -> None:
        self._unpack = unpack
        self.files: Upload = {}
        self._count = 0
        self._bytes = [0] * (MAX_ZIP_DEPTH + 1)

    def _admit(self, name: str, size: int, depth: int) -> None:
        self._count += 1
        self._bytes[depth] += size
        if self._count > MAX_FILES:
            raise Unreadable(f"it holds more than {MAX_FILES:,} files")
        if max(self._bytes[0], sum(self._bytes[1:])) > MAX_BYTES:
            raise Unreadable(f"it {'unpacks to' if depth else 'is'} more than {MAX_BYTES >> 20} MB")
        if name.count("/") > MAX_FOLDER_DEPTH:
            raise Unreadable(f"its folders are nested more than {MAX_FOLDER_DEPTH} deep")

    def add_path(self, name: str, path: Path) -> None:
        status = path.lstat()
        is_folder = stat.S_ISDIR(status.st_mode)
        if not is_folder and not stat.S_ISREG(status.st_mode):
            raise Unreadable(f"{name or path.name} is a link, or something else that is no file")
        self._admit(name, 0 if is_folder else status.st_size, depth=0)
        if not is_folder:
            self.add_file(name, path.read_bytes(), depth=0)
            return
        for child in sorted(os.listdir(path)):
            if not is_clutter(child):
                self.add_path(f"{name}/{child}".lstrip("/"), path / child)

    def add_member(
        self, name: str, archive: zipfile.ZipFile, entry: zipfile.ZipInfo, depth: int
    ) -> None:
        if re.match(r"[/\\]|[A-Za-z]:", entry.filename) or ".." in name.split("/"):
            raise Unreadable(f"the name {entry.filename} points outside the archive")
        if stat.S_ISLNK(entry.external_attr >> 16):
            raise Unreadable(f"{name} is a link")
        if entry.flag_bits & 1:
            raise Unreadable(f"{name} is protected by a password")
        # Python unpacks the other methods without a bound on memory.
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise Unreadable(f"{name} is packed in an unusual way. Use an ordinary zip")
        self._admit(name, entry.file_size, depth)
        try:
            with archive.open(entry) as member:
                content = member.read(entry.file_size + 1)
        except ZIP_ERRORS:
            raise Unreadable(f"{name} is damaged inside the zip") from None
        self.add_file(name, content, depth)

    def add_file(self, name: str, content: bytes, depth: int) -> None:
        is_zip = content.startswith(b"PK") and Path(name).suffix.lower() in (".zip", ".ipynb", "")
        if not (is_zip and self._unpack):
            self.files[name] = content
            return
        if depth == MAX_ZIP_DEPTH:
            raise Unreadable(f"its zips are nested more than {MAX_ZIP_DEPTH} deep")
        if content.count(b"PK\x01\x02") > _MAX_ZIP_ENTRIES:
            raise Unreadable(f"it holds more than {MAX_FILES:,} files")
        try:
            archive = zipfile.ZipFile(io.BytesIO(content))
        except ZIP_ERRORS:
            self.files[name] = content  # the work may still be in another file
            return
        for inner, entry in members(archive):
            self.add_member(f"{name}/{inner}", archive, entry, depth + 1)


def members(archive: zipfile.ZipFile) -> Iterator[tuple[str, zipfile.ZipInfo]]:
    """A zip's files, under the names that their writer meant."""
    for entry in archive.infolist():
        name = entry.filename.replace("\\", "/")
        if not entry.flag_bits & 0x800 and not name.isascii():
            # macOS and Info-ZIP write UTF-8 names without the flag that says so.
            repaired = name.encode("cp437", "replace").decode("utf-8", "replace")
            name = name if "\ufffd" in repaired or "?" in repaired else repaired
        name = re.sub(r"(?<![^/])\./|(?<=/)/", "", name)
        if name and not name.endswith("/") and not is_clutter(name):
            yield name, entry
