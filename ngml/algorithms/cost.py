"""Cost functions, split where that saves most of the work of minimising them.

A learner's cost is J(θ) = h(Aθ, θ), where the product with A (the examples) is the slow part.
Along a search line, A(θ + ts) = Aθ + t·As, so a trial step needs no new product.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

import numpy as np

from ngml.algorithms.checks import Array, Matrix, as_array, is_finite, mismatch
from ngml.algorithms.thin_products import dot
from ngml.compiled.jit import compiled

_NOTHING = np.empty(0)


class Cost(ABC):
    """J(θ) = h(Aθ, θ). Without `forward` and `backward` of its own, a cost has no linear part."""

    def forward(self, theta: Array) -> Array:
        """Return z = Aθ, flat."""
        return _NOTHING

    @abstractmethod
    def finish(self, z: Array, theta: Array) -> tuple[float, Array, Array]:
        """Return h(z, θ) and its derivatives by z and by θ, in new arrays."""

    def backward(self, by_z: Array) -> Array | float:
        """Return Aᵀ·by_z, the part of the gradient that passes through z."""
        return 0.0

    def __call__(self, theta: Array) -> tuple[float, Array]:
        """Return J(θ) and its gradient."""
        J, by_z, by_theta = self.finish(self.forward(theta), theta)
        return J, self.backward(by_z) + by_theta


class RegressionCost(Cost):
    """The mean loss of Xθ against y, plus λ‖θ[1:]‖²/2m: linear and logistic regression.

    `loss(z, y, weight)` returns `weight` times the summed loss, and its derivative by z.
    """

    def __init__(
        self,
        loss: Callable[[Array, Array, float], tuple[float, Array]],
        X: Matrix,
        y: Array,
        lambda_: float,
    ) -> None:
        self.loss, self.X, self.y, self.lambda_ = loss, X, np.ascontiguousarray(y), lambda_
        self.size, self._transposed = X.shape[1], X.T

    def forward(self, theta: Array) -> Array:
        return self.X.dot(theta)

    def finish(self, z: Array, theta: Array) -> tuple[float, Array, Array]:
        m = self.y.size
        J, by_z = self.loss(z, self.y, 1 / m)
        penalty, by_theta = _penalty(theta, self.lambda_ / m)
        return J + penalty, by_z, by_theta

    def backward(self, by_z: Array) -> Array:
        return self._transposed.dot(by_z)


@compiled(reorder=True)
def _penalty(theta: Array, weight: float) -> tuple[float, Array]:
    """Return weight·‖θ[1:]‖²/2 and its gradient. The intercept only shifts the fit, so is free."""
    gradient = weight * theta
    gradient[0] = 0.0
    return dot(gradient, theta) / 2, gradient


class FunctionCost(Cost):
    """Any function `f(x, *extra)` that returns a cost and its gradient."""

    def __init__(self, f: Callable[..., Any], extra: tuple[Any, ...] = ()) -> None:
        if not callable(f):
            raise mismatch("f", "a function that returns (cost, gradient)", type(f).__name__)
        self.f, self.extra = f, extra

    def finish(self, z: Array, theta: Array) -> tuple[float, Array, Array]:
        if not is_finite(theta):  # a step that overflowed is no fault of f's
            return np.inf, _NOTHING, np.full_like(theta, np.nan)
        result = self.f(theta.copy(), *self.extra)
        if not isinstance(result, (tuple, list)) or len(result) != 2:
            raise mismatch("f", "it to return (cost, gradient)", f"{result!r:.60}")
        gradient = as_array("f's gradient", result[1])
        if gradient.size != theta.size:
            raise mismatch("f's gradient", f"shape ({theta.size},)", gradient.shape)
        # Column order, as everywhere; the copy guards against an f that reuses its array.
        return cost_of(result, "f"), _NOTHING, gradient.flatten("F")


def cost_of(result: Any, name: str) -> float:
    """Return the cost from what a user's function returned: a cost, or (cost, gradient)."""
    cost = result[0] if isinstance(result, (tuple, list)) and result else result
    if isinstance(cost, float):
        return float(cost)
    array = as_array(f"{name}'s cost", cost)
    if array.size != 1:
        raise mismatch(f"{name}'s cost", "one number", f"shape {array.shape}")
    return array.item()
