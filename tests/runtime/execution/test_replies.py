"""Whatever a worker says is either plain data or refused."""

import json
from contextlib import suppress
from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays
from support import IDS, kit

from fitgrade.runtime.execution.observe import Observation
from fitgrade.runtime.execution.replies import (
    BadReply,
    Failed,
    Reply,
    ReplyLimit,
    encode_reply,
    read_reply,
)
from fitgrade.runtime.feedback.content import advice, visible_feedback
from fitgrade.runtime.feedback.render import as_html
from fitgrade.runtime.judging.attempt import Attempt
from fitgrade.runtime.source.analysis import SourceAnalysis
from fitgrade.runtime.values.model import Unsupported
from fitgrade.runtime.values.plain import to_plain

LIMIT = ReplyLimit()
read = partial(read_reply, limit=LIMIT)

seeded = settings(derandomize=True, deadline=None, max_examples=150, database=None)
WORDS = st.sampled_from(
    [
        "Observation",
        "parts",
        "Ready",
        "errors",
        "GaveUp",
        "fault",
        "time",
        "$array",
        "$odd",
        "<f8",
        "|O",
        "AAAAAAAAAAA=",
    ]
)
JSON = st.recursive(
    st.none() | st.integers() | st.floats() | WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=2),
)
ARRAYS = arrays.arrays(
    st.sampled_from(["f8", "f4", "i8", "?"]),
    arrays.array_shapes(min_dims=0, max_dims=3, min_side=0, max_side=4),
)


@seeded
@given(st.binary() | JSON.map(lambda value: json.dumps(value).encode()))
@pytest.mark.quick
def test_any_bytes_give_a_reply_or_a_refusal(line):
    with suppress(BadReply):
        assert isinstance(read(line), Reply)


@seeded
@given(ARRAYS)
@pytest.mark.quick
def test_arrays_arrive_bit_for_bit(array):
    seen = read(encode_reply(Observation({"result": to_plain(array)})))
    assert (seen.parts["result"].shape, seen.parts["result"].tobytes()) == (
        array.shape,
        array.tobytes(),
    )


@pytest.mark.parametrize(
    "line",
    [
        b'{"Observation":{"parts":{%b}}}' % b",".join(b'"%d":{"$odd":""}' % n for n in range(700)),
        b'{"Failed":{"traceback":"' + b"x" * LIMIT.size + b'"}}',
        b'{"Observation":{"parts":{"a":{"$array":["|O",[1],"AAAAAAAAAAA="]}}}}',
        b'{"Observation":{"parts":{"a":{"$array":["<f8",[-1],""]}}}}',
        b'{"GaveUp":{"fault":"words of my own"}}',
        b'{"Observation":{"error":5}}',
        b'{"Observation":{"passed":true}}',
    ],
    ids=["many containers", "long", "objects", "no shape", "unknown fault", "type", "field"],
)
@pytest.mark.quick
def test_refusals(line):
    with pytest.raises(BadReply):
        read(line)


def test_text_keeps_what_people_type_and_loses_what_steers_a_terminal():
    typed = "\u0645\u06cc\u200c\u0634\u0648\u062f 5\u00a0% \U0001f468\u200d\U0001f527\n\t"
    line = encode_reply(Failed(f"{typed}\0\r\x1b\x9b\u202e\u2066\ud800"))
    assert read(line).traceback == typed + "?" * 7


def test_brackets_in_text_are_only_text():
    assert read(encode_reply(Failed('\\"[' * 650))).traceback == '\\"[' * 650


@pytest.mark.parametrize("id", IDS)
@seeded
@given(st.data())
def test_any_observation_gets_a_verdict_and_feedback(id, data):
    """A student must not be able to turn a failure into a grader error."""
    frozen = kit(id).frozen
    question = data.draw(st.sampled_from(list(frozen.questions)).map(frozen.questions.get))
    value = data.draw(ARRAYS | st.text(max_size=3) | st.just(Unsupported("None")))
    keeps_shape, spared = data.draw(st.booleans()), data.draw(st.integers(0, 8))

    def observe(question, case):
        parts = dict(case.expected)
        for name in list(parts)[spared % len(parts) :]:
            fits = (
                keeps_shape
                and isinstance(value, np.ndarray)
                and isinstance(parts[name], np.ndarray)
            )
            parts[name] = np.resize(value, parts[name].shape) if fits else value
        return Observation(parts)

    attempt = Attempt(frozen, observe, lambda question: SourceAnalysis())
    advice(attempt, question, with_hidden=True)
    assert question.name in as_html(visible_feedback(attempt, question, []))
