"""Which version of Otter a zip is for. The versions differ in how they run and score a notebook."""

import re
import zipfile

from fitgrade.runtime.errors import FitgradeError

OLDEST, NEWEST = 4, 7
_PIN = re.compile(
    r"^[^#\n]*?\botter[-_]grader(?:\[[^\]]*\])? *[=~]?= *((\d+)[\w.]*)",
    re.MULTILINE | re.IGNORECASE,
)


def major_version(archive: zipfile.ZipFile) -> int:
    """The major version that a zip installs. This refuses one whose rules are not known."""
    names = archive.namelist()
    environment, requirements, set_up = (
        archive.read(name).decode(errors="replace") if name in names else ""
        for name in ("environment.yml", "requirements.txt", "setup.sh")
    )
    if pin := _PIN.search(f"{environment}\n{requirements}"):
        if not OLDEST <= int(pin[2]) <= NEWEST:
            raise FitgradeError(
                f"This zip is for Otter {pin[1]}, and fitgrade knows the rules of Otter {OLDEST} "
                f"to {NEWEST}. Build it again with one of those, or grade with Otter."
            )
        return int(pin[2])
    # `overwrite_requirements` drops the pin. Otter 5 moved to mamba, and 6 added Playwright.
    if "playwright" in set_up or "env create" not in set_up:
        return NEWEST
    return 5 if "mamba env create" in set_up else 4
