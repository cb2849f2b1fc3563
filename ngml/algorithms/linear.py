"""Linear regression (ex1, ex5). X has its column of ones, and may be SciPy sparse."""

import math
import warnings

import numpy as np
from numpy.typing import ArrayLike

from ngml.algorithms.checks import (
    PER_COLUMN,
    Array,
    Matrix,
    as_count,
    as_data,
    as_number,
    as_vector,
)
from ngml.algorithms.conjugate_gradients import descend
from ngml.algorithms.cost import RegressionCost
from ngml.compiled.jit import compiled

TRAINING_SEARCHES = 200


class DivergenceWarning(RuntimeWarning):
    """Gradient descent ended with a higher cost than it began with."""


def warmUpExercise() -> Array:
    """Return the 5×5 identity matrix (ex1)."""
    return np.eye(5)


def squared_error(z: Array, y: Array, weight: float) -> tuple[float, Array]:
    """Return `weight` times ½‖z − y‖², and its derivative by z."""
    error = z - y
    derivative = error * weight
    return (derivative * error).sum() / 2, derivative


# For fmincg's many small calls. ex1 has the plain form, so that it starts without numba.
_squared_error = compiled(reorder=True)(squared_error)


def computeCost(X: Matrix, y: ArrayLike, theta: ArrayLike) -> float:
    """Return J = ‖Xθ − y‖² / 2m (ex1).

    X is (m, n+1), ones first; y is (m,); theta is (n+1,).
    """
    X, y = as_data(X, y, sparse=True)
    theta = as_vector("theta", theta, X.shape[1], PER_COLUMN)
    return float(squared_error(X.dot(theta), y, 1 / y.size)[0])


def gradientDescent(
    X: Matrix, y: ArrayLike, theta: ArrayLike, alpha: float, num_iters: int
) -> tuple[Array, Array]:
    """Take `num_iters` steps θ ← θ − α Xᵀ(Xθ − y)/m; return theta and J_history (ex1).

    X is (m, n+1), ones first; y is (m,); theta is (n+1,). J_history, (num_iters,), has the cost
    after each step. If the cost ends above its start, a `DivergenceWarning` names alpha.
    """
    X, y = as_data(X, y, sparse=True)
    theta = as_vector("theta", theta, X.shape[1], PER_COLUMN).copy()
    alpha = as_number("alpha", alpha, least=0)
    J_history = np.empty(as_count("num_iters", num_iters, least=0))
    with np.errstate(over="ignore", invalid="ignore"):  # divergence has a warning of its own
        J, by_z = squared_error(X.dot(theta), y, 1 / y.size)
        start = J
        for step in range(J_history.size):
            theta -= alpha * (by_z @ X)
            J, by_z = squared_error(X.dot(theta), y, 1 / y.size)
            J_history[step] = J
    warn_if_diverged(alpha, start, J, 1e-12 * y.dot(y))
    return theta, J_history


def warn_if_diverged(alpha: float, start: float, J: float, noise: float) -> None:
    """Warn the caller of a gradient descent whose cost went up, from `start` to J."""
    # From a start at the optimum the cost can rise by rounding, which is no divergence.
    if start + 1e-12 * (start + noise) < J or math.isnan(J):
        message = (
            f"gradient descent diverged with alpha = {alpha:g}: the cost went from {start:.6g} "
            f"to {J:.6g}. Try a smaller alpha, or normalise the features."
        )
        warnings.warn(message, DivergenceWarning, stacklevel=3)


def linearRegCostFunction(
    X: Matrix, y: ArrayLike, theta: ArrayLike, lambda_: float
) -> tuple[float, Array]:
    """Return J = (‖Xθ − y‖² + λ‖θ[1:]‖²) / 2m and its gradient (ex5).

    X is (m, n+1), ones first; y is (m,); theta and the gradient are (n+1,).
    """
    cost = linear_cost(X, y, lambda_)
    return cost(as_vector("theta", theta, cost.size, PER_COLUMN))


def trainLinearReg(X: Matrix, y: ArrayLike, lambda_: float) -> Array:
    """Return theta after 200 iterations of `fmincg` on `linearRegCostFunction`, from zeros (ex5).

    X is (m, n+1), ones first; y is (m,); theta is (n+1,).
    """
    cost = linear_cost(X, y, lambda_)
    return descend(cost, np.zeros(cost.size), TRAINING_SEARCHES).x


def linear_cost(X: Matrix, y: ArrayLike, lambda_: float) -> RegressionCost:
    """Return `linearRegCostFunction` as a function of theta alone."""
    X, y = as_data(X, y, sparse=True)
    return RegressionCost(_squared_error, X, y, as_number("lambda_", lambda_, least=0))


# Vectorised code is the same for one feature and for many.
computeCostMulti = computeCost
gradientDescentMulti = gradientDescent
