"""Sample submissions: the released notebook, filled in with alternatives and mistakes."""

import re
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

import numpy as np

from fitgrade.authoring.course import AuthoredAssignment
from fitgrade.release.bundle.assemble import notebook_bytes
from fitgrade.release.bundle.solution import fill_in, with_writings
from fitgrade.runtime.frozen import FrozenAssignment
from fitgrade.runtime.kinds.concept import Concept


def _some_of(model_answer: str, rng: np.random.Generator) -> str:
    sentences = re.split(r"(?<=\.)\s+", model_answer.partition("\n\n")[0])
    return " ".join(sentence for sentence in sentences if sentence and rng.random() < 0.6)


class Sampler:
    """Makes submissions for one assignment out of the answers in reference/."""

    def __init__(self, authored: AuthoredAssignment, frozen: FrozenAssignment) -> None:
        self._authored, self._frozen = authored, frozen

    @cached_property
    def _template(self) -> Any:
        return self._authored.template.notebook(self._frozen.questions)

    def notebook(self, variants: Mapping[str, str]) -> Any:
        """The notebook with these definitions from reference/, by question. The rest stay stubs."""
        answers = {
            question: self._authored.source.lift(name, question)
            for question, name in variants.items()
        }
        return fill_in(self._authored, self._template, answers)

    def student(self, rng: np.random.Generator) -> Any:
        """A student of random skill. Mistakes that are listed first are made most."""
        skill, variants, guesses = rng.beta(6, 1.6), {}, {}
        for name, question in self._frozen.questions.items():
            right = [self._authored.reference(name), *self._authored.alternatives(name)]
            wrong = self._authored.mistakes(name)
            if rng.random() < skill:
                variants[name] = right[rng.integers(len(right))].name
            elif wrong and rng.random() < 0.9:
                variants[name] = wrong[(rng.geometric(0.35) - 1) % len(wrong)].name
            elif isinstance(question.kind, Concept):
                options = question.kind.options or (0, 1, 2)
                guesses[name] = f"{name} = {options[rng.integers(len(options))]!r}"
        texts = {name: _some_of(q.model_answer, rng) for name, q in self._frozen.written.items()}
        return with_writings(fill_in(self._authored, self.notebook(variants), guesses), texts)

    def planted_copy(self) -> tuple[bytes, bytes]:
        """A notebook of rare answers, and a copy of it with other comments."""
        rarest = {
            name: (self._authored.mistakes(name) or [self._authored.reference(name)])[-1].name
            if place % 3 == 2
            else [self._authored.reference(name), *self._authored.alternatives(name)][-1].name
            for place, name in enumerate(self._frozen.questions)
        }
        original, copied = self.notebook(rarest), self.notebook(rarest)
        for cell in copied.cells:
            if cell.cell_type == "code":
                cell.source = re.sub(
                    r"(?m)^( +)(?=return )", r"\1# All my own work.\n\1", cell.source
                )
        return notebook_bytes(original), notebook_bytes(copied)

    def sample_class(self, size: int, seed: int = 0) -> Iterator[tuple[str, bytes]]:
        """The file name and the notebook of each student in a random class."""
        rng = np.random.default_rng(seed)
        for number in range(1, size + 1):
            yield f"sample-{number:0{len(str(size))}}.ipynb", notebook_bytes(self.student(rng))
