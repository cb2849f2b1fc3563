"""Support vector machines."""

from collections.abc import Callable, Mapping
from functools import partial
from itertools import product
from typing import Any

import numpy as np

from ngml import ex6
from ngml.algorithms.checks import as_dense
from ngml.algorithms.kernels import Gaussian
from ngml.algorithms.svm import GRID
from ngml.bench.workload import InPython, Side, Workload, noisy_copies, octave_call
from ngml.course.cases.common import data
from ngml.course.cases.ex6 import validation_error
from ngml.datasets import Dataset
from ngml.parity import Handle


def _svc(X: Any, y: Any, **settings: Any) -> Any:
    from sklearn.svm import SVC

    return SVC(**settings).fit(X, y)


def _spam() -> Any:
    from scipy.sparse import csr_matrix

    spam = data("spamTrain")
    spam.sparse = csr_matrix(spam.X)  # the peers get their best form for free; ngml gets X dense
    return spam


def _liblinear(d: Any) -> Any:
    from sklearn.svm import LinearSVC

    return LinearSVC(C=0.1, loss="hinge", random_state=0).fit(d.sparse, d.y)


def _its_plane(model: Any) -> dict[str, Any]:
    return {"w": as_dense(model.coef_), "b": model.intercept_[0]}


def _primal(d: Any, model: Any) -> dict[str, float]:
    w = np.ravel(model["w"])
    margins = (2 * d.y - 1) * (d.X @ w + model["b"])
    cost = w @ w / 2 + 0.1 * np.maximum(1 - margins, 0).sum()
    return {"cost": cost, "accuracy": np.mean(margins > 0)}


def _gaussian(
    name: str, title: str, prepare: Callable[[], Any], sigma: float, targets: Mapping[str, float]
) -> Workload:
    """C is 1. Octave takes part only where it has a target: elsewhere it would need hours."""

    def dual(_: Any, model: Any) -> dict[str, float]:
        beta, X = np.ravel(model["alphas"] * model["y"]), model["X"]
        blocks = np.array_split(np.arange(beta.size), beta.size // 1000 + 1)
        norm = sum(beta[i] @ Gaussian(sigma).matrix(X[i], X) @ beta for i in blocks)
        return {"dual": np.abs(beta).sum() - norm / 2}

    sides: dict[str, Side] = {
        "ngml": InPython(
            lambda d: ex6.svmTrain(d.X, d.y, 1, lambda x1, x2: ex6.gaussianKernel(x1, x2, sigma))
        ),
        "libsvm": InPython(
            lambda d: _svc(d.X, d.y, gamma=0.5 / sigma**2),
            lambda model: {"alphas": model.dual_coef_, "y": 1, "X": model.support_vectors_},
            needs="sklearn.svm",
        ),
    }
    if "octave" in targets:
        kernel = Handle("@(x1, x2) gaussianKernel(x1, x2, sigma)", sigma=sigma)
        sides["octave"] = octave_call(6, "svmTrain", lambda d: (d.X, d.y, 1, kernel))
    return Workload(name, title, prepare, sides, dual, targets)


def _odd_digits() -> Any:
    digits = data("ex3data1")
    digits.y %= 2
    return digits


def _many_curves() -> Any:
    curve = data("ex6data2")
    curve.X, curve.y = noisy_copies(curve.X, curve.y, 10, 0.01)
    return curve


def _ring() -> Any:
    rng = np.random.default_rng(0)
    X = rng.standard_normal((50_000, 10))
    return Dataset(
        {"X": X, "y": (X[:, :4] ** 2).sum(axis=1) + rng.normal(0, 0.5, len(X)) > 3.4}, "practice"
    )


def _split() -> Any:
    return tuple(data("ex6data3")[key] for key in ("X", "y", "Xval", "yval"))


def _grid_with_svc(split: Any) -> Any:
    X, y, Xval, yval = split

    def errors(pair: Any) -> int:
        return np.sum(_svc(X, y, C=pair[0], gamma=0.5 / pair[1] ** 2).predict(Xval) != yval)

    return min(product(GRID, GRID), key=errors)


WORKLOADS = (
    Workload(
        "svm-spam",
        "svmTrain, linear, on 4,000 e-mails",
        _spam,
        {
            "ngml": InPython(lambda d: ex6.svmTrain(d.X, d.y, 0.1, ex6.linearKernel)),
            "octave": octave_call(
                6, "svmTrain", lambda d: (d.X, d.y, 0.1, Handle("@linearKernel"))
            ),
            "libsvm": InPython(
                lambda d: _svc(d.sparse, d.y, C=0.1, kernel="linear"), _its_plane, "sklearn.svm"
            ),
            # It penalises the bias too, which makes a slightly different and easier problem.
            "liblinear": InPython(_liblinear, _its_plane, "sklearn.svm"),
        },
        _primal,
        {"octave": 2, "libsvm": 2},
    ),
    _gaussian(
        "svm-curve",
        "svmTrain, Gaussian, on ex6data2",
        partial(data, "ex6data2"),
        0.1,
        {"octave": 2, "libsvm": 2},
    ),
    _gaussian(
        "svm-curve-large",
        "svmTrain, Gaussian, on ten noisy copies of ex6data2",
        _many_curves,
        0.1,
        {"libsvm": 2},
    ),
    _gaussian("svm-digits", "svmTrain, Gaussian, odd against even", _odd_digits, 5, {"libsvm": 2}),
    _gaussian("svm-large", "svmTrain, Gaussian, on 50,000 × 10", _ring, 3, {"libsvm": 2}),
    Workload(
        "dataset3Params",
        "64 Gaussian SVMs",
        _split,
        {
            "ngml": InPython(lambda split: ex6.dataset3Params(*split)),
            "octave": octave_call(6, "dataset3Params", tuple, outputs=2),
            "libsvm": InPython(_grid_with_svc, needs="sklearn.svm"),
        },
        lambda split, pair: {"validation error": validation_error(split, pair)[0]},
        {"libsvm": 2},
    ),
)
