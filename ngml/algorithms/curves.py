"""Learning and validation curves for linear regression (ex5)."""

import numpy as np
from numpy.typing import ArrayLike

from ngml.algorithms.checks import Array, Matrix, as_split
from ngml.algorithms.linear import computeCost, trainLinearReg

LAMBDAS = (0, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10)


def learningCurve(
    X: Matrix, y: ArrayLike, Xval: Matrix, yval: ArrayLike, lambda_: float
) -> tuple[Array, Array]:
    """Return error_train and error_val, both (m,), as the training set grows (ex5).

    Entry i − 1 is for `trainLinearReg` on the first i examples: its unregularised cost on those
    examples, and on the whole validation set. X is (m, n+1) and Xval (k, n+1), ones first; y is
    (m,) and yval (k,).
    """
    X, y, Xval, yval = as_split(X, y, Xval, yval)
    error_train, error_val = np.empty(y.size), np.empty(y.size)
    for i in range(1, y.size + 1):
        theta = trainLinearReg(X[:i], y[:i], lambda_)
        error_train[i - 1] = computeCost(X[:i], y[:i], theta)
        error_val[i - 1] = computeCost(Xval, yval, theta)
    return error_train, error_val


def validationCurve(
    X: Matrix, y: ArrayLike, Xval: Matrix, yval: ArrayLike
) -> tuple[Array, Array, Array]:
    """Return lambda_vec, error_train and error_val, each (10,) (ex5).

    For λ = 0, 0.001, 0.003, …, 3, 10, the errors are the unregularised costs of what
    `trainLinearReg` learns. X is (m, n+1) and Xval (k, n+1), ones first; y is (m,) and yval (k,).
    """
    X, y, Xval, yval = as_split(X, y, Xval, yval)
    thetas = [trainLinearReg(X, y, lambda_) for lambda_ in LAMBDAS]
    error_train = np.array([computeCost(X, y, theta) for theta in thetas])
    error_val = np.array([computeCost(Xval, yval, theta) for theta in thetas])
    return np.array(LAMBDAS), error_train, error_val
