"""The nearest centroid of each example, exactly, and without an (m, K, n) array."""

from functools import reduce
from operator import iadd

import numpy as np
from numpy import ndarray as Array

from ngml.compiled.jit import compiled
from ngml.system.threads import in_parallel, slices

FEW_FEATURES = 16  # up to here, plain differences beat a matrix product
_EPS = float(np.finfo(float).eps)
_BLOCK = 256  # examples measured at once: their features stay in the fastest cache
_CHUNK = 1 << 18  # numbers in the arrays that one piece of the work goes through


def nearest(X: Array, centroids: Array) -> Array:
    """Return the row of `centroids`, from 0, nearest to each row of X. The first wins a tie."""
    chunks, blas = _chunks(X, centroids), X.shape[1] > FEW_FEATURES
    return np.concatenate(in_parallel(lambda rows: _nearest(X[rows], centroids), chunks, blas))


def nearest_and_totals(X: Array, centroids: Array) -> tuple[Array, Array]:
    """Return `nearest`, and each cluster's sum and count, in one pass over X."""
    idx, chunks = np.empty(len(X), np.int64), _chunks(X, centroids)

    def total(share: slice) -> Array:
        totals = np.zeros((len(centroids), X.shape[1] + 1))
        for rows in chunks[share]:
            idx[rows] = _nearest(X[rows], centroids)
            _add_to_clusters(totals, X[rows], idx[rows])
        return totals

    shares = slices(len(chunks), len(chunks) // 32 + 1)
    return idx, reduce(iadd, in_parallel(total, shares, blas=X.shape[1] > FEW_FEATURES))


def _chunks(X: Array, centroids: Array) -> list[slice]:
    return slices(len(X), max(256, _CHUNK // max(centroids.shape)))


@compiled()
def _add_to_clusters(totals: Array, X: Array, idx: Array) -> None:
    """Add each example, and then 1 to count it, to the row of `totals` that idx names."""
    m, n = X.shape
    for i in range(m):
        k = np.uint64(idx[i])
        for j in range(n):
            totals[k, j] += X[i, j]
        totals[k, n] += 1.0


def _nearest(X: Array, centroids: Array) -> Array:
    if X.shape[1] <= FEW_FEATURES:
        return _by_differences(X, centroids)
    # With o the centroids' mean and d = c − o: ‖x − c‖² = ‖x − o‖² + d·(d + 2o) − 2 x·d.
    origin = centroids.mean(axis=0)
    offsets = centroids - origin
    # The product rounds. Where that could change the winner, measure directly.
    reach = _longest(offsets)
    margin = 8 * (X.shape[1] + 2) * _EPS * reach * (_longest(X) + _longest(centroids) + reach)
    idx = _lowest(offsets @ X.T, np.einsum("ij,ij->i", offsets, offsets + 2 * origin), margin)
    unsure = np.flatnonzero(idx < 0)
    idx[unsure] = _by_differences(X[unsure], centroids)
    return idx


def _longest(rows: Array) -> float:
    return np.vecdot(rows, rows).max() ** 0.5


@compiled()
def _by_differences(X: Array, centroids: Array) -> Array:
    """Σ(x − c)², in Octave's order. Features go three at a time, padded with zeros."""
    m, n = X.shape
    last = (n - 1) // 3 * 3
    c, block = np.zeros((len(centroids), last + 3)), np.zeros((last + 3, min(m, _BLOCK)))
    for k in range(len(c)):
        for j in range(n):
            c[k, j] = centroids[k, j]
    idx, sums = np.empty(m, np.int64), np.zeros(_BLOCK)
    best, winner = np.empty(_BLOCK), np.empty(_BLOCK)  # as floats, so that both vectorise
    for start in range(0, m, _BLOCK):
        examples = X[start : start + _BLOCK]
        size = len(examples)
        for j in range(n):  # a feature to a row, so that the loops over i take several at a time
            for i in range(size):
                block[j, i] = examples[i, j]
        best[:size], winner[:size] = np.inf, 0.0
        for k in range(len(c)):
            for j in range(0, last + 1, 3):
                x, y, z = block[j], block[j + 1], block[j + 2]
                cx, cy, cz = c[k, j], c[k, j + 1], c[k, j + 2]
                for i in range(size):
                    d = (
                        (sums[i] if j else 0.0)
                        + (x[i] - cx) ** 2
                        + (y[i] - cy) ** 2
                        + (z[i] - cz) ** 2
                    )
                    if j < last:
                        sums[i] = d
                    else:
                        winner[i] = max(winner[i], float(k) if d < best[i] else 0.0)
                        best[i] = d if d < best[i] else best[i]
        for i in range(size):
            idx[start + i] = np.int32(winner[i])
    return idx


@compiled(fuse=True)
def _lowest(products: Array, constants: Array, margin: float) -> Array:
    """Return the k with the lowest constants[k] − 2·products[k, i]; −1 if another is close."""
    K, m = products.shape
    best, marks = np.full(m, np.inf), np.zeros(m)
    for k in range(K):
        constant, row = constants[k], products[k]
        for i in range(m):
            score = constant - 2 * row[i]
            best[i] = score if score < best[i] else best[i]  # faster than min, which minds NaN
    for k in range(K):  # one mark makes K + k; two make 2K or more
        constant, row, mark = constants[k] - margin, products[k], float(K + k)
        for i in range(m):
            marks[i] += 0.0 if constant - 2 * row[i] > best[i] else mark
    return np.where((marks >= K) & (marks < 2 * K), marks - K, -1.0).astype(np.int64)
