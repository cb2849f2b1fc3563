"""ex2_reg: accept or reject microchips, with a curved boundary kept in check by λ."""

from functools import partial
from typing import Any

import numpy as np

from ngml.exercises.common import accuracy
from ngml.exercises.record import Report

TITLE = "Regularised logistic regression"
TESTS = ("Microchip test 1", "Microchip test 2")
OUTCOMES = ("Accepted", "Rejected")
LESSONS = {
    0: "Overfitting: the boundary bends round single chips.",
    1: "A simple boundary that is likely to hold for new chips.",
    100: "Underfitting: the weights are too small to follow the data.",
}


def run(ex: Any, report: Report, rng: np.random.Generator) -> None:
    data = report.load("ex2data2")
    X, y = ex.mapFeature(data.X[:, 0], data.X[:, 1]), data.y
    zeros = np.zeros(X.shape[1])

    report.section(
        "More features, and a price on weights",
        "No straight line separates the good chips from the bad. So the two test results become 28 "
        "features: all their products up to degree 6. That is freedom enough to fit noise, so the "
        "cost gains a penalty of λ/2m times the squared weights. The intercept is exempt.",
    )
    report.check(
        cost_at_zero=ex.costFunctionReg(zeros, X, y, 1)[0],
        cost_at_ones=ex.costFunctionReg(zeros + 1, X, y, 10)[0],
    )

    def train(lambda_: float) -> Any:
        options = ex.optimset("GradObj", "on", "MaxIter", 400)
        return ex.fminunc(lambda t: ex.costFunctionReg(t, X, y, lambda_), zeros, options)[0]

    report.section(
        "Too little, enough and too much",
        "The higher λ is, the smaller the weights and the smoother the boundary. Training accuracy "
        "cannot choose λ, since it favours the model that has learnt its examples by heart.",
    )
    thetas = {lambda_: train(lambda_) for lambda_ in LESSONS}
    scores = {lambda_: accuracy(ex.predict(theta, X), y) for lambda_, theta in thetas.items()}
    report.check(accuracy=scores[1], accuracy_lambda_100=scores[100])

    chips = partial(ex.plotData, data.X, y)
    caption = "Good chips lie in the middle, with bad ones all round."
    report.plot("data", "Tested microchips", chips, caption, TESTS, OUTCOMES)
    for lambda_, theta in thetas.items():
        title = f"λ = {lambda_}: training accuracy {scores[lambda_]:.1f}%"
        boundary = partial(ex.plotDecisionBoundary, theta, X, y)
        report.plot(f"lambda-{lambda_}", title, boundary, LESSONS[lambda_], TESTS, OUTCOMES)
