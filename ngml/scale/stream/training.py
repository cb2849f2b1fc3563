"""The supervised learners, choosing on a sample in memory and then learning from all the shards."""

from abc import abstractmethod
from collections.abc import Iterator
from typing import Any

import numpy as np

from ngml.algorithms.checks import Array
from ngml.algorithms.cost import FunctionCost
from ngml.algorithms.features import with_ones
from ngml.algorithms.network import NetworkCost
from ngml.lectures.features import count_terms, polynomial_features
from ngml.lectures.optimisers import quasi_newton
from ngml.lectures.stepping import Schedule, Stepper
from ngml.scale.stream.shards import SHARD_CELLS, Shards
from ngml.system.progress import progress
from ngml.system.threads import slices
from ngml.workflow.learners.linear import Linear
from ngml.workflow.learners.logistic import Logistic
from ngml.workflow.learners.network import Network
from ngml.workflow.learners.polynomial import as_parameters, terms
from ngml.workflow.learners.supervised import Candidate, Family

TEST_ROWS = 2_000_000  # the figures come from this many random test rows, if there are more
BATCH_SIZE, UPDATES, MOST_EPOCHS = 128, 30_000, 30
ALPHAS, TRIAL_UPDATES = (1.0, 0.3, 0.1, 0.03, 0.01), 1000


class Streamed(Family):
    """A family whose problem is a sample. The shards have all rows, in the sample's scaling."""

    train_shards: Shards
    test_shards: Shards

    def choose(self) -> tuple[dict[str, Any], dict[str, Any]]:
        if self.train_shards.rows == len(self.training.y):
            return super().choose()
        with progress("Choosing on a sample"):
            best = self.search()
        with progress(f"Learning from {self.train_shards.rows:,} rows"):
            return best.setting, self.learn(best)

    @abstractmethod
    def learn(self, start: Candidate) -> dict[str, Any]:
        """Return the parameters for the sample's best setting, learnt from all training rows."""

    def tested(self, parameters: dict[str, Any]) -> tuple[Any, Any]:
        truth, answers = [], []
        width = count_terms(self.training.X.shape[1], parameters.get("degree", 1))
        width = max(width, self.K, *parameters.get("sizes", ()))
        for X, y in _pieces(self.test_shards, width):
            truth.append(y.astype(self.training.y.dtype))
            answers.append(self.answers(parameters, X))
            if sum(map(len, truth)) >= TEST_ROWS:
                break
        return np.concatenate(truth)[:TEST_ROWS], np.concatenate(answers)[:TEST_ROWS]


def _pieces(shards: Shards, width: int) -> Iterator[tuple[Array, Array]]:
    """Yield so few rows at a time that each can become `width` numbers."""
    for X, y in shards:
        for rows in slices(y.size, SHARD_CELLS // width + 1):
            yield X[rows], y[rows]


class _Terms:
    """The training rows as polynomial terms, in the standard units of the sample's."""

    def __init__(self, family: Streamed, degree: int) -> None:
        self.shards, self.degree, self.K = family.train_shards, degree, family.K
        self.sample, self.mu, self.sigma = terms(family.training.X, degree)
        self.penalised = np.diag(np.arange(1 + self.sample.shape[1]) > 0)

    def __iter__(self) -> Iterator[tuple[Array, Array]]:
        for X, y in _pieces(self.shards, max(self.sample.shape[1], 4 * self.K)):
            if self.degree > 1:
                X = (polynomial_features(X, self.degree) - self.mu) / self.sigma
            yield X, y


class StreamedLinear(Streamed, Linear):
    def learn(self, start: Candidate) -> dict[str, Any]:
        """Sum XᵀX and Xᵀy in one pass, and solve the normal equation."""
        rows, mean = _Terms(self, start.setting["degree"]), self.training.y.mean()
        gram, moments = start.setting["lambda"] * 1.0 * rows.penalised, 0.0
        for X, y in rows:
            X = with_ones(X)
            gram += X.T @ X
            moments += (y - mean) @ X
        # Equilibrated, so that one wild column does not make the others look like rounding.
        units = np.sqrt(gram.diagonal())
        theta = np.linalg.lstsq(gram / np.outer(units, units), moments / units)[0] / units
        theta[0] += mean
        return as_parameters(theta[None], rows.degree, rows.mu, rows.sigma)


class StreamedLogistic(Streamed, Logistic):
    def learn(self, start: Candidate) -> dict[str, Any]:
        """Go on from the sample's optimum by L-BFGS, with one pass for each value of the cost.

        Θ moves in coordinates where the sample's columns are uncorrelated, which takes few passes.
        """
        rows, lambda_ = _Terms(self, start.setting["degree"]), start.setting["lambda"]
        weights, m = start.parameters["weights"], rows.shards.rows
        bias = start.parameters["bias"] + (weights * rows.mu).sum(axis=1)
        first = np.vstack([bias, (weights * rows.sigma).T])
        labels = np.arange(1, self.K + 1)[-len(weights) :]
        sample = with_ones(rows.sample)
        curvature = sample.T @ sample + (lambda_ + 1) * rows.penalised
        P = np.linalg.inv(np.linalg.cholesky(curvature / len(sample))).T

        def cost(step: Array) -> tuple[float, Array]:
            theta = (first + P @ step.reshape(first.shape)).ravel()
            total, gradient = 0.0, np.zeros(theta.size)
            for X, y in rows:  # one-vs-all is a network with no hidden layer
                Y, share = (y[:, None] == labels) * 1.0, y.size / m
                J, part = NetworkCost((X.shape[1], labels.size), X, Y, lambda_ * share)(theta)
                total += share * J
                gradient += share * part
            return total, (P.T @ gradient.reshape(first.shape)).ravel()

        step = quasi_newton(FunctionCost(cost), np.zeros(first.size), 100)
        Theta = (first + P @ step.reshape(first.shape)).T
        return as_parameters(Theta, rows.degree, rows.mu, rows.sigma)


class StreamedNetwork(Streamed, Network):
    def learn(self, start: Candidate) -> dict[str, Any]:
        """Go on from the sample's weights by mini-batch descent, with the α that wins a trial."""
        sizes, m = start.parameters["sizes"], self.train_shards.rows
        rng, shrink = np.random.default_rng(self.problem.seed), start.setting["lambda"] / m

        def descend(alpha: float, epochs: int, updates: int) -> dict[str, Any]:
            schedule = Schedule(alpha * updates / 10, updates / 10)  # from α down to α/11
            stepper = Stepper("network", sizes, schedule, shrink, start.parameters["params"], None)
            for X, y in (shard for _ in range(epochs) for shard in self.train_shards):
                order = rng.permutation(y.size)[: (updates - stepper.updates) * BATCH_SIZE]
                stepper.run(X, y, order, BATCH_SIZE)
                if stepper.updates == updates:
                    break
            return {"sizes": sizes, "params": stepper.theta}

        def loss(parameters: dict[str, Any]) -> float:
            return self.losses(parameters, self.validation).mean()

        alpha = min(ALPHAS, key=lambda alpha: loss(descend(alpha, MOST_EPOCHS, TRIAL_UPDATES)))
        epochs = int(np.clip(UPDATES * BATCH_SIZE // m, 1, MOST_EPOCHS))
        updates = epochs * sum(-(-y.size // BATCH_SIZE) for _, y in self.train_shards)
        return descend(alpha, epochs, updates)


FAMILIES: dict[str, type[Streamed]] = {
    "linear": StreamedLinear,
    "logistic": StreamedLogistic,
    "network": StreamedNetwork,
}
