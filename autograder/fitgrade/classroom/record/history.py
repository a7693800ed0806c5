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
        before, after = (
            0.0
            if name in (LATE_PENALTY, EXTRA_CREDIT) and name not in s.scores
            else s.scores.get(name)
            for s in (old, new)
        )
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
        return (
            inputs.timing.lateness.words if inputs.timing.lateness.days else "No longer late.",
            "",
        )
    if last and (name in new.by_hand or name == EXTRA_CREDIT):
        return f"Set by hand. {last.reason}".strip(), last.by
    if last and last.score is None and name in old.by_hand:
        return f"Given back to the grader. {last.reason}".strip(), last.by
    miss = next((miss for miss in new.misses if miss.question == name), None)
    for named in inputs.named if miss and old.upload == new.upload else ():
        if miss and (named.question, named.subject) == (name, miss.signature):
            return (
                f"This wrong answer was priced for all who gave it. {named.text}".strip(),
                named.by,
            )
    if new.status == "grader_error":
        return "The grader failed.", ""
    if old.upload != new.upload:
        why = (
            f"Another upload counts: {inputs.upload.source}."
            if inputs.upload
            else "The upload was removed."
        )
        return why + " The override is set aside." * (name in old.by_hand), ""
    return (
        "Graded again, with another zip or other options."
        if old.status != "grader_error"
        else "Graded.",
        "",
    )
