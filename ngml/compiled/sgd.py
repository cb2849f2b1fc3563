"""Stochastic descent for linear and logistic regression, where a step is too short for NumPy."""

import math
from functools import partial
from itertools import cycle
from typing import Any

import numpy as np
from numpy import ndarray as Array

from ngml.compiled.jit import compiled, inlined
from ngml.system.threads import in_parallel, slices

_BLOCK = 400_000  # numbers of X that are gathered at once


@inlined
def _loss(z: float, y: float, classify: bool) -> tuple[float, float]:
    """Return one score's cross-entropy or half its squared error, and the derivative by z."""
    if not classify:
        return (z - y) ** 2 / 2, z - y
    e = math.exp(-abs(z))
    return z * ((z > 0) - y) + math.log1p(e), (1.0 if z >= 0 else e) / (1.0 + e) - y


@inlined
def _dot(a: Array, b: Array) -> float:
    total = 0.0
    for j in range(a.size):
        total += a[j] * b[j]
    return total


def regress(
    X: Array,
    y: Array,
    order: Array,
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

    def rows_of(updates: slice) -> slice:
        return slice(updates.start * batch_size, updates.stop * batch_size)

    def gather(updates: slice) -> tuple[Array, Array]:
        chosen = order[rows_of(updates)]
        rows = next(buffers)[: chosen.size]
        return X.take(chosen, axis=0, out=rows, mode="clip"), y.take(chosen)  # "raise" would copy

    # A shuffled pass would wait for memory at every row, so another core gathers the next block.
    blocks = slices(alphas.size, _BLOCK // (batch_size * theta.size) + 1)
    buffers = cycle(np.empty((2, order[rows_of(blocks[0])].size, theta.size)))
    examples, learned = gather(blocks[0]), 0
    for block, following in zip(blocks, [*blocks[1:], slice(0, 0)], strict=True):
        rule = theta, classify, batch_size, alphas[block], shrink
        arguments: Any = *examples, *rule, costs[rows_of(block)], path[block]
        jobs: list[Any] = [partial(_steps, *arguments), partial(gather, following)]
        done, examples = in_parallel(lambda job: job(), jobs)
        if (learned := learned + done) < rows_of(block).stop:
            break
    return learned


@compiled(reorder=True)
def _steps(
    X: Array,
    y: Array,
    theta: Array,
    classify: bool,
    batch_size: int,
    alphas: Array,
    shrink: float,
    costs: Array,
    path: Array,
) -> int:
    gradient = np.zeros(theta.size)
    for update, alpha in enumerate(alphas):
        start = update * batch_size
        stop = min(start + batch_size, y.size)
        share = 1 / (stop - start)
        for i in range(start, stop):
            x = X[i]
            costs[i], slope = _loss(_dot(x, theta), y[i], classify)
            if not math.isfinite(costs[i]):
                return start
            for j in range(theta.size):
                gradient[j] += share * slope * x[j]
        intercept = theta[0] - alpha * gradient[0]  # it has no penalty
        for j in range(theta.size):
            theta[j] -= alpha * (gradient[j] + shrink * theta[j])
            gradient[j] = 0.0
        theta[0] = intercept
        if path.size:
            for j in range(theta.size):
                path[update, j] = theta[j]
    return y.size


@compiled(reorder=True)
def regress_one(
    x: Array, y: float, theta: Array, classify: bool, alpha: float, shrink: float, limit: float
) -> float:
    """Update theta for one example, and return its cost.

    If that is above `limit`, or anything overflows, keep theta and return NaN.
    """
    cost, slope = _loss(_dot(x, theta), y, classify)
    moved = theta - alpha * (slope * x + shrink * theta)
    moved[0] = theta[0] - alpha * slope * x[0]
    if not (cost <= limit and math.isfinite(_dot(moved, moved))):
        return math.nan
    for j in range(theta.size):
        theta[j] = moved[j]
    return cost
