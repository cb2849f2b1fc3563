"""`runkMeans` with the course's signature, whose last argument asks for a plot."""

from numpy.typing import ArrayLike

from ngml.algorithms.checks import Array, Indices
from ngml.algorithms.kmeans import run_kmeans
from ngml.plots.clusters import plotProgresskMeans


def runkMeans(
    X: ArrayLike, initial_centroids: ArrayLike, max_iters: int, plot_progress: bool = False
) -> tuple[Array, Indices]:
    """Assign each example to its closest centroid, then move each centroid to its examples' mean,
    `max_iters` times; return centroids and idx (ex7).

    X is (m, n); the centroids are (K, n). idx (m,) is the last assignment, from 1, made before
    the last move. The centroid of an empty cluster stays where it is. `plot_progress` draws the
    centroids' paths on the current axes.
    """
    return run_kmeans(X, initial_centroids, max_iters, _draw if plot_progress else None)


def _draw(X: Array, centroids: Array, previous: Array, idx: Indices, i: int) -> None:
    plotProgresskMeans(X, centroids, previous, idx, len(centroids), i)
