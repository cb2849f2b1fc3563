"""Logistic regression to its optimum, by Newton's method."""

from functools import partial

import numpy as np

from ngml.algorithms.checks import Array
from ngml.algorithms.cost import Cost, RegressionCost
from ngml.algorithms.logistic import g, logistic_loss
from ngml.lectures.examples import Examples
from ngml.lectures.optimisers import quasi_newton
from ngml.system.threads import slices

_NEWTON_LIMIT = 150  # parameters; beyond this its n² for each example costs more than it gains


def minimise_logistic(examples: Examples, label: int, lambda_: float, start: Array) -> Array:
    """Return the best theta for y == label: by Newton's method, unless it is long."""
    cost = examples.cost(partial(_against_the_rest, label), lambda_)
    if start.size > _NEWTON_LIMIT:
        return quasi_newton(cost, start, 300)
    m, theta = len(examples.X), start
    penalty = np.diag(np.r_[0.0, np.full(start.size - 1, lambda_)] + 1e-9)
    J, gradient = cost(theta)
    inverse, gain = np.eye(start.size), 0.0
    for _ in range(100):
        # The last Hessian serves for as long as each step leaves far less to gain.
        if not gradient @ (step := inverse @ gradient) < gain / 20:
            inverse = np.linalg.inv((penalty + examples.total(_curvature, theta)) / m)
            step = inverse @ gradient
        gain = float(gradient @ step)
        if gain < 1e-3 * min(J, 10 / m) + 1e-14:  # so close that this step is the last
            return theta - step
        while not (trial := cost(theta - step))[0] <= J:
            step /= 2
        theta, (J, gradient) = theta - step, trial
    return theta


def _against_the_rest(label: int, X: Array, y: Array, lambda_: float) -> Cost:
    return RegressionCost(logistic_loss, X, (y == label) * 1.0, lambda_)


def _curvature(X: Array, theta: Array) -> Array:
    """Return Σ h(1 − h) xxᵀ, the Hessian of the summed cross-entropy."""
    h = g(X @ theta)
    roots, hessian = np.sqrt(h * (1 - h))[:, None], np.zeros((theta.size, theta.size))
    for rows in slices(len(X), 4096):
        weighted = X[rows] * roots[rows]
        hessian += weighted.T @ weighted
    return hessian
