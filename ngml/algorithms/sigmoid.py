"""The logistic function g, its derivative, and the cross-entropy that goes with it."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ngml.algorithms.checks import Array, as_array, is_finite, refuse
from ngml.algorithms.exponential import decay, sum_log1p
from ngml.compiled.jit import compiled


def sigmoid(z: ArrayLike) -> Any:
    """Return g(z) = 1 / (1 + exp(−z)) for each entry of z (ex2, ex3, ex4).

    The result has the shape of z; a number gives a number. Nothing overflows.
    """
    z = as_array("z", z)
    if not is_finite(z) and np.isnan(z).any():
        raise refuse("z", "numbers", z, np.isnan(z))
    return activate(z)[()]


def sigmoidGradient(z: ArrayLike) -> Any:
    """Return g′(z) = g(z) (1 − g(z)) for each entry of z, in the shape of z (ex4)."""
    g = sigmoid(z)
    return g * (1.0 - g)


def activate(z: Array) -> Array:
    """`sigmoid` for an array that is known to be sound."""
    if z.ndim > 1 and z.flags.f_contiguous:
        return _activate(z.T.ravel()).reshape(z.shape[::-1]).T
    return _activate(z.ravel()).reshape(z.shape)


@compiled()
def logistic(z: float, e: float) -> float:
    """Return g(z), given e = exp(−|z|), which cannot overflow."""
    return (1.0 if z >= 0 else e) / (1.0 + e)


@compiled()
def misfit(z: float, y: float) -> float:
    """Return max(z, 0) − yz: the cross-entropy of one score, less log(1 + exp(−|z|))."""
    return z * ((z > 0) - y)


@compiled()
def _activate(z: Array) -> Array:
    g = np.empty(z.size, z.dtype)
    for i in range(z.size):
        g[i] = logistic(z[i], decay(abs(z[i])))
    return g


@compiled(reorder=True)
def cross_entropy(z: Array, y: Array, weight: float) -> tuple[float, Array]:
    """Return `weight` times Σ −y log g(z) − (1−y) log(1 − g(z)), and its derivative by z.

    Each term equals max(z, 0) − yz + log(1 + exp(−|z|)), which stays exact where g rounds to 0
    or 1. Its derivative is g(z) − y. Both arrays are flat.
    """
    derivative, e = np.empty(z.size, z.dtype), np.empty(z.size)
    total = 0.0
    for i in range(z.size):
        e[i] = decay(abs(z[i]))
        total += misfit(z[i], y[i])
        derivative[i] = weight * (logistic(z[i], e[i]) - y[i])
    return weight * (total + sum_log1p(e)), derivative
