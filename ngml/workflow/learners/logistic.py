"""Logistic regression on a user's table, one-vs-all, with a chosen degree and λ."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from ngml.algorithms.checks import Array
from ngml.algorithms.features import with_ones
from ngml.lectures.logistic import minimise_logistic
from ngml.workflow.learners.account import account
from ngml.workflow.learners.contract import Learnt, Predicted, Problem
from ngml.workflow.learners.polynomial import as_parameters, best_degree, linear_scores, terms
from ngml.workflow.learners.preparing import scaled, split
from ngml.workflow.learners.probabilities import with_probability
from ngml.workflow.learners.supervised import Candidate, Family, Rows

__all__ = ["fit", "predict", "split"]

LAMBDAS = (1000, 100, 30, 10, 3, 1, 0.3, 0.1, 0.01)


class Logistic(Family):
    def path(
        self, rows: Rows, shape: dict[str, Any], knobs: Sequence[float]
    ) -> Iterator[dict[str, Any]]:
        X, mu, sigma = terms(rows.X, shape["degree"])
        examples = self.hold(with_ones(X), rows.y)
        labels = [2] if self.K == 2 else range(1, self.K + 1)
        Theta = np.zeros((len(labels), 1 + X.shape[1]))
        for lambda_ in knobs:  # each starts from the last one's optimum
            for row, label in enumerate(labels):
                Theta[row] = minimise_logistic(examples, label, lambda_, Theta[row])
            yield as_parameters(Theta, shape["degree"], mu, sigma)

    @staticmethod
    def scores(parameters: Mapping[str, Any], X: Array) -> Array:
        Z = linear_scores(parameters, X)
        return np.hstack([-Z, Z]) if Z.shape[1] == 1 else Z

    def search(self) -> Candidate:
        return best_degree(self, LAMBDAS)


def fit(problem: Problem) -> Learnt:
    """Choose the degree and λ on the validation rows."""
    return account(Logistic(problem))


def predict(parameters: Mapping[str, Any], X: Array) -> Predicted:
    """Return each row's label and its probability."""
    return with_probability(parameters, Logistic.scores(parameters, scaled(parameters, X)))
