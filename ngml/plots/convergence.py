"""The course's check on stochastic descent."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ngml.lectures.stochastic import WINDOW, window_means
from ngml.plots.canvas import PALETTE, axes

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from numpy.typing import ArrayLike


def plot_convergence(
    costs: ArrayLike, window: int = WINDOW, label: str | None = None, ax: Axes | None = None
) -> Axes:
    """Draw the mean of the last `window` examples' costs, each taken before its update.

    Further calls add curves in other colours; a `label` puts one in the legend.
    """
    seen, means = window_means(costs, window)
    ax = axes(ax, "Examples seen", f"Mean cost of the last {seen[0]:,}")
    colour = PALETTE[len(ax.lines) % len(PALETTE)]
    ax.plot(seen, means, color=colour, marker="o" if seen.size < 20 else "", label=label)
    ax.xaxis.set_major_formatter("{x:,.0f}")
    ax.locator_params(axis="x", nbins=6)
    if label:
        ax.legend()
    return ax
