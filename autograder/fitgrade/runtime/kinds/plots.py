"""Plots as answers: judged by what the Axes shows, however it was drawn."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from fitgrade.runtime.kinds.base import RESULT, Kind, Mismatch
from fitgrade.runtime.problems import Problem
from fitgrade.runtime.values import Parts, Unsupported, Value, describe, to_plain

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True)
class Plot(Kind):
    """The Axes of a new figure, which must show everything that the reference draws."""

    is_costly: ClassVar[bool] = True
    complaints: ClassVar[dict[str, str]] = {
        "lines: x": "Your lines do not have the expected x values.",
        "lines: y": "Your lines do not have the expected y values.",
        "points: x": "Your points are not at the expected places.",
        "points: y": "Your points are not at the expected heights.",
        "horizontal lines": "Your horizontal line is at another height.",
        "x scale": "Your x axis has another scale.",
        "y scale": "Your y axis has another scale.",
        "x is labelled": "Your x axis has no label.",
        "y is labelled": "Your y axis has no label.",
    }

    def observe(self, evaluate: Callable[[], object]) -> Parts:
        """The lines, points, scales and labels of the Axes that the answer returns."""
        from matplotlib.axes import Axes

        with _scratch_figures() as old_figures:
            axes = evaluate()
            if not isinstance(axes, Axes):
                # What was drawn all the same tells a slip from an empty answer.
                drawn = [
                    new
                    for figure in _open_figures()
                    if figure not in old_figures
                    for new in figure.axes
                ]
                return {RESULT: Unsupported(describe(axes)), **(_read(drawn[0]) if drawn else {})}
            # A figure with a name is new only the first time.
            is_reused = axes.figure.get_label() and getattr(evaluate(), "figure", 0) is axes.figure
            if is_reused or axes.figure.figure in old_figures:
                return {
                    RESULT: Unsupported("the Axes of a figure that was already open"),
                    **_read(axes),
                }
            return _read(axes)

    def define(self, parts: Parts, expected: Parts) -> Parts:
        """For each thing that the reference draws, the nearest one that the answer draws."""
        if RESULT in parts:
            found = describe(parts[RESULT])
            raise Mismatch(
                f"Your result is {found}; expected the Axes of a new figure.", Problem.TYPE
            )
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
            levels = np.concatenate([_table(parts, "rules", 1), *map(_level, spans)])
            if len(levels):
                shown["horizontal lines"] = _nearest_rows(rules, levels)[:, 0]
            elif not len(points) or np.allclose(nearest, points, rtol=1e-6, atol=0):
                raise Mismatch("Your plot has no horizontal line.")  # wrong points come first
        for axis in "xy":
            shown[f"{axis} scale"] = parts[f"{axis} scale"]
            if expected[f"{axis} label"]:
                label = parts[f"{axis} label"]
                shown[f"{axis} is labelled"] = np.array(isinstance(label, str) and label != "")
        return shown

    def as_given(self, part: str, parts: Parts) -> tuple[str, Value] | None:
        """All the points, since the nearest one to each expected point is not what was drawn."""
        return ("points (x, y)", parts["points"]) if part.startswith("points") else None


def _open_figures() -> list[Any]:
    from matplotlib._pylab_helpers import Gcf

    return [manager.canvas.figure for manager in Gcf.get_all_fig_managers()]


@contextmanager
def _scratch_figures() -> Iterator[list[Any]]:
    """Keep `plt.show()` from showing or closing anything, and close what gets drawn."""
    import matplotlib.pyplot as plt

    already_open, show = set(plt.get_fignums()), plt.show
    plt.show = lambda *args, **kwargs: None
    try:
        plt.figure()  # so that drawing on the current figure can be told from making a new one
        yield _open_figures()
    finally:
        plt.show = show
        for number in set(plt.get_fignums()) - already_open:
            plt.close(number)


def _read(axes: "Axes") -> Parts:
    from matplotlib.collections import LineCollection, PathCollection
    from matplotlib.lines import AxLine

    lines: list[Any] = []
    points: list[Any] = []
    rules: list[Any] = []
    for line in axes.lines:
        if not line.get_visible() or line.get_alpha() == 0:
            continue
        xy = np.asarray(line.get_xydata())
        is_joined = line.get_linestyle() not in ("None", "", " ") and line.get_linewidth() > 0
        if isinstance(line, AxLine):
            start, end = line.get_xy1(), line.get_xy2()
            if start and (line.get_slope() == 0 or (end and start[1] == end[1])):
                rules.append([[start[1]]])
        elif line.get_transform() == axes.transData:
            if is_joined:
                lines.append(xy)
            # A lone marker joins nothing, whatever the line style.
            if line.get_marker() not in ("None", "none", "", " ") and (
                not is_joined or len(xy) < 2
            ):
                points.append(xy)
        elif is_joined and line.get_transform() == axes.get_yaxis_transform():
            rules.append(_level(xy))
    for collection in axes.collections:
        if not collection.get_visible():
            continue
        if isinstance(collection, LineCollection):
            lines.extend(np.reshape(segment, (-1, 2)) for segment in collection.get_segments())
        elif isinstance(collection, PathCollection):
            points.append(np.asarray(collection.get_offsets()))
    return {
        "line lengths": to_plain([[len(line)] for line in lines]),
        "line points": to_plain(np.concatenate([np.empty((0, 2)), *lines])),
        "points": to_plain(np.concatenate([np.empty((0, 2)), *points])),
        "rules": to_plain(np.concatenate([np.empty((0, 1)), *rules])),
        "x scale": to_plain(axes.get_xscale()),
        "y scale": to_plain(axes.get_yscale()),
        "x label": to_plain((axes.get_xlabel() or axes.figure.get_supxlabel()).strip()),
        "y label": to_plain((axes.get_ylabel() or axes.figure.get_supylabel()).strip()),
    }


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


def _level(line: np.ndarray) -> np.ndarray:
    """The height of a horizontal line as a table of one row, else of none."""
    return line[:1, 1:] if (line[:, 1] == line[:1, 1]).all() else np.empty((0, 1))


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
