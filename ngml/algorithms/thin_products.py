"""Products of a large matrix with a few vectors at once, as one-vs-all needs them.

BLAS copies X into a layout of its own for each product, which for ten vectors takes nearly as long
as the arithmetic. These loops read X where it lies, and keep a small tile of sums in registers.
"""

import numpy as np

from ngml.algorithms.checks import Array, Matrix
from ngml.compiled.jit import compiled
from ngml.system.threads import in_parallel, slices

_TILE = 5  # vectors handled together
_PIECE = 500_000  # entries of X for one thread at a time


@compiled(reorder=True)
def dot(a: Array, b: Array) -> float:
    """Return a·b. Compiled code can call this, and it never waits for BLAS's threads."""
    total = 0.0
    for i in range(a.size):
        total += a[i] * b[i]
    return total


def times_each(X: Matrix, vectors: Array) -> Array:
    """Return X·v for each row v of `vectors`, as rows: vectors @ Xᵀ."""
    if not _pays(X, vectors):
        return np.ascontiguousarray((X @ vectors.T).T)
    padded = _padded(vectors, _TILE)
    result = np.empty((len(padded), len(X)))
    in_parallel(lambda rows: _inner(X[rows], padded, result, rows.start), _pieces(X))
    return result[: len(vectors)]


def each_times(vectors: Array, X: Matrix) -> Array:
    """Return v·X for each row v of `vectors`, as rows: vectors @ X."""
    if not _pays(X, vectors):
        return np.ascontiguousarray(vectors @ X)
    padded = _padded(vectors, 2)
    parts = in_parallel(lambda rows: _combine(padded, rows.start, X[rows]), _pieces(X))
    return np.sum(parts, axis=0)[: len(vectors)]


def _pays(X: Matrix, vectors: Array) -> bool:
    dense = isinstance(X, np.ndarray) and X.flags.c_contiguous
    return dense and X.size > _PIECE and 64 <= X.shape[1] <= 2000 and len(vectors) <= 3 * _TILE


def _padded(vectors: Array, multiple: int) -> Array:
    missing = -len(vectors) % multiple
    return np.pad(vectors, ((0, missing), (0, 0))) if missing else vectors


def _pieces(X: Array) -> list[slice]:
    pairs = max(1, round(X.size / _PIECE / 2))  # an even number shares out evenly
    return slices(len(X), -(-len(X) // (2 * pairs)))


@compiled(reorder=True)
def _inner(X: Array, V: Array, result: Array, first: int) -> None:
    for i in range(0, len(X), 2):
        other = min(i + 1, len(X) - 1)
        a, b = X[i], X[other]
        for k in range(0, len(V), _TILE):
            v0, v1, v2, v3, v4 = V[k], V[k + 1], V[k + 2], V[k + 3], V[k + 4]
            a0 = a1 = a2 = a3 = a4 = b0 = b1 = b2 = b3 = b4 = 0.0
            for j in range(a.size):
                a0, b0 = a0 + a[j] * v0[j], b0 + b[j] * v0[j]
                a1, b1 = a1 + a[j] * v1[j], b1 + b[j] * v1[j]
                a2, b2 = a2 + a[j] * v2[j], b2 + b[j] * v2[j]
                a3, b3 = a3 + a[j] * v3[j], b3 + b[j] * v3[j]
                a4, b4 = a4 + a[j] * v4[j], b4 + b[j] * v4[j]
            for offset, (of_a, of_b) in enumerate(
                ((a0, b0), (a1, b1), (a2, b2), (a3, b3), (a4, b4))
            ):
                result[k + offset, first + i], result[k + offset, first + other] = of_a, of_b


@compiled(fuse=True)
def _combine(V: Array, first: int, X: Array) -> Array:
    result = np.zeros((len(V), X.shape[1]))
    whole = len(X) - len(X) % 4
    for i in range(0, whole, 4):
        a, b, c, d, at = X[i], X[i + 1], X[i + 2], X[i + 3], first + i
        for k in range(0, len(V), 2):
            p, q = result[k], result[k + 1]
            pa, pb, pc, pd = V[k, at], V[k, at + 1], V[k, at + 2], V[k, at + 3]
            qa, qb, qc, qd = V[k + 1, at], V[k + 1, at + 1], V[k + 1, at + 2], V[k + 1, at + 3]
            for j in range(a.size):
                p[j], q[j] = (
                    p[j] + pa * a[j] + pb * b[j] + pc * c[j] + pd * d[j],
                    q[j] + qa * a[j] + qb * b[j] + qc * c[j] + qd * d[j],
                )
    for i in range(whole, len(X)):
        for k in range(len(V)):
            for j in range(X.shape[1]):
                result[k, j] += V[k, first + i] * X[i, j]
    return result
