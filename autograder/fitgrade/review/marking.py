"""Mark one written question: identical answers together, by several markers at once."""

import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from fitgrade.classroom.record.decisions import Decision
from fitgrade.classroom.record.overrides import Override, split_overrides
from fitgrade.review.open_folder import OpenFolder, Refusal

_SECONDS_RESERVED = 120


class MarkedMeanwhile(Refusal):
    """Another marker saved a mark for the same answer first."""


@dataclass
class Group:
    """The people who gave one answer."""

    digest: str
    people: list[int] = field(default_factory=list)
    unmarked: list[int] = field(default_factory=list)


class Marking:
    """The marking of one question. Reservations and the undo history are kept only in memory."""

    def __init__(self, folder: OpenFolder, question: str) -> None:
        self._folder, self.question = folder, question
        self._groups: dict[str, Group] = {}
        self._change_token: object = None
        self._reserved: dict[str, tuple[str, float]] = {}
        self._done: dict[str, list[tuple[str, list[Override], float]]] = defaultdict(list)

    def groups(self) -> dict[str, Group]:
        """The answers by digest, in an order that says nothing of whose they are."""
        if self._change_token is not self._folder.change_token:
            groups: dict[str, Group] = {}
            for key, summary in self._folder.publisher.summaries.items():
                if digest := summary.writings.get(self.question):
                    group = groups.setdefault(digest, Group(digest))
                    group.people.append(key)
                    if self._is_unmarked(key):
                        group.unmarked.append(key)
            self._groups, self._change_token = (
                dict(sorted(groups.items())),
                self._folder.change_token,
            )
        return self._groups

    def _is_unmarked(self, key: int) -> bool:
        # A summary may not be written yet, where many people were just marked at once.
        mark, summary = self.latest(key), self._folder.publisher.summaries[key]
        if mark and mark.upload == summary.upload:
            return mark.score is None
        return self.question in summary.pending

    def latest(self, key: int) -> Override | None:
        """A person's last mark on this question."""
        marks = self._folder.standings.overrides.get(key, ())
        return next((mark for mark in reversed(marks) if mark.question == self.question), None)

    def _mark_that_holds(self, key: int) -> Override:
        """A person's mark for the upload that counts. Where there is none, it has no score."""
        upload = self._folder.publisher.summaries[key].upload
        marks = self._folder.standings.overrides[key]
        holding, _ = split_overrides(marks, upload, self._folder.record.grade)
        return holding.get(self.question) or Override(key, self.question, None, "", upload)

    def version(self, group: Group) -> float:
        """When anyone in a group was last marked."""
        return max((mark.at for key in group.people if (mark := self.latest(key))), default=0.0)

    def next_for(self, marker: str, groups: dict[str, Group], after: str) -> Group | None:
        """The next answer to mark. One that another marker has open comes last."""
        now = time.monotonic()
        taken = {d for who, (d, until) in self._reserved.items() if who != marker and until > now}
        waiting = (group for group in groups.values() if group.unmarked)
        return min(waiting, key=lambda g: (g.digest in taken, g.digest <= after), default=None)

    def reserve(self, marker: str, group: Group) -> None:
        """Note that a marker has an answer open."""
        self._reserved[marker] = group.digest, time.monotonic() + _SECONDS_RESERVED

    def mark(
        self,
        marker: str,
        by: str,
        digest: str,
        seen: float,
        items: Sequence[str],
        points: float,
        comment: str,
    ) -> None:
        """Mark a group, unless someone else has since the marker was shown it."""
        if not (group := self.groups().get(digest)):
            raise Refusal("That answer has been replaced by a newer upload.")
        if self.version(group) != seen:
            other = max(filter(None, map(self.latest, group.people)), key=lambda mark: mark.at).by
            raise MarkedMeanwhile(
                f"{other} marked this answer meanwhile, so your mark was not saved. "
                "Theirs is shown."
            )
        summaries = self._folder.publisher.summaries
        people = group.unmarked or group.people
        before = list(map(self._mark_that_holds, people))
        out_of = self._folder.assignment.written[self.question].points
        mark = Override(0, self.question, points, comment, items=list(items), out_of=out_of)
        marks = [replace(mark, person=key, upload=summaries[key].upload) for key in people]
        self._done[marker].append((digest, before, self._folder.add(marks, by)[-1].at))
        group.unmarked, self._change_token = (
            [],
            self._folder.change_token,
        )  # no other group has changed

    def undo(self, marker: str, by: str) -> str:
        """Take a marker's last mark back, and return the digest of its answer."""
        if not self._done[marker]:
            raise Refusal("You have no mark to undo.")
        digest, before, at = self._done[marker].pop()
        group = self.groups().get(digest)
        if not group or self.version(group) != at:
            raise Refusal("That answer has been marked again since, so nothing was undone.")
        now = self._folder.add(before, by)[-1].at
        # An earlier mark of the same answer can be undone in its turn.
        done = self._done[marker]
        if earlier := [place for place, entry in enumerate(done) if entry[0] == digest]:
            done[earlier[-1]] = digest, done[earlier[-1]][1], now
        return digest

    def save_item(self, by: str, id: str, text: str, points: float) -> str:
        """Add a rubric item, or change one for everyone who has it. This returns its id."""
        id = id or str(len(self._folder.standings.decisions.rubric(self.question)) + 1)
        item = Decision("rubric item", question=self.question, subject=id, text=text, points=points)
        self._folder.add([item], by)
        marks = map(self.latest, self._folder.publisher.summaries)
        self._folder.refresh([mark.person for mark in marks if mark and id in mark.items])
        return id
