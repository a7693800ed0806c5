"""What the grader tells the warm parent. Unlike `practice`, it loads no IPython."""

from dataclasses import dataclass

from fitgrade.runtime.frozen import FrozenAssignment


@dataclass(frozen=True)
class PublicOutline:
    """The little that the warm parent is told of an assignment. Students have all of it."""

    imports: str
    libraries: tuple[str, ...]
    stubs: dict[str, str]
    scripts: tuple[str, ...]
    """Those of the visible cases."""

    @classmethod
    def of(cls, assignment: FrozenAssignment) -> "PublicOutline":
        """The outline of an assignment."""
        questions = [] if assignment.otter else assignment.questions.values()
        return cls(
            assignment.imports,
            assignment.settings.libraries,
            {question.name: question.stub for question in questions},
            tuple({case.call.script: 0 for question in questions for case in question.visible}),
        )
