"""Sequential minimal optimisation of the SVM's dual.

With βᵢ = αᵢyᵢ, the dual is: maximise y·β − ½ βᵀKβ, with Σβ = 0 and each βᵢ between 0 and C·yᵢ.
Its gradient is g = y − Kβ. A step raises one βᵢ and lowers one βⱼ by the same amount, and gains
as long as gᵢ > gⱼ. So β is optimal when the *gap*, from the lowest g that may fall up to the
highest g that may rise, is closed; the bias b lies where the two meet.

Pairs are chosen by their second-order gain (Fan, Chen and Lin, 2005) within a working set of the
worst offenders, so that a step costs little however many examples there are.
"""

from typing import Any

import numpy as np

from ngml.algorithms.checks import Array, Indices
from ngml.algorithms.gram import Gram
from ngml.compiled.jit import compiled

WORKING_SET = 256
_STEPS = 40  # for each member of the working set, before the set is chosen anew


def solve_dual(gram: Gram, y: Array, C: float, tol: float, max_passes: int) -> tuple[Array, float]:
    """Return the optimal β and the bias b, for labels y of ±1.

    It ends when the gap is below tol/2, which brings the dual within a share `tol` of its
    maximum, or after `max_passes` working sets in a row have not raised the dual.
    """
    low, high = np.minimum(C * y, 0.0), np.maximum(C * y, 0.0)
    beta, g = np.zeros(y.size), y.copy()
    working = np.empty(0, np.int64)
    best, idle = -np.inf, 0
    while True:
        rising, falling, free, top, bottom, dual = _survey(beta, g, y, low, high)
        best, idle = (dual, 0) if dual > best else (best, idle + 1)
        if not top - bottom > tol / 2 or idle >= max_passes:
            return beta, float(g[free].mean() if free.any() else (top + bottom) / 2)

        working = _working_set(rising, falling, working[free[working]])
        problem = gram.block(working), beta[working], g[working], low[working], high[working]
        # Precision is wasted while examples outside the set are far from optimal.
        goal = tol / 2 if working.size == y.size else max(tol / 2, (top - bottom) / 10)
        if not _take_steps(*problem, goal, _STEPS * working.size):
            _leap(*problem)
        change = problem[1] - beta[working]
        beta[working], moved = problem[1], change.nonzero()
        g -= gram.combine(working[moved], change[moved])


@compiled()
def _survey(
    beta: Array, g: Array, y: Array, low: Array, high: Array
) -> tuple[Array, Array, Any, float, float, float]:
    """Return g where β may rise, g where it may fall, where both, the gap's ends, and the dual."""
    rising, falling, free = np.empty(g.size), np.empty(g.size), np.empty(g.size, np.bool_)
    top, bottom, dual = -np.inf, np.inf, 0.0
    for k in range(g.size):
        rising[k] = g[k] if beta[k] < high[k] else -np.inf
        falling[k] = g[k] if beta[k] > low[k] else np.inf
        free[k] = rising[k] == falling[k]
        top, bottom = max(top, rising[k]), min(bottom, falling[k])
        dual += beta[k] * (y[k] + g[k]) / 2
    return rising, falling, free, top, bottom, dual


def _working_set(rising: Array, falling: Array, free: Indices) -> Indices:
    """Return the worst offenders at each end, then the last set's `free` members."""
    if rising.size <= WORKING_SET:
        return np.arange(rising.size)
    size = WORKING_SET // 2 if rising.size < 8 * WORKING_SET else WORKING_SET
    kept = free[: size // 2]
    count = (size - kept.size) // 2
    chosen = np.zeros(rising.size, bool)
    chosen[rising.argpartition(-count)[-count:]] = True
    chosen[falling.argpartition(count)[:count]] = True
    chosen[kept] = False
    return np.concatenate([chosen.nonzero()[0], kept])


@compiled(fuse=True)
def _take_steps(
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


def _leap(K: Array, beta: Array, g: Array, low: Array, high: Array) -> None:
    """Move all free multipliers at once, by Newton's method, as far as their bounds allow.

    With unscaled features or a huge C, pairs alone zigzag down a narrow valley for millions of
    steps. This follows the valley to its end.
    """
    while (free := np.flatnonzero((beta > low) & (beta < high))).size > 1:
        curvature = K[np.ix_(free, free)]
        ridge = 1e-14 * np.abs(curvature).max() * free.size + 1e-100
        targets = np.column_stack([g[free] - g[free].mean(), np.ones(free.size)])
        uphill, level = np.linalg.solve(curvature + ridge * np.eye(free.size), targets).T
        d = uphill - level * (uphill.sum() / level.sum())
        d -= d.mean()  # Σβ must stay 0
        slope, bend = targets[:, 0].dot(d), d @ curvature @ d
        if not slope > 0:
            return
        bound = np.where(d > 0, high[free], low[free])
        room = np.divide(bound - beta[free], d, out=np.full(d.size, np.inf), where=d != 0)
        first = room.argmin()
        step = room[first] if slope >= bend * room[first] else slope / bend
        beta[free] = np.clip(beta[free] + step * d, low[free], high[free])
        g -= step * (d @ K[free])
        if step < room[first]:
            return
        beta[free[first]] = bound[first]
