"""An assignment as frozen at release: cases, tolerances and mistakes as data, and no solution."""

from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any, Literal

from fitgrade.runtime.kinds.base import Kind
from fitgrade.runtime.kinds.defining import defining_parts
from fitgrade.runtime.kinds.registry import kind_from_json, kind_to_json
from fitgrade.runtime.loader import Loader
from fitgrade.runtime.serialization import decode, encode
from fitgrade.runtime.values.leaves import leaves_of
from fitgrade.runtime.values.model import Parts, Value

CASES_FILE = "tests/cases.json"
REFLECTION = "reflection"


@dataclass(frozen=True)
class Limits:
    """The time and memory that a submission gets.

    Args:
        seconds: CPU or sleeping time for one question, or for one top-level statement.
        deadline: CPU or sleeping time for the whole submission, in seconds.
        memory_mb: Memory beyond what the interpreter holds with its libraries loaded.

    Example:
        Assignment("Sampling", limits=Limits(seconds=30))
    """

    seconds: float = 10
    deadline: float = 240
    memory_mb: int = 400


@dataclass(frozen=True)
class Settings:
    """What an author set for a whole assignment. docs/authoring.md explains each setting."""

    title: str
    libraries: tuple[str, ...]
    limits: Limits
    visible_results: str
    hidden_results: str
    daily_submissions: int | None
    partial_credit: bool = False


@dataclass(frozen=True)
class Call:
    """All that a worker learns of a case."""

    script: str
    inputs: dict[str, Any]
    twice: bool = False
    is_redrawn: bool = False
    """Whether the notebook is first run again on the redrawn data files."""


@dataclass(frozen=True, eq=False)
class Case:
    """One call of an answer, with what the reference gave for it."""

    name: str
    hidden: bool
    call: Call
    expected: Parts
    tolerances: dict[str, float]
    """The largest absolute error of each defining part."""
    weight: float = 1.0
    rescales: str = ""
    """The case whose inputs this one has in other units, if any."""
    kind_lines: tuple[str, ...] | None = None
    """The lines of its script that the kind applies to, unless it takes all the parts at once."""
    judge_inputs: dict[str, Any] = field(default_factory=dict)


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
    """`fails` where rounding decides the output, and `anything` where it decides the verdict."""
    message: str = ""
    parts: Parts = field(default_factory=dict)


@dataclass(frozen=True)
class Mistake:
    """A wrong answer, the author's or a derived one, with its outcome on the cases it fails."""

    name: str
    hint: str
    outcomes: dict[str, Outcome]
    worth: float | None = None
    """The share of the points that it earns. Without one, its cases decide."""


@dataclass(frozen=True)
class Question:
    """One question with its cases, their groups and its named mistakes."""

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
    extra_credit: bool = False
    builds_on: tuple[str, ...] = ()
    """The earlier questions whose errors this one may carry forward."""
    option_words: dict[str, str] = field(default_factory=dict)
    """What the notebook says for each option of a choice."""
    judge: Any = None
    """The author's packed function that tells right answers. Students' copies lack it."""

    @cached_property
    def definitions(self) -> dict[str, Parts]:
        """What defines the reference's answer, by case."""
        return {
            case.name: defining_parts(self.kind, case.expected, case.expected, case.kind_lines)
            for case in self.cases
        }

    @cached_property
    def targets(self) -> dict[str, Parts]:
        """The same, taken apart into the arrays and texts that are compared."""
        return {name: leaves_of(parts, parts) for name, parts in self.definitions.items()}

    @cached_property
    def members(self) -> dict[str, list[Case]]:
        """The cases, by group."""
        return {g.name: [case for case in self.cases if case.name in g.cases] for g in self.groups}

    @cached_property
    def visible(self) -> tuple[Case, ...]:
        """The cases that students can run."""
        return tuple(case for case in self.cases if not case.hidden)

    @cached_property
    def hidden(self) -> tuple[Case, ...]:
        """The cases that only graders run."""
        return tuple(case for case in self.cases if case.hidden)


@dataclass(frozen=True)
class WrittenQuestion:
    """A question that a person marks."""

    name: str
    points: float
    start: int = 0
    end: int = 0
    """Its prompt is `prose[start:end]` of its assignment, and the answer follows that."""
    model_answer: str = ""
    extra_credit: bool = False


@dataclass(frozen=True)
class OtterTests:
    """The tests of a zip that Otter made, and its settings that bear on a score."""

    files: dict[str, str]
    """The source of each test file by its stem, in the order of the questions."""
    seed: int | None = None
    seed_variable: str | None = None
    assignment_name: str | None = None
    points_possible: float | None = None
    score_threshold: float | None = None
    version: int = 7
    """The major version of Otter whose rules apply."""


@dataclass(frozen=True)
class FrozenAssignment:
    """All that checking and grading need to know of an assignment.

    The field names of this class, and of those inside it, are the format of `tests/cases.json`.
    """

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
    written: dict[str, WrittenQuestion] = field(default_factory=dict)
    prose: tuple[str, ...] = ()
    """The released lines of Markdown, among which written answers are found."""
    released_cells: tuple[str, ...] = ()
    """Fingerprints of all the released code cells."""
    reply_limit: tuple[int, ...] = ()
    """The fields of the `ReplyLimit` that the reference's answers need."""
    redrawn_files: dict[str, str] = field(default_factory=dict)
    """Other data for hidden cases, in base64, by path."""
    release: str = ""
    """A digest of what students were given, which tells one version of it from another."""
    otter: OtterTests | None = None
    """Where the zip is Otter's, the tests that stand in for the cases' calls."""
    public_digests: dict[str, str] = field(default_factory=dict)
    public_modules: dict[str, str] = field(default_factory=dict)
    """The released Python files' text, which export needs where a student has edited one."""

    @property
    def points(self) -> float:
        """The points possible, which leave out the questions for extra credit."""
        possible = sum(q.points for q in self.scored.values() if not q.extra_credit)
        if self.otter and self.otter.points_possible is not None:
            return (
                possible
                + self.otter.points_possible
                - sum(q.points for q in self.questions.values())
            )
        return possible

    @cached_property
    def scored(self) -> dict[str, Question | WrittenQuestion]:
        """The questions with a column in the gradebook: a written one needs points for that."""
        return {**self.questions, **{name: q for name, q in self.written.items() if q.points}}

    @property
    def stubs(self) -> dict[str, str]:
        """The source of each question's stub."""
        return {name: question.stub for name, question in self.questions.items()}

    def to_json(self) -> bytes:
        """The content of `tests/cases.json`."""
        entry = decode(encode(self))
        for name, question in self.questions.items():
            entry["questions"][name]["kind"] = kind_to_json(question.kind)
        return encode(entry)

    @classmethod
    def from_json(cls, data: bytes) -> "FrozenAssignment":
        """The assignment that `to_json` stored."""
        entry = decode(data)
        if lines := entry.pop("closing_lines", None):  # format 1, from the reflection's heading on
            reflection = {"name": REFLECTION, "points": 0, "end": len(lines)}
            entry |= {"prose": lines, "written": {REFLECTION: reflection}}
        read_kind = partial(kind_from_json, author_source=entry["kinds_source"])
        return Loader({Kind: read_kind, Value: lambda value: value}).load(cls, entry)
