"""Cases for one-vs-all, the network's predictions and `fmincg`."""

import numpy as np

from ngml.algorithms.features import with_ones
from ngml.algorithms.logistic import lrCostFunction
from ngml.course.case import Args, Case, Input, Twin
from ngml.course.cases.common import CONVERGED, data, design, matrix
from ngml.course.cases.ex2 import SATURATED, objective, regularised
from ngml.course.draw import Draw
from ngml.parity import Handle, Rule


def objectives_reached(args: Args, outputs: Args) -> Args:
    """Return the cost that each row of `oneVsAll`'s result reaches."""
    X, y, _, lambda_ = args
    X, all_theta = with_ones(X), np.atleast_2d(outputs[0])
    costs = [lrCostFunction(t, X, y == c, lambda_)[0] for c, t in enumerate(all_theta, 1)]
    return (np.array(costs),)


def _digit_cost() -> Args:
    X, y = design("ex3data1")
    return np.sin(np.arange(401.0)) / 10, X, y == 3, 0.1


def _digit_training() -> Input:
    digits = data("ex3data1")
    reason = "50 steps stop short of the optimum, where the path depends on rounding"
    return Input((digits.X, digits.y, 10, 0.1), Rule(rtol=0.05, reason=reason), objectives_reached)


def _one_vs_all(d: Draw) -> Args:
    k = d.k + 1  # a label with no example, or with all, has no finite optimum
    return d.examples(d.m + k), d.labels(k, d.m + k), k, d.lambda_()


def _digit_path() -> Args:
    _, X, y, lambda_ = _digit_cost()
    return objective(X, y, lambda_), np.zeros(401), {"MaxIter": 20}


def _path(d: Draw) -> Args:
    """Few enough steps that no search ends where rounding decides. Extra arguments go along."""
    m, n = d.m + 20, d.n + 8
    cost = Twin(lrCostFunction, Handle("@lrCostFunction"))
    return cost, d.normal(n), {"MaxIter": d.k + 2}, d.normal(m, n), d.classes(m), d.lambda_()


def _step_by_step(args: Args, outputs: Args) -> Args:
    """The point stands for its cost: along a flat valley, rounding moves it far more than that."""
    (f, _, _, *extra), (X, fX, i) = args, outputs
    return f(np.ravel(X), *extra)[0], fX, i


_BOWL = Twin(lambda x: (x @ x, 2 * x), Handle("@(x) deal(x' * x, 2 * x)"))

CASES = (
    Case(
        3,
        "lrCostFunction",
        regularised,
        lambda: [_digit_cost()],
        edges=[(*args, 0) for args in SATURATED],
        outputs=2,
        gradient=0,
    ),
    Case(
        3,
        "oneVsAll",
        _one_vs_all,
        lambda: [_digit_training()],
        edges=[(matrix("0; 1; 1; 3"), [1, 1, 2, 2], 2, 1)],
        rule=CONVERGED,
    ),
    Case(
        3,
        "predictOneVsAll",
        lambda d: (d.normal(d.k, d.n + 1), d.examples()),
        lambda: [(data("ex3weights").Theta1[:10], data("ex3data1").X)],
        edges=[
            (matrix("0 1; 0 1; 0 0"), matrix("1")),  # a tie
            (matrix("0 40; 0 50"), matrix("1")),  # a tie only once g has rounded
            (matrix("0 0;" * 9 + "1 0"), matrix("0")),
        ],
    ),
    Case(
        3,
        "predict",
        lambda d: (2 * d.normal(d.k + 2, d.n + 1), 2 * d.normal(d.k, d.k + 3), d.examples()),
        lambda: [(data("ex3weights").Theta1, data("ex3weights").Theta2, data("ex3data1").X)],
        edges=[(matrix("0 1"), matrix(rows), matrix("1")) for rows in ("1 1; 1 1", "40 0; 50 0")],
    ),
    Case(
        3,
        "fmincg",
        _path,
        lambda: [_digit_path()],
        edges=[(_BOWL, [0, 0], {"MaxIter": 5}), (_BOWL, [1, 2], {"MaxIter": 0})],
        outputs=3,
        rule=Rule(history=True),
        view=_step_by_step,
    ),
)
