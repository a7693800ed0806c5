import os
import shutil
from functools import cache

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import pytest
from support import fitgrade, kit


@pytest.fixture(scope="session")
def released(tmp_path_factory):
    """`released(id)` is a folder that `fitgrade release id` wrote. Copy before changing it."""
    dist = tmp_path_factory.mktemp("dist")

    @cache
    def release(id):
        fitgrade("release", id, "--out", dist)
        return dist

    return release


@pytest.fixture(scope="session")
def ridge():
    return kit("ridge")


@pytest.fixture(scope="session")
def ridge_zip(ridge, tmp_path_factory):
    return ridge.write_zip(tmp_path_factory.mktemp("zip") / "autograder.zip")


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    chromium = next(
        filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
    )
    if chromium is None:
        assert not os.environ.get("CI"), "CI must run the browser tests"
        pytest.skip("Chromium is not installed")
    flags = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=flags)
