"""The method that all supervised kinds share: scale, choose on the validation rows, test once."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ngml.algorithms.checks import Array, as_number, as_positive
from ngml.lectures.anomaly import best_threshold
from ngml.lectures.examples import Examples
from ngml.lectures.metrics import precision_recall_f1
from ngml.workflow.learners.contract import Problem
from ngml.workflow.learners.preparing import scaled, scaled_training_rows
from ngml.workflow.learners.probabilities import best_labels, log_loss

SKEWED = 0.1  # if one of two classes has a lower share, F1 judges, and not accuracy


def grid(options: Mapping[str, Any], name: str, values: Sequence[float]) -> Sequence[float]:
    """Return the values to try: only the user's, if they gave one."""
    if (given := options.get(name)) is None:
        return values
    return [as_number(name, given, least=0) if name == "lambda_" else as_positive(name, given)]


class Rows(NamedTuple):
    """Scaled examples and their targets."""

    X: Array
    y: Any


@dataclass(frozen=True)
class Candidate:
    """A trained model, and its loss on each validation row."""

    setting: dict[str, Any]
    parameters: dict[str, Any]
    losses: Array

    @property
    def loss(self) -> float:
        return float(np.nan_to_num(self.losses.mean(), nan=np.inf))

    def clearly_beats(self, simpler: "Candidate") -> bool:
        """Say whether it gains more than the luck of the validation rows would explain."""
        gains = simpler.losses - self.losses
        return bool(gains.mean() > gains.std() / gains.size**0.5)


class Family(ABC):
    """One kind of model on one problem. `knob` names the setting that regularises it."""

    knob = "lambda"
    selection_rows = 10**9
    """The choice is made on this many training rows at most; the winner then learns from all."""

    def __init__(self, problem: Problem) -> None:
        self.problem, self.options, self.K = problem, problem.options, len(problem.classes)
        self.hold = problem.hold
        X, mu, sigma = scaled_training_rows(problem)
        self.scaling = {"mu": mu, "sigma": sigma}
        train, validation, _ = problem.split
        order = np.random.default_rng(problem.seed).permutation(len(X))  # any start is a sample
        self.training = Rows(X[order], problem.y[train][order])
        self.validation = Rows(scaled(self.scaling, problem.X[validation]), problem.y[validation])
        self.candidates: list[Candidate] = []
        share = np.mean(self.training.y == 2)
        skewed = self.K == 2 and min(share, 1 - share) < SKEWED
        self.rare = 1 + int(share < 0.5) if skewed else 0

    def first(self, m: int) -> Rows:
        """Return a random m of the training rows."""
        return Rows(self.training.X[:m], self.training.y[:m])

    @abstractmethod
    def path(
        self, rows: Rows, shape: dict[str, Any], knobs: Sequence[float]
    ) -> Iterator[dict[str, Any]]:
        """Yield the parameters learnt from these rows for each value of the knob, sharing work."""

    @staticmethod
    @abstractmethod
    def scores(parameters: Mapping[str, Any], X: Array) -> Array:
        """Return, for scaled examples, the predictions (m,) or each label's score (m, K)."""

    @abstractmethod
    def search(self) -> Candidate:
        """Return the best of what `best_along` finds for the shapes worth trying."""

    def losses(self, parameters: Mapping[str, Any], rows: Rows) -> Array:
        """Return each row's loss: smooth, so that a small validation set seldom ties."""
        if not self.K:
            return self.errors(parameters, rows)
        return log_loss(self.scores(parameters, rows.X), rows.y)

    def best_along(self, shape: dict[str, Any], knobs: Sequence[float]) -> Candidate:
        """Train one shape of model with each value of the knob, and return the best."""
        held = Rows(*(each[: self.selection_rows] for each in self.validation))
        trained = self.path(self.first(self.selection_rows), shape, knobs)
        found = [
            Candidate(shape | {self.knob: knob}, parameters, self.losses(parameters, held))
            for knob, parameters in zip(knobs, trained, strict=True)
        ]
        self.candidates += found
        return min(found, key=lambda candidate: candidate.loss)

    def train(self, rows: Rows, setting: Mapping[str, Any]) -> dict[str, Any]:
        """Return the parameters for one setting."""
        shape = {name: value for name, value in setting.items() if name != self.knob}
        return next(self.path(rows, shape, [setting[self.knob]]))

    def choose(self) -> tuple[dict[str, Any], dict[str, Any]]:
        """Return the best setting, and its parameters as learnt from all training rows."""
        best = self.search()
        sampled = len(self.training.X) > self.selection_rows
        parameters = self.train(self.training, best.setting) if sampled else best.parameters
        self.hold = Examples  # the curves are drawn later, when a cluster may have been left
        return best.setting, parameters

    def errors(self, parameters: Mapping[str, Any], rows: Rows) -> Array:
        """Return each row's squared error or, for classes, 1 where it is wrong."""
        answers = self.answers(parameters, rows.X)
        return self.errors_of(answers, rows.y)

    def errors_of(self, answers: Any, y: Any) -> Array:
        """Return `errors` for these answers. For skewed classes, their mean is 1 − F1."""
        if not self.K:
            return (answers - y) ** 2
        both = np.mean(y == self.rare) + np.mean(answers == self.rare)
        return (answers != y) / (both or 1.0)

    def with_threshold(self, parameters: dict[str, Any]) -> dict[str, Any]:
        """For skewed classes, move the threshold if that clearly raises the validation F1."""
        X, y = self.validation
        if not self.rare or not (positive := y == self.rare).any():
            return parameters
        scores = self.scores(parameters, X)
        lag = scores[:, 2 - self.rare] - scores[:, self.rare - 1]
        handicap, F1 = best_threshold(positive, lag)
        if precision_recall_f1(positive, lag < 0)[2] > F1 - 0.05:
            return parameters
        return parameters | {"threshold": -handicap if self.rare == 2 else handicap}

    def answers(self, parameters: Mapping[str, Any], X: Array) -> Any:
        """Return, for scaled examples, the predictions or the labels."""
        scores = self.scores(parameters, X)
        return best_labels(parameters, scores) if self.K else scores

    def tested(self, parameters: dict[str, Any]) -> tuple[Any, Any]:
        """Return the test rows' targets, and the answers for them."""
        X, test = self.problem.X, self.problem.split.test
        return self.problem.y[test], self.answers(parameters, scaled(self.scaling, X[test]))
