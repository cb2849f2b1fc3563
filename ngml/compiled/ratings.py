"""The squared error over the rated entries alone: the inner loop of `cofiCostFunc`."""

from functools import reduce
from operator import iadd

import numpy as np
from numpy import ndarray as Array

from ngml.compiled.jit import compiled
from ngml.system.threads import in_parallel, slices


def rating_error(
    X: Array, Theta: Array, movies: Array, users: Array, stars: Array
) -> tuple[float, Array, Array]:
    """Return `_rating_error` of all the ratings, which the cores share."""
    count = stars.size  # each piece needs a gradient of its own, so they are few
    pieces = 1 if count < 20_000 else 2 if count < 10 * (X.size + Theta.size) else 8
    cuts = slices(max(count, 1), count // pieces + 1)
    parts = in_parallel(lambda c: _rating_error(X, Theta, movies[c], users[c], stars[c]), cuts)
    J, by_X, by_Theta = (reduce(iadd, terms) for terms in zip(*parts, strict=True))
    return J, by_X, by_Theta


@compiled(reorder=True)
def _rating_error(
    X: Array, Theta: Array, movies: Array, users: Array, stars: Array
) -> tuple[float, Array, Array]:
    """Return ½ Σ (X[i]·Theta[j] − stars)² and its derivatives by X and by Theta.

    The last branch is the formula. The first does the same for four ratings of one movie at once,
    which nearly halves the traffic to memory.
    """
    J, by_X, by_Theta = 0.0, np.zeros_like(X), np.zeros_like(Theta)
    k = 0
    while k < stars.size:
        i, a = np.uint64(movies[k]), np.uint64(users[k])  # unsigned: no test for negative indices
        if k + 3 < stars.size and movies[k] == movies[k + 1] == movies[k + 2] == movies[k + 3]:
            b, c, d = np.uint64(users[k + 1]), np.uint64(users[k + 2]), np.uint64(users[k + 3])
            ea, eb, ec, ed = -stars[k], -stars[k + 1], -stars[k + 2], -stars[k + 3]
            for f in range(X.shape[1]):
                x = X[i, f]
                ea, eb = ea + x * Theta[a, f], eb + x * Theta[b, f]
                ec, ed = ec + x * Theta[c, f], ed + x * Theta[d, f]
            for f in range(X.shape[1]):
                x = X[i, f]
                by_X[i, f] += (
                    ea * Theta[a, f] + eb * Theta[b, f] + ec * Theta[c, f] + ed * Theta[d, f]
                )
                by_Theta[a, f] += ea * x
                by_Theta[b, f] += eb * x
                by_Theta[c, f] += ec * x
                by_Theta[d, f] += ed * x
            J, k = J + ea * ea + eb * eb + ec * ec + ed * ed, k + 4
        else:
            error = -stars[k]
            for f in range(X.shape[1]):
                error += X[i, f] * Theta[a, f]
            for f in range(X.shape[1]):
                by_X[i, f] += error * Theta[a, f]
                by_Theta[a, f] += error * X[i, f]
            J, k = J + error * error, k + 1
    return J / 2, by_X, by_Theta
