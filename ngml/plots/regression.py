"""Plots of one feature against a target (ex1, ex5)."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ngml.algorithms.checks import as_count, as_number, as_vector
from ngml.algorithms.features import polyFeatures
from ngml.plots.canvas import BLUE, RED, axes

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from numpy.typing import ArrayLike


def plotData(x: ArrayLike, y: ArrayLike, *, ax: Axes | None = None) -> Axes:
    """Plot the examples as crosses, and return the axes. x and y are (m,)."""
    x = as_vector("x", x)
    y = as_vector("y", y, x.size, why="one for each entry of x")
    ax = axes(ax, "x", "y")
    ax.plot(x, y, "x", color=RED, markersize=6, markeredgewidth=1.4, label="Training data")
    return ax


def plotFit(
    min_x: float,
    max_x: float,
    mu: ArrayLike,
    sigma: ArrayLike,
    theta: ArrayLike,
    p: int,
    *,
    ax: Axes | None = None,
) -> Axes:
    """Plot a polynomial of degree p that was fitted to normalised powers, and return the axes.

    mu and sigma are (p,), from `featureNormalize`; theta is (p+1,). The curve runs a little past
    min_x and max_x, to show what the fit does outside the data.
    """
    low, p = as_number("min_x", min_x), as_count("p", p)
    high = as_number("max_x", max_x, least=low)
    mu = as_vector("mu", mu, p, why="one for each power")
    sigma = as_vector("sigma", sigma, p, why="one for each power")
    theta = as_vector("theta", theta, p + 1, why="the intercept, and one for each power")
    margin = 0.2 * (high - low) or 1.0
    x = np.linspace(low - margin, high + margin, 400)
    ax = axes(ax, "x", "y")
    ax.plot(x, theta[0] + (polyFeatures(x, p) - mu) / sigma @ theta[1:], color=BLUE, label="Fit")
    return ax
