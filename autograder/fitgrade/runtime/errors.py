"""Whose fault a failure is: the user's, the upload's, or the grader's."""


class FitgradeError(Exception):
    """A problem that the user can fix. Its message is shown without a traceback."""


class Unreadable(Exception):
    """An upload that cannot be graded. The message gives the cause."""


class GraderError(Exception):
    """A fault of the grader or its machine. It must never become a student's zero."""
