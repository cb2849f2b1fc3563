"""The nearest centroid of each example, exactly, and without an (m, K, n) array."""

import numpy as np

from ngml.algorithms.checks import Array, Indices
from ngml.algorithms.compiled import compiled

_FEW_FEATURES = 16  # up to here, plain differences beat a matrix product
_BLOCK = 256  # examples measured at once: their features stay in the fastest cache


def nearest(X: Array, centroids: Array) -> Indices:
    """Return the row of `centroids`, from 0, nearest to each row of X. The first wins a tie."""
    n = X.shape[1]
    if n <= _FEW_FEATURES or X.size * len(centroids) < 50_000:
        return _by_differences(X, centroids)
    # With o the centroids' mean and d = c − o: ‖x − c‖² = ‖x − o‖² + d·(d + 2o) − 2 x·d.
    origin = centroids.mean(axis=0)
    offsets = centroids - origin
    constants = np.einsum("ij,ij->i", offsets, offsets + 2 * origin)
    reach = float(np.sqrt(np.einsum("ij,ij->i", offsets, offsets).max()))
    idx, lead = _lowest(offsets @ X.T, constants)
    # The product rounds. Where that could have changed the winner, measure directly.
    size = np.sqrt(np.einsum("ij,ij->i", X, X)) + np.linalg.norm(origin) + reach
    unsure = np.flatnonzero(~(lead > 8 * (n + 2) * np.finfo(float).eps * reach * size))
    idx[unsure] = _by_differences(X[unsure], centroids)
    return idx


@compiled()
def _by_differences(X: Array, centroids: Array) -> Indices:
    m, n = X.shape
    idx = np.zeros(m, np.int64)
    block, distance, best = np.empty((n, min(m, _BLOCK))), np.empty(_BLOCK), np.empty(_BLOCK)
    for start in range(0, m, _BLOCK):
        examples, winner = X[start : start + _BLOCK], idx[start : start + _BLOCK]
        size = len(examples)
        for j in range(n):  # a feature to a row, so that the loops over i take several at a time
            for i in range(size):
                block[j, i] = examples[i, j]
        best[:size] = np.inf
        for k in range(len(centroids)):
            distance[:size] = 0.0
            for j in range(n):
                c = centroids[k, j]
                for i in range(size):
                    distance[i] += (block[j, i] - c) ** 2
            for i in range(size):
                winner[i] = max(winner[i], k * (distance[i] < best[i]))
                best[i] = min(best[i], distance[i])
    return idx


@compiled()
def _lowest(products: Array, constants: Array) -> tuple[Indices, Array]:
    """Return the k with the lowest constants[k] − 2·products[k, i], and its lead on the next."""
    K, m = products.shape
    idx, best, second = np.zeros(m, np.int64), np.full(m, np.inf), np.full(m, np.inf)
    for k in range(K):
        constant = constants[k]
        for i in range(m):
            score = constant - 2 * products[k, i]
            idx[i] = max(idx[i], k * (score < best[i]))
            second[i] = min(second[i], max(best[i], score))
            best[i] = min(best[i], score)
    return idx, second - best
