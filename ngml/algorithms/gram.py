"""The kernel matrix of a training set, as SMO uses it: never whole, and in bounded memory."""

from typing import Protocol

import numpy as np

from ngml.algorithms.checks import Array, Indices, Matrix, as_dense, is_sparse
from ngml.algorithms.kernels import Gaussian, Kernel, Pairwise
from ngml.algorithms.sparsity import count_nonzero, nonzero_entries
from ngml.compiled.jit import compiled
from ngml.system.threads import slices

CACHE_BYTES = 400_000_000


class Gram(Protocol):
    """The symmetric matrix K with K[i, j] = k(xᵢ, xⱼ)."""

    def block(self, indices: Indices) -> Array:
        """Return the rows and columns `indices` of K."""

    def combine(self, indices: Indices, weights: Array) -> Array:
        """Return weights @ K[indices]."""


class LinearGram:
    """K = XXᵀ, through X itself, so that no row of K is ever needed.

    Dense examples are measured from their mean, `origin`. That moves only the SVM's bias, and
    keeps the digits that a large offset would cancel.
    """

    def __init__(self, X: Matrix) -> None:
        if not is_sparse(X) and X.size > 100_000 and count_nonzero(X.ravel("K")) < X.size / 10:
            from scipy.sparse import csr_array

            rows, columns, values = nonzero_entries(X)
            X = csr_array((values, (rows, columns)), X.shape)
        self.origin = np.zeros(X.shape[1]) if is_sparse(X) else X.mean(axis=0)
        self.X = X if is_sparse(X) else np.subtract(X, self.origin, order="C")

    def block(self, indices: Indices) -> Array:
        examples: Matrix = self.X[indices]
        if not is_sparse(examples):
            return examples @ examples.T
        features = examples.tocsc()
        return _sparse_gram(features.indptr, features.indices, features.data, indices.size)

    def combine(self, indices: Indices, weights: Array) -> Array:
        return self.X @ (weights @ self.X[indices])


@compiled(fuse=True)
def _sparse_gram(starts: Indices, rows: Indices, values: Array, size: int) -> Array:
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


class WholeGram:
    """K itself, for a training set small enough."""

    def __init__(self, K: Array) -> None:
        self.K = K

    def block(self, indices: Indices) -> Array:
        return self.K.take(indices, 0).take(indices, 1)

    def combine(self, indices: Indices, weights: Array) -> Array:
        total = np.zeros(len(self.K))
        _add_rows(total, self.K, indices, weights)
        return total


class CachedGram:
    """Rows of K are computed when first needed; the least recently used make room for them."""

    def __init__(self, X: Matrix, kernel: Kernel) -> None:
        X = as_dense(X)
        self.X, self.kernel = X - X.mean(axis=0) if isinstance(kernel, Gaussian) else X, kernel
        m = len(X)
        capacity = min(m, max(1, CACHE_BYTES // (8 * m)))
        self.rows = np.empty((capacity, m))  # memory is taken only as rows are written
        self.slot_of = np.full(m, -1)
        self.owner = np.empty(capacity, np.int64)
        self.last_use = np.zeros(capacity + 1, np.int64)
        self.clock = self.filled = 0
        self.batch = max(1, min(capacity // 4, 4_000_000 // m))  # rows computed at once

    def block(self, indices: Indices) -> Array:
        if isinstance(self.kernel, Pairwise) and len(self.rows) == len(self.X):
            return self.rows[np.ix_(self._slots(indices), indices)]  # call it once for each pair
        examples = self.X[indices]
        return self.kernel.matrix(examples, examples)

    def combine(self, indices: Indices, weights: Array) -> Array:
        total = np.zeros(len(self.X))
        for part in slices(indices.size, self.batch):
            _add_rows(total, self.rows, self._slots(indices[part]), weights[part])
        return total

    def _slots(self, indices: Indices) -> Indices:
        """Return where the rows `indices` lie in the cache, having computed the missing ones."""
        self.clock += 1
        slots = self.slot_of[indices]
        self.last_use[slots] = self.clock  # a slot of -1 is a spare entry at the end
        missing = indices[slots < 0]
        if not missing.size:
            return slots
        if self.filled + missing.size <= len(self.rows):
            free = np.arange(self.filled, self.filled + missing.size)
        else:
            free = self.last_use[:-1].argsort(kind="stable")[: missing.size]
            self.slot_of[self.owner[free[free < self.filled]]] = -1
        self.filled += missing.size
        self.slot_of[missing], self.owner[free], self.last_use[free] = free, missing, self.clock
        self.rows[free] = self.kernel.matrix(self.X[missing], self.X)
        return self.slot_of[indices]


@compiled(fuse=True)
def _add_rows(total: Array, rows: Array, slots: Indices, weights: Array) -> None:
    for k in range(slots.size):
        row, weight = rows[slots[k]], weights[k]
        for j in range(total.size):
            total[j] += weight * row[j]
