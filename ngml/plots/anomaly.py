"""A Gaussian drawn over the examples that it was fitted to (ex8)."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ngml.algorithms.anomaly import multivariateGaussian
from ngml.algorithms.checks import as_vector
from ngml.plots.canvas import BLUE, as_points, over_grid, plane

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from numpy.typing import ArrayLike


def visualizeFit(X: ArrayLike, mu: ArrayLike, sigma2: ArrayLike, *, ax: Axes | None = None) -> Axes:
    """Plot the examples and contours of the Gaussian's density, and return the axes.

    X is (m, 2) and mu (2,); sigma2 holds the two variances, or is the (2, 2) covariance. The
    contours lie 1, 3, 5, 7 and 9 standard deviations from mu.
    """
    X = as_points(X)
    mu = as_vector("mu", mu, 2, why="one for each column of X")
    peak = multivariateGaussian(mu[None], mu, sigma2)[0]
    u, v, density = over_grid(X, lambda P: multivariateGaussian(P, mu, sigma2))
    # Contours of the distance are smooth where those of the steeply falling density are jagged.
    distance = np.sqrt(-2 * np.log(np.clip(density / peak, 1e-300, 1)))
    ax = plane(ax)
    ax.plot(*X.T, "x", color=BLUE, markersize=4, label="Examples")
    contours = ax.contour(u, v, distance, levels=range(1, 10, 2), colors="0.45", linewidths=0.8)
    ax.clabel(contours, fmt="%dσ")
    return ax
