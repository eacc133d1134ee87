"""One result on every processor."""

import os
import subprocess
import sys

import numpy as np
import pytest
from scipy.stats import kstest

from evo.genome import portable
from evo.training.strategies.cma import cholesky
from tests.runs import TINY

EVERY_STRATEGY = f"""
import sys, evo
from evo.training.strategies import STRATEGIES

kinds = [{{"strategy": name}} for name in STRATEGIES] + [
    {{"strategy": "cma", "genome": "network"}},
    {{"strategy": "averaging", "genome": "learner", "final_nodes": 60, "networks": 2}},
]
for number, kind in enumerate(kinds):
    run = evo.train(f"{{sys.argv[1]}}/{{number}}", generations=4, workers=1, **{TINY}, **kind)
    print(kind, run.digest, run.latest.centre.tobytes().hex())
"""


@pytest.mark.slow
def test_an_older_processor_reaches_the_same_digests(tmp_path):
    """NumPy, OpenBLAS and the C library are each told to do without their newer instructions."""
    newer = np.show_config("dicts")["SIMD Extensions"].get("found", [])
    older = {
        "NPY_DISABLE_CPU_FEATURES": " ".join(newer),
        "OPENBLAS_CORETYPE": "Nehalem",
        "GLIBC_TUNABLES": "glibc.cpu.hwcaps=-FMA,-FMA4,-AVX2",
    }
    here, there = (
        subprocess.check_output(
            [sys.executable, "-c", EVERY_STRATEGY, tmp_path / name],
            env=os.environ | more,
            timeout=400,
        ).splitlines()
        for name, more in (("here", {}), ("there", older))
    )
    assert len(here) == 8
    assert here == there


def test_exp_and_log_are_right_to_the_last_bits():
    powers = np.random.default_rng(0).uniform(-30, 30, 5000) / [[1], [30], [1e6]]
    numbers = np.exp(powers)
    assert portable.exp(powers) == pytest.approx(numbers, rel=1e-15, abs=0)
    assert portable.log(numbers) == pytest.approx(np.log(numbers), rel=1e-15, abs=0)
    assert (portable.exp(0), portable.log(1), portable.power(7, 0)) == (1, 0, 1)
    assert portable.power(1.5, 0.6) == pytest.approx(1.5**0.6, rel=1e-15)


def test_normal_numbers_are_normal():
    drawn = portable.normal(np.random.default_rng(0), (100, 101))
    assert drawn.shape == (100, 101)
    assert kstest(drawn.ravel(), "norm").pvalue > 0.05


def test_the_cholesky_factor_is_lapacks():
    rows = np.random.default_rng(0).normal(size=(30, 40))
    assert cholesky(rows @ rows.T) == pytest.approx(np.linalg.cholesky(rows @ rows.T))
    assert cholesky(np.ones((2, 2))).tolist() == [[1, 0], [1, 0]]
