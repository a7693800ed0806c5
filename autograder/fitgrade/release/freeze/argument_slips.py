"""The reference, called with one argument changed in a way that students often change it."""

import inspect
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from fitgrade.runtime.diagnosis.patterns import size_in_words
from fitgrade.runtime.frozen import Call

Inputs = dict[str, Any]


@dataclass(frozen=True)
class ArgumentSlip:
    """One change to a case's inputs, with the mistake that it stands for."""

    name: str
    hint: str
    worth: float
    change: Callable[[Inputs], Inputs]

    def applied_to(self, call: Call) -> Call:
        """The changed call, or the call itself where it lacks the argument."""
        try:
            with np.errstate(all="ignore"):
                return Call(call.script, call.inputs | self.change(call.inputs))
        except (AttributeError, KeyError, TypeError, ValueError, IndexError, ZeroDivisionError):
            return call


def argument_slips(reference: Any, calls: Sequence[Call]) -> Iterator[ArgumentSlip]:
    """The slips that fit the arguments of these calls, the likeliest first."""
    examples: Inputs = {}
    for call in calls:
        examples = {k: v for k, v in call.inputs.items() if v is not None} | examples
    arrays = {name: value for name, value in examples.items() if isinstance(value, np.ndarray)}
    data = next((name for name in arrays if arrays[name].ndim), None)
    for name, parameter in inspect.signature(reference).parameters.items():
        if name in examples and parameter.default is not parameter.empty:
            yield _slip(
                name,
                "ignored",
                "left at its default, whatever is passed",
                0.55,
                partial(_constant, parameter.default),
            )
    for name, value in examples.items():
        # A list of settings, such as penalties, does not have an entry for each row of the data.
        lengths = (
            {np.shape(call.inputs.get(key, 0))[:1] for key in (name, data or name)}
            for call in calls
        )
        is_a_setting = isinstance(value, float) or (
            np.ndim(value) == 1 and max(map(len, lengths)) > 1
        )
        if is_a_setting or type(value) is int:
            yield from _factors(name, data, arrays[data].ndim if data else 0)
        if type(value) is int:
            yield _slip(
                name,
                "plus_one",
                "one larger. Where does your counting start and stop",
                0.55,
                lambda x, _: x + 1,
            )
            yield _slip(
                name,
                "minus_one",
                "one smaller. Where does your counting start and stop",
                0.55,
                lambda x, _: x - 1,
            )
        if isinstance(value, np.ndarray) and value.ndim == 1:
            yield _slip(
                name,
                "sorted",
                "sorted. Keep the order that is given",
                0.65,
                lambda x, _: np.sort(x),
            )
            yield _slip(
                name,
                "sorted_downwards",
                "sorted from the largest down. Keep the order that is given",
                0.65,
                lambda x, _: np.sort(x)[::-1],
            )
        if isinstance(value, np.ndarray) and value.ndim:
            yield _slip(
                name, "centred", "centred on its mean", 0.45, lambda x, _: x - x.mean(axis=0)
            )
        if isinstance(value, np.ndarray) and value.ndim == 2:
            yield _slip(
                name,
                "with_ones",
                "given an extra first column of ones. Use it as it is",
                0.5,
                lambda x, _: np.insert(x, 0, 1, axis=1),
            )
            yield _slip(
                name,
                "normalised",
                "rescaled to columns of length 1. Use it as it is",
                0.45,
                lambda x, _: x / np.where(x.any(axis=0), np.linalg.norm(x, axis=0), 1),
            )


def _factors(name: str, data: str | None, axes: int) -> Iterator[ArgumentSlip]:
    half = ". Follow each factor of 2 and ½ through your formula"
    yield _slip(name, "doubled", f"twice as large{half}", 0.55, lambda x, _: 2 * x)
    yield _slip(name, "halved", f"half as large{half}", 0.55, lambda x, _: x / 2)
    yield _slip(name, "squared", "squared", 0.55, lambda x, _: x**2)
    yield _slip(name, "rooted", "replaced by its square root", 0.55, lambda x, _: np.sqrt(x))
    yield _slip(name, "negated", "of the opposite sign", 0.5, lambda x, _: -x)
    yield _slip(name, "inverted", "replaced by its reciprocal", 0.5, lambda x, _: 1 / x)
    for times, words in ((1, ""), (2, "twice "), (0.5, "half ")) if data else ():
        size = f"{words}{size_in_words(data or '', axes, 0)}. Is a sum being taken for a mean"
        for power, label, verb in ((1, "times", "multiplied"), (-1, "over", "divided")):
            label += f"_{words}n".replace(" ", "_")
            yield _slip(
                name, label, f"{verb} by {size}", 0.55, partial(_by_size, data or "", times, power)
            )


def _by_size(data: str, times: float, power: int, value: Any, inputs: Inputs) -> Any:
    return value * (times * len(inputs[data])) ** power


def _constant(default: object, value: Any, inputs: Inputs) -> object:
    return default


def _slip(
    name: str, label: str, words: str, worth: float, change: Callable[[Any, Inputs], Any]
) -> ArgumentSlip:
    end = "?" if re.search(r"\. (Is|Where) ", words) else "."
    hint = f"Your results are those that come out with `{name}` {words}{end}"
    return ArgumentSlip(
        f"{name}_{label}", hint, worth, lambda inputs: {name: change(inputs[name], inputs)}
    )
