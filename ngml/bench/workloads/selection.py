"""The whole of `ngml.fit`'s selection, beside GridSearchCV on the same grid and split."""

from typing import Any

import numpy as np

from ngml.bench.workload import InPython, Workload
from ngml.datasets import Dataset
from ngml.workflow.learners import linear, logistic, network, preparing, svm


def _problem(kind: str, name: str, seed: int = 0) -> Any:
    from sklearn import datasets

    X, y = getattr(datasets, f"load_{name}")(return_X_y=True)
    split = preparing.split(len(y), y, np.random.default_rng(seed))
    return Dataset({"kind": kind, "X": X, "y": y, "split": split, "seed": seed}, "practice")


def _ours(d: Any, **options: Any) -> Any:
    from ngml.workflow.fitting import fit

    return fit(d.kind, d.X, d.y, seed=d.seed, **options)


def _grid_search(d: Any) -> Any:
    """The validation rows choose; the winner is trained on the training rows, as ours is."""
    from sklearn import linear_model, model_selection, neural_network, pipeline, preprocessing
    from sklearn.svm import SVC

    train, validation, _ = d.split
    radius = np.count_nonzero(np.ptp(d.X[train], axis=0)) ** 0.5
    gammas = [0.5 / float(f"{radius * width:.2g}") ** 2 for width in svm.WIDTHS]
    grid: Any
    model, grid = {
        "linear": (linear_model.Ridge(), [{"alpha": linear.LAMBDAS}]),
        "logistic": (
            linear_model.LogisticRegression(max_iter=300),
            [{"C": [1 / each for each in logistic.LAMBDAS]}],
        ),
        "network": (
            neural_network.MLPClassifier(activation="logistic", solver="lbfgs", random_state=0),
            [{"alpha": network.LAMBDAS, "hidden_layer_sizes": network.HIDDEN}],
        ),
        "svm": (
            SVC(),
            [{"kernel": ["linear"], "C": svm.LINEAR_CS}, {"gamma": gammas, "C": svm.CS}],
        ),
    }[d.kind]
    steps = pipeline.Pipeline([("scale", preprocessing.StandardScaler()), ("model", model)])
    grid = [{f"model__{name}": values for name, values in each.items()} for each in grid]
    search = model_selection.GridSearchCV(steps, grid, cv=[(train, validation)], refit=False)
    return steps.set_params(**search.fit(d.X, d.y).best_params_).fit(d.X[train], d.y[train])


def _score(d: Any, model: Any) -> dict[str, float]:
    y, predicted = d.y[d.split.test], model.predict(d.X[d.split.test])
    if d.kind == "linear":
        return {"test R²": 1 - np.mean((predicted - y) ** 2) / y.var()}
    return {"test accuracy": np.mean(predicted == y)}


def compare(kind: str, name: str, seed: int) -> list[float]:
    """Return the test scores of ngml's defaults and of the tuned pipeline, on one split."""
    d = _problem(kind, name, seed)
    return [score for model in (_ours(d), _grid_search(d)) for score in _score(d, model).values()]


def _workload(kind: str, name: str, **options: Any) -> Workload:
    return Workload(
        f"fit-{kind}",
        f"choosing among the {kind} models on {name}",
        lambda: _problem(kind, name),
        {
            "ngml": InPython(lambda d: _ours(d, **options), needs="sklearn.datasets"),
            "scikit-learn": InPython(_grid_search, needs="sklearn.model_selection"),
        },
        _score,
        {"scikit-learn": 2},
    )


WORKLOADS = (
    _workload("linear", "diabetes", degree=1),
    _workload("logistic", "digits", degree=1),
    _workload("svm", "digits"),
    _workload("network", "digits"),
)
