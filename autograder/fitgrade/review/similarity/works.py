"""Gather what is compared: a class, the model solution, and the classes of earlier terms."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from markupsafe import Markup

from fitgrade.classroom.record.record import Record
from fitgrade.grading.autograder import Autograder
from fitgrade.review.similarity.lines import Line, code_lines, sentences
from fitgrade.review.similarity.pairs import Pair, similar_pairs
from fitgrade.runtime.errors import Unreadable
from fitgrade.runtime.frozen import FrozenAssignment
from fitgrade.runtime.notebook.live import statements_of
from fitgrade.runtime.source.definitions import Scope
from fitgrade.runtime.source.notebooks import read_notebook


@dataclass(frozen=True)
class Author:
    """Whose work it is, and its answers as text."""

    label: str
    answers: dict[str, str]
    key: int = 0
    """The person in this class, or 0 for work from elsewhere."""


class SimilarWork:
    """The similar pairs of one assignment, of which at least one side is in the class."""

    def __init__(self, root: Path, autograder: Autograder, earlier: Sequence[Path]) -> None:
        self._assignment = assignment = autograder.assignment
        given = (line for stub in assignment.stubs.values() for line in code_lines(stub))
        self._template = {line.form for line in (*given, *sentences("\n".join(assignment.prose)))}
        self.authors = [*_authors(root, assignment.id), _model(root, autograder)]
        for folder in earlier:
            found = _authors(folder, assignment.id)
            self.authors += [Author(f"{a.label} ({folder})", a.answers) for a in found]
        works = [{q: self._forms(q, text) for q, text in a.answers.items()} for a in self.authors]
        self.pairs = [pair for pair in similar_pairs(works) if self.authors[pair.first].key]

    def _lines(self, question: str, text: str) -> list[Line]:
        lines = _lines_of(text, question in self._assignment.written)
        return [line for line in lines if line.form not in self._template]

    def _forms(self, question: str, text: str) -> frozenset[str]:
        return frozenset(line.form for line in self._lines(question, text))

    def side_by_side(self, pair: Pair) -> Iterator[tuple[str, list[Markup]]]:
        """Each question in which a pair is alike, with both texts and their shared parts marked."""
        for question in pair.questions:
            texts = [self.authors[place].answers[question] for place in (pair.first, pair.second)]
            shared = self._forms(question, texts[0]) & self._forms(question, texts[1])
            sides = [
                _marked(text, [line for line in self._lines(question, text) if line.form in shared])
                for text in texts
            ]
            yield question, sides


@lru_cache(maxsize=4096)
def _lines_of(text: str, is_prose: bool) -> list[Line]:
    return list((sentences if is_prose else code_lines)(text))


def _marked(text: str, lines: Sequence[Line]) -> Markup:
    html, at = Markup(), 0
    for line in lines:
        html += Markup("{}<mark>{}</mark>").format(
            text[at : line.start], text[line.start : line.end]
        )
        at = line.end
    return html + text[at:]


def _authors(root: Path, assignment: str) -> Iterator[Author]:
    """Each upload that counts, once: the members of a group share theirs."""
    with closing(Record(root)) as record:
        summaries, uploads = record.summaries(), record.uploads()
        seen = set()
        for person in record.directory.labelled() if record.assignment_id == assignment else ():
            digest = summaries[person.key].upload if person.key in summaries else ""
            source = next((u.source for u in uploads[person.key] if u.digest == digest), "")
            if (digest, source) not in seen and (grade := record.grade(digest)):
                seen.add((digest, source))
                answers = {name: result.code for name, result in grade.questions.items()}
                answers |= {name: answer.text for name, answer in grade.written.items()}
                yield Author(person.student, answers, person.key)


def _model(root: Path, autograder: Autograder) -> Author:
    """The solution that lay beside the zip or, failing that, the model code that the zip holds."""
    assignment, answers = autograder.assignment, dict(autograder.model_answers)
    with closing(Record(root)) as record, suppress(OSError, Unreadable):
        answers |= _answers_in(Path(record.setting("solution", "")).read_bytes(), assignment)
    ordered = {name: answers[name] for name in assignment.questions if name in answers}
    return Author(
        "The model solution", ordered | {n: q.model_answer for n, q in assignment.written.items()}
    )


def _answers_in(notebook: bytes, assignment: FrozenAssignment) -> Mapping[str, str]:
    cells = {cell.number: cell.source for cell in read_notebook(notebook).cells}
    scope = Scope(found for n, source in cells.items() for found in statements_of(source, n))
    return {name: cells[scope.cells[name]] for name in assignment.questions if name in scope.cells}
