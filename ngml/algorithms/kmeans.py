"""K-means clustering (ex7)."""

from collections.abc import Callable
from functools import partial
from typing import Any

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
    mismatch,
    refuse,
)
from ngml.algorithms.randomness import Seed, randperm
from ngml.compiled import CAN_COMPILE

LARGE = 2_000_000  # m·n·K: from here on, the compiled loop is worth loading


def findClosestCentroids(X: ArrayLike, centroids: ArrayLike) -> Indices:
    """Return idx (m,): for each example, the number, from 1, of the centroid with least ‖x − c‖².

    X is (m, n) and centroids (K, n). The first centroid wins a tie, and a NaN centroid (an empty
    cluster's, from `computeCentroids`) is never chosen (ex7).
    """
    X, centroids = _as_points(X, "centroids", centroids, finite=False)
    alive = _rows_without_nan(centroids)
    if _is_large(X, centroids):
        from ngml.compiled.nearest import nearest

        return alive[nearest(X, centroids[alive])] + 1

    features = np.ascontiguousarray(X.T)  # NumPy is quickest along long rows
    distances = np.empty((alive.size, len(X)))
    for k, centroid in enumerate(centroids[alive]):
        distances[k] = np.square(features - centroid[:, None]).sum(axis=0)
    return alive[distances.argmin(axis=0)] + 1


def computeCentroids(X: ArrayLike, idx: ArrayLike, K: int) -> Array:
    """Return centroids (K, n): row k − 1 is the mean of the examples whose idx is k (ex7).

    X is (m, n); idx is (m,), with numbers from 1 to K. An empty cluster gives a row of NaN.
    """
    (X, idx), K = as_data(X, idx, target="idx"), as_count("K", K)

    return cluster_means(cluster_totals(X, as_labels("idx", idx, K), K))


def cluster_totals(X: Array, idx: Indices, K: int) -> Array:
    """Return a row for each cluster: the sum of its examples, and then their number."""
    clusters = (X.compress(idx == k, axis=0) for k in range(1, K + 1))
    return np.array([np.append(members.sum(axis=0), len(members)) for members in clusters])


def cluster_means(totals: Array) -> Array:
    """Return each cluster's sum over its count, which is NaN for an empty one."""
    with np.errstate(invalid="ignore"):
        return totals[:, :-1] / totals[:, -1:]


def kMeansInitCentroids(X: ArrayLike, K: int, rng: Seed = None) -> Array:
    """Return centroids (K, n): the first K rows of X (m, n) in a random order (ex7).

    `rng` is a seed or a NumPy generator; a seed s gives what Octave does after rand("state", s).
    """
    examples = as_matrix("X", X)
    K = as_count("K", K, most=len(examples), why="the number of examples")

    return examples[randperm(len(examples), K, rng)]


def runkMeans(
    X: ArrayLike, initial_centroids: ArrayLike, max_iters: int, plot_progress: Any = False
) -> tuple[Array, Indices]:
    """Assign each example to its closest centroid, then move each centroid to its examples' mean,
    `max_iters` times; return centroids and idx (ex7).

    X is (m, n); the centroids are (K, n). idx (m,) is the last assignment, from 1, made before
    the last move. The centroid of an empty cluster stays where it is. `plot_progress` is True to
    draw the centroids' paths on the current axes, or a function like `plotProgresskMeans`.
    """
    X, centroids = _as_points(X, "initial_centroids", initial_centroids)

    def step(centroids: Array) -> tuple[Indices, Array]:
        if _is_large(X, centroids):  # the same two steps, in one pass over X
            idx, totals = assign_and_total(X, centroids)
            return idx, cluster_means(totals)
        idx = findClosestCentroids(X, centroids)
        return idx, computeCentroids(X, idx, len(centroids))

    return move_centroids(step, centroids, max_iters, plot_progress and partial(plot_progress, X))


def move_centroids[T](
    step: Callable[[Array], tuple[T, Array]],
    centroids: Array,
    max_iters: int,
    watch: Callable[..., object] | None = None,
) -> tuple[Array, T]:
    """The loop of K-means, where `step(centroids)` returns idx and the clusters' means."""
    previous = centroids
    for i in range(1, as_count("max_iters", max_iters) + 1):
        idx, means = step(centroids)
        if watch:
            watch(centroids, previous, idx, len(centroids), i)
        previous, centroids = centroids, np.where(np.isnan(means), centroids, means)
        if not watch and np.array_equal(previous, centroids):
            break  # every further iteration would repeat this one
    return centroids, idx


def assign_and_total(X: Array, centroids: Array) -> tuple[Indices, Array]:
    """Return `findClosestCentroids`, and the `cluster_totals` that follow from it."""
    if _is_large(X, centroids):
        from ngml.compiled.nearest import nearest_and_totals

        idx, totals = nearest_and_totals(X, centroids)
        return idx + 1, totals
    idx = findClosestCentroids(X, centroids)
    return idx, cluster_totals(X, idx, len(centroids))


def _is_large(X: Array, centroids: Array) -> bool:
    return CAN_COMPILE and X.size * len(centroids) >= LARGE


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


def _rows_without_nan(centroids: Array) -> Indices:
    if np.isinf(centroids).any():
        raise refuse("centroids", "finite numbers or NaN", centroids, np.isinf(centroids))
    rows = np.flatnonzero(~np.isnan(centroids).any(axis=1))
    if not rows.size:
        raise mismatch("centroids", "at least one row without NaN", "NaN in every row")
    return rows
