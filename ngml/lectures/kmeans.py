"""K-means with restarts, and the measures by which to choose K."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ngml.algorithms.checks import Array, Indices, as_count, as_data, as_matrix
from ngml.algorithms.features import squared_lengths
from ngml.algorithms.kmeans import findClosestCentroids, runkMeans
from ngml.algorithms.randomness import Seed, Stream, as_stream
from ngml.system.threads import slices


class Clusters(NamedTuple):
    """The centroids (K, n), each example's cluster from 1, and the distortion."""

    centroids: Array
    idx: Indices
    distortion: float


def assign_clusters(X: ArrayLike, centroids: ArrayLike) -> tuple[Indices, Array]:
    """Return each example's closest centroid, from 1, and its squared distance from it."""
    examples = as_matrix("X", X)
    centres = as_matrix("centroids", centroids, columns=examples.shape[1], why="the columns of X")
    idx, squares = findClosestCentroids(examples, centres), np.empty(len(examples))
    for rows in slices(len(examples), 1 << 13):
        squares[rows] = squared_lengths(examples[rows] - centres[idx[rows] - 1])
    return idx, squares


def distortion(X: ArrayLike, centroids: ArrayLike) -> float:
    """Return J, the mean squared distance from an example to its closest centroid."""
    return float(assign_clusters(X, centroids)[1].mean())


def fit_kmeans(
    X: ArrayLike, K: int, restarts: int = 10, max_iters: int = 100, rng: Seed = None
) -> Clusters:
    """Run K-means from several k-means++ starts, and keep the one with the least distortion.

    If X has fewer than K distinct rows, there is one centroid for each.
    """
    examples, stream = np.ascontiguousarray(as_matrix("X", X)), as_stream(rng)
    K = as_count("K", K, most=len(examples), why="the number of examples")
    runs = (
        settle(examples, _spread_out(examples, K, stream), max_iters)
        for _ in range(as_count("restarts", restarts))
    )
    return min(runs, key=lambda run: run.distortion)


def settle(X: Array, start: Array, max_iters: int) -> Clusters:
    """Run K-means from these centroids."""
    centroids, _ = runkMeans(X, start, max_iters)
    idx, squares = assign_clusters(X, centroids)
    return Clusters(centroids, idx, float(squares.mean()))


def _spread_out(X: Array, K: int, stream: Stream) -> Array:
    """Draw examples in proportion to their squared distance from those drawn before.

    Of a few draws, the one that lowers the distortion most is kept.
    """
    from scipy.spatial.distance import cdist

    chosen = [int(stream.random() * len(X))]
    squares = cdist(X[chosen], X, "sqeuclidean")[0]
    while len(chosen) < K and squares.any():
        running = squares.cumsum()
        draws = running.searchsorted((1 - stream.random(2 + int(np.log(K)))) * running[-1])
        outcomes = np.minimum(cdist(X[draws], X, "sqeuclidean"), squares)
        best = outcomes.sum(axis=1).argmin()
        chosen.append(draws[best])
        squares = outcomes[best]
    return X[chosen]


def elbow_curve(X: ArrayLike, largest: int = 10, restarts: int = 10, rng: Seed = None) -> Array:
    """Return the distortion for each K from 1 to `largest`."""
    stream, counts = as_stream(rng), range(1, as_count("largest", largest) + 1)
    return np.array([fit_kmeans(X, K, restarts, rng=stream).distortion for K in counts])


def silhouette(X: ArrayLike, idx: ArrayLike) -> float:
    """Return the mean of (b − a) / max(a, b), from −1 to 1; 0 for one cluster. Time grows as m².

    a is an example's mean distance to the rest of its cluster, and b to the nearest other cluster.
    """
    from scipy.spatial.distance import cdist

    examples, labels = as_data(X, idx, target="idx")
    _, own, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    if sizes.size < 2:
        return 0.0
    member = own[:, None] == np.arange(sizes.size)
    sums = np.vstack([cdist(examples[rows], examples) @ member for rows in slices(own.size, 256)])
    a = sums[member] / np.maximum(sizes[own] - 1, 1)
    b = np.where(member, np.inf, sums / sizes).min(axis=1)
    larger = np.maximum(a, b)
    counted = (sizes[own] > 1) & (larger > 0)
    return float(((b - a)[counted] / larger[counted]).sum() / own.size)


def separation(X: Array, centroids: Array) -> float:
    """Return the gap of the two least separate clusters, on examples that did not place them.

    That is the distance between their means over the sum of their standard deviations, along the
    line between their centroids. Cutting a Gaussian in two gives 1.3 and cutting a uniform block
    1.7, so above 2 there is a real gap. It is 0 if a cluster has fewer than three examples.
    """
    idx, K = findClosestCentroids(X, centroids) - 1, len(centroids)
    if K < 2 or np.bincount(idx, minlength=K).min() < 3:
        return 0.0
    means, spreads = np.empty((K, K)), np.empty((K, K))
    for k, centroid in enumerate(centroids):
        along = X[idx == k] @ (centroids - centroid).T
        # A deviation measured on few examples may be too small by chance.
        means[k], spreads[k] = along.mean(axis=0), along.std(axis=0) * (1 + len(along) ** -0.5)
    pairs = np.triu_indices(K, 1)
    gaps, widths = -(means + means.T)[pairs], (spreads + spreads.T)[pairs]
    return float((gaps / np.maximum(widths, gaps / 1000)).min())
