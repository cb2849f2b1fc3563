"""Logistic regression, for two classes (ex2) and one-vs-all (ex3). X may be SciPy sparse."""

from inspect import unwrap
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ngml.algorithms.checks import (
    PER_COLUMN,
    Array,
    Indices,
    Matrix,
    as_binary,
    as_count,
    as_data,
    as_labels,
    as_matrix,
    as_number,
    as_vector,
    checks_z,
)
from ngml.algorithms.cost import RegressionCost, penalised, stands_for
from ngml.algorithms.features import with_ones
from ngml.algorithms.fmincg import fmincg
from ngml.system.lockstep import in_step


@checks_z
def sigmoid(z: Any) -> Any:
    """Return g(z) = 1 / (1 + exp(−z)) for each entry of z (ex2, ex3, ex4).

    The result has the shape of z; a number gives a number.
    """
    with np.errstate(over="ignore"):  # far below 0, exp(−z) is Inf and g is rightly 0
        return 1 / (1 + np.exp(-z))


g = unwrap(sigmoid)
"""`sigmoid` without its check, for our own scores."""


def cross_entropy(z: Array, y: Array) -> Array:
    """Return −y log g(z) − (1−y) log(1 − g(z)), exact even where g rounds to 0 or 1."""
    # −log(1 − g(z)) is log(1 + eᶻ), and −log g(z) is that less z: so this is log(1 + eᶻ) − yz.
    # Taking max(z, 0) out of the logarithm keeps the exponential from overflowing.
    return np.maximum(z, 0) - y * z + np.log1p(np.exp(-np.abs(z)))


def costFunction(theta: ArrayLike, X: Matrix, y: ArrayLike) -> tuple[float, Array]:
    """Return the mean cross-entropy J and its gradient Xᵀ(h − y)/m, where h = g(Xθ) (ex2).

    J = Σ (−y log h − (1−y) log(1−h)) / m, exact even where h rounds to 0 or 1.
    X is (m, n+1), ones first; y is (m,), of 0 and 1; theta and the gradient are (n+1,).
    """
    return costFunctionReg(theta, X, y, 0.0)


def costFunctionReg(
    theta: ArrayLike, X: Matrix, y: ArrayLike, lambda_: float
) -> tuple[float, Array]:
    """Return J = mean cross-entropy of g(Xθ) + λ‖θ[1:]‖²/2m, and its gradient (ex2, ex3).

    X is (m, n+1), ones first; y is (m,), of 0 and 1; theta and the gradient are (n+1,).
    """
    X, y = as_data(X, y, sparse=True)
    m, theta = y.size, as_vector("theta", theta, X.shape[1], PER_COLUMN)
    y, lambda_ = as_binary("y", y), as_number("lambda_", lambda_, least=0)

    z = X @ theta
    h = g(z)
    w = penalised(theta)
    J = (cross_entropy(z, y).sum() + lambda_ * (w @ w) / 2) / m
    grad = (X.T @ (h - y) + lambda_ * w) / m
    return float(J), grad


lrCostFunction = costFunctionReg


def predict(theta: ArrayLike, X: Matrix) -> Indices:
    """Return p (m,): 1 where g(Xθ) ≥ 0.5, that is, where Xθ ≥ 0; else 0 (ex2).

    X is (m, n+1), ones first; theta is (n+1,).
    """
    theta = as_vector("theta", theta)
    X = as_matrix("X", X, columns=theta.size, why="one column per entry of theta", sparse=True)

    return (X @ theta >= 0).astype(np.int64)


def oneVsAll(X: Matrix, y: ArrayLike, num_labels: int, lambda_: float) -> Array:
    """Return all_theta (num_labels, n+1): one logistic classifier for each label (ex3).

    Row c − 1 is 50 iterations of `fmincg` on `lrCostFunction` for y == c, from zeros.
    X is (m, n), without ones; y is (m,), with labels from 1 to num_labels.
    """
    X, y = as_data(X, y, sparse=True)
    labels = range(1, as_count("num_labels", num_labels) + 1)
    y, lambda_ = as_labels("y", y, len(labels)), as_number("lambda_", lambda_, least=0)

    def train(X: Matrix, c: int) -> Array:
        # `lrCostFunction` of label c against the rest, as a function of theta alone.
        cost = RegressionCost(logistic_loss, X, (y == c).astype(float), lambda_)
        return fmincg(cost, np.zeros(X.shape[1]), {"MaxIter": 50})[0]

    # The same as [train(X, c) for c in labels], with each pass over X serving many labels.
    return np.array(in_step(train, with_ones(X), labels))


def predictOneVsAll(all_theta: ArrayLike, X: Matrix) -> Indices:
    """Return p (m,): the label, from 1, whose classifier gives the highest score (ex3).

    all_theta is (num_labels, n+1); X is (m, n), without ones. Of equal scores the first wins.
    """
    Theta = as_matrix("all_theta", all_theta)
    why = "one column fewer than all_theta (no ones)"
    X = as_matrix("X", X, columns=Theta.shape[1] - 1, why=why, sparse=True)

    z = Theta[:, 0] + X @ Theta[:, 1:].T
    return z.argmax(axis=1) + 1  # g would keep the order, but round large scores into false ties


@stands_for(costFunction, "theta")
@stands_for(costFunctionReg, "theta")
def logistic_cost(X: Matrix, y: ArrayLike, lambda_: float = 0) -> RegressionCost:
    """Return `costFunctionReg` as a function of theta alone."""
    X, y = as_data(X, y, sparse=True)
    lambda_ = as_number("lambda_", lambda_, least=0)
    return RegressionCost(logistic_loss, X, as_binary("y", y), lambda_)


def logistic_loss(z: Array, y: Array) -> tuple[Array, Array]:
    """Return each score's cross-entropy, and its derivative by z."""
    return cross_entropy(z, y), g(z) - y
