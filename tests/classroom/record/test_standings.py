"""From one person's stored grade and the overrides to their result."""

from contextlib import closing
from dataclasses import replace

import pytest

from fitgrade.classroom.record.overrides import EVERYONE, EXTRA_CREDIT, Override
from fitgrade.classroom.record.people import Person
from fitgrade.classroom.record.record import Record
from fitgrade.classroom.record.rules import ClassRules
from fitgrade.classroom.record.standings import Standings
from fitgrade.classroom.record.uploads import KeptUpload
from fitgrade.grading.autograder import open_zip
from fitgrade.grading.grade import Grade, WrittenAnswer
from fitgrade.grading.policy import PolicyFile
from fitgrade.runtime.frozen import WrittenQuestion

pytestmark = pytest.mark.quick
ADA = 1
WITH_AN_ESSAY = Grade("graded", [], written={"essay": WrittenAnswer("Because.")})
GRADER_ERROR = Grade("grader_error", ["The disk is full."], needs_a_person=True)
UNREADABLE = Grade("unreadable", ["It is a PDF."], needs_a_person=True)


@pytest.fixture
def assignment(desk):
    """Only `rows`, for 1 point, and a written question for 3."""
    spread = open_zip(desk.zip.read_bytes(), "").assignment
    return replace(
        spread,
        questions={"rows": spread.questions["rows"]},
        written={"essay": WrittenQuestion("essay", 3, 0, 0)},
    )


@pytest.fixture
def result(assignment, tmp_path):
    """Ada's summary, from her grade and overrides as (person, question, score, [out of])."""

    def result(grade, *overrides):
        with closing(Record(tmp_path, assignment.id)) as record:
            ada = record.save(Person("ada"))
            record.add_upload(ada, KeptUpload("upload", "hand", "ada.ipynb"))
            record.add_grade("upload", "", grade)
            for person, question, score, *out_of in overrides:
                given = Override(person, question, score, "", "upload", out_of=sum(out_of))
                record.add_override(given)
            standings = Standings(record, assignment, ClassRules(record, PolicyFile(), []))
            return standings.standing(standings.inputs_of(ada)).summary

    return result


@pytest.mark.parametrize(
    ("overrides", "total"),
    [
        ([(EVERYONE, "essay", 1)], None),
        ([(EVERYONE, "essay", 1), (ADA, "essay", 0)], 1),
        ([(EVERYONE, "essay", 1), (ADA, "essay", 2)], 2),
        ([(EVERYONE, "essay", 3)], 3),
    ],
)
def test_a_minimum_for_everyone_does_not_stand_in_for_a_mark(overrides, total, result):
    summary = result(WITH_AN_ESSAY, *overrides)
    assert (summary.total, bool(summary.pending)) == (total, total is None)


@pytest.mark.parametrize(
    ("overrides", "total"),
    [([(ADA, "rows", 1)], None), ([(ADA, "rows", 1), (ADA, "essay", 2)], 3)],
)
def test_after_a_grader_error_written_answers_need_an_override_too(overrides, total, result):
    assert result(GRADER_ERROR, *overrides).total == total


@pytest.mark.parametrize(
    ("question", "given", "score"),
    [("essay", -1, 0), ("essay", 5, 3), ("essay", 0.1 + 0.2, 0.3), ("rows", 4, 1)],
)
def test_a_score_by_hand_stays_within_the_questions_points(question, given, score, result):
    """A marker can type a deduction alone, and a corrected zip can lower a question's points."""
    assert result(WITH_AN_ESSAY, (ADA, question, given)).scores[question] == score


@pytest.mark.parametrize(
    ("overrides", "flags"),
    [
        ([(ADA, "rows", 1)], ()),
        ([(ADA, "rows", 1), (ADA, "rows", None)], ("It is a PDF.",)),
        ([(ADA, EXTRA_CREDIT, 1)], ("It is a PDF.",)),
        ([(EVERYONE, "rows", 1)], ("It is a PDF.",)),
    ],
)
def test_only_a_score_that_holds_for_the_upload_settles_its_flag(overrides, flags, result):
    assert result(UNREADABLE, *overrides).flags == flags


@pytest.mark.parametrize(
    ("override", "score"),
    [((ADA, "essay", 3, 6), 1.5), ((EVERYONE, "essay", 2, 2), 3), ((ADA, "essay", 2, 3), 2)],
)
def test_a_score_by_hand_keeps_its_share_when_the_points_change(override, score, result):
    assert result(WITH_AN_ESSAY, override).scores["essay"] == score
