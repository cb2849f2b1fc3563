"""Neural networks of logistic units (ex3, ex4).

A layer's matrix Theta is (units, inputs+1), bias first, and unrolls by columns. So the same
numbers, read by rows, are its transpose W: the bias in W[0], and a layer is A @ W[1:] + W[0].
"""

from collections.abc import Callable, Sequence
from functools import reduce
from itertools import pairwise
from operator import iadd
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ngml.algorithms.checks import (
    Array,
    Indices,
    Matrix,
    as_count,
    as_labels,
    as_matrix,
    as_number,
    as_vector,
)
from ngml.algorithms.cost import Cost
from ngml.algorithms.numerical_gradient import gradient_error
from ngml.algorithms.randomness import Seed, rand
from ngml.algorithms.sigmoid import activate, cross_entropy
from ngml.algorithms.thin_products import dot
from ngml.algorithms.unrolling import unroll
from ngml.compiled.jit import compiled
from ngml.system.threads import in_parallel, slices

INITIAL_RANGE = 0.12
_BLOCK = 80_000  # activations in one thread's piece of the work


def nnCostFunction(
    nn_params: ArrayLike,
    input_layer_size: int,
    hidden_layer_size: int,
    num_labels: int,
    X: Matrix,
    y: ArrayLike,
    lambda_: float,
) -> tuple[float, Array]:
    """Return the cost J of a network with one hidden layer, and its gradient (ex4).

    With h = g([1, g([1, x] Theta1ᵀ)] Theta2ᵀ) and each label as a row Y of zeros with one 1,
    J = Σ (−Y log h − (1−Y) log(1−h)) / m + λ/2m · (the sum of the squared non-bias weights).

    nn_params and the gradient are Theta1 (hidden, input+1), then Theta2 (num_labels, hidden+1),
    each unrolled by columns: `ravel(order="F")`. X is (m, input), without ones; y is (m,), with
    labels from 1 to num_labels.
    """
    cost = network_cost(input_layer_size, hidden_layer_size, num_labels, X, y, lambda_)
    return cost(as_vector("nn_params", nn_params, cost.size, "Theta1 and Theta2 unrolled"))


def network_cost(
    input_layer_size: int,
    hidden_layer_size: int,
    num_labels: int,
    X: Matrix,
    y: ArrayLike,
    lambda_: float,
) -> "NetworkCost":
    """Return `nnCostFunction` as a function of nn_params alone."""
    n = as_count("input_layer_size", input_layer_size)
    hidden = as_count("hidden_layer_size", hidden_layer_size)
    return labelled_cost((n, hidden, as_count("num_labels", num_labels)), X, y, lambda_)


def labelled_cost(sizes: Sequence[int], X: Matrix, y: ArrayLike, lambda_: float) -> "NetworkCost":
    """Return the cost of a network of any depth, for labels y from 1 to sizes[-1]."""
    sizes = [as_count("sizes", size) for size in sizes]
    X = as_matrix("X", X, columns=sizes[0], why="one column per input (no ones)", sparse=True)
    Y = as_labels("y", y, sizes[-1], X.shape[0])[:, None] == np.arange(1, sizes[-1] + 1)
    return NetworkCost(sizes, X, Y.astype(float), as_number("lambda_", lambda_, least=0))


def count_weights(sizes: Sequence[int]) -> int:
    """Return the length of a network's unrolled parameters, biases included."""
    return sum((inputs + 1) * units for inputs, units in pairwise(sizes))


def layers_of(params: Array, sizes: Sequence[int]) -> list[Array]:
    """Return each layer's W, as a view of `params`."""
    layers, start = [], 0
    for inputs, units in pairwise(sizes):
        end = start + (inputs + 1) * units
        layers.append(params[start:end].reshape(inputs + 1, units))
        start = end
    return layers


def output_scores(params: Array, sizes: Sequence[int], X: Matrix) -> Array:
    """Return the last layer's scores (m, sizes[-1]), before its sigmoid."""
    first, *later = layers_of(params, sizes)
    return feed_forward(_layer(X, first), later)[0]


class NetworkCost(Cost):
    """The cost of a network whose layers have `sizes` units, for targets Y (m, sizes[-1])."""

    def __init__(self, sizes: Sequence[int], X: Matrix, Y: Array, lambda_: float) -> None:
        self.X, self.Y, self.lambda_ = X, Y, lambda_
        self.sizes, self.size = sizes, count_weights(sizes)
        # An even number of blocks, so that two cores finish together.
        pairs = min(16, round(len(Y) * sum(sizes[1:]) / max(_BLOCK, self.size / 2) / 2))
        self._blocks = [(rows, X[rows]) for rows in slices(len(Y), len(Y) // max(1, 2 * pairs) + 1)]

    def layers(self, params: Array) -> list[Array]:
        """Return each layer's W, as a view of `params`."""
        return layers_of(params, self.sizes)

    def forward(self, theta: Array) -> Array:
        W, Z = self.layers(theta)[0], np.empty((len(self.Y), self.sizes[1]), theta.dtype)

        def score(rows: slice, X: Matrix) -> None:
            Z[rows] = _layer(X, W)

        self._over_blocks(score)
        return Z.ravel()

    def finish(self, z: Array, theta: Array) -> tuple[float, Array, Array]:
        m, weights = len(self.Y), self.layers(theta)
        first, by_z = z.reshape(m, -1), np.empty((m, self.sizes[1]), z.dtype)

        def backpropagate(rows: slice, _: Matrix) -> tuple[float, Array]:
            Z, activations = feed_forward(first[rows], weights[1:])
            J, delta = cross_entropy(Z.ravel(), self.Y[rows].ravel(), 1 / m)
            delta, gradient = delta.reshape(Z.shape), np.zeros_like(theta)
            later = zip(activations, weights[1:], self.layers(gradient)[1:], strict=True)
            for A, W, G in reversed(list(later)):
                _add_gradient(G, A, delta)
                delta = _through_sigmoid(delta @ W[1:].T, A)
            by_z[rows] = delta
            return J, gradient

        costs, gradients = zip(*self._over_blocks(backpropagate), strict=True)
        penalty = theta * (self.lambda_ / m)
        for W in self.layers(penalty):
            W[0] = 0.0  # biases have no penalty
        return sum(costs) + dot(penalty, theta) / 2, by_z.ravel(), sum(gradients, penalty)

    def backward(self, by_z: Array) -> Array:
        delta = by_z.reshape(len(self.Y), -1)

        def first_layer(rows: slice, X: Matrix) -> Array:
            gradient = np.zeros(self.size, by_z.dtype)
            _add_gradient(self.layers(gradient)[0], X, delta[rows])
            return gradient

        return reduce(iadd, self._over_blocks(first_layer))

    def _over_blocks(self, work: Callable[[slice, Matrix], Any]) -> list[Any]:
        """Share the examples among the cores."""
        return in_parallel(lambda block: work(*block), self._blocks, blas=True)


def _layer(A: Matrix, W: Array) -> Array:
    return _add_bias(A @ W[1:], W[0])


def _add_gradient(G: Array, A: Matrix, delta: Array) -> None:
    """Add [1, A]ᵀ·delta to G."""
    _add_column_sums(G[0], delta)
    G[1:] += A.T @ delta


# NumPy is slow along short rows, and would make a new array for each operation.
@compiled()
def _add_bias(Z: Array, bias: Array) -> Array:
    for i in range(len(Z)):
        for j in range(bias.size):
            Z[i, j] += bias[j]
    return Z


@compiled()
def _add_column_sums(total: Array, delta: Array) -> None:
    for i in range(len(delta)):
        for j in range(total.size):
            total[j] += delta[i, j]


@compiled()
def _through_sigmoid(delta: Array, A: Array) -> Array:
    """Return delta · g′(z), where A = g(z)."""
    flat, a = delta.reshape(-1), A.ravel()
    for i in range(flat.size):
        flat[i] *= a[i] * (1 - a[i])
    return delta


def feed_forward(Z: Array, later_layers: Sequence[Array]) -> tuple[Array, list[Array]]:
    """From the first layer's scores, return the last layer's and the activations in between."""
    activations = []
    for W in later_layers:
        activations.append(activate(Z))
        Z = _layer(activations[-1], W)
    return Z, activations


def predict(Theta1: ArrayLike, Theta2: ArrayLike, X: Matrix) -> Indices:
    """Return p (m,): the label, from 1, of the most active output unit (ex3, ex4).

    Theta1 is (hidden, n+1) and Theta2 (num_labels, hidden+1), biases first; X is (m, n), without
    ones. Of equal outputs the first wins.
    """
    W1 = as_matrix("Theta1", Theta1).T
    why = "a bias and one column per row of Theta1"
    W2 = as_matrix("Theta2", Theta2, columns=W1.shape[1] + 1, why=why).T
    why = "one column fewer than Theta1 (no ones)"
    X = as_matrix("X", X, columns=len(W1) - 1, why=why, sparse=True)
    # The last g keeps the order of the scores, but would round all large ones to 1.
    return feed_forward(_layer(X, W1), [W2])[0].argmax(axis=1) + 1


def randInitializeWeights(L_in: int, L_out: int, rng: Seed = None) -> Array:
    """Return W (L_out, L_in+1), uniform on ±0.12, so that no two units start alike (ex4).

    `rng` is a seed or a NumPy generator; a seed s gives what Octave does after rand("state", s).
    """
    uniform = rand(as_count("L_out", L_out), as_count("L_in", L_in) + 1, rng)
    return uniform * (2 * INITIAL_RANGE) - INITIAL_RANGE


def debugInitializeWeights(fan_out: int, fan_in: int) -> Array:
    """Return W (fan_out, fan_in+1), filled by columns with sin(1)/10, sin(2)/10, … (ex4)."""
    rows, columns = as_count("fan_out", fan_out), as_count("fan_in", fan_in, least=0) + 1
    return (np.sin(np.arange(1.0, rows * columns + 1)) / 10).reshape(columns, rows).T


def checkNNGradients(lambda_: float = 0) -> float:
    """Return ‖numeric − analytic‖ / ‖numeric + analytic‖ for a small 3-5-3 network (ex4).

    A right backpropagation gives less than 1e-9.
    """
    params, problem = checking_problem()
    return gradient_error(network_cost(*problem, lambda_), params)


def checking_problem() -> tuple[Array, tuple[int, int, int, Array, Indices]]:
    """Return a small network's nn_params, and the further arguments of its cost up to y."""
    params = unroll(debugInitializeWeights(5, 3), debugInitializeWeights(3, 5))
    return params, (3, 5, 3, debugInitializeWeights(5, 2), np.array([2, 3, 1, 2, 3]))
