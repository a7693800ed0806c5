"""Compare a grade with what the student's notebook promised, so that a person sees any gap."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from fitgrade.runtime.feedback.content import Feedback
from fitgrade.runtime.feedback.promise import PROMISE_FILE, Promise, versions_here
from fitgrade.runtime.frozen import FrozenAssignment
from fitgrade.runtime.loader import Loader
from fitgrade.runtime.source.notebooks import Notebook
from fitgrade.runtime.text import file_digest

_read_promise = Loader().reader(Promise)
_MAX_PROMISE_BYTES = 100_000


def find_promise(notebook: Notebook, content: bytes, beside: Mapping[str, bytes]) -> Promise:
    """The results that a student saw: from the export of this file, or else its saved outputs."""
    with suppress(AttributeError, KeyError, RecursionError, TypeError, ValueError):
        recorded: Promise = _read_promise(json.loads(beside[PROMISE_FILE][:_MAX_PROMISE_BYTES]))
        if recorded.notebook == file_digest(content):
            return recorded
    return Promise.of_outputs(notebook)


def broken_promise(promise: Promise, visible: Sequence[Feedback]) -> Iterator[str]:
    """A note with the cause, where the visible results are worse than the student saw."""
    if worse := [feedback for feedback in visible if not promise.is_kept_by(feedback)]:
        names = ", ".join(f"`{feedback.question}`" for feedback in worse)
        cause = worse[0].example.message if worse[0].example else ""
        seen_by = "the final check" if promise.notebook else "the notebook's saved outputs"
        theirs = f"The notebook ran on {promise.versions[:60]}. " * bool(promise.versions)
        yield (
            f"The grader passes fewer visible checks of {names} than {seen_by} showed, so this "
            f"submission is marked for an instructor to look at. The cause: {cause.rstrip('.')}. "
            f"{theirs}The grader has {versions_here()}."
        )


def other_release(promise: Promise, assignment: FrozenAssignment) -> Iterator[str]:
    """A note, where the student's files are of another version than the grader's."""
    if promise.release and assignment.release and promise.release != assignment.release:
        yield (
            f"This work was started from an older release of the assignment, or another course's "
            f"(version {promise.release[:12]}). It was graded with version {assignment.release}."
        )
