"""Vector operations that numba does not find by itself. LLVM lowers them for any processor."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.cpython.unsafe.numbers import trailing_zeros
from numba.extending import intrinsic

__all__ = ["BLOCK", "add_difference", "at_least", "trailing_zeros"]

BLOCK = 64  # cells compared at once: two rows


def _address(context: Any, builder: Any, kind: Any, array: Any, start: Any, vector: Any) -> Any:
    data = context.make_array(kind)(context, builder, array).data
    return builder.bitcast(builder.gep(data, [start]), vector.as_pointer())


def _at_least(_: Any, numbers: Any, start: Any, floor: Any) -> Any:
    """A mask with bit i set where the 16-bit `numbers[start + i]` is at least `floor`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        array, first, lowest = arguments
        vector = ir.VectorType(ir.IntType(16), BLOCK)
        block = builder.load(_address(context, builder, numbers, array, first, vector), align=2)
        lane = builder.insert_element(vector(None), lowest, ir.IntType(32)(0))
        floors = builder.shuffle_vector(lane, lane, ir.VectorType(ir.IntType(32), BLOCK)(None))
        return builder.bitcast(builder.icmp_signed(">=", block, floors), ir.IntType(BLOCK))

    return types.int64(numbers, types.int64, types.int16), generate


def _add_difference(_: Any, total: Any, plus: Any, minus: Any, lanes: Any) -> Any:
    """`total += plus - minus`, on the first `lanes` (a constant) 32-bit numbers of each."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vector = ir.VectorType(ir.IntType(32), lanes.literal_value)
        addresses = [
            _address(context, builder, kind, array, ir.IntType(64)(0), vector)
            for kind, array in zip((total, plus, minus), arguments, strict=False)
        ]
        before, added, taken = (builder.load(address, align=4) for address in addresses)
        builder.store(builder.add(before, builder.sub(added, taken)), addresses[0], align=4)
        return context.get_dummy_value()

    return types.none(total, plus, minus, lanes), generate


at_least = intrinsic(_at_least)
add_difference = intrinsic(prefer_literal=True)(_add_difference)
