"""Decide whose a plain file or folder is from its name, or refuse where that is unclear."""

import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import partial

from fitgrade.classroom.intake.matching import merge
from fitgrade.classroom.intake.submissions import Submission, stem
from fitgrade.classroom.record.directory import Directory
from fitgrade.classroom.record.people import Person
from fitgrade.classroom.record.record import Record
from fitgrade.grading.typed_text import folded, name_words
from fitgrade.runtime.errors import FitgradeError

_FILLER = ("submission", "standalone", "late")
_LONGEST_NAME = 6  # words
_SHORTEST_ID = 4
"""A shorter number in a file's name is more likely a week or a version."""


class FileOwners:
    """Says whose a plain file or folder is, from its name and its place."""

    def __init__(self, record: Record, paths: Collection[str], same_people: bool = False) -> None:
        """`paths` are those of all the plain submissions that come in this run."""
        self._record, self._directory = record, record.directory
        self._paths, self._same_people = set(paths), same_people
        has_roster = any(person.on_roster for person in self._directory.people.values())
        self._fits = partial(
            fitting_people,
            directory=self._directory,
            assignment=record.assignment_id,
            has_roster=has_roster,
        )
        self._by_place: dict[str, Person] = {}
        self._by_stem: dict[str, list[tuple[str, Person]]] = defaultdict(list)
        for person in self._directory.people.values():
            for place in person.places:
                self._by_place[place] = person
                self._by_stem[_without_extension(place)].append((place, person))
        self._earlier = set(self._directory.people)
        self._given: dict[int, Submission] = {}

    def owner(self, submission: Submission, digest: str) -> Person:
        """The person whose submission this is, who is added where the name is new."""
        path = submission.upload.source
        person = self._at_its_place(submission, digest) or self._by_name(submission, digest)
        person = person or Person(submission.name)
        if path not in person.places:
            person.places.append(path)
            self._record.save(person)
        other = self._given.setdefault(person.key, submission)
        if other is not submission and other.upload.route == submission.upload.route:
            raise _refusal(
                submission, f"and {other.upload.source} both fit {self._directory.listed([person])}"
            )
        return person

    def _at_its_place(self, submission: Submission, digest: str) -> Person | None:
        path = submission.upload.source
        if person := self._by_place.get(path):
            # A file that was given with --student may since have been saved over by another's.
            is_named = (
                self._fits(submission.name)[0] == [person] or person.first_label == submission.name
            )
            if submission.upload.route == "hand" and not is_named and not self._has(person, digest):
                raise _refusal(
                    submission, f"was {self._directory.listed([person])}'s, and has changed"
                )
            return person
        # `ada.pdf` was replaced by `ada.ipynb`.
        replaced = (
            p for place, p in self._by_stem[_without_extension(path)] if place not in self._paths
        )
        return next((person for person in replaced if person.key not in self._given), None)

    def _by_name(self, submission: Submission, digest: str) -> Person | None:
        found, is_certain = self._fits(submission.name)
        is_alone = submission.upload.route == "hand"
        # Two files of one name in one run are two people's, unless the name is from a class list.
        found = [
            person
            for person in found
            if not person.is_only_a_file_name
            or (person.key in self._earlier and not self._comes_too(person, is_alone))
        ]
        if len(same := [person for person in found if self._has(person, digest)]) == 1:
            return same[0]  # the files were moved, or passed another way
        if not found or not (is_certain or is_alone or not found[0].is_only_a_file_name):
            return None
        names = self._directory.listed(found)
        if len(found) > 1 or not is_certain:
            raise _refusal(
                submission, f"could be the work of {names}{', or of another' * (len(found) == 1)}"
            )
        (person,) = found
        if person.is_only_a_file_name and not self._same_people:
            was_in_a_class = any(
                u.route == "folder" for u in self._record.uploads(person.key)[person.key]
            )
            if not (is_alone and was_in_a_class):
                raise _refusal(
                    submission,
                    f"has the name of {names}, whose work came from "
                    f"{person.places[0] if person.places else 'elsewhere'}",
                    " If equal names are the same people, add --same-people. If they are not, pass "
                    "the earlier files in the same command.",
                )
        return person

    def _comes_too(self, person: Person, is_alone: bool) -> bool:
        """Whether a person's earlier file is in this run too, so that a namesake is someone else.

        A file passed by itself, beside the class's folder, is a repair of theirs instead.
        """
        if self._paths.isdisjoint(person.places):
            return False
        routes = {upload.route for upload in self._record.uploads(person.key)[person.key]}
        return not (is_alone and "folder" in routes)

    def _has(self, person: Person, digest: str) -> bool:
        return any(
            upload.digest == digest for upload in self._record.uploads(person.key)[person.key]
        )


def fitting_people(
    name: str, directory: Directory, assignment: str, has_roster: bool
) -> tuple[list[Person], bool]:
    """The people whom a file's name fits, and whether the fit is beyond doubt."""
    filler = {*name_words(assignment), *_FILLER}
    words = [word for word in name_words(name) if word not in filler]
    if (
        found := directory.with_id(name)
        or directory.named(name)
        or directory.named(" ".join(words))
    ):
        return found, True
    ids = [*re.findall(r"[^\s_]+@[\w.-]+", name), *(w for w in words if len(w) >= _SHORTEST_ID)]
    by_id = _distinct(person for id in ids for person in directory.with_id(id))
    by_name = _named_within(words, directory)
    if not by_id:
        # `Mary Ann Lee` holds `Ann Lee`, and only a roster shows that there is no Mary.
        return by_name, bool(by_name) and all(person.on_roster for person in by_name)
    rivals = [person for person in by_name if not person.is_only_a_file_name]
    if rivals and not any(person in rivals for person in by_id):
        return by_id + rivals, False  # one student's surname can be another's login
    return by_id, len(words) == 1 or has_roster


def _named_within(words: list[str], directory: Directory) -> list[Person]:
    """The people whose name is the longest run of these words that is anyone's."""
    for length in range(min(len(words) - 1, _LONGEST_NAME), 0, -1):
        runs = (" ".join(words[at : at + length]) for at in range(len(words) - length + 1))
        if found := _distinct(person for run in runs for person in directory.named(run)):
            return found
    return []


def _distinct(people: Iterable[Person]) -> list[Person]:
    return list({person.key: person for person in people}.values())


def _without_extension(path: str) -> str:
    return os.path.join(os.path.dirname(path), folded(stem(os.path.basename(path))))


def _refusal(submission: Submission, doubt: str, advice: str = "") -> FitgradeError:
    return FitgradeError(
        f"{submission.upload.source} {doubt}. Nothing was taken in. Pass it alone with "
        f"--student WHO to say whose it is.{advice}"
    )


def adopt_file_names(record: Record) -> None:
    """Merge each person known only by a file name into the one on the roster whom it fits."""
    people = list(record.directory.people.values())
    on_roster = Directory(person for person in people if person.on_roster)
    claims = defaultdict(list)
    for stray in (person for person in people if person.is_only_a_file_name):
        found, is_certain = fitting_people(
            stray.first_label, on_roster, record.assignment_id, has_roster=True
        )
        if len(found) == 1 and is_certain:
            claims[found[0].key].append(stray)
    for key, strays in claims.items():
        if len(strays) == 1:
            merge(record, strays[0], record.directory.people[key])
