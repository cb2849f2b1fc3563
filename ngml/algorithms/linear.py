"""Linear regression (ex1, ex5). X has its column of ones, and may be SciPy sparse."""

import warnings
from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from ngml.algorithms.checks import (
    PER_COLUMN,
    Array,
    Matrix,
    as_count,
    as_data,
    as_dense,
    as_number,
    as_vector,
)
from ngml.algorithms.cost import RegressionCost, penalised, stands_for
from ngml.algorithms.fmincg import fmincg
from ngml.system.threads import slices

TRAINING_SEARCHES = 200
_EPS = float(np.finfo(float).eps)


class DivergenceWarning(RuntimeWarning):
    """Gradient descent ended with a higher cost than it began with."""


def warmUpExercise() -> Array:
    """Return the 5×5 identity matrix (ex1)."""
    return np.eye(5)


def computeCost(X: Matrix, y: ArrayLike, theta: ArrayLike) -> float:
    """Return J = ‖Xθ − y‖² / 2m (ex1).

    X is (m, n+1), ones first; y is (m,); theta is (n+1,).
    """
    X, y = as_data(X, y, sparse=True)
    m, theta = y.size, as_vector("theta", theta, X.shape[1], PER_COLUMN)

    err = X @ theta - y
    return float(err @ err / (2 * m))


def gradientDescent(
    X: Matrix, y: ArrayLike, theta: ArrayLike, alpha: float, num_iters: int
) -> tuple[Array, Array]:
    """Take `num_iters` steps θ ← θ − α Xᵀ(Xθ − y)/m; return theta and J_history (ex1).

    X is (m, n+1), ones first; y is (m,); theta is (n+1,). J_history, (num_iters,), has the cost
    after each step. If the cost ends above its start, a `DivergenceWarning` names alpha.
    """
    X, y = as_data(X, y, sparse=True)
    m, theta = y.size, as_vector("theta", theta, X.shape[1], PER_COLUMN)

    def cost(theta: Array) -> tuple[float, Array]:
        err = X @ theta - y
        return err @ err / (2 * m), X.T @ err / m

    return descend(cost, theta, alpha, num_iters, scale=float(y @ y))


def descend(
    cost: Callable[[Array], tuple[float, Array]],
    theta: Array,
    alpha: float,
    num_iters: int,
    scale: float,
) -> tuple[Array, Array]:
    """Step down any cost's gradient. `scale` only tells divergence from rounding errors."""
    alpha, theta = as_number("alpha", alpha, least=0), theta.copy()
    J_history = np.empty(as_count("num_iters", num_iters, least=0))
    with np.errstate(over="ignore", invalid="ignore"):  # divergence has a warning of its own
        J, grad = cost(theta)
        J_start = J
        for step in range(J_history.size):
            theta -= alpha * grad
            J, grad = cost(theta)
            J_history[step] = J

    # From a start at the optimum the cost can rise by rounding, which is no divergence.
    if not J_start + 1e-12 * abs(J_start) + 1e-24 * scale >= J:
        message = (
            f"gradient descent diverged with alpha = {alpha:g}: the cost went from {J_start:.6g} "
            f"to {J:.6g}. Try a smaller alpha, or normalise the features."
        )
        warnings.warn(message, DivergenceWarning, stacklevel=3)
    return theta, J_history


# Vectorised code is the same for one feature and for many.
computeCostMulti = computeCost
gradientDescentMulti = gradientDescent


def normalEqn(X: Matrix, y: ArrayLike) -> Array:
    """Return the theta that minimises ‖Xθ − y‖, which solves XᵀXθ = Xᵀy (ex1).

    X is (m, n+1), ones first, and may be SciPy sparse; y is (m,); theta is (n+1,). If many
    thetas fit equally well, it is the shortest. Unlike `pinv(X'*X)`, this keeps a feature whose
    scale is far below the others'.
    """
    X, y = as_data(X, y, sparse=True)

    # With X = QR, the equation becomes Rθ = Qᵀy. Forming XᵀX would lose half of the digits.
    R, Qty = triangle(X, y)
    return shortest_solution(R, Qty, y.size)


def triangle(X: Matrix, y: Array) -> tuple[Array, Array]:
    """Return R and Qᵀy, where X = QR: the same problem in about one row for each column."""
    m, n = X.shape
    R: Matrix = np.empty((0, n + 1))
    for rows in slices(m, max(4096, 4 * n)):  # blocks keep a sparse X sparse
        block = np.column_stack([as_dense(X[rows]), y[rows]])
        R = np.linalg.qr(np.vstack([R, block]), mode="r")
    return R[:, :n], R[:, n]


def shortest_solution(R: Array, b: Array, m: int) -> Array:
    """Return the shortest θ that minimises ‖Rθ − b‖, where R sums up m examples."""
    n = R.shape[1]
    scale = np.abs(R).max(axis=0)  # the rank is judged on columns of equal size
    scale[scale == 0] = 1.0
    U, s, Vt = np.linalg.svd(R / scale)
    noise = max(m, n) * _EPS
    rank = np.count_nonzero(s > noise * s[0])
    theta = (b @ U[:, :rank] / s[:rank]) @ Vt[:rank] / scale
    if rank == n:
        return theta

    # Remove what the data leave free. Rounding must not tie in a column that is independent.
    tied = np.abs(Vt[rank:]).max(axis=0) > 16 * noise
    free = (Vt[rank:, tied] / scale[tied]).T
    free /= np.abs(free).max(axis=0)
    theta[tied] -= free @ np.linalg.lstsq(free, theta[tied], rcond=_EPS)[0]
    return theta


def linearRegCostFunction(
    X: Matrix, y: ArrayLike, theta: ArrayLike, lambda_: float
) -> tuple[float, Array]:
    """Return J = (‖Xθ − y‖² + λ‖θ[1:]‖²) / 2m and its gradient (ex5).

    X is (m, n+1), ones first; y is (m,); theta and the gradient are (n+1,).
    """
    X, y = as_data(X, y, sparse=True)
    m, theta = y.size, as_vector("theta", theta, X.shape[1], PER_COLUMN)
    lambda_ = as_number("lambda_", lambda_, least=0)

    err = X @ theta - y
    w = penalised(theta)
    J = (err @ err + lambda_ * (w @ w)) / (2 * m)
    grad = (X.T @ err + lambda_ * w) / m
    return float(J), grad


def trainLinearReg(X: Matrix, y: ArrayLike, lambda_: float) -> Array:
    """Return theta after 200 iterations of `fmincg` on `linearRegCostFunction`, from zeros (ex5).

    X is (m, n+1), ones first; y is (m,); theta is (n+1,).
    """
    X, y = as_data(X, y, sparse=True)

    cost = partial(linearRegCostFunction, X, y, lambda_=lambda_)
    return fmincg(cost, np.zeros(X.shape[1]), {"MaxIter": TRAINING_SEARCHES})[0]


@stands_for(linearRegCostFunction, "theta")
def linear_cost(X: Matrix, y: ArrayLike, lambda_: float) -> RegressionCost:
    """Return `linearRegCostFunction` as a function of theta alone."""
    X, y = as_data(X, y, sparse=True)
    return RegressionCost(linear_loss, X, y, as_number("lambda_", lambda_, least=0))


def linear_loss(z: Array, y: Array) -> tuple[Array, Array]:
    """Return each example's (z − y)²/2, and its derivative by z."""
    err = z - y
    return err * err / 2, err
