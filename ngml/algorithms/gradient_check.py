"""Gradients by finite differences, to check the ones derived by hand."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ngml.algorithms.checks import Array, as_vector, mismatch
from ngml.algorithms.cost import cost_of

STEP = 1e-4


def computeNumericalGradient(J: Callable[[Array], Any], theta: ArrayLike) -> Array:
    """Return numgrad[i] = (J(θ + εeᵢ) − J(θ − εeᵢ)) / 2ε, with ε = 1e-4 (ex4, ex8).

    theta and numgrad are (n,). J returns the cost, or (cost, gradient).
    """
    if not callable(J):
        raise mismatch("J", "a function of theta", type(J).__name__)
    theta = as_vector("theta", theta)

    def nudged(i: int, step: float) -> float:
        point = theta.copy()
        point[i] += step
        return cost_of(J(point), "J")

    return np.array([(nudged(i, STEP) - nudged(i, -STEP)) / (2 * STEP) for i in range(theta.size)])


def gradient_error(cost: Callable[[Array], tuple[float, Any]], theta: ArrayLike) -> float:
    """Return ‖numeric − analytic‖ / ‖numeric + analytic‖ for a function that gives (J, grad)."""
    theta = as_vector("theta", theta)
    numeric = computeNumericalGradient(cost, theta)
    analytic = as_vector("the gradient", cost(theta.copy())[1], theta.size)
    difference = float(np.linalg.norm(numeric - analytic))
    with np.errstate(divide="ignore"):
        return float(difference / np.linalg.norm(numeric + analytic)) if difference else 0.0
