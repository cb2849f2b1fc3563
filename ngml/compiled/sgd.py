"""The inner loops of stochastic descent. This module loads numba, so import it on first use."""

import math
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from ngml.algorithms.checks import Array, Indices
from ngml.algorithms.exponential import decay
from ngml.algorithms.sigmoid import logistic, misfit
from ngml.algorithms.thin_products import dot
from ngml.compiled.jit import compiled

_AHEAD = 12  # examples between asking memory for a row and using it
_LINE = 64  # bytes in a cache line


def _hint(_: Any, address: Any) -> Any:
    """Start loading an address into the cache. A shuffled pass would else wait for every row."""

    def emit(_context: Any, builder: Any, _signature: Any, args: Any) -> None:
        pointer, word = ir.IntType(8).as_pointer(), ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [pointer, word, word, word])
        hint = builder.module.declare_intrinsic("llvm.prefetch", [pointer], kind)
        builder.call(hint, [builder.inttoptr(args[0], pointer), word(0), word(3), word(1)])

    return types.void(address), emit


_prefetch: Any = intrinsic(_hint)


@compiled(fuse=True)
def _loss(z: float, y: float, classify: bool) -> tuple[float, float]:
    """Return one score's cross-entropy or half its squared error, and the derivative by z."""
    if not classify:
        return (z - y) ** 2 / 2, z - y
    e = decay(abs(z))
    return misfit(z, y) + math.log1p(e), logistic(z, e) - y


@compiled()
def example_costs(Z: Array, Y: Array, classify: bool) -> Array:
    """Return the loss of each row of scores Z against its row of targets Y."""
    costs = np.zeros(len(Z))
    for i in range(len(Z)):
        for k in range(Z.shape[1]):
            costs[i] += _loss(Z[i, k], Y[i, k], classify)[0]
    return costs


@compiled(reorder=True)
def regress(
    X: Array,
    y: Array,
    order: Indices,
    theta: Array,
    classify: bool,
    batch_size: int,
    alphas: Array,
    shrink: float,
    costs: Array,
    path: Array,
) -> int:
    """Update theta once for each batch of `order`; fill `costs`, and `path` unless it is empty.

    Return the number of examples learned: it stops before one whose cost is not finite.
    """
    n, count = theta.size, order.size
    gradient = np.zeros(n)
    rows, targets = np.intp(X.ctypes.data), np.intp(y.ctypes.data)
    for update in range(alphas.size):
        start = update * batch_size
        stop = min(start + batch_size, count)
        share = 1 / (stop - start)
        for at in range(start, stop):
            later = order[min(at + _AHEAD, count - 1)]
            for offset in range(0, 8 * n + _LINE - 8, _LINE):
                _prefetch(rows + 8 * n * later + offset)
            _prefetch(targets + 8 * later)
            i, z = order[at], 0.0
            for j in range(n):
                z += X[i, j] * theta[j]
            costs[at], slope = _loss(z, y[i], classify)
            if not math.isfinite(costs[at]):
                return start
            for j in range(n):
                gradient[j] += share * slope * X[i, j]
        alpha = alphas[update]
        intercept = theta[0] - alpha * gradient[0]  # it has no penalty
        for j in range(n):
            theta[j] -= alpha * (gradient[j] + shrink * theta[j])
            gradient[j] = 0.0
        theta[0] = intercept
        if path.size:
            for j in range(n):
                path[update, j] = theta[j]
    return count


@compiled()
def regress_one(
    x: Array, y: float, theta: Array, classify: bool, alpha: float, shrink: float, limit: float
) -> float:
    """`regress` for one example, with nothing for Python to allocate. Return its cost.

    If that is above `limit`, or anything overflows, keep theta and return NaN.
    """
    X, order, cost = x.copy().reshape(1, -1), np.zeros(1, np.int64), np.empty(1)
    alphas, path, moved = np.full(1, alpha), np.empty((0, 0)), theta.copy()
    done = regress(X, np.full(1, y), order, moved, classify, 1, alphas, shrink, cost, path)
    if not (done and cost[0] <= limit and math.isfinite(dot(moved, moved))):
        return math.nan
    for j in range(theta.size):
        theta[j] = moved[j]
    return cost[0]
