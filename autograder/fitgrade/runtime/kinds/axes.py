"""Read what a Matplotlib Axes shows, however it was drawn."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from fitgrade.runtime.values.model import Parts
from fitgrade.runtime.values.plain import to_plain

UNREAD = "cannot be judged"
"""The part that names what is drawn, and is not read. A reference may not have it."""
_COLUMNS = {
    "points": 2,
    "rules": 1,
    "vertical lines": 1,
    "bars": 3,
    "horizontal bars": 3,
    "boxes": 5,
    "outliers": 1,
    "shaded area": 2,
}
_ALWAYS_GIVEN = ("points", "rules")


def open_figures() -> list[Any]:
    """The figures that pyplot holds."""
    from matplotlib._pylab_helpers import Gcf

    return [manager.canvas.figure for manager in Gcf.get_all_fig_managers()]


@contextmanager
def scratch_figures() -> Iterator[list[Any]]:
    """Keep `plt.show()` from showing or closing anything, and close what gets drawn."""
    import matplotlib.pyplot as plt
    from matplotlib.axes import Axes

    already_open, show, draw_boxes = set(plt.get_fignums()), plt.show, Axes.bxp

    def noting_boxes(axes: Any, bxpstats: Any, *args: Any, **kwargs: Any) -> Any:
        # Matplotlib, pandas and seaborn all draw boxes through here, each at places of its own.
        artists = draw_boxes(axes, bxpstats, *args, **kwargs)
        vars(axes).setdefault("box_plots", []).append((bxpstats, artists))
        return artists

    plt.show = lambda *args, **kwargs: None
    Axes.bxp = noting_boxes  # type: ignore[method-assign,assignment]
    try:
        plt.figure()  # so that drawing on the current figure can be told from making a new one
        yield open_figures()
    finally:
        plt.show, Axes.bxp = show, draw_boxes  # type: ignore[method-assign]
        for number in set(plt.get_fignums()) - already_open:
            plt.close(number)


def panels_of(figure: Any) -> list[Any]:
    """A figure's Axes, without its colour bars and its blank places."""
    return [axes for axes in figure.axes if axes.get_label() != "<colorbar>" and axes.has_data()]


@dataclass
class _Drawn:
    """What has been found on an Axes so far."""

    tables: dict[str, list[Any]] = field(default_factory=lambda: {name: [] for name in _COLUMNS})
    lines: list[Any] = field(default_factory=list)
    images: list[Any] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)


def read_axes(axes: Any) -> Parts:
    """The data that an Axes shows, its scales and its labels."""
    drawn = _Drawn()
    taken = {*_read_boxes(axes, drawn), *_read_bars(axes, drawn)}
    for read, artists in (
        (_read_line, axes.lines),
        (_read_collection, axes.collections),
        (_read_patch, axes.patches),
    ):
        for artist in artists:
            if artist not in taken and artist.get_visible() and artist.get_alpha() != 0:
                read(artist, axes, drawn)
    drawn.images += [image.get_array() for image in axes.images if image.get_visible()]
    parts: Parts = {
        "line lengths": to_plain([[len(line)] for line in drawn.lines]),
        "line points": to_plain(np.concatenate([np.empty((0, 2)), *drawn.lines])),
        "x scale": to_plain(axes.get_xscale()),
        "y scale": to_plain(axes.get_yscale()),
        "x label": to_plain((axes.get_xlabel() or axes.figure.get_supxlabel()).strip()),
        "y label": to_plain((axes.get_ylabel() or axes.figure.get_supylabel()).strip()),
    }
    for name, rows in drawn.tables.items():
        if rows or name in _ALWAYS_GIVEN:
            parts[name] = to_plain(np.concatenate([np.empty((0, _COLUMNS[name])), *rows]))
    parts |= {f"image {n}": to_plain(image) for n, image in enumerate(drawn.images, 1)}
    for axis, name in ((axes.xaxis, "x"), (axes.yaxis, "y")):
        if names := _categories(axis):
            parts[f"{name} categories"] = ", ".join(names)
    return parts | ({UNREAD: drawn.unread[0]} if drawn.unread else {})


def _categories(axis: Any) -> list[str]:
    """The words along an axis, where words and not numbers name its places."""
    formatter = axis.get_major_formatter()
    if type(formatter).__name__ not in ("StrCategoryFormatter", "FixedFormatter", "FuncFormatter"):
        return []
    names = [str(name) for name in formatter.format_ticks(sorted(axis.get_majorticklocs())) if name]
    return names if any(letter.isalpha() for name in names for letter in name) else []


def _read_boxes(axes: Any, drawn: _Drawn) -> Iterator[Any]:
    for boxes, artists in vars(axes).get("box_plots", []):
        for box in boxes:
            drawn.tables["boxes"].append(
                [[box[key] for key in ("whislo", "q1", "med", "q3", "whishi")]]
            )
            if artists["fliers"]:
                drawn.tables["outliers"].append(np.sort(box["fliers"]).reshape(-1, 1))
        yield from (artist for group in artists.values() for artist in group)


def _read_bars(axes: Any, drawn: _Drawn) -> Iterator[Any]:
    """Each bar as its place, its base and its length."""
    for bars in axes.containers:
        if orientation := getattr(bars, "orientation", None):
            across, name = (1, "horizontal bars") if orientation == "horizontal" else (0, "bars")
            for bar in bars:
                corner, size = bar.get_xy(), (bar.get_width(), bar.get_height())
                place, along = corner[across] + size[across] / 2, 1 - across
                if bar.get_visible() and size[along] and not np.isnan(size[along]):
                    drawn.tables[name].append([[place, corner[along], size[along]]])
                yield bar


def _read_line(line: Any, axes: Any, drawn: _Drawn) -> None:
    from matplotlib.lines import AxLine

    xy, transform = np.asarray(line.get_xydata()), None
    is_joined = line.get_linestyle() not in ("None", "", " ") and line.get_linewidth() > 0
    if isinstance(line, AxLine):
        start, end = line.get_xy1(), line.get_xy2()
        if start and (line.get_slope() == 0 or (end and start[1] == end[1])):
            drawn.tables["rules"].append([[start[1]]])
        else:
            drawn.unread.append("a sloping `axline`")
    elif (transform := line.get_transform()) == axes.transData:
        if len(xy) and np.isnan(xy).any(axis=1).all():
            return
        if is_joined and len(xy):
            drawn.lines.append(xy)
        # A lone marker joins nothing, whatever the line style.
        if line.get_marker() not in ("None", "none", "", " ") and (not is_joined or len(xy) < 2):
            drawn.tables["points"].append(xy)
    elif is_joined and transform == axes.get_yaxis_transform():
        drawn.tables["rules"].append(level(xy))
    elif is_joined and transform == axes.get_xaxis_transform():
        drawn.tables["vertical lines"].append(level(xy[:, ::-1]))
    else:
        drawn.unread.append("a line that is not in the data's coordinates")


def level(line: np.ndarray) -> np.ndarray:
    """The height of a horizontal line as a table of one row, else of none."""
    return line[:1, 1:] if (line[:, 1] == line[:1, 1]).all() else np.empty((0, 1))


def _read_collection(collection: Any, axes: Any, drawn: _Drawn) -> None:
    from matplotlib import collections

    if isinstance(collection, collections.LineCollection):
        drawn.lines.extend(np.reshape(segment, (-1, 2)) for segment in collection.get_segments())
    elif isinstance(collection, collections.PathCollection):
        drawn.tables["points"].append(np.asarray(collection.get_offsets()))
    elif isinstance(collection, collections.QuadMesh):
        rows, columns = np.asarray(collection.get_coordinates()).shape[:2]
        values = np.ma.asarray(collection.get_array())
        drawn.images.append(values if values.ndim > 1 else values.reshape(rows - 1, columns - 1))
    elif isinstance(collection, collections.PolyCollection) and collection.get_array() is None:
        drawn.tables["shaded area"] += [
            np.asarray(path.vertices) for path in collection.get_paths()
        ]
    else:
        drawn.unread.append(f"a {type(collection).__name__}")


def _read_patch(patch: Any, axes: Any, drawn: _Drawn) -> None:
    from matplotlib.patches import Polygon, Rectangle, StepPatch

    if isinstance(patch, StepPatch):
        heights, edges, _ = patch.get_data()
    elif isinstance(patch, Polygon) and _is_a_staircase(corners := np.asarray(patch.get_xy())):
        edges = np.unique(corners[:, 0])  # from `hist(histtype="step")`
        heights = corners[1 : 2 * len(edges) - 1 : 2, 1]
    else:
        # seaborn adds rectangles of no size for its legends.
        if not isinstance(patch, Rectangle) or (patch.get_width() and patch.get_height()):
            drawn.unread.append(f"a {type(patch).__name__}")
        return
    bars = np.c_[(edges[1:] + edges[:-1]) / 2, np.zeros(len(heights)), heights]
    drawn.tables["bars"].append(bars[bars[:, 2] != 0])


def _is_a_staircase(corners: np.ndarray) -> bool:
    steps = np.diff(corners, axis=0)[:-1]
    return len(steps) > 4 and not steps[::2, 0].any() and not steps[1::2, 1].any()
