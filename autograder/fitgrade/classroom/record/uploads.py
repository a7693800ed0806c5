"""The uploads that a grading folder keeps, and the rule for which of a person's counts."""

import os
import zipfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Literal

from fitgrade.grading.uploads import Upload

Route = Literal["export", "folder", "hand"]
"""How an upload came: in a platform's export, in a plain folder, or as one file by itself."""


@dataclass(frozen=True, slots=True)
class KeptUpload:
    """One upload of one person. Each member of a group has their own entry for it."""

    digest: str
    route: Route
    source: str
    """The path that it was read from."""
    received: float = 0.0
    """When the record took it, in seconds since 1970."""
    modified: float = 0.0
    """When its newest file was last changed or, on Gradescope, when the export was made."""
    platform: str = ""
    submitted: str = ""
    """The platform's time for it in ISO form, with the zone where the platform gives one."""
    late: str = ""
    """Canvas's mark: "yes" or "no"."""
    sequence: float = 0.0
    """A number that grows with each upload on its platform."""
    reply_as: str = ""
    """The name under which its platform takes feedback back."""
    refusal: str = ""
    """Why it could not be read, in which case its files are not kept."""
    has_files: bool = True
    """False for an upload that a version 1 folder graded, and did not keep."""
    number: int = 0
    superseded_time: str = ""
    """What Moodle's worksheet gave as the time of the upload before this one."""
    is_a_return: bool = False
    """Whether an earlier upload came again. An old download can look so, so it never counts."""


def counting_upload(uploads: Sequence[KeptUpload]) -> KeptUpload | None:
    """The upload that counts, of one person's in the order in which they arrived."""
    counting = None
    for upload in uploads:
        if counting is None or _displaces(upload, counting):
            counting = upload
    return counting


def _displaces(new: KeptUpload, old: KeptUpload) -> bool:
    """Whether a later arrival counts instead. docs/instructors.md states the rule."""
    if new.route == "hand" or new.is_a_return:
        return not new.is_a_return
    if new.route == "folder":
        if old.route == "folder":
            return new.source == old.source or new.modified >= old.modified
        return old.route == "export" or new.modified > old.received
    if old.route != "export":
        return (_zoned_time(new) or 0) > old.received
    if new.platform == old.platform and new.sequence and old.sequence:
        return new.sequence >= old.sequence
    times = _zoned_time(new), _zoned_time(old)
    return not (times[0] and times[1]) or times[0] >= times[1]


def _zoned_time(upload: KeptUpload) -> float | None:
    moment = datetime.fromisoformat(upload.submitted) if upload.submitted else None
    return moment.timestamp() if moment and moment.tzinfo else None


def is_already_kept(new: KeptUpload, uploads: Sequence[KeptUpload]) -> bool:
    """Whether an upload is already among a person's, and is only being passed in again."""
    same = [upload for upload in uploads if upload.digest == new.digest]
    if new.route == "export":
        # The same files with a new time or attachment are a new submission. Moodle gives neither.
        return any(
            old.route == "export"
            and (new.platform == "Moodle" or not old.sequence or old.sequence == new.sequence)
            for old in same
        )
    from_there = [upload for upload in uploads if upload.source == new.source]
    return from_there[-1].digest == new.digest if from_there else bool(same)


def is_a_return(new: KeptUpload, uploads: Sequence[KeptUpload]) -> bool:
    """Whether a download that seems newer than all the others holds a person's earlier upload.

    Students can hand in a file again on Moodle, or make an earlier one active on Gradescope.
    """
    counting = counting_upload(uploads)
    if not counting or new.platform != counting.platform or new.digest == counting.digest:
        return False
    if new.digest == uploads[-1].digest and uploads[-1].is_a_return:
        return False
    if new.platform == "Moodle":
        is_newest = all(new.sequence > old.sequence for old in uploads)
        return is_newest and is_already_kept(new, uploads)
    is_newest = all(new.modified > old.modified for old in uploads)
    return new.platform == "Gradescope" and is_newest and not _displaces(new, counting)


class UploadFiles:
    """The files of every kept upload, as one zip for each, named by its digest."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def path(self, digest: str) -> Path:
        """Where an upload is kept."""
        return self._folder / f"{digest[:32]}.zip"

    def keep(self, digest: str, files: Upload) -> None:
        """Keep an upload's files, unless they are kept already."""
        if self.path(digest).exists():
            return
        self._folder.mkdir(exist_ok=True)
        partial = self._folder / "partial"
        with zipfile.ZipFile(partial, "w") as archive:
            for name, content in files.items():
                # A name on a disk need not be valid Unicode.
                archive.writestr(os.fsencode(name).decode(errors="replace"), content)
        partial.replace(self.path(digest))

    def read(self, digest: str) -> Upload:
        """An upload's files as they came."""
        with zipfile.ZipFile(self.path(digest)) as archive:
            return {entry.filename: archive.read(entry) for entry in archive.infolist()}

    def erase_all_but(self, digests: Iterable[str]) -> None:
        """Remove the files of uploads that the record no longer has."""
        for path in set(self._folder.glob("*")) - set(map(self.path, digests)):
            path.unlink()
