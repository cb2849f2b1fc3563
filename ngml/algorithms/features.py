"""Scaling features and making new ones."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ngml.algorithms.checks import Array, Matrix, as_count, as_matrix, as_vector, is_sparse

_DEGREE = 6
_POWERS_1, _POWERS_2 = np.array([(d - k, k) for d in range(_DEGREE + 1) for k in range(d + 1)]).T


def featureNormalize(X: ArrayLike) -> tuple[Array, Array, Array]:
    """Return X_norm = (X − mu) / sigma, and each column's mean mu and deviation sigma (ex1, 5, 7).

    X and X_norm are (m, n); mu and sigma are (n,). As Octave's `std` does, and NumPy's does not,
    sigma divides by m − 1. A constant column has sigma 1 and becomes 0.
    """
    X = as_matrix("X", X)
    centred, mu, squares = centre(X)
    sigma = deviations(squares, len(X))
    centred /= sigma
    return centred, mu, sigma


def deviations(squares: Array, m: int) -> Array:
    """Return the sigma of `featureNormalize`, from the sums of squares of m centred examples."""
    sigma = np.sqrt(squares / max(m - 1, 1))
    sigma[sigma == 0] = 1.0
    return sigma


def centre(X: Array) -> tuple[Array, Array, Array]:
    """Return X less its column means, those means, and the result's columns' sums of squares."""
    # Measured from the first row, a constant column is exactly 0 however its mean would round.
    centred = X - X[0]
    shift = np.add.reduce(centred) / len(X)
    centred -= shift
    return centred, X[0] + shift, np.einsum("ij,ij->j", centred, centred)


class Moments(NamedTuple):
    """The number of examples, their mean, and their covariance (n, n) or its diagonal (n,)."""

    m: int
    mu: Array
    Sigma2: Array


def moments(X: Array, full: bool = False) -> Moments:
    """Return the moments of checked examples. The variances divide by m."""
    centred, mu, squares = centre(X)
    return Moments(len(X), mu, (centred.T @ centred if full else squares) / len(X))


def polyFeatures(X: ArrayLike, p: int) -> Array:
    """Return X_poly = [X, X², …, Xᵖ], of shape (m, p), for one feature X (m,) (ex5)."""
    return _powers(as_vector("X", X), as_count("p", p))[1:].T


def mapFeature(X1: ArrayLike, X2: ArrayLike) -> Array:
    """Return all products X1ᵃ·X2ᵇ with a + b ≤ 6, as an (m, 28) matrix (ex2).

    X1 and X2 are (m,), or single numbers. The columns are 1, X1, X2, X1², X1·X2, X2², X1³, ….
    """
    x1 = as_vector("X1", X1)
    x2 = as_vector("X2", X2, x1.size, "as many entries as X1")
    return (_powers(x1, _DEGREE)[_POWERS_1] * _powers(x2, _DEGREE)[_POWERS_2]).T


def _powers(x: Array, degree: int) -> Array:
    """Return the rows x⁰, x¹, … up to `degree`."""
    powers = np.empty((degree + 1, x.size))
    powers[0] = 1.0
    for k in range(degree):
        np.multiply(powers[k], x, out=powers[k + 1])
    return powers


def with_ones(X: Matrix) -> Matrix:
    """Return X with a column of ones before its first."""
    ones = np.ones((X.shape[0], 1))
    if is_sparse(X):
        from scipy.sparse import csr_array, hstack

        return hstack([csr_array(ones), X], format="csr")
    return np.concatenate([ones, X], axis=1, out=np.empty((len(X), X.shape[1] + 1)))
