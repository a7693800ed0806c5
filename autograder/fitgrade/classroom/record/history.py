"""Say why a person's scores have moved."""

import time
from collections.abc import Iterator

from fitgrade.classroom.record.overrides import EXTRA_CREDIT
from fitgrade.classroom.record.standings import ResultInputs
from fitgrade.classroom.record.summaries import Change, Summary
from fitgrade.grading.lateness import LATE_PENALTY


def changes_between(old: Summary, new: Summary, inputs: ResultInputs) -> Iterator[Change]:
    """One change for each score that differs, and one where an excuse was given or taken back."""
    now, key = time.time(), inputs.person.key
    for name in {**old.scores, **new.scores}:
        absent = 0.0 if name in (LATE_PENALTY, EXTRA_CREDIT) else None
        before, after = old.scores.get(name, absent), new.scores.get(name, absent)
        if before != after:
            yield Change(key, name, before, after, *_cause(name, old, new, inputs), now)
    if (old.status == "excused") != (new.status == "excused"):
        why = "Excused by the policy." if new.status == "excused" else "No longer excused."
        yield Change(key, "total", old.total, new.total, why, "", now)


def _cause(name: str, old: Summary, new: Summary, inputs: ResultInputs) -> tuple[str, str]:
    """Why a score moved, and who moved it where a person did."""
    given = [o for o in (*inputs.overrides, *inputs.for_everyone) if o.question == name]
    last = max(given, key=lambda override: override.at, default=None)
    if name == LATE_PENALTY:
        lateness = inputs.timing.lateness
        return lateness.words if lateness.days else "No longer late.", ""
    if last and (name in new.by_hand or name == EXTRA_CREDIT):
        return f"Set by hand. {last.reason}".strip(), last.by
    if last and last.score is None and name in old.by_hand:
        return f"Given back to the grader. {last.reason}".strip(), last.by
    if old.upload == new.upload:
        misses = {(miss.question, miss.signature) for miss in new.misses}
        for named in inputs.named:
            if named.question == name and (name, named.subject) in misses:
                why = f"This wrong answer was priced for all who gave it. {named.text}"
                return why.strip(), named.by
    return _cause_in_grading(name, old, new, inputs), ""


def _cause_in_grading(name: str, old: Summary, new: Summary, inputs: ResultInputs) -> str:
    if new.status == "grader_error":
        return "The grader failed."
    if old.upload != new.upload:
        upload = inputs.upload
        why = f"Another upload counts: {upload.source}." if upload else "The upload was removed."
        return why + " The override is set aside." * (name in old.by_hand)
    if old.status == "grader_error":
        return "Graded."
    return "Graded again, with another zip or other options."
