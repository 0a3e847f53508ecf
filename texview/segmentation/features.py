"""What is known of every place in an image: its texture by cell, and its filter responses by pixel.

Every feature depends on a pixel's surroundings alone. So tiles join without seams, and a texture looks the same in
every image.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from hashlib import shake_128
from typing import Self

import numpy as np
from scipy.ndimage import distance_transform_edt

from texview.core.tasks import checkpoint, on_threads, reporting
from texview.data.images.pixels import hidden_pixels, to_grey
from texview.descriptors.fusion.local import local_bin_maps
from texview.descriptors.kernels.dense import add_roots, blurred, derivatives
from texview.descriptors.plane import check_describable
from texview.segmentation.cells import CELL, Tile, cell_centres, cell_counts, cells_along, in_cells, tiles

# Raise it whenever the values change: a stored model holds weights for these features.
FEATURES_VERSION = 1
SKETCH_LENGTH = 256
# Blocks begin this many columns apart, which spreads them evenly over the sketch.
_BLOCK_OFFSET = 99
TILE_SIDE = 1024
# Further than any feature reaches, with the smoothing of the map added.
_MARGIN = 64
_SIGMAS = (0.7, 1.5, 3, 6)
_WIDEST_SIGMA = 12
_ROUGHNESS_SCALES = 2
_COLOUR_SIGMAS = (1, 3)
GREY_FILTERS = 2 + 4 * len(_SIGMAS) + _ROUGHNESS_SCALES
FILTERS = GREY_FILTERS + 2 * len(_COLOUR_SIGMAS)
# Columns of the filters: brightness and colour at the finest scale; all that see only a few pixels; and Laplacians.
TONE_FILTERS = [2, GREY_FILTERS, GREY_FILTERS + 2]
FINE_FILTERS = [0, *range(3, 10), *TONE_FILTERS]
CURVATURE_FILTERS = [4 + 4 * scale for scale in range(len(_SIGMAS))]
COMPONENTS, _CONTEXT_COMPONENTS = 24, 8
INPUTS = FILTERS + 2 * COMPONENTS + _CONTEXT_COMPONENTS
_BASIS_CELLS = 4000
# Filter responses take about 100 bytes a pixel. An image of more tiles than this never keeps them.
_KEPT_TILES = 4
# Each thread holds a tile's responses, so more would cost memory.
MOST_THREADS = 4


class DenseFeatures:
    """The features of one image. Threads may share them.

    Attributes
    ----------
    sketches : ndarray
        (rows, columns, SKETCH_LENGTH): the square-rooted histograms round each cell, folded into a short vector.
    samples : ndarray
        (rows, columns, FILTERS): the filter responses at the middle of each cell.
    """

    def __init__(self, image: np.ndarray, threads: int = 1) -> None:
        check_describable(image.shape)
        self._pixels, self.hidden = np.ma.getdata(image), hidden_pixels(image)
        self.shape: tuple[int, int] = image.shape[:2]
        self.tiles = tiles(self.shape, TILE_SIDE, _MARGIN)
        grid = (cells_along(self.shape[0]), cells_along(self.shape[1]))
        self.sketches = np.zeros((*grid, SKETCH_LENGTH), np.float16)
        self.samples = np.zeros((*grid, FILTERS), np.float32)
        self.shown = np.ones(grid, bool) if self.hidden is None else ~self.hidden[cell_centres(self.shape)]
        self._kept: dict[int, np.ndarray] = {}
        self.keep_filters(True)
        self._projected: tuple[Basis, np.ndarray] | None = None
        steps = [(step, number) for number in range(len(self.tiles)) for step in (self._sketch, self._sample)]
        done = on_threads(lambda job: job[0](job[1]), steps, min(threads, MOST_THREADS))
        list(reporting("Measuring the texture", done, len(steps)))

    def keep_filters(self, wanted: bool) -> None:
        """Trade memory for the time to work the filter responses out again. No value changes."""
        self._keeps = wanted and len(self.tiles) <= _KEPT_TILES
        if not self._keeps:
            self._kept = {}

    def some_cells(self, most: int) -> tuple[np.ndarray, ...]:
        """An index of visible cells, drawn at random but always the same."""
        places = np.flatnonzero(self.shown | ~self.shown.any())
        places = np.random.default_rng(0).choice(places, min(most, len(places)), replace=False)
        return np.unravel_index(places, self.shown.shape)

    def filters(self, number: int) -> np.ndarray:
        """(filters, H, W) for a tile with its margin. A grey image lacks the colour filters, which would be 0."""
        if (responses := self._kept.get(number)) is None:
            responses = _responses(self._filled(self.tiles[number]))
            if self._keeps:
                self._kept[number] = responses
        return responses

    def textures(self, basis: "Basis") -> np.ndarray:
        """Each cell's principal components, their means over a wider area, and the first few's over a wider still."""
        known = self._projected
        if known is None or known[0] is not basis:
            near = np.stack([(row - basis.centre) @ basis.axes for row in self.sketches])
            wide = smoothed(near, self.shown, 2.5)
            context = 1.5 * smoothed(wide[..., :_CONTEXT_COMPONENTS], self.shown, 5)
            self._projected = known = basis, np.concatenate([near, wide, context], axis=2)
        return known[1]

    def rows_at(self, basis: "Basis", ys: np.ndarray, xs: np.ndarray) -> np.ndarray:
        """(pixels, INPUTS): all the features of some pixels."""
        rows = np.zeros((len(ys), INPUTS), np.float32)
        rows[:, FILTERS:] = _interpolated(self.textures(basis), ys, xs)
        for number, tile in enumerate(self.tiles):
            (down, across), (top, left) = tile.inner, (part.start for part in tile.outer)
            if (inside := (down.start <= ys) & (ys < down.stop) & (across.start <= xs) & (xs < across.stop)).any():
                responses = self.filters(number)
                rows[inside, : len(responses)] = responses[:, ys[inside] - top, xs[inside] - left].T
        return rows

    def _filled(self, tile: Tile) -> np.ndarray:
        """A masked pixel takes the value of the nearest visible one, so the mask's edge does not look like a line."""
        pixels = self._pixels[tile.outer]
        if self.hidden is None or not (hidden := self.hidden[tile.outer]).any():
            return pixels
        if hidden.all():
            return np.zeros_like(pixels)
        return pixels[tuple(distance_transform_edt(hidden, return_distances=False, return_indices=True))]

    def _sample(self, number: int) -> None:
        tile = self.tiles[number]
        responses = np.moveaxis(self.filters(number), 0, 2)[tile.within]
        self.samples[in_cells(tile.inner)][..., : responses.shape[2]] = responses[cell_centres(responses.shape)]

    def _sketch(self, number: int) -> None:
        tile = self.tiles[number]
        grey = to_grey(self._filled(tile))
        visible = np.ones(grey.shape, bool) if self.hidden is None else ~self.hidden[tile.outer]
        totals = blurred(cell_counts(np.zeros(grey.shape, np.uint8), 1, visible), 1)
        sketches = np.zeros((totals.size, SKETCH_LENGTH), np.float32)
        for block, bins, length, weight in local_bin_maps(grey):
            counts = blurred(cell_counts(bins, length, visible), 1).reshape(-1, length)
            add_roots(counts, weight * _signs(block, length), block * _BLOCK_OFFSET % SKETCH_LENGTH, sketches)
        sketches = sketches.reshape(*totals.shape[:2], -1) / np.sqrt(totals.clip(1e-6))
        self.sketches[in_cells(tile.inner)] = sketches[in_cells(tile.within)]


@dataclass(frozen=True, eq=False)
class Basis:
    """The principal axes of the sketches of the marked images."""

    centre: np.ndarray
    axes: np.ndarray

    @classmethod
    def of(cls, images: Sequence[DenseFeatures]) -> Self:
        """Scaled so that the four leading components have a variance of 1 on average."""
        each = 1 + _BASIS_CELLS // len(images)
        rows = np.vstack([one.sketches[one.some_cells(each)] for one in images], dtype=np.float32)
        centre = rows.mean(axis=0)
        rows -= centre
        variances, axes = np.linalg.eigh(rows.T @ rows / len(rows))
        unit = np.sqrt(max(variances[-4:].mean(), 1e-3))
        return cls(centre, np.ascontiguousarray(axes[:, ::-1][:, :COMPONENTS] / unit, np.float32))


def smoothed(values: np.ndarray, shown: np.ndarray, sigma: float) -> np.ndarray:
    """A blur of (rows, columns, channels) in which only the places shown take part."""
    if shown.all():
        return blurred(values, sigma)
    return np.asarray(blurred(values * shown[..., None], sigma) / blurred(shown, sigma).clip(1e-6)[..., None])


def _interpolated(cells: np.ndarray, ys: np.ndarray, xs: np.ndarray) -> np.ndarray:
    """The values of (rows, columns, channels) of cells at some pixels."""
    y, x = (((at + 0.5) / CELL - 0.5).clip(0, side - 1) for at, side in zip((ys, xs), cells.shape, strict=False))
    (top, bottom), (left, right) = ((at.astype(int), np.ceil(at).astype(int)) for at in (y, x))
    down, across = (y - top)[:, None].astype(np.float32), (x - left)[:, None].astype(np.float32)
    upper, lower = (cells[row, left] * (1 - across) + cells[row, right] * across for row in (top, bottom))
    return np.asarray(upper * (1 - down) + lower * down)


@cache
def _signs(block: int, length: int) -> np.ndarray:
    """With random signs, bins can share a column and distances survive. A hash, unlike a generator, never changes."""
    return np.where(np.frombuffer(shake_128(bytes([block])).digest(length), np.uint8) & 1, 1, -1).astype(np.float32)


def _responses(pixels: np.ndarray) -> np.ndarray:
    grey = to_grey(pixels)
    out = np.empty((FILTERS if pixels.ndim == 3 else GREY_FILTERS, *grey.shape), np.float32)
    out[0], out[1] = grey, blurred(grey, _WIDEST_SIGMA)
    for scale, sigma in enumerate(_SIGMAS):
        checkpoint()
        planes = out[2 + 4 * scale :]
        planes[0] = blurred(grey, sigma)
        derivatives(planes[0], planes[1:4])
        if scale < _ROUGHNESS_SCALES:
            np.log(blurred(np.square(planes[1]), 3) + 0.002, out=out[GREY_FILTERS - _ROUGHNESS_SCALES + scale])
    if pixels.ndim == 3:
        red, green, blue = np.moveaxis(pixels, 2, 0)
        opponents = (red - green, (red + green) / 2 - blue)
        out[GREY_FILTERS:] = [blurred(channel, sigma) for channel in opponents for sigma in _COLOUR_SIGMAS]
    return out
