"""Work out whose files are whose in a path of the command line, or refuse where that is unclear."""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from fitgrade.classroom.intake.listing import Entry, entries_inside, entry_at
from fitgrade.classroom.intake.platforms.blackboard import read_blackboard
from fitgrade.classroom.intake.platforms.brightspace import read_brightspace
from fitgrade.classroom.intake.platforms.canvas import read_canvas
from fitgrade.classroom.intake.platforms.gradescope import read_gradescope
from fitgrade.classroom.intake.platforms.moodle import read_moodle
from fitgrade.classroom.intake.submissions import Submission, plain_submission, stem
from fitgrade.classroom.record.directory import Directory
from fitgrade.classroom.record.uploads import Route
from fitgrade.classroom.record.worksheet import Worksheet
from fitgrade.grading.uploads import read_upload
from fitgrade.grading.work import answering_files
from fitgrade.runtime.errors import FitgradeError, Unreadable
from fitgrade.runtime.frozen import FrozenAssignment

_MOST_VERSIONS, _MOST_COPIES = 4, 8
"""More differently named answers, or more numbered copies, are a class and not one student."""
_WORK = (".ipynb", ".zip", ".ipynb.json", ".ipynb.txt")
_INSTRUCTORS_FILES = (".csv", ".tsv", ".xls", ".xlsx", ".ods", ".yaml", ".yml")
_COPY_NUMBER = re.compile(r" ?\(\d+\)")


@dataclass(frozen=True)
class Source:
    """What one path of the command line holds."""

    sort: str
    """What it was recognised as, such as "folder" or "Canvas export"."""
    submissions: list[Submission]
    left_out: list[Entry]
    """The files and folders beside the submissions that are no student's work."""


@dataclass(frozen=True)
class Layouts:
    """Finds the submissions for one assignment in the paths of the command line."""

    assignment: FrozenAssignment
    known: Directory
    worksheet: Worksheet | None
    ignored: Collection[str]
    """The paths that belong to the run itself, such as its zip."""
    is_class: bool = False
    """Whether the instructor has said that each entry of a path is one student's."""

    def read(self, path: Path) -> Source:
        """The submissions at a path."""
        top = entry = entry_at(path)
        alone = Source("file", [plain_submission(top, "hand")], [])
        left_out: list[Entry] = []
        entries = self._inside(top)
        if not entries and not top.is_folder:
            return self._export([top], [], route="hand") or alone
        plain = self._as_class(top, entries, []) if top.is_folder or self.is_class else None
        # Zipping, unpacking and filing all add folders on top.
        while True:
            if export := self._export(entries, left_out):
                return export
            holders = [inner for inner in entries if _holds_work(inner)]
            if len(holders) != 1 or not (inside := self._inside(holders[0])):
                break
            left_out += [inner for inner in entries if inner is not holders[0]]
            entry, entries = holders[0], inside
        if self.is_class and not top.is_folder and len(self._inside(top)) == 1:
            return self._as_class(entry, entries, left_out)
        if self.is_class and plain:
            return plain
        if _is_a_release(entries) and entry is top:
            return alone
        if entry is not top or not top.is_folder:
            versions = self._versions(entry)
            if len(versions) < 2:
                return plain or alone
            if not self._is_surely_a_class(versions):
                raise self._refusal(entry, versions)
        source = self._as_class(entry, entries, left_out)
        for inner in entries:
            if len(versions := self._versions(inner)) > 1:
                raise self._refusal(inner, versions)
        return source

    def _inside(self, entry: Entry) -> list[Entry]:
        return [inner for inner in entries_inside(entry) if inner.path not in self.ignored]

    def _export(
        self, entries: list[Entry], left_out: list[Entry], route: Route = "export"
    ) -> Source | None:
        export = (
            read_gradescope(entries)
            or read_moodle(entries, self.worksheet)
            or read_blackboard(entries)
            or read_brightspace(entries)
            or read_canvas(entries, self.known)
        )
        if not export or not export[0]:
            return None
        submissions = [
            replace(found, upload=replace(found.upload, route=route)) for found in export[0]
        ]
        others, unwanted = _students_and_others(export[1])
        sort = f"{submissions[0].upload.platform} export"
        return Source(sort, submissions + others, left_out + unwanted)

    def _as_class(self, entry: Entry, entries: list[Entry], left_out: list[Entry]) -> Source:
        submissions, unwanted = _students_and_others(entries)
        sort = "zipped folder" if entry.items[0].member or not entry.is_folder else "folder"
        return Source(sort, submissions, left_out + unwanted)

    def _versions(self, entry: Entry) -> list[str]:
        """The files in an entry that each answer this assignment, apart from numbered copies."""
        names = list(_file_names(entry))
        notebooks = [name for name in names if name.lower().endswith(_WORK)]
        # Beside a notebook, a script is its helper.
        files = notebooks or [name for name in names if name.endswith(".py")]
        if len(files) < 2:
            return files
        versions: dict[str, str] = {}
        for inner in entries_inside(entry):
            with suppress(Unreadable):
                for file in answering_files(read_upload(inner.items), self.assignment):
                    if not (notebooks and file.endswith(".py")):
                        name = f"{inner.name}/{file}" if inner.is_folder else file
                        # `hw (2)` is a copy of `hw`, unless a whole class was saved that way.
                        is_few = len(files) <= _MOST_COPIES
                        versions.setdefault(_COPY_NUMBER.sub("", name) if is_few else name, name)
            if len(versions) > _MOST_COPIES:
                break
        return list(versions.values())

    def _is_surely_a_class(self, versions: list[str]) -> bool:
        tops = {name.partition("/")[0] for name in versions}
        has_a_folder_each = len(tops) > 1 and all("/" in name for name in versions)
        are_known = len(tops) > 1 and all(
            self.known.named(stem(top)) or self.known.with_id(stem(top)) for top in tops
        )
        return len(versions) > _MOST_VERSIONS or has_a_folder_each or are_known

    def _refusal(self, entry: Entry, versions: list[str]) -> FitgradeError:
        return FitgradeError(
            f"{entry.path} holds several answers to {self.assignment.id}: "
            f"{', '.join(versions[:5])}{', ...' * (len(versions) > 5)}. Whose are they?\n"
            "  If they are different students', pass the folder that holds them as an argument of "
            "its own. For a zip, add --class.\n"
            "  If they are one student's, pass it alone with --student WHO, or add --class to say "
            "that each entry of the class's folder is one student's."
        )


def _students_and_others(entries: list[Entry]) -> tuple[list[Submission], list[Entry]]:
    others = [e for e in entries if not e.is_folder and e.name.lower().endswith(_INSTRUCTORS_FILES)]
    return [plain_submission(entry) for entry in entries if entry not in others], others


def _file_names(entry: Entry) -> Iterator[str]:
    """The paths of an entry's files from within it, or its own name."""
    if not (entries := entries_inside(entry)) and not entry.is_folder:
        yield entry.name
    for inner in entries:
        if not inner.is_folder:
            yield inner.name
        elif inner.name not in ("tests", "fitgrade") and inner.path.count("/") < 100:
            yield from (f"{inner.name}/{name}" for name in _file_names(inner))


def _holds_work(entry: Entry) -> bool:
    if not entry.is_folder:
        return entry.name.lower().endswith((*_WORK, ".py"))
    return any(name.lower().endswith((*_WORK, ".py")) for name in _file_names(entry))


def _is_a_release(entries: list[Entry]) -> bool:
    return {"tests", "fitgrade"} <= {entry.name for entry in entries}
