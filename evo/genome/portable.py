"""Exponentials, logarithms and random numbers that have the same bits on every processor.

NumPy and the C library pick their routines by the processor, and those differ in the last bit.
One such bit in a gene is enough to part two runs. These use only the four operations and the
square root, whose results IEEE 754 fixes, and are right to a few units in the last place.
"""

import math

import numpy as np
from numpy.typing import ArrayLike, NDArray

Numbers = NDArray[np.float64]

# ln 2 in two parts. The first ends in zeros, so its whole multiples are exact.
_LN_2, _LN_2_REST = 0.6931471803691238, 1.9082149292705877e-10
_EXP_SERIES = [1 / math.factorial(term) for term in range(14)]
_ATANH_SERIES = [1 / (2 * term + 1) for term in range(11)]


def exp(powers: ArrayLike) -> Numbers:
    powers = np.asarray(powers, np.float64).clip(-700, 700)
    doublings = np.rint(powers / _LN_2)
    rest = powers - doublings * _LN_2 - doublings * _LN_2_REST
    return np.asarray(np.ldexp(_polynomial(_EXP_SERIES, rest), doublings.astype(np.int32)))


def log(numbers: ArrayLike) -> Numbers:
    """Of positive numbers."""
    fractions, doublings = np.frexp(np.asarray(numbers, np.float64))
    is_low = fractions < math.sqrt(0.5)
    fractions, doublings = fractions * (1 + is_low), doublings - is_low
    ratios = (fractions - 1) / (fractions + 1)
    rest = 2 * ratios * _polynomial(_ATANH_SERIES, ratios * ratios)
    return np.asarray(rest + doublings * _LN_2_REST + doublings * _LN_2)


def power(base: float, exponent: float) -> float:
    return float(exp(exponent * log(base)))


def uniform(rng: np.random.Generator, low: float, high: float, shape: tuple[int, ...]) -> Numbers:
    """As `rng.uniform`, whose product and sum a compiler may fuse into one rounding."""
    return low + (high - low) * rng.random(shape)


def normal(rng: np.random.Generator, shape: tuple[int, ...]) -> Numbers:
    """Standard normal numbers, by Marsaglia's polar method."""
    drawn, count = np.zeros(0), math.prod(shape)
    while len(drawn) < count:
        across, up = uniform(rng, -1, 1, (2, count))
        squares = across * across + up * up
        is_inside = (squares > 0) & (squares < 1)
        scales = np.sqrt(-2 * log(squares[is_inside]) / squares[is_inside])
        drawn = np.concatenate([drawn, across[is_inside] * scales, up[is_inside] * scales])
    return drawn[:count].reshape(shape)


def _polynomial(coefficients: list[float], at: Numbers) -> Numbers:
    total = np.zeros_like(at)
    for coefficient in reversed(coefficients):
        total = total * at + coefficient
    return total
