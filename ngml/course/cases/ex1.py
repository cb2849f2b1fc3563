"""Cases for linear regression."""

import numpy as np

from ngml.algorithms.features import featureNormalize, with_ones
from ngml.course.case import Args, Case
from ngml.course.cases.common import data, design, matrix
from ngml.course.draw import Draw

_LINE = matrix("1 1; 1 2; 1 3"), [1, 2, 3]


def _houses() -> Args:
    houses = data("ex1data2")
    return with_ones(featureNormalize(houses.X)[0]), houses.y


def _cost(d: Draw) -> Args:
    return d.design(), d.targets(), d.theta()


def _descent(d: Draw) -> Args:
    return *_cost(d), d.between(0.01, 0.05), d.k + 3


CASES = (
    Case(1, "warmUpExercise", edges=[()]),
    Case(
        1,
        "computeCost",
        _cost,
        lambda: [(*design("ex1data1"), theta) for theta in ([0, 0], [-1, 2])],
        edges=[(*_LINE, [0, 1]), (matrix("2; 3"), [1, 1], [0.5])],
    ),
    Case(
        1,
        "gradientDescent",
        _descent,
        lambda: [(*design("ex1data1"), [0, 0], 0.01, 1500)],
        edges=[(*_LINE, [0, 0], 0.1, steps) for steps in (0, 1, 2)],
        outputs=2,
    ),
    Case(
        1,
        "featureNormalize",
        lambda d: (d.spread_examples(),),
        lambda: [(data("ex1data2").X,), (data("ex7data1").X,)],
        edges=[(matrix("1; 2; 3"),), (matrix("0.1 1; 0.1 2; 0.1 4"),), (np.zeros((2, 2)),)],
        outputs=3,
    ),
    Case(
        1,
        "computeCostMulti",
        _cost,
        lambda: [(*_houses(), [3e5, 1e5, -6e3])],
        edges=[(*_LINE, [0, 1])],
    ),
    Case(
        1,
        "gradientDescentMulti",
        _descent,
        lambda: [(*_houses(), [0, 0, 0], *run) for run in ((0.1, 400), (1, 50), (1.5, 50))],
        edges=[(*_LINE, [0, 0], 5, 20)],  # diverges
        outputs=2,
    ),
    Case(
        1,
        "normalEqn",
        lambda d: (d.design(), d.targets()),
        lambda: [design("ex1data1"), design("ex1data2")],
        edges=[
            (matrix("1 1e9; 1 2e9; 1 3e9"), [3, 4, 5]),
            (matrix("1 2; 1 2"), [1, 3]),
            (matrix("1 1e9 2e9; 1 2e9 4e9; 1 4e9 8e9"), [3, 4, 7]),
            (matrix("1 0; 1 0; 1 0"), [3, 4, 5]),
        ],
    ),
)
