"""Build dataclasses from decoded JSON, by their type annotations."""

from collections.abc import Callable, Mapping
from dataclasses import fields, is_dataclass
from enum import Enum
from functools import partial
from types import UnionType
from typing import Any, Literal, TypeVar, Union, get_args, get_origin, get_type_hints

T = TypeVar("T")
Reader = Callable[[Any], Any]


class Loader:
    """Reads data as a given type, and raises TypeError or ValueError where it does not fit.

    `special` holds readers for types that need their own, wherever those occur.
    A field with a default may be absent from the data, and an unknown field is refused.
    """

    def __init__(self, special: Mapping[Any, Reader] | None = None) -> None:
        self._readers: dict[Any, Reader] = {Any: lambda data: data, **(special or {})}

    def load(self, wanted: type[T], data: object) -> T:
        """`data` as an instance of `wanted`."""
        loaded: T = self.reader(wanted)(data)
        return loaded

    def reader(self, wanted: Any) -> Reader:
        """The function that reads one type. It is built once, as annotations are slow to read."""
        if wanted not in self._readers:
            self._readers[wanted] = self._build(wanted)
        return self._readers[wanted]

    def _build(self, wanted: Any) -> Reader:
        origin, arguments = get_origin(wanted), get_args(wanted)
        if origin is Literal:
            return partial(_one_of, arguments)
        if origin in (Union, UnionType):
            return partial(_first_that_fits, [self.reader(option) for option in arguments])
        if origin in (list, tuple):
            read_item = self.reader(arguments[0])  # a tuple is always tuple[X, ...]
            return lambda data: origin(map(read_item, _checked(list, data)))
        if origin is dict:
            read = self.reader(arguments[1])
            return lambda data: {key: read(item) for key, item in _checked(dict, data).items()}
        if issubclass(wanted, Enum):
            return wanted  # type: ignore[no-any-return]
        if is_dataclass(wanted):
            hints = get_type_hints(wanted)
            readers = {field.name: self.reader(hints[field.name]) for field in fields(wanted)}
            return partial(_instance, wanted, readers)
        return partial(_checked, (float, int) if wanted is float else wanted)


def _checked(wanted: Any, data: Any) -> Any:
    if not isinstance(data, wanted):
        raise TypeError(f"{type(data).__name__} in place of {wanted}")
    return data


def _one_of(options: tuple[object, ...], data: object) -> object:
    return options[options.index(data)]


def _first_that_fits(readers: list[Reader], data: object) -> object:
    for read in readers[:-1]:
        try:
            return read(data)
        except TypeError:
            continue
    return readers[-1](data)


def _instance(wanted: Any, readers: dict[str, Reader], data: Any) -> object:
    if isinstance(data, wanted):  # the JSON decoder has already built it
        return data
    if unknown := _checked(dict, data).keys() - readers.keys():
        raise TypeError(f"{wanted.__name__} has no field {min(unknown)!r}")
    return wanted(**{name: readers[name](item) for name, item in data.items()})
