"""Scaling features and making new ones."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ngml.algorithms.checks import Array, Matrix, as_count, as_matrix, as_vector, is_sparse


def featureNormalize(X: ArrayLike) -> tuple[Array, Array, Array]:
    """Return X_norm = (X − mu) / sigma, and each column's mean mu and deviation sigma (ex1, 5, 7).

    X and X_norm are (m, n); mu and sigma are (n,). As Octave's `std` does, and NumPy's does not,
    sigma divides by m − 1. A constant column has sigma 1 and becomes 0.
    """
    X = as_matrix("X", X)

    centred, mu = centre(X)
    sigma = deviations(squared_lengths(centred.T), len(X))
    return centred / sigma, mu, sigma


def centre(X: Array) -> tuple[Array, Array]:
    """Return X − mu, and the columns' means mu."""
    # Measured from the first row, a constant column is exactly 0 however its mean would round.
    centred = X - X[0]
    shift = centred.mean(axis=0)
    centred -= shift
    return centred, X[0] + shift


def deviations(squares: Array, m: int) -> Array:
    """Return sigma = √(Σ(x − mu)² / (m − 1)) from those sums; 1 for a constant column."""
    sigma = np.sqrt(squares / max(m - 1, 1))
    sigma[sigma == 0] = 1.0
    return sigma


def squared_lengths(A: Array) -> Array:
    """Return ‖a‖² for each row a."""
    return np.einsum("ij,ij->i", A, A)


class Moments(NamedTuple):
    """The number of examples, their mean, and their covariance (n, n) or its diagonal (n,)."""

    m: int
    mu: Array
    Sigma2: Array


def moments(X: Array, full: bool = False) -> Moments:
    """Return the moments of checked examples. The variances divide by m."""
    centred, mu = centre(X)
    products = centred.T @ centred if full else squared_lengths(centred.T)
    return Moments(len(X), mu, products / len(X))


def polyFeatures(X: ArrayLike, p: int) -> Array:
    """Return X_poly = [X, X², …, Xᵖ], of shape (m, p), for one feature X (m,) (ex5)."""
    x, p = as_vector("X", X), as_count("p", p)

    return powers(x, p)[1:].T


def mapFeature(X1: ArrayLike, X2: ArrayLike) -> Array:
    """Return all products X1ᵃ·X2ᵇ with a + b ≤ 6, as an (m, 28) matrix (ex2).

    X1 and X2 are (m,), or single numbers. The columns are 1, X1, X2, X1², X1·X2, X2², X1³, ….
    """
    x1 = as_vector("X1", X1)
    x2 = as_vector("X2", X2, x1.size, "as many entries as X1")

    x1, x2 = powers(x1, 6), powers(x2, 6)
    return np.array([x1[d - k] * x2[k] for d in range(7) for k in range(d + 1)]).T


def powers(x: Array, degree: int) -> Array:
    """Return the rows x⁰, x¹, … up to `degree`. Multiplying is many times as quick as `**`."""
    rows = np.ones((degree + 1, x.size))
    for k in range(degree):
        rows[k + 1] = rows[k] * x
    return rows


def with_ones(X: Matrix) -> Matrix:
    """Return X with a column of ones before its first."""
    ones = np.ones((X.shape[0], 1))
    if is_sparse(X):
        from scipy.sparse import csr_array, hstack

        return hstack([csr_array(ones), X], format="csr")
    return np.concatenate([ones, X], axis=1, out=np.empty((len(X), X.shape[1] + 1)))
