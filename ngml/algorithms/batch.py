"""Batch gradient descent on any cost."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ngml.algorithms.checks import Array, as_count, as_number, as_vector
from ngml.algorithms.cost import FunctionCost
from ngml.algorithms.linear import warn_if_diverged


def batch_descent(
    f: Callable[..., Any], theta: ArrayLike, alpha: float, num_iters: int
) -> tuple[Array, Array]:
    """`gradientDescent` for any `f(theta)` that returns a cost and its gradient.

    Return theta and J_history (num_iters,), the cost after each step.
    """
    cost, theta = FunctionCost(f), as_vector("theta", theta).copy()
    alpha = as_number("alpha", alpha, least=0)
    J_history = np.empty(as_count("num_iters", num_iters, least=0))
    with np.errstate(over="ignore", invalid="ignore"):  # divergence has a warning of its own
        J, gradient = cost(theta)
        start = J
        for step in range(J_history.size):
            theta -= alpha * gradient
            J, gradient = cost(theta)
            J_history[step] = J
        warn_if_diverged(alpha, start, J, 1e-12 * theta.dot(theta) if np.isfinite(J) else 0.0)
    return theta, J_history
