"""Take scores that were set by hand into the record, from a CSV file or from the command line."""

import hashlib
import time
from pathlib import Path

from fitgrade.classroom.intake.sheets import column_key, number_in, read_sheet
from fitgrade.classroom.record.overrides import EVERYONE, EXTRA_CREDIT, Override
from fitgrade.classroom.record.record import Record
from fitgrade.classroom.record.uploads import counting_upload
from fitgrade.grading.typed_text import composed, folded
from fitgrade.runtime.errors import FitgradeError
from fitgrade.runtime.frozen import FrozenAssignment, Question, WrittenQuestion
from fitgrade.runtime.text import clean_text

_COLUMNS = ("student", "question", "score", "reason")
_CONFLICT = "an earlier line gives this student another score. Keep one"


def give_override(
    record: Record,
    assignment: FrozenAssignment,
    who: str,
    question: str,
    score: str,
    reason: str,
    by: str,
) -> Override:
    """Add an override as it was typed, for the upload that counts now."""
    name = _question(question, assignment)
    key, upload = EVERYONE, None
    if who != "*":
        key = record.directory.find(who).key
        upload = counting_upload(record.uploads(key)[key])
    value, reason = _score(score, assignment.scored.get(name)), clean_text(composed(reason))
    digest, question_now = upload.digest if upload else "", assignment.scored.get(name)
    out_of = question_now.points if question_now else 0.0
    override = Override(key, name, value, reason, digest, by, time.time(), out_of=out_of)
    record.add_override(override)
    return override


def take_overrides(
    record: Record, assignment: FrozenAssignment, path: Path, skip_unknown: bool = False
) -> None:
    """Add the rows of a file that are new. A row that was taken once never applies again."""

    def is_header(cells: list[str], _: list[str]) -> bool:
        return {*_COLUMNS[:3]} <= {*map(column_key, cells)}

    sheet = read_sheet(path, is_header, ",".join(_COLUMNS))
    places, source = [sheet.column(name) for name in _COLUMNS], str(path.resolve())
    given: dict[tuple[int, str], float | None] = {}
    typed: dict[str, object] = {}
    for line, cells in sheet.rows:
        who, question, score, reason = ("" if at is None else cells[at] for at in places)
        # Digests, so that nothing of a person stays when they are removed.
        subject = _digest(folded(who).lstrip("0"), folded(question))
        value = folded(score) if number_in(score) is None else number_in(score)
        content = _digest(value, folded(reason))
        try:
            if typed.setdefault(subject, value) != value:
                raise FitgradeError(_CONFLICT)
            if _was_taken(record, source, subject, content):
                continue
            override = give_override(record, assignment, who, question, score, reason, path.name)
            # One student can be named in two ways, such as by id and by email.
            earlier = given.setdefault((override.person, override.question), override.score)
            if earlier != override.score:
                raise FitgradeError(_CONFLICT)
        except FitgradeError as problem:
            if skip_unknown:
                continue
            raise FitgradeError(f"{path}, line {line}: {problem}.") from None
        record.add_sheet_row(_digest(source), subject, content)


def _was_taken(record: Record, source: str, subject: str, content: str) -> bool:
    """Whether a row is unchanged in its own file or, for a new file, came in any other."""
    rows = record.sheet_rows(subject)
    from_there = [found for where, found in rows if where == _digest(source)]
    return from_there[-1] == content if from_there else any(found == content for _, found in rows)


def _digest(*values: object) -> str:
    return hashlib.sha256(ascii(values).encode()).hexdigest()[:24]


def _question(typed: str, assignment: FrozenAssignment) -> str:
    names = {folded(name): name for name in (EXTRA_CREDIT, *assignment.scored)}
    if name := names.get(folded(typed)) or names.get(folded(typed).replace("_", " ")):
        return name
    raise FitgradeError(
        f"no question {typed!r}. There are: {', '.join(assignment.scored)}, {EXTRA_CREDIT}"
    )


def _score(typed: str, question: Question | WrittenQuestion | None) -> float | None:
    if folded(typed) == "auto":
        return None
    if folded(typed) == "full" and question:
        return question.points
    if (score := number_in(typed)) is None:
        raise FitgradeError(f"the score {typed!r} is not a number")
    if question and not 0 <= score <= question.points:
        raise FitgradeError(
            f"the score {typed} is not between 0 and the question's {question.points:g}"
        )
    if score < 0:
        raise FitgradeError(f"the extra credit {typed} is less than 0")
    return score
