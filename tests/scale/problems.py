"""Small seeded problems for the three models."""

import numpy as np

from ngml import ex2, ex4, ex5

MODELS = ("linear", "logistic", "network")
LAYERS = (4, 5, 3)


def problem(model, m):
    """Return X with four columns, y, and the further arguments that the model needs."""
    rng = np.random.default_rng(0)
    X = rng.standard_normal((m, 4))
    if model == "network":
        return X, X[:, :3].argmax(axis=1) + 1.0, {"layers": LAYERS}
    X[:, 0] = 1
    z = X @ [0.5, 2, -1, 0] + rng.standard_normal(m)
    return X, z if model == "linear" else (z > 0) * 1.0, {}


def course_cost(model, theta, X, y, lambda_):
    if model == "network":
        return ex4.nnCostFunction(theta, *LAYERS, X, y, lambda_)
    if model == "linear":
        return ex5.linearRegCostFunction(X, y, theta, lambda_)
    return ex2.costFunctionReg(theta, X, y, lambda_)
