"""Whatever a worker says is either plain data or refused."""

import json
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays
from support import IDS, kit

from fitgrade.runtime.attempt import Attempt
from fitgrade.runtime.feedback import advice, visible_feedback
from fitgrade.runtime.observe import Observation
from fitgrade.runtime.plain import Odd, encode, to_plain
from fitgrade.runtime.render import as_html
from fitgrade.runtime.replies import MAX_REPLY_BYTES, BadReply, read_reply
from fitgrade.runtime.rules import Facts

quick = settings(derandomize=True, deadline=None, max_examples=150, database=None)
WORDS = st.sampled_from(
    ["seen", "step", "ready", "fault", "$array", "$odd", "<f8", "|O", "AAAAAAAAAAA="]
)
JSON = st.recursive(
    st.none() | st.integers() | st.floats() | WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=2),
)
ARRAYS = arrays.arrays(
    st.sampled_from(["f8", "f4", "i8", "?"]),
    arrays.array_shapes(min_dims=0, max_dims=3, min_side=0, max_side=4),
)


@quick
@given(st.binary() | JSON.map(lambda value: json.dumps(value).encode()))
def test_any_bytes_give_a_reply_or_a_refusal(line):
    with suppress(BadReply):
        assert read_reply(line)[0] in ("seen", "step", "ready", "fault")


@quick
@given(ARRAYS)
def test_arrays_arrive_bit_for_bit(array):
    _, seen = read_reply(encode({"seen": Observation({"result": to_plain(array)})}))
    assert (seen.parts["result"].shape, seen.parts["result"].tobytes()) == (
        array.shape,
        array.tobytes(),
    )


@pytest.mark.parametrize(
    "line",
    [
        b'{"facts":{"a":' + b"[" * 700 + b"]" * 700 + b"}}",
        b'{"failure":"' + b"x" * MAX_REPLY_BYTES + b'"}',
        b'{"facts":{"a":{"$array":["|O",[1],"AAAAAAAAAAA="]}}}',
        b'{"facts":{"a":{"$array":["<f8",[-1],""]}}}',
        b'{"fault":"words of my own"}',
    ],
    ids=["deep", "long", "objects", "no shape", "unknown fault"],
)
def test_refusals(line):
    with pytest.raises(BadReply):
        read_reply(line)


def test_text_keeps_what_people_type_and_loses_what_steers_a_terminal():
    typed = "\u0645\u06cc\u200c\u0634\u0648\u062f 5\u00a0% \U0001f468\u200d\U0001f527\n\t"
    line = encode({"failure": f"{typed}\0\r\x1b\x9b\u202e\u2066\ud800"})
    assert read_reply(line)[1] == typed + "?" * 7


def test_brackets_in_text_are_only_text():
    assert read_reply(encode({"failure": '\\"[' * 650}))[1] == '\\"[' * 650


@pytest.mark.parametrize("id", IDS)
@quick
@given(st.data())
def test_any_observation_gets_a_verdict_and_feedback(id, data):
    """A student must not be able to turn a failure into a grader error."""
    frozen = kit(id).frozen
    question = data.draw(st.sampled_from(list(frozen.questions)).map(frozen.questions.get))
    value = data.draw(ARRAYS | st.text(max_size=3) | st.just(Odd("None")))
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

    attempt = Attempt(frozen, observe, lambda question: Facts())
    advice(attempt, question, with_hidden=True)
    assert question.name in as_html(visible_feedback(attempt, question, []))
