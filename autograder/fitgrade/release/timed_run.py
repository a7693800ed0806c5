"""Run the course's own answers, which need a time limit but no confinement."""

import signal

from ..authoring.questions import QuestionSpec
from ..runtime.frozen import Call
from ..runtime.observe import Observation, Subject, observe

_AGAIN_SECONDS = 0.2


class _OutOfTime(KeyboardInterrupt):
    pass


def _interrupt(*_: object) -> None:
    raise _OutOfTime


def run(spec: QuestionSpec, answer: object, call: Call, seconds: float) -> Observation:
    namespace = {spec.name: answer}
    signal.signal(signal.SIGPROF, _interrupt)
    try:
        # It repeats, since Python drops an exception that is raised in a finaliser.
        signal.setitimer(signal.ITIMER_PROF, seconds, _AGAIN_SECONDS)
        try:
            return observe(Subject(spec.name, spec.kind), call, namespace)
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
    except _OutOfTime:
        return Observation(fault="time")
