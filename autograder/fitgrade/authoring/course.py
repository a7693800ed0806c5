"""Find a course on disk, and load its assignments."""

import importlib
import itertools
import sys
import traceback
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from importlib import metadata
from pathlib import Path
from types import ModuleType

import yaml

from fitgrade import PACKAGE_FOLDER
from fitgrade.authoring.assignment import Assignment
from fitgrade.authoring.data_files import beside
from fitgrade.authoring.lifting import ReferenceSource
from fitgrade.authoring.template import Template, released_files
from fitgrade.authoring.variants import Variant, variants_in
from fitgrade.runtime.errors import FitgradeError

FOLDERS = ("assignments", "reference", "student_template")
SETTINGS_FILE = "assignments/course.yaml"
_loads = itertools.count()


def enclosing_course() -> Path | None:
    """The course that the working directory lies in."""
    return next(
        (p for p in (Path.cwd(), *Path.cwd().parents) if (p / SETTINGS_FILE).is_file()), None
    )


def bundled_course() -> Path | None:
    """The copy that came with the framework: its checkout, or the wheel's data folder."""
    candidates = [PACKAGE_FOLDER.parents[1], PACKAGE_FOLDER.parent / "share/fitgrade"]
    for distribution in metadata.distributions(name="fitgrade"):
        files = [f for f in distribution.files or [] if f.as_posix().endswith(SETTINGS_FILE)]
        candidates += [Path(str(file.locate())).resolve().parents[1] for file in files]
    return next((path for path in candidates if (path / SETTINGS_FILE).is_file()), None)


def course_folders() -> list[Path]:
    """The folders of every course that this process knows of, which workers must not read."""
    roots = filter(None, (enclosing_course(), bundled_course()))
    return [root / folder for root in roots for folder in FOLDERS]


class Course:
    """A course folder. By default it is the one that we are in, or else the bundled one."""

    def __init__(self, root: Path | None = None) -> None:
        found = root or enclosing_course() or bundled_course()
        if found is None:
            raise FitgradeError(f"No course here: no folder above this one has {SETTINGS_FILE}.")
        self.root = found.resolve()
        # A package of its own lets a course's files import each other, and keeps courses apart.
        self._package = f"fitgrade_course_{next(_loads)}"
        sys.modules[self._package] = ModuleType(self._package)
        sys.modules[self._package].__path__ = [str(self.root)]
        importlib.invalidate_caches()

    @cached_property
    def seed(self) -> int:
        """The number from which hidden cases are drawn."""
        try:
            seed = yaml.safe_load((self.root / SETTINGS_FILE).read_bytes())["seed"]
        except (yaml.YAMLError, KeyError, TypeError):
            seed = None
        if not isinstance(seed, int):
            raise FitgradeError(f"{SETTINGS_FILE}:1: write `seed: ` and a whole number.")
        return seed

    def select(self, ids: Sequence[str] = ()) -> list[str]:
        """The ids given, once checked. By default, every assignment in the course's order."""
        known = sorted(file.parent.name for file in self.root.glob("assignments/*/questions.py"))
        for unknown in (id for id in ids if id not in known):
            raise FitgradeError(f"No assignment {unknown!r}. This course has: {', '.join(known)}.")
        return list(dict.fromkeys(ids)) or sorted(known, key=lambda id: self.questions(id).position)

    def questions(self, id: str) -> Assignment:
        """An assignment's questions, without loading its reference or its notebook."""
        with beside(released_files(self.root, id)):
            found = getattr(self._import(f"assignments/{id}/questions.py"), "assignment", None)
        if not isinstance(found, Assignment) or not found.questions:
            raise FitgradeError(
                f"assignments/{id}/questions.py:1: set `assignment = Assignment(title)`, "
                "and add at least one question to it."
            )
        return found

    def load(self, id: str, redrawn: Mapping[str, bytes] | None = None) -> "AuthoredAssignment":
        """Everything that the author wrote for an assignment, run on its own or redrawn data."""
        assignment = self.questions(id)
        with beside(released_files(self.root, id) | {**(redrawn or {})}):
            return self._load(id, assignment)

    def _load(self, id: str, assignment: Assignment) -> "AuthoredAssignment":
        solution = self._import(f"reference/{id}/solution.py")
        for name, spec in assignment.questions.items():
            if not hasattr(solution, name):
                fix = f"define `{name}` in reference/{id}/solution.py"
                raise FitgradeError(f"{self.relative(spec.where)}: {fix}.")
        files = [f"reference/{id}/{name}.py" for name in ("alternatives", "mistakes")]
        files = [file for file in files if (self.root / file).is_file()]
        variants = [variant for file in files for variant in variants_in(self._import(file))]
        source = ReferenceSource(
            self.root, [f"reference/{id}/solution.py", *files], assignment.questions
        )
        for variant in variants:
            if variant.question not in assignment.questions:
                raise FitgradeError(
                    f"{source.where(variant.name)}: there is no question {variant.question!r}. "
                    "Correct the name, or keep a dropped question with points=0."
                )
            if assignment.questions[variant.question].kind.is_variable:
                source.mark_as_computing(variant.name)
        other_keys = {
            name: source.split_keys(name, solution)
            for name, spec in assignment.questions.items()
            if getattr(spec.kind, "options", ())
            and isinstance(getattr(solution, name), tuple | list)
        }
        kinds = self.root / f"assignments/{id}/kinds.py"
        kinds_source = kinds.read_text("utf-8-sig") if kinds.is_file() else ""
        template = Template(self.root, id, assignment)
        return AuthoredAssignment(
            id, self, assignment, solution, variants, source, template, kinds_source, other_keys
        )

    def _import(self, file: str) -> ModuleType:
        if not (self.root / file).is_file():
            raise FitgradeError(
                f"{file}: this file is missing. `fitgrade new` shows what it holds."
            )
        with self.blaming_the_author():
            return importlib.import_module(f"{self._package}.{file[:-3].replace('/', '.')}")

    def relative(self, where: str) -> str:
        """A path, or a path with a line number, as seen from the course's root."""
        return where.removeprefix(f"{self.root}/")

    @contextmanager
    def blaming_the_author(self, where: str = "") -> Iterator[None]:
        """Turn an exception in the course's own code into one line that names the place."""
        try:
            yield
        except FitgradeError:
            raise
        except SyntaxError as error:
            place = self.relative(where or f"{error.filename}:{error.lineno}")
            raise FitgradeError(f"{place}: {error.msg}.") from error
        except Exception as error:
            folders = tuple(f"{self.root / folder}/" for folder in FOLDERS)
            frames = traceback.extract_tb(error.__traceback__)
            places = [f"{f.filename}:{f.lineno}" for f in frames if f.filename.startswith(folders)]
            place = self.relative(places[-1] if places else where)
            raise FitgradeError(f"{place}: {type(error).__name__}: {error}") from error


@dataclass(frozen=True)
class AuthoredAssignment:
    """Everything that an author wrote for one assignment."""

    id: str
    course: Course
    assignment: Assignment
    solution: ModuleType
    variants: list[Variant]
    source: ReferenceSource
    template: Template
    kinds_source: str
    other_keys: dict[str, list[str]]
    """For a choice question with several keys, all but the first."""

    def reference(self, question: str) -> Variant:
        """The model answer to a question."""
        return Variant(question, question, getattr(self.solution, question))

    def alternatives(self, question: str) -> list[Variant]:
        """The other right answers to a question."""
        return [v for v in self.variants if v.question == question and v.hint is None]

    def mistakes(self, question: str) -> list[Variant]:
        """The named wrong answers to a question."""
        return [v for v in self.variants if v.question == question and v.hint is not None]
