"""ex2: predict admission to a university from two exam scores."""

from functools import partial
from typing import Any

import numpy as np

from ngml.algorithms.features import with_ones
from ngml.exercises.common import accuracy
from ngml.exercises.record import Report

TITLE = "Logistic regression"
EXAMS = ("Exam 1 score", "Exam 2 score")
OUTCOMES = ("Admitted", "Not admitted")


def run(ex: Any, report: Report, rng: np.random.Generator) -> None:
    data = report.load("ex2data1")
    X, y = with_ones(data.X), data.y

    report.section(
        "Cost and gradient",
        "The model gives an applicant the chance g(θᵀx) of admission, where the sigmoid g squeezes "
        "any number between 0 and 1. The cost is the mean of −log of the chance given to what "
        "really happened. At θ = 0 every chance is ½, so the cost is log 2.",
    )
    cost, gradient = ex.costFunction(np.zeros(3), X, y)
    report.check(
        cost_at_zero=cost,
        gradient_at_zero=gradient,
        cost_at_test_theta=ex.costFunction(np.array([-24, 0.2, 0.2]), X, y)[0],
    )

    report.section(
        "Learning θ",
        "Given the cost and its gradient, fminunc finds the minimum with no learning rate to "
        "choose. We predict admission where the chance is at least ½, that is, where θᵀx ≥ 0.",
    )
    options = ex.optimset("GradObj", "on", "MaxIter", 400)
    theta, cost, _ = ex.fminunc(lambda t: ex.costFunction(t, X, y), np.zeros(3), options)
    report.check(
        optimal_cost=cost,
        theta=theta,
        admission_probability=ex.sigmoid(np.dot([1, 45, 85], theta)),
        accuracy=accuracy(ex.predict(theta, X), y),
    )
    applicants = partial(ex.plotData, data.X, y)
    report.plot("data", "Past applicants", applicants, "Both scores matter.", EXAMS, OUTCOMES)
    boundary = partial(ex.plotDecisionBoundary, theta, X, y)
    caption = "On the line, the chance of admission is exactly ½."
    report.plot("boundary", "The decision boundary", boundary, caption, EXAMS, OUTCOMES)
