"""Networks of any depth. `sizes` lists the units of each layer, inputs first and labels last."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from ngml.algorithms.checks import Array, Indices, Matrix, as_count, as_matrix, as_vector
from ngml.algorithms.network import count_weights, labelled_cost, output_scores
from ngml.algorithms.randomness import Seed, as_stream
from ngml.lectures.optimisers import quasi_newton


def deep_cost(
    params: ArrayLike, sizes: Sequence[int], X: Matrix, y: ArrayLike, lambda_: float
) -> tuple[float, Array]:
    """Return J and its gradient. With three sizes, this is `nnCostFunction`."""
    cost = labelled_cost(sizes, X, y, lambda_)
    return cost(as_vector("params", params, cost.size, "each layer's Theta unrolled"))


def initial_weights(sizes: Sequence[int], rng: Seed = None) -> Array:
    """Return unrolled weights, uniform on ±√(6 / (inputs + units)) in each layer."""
    stream = as_stream(rng)
    layers = [stream.uniform(-1, 1, (a + 1) * b) * (6 / (a + b)) ** 0.5 for a, b in pairwise(sizes)]
    return np.concatenate(layers)


def train_network(
    sizes: Sequence[int],
    X: Matrix,
    y: ArrayLike,
    lambda_: float,
    iterations: int = 200,
    rng: Seed = None,
) -> Array:
    """Return the unrolled weights that L-BFGS reaches from a random start. Labels start at 1."""
    cost = labelled_cost(sizes, X, y, lambda_)
    return quasi_newton(cost, initial_weights(sizes, rng), as_count("iterations", iterations))


def predict_network(params: ArrayLike, sizes: Sequence[int], X: Matrix) -> Indices:
    """Return the label, from 1, of the most active output unit for each example."""
    X = as_matrix("X", X, columns=sizes[0], why="sizes[0] columns", sparse=True)
    params = as_vector("params", params, count_weights(sizes))
    return output_scores(params, sizes, X).argmax(axis=1) + 1
