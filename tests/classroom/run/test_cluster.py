"""A real Dask scheduler and two workers, all on the loopback interface."""

import json
import os
import subprocess
import sys
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import pytest
from support import FITGRADE, ROOT, grade, wait_until

distributed = pytest.importorskip("distributed")
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@dataclass
class Cluster:
    address: str
    scheduler: subprocess.Popen
    workers: list[subprocess.Popen]
    folder: Path

    def sandboxes(self):
        return list(self.folder.glob("worker*/fitgrade-*/scratch"))

    def is_busy(self, worker):
        return any(self.folder.glob(f"worker{worker}/fitgrade-*/scratch/*"))


@pytest.fixture
def cluster(tmp_path):
    with ExitStack() as stack:

        def start(name, *arguments):
            (home := tmp_path / name).mkdir()
            command = [sys.executable, "-m", "dask", *arguments, *LOOPBACK]
            process = subprocess.Popen(command, cwd=home, env=os.environ | {"TMPDIR": str(home)})
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        file = tmp_path / "scheduler.json"
        scheduler = start("scheduler", "scheduler", "--port", "0", "--scheduler-file", file)
        wait_until(lambda: file.exists() and file.read_text().endswith("}"), "no scheduler")
        address = json.loads(file.read_text())["address"]
        workers = [
            start(f"worker{n}", "worker", address, "--nthreads", "1", "--no-nanny") for n in (0, 1)
        ]
        with distributed.Client(address) as client:
            client.wait_for_workers(2, timeout=120)
        yield Cluster(address, scheduler, workers, tmp_path)


@pytest.fixture
def uploads(ridge, ridge_zip, tmp_path):
    folder = tmp_path / "uploads"
    folder.mkdir()
    for name, content in ridge.sampler.sample_class(8):
        (folder / name).write_bytes(content)
    for n in range(6):
        (folder / f"slow{n}.ipynb").write_bytes(
            ridge.solution(before=["import time; time.sleep(1)"])
        )
    (folder / "broken.ipynb").write_text("{")
    # Confined, it cannot read the zip, and so gives the right answer.
    probe = f"try:\n open({str(ridge_zip)!r})\nexcept OSError:\n concept_radius = 'a'"
    (folder / "curious.ipynb").write_bytes(ridge.solution(concept_radius=probe))
    return folder


def start_grading(cluster, ridge_zip, uploads, out):
    command = [*FITGRADE, "grade", ridge_zip, uploads, "--out", out, "--scheduler", cluster.address]
    run = subprocess.Popen(
        command, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )
    wait_until(lambda: any(out.glob("results/*")) or run.poll() is not None, "nothing was graded")
    return run


def outputs(out):
    files = [*out.glob("[!.]*.*"), *out.glob("[!.]*/*")]
    return {str(path.relative_to(out)): path.read_bytes() for path in files}


def test_a_killed_worker_changes_no_grade(cluster, ridge_zip, uploads, tmp_path):
    out = tmp_path / "cluster"
    with start_grading(cluster, ridge_zip, uploads, out) as run:
        wait_until(lambda: cluster.is_busy(0) or run.poll() is not None, "a worker got no task")
        cluster.workers[0].kill()
        assert not (out / "grades.csv").exists()
        output = run.communicate(timeout=300)[0]
    assert run.returncode == 0, output
    local = grade(ridge_zip, uploads, out=tmp_path / "local")
    assert outputs(out) == outputs(local.out)
    assert local.rows["curious"]["total"] == "40" and len(local.rows) == 16
    wait_until(lambda: not cluster.sandboxes(), "a sandbox was left behind")


def test_a_killed_client_or_scheduler_loses_nothing(cluster, ridge_zip, uploads, tmp_path):
    out = tmp_path / "out"
    with start_grading(cluster, ridge_zip, uploads, out) as run:
        assert len(cluster.sandboxes()) == 2
        run.kill()
    wait_until(lambda: not cluster.sandboxes(), "a sandbox was left behind")

    with start_grading(cluster, ridge_zip, uploads, out) as run:
        wait_until(lambda: any(out.glob("results/slow*")), "the run did not go on")
        cluster.scheduler.kill()
        output = run.communicate(timeout=300)[0]
    assert run.returncode == 1 and "same command" in output and "Traceback" not in output, output
    resumed = grade(ridge_zip, uploads, out=out)
    assert "Unchanged" in resumed.stdout and resumed.rows["slow5"]["total"] == "40"
