"""Files of overrides, as spreadsheets save them."""

from contextlib import closing

import pytest

from fitgrade.classroom.intake.override_sheets import take_overrides
from fitgrade.classroom.record.people import Person
from fitgrade.classroom.record.record import Record
from fitgrade.runtime.errors import FitgradeError

pytestmark = pytest.mark.quick


HEADER = "student,question,score,reason\n"
PLAIN = HEADER + "Zoë Sample,ridge,2.5,Très bien\n"
PEOPLE = [
    ("Zoë Sample", {"sis": "00123", "email": "zoe@example.edu"}),
    ("Ada Example", {"sis": "1"}),
    ("Ada Example", {"sis": "2"}),
    ("=bo", {}),
]


@pytest.fixture
def read(ridge, tmp_path):
    def read(content):
        path = tmp_path / "overrides.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        with closing(Record(tmp_path, "ridge")) as record:
            for name, ids in PEOPLE:
                record.save(Person(name, name, ids))
            take_overrides(record, ridge.frozen, path)
            given = record.overrides()
            return {
                person.student: [(o.question, o.score, o.reason) for o in given[person.key]]
                for person in record.directory.labelled()
                if given[person.key]
            }

    return read


SAVED = {
    "CSV UTF-8": PLAIN.replace("\n", "\r\n").encode("utf-8-sig"),
    "Windows": PLAIN.encode("cp1252"),
    "Unicode text": PLAIN.replace(",", "\t").encode("utf-16"),
    "old Mac line ends": PLAIN.replace("\n", "\r"),
    "decimal comma": "sep=;\n" + PLAIN.replace(",", ";").replace(".", ","),
    "title and empty rows": "Regrades,,,\n,,,\n" + PLAIN + ",,,\n\n",
    "typed": 'Score, Reason, Student, Question, TA\n2.50, "Très\nbien", zoe\u0308  sample , Ridge',
    "two files joined": PLAIN + "\ufeff" + PLAIN,
    "id": PLAIN.replace("Zoë Sample", "00123"),
    "id without its zeros": PLAIN.replace("Zoë Sample", "123"),
    "email": PLAIN.replace("Zoë Sample", "Zoe@Example.edu"),
}


@pytest.mark.parametrize("form", SAVED)
def test_what_spreadsheets_save(form, read):
    assert read(SAVED[form]) == {"Zoë Sample": [("ridge", 2.5, "Très bien")]}


def test_a_student_copied_from_the_gradebook(read):
    assert list(read(HEADER + "'=bo,ridge,1\nAda Example (2),ridge,1")) == [
        "=bo",
        "Ada Example (2)",
    ]


@pytest.mark.parametrize(
    ("row", "words"),
    [
        ("Ada Example,ridge,1,", r"could be Ada Example \(1\) or Ada Example \(2\)"),
        ("Nobody,ridge,1,", "not in this class"),
        ("1,rige,1,", "There are: standardize, ridge"),
        ("1,ridge,,", "not a number"),
        ("1,ridge,3/4,", "not a number"),
        ("1,ridge,70,", "between 0 and"),
        ("1,ridge,nan,", "not a number"),
        ("1,ridge,2,5,Decimal comma", "more cells than columns"),
        ("123,ridge,3,", "another score"),
    ],
)
def test_a_doubtful_row_is_refused_with_its_line(row, words, read):
    with pytest.raises(FitgradeError, match=f"line 3: .*{words}"):
        read(PLAIN + row)


def test_a_file_without_a_header_is_refused(read):
    with pytest.raises(FitgradeError, match="student,question,score,reason"):
        read("Zoë Sample,ridge,1,")
