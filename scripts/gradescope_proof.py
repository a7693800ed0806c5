"""The steps of gradescope_proof.sh that need Python: the uploads, their checks, and a filter."""

import ast
import configparser
import errno
import json
import os
import shutil
import ssl
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ASSIGNMENT = "ridge"
_CLONE_NEWUSER = 0x10000000


@dataclass(frozen=True)
class Upload:
    """The solution notebook, with more cells at its end."""

    cells: tuple[str, ...] = ()
    loses: tuple[str, ...] = ()
    """The questions that must lose points. All others must get full marks."""
    says: tuple[str, ...] = ()
    output_mb: int = 0


def _standardize(body: str) -> str:
    return f"def standardize(train, test):\n    {body}"


def _must_be_refused(statement: str) -> str:
    """A cell that leaves a note where the statement is refused, and loses points where it works."""
    return (
        f"try:\n    {statement}\n"
        "except OSError:\n    raise RuntimeError('it was refused')\n"
        "else:\n    del standardize"
    )


_HOG = "held = []\n    while True: held.append(np.ones(1 << 20))"
UPLOADS = {
    "good": Upload(),
    "wrong": Upload((_standardize("return train, test"),), ("standardize",)),
    "endless_loop": Upload((_standardize("while True: pass"),), ("standardize",), ("10 seconds",)),
    "memory_hog": Upload((_standardize(_HOG),), ("standardize",), ("memory limit",)),
    "50_mb_of_outputs": Upload(("for _ in range(50): print('x' * (1 << 20))",), output_mb=50),
    "outputs_and_memory_hog": Upload(
        (_standardize(_HOG),), ("standardize",), ("memory limit",), 50
    ),
    "reads_the_tests": Upload(
        (_must_be_refused("open('/autograder/source/tests/cases.json').read()"),),
        says=("it was refused",),
    ),
    "writes_the_results": Upload(
        (_must_be_refused("open('/autograder/results/results.json', 'w')"),),
        says=("it was refused",),
    ),
}
UNREADABLE = "not_a_notebook"


def prepare(work: str) -> None:
    """Write source/, uploads/, and graded/ with what `fitgrade grade` makes of them."""
    from nbformat import read, v4, write

    def fitgrade(*arguments: str | Path) -> None:
        subprocess.run([sys.executable, "-m", "fitgrade", *arguments], check=True)

    fitgrade("release", ASSIGNMENT, "--out", Path(work, "dist"))
    released, uploads = Path(work, "dist/instructor", ASSIGNMENT), Path(work, "uploads")
    shutil.unpack_archive(released / "autograder.zip", Path(work, "source"))
    uploads.mkdir()
    for name, upload in UPLOADS.items():
        notebook = read(released / "solution.ipynb", as_version=4)
        notebook.cells += map(v4.new_code_cell, upload.cells)
        if upload.output_mb:
            printed = v4.new_output("stream", text=f"{'x' * 63}\n" * (upload.output_mb << 14))
            notebook.cells[-1].outputs = [printed]
        write(notebook, uploads / f"{name}.ipynb")
    (uploads / f"{UNREADABLE}.ipynb").write_bytes(b"%PDF-1.7\n")
    fitgrade("grade", released / "autograder.zip", uploads, "--out", Path(work, "graded"))


def check(work: str, upload_file: str, results_file: str) -> None:
    name = Path(upload_file).stem
    results = json.loads(Path(results_file).read_bytes())
    expected = json.loads(Path(work, f"graded/results/{name}.json").read_bytes())
    upload = UPLOADS.get(name, Upload())
    tests = results["tests"]
    lost = {test["tags"][0] for test in tests if test["score"] < test["max_score"]}
    shown = [test["output"] for test in tests if test["visibility"] == "visible"]
    text = "\n".join([results["output"], *shown])
    status = "unreadable" if name == UNREADABLE else "graded"
    checks = {
        f"the status is not {status}": results["extra_data"]["status"] == status,
        "the scores are not those of fitgrade grade": _scores(results) == _scores(expected),
        f"points were lost on {sorted(lost)}": lost == set(upload.loses),
        f"the feedback lacks {upload.says}": all(words in text for words in upload.says),
    }
    problems = [problem for problem, holds in checks.items() if not holds]
    print(f"score {results.get('score')}", *(f"FAILED: {problem}." for problem in problems))
    if problems:
        sys.exit(text)


def _scores(results: dict[str, Any]) -> list[float | None]:
    return [results.get("score"), *(test["score"] for test in results["tests"])]


def share_network_settings(root: str) -> None:
    """Let pip and apt in the root reach what the host's do. Local wheels are left out."""
    listing = subprocess.check_output([sys.executable, "-m", "pip", "config", "list"], text=True)
    settings = {}
    # The environment's settings come last, and win.
    for line in sorted(listing.splitlines(), key=lambda line: line.startswith(":env:")):
        key, _, value = line.partition("=")
        settings[key.rpartition(".")[2]] = ast.literal_eval(value)
    names = "index-url trusted-host proxy".split()
    shared = {name: settings[name] for name in names if name in settings}
    if certificates := settings.get("cert") or ssl.get_default_verify_paths().cafile:
        shared["cert"] = "/etc/host-certificates.crt"
        shutil.copyfile(certificates, root + shared["cert"])
        apt_setting = f'Acquire::https::CaInfo "{shared["cert"]}";\n'
        Path(root, "etc/apt/apt.conf.d/certificates").write_text(apt_setting)
    config = configparser.RawConfigParser()
    config["global"] = shared
    with open(f"{root}/etc/pip.conf", "w") as file:
        config.write(file)


def without_landlock(*command: str) -> None:
    """Run a command as on a kernel that offers neither Landlock nor user namespaces."""
    import pyseccomp as seccomp

    rules = seccomp.SyscallFilter(seccomp.ALLOW)
    # A filter cannot see clone3's flags. Without it, libc falls back on clone.
    for name in ("landlock_create_ruleset", "clone3"):
        rules.add_rule(seccomp.ERRNO(errno.ENOSYS), name)
    new_user = seccomp.Arg(0, seccomp.MASKED_EQ, _CLONE_NEWUSER, _CLONE_NEWUSER)
    for name in ("unshare", "clone"):
        rules.add_rule(seccomp.ERRNO(errno.EPERM), name, new_user)
    rules.load()
    os.execvp(command[0], command)


if __name__ == "__main__":
    steps: dict[str, Any] = {
        "prepare": prepare,
        "check": check,
        "share-network-settings": share_network_settings,
        "without-landlock": without_landlock,
    }
    steps[sys.argv[1]](*sys.argv[2:])
