"""The LBP kernel of the evolutions: codes, their counts and the automaton's update, in a single pass.

The image is taken in bands that stay in the processor's cache. Each band is copied with its mirrored border, and coded
tile by tile.
"""

from math import ceil

import numba
import numpy as np

from texview.descriptors.kernels.compiling import helper, kernel
from texview.descriptors.kernels.patterns import automaton_step, ternary_codes
from texview.descriptors.kernels.simd import (
    LANES,
    TILE_PIXELS,
    TILE_ROWS,
    Pointer,
    moved,
    no_tallies,
    pointer,
    store_codes,
    tallied,
    tally_total,
)
from texview.descriptors.rings import Ring, stencil

STENCILS = numba.typeof(stencil(Ring(8, 1)))
UNCOUNTED = 255
NO_MASK = np.zeros(0, np.uint8)

_BAND_PIXELS = 65536
_MIN_BAND_ROWS = 32
# A lane's tally is a byte.
_COUNT_CHUNK = 255 * TILE_PIXELS
_CACHE_LINE = 64


@helper
def mirrored(index: int, size: int) -> int:
    """Where an index beyond the border falls, with the edge pixel repeated."""
    while not 0 <= index < size:
        index = -1 - index if index < 0 else 2 * size - 1 - index
    return index


@helper
def copy(source: Pointer, target: Pointer, count: int) -> None:
    for i in range(count):
        target[i] = source[i]


@helper
def mirror_columns(origin: Pointer, stride: int, rows: int, width: int, left: int, right: int) -> None:
    """Fill so many columns on either side of each row."""
    for border in range(left + right):
        column = border - left if border < left else width + border - left
        source = mirrored(column, width)
        for row in range(rows):
            origin[row * stride + column] = origin[row * stride + source]


@helper
def _fill_band(
    pixels: Pointer, height: int, width: int, top: int, first: int, last: int, origin: Pointer, stride: int, margin: int
) -> None:
    """Put image rows first..last into the band, whose `origin` is the pixel (top, 0)."""
    for row in range(first, last):
        source = mirrored(row, height)
        # Rows below the image come from the band, since the automaton may already have moved the image's on.
        start = moved(origin, (source - top) * stride) if row >= height else moved(pixels, source * width)
        copy(start, moved(origin, (row - top) * stride), width)
    mirror_columns(moved(origin, (first - top) * stride), stride, last - first, width, margin, margin)


@helper
def _code_band(
    origin: Pointer, stride: int, rows: int, width: int, ring: np.ndarray, threshold: float, codes: Pointer
) -> None:
    for row in range(0, rows, TILE_ROWS):
        # From the right, so that what the last tile spills into the next row is then written over.
        for column in range((width - 1) // LANES * LANES, -1, -LANES):
            tile = ternary_codes(moved(origin, row * stride + column), stride, ring, len(ring), threshold)[0]
            store_codes(moved(codes, row * width + column), width, tile)


@helper
def _count(codes: Pointer, size: int, counts: Pointer, bins: int) -> None:
    """Add to `counts`. The codes must be followed by a tile's worth of UNCOUNTED."""
    for chunk in range(0, size, _COUNT_CHUNK):
        for code in range(0, bins, 4):
            a = b = c = d = no_tallies()
            for at in range(chunk, min(chunk + _COUNT_CHUNK, size), TILE_PIXELS):
                start = moved(codes, at)
                a, b = tallied(a, start, code), tallied(b, start, code + 1)
                c, d = tallied(c, start, code + 2), tallied(d, start, code + 3)
            totals = tally_total(a), tally_total(b), tally_total(c), tally_total(d)
            for i in range(min(4, bins - code)):
                counts[code + i] += totals[i]


def aligned_empty(size: int, dtype: type) -> np.ndarray:
    """An array that begins on a cache line."""
    room = np.empty(size * np.dtype(dtype).itemsize + _CACHE_LINE, np.uint8)
    start = -room.ctypes.data % _CACHE_LINE
    return room[start : start - _CACHE_LINE].view(dtype)


def workspace(height: int, width: int, margin: int) -> tuple[np.ndarray, np.ndarray]:
    """The `band` and the `codes` that `sweep` works in."""
    rows = ceil(min(max(_BAND_PIXELS // width, _MIN_BAND_ROWS), height) / TILE_ROWS) * TILE_ROWS
    # An odd number of vectors, or the rows would compete for the same cache sets.
    stride = (ceil(width / LANES) + ceil(2 * margin / LANES) | 1) * LANES
    # One spare row above and one below, for the first row's left border and for aligning the rest.
    band = np.zeros((rows + 2 * margin + 2, stride), np.float32)
    return band, np.empty(rows * width + 2 * _CACHE_LINE + TILE_PIXELS, np.uint8)


@kernel(
    (
        *(numba.float32[:, :, ::1], numba.uint8[::1], STENCILS, numba.intp[::1], numba.intp, numba.float32),
        *(numba.float64, numba.uint8[:, ::1], numba.int64[:, ::1], numba.float32[:, ::1], numba.uint8[::1]),
    )
)
def sweep(
    images: np.ndarray, mask: np.ndarray, stencils: np.ndarray, starts: np.ndarray, margin: int, threshold: float,
    alpha: float, maps: np.ndarray, counts: np.ndarray, band: np.ndarray, band_codes: np.ndarray,
) -> None:  # fmt: skip
    """Code images with each ring, in one pass for each row of `counts`: the images in turn, or the only one again.

    `maps` (rings, pixels) receives the last codes, and each row of `counts` the rings' counts end to end. `mask`,
    `maps` and the rows of `counts` may be empty. With `alpha` above 0, each pass also moves its image one step on.
    """
    _, height, width = images.shape
    band_rows, stride = band.shape[0] - 2 * margin - 2, band.shape[1]
    origin = moved(pointer(band), (margin + 1) * stride + -np.intp(band.ctypes.data) // 4 % LANES)
    codes = moved(pointer(band_codes), -np.intp(band_codes.ctypes.data) % _CACHE_LINE)
    for step in range(len(counts)):
        image = moved(pointer(images), min(step, len(images) - 1) * height * width)
        for top in range(0, height, band_rows):
            rows = min(band_rows, height - top)
            if top:
                # The rows that two bands share come from the last band, where they are not yet updated.
                shared = moved(origin, -margin * stride - margin)
                copy(moved(shared, band_rows * stride), shared, 2 * margin * stride)
            first = top + margin if top else -margin
            _fill_band(image, height, width, top, first, top + rows + margin, origin, stride, margin)
            start, size = top * width, rows * width
            for r in range(len(starts) - 1):
                points = starts[r + 1] - starts[r]
                _code_band(origin, stride, rows, width, stencils[starts[r] : starts[r + 1]], threshold, codes)
                if maps.size and step == len(counts) - 1:
                    copy(codes, moved(pointer(maps), r * height * width + start), size)
                if alpha > 0:
                    for i in range(size):
                        image[start + i] = automaton_step(image[start + i], np.float32(codes[i]), alpha, points)
                if counts.size:
                    masked = moved(pointer(mask), start)
                    for i in range(size if mask.size else 0):
                        codes[i] = UNCOUNTED if masked[i] else codes[i]
                    for i in range(TILE_PIXELS):
                        codes[size + i] = UNCOUNTED
                    _count(codes, size, moved(pointer(counts), step * counts.shape[1] + starts[r] + 2 * r), points + 2)
