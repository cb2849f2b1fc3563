"""What the plot helpers share: colours, the axes to draw on, and a grid for contours."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from ngml.algorithms.checks import Array, as_matrix

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from numpy.typing import ArrayLike

# Okabe and Ito's colours, which stay distinct under the common kinds of colour blindness.
PALETTE = ("#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9", "#F0E442")
BLUE, ORANGE, GREEN, RED = PALETTE[:4]
INK = "#222222"


def axes(ax: Axes | None, xlabel: str = "", ylabel: str = "") -> Axes:
    """Return `ax` or pyplot's current axes, with these labels unless it has its own."""
    if ax is None:
        import matplotlib.pyplot as plt

        ax = plt.gca()
    ax.set_xlabel(ax.get_xlabel() or xlabel)
    ax.set_ylabel(ax.get_ylabel() or ylabel)
    return ax


def plane(ax: Axes | None) -> Axes:
    """Return the axes for examples of two features."""
    return axes(ax, "x₁", "x₂")


def as_points(X: ArrayLike) -> Array:
    """Return X as an (m, 2) matrix."""
    return as_matrix("X", X, columns=2, why="one for each axis of the plot")


def over_grid(X: Array, f: Callable[[Array], Array], steps: int = 120) -> tuple[Array, ...]:
    """Return u, v and f(u, v), as `contour` takes them, on a grid just wider than the points X."""
    low, high = X.min(axis=0), X.max(axis=0)
    margin = np.where(high > low, 0.06 * (high - low), 1.0)
    u, v = np.meshgrid(*np.linspace(low - margin, high + margin, steps).T)
    return u, v, f(np.column_stack([u.ravel(), v.ravel()])).reshape(u.shape)
