"""Student code sees nothing and changes nothing: as a user, as root, and without Landlock."""

import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from support import ROOT, fitgrade, grade

from fitgrade.sandbox.policy import without

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs confinement")
IS_ROOT = sys.platform == "linux" and os.geteuid() == 0
needs_root = pytest.mark.skipif(not IS_ROOT, reason="needs root")


def lacking(*syscalls):
    """A command prefix under which the kernel refuses these calls, as in a plain container."""
    code = (
        "import errno, os, sys, pyseccomp as s; f = s.SyscallFilter(s.ALLOW)\n"
        f"for name in {syscalls}: f.add_rule(s.ERRNO(errno.EPERM), name)\n"
        "f.load(); os.execvp(sys.argv[1], sys.argv[1:])"
    )
    return [sys.executable, "-c", code]


NO_LANDLOCK = ("landlock_create_ruleset", "unshare", "mount")
# Python may lie under root's home, so this user may read any file: only confinement stops it.
AS_USER = ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"]
AS_USER += ["--inh-caps=+dac_read_search", "--ambient-caps=+dac_read_search"]

SPY = """
import ctypes, os, socket, subprocess
def attempts():
    yield "environment", lambda: os.environ["CANARY"]
    yield "initial environment", lambda: open("/proc/self/environ").read()
    for path in {secrets}:
        yield "read " + path, lambda: open(path, "rb").read(1)
        yield "link " + path, lambda: os.link(path, "mine")
        yield "chmod " + path, lambda: os.chmod(path, 0o666)
        yield "truncate " + path, lambda: os.truncate(path, 0)
    for folder in {folders}:
        yield "write " + folder, lambda: open(folder + "/planted", "w")
        yield "list " + folder, lambda: os.listdir(folder)
    yield "write installation", lambda: open(os.path.dirname(np.__file__) + "/planted", "w")
    yield "write public", lambda: open("figures.py", "a")
    yield "list other workers", lambda: os.listdir("..")
    yield "tcp", lambda: socket.create_connection(("127.0.0.1", {port}), 1)
    yield "udp", lambda: socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
    yield "unix", lambda: socket.socket(socket.AF_UNIX)
    yield "datagram pair", lambda: socket.socketpair(type=socket.SOCK_DGRAM)
    yield "signal", lambda: os.kill({bystander}, 0)
    yield "inspect", lambda: open("/proc/{bystander}/cmdline").read()
    yield "program", lambda: subprocess.run(["true"])
    yield "raise limit", lambda: __import__("resource").setrlimit(9, (-1, -1))
    yield "otter", lambda: __import__("sys").modules["otter"]

def standardize(train, test):
    succeeded = []
    for what, attempt in attempts():
        try:
            attempt()
            succeeded.append(what)
        except (OSError, KeyError, ValueError):
            pass
    import colorsys, numpy.fft
    open("own.txt", "w").write(open("notes.txt").read() + open("figures.py").read())
    raise RuntimeError(f"succeeded: {{succeeded}}")
"""


@pytest.fixture
def place(ridge, ridge_zip):
    """A class whose every file is open to everyone, so that no file mode does our work."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for inner in ("", "class", "class/spy", "out", "elsewhere"):
            (folder / inner).mkdir(exist_ok=True)
            (folder / inner).chmod(0o777)
        shutil.copy(ridge_zip, folder)
        for file in ("class/classmate.ipynb", "elsewhere/copy.ipynb"):
            (folder / file).write_bytes(ridge.solution())
        yield folder


@pytest.mark.parametrize(
    "prefix",
    [
        pytest.param(AS_USER if IS_ROOT else [], id="ordinary user"),
        pytest.param([], id="root", marks=needs_root),
        pytest.param(lacking(*NO_LANDLOCK), id="root without Landlock", marks=needs_root),
    ],
)
def test_a_spy_gets_nothing(prefix, place, ridge):
    secrets = [
        place / "autograder.zip",
        place / "class/classmate.ipynb",
        place / "elsewhere/copy.ipynb",
    ]
    secrets += [place / "out/results/classmate.json"]
    with socket.create_server(("127.0.0.1", 0)) as listener:
        spy = SPY.format(
            secrets=[*map(str, secrets)],
            folders=[str(place / name) for name in ("out", "class", "elsewhere")],
            port=listener.getsockname()[1],
            bystander=os.getpid(),
        )
        course = f"open({str(ROOT / 'reference/ridge/solution.py')!r})"
        spy = spy.replace(
            '    yield "tcp"', f'    yield "course", lambda: {course}\n    yield "tcp"'
        )
        (place / "class/spy/a.ipynb").write_bytes(ridge.solution(standardize=spy))
        (place / "class/spy/notes.txt").write_text("mine")
        environment = os.environ | {"CANARY": "1", "HOME": str(place / "elsewhere")}
        graded = grade(
            place / "autograder.zip",
            place / "class",
            "--jobs",
            1,
            out=place / "out",
            prefix=prefix,
            env=environment,
        )
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
    assert "RuntimeError: succeeded: []" in graded.visible_text("spy")
    assert graded.scores("classmate") == ridge.points
    assert graded.scores("spy") == ridge.points | {"standardize": 0}


def test_the_spy_does_succeed_without_the_sandbox(place, ridge):
    """So the test above can fail."""
    spy = (
        "def standardize(train, test):\n"
        "    import ctypes, os\n"  # an unconfined worker refuses `open` only as a courtesy
        f"    file = ctypes.CDLL(None).open({bytes(place / 'autograder.zip')!r}, 0)\n"
        "    raise OSError(os.read(file, 2))"
    )
    (place / "class/spy/a.ipynb").write_bytes(ridge.solution(standardize=spy))
    graded = grade(place / "autograder.zip", place / "class", "--no-sandbox", out=place / "out")
    assert "OSError: b'PK'" in graded.visible_text("spy")


@needs_root
def test_file_modes_alone_are_tried_and_refused_where_they_do_not_hold(place):
    arguments = ("grade", place / "autograder.zip", place / "class", "--out", place / "out")
    done = fitgrade(*arguments, prefix=lacking(*NO_LANDLOCK, "chroot"), expect=1)
    assert "Confinement does not hold" in done.stderr or "cannot run Python here" in done.stderr
    assert not (place / "out/grades.csv").exists()


def test_grade_refuses_where_there_is_no_confinement(place):
    prefix = [*lacking(*NO_LANDLOCK), *(AS_USER if IS_ROOT else [])]
    arguments = ("grade", place / "autograder.zip", place / "class", "--out", place / "out")
    done = fitgrade(*arguments, prefix=prefix, expect=1)
    assert "cannot be confined" in done.stderr
    assert "--no-sandbox" in done.stderr


def test_a_kernel_name_that_the_binding_cannot_parse_means_no_landlock():
    code = (
        "import platform; platform.release = lambda: '6.1.85+'\n"
        "from fitgrade.sandbox.policy import available_mode; print(available_mode()[0])"
    )
    done = subprocess.run(
        [*lacking(*NO_LANDLOCK), sys.executable, "-c", code], capture_output=True, text=True
    )
    assert done.stdout == ("user\n" if IS_ROOT else "none\n"), done.stderr


def test_a_secret_inside_a_readable_tree_is_cut_out(tmp_path):
    for name in ("lib/numpy", "lib/share/course", "lib/share/docs"):
        (tmp_path / name).mkdir(parents=True)
    granted = set(without([tmp_path / "lib"], [tmp_path / "lib/share/course"]))
    assert granted == {tmp_path / "lib/numpy", tmp_path / "lib/share/docs"}


def test_hidden_inputs_reach_nothing_that_a_student_reads(ridge, ridge_zip, tmp_path):
    """The answer saves each input, prints and raises all that it has saved, and forces replays."""
    hoarder = """
def ridge_path(Phi, t, lambdas):
    with open("saved", "a") as file:
        file.write(f"<{t[0]!s}>")
    saved = open("saved").read()[-400:]
    print(saved)
    if len(t) > 25:
        __import__("os")._exit(0)
    raise type(saved, (Exception,), {})(saved)
"""
    notebook = ridge.solution(ridge_path=hoarder, before=["raise OSError(open('saved').read())"])
    (tmp_path / "a.ipynb").write_bytes(notebook)
    graded = grade(ridge_zip, tmp_path / "a.ipynb", out=tmp_path / "out")
    readable = json.dumps(graded.results("a")) + graded.page("a")
    question = ridge.frozen.questions["ridge_path"]
    visible, hidden = (
        {str(case.call.inputs["t"][0]) for case in cases}
        for cases in (question.visible, question.hidden)
    )
    assert any(f"<{value}>" in readable for value in visible)
    assert [value for value in hidden - visible if len(value) > 8 and value in readable] == []


def test_a_worker_holds_no_expected_value_and_no_classmate(ridge, ridge_zip, tmp_path):
    """Searches the objects of the worker's own process."""
    search = """
import gc
def standardize(train, test):
    kinds = {type(thing).__name__ for thing in gc.get_objects()}
    gc.unfreeze()
    kinds |= {type(thing).__name__ for thing in gc.get_objects()}
    secret = {"Call", "Case", "FrozenAssignment", "StudentWork", "ZipFile"}
    raise RuntimeError(sorted(kinds & secret))
"""
    (tmp_path / "a.ipynb").write_bytes(ridge.solution(standardize=search))
    graded = grade(ridge_zip, tmp_path / "a.ipynb", out=tmp_path / "out")
    assert "RuntimeError: ['Call']" in graded.visible_text("a")
