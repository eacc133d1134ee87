"""The pages' own tests run the module. These see that what could not run is refused by name."""

import llvmlite.binding as llvm
import numpy as np
import pytest

from evo.compiling import webassembly
from evo.compiling.clock import clock
from evo.compiling.linking import Kernel
from evo.compiling.simd import load_double, pair_products, store
from evo.compiling.webassembly import NotPortableError, _checked, as_webassembly

RECORD = np.dtype([("shorts", "i2", 32), ("sums", "i4", 16), ("seconds", "f8")], align=True)


def module_of(function, folder):
    return as_webassembly((Kernel(function, folder, _nrt=False, error_model="numpy"),), RECORD)


def work(record):
    record.seconds = clock()
    store(record.sums, pair_products(load_double(record.shorts), load_double(record.shorts)))


def test_numbas_private_parts_still_give_a_module_with_our_clock_and_dot_product(tmp_path):
    for _ in "compiled", "cached":
        code = module_of(work, tmp_path)
        assert code.startswith(b"\0asm") and b"\x04work\x00" in code
        assert b"\x03env\x07seconds" in code
        assert b"\xfd\xba\x01" in code  # i32x4.dot_i16x8_s


def test_a_new_calling_convention_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(webassembly, "_CONVENTION", "void (ptr)")
    with pytest.raises(NotPortableError, match=r"numba calls work as i32 \(ptr, ptr, ptr\), not"):
        module_of(work, tmp_path)


def test_a_kernel_that_needs_a_library_is_refused(tmp_path):
    def sine(record):
        record.seconds = np.sin(record.seconds)

    with pytest.raises(NotPortableError, match="sin"):
        module_of(sine, tmp_path)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("define void @f() { %a = alloca { i64, ptr }\n ret void }", "holds a pointer"),
        ("@PyExc_ValueError = external global i8", "PyExc_ValueError"),
    ],
)
def test_what_needs_64_bits_or_python_is_refused(text, cause):
    with pytest.raises(NotPortableError, match=cause):
        _checked(llvm.parse_assembly(text))
