"""The algorithms that are sums over examples: the normal equation, K-means, PCA, the Gaussian."""

import numpy as np
from numpy.typing import ArrayLike

from ngml.algorithms import features
from ngml.algorithms.checks import Array, Indices, as_matrix
from ngml.algorithms.features import Moments
from ngml.algorithms.kmeans import (
    assign_and_total,
    cluster_means,
    findClosestCentroids,
    move_centroids,
)
from ngml.algorithms.linear import shortest_solution, triangle
from ngml.algorithms.pca import principal_axes
from ngml.scale.cluster.partitions import Partitions
from ngml.scale.cluster.worker import Partition


def normal_equation(data: Partitions) -> Array:
    """Return `normalEqn` of all the examples.

    Workers return R factors, whose stack is the same problem. Adding up XᵀX would square the
    condition number.
    """
    data.require_y()
    R, Qty = map(np.concatenate, zip(*data.map(_triangle), strict=True))
    return shortest_solution(*triangle(R, Qty), data.shape[0])


def kmeans(data: Partitions, initial_centroids: ArrayLike, max_iters: int) -> Array:
    """Return the centroids (K, n) of `runkMeans`. Workers return each cluster's sum and count."""
    why = "the columns of X"
    start = as_matrix("initial_centroids", initial_centroids, columns=data.shape[1], why=why)

    def step(centroids: Array) -> tuple[None, Array]:
        return None, cluster_means(data.total(_totals, centroids))

    return move_centroids(step, start, max_iters)[0]


def closest_centroids(data: Partitions, centroids: ArrayLike) -> Indices:
    """Return `findClosestCentroids`, which brings one number for each example to the driver."""
    return np.concatenate(data.map(_closest, np.asarray(centroids)))


def moments(data: Partitions, full: bool = False) -> Moments:
    """Return m, the mean, and the variances of `estimateGaussian` or the `full` covariance."""
    # All measure from one example. Far from the origin, the rounding of their means would
    # otherwise swamp the differences between them.
    origin = data.map(_first_row)[0]
    counts, means, within = map(np.array, zip(*data.map(_moments, origin, full), strict=True))
    shares = counts / counts.sum()
    apart = means - (mu := shares @ means)
    between = (apart.T * shares) @ apart if full else shares @ apart**2
    return Moments(data.shape[0], origin + mu, np.tensordot(shares, within, 1) + between)


def pca(data: Partitions, normalize: bool = False) -> tuple[Array, Array]:
    """Return the U and S of `pca(X)` or, with `normalize`, of `pca(featureNormalize(X)[0])`."""
    m, mu, Sigma = moments(data, full=True)
    if normalize:
        sigma = features.deviations(m * Sigma.diagonal(), m)
        U, variances = principal_axes(Sigma / np.outer(sigma, sigma))
    else:
        U, variances = principal_axes(Sigma + np.outer(mu, mu))
    return U, np.diag(variances)


def _triangle(part: Partition) -> tuple[Array, Array]:
    return triangle(part.X, part.y)


def _totals(part: Partition, centroids: Array) -> Array:
    return assign_and_total(part.X, np.array(centroids))[1]


def _closest(part: Partition, centroids: Array) -> Indices:
    return findClosestCentroids(part.X, np.array(centroids))


def _first_row(part: Partition) -> Array:
    return part.X[0].copy()


def _moments(part: Partition, origin: Array, full: bool) -> Moments:
    return features.moments(part.X - origin, full)
