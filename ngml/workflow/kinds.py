"""The kinds of model."""

from importlib import import_module
from typing import Any, NamedTuple

from ngml.errors import InputError


class Kind(NamedTuple):
    """What a kind's target is ("number", "class", "flag" or ""), and what a user may fix."""

    target: str
    options: tuple[str, ...]


KINDS = {
    "linear": Kind("number", ("degree", "lambda_")),
    "logistic": Kind("class", ("degree", "lambda_")),
    "network": Kind("class", ("hidden", "lambda_")),
    "svm": Kind("class", ("kernel", "C", "sigma")),
    "kmeans": Kind("", ("k",)),
    "pca": Kind("", ("k",)),
    "anomaly": Kind("flag", ("covariance",)),
    "recommend": Kind("number", ("k", "lambda_")),
}


def learner(kind: str) -> Any:
    """Return a kind's module."""
    if kind not in KINDS:
        raise InputError(f"there is no model {kind!r}. Choose from {', '.join(KINDS)}.")
    return import_module(f"ngml.workflow.learners.{kind}")
