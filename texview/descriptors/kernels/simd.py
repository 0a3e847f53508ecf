"""Vectors for numba kernels. LLVM maps them onto whichever registers the processor has.

Indices count elements from the start of a C-contiguous array, and are not checked.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numba
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.codegen import get_host_cpu_features
from numba.extending import models, register_model

# Callers leave out an intrinsic's first parameter, which a type checker cannot know.
intrinsic: Callable[..., Any] = numba.extending.intrinsic

_FEATURES = numba.config.CPU_FEATURES or get_host_cpu_features()  # type: ignore[attr-defined]
# One register's worth: any more, and a tile no longer fits in the registers. No result depends on it.
LANES = 16 if "+avx512f" in _FEATURES else 8
BYTE_LANES = 64

_I8, _I32, _I64 = ir.IntType(8), ir.IntType(32), ir.IntType(64)
_FLOATS, _WORDS = ir.VectorType(ir.FloatType(), LANES), ir.VectorType(_I32, LANES)


def kernel(function: Callable[..., Any]) -> Any:
    """Compile serial code that releases the GIL, and keep it on disk if any folder is writable."""
    compiled = numba.njit(function, nogil=True, error_model="numpy")
    with suppress(RuntimeError):
        compiled.enable_caching()
    return compiled


class _Vector(types.Type):
    def __init__(self, name: str, layout: ir.VectorType) -> None:
        super().__init__(name)
        self.layout = layout


@register_model(_Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: _Vector) -> None:
        super().__init__(manager, vector, vector.layout)


Floats, Words = _Vector("Floats", _FLOATS), _Vector("Words", _WORDS)


def _splat(builder: Any, value: Any, lanes: int = LANES) -> Any:
    empty = ir.Constant(ir.VectorType(value.type, lanes), ir.Undefined)
    first = builder.insert_element(empty, value, _I32(0))
    return builder.shuffle_vector(first, empty, ir.Constant(ir.VectorType(_I32, lanes), None))


def _address(context: Any, builder: Any, signature: Any, args: Any, layout: ir.VectorType) -> Any:
    data = context.make_array(signature.args[0])(context, builder, args[0]).data
    return builder.bitcast(builder.gep(data, [args[1]]), layout.as_pointer())


def _ones(builder: Any, words: Any) -> Any:
    shape = ir.FunctionType(_WORDS, [_WORDS])
    return builder.call(cgutils.get_or_insert_function(builder.module, shape, f"llvm.ctpop.v{LANES}i32"), [words])


@intrinsic
def load(_: Any, array: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_address(context, builder, signature, args, _FLOATS), align=4)

    return Floats(array, types.intp), emit


@intrinsic
def no_bits(_: Any) -> Any:
    return Words(), lambda *_: ir.Constant(_WORDS, None)


@intrinsic
def plus(_: Any, values: Any, amount: Any) -> Any:
    return Floats(Floats, types.float32), lambda _, builder, __, args: builder.fadd(args[0], _splat(builder, args[1]))


@intrinsic
def blend(_: Any, weights: Any, top_left: Any, top_right: Any, bottom_left: Any, bottom_right: Any) -> Any:
    """Bilinear interpolation. The diagonals are summed first, so no turn or mirror changes the rounding."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        a, b, c, d = (builder.fmul(_splat(builder, builder.extract_value(args[0], i)), args[1 + i]) for i in range(4))
        return builder.fadd(builder.fadd(a, d), builder.fadd(b, c))

    return Floats(types.UniTuple(types.float32, 4), Floats, Floats, Floats, Floats), emit


@intrinsic
def mark(_: Any, bits: Any, bit: Any, values: Any, floor: Any) -> Any:
    """Set `bit` in the lanes where values ≥ floor."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        marked = builder.or_(args[0], _splat(builder, args[1]))
        return builder.select(builder.fcmp_ordered(">=", args[2], args[3]), marked, args[0])

    return Words(Words, types.uint32, Floats, Floats), emit


@intrinsic
def store_codes(_: Any, array: Any, index: Any, bits: Any, points: Any) -> Any:
    """Store each lane's riu2 code as a byte."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        bits, points = args[2:]
        one = _splat(builder, _I32(1))
        # U is even, and leaving out the last pair of neighbours lowers it by at most 1: so U ≤ 2 stays the test.
        pairs = builder.sub(builder.shl(_I32(1), builder.sub(points, _I32(1))), _I32(1))
        changes = builder.and_(builder.xor(bits, builder.lshr(bits, one)), _splat(builder, pairs))
        uniform = builder.icmp_unsigned("<=", _ones(builder, changes), _splat(builder, _I32(2)))
        codes = builder.select(uniform, _ones(builder, bits), builder.add(_splat(builder, points), one))
        layout = ir.VectorType(_I8, LANES)
        builder.store(builder.trunc(codes, layout), _address(context, builder, signature, args, layout), align=1)

    return types.void(array, types.intp, Words, types.uint32), emit


@intrinsic
def count_equal(_: Any, array: Any, index: Any, value: Any) -> Any:
    """How many of BYTE_LANES bytes equal `value`."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        loaded = builder.load(_address(context, builder, signature, args, ir.VectorType(_I8, BYTE_LANES)), align=1)
        equal = builder.icmp_unsigned("==", loaded, _splat(builder, args[2], BYTE_LANES))
        return builder.ctpop(builder.bitcast(equal, _I64))

    return types.int64(array, types.intp, types.uint8), emit
