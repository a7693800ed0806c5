"""Find people by id, by name, or by what an instructor typed."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from fitgrade.classroom.record.people import SCHEMES, Person, assign_labels, comparable_id
from fitgrade.grading.typed_text import composed, folded, name_keys
from fitgrade.runtime.errors import FitgradeError


class UnknownPerson(FitgradeError):
    """What was typed fits nobody."""


class Directory:
    """An index of people."""

    def __init__(self, people: Iterable[Person] = ()) -> None:
        self.people: dict[int, Person] = {}
        self._by_id: dict[tuple[str, str], set[int]] = defaultdict(set)
        self._by_name: dict[str, set[int]] = defaultdict(set)
        self._by_label: dict[str, Person] | None = None
        for person in people:
            self.index(person)

    def index(self, person: Person) -> None:
        """Add a person, or index a known one's new ids and names."""
        self.people[person.key], self._by_label = person, None
        for id in _comparable_ids(person):
            self._by_id[id].add(person.key)
        for key in name_keys(person.name) | name_keys(person.first_label):
            self._by_name[key].add(person.key)

    def forget(self, person: Person) -> None:
        """Take a person out."""
        del self.people[person.key]
        self._by_label = None

    def labelled(self) -> list[Person]:
        """Everyone, each with their current label, in the order of those."""
        return sorted(self._labels().values(), key=lambda p: (p.student.casefold(), p.student))

    def with_ids_of(self, claim: Person) -> list[Person]:
        """The people whose ids show them to be the person that a source describes."""
        keys = (self._by_id.get(id, ()) for id in _comparable_ids(claim))
        return [p for p in self._existing(set().union(*keys)) if is_same_by_id(p, claim)]

    def with_id(self, text: str) -> list[Person]:
        """The people who have this text as an id of any sort."""
        wanted = {(scheme, comparable_id(scheme, text)) for scheme in SCHEMES}
        found = self._existing(set().union(*(self._by_id.get(id, ()) for id in wanted)))
        # The index also holds ids that have since been corrected.
        return [person for person in found if not wanted.isdisjoint(_comparable_ids(person))]

    def named(self, name: str) -> list[Person]:
        """The people with this name, in any order of given and family names."""
        keys = (self._by_name.get(key, ()) for key in name_keys(name))
        return self._existing(set().union(*keys))

    def find(self, typed: str) -> Person:
        """The one person who has this label, id, email or name. Anything else is refused."""
        text = composed(typed)
        # A label that is copied from a CSV file may have the quote that defuses a formula.
        for label in (folded(text), re.sub(r"(^|;)'(?=[ \"]*[=+@-])", r"\1", folded(text))):
            if label in self._labels():
                return self._labels()[label]
        found = self.with_id(text) or self.named(text)
        if not found:
            raise UnknownPerson(
                f"{typed!r} is not in this class. Use the student column of grades.csv"
            )
        if len(found) > 1:
            raise FitgradeError(
                f"{typed!r} could be {self.listed(found)}. Use the student column of grades.csv"
            )
        return found[0]

    def listed(self, people: Iterable[Person]) -> str:
        """Some people's labels, for a message."""
        self._labels()
        return " or ".join(sorted(person.student for person in people))

    def _labels(self) -> dict[str, Person]:
        if self._by_label is None:
            assign_labels(self.people.values())
            self._by_label = {folded(person.student): person for person in self.people.values()}
        return self._by_label

    def _existing(self, keys: set[int]) -> list[Person]:
        return [self.people[key] for key in sorted(keys) if key in self.people]


def _comparable_ids(person: Person) -> list[tuple[str, str]]:
    return [(scheme, comparable_id(scheme, id)) for scheme, id in person.ids.items()]


def is_same_by_id(one: Person, other: Person) -> bool | None:
    """Whether two descriptions are of one person, or None where they share no sort of id."""
    for scheme in SCHEMES:
        if scheme in one.ids and scheme in other.ids:
            return len({comparable_id(scheme, p.ids[scheme]) for p in (one, other)}) == 1
    return None


def without_assignment_ids(person: Person) -> Person:
    """A person without the ids that hold for one assignment only."""
    ids = {scheme: id for scheme, id in person.ids.items() if scheme not in ("moodle", "anonymous")}
    return replace(person, ids=ids)


def match_across_assignments(person: Person, others: Directory) -> list[Person]:
    """The people of another assignment who could be this person."""
    person = without_assignment_ids(person)
    if found := others.with_ids_of(person):
        return found
    named = others.named(person.name or person.first_label)
    return [
        other for other in named if is_same_by_id(without_assignment_ids(other), person) is None
    ]
