"""An assignment as frozen at release: cases, tolerances and mistakes as data, and no solution."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from .kinds import Kind, kind_from_json, kind_to_json
from .plain import Parts, decode, encode

CASES_FILE = "tests/cases.json"


@dataclass(frozen=True)
class Limits:
    seconds: float = 10
    """CPU or sleeping time for one question, or for one top-level statement."""
    deadline: float = 240
    """The same for a whole submission."""
    memory_mb: int = 400
    """Beyond what the warm interpreter holds."""


@dataclass(frozen=True)
class Settings:
    title: str
    libraries: tuple[str, ...]
    limits: Limits
    visible_results: str
    hidden_results: str
    daily_submissions: int | None


@dataclass(frozen=True)
class Call:
    """All that a worker learns of a case."""

    script: str
    inputs: dict[str, Any]
    twice: bool = False


@dataclass(frozen=True)
class Case:
    name: str
    hidden: bool
    call: Call
    expected: Parts
    tolerances: dict[str, float]
    """The largest absolute error of each defining part."""


@dataclass(frozen=True)
class Group:
    """One Otter test: its points are earned when all of its cases pass."""

    name: str
    hidden: bool
    points: float
    cases: tuple[str, ...]


@dataclass(frozen=True)
class Outcome:
    """How a known mistake does on a case that it does not clearly pass."""

    match: Literal["exactly", "fails", "anything"]
    """Rounding decides the output (`fails`), or even the verdict (`anything`)."""
    message: str = ""
    parts: Parts = field(default_factory=dict)


@dataclass(frozen=True)
class Mistake:
    name: str
    hint: str
    outcomes: dict[str, Outcome]


@dataclass(frozen=True)
class Question:
    name: str
    points: float
    hidden_points: float
    kind: Kind
    bans: tuple[str, ...]
    stub: str
    needs: tuple[str, ...]
    """The parameters in order, with "" for any that the reference itself never uses."""
    cases: tuple[Case, ...]
    groups: tuple[Group, ...] = ()
    mistakes: tuple[Mistake, ...] = ()

    @cached_property
    def targets(self) -> dict[str, Parts]:
        """What defines the reference's answer, by case."""
        return {case.name: self.kind.define(case.expected, case.expected) for case in self.cases}

    @cached_property
    def members(self) -> dict[str, list[Case]]:
        """The cases, by group."""
        return {g.name: [case for case in self.cases if case.name in g.cases] for g in self.groups}

    @cached_property
    def visible(self) -> tuple[Case, ...]:
        return tuple(case for case in self.cases if not case.hidden)

    @cached_property
    def hidden(self) -> tuple[Case, ...]:
        return tuple(case for case in self.cases if case.hidden)


@dataclass(frozen=True)
class FrozenAssignment:
    id: str
    settings: Settings
    questions: dict[str, Question]
    kinds_source: str = ""
    imports: str = ""
    """The template's imports, which every submission gets."""
    public_files: tuple[str, ...] = ()
    """The data and helper modules that lie beside the notebook."""
    skipped_cells: tuple[str, ...] = ()
    """Fingerprints of the released figure, check and export cells."""
    closing_lines: tuple[str, ...] = ()
    """The released Markdown from the reflection's heading on."""

    @property
    def points(self) -> float:
        return sum(question.points for question in self.questions.values())

    @property
    def stubs(self) -> dict[str, str]:
        return {name: question.stub for name, question in self.questions.items()}

    def to_json(self) -> bytes:
        entry = decode(encode(self))
        for name, question in self.questions.items():
            entry["questions"][name]["kind"] = kind_to_json(question.kind)
        return encode(entry)

    @classmethod
    def from_json(cls, data: bytes) -> "FrozenAssignment":
        entry = decode(data)
        settings = entry.pop("settings")
        questions = {
            name: _question(question, entry["kinds_source"])
            for name, question in entry.pop("questions").items()
        }
        settings["limits"] = Limits(**settings["limits"])
        return cls(settings=Settings(**_tupled(settings)), questions=questions, **_tupled(entry))


def _tupled(entry: dict[str, Any]) -> dict[str, Any]:
    return {key: tuple(value) if isinstance(value, list) else value for key, value in entry.items()}


def _question(entry: dict[str, Any], kinds_source: str) -> Question:
    entry["kind"] = kind_from_json(entry["kind"], kinds_source)
    entry["cases"] = [Case(**case | {"call": Call(**case["call"])}) for case in entry["cases"]]
    entry["groups"] = [Group(**_tupled(group)) for group in entry["groups"]]
    entry["mistakes"] = [
        Mistake(m["name"], m["hint"], {case: Outcome(**o) for case, o in m["outcomes"].items()})
        for m in entry["mistakes"]
    ]
    return Question(**_tupled(entry))
