"""Tiles of pixels for numba kernels. LLVM maps them onto whichever vector registers the processor has.

A tile is TILE_ROWS rows of LANES pixels. `Floats` take the operators + − × / < > ≥ and abs, rounded as float32 is
and never reordered. `Bytes` take + − × ^ and >>. A number beside a tile stands for a tile full of it.

Tiles are read and written through pointers, which nothing checks: the caller leaves room, and keeps the array alive.
"""

import operator
from collections.abc import Callable
from functools import partial
from typing import Any, TypeAlias

import numba
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.codegen import get_host_cpu_features
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin, lower_cast, models, register_model

# Callers leave out an intrinsic's first parameter, which a type checker cannot know.
intrinsic: Callable[..., Any] = numba.extending.intrinsic
Pointer: TypeAlias = Any
Tile: TypeAlias = Any

_CHOSEN = numba.config.CPU_FEATURES  # type: ignore[attr-defined]
FEATURES = (get_host_cpu_features() if _CHOSEN is None else _CHOSEN).split(",")
# One register's worth: any more, and a tile no longer fits in the registers. No result depends on it.
LANES = 16 if "+avx512f" in FEATURES else 8
TILE_ROWS = 4
TILE_PIXELS = TILE_ROWS * LANES

I8, I32, I64 = ir.IntType(8), ir.IntType(32), ir.IntType(64)
WORD_ROW = ir.VectorType(I32, LANES)
_BYTE_ROW = ir.VectorType(I8, LANES)
_FLOAT_ROW = ir.VectorType(ir.FloatType(), LANES)
_DOUBLE_ROW = ir.VectorType(ir.DoubleType(), LANES)


class Registers(types.Type):
    """A value made of `count` vectors. If it has an `element` type, numbers convert to it."""

    def __init__(self, name: str, vector: ir.VectorType, count: int = TILE_ROWS, element: Any = None) -> None:
        super().__init__(name)
        self.layout, self.element = ir.ArrayType(vector, count), element


@register_model(Registers)
class _RegistersModel(models.PrimitiveModel):
    def __init__(self, manager: Any, registers: Registers) -> None:
        super().__init__(manager, registers, registers.layout)


Floats = Registers("Floats", _FLOAT_ROW, element=types.float32)
Flags = Registers("Flags", ir.VectorType(ir.IntType(1), LANES))
Bytes = Registers("Bytes", ir.VectorType(I8, TILE_PIXELS), 1, types.uint8)
Sums = Registers("Sums", _DOUBLE_ROW, 2)
FloatPointer, BytePointer = types.CPointer(types.float32), types.CPointer(types.uint8)


@lower_cast(types.Number, Registers)
def _from_number(context: Any, builder: Any, source: Any, target: Registers, value: Any) -> Any:
    vector = splat(builder, context.cast(builder, value, source, target.element), target.layout.element.count)
    return cgutils.pack_array(builder, [vector] * target.layout.count)


def primitive(result: Any, *parameters: Any, of: Any = None) -> Callable[[Callable[..., Any]], Any]:
    """Declare a function, or a meaning `of` an operator, by the instructions that it emits.

    The decorated function takes LLVM's builder and then the arguments. `Registers` come and go as lists of vectors.
    """

    def fits(given: Any, wanted: Any) -> bool:
        takes_numbers = isinstance(getattr(wanted, "element", wanted), types.Number)
        return bool(given == wanted or (takes_numbers and isinstance(given, types.Number)))

    class Template(AbstractTemplate):
        def generic(self, given: Any, _: Any) -> Any:
            if len(given) == len(parameters) and all(map(fits, given, parameters)):
                return result(*parameters) if not of or any(isinstance(kind, Registers) for kind in given) else None
            return None

    def declare(emit: Callable[..., Any]) -> Any:
        def lower(context: Any, builder: Any, _: Any, values: Any) -> Any:
            arguments = (
                cgutils.unpack_tuple(builder, value, kind.layout.count) if isinstance(kind, Registers) else value
                for kind, value in zip(parameters, values, strict=True)
            )
            emitted = emit(builder, *arguments)
            if isinstance(result, Registers):
                return cgutils.pack_array(builder, list(emitted))
            return context.get_dummy_value() if result == types.void else emitted

        infer_global(of or emit, types.Function(type(emit.__name__, (Template,), {"key": of or emit})))
        lower_builtin(of or emit, *parameters)(lower)
        return emit

    return declare


def splat(builder: Any, value: Any, lanes: int = LANES) -> Any:
    first = builder.insert_element(ir.Constant(ir.VectorType(value.type, lanes), ir.Undefined), value, I32(0))
    return shuffled(builder, first, first, [0] * lanes)


def shuffled(builder: Any, first: Any, second: Any, lanes: Any) -> Any:
    """The vector of the given lanes, counted through both."""
    return builder.shuffle_vector(first, second, ir.Constant(ir.VectorType(I32, len(lanes)), list(lanes)))


def joined(builder: Any, rows: Any) -> Any:
    """A tile's rows, end to end."""
    upper, lower = (shuffled(builder, first, second, range(2 * LANES)) for first, second in (rows[:2], rows[2:]))
    return shuffled(builder, upper, lower, range(TILE_PIXELS))


def call(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    """Call one of LLVM's own functions."""
    shape = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, shape, name), arguments)


def row_addresses(builder: Any, start: Any, stride: Any, vector: Any = _FLOAT_ROW, rows: int = TILE_ROWS) -> list[Any]:
    offsets = (builder.mul(stride, stride.type(row)) for row in range(rows))
    return [builder.bitcast(builder.gep(start, [offset]), vector.as_pointer()) for offset in offsets]


def _on_each_vector(emit: Callable[..., Any]) -> Callable[..., Any]:
    return lambda builder, *tiles: map(partial(emit, builder), *tiles)


for _operator, _result, _kind, _emit in (
    (operator.add, Floats, Floats, ir.IRBuilder.fadd),
    (operator.sub, Floats, Floats, ir.IRBuilder.fsub),
    (operator.mul, Floats, Floats, ir.IRBuilder.fmul),
    (operator.truediv, Floats, Floats, ir.IRBuilder.fdiv),
    (operator.lt, Flags, Floats, lambda builder, *pair: builder.fcmp_ordered("<", *pair)),
    (operator.gt, Flags, Floats, lambda builder, *pair: builder.fcmp_ordered(">", *pair)),
    (operator.ge, Flags, Floats, lambda builder, *pair: builder.fcmp_ordered(">=", *pair)),
    (operator.add, Bytes, Bytes, ir.IRBuilder.add),
    (operator.sub, Bytes, Bytes, ir.IRBuilder.sub),
    (operator.mul, Bytes, Bytes, ir.IRBuilder.mul),
    (operator.xor, Bytes, Bytes, ir.IRBuilder.xor),
    (operator.rshift, Bytes, Bytes, ir.IRBuilder.lshr),
):
    primitive(_result, _kind, _kind, of=_operator)(_on_each_vector(_emit))


@primitive(Floats, Floats, of=abs)
def _absolute(builder: Any, values: Any) -> Any:
    return (call(builder, f"llvm.fabs.v{LANES}f32", _FLOAT_ROW, row) for row in values)


@primitive(Floats, Floats)
def sqrt(builder: Any, values: Any) -> Any:
    return (call(builder, f"llvm.sqrt.v{LANES}f32", _FLOAT_ROW, row) for row in values)


@primitive(Floats, Flags, Floats, Floats)
def where(builder: Any, flags: Any, chosen: Any, others: Any) -> Any:
    return map(builder.select, flags, chosen, others)


@primitive(Floats, Floats)
def filled(_: Any, number: Any) -> Any:
    return number


@primitive(Bytes, Bytes, Bytes)
def smaller(builder: Any, first: Any, second: Any) -> Any:
    return [builder.select(builder.icmp_unsigned("<", *first, *second), *first, *second)]


@intrinsic
def pointer(_: Any, array: Any) -> Any:
    """To the first element."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return context.make_array(array)(context, builder, values[0]).data

    return types.CPointer(array.dtype)(array), emit


@intrinsic
def moved(_: Any, start: Any, elements: Any) -> Any:
    """The pointer so many elements further on."""
    return start(start, types.intp), lambda _, builder, __, values: builder.gep(values[0], [values[1]])


@primitive(FloatPointer, types.intp)
def floats_at(builder: Any, address: Any) -> Any:
    return builder.inttoptr(address, ir.FloatType().as_pointer())


@primitive(BytePointer, types.intp)
def bytes_at(builder: Any, address: Any) -> Any:
    return builder.inttoptr(address, I8.as_pointer())


@primitive(Floats, FloatPointer, types.intp)
def load(builder: Any, start: Any, stride: Any) -> Any:
    return (builder.load(address, align=4) for address in row_addresses(builder, start, stride))


@primitive(types.void, FloatPointer, types.intp, Floats)
def store(builder: Any, start: Any, stride: Any, values: Any) -> None:
    for row, address in zip(values, row_addresses(builder, start, stride), strict=True):
        builder.store(row, address, align=4)


@primitive(Floats, BytePointer, types.intp)
def load_codes(builder: Any, start: Any, stride: Any) -> Any:
    rows = (builder.load(address, align=1) for address in row_addresses(builder, start, stride, _BYTE_ROW))
    return (builder.uitofp(row, _FLOAT_ROW) for row in rows)


@primitive(Bytes, Floats)
def truncated(builder: Any, values: Any) -> Any:
    """The whole parts of values from 0 to 255."""
    return [joined(builder, [builder.trunc(builder.fptosi(row, WORD_ROW), _BYTE_ROW) for row in values])]


@primitive(types.void, BytePointer, types.intp, Bytes)
def store_codes(builder: Any, start: Any, stride: Any, codes: Any) -> None:
    for row, address in enumerate(row_addresses(builder, start, stride, _BYTE_ROW)):
        builder.store(shuffled(builder, codes[0], codes[0], range(row * LANES, (row + 1) * LANES)), address, align=1)


@primitive(Flags, types.int32, types.int32)
def within(builder: Any, rows: Any, columns: Any) -> Any:
    """Which pixels of a tile are in its first `rows` and `columns`."""
    lanes = ir.Constant(WORD_ROW, list(range(LANES)))
    widths = (builder.select(builder.icmp_signed(">", rows, I32(row)), columns, I32(0)) for row in range(TILE_ROWS))
    return (builder.icmp_signed("<", lanes, splat(builder, width)) for width in widths)


@primitive(Sums)
def no_sums(_: Any) -> Any:
    return [ir.Constant(_DOUBLE_ROW, None)] * 2


@primitive(Sums, Sums, Floats)
def added(builder: Any, sums: Any, values: Any) -> Any:
    """Add a tile to float64 partial sums."""
    rows = [builder.fpext(row, _DOUBLE_ROW) for row in values]
    return map(builder.fadd, sums, map(builder.fadd, rows[:2], rows[2:]))


@primitive(types.float64, Sums)
def total(builder: Any, sums: Any) -> Any:
    return call(
        builder, f"llvm.vector.reduce.fadd.v{LANES}f64", ir.DoubleType(), ir.DoubleType()(0), builder.fadd(*sums)
    )


@primitive(Bytes)
def no_tallies(_: Any) -> Any:
    return [ir.Constant(Bytes.layout.element, None)]


@primitive(Bytes, Bytes, BytePointer, Bytes)
def tallied(builder: Any, tallies: Any, start: Any, code: Any) -> Any:
    """Add 1 to each lane's tally where the TILE_PIXELS bytes from `start` equal `code`."""
    vector = Bytes.layout.element
    loaded = builder.load(builder.bitcast(start, vector.as_pointer()), align=1)
    equal = builder.icmp_unsigned("==", loaded, *code)
    if LANES == 16:
        # No tally saturates, but LLVM keeps this form as one masked instruction.
        more = call(builder, f"llvm.uadd.sat.v{TILE_PIXELS}i8", vector, *tallies, splat(builder, I8(1), TILE_PIXELS))
        return [builder.select(equal, more, *tallies)]
    return [builder.sub(*tallies, builder.sext(equal, vector))]


@primitive(types.int32, Bytes)
def tally_total(builder: Any, tallies: Any) -> Any:
    words = builder.zext(*tallies, ir.VectorType(I32, TILE_PIXELS))
    return call(builder, f"llvm.vector.reduce.add.v{TILE_PIXELS}i32", I32, words)
