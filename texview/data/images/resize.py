"""Images at other sizes, and images for the screen."""

import math

import numpy as np
from PIL import Image

from texview.core.errors import InputError
from texview.core.files import PathLike
from texview.core.tasks import checkpoint
from texview.data.images.files import load_image
from texview.data.images.formats.raster import check_size
from texview.data.images.pixels import hidden_pixels

# An image that spans less of its range than this is stretched for display. 14 bits in 16 span a quarter.
_NARROW_RANGE = 0.25
_ROWS_AT_ONCE = 128


def rescale(image: np.ndarray, scale: float) -> np.ndarray:
    """A float32 image with both sides multiplied by `scale`, antialiased. Masked pixels lend it no colour."""
    if not 0 < scale < math.inf:
        raise InputError(f"scale must be a number above 0, not {scale}")
    height, width = (max(1, round(side * scale)) for side in image.shape[:2])
    return resized(image, height, width)


def resized(image: np.ndarray, height: int, width: int) -> np.ndarray:
    """As `rescale`, to a given size."""
    if (height, width) == image.shape[:2]:
        return image
    check_size(height, width)
    hidden = hidden_pixels(image)
    planes = np.atleast_3d(np.ma.getdata(image))
    result = np.empty((height, width, planes.shape[2]), np.float32)
    for channel in range(planes.shape[2]):
        plane = planes[..., channel]
        result[..., channel] = _resample(plane if hidden is None else np.where(hidden, 0, plane), height, width)
    shape = (height, width, *image.shape[2:])
    if hidden is None:
        return result.clip(0, 1, out=result).reshape(shape)
    cover = _resample(~hidden, height, width)[..., None]
    mask = np.repeat(cover < 0.5, planes.shape[2], axis=2)
    result = np.where(mask, 0, result / np.maximum(cover, 0.5)).clip(0, 1).reshape(shape)
    return np.ma.array(result, mask=mask.reshape(shape)) if mask.any() else result


def _resample(plane: np.ndarray, height: int, width: int) -> np.ndarray:
    checkpoint()
    # Pillow widens this filter as it shrinks. Its weights are never negative, so edges do not ring.
    source = Image.fromarray(np.ascontiguousarray(plane, np.float32))
    return np.asarray(source.resize((width, height), Image.Resampling.BILINEAR))


def for_display(image: np.ndarray, stretch: bool = True) -> np.ndarray:
    """uint8 RGBA of shape (H, W, 4). Masked pixels are transparent, and a narrow range of values is stretched."""
    hidden = hidden_pixels(image)
    planes = np.atleast_3d(np.ma.getdata(image))
    visible = True if hidden is None else ~hidden[..., None]
    low, high = float(planes.min(where=visible, initial=1)), float(planes.max(where=visible, initial=0))
    # Less than a 16-bit step is rounding in a flat image.
    if not (stretch and 1e-5 < high - low <= _NARROW_RANGE):
        low, high = 0, 1
    rgba = np.full((*planes.shape[:2], 4), 255, np.uint8)
    for top in range(0, len(planes), _ROWS_AT_ONCE):
        rows = slice(top, top + _ROWS_AT_ONCE)
        levels = ((planes[rows] - low) * (255 / (high - low)) + 0.5).clip(0, 255).astype(np.uint8)
        for channel in range(3):
            rgba[rows, :, channel] = levels[..., channel % levels.shape[2]]
    if hidden is not None:
        rgba[hidden] = 0
    return rgba


def thumbnail(path: PathLike, side: int) -> np.ndarray:
    """The file's picture as `for_display` gives it, with its longer side at most `side`."""
    image = load_image(path, side=side)
    # Shrinking narrows any texture's range, so only a deep file is taken to be using little of it.
    return for_display(rescale(image.pixels, min(1, side / max(image.pixels.shape[:2]))), stretch=image.bits > 8)
