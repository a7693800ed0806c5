"""One view of a folder's entries, whether it is on disk or in a zip."""

import os
import zipfile
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from fitgrade.grading.uploads import ZIP_ERRORS, UploadItem, is_clutter, members


@dataclass(frozen=True, slots=True)
class Entry:
    """A file or a folder at the top of a folder or a zip."""

    name: str
    is_folder: bool
    items: tuple[UploadItem, ...]
    """The file itself, or what the folder holds, named from within it."""


def entries_of(path: Path, ignore: Collection[str] = ()) -> list[Entry]:
    """Empty for a file that is no zip."""
    if path.is_dir():
        return [
            _on_disk(found)
            for found in sorted(os.scandir(path), key=lambda found: found.name)
            if not (found.name.startswith(".") or is_clutter(found.name) or found.path in ignore)
        ]
    try:
        with zipfile.ZipFile(path) as archive:
            return _zipped(
                UploadItem(name, str(path), info.filename) for name, info in members(archive)
            )
    except ZIP_ERRORS:
        return []


def entries_inside(folder: Entry) -> list[Entry]:
    """The entries one level down."""
    first = folder.items[0]
    return _zipped(folder.items) if first.member else entries_of(Path(first.path))


def _on_disk(found: "os.DirEntry[str]") -> Entry:
    is_folder = found.is_dir(follow_symlinks=False)
    return Entry(found.name, is_folder, (UploadItem("" if is_folder else found.name, found.path),))


def _zipped(items: Iterable[UploadItem]) -> list[Entry]:
    entries = defaultdict(list)
    for item in sorted(items, key=lambda item: item.name):
        top, slash, rest = item.name.partition("/")
        if not top.startswith("."):
            entries[top, bool(slash)].append(replace(item, name=rest or top))
    return [Entry(name, is_folder, tuple(held)) for (name, is_folder), held in entries.items()]
