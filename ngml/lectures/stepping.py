"""A model's parameters and the rule that moves them: what stochastic and online learning share."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ngml.algorithms import checks
from ngml.algorithms.checks import PER_ROW, Array, Indices, mismatch
from ngml.algorithms.cost import Point, RegressionCost, unroll
from ngml.algorithms.linear import linear_loss
from ngml.algorithms.logistic import g, logistic_loss
from ngml.algorithms.network import (
    NetworkCost,
    count_weights,
    one_hot,
    output_scores,
    randInitializeWeights,
)
from ngml.algorithms.randomness import Seed, as_stream
from ngml.compiled import CAN_COMPILE
from ngml.errors import NgmlError

MODELS = ("linear", "logistic", "network")
LARGE = 1000  # updates: from here on, a regression's compiled loop is worth loading
_NO_PATH = np.empty((0, 0))


class Schedule(NamedTuple):
    """The learning rate α = c₁ / (t + c₂), where t counts the updates already made."""

    c1: float
    c2: float

    def __str__(self) -> str:
        return f"{self.c1:g}/(t + {self.c2:g})"


type Rate = float | Schedule | tuple[float, float]


class DivergenceError(NgmlError, ArithmeticError):
    """The cost grew instead of falling: α is too large for these features."""


def as_rate(alpha: Any) -> float | Schedule:
    """Return a positive number, or the schedule of a pair (c₁, c₂)."""
    if isinstance(alpha, (tuple, list)) and len(alpha) == 2:
        return Schedule(*map(checks.as_positive, ("alpha's c1", "alpha's c2"), alpha, strict=False))
    return checks.as_positive("alpha", alpha)


class Stepper:
    """Takes steps θ ← θ − α (a batch's mean gradient + shrink·θ), with no shrinking of biases.

    `layers` has the units of each layer, inputs first; a regression's are (columns of X, 1).
    """

    def __init__(
        self,
        model: str,
        layers: Sequence[int],
        alpha: Rate,
        shrink: float,
        theta: ArrayLike | None,
        rng: Seed,
    ) -> None:
        if model not in MODELS:
            raise mismatch("model", "'linear', 'logistic' or 'network'", f"{model!r:.60}")
        self.model, self.alpha, self.shrink = model, as_rate(alpha), shrink
        self.layers = tuple(checks.as_count("layers", units) for units in layers)
        self.updates = 0
        size, why = self.layers[0], checks.PER_COLUMN
        if model == "network":
            size = count_weights(self.layers)
            why = "every layer's Theta unrolled"
        if theta is not None:
            self.theta = checks.as_vector("theta", theta, size, why).copy()
        elif model == "network":
            stream = as_stream(rng)
            self.theta = unroll(*(randInitializeWeights(*p, stream) for p in pairwise(self.layers)))
        else:
            self.theta = np.zeros(size)

    def rate(self, t: Any) -> Any:
        """Return α after t updates."""
        alpha = self.alpha
        return alpha if isinstance(alpha, float) else alpha.c1 / (t + alpha.c2)

    def targets(self, y: ArrayLike, m: int) -> Array:
        """Check y: numbers, or 0 and 1, or labels from 1 where there are several output units."""
        y = np.ascontiguousarray(checks.as_vector("y", y, m, PER_ROW))
        if self.layers[-1] > 1:
            checks.as_labels("y", y, self.layers[-1])
        elif self.model != "linear":
            checks.as_binary("y", y)
        return y

    def scores(self, X: Array, theta: Array) -> Array:
        """Return the output units' z, a row for each example."""
        if self.model != "network":
            return (X @ theta)[:, None]
        return output_scores(theta, self.layers, X)

    def hypothesis(self, X: Array) -> Array:
        """Return h(x) for each example: (m,) from one output unit, and else (m, units)."""
        Z = self.scores(X, self.theta)
        H = Z if self.model == "linear" else g(Z)
        return H[:, 0] if self.layers[-1] == 1 else H

    def costs(self, X: Array, y: Array, theta: Array) -> Array:
        """Return each example's cost, without the penalty."""
        cost = self._cost(X, y)
        return cost.losses(cost.forward(theta), theta)

    def run(
        self, X: Array, y: Array, order: Indices, batch_size: int, path: Array = _NO_PATH
    ) -> Array:
        """Learn from the rows `order` of checked data; return each one's cost before its update.

        Each update's θ becomes a row of `path`, if that is given.
        """
        updates = -(-order.size // batch_size)
        alphas = np.full(updates, self.rate(self.updates + np.arange(updates)))
        costs = np.empty(order.size)
        if self.model == "network" or self.updates + updates < LARGE or not CAN_COMPILE:
            with np.errstate(over="ignore", invalid="ignore"):
                done = self._descend(X, y, order, batch_size, alphas, costs, path)
        else:
            from ngml.compiled.sgd import regress

            rule = self.model == "logistic", batch_size, alphas, self.shrink
            done = regress(np.ascontiguousarray(X), y, order, self.theta, *rule, costs, path)
        self.updates += -(-done // batch_size)
        if done < order.size or not checks.is_finite(self.theta):
            checks.as_matrix("X", X)  # NaN in X has the same effect; only now is it worth a pass
            raise self.diverged("the cost overflowed")
        return costs

    def diverged(self, sign: str) -> DivergenceError:
        """Return the error for a descent that showed this `sign` of divergence."""
        alpha = f"{self.alpha:g}" if isinstance(self.alpha, float) else self.alpha
        return DivergenceError(
            f"the descent diverged with alpha = {alpha}: {sign} by update {self.updates:,}. "
            "Try a smaller alpha, or normalise the features."
        )

    def _cost(self, X: Array, y: Array) -> NetworkCost | RegressionCost:
        """Return the course's cost of these examples, with their share of the penalty."""
        lambda_ = self.shrink * len(X)
        if self.model == "network":
            Y = y[:, None] if self.layers[-1] == 1 else one_hot(y, self.layers[-1])
            return NetworkCost(self.layers, X, Y, lambda_)
        loss = linear_loss if self.model == "linear" else logistic_loss
        return RegressionCost(loss, X, y, lambda_)

    def _descend(
        self,
        X: Array,
        y: Array,
        order: Indices,
        batch_size: int,
        alphas: Array,
        costs: Array,
        path: Array,
    ) -> int:
        theta = self.theta
        for update, alpha in enumerate(alphas):
            batch = slice(update * batch_size, (update + 1) * batch_size)
            cost = self._cost(X[order[batch]], y[order[batch]])
            point = Point(cost, theta)
            if not np.isfinite(point.f):
                return batch.start
            costs[batch] = cost.losses(point.z, theta)
            theta -= alpha * point.gradient()
            if path.size:
                path[update] = theta
        return order.size


def as_layers(model: str, layers: Sequence[int] | None, columns: int) -> Sequence[int]:
    """Return a network's `layers` if they fit X's `columns`, or those of a regression."""
    if model != "network":
        if layers is not None and model in MODELS:
            raise mismatch("layers", "None", layers, "as only a network has layers")
        return columns, 1
    if layers is None or np.ndim(layers) != 1 or len(layers) < 2 or layers[0] != columns:
        expected = f"each layer's units, such as ({columns}, 25, 10)"
        raise mismatch("layers", expected, layers, "starting with the columns of X (no ones)")
    return layers
