"""Stochastic descent for linear and logistic regression, where a step is too short for NumPy."""

import math

import numpy as np
from numpy import ndarray as Array

from ngml.compiled.jit import compiled, inlined

_GATHERED = 64  # rows fetched at once: memory serves many together, and a shuffled pass would wait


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


@compiled(reorder=True)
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
    n, count = theta.size, order.size
    gradient, rows, targets = np.zeros(n), np.empty((_GATHERED, n)), np.empty(_GATHERED)
    for update in range(alphas.size):
        start = update * batch_size
        stop = min(start + batch_size, count)
        share = 1 / (stop - start)
        for at in range(start, stop):
            if at % _GATHERED == 0:
                _gather(X, y, order[at : at + _GATHERED], rows, targets)
            x = rows[at % _GATHERED]
            costs[at], slope = _loss(_dot(x, theta), targets[at % _GATHERED], classify)
            if not math.isfinite(costs[at]):
                return start
            for j in range(n):
                gradient[j] += share * slope * x[j]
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


@inlined
def _gather(X: Array, y: Array, chosen: Array, rows: Array, targets: Array) -> None:
    for k in range(chosen.size):
        targets[k], example, row = y[chosen[k]], X[chosen[k]], rows[k]
        for j in range(example.size):
            row[j] = example[j]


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
