"""Kernels as a WebAssembly module, made by LLVM alone from their parts.

There is no linker: LLVM's object file is a valid module, if whoever runs it supplies IMPORTS.
Its constants lie at the start of the memory, and the stack grows down towards them.
"""

import re
from collections.abc import Callable
from functools import cache
from typing import Any

import llvmlite.binding as llvm
import numba
import numpy as np
from llvmlite import ir

from evo.compiling.clock import clock_function
from evo.compiling.linking import hide_all_but
from evo.compiling.simd import define_for_webassembly

IMPORTS = {"__linear_memory", "__stack_pointer", "__indirect_function_table", "seconds"}
STACK_BOTTOM, STACK_TOP = 1 << 20, 2 << 20  # the memory above is the caller's

_TRIPLE = "wasm32-unknown-unknown"
_FEATURES = "+simd128,+bulk-memory,+bulk-memory-opt,+sign-ext,+nontrapping-fptoint,+mutable-globals"
_IMPORT = re.compile(rb"(?s)\x03env(.)(\w+)")  # with the length of its name
# numba's calling convention: a place for the result, one for an exception, and the arguments.
_CONVENTION = "i32 (ptr, ptr, ptr)"
_ENTRY = """
declare i32 @"{mangled}"(ptr, ptr, ptr)
define i32 @"{name}"(ptr %record) "wasm-export-name"="{name}" {{
  %result = alloca i64
  %exception = alloca i64
  %status = call i32 @"{mangled}"(ptr %result, ptr %exception, ptr %record)
  ret i32 %status
}}
"""


class NotPortableError(Exception):
    """A fault of ours: some kernel, or a new numba, does what this module cannot carry over."""


@cache
def as_webassembly(kernels: tuple[Callable[[Any], None], ...], record: np.dtype[np.void]) -> bytes:
    """Each kernel takes one `record`. Its export takes the address, and is positive on failure."""
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    machine = llvm.Target.from_triple(_TRIPLE).create_target_machine("mvp", _FEATURES, opt=3)
    module = llvm.parse_assembly(str(_replacements()))
    module.triple, module.data_layout = _TRIPLE, str(machine.target_data)
    for function in module.functions:
        function.linkage = llvm.Linkage.external  # which wins over the parts' own
    for kernel in kernels:
        for piece in _entry_and_part(kernel, record):
            piece.triple, piece.data_layout = module.triple, module.data_layout
            module.link_in(piece)
    hide_all_but(module, [kernel.__name__ for kernel in kernels])
    for variable in module.global_variables:
        if not variable.is_declaration:
            variable.linkage = llvm.Linkage.internal
    builder = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(3))
    builder.getModulePassManager().run(module, builder)
    code: bytes = machine.emit_object(_checked(module))
    # Only the module itself shows the library calls that LLVM has added, as for a sine.
    names = {rest[:length].decode() for (length,), rest in _IMPORT.findall(code)}
    if names - IMPORTS or len(code) > STACK_BOTTOM:
        raise NotPortableError(f"the module has {len(code)} bytes, and imports {sorted(names)}")
    return code


def _replacements() -> Any:
    module = ir.Module()
    seconds = ir.Function(module, ir.FunctionType(ir.DoubleType(), []), "seconds")
    clock_function(module, lambda builder: builder.call(seconds, []))
    define_for_webassembly(module)
    return module


def _entry_and_part(kernel: Any, record: np.dtype[np.void]) -> tuple[Any, Any]:
    """All that the module needs of numba's private parts."""
    arguments = (numba.from_dtype(record),)
    kernel.part.compile(arguments)
    compiled = kernel.part.overloads[arguments]
    part, mangled = compiled.library._get_module_for_linking(), compiled.fndesc.mangled_name
    if (found := str(part.get_function(mangled).global_value_type)) != _CONVENTION:
        raise NotPortableError(f"numba calls {kernel.__name__} as {found}, not as {_CONVENTION}")
    return llvm.parse_assembly(_ENTRY.format(name=kernel.__name__, mangled=mangled)), part.clone()


def _checked(module: Any) -> Any:
    """Parts were laid out for 64 bits, which holds for 32 only if no structure has a pointer."""
    if found := re.search(r"alloca [{\[].*ptr.*", str(module)):
        raise NotPortableError(f"a structure on the stack holds a pointer: {found[0]}")
    for each in (*module.functions, *module.global_variables):
        if each.is_declaration and each.name not in IMPORTS and not each.name.startswith("llvm."):
            raise NotPortableError(f"the kernels need {each.name}, which a browser lacks")
    return module
