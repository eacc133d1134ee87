"""Calling code that was compiled later than the kernel, by its address."""

from typing import Any

from llvmlite import ir
from numba import types

from evo.compiling.simd import intrinsic


@intrinsic
def call_address(_: Any, address: Any, arguments: Any) -> Any:
    """Call a C function that gives a double. An array goes as a pointer to its start."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        passed = []
        for place, kind in enumerate(arguments):
            value = builder.extract_value(values[1], place)
            if isinstance(kind, types.Array):
                passed.append(context.make_array(kind)(context, builder, value).data)
            else:
                passed.append(context.cast(builder, value, kind, types.int64))
        function = ir.FunctionType(ir.DoubleType(), [each.type for each in passed])
        return builder.call(builder.inttoptr(values[0], function.as_pointer()), passed)

    return types.float64(types.int64, arguments), generate
