"""The one LBP kernel: codes, their counts and the automaton's update, in a single pass.

The image is taken in bands that stay in the processor's cache. Each band is copied with its mirrored border, and coded
in tiles of four rows of one vector each. Rows of a tile share their loads, and its bits stay in registers.
"""

import numpy as np

from texview.descriptors.kernels.simd import (
    BYTE_LANES,
    LANES,
    blend,
    count_equal,
    kernel,
    load,
    mark,
    no_bits,
    plus,
    store_codes,
)

_TILE_ROWS = 4
_BAND_PIXELS = 65536
_MIN_BAND_ROWS = 32
_COUNT_CHUNK = 8192
_UNCOUNTED = 255


@kernel
def mirrored(index: int, size: int) -> int:
    """Where an index beyond the border falls, with the edge pixel repeated."""
    index %= 2 * size
    return index if index < size else 2 * size - 1 - index


@kernel
def _copy(source: np.ndarray, start: int, target: np.ndarray, at: int, count: int) -> None:
    # Unsigned indices spare numba's check for negative ones, which would stop vectorisation.
    for i in range(count):
        target[np.uintp(at + i)] = source[np.uintp(start + i)]


@kernel
def _fill_band(
    pixels: np.ndarray, width: int, top: int, first: int, last: int, band: np.ndarray, origin: int, stride: int,
    border: np.ndarray,
) -> None:  # fmt: skip
    """Put image rows first..last into the band, whose pixel (top, 0) is at `origin`."""
    height, margin = pixels.size // width, border.shape[1]
    for row in range(first, last):
        at = origin + (row - top) * stride
        if row >= height:
            # From the band, since the automaton may already have moved that row of the image on.
            _copy(band, origin + (mirrored(row, height) - top) * stride - margin, band, at - margin, width + 2 * margin)
            continue
        start = (row if row >= 0 else mirrored(row, height)) * width
        _copy(pixels, start, band, at, width)
        for i in range(margin):
            band[np.uintp(at - 1 - i)] = pixels[np.uintp(start + border[0, i])]
            band[np.uintp(at + width + i)] = pixels[np.uintp(start + border[1, i])]


@kernel
def _code_band(
    band: np.ndarray, origin: int, stride: int, rows: int, width: int, ring: np.ndarray, threshold: float,
    codes: np.ndarray,
) -> None:  # fmt: skip
    points = len(ring)
    for row in range(0, rows, _TILE_ROWS):
        # From the right, so that what the last tile spills into the next row is then written over.
        for column in range((width - 1) // LANES * LANES, -1, -LANES):
            centre = origin + row * stride + column
            floor0 = plus(load(band, centre), threshold)
            floor1 = plus(load(band, centre + stride), threshold)
            floor2 = plus(load(band, centre + 2 * stride), threshold)
            floor3 = plus(load(band, centre + 3 * stride), threshold)
            bits0 = bits1 = bits2 = bits3 = no_bits()
            for p in range(points):
                point = ring[p]
                at = centre + point.row * stride + point.column
                left0, left1 = load(band, at), load(band, at + stride)
                left2, left3 = load(band, at + 2 * stride), load(band, at + 3 * stride)
                if point.w0 != 1:
                    weights = point.w0, point.w1, point.w2, point.w3
                    right1, right2 = load(band, at + stride + 1), load(band, at + 2 * stride + 1)
                    right3, right4 = load(band, at + 3 * stride + 1), load(band, at + 4 * stride + 1)
                    left0 = blend(weights, left0, load(band, at + 1), left1, right1)
                    left1 = blend(weights, left1, right1, left2, right2)
                    left2 = blend(weights, left2, right2, left3, right3)
                    left3 = blend(weights, left3, right3, load(band, at + 4 * stride), right4)
                bits0 = mark(bits0, point.bit, left0, floor0)
                bits1 = mark(bits1, point.bit, left1, floor1)
                bits2 = mark(bits2, point.bit, left2, floor2)
                bits3 = mark(bits3, point.bit, left3, floor3)
            out = row * width + column
            store_codes(codes, out, bits0, points)
            store_codes(codes, out + width, bits1, points)
            store_codes(codes, out + 2 * width, bits2, points)
            store_codes(codes, out + 3 * width, bits3, points)


@kernel
def _advance(pixels: np.ndarray, start: int, codes: np.ndarray, size: int, alpha: float, points: int) -> None:
    keep, share, top_code = np.float32(1 - alpha), np.float32(alpha), np.float32(points + 1)
    for i in range(size):
        at = np.uintp(start + i)
        pixels[at] = keep * pixels[at] + share * (np.float32(codes[i]) / top_code)


@kernel
def _count(codes: np.ndarray, size: int, hidden: np.ndarray, start: int, counts: np.ndarray) -> None:
    """Add the visible codes to `counts`, spoiling `codes`."""
    if hidden.size:
        for i in range(size):
            codes[i] = _UNCOUNTED if hidden[np.uintp(start + i)] else codes[i]
    for i in range(BYTE_LANES):
        codes[np.uintp(size + i)] = _UNCOUNTED
    for chunk in range(0, size, _COUNT_CHUNK):
        for code in range(0, len(counts), 2):
            found = found_next = 0
            for at in range(chunk, min(chunk + _COUNT_CHUNK, size), BYTE_LANES):
                found += count_equal(codes, at, code)
                found_next += count_equal(codes, at, code + 1)
            counts[code] += found
            if code + 1 < len(counts):
                counts[code + 1] += found_next


@kernel
def sweep(
    pixels: np.ndarray, width: int, hidden: np.ndarray, stencils: np.ndarray, starts: np.ndarray, margin: int,
    thresholds: np.ndarray, alpha: float, maps: np.ndarray, counts: np.ndarray,
) -> None:  # fmt: skip
    """Code a flattened image with each ring, once for each row of `counts`.

    `maps` (rings, pixels) receives the last codes, and each row of `counts` the rings' counts end to end. `hidden`,
    `maps` and the rows of `counts` may be empty. With `alpha` above 0, each pass also moves `pixels` one step on.
    """
    height = pixels.size // width
    band_rows = -(-min(max(_BAND_PIXELS // width, _MIN_BAND_ROWS), height) // _TILE_ROWS) * _TILE_ROWS
    # An odd number of vectors, or the rows would compete for the same cache sets.
    stride = (-(-(width + 2 * margin) // LANES) | 1) * LANES
    band = np.zeros((band_rows + 2 * margin + 1) * stride + 4 * LANES, np.float32)
    origin = margin * stride + 3 * LANES - np.intp(band.ctypes.data) // 4 % LANES
    codes = np.empty(band_rows * width + 2 * BYTE_LANES, np.uint8)
    codes = codes[-np.intp(codes.ctypes.data) % BYTE_LANES :]
    border = np.empty((2, margin), np.intp)
    for i in range(margin):
        border[0, i], border[1, i] = mirrored(-1 - i, width), mirrored(width + i, width)

    for step in range(len(counts)):
        for top in range(0, height, band_rows):
            rows = min(band_rows, height - top)
            if top:
                # The rows that two bands share come from the last band, where they are not yet updated.
                overlap = origin - margin * stride - margin
                _copy(band, overlap + band_rows * stride, band, overlap, 2 * margin * stride)
            _fill_band(
                pixels, width, top, top + margin if top else -margin, top + rows + margin, band, origin, stride, border
            )
            start, size = top * width, rows * width
            for r in range(len(thresholds)):
                ring = stencils[starts[r] : starts[r + 1]]
                _code_band(band, origin, stride, rows, width, ring, thresholds[r], codes)
                if maps.size and step == len(counts) - 1:
                    _copy(codes, 0, maps[r], start, size)
                if alpha > 0:
                    _advance(pixels, start, codes, size, alpha, len(ring))
                if counts.size:
                    _count(codes, size, hidden, start, counts[step, starts[r] + 2 * r : starts[r + 1] + 2 * r + 2])
