"""Python's clock, read from a kernel.

`numba.objmode` could do this, but it starts the compiler in every process, in mid-search.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from evo.compiling.jit import kernel
from evo.compiling.simd import intrinsic

# Reading the clock takes a microsecond, and is also Python's chance to act on Ctrl-C.
NODES_BETWEEN_CLOCKS = 2048


@kernel
def clock() -> float:
    """`time.perf_counter()`. What a signal's handler raises is raised through every kernel."""
    return float(_perf_counter())


@intrinsic
def _perf_counter(_: Any) -> Any:
    def generate(context: Any, builder: Any, *_: Any) -> Any:
        python = context.get_python_api(builder)
        gil = python.gil_ensure()

        def raise_any_error() -> None:
            with cgutils.if_unlikely(builder, python.c_api_error()):
                python.gil_release(gil)
                context.call_conv.return_exc(builder)

        kind = ir.FunctionType(ir.IntType(32), [])
        builder.call(cgutils.get_or_insert_function(builder.module, kind, "PyErr_CheckSignals"), [])
        raise_any_error()
        time = python.import_module(context.insert_const_string(builder.module, "time"))
        raise_any_error()
        reading = python.call_method(time, "perf_counter")
        python.decref(time)
        raise_any_error()
        seconds = python.float_as_double(reading)
        python.decref(reading)
        python.gil_release(gil)
        return seconds

    return types.float64(), generate
