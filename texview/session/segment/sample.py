"""The image that the Segment tab opens on: three of scikit-image's photographs, side by side."""

import numpy as np

from texview.data.images.files import LoadedImage
from texview.data.images.header import Header
from texview.data.samples import SAMPLES

# In place of a path.
SAMPLE = ""
SAMPLE_CLASSES = ("Brick", "Grass", "Gravel")
_SHAPE = (400, 512)


def sample_truth() -> np.ndarray:
    """Brick to the left, grass to the upper right with an island among the bricks, and gravel below."""
    ys, xs = np.indices(_SHAPE)
    left, upper = xs < 225 + 28 * np.sin(ys / 55), ys < 195 + 26 * np.sin(xs / 48)
    island = np.hypot(ys - 305, xs - 88) < 56
    return np.where(left & ~island, 1, np.where(upper | island, 2, 3)).astype(np.uint8)


def sample_image() -> LoadedImage:
    photographs = [SAMPLES[name.lower()]()[: _SHAPE[0], : _SHAPE[1]] for name in SAMPLE_CLASSES]
    return LoadedImage(np.choose(sample_truth() - 1, photographs), 8, (), Header(*_SHAPE, "PNG"))
