"""Scan what students will receive for solution code, mistake code, keys and hidden cases."""

import ast
import base64
import io
import json
import re
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import suppress

import numpy as np

from fitgrade.authoring.course import AuthoredAssignment
from fitgrade.runtime.errors import FitgradeError
from fitgrade.runtime.frozen import FrozenAssignment
from fitgrade.runtime.source.cells import is_docstring

# Shorter code, such as `n, m = Phi.shape`, turns up anywhere by chance.
_LEAST_BODY, _LEAST_STATEMENT = 20, 40
_IGNORED = re.compile(r"""#.*|[\s"']""")
_SPACE_AND_QUOTES = re.compile(r"""[\s"']""")
_LONG_DECIMAL = re.compile(r"\d*\.\d{6,}(?:[eE][-+]?\d+)?")


def refuse_leaks(
    authored: AuthoredAssignment, frozen: FrozenAssignment, files: Mapping[str, bytes]
) -> None:
    """Raise FitgradeError where one of these files holds something that is to stay hidden."""
    secrets = dict(_code(authored)) | dict(_hidden_bytes(frozen))
    for name, question in frozen.written.items():
        for line in question.model_answer.splitlines():
            if len(squeezed := _squeeze(line)) >= _LEAST_STATEMENT:
                secrets[squeezed] = f"the model answer to {name}"
    numbers = dict(_hidden_numbers(frozen))
    for name, content in files.items():
        for text in _texts(content):
            squeezed, commented = _squeeze(text), _SPACE_AND_QUOTES.sub("", text)
            found = [
                what
                for secret, what in secrets.items()
                if secret in squeezed or secret in commented
            ]
            printed = {f"{float(number):.5e}" for number in _LONG_DECIMAL.findall(text)}
            found += [what for digits, what in numbers.items() if printed.issuperset(digits)]
            if found:
                raise FitgradeError(
                    f"student/{frozen.id}/{name} would give away {found[0]}. "
                    f"Take it out of student_template/. Nothing was written for {frozen.id}."
                )


def _squeeze(code: str) -> str:
    return _IGNORED.sub("", code)


def _texts(content: bytes) -> Iterator[str]:
    """A file's text. For JSON, also its strings unescaped; for an archive, its members'."""
    if zipfile.is_zipfile(io.BytesIO(content)):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            for name in archive.namelist():
                yield from _texts(archive.read(name))
    yield content.decode(errors="replace")
    with suppress(ValueError):
        yield "".join(_strings(json.loads(content)))


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, dict):
        for item in value.values():
            yield from (*_strings(item), "\n")
    elif isinstance(value, list):
        for item in value:
            yield from _strings(item)
    elif isinstance(value, str):
        yield value


def _code(authored: AuthoredAssignment) -> Iterator[tuple[str, str]]:
    for name, definition in authored.source.definitions.items():
        what = f"the code at {authored.source.where(name)}"
        node = ast.parse(definition.text).body[0]
        is_final = name in authored.assignment.questions and not authored.source.is_changed_later(
            name
        )
        if isinstance(node, ast.Assign) and is_final:
            yield _squeeze(ast.unparse(node)), f"the key of {name}"
        is_solution = definition.file.endswith("solution.py")
        if is_solution and _is_given(name, definition.text, authored):
            continue
        for function in (n for n in ast.walk(node) if isinstance(n, ast.FunctionDef)):
            body = [line for line in function.body if not is_docstring(line)]
            lines = [
                n
                for line in body
                for n in ast.walk(line)
                if isinstance(n, ast.Assign | ast.AugAssign | ast.Return)
            ]
            pieces = [(body, _LEAST_BODY if is_solution else _LEAST_STATEMENT)]
            pieces += [([line], _LEAST_STATEMENT) for line in lines if is_solution]
            for piece, least in pieces:
                code = _squeeze(
                    "\n".join(ast.get_source_segment(definition.text, n) or "" for n in piece)
                )
                if len(code) >= least:
                    yield code.removeprefix("return"), f"{what}: `{ast.unparse(piece[-1])[:80]}`"


def _is_given(name: str, text: str, authored: AuthoredAssignment) -> bool:
    """Whether the notebook hands out a whole helper that the solution has too, as labs do."""
    return name not in authored.assignment.questions and any(
        text in c for c in authored.template.code
    )


def _hidden_arrays(frozen: FrozenAssignment) -> Iterator[tuple[np.ndarray, str]]:
    """Hidden inputs with too many digits to have been typed, and that no visible case shares."""
    visible = {
        value.tobytes()
        for question in frozen.questions.values()
        for case in question.visible
        for value in case.call.inputs.values()
        if isinstance(value, np.ndarray)
    }
    for question in frozen.questions.values():
        for case in question.hidden:
            for value in case.call.inputs.values():
                is_private = isinstance(value, np.ndarray) and value.tobytes() not in visible
                if is_private and len(_telling_digits(value)) == 3:
                    yield value, f"the hidden case {case.name!r} of {question.name}"


def _telling_digits(value: np.ndarray) -> tuple[str, ...]:
    entries = (x for x in value.flat[:12] if float(f"{x:.10g}") != x)
    return tuple(dict.fromkeys(f"{abs(x):.5e}" for x in entries))[:3]


def _hidden_bytes(frozen: FrozenAssignment) -> Iterator[tuple[str, str]]:
    return (
        (base64.b64encode(value.tobytes()).decode(), what) for value, what in _hidden_arrays(frozen)
    )


def _hidden_numbers(frozen: FrozenAssignment) -> Iterator[tuple[tuple[str, ...], str]]:
    return ((_telling_digits(value), what) for value, what in _hidden_arrays(frozen))
