"""Logistic regression, for two classes (ex2) and one-vs-all (ex3). X may be SciPy sparse."""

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
)
from ngml.algorithms.conjugate_gradients import descend_together
from ngml.algorithms.cost import RegressionCost
from ngml.algorithms.features import with_ones
from ngml.algorithms.sigmoid import cross_entropy

ONE_VS_ALL_SEARCHES = 50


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
    cost = logistic_cost(X, y, lambda_)
    return cost(as_vector("theta", theta, cost.size, PER_COLUMN))


lrCostFunction = costFunctionReg


def logistic_cost(X: Matrix, y: ArrayLike, lambda_: float) -> RegressionCost:
    """Return `costFunctionReg` as a function of theta alone."""
    X, y = as_data(X, y, sparse=True)
    lambda_ = as_number("lambda_", lambda_, least=0)
    return RegressionCost(cross_entropy, X, as_binary("y", y), lambda_)


def predict(theta: ArrayLike, X: Matrix) -> Indices:
    """Return p (m,): 1 where g(Xθ) ≥ 0.5, else 0 (ex2).

    X is (m, n+1), ones first; theta is (n+1,).
    """
    theta = as_vector("theta", theta)
    X = as_matrix("X", X, columns=theta.size, why="one column per entry of theta", sparse=True)
    return (X.dot(theta) >= 0.0).astype(np.int64)


def oneVsAll(X: Matrix, y: ArrayLike, num_labels: int, lambda_: float) -> Array:
    """Return all_theta (num_labels, n+1): one logistic classifier for each label (ex3).

    Row c − 1 is 50 iterations of `fmincg` on `lrCostFunction` for y == c, from zeros.
    X is (m, n), without ones; y is (m,), with labels from 1 to num_labels.
    """
    X, y = as_data(X, y, sparse=True)
    labels = range(1, as_count("num_labels", num_labels) + 1)
    y, lambda_ = as_labels("y", y, len(labels)), as_number("lambda_", lambda_, least=0)
    X = with_ones(X)
    costs = [RegressionCost(cross_entropy, X, (y == c).astype(float), lambda_) for c in labels]
    descents = descend_together(costs, np.zeros(X.shape[1]), ONE_VS_ALL_SEARCHES)
    return np.array([descent.x for descent in descents])


def predictOneVsAll(all_theta: ArrayLike, X: Matrix) -> Indices:
    """Return p (m,): the label, from 1, whose classifier gives the highest score (ex3).

    all_theta is (num_labels, n+1); X is (m, n), without ones. Of equal scores the first wins.
    """
    weights = as_matrix("all_theta", all_theta).T
    why = "one column fewer than all_theta (no ones)"
    X = as_matrix("X", X, columns=len(weights) - 1, why=why, sparse=True)
    # g keeps the order of the scores, but would round all large ones to 1.
    return (X @ weights[1:] + weights[0]).argmax(axis=1) + 1
