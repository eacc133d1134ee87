import numba
import numpy as np

from evo.compiling import simd
from evo.compiling.simd import load, load_double, store

RNG = np.random.default_rng(0)
ONE, OTHER = RNG.integers(-(2**15), 2**15, (2, 32)).astype(np.int16)
WIDE_PRODUCTS = ONE.astype(np.int32) * OTHER


def test_integer_operations_match_numpy():
    @numba.njit
    def compute(one, other, out, wide):
        left, right = load_double(one), load_double(other)
        store(out[0], left + right - 3 >> 2)
        store(out[1], simd.multiply_high(left, right))
        store(out[2], simd.clip(left, 5000))
        store(out[3], simd.repeat_pair(one, 4))
        store(out[4], simd.narrow(simd.widen(left) * 3))
        store(wide, simd.pair_products(left, right))
        return simd.equal_lanes(simd.maximum(left, right), left), simd.total(simd.widen(left))

    out, wide = np.zeros((5, 32), np.int16), np.zeros(16, np.int32)
    mask, total = compute(ONE, OTHER, out, wide)
    rows = [ONE + OTHER - 3 >> 2, WIDE_PRODUCTS >> 16, ONE.clip(0, 5000), [*ONE[4:6]] * 16, ONE * 3]
    assert (out == rows).all()
    assert (wide == WIDE_PRODUCTS.reshape(16, 2).sum(axis=1)).all()
    assert mask == sum(1 << lane for lane in range(32) if ONE[lane] >= OTHER[lane])
    assert total == ONE.sum()


def test_floats_round_as_numpy_does_with_no_fused_steps():
    @numba.njit
    def compute(one, other, out):
        store(out, simd.where_positive(load(one) * load(other) + load(one), load(other)))

    one, other, out = RNG.normal(size=(3, 16)).astype(np.float32)
    compute(one, other, out)
    assert (out == np.where(other > 0, one * other + one, 0)).all()


def test_a_record_starts_on_a_cache_line():
    kind = np.dtype([("row", "i2", 7)])
    assert all(simd.paged_record(kind)["row"].ctypes.data % 64 == 0 for _ in range(20))
