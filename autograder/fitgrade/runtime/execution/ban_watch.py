"""Notice calls of banned functions that reading the code cannot find, as through `eval`."""

import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import islice
from types import ModuleType
from typing import Any

from fitgrade.runtime.execution.tracebacks import Namespace, is_students_frame


class _Watched:
    """A function with another body. It keeps its attributes, as `np.max` needs `maximum.reduce`."""

    def __init__(self, function: object, body: Callable[..., Any]) -> None:
        self._function, self._body = function, body

    def __getattr__(self, name: str) -> Any:
        return getattr(self._function, name)

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        return self._body(*args, **kwargs)


class BanWatch:
    """A context in which the student's calls of banned functions are added to a list."""

    def __init__(
        self, bans: tuple[str, ...], libraries: tuple[str, ...], namespace: Namespace
    ) -> None:
        self._namespace, self._calls = namespace, list[str]()
        self._originals = [
            (module, ban, getattr(module, ban)) for module, ban in _holders(bans, libraries)
        ]

    def __enter__(self) -> list[str]:
        for module, ban, function in self._originals:
            setattr(module, ban, _Watched(function, partial(self._watched, ban, function)))
        return self._calls

    def __exit__(self, *_: object) -> None:
        for module, ban, function in self._originals:
            setattr(module, ban, function)

    def _watched(self, ban: str, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        if is_students_frame(sys._getframe(2), self._namespace):
            self._calls.append(ban)
        return function(*args, **kwargs)


class _ModuleIndex:
    """Which modules hold which names.

    The warm parent builds it, because a forked worker would copy every page that it scanned.
    """

    def __init__(self) -> None:
        self._count = 0
        self._by_name: dict[str, list[ModuleType]] = defaultdict(list)

    def build(self) -> None:
        self._count = len(sys.modules)
        for name, module in list(sys.modules.items()):
            if name.partition(".")[0] not in sys.stdlib_module_names:
                for attribute in getattr(module, "__dict__", {}):
                    self._by_name[attribute].append(module)

    def candidates(self, name: str) -> Iterator[ModuleType]:
        """The indexed modules that hold a name, and all that were imported since."""
        yield from self._by_name.get(name, ())
        later = max(0, len(sys.modules) - self._count)
        yield from list(islice(reversed(sys.modules.values()), later))


MODULES = _ModuleIndex()


@cache
def _holders(bans: tuple[str, ...], libraries: tuple[str, ...]) -> list[tuple[ModuleType, str]]:
    return [
        (module, ban)
        for ban in bans
        for module in MODULES.candidates(ban)
        if callable(getattr(module, "__dict__", {}).get(ban))
        and not isinstance(getattr(module, ban), type)  # libraries subclass and test for these
        and getattr(module, "__name__", "").startswith(libraries)
    ]
