"""A folder's policy applied to its people: their due times, slip days and excuses."""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from datetime import datetime, timedelta, timezone
from pathlib import Path

from fitgrade import POLICY_FILE
from fitgrade.classroom.record.directory import Directory, UnknownPerson, match_across_assignments
from fitgrade.classroom.record.people import Person
from fitgrade.classroom.record.record import Record
from fitgrade.classroom.record.uploads import KeptUpload, counting_upload
from fitgrade.classroom.record.worksheet import stored_worksheet
from fitgrade.grading.lateness import Lateness, extended, lateness
from fitgrade.grading.policy import Policy, PolicyFile, read_extension, read_policy
from fitgrade.grading.typed_text import decode_text
from fitgrade.runtime.errors import FitgradeError

_GIVE_THE_TIME = "Give the time under `submitted` in the policy."


@dataclass(frozen=True)
class Timing:
    """When an upload came, and what follows from that."""

    submitted: str = ""
    late: str = ""
    lateness: Lateness = field(default_factory=Lateness)
    doubt: str = ""
    """What a person has to settle, where the time is not known."""


def remember_policy(record: Record, path: Path) -> None:
    """Make a policy file the folder's own. Later runs read it again, or else this copy."""
    content = path.read_bytes()
    read_policy(content, str(path))
    record.remember("policy", {"path": str(path.resolve()), "text": decode_text(content)})


def policy_file(record: Record, released: bytes = b"") -> PolicyFile:
    """The policy that a folder was given, or else the one that its zip was released with."""
    if kept := record.setting("policy"):
        if (path := Path(kept["path"])).is_file():
            return read_policy(path.read_bytes(), str(path))
        released = kept["text"].encode()
    return read_policy(released, POLICY_FILE) if released else PolicyFile()


def _policy_for(assignment: str, policies: PolicyFile) -> Policy:
    """An assignment's rules. A term's policy that leaves it out may have mistyped its id."""
    listed = policies.assignments
    has_due_times = any(policy.due != policies.default.due for policy in listed.values())
    if has_due_times and assignment not in listed:
        raise FitgradeError(
            f"The policy lists {', '.join(listed)}, but not {assignment}. Correct the id, or add "
            f"the line `{assignment}:` under `assignments` if it needs no settings of its own."
        )
    return policies.of(assignment)


class ClassRules:
    """A policy whose names have been matched to the people of one record."""

    def __init__(self, record: Record, policies: PolicyFile, others: Iterable[Path]) -> None:
        """`others` are the term's folders, whose slip days count if they were due earlier."""
        policy = _policy_for(record.assignment_id, policies)
        if policy.deducts and not policy.due:
            raise FitgradeError(
                f"The policy has a penalty, but no due time for {record.assignment_id}."
            )
        self.policy, self.unknown = policy, list[str]()
        self.uncounted: list[str] = []
        """The earlier assignments whose slip days are not known here."""
        self._directory, self._worksheet = record.directory, stored_worksheet(record)
        self._extensions = {self._key(who): value for who, value in policy.extensions.items()}
        self._submitted = {self._key(who): value for who, value in policy.submitted.items()}
        self.excused = {self._key(who) for who in policy.excused}
        self._spent: Counter[int] = Counter()
        if policy.slip_days and policy.due:
            by_assignment = _slip_days_spent(record, policy.due, others)
            self._spent = sum(by_assignment.values(), self._spent)
            self.uncounted = [
                id
                for id, other in policies.assignments.items()
                if other.due and other.due < policy.due and id not in by_assignment
            ]

    def _key(self, who: str) -> int | None:
        try:
            return self._directory.find(who).key
        except UnknownPerson:
            self.unknown.append(who)
            return None
        except FitgradeError as problem:
            raise FitgradeError(f"In the policy, {problem}.") from None

    def extension(self, text: str) -> datetime | timedelta:
        """The extension that a reviewer typed. Text that is none raises ValueError."""
        due = self.policy.due
        return read_extension(self.policy.timezone or (due.tzinfo if due else timezone.utc), text)

    def timing(
        self, person: Person, upload: KeptUpload, uploads: Sequence[KeptUpload], granted: str
    ) -> Timing:
        """The timing of the upload that counts. A repaired file keeps that of the platform's.

        `granted` is an extension from the review app, which takes the place of the policy's.
        """
        if not upload.platform:
            upload = counting_upload([kept for kept in uploads if kept.platform]) or upload
        stated = self._submitted.get(person.key)
        submitted = stated.isoformat() if stated else upload.submitted
        if not submitted and upload.platform == "Moodle" and self._worksheet:
            listed = self._worksheet.submitted(person)
            is_stale = any(listed == kept.superseded_time for kept in uploads)
            submitted = "" if is_stale else listed
        policy = self.policy
        extension = self.extension(granted) if granted else self._extensions.get(person.key)
        if not policy.due or person.key in self.excused:
            return Timing(submitted, upload.late)
        due, doubt = extended(policy.due, extension), ""
        if submitted:
            moment = datetime.fromisoformat(submitted)
            moment = moment.replace(tzinfo=moment.tzinfo or policy.timezone or due.tzinfo)
        elif upload.late == "no":
            return Timing("", "no")
        elif upload.late and not extension:
            moment = due + policy.grace + timedelta(minutes=2)
            doubt = "Canvas marks this late, but gives no time, so it counts as only just late."
        else:
            doubt = "The time of this upload is not known, so nothing is deducted."
            if upload.platform == "Moodle":
                doubt += " A fresh grading worksheet, in English, has it."
            return Timing("", upload.late, doubt=f"{doubt} {_GIVE_THE_TIME}" * policy.deducts)
        late = lateness(policy, due, moment, policy.slip_days - self._spent[person.key])
        doubt = f"{doubt} {_GIVE_THE_TIME}" if doubt and policy.deducts else ""
        return Timing(submitted, "yes" if late.days else "no", late, doubt)


def _slip_days_spent(
    record: Record, our_due: datetime, others: Iterable[Path]
) -> dict[str, Counter[int]]:
    """The slip days of a record's people, by assignment. One that is due later counts none."""
    ours = our_due.timestamp(), record.assignment_id
    by_assignment: dict[str, Counter[int]] = {}
    for root in (root for root in others if Record.exists(root) and not root.samefile(record.root)):
        with closing(Record(root)) as other:
            due, id = other.setting("due"), other.assignment_id
            spent = by_assignment.setdefault(id, Counter())
            if due and id != record.assignment_id and (due, id) < ours:
                # The larger of the two, so that a copy of a folder does not count twice.
                spent |= _slip_days_in(other, record.directory)
    return by_assignment


def _slip_days_in(other: Record, directory: Directory) -> Counter[int]:
    spent: Counter[int] = Counter()
    for key, summary in other.summaries().items():
        if not summary.slip_days:
            continue
        found = match_across_assignments(other.directory.people[key], directory)
        if len(found) > 1:
            raise FitgradeError(
                f"Slip days that were used in {other.root} could be those of "
                f"{directory.listed(found)}. Grade both with a --roster that has ids or emails."
            )
        spent.update({person.key: summary.slip_days for person in found})
    return spent
