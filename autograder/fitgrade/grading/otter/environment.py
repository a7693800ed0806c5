"""What an Otter zip needs installed, and which libraries are worth loading once for a class."""

import re
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

import yaml
from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from fitgrade.runtime.errors import FitgradeError

_OTTERS_OWN = """
    dill google-api-python-client google-auth-oauthlib gspread ipykernel ipywidgets jinja2
    jupyter-client jupyter-server nb-conda-kernels nbconvert nbformat otter-grader pip pypdf
    python six
""".split()
_IN_OTTERS_TEMPLATE = "datascience matplotlib numpy pandas scikit-learn scipy seaborn tqdm".split()
"""Otter's earlier versions list these in every zip, whether the course uses them or not."""
_IMPORT_NAMES = {
    "scikit-learn": "sklearn",
    "pillow": "PIL",
    "beautifulsoup4": "bs4",
    "pyyaml": "yaml",
}
_USUAL = ("IPython", "ipywidgets", "networkx", "plotly", "statsmodels", "sympy")
_IMPORT = re.compile(
    r"^[ \t>]*(?:from +([\w.]+) +import +([\w, ]*)|import +([\w.]+))", re.MULTILINE
)


@dataclass(frozen=True)
class Environment:
    """The packages that a zip asks for."""

    requirements: list[Requirement]

    @classmethod
    def of(cls, archive: zipfile.ZipFile) -> "Environment":
        """Read `environment.yml` and `requirements.txt`."""
        lines, names = list[str](), archive.namelist()
        if "requirements.txt" in names:
            lines += archive.read("requirements.txt").decode(errors="replace").splitlines()
        if "environment.yml" in names:
            for entry in (yaml.safe_load(archive.read("environment.yml")) or {}).get(
                "dependencies", []
            ):
                is_of_pip = isinstance(entry, dict)
                lines += entry.get("pip", []) if is_of_pip else [_as_for_pip(str(entry))]
        return cls([r for r in _parsed(lines) if canonicalize_name(r.name) not in _OTTERS_OWN])

    def libraries_to_load(self, sources: Iterable[str]) -> list[str]:
        """The imports that a third of these notebooks have, of libraries that are known to be safe.

        They run unconfined, so a student must not be able to name just any installed module.
        """
        packages = (*_IN_OTTERS_TEMPLATE, *(canonicalize_name(r.name) for r in self.requirements))
        known = {*_USUAL, *map(_import_name, packages)}
        found = [set(_imports(source)) for source in sources]
        counts = Counter(module for modules in found for module in modules)
        return sorted(
            module
            for module, count in counts.items()
            if 3 * count >= len(found)
            and module.partition(".")[0] in known
            and not re.search(r"\.(_|test|conftest|setup)", module)
        )

    def check(self, installed: Mapping[str, str], used: Iterable[str], python: str) -> list[str]:
        """Refuse where a package is missing, and give a warning for each in another version."""
        versions = {canonicalize_name(name): version for name, version in installed.items()}
        imported = {module.partition(".")[0] for module in used}
        needed = {
            name: requirement
            for requirement in self.requirements
            if (name := canonicalize_name(requirement.name)) not in _IN_OTTERS_TEMPLATE
            or _import_name(name) in imported
        }
        if missing := [f'"{wanted}"' for name, wanted in needed.items() if name not in versions]:
            raise FitgradeError(
                "This zip needs packages that are not installed. Pass --python with the course's "
                f"own environment, or run: {python} -m pip install {' '.join(missing)}"
            )
        return [
            f"The zip asks for {wanted}, and this Python has {versions[name]}. "
            "If the tests depend on it, pass --python with the course's own environment."
            for name, wanted in needed.items()
            if not wanted.specifier.contains(versions[name], prereleases=True)
        ]


def _as_for_pip(entry: str) -> str:
    """conda's `channel::name=1.2` means any 1.2.x."""
    return re.sub(r"(?<=\w) *=(\d[\w.]*?)(\.\*)?(=.*)?$", r"==\1.*", entry.rpartition("::")[2])


def _parsed(lines: Iterable[str]) -> Iterator[Requirement]:
    for line in (line.partition(" #")[0].strip() for line in lines):
        try:
            requirement = Requirement(line)
        except InvalidRequirement:  # a comment, an option or an address: a failing import shows it
            continue
        if requirement.name == "sklearn":  # as Otter wrote it until 4.3.1, and pip now refuses it
            requirement.name = "scikit-learn"
        if not requirement.marker or requirement.marker.evaluate():
            yield requirement


def _import_name(package: str) -> str:
    return _IMPORT_NAMES.get(package, package.replace("-", "_"))


def _imports(source: str) -> Iterator[str]:
    for module, names, plain in _IMPORT.findall(source):
        yield module or plain
        yield from (f"{module}.{name}" for name in re.findall(r"\b[a-z]\w*", names))
