"""Run the course's own answers, which need a time limit but no confinement."""

import random
import signal

import numpy as np

from fitgrade.authoring.questions import QuestionSpec
from fitgrade.runtime.execution.observe import AnswerSpec, Observation, observe
from fitgrade.runtime.frozen import Call
from fitgrade.runtime.problems import Fault

_AGAIN_SECONDS = 0.2


class OutOfTime(KeyboardInterrupt):
    """The time limit has passed. As an interrupt, it gets past `except Exception`."""

    pass


def _interrupt(*_: object) -> None:
    raise OutOfTime


def run_with_time_limit(
    spec: QuestionSpec, answer: object, call: Call, seconds: float
) -> Observation:
    """Observe one call of an answer, for at most this much CPU time."""
    namespace = {spec.name: answer}
    random.seed(0)  # so that a release is the same each time
    np.random.seed(0)
    signal.signal(signal.SIGPROF, _interrupt)
    try:
        # It repeats, since Python drops an exception that is raised in a finaliser.
        signal.setitimer(signal.ITIMER_PROF, seconds, _AGAIN_SECONDS)
        try:
            return observe(AnswerSpec(spec.name, spec.kind), call, namespace)
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
    except OutOfTime:
        return Observation(fault=Fault.TIME)
