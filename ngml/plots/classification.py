"""Plots of two classes in the plane, and of the boundary between them (ex2, ex6)."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from ngml.algorithms.checks import Array, as_matrix, as_vector
from ngml.algorithms.features import mapFeature
from ngml.algorithms.svm import SvmModel, decision_values
from ngml.errors import InputError
from ngml.plots.canvas import BLUE, INK, ORANGE, as_points, over_grid, plane

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from numpy.typing import ArrayLike


def plotData(X: ArrayLike, y: ArrayLike, *, ax: Axes | None = None) -> Axes:
    """Plot positive examples as plus signs and negative ones as dots, and return the axes.

    X is (m, 2); y is (m,), with 1 for positive and 0 or −1 for negative.
    """
    X = as_points(X)
    y = as_vector("y", y, len(X), why="one for each row of X")
    if (others := np.setdiff1d(y, (-1, 0, 1))).size:
        raise InputError(f"y: expected labels 0 and 1, or -1 and 1; got {others[0]:g}")
    size = 6.5 if len(X) < 300 else 4
    ax = plane(ax)
    ax.plot(*X[y == 1].T, "+", color=BLUE, ms=size + 1, mew=size / 4, label="y = 1")
    ax.plot(*X[y != 1].T, "o", color=ORANGE, ms=size - 1, mec=INK, mew=0.4, label="y = 0")
    return ax


def plotDecisionBoundary(
    theta: ArrayLike, X: ArrayLike, y: ArrayLike, *, ax: Axes | None = None
) -> Axes:
    """Plot the examples and the curve where logistic regression gives 0.5; return the axes.

    X is (m, 3), ones first, which gives a line; or (m, 28), from `mapFeature`.
    """
    X = as_matrix("X", X)
    if X.shape[1] not in (3, 28):
        raise InputError(
            "X: expected 3 columns (ones, then two features) or the 28 of mapFeature; "
            f"got shape {X.shape}"
        )
    weights = as_vector("theta", theta, X.shape[1], why="one for each column of X")
    # The first three columns of mapFeature are 1, x1 and x2, so it serves for the line too.
    return _boundary(X[:, 1:3], y, lambda P: mapFeature(*P.T)[:, : weights.size] @ weights, ax)


def visualizeBoundaryLinear(
    X: ArrayLike, y: ArrayLike, model: SvmModel, *, ax: Axes | None = None
) -> Axes:
    """Plot the examples and the line w·x + b = 0 of a linear SVM; return the axes. X is (m, 2)."""
    w = _planar(model).w
    return _boundary(as_points(X), y, lambda P: P @ w + model.b, ax)


def visualizeBoundary(
    X: ArrayLike, y: ArrayLike, model: SvmModel, *, ax: Axes | None = None
) -> Axes:
    """Plot the examples and the boundary of an SVM of any kernel; return the axes. X is (m, 2)."""
    model = _planar(model)
    return _boundary(as_points(X), y, lambda P: decision_values(model, P), ax)


def _planar(model: SvmModel) -> SvmModel:
    if not isinstance(model, SvmModel):
        raise InputError(f"model: expected the result of svmTrain; got {type(model).__name__}")
    if model.w.size != 2:
        raise InputError(f"model: expected one trained on 2 features; got {model.w.size}")
    return model


def _boundary(X: Array, y: ArrayLike, score: Callable[[Array], Array], ax: Axes | None) -> Axes:
    """Tint each side in its class's colour, and draw the contour where the score is zero."""
    ax = plotData(X, y, ax=ax)
    u, v, z = over_grid(X, score)
    reach = np.abs(z).max() + 1
    ax.contourf(u, v, z, levels=[-reach, 0, reach], colors=[ORANGE, BLUE], alpha=0.09)
    ax.contour(u, v, z, levels=[0], colors=INK, linewidths=1.5)
    return ax
