"""The text that takes the place of a notebook template's placeholders."""

from collections.abc import Collection

from fitgrade.authoring.assignment import WrittenSpec
from fitgrade.runtime.frozen import Limits, Question


def limits_in_words(limits: Limits) -> str:
    """The text for `{{ limits }}`."""
    return (
        f"The grader gives {limits.seconds:g} seconds to all the cases of a question together, as "
        f"much to any one statement, and {limits.deadline:g} seconds and {limits.memory_mb} MB of "
        "memory to the whole notebook. Code cannot start processes or use the network. It has "
        "the released files as they were released, and those of your own that the last cell zips."
    )


def points_of(question: Question | WrittenSpec) -> str:
    """The text for `{{ points NAME }}`."""
    if not question.points:
        return "**For practice:** no points."
    extra = " of extra credit" * question.extra_credit
    total = f"**{question.points:g} point{'' if question.points == 1 else 's'}{extra}**"
    if isinstance(question, WrittenSpec):
        return f"{total} (marked by a person)."
    if question.kind.checks_form_only:
        return f"{total} (hidden: the check tests only the form of your answer)."
    visible = question.points - question.hidden_points
    return f"{total} ({visible:g} visible, {question.hidden_points:g} hidden)."


def points_table(questions: Collection[Question], written: Collection[WrittenSpec]) -> str:
    """The Markdown table for `{{ points }}`."""
    rows = [(f"`{q.name}`", q.points, q.hidden_points) for q in questions if not q.extra_credit]
    rows += [(f"`{q.name}` (written)", q.points, q.points) for q in written if not q.extra_credit]
    rows.append(("**Total**", sum(row[1] for row in rows), sum(row[2] for row in rows)))
    rows += [
        (f"`{q.name}` (extra credit)", q.points, q.hidden_points)
        for q in questions
        if q.extra_credit
    ]
    rows += [(f"`{q.name}` (extra credit)", q.points, q.points) for q in written if q.extra_credit]
    lines = [
        f"| {name} | {total - hidden:g} | {hidden:g} | {total:g} |" for name, total, hidden in rows
    ]
    return "\n".join(["| Question | Visible | Hidden | Points |", "|:--|--:|--:|--:|", *lines])
