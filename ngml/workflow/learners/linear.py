"""Linear regression on a user's table, with a chosen degree and λ."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from ngml.algorithms.checks import Array
from ngml.lectures.linear import ridge_path
from ngml.workflow.learners.account import account
from ngml.workflow.learners.contract import Learnt, Predicted, Problem
from ngml.workflow.learners.polynomial import as_parameters, best_degree, linear_scores, terms
from ngml.workflow.learners.preparing import scaled, split
from ngml.workflow.learners.supervised import Candidate, Family, Rows

__all__ = ["fit", "predict", "split"]

LAMBDAS = (1e4, 1000, 300, 100, 30, 10, 3, 1, 0.3, 0.1, 0.01, 1e-3, 1e-9)


class Linear(Family):
    def path(
        self, rows: Rows, shape: dict[str, Any], knobs: Sequence[float]
    ) -> Iterator[dict[str, Any]]:
        X, mu, sigma = terms(rows.X, shape["degree"])
        for theta in ridge_path(X, rows.y, knobs, self.hold):
            yield as_parameters(np.atleast_2d(theta), shape["degree"], mu, sigma)

    @staticmethod
    def scores(parameters: Mapping[str, Any], X: Array) -> Array:
        return linear_scores(parameters, X)[:, 0]

    def search(self) -> Candidate:
        return best_degree(self, LAMBDAS)


def fit(problem: Problem) -> Learnt:
    """Choose the degree and λ on the validation rows."""
    return account(Linear(problem))


def predict(parameters: Mapping[str, Any], X: Array) -> Predicted:
    """Return each row's prediction, in the target's units."""
    return Predicted(Linear.scores(parameters, scaled(parameters, X)))
