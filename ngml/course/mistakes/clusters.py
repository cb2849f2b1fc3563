"""Mistakes in k-means and PCA."""

from typing import Any

import numpy as np

from ngml.algorithms.checks import Array
from ngml.algorithms.kmeans import computeCentroids, findClosestCentroids, runkMeans
from ngml.algorithms.pca import pca, projectData, recoverData
from ngml.course.mistakes.mistake import mistakes_in
from ngml.course.mistakes.regression import FROM_ZERO


def _differences(X: Array, centroids: Array) -> Array:
    return X[:, None] - centroids


def _squares(X: Array, centroids: Array) -> Array:
    return np.sum(_differences(X, centroids) ** 2, axis=2)


def _members(idx: Array, K: int) -> Array:
    return (np.arange(1, K + 1)[:, None] == idx).astype(float)


def _summed_without_a_dimension(X: Array, idx: Array, K: int) -> Array:
    alone = _members(idx, K).sum(axis=1, keepdims=True) == 1
    means = computeCentroids(X, idx, K)
    return np.where(alone, means.sum(axis=1, keepdims=True), means)


def _assigned_after_the_move(X: Array, *rest: Any) -> Any:
    centroids, _ = runkMeans(X, *rest)
    return centroids, findClosestCentroids(X, centroids)


def _upwards(X: Array) -> Any:
    U, S = pca(X)
    return U[:, ::-1], S[::-1, ::-1]


_BY_ROWS = "the components are the columns of U, not its rows"

MISTAKES = [
    *mistakes_in(
        "ex7.findClosestCentroids",
        {
            FROM_ZERO: lambda *args: findClosestCentroids(*args) - 1,
            "this is the farthest centroid": lambda *args: _squares(*args).argmax(axis=1) + 1,
            "these are the distances: return which centroid is closest": (
                lambda *args: _squares(*args).min(axis=1)
            ),
            "the differences are added by size: square them": (
                lambda *args: np.abs(_differences(*args)).sum(axis=2).argmin(axis=1) + 1
            ),
            "you squared the sum of the differences: square each, then sum": (
                lambda *args: (_differences(*args).sum(axis=2) ** 2).argmin(axis=1) + 1
            ),
            "only the first two features are used": (
                lambda X, centroids: findClosestCentroids(X[:, :2], centroids[:, :2])
            ),
            "of equally close centroids the last wins; it should be the first": (
                lambda X, centroids: len(centroids) + 1 - findClosestCentroids(X, centroids[::-1])
            ),
            "a NaN centroid wins argmin": lambda *args: _squares(*args).argmin(axis=1) + 1,
            "‖x‖² + ‖c‖² − 2x·c cancels far from the origin": lambda X, c: (
                np.nanargmin(np.sum(c**2, axis=1) - 2 * X @ c.T, axis=1) + 1
            ),
        },
    ),
    *mistakes_in(
        "ex7.computeCentroids",
        {
            "the sums are not divided by the clusters' sizes": (
                lambda X, idx, K: _members(idx, K) @ X
            ),
            "the sums are divided by m: divide each by its cluster's size": (
                lambda X, idx, K: _members(idx, K) @ X / len(X)
            ),
            "the clusters are counted from 0: idx runs from 1 to K": (
                lambda X, idx, K: computeCentroids(X, idx + 1, K + 1)[:-1]
            ),
            "the mean is taken over the features too: take it down each column": (
                lambda X, *rest: computeCentroids(X, *rest).mean(axis=1)[:, None] + 0 * X[0]
            ),
            "a cluster of one point is summed along its row: give sum or mean a dimension": (
                _summed_without_a_dimension
            ),
            "an empty cluster gets zeros, which attract points": (
                lambda *args: np.nan_to_num(computeCentroids(*args))
            ),
        },
    ),
    *mistakes_in(
        "ex7.kMeansInitCentroids",
        {
            "NumPy's permutation is not Octave's randperm": (
                lambda X, K, rng: np.random.RandomState([rng]).permutation(X)[:K]
            ),
        },
    ),
    *mistakes_in("ex7.runkMeans", {"idx is made after the last move": _assigned_after_the_move}),
    *mistakes_in(
        "ex7.pca",
        {
            "XᵀX is not divided by m": lambda X: pca(X * len(X) ** 0.5),
            "XᵀX is divided by m−1 here; it should be m": (
                lambda X: pca(X * (len(X) / max(len(X) - 1, 1)) ** 0.5)
            ),
            "X is centred here, as by cov: use XᵀX/m as it is": lambda X: pca(X - X.mean(axis=0)),
            "the components are sorted upwards, as by eig: the largest comes first": _upwards,
            "U is transposed: the components are its columns": lambda X: (pca(X)[0].T, pca(X)[1]),
            "this is the SVD of X: take that of XᵀX/m": (
                lambda X: (pca(X)[0], np.sqrt(pca(X)[1] * len(X)))
            ),
        },
    ),
    *mistakes_in(
        "ex7.projectData",
        {
            _BY_ROWS: lambda X, U, K: projectData(X, U.T, K),
            "all components are used: take the first K": lambda X, U, K: X @ U,
            "only component K is used: take the first K": lambda X, U, K: X @ U[:, K - 1 : K],
        },
    ),
    *mistakes_in(
        "ex7.recoverData",
        {
            _BY_ROWS: lambda Z, U, K: recoverData(Z, U.T, K),
            "the result is transposed: each example is a row": lambda *args: recoverData(*args).T,
        },
    ),
]
