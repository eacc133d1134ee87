"""Python's clock, read from a kernel.

`numba.objmode` could do this, but it starts the compiler in every process, in mid-search.
"""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from evo.compiling.jit import kernel
from evo.compiling.linking import replaceable
from evo.compiling.simd import intrinsic

# Reading the clock takes a microsecond, and is also Python's chance to act on Ctrl-C.
NODES_BETWEEN_CLOCKS = 2048


@kernel
def clock() -> float:
    """`time.perf_counter()`. What a signal's handler raises is raised through every kernel."""
    return float(_perf_counter())


def clock_function(module: Any, build: Callable[[Any], Any]) -> Any:
    """It gives seconds, or NaN if Python has raised an error."""
    return replaceable(module, "clock", ir.FunctionType(ir.DoubleType(), []), build)


@intrinsic
def _perf_counter(_: Any) -> Any:
    def generate(context: Any, builder: Any, *_: Any) -> Any:
        seconds = builder.call(clock_function(builder.module, partial(_ask_python, context)), [])
        with cgutils.if_unlikely(builder, builder.fcmp_unordered("uno", seconds, seconds)):
            context.call_conv.return_exc(builder)
        return seconds

    return types.float64(), generate


def _ask_python(context: Any, builder: Any) -> Any:
    python = context.get_python_api(builder)
    gil = python.gil_ensure()

    def stop_at_any_error() -> None:
        with cgutils.if_unlikely(builder, python.c_api_error()):
            python.gil_release(gil)
            builder.ret(ir.DoubleType()(math.nan))

    kind = ir.FunctionType(ir.IntType(32), [])
    builder.call(cgutils.get_or_insert_function(builder.module, kind, "PyErr_CheckSignals"), [])
    stop_at_any_error()
    time = python.import_module(context.insert_const_string(builder.module, "time"))
    stop_at_any_error()
    reading = python.call_method(time, "perf_counter")
    python.decref(time)
    stop_at_any_error()
    seconds = python.float_as_double(reading)
    python.decref(reading)
    python.gil_release(gil)
    return seconds
