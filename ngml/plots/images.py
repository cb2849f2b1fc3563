"""Rows of pixels shown as pictures (ex3, ex4, ex7)."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np

from ngml.algorithms.checks import as_array, as_count, as_matrix
from ngml.errors import InputError
from ngml.plots.canvas import axes

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from numpy.typing import ArrayLike


def displayData(X: ArrayLike, example_width: int | None = None, *, ax: Axes | None = None) -> Axes:
    """Show each row of X as a grey tile in a grid, and return the axes.

    X is (m, n), or (n,) for one picture. A row holds its picture column by column, and is scaled
    by its largest magnitude. Tiles are square unless `example_width` says otherwise.
    """
    X = as_matrix("X", X, rows=1 if as_array("X", X).ndim == 1 else None)
    m, n = X.shape
    width = round(n**0.5) if example_width is None else as_count("example_width", example_width)
    if n % width:
        raise InputError(
            f"example_width: expected a divisor of the {n} pixels in a row of X; got {width}"
        )
    height, rows = n // width, math.isqrt(m)
    columns = math.ceil(m / rows)
    peak = np.abs(X).max(axis=1, keepdims=True)
    scaled = X / np.where(peak > 0, peak, 1)

    tiles = np.full((rows * columns, height + 1, width + 1), -1.0)  # a black line below and right
    tiles[:m, :-1, :-1] = scaled.reshape(m, width, height).swapaxes(1, 2)  # Octave's order
    sheet = tiles.reshape(rows, columns, height + 1, -1).swapaxes(1, 2)
    sheet = np.pad(sheet.reshape(rows * (height + 1), -1), (1, 0), constant_values=-1)

    ax = axes(ax)
    ax.imshow(sheet, cmap="gray", vmin=-1, vmax=1)
    ax.set_axis_off()
    return ax
