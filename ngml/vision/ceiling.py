"""Ceiling analysis: how much a pipeline would gain if each stage were perfect."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from ngml.plots.canvas import BLUE, ORANGE, axes
from ngml.report.blocks import Table


class Stage(NamedTuple):
    """`run(example, the last stage's output)` does the work; `truth(example)` is its ideal output.

    The first stage is given the example as that output too.
    """

    name: str
    run: Callable[[Any, Any], Any]
    truth: Callable[[Any], Any]


class Ceiling(NamedTuple):
    """The score as it is, and then with the truth for one more stage each time."""

    names: list[str]
    scores: list[float]

    @property
    def gains(self) -> dict[str, float]:
        """What each stage adds by being perfect."""
        return dict(zip(self.names, np.diff(self.scores).tolist(), strict=True))

    def table(self) -> Table:
        """Return the table of scores and gains."""
        later = zip(self.gains.items(), self.scores[1:], strict=True)
        rows = [(name, f"{score:.3f}", f"{gain:+.3f}") for (name, gain), score in later]
        first = ("Nothing", f"{self.scores[0]:.3f}", "")
        return Table(("Perfect up to", "Score", "Gain"), [first, *rows], numeric=[2])

    def plot(self, ax: Any = None) -> Any:
        """Draw each stage's gain on top of the score before it."""
        ax, names = axes(ax, "Score"), ["As it is", *self.names]
        widths, starts = np.diff(self.scores, prepend=0), [0, *self.scores[:-1]]
        bars = ax.barh(names, widths, left=starts, color=[BLUE] + [ORANGE] * len(self.names))
        ax.bar_label(bars, [f"{widths[0]:.2f}", *(f"{w:+.2f}" for w in widths[1:])], padding=3)
        ax.set(xlim=(0, 1.2 * max(self.scores) or 1), ylim=(len(names) - 0.5, -0.5))
        return ax


def ceiling_analysis(
    stages: Sequence[Stage], examples: Sequence[Any], score: Callable[[list[Any]], float]
) -> Ceiling:
    """Replace each stage in turn, cumulatively, with the truth. `score` judges all the outputs."""

    def output(example: Any, perfect: int) -> Any:
        value = stages[perfect - 1].truth(example) if perfect else example
        for stage in stages[perfect:]:
            value = stage.run(example, value)
        return value

    scores = [score([output(each, n) for each in examples]) for n in range(len(stages) + 1)]
    return Ceiling([stage.name for stage in stages], scores)
