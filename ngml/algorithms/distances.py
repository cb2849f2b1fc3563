"""The Gaussian kernel for all pairs of examples, accurate however far they are from the origin."""

import numpy as np

from ngml.algorithms.checks import Array
from ngml.algorithms.exponential import decay
from ngml.algorithms.thin_products import dot
from ngml.compiled.jit import compiled

_FEW_FEATURES = 12  # up to here, plain differences beat a matrix product


def gaussian_matrix(A: Array, B: Array, sigma: float) -> Array:
    """Return exp(−‖a − b‖² / 2σ²) for each row a of A (down) and each row b of B (across)."""
    rate = min(0.5 / sigma / sigma, np.finfo(float).max)
    if A.shape[1] <= _FEW_FEATURES:
        return _by_differences(np.ascontiguousarray(A), np.ascontiguousarray(B.T), rate)
    products = A @ B.T
    _from_products(products, A, B, squared_lengths(A), squared_lengths(B), rate)
    return products


@compiled(reorder=True)
def squared_lengths(A: Array) -> Array:
    """Return ‖a‖² for each row a."""
    squares = np.empty(len(A))
    for i in range(len(A)):
        squares[i] = dot(A[i], A[i])
    return squares


@compiled(fuse=True)
def _by_differences(A: Array, B_transposed: Array, rate: float) -> Array:
    n, m = B_transposed.shape
    K = np.zeros((len(A), m))
    for i in range(len(A)):
        row = K[i]
        for f in range(n):
            a = A[i, f]
            for j in range(m):
                row[j] += (B_transposed[f, j] - a) ** 2
        for j in range(m):
            row[j] = decay(rate * row[j])
    return K


@compiled(reorder=True)
def _from_products(
    products: Array, A: Array, B: Array, A_squares: Array, B_squares: Array, rate: float
) -> None:
    """Turn a·b into the kernel in place, by ‖a − b‖² = ‖a‖² + ‖b‖² − 2a·b."""
    for i in range(len(A)):
        row, square = products[i], A_squares[i]
        for j in range(row.size):
            row[j] = square + B_squares[j] - 2 * row[j]
        for j in range(row.size):
            if not row[j] > 1e-3 * (square + B_squares[j]):  # three digits have cancelled
                row[j] = 0.0
                for f in range(A.shape[1]):
                    row[j] += (A[i, f] - B[j, f]) ** 2
        for j in range(row.size):
            row[j] = decay(rate * row[j])
