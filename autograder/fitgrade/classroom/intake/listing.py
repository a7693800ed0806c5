"""One view of a folder's entries, whether it is on disk or in a zip."""

import os
import zipfile
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from fitgrade.grading.uploads import ZIP_ERRORS, UploadItem, is_clutter, members


@dataclass(frozen=True, slots=True)
class Entry:
    """A file or a folder, on disk or in a zip."""

    name: str
    is_folder: bool
    items: tuple[UploadItem, ...]
    """The file itself, or what the folder holds, named from within it."""
    path: str
    """Where it is. Within a zip, this goes on from the zip's own path."""


def entry_at(path: Path) -> Entry:
    """A path of the command line. A link to a file keeps its own name, which is the student's."""
    if path.is_dir():
        return Entry(
            path.resolve().name, True, (UploadItem("", str(path.resolve())),), str(path.resolve())
        )
    place = path.parent.resolve() / path.name
    return Entry(path.name, False, (UploadItem(path.name, str(path.resolve())),), str(place))


def entries_inside(entry: Entry) -> list[Entry]:
    """The entries of a folder, or of a zip on disk. Any other file has none."""
    first = entry.items[0]
    if first.member:
        return _zipped(entry.items, entry.path) if entry.is_folder else []
    if entry.is_folder:
        found = sorted(os.scandir(first.path), key=lambda found: found.name)
        return [_on_disk(item) for item in found if not _is_hidden(item.name)]
    if not entry.name.lower().endswith(".zip"):
        return []
    try:
        with zipfile.ZipFile(first.path) as archive:
            items = [UploadItem(name, first.path, info.filename) for name, info in members(archive)]
    except ZIP_ERRORS:
        return []
    return _zipped(items, entry.path)


def _is_hidden(name: str) -> bool:
    # Moodle writes a dot for a missing first name.
    return is_clutter(name) or (name.startswith(".") and "_assignsubmission_" not in name)


def _on_disk(found: "os.DirEntry[str]") -> Entry:
    is_folder = found.is_dir(follow_symlinks=False)
    item = UploadItem("" if is_folder else found.name, found.path)
    return Entry(found.name, is_folder, (item,), found.path)


def _zipped(items: Iterable[UploadItem], parent: str) -> list[Entry]:
    entries = defaultdict(list)
    for item in sorted(items, key=lambda item: item.name):
        top, slash, rest = item.name.partition("/")
        if not _is_hidden(top):
            entries[top, bool(slash)].append(replace(item, name=rest or top))
    return [
        Entry(name, is_folder, tuple(held), f"{parent}/{name}")
        for (name, is_folder), held in entries.items()
    ]
