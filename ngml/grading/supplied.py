"""The course's helpers that build on a graded function, for a learner's version of it.

ngml's own helpers take short cuts past the graded functions. These take them as their first
arguments, and call them.
"""

import math
from collections.abc import Callable
from functools import partial
from typing import Any, TypeAlias

import numpy as np

from ngml import ex5, ex6, ex7
from ngml.algorithms.checks import Array, as_count, as_dense, as_matrix, as_vector
from ngml.algorithms.kernels import Pairwise, as_kernel
from ngml.algorithms.linear import TRAINING_SEARCHES
from ngml.algorithms.network import checking_problem as network_problem
from ngml.algorithms.numerical_gradient import gradient_error
from ngml.algorithms.recommender import checking_problem as rating_problem

Graded: TypeAlias = Callable[..., Any]

BUILT_ON: dict[int, dict[str, tuple[str, ...]]] = {
    4: {"checkNNGradients": ("nnCostFunction",)},
    5: {"trainLinearReg": ("linearRegCostFunction",), "plotFit": ("polyFeatures",)},
    6: {"svmTrain": ()},
    7: {"runkMeans": ("findClosestCentroids", "computeCentroids")},
    8: {"checkCostFunction": ("cofiCostFunc",)},
}
"""By exercise: each helper, and the graded functions that it takes first."""


def checkNNGradients(nnCostFunction: Graded, lambda_: float = 0) -> float:
    """Return how far your gradient is from your cost's slopes: expect less than 1e-9."""
    params, problem = network_problem()
    return gradient_error(lambda p: nnCostFunction(p, *problem, lambda_), params)


def checkCostFunction(cofiCostFunc: Graded, lambda_: float = 0, rng: Any = None) -> float:
    """Return how far your gradient is from your cost's slopes: expect less than 1e-9."""
    params, problem = rating_problem(rng)
    return gradient_error(lambda p: cofiCostFunc(p, *problem, lambda_), params)


def trainLinearReg(linearRegCostFunction: Graded, X: Any, y: Any, lambda_: float) -> Array:
    """Return theta after 200 iterations of fmincg on your cost, from zeros."""
    X = as_matrix("X", X)
    cost = partial(linearRegCostFunction, X, as_vector("y", y))
    options = {"MaxIter": TRAINING_SEARCHES}
    return ex5.fmincg(lambda theta: cost(theta, lambda_), np.zeros(X.shape[1]), options)[0]


def plotFit(
    polyFeatures: Graded,
    min_x: float,
    max_x: float,
    mu: Any,
    sigma: Any,
    theta: Any,
    p: int,
    *,
    ax: Any = None,
) -> Any:
    """Plot a polynomial that was fitted to your features, normalised."""
    ax = ex5.plotFit(min_x, max_x, mu, sigma, theta, p, ax=ax)
    curve, theta = ax.lines[-1], np.ravel(theta)
    features = (polyFeatures(curve.get_xdata(), p) - np.ravel(mu)) / np.ravel(sigma)
    curve.set_ydata(theta[0] + features @ theta[1:])
    ax.relim()
    return ax


def runkMeans(
    findClosestCentroids: Graded,
    computeCentroids: Graded,
    X: Any,
    initial_centroids: Any,
    max_iters: int,
    plot_progress: bool = False,
) -> tuple[Array, Any]:
    """Assign and move with your functions, max_iters times; return centroids and idx."""
    X = as_matrix("X", X)
    centroids = previous = as_matrix("initial_centroids", initial_centroids)
    for i in range(1, as_count("max_iters", max_iters) + 1):
        idx = np.ravel(findClosestCentroids(X, centroids))
        if plot_progress:
            ex7.plotProgresskMeans(X, centroids, previous, idx, len(centroids), i)
        means = computeCentroids(X, idx, len(centroids))
        # An empty cluster stays where it is.
        previous, centroids = centroids, np.where(np.isnan(means), centroids, means)
    return centroids, idx


def svmTrain(
    X: Any, Y: Any, C: float, kernelFunction: Graded, tol: float = 1e-3, max_passes: int = 5
) -> Any:
    """Train an SVM with your kernel, and return the model for svmPredict.

    Calling a kernel for every pair of examples takes minutes. So if its values on a sample are
    those of a Gaussian of some width, right or wrong, that Gaussian is computed for all at once.
    """
    if isinstance(as_kernel(kernelFunction), Pairwise):
        examples = as_dense(as_matrix("X", X, sparse=True))
        kernelFunction = _as_gaussian(kernelFunction, examples) or kernelFunction
    return ex6.svmTrain(X, Y, C, kernelFunction, tol, max_passes)


def _as_gaussian(kernel: Graded, X: Array) -> Graded | None:
    def value(a: Array, b: Array) -> float:
        return np.asarray(kernel(a.copy(), b.copy()), float).item()

    origin, axis = np.zeros(X.shape[1]), np.eye(1, X.shape[1])[0]
    for distance in np.logspace(-4, 4, 17):
        if 0.001 < (similarity := value(origin, distance * axis)) < 0.9:
            break
    else:
        return None
    sigma = float(f"{distance / math.sqrt(-2 * math.log(similarity)):.12g}")  # less its rounding
    gaussian, rng = partial(ex6.gaussianKernel, sigma=sigma), np.random.default_rng(0)
    for a, b in X[rng.integers(len(X), size=(16, 2))]:
        for other in (a, b, a + sigma * rng.standard_normal(a.size) / math.sqrt(a.size)):
            if not math.isclose(value(a, other), gaussian(a, other), abs_tol=1e-9):
                return None
    return gaussian
