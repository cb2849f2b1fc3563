"""ex3: read handwritten digits with ten logistic regressions."""

from functools import partial
from typing import Any

import numpy as np

from ngml.algorithms.features import with_ones
from ngml.exercises.common import accuracy, sample
from ngml.exercises.record import Report

TITLE = "One-vs-all classification"


def run(ex: Any, report: Report, rng: np.random.Generator) -> None:
    data = report.load("ex3data1")
    X, y = data.X, data.y

    report.section(
        "The cost, vectorised",
        "With thousands of examples and 400 features, the regularised logistic cost and its "
        "gradient must be matrix products, not loops. A small case checks them first.",
    )
    X_test = with_ones(np.arange(1, 16).reshape(5, 3, order="F") / 10)
    y_test, theta_test = np.array([1.0, 0, 1, 0, 1]), np.array([-2.0, -1, 1, 2])
    report.check(test_cost=ex.lrCostFunction(theta_test, X_test, y_test, 3)[0])

    report.section(
        "Ten classifiers",
        "Each classifier learns to tell one digit from the nine others, in 50 iterations of fmincg "
        "with λ = 0.1. A picture gets the label of the classifier that scores it highest. As "
        "Octave counts from 1, the digit 0 has the label 10.",
    )
    all_theta = ex.oneVsAll(X, y, 10, 0.1)
    report.check(accuracy=accuracy(ex.predictOneVsAll(all_theta, X), y))

    digits = partial(ex.displayData, sample(X, 100, rng))
    caption = "Each picture of 20 × 20 pixels is one row of X."
    report.plot("digits", "100 of the examples", digits, caption)
    weights = partial(ex.displayData, all_theta[:, 1:])
    caption = "Digits 1 to 9, then 0. Ink on a light pixel counts for the digit; on dark, against."
    report.plot("weights", "Each classifier's weights", weights, caption)
