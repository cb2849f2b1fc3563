"""Optimisers for where the optimum matters and the course's exact path does not."""

import numpy as np

from ngml.algorithms.checks import Array
from ngml.algorithms.cost import Cost, RegressionCost
from ngml.algorithms.sigmoid import activate
from ngml.algorithms.threads import slices

_NEWTON_LIMIT = 150  # parameters; beyond this its n² for each example costs more than it gains


def quasi_newton(cost: Cost, start: Array, iterations: int) -> Array:
    """Return where L-BFGS gets from `start`."""
    from scipy.optimize import minimize

    options = {"maxiter": iterations, "ftol": 1e-7, "gtol": 1e-5}
    return minimize(cost, start, jac=True, method="L-BFGS-B", options=options).x


def minimise_logistic(cost: RegressionCost, start: Array) -> Array:
    """Return the minimum of a logistic cost: by Newton's method, unless θ is long."""
    if cost.size > _NEWTON_LIMIT:
        return quasi_newton(cost, start, 300)
    X, m, theta = cost.X, cost.y.size, start
    penalty = np.diag(np.r_[0.0, np.full(cost.size - 1, cost.lambda_)] + 1e-9)
    J, gradient = cost(theta)
    for _ in range(100):
        h = activate(X @ theta)
        roots, hessian = np.sqrt(h * (1 - h))[:, None], penalty.copy()
        for rows in slices(m, 4096):
            weighted = X[rows] * roots[rows]
            hessian += weighted.T @ weighted
        step = np.linalg.solve(hessian / m, gradient)
        if gradient @ step < 1e-3 * min(J, 10 / m) + 1e-14:  # so close that this step is the last
            return theta - step
        while not (trial := cost(theta - step))[0] <= J:
            step /= 2
        theta, (J, gradient) = theta - step, trial
    return theta
