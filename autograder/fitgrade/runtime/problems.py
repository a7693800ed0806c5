"""The reasons for which a case can fail."""

from enum import Enum


class Fault(str, Enum):
    """Why an answer could not be run to its end."""

    MISSING = "missing"
    OVERWRITTEN = "overwritten"
    NOT_STARTED = "not started"
    BANNED = "banned"
    TIME = "time"
    DEADLINE = "deadline"
    MEMORY = "memory"
    RESOURCES = "resources"
    CRASH = "crash"


class Problem(str, Enum):
    """What is wrong with an answer that has no `Fault`. An author's `Mismatch` names a value."""

    RULE = "rule"
    ERROR = "error"
    CHANGED = "changed"
    TYPE = "type"
    SHAPE = "shape"
    FINITE = "finite"
    PRECISION = "precision"
    FORM = "form"
    VALUES = "values"
    STATE = "state"


class Mismatch(Exception):
    """A verdict against an answer, which `Kind.define` may raise.

    Args:
        message: What the student reads on a visible case.
        problem: Which fixed phrase the student reads on a hidden case, such as "shape".

    Example:
        raise Mismatch("A label is negative.", "values")
    """

    def __init__(self, message: str, problem: Problem | str = Problem.FORM) -> None:
        super().__init__(message)
        self.problem = Problem(problem)


UNANSWERED = frozenset({Fault.MISSING, Fault.OVERWRITTEN, Fault.NOT_STARTED})
"""The faults of an answer that is not there to be judged."""

LIMIT_FAULTS = frozenset({Fault.TIME, Fault.DEADLINE, Fault.MEMORY, Fault.RESOURCES, Fault.CRASH})
"""The faults that a person should look at, since the limits may be to blame."""

FAULT_MESSAGES = {
    Fault.MISSING: "`{name}` is not defined. Run the cell that defines it, and keep its name.",
    Fault.OVERWRITTEN: "`{name}` is no longer a function or class: a later line reused its name.",
    Fault.NOT_STARTED: "`{name}` is not started yet.",
    Fault.BANNED: "`{name}` called a function that this question bans.",
    Fault.TIME: "`{name}` ran past the limit of {limits.seconds:g} seconds for one question.",
    Fault.DEADLINE: "The submission ran past its limit of {limits.deadline:g} seconds in all.",
    Fault.MEMORY: "`{name}` ran past the memory limit of {limits.memory_mb} MB.",
    Fault.RESOURCES: "`{name}` ran past the limit on files or threads.",
    Fault.CRASH: "`{name}` crashed Python or made it exit.",
}

# All that is said of a hidden case: these words cannot carry its inputs or the student's text.
PROBLEM_SUMMARIES = {
    Problem.RULE: "A rule of this question is broken.",
    Problem.ERROR: "Your code raised an exception.",
    Problem.CHANGED: "Your code changed its arguments.",
    Problem.TYPE: "The result has the wrong type.",
    Problem.SHAPE: "The result has the wrong shape.",
    Problem.FINITE: "The result holds NaN or infinity.",
    Problem.PRECISION: "The result is in single precision.",
    Problem.FORM: "The result lacks something that the question asks for.",
    Problem.VALUES: "The values differ from the expected ones.",
    Problem.STATE: "A second call with the same inputs gave another answer.",
}
