"""What a diagnosis consists of."""

from dataclasses import dataclass

from fitgrade.runtime.frozen import Mistake


@dataclass(frozen=True)
class Diagnosis:
    """One mistake that was found in an answer."""

    name: str
    hint: str
    """Fixed words, which are true of everyone who has this mistake."""
    worth: float | None = None
    """The share of the points that an answer with only this mistake earns, if it has a price."""
    detail: str = ""
    """Words with this student's own numbers."""

    @classmethod
    def of(cls, mistake: Mistake) -> "Diagnosis":
        """The diagnosis of a frozen mistake."""
        return cls(mistake.name, mistake.hint, mistake.worth)


@dataclass(frozen=True)
class Findings:
    """All the mistakes that were found in an answer, the likeliest cause first."""

    diagnoses: tuple[Diagnosis, ...] = ()
    accounted_for: frozenset[str] = frozenset()
    """The cases that the answer passes, or fails just as these mistakes would."""
    in_part: frozenset[str] = frozenset()
    """The cases that show these mistakes in some parts, and are wrong in others too."""

    @property
    def name(self) -> str:
        """The name of the first mistake, or nothing."""
        return self.diagnoses[0].name if self.diagnoses else ""

    def hint(self, with_details: bool = True) -> str:
        """The hints of all the mistakes, as one text."""
        hints = (f"{d.detail * with_details} {d.hint}".strip() for d in self.diagnoses)
        return " Also: ".join(hints)
