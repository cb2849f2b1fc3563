"""The exponential and the logarithm in forms that a processor runs on several numbers at once.

Logistic costs and Gaussian kernels spend most of their time here, and the C library's versions
take one number at a time. Both functions are accurate to a few units in the last place.
"""

import math

import numpy as np

from ngml.algorithms.checks import Array
from ngml.compiled.jit import compiled

_LN2_HIGH = 0.6931471803691238  # its last 21 bits are 0, so k times it is exact
_LN2_LOW = 1.9082149292705877e-10  # ln 2 less the above
_ROUNDER = 1.5 * 2.0**52  # adding this rounds to a whole number, left in the lowest bits
_SERIES = tuple(1 / math.factorial(power) for power in range(14))


@compiled(fuse=True)
def decay(x: float) -> float:
    """Return exp(−x) for x ≥ 0, as 2ᵏ·exp(r) with |r| ≤ ½ ln 2 and a series for exp(r)."""
    vanishes = x > 746.0
    x = 0.0 if vanishes else x
    rounded = _ROUNDER - x * (1 / _LN2_HIGH)
    k = rounded - _ROUNDER
    r = (-x - k * _LN2_HIGH) - k * _LN2_LOW
    c, r2 = _SERIES, r * r
    even = c[2] + r2 * (c[4] + r2 * (c[6] + r2 * (c[8] + r2 * (c[10] + r2 * c[12]))))
    odd = c[3] + r2 * (c[5] + r2 * (c[7] + r2 * (c[9] + r2 * (c[11] + r2 * c[13]))))
    series = 1.0 + (r + r2 * (even + r * odd))
    # 2^(k+64) is written straight into the exponent's bits; 2^k itself may be too small for that.
    power = np.int64((np.float64(rounded).view(np.int64) + 1023 + 64) << 52).view(np.float64)
    return 0.0 if vanishes else series * power * 2.0**-64


@compiled(fuse=True)
def sum_log1p(values: Array) -> float:
    """Return Σ log(1 + v) for values from 0 to 1, which it overwrites.

    log(1+a) + log(1+b) = log(1 + (a + b + ab)) halves the number of logarithms and loses nothing
    for tiny values. Eight such folds stay below 2²⁵⁶.
    """
    size = values.size
    for _ in range(8):
        half = size // 2
        a, b = values[:half], values[size - half : size]
        for i in range(half):
            a[i] += b[i] + a[i] * b[i]
        size -= half
    total = 0.0
    for i in range(size):
        total += math.log1p(values[i])
    return total
