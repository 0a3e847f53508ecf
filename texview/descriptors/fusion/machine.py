"""The one kernel that runs Fusion's instructions, so that a small image needs a single call from Python."""

from enum import IntEnum, auto
from typing import Any

import numba
import numpy as np

from texview.descriptors.fusion import bands, formulas
from texview.descriptors.fusion.bands import BORDER, STRIP_ROWS, TALLIES, TALLY_STRIDE, Band
from texview.descriptors.kernels.compiling import helper, kernel
from texview.descriptors.kernels.patterns import automaton_step
from texview.descriptors.kernels.simd import (
    LANES,
    TILE_ROWS,
    Pointer,
    Tile,
    bytes_at,
    floats_at,
    load,
    load_codes,
    moved,
    pointer,
    store,
    store_codes,
    truncated,
    where,
)
from texview.descriptors.kernels.sweep import STENCILS, copy
from texview.descriptors.rings import TIE_TOLERANCE


class Op(IntEnum):
    """What an instruction does. The functions of `graph` say what each takes."""

    # These make a plane.
    LOAD = auto()
    POOL = auto()
    DIFFERENCE = auto()
    ADD_MEAN = auto()
    AUTOMATON_STEP = auto()
    GRADIENT_MAGNITUDE = auto()
    ORIENTATION_X = auto()
    ORIENTATION_Y = auto()
    LENGTH = auto()
    # These make a map.
    ABOVE_MEAN = auto()
    SYMMETRY_CLASS = auto()
    ANGLE = auto()
    COHERENCE = auto()
    ROUGHNESS = auto()
    TINT = auto()
    BINARY_PATTERNS = auto()
    TERNARY_PATTERNS = auto()
    JOIN = auto()
    # These sum over the image.
    MEAN_DIFFERENCE = auto()
    COUNT = auto()


LAST_PLANE_OP, LAST_MAP_OP = Op.LENGTH, Op.JOIN

# `a`, `b`, `c` and `out` are slots of the table of addresses. `border` is how far the plane that is made has to be
# mirrored, and `total` is the place of a sum: a row of `sums`, or the first of some `counts`.
INSTRUCTION = np.dtype(
    [
        *((name, np.intp) for name in ("op", "a", "b", "c", "out", "border", "total", "stencil", "points", "size")),
        *((name, np.float64) for name in ("number", "contrast")),
    ],
    align=True,
)


@helper
def _formula(op: int, a: Pointer, b: Pointer, c: Pointer, stride: int, number: float, mean: np.float32) -> Tile:
    if op == Op.DIFFERENCE:
        return load(a, stride) - load(b, stride)
    if op == Op.ADD_MEAN:
        return load(a, stride) + mean
    if op == Op.GRADIENT_MAGNITUDE:
        return formulas.gradient(a, stride)[2]
    if op == Op.ORIENTATION_X:
        return formulas.orientation(*formulas.gradient(a, stride))[0]
    if op == Op.ORIENTATION_Y:
        return formulas.orientation(*formulas.gradient(a, stride))[1]
    if op == Op.LENGTH:
        return formulas.length(load(a, stride), load(b, stride))
    if op == Op.ABOVE_MEAN:
        return where(load(a, stride) > TIE_TOLERANCE, 1, 0)
    if op == Op.SYMMETRY_CLASS:
        return formulas.symmetry_class(a, stride, number)
    if op == Op.ANGLE:
        return formulas.angle(a, stride, load(b, stride), load(c, stride))
    if op == Op.COHERENCE:
        return formulas.coherence(load(a, stride), load(b, stride))
    if op == Op.ROUGHNESS:
        return formulas.roughness(load(a, stride), load(b, stride))
    return formulas.tint(load(a, stride), load(b, stride), mean)


@helper
def _apply_formula(todo: Any, addresses: np.ndarray, band: Band, mean: np.float32) -> None:
    op, number, points, stride = todo.op, todo.number, todo.points, band.stride
    a, b, c, out = addresses[todo.a], addresses[todo.b], addresses[todo.c], addresses[todo.out]
    for row in range(band.top, band.top + band.rows, TILE_ROWS):
        for at in range(row * stride, row * stride + band.width, LANES):
            first = moved(floats_at(a), at)
            if op == Op.AUTOMATON_STEP:
                tile = automaton_step(load(first, stride), load_codes(moved(bytes_at(b), at), stride), number, points)
            else:
                tile = _formula(op, first, moved(floats_at(b), at), moved(floats_at(c), at), stride, number, mean)
            if op <= LAST_PLANE_OP:
                store(moved(floats_at(out), at), stride, tile)
            else:
                store_codes(moved(bytes_at(out), at), stride, truncated(tile))


@helper
def _ternary_threshold(todo: Any, sums: np.ndarray) -> float:
    differences = pairs = 0.0
    for band in range(sums.shape[1] if todo.contrast else 0):
        differences, pairs = differences + sums[todo.total, band, 0], pairs + sums[todo.total, band, 1]
    return todo.number + TIE_TOLERANCE + todo.contrast * (differences / max(pairs, 1.0))


@kernel(
    (
        *(numba.from_dtype(INSTRUCTION)[::1], STENCILS, numba.intp[::1], numba.intp[::1], *[numba.intp] * 6),
        *(numba.uint8[::1], numba.float32, numba.float64[:, :, ::1], numba.int64[::1]),
    )
)
def execute(
    instructions: np.ndarray, stencils: np.ndarray, stage_starts: np.ndarray, addresses: np.ndarray,
    height: int, width: int, stride: int, band_rows: int, first_band: int, last_band: int,
    mask: np.ndarray, mean: np.float32, sums: np.ndarray, counts: np.ndarray,
) -> None:  # fmt: skip
    """Run each stage on some bands: all its instructions on one band while that is in the cache, then on the next.

    `addresses` holds the first pixel of each slot. `mask` is a map of 1 where a pixel is hidden, or is empty.
    `sums` (mean differences, bands, 2) is filled and read, and `counts` is added to.
    """
    weights, strip = np.empty(BORDER + 1, np.float32), np.empty(STRIP_ROWS * stride, np.float32)
    tallies, masked = np.zeros(TALLIES * TALLY_STRIDE, np.uint32), mask.size > 0
    for stage in range(len(stage_starts) - 1):
        for index in range(first_band, last_band):
            top = index * band_rows
            rows = band_rows if index < sums.shape[1] - 1 else height - top
            band, start = Band(top, rows, height, width, stride), top * stride
            band_mask = moved(pointer(mask), start)
            for position in range(stage_starts[stage], stage_starts[stage + 1]):
                todo = instructions[position]
                op, ring = todo.op, stencils[todo.stencil : todo.stencil + todo.points]
                a, out = addresses[todo.a], addresses[todo.out]
                plane, codes = moved(floats_at(a), start), moved(bytes_at(a), start)
                new_plane, new_codes = moved(floats_at(out), start), moved(bytes_at(out), start)
                if op == Op.LOAD:
                    for row in range(band.rows):
                        copy(moved(floats_at(a), (top + row) * width), moved(new_plane, row * stride), width)
                elif op == Op.POOL:
                    bands.pool(plane, band, todo.size, new_plane, weights, strip)
                elif op == Op.BINARY_PATTERNS:
                    bands.binary_patterns(plane, band, ring, -TIE_TOLERANCE, new_codes)
                elif op == Op.TERNARY_PATTERNS:
                    bands.ternary_patterns(plane, band, ring, _ternary_threshold(todo, sums), new_codes)
                elif op == Op.JOIN:
                    bands.join(codes, moved(bytes_at(addresses[todo.b]), start), band, todo.size, new_codes)
                elif op == Op.MEAN_DIFFERENCE:
                    found = bands.differences(plane, band, todo.size, band_mask, masked)
                    sums[todo.total, index, 0], sums[todo.total, index, 1] = found
                elif op == Op.COUNT:
                    histogram = moved(pointer(counts), todo.total)
                    bands.count(codes, band, band_mask, masked, pointer(tallies), histogram, todo.size)
                else:
                    _apply_formula(todo, addresses, band, mean)
                if op <= LAST_PLANE_OP:
                    bands.mirror(new_plane, band, todo.border)
