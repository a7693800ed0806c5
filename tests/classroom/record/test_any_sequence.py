"""Any sequence of runs and kills loses no person, upload or override, and mixes up no mark.

Each upload earns a score of its own, so a row shows whose upload counts. Grading is the real
thing, in one sandbox. A kill is a forked run that exits hard at its n-th write to the disk.
"""

import itertools
import os
import re
from collections import defaultdict
from contextlib import closing
from functools import cache
from pathlib import Path
from unittest import mock

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)
from support import read_csv

from fitgrade.classroom.record import database
from fitgrade.classroom.record.record import Record
from fitgrade.classroom.run.class_run import Arrivals, Ungraded, take_in
from fitgrade.classroom.run.folder import keep_zip, locked_record, open_publisher
from fitgrade.grading.autograder import open_zip
from fitgrade.grading.marking import grade_upload
from fitgrade.runtime.execution.local_worker import write_files
from fitgrade.sandbox.sandbox import Sandbox

NAMES = {101: "smithjohn", 777: "smithjohn", 102: "lee", 103: "team_2"}
USERS = st.sampled_from(list(NAMES))


def dies_at(count):
    """Patches that end the process at a later statement or rename, as `kill -9` would."""
    steps, connect, replace = itertools.count(1), database.connect, Path.replace

    def step(*_):
        if next(steps) == count:
            os._exit(9)

    def traced(state):
        db = connect(state)
        db.set_trace_callback(step)
        return db

    mock.patch.object(database, "connect", traced).start()
    mock.patch.object(Path, "replace", lambda *paths: step() or replace(*paths)).start()


def test_any_sequence(desk):
    content = desk.zip.read_bytes()
    autograder, terms = open_zip(content, ""), itertools.count()

    @cache
    def graded(notebook):
        return grade_upload(autograder, sandbox.slots[0], {"hw.ipynb": notebook})

    class Term(RuleBasedStateMachine):
        def __init__(self):
            super().__init__()
            self.root = desk.root / str(next(terms))
            self.root.mkdir()
            self.out, self.numbers, self.version = self.root / "out", itertools.count(9000), 0
            self.exports = []  # each as its path, and its attachment number by user
            self.kept = defaultdict(set)
            self.newest, self.by_hand, self.overrides = {}, {}, {}
            self.sheets, self.kill_at = [], 0

        def notebook(self, number):
            """Right in `rows` for even numbers. The number is in the code of `centre`."""
            text = desk.work(centre=f"x + {number}", rows=3 - number % 2)
            graded(text.encode())  # before any fork
            return text

        def counting(self, user):
            return self.by_hand.get(user) or self.newest[user]

        def run(self, **arrivals):
            if self.kill_at:
                if not (child := os.fork()):
                    try:
                        dies_at(self.kill_at)
                        self.run_whole(Arrivals(**arrivals))
                    finally:
                        os._exit(0)
                os.waitpid(child, 0)
                self.kill_at = 0
            self.run_whole(Arrivals(**arrivals))

        def run_whole(self, arrivals):
            with locked_record(self.out, "spread") as record:
                with record.transaction():
                    take_in(record, autograder.assignment, arrivals, desk.zip)
                    keep_zip(record, content, str(self.version))
                    publisher = open_publisher(record, autograder)
                    ungraded = Ungraded(publisher)
                for upload in ungraded.uploads.values():
                    (notebook,) = record.files.read(upload.digest).values()
                    ungraded.keep(upload, graded(notebook))
                publisher.finish()

        @rule(users=st.sets(USERS, min_size=2))
        def download(self, users):
            """Students hand in, and an export is saved, which may be graded much later."""
            folder = self.root / f"export{len(self.exports)}"
            numbers = {user: next(self.numbers) for user in sorted(users)}
            write_files(
                folder,
                {
                    f"{NAMES[u]}_{u}_{n}_hw.ipynb": self.notebook(n).encode()
                    for u, n in numbers.items()
                },
            )
            self.exports.append((folder, numbers))

        @precondition(lambda self: self.exports)
        @rule(data=st.data())
        def grade_exports(self, data):
            chosen = data.draw(st.lists(st.sampled_from(self.exports), min_size=1, max_size=3))
            self.run(paths=[folder for folder, _ in chosen])
            for user, number in (pair for _, numbers in chosen for pair in numbers.items()):
                self.kept[user].add(number)
                self.newest[user] = max(number, self.newest.get(user, 0))

        @rule(order=st.permutations("AB"))
        def grade_two_wangs(self, order):
            for user, number in (("A", 10), ("B", 11)):
                write_files(self.root / user, {"wang.ipynb": self.notebook(number).encode()})
                self.kept[user], self.newest[user] = self.kept[user] | {number}, number
            self.run(paths=[self.root / folder for folder in order])

        def someone(self, data):
            user = data.draw(st.sampled_from(sorted(self.newest, key=str)))
            return user, str(user) if user in NAMES else f"wang ({user})"

        @precondition(lambda self: self.newest)
        @rule(data=st.data())
        def late_file(self, data):
            (user, who), number = self.someone(data), next(self.numbers)
            (path := self.root / "spread-submission.ipynb").write_text(self.notebook(number))
            self.run(paths=[path], student=who)
            self.kept[user].add(number)
            self.by_hand[user] = number

        @precondition(lambda self: self.newest)
        @rule(data=st.data(), score=st.integers(1, 4))
        def override(self, data, score):
            (user, who), number = self.someone(data), next(self.numbers)
            self.sheets.append(self.root / f"{number}.csv")
            self.sheets[-1].write_text(
                f"student,question,score,reason\n{who},centre,{score},r{number}"
            )
            self.run(overrides=self.sheets[-1:])
            self.overrides[user, self.counting(user)] = score, f"r{number}"

        @precondition(lambda self: self.sheets)
        @rule(data=st.data())
        def old_overrides_again(self, data):
            self.run(overrides=[data.draw(st.sampled_from(self.sheets))])

        @precondition(lambda self: self.newest)
        @rule()
        def new_zip(self):
            self.version += 1
            self.run()

        @rule(step=st.integers(1, 90))
        def kill_the_next_run(self, step):
            self.kill_at = step

        @precondition(lambda self: self.newest)
        @invariant()
        def everyone_has_their_own(self):
            rows = {
                int(row["id"]) if row["id"] else row["student"][-2]: row
                for row in read_csv(self.out / "grades.csv")
            }
            assert rows.keys() == self.newest.keys()
            assert len(list(self.out.glob("feedback/*"))) == len(rows)
            with closing(Record(self.out)) as record:
                for user, row in rows.items():
                    number, key = self.counting(user), record.directory.find(row["student"]).key
                    score, reason = self.overrides.get((user, number), (0, ""))
                    assert float(row["total"]) == score + (number % 2 == 0)
                    page = (self.out / f"feedback/{row['student']}.html").read_text()
                    assert f"x + {number}" in page and reason in page
                    files = (record.files.read(kept.digest) for kept in record.uploads()[key])
                    assert {
                        int(re.search(rb"x \+ (\d+)", *f.values())[1]) for f in files
                    } == self.kept[user]
                    reasons = {override.reason for override in record.overrides()[key]}
                    assert reasons >= {r for (u, _), (_, r) in self.overrides.items() if u == user}

    with Sandbox(1, [], confined=True) as sandbox:
        autograder.prepare(sandbox)
        options = settings(
            derandomize=True, deadline=None, database=None, max_examples=30, stateful_step_count=20
        )
        run_state_machine_as_test(Term, settings=options)
