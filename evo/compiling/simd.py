"""Vectors as values in kernels, with the usual operators. LLVM lowers them for any processor.

Every operation is exact or rounds as IEEE 754 says, so all processors give the same bits.
A plain number beside a vector stands for that number in every lane.
"""

import mmap
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.cpython.unsafe import numbers
from numba.extending import models, overload, register_model
from numpy.typing import NDArray

from evo.compiling.jit import inlined
from evo.compiling.linking import replaceable

LANES = 16
BLOCK = 64  # cells of the board compared at once: two rows
CACHE_LINE = 64
TOP_SHORT = (1 << 15) - 1

Vector = Any
intrinsic: Callable[[Any], Any] = extending.intrinsic
leading_zeros, trailing_zeros = numbers.leading_zeros, numbers.trailing_zeros
_BYTE, _SHORT, _INDEX, _MASK = map(ir.IntType, (8, 16, 32, 64))


class _VectorType(types.Type):  # type: ignore[misc]
    def __init__(self, number: Any, lanes: int) -> None:
        self.number, self.lanes = number, lanes
        super().__init__(f"Vector({number} x {lanes})")

    @property
    def is_float(self) -> bool:
        return isinstance(self.number, types.Float)


@register_model(_VectorType)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: _VectorType) -> None:
        number = manager.lookup(kind.number).get_value_type()
        super().__init__(manager, kind, ir.VectorType(number, kind.lanes))


def paged_record(kind: np.dtype[np.void]) -> Any:
    """A zeroed record on pages of its own: it is aligned, and only what is used takes memory."""
    return np.frombuffer(mmap.mmap(-1, kind.itemsize, access=mmap.ACCESS_COPY), kind)[0]


def paged_zeros(shape: tuple[int, ...], kind: np.dtype[Any]) -> NDArray[Any]:
    """NumPy's own arrays start inside a cache line, so that each vector would lie in two."""
    return np.asarray(paged_record(np.dtype([("all", kind, shape)]))["all"])


def paged_copy(numbers: NDArray[Any]) -> NDArray[Any]:
    copy = paged_zeros(numbers.shape, numbers.dtype)
    copy[...] = numbers
    return copy


def _address(context: Any, builder: Any, kind: Any, array: Any, target: Any) -> Any:
    data = context.make_array(kind)(context, builder, array).data
    return builder.bitcast(data, target.as_pointer())


def _pick(builder: Any, vector: Any, lanes: Any) -> Any:
    return builder.shuffle_vector(vector, vector, ir.VectorType(_INDEX, len(lanes))(list(lanes)))


def _spread(context: Any, builder: Any, value: Any, kind: Any, vector: _VectorType) -> Any:
    if isinstance(kind, _VectorType):
        return value
    number = context.cast(builder, value, kind, vector.number)
    first = builder.insert_element(context.get_value_type(vector)(None), number, _INDEX(0))
    return _pick(builder, first, [0] * vector.lanes)


def _widened(builder: Any, vector: Any) -> Any:
    return builder.sext(vector, ir.VectorType(_INDEX, vector.type.count))


def _loader(lanes: int | None) -> Any:
    def load(_: Any, row: Any) -> Any:
        vector = _VectorType(row.dtype, lanes or 8 * CACHE_LINE // row.dtype.bitwidth)

        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            address = _address(context, builder, row, arguments[0], context.get_value_type(vector))
            return builder.load(address, align=1)

        return vector(row), generate

    return intrinsic(load)


load = _loader(LANES)  # from the start of an array
load_double = _loader(2 * LANES)
load_cache_line = _loader(None)  # a vector of floats, or a double one of 16-bit numbers


@intrinsic
def store(_: Any, row: Any, vector: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        array, value = arguments
        builder.store(value, _address(context, builder, row, array, value.type), align=1)
        return context.get_dummy_value()

    return (types.none(row, vector), generate) if row.dtype == vector.number else None


def _zeroer(lanes: int) -> Any:
    def zeros(_: Any, number: Any) -> Any:
        vector = _VectorType(number.instance_type, lanes)
        return vector(number), lambda context, *_: context.get_value_type(vector)(None)

    return intrinsic(zeros)


zeros = _zeroer(LANES)  # of a NumPy type
zeros_double = _zeroer(2 * LANES)


def _lanewise(build: Callable[[Any, Any, Any, bool], Any]) -> Any:
    def operate(_: Any, vector: Any, other: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            right = _spread(context, builder, arguments[1], other, vector)
            return build(builder, arguments[0], right, vector.is_float)

        return vector(vector, other), generate

    return intrinsic(operate)


def _define(symbols: tuple[Any, ...], for_integers: str, for_floats: str = "") -> None:
    def build(builder: Any, left: Any, right: Any, is_float: bool) -> Any:
        return getattr(builder, for_floats if is_float else for_integers)(left, right)

    operate = _lanewise(build)

    def on_vectors(left: Any, right: Any) -> Any:
        return operate(left, right)

    def implement(left: Any, right: Any) -> Any:
        return on_vectors if isinstance(left, _VectorType) else None

    for symbol in symbols:
        overload(symbol, jit_options={"forceinline": True})(implement)


_define((operator.add, operator.iadd), "add", "fadd")
_define((operator.sub, operator.isub), "sub", "fsub")
_define((operator.mul,), "mul", "fmul")
_define((operator.rshift,), "ashr")


def _is_above(builder: Any, left: Any, right: Any, is_float: bool) -> Any:
    return (builder.fcmp_ordered if is_float else builder.icmp_signed)(">", left, right)


def _maximum(builder: Any, left: Any, right: Any, is_float: bool) -> Any:
    return builder.select(_is_above(builder, left, right, is_float), left, right)


def _minimum(builder: Any, left: Any, right: Any, is_float: bool) -> Any:
    return builder.select(_is_above(builder, right, left, is_float), left, right)


def _where_positive(builder: Any, left: Any, right: Any, is_float: bool) -> Any:
    nothing = left.type(None)
    return builder.select(_is_above(builder, right, nothing, is_float), left, nothing)


def _multiply_high(builder: Any, left: Any, right: Any, _: bool) -> Any:
    return builder.call(
        _high_function(builder.module, left.type.count, _high_halves), [left, right]
    )


def _high_halves(builder: Any, left: Any, right: Any) -> Any:
    product = builder.mul(_widened(builder, left), _widened(builder, right))
    return builder.trunc(builder.lshr(product, product.type([16] * left.type.count)), left.type)


maximum = _lanewise(_maximum)
minimum = _lanewise(_minimum)
where_positive = _lanewise(_where_positive)  # the first where the second is above 0, or else 0
multiply_high = _lanewise(_multiply_high)  # of 16-bit numbers: their product over 65,536


@inlined
def clip(vector: Vector, top: float) -> Vector:
    return minimum(maximum(vector, 0), top)


@inlined
def add_to(row: Any, vector: Vector) -> None:
    store(row, load(row) + vector)


@inlined
def add_widened(row: Any, double: Vector) -> None:
    store(row, load_double(row) + widen(double))


@inlined
def swap(row: Any, double: Vector) -> Vector:
    """Store a double vector, and give the change in `row`."""
    change = double - load_double(row)
    store(row, double)
    return change


@intrinsic
def widen(_: Any, vector: Any) -> Any:
    """From 16 bits to 32."""
    wide = _VectorType(types.int32, vector.lanes)
    return wide(vector), lambda _, builder, __, arguments: _widened(builder, arguments[0])


@intrinsic
def narrow(_: Any, vector: Any) -> Any:
    """From 32 bits to 16."""
    short = _VectorType(types.int16, vector.lanes)

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.trunc(arguments[0], context.get_value_type(short))

    return short(vector), generate


@intrinsic
def pair_products(_: Any, left: Any, right: Any) -> Any:
    """The 32-bit products of 16-bit lanes, with neighbours added: half as many lanes."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.call(_pairs_function(builder.module, left.lanes, _add_pairs), arguments)

    return _VectorType(types.int32, left.lanes // 2)(left, right), generate


def _add_pairs(builder: Any, left: Any, right: Any) -> Any:
    lanes = left.type.count
    products = builder.mul(_widened(builder, left), _widened(builder, right))
    return builder.add(*(_pick(builder, products, range(n, lanes, 2)) for n in (0, 1)))


@intrinsic
def repeat_pair(_: Any, row: Any, start: Any) -> Any:
    """Two of an array's 16-bit numbers, from `start` on, LANES times over."""
    vector = _VectorType(types.int16, 2 * LANES)

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        first = builder.gep(_address(context, builder, row, arguments[0], _SHORT), arguments[1:])
        pair = builder.load(builder.bitcast(first, _INDEX.as_pointer()), align=1)
        pairs = _spread(context, builder, pair, types.int32, _VectorType(types.int32, LANES))
        return builder.bitcast(pairs, context.get_value_type(vector))

    return vector(row, types.int64), generate


@intrinsic
def total(_: Any, vector: Any) -> Any:
    """The sum of the lanes, taken by halves."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        sums, add = arguments[0], builder.fadd if vector.is_float else builder.add
        while half := sums.type.count // 2:
            sums = add(*(_pick(builder, sums, range(n, n + half)) for n in (0, half)))
        return builder.extract_element(sums, _INDEX(0))

    return vector.number(vector), generate


def _mask(builder: Any, truths: Any) -> Any:
    def as_bits(builder: Any, truths: Any) -> Any:
        return builder.zext(builder.bitcast(truths, ir.IntType(truths.type.count)), _MASK)

    return builder.call(_mask_function(builder.module, truths.type.count, as_bits), [truths])


@intrinsic
def equal_lanes(_: Any, vector: Any, other: Any) -> Any:
    """A mask with bit i set where lane i of the two is the same."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        right = _spread(context, builder, arguments[1], other, vector)
        return _mask(builder, builder.icmp_signed("==", arguments[0], right))

    return types.int64(vector, other), generate


@intrinsic
def at_least(_: Any, row: Any, start: Any, floor: Any) -> Any:
    """A mask of BLOCK bits, with bit i set where the 16-bit `row[start + i]` is `floor` or more."""
    vector = _VectorType(types.int16, BLOCK)

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        array, first, lowest = arguments
        address = builder.gep(context.make_array(row)(context, builder, array).data, [first])
        floors = _spread(context, builder, lowest, types.int16, vector)
        block = builder.load(builder.bitcast(address, floors.type.as_pointer()), align=2)
        return _mask(builder, builder.icmp_signed(">=", block, floors))

    return types.int64(row, types.int64, types.int16), generate


@intrinsic
def prefetch(_: Any, record: Any) -> Any:
    """Ask for a record's memory ahead of its use."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = builder.bitcast(arguments[0], _BYTE.as_pointer())
        kind = ir.FunctionType(ir.VoidType(), [address.type, _INDEX, _INDEX, _INDEX])
        function = builder.module.declare_intrinsic("llvm.prefetch", [address.type], kind)
        for_reading, keep_close, is_data = _INDEX(0), _INDEX(3), _INDEX(1)
        builder.call(function, [address, for_reading, keep_close, is_data])
        return context.get_dummy_value()

    return types.none(record), generate


def _pairs_function(module: Any, lanes: int, build: Callable[..., Any]) -> Any:
    kind = ir.FunctionType(ir.VectorType(_INDEX, lanes // 2), [ir.VectorType(_SHORT, lanes)] * 2)
    return replaceable(module, f"pair_products.{lanes}", kind, build)


def _mask_function(module: Any, lanes: int, build: Callable[..., Any]) -> Any:
    kind = ir.FunctionType(_MASK, [ir.VectorType(ir.IntType(1), lanes)])
    return replaceable(module, f"mask.{lanes}", kind, build)


def _high_function(module: Any, lanes: int, build: Callable[..., Any]) -> Any:
    shorts = ir.VectorType(_SHORT, lanes)
    return replaceable(
        module, f"multiply_high.{lanes}", ir.FunctionType(shorts, [shorts] * 2), build
    )


def define_for_webassembly(module: Any) -> None:
    """Three operations by WebAssembly's dot product and bit mask, which LLVM does not choose."""
    for lanes in LANES, 2 * LANES, BLOCK:
        _pairs_function(module, lanes, _dot)
        _high_function(module, lanes, _high_halves_by_dot)
        _mask_function(module, lanes, _bitmask)


def _instruction(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    kind = ir.FunctionType(result, [each.type for each in arguments])
    return builder.call(builder.module.declare_intrinsic(f"llvm.wasm.{name}", (), kind), arguments)


def _dot(builder: Any, left: Any, right: Any) -> Any:
    sums = ir.VectorType(_INDEX, half := left.type.count // 2)
    if left.type.count == 8:
        return _instruction(builder, "dot", sums, left, right)
    halves = range(half), range(half, 2 * half)
    both = (
        _dot(builder, _pick(builder, left, each), _pick(builder, right, each)) for each in halves
    )
    return builder.shuffle_vector(*both, sums(list(range(half))))


def _high_halves_by_dot(builder: Any, left: Any, right: Any) -> Any:
    """With every other lane blanked, a pair's sum is one product."""
    pairs = left.type.count // 2
    even, odd = (
        _dot(builder, left, builder.and_(right, right.type(kept * pairs)))
        for kept in ([-1, 0], [0, -1])
    )
    low = builder.lshr(even, even.type([16] * pairs))
    high = builder.and_(odd, odd.type([-1 << 16] * pairs))
    return builder.bitcast(builder.or_(low, high), left.type)


def _bitmask(builder: Any, truths: Any) -> Any:
    mask, sixteen = _MASK(0), ir.VectorType(_BYTE, 16)
    for start in range(0, truths.type.count, sixteen.count):
        some = builder.sext(_pick(builder, truths, range(start, start + sixteen.count)), sixteen)
        bits = builder.zext(_instruction(builder, "bitmask.v16i8", _INDEX, some), _MASK)
        mask = builder.or_(mask, builder.shl(bits, _MASK(start)))
    return mask
