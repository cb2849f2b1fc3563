"""The inner loops of a large SVM: the steps of `ngml.algorithms.svm.smo`, and their kernel sums."""

import numpy as np
from numpy import ndarray as Array

from ngml.compiled.jit import compiled


@compiled(fuse=True)
def take_steps(
    K: Array, beta: Array, g: Array, low: Array, high: Array, goal: float, steps: int
) -> bool:
    """Improve `beta` and `g` in place, a pair at a time. Say whether the gap fell to `goal`."""
    diagonal, gain = np.diag(K), np.empty(g.size)
    for _ in range(steps):
        i, top, bottom = 0, -np.inf, np.inf
        for k in range(g.size):
            if g[k] > top and beta[k] < high[k]:
                i, top = k, g[k]
            bottom = min(bottom, g[k] if beta[k] > low[k] else np.inf)
        if top - bottom <= goal:
            return True
        # A step of s along the pair (i, k) gains s·slope − s²·curvature/2.
        for k in range(g.size):
            slope = max(top - g[k], 0.0) * (beta[k] > low[k])
            gain[k] = slope * slope / max(diagonal[i] + diagonal[k] - 2 * K[i, k], 1e-100)
        j = gain.argmax()
        room_i, room_j = high[i] - beta[i], beta[j] - low[j]
        step = min(gain[j] / (top - g[j]), room_i, room_j)
        beta[i] = high[i] if step == room_i else beta[i] + step
        beta[j] = low[j] if step == room_j else beta[j] - step
        for k in range(g.size):
            g[k] -= step * (K[i, k] - K[j, k])
    return False


@compiled(fuse=True)
def add_rows(total: Array, rows: Array, slots: Array, weights: Array) -> None:
    """Add weights @ rows[slots] to `total`, without copying those rows."""
    for k in range(slots.size):
        row, weight = rows[slots[k]], weights[k]
        for j in range(total.size):
            total[j] += weight * row[j]


@compiled(fuse=True)
def sparse_gram(starts: Array, rows: Array, values: Array, size: int) -> Array:
    """Return XXᵀ for X stored by columns: each feature adds to the pairs of rows that have it."""
    K = np.zeros((size, size))
    for f in range(starts.size - 1):
        has, value = rows[starts[f] : starts[f + 1]], values[starts[f] : starts[f + 1]]
        for a in range(has.size):
            row, scale = K[has[a]], value[a]
            for b in range(a + 1):
                row[np.uint32(has[b])] += scale * value[b]
    for i in range(size):
        for j in range(i):
            K[j, i] = K[i, j]
    return K
