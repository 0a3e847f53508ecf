"""Loops behind maps of an image: counting in cells, filtering, and going from cells back to pixels."""

import numpy as np

from texview.descriptors.kernels.compiling import helper, kernel
from texview.descriptors.kernels.sweep import mirrored


@kernel("u1[:, ::1], u1[:, ::1], intp, f4[:, :, ::1]")
def count_cells(bins: np.ndarray, visible: np.ndarray, cell: int, counts: np.ndarray) -> None:
    """Add each visible pixel to `counts[row, column, bin]` of its square cell."""
    height, width = bins.shape
    for row in range(height):
        line, shown = bins[row], visible[row]
        for column in range(counts.shape[1]):
            tally = counts[row // cell, column]
            for i in range(column * cell, min(width, (column + 1) * cell)):
                tally[np.uintp(line[np.uintp(i)])] += shown[np.uintp(i)]


def blurred(values: np.ndarray, sigma: float) -> np.ndarray:
    """A Gaussian blur along the first two axes, with mirrored borders. It reaches `blur_reach(sigma)` places."""
    values = np.require(values, np.float32, ("C", "W"))
    weights = np.exp(-0.5 * (np.arange(blur_reach(sigma) + 1) / sigma) ** 2)
    weights /= 2 * weights.sum() - 1
    out = np.empty_like(values)
    _blur(values.reshape(len(values), -1), values.shape[1], weights.astype(np.float32), out.reshape(len(out), -1))
    return out


def blur_reach(sigma: float) -> int:
    return int(2.5 * sigma + 0.5)


@kernel("f4[:, ::1], intp, f4[::1], f4[:, ::1]")
def _blur(values: np.ndarray, width: int, weights: np.ndarray, out: np.ndarray) -> None:
    height, length = values.shape
    depth, reach = length // width, weights.size - 1
    padded = np.empty(length + 2 * reach * depth, np.float32)
    middle = padded[reach * depth : reach * depth + length]
    for row in range(height):
        source, target = values[row], out[row]
        for i in range(length):
            middle[i] = weights[0] * source[i]
        for k in range(1, reach + 1):
            weight, above, below = weights[k], values[mirrored(row - k, height)], values[mirrored(row + k, height)]
            for i in range(length):
                middle[i] += weight * (above[i] + below[i])
        for k in range(reach):
            for column in (-1 - k, width + k):
                outside, inside = (column + reach) * depth, mirrored(column, width) * depth
                for i in range(depth):
                    padded[outside + i] = middle[inside + i]
        for i in range(length):
            target[i] = weights[0] * middle[i]
        for k in range(1, reach + 1):
            weight, left, right = weights[k], padded[(reach - k) * depth :], padded[(reach + k) * depth :]
            for i in range(length):
                target[i] += weight * (left[i] + right[i])


def enlarged(cells: np.ndarray, cell: float, length: int, axis: int) -> np.ndarray:
    """Values of cells, interpolated between their centres to `length` pixels along one axis."""
    places = ((np.arange(length, dtype=np.float32) + 0.5) / cell - 0.5).clip(0, cells.shape[axis] - 1)
    before = places.astype(int)
    shares = np.expand_dims((places - before).astype(np.float32), tuple(range(1, cells.ndim - axis)))
    out = np.diff(cells, axis=axis, append=cells.take([-1], axis)).take(before, axis)
    out *= shares
    out += cells.take(before, axis)
    return out


@helper
def _between(pixel: int, cell: int, cells: int) -> tuple[int, int, np.float32]:
    """The cells whose centres lie on either side of a pixel, and how far it is from the first to the second."""
    place = min(max((pixel + 0.5) / cell - 0.5, 0.0), cells - 1.0)
    return int(place), min(int(place) + 1, cells - 1), np.float32(place - int(place))


@kernel("f4[:, ::1], f4[::1], intp, f4[:, ::1]")
def add_roots(counts: np.ndarray, factors: np.ndarray, first: int, sketches: np.ndarray) -> None:
    """Add the square root of each count, times its bin's factor, to the columns of `sketches` from `first` round."""
    bins, width = counts.shape[1], sketches.shape[1]
    for cell in range(len(counts)):
        done, column = 0, first
        while done < bins:
            run = min(bins - done, width - column)
            source, weights, target = counts[cell, done:], factors[done:], sketches[cell, column:]
            for i in range(run):
                target[i] += weights[i] * np.sqrt(source[i])
            done, column = done + run, 0


@kernel("f4[:, ::1], f4[:, :, ::1]")
def derivatives(values: np.ndarray, out: np.ndarray) -> None:
    """Fill three planes: the root of the gradient's length, the Laplacian, and the root of the curvatures' gap."""
    height, width = values.shape
    rows = np.empty((3, width + 2), np.float32)
    for row in range(height):
        for offset in range(3):
            source, target = values[mirrored(row + offset - 1, height)], rows[offset]
            for i in range(width):
                target[i + 1] = source[i]
            target[0], target[width + 1] = source[0], source[width - 1]
        above, here, below = rows[0], rows[1], rows[2]
        slope, bowl, saddle = out[0, row], out[1, row], out[2, row]
        for i in range(width):
            across, down = here[i + 2] - here[i], below[i + 1] - above[i + 1]
            slope[i] = np.sqrt(np.sqrt(across * across + down * down))
        for i in range(width):
            bowl[i] = (here[i] + here[i + 2]) + (above[i + 1] + below[i + 1]) - np.float32(4) * here[i + 1]
        for i in range(width):
            gap = (here[i] + here[i + 2]) - (above[i + 1] + below[i + 1])
            twist = np.float32(0.5) * ((above[i] + below[i + 2]) - (above[i + 2] + below[i]))
            saddle[i] = np.sqrt(np.sqrt(gap * gap + twist * twist))


@kernel("f4[:, :, ::1], intp, f4[:, :, ::1], intp")
def rectify_with_cells(hidden: np.ndarray, top: int, wide: np.ndarray, cell: int) -> None:
    """To (units, rows, width) of `hidden`, from row `top`, add the cells' share, and keep what is positive.

    `wide` holds that share for each row of cells, already enlarged across.
    """
    for unit in range(len(hidden)):
        for row in range(hidden.shape[1]):
            upper, lower, share = _between(top + row, cell, wide.shape[1])
            above, below, target = wide[unit, upper], wide[unit, lower], hidden[unit, row]
            for i in range(target.size):
                target[i] = max(target[i] + above[i] + share * (below[i] - above[i]), np.float32(0))


@kernel("f4[:, :, ::1], u1[:, ::1], u1[:, ::1]")
def winners(shares: np.ndarray, classes: np.ndarray, doubt: np.ndarray) -> None:
    """From (classes, H, W) shares: the largest's number, from 1, and the runner-up over it, from 0 to 255."""
    width = shares.shape[2]
    best, second = np.empty(width, np.float32), np.empty(width, np.float32)
    for row in range(shares.shape[1]):
        best[:], second[:] = 1e-30, 0
        chosen, unsure = classes[row], doubt[row]
        for number in range(len(shares)):
            line = shares[number, row]
            for i in range(width):
                chosen[i] = number + 1 if line[i] > best[i] else chosen[i]
                second[i] = max(second[i], min(best[i], line[i]))
                best[i] = max(best[i], line[i])
        for i in range(width):
            unsure[i] = np.int32(np.float32(255) * second[i] / best[i])
