"""The kernel matrix K[i, j] = k(xᵢ, xⱼ) of a training set, as SMO uses it: in bounded memory."""

import numpy as np

from ngml.algorithms.checks import Array, Indices, Matrix, as_dense, is_sparse, nonzero_entries
from ngml.algorithms.kernels import Kernel, Linear, Pairwise
from ngml.compiled import CAN_COMPILE
from ngml.system.threads import slices

CACHE_BYTES = 400_000_000
WHOLE = 256  # up to this many examples, K is computed whole


def kernel_matrix(X: Matrix, kernel: Kernel) -> Gram:
    """Return K in the form that suits the kernel and the number of examples."""
    if isinstance(kernel, Linear):
        return LinearGram(X)
    return Gram(X, kernel) if X.shape[0] <= WHOLE else CachedGram(X, kernel)


class Gram:
    """K itself."""

    def __init__(self, X: Matrix, kernel: Kernel) -> None:
        self.X, self.K = X, kernel.matrix(X, X)

    def block(self, indices: Indices) -> Array:
        """Return the rows and columns `indices` of K."""
        return self.K.take(indices, 0).take(indices, 1)

    def combine(self, indices: Indices, weights: Array) -> Array:
        """Return weights @ K[indices]."""
        return weights @ self.K[indices]

    def plane(self, support: Indices, beta: Array, b: float) -> tuple[Array, float]:
        """Return w = Σβᵢxᵢ, and the bias that goes with the examples as they were given."""
        return beta @ self.X[support], b


class LinearGram(Gram):
    """K = XXᵀ, through X itself, so that no row of K is ever needed.

    Dense examples are measured from their mean, `origin`. That moves only the SVM's bias, and
    keeps the digits that a large offset would cancel.
    """

    def __init__(self, X: Matrix) -> None:
        if not is_sparse(X) and X.size > 100_000 and np.count_nonzero(X != 0) < X.size / 10:
            from scipy.sparse import csr_array

            rows, columns, values = nonzero_entries(X)
            X = csr_array((values, (rows, columns)), X.shape)
        self.origin = np.zeros(X.shape[1]) if is_sparse(X) else X.mean(axis=0)
        self.X = X if is_sparse(X) else np.subtract(X, self.origin, order="C")

    def block(self, indices: Indices) -> Array:
        examples: Matrix = self.X[indices]
        if not is_sparse(examples) or self.X.shape[0] <= WHOLE or not CAN_COMPILE:
            return Linear().matrix(examples, examples)
        from ngml.compiled.smo import sparse_gram

        features = examples.tocsc()
        return sparse_gram(features.indptr, features.indices, features.data, indices.size)

    def combine(self, indices: Indices, weights: Array) -> Array:
        return self.X @ (weights @ self.X[indices])

    def plane(self, support: Indices, beta: Array, b: float) -> tuple[Array, float]:
        w = beta @ self.X[support]
        return w, b - float(w @ self.origin)


class CachedGram(Gram):
    """Rows of K are computed when first needed; the least recently used make room for them."""

    def __init__(self, X: Matrix, kernel: Kernel) -> None:
        self.X, self.kernel = as_dense(X), kernel
        self.rows_of, m = kernel.against(self.X), len(self.X)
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
            slots = self._slots(indices[part])
            if CAN_COMPILE:
                from ngml.compiled.smo import add_rows

                add_rows(total, self.rows, slots, weights[part])
            else:
                total += weights[part] @ self.rows[slots]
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
        self.rows[free] = self.rows_of(self.X[missing])
        return self.slot_of[indices]
