"""What a class run adds for a zip that Otter made."""

import io
import re
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

from fitgrade.classroom.record.uploads import KeptUpload, UploadFiles
from fitgrade.classroom.run.folder import ZIP_FILE
from fitgrade.classroom.run.jobs import Graded
from fitgrade.grading.otter.set_up_faults import SAMPLE, refuse_a_faulty_set_up
from fitgrade.grading.otter.zips import (
    CHOICES_FILE,
    choices_in,
    is_otter_zip,
    name_in,
    with_choices,
)
from fitgrade.grading.uploads import unpacked
from fitgrade.grading.work import find_work
from fitgrade.outputs import STATE_FOLDER
from fitgrade.runtime.errors import FitgradeError, Unreadable
from fitgrade.runtime.frozen import FrozenAssignment
from fitgrade.runtime.source.notebooks import Notebook


def zip_with_choices(path: Path, out: Path, given: Mapping[str, Any]) -> bytes:
    """A zip's bytes. Otter's gain the instructor's choices: these, and those of earlier runs."""
    content, kept = path.read_bytes(), out / STATE_FOLDER / ZIP_FILE
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(io.BytesIO(content)) as archive:
        if is_otter_zip(archive) and CHOICES_FILE not in archive.namelist():
            # `otter assign` puts the notebook's name and the time into the zip's.
            stem = re.sub(r"-?autograder.*", "", path.stem)
            choices = choices_in(archive)
            if kept.exists():
                with zipfile.ZipFile(kept) as earlier:
                    choices = choices_in(earlier)
            id = name_in(archive) or stem or (choices.id if kept.exists() else out.resolve().name)
            return with_choices(content, replace(choices, id=id, **given))
    if given:
        raise FitgradeError(
            "--manual, --seconds, --deadline and --memory are for a zip that Otter made. "
            "An assignment of fitgrade's has these in its questions.py."
        )
    return content


def some_notebooks(
    assignment: FrozenAssignment, uploads: Sequence[KeptUpload], files: UploadFiles
) -> Iterator[Notebook]:
    """The first few notebooks of a class."""
    for upload in uploads[:SAMPLE]:
        if not upload.refusal:
            with suppress(Unreadable):
                yield find_work(unpacked(files.read(upload.digest)), assignment).notebook


def once_the_set_up_is_sound(results: Iterable[Graded]) -> Iterator[Graded]:
    """The same results, with the first few held back until they show no fault of the set-up."""
    remaining = iter(results)
    first = list(islice(remaining, SAMPLE))
    refuse_a_faulty_set_up([grade for _, grade in first])
    yield from first
    yield from remaining
