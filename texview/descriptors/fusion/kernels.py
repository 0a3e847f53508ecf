"""Fusion's loops over pixels, other than LBP. Borders are mirrored, and an empty `hidden` means that nothing is."""

import numpy as np

from texview.descriptors.kernels.simd import kernel
from texview.descriptors.kernels.sweep import mirrored
from texview.descriptors.rings import TIE_TOLERANCE

SYMMETRY_CLASSES = 6
ANGLES = 8
COHERENCES = 5
ROUGHNESSES = 16

_TIE = np.float32(TIE_TOLERANCE)
_CHUNK = 4096
_ANGLE_COSINES = tuple(np.cos(np.pi * np.arange(1, ANGLES) / ANGLES).astype(np.float32))
_ROUGHNESS_EDGES = tuple(np.exp2(np.arange(1, ROUGHNESSES) / 5).astype(np.float32))


@kernel
def count_pairs(first: np.ndarray, second: np.ndarray, table: np.ndarray, hidden: np.ndarray, total: int) -> np.ndarray:
    """The counts of `table[first, second]` over the visible pixels, as shares of `total`."""
    first, second = first.ravel(), second.ravel()
    uncounted, columns = np.uint16(table.size), np.uint16(table.shape[1])
    cells = np.empty(_CHUNK, np.uint16)
    # Neighbours often share a cell. With four tallies, one's increment does not wait for the other's.
    tallies = np.zeros((table.size + 1, 4), np.uint32)
    for start in range(0, first.size, _CHUNK):
        ones, others = first[start : start + _CHUNK], second[start : start + _CHUNK]
        masked = hidden[start : start + _CHUNK]
        for i in range(ones.size):
            cells[i] = ones[i] * columns + others[i]
        for i in range(masked.size):
            cells[i] = uncounted if masked[i] else cells[i]
        cells[ones.size :] = uncounted
        for i in range((ones.size + 3) // 4):
            for tally in range(4):
                tallies[cells[np.uintp(4 * i + tally)], tally] += np.uint32(1)
    counts = np.zeros(table.max() + 1, np.int64)
    for cell in range(table.size):
        for tally in range(4):
            counts[table.flat[cell]] += tallies[cell, tally]
    return counts / total


@kernel
def mean_difference(values: np.ndarray, hidden: np.ndarray, gap: int) -> float:
    """The mean absolute difference of visible pixels `gap` apart in a row or column, or 0 without such a pair."""
    height, width = values.shape
    flat = values.reshape(-1)
    # A sum for each column vectorises, where a single one would not.
    sums, pairs = np.zeros(width), 0
    for row in range(height):
        for shift, length in ((gap, width - gap), (gap * width, width if row + gap < height else 0)):
            here, there = row * width, row * width + shift
            ones, others = flat[here : here + length], flat[there : there + length]
            if hidden.size:
                masked, masked_others = hidden[here : here + length], hidden[there : there + length]
                for i in range(length):
                    visible = not (masked[i] | masked_others[i])
                    sums[i] += abs(ones[i] - others[i]) * np.float32(visible)
                    pairs += visible
            else:
                for i in range(length):
                    sums[i] += abs(ones[i] - others[i])
                pairs += max(length, 0)
    return sums.sum() / max(pairs, 1)


@kernel
def _rows_around(values: np.ndarray, row: int, rows: np.ndarray) -> None:
    """Fill `rows` with the rows above, at and below `row`, each one pixel longer at both ends."""
    height, width = values.shape
    for offset in range(3):
        source, target = values[min(max(row + offset - 1, 0), height - 1)], rows[offset]
        for i in range(width):
            target[i + 1] = source[i]
        target[0], target[width + 1] = source[0], source[width - 1]


@kernel
def _gradient(rows: np.ndarray, i: int) -> tuple[np.float32, np.float32, np.float32]:
    """The central differences across and down, and their length."""
    across, down = rows[1, i + 2] - rows[1, i], rows[2, i + 1] - rows[0, i + 1]
    return across, down, np.sqrt(across * across + down * down)


def gradient_magnitude(values: np.ndarray) -> np.ndarray:
    """The length of the gradient."""
    # NumPy asks for huge pages and numba does not, so large results are allocated here.
    _gradient_magnitude(values, out := np.empty_like(values))
    return out


@kernel
def _gradient_magnitude(values: np.ndarray, out: np.ndarray) -> None:
    height, width = values.shape
    rows = np.empty((3, width + 2), np.float32)
    for row in range(height):
        _rows_around(values, row, rows)
        for i in range(width):
            out[row, i] = _gradient(rows, i)[2]


def directions(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The gradient with its angle doubled, so that the two sides of a line add up instead of cancelling."""
    _directions(values, cosines := np.empty_like(values), sines := np.empty_like(values))
    return cosines, sines


@kernel
def _directions(values: np.ndarray, cosines: np.ndarray, sines: np.ndarray) -> None:
    height, width = values.shape
    rows = np.empty((3, width + 2), np.float32)
    for row in range(height):
        _rows_around(values, row, rows)
        for i in range(width):
            cosines[row, i], sines[row, i] = _doubled(*_gradient(rows, i))


@kernel
def _doubled(across: np.float32, down: np.float32, length: np.float32) -> tuple[np.float32, np.float32]:
    share = np.float32(1) / (length + _TIE)
    return (across * across - down * down) * share, across * down * (share + share)


def pooled(values: np.ndarray, reach: int) -> np.ndarray:
    """Local means, with weights that fall linearly to 0 at `reach` + 1 pixels along each axis."""
    out = np.empty_like(values)
    _pool(values.reshape(-1), values.shape[1], reach, out.reshape(-1))
    return out


@kernel
def _pool(values: np.ndarray, width: int, reach: int, out: np.ndarray) -> None:
    # Offsets, not slices: on narrow images, making a slice would cost more than the sums.
    height, padded = values.size // width, np.empty(width + 2 * reach, np.float32)
    weights = (np.arange(reach + 1, 0, -1) / (reach + 1) ** 2).astype(np.float32)
    starts = np.array([mirrored(row, height) * width for row in range(-reach, height + reach)])
    columns = np.array([mirrored(column, width) + reach for column in range(-reach, width + reach)])
    for row in range(height):
        for i in range(width):
            padded[np.uintp(reach + i)] = weights[0] * values[np.uintp(row * width + i)]
        for k in range(1, reach + 1):
            weight, above, below = weights[k], starts[reach + row - k], starts[reach + row + k]
            for i in range(width):
                padded[np.uintp(reach + i)] += weight * (values[np.uintp(above + i)] + values[np.uintp(below + i)])
        for k in range(reach):
            padded[k], padded[reach + width + k] = padded[columns[k]], padded[columns[reach + width + k]]
        for i in range(width):
            out[np.uintp(row * width + i)] = weights[0] * padded[np.uintp(reach + i)]
        for k in range(1, reach + 1):
            weight = weights[k]
            for i in range(width):
                pair = padded[np.uintp(reach - k + i)] + padded[np.uintp(reach + k + i)]
                out[np.uintp(row * width + i)] += weight * pair


@kernel
def symmetry_classes(values: np.ndarray, sigma: float) -> np.ndarray:
    """Each pixel as 0 slope or flat, 1 dark spot, 2 bright spot, 3 dark line, 4 bright line or 5 saddle."""
    height, width = values.shape
    out, rows = np.empty(values.shape, np.uint8), np.empty((3, width + 2), np.float32)
    slope_share, half, root_half = np.float32(1 / sigma), np.float32(0.5), np.float32(np.sqrt(0.5))
    for row in range(height):
        _rows_around(values, row, rows)
        for i in range(width):
            across, down = rows[1, i] + rows[1, i + 2], rows[0, i + 1] + rows[2, i + 1]
            twist = half * ((rows[0, i] + rows[2, i + 2]) - (rows[0, i + 2] + rows[2, i]))
            bowl = (across + down) - np.float32(4) * rows[1, i + 1]
            saddle = np.sqrt((across - down) * (across - down) + twist * twist)
            depth = abs(bowl)
            line, bright = root_half * (saddle + depth), bowl < 0
            # A later shape has to win by the tolerance, so that rounding never decides a tie.
            best, shape = slope_share * _gradient(rows, i)[2], 0
            best, shape = (depth, 1 + bright) if depth > best + _TIE else (best, shape)
            best, shape = (line, 3 + bright) if line > best + _TIE else (best, shape)
            out[row, i] = 5 if saddle > best + _TIE else shape
    return out


@kernel
def angles(values: np.ndarray, cosines: np.ndarray, sines: np.ndarray) -> np.ndarray:
    """The angle between each gradient and the pooled `directions`, in ANGLES equal parts of a right angle."""
    height, width = values.shape
    out, rows = np.empty(values.shape, np.uint8), np.empty((3, width + 2), np.float32)
    for row in range(height):
        _rows_around(values, row, rows)
        for i in range(width):
            across, down, length = _gradient(rows, i)
            cosine, sine = _doubled(across, down, length)
            grain = np.sqrt(cosines[row, i] * cosines[row, i] + sines[row, i] * sines[row, i])
            agreement = cosine * cosines[row, i] + sine * sines[row, i] + _TIE * (length + grain)
            angle = 0
            for edge in _ANGLE_COSINES:
                angle += agreement < edge * length * grain
            out[row, i] = angle
    return out


@kernel
def coherences(cosines: np.ndarray, sines: np.ndarray, slope: np.ndarray) -> np.ndarray:
    """How well nearby gradients line up, in COHERENCES levels, from pooled `directions` and pooled `gradient_magnitude`."""
    out = np.empty(slope.shape, np.uint8)
    for row in range(slope.shape[0]):
        for i in range(slope.shape[1]):
            grain = np.sqrt(cosines[row, i] * cosines[row, i] + sines[row, i] * sines[row, i])
            level = np.float32(COHERENCES) * grain / (slope[row, i] + np.float32(16) * _TIE)
            out[row, i] = np.int32(min(level, np.float32(COHERENCES - 1)))
    return out


@kernel
def roughnesses(slope: np.ndarray, later_slope: np.ndarray) -> np.ndarray:
    """How many times steeper a state is than a later one, in ROUGHNESSES levels from 1 to 8."""
    out = np.empty(slope.shape, np.uint8)
    for row in range(slope.shape[0]):
        for i in range(slope.shape[1]):
            level = 0
            for edge in _ROUGHNESS_EDGES:
                level += slope[row, i] > edge * (later_slope[row, i] + _TIE)
            out[row, i] = level
    return out
