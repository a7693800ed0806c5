"""What a worker may read, and which means of confinement this machine offers."""

import os
import shutil
import site
import stat
import sys
import sysconfig
from collections.abc import Iterable, Iterator, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Literal

from fitgrade import PACKAGE_FOLDER

ConfinementMode = Literal["landlock", "user", "none"]
"""The means of confinement. With `user`, root starts workers as unprivileged users."""

_SYSTEM_LIBRARIES = ("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/etc/ld.so.cache")


def available_mode() -> tuple[ConfinementMode, str]:
    """The best mode here. With `none` comes the reason."""
    if sys.platform != "linux":
        return "none", "confinement needs Linux"
    try:
        import pyseccomp  # noqa: F401
    except (ImportError, OSError, RuntimeError):
        return "none", "libseccomp is missing (on Debian and Ubuntu, install libseccomp2)"
    import landlock

    try:
        landlock.landlock_abi_version()
    except (OSError, ValueError):  # the binding cannot parse every kernel's name
        if os.geteuid() == 0:
            return "user", ""
        return "none", "this kernel has no Landlock, and only root can do without it"
    return "landlock", ""


def python_trees() -> list[Path]:
    """The standard library and the installed packages, but not the rest of their prefix."""
    base = {"base": sys.base_prefix, "platbase": sys.base_exec_prefix}
    paths = [sysconfig.get_path(name, vars=base) for name in ("stdlib", "platstdlib")]
    paths += site.getsitepackages()
    paths += [site.getusersitepackages()] if site.ENABLE_USER_SITE else []
    for package in ("numpy", "matplotlib", "IPython"):
        spec = find_spec(package)
        paths += [str(Path(spec.origin).parents[1])] if spec and spec.origin else []
    return _outermost([*paths, str(PACKAGE_FOLDER)])


def library_trees() -> list[Path]:
    """The folders of the system's shared libraries."""
    return _outermost([*_SYSTEM_LIBRARIES, f"{sys.base_prefix}/lib"])


def _outermost(paths: Iterable[str]) -> list[Path]:
    found = {Path(path) for path in paths if os.path.exists(path)}
    return sorted(path for path in found if found.isdisjoint(path.parents))


def without(trees: Iterable[Path], secrets: Sequence[Path]) -> Iterator[Path]:
    """Subtrees that cover these trees but for the secrets. Landlock can only grant."""
    for tree in trees:
        real = tree.resolve()
        if real in secrets:
            continue
        if inside := [secret for secret in secrets if secret.is_relative_to(real)]:
            yield from without((p for p in tree.iterdir() if not p.is_symlink()), inside)
        else:
            yield tree


def build_jail(jail: Path, trees: Iterable[Path]) -> None:
    """Mirror the trees under `jail`, where any user can read them whatever lies above them."""
    for tree in trees:
        walk = os.walk(tree) if tree.is_dir() else [(str(tree.parent), [], [tree.name])]
        for folder, _, names in walk:
            os.makedirs(f"{jail}{folder}", exist_ok=True)
            for name in names:
                _mirror(f"{folder}/{name}", f"{jail}{folder}/{name}")
    for folder, _, _ in os.walk(jail):
        os.chmod(folder, 0o755)


def _mirror(source: str, target: str) -> None:
    status = os.lstat(source)
    if not stat.S_ISREG(status.st_mode):
        return
    try:
        if status.st_mode & 0o006 == 0o004:  # a link shares the file's mode
            os.link(source, target)
            return
    except OSError:
        pass  # another file system
    shutil.copy2(source, target)
    os.chmod(target, 0o755)
