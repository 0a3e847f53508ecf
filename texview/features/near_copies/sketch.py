"""The small grey picture of an image from which its copies are found, whatever the descriptor."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from PIL import Image
from scipy.ndimage import gaussian_filter1d

from texview.data.images.pixels import hidden_pixels, to_grey
from texview.features.near_copies.upright import upright

# Every thumbnail has about SIDE² pixels. So a resized copy has the same thumbnail, and a crop that keeps half of the
# image is magnified by √2 at most.
SIDE = 64
_MOST_ASPECT = 4
_LEAST_CONTENT = 16
_DEVIATIONS_KEPT = 4
_HEADER = np.dtype(("<u4", 2))


class Sketch(NamedTuple):
    """A thumbnail of 8 bits, and the size in the image's own pixels of what it shows."""

    height: int
    width: int
    thumbnail: np.ndarray

    @classmethod
    def of(cls, stored: bytes) -> "Sketch":
        height, width = np.frombuffer(stored, _HEADER, 1)[0].tolist()
        thumbnail = np.frombuffer(stored, np.uint8, offset=_HEADER.itemsize)
        return cls(height, width, thumbnail.reshape(_thumbnail_shape(height, width)))


def sketch(pixels: np.ndarray) -> bytes:
    """About 4 kB that stand for an image in the search for copies.

    Parameters
    ----------
    pixels
        A decoded image, grey or colour, masked or not, in any unit.

    Returns
    -------
    What `Sketch.of` reads.
    """
    grey = np.asarray(to_grey(pixels), np.float32)
    if (hidden := hidden_pixels(pixels)) is not None:
        grey = np.where(hidden, grey[~hidden].mean(), grey)
    grey = upright(_without_border(_without_border(grey).T).T)
    shape = _thumbnail_shape(*grey.shape)
    small = np.asarray(Image.fromarray(grey).resize(shape[::-1], Image.Resampling.BICUBIC, reducing_gap=4), float)
    # A few hot pixels must not take all of the 256 levels.
    mean, reach = small.mean(), _DEVIATIONS_KEPT * small.std()
    low, high = max(small.min(), mean - reach), min(small.max(), mean + reach)
    levels = ((small - low) * (255 / (high - low) if high > low else 0) + 0.5).clip(0, 255).astype(np.uint8)
    return np.array(grey.shape, _HEADER.base).tobytes() + levels.tobytes()


def blurred(pictures: np.ndarray, sigma: float) -> np.ndarray:
    """A Gaussian blur of the last two axes. At a thumbnail's size, two matrix products are the quickest way."""
    height, width = pictures.shape[-2:]
    return np.asarray(_blur_matrix(height, sigma).T @ (pictures @ _blur_matrix(width, sigma)))


def sampled(pictures: np.ndarray, origins: np.ndarray | int, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Bilinear samples at (x, y) from flat positions in the pictures; several times quicker than SciPy's."""
    width, flat, left, top = pictures.shape[-1], pictures.ravel(), np.floor(x), np.floor(y)
    at, x, y = origins + (top * width + left).astype(np.intp), x - left, y - top
    upper, lower = flat.take(at), flat[width:].take(at)
    upper += x * (flat[1:].take(at) - upper)
    lower += x * (flat[width + 1 :].take(at) - lower)
    return np.asarray(upper + y * (lower - upper))


@lru_cache(maxsize=1024)
def _blur_matrix(size: int, sigma: float) -> np.ndarray:
    return np.asarray(gaussian_filter1d(np.eye(size, dtype=np.float32), sigma, axis=1))


def _thumbnail_shape(height: int, width: int) -> tuple[int, int]:
    stretch = math.sqrt(min(max(height / width, 1 / _MOST_ASPECT), _MOST_ASPECT))
    return round(SIDE * stretch), round(SIDE / stretch)


def _without_border(grey: np.ndarray) -> np.ndarray:
    """Without the constant rows at the top and bottom, so that the thumbnail is spent on the content."""
    if grey[0].min() < grey[0].max() and grey[-1].min() < grey[-1].max():
        return grey
    varied = np.flatnonzero(grey.min(axis=1) < grey.max(axis=1))
    return grey[varied[0] : varied[-1] + 1] if len(varied) >= _LEAST_CONTENT else grey
