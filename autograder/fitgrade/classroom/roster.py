"""Who handed in what: plain folders, and the exports of Gradescope, Canvas and Moodle."""

import os
import re
import unicodedata
import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import yaml

from ..grading.uploads import ZIP_ERRORS, Item, is_clutter, members
from ..runtime.frozen import FitgradeError

_GRADESCOPE_METADATA = "submission_metadata.yml"
_CANVAS = re.compile(
    r"(?P<name>.*?)_?(?P<late>(?:^|(?<=_))LATE_)?(?<![^_])(?P<id>\d+)_\d+_(?P<file>.+)"
)
_CANVAS_ANONYMOUS = re.compile(
    r"(?P<late>LATE_)?(?P<name>anon)_(?P<id>[A-Za-z0-9]+)_\d+_(?P<file>.+)"
)
_MOODLE = re.compile(r"(?P<name>.+)_(?P<id>\d+)_assignsubmission_(?P<plugin>[a-z]+)_?(?P<file>.*)")
_EXTENSIONS = re.compile(r"(?i)(?<=.)((\.ipynb|\.py)(\.json|\.txt|\.zip)?|\.[a-z][a-z0-9]*)$")

Listing = dict[str, list[Item]]
"""The entries of one folder, each with the items in it, named from that folder down."""


@dataclass(frozen=True, slots=True)
class Person:
    student: str
    """Unique in the class, and safe as a file name."""
    name: str = ""
    id: str = ""
    email: str = ""
    late: str = ""
    submitted: str = ""
    canvas_id: str = ""


@dataclass(frozen=True, slots=True)
class Submission:
    people: tuple[Person, ...]
    items: tuple[Item, ...]
    source: str
    """The command-line argument that it came from."""


def find_submissions(
    paths: Sequence[Path], ignore: Sequence[Path] = ()
) -> tuple[list[Submission], set[str]]:
    """The submissions, and the sorts of source that were recognised."""
    submissions, sorts = [], set()
    for path in dict.fromkeys(
        path.absolute() if path.is_file() else path.resolve() for path in paths
    ):
        listing = _listing(path, {str(other.resolve()) for other in ignore})
        sort, found = _recognise(listing, path)
        if not found and path.is_dir():
            sort, found = "folder", [_plain(name, items) for name, items in listing.items()]
        elif not found:
            sort, found = "file", [_plain(path.name, [Item(path.name, str(path.resolve()))])]
        sorts.add(sort)
        submissions += [
            Submission(tuple(people), tuple(items), str(path)) for people, items in found
        ]
    if not submissions:
        raise FitgradeError(f"There are no submissions in {', '.join(map(str, paths))}.")
    return _with_unique_names(submissions), sorts


def _listing(path: Path, ignore: set[str]) -> Listing:
    if path.is_dir():
        names = (n for n in sorted(os.listdir(path)) if not is_clutter(n) and not n.startswith("."))
        return {n: [Item(n, f"{path}/{n}")] for n in names if f"{path}/{n}" not in ignore}
    try:
        with zipfile.ZipFile(path) as archive:
            return _by_top_level(
                [Item(name, str(path), e.filename) for name, e in members(archive)]
            )
    except ZIP_ERRORS:
        return {}


def _by_top_level(items: Sequence[Item]) -> Listing:
    listing = defaultdict(list)
    for item in sorted(items, key=lambda item: item.name):
        if not item.name.startswith("."):
            listing[item.name.partition("/")[0]].append(item)
    return listing


def _is_folder(items: list[Item]) -> bool:
    first = items[0]
    return (
        "/" in first.name
        if first.member
        else os.path.isdir(first.path) and not os.path.islink(first.path)
    )


def _inside(items: list[Item]) -> list[Item]:
    """A folder's items, named from within it."""
    return [replace(item, name=item.name.partition("/")[2]) for item in items]


Found = list[tuple[list[Person], list[Item]]]


def _recognise(listing: Listing, path: Path) -> tuple[str, Found]:
    if _GRADESCOPE_METADATA in listing:
        return "Gradescope export", list(_gradescope(listing))
    for sort, pattern in (("Moodle export", _moodle_match), ("Canvas export", _canvas_match)):
        if 2 * sum(pattern(name) is not None for name in listing) > len(listing):
            return sort, _by_person(listing, pattern)
    if len(listing) == 1 and _is_folder(items := next(iter(listing.values()))):
        is_zipped = items[0].member is not None
        inner = _by_top_level(_inside(items)) if is_zipped else _listing(Path(items[0].path), set())
        return _recognise(inner, path)
    if path.is_file() and _is_zipped_class(listing):
        return "zipped folder", [_plain(name, items) for name, items in listing.items()]
    return "", []


def _is_zipped_class(listing: Listing) -> bool:
    """Several people's work, as against copies of one person's: `hw`, `hw (1)`, `hw-final`."""
    stems = [
        re.split(r"[\W_]", _EXTENSIONS.sub("", name).lower() + " ")
        for name, items in listing.items()
        if any(item.name.lower().endswith((".ipynb", ".zip")) for item in items)
    ]
    is_a_release = not {"tests", "fitgrade"}.isdisjoint(listing)
    has_an_original = any(
        all(other[: len(stem) - 2] == stem[:-2] for other in stems) for stem in stems
    )
    return len(stems) >= 3 and not is_a_release and not has_an_original


def _plain(name: str, items: list[Item]) -> tuple[list[Person], list[Item]]:
    if _is_folder(items):
        return [Person(name)], _inside(items)
    return [Person(_EXTENSIONS.sub("", name), name=name)], items


def _moodle_match(name: str) -> tuple[Person, str] | None:
    found = _MOODLE.fullmatch(name)
    return (Person(found["name"], found["name"], found["id"]), found["file"]) if found else None


def _canvas_match(name: str) -> tuple[Person, str] | None:
    anonymous = _CANVAS_ANONYMOUS.fullmatch(name)
    found = anonymous or _CANVAS.fullmatch(name)
    if not found or not found["name"] or found["name"] != found["name"].lower():
        return None
    student = f"anon_{found['id']}" if anonymous else found["name"]
    late = "yes" if found["late"] else "no"
    return Person(
        student, found["name"], found["id"], late=late, canvas_id="" if anonymous else found["id"]
    ), found["file"]


def _by_person(listing: Listing, match: Any) -> Found:
    people: dict[tuple[str, str], Person] = {}
    files: dict[tuple[str, str], list[Item]] = defaultdict(list)
    strays = []
    for name, items in listing.items():
        if not (found := match(name)):
            strays.append(_plain(name, items))
            continue
        person, file = found
        key = (person.name, person.id)
        if key not in people or person.late == "yes":
            people[key] = person
        if _is_folder(items):
            files[key] += _inside(items)
        else:
            # A later upload of the same name keeps its whole name, so that both are kept.
            is_taken = any(item.name == file for item in files[key])
            files[key].append(replace(items[0], name=name if is_taken or not file else file))
    return [([person], files[key]) for key, person in people.items()] + strays


def _gradescope(listing: Listing) -> Iterator[tuple[list[Person], list[Item]]]:
    metadata = _gradescope_metadata(listing[_GRADESCOPE_METADATA][0])
    for name in sorted({*listing, *metadata} - {_GRADESCOPE_METADATA}):
        people = metadata.get(name) or [Person(name)]
        items = listing.get(name, [])
        yield people, _inside(items) if items and _is_folder(items) else items


def _gradescope_metadata(item: Item) -> dict[str, list[Person]]:
    content = (
        zipfile.Path(item.path, item.member).read_bytes()
        if item.member
        else Path(item.path).read_bytes()
    )
    people = {}
    try:
        # One entry at a time: real exports have `...` lines between them, and can be very large.
        for block in re.split(r"(?m)^(?=submission_\d+:)", content.decode("utf-8-sig"))[1:]:
            # The base loader leaves every value as text, so ids keep their leading zeros.
            loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
            for name, entry in next(yaml.load_all(block, loader)).items():
                people[name] = [_submitter(who, entry) for who in entry.get(":submitters") or []]
    except (AttributeError, TypeError, ValueError, yaml.YAMLError) as error:
        raise FitgradeError(f"{_GRADESCOPE_METADATA} in {item.path} is damaged: {error}") from error
    return people


def _submitter(who: dict[str, str], entry: dict[str, Any]) -> Person:
    name, sid, email = (str(who.get(key) or "") for key in (":name", ":sid", ":email"))
    sid = "" if sid in ("~", "null") else sid
    return Person(
        name or email or sid, name, sid, email, submitted=str(entry.get(":created_at", ""))
    )


def _file_safe(name: str) -> str:
    name = unicodedata.normalize("NFC", name).strip()
    safe = "".join(c if c.isprintable() and c not in "/\\" else "_" for c in name)
    return safe.encode()[:200].decode(errors="ignore") or "unnamed"


def _with_unique_names(submissions: list[Submission]) -> list[Submission]:
    """Namesakes get their id, their email or their file's full name, and last of all a number."""
    everyone = [person for submission in submissions for person in submission.people]
    counts = Counter(_file_safe(person.student).casefold() for person in everyone)
    taken: Counter[str] = Counter()

    def unique(person: Person) -> Person:
        name, detail = _file_safe(person.student), person.id or person.email
        if counts[name.casefold()] > 1:
            name = _file_safe(f"{name} ({detail})" if detail else person.name or name)
        wanted = name
        while taken[name.casefold()]:
            taken[wanted.casefold()] += 1
            name = f"{wanted} ({taken[wanted.casefold()]})"
        taken[name.casefold()] += 1
        return replace(person, student=name, name=person.name if detail else "")

    return [replace(s, people=tuple(map(unique, s.people))) for s in submissions]
