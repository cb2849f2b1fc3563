"""K-means clustering (ex7)."""

from collections.abc import Callable
from functools import partial, reduce
from operator import iadd
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike

from ngml.algorithms.checks import (
    Array,
    Indices,
    as_array,
    as_count,
    as_data,
    as_labels,
    as_matrix,
    is_finite,
    mismatch,
    refuse,
)
from ngml.algorithms.nearest import FEW_FEATURES, nearest
from ngml.algorithms.randomness import Seed, randperm
from ngml.compiled.jit import compiled
from ngml.system.threads import in_parallel, slices

T = TypeVar("T")
_CHUNK = 1 << 18  # numbers in the arrays that one piece of the work goes through


def findClosestCentroids(X: ArrayLike, centroids: ArrayLike) -> Indices:
    """Return idx (m,): for each example, the number, from 1, of the centroid with least ‖x − c‖².

    X is (m, n) and centroids (K, n). The first centroid wins a tie, and a NaN centroid (an empty
    cluster's, from `computeCentroids`) is never chosen (ex7).
    """
    X, centroids = _as_points(X, "centroids", centroids, finite=False)
    if is_finite(centroids):
        return _assign(X, centroids) + 1
    if np.isinf(centroids).any():
        raise refuse("centroids", "finite numbers or NaN", centroids, np.isinf(centroids))
    alive = np.flatnonzero(~np.isnan(centroids).any(axis=1))
    if not alive.size:
        raise mismatch("centroids", "at least one row without NaN", "NaN in every row")
    return alive[_assign(X, centroids[alive])] + 1


def computeCentroids(X: ArrayLike, idx: ArrayLike, K: int) -> Array:
    """Return centroids (K, n): row k − 1 is the mean of the examples whose idx is k (ex7).

    X is (m, n); idx is (m,), with numbers from 1 to K. An empty cluster gives a row of NaN.
    """
    X, idx = as_data(X, idx, target="idx")
    K = as_count("K", K)
    totals = np.zeros((K, X.shape[1] + 1))
    _add_to_clusters(totals, X, as_labels("idx", idx, K) - 1)
    return cluster_means(totals, np.full((K, X.shape[1]), np.nan))


def kMeansInitCentroids(X: ArrayLike, K: int, rng: Seed = None) -> Array:
    """Return centroids (K, n): the first K rows of X (m, n) in a random order (ex7).

    `rng` is a seed or a NumPy generator; a seed s gives what Octave does after rand("state", s).
    """
    examples = as_matrix("X", X)
    m = len(examples)
    return examples[randperm(m, as_count("K", K, most=m, why="the number of examples"), rng)]


def run_kmeans(
    X: ArrayLike,
    initial_centroids: ArrayLike,
    max_iters: int,
    watch: Callable[[Array, Array, Array, Indices, int], object] | None = None,
) -> tuple[Array, Indices]:
    """`runkMeans`, with `watch(X, centroids, previous, idx, i)` called after each assignment."""
    X, centroids = _as_points(X, "initial_centroids", initial_centroids)
    step = partial(assign_and_total, X)
    return move_centroids(step, centroids, max_iters, partial(watch, X) if watch else None)


def move_centroids(
    step: Callable[[Array], tuple[T, Array]],
    centroids: Array,
    max_iters: int,
    watch: Callable[[Array, Array, T, int], object] | None = None,
) -> tuple[Array, T]:
    """The loop of K-means, where `step(centroids)` is `assign_and_total` on all the examples."""
    previous = centroids
    for i in range(1, as_count("max_iters", max_iters) + 1):
        idx, totals = step(centroids)
        if watch:
            watch(centroids, previous, idx, i)
        previous, centroids = centroids, cluster_means(totals, centroids)
        if not watch and np.array_equal(previous, centroids):
            break  # every further iteration would repeat this one
    return centroids, idx


def _as_points(
    X: ArrayLike, name: str, centroids: ArrayLike, finite: bool = True
) -> tuple[Array, Array]:
    """Return X and centroids. Whichever of the two is 2-D fixes the number of features."""
    X = as_array("X", X)
    if X.ndim < 2:
        centroids = as_matrix(name, centroids, finite=finite)
        X = as_matrix("X", X, columns=np.shape(centroids)[1], why=f"the columns of {name}")
    examples = as_matrix("X", X)
    n = examples.shape[1]
    return examples, as_matrix(name, centroids, columns=n, why="the columns of X", finite=finite)


def _chunks(X: Array, centroids: Array) -> list[slice]:
    return slices(len(X), max(256, _CHUNK // max(centroids.shape)))


def _assign(X: Array, centroids: Array) -> Indices:
    chunks, blas = _chunks(X, centroids), X.shape[1] > FEW_FEATURES
    return np.concatenate(in_parallel(lambda rows: nearest(X[rows], centroids), chunks, blas))


def assign_and_total(X: Array, centroids: Array) -> tuple[Indices, Array]:
    """Return each example's closest centroid, from 1, and each cluster's sum and count."""
    idx, chunks = np.empty(len(X), np.int64), _chunks(X, centroids)

    def total(share: slice) -> Array:
        totals = np.zeros((len(centroids), X.shape[1] + 1))
        for rows in chunks[share]:
            closest = nearest(X[rows], centroids)
            _add_to_clusters(totals, X[rows], closest)
            np.add(closest, 1, out=idx[rows])
        return totals

    shares = slices(len(chunks), len(chunks) // 32 + 1)
    return idx, reduce(iadd, in_parallel(total, shares, blas=X.shape[1] > FEW_FEATURES))


@compiled()
def _add_to_clusters(totals: Array, X: Array, idx: Indices) -> None:
    """Add each example, and then 1 to count it, to the row of `totals` that idx names from 0."""
    m, n = X.shape
    for i in range(m):
        k = np.uint64(idx[i])
        for j in range(n):
            totals[k, j] += X[i, j]
        totals[k, n] += 1.0


def cluster_means(totals: Array, if_empty: Array) -> Array:
    """Return each cluster's mean from its sum and count, or its row of `if_empty`."""
    counts = totals[:, -1:]
    return np.divide(totals[:, :-1], counts, out=if_empty.copy(), where=counts > 0)
