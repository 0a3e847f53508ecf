"""An image as the network sees it: about 256 square patches."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
from PIL import Image

from texview.data.images.pixels import hidden_pixels
from texview.descriptors.plane import Plane

PATCH_SIDE = 14
# As many as a square image of 224 pixels has.
_PATCH_COUNT = 256
# ImageNet's, with which the network was trained.
_CHANNEL_MEANS = np.array([0.485, 0.456, 0.406], np.float32)[:, None, None]
_CHANNEL_DEVIATIONS = np.array([0.229, 0.224, 0.225], np.float32)[:, None, None]


@dataclass(frozen=True, eq=False)
class Patches:
    """The `box` round an image's visible pixels, cut into a grid. `values` has a row for each `kept` cell of it."""

    box: tuple[slice, slice]
    kept: np.ndarray
    values: np.ndarray

    @classmethod
    def of(cls, image: np.ndarray) -> Self:
        """Of an image as `read_image` gives it. Nothing under its mask has any effect."""
        hidden = hidden_pixels(image)
        box = np.s_[:, :] if hidden is None or hidden.all() else _box_round(~hidden)
        hidden = hidden_pixels(image[box])
        channels = np.moveaxis(np.atleast_3d(np.ma.getdata(image)[box]), 2, 0)
        rows, columns = _grid(*channels.shape[1:])
        size = (columns * PATCH_SIDE, rows * PATCH_SIDE)
        planes = (Image.fromarray(Plane.filled(channel, hidden).values) for channel in channels)
        resized = np.array([plane.resize(size, Image.Resampling.BICUBIC) for plane in planes]).clip(0, 1)
        standard = (resized - _CHANNEL_MEANS) / _CHANNEL_DEVIATIONS
        cells = standard.reshape(3, rows, PATCH_SIDE, columns, PATCH_SIDE).transpose(1, 3, 0, 2, 4)
        kept = np.ones((rows, columns), bool) if hidden is None else _mostly_visible(hidden, rows, columns)
        return cls(box, kept, cells[kept].reshape(-1, 3 * PATCH_SIDE**2))

    def spread(self, amounts: np.ndarray, image: np.ndarray) -> np.ndarray:
        """An (H, W) map with the same sum as `amounts`: each patch's amount is shared among its visible pixels."""
        pixels = np.zeros(image.shape[:2])
        hidden = hidden_pixels(image[self.box])
        visible = np.ones(pixels[self.box].shape, bool) if hidden is None else ~hidden
        rows, columns = map(_overlaps, self.kept.shape, visible.shape)
        density = np.zeros(self.kept.shape)
        density[self.kept] = amounts / (rows @ visible @ columns.T)[self.kept]
        pixels[self.box] = rows.T @ density @ columns * visible
        return pixels


def _grid(height: int, width: int) -> tuple[int, int]:
    """Rows and columns of patches, in nearly the image's proportions."""
    across = max(1, round(math.sqrt(_PATCH_COUNT * min(height, width) / max(height, width))))
    along = round(_PATCH_COUNT / across)
    return (across, along) if height <= width else (along, across)


def _box_round(visible: np.ndarray) -> tuple[slice, slice]:
    rows, columns = np.flatnonzero(visible.any(axis=1)), np.flatnonzero(visible.any(axis=0))
    return slice(rows[0], rows[-1] + 1), slice(columns[0], columns[-1] + 1)


def _mostly_visible(hidden: np.ndarray, rows: int, columns: int) -> np.ndarray:
    cover = _overlaps(rows, hidden.shape[0]) @ ~hidden @ _overlaps(columns, hidden.shape[1]).T
    return np.asarray(cover >= cover.max() / 2)


def _overlaps(cells: int, pixels: int) -> np.ndarray:
    """The length that each cell shares with each pixel along one side, in whole units so that sums are exact."""
    cell_edges, pixel_edges = np.arange(cells + 1.0)[:, None] * pixels, np.arange(pixels + 1.0) * cells
    return np.asarray(
        (np.minimum(cell_edges[1:], pixel_edges[1:]) - np.maximum(cell_edges[:-1], pixel_edges[:-1])).clip(0)
    )
