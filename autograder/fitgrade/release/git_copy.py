"""Publish the students' folders as a git repository, which nbgitpuller can hand out."""

import subprocess
from collections.abc import Mapping
from pathlib import Path

from fitgrade.outputs import STATE_FOLDER, OutputFolder
from fitgrade.runtime.errors import FitgradeError

_IGNORED = f"/{STATE_FOLDER}/\n__pycache__/\n.ipynb_checkpoints/\n*-submission.zip\n"
_NOBODY = ("-c", "user.name=fitgrade", "-c", "user.email=fitgrade@example.org")


def refuse_to_publish_secrets(repository: Path, *private: Path) -> None:
    """Raise FitgradeError where a repository holds, or once held, what students must not get."""
    inside = [str(path) for path in private if path.resolve().is_relative_to(repository.resolve())]
    if (repository / ".git").exists():
        secrets = (":(glob)**/reference/*/solution.py", ":(glob)**/autograder.zip")
        inside += _git(
            repository, "log", "--all", "--format=", "--name-only", "--", *secrets
        ).split()
    if inside:
        raise FitgradeError(
            f"Students get all of {repository} and its history, which has {inside[0]} in it. "
            "Give --git a folder of its own."
        )


def commit_release(repository: Path, id: str, version: str, files: Mapping[str, bytes]) -> bool:
    """Put one assignment's folder in a repository, and return whether that made a commit."""
    folder, prefix = OutputFolder(repository), f"student/{id}/"
    own = {n.removeprefix("student/"): data for n, data in files.items() if n.startswith(prefix)}
    if not (repository / ".gitignore").exists():
        own[".gitignore"] = _IGNORED.encode()
    folder.claim(own)
    for name, content in own.items():
        folder.write(name, content)
    folder.remove_stale((f"{id}/",), own)
    if not (repository / ".git").exists():
        _git(repository, "init", "--initial-branch=main")
    # Only our own files are added: whatever else the instructor keeps there stays out.
    _git(repository, "--literal-pathspecs", "add", "--force", "--", *own)
    _git(repository, "add", "--update", "--", id)
    if not _git(repository, "diff", "--cached", "--name-only", "--", id):
        return False
    author = () if _git(repository, "config", "--default=", "user.email").strip() else _NOBODY
    message = f"Release {id}, version {version}"
    _git(
        repository, *author, "commit", "--message", message, "--", id, *own.keys() & {".gitignore"}
    )
    return True


def _git(repository: Path, *arguments: str) -> str:
    try:
        done = subprocess.run(["git", "-C", repository, *arguments], capture_output=True, text=True)
    except FileNotFoundError:
        raise FitgradeError("--git needs the git command. Install it, and try again.") from None
    if done.returncode:
        raise FitgradeError(f"git failed in {repository}: {done.stderr.strip()}")
    return done.stdout
