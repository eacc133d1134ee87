"""One result on every processor."""

import numpy as np
import pytest
from scipy.stats import kstest

from evo.genome import portable
from evo.training.strategies.cma import cholesky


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
