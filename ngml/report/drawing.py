"""Deferred plots, drawn at last: into a PNG or into windows."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import AbstractContextManager
from io import BytesIO
from typing import TYPE_CHECKING, Any

from ngml.errors import NgmlError
from ngml.plots.canvas import INK, PALETTE, RED
from ngml.report.blocks import Plot

if TYPE_CHECKING:
    from matplotlib.figure import Figure

WIDTH, HEIGHT, DPI = 750, 600, 150  # in pixels


def to_png(plot: Plot) -> bytes:
    """Draw the plot without pyplot, so that no display is needed and no backend is changed."""
    if plot.picture:
        return plot.picture

    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.figure import Figure

    png = BytesIO()
    with _style():
        canvas = FigureCanvasAgg(_fill(Figure(dpi=DPI), plot))
        canvas.print_png(png)  # savefig would draw everything twice
    return png.getvalue()


def require_display() -> None:
    """Raise an error unless matplotlib can open windows here."""
    import matplotlib
    from matplotlib.backends import backend_registry

    backend, toolkit = backend_registry.resolve_backend(matplotlib.get_backend())
    if toolkit is None:
        raise NgmlError(
            f"--show cannot open windows: there is no display, or no GUI toolkit (matplotlib's "
            f"backend is {backend}). Leave it out, and find the plots in the report."
        )


def open_windows(plots: Iterable[Plot]) -> None:
    """Show each plot in a window, and wait until all are closed."""
    import matplotlib.pyplot as plt

    with _style(), plt.rc_context({"figure.max_open_warning": 0}):
        for plot in plots:
            figure = plt.figure(plot.name)
            if plot.picture:
                ax = figure.add_axes((0, 0, 1, 1), frameon=False, xticks=[], yticks=[])
                ax.imshow(plt.imread(BytesIO(plot.picture)))
            else:
                _fill(figure, plot)
        plt.show()


def _style() -> AbstractContextManager[None]:
    """The report's looks, whatever the user's own settings are."""
    from matplotlib import style
    from matplotlib.rcsetup import cycler

    settings: dict[str, Any] = {
        "axes.edgecolor": "0.45",
        "axes.prop_cycle": cycler(color=PALETTE),
        "axes.spines.right": False,
        "axes.spines.top": False,
        "figure.figsize": (WIDTH / DPI, HEIGHT / DPI),
        "font.size": 9.5,
        "lines.linewidth": 1.8,
        "text.color": INK,
        "xtick.color": "0.35",
        "ytick.color": "0.35",
    }
    return style.context(["default", settings])


def _fill(figure: Figure, plot: Plot) -> Figure:
    """Draw the plot with its title, labels and legend, in which a "$" is no formula."""
    solid = len(plot.labels) == 3
    ax = figure.add_subplot(projection="3d" if solid else None)
    plot.draw(ax)
    for axis, label in zip("xyz", plot.labels, strict=False):
        getattr(ax, f"set_{axis}label")(label, parse_math=False)

    handles, names = ax.get_legend_handles_labels()
    rows = 0
    if len(handles) > 1:  # above the axes, where it hides no data
        names = list(plot.legend) or names
        legend = ax.legend(
            handles,
            names,
            loc="lower left",
            bbox_to_anchor=(0, 1),
            ncols=3,
            frameon=False,
            borderpad=0,
            borderaxespad=0.3,
            columnspacing=1.2,
            handlelength=1.5,
            handletextpad=0.4,
        )
        for text in legend.get_texts():
            text.set_parse_math(False)
        rows = -(-len(handles) // 3)
    ax.set_title("")
    # Fixing y spares matplotlib the costly search for a free place.
    ax.set_title(plot.title, loc="left", y=1, pad=8 + 14 * rows, weight="bold", parse_math=False)
    if plot.stamp:
        figure.text(0.995, 0.005, plot.stamp, color=RED, size=8, ha="right", va="bottom")
    if solid:  # the layout engine does not see the labels of 3-D axes
        figure.subplots_adjust(left=0, right=0.94, bottom=0.07, top=0.92)
    else:
        figure.set_layout_engine("tight", pad=0.8, rect=(0, 0.02 if plot.stamp else 0, 1, 1))
    return figure
