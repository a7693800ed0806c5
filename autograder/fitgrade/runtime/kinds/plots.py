"""Plots as answers: judged by what the Axes shows, however it was drawn."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from fitgrade.runtime.kinds.axes import (
    UNREAD,
    level,
    open_figures,
    panels_of,
    read_axes,
    scratch_figures,
)
from fitgrade.runtime.kinds.base import RESULT, Kind
from fitgrade.runtime.kinds.defining import labelled, of_line
from fitgrade.runtime.problems import Mismatch, Problem
from fitgrade.runtime.values.model import Parts, Unsupported, Value, describe
from fitgrade.runtime.values.plain import to_plain

ALREADY_OPEN = Unsupported("the Axes of a figure that was already open")
_SETS = {
    "bars": ("places", "bases", "heights"),
    "horizontal bars": ("places", "bases", "lengths"),
    "shaded area": ("x", "y"),
}
"""What is drawn in any order, with the names of its columns."""


@dataclass(frozen=True)
class Plot(Kind):
    """An Axes, which must show everything that the reference draws.

    Args:
        new_figure: Whether the answer must open a figure of its own. One line of pandas or seaborn
            draws on the current one. By default that is right, unless it is among the mistakes.

    Example:
        assignment.question("plot_masses", points=2, kind=Plot())
    """

    new_figure: bool | None = None
    is_costly: ClassVar[bool] = True
    complaints: ClassVar[dict[str, str]] = {
        "lines: x": "Your lines do not have the expected x values.",
        "lines: y": "Your lines do not have the expected y values.",
        "points: x": "Your points are not at the expected places.",
        "points: y": "Your points are not at the expected heights.",
        "horizontal lines": "Your horizontal line is at another height.",
        "vertical lines": "Your vertical line is at another place.",
        "bars: places": "Your bars are at other places. Are the bins or the categories as asked?",
        "bars: heights": "Your bars have other heights.",
        "boxes": "Your boxes have other quartiles or whiskers, or another order.",
        "x categories": "Your x axis names other categories, or has them in another order.",
        "y categories": "Your y axis names other categories, or has them in another order.",
        "x scale": "Your x axis has another scale.",
        "y scale": "Your y axis has another scale.",
        "x is labelled": "Your x axis has no label.",
        "y is labelled": "Your y axis has no label.",
    }

    def observe(self, evaluate: Callable[[], object]) -> Parts:
        """The lines, points, scales and labels of the Axes that the answer returns."""
        from matplotlib.axes import Axes

        with scratch_figures() as old_figures:
            axes = evaluate()
            if not isinstance(axes, Axes):
                # What was drawn all the same tells a slip from an empty answer.
                drawn = [
                    new
                    for figure in open_figures()
                    if figure not in old_figures
                    for new in figure.axes
                ]
                return {RESULT: to_plain(axes), **(read_axes(drawn[0]) if drawn else {})}
            # A figure with a name is new only the first time.
            is_reused = axes.figure.get_label() and getattr(evaluate(), "figure", 0) is axes.figure
            if self.new_figure is not False and (is_reused or axes.figure.figure in old_figures):
                return {
                    RESULT: ALREADY_OPEN,
                    **read_axes(axes),
                }
            has_others = len(panels_of(axes.figure.figure)) > 1
            return read_axes(axes) | (
                {UNREAD: "several panels: use `Panels()`"} if has_others else {}
            )

    def define(self, parts: Parts, expected: Parts) -> Parts:
        """For each thing that the reference draws, the nearest one that the answer draws."""
        if RESULT in parts:
            found = describe(parts[RESULT])
            wanted = "the Axes of a new figure" if self.new_figure is not False else "an Axes"
            raise Mismatch(f"Your result is {found}; expected {wanted}.", Problem.TYPE)
        shown: Parts = {}
        drawn = _lines(parts)
        # Coordinates are compared apart, because x and y have scales of their own.
        if lines := _lines(expected):
            nearest = np.array([point for line in lines for point in _nearest_line(line, drawn)])
            shown["lines: x"], shown["lines: y"] = nearest.T
        if len(points := _table(expected, "points", 2)):
            nearest = _nearest_points(points, _table(parts, "points", 2), drawn)
            shown["points: x"], shown["points: y"] = nearest.T
        if len(rules := _table(expected, "rules", 1)):
            # A line of no length shows nothing, unless there is only one point to span.
            spans = [
                line for line in drawn if len(points) == 1 or (line[:, 0] != line[:1, 0]).any()
            ]
            levels = np.concatenate([_table(parts, "rules", 1), *map(level, spans)])
            if len(levels):
                shown["horizontal lines"] = _nearest_rows(rules, levels)[:, 0]
            elif not len(points) or np.allclose(nearest, points, rtol=1e-6, atol=0):
                raise Mismatch("Your plot has no horizontal line.")  # wrong points come first
        shown |= dict(_other_marks(parts, expected, drawn))
        for axis in "xy":
            shown[f"{axis} scale"] = parts[f"{axis} scale"]
            if expected[f"{axis} label"]:
                label = parts[f"{axis} label"]
                shown[f"{axis} is labelled"] = np.array(isinstance(label, str) and label != "")
        return shown

    def as_given(self, part: str, parts: Parts) -> tuple[str, Value] | None:
        """All the points, since the nearest one to each expected point is not what was drawn."""
        panel, found, _ = part.partition("points: ")
        return (f"{panel}points (x, y)", parts[f"{panel}points"]) if found else None


@dataclass(frozen=True)
class Panels(Plot):
    """A new Figure, whose panels each show everything that the reference's do, in the same order.

    The answer may return the Figure, its array of Axes, or a seaborn grid.

    Example:
        assignment.question("plot_by_species", points=3, kind=Panels())
    """

    def observe(self, evaluate: Callable[[], object]) -> Parts:
        """What each panel shows."""
        with scratch_figures() as old_figures:
            value = first = evaluate()
            while isinstance(first, list | tuple | np.ndarray) and np.size(first[:1]):
                first = first[0]
            figure = getattr(getattr(first, "figure", None), "figure", None)
            if figure is None or (self.new_figure is not False and figure in old_figures):
                return {RESULT: to_plain(value)}
            panels = panels_of(figure)
            parts: Parts = {"number of panels": np.array(len(panels))}
            for number, axes in enumerate(panels, 1):
                parts |= labelled(f"panel {number}", read_axes(axes))
            return parts

    def define(self, parts: Parts, expected: Parts) -> Parts:
        """What defines each panel as a `Plot`."""
        if RESULT in parts:
            found = describe(parts[RESULT])
            raise Mismatch(f"Your result is {found}; expected a new Figure.", Problem.TYPE)
        count = int(np.asarray(expected["number of panels"]))
        if not np.array_equal(np.asarray(parts["number of panels"]), count):
            raise Mismatch(f"Your figure should have {count} panels.", Problem.SHAPE)
        shown: Parts = {}
        for panel in (f"panel {number}" for number in range(1, count + 1)):
            try:
                shown |= labelled(
                    panel, super().define(of_line(panel, parts), of_line(panel, expected))
                )
            except Mismatch as mismatch:
                raise Mismatch(f"In {panel}: {mismatch}", mismatch.problem) from None
        return shown


def _other_marks(
    parts: Parts, expected: Parts, lines: list[np.ndarray]
) -> Iterator[tuple[str, Value]]:
    """The bars, boxes, areas, images, vertical lines and categories that the reference has."""
    if "vertical lines" in expected:
        upright = [level(line[:, ::-1]) for line in lines if np.ptp(line[:, 1]) > 0]
        given = [_table(parts, "vertical lines", 1)] if "vertical lines" in parts else []
        if not len(places := np.concatenate([np.empty((0, 1)), *given, *upright])):
            raise Mismatch("Your plot has no vertical line.")
        yield "vertical lines", _nearest_rows(_table(expected, "vertical lines", 1), places)[:, 0]
    for name in sorted(expected, key=lambda name: not name.endswith(" categories")):
        is_compared = name in (*_SETS, "boxes", "outliers") or name.startswith("image ")
        if is_compared and name not in parts:
            raise Mismatch(f"Your plot has no {name.removesuffix(' 1')}.")
        if name in _SETS:
            rows = np.unique(_table(parts, name, len(_SETS[name])), axis=0)
            if {"bars": "x", "horizontal bars": "y"}.get(name, "") + " categories" in expected:
                rows[:, 0] = np.round(rows[:, 0])  # how wide a group of bars is drawn is free
            if name != "shaded area" and len(rows) != len(
                np.unique(_table(expected, name, 3), axis=0)
            ):
                raise Mismatch("Your plot has other bars than expected. Are the bins as asked?")
            yield from zip((f"{name}: {column}" for column in _SETS[name]), rows.T, strict=True)
        elif is_compared or name.endswith(" categories"):
            yield name, parts.get(name, "")


def _table(parts: Parts, name: str, columns: int) -> np.ndarray:
    value = parts[name]
    if not isinstance(value, np.ndarray) or (value.size and value.shape[1:] != (columns,)):
        raise Mismatch(f"Your plot holds {describe(value)}.")
    return value.reshape(-1, columns).astype(float)


def _lines(parts: Parts) -> list[np.ndarray]:
    """Each line's points, sorted, because their order is free."""
    ends = np.cumsum(_table(parts, "line lengths", 1).astype(int))
    lines = np.split(_table(parts, "line points", 2), ends)[:-1]
    return [line[np.lexsort(line.T[::-1])] for line in lines]


def _spread(wanted: np.ndarray) -> np.ndarray:
    largest = np.abs(wanted).max(axis=0)
    return np.where(largest > 0, largest, 1.0)


def _nearest_rows(wanted: np.ndarray, drawn: np.ndarray) -> np.ndarray:
    drawn_relative, unit = np.nan_to_num(drawn / _spread(wanted), nan=np.inf), _spread(wanted)
    return drawn[[np.abs(drawn_relative - row).max(axis=1).argmin() for row in wanted / unit]]


def _nearest_line(wanted: np.ndarray, lines: list[np.ndarray]) -> np.ndarray:
    drawn = [line for line in lines if line.shape == wanted.shape]
    if not drawn:
        raise Mismatch(f"Your plot has no line through {len(wanted)} points.")
    distances = np.abs((np.array(drawn) - wanted) / _spread(wanted)).max(axis=(1, 2))
    return drawn[int(np.nan_to_num(distances, nan=np.inf).argmin())]


def _nearest_points(wanted: np.ndarray, drawn: np.ndarray, lines: list[np.ndarray]) -> np.ndarray:
    for line in lines:
        if len(line) == len(wanted) > 2:
            gaps = np.abs(_nearest_rows(wanted, line) - wanted) / _spread(wanted)
            if gaps.max() < 1e-9 and np.ptp(wanted[:, 1]) > 0:
                raise Mismatch("Your points are joined by a line. They should be unconnected.")
    if not len(drawn):
        raise Mismatch("Your plot has no unconnected points.")
    return _nearest_rows(wanted, drawn)
