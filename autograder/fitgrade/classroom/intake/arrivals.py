"""Take rosters and uploads into the record. The caller makes each run one transaction."""

import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from fitgrade.classroom.intake.file_owners import FileOwners, adopt_file_names
from fitgrade.classroom.intake.layout import Source
from fitgrade.classroom.intake.matching import match_people, merge
from fitgrade.classroom.intake.rosters import Roster
from fitgrade.classroom.intake.submissions import Submission
from fitgrade.classroom.record.directory import UnknownPerson
from fitgrade.classroom.record.people import Person
from fitgrade.classroom.record.record import Record
from fitgrade.classroom.record.uploads import KeptUpload, is_a_return, is_already_kept
from fitgrade.grading.uploads import Upload, digest_of, last_modified, read_upload, unpacked
from fitgrade.runtime.errors import FitgradeError, Unreadable


def take_roster(record: Record, roster: Roster) -> None:
    """Make a class list the folder's roster. Someone who has left it stays in the record."""
    directory = record.directory
    described = [replace(person, ids=dict(person.ids)) for person in roster.people]
    teams = []
    if worksheet := roster.worksheet:
        record.remember("worksheet", worksheet)
        # Before the worksheet came, a team's folder looked like a person's.
        for person in list(directory.people.values()):
            if (
                not person.on_roster
                and set(person.ids) == {"moodle"}
                and (members := worksheet.members_of(person.name))
            ):
                person.ids, person.name, person.first_label = {}, "", ""
                teams.append((person, members))
                directory.forget(person)
    if roster.canvas_columns is not None:
        record.remember("canvas columns", roster.canvas_columns)
    listed = {person.key for person in match_people(record, described)}
    for team, members in teams:
        directory.index(team)
        record.hand_over(team, match_people(record, members))
    for person in list(directory.people.values()):
        if person.on_roster and person.key not in listed:
            person.on_roster = False
            record.save(person)
    adopt_file_names(record)


def take_uploads(record: Record, sources: Sequence[Source], same_people: bool = False) -> None:
    """Add what is new in these sources. The order of the sources decides nothing."""
    sources = sorted(sources, key=lambda source: source.submissions[0].upload.source)
    arrivals = []
    for source in sources:
        described = [found for found in source.submissions if found.people]
        people = iter(
            match_people(record, [person for found in described for person in found.people])
        )
        arrivals += [(found, [next(people) for _ in found.people]) for found in described]
    # Exports first, so that a file can be named after someone whom they bring.
    for submission, owners in sorted(arrivals, key=lambda pair: pair[0].upload.route == "hand"):
        upload, files = _read(submission)
        for owner in owners:
            # A later source may have merged them into another person.
            person = record.directory.people.get(owner.key)
            _add(record, person or record.directory.with_ids_of(owner)[0], upload, files)
    plain = [found for source in sources for found in source.submissions if not found.people]
    paths = [found.upload.source for found in plain]
    for route in ("folder", "hand"):
        owners_of = FileOwners(record, paths, same_people)
        for submission in (found for found in plain if found.upload.route == route):
            upload, files = _read(submission)
            _add(record, owners_of.owner(submission, upload.digest), upload, files)


def give_upload(record: Record, submission: Submission, who: str) -> Person:
    """Make one upload count for the person typed. Without a roster, an unknown name is new."""
    directory = record.directory
    try:
        person = directory.find(who)
    except UnknownPerson:
        if any(known.on_roster for known in directory.people.values()):
            raise FitgradeError(
                f"{who!r} is not on the roster. Add them to it, or correct the name."
            ) from None
        person = record.save(Person(who, ids={"email": who} if "@" in who else {}))
    upload, files = _read(submission)
    for other in [known for known in directory.people.values() if known is not person]:
        if upload.source in other.places:
            theirs = record.uploads(other.key)[other.key]
            if (
                other.is_only_a_file_name
                and {kept.source for kept in theirs} == {upload.source}
                and theirs[-1].digest == upload.digest
                and other.first_label == submission.name
            ):
                # The file had matched nobody, and had a row of its own.
                merge(record, other, person)
            else:
                other.places.remove(upload.source)
                record.save(other)
    person.places = list(dict.fromkeys([*person.places, upload.source]))
    record.save(person)
    kept = record.uploads(person.key)[person.key]
    last = kept[-1] if kept else None
    if not (last and last.digest == upload.digest and last.route == "hand" and last.has_files):
        _add(record, person, upload, files, even_if_kept=True)
    return person


def _read(submission: Submission) -> tuple[KeptUpload, Upload]:
    try:
        files, refusal = read_upload(submission.items, unpack=False), ""
    except Unreadable as cause:
        files, refusal = {}, str(cause)
    upload = replace(
        submission.upload,
        digest=digest_of({refusal: b""} if refusal else files),
        refusal=refusal,
        received=time.time(),
    )
    if upload.route == "folder":
        upload = replace(upload, modified=last_modified(submission.items))
    return upload, files


def _add(
    record: Record, person: Person, upload: KeptUpload, files: Upload, even_if_kept: bool = False
) -> None:
    kept = record.uploads(person.key)[person.key]
    record.files.keep(upload.digest, files)
    for old in (old for old in kept if not old.has_files):
        with suppress(Unreadable):
            if old.digest == digest_of(unpacked(files)):  # how version 1 knew an upload
                restored = replace(
                    upload, number=old.number, received=old.received, route=old.route
                )
                record.restore_upload(restored, old.digest)
                if not even_if_kept:
                    return
    if is_a_return(upload, kept):
        record.add_upload(person, replace(upload, is_a_return=True))
    elif even_if_kept or not is_already_kept(upload, kept):
        if upload.platform == "Moodle" and any(old.platform == "Moodle" for old in kept):
            before = record.summaries(person.key).get(person.key)
            upload = replace(upload, superseded_time=before.submitted if before else "")
        record.add_upload(person, upload)
