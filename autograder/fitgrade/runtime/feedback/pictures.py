"""A small picture of two arrays that are too big to read, and of where they differ."""

import base64
import io

import numpy as np

_BLUE, _ORANGE, _RED = np.array([0, 114, 178]), np.array([230, 159, 0]), np.array([213, 94, 0])
_PALE = 235
_LONGEST_SIDE, _SHORTEST_SIDE, _GAP = 120, 60, 12  # pixels


def picture(expected: np.ndarray, actual: np.ndarray, wrong: np.ndarray) -> str:
    """Three panels side by side, as a PNG in base64."""
    from PIL import Image  # comes with Matplotlib

    scale = np.abs(expected[np.isfinite(expected)].astype(float)).max(initial=0) or 1.0
    expected, actual, wrong = (table.reshape(len(table), -1) for table in (expected, actual, wrong))
    zoom = _LONGEST_SIDE / max(wrong.shape)
    rows, columns = (_entries(n, max(_SHORTEST_SIDE, round(n * zoom))) for n in wrong.shape)
    # Where entries share a pixel, one wrong entry is enough to colour it.
    marked = np.logical_or.reduceat(np.logical_or.reduceat(wrong, rows), columns, axis=1)
    panels = [_shade(table[np.ix_(rows, columns)] / scale) for table in (expected, actual)]
    panels.append(np.where(marked[..., None], _RED, _PALE))
    opaque = [np.insert(panel, 3, 255, axis=2) for panel in panels]
    gap = np.zeros((len(rows), _GAP, 4))
    pixels = np.hstack([opaque[0], gap, opaque[1], gap, opaque[2]]).astype(np.uint8)
    png = io.BytesIO()
    Image.fromarray(pixels).save(png, "png")
    return base64.b64encode(png.getvalue()).decode()


def _entries(length: int, pixels: int) -> np.ndarray:
    """The first entry that falls on each pixel."""
    return np.arange(pixels) * length // pixels


def _shade(values: np.ndarray) -> np.ndarray:
    strength = np.clip(np.nan_to_num(values), -1, 1)[..., None]
    colour = np.where(strength < 0, _BLUE, _ORANGE)
    return np.asarray(_PALE + np.abs(strength) * (colour - _PALE))
