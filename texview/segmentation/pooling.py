"""A descriptor's features for square areas all over an image, pooled from the counts in its cells.

A descriptor may set its thresholds from all that it is shown, and in training that was one texture. So it is shown
overlapping patches, of a training image's side and of half that, of which some lie within one texture.
"""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np

from texview.core.tasks import checkpoint, on_threads, report
from texview.data.images.pixels import hidden_pixels
from texview.descriptors.base import BaseDescriptor
from texview.descriptors.blocks import runs_of
from texview.descriptors.histograms import HistogramDescriptor
from texview.segmentation.cells import Box, cell_counts, cells_along

CELLS_ACROSS = 8
_PATCHES_AT_ONCE = 32
# An area counts if it shows at least this share of the pixels that the best of its size does.
_LEAST_VISIBLE = 0.4


class Areas(NamedTuple):
    """Areas of `size` (rows, columns) cells: the (row, column) of their first cells, features and visible pixels."""

    size: tuple[int, ...]
    corners: np.ndarray
    rows: np.ndarray
    pixels: np.ndarray


def pooled_areas(descriptor: BaseDescriptor, image: np.ndarray, cell: int, threads: int) -> Iterator[Areas]:
    """Areas of CELLS_ACROSS cells, and areas of half that side at every cell.

    A descriptor that counts no pixels has nothing to pool. It describes the larger areas, each as a whole.
    """
    hidden = hidden_pixels(image)
    visible = np.ones(image.shape[:2], bool) if hidden is None else ~hidden
    shown = cell_counts(np.zeros(visible.shape, np.uint8), 1, visible, cell)[..., 0]
    weights = _block_weights(descriptor)
    whole, half = (tuple(min(across, count) for count in shown.shape) for across in (CELLS_ACROSS, CELLS_ACROSS // 2))
    sizes = list(dict.fromkeys([whole] if weights is None else [whole, half]))
    least = {size: _LEAST_VISIBLE * _sums(shown, size).max() for size in sizes}

    def areas_in(patch: Box) -> list[Areas]:
        corner, size = np.array([part.start for part in patch]), shown[patch].shape
        box = tuple(slice(part.start * cell, part.stop * cell) for part in patch)
        if weights is None:
            return [Areas(size, corner[None], descriptor.features_of(image[box])[None], shown[patch].sum()[None])]
        assert isinstance(descriptor, HistogramDescriptor) and descriptor.histogram_power
        counts, found = _counts(descriptor, image[box], visible[box], cell), []
        for shape in sizes[sizes.index(size) :]:
            totals = _sums(shown[patch], shape)
            if (usable := totals >= least[shape]).any():
                rows = (_sums(counts, shape)[usable] / totals[usable, None]) ** (1 / descriptor.histogram_power)
                found.append(Areas(shape, np.argwhere(usable) + corner, weights * rows, totals[usable]))
        return found

    patches = [patch for size in sizes for patch in _patches(shown.shape, size) if shown[patch].sum() >= least[size]]
    for first in range(0, len(patches), _PATCHES_AT_ONCE):
        report("Mapping", first, len(patches))
        found = [
            areas for batch in on_threads(areas_in, patches[first:][:_PATCHES_AT_ONCE], threads) for areas in batch
        ]
        for size in sizes:
            if parts := [areas[1:] for areas in found if areas.size == size]:
                yield Areas(size, *map(np.concatenate, zip(*parts, strict=True)))


def _patches(grid: tuple[int, ...], size: tuple[int, ...]) -> Iterator[Box]:
    """Blocks of cells that overlap by half, and reach every border."""
    rows, columns = (
        [slice(start, start + own) for start in (*range(0, count - own, max(1, own // 2)), count - own)]
        for count, own in zip(grid, size, strict=True)
    )
    return product(rows, columns)


def _sums(cells: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    """The total of each block of this many (rows, columns) of cells."""
    rows, columns = (count - own + 1 for count, own in zip(cells.shape, shape, strict=False))
    bands = sum(cells[offset : offset + rows] for offset in range(shape[0]))
    return np.asarray(sum(np.asarray(bands)[:, offset : offset + columns] for offset in range(shape[1])))


def _block_weights(descriptor: BaseDescriptor) -> np.ndarray | None:
    """Each feature's factor, or None if it counts no pixels. A histogram sums to 1, so any image's features show it."""
    if not (isinstance(descriptor, HistogramDescriptor) and (power := descriptor.histogram_power)):
        return None
    lengths = [block.bins for block in descriptor.blocks]
    features = descriptor.features_of(np.random.default_rng(0).random((32, 32), np.float32))
    return np.repeat([np.linalg.norm(features[run], power) for run in runs_of(lengths)], lengths).astype(np.float32)


def _counts(descriptor: HistogramDescriptor, patch: np.ndarray, visible: np.ndarray, cell: int) -> np.ndarray:
    """(rows, columns, features) of counts."""
    runs, visible = runs_of([block.bins for block in descriptor.blocks]), np.ascontiguousarray(visible)
    counts = np.zeros((*(cells_along(side, cell) for side in visible.shape), runs[-1].stop), np.float32)
    with descriptor.guarded():
        for index, bins in descriptor.bin_maps(patch.copy()):
            checkpoint()
            length = runs[index].stop - runs[index].start
            if descriptor.is_plugin() and (bins.shape != visible.shape or not 0 <= bins.min() <= bins.max() < length):
                raise ValueError("bin_maps must give each pixel one of its block's bins")
            counts[..., runs[index]] = cell_counts(bins, length, visible, cell)
    return counts
