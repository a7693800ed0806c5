"""Find the student's work in an upload, by content."""

import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import PurePosixPath

from fitgrade.grading.promises import find_promise
from fitgrade.grading.uploads import Upload
from fitgrade.runtime.errors import Unreadable
from fitgrade.runtime.feedback.promise import PROMISE_FILE, Promise
from fitgrade.runtime.frozen import FrozenAssignment
from fitgrade.runtime.source.analysis import SourceAnalysis
from fitgrade.runtime.source.cells import Cell, normalize_source
from fitgrade.runtime.source.modules import StudentModules
from fitgrade.runtime.source.notebooks import Notebook, read_notebook, read_script
from fitgrade.runtime.source.written import pictures_of

MAX_COMPANION_BYTES = 50 << 20
_RELEASED = re.compile(r"(?:.*/)?(?:fitgrade/(?:runtime/(?:.+/)?)?|tests/)[^/]+\.(?:py|json)")
_FORMATS = (
    (rb"%PDF", "a PDF"),
    (rb"(?is).{0,3}\s*<(!doctype|html|\?xml|head)", "an HTML page"),
    (rb"PK", "a damaged zip, or an Office document"),
    (rb"\x1f\x8b|Rar!|7z\xbc", "an archive, but not a zip"),
    (rb"\x89PNG|\xff\xd8\xff", "a picture"),
)


@dataclass(frozen=True)
class StudentWork:
    """The notebook or script that is graded, out of all the files in an upload."""

    file: str
    notebook: Notebook
    cells: list[Cell]
    companions: Upload
    """The files beside it, which its code may read and import."""
    notes: list[str]
    """Doubts about the choice of file."""
    promise: Promise

    def code_of(self, name: str, analysis: SourceAnalysis) -> str:
        """The cells of an answer and its helpers, or else the last cell that seems to define it."""
        cells = [c for c in self.cells if c.number in (analysis.cell, *analysis.helper_cells)]
        cells = cells or [cell for cell in self.cells if _definitions(name, cell.source)][-1:]
        return "\n\n".join(cell.source for cell in cells)

    def figure_of(self, name: str) -> str:
        """The last saved figure of a cell that uses a name, as a data address, if there is one."""
        cells = (
            c for c in reversed(self.notebook.saved_cells) if name in "".join(c.get("source") or "")
        )
        return next((picture for cell in cells for picture in pictures_of(cell)), "")


@dataclass(frozen=True)
class _Candidate:
    """A file that could be the student's work."""

    file: str
    notebook: Notebook
    cells: list[Cell]
    is_script: bool

    @property
    def code(self) -> str:
        return "\n".join(cell.source for cell in self.cells)


def find_work(upload: Upload, assignment: FrozenAssignment) -> StudentWork:
    """The file that answers the most questions. docs/submissions.md gives the tie-breaks."""
    candidates, causes = [], {}
    for file, content in upload.items():
        if len(upload) > 1 and (
            _RELEASED.fullmatch(file)
            or PurePosixPath(file).name in (*assignment.public_files, PROMISE_FILE)
        ):
            continue
        try:
            candidates.append(_read(file, content, assignment))
        except Unreadable as cause:
            causes[file] = str(cause)
    scripts = {c.file: upload[c.file] for c in candidates if c.is_script}
    ranked = []
    for candidate in candidates:
        code = _with_imports(candidate, scripts)
        if objection := _why_not_this_assignment(candidate, code, assignment):
            causes[candidate.file] = objection
        else:
            answered = _answered(code, assignment) if len(candidates) > 1 else 0
            is_checkpoint = ".ipynb_checkpoints/" in candidate.file
            ranked.append(
                ((answered > 0, not is_checkpoint, answered, not candidate.is_script), candidate)
            )
    if not ranked:
        worst_first = sorted(causes, key=lambda file: ".ipynb" not in file.lower())
        raise Unreadable(
            "; ".join(f"{file}: {causes[file]}" for file in worst_first[:3]) or "it is empty"
        )
    best = max(rank for rank, _ in ranked)
    *others, chosen = sorted(
        (c for rank, c in ranked if rank == best), key=lambda c: _recency(c.file)
    )
    rivals = [other.file for other in others if other.code != chosen.code]
    notes = [
        f"{chosen.file} was chosen over {rival}, which answers as much." for rival in rivals[:3]
    ]
    passed_over = [file for file in causes if file.lower().endswith(".ipynb")]
    notes += [f"{file} was passed over: {causes[file]}." for file in passed_over[:3]]
    beside = _companions(upload, chosen.file)
    promise = find_promise(chosen.notebook, upload[chosen.file], beside)
    return StudentWork(chosen.file, chosen.notebook, chosen.cells, beside, notes, promise)


def answering_files(upload: Upload, assignment: FrozenAssignment) -> list[str]:
    """The files of an upload that each answer some question by themselves."""
    found = []
    for file, content in upload.items():
        if not _RELEASED.fullmatch(file) and ".ipynb_checkpoints/" not in file:
            with suppress(Unreadable):
                candidate = _read(file, content, assignment)
                code = candidate.code
                objection = _why_not_this_assignment(candidate, code, assignment)
                if not objection and _answered(code, assignment):
                    found.append(file)
    return found


def _read(file: str, content: bytes, assignment: FrozenAssignment) -> _Candidate:
    start = content[:200].translate(None, b"\0\xef\xbb\xbf\xff\xfe").lstrip()
    if not start and len(content) <= 200:
        raise Unreadable("it is empty")
    for pattern, what in _FORMATS:
        if re.match(pattern, content[:200]):
            raise Unreadable(f"it is {what}")
    suffixes = file.lower().removesuffix(".txt")
    is_script = not start.startswith(b"{") and not suffixes.endswith(".ipynb")
    if is_script and not suffixes.endswith(".py"):
        raise Unreadable("it is neither a notebook nor a Python file")
    notebook = read_script(content) if is_script else read_notebook(content)
    return _Candidate(file, notebook, notebook.graded_cells(assignment.skipped_cells), is_script)


def _with_imports(candidate: _Candidate, scripts: Upload) -> str:
    modules = StudentModules.among(_companions(scripts, candidate.file)).imported_by(candidate.code)
    return "\n".join(
        [candidate.code, *(code.decode(errors="replace") for code in modules.values())]
    )


def _definitions(name: str, code: str) -> int:
    if name not in code:
        return 0
    return len(
        re.findall(rf"(?m)^[ \t]*(?:def|class|from .*\bimport\b.*?)[ ,]+{name}\b|^{name} *=", code)
    )


def _why_not_this_assignment(candidate: _Candidate, code: str, assignment: FrozenAssignment) -> str:
    claimed, names = candidate.notebook.assignment, assignment.questions
    if assignment.otter:  # its tests do not say which names they need
        wanted = assignment.otter.assignment_name
        if not wanted or claimed == wanted or candidate.is_script:
            return ""
        return f"its assignment's name is {claimed[:40] or 'missing'}, not {wanted}"
    if claimed == assignment.id:
        return ""
    defined = sum(_definitions(name, code) > 0 for name in names)
    if claimed and defined < len(names) / 2:
        return f"it is the notebook of another assignment, {claimed[:40]}"
    if not defined:
        return f"it defines none of the answers of {assignment.id}: is it another assignment's?"
    return ""


def _answered(code: str, assignment: FrozenAssignment) -> int:
    """How many questions some code answers, by its text alone. Untouched stubs do not count."""
    if assignment.otter:
        return 1 + sum(f'check("{file}")' in code for file in assignment.otter.files)
    code = normalize_source(code)
    return sum(
        _definitions(name, code) > code.count(normalize_source(stub))
        for name, stub in assignment.stubs.items()
    )


def _recency(file: str) -> tuple[int, list[int], str]:
    """The sort key for ties: a shallower file, then a higher number, as `hw (2)` follows `hw`."""
    return -file.count("/"), [int(digits[:18]) for digits in re.findall(r"[0-9]+", file)], file


def _companions(upload: Upload, chosen: str) -> Upload:
    """The files beside the chosen one that can be written to a worker's folder, smallest first."""
    folder = chosen[: chosen.rfind("/") + 1]
    companions: Upload = {}
    room, folders = MAX_COMPANION_BYTES, set[str]()
    for file in sorted(upload, key=lambda file: len(upload[file])):
        name = file.removeprefix(folder)
        if not file.startswith(folder) or file == chosen or len(upload[file]) > room:
            continue
        parents = {str(parent) for parent in PurePosixPath(name).parents}
        fits_on_disk = len(name.encode(errors="replace")) < 250 and name.isprintable()
        clashes = name in folders or not parents.isdisjoint(companions)
        is_a_folder = name.rpartition("/")[2] in ("", ".")
        is_unwanted = _RELEASED.fullmatch(name) or name.endswith(".ipynb")
        if fits_on_disk and not (clashes or is_a_folder or is_unwanted):
            companions[name] = upload[file]
            room, folders = room - len(upload[file]), folders | parents
    return companions
