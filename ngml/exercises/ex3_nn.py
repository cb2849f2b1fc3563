"""ex3_nn: read the same digits with a network that is already trained."""

from functools import partial
from typing import Any

import numpy as np

from ngml.exercises.common import accuracy, sample
from ngml.exercises.record import Report
from ngml.plots.canvas import BLUE, RED

TITLE = "A neural network's predictions"


def run(ex: Any, report: Report, rng: np.random.Generator) -> None:
    data, weights = report.load("ex3data1"), report.load("ex3weights")
    X, y = data.X, data.y

    report.section(
        "Forward propagation",
        "Logistic regression can only weigh single pixels. This network first passes the 400 "
        "pixels through 25 hidden units, and its 10 output units weigh what those have found. "
        "Each layer adds a bias unit, multiplies by its weights and applies the sigmoid.",
    )
    predicted = ex.predict(weights.Theta1, weights.Theta2, X)
    report.check(accuracy=accuracy(predicted, y))

    def readings(rows: Any, ax: Any) -> None:
        ex.displayData(X[rows], ax=ax)
        columns = ax.images[-1].get_array().shape[1] // 21  # a tile is 20 pixels and a line
        for place, row in enumerate(rows):
            down, across = divmod(place, columns)
            tag = {"facecolor": BLUE if predicted[row] == y[row] else RED, "pad": 1.5, "lw": 0}
            digit = f"{predicted[row] % 10:.0f}"
            ax.text(21 * across + 1.2, 21 * down + 1.5, digit, color="white", va="top", bbox=tag)

    some = partial(readings, sample(np.arange(len(y)), 36, rng))
    caption = "The tag is the network's answer: blue if right, red if wrong."
    report.plot("predictions", "What the network reads", some, caption)
    if (wrong := np.flatnonzero(predicted != y)).size:
        mistakes = partial(readings, sample(wrong, 36, rng))
        caption = f"It misreads {wrong.size:,} of the {len(y):,} examples."
        report.plot("mistakes", "Some of its mistakes", mistakes, caption)
