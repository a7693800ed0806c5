"""The written answers of a notebook, for an assignment."""

import re

from fitgrade.runtime.frozen import REFLECTION, FrozenAssignment
from fitgrade.runtime.source.notebooks import Notebook
from fitgrade.runtime.source.written import Writing, find_writings


def writings_in(notebook: Notebook, assignment: FrozenAssignment) -> dict[str, Writing]:
    """What a student wrote for each question that a person marks."""
    if not assignment.written:
        return {}
    names = "|".join(assignment.questions)
    other_code = re.compile(rf"^(?:grader\.|(?:def |class )?(?:{names})\b *[(:=])", re.MULTILINE)
    places = {name: (question.start, question.end) for name, question in assignment.written.items()}
    return find_writings(
        notebook.saved_cells,
        assignment.prose,
        places,
        other_code,
        assignment.released_cells,
        REFLECTION,
    )
