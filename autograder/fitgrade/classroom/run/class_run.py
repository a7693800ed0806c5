"""One run of `fitgrade grade`: take in what is new, then grade what lacks a grade."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from fitgrade.classroom.intake.arrivals import give_upload, take_roster, take_uploads
from fitgrade.classroom.intake.layout import Layouts, Source
from fitgrade.classroom.intake.listing import entry_at
from fitgrade.classroom.intake.override_sheets import take_overrides
from fitgrade.classroom.intake.rosters import read_roster
from fitgrade.classroom.intake.submissions import plain_submission
from fitgrade.classroom.record.migration import UNREAD_OVERRIDES
from fitgrade.classroom.record.people import Person
from fitgrade.classroom.record.record import Record
from fitgrade.classroom.record.rules import remember_policy
from fitgrade.classroom.record.uploads import KeptUpload
from fitgrade.classroom.record.worksheet import stored_worksheet
from fitgrade.classroom.reports.publisher import Publisher, output_names
from fitgrade.grading.grade import Grade
from fitgrade.runtime.errors import FitgradeError
from fitgrade.runtime.frozen import FrozenAssignment

OVERRIDES_FILE = "overrides.csv"


@dataclass(frozen=True)
class Arrivals:
    """The files that an instructor passes to `grade`, and the options that say whose they are."""

    paths: Sequence[Path] = ()
    student: str | None = None
    is_class: bool = False
    same_people: bool = False
    roster: Path | None = None
    policy: Path | None = None
    overrides: Sequence[Path] = ()


def take_in(
    record: Record, assignment: FrozenAssignment, arrivals: Arrivals, zip_path: Path
) -> list[Source]:
    """Add all that is new to the record, and return what the paths held."""
    in_folder = [path for path in [record.root / OVERRIDES_FILE] if path.exists()]
    if record.setting(UNREAD_OVERRIDES):
        for path in in_folder:  # they were given for version 1's uploads
            take_overrides(record, assignment, path, skip_unknown=True)
        record.remember(UNREAD_OVERRIDES, False)
    policy = arrivals.policy or Path(record.setting("policy", {}).get("path", ""))
    if arrivals.policy or policy.is_file():
        remember_policy(record, policy)
    if arrivals.roster:
        take_roster(record, read_roster(arrivals.roster))
    if arrivals.student:
        sources = [Source("file", [plain_submission(entry_at(arrivals.paths[0]), "hand")], [])]
        give_upload(record, sources[0].submissions[0], arrivals.student)
    else:
        ours = [zip_path, record.root, arrivals.roster, arrivals.policy]
        ours += [*arrivals.overrides, *arrivals.paths]
        ignored = {str(path.resolve()) for path in ours if path}
        layouts = Layouts(
            assignment, record.directory, stored_worksheet(record), ignored, arrivals.is_class
        )
        paths = {entry_at(path).path: path for path in arrivals.paths}
        sources = [layouts.read(path) for path in paths.values()]
        take_uploads(
            record, [source for source in sources if source.submissions], arrivals.same_people
        )
    if not any(source.submissions for source in sources) and (
        arrivals.paths or not record.directory.people
    ):
        raise FitgradeError(
            f"There are no submissions in {', '.join(map(str, arrivals.paths)) or record.root}."
        )
    for path in (*in_folder, *arrivals.overrides):
        take_overrides(record, assignment, path)
    return sources


class Ungraded:
    """The uploads that count and lack a grade. Each is graded once, whoever shares it."""

    def __init__(self, publisher: Publisher) -> None:
        self._publisher = publisher
        self.uploads: dict[str, KeptUpload] = {}
        self._people: dict[str, list[Person]] = defaultdict(list)
        for person in publisher.people:
            if upload := publisher.standings.ungraded_upload(person):
                self.uploads[upload.digest] = upload
                self._people[upload.digest].append(person)
                publisher.folder.claim(output_names(person.student))
        self.people_count = sum(map(len, self._people.values()))

    def keep(self, upload: KeptUpload, grade: Grade) -> None:
        """Store a grade, and write the files of everyone who shares the upload."""
        self._publisher.standings.add_grade(upload.digest, grade)
        for person in self._people[upload.digest]:
            self._publisher.refresh(person, grade)
