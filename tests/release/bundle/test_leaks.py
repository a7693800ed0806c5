"""Nothing hidden gets into the students' files."""

import json
import zipfile

import pytest
from guide import GUIDE, SOLUTION, write_course
from support import Kit, fitgrade

from fitgrade.release.bundle.leaks import refuse_leaks
from fitgrade.runtime.errors import FitgradeError


def test_the_leak_scan_finds_each_sort_of_secret_in_each_sort_of_place(tmp_path):
    softmax = Kit("softmax", write_course(tmp_path))
    hidden = softmax.frozen.questions["softmax"].hidden[0].call.inputs["z"]
    secrets = [
        "def f(z, temperature):\n  weights=np.exp((z-z.max())/temperature)  # why\n"
        "  return weights/weights.sum()",
        "np.exp(z / temperature) / np.exp(z / temperature).sum()",
        "after_a_shift = 'c'",
        repr(hidden),
        softmax.frozen.to_json().decode(),
    ]
    for secret in secrets:
        lines = secret.splitlines(keepends=True)
        with zipfile.ZipFile(tmp_path / "data.zip", "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("inner.txt", secret)
        places = [
            secret.encode(),
            json.dumps({"cells": [{"outputs": [{"text": lines}]}]}).encode(),
            json.dumps({"metadata": {"note": secret}}).encode(),
            (tmp_path / "data.zip").read_bytes(),
        ]
        for content in places:
            with pytest.raises(FitgradeError, match="would give away"):
                refuse_leaks(softmax.authored, softmax.frozen, {"file": content})


def test_a_leak_stops_the_release(tmp_path):
    root = write_course(tmp_path, [("student_template/softmax/old.py", "", GUIDE[SOLUTION])])
    assert "old.py would give away" in fitgrade("release", cwd=root, expect=1).stderr
    assert not (root / "dist/student").exists()
