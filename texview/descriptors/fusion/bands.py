"""Fusion's loops over one band of rows, for the work that looks further than a pixel's neighbours.

A plane holds float32 values, with room for a mirrored border. A map holds a byte for each pixel. Both have the same
stride, and room for whole tiles. A pointer is to the band's first pixel.
"""

from typing import NamedTuple

import numpy as np

from texview.descriptors.kernels.compiling import helper
from texview.descriptors.kernels.patterns import ternary_codes
from texview.descriptors.kernels.simd import (
    LANES,
    TILE_ROWS,
    Pointer,
    Tile,
    added,
    load,
    load_codes,
    moved,
    no_sums,
    pointer,
    smaller,
    store,
    store_codes,
    total,
    where,
    within,
)
from texview.descriptors.kernels.sweep import UNCOUNTED, copy, mirror_columns, mirrored

# The widest border of a plane.
BORDER = 16
# How many rows are pooled at a time.
STRIP_ROWS = 16
TERNARY_POINTS = 8
TERNARY_BINS = 64
# Neighbours often share a bin. With several tallies, one's increment does not wait for the other's.
TALLIES = 8
# More than 256, or the tallies would compete for the same cache sets.
TALLY_STRIDE = 264


class Band(NamedTuple):
    """`rows` rows from `top`, of an image of `height` × `width`."""

    top: int
    rows: int
    height: int
    width: int
    stride: int


@helper
def rounded_up(count: int, unit: int) -> int:
    return (count + unit - 1) // unit * unit


@helper
def mirror(plane: Pointer, band: Band, reach: int) -> None:
    """Fill all that repeats this band's pixels, out to `reach` beyond the image's tiles."""
    height, width, stride = band.height, band.width, band.stride
    right, below = rounded_up(width, LANES) - width + reach, rounded_up(height, TILE_ROWS) - height + reach
    mirror_columns(plane, stride, band.rows, width, reach, right)
    for border in range(reach + below):
        row = border - reach if border < reach else height + border - reach
        source = mirrored(row, height) - band.top
        if 0 <= source < band.rows:
            target = moved(plane, (row - band.top) * stride - reach)
            copy(moved(plane, source * stride - reach), target, reach + width + right)


@helper
def pool(plane: Pointer, band: Band, reach: int, out: Pointer, weights: np.ndarray, strip: np.ndarray) -> None:
    """Local means, with weights that fall linearly to 0 at `reach` + 1 pixels along each axis."""
    stride, border, columns = band.stride, rounded_up(reach, LANES), moved(pointer(strip), BORDER)
    for k in range(reach + 1):
        weights[k] = (reach + 1 - k) / (reach + 1) ** 2
    for top in range(0, band.rows, STRIP_ROWS):
        rows, start = min(STRIP_ROWS, band.rows - top), top * stride
        # Down before across, so that the rows which the tiles share are still in the cache.
        for column in range(-border, band.width + border, LANES):
            for row in range(0, rows, TILE_ROWS):
                at = row * stride + column
                store(moved(columns, at), stride, _tent(moved(plane, start + at), stride, stride, reach, weights))
        for row in range(0, rows, TILE_ROWS):
            for at in range(row * stride, row * stride + band.width, LANES):
                store(moved(out, start + at), stride, _tent(moved(columns, at), stride, 1, reach, weights))


@helper
def _tent(centre: Pointer, stride: int, step: int, reach: int, weights: np.ndarray) -> Tile:
    sums = pointer(weights)[0] * load(centre, stride)
    for k in range(1, reach + 1):
        pair = load(moved(centre, -k * step), stride) + load(moved(centre, k * step), stride)
        sums = sums + pointer(weights)[k] * pair
    return sums


@helper
def differences(plane: Pointer, band: Band, gap: int, mask: Pointer, masked: bool) -> tuple[float, float]:
    """The sum of the absolute differences of visible pixels `gap` apart in a row or column, and how many there are."""
    stride, sums, pairs, whole_tiles = band.stride, no_sums(), no_sums(), 0
    for row in range(0, band.rows, TILE_ROWS):
        rows = band.height - band.top - row
        for column in range(0, band.width, LANES):
            at, columns = row * stride + column, band.width - column
            here = load(moved(plane, at), stride)
            across = abs(here - load(moved(plane, at + gap), stride))
            down = abs(here - load(moved(plane, at + gap * stride), stride))
            if masked or columns < LANES + gap or rows < TILE_ROWS + gap:
                count_across = where(within(rows, columns - gap), 1, 0)
                count_down = where(within(rows - gap, columns), 1, 0)
                if masked:
                    visible = 1 - load_codes(moved(mask, at), stride)
                    count_across = count_across * visible * (1 - load_codes(moved(mask, at + gap), stride))
                    count_down = count_down * visible * (1 - load_codes(moved(mask, at + gap * stride), stride))
                across, down = across * count_across, down * count_down
                pairs = added(pairs, count_across + count_down)
            else:
                whole_tiles += 1
            sums = added(added(sums, across), down)
    return total(sums), total(pairs) + 2 * whole_tiles * TILE_ROWS * LANES


@helper
def binary_patterns(plane: Pointer, band: Band, ring: np.ndarray, threshold: float, out: Pointer) -> None:
    stride = band.stride
    for row in range(0, band.rows, TILE_ROWS):
        for at in range(row * stride, row * stride + band.width, LANES):
            store_codes(moved(out, at), stride, ternary_codes(moved(plane, at), stride, ring, len(ring), threshold)[0])


@helper
def ternary_patterns(plane: Pointer, band: Band, ring: np.ndarray, threshold: float, out: Pointer) -> None:
    """Each pixel's bin: the place of its two codes among the TERNARY_BINS pairs that can occur."""
    stride = band.stride
    for row in range(0, band.rows, TILE_ROWS):
        for at in range(row * stride, row * stride + band.width, LANES):
            upper, lower = ternary_codes(moved(plane, at), stride, ring, TERNARY_POINTS, threshold)
            # The upper pattern's bits are among the lower's, so a uniform upper code n rules out n lower ones.
            ones = smaller(upper, TERNARY_POINTS)
            store_codes(moved(out, at), stride, upper * (TERNARY_POINTS + 2) + lower - (ones * (ones + 1) >> 1))


@helper
def join(first: Pointer, second: Pointer, band: Band, levels: int, out: Pointer) -> None:
    """The joint codes of two maps, of which the second has so many `levels`."""
    for i in range(band.rows * band.stride):
        out[i] = first[i] * levels + second[i]


@helper
def count(
    bins: Pointer, band: Band, mask: Pointer, masked: bool, tallies: Pointer, counts: Pointer, bin_count: int
) -> None:
    """Add the visible pixels to `counts`, spoiling `bins`. The `tallies` begin and end at 0."""
    for i in range(band.rows * band.stride if masked else 0):
        bins[i] = UNCOUNTED if mask[i] else bins[i]
    for column in range(band.width, rounded_up(band.width, TALLIES)):
        for row in range(band.rows):
            bins[row * band.stride + column] = UNCOUNTED
    for row in range(band.rows):
        for at in range(row * band.stride, row * band.stride + band.width, TALLIES):
            for tally in range(TALLIES):
                tallies[tally * TALLY_STRIDE + bins[at + tally]] += np.uint32(1)
    for tally in range(TALLIES):
        own = moved(tallies, tally * TALLY_STRIDE)
        for i in range(bin_count):
            counts[i] += own[i]
            own[i] = 0
