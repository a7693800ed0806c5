"""A small picture of two arrays that are too big to read, and of where they differ."""

import base64
import io

import numpy as np

_BLUE, _ORANGE, _RED = np.array([0, 114, 178]), np.array([230, 159, 0]), np.array([213, 94, 0])
_PALE, _GAP = 235, 128
_LONGEST_SIDE = 120


def picture(expected: np.ndarray, actual: np.ndarray, wrong: np.ndarray) -> str:
    """Three panels side by side, as a PNG in base64."""
    from PIL import Image  # comes with Matplotlib

    scale = np.abs(expected[np.isfinite(expected)].astype(float)).max(initial=0) or 1.0
    panels = [
        _shade(expected / scale),
        _shade(actual / scale),
        np.where(wrong[..., None], _RED, _PALE),
    ]
    tables = [panel.reshape(len(panel), -1, 3) for panel in panels]
    zoom = min(12, max(1, _LONGEST_SIDE // max(tables[0].shape[:2])))
    wide = max(zoom, 24 // tables[0].shape[1])
    tables = [table.repeat(zoom, axis=0).repeat(wide, axis=1) for table in tables]
    gap = np.full((len(tables[0]), 6, 3), _GAP)
    pixels = np.hstack([tables[0], gap, tables[1], gap, tables[2]]).astype(np.uint8)
    png = io.BytesIO()
    Image.fromarray(pixels).save(png, "png")
    return base64.b64encode(png.getvalue()).decode()


def _shade(values: np.ndarray) -> np.ndarray:
    strength = np.clip(np.nan_to_num(values), -1, 1)[..., None]
    colour = np.where(strength < 0, _BLUE, _ORANGE)
    return np.asarray(_PALE + np.abs(strength) * (colour - _PALE))
