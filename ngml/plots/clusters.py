"""Plots of clusters and of the moves of their centroids (ex7)."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from typing import TYPE_CHECKING, Any

import numpy as np

from ngml.algorithms.checks import as_count, as_labels, as_matrix, as_vector
from ngml.plots.canvas import INK, PALETTE, as_points, plane

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from numpy.typing import ArrayLike

_MARKERS = "os^Dv"  # with the seven colours, 35 different looks
_CLUSTER = "ngml-cluster"


def plotDataPoints(X: ArrayLike, idx: ArrayLike, K: int, *, ax: Axes | None = None) -> Axes:
    """Plot each cluster in its own colour and marker, and return the axes.

    X is (m, 2); idx is (m,), with cluster numbers from 1 to K.
    """
    X = as_points(X)
    idx = as_labels("idx", idx, as_count("K", K), len(X))
    ax = plane(ax)
    for k in np.unique(idx):
        marker, colour = _MARKERS[(k - 1) % len(_MARKERS)], PALETTE[(k - 1) % len(PALETTE)]
        ax.plot(*X[idx == k].T, marker, color=colour, ms=4.5, mew=0, alpha=0.75, gid=_CLUSTER)
    return ax


def plotProgresskMeans(
    X: ArrayLike,
    centroids: ArrayLike,
    previous: ArrayLike,
    idx: ArrayLike,
    K: int,
    i: int,
    *,
    ax: Axes | None = None,
) -> Axes:
    """Plot iteration i of K-means: the clusters, and each centroid's move. Return the axes.

    X is (m, 2); centroids and previous are (K, 2). Called again on the same axes, it recolours the
    points and keeps the earlier moves, which so become paths.
    """
    K, i = as_count("K", K), as_count("i", i)
    centroids, previous = (
        as_matrix(name, value, rows=K, columns=2, why="a point in the plane for each cluster")
        for name, value in (("centroids", centroids), ("previous", previous))
    )
    ax = plane(ax)
    outdated = [line for line in ax.lines if line.get_gid() == _CLUSTER]
    plotDataPoints(X, idx, K, ax=ax)
    for line in outdated:
        line.remove()
    for start, end in zip(previous, centroids, strict=True):
        drawLine(start, end, marker="X", markersize=8, mec="white", mew=0.6, zorder=3, ax=ax)
    ax.set_title(f"Iteration {i}")
    return ax


def drawLine(p1: ArrayLike, p2: ArrayLike, *fmt: str, ax: Axes | None = None, **style: Any) -> Axes:
    """Draw a line from p1 to p2, each (2,), and return the axes.

    Further arguments go to matplotlib's `plot`: `drawLine(p1, p2, "--k", linewidth=2)`.
    """
    ends = [as_vector(name, p, 2, why="x and y") for name, p in (("p1", p1), ("p2", p2))]
    if not fmt and "c" not in style:
        style.setdefault("color", INK)
    ax = plane(ax)
    ax.plot(*np.transpose(ends), *fmt, **style)
    return ax


def drawing_progress(runkMeans: Callable[..., Any]) -> Callable[..., Any]:
    """Let `plot_progress=True` stand for `plotProgresskMeans`, which the algorithm cannot name."""

    @wraps(runkMeans)
    def run(X: Any, initial_centroids: Any, max_iters: int, plot_progress: Any = False) -> Any:
        if plot_progress and not callable(plot_progress):
            plot_progress = plotProgresskMeans
        return runkMeans(X, initial_centroids, max_iters, plot_progress)

    run.__module__ = "ngml.ex7"  # where pickle finds it
    return run
