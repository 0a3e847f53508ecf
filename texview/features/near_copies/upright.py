"""Taking a picture back off the larger, blank canvas on which an editor has turned it."""

import numpy as np
from PIL import Image

_WORKING_SIDE = 256
_LEAST_SIDE = 16
_ANGLES = np.exp(1j * np.radians(np.arange(0, 90, 0.25)))
# Saving as JPEG leaves the canvas this share of the way to the picture's own level.
_CANVAS_NOISE = 0.05
# A disc fills 79% of the rectangle round it, and a picture that lost its corners to the canvas less than this.
_LEAST_FILLED = 0.96
_LEAST_CANVAS = 0.05


def upright(grey: np.ndarray) -> np.ndarray:
    """The content alone, if it is a tilted rectangle among four blank corners. Otherwise the image as it is."""
    step = -(-max(grey.shape) // _WORKING_SIDE)
    small = grey[::step, ::step]
    if min(small.shape) < _LEAST_SIDE:
        return grey
    corners = np.concatenate([small[y, x] for y in (slice(2), slice(-2, None)) for x in (slice(2), slice(-2, None))])
    canvas, (height, width) = corners.mean(), small.shape
    contrast = np.abs(small[height // 2] - canvas).mean()
    if np.ptp(corners) >= _CANVAS_NOISE * contrast:
        return grey
    content = np.abs(small - canvas) > contrast / 3
    rows = np.flatnonzero(content.any(axis=1))
    left, right = content[rows].argmax(axis=1), width - 1 - content[rows, ::-1].argmax(axis=1)
    area = (right - left + 1).sum()
    turned = np.concatenate([left + 1j * rows, right + 1j * rows]) / _ANGLES[:, None]
    across, down = np.ptp(turned.real, axis=1), np.ptp(turned.imag, axis=1)
    best = (across * down).argmin()
    box = across[best] * down[best]
    is_tilted = best > 0 and _LEAST_FILLED * box < area < (1 - _LEAST_CANVAS) * small.size
    if not is_tilted or min(across[best], down[best]) < _LEAST_SIDE:
        return grey
    # One pixel in from the rim, which is blended with the canvas.
    turn = _ANGLES[best]
    origin = (complex(turned[best].real.min(), turned[best].imag.min()) + 1 + 1j) * turn * step + 0.5 + 0.5j
    size = round((across[best] - 2) * step), round((down[best] - 2) * step)
    matrix = (turn.real, -turn.imag, origin.real, turn.imag, turn.real, origin.imag)
    return np.asarray(Image.fromarray(grey).transform(size, Image.Transform.AFFINE, matrix, Image.Resampling.BILINEAR))
