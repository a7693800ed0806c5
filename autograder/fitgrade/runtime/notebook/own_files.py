"""Find the student's own files that must be handed in with the notebook."""

import ast
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from fitgrade.runtime.source.cells import Statement

MAX_DATA_BYTES = 10 << 20
"""How much data goes into the zip, in all."""
_MOST_FILES_SEARCHED = 5_000
_NEVER_DATA = (".ipynb", ".py", ".pyc", "-submission.zip")


def data_files(
    folder: Path,
    statements: Iterable[Statement],
    modules: Iterable[bytes],
    released: Collection[str],
) -> tuple[dict[str, bytes], list[str]]:
    """The files beside the notebook that this code names, and those of them that are too large."""
    trees: list[ast.AST] = [statement.node for statement in statements]
    for source in modules:
        with suppress(SyntaxError, ValueError):
            trees.append(ast.parse(source))
    texts = {
        node.value
        for tree in trees
        for node in ast.walk(tree)
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
    }
    # By the last part alone, as paths are often joined from pieces.
    names = {text.replace("\\", "/").rpartition("/")[2] for text in texts}
    named = [path for path in islice(_files_in(folder), _MOST_FILES_SEARCHED) if path.name in names]
    files, too_large, room = {}, [], MAX_DATA_BYTES
    for path in sorted(named, key=lambda path: path.stat().st_size):
        if (name := path.relative_to(folder).as_posix()) in released:
            continue
        if path.stat().st_size > room:
            too_large.append(name)
        else:
            files[name] = path.read_bytes()
            room -= len(files[name])
    return files, too_large


def _files_in(folder: Path) -> Iterator[Path]:
    for pattern in ("[!.]*", "[!.]*/[!.]*", "[!.]*/[!.]*/[!.]*"):
        for path in folder.glob(pattern):
            is_ours = path.relative_to(folder).parts[0] in ("fitgrade", "tests")
            if path.is_file() and not is_ours and not path.name.endswith(_NEVER_DATA):
                yield path
