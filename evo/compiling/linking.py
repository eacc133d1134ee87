"""A kernel has two forms: a part of other kernels, and an entry from Python.

A part is bitcode, tidied but not yet fitted to any processor. An entry links all its parts, and is
optimised and turned into machine code once, as a whole. Left to itself, numba would do that again
for every function on the way up, which takes twice as long.
"""

import types
import zlib
from collections.abc import Callable, Collection
from functools import cached_property
from pathlib import Path
from typing import Any

import llvmlite.binding as llvm
import numba
from llvmlite import ir
from numba.core.codegen import JITCodeLibrary, JITCPUCodegen
from numba.core.compiler import Compiler
from numba.core.registry import CPUDispatcher

from evo.compiling.kernel_cache import KernelCache

_PYTHON_WRAPPER = "_ZN7cpython"  # how numba's name for one starts
# The "<" of "<locals>". Only a counter tells closures' names apart, and each process has its own.
_CLOSURE = "_3c"


def replaceable(module: Any, name: str, kind: Any, build: Callable[..., Any]) -> Any:
    """A function that stays a call in a part, so that WebAssembly can link its own in its place.

    `build` takes a builder and the arguments, and gives the result.
    """
    if (name := f"evo.{name}") not in module.globals:
        function = ir.Function(module, kind, name)
        function.linkage = "linkonce_odr"  # of those with one name, the first that is linked stays
        function.attributes.add("alwaysinline")
        builder = ir.IRBuilder(function.append_basic_block())
        builder.ret(build(builder, *function.args))
    return module.globals[name]


def hide_all_but(module: Any, entries: Collection[str]) -> None:
    """LLVM may then drop the other functions, or change how they are called."""
    for function in module.functions:
        if not function.is_declaration and function.name not in entries:
            function.linkage = llvm.Linkage.internal


class _Library(JITCodeLibrary):  # type: ignore[misc]
    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self.codegen._data_layout
        with llvm.create_new_module_pass_manager() as passes:
            passes.add_sroa_pass()
            passes.add_simplify_cfg_pass()
            passes.run(module, self.codegen._pass_builder())


class _PartLibrary(_Library):
    def _optimize_final_module(self) -> None:
        """Only settle which functions a caller may merge with others of the same name."""
        for function in self.get_defined_functions():
            if function.linkage == llvm.Linkage.external:
                function.linkage = llvm.Linkage.linkonce_odr
            elif _CLOSURE in function.name:
                function.linkage = llvm.Linkage.internal

    def _finalize_final_module(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        self._ensure_finalized()
        return 0

    def serialize_using_object_code(self) -> Any:
        return self.serialize_using_bitcode()


class _EntryLibrary(_Library):
    def _optimize_final_module(self) -> None:
        module, builder = self._final_module, self.codegen._pass_builder()
        names = [function.name for function in module.functions]
        hide_all_but(module, [name for name in names if name.startswith(_PYTHON_WRAPPER)])
        with builder.getModulePassManager() as passes:
            passes.run(module, builder)


class _PartCodegen(JITCPUCodegen):  # type: ignore[misc]
    _library_class = _PartLibrary

    def __init__(self, usual: Any) -> None:
        self.__dict__ = dict(vars(usual))

    def set_env(self, *_: Any) -> None:
        """That is for machine code, which a part lacks."""


class _PartCompiler(Compiler):  # type: ignore[misc]
    def __init__(self, typing: Any, target: Any, _: None, *rest: Any) -> None:
        library = _PartCodegen(target.codegen()).create_library("part")
        super().__init__(typing, target, library, *rest)

    def define_pipelines(self) -> Any:
        """A name stands for a record by a number too, so add what the arguments really are."""
        self.state.func_id.unique_id += zlib.crc32(repr(self.state.args).encode()) << 32
        return super().define_pipelines()


class _EntryCompiler(Compiler):  # type: ignore[misc]
    def __init__(self, typing: Any, target: Any, _: None, *rest: Any) -> None:
        super().__init__(typing, target, _EntryLibrary(target.codegen(), "entry"), *rest)
        self.state.library.enable_object_caching()


class _Dispatcher(CPUDispatcher):  # type: ignore[misc]
    def add_overload(self, compiled: Any) -> None:
        """Without numba's notes on every variable, which would hold most of the memory."""
        super().add_overload(compiled._replace(type_annotation="", metadata=None))


class _Part(_Dispatcher):
    def __init__(self, function: Any, folder: Path, options: dict[str, Any]) -> None:
        # As a function of its own, so that numba does not take its entry's call for recursion.
        makings = function.__code__, function.__globals__, None, function.__defaults__
        twin = types.FunctionType(*makings, function.__closure__)
        super().__init__(twin, {}, options | {"no_cpython_wrapper": True}, _PartCompiler)
        codegen = _PartCodegen(self.targetctx.codegen())
        self.targetctx: Any = self.targetctx.subtarget(_internal_codegen=codegen)
        self._cache = KernelCache(function, folder, "part")

    def get_call_template(self, arguments: Any, keywords: Any) -> Any:
        """numba would compile a kernel afresh for each constant that it is given."""
        return super().get_call_template(tuple(map(numba.types.unliteral, arguments)), keywords)


class Kernel(_Dispatcher):
    """Python calls the entry, and compiled code sees only the `part`."""

    def __init__(self, function: Callable[..., Any], folder: Path, **options: Any) -> None:
        options |= {"nopython": True, "no_cfunc_wrapper": True, "boundscheck": None}
        super().__init__(function, {}, options, _EntryCompiler)
        self._folder, self._cache = folder, KernelCache(function, folder, "entry")

    @cached_property
    def part(self) -> _Part:
        return _Part(self.py_func, self._folder, self.targetoptions)

    @property
    def _numba_type_(self) -> Any:
        return self.part._numba_type_
