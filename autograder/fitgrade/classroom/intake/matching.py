"""Decide which person of the record an export or a roster describes, or refuse."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from fitgrade.classroom.record.directory import is_same_by_id
from fitgrade.classroom.record.people import Person, comparable_id
from fitgrade.classroom.record.record import Record
from fitgrade.grading.typed_text import composed, name_keys
from fitgrade.runtime.errors import FitgradeError
from fitgrade.runtime.text import clean_text


def match_people(record: Record, described: Sequence[Person]) -> list[Person]:
    """The record's person for each description from one source. Unknown people are added.

    People are matched by id. A name is used only where the two share no sort of id, and it fits
    just one person in the source and one in the record.
    """
    directory = record.directory
    _drop_shared_ids(described)
    _drop_mistyped_ids(record, described)
    distinct = {(person.name, frozenset(person.ids.items())) for person in described}
    names = Counter(min(name_keys(name), default="") for name, _ in distinct)
    people = []
    for claim in described:
        found = directory.with_ids_of(claim)
        if not found and claim.name and names[min(name_keys(claim.name), default="")] == 1:
            found = directory.named(claim.name)
            if len(found) != 1 or is_same_by_id(found[0], claim) is False:
                found = []
        elif not found and not claim.ids:
            # A roster of names alone may hold both Wei Li and Li Wei, and be passed again.
            listed = (p for p in directory.named(claim.name) if p.on_roster and not p.ids)
            found = [p for p in listed if p.name == claim.name][:1]
        if any(is_same_by_id(found[0], other) is False for other in found[1:]):
            raise FitgradeError(
                f"{claim.first_label} ({', '.join(claim.ids.values())}) could be "
                f"{directory.listed(found)}. "
                "Correct the ids in the roster, or take one of them out with `fitgrade remove`."
            )
        person = found[0] if found else Person(claim.first_label)
        for same in found[1:]:  # this description has the ids of both
            merge(record, same, person)
        people.append(_learn(record, person, claim))
    return people


def _drop_shared_ids(described: Sequence[Person]) -> None:
    """Forget an id that two students have, as they type their own ids into Gradescope."""
    owners = defaultdict(set)
    for person in described:
        if "sis" in person.ids:
            owners[comparable_id("sis", person.ids["sis"])].add(
                person.email.casefold() or person.name
            )
    for person in described:
        if len(owners[comparable_id("sis", person.ids.get("sis", ""))]) > 1:
            del person.ids["sis"]


def _drop_mistyped_ids(record: Record, described: Sequence[Person]) -> None:
    """Forget an id that a student typed, where the roster gives their email another id."""
    for claim in (person for person in described if "sis" in person.ids and person.email):
        same_email = record.directory.with_ids_of(Person("", ids={"email": claim.email}))
        if any(is_same_by_id(known, claim) for known in same_email):
            continue
        match [known for known in same_email if "sis" in known.ids]:
            case [known] if known.on_roster and not claim.on_roster:
                del claim.ids["sis"]
            case [known] if claim.on_roster and not known.on_roster:
                del known.ids["sis"]
                record.save(known)


def _learn(record: Record, person: Person, claim: Person) -> Person:
    """Add what a source says to a person. A roster also corrects what was known."""
    before = replace(person, ids=dict(person.ids))
    for scheme, id in claim.ids.items():
        known = person.ids.get(scheme)
        is_same = known and comparable_id(scheme, known) == comparable_id(scheme, id)
        if not known or (len(id) > len(known) if is_same else claim.on_roster):
            person.ids[scheme] = id
    if claim.on_roster or not person.name:
        person.name = clean_text(composed(claim.name)) or person.name
    person.section = claim.section or person.section
    person.on_roster |= claim.on_roster
    person.places = list(dict.fromkeys([*person.places, *claim.places]))
    return person if person.key and person == before else record.save(person)


def merge(record: Record, stand_in: Person, person: Person) -> None:
    """Move all that a stand-in has to the person whom it turned out to be."""
    record.hand_over(stand_in, [person])
    _learn(record, person, stand_in)
