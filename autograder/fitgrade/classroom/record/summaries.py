"""What the class's tables and report need of each person's result, and how a score changed."""

from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Miss:
    """A question on which someone failed a case."""

    question: str
    failed: tuple[str, ...]
    mistakes: tuple[str, ...] = ()
    signature: str = ""


@dataclass(frozen=True, slots=True)
class Summary:
    """One person's result in brief. It is derived from the rest of the record."""

    status: str
    scores: dict[str, float | None]
    """The score of each question, and then the points of each adjustment, by name."""
    total: float | None
    upload: str = ""
    file: str = ""
    source: str = ""
    """The path of the upload, where a person should look at it."""
    late: str = ""
    submitted: str = ""
    days_late: int = 0
    slip_days: int = 0
    notes: tuple[str, ...] = ()
    flags: tuple[str, ...] = ()
    """Why a person should look at this."""
    by_hand: tuple[str, ...] = ()
    """The questions whose scores were set by hand."""
    misses: tuple[Miss, ...] = ()
    has_reflection: bool = False
    pending: tuple[str, ...] = ()
    """The written answers that have no mark yet. With any, there is no total."""
    writings: dict[str, str] = field(default_factory=dict)
    """The digest of each written answer that has points."""
    inputs: str = ""
    """A digest of all that it was derived from. Where that differs, it is out of date."""

    @property
    def shown_status(self) -> str:
        """The status as instructors read it."""
        return "pending" if self.pending and self.status == "graded" else self.status


@dataclass(frozen=True, slots=True)
class Change:
    """One move of one score."""

    person: int
    question: str
    before: float | None
    after: float | None
    why: str
    by: str
    at: float
