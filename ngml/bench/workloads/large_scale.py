"""Stochastic and online learning. Every side uses the same loss and the same fixed α."""

from functools import partial
from typing import Any

import numpy as np

from ngml import ex2, scale
from ngml.algorithms.features import with_ones
from ngml.bench.workload import InPython, Workload
from ngml.datasets import Dataset

_FEATURES = 50
_EPOCH_ALPHA, _ONLINE_ALPHA = 0.0003, 0.003


def _examples(m: int) -> Any:
    """Each side gets the examples in its own form for free."""
    rng = np.random.default_rng(0)
    plain = rng.standard_normal((m, _FEATURES))
    y = rng.random(m) < ex2.sigmoid(plain @ rng.normal(0, 0.3, _FEATURES) + 0.5)
    return Dataset({"X": with_ones(plain), "plain": plain, "y": y.astype(float)}, "practice")


def _arrivals() -> Any:
    d = _examples(20_000)
    clicks = d.y.astype(bool).tolist()
    d.arrays = list(zip(d.X, clicks, strict=True))
    d.dicts = [(dict(enumerate(x)), y) for x, y in zip(d.plain.tolist(), clicks, strict=True)]
    return d


def _sgd_classifier(d: Any) -> Any:
    from sklearn.linear_model import SGDClassifier

    rule = {"penalty": None, "learning_rate": "constant", "eta0": _EPOCH_ALPHA}
    return SGDClassifier("log_loss", max_iter=1, tol=None, random_state=0, **rule).fit(d.plain, d.y)


def _online(d: Any) -> Any:
    learner = scale.OnlineLearner("logistic", 1 + _FEATURES, alpha=_ONLINE_ALPHA)
    for x, y in d.arrays:
        learner.learn(x, y)
    return learner.theta


def _river(d: Any) -> Any:
    from river import linear_model, optim

    model = linear_model.LogisticRegression(optim.SGD(_ONLINE_ALPHA), intercept_lr=_ONLINE_ALPHA)
    for x, y in d.dicts:
        model.learn_one(x, y)
    return model


def _cost(d: Any, theta: Any) -> dict[str, float]:
    return {"cost": ex2.costFunction(theta, d.X, d.y)[0]}


WORKLOADS = (
    Workload(
        "stochastic-epoch",
        "a shuffled epoch of stochastic descent on 1,000,000 × 50",
        partial(_examples, 1_000_000),
        {
            "ngml": InPython(
                lambda d: scale.stochastic_descent("logistic", d.X, d.y, alpha=_EPOCH_ALPHA, rng=0),
                lambda descent: descent.theta,
            ),
            "scikit-learn": InPython(
                _sgd_classifier,
                lambda model: np.append(model.intercept_, model.coef_),
                "sklearn.linear_model",
            ),
        },
        _cost,
        {"scikit-learn": 2},
    ),
    Workload(
        "online-updates",
        "20,000 single online updates, 50 features",
        _arrivals,
        {
            "ngml": InPython(_online),
            "river": InPython(
                _river,
                lambda model: [model.intercept, *map(model.weights.get, range(_FEATURES))],
                "river.linear_model",
            ),
        },
        _cost,
        {"river": 2},
    ),
)
