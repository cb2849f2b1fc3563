"""Plots for judging a supervised model."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ngml.algorithms.checks import Array, Indices
from ngml.plots.canvas import BLUE, INK, RED, axes


def plot_errors(
    x: ArrayLike,
    training: ArrayLike,
    validation: ArrayLike,
    ax: Any = None,
    chosen: float | None = None,
) -> Any:
    """Draw a learning curve or, with the `chosen` value, a validation curve on a log axis."""
    ax = axes(ax)
    ax.plot(x, training, "o-", markersize=4, label="Training")
    ax.plot(x, validation, "s--", markersize=4, label="Validation")
    if chosen is not None:
        ax.axvline(chosen, color=INK, linewidth=1, linestyle=":", label="Chosen")
        ax.set_xscale("log" if chosen > 0 else "linear")
    top = 1.05 * ax.get_ylim()[1]
    ax.set_ylim(-0.02 * top, top)
    return ax


def plot_confusion(counts: Indices, names: Sequence[str], ax: Any = None) -> Any:
    """Draw a confusion matrix, with true labels down and predicted ones across."""
    ax = axes(ax)
    ax.imshow(counts**0.5, cmap="Blues", vmin=0)
    if len(names) <= 20:
        names, places = [name[:14] for name in names], range(len(names))
        turn = 90 if sum(map(len, names)) > 36 else 0
        ax.set_xticks(places, names, rotation=turn, parse_math=False)
        ax.set_yticks(places, names, parse_math=False)
        for i, j in np.argwhere(counts):
            colour = "white" if counts[i, j] > 0.35 * counts.max() else INK
            ax.text(j, i, counts[i, j], ha="center", va="center", color=colour, size=8)
    return ax


def plot_predicted(y: Array, predicted: Array, ax: Any = None) -> Any:
    """Draw predictions against the truth, with the line on which they are equal."""
    ax = axes(ax)
    ax.scatter(y, predicted, s=10, color=BLUE, alpha=0.6, linewidths=0)
    ax.axline((y[0], y[0]), slope=1, color=INK, linewidth=1)
    return ax


def plot_tradeoff(
    thresholds: Array, precision: Array, recall: Array, F1: Array, ax: Any = None
) -> Any:
    """Draw `threshold_tradeoff`'s result, and mark a threshold of 0 and the best F1."""
    ax = axes(ax)
    ax.plot(recall, precision, color=BLUE)
    used, best = min(int(thresholds.searchsorted(0)), F1.size - 1), F1.argmax()
    ax.plot(recall[used], precision[used], "o", color=INK, label=f"In use: F1 {F1[used]:.2f}")
    ax.plot(
        recall[best],
        precision[best],
        "o",
        color=RED,
        mfc="none",
        ms=12,
        label=f"Best: F1 {F1[best]:.2f}",
    )
    ax.set(xlim=(0, 1.04), ylim=(0, 1.04))
    return ax
