"""Students and their submissions, and the names that keep namesakes apart."""

import unicodedata
from collections import Counter
from dataclasses import dataclass, replace

from fitgrade.grading.uploads import UploadItem
from fitgrade.runtime.text import clean_text


@dataclass(frozen=True, slots=True)
class Person:
    """One student, with all that an export says of them."""

    student: str
    """Unique in the class, and safe as a file name."""
    name: str = ""
    id: str = ""
    email: str = ""
    late: str = ""
    submitted: str = ""
    canvas_id: str = ""
    sis_id: str = ""
    """The institution's id. Moodle's and Canvas's ids are their own."""


@dataclass(frozen=True, slots=True)
class Submission:
    """One upload, and the people who handed it in."""

    people: tuple[Person, ...]
    items: tuple[UploadItem, ...]
    source: str = ""
    """The command-line argument that it came from."""


def with_unique_names(submissions: list[Submission]) -> list[Submission]:
    """Namesakes get their id, their email or their file's full name, and last of all a number."""
    counts = Counter(_file_safe(p.student).casefold() for s in submissions for p in s.people)
    taken: Counter[str] = Counter()

    def unique(person: Person, items: tuple[UploadItem, ...]) -> Person:
        name = _file_safe(person.student)
        if counts[name.casefold()] > 1:
            if detail := person.id or person.email:
                name = _file_safe(f"{name} ({detail})")
            elif len(items) == 1 and items[0].name.startswith(f"{person.student}."):
                name = _file_safe(items[0].name)
        wanted = name
        while taken[name.casefold()]:
            taken[wanted.casefold()] += 1
            name = f"{wanted} ({taken[wanted.casefold()]})"
        taken[name.casefold()] += 1
        return replace(person, student=name, name=clean_text(_composed(person.name)))

    return [replace(s, people=tuple(unique(p, s.items) for p in s.people)) for s in submissions]


def _composed(name: str) -> str:
    """macOS stores an accent apart from its letter, and names may hold non-breaking spaces."""
    return " ".join(unicodedata.normalize("NFC", name).split())


def _file_safe(name: str) -> str:
    safe = "".join(c if c.isprintable() and c not in "/\\" else "_" for c in _composed(name))
    return safe.encode()[:200].decode(errors="ignore") or "unnamed"
