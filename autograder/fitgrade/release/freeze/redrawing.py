"""The assignment on its redrawn data, for the hidden cases that rerun a notebook."""

from dataclasses import dataclass
from pathlib import Path

from fitgrade.authoring.course import AuthoredAssignment, Course
from fitgrade.authoring.data_files import beside, redrawn
from fitgrade.authoring.variants import Variant
from fitgrade.release.freeze.calls import generator


@dataclass(frozen=True)
class Redrawn:
    """Other data files, and the author's answers as they come out on those."""

    files: dict[str, bytes]
    authored: AuthoredAssignment

    @classmethod
    def of(cls, authored: AuthoredAssignment, seed: int) -> "Redrawn":
        """Redraw what the assignment asks for, which may be nothing."""
        files = {}
        for file, (draw, where) in authored.assignment.redraws.items():
            with beside(authored.template.files), authored.course.blaming_the_author(where):
                files[file] = redrawn(Path(file), draw, generator(seed, authored.id, file))
        return cls(
            files, Course(authored.course.root).load(authored.id, files) if files else authored
        )

    def twin(self, variant: Variant) -> Variant:
        """The same answer from reference/, with the redrawn data behind it."""
        twins = (other for other in self.authored.variants if other.name == variant.name)
        return next(twins, None) or self.authored.reference(variant.name)
