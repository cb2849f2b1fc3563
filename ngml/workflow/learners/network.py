"""A neural network on a user's table, with a chosen λ and hidden layers."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from ngml.algorithms.checks import Array, as_count
from ngml.algorithms.network import labelled_cost, output_scores
from ngml.lectures.network import initial_weights
from ngml.lectures.optimisers import quasi_newton
from ngml.workflow.learners.account import account
from ngml.workflow.learners.contract import Learnt, Predicted, Problem
from ngml.workflow.learners.preparing import scaled, split
from ngml.workflow.learners.probabilities import with_probability
from ngml.workflow.learners.supervised import Candidate, Family, Rows, grid

__all__ = ["fit", "predict", "split"]

# Rising: a large λ makes the hidden units alike, and a later, smaller one could not part them.
LAMBDAS = (0.003, 0.03, 0.1, 0.3, 1, 3)
HIDDEN = ([25], [100])
FIRST_ITERATIONS, LATER_ITERATIONS = 200, 40


class Network(Family):
    selection_rows = 10_000

    def path(
        self, rows: Rows, shape: dict[str, Any], knobs: Sequence[float]
    ) -> Iterator[dict[str, Any]]:
        sizes = [rows.X.shape[1], *shape["hidden"], self.K]
        params = initial_weights(sizes, np.random.default_rng(self.problem.seed))
        examples, build = self.hold(*rows), partial(labelled_cost, sizes)
        for step, lambda_ in enumerate(knobs):
            iterations = LATER_ITERATIONS if step else FIRST_ITERATIONS
            params = quasi_newton(examples.cost(build, lambda_), params, iterations)
            yield {"sizes": sizes, "params": params}

    @staticmethod
    def scores(parameters: Mapping[str, Any], X: Array) -> Array:
        return output_scores(parameters["params"], parameters["sizes"], X)

    def search(self) -> Candidate:
        lambdas = grid(self.options, "lambda_", LAMBDAS)
        if (asked := self.options.get("hidden")) is not None:
            hidden = [as_count("hidden", size, most=5000) for size in np.ravel(asked)]
            return self.best_along({"hidden": hidden}, lambdas)
        small, large = (self.best_along({"hidden": hidden}, lambdas) for hidden in HIDDEN)
        return large if large.clearly_beats(small) else small


def fit(problem: Problem) -> Learnt:
    """Choose the hidden layer's size and λ on the validation rows."""
    return account(Network(problem))


def predict(parameters: Mapping[str, Any], X: Array) -> Predicted:
    """Return each row's label and its probability."""
    return with_probability(parameters, Network.scores(parameters, scaled(parameters, X)))
