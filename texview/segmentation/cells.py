"""An image as square cells, and as tiles that are small enough to work on."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from texview.descriptors.kernels.dense import count_cells

CELL = 8
Box = tuple[slice, slice]


def cells_along(pixels: int, cell: int = CELL) -> int:
    return -(-pixels // cell)


def cell_counts(bins: np.ndarray, length: int, visible: np.ndarray, cell: int = CELL) -> np.ndarray:
    """(rows, columns, length): how many of each cell's visible pixels fall in each bin."""
    counts = np.zeros((*(cells_along(side, cell) for side in bins.shape), length), np.float32)
    count_cells(np.ascontiguousarray(bins), np.ascontiguousarray(visible).view(np.uint8), cell, counts)
    return counts


def cell_centres(shape: tuple[int, ...]) -> tuple[np.ndarray, ...]:
    """An index that picks the pixel at the middle of each cell."""
    return np.ix_(*(np.minimum(np.arange(cells_along(side)) * CELL + CELL // 2, side - 1) for side in shape[:2]))


def in_cells(box: Box) -> Box:
    rows, columns = (slice(part.start // CELL, cells_along(part.stop)) for part in box)
    return rows, columns


@dataclass(frozen=True)
class Tile:
    """The pixels `inner`, with a margin round them in `outer`. Both begin on the corner of a cell."""

    inner: Box
    outer: Box

    @property
    def within(self) -> Box:
        """Where `inner` lies in an array of `outer`."""
        pairs = zip(self.inner, self.outer, strict=True)
        rows, columns = (slice(inner.start - outer.start, inner.stop - outer.start) for inner, outer in pairs)
        return rows, columns


def tiles(shape: tuple[int, ...], side: int, margin: int) -> list[Tile]:
    """Nearly equal tiles of at most `side` pixels that cover an image, band by band."""

    def spans(length: int) -> list[tuple[slice, slice]]:
        edges = CELL * np.linspace(0, cells_along(length), cells_along(length, side) + 1).round().astype(int)
        return [
            (slice(start, min(stop, length)), slice(max(0, start - margin), min(stop + margin, length)))
            for start, stop in pairwise(edges.tolist())
        ]

    return [Tile((r, c), (rows, columns)) for r, rows in spans(shape[0]) for c, columns in spans(shape[1])]
