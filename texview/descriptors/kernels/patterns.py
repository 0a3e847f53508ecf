"""Local binary and ternary patterns of tiles: sampling a ring, and turning its bits into riu2 codes.

A ternary pattern is two binary ones, the upper and the lower. Everything here works on both at once: where only the
upper is wanted, the compiler drops the other.

A pattern is uniform if its bits change at most twice round the ring. That number is even, and leaving out the change
from the last point to the first lowers it by at most 1, so the same test holds without that pair.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types

from texview.descriptors.kernels.compiling import helper
from texview.descriptors.kernels.simd import (
    FEATURES,
    I8,
    I32,
    LANES,
    TILE_PIXELS,
    TILE_ROWS,
    WORD_ROW,
    Bytes,
    Flags,
    FloatPointer,
    Floats,
    Pointer,
    Registers,
    Tile,
    call,
    joined,
    load,
    moved,
    primitive,
    row_addresses,
    shuffled,
    splat,
)

Pair = tuple[Tile, Tile]

_BYTES = Bytes.layout.element
_Words = Registers("Words", WORD_ROW)
_PACKS_BY_HALVES = "+avx2" in FEATURES and LANES == 8


@primitive(Floats, FloatPointer, types.intp, *[types.float32] * 4)
def _bilinear(builder: Any, top_left: Any, stride: Any, *weights: Any) -> Any:
    """The rows share their loads. The diagonals are summed first, so no turn or mirror changes the rounding."""
    weights = tuple(splat(builder, weight) for weight in weights)
    sides = (row_addresses(builder, builder.gep(top_left, [I32(side)]), stride, rows=TILE_ROWS + 1) for side in (0, 1))
    above: list[Any] = []
    for addresses in zip(*sides, strict=True):
        below = [builder.load(address, align=4) for address in addresses]
        if above:
            a, b, c, d = map(builder.fmul, weights, above + below)
            yield builder.fadd(builder.fadd(a, d), builder.fadd(b, c))
        above = below


@helper
def _sample(centre: Pointer, stride: int, point: Any) -> Tile:
    at = moved(centre, point.row * stride + point.column)
    return load(at, stride) if point.w0 == 1 else _bilinear(at, stride, point.w0, point.w1, point.w2, point.w3)


def _riu2(builder: Any, ones: Any, changes: Any, points: Any) -> Any:
    lanes, number = ones.type.count, points.type
    uniform = builder.icmp_unsigned("<=", changes, splat(builder, number(2), lanes))
    return builder.select(uniform, ones, splat(builder, builder.add(points, number(1)), lanes))


# With AVX-512, a pixel's bits go into a word: setting a bit and counting bits are one instruction each.


@primitive(_Words)
def _no_bits(_: Any) -> Any:
    return [ir.Constant(WORD_ROW, None)] * TILE_ROWS


@primitive(_Words, _Words, types.uint32, Flags)
def _marked(builder: Any, words: Any, bit: Any, flags: Any) -> Any:
    return map(builder.select, flags, [builder.or_(row, splat(builder, bit)) for row in words], words)


@primitive(Bytes, _Words, types.uint32)
def _codes_of_words(builder: Any, words: Any, points: Any) -> Any:
    pairs = splat(builder, builder.sub(builder.shl(I32(1), builder.sub(points, I32(1))), I32(1)))
    rows = []
    for bits in words:
        changed = builder.and_(builder.xor(bits, builder.lshr(bits, splat(builder, I32(1)))), pairs)
        ones, changes = (call(builder, f"llvm.ctpop.v{LANES}i32", WORD_ROW, word) for word in (bits, changed))
        rows.append(builder.trunc(_riu2(builder, ones, changes, points), ir.VectorType(I8, LANES)))
    return [joined(builder, rows)]


@helper
def _by_words(centre: Pointer, stride: int, ring: np.ndarray, points: int, floors: Pair) -> Pair:
    upper = lower = _no_bits()
    for p in range(points):
        values, bit = _sample(centre, stride, ring[p]), ring[p].bit
        upper, lower = _marked(upper, bit, values >= floors[0]), _marked(lower, bit, values >= floors[1])
    return _codes_of_words(upper, points), _codes_of_words(lower, points)


# Other processors have no quick count of the bits in a vector. There, each pixel's ones and changes are counted as its
# bits come, in bytes, so that one instruction serves the whole tile.


@primitive(Bytes, Flags)
def _packed(builder: Any, flags: Any) -> Any:
    """−1 for each flag that is set, else 0, in an order that `_codes_of_counts` undoes."""
    if not _PACKS_BY_HALVES:
        return [builder.sext(joined(builder, flags), _BYTES)]
    rows, shorts = [builder.sext(row, WORD_ROW) for row in flags], ir.VectorType(ir.IntType(16), TILE_PIXELS // 2)
    pairs = (call(builder, "llvm.x86.avx2.packssdw", shorts, *pair) for pair in (rows[:2], rows[2:]))
    return [call(builder, "llvm.x86.avx2.packsswb", _BYTES, *pairs)]


@primitive(Bytes, Bytes, Bytes, types.uint8)
def _codes_of_counts(builder: Any, minus_ones: Any, minus_changes: Any, points: Any) -> Any:
    codes = _riu2(builder, builder.neg(*minus_ones), builder.neg(*minus_changes), points)
    if not _PACKS_BY_HALVES:
        return [codes]
    # The left halves of the four rows came first, and then their right halves.
    halves = builder.bitcast(codes, WORD_ROW)
    return [builder.bitcast(shuffled(builder, halves, halves, [0, 4, 1, 5, 2, 6, 3, 7]), _BYTES)]


@helper
def _bits(values: Tile, floors: Pair) -> Pair:
    return _packed(values >= floors[0]), _packed(values >= floors[1])


@helper
def _with_ones(ones: Pair, bits: Pair) -> Pair:
    return ones[0] + bits[0], ones[1] + bits[1]


@helper
def _with_changes(changes: Pair, bits: Pair, before: Pair) -> Pair:
    return changes[0] + (bits[0] ^ before[0]), changes[1] + (bits[1] ^ before[1])


@helper
def _point_by_point(centre: Pointer, stride: int, ring: np.ndarray, points: int, floors: Pair) -> tuple[Pair, Pair]:
    ones = before = _bits(_sample(centre, stride, ring[0]), floors)
    changes = ones[0] ^ ones[0], ones[1] ^ ones[1]
    for p in range(1, points):
        bits = _bits(_sample(centre, stride, ring[p]), floors)
        ones, changes, before = _with_ones(ones, bits), _with_changes(changes, bits, before), bits
    return ones, changes


@helper
def _quarter_by_quarter(centre: Pointer, stride: int, ring: np.ndarray, points: int, floors: Pair) -> tuple[Pair, Pair]:
    """For a ring with a pixel at each compass point. Its quarters go in step, as mirror images share their weights."""
    radius = ring[0].column
    north_east = south_east = _bits(load(moved(centre, radius), stride), floors)
    north_west = south_west = _bits(load(moved(centre, -radius), stride), floors)
    ones = _with_ones(north_east, north_west)
    changes = ones[0] ^ ones[0], ones[1] ^ ones[1]
    for p in range(1, points // 4):
        point = ring[p]
        w0, w1, w2, w3, east, west = point.w0, point.w1, point.w2, point.w3, point.column, -1 - point.column
        above, below = moved(centre, point.row * stride), moved(centre, (-1 - point.row) * stride)
        bits = _bits(_bilinear(moved(above, east), stride, w0, w1, w2, w3), floors)
        ones, changes, north_east = _with_ones(ones, bits), _with_changes(changes, bits, north_east), bits
        bits = _bits(_bilinear(moved(above, west), stride, w1, w0, w3, w2), floors)
        ones, changes, north_west = _with_ones(ones, bits), _with_changes(changes, bits, north_west), bits
        bits = _bits(_bilinear(moved(below, east), stride, w2, w3, w0, w1), floors)
        ones, changes, south_east = _with_ones(ones, bits), _with_changes(changes, bits, south_east), bits
        bits = _bits(_bilinear(moved(below, west), stride, w3, w2, w1, w0), floors)
        ones, changes, south_west = _with_ones(ones, bits), _with_changes(changes, bits, south_west), bits
    north = _bits(load(moved(centre, -radius * stride), stride), floors)
    ones, changes = _with_ones(ones, north), _with_changes(_with_changes(changes, north, north_east), north, north_west)
    south = _bits(load(moved(centre, radius * stride), stride), floors)
    return _with_ones(ones, south), _with_changes(changes, south, south_east)


@helper
def _by_counts(centre: Pointer, stride: int, ring: np.ndarray, points: int, floors: Pair) -> Pair:
    if points % 4 == 0 and ring[0].w0 == 1:
        ones, changes = _quarter_by_quarter(centre, stride, ring, points, floors)
    else:
        ones, changes = _point_by_point(centre, stride, ring, points, floors)
    return _codes_of_counts(ones[0], changes[0], points), _codes_of_counts(ones[1], changes[1], points)


_ring_codes = _by_words if LANES == 16 else _by_counts


@helper
def ternary_codes(centre: Pointer, stride: int, ring: np.ndarray, points: int, threshold: float) -> Pair:
    """A tile's codes with a 1 bit where neighbour ≥ centre + `threshold`, and those for −`threshold`."""
    values = load(centre, stride)
    return _ring_codes(centre, stride, ring, points, (values + threshold, values - threshold))


@helper
def automaton_step(values: Tile, codes: Tile, alpha: float, points: int) -> Tile:
    """The automaton's next state, of a tile or of one float32 pixel."""
    return np.float32(1 - alpha) * values + np.float32(alpha) * (codes / np.float32(points + 1))
