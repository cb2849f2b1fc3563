"""Training on the digits."""

from typing import Any

import numpy as np

from ngml import ex3, ex4
from ngml.algorithms.cost import unroll
from ngml.bench.workload import InPython, Workload, octave_call
from ngml.course.cases.common import data
from ngml.course.cases.ex3 import objectives_reached
from ngml.parity import Handle

_ITERATIONS = {"MaxIter": 50}


def _digits() -> Any:
    digits = data("ex3data1")
    Theta1, Theta2 = ex4.randInitializeWeights(400, 25, 1), ex4.randInitializeWeights(25, 10, 2)
    digits.start, digits.Y = unroll(Theta1, Theta2), digits.y[:, None] == np.arange(1, 11)
    return digits


def _one_vs_rest(d: Any) -> Any:
    from sklearn.linear_model import LogisticRegression

    return [LogisticRegression(C=10, max_iter=50).fit(d.X, column) for column in d.Y.T]


def _classifiers(d: Any, all_theta: Any) -> dict[str, float]:
    return {
        "cost": objectives_reached((d.X, d.y, 10, 0.1), (all_theta,))[0].sum(),
        "accuracy": np.mean(ex3.predictOneVsAll(all_theta, d.X) == d.y),
    }


def _train_network(d: Any) -> Any:
    """Written as the course writes it."""
    X, y = d.X, d.y
    return ex4.fmincg(lambda p: ex4.nnCostFunction(p, 400, 25, 10, X, y, 1), d.start, _ITERATIONS)[
        0
    ]


def _perceptron(d: Any) -> Any:
    """With a column of Y for each label, it has logistic outputs and so the very same cost."""
    from sklearn.neural_network import MLPClassifier

    settings = {"activation": "logistic", "solver": "lbfgs", "alpha": 1, "max_iter": 50}
    return MLPClassifier((25,), random_state=0, **settings).fit(d.X, d.Y)


def _its_weights(model: Any) -> Any:
    return unroll(*(np.c_[b, W.T] for b, W in zip(model.intercepts_, model.coefs_, strict=True)))


def _network(d: Any, params: Any) -> dict[str, float]:
    Theta1, Theta2 = (
        part.reshape(-1, k).T
        for part, k in zip(np.split(np.ravel(params), [25 * 401]), (25, 10), strict=True)
    )
    return {
        "cost": ex4.nnCostFunction(params, 400, 25, 10, d.X, d.y, 1)[0],
        "accuracy": np.mean(ex4.predict(Theta1, Theta2, d.X) == d.y),
    }


WORKLOADS = (
    Workload(
        "oneVsAll",
        "ten classifiers for the digits, 50 iterations",
        _digits,
        {
            "ngml": InPython(lambda d: ex3.oneVsAll(d.X, d.y, 10, 0.1)),
            "octave": octave_call(3, "oneVsAll", lambda d: (d.X, d.y, 10, 0.1)),
            "scikit-learn": InPython(
                _one_vs_rest,
                lambda models: np.array([np.r_[m.intercept_, m.coef_[0]] for m in models]),
                needs="sklearn.linear_model",
            ),
        },
        _classifiers,
        {"octave": 10, "scikit-learn": 3},
    ),
    Workload(
        "network",
        "ex4's training by fmincg, 50 iterations",
        _digits,
        {
            "ngml": InPython(_train_network),
            "octave": octave_call(
                4,
                "fmincg",
                lambda d: (
                    Handle("@(p) nnCostFunction(p, 400, 25, 10, X, y, 1)", X=d.X, y=d.y),
                    d.start,
                    _ITERATIONS,
                ),
            ),
            "scikit-learn": InPython(_perceptron, _its_weights, needs="sklearn.neural_network"),
        },
        _network,
        {"octave": 2.5, "scikit-learn": 1.5},
    ),
)
