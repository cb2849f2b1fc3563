"""ex4: train the digit network by backpropagation."""

from functools import partial
from typing import Any

import numpy as np

from ngml.algorithms.cost import roll, unroll
from ngml.exercises.common import accuracy, sample
from ngml.exercises.record import Report

TITLE = "Training a neural network"
INPUTS, HIDDEN, LABELS = 400, 25, 10


def run(ex: Any, report: Report, rng: np.random.Generator) -> None:
    data, weights = report.load("ex4data1"), report.load("ex4weights")
    X, y = data.X, data.y

    def cost(nn_params: Any, lambda_: float) -> Any:
        return ex.nnCostFunction(nn_params, INPUTS, HIDDEN, LABELS, X, y, lambda_)

    report.section(
        "The network's cost",
        "Each of the ten output units is a logistic regression on the hidden units, and the cost "
        "is the sum of theirs. Regularisation adds λ/2m times the squares of all weights but the "
        "biases. Weights that are already trained serve to check it.",
    )
    given = unroll(weights.Theta1, weights.Theta2)
    report.check(
        cost=cost(given, 0)[0], cost_lambda_1=cost(given, 1)[0], cost_lambda_3=cost(given, 3)[0]
    )

    report.section(
        "Checking backpropagation",
        "Backpropagation hands each output's error back through the weights, and so finds the "
        "whole gradient in one pass. A slightly wrong gradient may still seem to learn. So on a "
        "tiny network we nudge each weight both ways, and compare the slopes that we measure.",
    )
    report.check(
        gradient_check=ex.checkNNGradients(), gradient_check_lambda_3=ex.checkNNGradients(3)
    )

    report.section(
        "Learning from a random start",
        "Hidden units that start alike stay alike, so the weights start small and random. Then "
        "fmincg runs for 50 iterations with λ = 1. Each start gives another network.",
    )
    start = unroll(
        ex.randInitializeWeights(INPUTS, HIDDEN, rng), ex.randInitializeWeights(HIDDEN, LABELS, rng)
    )
    nn_params, costs, _ = ex.fmincg(
        ex.nnCostFunction, start, {"MaxIter": 50}, INPUTS, HIDDEN, LABELS, X, y, 1
    )
    Theta1, Theta2 = roll(nn_params, [(HIDDEN, INPUTS + 1), (LABELS, HIDDEN + 1)])
    report.check(accuracy=accuracy(ex.predict(Theta1, Theta2, X), y))

    def training(ax: Any) -> None:
        ax.plot(np.arange(len(costs)) + 1, costs)
        ax.set_ylim(bottom=0)

    digits = partial(ex.displayData, sample(X, 100, rng))
    report.plot("digits", "100 of the examples", digits, "The network sees only these pixels.")
    caption = "The cost is still falling when training stops."
    report.plot("cost", "Training", training, caption, ("Iteration", "Cost J"))
    hidden = partial(ex.displayData, Theta1[:, 1:])
    caption = "Each unit's 400 weights as a picture: the pattern that excites it most."
    report.plot("hidden-units", "The 25 hidden units", hidden, caption)
