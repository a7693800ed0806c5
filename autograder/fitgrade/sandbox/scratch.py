"""Measure and remove a worker's scratch folder, whatever its student has made of it."""

import os
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path

MAX_FILE_BYTES = 64 << 20
MAX_SCRATCH_BYTES = 256 << 20
MAX_SCRATCH_FILES = 5_000


def is_overfull(scratch: Path) -> bool:
    """Whether a scratch folder is past the limit on its size or on its number of files."""
    size = count = 0
    pending = [str(scratch)]
    try:
        while pending and count <= MAX_SCRATCH_FILES:
            folder = pending.pop()
            with suppress(FileNotFoundError, NotADirectoryError), os.scandir(folder) as entries:
                for entry in entries:
                    count, size = count + 1, size + entry.stat(follow_symlinks=False).st_size
                    if entry.is_dir(follow_symlinks=False):
                        pending.append(entry.path)
    except OSError:
        return True  # too deep to measure, or made unreadable
    return size > MAX_SCRATCH_BYTES or count > MAX_SCRATCH_FILES


def remove_tree(folder: Path) -> None:
    """Remove a folder and all in it, if it exists."""
    try:
        shutil.rmtree(folder)
    except (OSError, RecursionError):  # a student's folders may be unreadable, or very deep
        if folder.exists():
            for command in (["chmod", "-R", "u+rwX"], ["rm", "-rf"]):
                subprocess.run([*command, folder], check=False, stderr=subprocess.DEVNULL)
