"""The course's costs as sums over partitions, for `fmincg` or batch descent on the driver."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple
from uuid import uuid4

import numpy as np

from ngml.algorithms import linear, logistic, network
from ngml.algorithms.checks import Array, as_number, as_vector, is_finite
from ngml.algorithms.cost import Cost
from ngml.errors import InputError
from ngml.scale.cluster.partitions import Partitions
from ngml.scale.cluster.worker import Partition
from ngml.system.threads import slices

_BLOCK = 1 << 18  # numbers of X that stay in the cache between Xθ and the gradient


class _Recipe(NamedTuple):
    name: str
    build: Callable[..., Cost]
    lambda_: float
    m: int

    def on(self, part: Partition) -> list[tuple[float, Any]]:
        """Return each block's share of all the rows, and its cost."""
        return part.keep(self.name, lambda: list(self._blocks(part.X, part.y)))

    def _blocks(self, X: Array, y: Array) -> Iterator[tuple[float, Cost]]:
        try:
            for rows in slices(len(X), max(512, _BLOCK // X.shape[1])):
                share = len(y[rows]) / self.m
                yield share, self.build(X[rows], y[rows], share * self.lambda_)
        except InputError:
            self.build(X, y, 0.0)  # the same error, with its place in the partition
            raise


class SummedCost(Cost):
    """The cost `build(X, y, lambda_)` of all the examples. Each evaluation is one round.

    A block with the share w of the rows adds w times its own cost for the penalty wλ.
    The shares add up to 1, so the sum has the mean loss and the penalty exactly once.
    """

    def __init__(self, build: Callable[..., Cost], data: Partitions, lambda_: float) -> None:
        data.require_y()
        lambda_ = as_number("lambda_", lambda_, least=0)
        self.data, self._recipe = data, _Recipe(uuid4().hex, build, lambda_, data.shape[0])
        self.size = data.map(_size, self._recipe)[0]

    def finish(self, z: Array, theta: Array) -> tuple[float, Array, Array]:
        if not is_finite(theta):
            return np.inf, z, np.full_like(theta, np.nan)
        costs, gradients = zip(*self.data.map(_share, self._recipe, theta), strict=True)
        return sum(costs), z, np.sum(gradients, axis=0)

    def __call__(self, theta: Array) -> tuple[float, Array]:
        return super().__call__(as_vector("theta", theta, self.size))


def linear_cost(data: Partitions, lambda_: float = 0.0) -> SummedCost:
    """Return `linearRegCostFunction` as a function of theta alone. X has its column of ones."""
    return SummedCost(linear.linear_cost, data, lambda_)


def logistic_cost(data: Partitions, lambda_: float = 0.0) -> SummedCost:
    """Return `costFunctionReg` as a function of theta alone. X has its column of ones."""
    return SummedCost(logistic.logistic_cost, data, lambda_)


def network_cost(
    data: Partitions, hidden_layer_size: int, num_labels: int, lambda_: float = 0.0
) -> SummedCost:
    """Return `nnCostFunction` as a function of nn_params alone. X has no ones; y counts from 1."""
    build = partial(network.network_cost, data.shape[1], hidden_layer_size, num_labels)
    return SummedCost(build, data, lambda_)


def _size(part: Partition, recipe: _Recipe) -> int:
    return recipe.on(part)[0][1].size


def _share(part: Partition, recipe: _Recipe, theta: Array) -> tuple[float, Array]:
    theta = np.array(theta)  # as it came, it may be read-only
    J, gradient = 0.0, np.zeros(theta.size)
    for share, cost in recipe.on(part):
        own, by_theta = cost(theta)
        J += share * own
        gradient += share * by_theta
    return J, gradient
