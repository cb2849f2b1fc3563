"""Regularised linear regression, by each of the lectures' methods. X has its ones."""

import warnings
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import ArrayLike

from ngml.algorithms.checks import (
    Array,
    Matrix,
    as_count,
    as_data,
    as_dense,
    as_number,
    as_vector,
    mismatch,
)
from ngml.algorithms.fmincg import fmincg
from ngml.algorithms.linear import DivergenceWarning, linear_cost, normalEqn
from ngml.lectures.examples import Examples, Hold
from ngml.lectures.optimisers import batch_descent

ALPHAS = tuple(step * 10.0**power for power in range(-12, 2) for step in (1, 3))
MANY_FEATURES = 2000  # beyond this, iterating beats the normal equation's n³


def gradient_descent(
    X: Matrix, y: ArrayLike, theta: ArrayLike, alpha: float, num_iters: int, lambda_: float = 0
) -> tuple[Array, Array]:
    """`gradientDescent` on the regularised cost: each step also shrinks θ[1:] by 1 − αλ/m."""
    cost = linear_cost(X, y, lambda_)
    return batch_descent(cost, as_vector("theta", theta, cost.size), alpha, num_iters)


def search_learning_rate(X: Matrix, y: ArrayLike, lambda_: float = 0, steps: int = 50) -> float:
    """Return the α among … 0.01, 0.03, 0.1, 0.3 … that gets furthest without the cost rising."""
    cost, steps = linear_cost(X, y, lambda_), as_count("steps", steps)
    start, reached = np.zeros(cost.size), {}
    for alpha in ALPHAS:
        with warnings.catch_warnings(action="ignore", category=DivergenceWarning):
            history = np.r_[cost(start)[0], batch_descent(cost, start, alpha, steps)[1]]
        if not np.isfinite(history).all() or np.diff(history).max() > 1e-12 * history[0]:
            break
        reached[alpha] = history[-1]
    if not reached:
        raise mismatch("X", "normalised features", f"divergence even with alpha = {ALPHAS[0]:g}")
    return min(reached, key=reached.__getitem__)


def normal_equation(X: Matrix, y: ArrayLike, lambda_: float = 0) -> Array:
    """Return θ = (XᵀX + λL)⁻¹Xᵀy, where L is the identity with a 0 for the intercept."""
    X, y = as_data(X, y, sparse=True)
    # The penalty is the squared error of n further rows, √λ·θⱼ = 0.
    penalty = as_number("lambda_", lambda_, least=0) ** 0.5 * np.eye(X.shape[1])[1:]
    return normalEqn(np.vstack([as_dense(X), penalty]), np.r_[y, np.zeros(len(penalty))])


def fit_linear(X: Matrix, y: ArrayLike, lambda_: float = 0) -> Array:
    """Return θ by the normal equation or, for more than 2,000 features, by `fmincg`."""
    cost = linear_cost(X, y, lambda_)
    if cost.size <= MANY_FEATURES:
        return normal_equation(cost.X, cost.y, lambda_)
    return fmincg(cost, np.zeros(cost.size), {"MaxIter": 2000})[0]


def ridge_path(
    X: Array, y: Array, lambdas: Sequence[float], hold: Hold = Examples
) -> Iterator[Array]:
    """Yield `normal_equation` for each λ, all from one decomposition. X is scaled, without ones."""
    if wide := X.shape[1] > X.shape[0]:
        mu, mean = X.mean(axis=0), y.mean()
        centred = X - mu
        gram, with_y = centred @ centred.T, y - mean
    else:
        m, means, Sigma = hold(np.column_stack([X, y])).moments(full=True)
        mu, mean, gram, with_y = means[:-1], means[-1], m * Sigma[:-1, :-1], m * Sigma[-1, :-1]
    spreads, V = np.linalg.eigh(gram)
    real = spreads > 1e-13 * spreads[-1]
    spreads, V = spreads[real], V[:, real]
    projected = with_y @ V
    for lambda_ in lambdas:
        w = V @ (projected / (spreads + lambda_))
        w = w @ centred if wide else w
        yield np.r_[mean - mu @ w, w]
